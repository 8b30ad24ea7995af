#include "state.h"
#include "us-crash.h"
#include "us-ets.h"
#include "us-events.h"
#include "us-print.h"
#include "us-transition.h"
#include "us-variants.h"

/* While it is set, terms are hashed: printing the state of OTP's servers would take too long. */
static UsHasher *term_hasher;

static void
add_term (GString *out, const char *label, UsTerm term)
{
  if (term == US_NONE)
    return;
  g_string_append_printf (out, " %s=", label);
  if (term_hasher != NULL)
    g_string_append_printf (out, "%" G_GINT64_MODIFIER "x",
                            us_hasher_hash_term (term_hasher, term));
  else
    us_term_print (out, term, US_PRINT_EXACT, US_PRINT_MAX);
}

static void
add_table (GString *out, const char *label, UsTable *table, gboolean with_values)
{
  US_TABLE_FOREACH (cell, table)
    {
      add_term (out, label, cell->key);
      add_term (out, "", with_values ? cell->value : US_NONE);
    }
}

/* By number: a fresh run of a part may have them arrive in another order that is as good. */
static void
add_mailbox (GString *out, UsWorld *world, UsProcess *process)
{
  const UsHistory *history = us_world_get_history (world);
  g_auto (UsIds) postings = { 0 };
  guint32 length;
  const UsEventId *waiting = us_world_list_mailbox (world, process, &length);

  for (guint32 i = 0; i < length; i++)
    us_ids_append (&postings, waiting[i]);
  us_ids_sort (&postings);
  for (guint32 i = 0; i < length; i++)
    {
      const UsEvent *event = us_history_event (history, postings.items[i]);

      g_string_append_printf (out, " #%u", event->number);
      add_term (out, "message", event->value);
    }
}

static void
add_frames (GString *out, UsWorld *world, UsProcess *process)
{
  const UsMachine *machine = us_world_get_machine (world, process);
  UsFrame frame = us_machine_get_top_frame (machine);

  do
    {
      g_auto (UsTerm) bindings = us_frame_get_bindings (&frame);

      add_term (out, "frame", bindings);
    }
  while (us_machine_get_caller (machine, &frame));
}

/* How far a killed process had gone since its last event makes no difference. */
static gboolean
was_killed (UsWorld *world, const UsProcess *process)
{
  const UsTrack *track = &process->track;

  return us_process_has_exited (process)
         && (us_history_event (us_world_get_history (world), track->events.items[track->n_done - 1])
                 ->flags
             & US_EVENT_STEPLESS);
}

static void
add_process (GString *out, UsWorld *world, UsProcess *process)
{
  g_string_append_printf (out, "\n%u after %u events, %u signals:", process->number,
                          process->track.n_done, process->n_pending);
  add_term (out, "exit", process->exit.value);
  add_term (out, "trap", process->trap_exit.value);
  add_term (out, "name", process->name.value);
  add_table (out, "link", &process->links, FALSE);
  add_table (out, "watcher", &process->watchers, TRUE);
  add_table (out, "monitor", &process->watching, TRUE);
  if (process->track.step > 0 && !was_killed (world, process))
    add_frames (out, world, process);
}

/* OTP's own tables are made only once some run has needed them. */
static void
add_shared (GString *out, UsWorld *world, gboolean with_system)
{
  g_autoptr (GArray) tables = us_ets_list (world);

  for (guint i = 0; i < tables->len; i++)
    if (with_system || us_pid_number (g_array_index (tables, UsEtsView, i).owner) < US_SYSTEM_BASE)
      add_table (out, "row", g_array_index (tables, UsEtsView, i).rows, TRUE);
  add_table (out, "node", us_world_get_table (world, US_ATOM ("nodes")), FALSE);
  add_table (out, "timer", us_world_get_table (world, US_ATOM ("timers")), FALSE);
  add_table (out, "socket", us_world_get_table (world, US_ATOM ("sockets")), TRUE);
  add_table (out, "inbox", us_world_get_table (world, US_ATOM ("socket_inboxes")), TRUE);
  add_table (out, "outbox", us_world_get_table (world, US_ATOM ("port_outboxes")), TRUE);
}

