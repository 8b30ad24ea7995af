/* On one node, erts holds a new monitor back, so as to send it along with the next message to that
 * process. Its maker goes on meanwhile, and what it does may lead to the end of the process. The
 * monitor then finds it gone, and the 'DOWN' says noproc. That is a variant of its delivery. */
#include "us-path-private.h"
#include "us-variants.h"

/* A process is scheduled out sooner or later, which sends the monitor. */
#define MAX_HELD_EVENTS 16

static gboolean
signals (UsWorld *world, UsEventId id, guint32 track)
{
  for (guint32 i = us_world_find_sent_signal (world, id);
       i < us_world_get_n_signals (world) && us_world_get_signal (world, i)->sent == id; i++)
    if (us_world_get_signal (world, i)->to == track)
      return TRUE;
  return FALSE;
}

static gboolean
keeps_holding (UsWorld *world, UsEventId id, guint32 watched)
{
  const UsEvent *event = us_history_event (us_world_get_history (world), id);

  switch (event->kind)
    {
    case US_KIND_SEND:
    case US_KIND_SIGNAL:
      return event->target != watched
             && !((event->flags & US_EVENT_SIGNALS) && signals (world, id, watched));
    case US_KIND_READ:
    case US_KIND_WRITE:
    case US_KIND_WHEREIS:
    case US_KIND_REGISTER:
    case US_KIND_UNREGISTER:
    case US_KIND_FLAG:
    case US_KIND_INPUT:
    case US_KIND_TIMER:
      return TRUE;
    default:
      return FALSE;
    }
}

gboolean
us_path_may_hold_monitor (UsPath *self, guint32 signal)
{
  const UsSignal *down = us_world_get_signal (self->world, signal);
  const UsIds *events = &us_world_get_process (self->world, down->to)->track.events;
  guint32 exit = us_path_find_point (self, down->sent);
  guint32 monitor = us_path_find_point (self, us_world_find_monitor (self->world, down));
  guint32 n_held = 0;

  if (monitor == US_NO_POINT || exit == US_NO_POINT
      || us_path_get_event (self, monitor)->kind != US_KIND_MONITOR)
    return FALSE;
  for (guint32 i = us_path_get_event (self, monitor)->position + 1; i < events->length; i++)
    {
      guint32 point = us_path_find_point (self, events->items[i]);

      if (point == US_NO_POINT || !us_path_precedes (self, point, exit))
        break;
      if (++n_held > MAX_HELD_EVENTS || !keeps_holding (self->world, events->items[i], down->from))
        return FALSE;
    }

  /* If nothing after the monitor led to the end, those two race, to the same effect. */
  return n_held > 0;
}
