#include "brute-force.h"
#include "state.h"
#include "us-clock.h"
#include "us-deadline.h"
#include "us-events.h"
#include "us-fault-text.h"
#include "us-move.h"
#include "us-search.h"
#include "us-transition.h"
#include "us-variants.h"

#define MAX_SHORT_NS (US_DEFAULT_RACE_TIMEOUTS * G_GINT64_CONSTANT (1000000))

typedef struct
{
  UsWorld *world;
  GHashTable *visited;
  GHashTable *outcomes;
  guint max_states;
  UsHasher *hasher;
  guint32 n_variants; /* that each move is asked for, 0 included */
  UsFaultKinds fault_kinds;
  guint n_faults; /* that are left */
} Search;

static gboolean
has_urgent_signal (UsWorld *world, const UsProcess *process, const UsIds *pending)
{
  for (guint32 i = 0; i < pending->length; i++)
    {
      const UsSignal *signal = us_world_get_signal (world, pending->items[i]);

      if (signal->urgent
          && us_history_event (us_world_get_history (world), signal->sent)->track == process->index)
        return TRUE;
    }
  return FALSE;
}

static UsNext
advance (UsWorld *world, UsProcess *process)
{
  UsNext next = US_NEXT_STEP;

  /* The console is not needed. */
  while (next == US_NEXT_STEP && process->index > 0)
    next = us_world_advance (world, process, G_MAXUINT64, NULL);
  return next;
}

static gboolean
move_process (UsWorld *world, UsProcess *process, gint64 reach, guint32 variant)
{
  UsNext next = advance (world, process);
  UsForecast forecast;

  if (next == US_NEXT_RECEIVE && us_world_find_match (world, process) != US_NO_EVENT)
    us_world_do (world, us_transition_take (us_world_find_match (world, process)), NULL, NULL);
  else if (next == US_NEXT_RECEIVE && us_world_get_time_left (world, process) >= 0
           && us_world_get_time_left (world, process) <= reach)
    us_world_do (world, us_transition_time_out (process), NULL, NULL);
  else if ((next == US_NEXT_ACTION || next == US_NEXT_EXIT)
           && us_world_forecast (world, process, &forecast, NULL) && !forecast.waits)
    us_world_do (world, us_transition_vary (us_transition_act (process), variant), NULL, NULL);
  else
    return FALSE;
  return TRUE;
}

/* An exit reaches the links that trap it before any monitor, and the monitors in their order. */
static gboolean
overtakes (UsWorld *world, const UsSignal *down, const UsSignal *other)
{
  UsProcess *dead = us_world_get_process (world, down->from);

  if (down->kind != US_SIGNAL_DOWN || other->sent != down->sent || other->to == down->to
      || other->delivered != US_NO_EVENT)
    return FALSE;
  if (other->kind == US_SIGNAL_LINK_EXIT)
    return us_world_get_process (world, other->to)->trap_exit.value != US_NONE;
  return other->kind == US_SIGNAL_DOWN
         && us_cell_find_writer (world, us_table_cell (&dead->watchers, other->ref))
                < us_cell_find_writer (world, us_table_cell (&dead->watchers, down->ref));
}

/* A monitor is held back while its maker only signals others, or uses names and tables. */
static gboolean
was_held (UsWorld *world, const UsSignal *down)
{
  const UsEvent *monitor;
  const UsIds *events = &us_world_get_process (world, down->to)->track.events;

  if (down->kind != US_SIGNAL_DOWN || us_world_find_monitor (world, down) == US_NO_EVENT)
    return FALSE;
  monitor = us_event_get (world, us_world_find_monitor (world, down));
  for (guint32 i = monitor->position + 1; i < events->length && events->items[i] < down->sent; i++)
    {
      const UsEvent *event = us_event_get (world, events->items[i]);
      gboolean is_direct =
          event->kind == US_KIND_SIGNAL
              ? us_event_get_argument (event, 0) == us_world_get_process (world, down->from)->pid
              : event->target == down->from;

      if (event->kind == US_KIND_SEND || event->kind == US_KIND_SIGNAL
              ? is_direct
              : event->kind != US_KIND_READ && event->kind != US_KIND_WRITE
                    && event->kind != US_KIND_WHEREIS && event->kind != US_KIND_REGISTER)
        return FALSE;
    }
  return monitor->kind == US_KIND_MONITOR;
}

