/* Running all processes. */
#include "us-arrival.h"
#include "us-deadline.h"
#include "us-future.h"
#include "us-move.h"
#include "us-scheduler.h"
#include "us-signals.h"
#include "us-turn.h"

#define DELIVERY_WORK 20

/* Returns: TRUE if it had to stop. */
static gboolean
replay_future (UsSlice *slice, UsRunStop *stop)
{
  UsWorld *world = slice->world;
  g_auto (UsMove) move = { 0 };

  while (slice->run->watch != NULL && us_world_find_first_future (world) != US_NO_EVENT)
    {
      us_world_replay (world, us_world_find_first_future (world));
      if (us_slice_should_stop (slice, stop) && *stop != US_STOP_QUIET)
        return TRUE;
    }
  us_world_plan_all (world, TRUE, &move);
  us_world_move (world, &move);
  return FALSE;
}

static gboolean
is_signals_turn (UsWorld *self)
{
  GRand *random = self->scheduler.random;
  guint32 n_signals = us_id_queue_length (&self->signals.pending);
  guint32 n_choices = n_signals + us_id_queue_length (&self->scheduler.queue);

  return n_signals > 0
         && (random == NULL
             || (guint32)g_rand_int_range (random, 0, (gint32)n_choices) < n_signals);
}

static void
deliver_next (UsWorld *self)
{
  guint32 signal = us_scheduler_pop (&self->scheduler, &self->signals.pending);

  us_world_signal (self, signal)->listed = FALSE;
  if (us_world_is_pending (self, signal))
    us_world_do (self, us_transition_deliver (signal), NULL, NULL);
  self->work += DELIVERY_WORK;
}

static gboolean
ring_alarm (UsWorld *self, gboolean may_jump)
{
  const UsAlarm *alarm;

  if (!may_jump && self->scheduler.next_alarm > us_clock_now (&self->clock))
    return FALSE;
  alarm = us_scheduler_get_first_alarm (self);
  if (alarm == NULL
      || (alarm->time > us_clock_now (&self->clock)
          && !(may_jump && us_world_lets_time_pass (self, alarm->time))))
    return FALSE;
  us_scheduler_ring (self, alarm);
  self->work += DELIVERY_WORK;
  return TRUE;
}

/* Delivers a signal, rings an alarm or starts a turn. Returns: FALSE if nothing can move. */
static gboolean
choose (UsWorld *self)
{
  UsScheduler *scheduler = &self->scheduler;
  gboolean is_idle = us_id_queue_length (&scheduler->queue) == 0;

  if (is_signals_turn (self))
    deliver_next (self);
  else if (!ring_alarm (self, is_idle))
    {
      if (is_idle)
        return FALSE;
      us_scheduler_start_turn (self);
    }
  return TRUE;
}

static void
end_turn (UsWorld *self, gboolean can_go_on)
{
  UsProcess *process = g_steal_pointer (&self->scheduler.current);

  process->queued = FALSE;
  if (!can_go_on)
    return;
  us_world_note_turn (self, process);
  us_scheduler_wake (self, process);
}

static UsRunStop
schedule (UsSlice *slice, GError **error)
{
  UsWorld *self = slice->world;
  UsScheduler *scheduler = &self->scheduler;
  const UsRun *run = slice->run;
  gboolean may_go_fast = scheduler->random == NULL && run->watch == NULL && run->step_watch == NULL
                         && run->steps == G_MAXUINT64;
  UsRunStop reason;

  while (!us_slice_should_stop (slice, &reason))
    {
      UsProcess *process;
      const UsStop *stop = NULL;
      UsTurn turn;

      if (may_go_fast && scheduler->current != NULL
          && self->setups.n_modules_seen == self->setups.modules->len)
        stop = us_world_run_fast_path (self, slice->work_limit);
      process = scheduler->current;
      if (process == NULL)
        {
          if (!choose (self))
            return US_STOP_QUIET;
          continue;
        }
      if (stop != NULL)
        turn = us_world_go_on (self, process, stop, error);
      else
        turn = us_slice_go (slice, process, MAX (scheduler->turn_end, process->track.step), &stop,
                            error);
      if (turn == US_TURN_MARK || turn == US_TURN_ERROR)
        return us_slice_stop_at (slice, process, turn, error);
      if (turn == US_TURN_BLOCKED)
        us_scheduler_await_timeout (self, process, stop);

      if (turn == US_TURN_BLOCKED || turn == US_TURN_OVER || us_process_has_exited (process))
        end_turn (self, FALSE);
      else if (process->track.step >= scheduler->turn_end
               || (turn == US_TURN_EVENT && scheduler->random != NULL))
        end_turn (self, TRUE);
    }
  return reason;
}

UsRunStop
us_world_run (UsWorld *self, UsRun *run, GError **error)
{
  g_auto (UsSlice) slice = { 0 };
  UsRunStop stop;

  us_slice_begin (&slice, self, run);
  if (self->arrivals.is_stale)
    us_world_refit_order (self);

  /* There is a future only after a move. */
  if (self->scheduler.stale && replay_future (&slice, &stop))
    return stop;
  g_assert (us_history_count_future (self->history) == 0);
  us_scheduler_prepare (self);
  stop = schedule (&slice, error);
  self->scheduler.is_at_rest = stop == US_STOP_QUIET;
  return stop;
}
