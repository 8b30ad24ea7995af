#include "us-failure.h"
#include "us-compare.h"
#include "us-deadline.h"
#include "us-signals.h"
#include "us-test-report.h"

gboolean
us_reason_is_abnormal (UsTerm reason)
{
  return reason != US_ATOM ("normal") && reason != US_ATOM ("shutdown")
         && !us_is_record (reason, US_ATOM ("shutdown"), 2);
}

/* The entry may choose to end with shutdown. But one that a link shuts down, or whose call meets a
 * server that is shutting down, was cut short. */
static gboolean
is_cut_short (const UsProcessEnd *entry)
{
  UsTerm reason = entry->reason;
  UsTerm call = us_is_tuple_of (reason, 2) ? us_tuple_get (reason, 1) : US_NIL;

  return us_reason_is_abnormal (reason) || (entry->is_killed && reason != US_ATOM ("normal"))
         || (us_is_tuple_of (call, 3) && us_is_atom (us_tuple_get (call, 0))
             && us_is_atom (us_tuple_get (call, 1)) && us_is_cons (us_tuple_get (call, 2)));
}

UsSeverity
us_process_end_judge (const UsProcessEnd *self, gboolean strict)
{
  if (self->is_entry)
    return is_cut_short (self) ? US_SEVERITY_FAILURE : US_SEVERITY_NONE;
  if (!us_reason_is_abnormal (self->reason) || (!strict && !self->is_crash))
    return US_SEVERITY_NONE;
  return self->is_told && !strict ? US_SEVERITY_ABSORBED : US_SEVERITY_FAILURE;
}

/* A behaviour that traps exits ends with its parent's reason, as a link would have made it. */
static gboolean
follows_parent (UsWorld *self, const UsProcess *process, const UsEvent *exit)
{
  const UsProcess *parent;

  if (process->track.spawn == US_NO_EVENT)
    return FALSE;
  parent = us_world_track (self, us_world_event (self, process->track.spawn)->track);
  for (guint32 i = exit->position; i-- > 0;)
    {
      const UsEvent *event = us_world_event (self, process->track.events.items[i]);

      if (event->kind == US_KIND_RECEIVE && us_is_record (event->value, US_ATOM ("EXIT"), 3)
          && us_tuple_get (event->value, 1) == parent->pid)
        return us_equal (us_tuple_get (event->value, 2), exit->value);
    }
  return FALSE;
}

gboolean
us_world_exit_follows_parent (UsWorld *self, UsEventId id)
{
  const UsEvent *exit = us_world_event (self, id);

  return follows_parent (self, us_world_track (self, exit->track), exit);
}

/* proc_lib, which runs every behaviour, turns each exception into an exit. */
static gboolean
is_crash (UsWorld *self, const UsProcess *process, const UsEvent *exit)
{
  UsTerm class = us_tuple_get (exit->detail, 0);

  if (class == US_ATOM ("exit"))
    return us_is_record (process->start, US_ATOM ("proc_lib"), 3)
           && !follows_parent (self, process, exit);
  return class == US_ATOM ("error") || class == US_ATOM ("throw");
}

/* A behaviour that fails to start says so to its starter, who may have stopped watching it by the
 * time that it has logged its report and exits. */
static gboolean
has_declined_to_start (UsWorld *self, const UsProcess *process, const UsEvent *exit)
{
  for (guint32 i = exit->position; i-- > 0;)
    {
      const UsEvent *event = us_world_event (self, process->track.events.items[i]);

      if (event->kind == US_KIND_SEND && us_is_record (event->value, US_ATOM ("ack"), 3)
          && us_tuple_get (event->value, 1) == process->pid)
        return us_is_record (us_tuple_get (event->value, 2), US_ATOM ("error"), 2);
    }
  return FALSE;
}

