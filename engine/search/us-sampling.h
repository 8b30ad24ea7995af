#pragma once
#include "us-path.h"

/* Makes one random run on @path, in place of the one that it holds, by partial-order sampling
 * (Yuan, Yang and Gu, 2018): each event that could come next has a random priority, and the best is
 * done. One that draws a poor priority keeps it, and so waits for long; but the messages that a
 * receive passed over draw anew. Half of the runs may have variants, and a run that follows one
 * without a stall may have some. */
gboolean us_path_sample (UsPath *path, GRand *random, GError **error);
