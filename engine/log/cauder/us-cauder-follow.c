/* Which process moves next while a CauDEr log is followed, and what to say when none can. */
#include "us-cauder-follow.h"

#include "us-cauder-walk.h"
#include "us-compare.h"
#include "us-effects.h"
#include "us-error.h"
#include "us-move.h"
#include "us-print.h"

#include <glib/gi18n-lib.h>

/* If the likeliest guesses lead nowhere, others are tried at random, within these bounds. */
#define MAX_ATTEMPTS 300
#define MAX_RETRIED_WORK 50000000
#define WORK_PER_EVENT 50

/* Timers fire only to let a logged action happen. */
#define MAX_FIRINGS_IN_VAIN 10000

typedef struct
{
  UsCauderWalk walk;
  UsWorld *world;
  GPtrArray *walkers;        /* by process index */
  GQueue ranked[US_N_RANKS]; /* of UsWalker; stale if its state has changed since */
  GPtrArray *watching;       /* of UsWalker */
  guint n_firings;
  guint n_left_at_firing;
} Attempt;

static void
attempt_clear (Attempt *self)
{
  for (guint rank = 0; rank < US_N_RANKS; rank++)
    g_queue_clear (&self->ranked[rank]);
  g_clear_pointer (&self->walkers, g_ptr_array_unref);
  g_clear_pointer (&self->watching, g_ptr_array_unref);
  g_clear_pointer (&self->walk.dice, g_rand_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Attempt, attempt_clear)

static void
set_state (Attempt *self, UsWalker *walker, UsWalkState state)
{
  if (state < US_N_RANKS && state != walker->state)
    g_queue_push_tail (&self->ranked[state], walker);
  walker->state = state;

  if (!walker->watches
      && (state == US_WALK_NEEDS_CHANGE || state == US_RANK_REMOVAL
          || state == US_RANK_LAST_RESORT))
    {
      walker->watches = TRUE;
      g_ptr_array_add (self->watching, walker);
    }
}

static void
add_new_walkers (Attempt *self)
{
  while (self->walkers->len < us_world_get_n_processes (self->world))
    {
      UsWalker *walker = g_new0 (UsWalker, 1);

      walker->process = us_world_get_process (self->world, self->walkers->len);
      walker->log = g_hash_table_lookup (self->walk.log->by_number,
                                         GUINT_TO_POINTER (walker->process->number));
      walker->logged_step = walker->process->track.step;
      walker->state = US_WALK_STOPPED;
      g_ptr_array_add (self->walkers, walker);
      if (!walker->process->dropped)
        set_state (self, walker, US_RANK_NOW);
    }
}

/* Wakes whoever the event @id may let move. */
static void
react (Attempt *self, UsEventId id)
{
  const UsEvent *event = us_history_event (us_world_get_history (self->world), id);

  add_new_walkers (self);
  if (event->flags & US_EVENT_POSTS)
    set_state (self, g_ptr_array_index (self->walkers, event->target), US_RANK_NOW);
  if (event->kind == US_KIND_SEND || event->kind == US_KIND_RECEIVE || event->kind == US_KIND_OUTPUT
      || event->kind == US_KIND_SPAWN)
    return;

  for (guint i = 0; i < self->watching->len; i++)
    {
      UsWalker *walker = g_ptr_array_index (self->watching, i);

      walker->watches = FALSE;
      set_state (self, walker, US_RANK_NOW);
    }
  g_ptr_array_set_size (self->watching, 0);
}

static gboolean
move (Attempt *self, UsWalker *walker, GError **error)
{
  UsHistory *history = us_world_get_history (self->world);
  UsEventId first = history->n_events;
  UsEventId event;
  UsWalkState state = us_cauder_walk_step (&self->walk, walker, walker->state, &event, error);

  if (state == US_WALK_MOVED)
    us_world_deliver_urgent (self->world, event);
  walker->state = US_WALK_STOPPED;
  set_state (self, walker, state == US_WALK_MOVED ? US_RANK_NOW : state);

  /* Signals may have been delivered with it. */
  for (UsEventId id = first; id < history->n_events; id++)
    react (self, id);
  return state != US_WALK_FAILED;
}

static UsWalker *
pop_ranked (Attempt *self, UsWalkState rank)
{
  GQueue *queue = &self->ranked[rank];

  while (!g_queue_is_empty (queue))
    {
      gboolean at_random = self->walk.dice != NULL && rank != US_RANK_NOW;
      UsWalker *walker = g_queue_pop_nth (
          queue, at_random ? g_rand_int_range (self->walk.dice, 0, (gint32)queue->length) : 0);

      if (walker->state == rank)
        return walker;
    }
  return NULL;
}

/* A signal to a process with logged actions left may kill it, so it goes only as a last resort. */
static gboolean
deliver_signal (Attempt *self, gboolean last_resort)
{
  g_auto (UsIds) signals = { 0 };

  us_world_list_pending_signals (self->world, &signals);
  for (guint32 i = 0; i < signals.length; i++)
    {
      const UsSignal *signal = us_world_get_signal (self->world, signals.items[i]);
      const UsWalker *target = g_ptr_array_index (self->walkers, signal->to);
      gboolean may_kill =
          signal->kind == US_SIGNAL_EXIT || signal->kind == US_SIGNAL_NODE_STOP
          || (signal->kind == US_SIGNAL_LINK_EXIT && target->process->trap_exit.value == US_NONE);

      if (last_resort || !may_kill || us_walker_get_expected (target) == NULL)
        {
          UsEventId first = us_world_get_history (self->world)->n_events;
          UsEventId last = us_world_deliver (self->world, signals.items[i], NULL);

          for (UsEventId id = first; id <= last; id++)
            react (self, id);
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
fire_timer (Attempt *self)
{
  UsTable *timers = us_world_get_table (self->world, US_ATOM ("timers"));
  const UsCell *earliest = NULL;

  if (self->n_left_at_firing != self->walk.n_left)
    self->n_firings = 0;
  self->n_left_at_firing = self->walk.n_left;

  US_TABLE_FOREACH (timer, timers)
    {
      if (earliest == NULL
          || us_compare (us_tuple_get (timer->value, 0), us_tuple_get (earliest->value, 0)) < 0)
        earliest = timer;
    }
  if (earliest == NULL || self->n_firings++ == MAX_FIRINGS_IN_VAIN)
    return FALSE;
  react (self, us_world_fire (self->world, earliest->key, NULL));
  return TRUE;
}

/* Does the least harmful thing that was put off, or in a later attempt any of them.
 * Returns: FALSE if there is none; else TRUE, with @walker if it is a process's to do. */
static gboolean
choose (Attempt *self, UsWalker **walker)
{
  GRand *dice = self->walk.dice;

  if ((*walker = pop_ranked (self, US_RANK_NOW)) != NULL)
    return TRUE;
  if (dice != NULL && self->walk.n_left > 0
      && (*walker = pop_ranked (self, g_rand_int_range (dice, 1, US_N_RANKS))) != NULL)
    return TRUE;
  if (deliver_signal (self, FALSE))
    return TRUE;
  for (UsWalkState rank = US_RANK_HARMLESS; rank < US_RANK_LAST_RESORT; rank++)
    if ((*walker = pop_ranked (self, rank)) != NULL)
      {
        self->walk.guessed = self->walk.guessed || rank != US_RANK_EXIT;
        return TRUE;
      }
  return self->walk.n_left > 0
         && (fire_timer (self) || (*walker = pop_ranked (self, US_RANK_LAST_RESORT)) != NULL
             || deliver_signal (self, TRUE));
}

/* Saying what does not fit */

static char *
describe_logged (const UsLogged *action)
{
  g_autofree char *nodes = action->nodes != US_NONE ? us_term_to_string (action->nodes) : NULL;

  switch (action->kind)
    {
    case US_LOGGED_SPAWN:
      return nodes != NULL && strcmp (nodes, "nonode@nohost") != 0
                 ? g_strdup_printf (_ ("spawns process %u on %s"), action->number, nodes)
                 : g_strdup_printf (_ ("spawns process %u"), action->number);
    case US_LOGGED_SEND:
      return g_strdup_printf (_ ("sends message %u"), action->number);
    case US_LOGGED_RECEIVE:
      return g_strdup_printf (_ ("receives message %u"), action->number);
    case US_LOGGED_START:
      return g_strdup_printf (_ ("starts the node %s"), nodes);
    default:
      return g_strdup_printf (_ ("finds the nodes %s"), nodes);
    }
}

/* With its number, by which the log knows it. */
static char *
name_process (Attempt *self, guint32 number)
{
  g_autofree char *name = us_follower_name (&self->walk.follower, number);

  return us_world_find_process (self->world, number) != NULL
             ? g_strdup_printf (_ ("%s (process %u)"), name, number)
             : g_steal_pointer (&name);
}

static gboolean
refuse (Attempt *self, const UsProcessLog *log, const UsLogged *action, const char *fact,
        GError **error)
{
  g_autofree char *logged = describe_logged (action);
  g_autofree char *who = name_process (self, log->number);

  return us_set_error_at (
      error, US_ERROR_MISMATCH, log->path, action->line, 0,
      /* Translators: "in the log desk (process 1) sends message 3, but it ends at a.erl:6" */
      _ ("in the log %s %s, but %s"), who, logged, fact);
}

/* Whether it only waits for another process, which is then the one to blame. */
static gboolean
awaits_logged_send (Attempt *self, const UsWalker *walker)
{
  const UsLogged *expected = us_walker_get_expected (walker);

  return walker->state == US_WALK_NEEDS_MESSAGE && expected->kind == US_LOGGED_RECEIVE
         && us_world_find_message (self->world, expected->number) == US_NO_EVENT
         && g_hash_table_contains (self->walk.log->senders, GUINT_TO_POINTER (expected->number));
}

static char *
explain_receive (Attempt *self, const UsWalker *walker, const char *doing)
{
  guint32 number = us_walker_get_expected (walker)->number;
  UsEventId send = us_world_find_message (self->world, number);
  const UsProcessLog *sender =
      g_hash_table_lookup (self->walk.log->senders, GUINT_TO_POINTER (number));
  g_autofree char *text = NULL;

  if (sender == NULL)
    return g_strdup_printf (_ ("no process in the log sends that message, and it %s"), doing);
  if (send == US_NO_EVENT)
    {
      text = name_process (self, sender->number);
      return g_strdup_printf (_ ("%s cannot send that message first, and it %s"), text, doing);
    }
  text = us_term_describe (us_history_event (us_world_get_history (self->world), send)->value, 80);
  return g_strdup_printf (_ ("it %s, where no clause matches %s"), doing, text);
}

static char *
explain (Attempt *self, const UsWalker *walker)
{
  UsFollower *follower = &self->walk.follower;
  const UsLogged *expected = us_walker_get_expected (walker);
  UsNext next = us_world_advance (self->world, walker->process, walker->process->track.step, NULL);
  g_autofree char *doing = us_follower_describe (follower, walker->process, next);
  const UsProcessLog *receiver =
      g_hash_table_lookup (self->walk.log->receivers, GUINT_TO_POINTER (expected->number));

  if (next == US_NEXT_RECEIVE && expected->kind == US_LOGGED_RECEIVE)
    return explain_receive (self, walker, doing);
  if (next == US_NEXT_ACTION && expected->kind == US_LOGGED_SEND && receiver != NULL
      && us_world_get_next_kind (self->world, walker->process) == US_KIND_SEND)
    {
      g_autofree char *whom = name_process (self, receiver->number);

      /* Translators: the first %s is "sends a message at a.erl:6". */
      return g_strdup_printf (_ ("it %s that does not go to %s"), doing, whom);
    }
  /* Translators: "it" is a process, and %s what it does, as in "ends at a.erl:6". */
  return g_strdup_printf (_ ("it %s"), doing);
}

static gboolean
refuse_stuck (Attempt *self, GError **error)
{
  const UsCauderLog *log = self->walk.log;
  const UsWalker *blamed = NULL;
  g_autofree char *fact = NULL;

  for (guint i = 0; i < self->walkers->len; i++)
    {
      const UsWalker *walker = g_ptr_array_index (self->walkers, i);

      if (us_walker_get_expected (walker) != NULL
          && (blamed == NULL
              || (awaits_logged_send (self, blamed) && !awaits_logged_send (self, walker))))
        blamed = walker;
    }
  if (blamed != NULL)
    {
      fact = explain (self, blamed);
      return refuse (self, blamed->log, us_walker_get_expected (blamed), fact, error);
    }

  for (guint i = 0;; i++)
    {
      const UsProcessLog *process = g_ptr_array_index (log->processes, i);

      if (process->actions->len > 0 && us_world_find_process (self->world, process->number) == NULL)
        return refuse (self, process, &g_array_index (process->actions, UsLogged, 0),
                       _ ("it is never spawned"), error);
    }
}

/* @id is a receive or a timeout that passes over a message that it would have had to take. */
static gboolean
refuse_order (Attempt *self, UsEventId id, GError **error)
{
  const UsEvent *event = us_history_event (us_world_get_history (self->world), id);
  const UsWalker *walker = g_ptr_array_index (self->walkers, event->track);
  g_autofree char *place = us_follower_locate_event (&self->walk.follower, id);
  g_autofree char *fact = g_strdup_printf (
      _ ("at %s it would have to take an earlier message that also matches"), place);
  g_autofree char *who = name_process (self, walker->process->number);

  for (guint i = 0; event->kind == US_KIND_RECEIVE && i < walker->next; i++)
    {
      const UsLogged *action = &g_array_index (walker->log->actions, UsLogged, i);

      if (action->kind == US_LOGGED_RECEIVE && action->number == event->number)
        return refuse (self, walker->log, action, fact, error);
    }
  g_set_error (error, US_ERROR, US_ERROR_MISMATCH, _ ("The log needs %s to time out, but %s"), who,
               fact);
  return FALSE;
}

static gboolean
run_attempt (Attempt *self, GError **error)
{
  UsWalker *walker;
  UsEventId impossible;

  self->walkers = g_ptr_array_new_with_free_func (g_free);
  self->watching = g_ptr_array_new ();
  for (guint i = 0; i < self->walk.log->processes->len; i++)
    self->walk.n_left +=
        ((UsProcessLog *)g_ptr_array_index (self->walk.log->processes, i))->actions->len;
  us_world_reserve_numbers (self->world, self->walk.log->next_process,
                            self->walk.log->next_message);
  add_new_walkers (self);

  while (choose (self, &walker))
    if (walker != NULL && !move (self, walker, error))
      return FALSE;
  if (self->walk.n_left > 0)
    return refuse_stuck (self, error);
  impossible = us_follower_finish (&self->walk.follower);
  return impossible == US_NO_EVENT || refuse_order (self, impossible, error);
}

gboolean
us_cauder_log_follow (const UsCauderLog *log, UsWorld *world, const UsProgress *progress,
                      GError **error)
{
  g_autoptr (GError) first_error = NULL;
  guint64 work = 0;

  g_assert (us_world_get_entry (world) != NULL);
  for (guint32 n = 0; n < MAX_ATTEMPTS && work < MAX_RETRIED_WORK; n++)
    {
      g_auto (Attempt) attempt = { { { world, progress }, log }, world };
      g_autoptr (GError) failure = NULL;

      attempt.walk.dice = n > 0 ? g_rand_new_with_seed (n) : NULL;
      if (run_attempt (&attempt, &failure))
        {
          us_follower_rewind (&attempt.walk.follower);
          return TRUE;
        }
      if (failure->code == US_ERROR_REFUSED)
        g_clear_error (&first_error);
      if (first_error == NULL)
        first_error = g_steal_pointer (&failure);
      if (!attempt.walk.guessed || first_error->code != US_ERROR_MISMATCH)
        break;

      work += us_world_count_steps (world)
              + (guint64)WORK_PER_EVENT * us_world_get_history (world)->n_events;
      us_world_truncate (world, 0);
    }
  g_propagate_error (error, g_steal_pointer (&first_error));
  return FALSE;
}
