#include "us-trace.h"

#include "us-events.h"

static void
append_all (UsIds *trace, const UsIds *ids)
{
  for (guint32 i = 0; i < ids->length; i++)
    us_ids_append (trace, ids->items[i]);
}

/* It runs over a million events after every move, so it asks once for each process if it is shown,
 * and not once for each event. */
static gboolean
list_shown (UsSession *session, gpointer data, UsIds *trace)
{
  const UsHistory *history = us_world_get_history (session->world);
  guint32 n_processes = us_world_get_n_processes (session->world);
  g_autofree guint8 *hidden = g_new (guint8, n_processes);
  g_auto (UsIds) future = { 0 };

  for (guint32 i = 0; i < n_processes; i++)
    hidden[i] = !session->system && us_process_is_system (us_world_get_process (session->world, i));
  for (UsEventId id = 0; id < history->n_events; id++)
    {
      const UsEvent *event = us_history_event (history, id);

      if (!us_event_is_dropped (event)
          && (event->track != US_NO_TRACK ? !hidden[event->track]
                                          : us_session_shows_event (session, id)))
        us_ids_append (us_event_is_done (event) ? trace : &future, id);
    }
  append_all (trace, &future);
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
