/* Making and forgetting the events of a path. */
#include "us-move.h"
#include "us-path-private.h"

#define POPS_PER_BEAT 20000

static UsEventId
execute (UsPath *self, UsTransition transition, const UsChoice *choice, GError **error)
{
  UsEventId id = us_world_do (self->world, transition, choice, error);

  /* Nobody is there to type. */
  if (id != US_NO_EVENT || !us_world_wants_input (self->world))
    return id;
  g_clear_error (error);
  us_world_give_input (self->world, US_ATOM ("eof"));
  return us_world_do (self->world, transition, choice, error);
}

/* Returns: whether the world has events to forget. */
static gboolean
pop_points (UsPath *self, guint32 length)
{
  const UsPathPoint *first = &self->points[length];
  gboolean has_events = first->event != US_NO_EVENT;

  while (self->n_changes > first->n_changes)
    {
      const UsPathUndo *change = &self->changes[--self->n_changes];

      *change->place = change->old;
    }
  self->n_listed = 0;

  while (self->length > length)
    {
      UsPathPoint *point = &self->points[--self->length];
      const UsEvent *event =
          point->event != US_NO_EVENT ? us_history_event (self->history, point->event) : NULL;

      g_clear_pointer (&point->waiting, us_snapshot_free);
      if (event != NULL)
        us_path_forget_next (self, event);
      if (event != NULL && (event->flags & US_EVENT_SPAWNS))
        us_path_get_state (self, event->target)->process = NULL;
    }
  us_order_shrink (self->order, first->n_edges, US_VERTEX (length));
  self->causes.length = first->first_cause;
  self->clocks.length = first->n_clocks;
  self->event_points.length = MIN (self->event_points.length, first->n_events);
  return has_events;
}

void
us_path_pop_to (UsPath *self, guint32 length)
{
  g_assert (!self->is_reading);
  us_path_forget_front (self);
  self->n_audits = 0;
  self->n_repeated = MIN (self->n_repeated, length);
  if (length < self->length && pop_points (self, length))
    us_world_truncate (self->world, self->points[length].n_events);
}

gboolean
us_path_unwind (UsPath *self, guint32 length)
{
  while (self->length > length + POPS_PER_BEAT)
    {
      us_path_pop_to (self, self->length - POPS_PER_BEAT);
      if (!us_path_beat (self))
        return FALSE;
    }
  us_path_pop_to (self, length);
  return TRUE;
}

/* Whether a plain run, too, would let time pass for it now. */
static gboolean
is_due (const UsPath *self, const UsCandidate *candidate)
{
  if (candidate->priority == US_PRIORITY_DUE_WAIT)
    return TRUE;
  return candidate->priority >= US_PRIORITY_SHORT_WAIT
         && us_transition_equal (candidate->transition,
                                 g_array_index (self->candidates, UsCandidate, 0).transition);
}

UsPush
us_path_push (UsPath *self, const UsCandidate *candidate, const UsChoice *choice, GError **error)
{
  UsPathPoint *point;
  UsPathProcess *state;
  UsEventId id;

  if (candidate->transition.kind == US_TRANSITION_DELIVER)
    us_path_report_wait (self, candidate->transition.subject);
  point = us_path_open_point (self, candidate->transition, self->history->n_events);
  state = point->track != US_NO_TRACK ? us_path_get_state (self, point->track) : NULL;
  if (point->transition.variant > 0 && point->transition.kind == US_TRANSITION_DELIVER
      && us_world_get_signal (self->world, point->transition.subject)->kind == US_SIGNAL_DOWN
      && !us_path_may_hold_monitor (self, point->transition.subject))
    point->transition.variant = 0;
  point->is_barrier = candidate->priority >= US_PRIORITY_DUE_WAIT;
  point->ms = candidate->ms;
  point->deadline = candidate->deadline;
  if (is_due (self, candidate))
    point->time = MAX (point->time, candidate->deadline);
  if (us_transition_is_wait (point->transition)
      && !us_path_begin_wait (self, state, us_path_get_machine (self, state, 0)))
    {
      pop_points (self, self->length - 1);
      return US_PUSH_IMPOSSIBLE;
    }
  id = execute (self, point->transition, choice, error);
  if (id == US_NO_EVENT)
    {
      pop_points (self, self->length - 1);
      return US_PUSH_FAILED;
    }

  /* A listed transition waits for no signal, so it made one event, or the two of a joint one. */
  g_assert (id == point->n_events
            || us_history_event (self->history, point->n_events)->kind == US_KIND_INSPECTED);
  if (candidate->priority == US_PRIORITY_STALL)
    us_path_add_stall (self, state);
  if (point->is_barrier)
    self->assumptions |= US_ASSUMES_LONG_SLEEPS;
  us_path_close_point (self, point, id);
  return US_PUSH_DONE;
}