static gboolean
deliver (UsWorld *world, guint32 signal, guint32 variant)
{
  guint32 previous = us_world_get_signal (world, signal)->previous;

  if (previous != US_NO_SIGNAL && us_world_get_signal (world, previous)->delivered == US_NO_EVENT)
    return FALSE;
  if (variant > 0 && us_world_get_signal (world, signal)->kind == US_SIGNAL_DOWN
      && !was_held (world, us_world_get_signal (world, signal)))
    return FALSE;
  for (guint32 i = 0; i < us_world_get_n_signals (world); i++)
    if (overtakes (world, us_world_get_signal (world, signal), us_world_get_signal (world, i)))
      return FALSE;
  us_world_do (world, us_transition_vary (us_transition_deliver (signal), variant), NULL, NULL);
  return TRUE;
}

static gint64
get_time_left (UsWorld *world, const UsCell *timer)
{
  return us_small_value (us_tuple_get (timer->value, 0)) - us_world_get_time (world);
}

/* The script's timers are all as long, so those of one process fire in order. */
static gboolean
fire_first_timer (UsWorld *world, const UsProcess *process, gint64 reach)
{
  US_TABLE_FOREACH (timer, us_world_get_table (world, US_ATOM ("timers")))
    if (us_tuple_get (timer->value, 3) == process->pid && get_time_left (world, timer) <= reach)
      {
        g_auto (UsTerm) ref = us_term_ref (timer->key);

        us_world_do (world, us_transition_fire (world, ref), NULL, NULL);
        return TRUE;
      }
  return FALSE;
}

/* The moves are numbered: each process's own, each one's timer, and then each signal.
 * @reach: how far the clock may jump */
static gboolean
try_move (UsWorld *world, guint32 move, guint32 n_processes, const UsIds *pending, gint64 reach,
          guint32 variant)
{
  UsProcess *process;

  if (move >= 2 * n_processes)
    return deliver (world, pending->items[move - 2 * n_processes], variant);

  /* Going back frees the last processes if they were dropped, as those of a set-up are. */
  if (move % n_processes >= us_world_get_n_processes (world))
    return FALSE;
  process = us_world_get_process (world, move % n_processes);
  if (move >= n_processes)
    return fire_first_timer (world, process, reach);
  return !has_urgent_signal (world, process, pending)
         && move_process (world, process, reach, variant);
}

static char *
describe_with_waits (UsWorld *world, UsHasher *hasher)
{
  g_autofree char *outcome = summarize_run (world, hasher);
  GString *out = g_string_new (outcome);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      if (i > 0 && !process->dropped && !us_process_has_exited (process)
          && us_world_get_time_left (world, process) > MAX_SHORT_NS)
        g_string_append_printf (out, " %u waits long", process->number);
    }
  US_TABLE_FOREACH (timer, us_world_get_table (world, US_ATOM ("timers")))
    g_string_append (out, get_time_left (world, timer) > MAX_SHORT_NS ? " long" : " short");
  return g_string_free (out, FALSE);
}

static void
add_cells (GString *out, UsWorld *world, UsHasher *hasher, const char *table)
{
  US_TABLE_FOREACH (cell, us_world_get_table (world, us_atom (table)))
    g_string_append_printf (out, " %" G_GINT64_MODIFIER "x%c",
                            us_hasher_hash_term (hasher, cell->key),
                            cell->value == US_TRUE ? '+' : '-');
}

/* A result that is not yet bound is in no frame. */
static char *
describe_with_results (UsWorld *world, UsHasher *hasher)
{
  g_autofree char *state = describe_with_waits (world, hasher);
  GString *out = g_string_new (state);

  add_cells (out, world, hasher, "node_connections");
  for (guint32 i = 0; i < us_world_get_n_signals (world); i++)
    if (us_world_get_signal (world, i)->delivered == US_NO_EVENT
        && was_held (world, us_world_get_signal (world, i)))
      g_string_append_printf (out, " %u held", us_world_get_signal (world, i)->to);
  for (guint32 i = 1; i < us_world_get_n_processes (world); i++)
    {
      const UsTrack *track = &us_world_get_process (world, i)->track;
      guint64 hash = us_hasher_hash_term (hasher, us_world_get_process (world, i)->start);

      for (guint32 j = 0; j < track->n_done; j++)
        hash = us_hash_mix (
            hash,
            us_hasher_hash_term (
                hasher,
                us_history_event (us_world_get_history (world), track->events.items[j])->value));
      g_string_append_printf (out, " %" G_GINT64_MODIFIER "x", hash);
    }
  return g_string_free (out, FALSE);
}

