#include "us-scheduler.h"
#include "us-compare.h"
#include "us-machines.h"
#include "us-observed.h"
#include "us-run.h"
#include "us-transition.h"

void
us_world_set_scheduler (UsWorld *self, gboolean seeded, guint32 seed)
{
  self->scheduler.seed = seeded ? seed : 0;
  g_clear_pointer (&self->scheduler.random, g_rand_free);
  if (seeded)
    self->scheduler.random = g_rand_new_with_seed (seed);
}

/* One that a set-up left waiting gets its place in the queue with its first message. An earlier
 * place would depend on when the set-up was made, which is sooner in a later run. */
void
us_scheduler_admit (UsWorld *world, UsProcess *process)
{
  const UsStop *stop = NULL;

  if (world->scheduler.stale || world->outside.depth > 0)
    return;
  if (process->track.first_step > 0 && process->track.events.length == 0
      && process->mailbox.queue.length == 0 && process->mailbox.upcoming.length == 0)
    stop = us_world_get_stop (world, process);
  if (stop != NULL && stop->status == US_MACHINE_RECEIVE)
    us_scheduler_await_timeout (world, process, stop);
  else
    us_scheduler_wake (world, process);
}

void
us_scheduler_prepare (UsWorld *world)
{
  if (!world->scheduler.stale)
    return;
  world->scheduler.stale = FALSE;
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_track (world, i);

      if (us_world_is_spawned (world, process) && !us_process_has_exited (process)
          && !us_scheduler_is_dormant (world, process))
        us_scheduler_admit (world, process);
    }
  US_TABLE_FOREACH (timer, world->shared.timers)
    us_scheduler_add_timer (world, timer, us_world_find_timer_start (world, timer));
}

void
us_world_take_woken (UsWorld *self, UsIds *tracks)
{
  UsIdQueue *queue = &self->scheduler.queue;

  us_scheduler_prepare (self);
  for (guint32 i = queue->head; i < queue->ids.length; i++)
    {
      us_world_track (self, queue->ids.items[i])->queued = FALSE;
      us_ids_append (tracks, queue->ids.items[i]);
    }
  queue->head = queue->ids.length = 0;
}

void
us_world_forget_woken (UsWorld *self)
{
  us_scheduler_invalidate (self);
}

/* Most timeouts never come. So a process keeps an alarm that is too early, and it is put right only
 * if it gets to the front. */
void
us_scheduler_await_timeout (UsWorld *world, UsProcess *process, const UsStop *stop)
{
  UsAlarm deadline;

  if (stop->status != US_MACHINE_RECEIVE || !us_is_small (stop->timeout)
      || us_process_is_suspended (process))
    return;
  deadline = us_world_get_deadline (world, process, stop->timeout);
  if (process->alarm != NULL && us_alarm_compare (process->alarm, &deadline) <= 0)
    return;
  if (process->alarm != NULL)
    g_tree_remove (world->scheduler.alarms, process->alarm);
  process->alarm = us_scheduler_add_alarm (&world->scheduler, deadline);
}

/* Returns: FALSE if it had to be removed, or replaced by a later one. */
static gboolean
confirm_alarm (UsWorld *world, const UsAlarm *alarm)
{
  UsProcess *process = alarm->track != US_NO_TRACK ? us_world_track (world, alarm->track) : NULL;
  const UsStop *stop = NULL;

  if (process == NULL && us_table_peek (world->shared.timers, alarm->timer) != US_NONE)
    return TRUE;
  if (process != NULL && !us_process_has_exited (process))
    stop = us_world_get_stop (world, process);
  if (stop != NULL && stop->status == US_MACHINE_RECEIVE && us_is_small (stop->timeout))
    {
      UsAlarm deadline = us_world_get_deadline (world, process, stop->timeout);

      if (us_alarm_compare (alarm, &deadline) == 0)
        return TRUE;
    }
  us_scheduler_remove_alarm (world, alarm);
  if (stop != NULL)
    us_scheduler_await_timeout (world, process, stop);
  return FALSE;
}

const UsAlarm *
us_scheduler_get_first_alarm (UsWorld *world)
{
  UsScheduler *self = &world->scheduler;
  GTreeNode *first = g_tree_node_first (self->alarms);
  const UsAlarm *alarm;

  while (first != NULL && !confirm_alarm (world, g_tree_node_key (first)))
    first = g_tree_node_first (self->alarms);
  alarm = first != NULL ? g_tree_node_key (first) : NULL;
  self->next_alarm = alarm != NULL ? alarm->time : G_MAXINT64;
  return alarm;
}

void
us_scheduler_ring (UsWorld *world, const UsAlarm *alarm)
{
  g_auto (UsTerm) timer = us_term_ref (alarm->timer);
  guint32 track = alarm->track;

  us_clock_pass (&world->clock, alarm->time);
  us_scheduler_remove_alarm (world, alarm);
  if (track != US_NO_TRACK)
    us_scheduler_wake (world, us_world_track (world, track));
  else
    us_world_do (world, us_transition_fire (world, timer), NULL, NULL);
}