UsSeverity
us_world_judge_event (UsWorld *self, UsEventId id, gboolean strict)
{
  const UsEvent *event = us_world_event (self, id);
  const UsProcess *process;
  UsProcessEnd end;

  if (event->kind == US_KIND_HALT)
    return us_halt_is_failure (us_tuple_get (event->detail, 2)) ? US_SEVERITY_FAILURE
                                                                : US_SEVERITY_NONE;
  if (event->kind == US_KIND_TEST)
    return us_event_fails_test (event) ? US_SEVERITY_FAILURE : US_SEVERITY_NONE;
  if (event->kind != US_KIND_EXIT || event->value == US_ATOM ("normal"))
    return US_SEVERITY_NONE;
  process = us_world_track (self, event->track);
  if (us_process_is_system (process))
    return US_SEVERITY_NONE;

  end = (UsProcessEnd){ event->value, process == self->entry, is_crash (self, process, event) };
  end.is_killed = us_tuple_get (event->detail, 0) == US_ATOM ("signal");
  end.is_told = us_world_exit_is_told (self, id) || us_world_runs_tests (self)
                || (end.is_crash && has_declined_to_start (self, process, event));
  return us_process_end_judge (&end, strict);
}

static gboolean
is_alive (UsWorld *self, const UsProcess *process)
{
  return !us_process_has_exited (process) && us_world_is_spawned (self, process);
}

UsProcess *
us_world_find_deadlocked (UsWorld *self, gboolean strict)
{
  if (us_world_is_halted (self))
    return NULL;
  if (!us_process_has_exited (self->entry))
    return self->entry;
  for (guint32 i = 0; strict && i < us_world_get_n_processes (self); i++)
    {
      UsProcess *process = us_world_track (self, i);

      if (!us_process_is_system (process) && is_alive (self, process)
          && us_world_get_time_left (self, process) < 0)
        return process;
    }
  return NULL;
}

static gboolean
will_time_out (UsWorld *self, UsProcess *process)
{
  gint64 left = us_world_get_time_left (self, process);

  return left >= 0 && us_world_lets_time_pass (self, us_world_get_time (self) + left);
}

static gboolean
can_move (UsWorld *self)
{
  US_TABLE_FOREACH (timer, self->shared.timers)
    if (us_world_lets_time_pass (self, us_small_value (us_tuple_get (timer->value, 0))))
      return TRUE;
  for (guint32 i = 0; i < us_world_get_n_processes (self); i++)
    {
      UsProcess *process = us_world_track (self, i);

      if (process->n_pending > 0
          || (is_alive (self, process)
              && (us_world_get_status (self, process) == US_PROCESS_READY
                  || will_time_out (self, process))))
        return TRUE;
    }
  return FALSE;
}

/* An exit or a halt is the last event of its process. */
UsFailure
us_world_find_failure (UsWorld *self, gboolean strict)
{
  UsFailure first = { US_VERDICT_OK, NULL, us_world_find_failed_test (self) };
  UsProcess *waiting;

  if (first.event != US_NO_EVENT)
    first = (UsFailure){ US_VERDICT_CRASH,
                         us_world_get_failed_tester (self, us_world_event (self, first.event)),
                         first.event };
  for (guint32 i = 0; i < us_world_get_n_processes (self); i++)
    {
      UsProcess *process = us_world_track (self, i);
      const UsTrack *track = &process->track;
      UsEventId last = track->n_done > 0 ? track->events.items[track->n_done - 1] : US_NO_EVENT;

      if (last < first.event && us_world_judge_event (self, last, strict) == US_SEVERITY_FAILURE)
        first = (UsFailure){ US_VERDICT_CRASH, process, last };
    }
  if (first.verdict != US_VERDICT_OK)
    return first;
  waiting = us_world_find_deadlocked (self, strict);
  return waiting != NULL && !can_move (self)
             ? (UsFailure){ US_VERDICT_DEADLOCK, waiting, US_NO_EVENT }
             : first;
}
