#pragma once
#include "us-world-private.h"

#include <string.h>

/* Who may be able to move, and who is to be woken when. It holds nothing that the cut does not
 * imply, so a move just empties it. */

void us_scheduler_init (UsScheduler *self);
void us_scheduler_clear (UsWorld *world);
void us_scheduler_invalidate (UsWorld *world);

/* By time, and then by which was set first. */
int us_alarm_compare (const UsAlarm *left, const UsAlarm *right);

/* Returns: (transfer none): the scheduler's copy. */
UsAlarm *us_scheduler_add_alarm (UsScheduler *self, UsAlarm alarm);
void us_scheduler_remove_alarm (UsWorld *world, const UsAlarm *alarm);
void us_scheduler_add_timer (UsWorld *world, const UsCell *timer, UsEventId start);

/* The event that set a live timer; US_NO_EVENT if it was set before the run. */
UsEventId us_world_find_timer_start (UsWorld *self, const UsCell *timer);

/* Whether it is suspended. And the console is not even started until it has a message. */
gboolean us_scheduler_is_dormant (UsWorld *world, UsProcess *process);

static inline guint32
us_id_queue_length (const UsIdQueue *self)
{
  return self->ids.length - self->head;
}

/* A queue that never empties is moved down once this much of it is used up. */
#define US_MIN_QUEUE_SLACK 1024

/* Takes the next out of @queue, which is not empty: the first, or with a seed any. */
static inline guint32
us_scheduler_pop (UsScheduler *self, UsIdQueue *queue)
{
  guint32 length = us_id_queue_length (queue);
  guint32 *first = queue->ids.items + queue->head;
  guint32 offset = self->random != NULL ? g_rand_int_range (self->random, 0, (gint32)length) : 0;
  guint32 chosen = first[offset];

  first[offset] = first[0];
  queue->head++;
  if (length == 1)
    queue->head = queue->ids.length = 0;
  else if (queue->head > MAX (length, US_MIN_QUEUE_SLACK))
    {
      memmove (queue->ids.items, first + 1, (length - 1) * sizeof (guint32));
      queue->head = 0;
      queue->ids.length = length - 1;
    }
  return chosen;
}

static inline void
us_scheduler_wake (UsWorld *world, UsProcess *process)
{
  if (process->queued || world->scheduler.stale || world->outside.depth > 0)
    return;
  process->queued = TRUE;
  us_ids_append (&world->scheduler.queue.ids, process->index);
}
