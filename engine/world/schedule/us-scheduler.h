#pragma once
#include "us-run-queue.h"

/* The plain scheduler's use of its queue and its alarms. */

/* About as many as the BEAM's reductions. */
#define US_STEPS_PER_TURN 4000

/* Fills it again, if the cut has moved. */
void us_scheduler_prepare (UsWorld *world);

/* Adds a live process of which it knows nothing yet. */
void us_scheduler_admit (UsWorld *world, UsProcess *process);

/* For a process that is blocked at @stop. */
void us_scheduler_await_timeout (UsWorld *world, UsProcess *process, const UsStop *stop);

/* Returns: (transfer none): the earliest alarm that still means something, or NULL. */
const UsAlarm *us_scheduler_get_first_alarm (UsWorld *world);

/* Moves the clock to that alarm, and wakes its process or fires its timer. */
void us_scheduler_ring (UsWorld *world, const UsAlarm *alarm);

/* For a queue that is not empty. Returns: whose turn it is. */
static inline UsProcess *
us_scheduler_start_turn (UsWorld *world)
{
  UsScheduler *self = &world->scheduler;

  self->current = us_world_track (world, us_scheduler_pop (self, &self->queue));
  self->turn_end = self->current->track.step + US_STEPS_PER_TURN;
  return self->current;
}

/* Makes time pass faster if @process, whose turn is used up, has long been polling.
 */
void us_world_note_turn (UsWorld *self, UsProcess *process);
