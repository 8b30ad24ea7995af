#pragma once

#include "us-command-line.h"

#include <adwaita.h>

/* What may go wrong in the runs of a search: timeouts that race, stalls and faults. */
#define US_TYPE_SEARCH_LIMITS (us_search_limits_get_type ())
G_DECLARE_FINAL_TYPE (UsSearchLimits, us_search_limits, US, SEARCH_LIMITS, AdwBin)

/* It starts with none. */
void us_search_limits_set_stalls (UsSearchLimits *self, int n_stalls);

/* Adds them to an "explore" or a "test run". */
UsCommandLine us_search_limits_add_options (UsSearchLimits *self, UsCommandLine command);
