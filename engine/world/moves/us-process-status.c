/* Whether a process can move, and until when it waits. */
#include "us-machines.h"
#include "us-mailbox.h"
#include "us-observed.h"
#include "us-recorded.h"
#include "us-run-queue.h"
#include "us-waiting.h"

/* The BEAM's longest timeout. */
#define MAX_TIMEOUT_MS G_MAXUINT32

static gint64
get_ms (UsTerm timeout)
{
  return MIN (us_small_value (timeout), MAX_TIMEOUT_MS);
}

gint64
us_stop_get_timeout (const UsStop *stop)
{
  return stop->status == US_MACHINE_RECEIVE && us_is_small (stop->timeout) ? get_ms (stop->timeout)
                                                                           : -1;
}

UsAlarm
us_world_get_deadline (UsWorld *self, const UsProcess *process, UsTerm timeout)
{
  const UsTrack *track = &process->track;
  UsEventId start = us_process_get_event_before (process, track->n_done);
  UsAlarm alarm = { .track = process->index };
  guint64 steps = track->step - track->first_step;

  /* Being looked at while it waits does not start the wait again. */
  if (track->n_done > 0 && us_world_event (self, start)->step == track->step)
    start = us_process_get_event_before (process,
                                         us_world_count_events_before (self, process, track->step));
  if (start != US_NO_EVENT)
    {
      const UsEvent *event = us_world_event (self, start);

      alarm.rank = start;
      alarm.time = us_world_get_event_time (self, start);
      if (event->track == process->index)
        steps = track->step - event->step;
    }

  /* Whole milliseconds, so that of two equal waits the one that began first ends first. */
  if (us_small_value (timeout) > 0)
    alarm.time = us_clock_get_deadline (&self->clock, alarm.time,
                                        (gint64)steps * self->clock.pace.step_ns / US_NS_PER_MS
                                            + get_ms (timeout));
  return alarm;
}

gint64
us_world_get_time_left (UsWorld *self, UsProcess *process)
{
  const UsStop *stop = us_world_get_stop (self, process);

  if (stop->status != US_MACHINE_RECEIVE || !us_is_small (stop->timeout)
      || us_process_is_suspended (process))
    return -1;
  return MAX (us_world_get_deadline (self, process, stop->timeout).time - us_world_get_time (self),
              0);
}

gboolean
us_world_is_asleep (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  if (stop->bif->intercepted)
    return us_world_is_stalled (self, process, process->track.step);
  return us_stop_is_hibernation (stop)
         && us_world_find_first_message (self, process) == US_NO_EVENT;
}

/* Its future often shows that it can move, which saves rebuilding its machine. */
static gboolean
is_known_to_move (UsWorld *self, const UsProcess *process)
{
  UsEventId id = us_process_get_next_event (process);
  const UsEvent *next = id != US_NO_EVENT ? us_world_event (self, id) : NULL;

  if (next == NULL)
    return process->track.step < process->track.last_step;
  if (process->track.step < next->step)
    return TRUE;
  if (next->kind == US_KIND_RECEIVE)
    return us_world_is_done (self, next->peer) && process->n_pending == 0;
  return next->kind != US_KIND_TIMEOUT && next->kind != US_KIND_WAKE
         && !(next->flags & US_EVENT_STEPLESS);
}

UsProcessStatus
us_world_get_status (UsWorld *self, UsProcess *process)
{
  const UsStop *stop;

  if (!us_world_is_spawned (self, process))
    return US_PROCESS_UNBORN;
  if (us_process_has_exited (process))
    return US_PROCESS_EXITED;
  if (us_scheduler_is_dormant (self, process))
    return US_PROCESS_BLOCKED;
  if (is_known_to_move (self, process))
    return US_PROCESS_READY;

  stop = us_world_get_stop (self, process);
  if (stop->status == US_MACHINE_EFFECT)
    return us_world_is_asleep (self, process, stop) ? US_PROCESS_BLOCKED : US_PROCESS_READY;
  if (stop->status != US_MACHINE_RECEIVE || us_world_find_match (self, process) != US_NO_EVENT)
    return US_PROCESS_READY;
  if (us_is_small (stop->timeout)
      && us_world_get_deadline (self, process, stop->timeout).time <= us_world_get_time (self))
    return US_PROCESS_READY;
  return US_PROCESS_BLOCKED;
}
