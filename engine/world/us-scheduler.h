#pragma once
#include "us-world-private.h"

/* Who may be able to move, and who is to be woken when. It holds nothing that the cut does not
 * imply, so a move just empties it. */

/* About as many as the BEAM's reductions. */
#define US_STEPS_PER_TURN 4000

void us_scheduler_init (UsScheduler *self);
void us_scheduler_clear (UsWorld *world);
void us_scheduler_invalidate (UsWorld *world);

/* Fills it again, if the cut has moved. */
void us_scheduler_prepare (UsWorld *world);

/* Takes the next out of @queue, which is not empty: the first, or with a seed any. */
guint32 us_scheduler_pop (UsScheduler *self, UsIdQueue *queue);

/* For a process that is blocked at @stop. */
void us_scheduler_await_timeout (UsWorld *world, UsProcess *process, const UsStop *stop);
void us_scheduler_add_timer (UsWorld *world, const UsCell *timer, UsEventId start);

/* Returns: (transfer none): the earliest alarm that still means something, or NULL. */
const UsAlarm *us_scheduler_get_first_alarm (UsWorld *world);

/* Moves the clock to that alarm, and wakes its process or fires its timer. */
void us_scheduler_ring (UsWorld *world, const UsAlarm *alarm);

/* The event that set a live timer; US_NO_EVENT if it was set before the run. */
UsEventId us_world_find_timer_start (UsWorld *self, const UsCell *timer);

/* The console is not even started until it has a message. */
gboolean us_scheduler_is_dormant (UsWorld *world, UsProcess *process);

static inline guint32
us_id_queue_length (const UsIdQueue *self)
{
  return self->ids.length - self->head;
}

/* For a queue that is not empty. Returns: whose turn it is. */
static inline UsProcess *
us_scheduler_start_turn (UsWorld *world)
{
  UsScheduler *self = &world->scheduler;

  self->current = us_world_track (world, us_scheduler_pop (self, &self->queue));
  self->turn_end = self->current->track.step + US_STEPS_PER_TURN;
  return self->current;
}

static inline void
us_scheduler_wake (UsWorld *world, UsProcess *process)
{
  if (process->queued || world->scheduler.stale || world->outside_depth > 0)
    return;
  process->queued = TRUE;
  us_ids_append (&world->scheduler.queue.ids, process->index);
}
