/* Following a run that has been made already. */
#include "us-clock.h"
#include "us-path-private.h"

/* The run's own times count steps, so the path keeps its clock as a search would. */
static void
end_wait (UsPath *self, UsPathPoint *point, UsEventId id)
{
  guint32 start = point->transition.kind == US_TRANSITION_FIRE ? point->source : point->prior;

  if (point->transition.kind == US_TRANSITION_FIRE)
    point->ms = start != US_NO_POINT ? us_path_get_timer_ms (self, start)
                                     : us_world_get_event_time (self->world, id) / US_NS_PER_MS;
  point->is_barrier = point->ms > self->search->race_timeouts
                      && !us_path_ends_with_barrier (self, start, point->ms);
  point->deadline = us_path_get_deadline (self, start, point->ms);
  point->time = MAX (point->time, point->deadline);
}

gboolean
us_path_read_event (UsPath *self)
{
  UsEventId first = self->event_points.length;
  UsEventId id = first;
  const UsEvent *event;
  UsTransition transition;
  UsPathPoint *point;

  while (id < self->history->n_events
         && (us_event_is_dropped (us_history_event (self->history, id))
             || us_history_event (self->history, id)->kind == US_KIND_INSPECTED))
    id++;
  if (id == self->history->n_events || self->is_cut || self->is_paused)
    return FALSE;

  /* An edit, or a kill from outside, still has its place in its process. */
  event = us_history_event (self->history, id);
  transition = us_world_get_transition (self->world, id);
  if (transition.kind == US_TRANSITION_NONE)
    transition = (UsTransition){ US_TRANSITION_ACT, event->track };
  self->is_cut = transition.kind == US_TRANSITION_ACT && event->track == US_NO_TRACK;
  if (self->is_cut)
    return FALSE;

  point = us_path_open_point (self, transition, first);
  if (us_transition_is_wait (transition))
    {
      UsPathProcess *state = us_path_get_state (self, point->track);

      us_path_begin_wait (self, state, us_path_get_machine (self, state, event->step));
    }
  if (transition.kind == US_TRANSITION_FIRE || transition.kind == US_TRANSITION_TIME_OUT)
    end_wait (self, point, id);
  us_path_close_point (self, point, id);
  self->n_changes = 0; /* It is never popped. */
  return TRUE;
}
