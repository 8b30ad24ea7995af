#include "us-waits.h"

#include "us-crash.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-list.h"
#include "us-monitors.h"
#include "us-node.h"
#include "us-observed.h"
#include "us-roles.h"
#include "us-socket-text.h"
#include "us-socket-view.h"
#include "us-start-name.h"
#include "us-walk.h"

/* How far back a process's history is read, and how many parts of a term. */
#define MAX_LOOKED_AT 2000

/* How many messages are tried on receives in all, and how many are told for one. */
#define MAX_TRIED 200000
#define MAX_STRAYS 5
#define MAX_CYCLES 20

static const UsEvent *
get_event (UsWorld *world, const UsProcess *process, guint32 position)
{
  return us_event_get (world, process->track.events.items[position]);
}

static gboolean
is_in_gen (UsWorld *world, const UsEvent *event)
{
  return us_event_get_site (world, event)->function->module->name == US_ATOM ("gen");
}

static void
add_other (UsWait *wait, const UsProcess *other)
{
  if (other != NULL && other != wait->process && !us_ids_contains (&wait->others, other->index))
    {
      us_ids_append (&wait->others, other->index);
      us_ids_sort (&wait->others);
    }
}

static void
add_pid (UsWorld *world, UsWait *wait, UsTerm pid)
{
  if (pid != US_NONE && us_is_pid (pid))
    add_other (wait, us_world_find_process (world, us_pid_number (pid)));
}

/* @n_past: how many of the process's events count */
static gboolean
find_call (UsWorld *world, UsWait *wait, guint32 n_past)
{
  const UsEvent *last = n_past > 0 ? get_event (world, wait->process, n_past - 1) : NULL;

  if (last == NULL || last->kind != US_KIND_SEND || !is_in_gen (world, last)
      || g_strcmp0 (us_message_name_request (last->value), "call") != 0)
    return FALSE;
  wait->kind = US_WAIT_CALL;
  wait->request = wait->process->track.events.items[n_past - 1];
  add_other (wait, us_event_get_target (world, last));
  return TRUE;
}

static gboolean
find_socket_call (UsWorld *world, UsWait *wait, const UsMachine *machine)
{
  const UsTrack *track = &wait->process->track;
  guint32 position = track->n_done;

  if (us_machine_get_site (machine)->function->module->name != US_ATOM ("prim_inet"))
    return FALSE;
  while (position > 0 && !us_socket_begins_wait (get_event (world, wait->process, position - 1)))
    position--;
  if (position == 0)
    return FALSE;
  wait->kind = US_WAIT_SOCKET;
  wait->request = track->events.items[position - 1];
  add_other (wait, us_socket_find_peer (
                       world, us_event_get_argument (us_event_get (world, wait->request), 0)));
  return TRUE;
}

static void
find_named (UsWorld *world, UsWait *wait, UsMachine *machine)
{
  UsFrame frame = us_machine_get_top_frame (machine);
  g_auto (UsWalk) walk;

  US_TABLE_FOREACH (cell, &wait->process->watching)
    {
      const UsTerm *watch = us_tuple_items (cell->value);
      g_auto (UsTerm) down =
          US_TUPLE (us_term_ref (watch[US_WATCH_TAG]), us_term_ref (cell->key),
                    watch[US_WATCH_TYPE], us_term_ref (watch[US_WATCH_ITEM]), US_ATOM ("normal"));

      if (us_machine_matches (machine, down))
        add_pid (world, wait, watch[US_WATCH_TARGET]);
    }
  us_walk_init (&walk);
  US_FOR_EACH (clause, frame.site->clauses)
    for (UsTerm node = us_node_part (clause, 0); node != US_NONE; node = us_walk_next (&walk, node))
      if (US_IS_NODE (node, "var", 1))
        add_pid (world, wait, us_frame_lookup (&frame, us_node_part (node, 0)));
}

static gboolean
holds_pid (UsTerm term, UsTerm pid)
{
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  for (guint i = 0; term != US_NONE && i < MAX_LOOKED_AT; i++, term = us_walk_next (&walk, term))
    if (term == pid)
      return TRUE;
  return FALSE;
}

/* What it has sent since its last receive says the most. Only if there is nothing do earlier sends
 * count, as when it gathers the answers of several. */