static void visit (Search *search);

/* Returns: whether there was any. */
static gboolean
visit_moves (Search *search, const UsIds *pending, gint64 reach)
{
  UsWorld *world = search->world;
  guint32 n_processes = us_world_get_n_processes (world);
  guint32 n_events = us_world_get_history (world)->n_events;
  gboolean has_moved = FALSE;

  for (guint32 move = 0; move < 2 * n_processes + pending->length; move++)
    for (guint32 variant = 0; variant < search->n_variants
                              && try_move (world, move, n_processes, pending, reach, variant);
         variant++)
      {
        gboolean is_new =
            us_world_get_variant (world, us_world_get_history (world)->n_events - 1) == variant;

        has_moved = TRUE;
        if (is_new)
          visit (search);
        us_world_truncate (world, n_events);
        if (!is_new)
          break;
      }
  return has_moved;
}

/* Nobody can tell a fault from its process's first call, so those two are one move. */
static void
visit_faults (Search *search)
{
  UsWorld *world = search->world;
  guint32 n_events = us_world_get_history (world)->n_events;
  g_autoptr (GArray) faults = us_world_list_faults (
      world, (search->n_faults > 0 ? search->fault_kinds : 0) | 1 << US_FAULT_HEAL);

  for (guint i = 0; i < faults->len; i++)
    {
      UsTerm fault = g_array_index (faults, UsTerm, i);
      guint cost = us_fault_get_kind (fault) != US_FAULT_HEAL;

      if (us_tuple_get (fault, 1) == us_world_get_entry (world)->pid)
        continue;
      us_world_do (world, us_transition_inject (fault), NULL, NULL);
      search->n_faults -= cost;
      if (move_process (world, us_world_get_process (world, us_event_get (world, n_events)->target),
                        0, 0))
        visit (search);
      search->n_faults += cost;
      us_world_truncate (world, n_events);
    }
}

static void
visit (Search *search)
{
  UsWorld *world = search->world;
  g_auto (UsIds) pending = { 0 };

  us_world_list_pending_signals (world, &pending);
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      /* Nor can anybody see when it ends. */
      if (!has_urgent_signal (world, process, &pending) && advance (world, process) == US_NEXT_EXIT
          && us_process_get_fault (world, process) != US_NO_EVENT)
        move_process (world, process, 0, 0);
    }
  if (g_hash_table_size (search->visited) > search->max_states
      || !g_hash_table_add (search->visited, search->n_variants > 1
                                                 ? describe_with_results (world, search->hasher)
                                                 : describe_with_waits (world, search->hasher)))
    return;

  if (search->fault_kinds != 0)
    visit_faults (search);

  /* The script's long waits are all as long, so those that are left are due together. */
  if (!visit_moves (search, &pending, MAX_SHORT_NS)
      && !visit_moves (search, &pending, US_DEFAULT_LINGER_MS * US_NS_PER_MS))
    g_hash_table_add (search->outcomes,
                      search->n_variants > 1 ? describe_results (world) : describe_outcome (world));
}

static GHashTable *
list_outcomes (Search search)
{
  g_autoptr (GHashTable) visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) outcomes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (UsHasher) hasher = us_hasher_new ();

  search.visited = visited;
  search.outcomes = outcomes;
  search.hasher = hasher;
  visit (&search);
  return g_hash_table_size (visited) <= search.max_states ? g_steal_pointer (&outcomes) : NULL;
}

GHashTable *
list_all_outcomes (UsWorld *world, guint max_states, gboolean with_variants)
{
  return list_outcomes (
      (Search){ world, .max_states = max_states, .n_variants = with_variants ? G_MAXUINT32 : 1 });
}

GHashTable *
list_outcomes_of_faults (UsWorld *world, guint max_states, UsFaultKinds kinds, guint n_faults)
{
  return list_outcomes ((Search){ world, .max_states = max_states, .n_variants = G_MAXUINT32,
                                  .fault_kinds = kinds, .n_faults = n_faults });
}