static gboolean
is_shown (UsWorld *world, const UsProcess *process)
{
  return us_world_is_spawned (world, process) && !us_process_is_system (process);
}

static void
add_arrivals (GString *out, UsWorld *world, UsProcess *process)
{
  guint32 length;
  const UsEventId *waiting = us_world_list_mailbox (world, process, &length);
  g_auto (UsIds) pending = { 0 };

  us_world_list_pending_signals (world, &pending);
  for (guint32 i = 0; i < length; i++)
    {
      guint32 ahead = us_world_find_signal_ahead (world, process, waiting[i]);

      add_term (out, "message", us_history_event (us_world_get_history (world), waiting[i])->value);
      for (guint32 j = 0; j < pending.length; j++)
        if (pending.items[j] == ahead)
          g_string_append_printf (out, " behind %u", j);
    }
  for (guint32 i = 0; i < pending.length; i++)
    {
      const UsSignal *signal = us_world_get_signal (world, pending.items[i]);

      if (signal->to != process->index)
        continue;
      g_string_append_printf (out, " signal %d from %u", signal->kind, signal->from);
      add_term (out, "", signal->ref);
      add_term (out, "", signal->value);
    }
}

/* What is left of a traversal, or of an exit, that takes several steps. */
static void
add_unfinished (GString *out, UsWorld *world, UsProcess *process)
{
  const UsEvent *piece = us_world_find_piece (world, process, process->track.n_done);

  add_term (out, "piece", piece != NULL ? piece->value : US_NONE);
  add_table (out, "flag", &process->flags, TRUE);
  add_table (out, "owned", &process->owned, FALSE);
  add_table (out, "late", &process->links, TRUE);
  if (us_process_has_exited (process))
    add_term (out, "end", us_event_get (world, us_process_get_exit (world, process))->detail);
}

static char *
describe_processes (UsWorld *world, gboolean mailboxes)
{
  GString *out = g_string_new (NULL);

  add_shared (out, world, mailboxes);
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      if (!(mailboxes ? us_world_is_spawned (world, process) : is_shown (world, process)))
        continue;
      add_process (out, world, process);
      if (mailboxes && !us_process_has_exited (process))
        add_arrivals (out, world, process);
      if (mailboxes)
        add_unfinished (out, world, process);
    }
  return g_string_free (out, FALSE);
}

char *
describe_outcome (UsWorld *world)
{
  return describe_processes (world, FALSE);
}

char *
describe_results (UsWorld *world)
{
  GString *out = g_string_new (NULL);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      if (!is_shown (world, process))
        continue;
      g_string_append_printf (out, "\n%u:", process->number);
      if (us_process_has_exited (process))
        add_term (out, "end", us_event_get (world, us_process_get_exit (world, process))->detail);
      else
        add_frames (out, world, process);
    }
  return g_string_free (out, FALSE);
}

char *
summarize_run (UsWorld *world, UsHasher *hasher)
{
  char *summary;

  term_hasher = hasher;
  summary = describe_processes (world, TRUE);
  term_hasher = NULL;
  return summary;
}

char *
describe_state (UsWorld *world)
{
  GString *out = g_string_new (NULL);
  g_autoptr (GArray) registrations = us_world_list_registrations (world);
  const UsHistory *history = us_world_get_history (world);
  const UsIds *outputs = us_world_list_outputs (world);

  for (guint i = 0; i < registrations->len; i++)
    {
      const UsRegistration *entry = &g_array_index (registrations, UsRegistration, i);
      gboolean is_ghost = entry->removal != US_NO_EVENT
                          && us_event_is_done (us_history_event (history, entry->removal));

      add_term (out, is_ghost ? "ghost" : "name", entry->name);
      add_term (out, "", entry->pid);
    }
  for (guint32 i = 0; i < outputs->length; i++)
    if (us_event_is_done (us_history_event (history, outputs->items[i])))
      add_term (out, "output", us_history_event (history, outputs->items[i])->detail);
  add_shared (out, world, FALSE);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    if (is_shown (world, us_world_get_process (world, i)))
      {
        add_process (out, world, us_world_get_process (world, i));
        add_mailbox (out, world, us_world_get_process (world, i));
      }
  return g_string_free (out, FALSE);
}