static void
find_unanswered (UsWorld *world, UsWait *wait)
{
  g_autoptr (GHashTable) heard = g_hash_table_new (NULL, NULL);
  const UsProcess *process = wait->process;
  guint32 end = process->track.n_done;

  for (guint32 i = end; i-- > end - MIN (end, MAX_LOOKED_AT);)
    {
      const UsEvent *event = get_event (world, process, i);
      const UsProcess *other = us_event_get_target (world, event);
      UsTerm content;

      if (event->kind == US_KIND_RECEIVE && wait->others.length > 0
          && g_hash_table_size (heard) == 0)
        return;
      if (event->kind == US_KIND_RECEIVE)
        g_hash_table_add (heard, us_world_get_sender (world, event->peer));
      else if (other != NULL && !us_process_is_system (other)
               && !g_hash_table_contains (heard, other)
               && (event->kind == US_KIND_SPAWN
                       ? holds_pid (other->start, process->pid)
                             && us_process_get_behaviour (other).module == US_NONE
                       : g_strcmp0 (
                             us_event_unwrap (world, process->track.events.items[i], &content),
                             "reply")
                             != 0))
        add_other (wait, other);
    }
}

static gboolean
takes_anything (UsMachine *machine)
{
  return us_machine_matches (machine, US_ATOM ("$unsend_anything"));
}

static gboolean
find_suspenders (UsWorld *world, UsWait *wait)
{
  if (!us_process_is_suspended (wait->process))
    return FALSE;
  wait->kind = US_WAIT_RESUME;
  wait->step = wait->process->track.step;
  US_FOR_EACH (pid, us_process_get_suspenders (wait->process))
    add_pid (world, wait, pid);
  return TRUE;
}

/* Returns: FALSE if the process is only idle: OTP's own code waits for work. */
static gboolean
find_wait (UsWorld *world, UsWait *wait)
{
  UsMachine *machine = us_world_get_machine (world, wait->process);
  UsFrame frame;

  wait->step = wait->process->track.step;
  if (find_call (world, wait, wait->process->track.n_done))
    return TRUE;
  if (find_socket_call (world, wait, machine) && wait->others.length > 0)
    return TRUE;
  us_machine_find_own_frame (machine, &frame);
  if (us_site_is_library (frame.site) && wait->process != us_world_get_entry (world))
    return FALSE;
  if (wait->kind == US_WAIT_SOCKET)
    return TRUE;
  if (!takes_anything (machine))
    find_named (world, wait, machine);
  wait->kind = US_WAIT_NAMED;
  if (wait->others.length > 0)
    return TRUE;
  find_unanswered (world, wait);
  wait->kind = wait->others.length > 0 ? US_WAIT_ANSWER : US_WAIT_ANYBODY;
  return TRUE;
}

/* Appends the sends whose messages nobody has taken, the latest first. */
static void
list_untaken (UsWorld *world, UsIds *sends)
{
  for (UsEventId id = us_world_get_history (world)->n_events; id-- > 0;)
    {
      const UsEvent *event = us_event_get (world, id);
      UsEventId receive;

      if (event->kind != US_KIND_SEND || !us_event_is_done (event)
          || event->number >= US_SYSTEM_BASE)
        continue;
      receive = us_event_get_partner (world, id);
      if (receive == US_NO_EVENT || !us_event_is_done (us_event_get (world, receive)))
        us_ids_append (sends, id);
    }
}

static void
find_strays (UsWaits *self, UsWorld *world)
{
  g_auto (UsIds) sends = { 0 };

  list_untaken (world, &sends);
  for (guint i = 0; i < self->waits->len; i++)
    {
      UsWait *wait = &g_array_index (self->waits, UsWait, i);
      UsMachine *machine = us_world_get_machine (world, wait->process);
      guint32 n_tried = wait->kind == US_WAIT_RESUME || takes_anything (machine)
                            ? 0
                            : MAX_TRIED / self->waits->len + 1;

      for (guint32 k = 0; k < MIN (sends.length, n_tried) && wait->strays.length < MAX_STRAYS; k++)
        {
          const UsEvent *send = us_event_get (world, sends.items[k]);

          if (us_event_get_target (world, send) != wait->process
              && us_machine_matches (machine, send->value))
            us_ids_append (&wait->strays, sends.items[k]);
        }
    }
}

/* Cycles */

const UsWait *
us_waits_get (const UsWaits *self, guint32 process_index)
{
  gpointer position = g_hash_table_lookup (self->positions, GUINT_TO_POINTER (process_index));

  return position != NULL ? &g_array_index (self->waits, UsWait, GPOINTER_TO_UINT (position) - 1)
                          : NULL;
}

static void
add_cycle (UsWaits *self, const UsIds *path, guint32 first)
{
  GArray *cycle = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_array_append_vals (cycle, path->items + first, path->length - first);
  for (guint32 i = first; i < path->length; i++)
    g_array_index (self->waits, UsWait, path->items[i]).in_cycle = TRUE;
  g_ptr_array_add (self->cycles, cycle);
}

