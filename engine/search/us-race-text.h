#pragma once
#include "us-explore.h"
#include "us-races.h"

/* Races in words. Each returns (transfer full) part of a sentence. */

/* What did happen: "process 3 took message 1 before message 2 (false, from 4)". */
char *us_race_describe (UsWorld *world, const UsRace *race);

/* The same with the user's lines, and an event inside OTP is told by the user's call that led to
 * it. It rebuilds processes, so it is not for long lists. */
char *us_race_explain (UsWorld *world, const UsRace *race);

/* Returns: (nullable): the user's line that is nearest to the race: its event's, or that of the
 * send of the message taken, or the other side's. */
const UsSite *us_race_find_site (UsWorld *world, const UsRace *race);

/* The other side, as a condition: "with message 2". */
char *us_race_describe_other (UsWorld *world, const UsRace *race);

/* The other side, as something to do: "Take message 2". */
char *us_race_describe_taking (UsWorld *world, const UsRace *race);

/* A whole sentence. */
char *us_deviation_describe (UsWorld *world, const UsDeviation *deviation);

/* "message 2 (false, from 4)" */
char *us_race_describe_rival (UsWorld *world, UsEventId posting);

/* "“whereis(log)” in process 4" */
char *us_race_describe_act (UsWorld *world, UsEventId id);
