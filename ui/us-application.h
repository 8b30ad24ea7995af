#pragma once

#include "us-options.h"

/* Runs the application until its last window closes. The first window opens @options' paths.
 * Returns: the exit status. */
int us_application_run (const UsOptions *options);
