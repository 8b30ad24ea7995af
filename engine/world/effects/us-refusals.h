#pragma once
#include "us-action.h"

/* The calls that would change something outside the run, or that need a real BEAM. Each is an
 * effect that stops the run with a sentence that names it, so a recording can answer in its place.
 * docs/limits.md lists them. */

void us_refusals_install (UsCode *code);

/* A session that 0.2 saved still stops where it did. Call this once the code has its legacy. */
void us_refusals_install_former (UsCode *code);

/* Refuses the action as a call of @bif, one of these. Returns US_NONE, to be returned. */
UsTerm us_refuse_bif (UsAction *action, const UsBif *bif);

/* Refuses the BIF being called, because of one @argument. Returns US_NONE, to be returned. */
UsTerm us_refuse_call (UsAction *action, const char *argument);

/* For @options that Unsend cannot follow: refuses the BIF being called if they ask for priority
 * messages, else raises badarg. Returns US_NONE. */
UsTerm us_refuse_options (UsAction *action, UsTerm options);

/* Refuses to read @path, in UTF-8, which is not an ordinary file. Returns US_NONE. */
UsTerm us_refuse_file (UsAction *action, const char *path);
