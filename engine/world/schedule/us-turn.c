#include "us-turn.h"
#include "us-checkpoints.h"
#include "us-effects.h"
#include "us-error.h"
#include "us-machines.h"
#include "us-meter.h"
#include "us-observed.h"

/* A few milliseconds. */
#define SLICE_WORK 400000

/* The earliest arrival that matches, or else its timeout if the time has come. */
static UsTransition
choose_at_receive (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  UsEventId posting = us_world_find_match (self, process);

  if (posting != US_NO_EVENT)
    return us_transition_take (posting);
  if (us_is_small (stop->timeout)
      && us_world_get_deadline (self, process, stop->timeout).time <= us_clock_now (&self->clock))
    return us_transition_time_out (process);
  return (UsTransition){ US_TRANSITION_NONE };
}

UsTurn
us_world_go_on (UsWorld *self, UsProcess *process, const UsStop *stop, GError **error)
{
  UsTransition transition = stop->status == US_MACHINE_RECEIVE
                                ? choose_at_receive (self, process, stop)
                                : us_transition_act (process);
  UsEventId id;

  self->work += US_EVENT_WORK;
  if (transition.kind == US_TRANSITION_NONE)
    return US_TURN_BLOCKED;
  id = us_world_do_at (self, transition, process, stop, NULL, error);
  if (id == US_NO_EVENT)
    return US_TURN_ERROR;
  if (us_world_event (self, id)->flags & US_EVENT_SIGNALS)
    us_world_deliver_urgent (self, id);
  return US_TURN_EVENT;
}

UsTurn
us_world_go_to_event (UsWorld *self, UsProcess *process, guint64 step_limit, const UsStop **stop,
                      GError **error)
{
  UsNext next = us_world_advance_to_stop (self, process, step_limit, stop, error);

  if (next == US_NEXT_NOTHING)
    return US_TURN_OVER;
  if (next == US_NEXT_MARK)
    return US_TURN_MARK;
  if (next == US_NEXT_ERROR)
    return US_TURN_ERROR;
  if (next == US_NEXT_STEP || process->track.step >= step_limit)
    return US_TURN_STEPS;
  if (next == US_NEXT_ASLEEP)
    return US_TURN_BLOCKED;
  return us_world_go_on (self, process, *stop, error);
}

void
us_slice_begin (UsSlice *self, UsWorld *world, UsRun *run)
{
  *self = (UsSlice){ world, run, .work_limit = world->work + us_meter.work + SLICE_WORK };
  run->process = NULL;
  run->event = US_NO_EVENT;
  world->cut.redone = run->redone == NULL && run->watch != NULL ? &self->own_redone : run->redone;
  self->n_reported = run->redone != NULL ? run->redone->length : 0;
  self->unreported = world->history->n_events;
}

void
us_slice_end (UsSlice *self)
{
  self->world->cut.redone = NULL;
  us_ids_clear (&self->own_redone);
}

void
us_slice_spend (UsSlice *self, guint64 steps)
{
  if (self->run->steps != G_MAXUINT64)
    self->run->steps -= MIN (steps, self->run->steps);
}

static inline gboolean
fits_heap (UsSlice *self, UsProcess *process, GError **error)
{
  return G_LIKELY (process->flags.n_live == 0)
         || us_world_check_heap_limit (self->world, process, error);
}

UsTurn
us_slice_go (UsSlice *self, UsProcess *process, guint64 step_limit, const UsStop **stop,
             GError **error)
{
  const UsRun *run = self->run;
  guint64 first_step = process->track.step;
  gboolean is_watched = run->step_watch != NULL && !us_process_has_exited (process);
  UsTurn turn;

  if (us_process_is_suspended (process) && !us_process_has_exited (process))
    {
      *stop = us_world_get_stop (self->world, process);
      return US_TURN_BLOCKED;
    }
  if (!fits_heap (self, process, error))
    return US_TURN_ERROR;
  if (G_UNLIKELY (is_watched))
    us_machine_set_watch (us_world_sync (self->world, process), run->step_watch, run->watch_data);
  turn = us_world_go_to_event (self->world, process,
                               first_step + MIN (step_limit - first_step, run->steps), stop, error);
  if (G_UNLIKELY (is_watched) && process->machine != NULL)
    us_machine_set_watch (process->machine, NULL, NULL);
  us_slice_spend (self, process->track.step - first_step);
  return turn == US_TURN_STEPS && !fits_heap (self, process, error) ? US_TURN_ERROR : turn;
}

static gboolean
report_events (UsSlice *self)
{
  UsWorld *world = self->world;
  UsRun *run = self->run;
  const UsIds *redone = world->cut.redone;

  while (self->n_reported < redone->length || self->unreported < world->history->n_events)
    {
      UsEventId id = self->n_reported < redone->length ? redone->items[self->n_reported++]
                                                       : self->unreported++;
      guint32 track = us_world_event (world, id)->track;

      world->work += US_EVENT_WORK;
      if (run->watch (world, id, run->watch_data) && run->event == US_NO_EVENT)
        {
          run->event = id;
          run->process = track != US_NO_TRACK ? us_world_track (world, track) : NULL;
        }
    }
  return run->event != US_NO_EVENT;
}

gboolean
us_slice_should_stop (UsSlice *self, UsRunStop *stop)
{
  if (G_UNLIKELY (self->run->watch != NULL) && report_events (self))
    *stop = US_STOP_WATCH;
  else if (G_UNLIKELY (us_world_is_halted (self->world)))
    *stop = US_STOP_QUIET;
  else if (G_UNLIKELY (self->run->steps == 0))
    *stop = US_STOP_STEPS;
  else if (G_UNLIKELY (self->world->work + us_meter.work >= self->work_limit))
    *stop = us_world_is_out_of_memory (self->world) ? US_STOP_MEMORY : US_STOP_SLICE;
  else
    return FALSE;
  return TRUE;
}

UsRunStop
us_slice_stop_at (UsSlice *self, UsProcess *process, UsTurn turn, GError **error)
{
  UsRunStop stop = US_STOP_INPUT;

  self->run->process = process;
  if (turn == US_TURN_MARK)
    return US_STOP_MARK;
  if (error != NULL && g_error_matches (*error, US_ERROR, US_ERROR_MEMORY))
    stop = US_STOP_MEMORY;
  else if (!self->world->effects.wants_input)
    return US_STOP_ERROR;
  g_clear_error (error);
  return stop;
}
