#pragma once
#include "us-world.h"

/* Returns: (transfer full): all that a user could see at the cut, as text. */
char *describe_state (UsWorld *world);

/* Makes in @fresh, a world that has just started, the events inside the cut of @world and no
 * others, by running the program. */
void run_cut_afresh (UsWorld *world, UsWorld *fresh);