static UsProcess *
find_twin (UsWorld *world, guint32 track, UsWorld *fresh)
{
  return us_world_find_process (fresh, us_world_get_process (world, track)->number);
}

static void
advance (UsWorld *fresh, UsProcess *process, guint64 step)
{
  while (process->track.step < step
         && us_world_advance (fresh, process, step, NULL) == US_NEXT_STEP)
    ;
  g_assert_cmpuint (process->track.step, ==, step);
}

static void
deliver_twin (UsWorld *world, const UsSignal *signal, UsWorld *fresh, const UsChoice *choice)
{
  g_auto (UsIds) pending = { 0 };

  us_world_list_pending_signals (fresh, &pending);
  for (guint32 i = 0; i < pending.length; i++)
    {
      const UsSignal *twin = us_world_get_signal (fresh, pending.items[i]);

      if (twin->from == find_twin (world, signal->from, fresh)->index
          && twin->to == find_twin (world, signal->to, fresh)->index)
        {
          us_world_do (fresh, us_transition_deliver (pending.items[i]), choice, NULL);
          return;
        }
    }
  g_assert_not_reached ();
}

static void
note_timer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer timer)
{
  if (mode == US_ACCESS_WRITE)
    *(UsTerm *)timer = cell->key;
}

static void
repeat_event (UsWorld *world, UsEventId id, UsWorld *fresh)
{
  UsHistory *history = us_world_get_history (world);
  const UsEvent *event = us_history_event (history, id);
  guint32 signal = us_world_find_delivered_signal (world, id);
  UsProcess *process = event->track != US_NO_TRACK ? find_twin (world, event->track, fresh) : NULL;
  UsChoice choice = { !(event->flags & US_EVENT_DETAILED), event->number };
  UsTerm timer = US_NONE;

  if (event->flags & US_EVENT_SPAWNS)
    choice.number = us_world_get_process (world, event->target)->number;
  if (process != NULL)
    advance (fresh, process, event->step);

  if (signal != US_NO_SIGNAL)
    deliver_twin (world, us_world_get_signal (world, signal), fresh, &choice);
  else if (event->kind == US_KIND_FIRE)
    {
      us_history_foreach_access (history, id, note_timer, &timer);
      us_world_do (fresh, us_transition_fire (fresh, timer), &choice, NULL);
    }
  else if (event->kind == US_KIND_RECEIVE)
    us_world_do (fresh,
                 us_transition_take (
                     us_world_get_posting (fresh, us_world_find_message (fresh, event->number))),
                 NULL, NULL);
  else if (process == NULL)
    g_assert_not_reached ();
  else if (event->kind == US_KIND_TIMEOUT)
    us_world_do (fresh, us_transition_time_out (process), NULL, NULL);
  else if (event->kind != US_KIND_INSPECTED)
    {
      us_world_advance (fresh, process, event->step, NULL);
      us_world_do (fresh, us_transition_act (process), &choice, NULL);
    }
}

void
run_cut_afresh (UsWorld *world, UsWorld *fresh)
{
  const UsHistory *history = us_world_get_history (world);

  for (UsEventId id = 0; id < history->n_events; id++)
    if (us_event_is_done (us_history_event (history, id)))
      repeat_event (world, id, fresh);
  g_assert_cmpuint (us_world_get_history (fresh)->n_done, ==, history->n_done);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      const UsProcess *process = us_world_get_process (world, i);

      if (is_shown (world, process))
        advance (fresh, find_twin (world, i, fresh), process->track.step);
    }
}
