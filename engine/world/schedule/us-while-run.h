#pragma once
#include "us-while-effects.h"

/* Going through a while-program by its own steps. */

/* Does, or redoes, every event that needs no step first. Appends the latter to @redone. */
void us_world_settle (UsWorld *self, UsIds *redone);

/* Returns: where @process was just before the last step that it took before its step @step; if
 * there is none, its start. */
guint64 us_world_find_step_before (UsWorld *self, const UsProcess *process, guint64 step);
