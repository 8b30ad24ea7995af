#pragma once
#include "us-world.h"

/* Events in words. Each returns (transfer full) one line, and takes no dropped event. The names of
 * kinds are those of the commands, so they are not translated. */

/* "send {booked,0} → 68" */
char *us_event_describe (UsWorld *world, UsEventId id);

/* "send 16", "register log", "exit 68" */
char *us_event_name_action (UsWorld *world, UsEventId id);

/* Why it had to go with the sorted set @undone: "took message 12". */
char *us_event_explain_undo (UsWorld *world, UsEventId id, const UsIds *undone);

/* "exit signal boom → 4" */
char *us_signal_describe (UsWorld *world, const UsSignal *signal);
