#include "us-run-queue.h"
#include "us-compare.h"
#include "us-observed.h"

int
us_alarm_compare (const UsAlarm *left, const UsAlarm *right)
{
  if (left->time != right->time)
    return left->time < right->time ? -1 : 1;
  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  if (left->track != right->track)
    return left->track < right->track ? -1 : 1;
  return left->track == US_NO_TRACK ? us_compare_exact (left->timer, right->timer) : 0;
}

static int
compare_alarms (gconstpointer a, gconstpointer b, gpointer data)
{
  return us_alarm_compare (a, b);
}

static void
free_alarm (gpointer alarm)
{
  us_term_unref (((UsAlarm *)alarm)->timer);
  g_free (alarm);
}

void
us_scheduler_init (UsScheduler *self)
{
  *self = (UsScheduler){ .stale = TRUE, .next_alarm = G_MAXINT64 };
  self->alarms = g_tree_new_full (compare_alarms, NULL, free_alarm, NULL);
}

void
us_scheduler_clear (UsWorld *world)
{
  us_ids_clear (&world->scheduler.queue.ids);
  g_tree_unref (world->scheduler.alarms);
  g_clear_pointer (&world->scheduler.random, g_rand_free);
}

static gboolean
disown_alarm (gpointer key, gpointer value, gpointer world)
{
  const UsAlarm *alarm = key;

  if (alarm->track != US_NO_TRACK)
    us_world_track (world, alarm->track)->alarm = NULL;
  return FALSE;
}

void
us_scheduler_invalidate (UsWorld *world)
{
  UsScheduler *self = &world->scheduler;

  if (self->stale)
    return;
  self->stale = TRUE;
  self->lingered = 0;
  self->is_at_rest = FALSE;
  for (guint32 i = self->queue.head; i < self->queue.ids.length; i++)
    us_world_track (world, self->queue.ids.items[i])->queued = FALSE;
  self->queue.head = self->queue.ids.length = 0;
  if (self->current != NULL)
    self->current->queued = FALSE;
  self->current = NULL;
  g_tree_foreach (self->alarms, disown_alarm, world);
  g_tree_remove_all (self->alarms);
  self->next_alarm = G_MAXINT64;
}

static void
note_first_event (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
                  gpointer found)
{
  if (after != US_NONE && *(UsEventId *)found == US_NO_EVENT)
    *(UsEventId *)found = id;
}

UsEventId
us_world_find_timer_start (UsWorld *self, const UsCell *timer)
{
  UsEventId start = US_NO_EVENT;

  us_history_foreach_access_to (self->history, timer, note_first_event, &start);
  return start;
}

gboolean
us_scheduler_is_dormant (UsWorld *world, UsProcess *process)
{
  guint32 n_messages;

  if (us_process_is_suspended (process))
    return TRUE;
  if (process != world->console || process->track.step > 0)
    return FALSE;
  us_world_list_mailbox (world, process, &n_messages);
  return n_messages == 0;
}

UsAlarm *
us_scheduler_add_alarm (UsScheduler *self, UsAlarm alarm)
{
  UsAlarm *copy = g_memdup2 (&alarm, sizeof alarm);

  g_tree_replace (self->alarms, copy, NULL);
  self->next_alarm = MIN (self->next_alarm, alarm.time);
  return copy;
}

void
us_scheduler_add_timer (UsWorld *world, const UsCell *timer, UsEventId start)
{
  if (!world->scheduler.stale)
    us_scheduler_add_alarm (&world->scheduler,
                            (UsAlarm){ us_small_value (us_tuple_get (timer->value, 0)), start,
                                       US_NO_TRACK, us_term_ref (timer->key) });
}

void
us_scheduler_remove_alarm (UsWorld *world, const UsAlarm *alarm)
{
  disown_alarm ((gpointer)alarm, NULL, world);
  g_tree_remove (world->scheduler.alarms, alarm);
}
