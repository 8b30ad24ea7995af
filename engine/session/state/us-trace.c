#include "us-trace.h"

#include "us-events.h"
#include "us-fold.h"

static void
append_all (UsIds *trace, const UsIds *ids)
{
  for (guint32 i = 0; i < ids->length; i++)
    us_ids_append (trace, ids->items[i]);
}

/* It runs over a million events after every move, so it asks once for each process if it is shown,
 * and not once for each event. */
void
us_trace_list (UsSession *session, UsIds *trace)
{
  const UsHistory *history = us_world_get_history (session->world);
  guint32 n_processes = us_world_get_n_processes (session->world);
  g_autofree guint8 *hidden = g_new (guint8, n_processes);
  const UsIds *others = &session->hidden_events;
  guint32 next_other = 0;
  g_auto (UsIds) future = { 0 };

  us_trace_catch_up (session);
  for (guint32 i = 0; i < n_processes; i++)
    hidden[i] = !session->system && us_process_is_hidden (us_world_get_process (session->world, i));
  for (UsEventId id = 0; id < history->n_events; id++)
    {
      const UsEvent *event = us_history_event (history, id);

      if (!session->system && next_other < others->length && others->items[next_other] == id)
        next_other++;
      else if (!us_event_is_dropped (event)
               && (event->track == US_NO_TRACK || !hidden[event->track]))
        us_ids_append (us_event_is_done (event) ? trace : &future, id);
    }
  append_all (trace, &future);
}

static gboolean
list_shown (UsSession *session, gpointer data, UsIds *trace)
{
  us_trace_list (session, trace);
  return TRUE;
}

const UsIds *
us_trace_get (UsSession *session)
{
  return us_session_recall (session, "trace", US_MEMO_CUT, list_shown, NULL);
}

void
us_trace_arrange (UsSession *session, const UsIds *ids, UsIds *trace)
{
  const UsHistory *history = us_world_get_history (session->world);
  g_auto (UsIds) future = { 0 };

  for (guint32 i = 0; i < ids->length; i++)
    us_ids_append (us_event_is_done (us_history_event (history, ids->items[i])) ? trace : &future,
                   ids->items[i]);
  append_all (trace, &future);
}

guint32
us_trace_count_done (UsSession *session, const UsIds *trace)
{
  guint32 low = 0;
  guint32 high = trace->length;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (us_event_is_done (us_event_get (session->world, trace->items[middle])))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

void
us_trace_catch_up (UsSession *session)
{
  const UsHistory *history = us_world_get_history (session->world);
  gboolean runs_tests = us_process_is_hidden (us_world_get_entry (session->world));

  for (UsEventId id = session->n_events_seen; id < history->n_events; id++)
    {
      const UsEvent *event = us_history_event (history, id);

      /* Messages are most of a long run, and only a test runner's are hidden. */
      if ((!runs_tests && (event->kind == US_KIND_SEND || event->kind == US_KIND_RECEIVE))
          || us_event_is_dropped (event))
        continue;
      if (event->track == US_NO_TRACK ? us_event_is_system (session->world, event)
                                      : us_event_is_internal (session->world, event)
                                            && !us_event_is_system (session->world, event))
        us_ids_append (&session->hidden_events, id);
    }
  session->n_events_seen = MAX (session->n_events_seen, history->n_events);
}

static guint32
count_hidden (UsSession *session, gboolean only_done)
{
  guint32 count = 0;

  us_trace_catch_up (session);
  for (guint32 i = 0; i < us_world_get_n_processes (session->world); i++)
    {
      const UsProcess *process = us_world_get_process (session->world, i);

      if (us_process_is_hidden (process))
        count += only_done ? process->track.n_done : process->track.events.length;
    }
  for (guint32 i = 0; i < session->hidden_events.length; i++)
    {
      const UsEvent *event = us_event_get (session->world, session->hidden_events.items[i]);

      count += only_done ? us_event_is_done (event) : !us_event_is_dropped (event);
    }
  return session->system ? 0 : count;
}

guint32
us_trace_get_now (UsSession *session)
{
  return us_world_get_history (session->world)->n_done - count_hidden (session, TRUE);
}

guint32
us_trace_get_length (UsSession *session)
{
  const UsHistory *history = us_world_get_history (session->world);

  return history->n_events - history->n_dropped - count_hidden (session, FALSE);
}
