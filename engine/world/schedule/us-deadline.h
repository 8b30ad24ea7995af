#pragma once
#include "us-waiting.h"

/* The rules for when a timeout or a timer is due. The plain run applies them to the world's clock,
 * and a search to a clock of its own.
 *
 * Waits end in the order of their deadlines, and of two with one deadline a plain run ends first
 * the one that began first. When nothing can move, the clock jumps to the earliest. */

/* When a wait of @ms is due that begins at @start, both in ns. */
gint64 us_world_get_due_time (UsWorld *self, gint64 start, gint64 ms);

/* After the entry's end the run lingers: the clock still jumps, but for only so long. */
#define US_DEFAULT_LINGER_MS 10000

void us_world_set_linger (UsWorld *self, gint64 ms);

/* Whether a run whose entry ended at @end lingers until @deadline, both in ns. */
gboolean us_world_lingers_until (UsWorld *self, gint64 end, gint64 deadline);

/* Whether the world's clock may jump to @deadline. */
gboolean us_world_lets_time_pass (UsWorld *self, gint64 deadline);

/* If the scheduler has just come to rest after the entry's end, it lingers as long again. */
void us_world_linger_again (UsWorld *self);

/* For the event that started a timer: how long that runs. */
gint64 us_world_get_timer_ms (UsWorld *self, UsEventId start);

/* Whether the timer that @earlier started is sure to fire before that of @later: one process
 * started it first, and for no longer. Either may be US_NO_EVENT. */
gboolean us_world_timer_precedes (UsWorld *self, UsEventId earlier, UsEventId later);