/* Depth first: an edge to a process on the path closes a cycle. */
static void
find_cycles (UsWaits *self)
{
  const UsWait *waits = (const UsWait *)self->waits->data;
  g_autofree guint32 *n_followed = g_new0 (guint32, self->waits->len);
  g_autofree guint32 *depths = g_new0 (guint32, self->waits->len); /* from 1, while on the path */
  g_auto (UsIds) path = { 0 };

  for (guint32 root = 0; root < self->waits->len; root++)
    for (us_ids_append (&path, root); path.length > 0;)
      {
        guint32 at = path.items[path.length - 1];
        const UsWait *next;

        depths[at] = path.length;
        if (n_followed[at] == waits[at].others.length)
          depths[path.items[--path.length]] = 0;
        else if ((next = us_waits_get (self, waits[at].others.items[n_followed[at]++])) == NULL)
          continue;
        else if (depths[next - waits] == 0)
          us_ids_append (&path, next - waits);
        else if (self->cycles->len < MAX_CYCLES)
          add_cycle (self, &path, depths[next - waits] - 1);
      }
}

static void
wait_clear (gpointer data)
{
  UsWait *wait = data;

  us_ids_clear (&wait->others);
  us_ids_clear (&wait->strays);
}

static void
add_wait (UsWaits *self, UsWait wait)
{
  g_array_append_val (self->waits, wait);
  g_hash_table_insert (self->positions, GUINT_TO_POINTER (wait.process->index),
                       GUINT_TO_POINTER (self->waits->len));
}

/* A timeout */

/* Returns: the first timeout of a call after which its process took nothing more, and crashed. */
static UsEventId
find_fatal_timeout (UsWorld *world)
{
  UsEventId first = US_NO_EVENT;

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      const UsProcess *process = us_world_get_process (world, i);
      UsEventId exit = process->dropped ? US_NO_EVENT : us_process_get_exit (world, process);
      guint32 end = process->track.n_done;

      if (exit == US_NO_EVENT || !us_event_is_crash (us_event_get (world, exit)))
        continue;
      for (guint32 k = end; k-- > end - MIN (end, MAX_LOOKED_AT);)
        {
          const UsEvent *event = get_event (world, process, k);

          if (event->kind == US_KIND_TIMEOUT && is_in_gen (world, event))
            first = MIN (first, process->track.events.items[k]);
          if (event->kind == US_KIND_RECEIVE && event->number < US_SYSTEM_BASE)
            break;
        }
    }
  return first;
}

static void
follow_calls (UsWaits *self, UsWorld *world)
{
  UsProcess *process = us_event_get_process (world, us_event_get (world, self->timeout));

  while (process != NULL && us_waits_get (self, process->index) == NULL)
    {
      guint32 n_past =
          MIN (us_ids_count_below (&process->track.events, self->timeout), process->track.n_done);
      UsWait wait = { process, US_WAIT_BUSY, .request = US_NO_EVENT };

      wait.step = n_past < process->track.events.length ? get_event (world, process, n_past)->step
                                                        : process->track.last_step;
      if (!find_call (world, &wait, n_past) && n_past > 0)
        wait.request = process->track.events.items[n_past - 1];
      add_wait (self, wait);
      process = wait.others.length > 0 ? us_world_get_process (world, wait.others.items[0]) : NULL;
    }
}

void
us_waits_find (UsWaits *self, UsWorld *world)
{
  *self = (UsWaits){ g_array_new (FALSE, FALSE, sizeof (UsWait)),
                     g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref), US_NO_EVENT,
                     g_hash_table_new (NULL, NULL) };
  g_array_set_clear_func (self->waits, wait_clear);
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsWait wait = { us_world_get_process (world, i), .request = US_NO_EVENT };

      if (!wait.process->dropped && !us_process_is_hidden (wait.process)
          && us_world_get_status (world, wait.process) == US_PROCESS_BLOCKED
          && (find_suspenders (world, &wait)
              || (us_process_is_receiving (world, wait.process) && find_wait (world, &wait))))
        add_wait (self, wait);
    }
  find_cycles (self);
  if (self->cycles->len > 0 || (self->timeout = find_fatal_timeout (world)) == US_NO_EVENT)
    {
      find_strays (self, world);
      return;
    }
  g_array_set_size (self->waits, 0);
  g_hash_table_remove_all (self->positions);
  follow_calls (self, world);
  find_cycles (self);
}

void
us_waits_clear (UsWaits *self)
{
  g_array_unref (self->waits);
  g_ptr_array_unref (self->cycles);
  g_hash_table_unref (self->positions);
}
