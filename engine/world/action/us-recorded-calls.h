#pragma once
#include "us-action.h"
#include "us-recorded.h"

/* Calls whose results come from a recording or a saved run. */

/* Lets a recording answer the calls of a function, whatever Unsend would make of it. Only before
 * the first module is added. Such a call goes on as usual, with no event, unless the world is
 * intercepting: then it is a US_NEXT_ACTION, to be declined or performed with a chosen result. If
 * that raises, it is {Class, Reason}. */
void us_world_intercept (UsCode *code, UsTerm module, UsTerm name, guint arity);

/* The intercepted call at which @parent stands starts a process: a spawn that takes no step.
 * @start: (transfer full): as for us_world_start() */
UsEventId us_world_adopt (UsWorld *self, UsProcess *parent, guint32 number, UsTerm start);

/* Call @read, which looks at the environment or at files, with what us-recorded.h says of inputs in
 * mind. */
UsTerm us_action_read_input (UsAction *self, UsEffectFunc read, const UsTerm *args);
UsTerm us_action_read_files (UsAction *self, UsEffectFunc read, const UsTerm *args);

/* The parts of that, for a @call of the action's own making. Returns: (transfer none): the result
 * that it has to get, or US_NONE. */
UsTerm us_action_recall_input (UsAction *self, UsTerm call);
void us_action_keep_input (UsAction *self, UsTerm call, UsTerm result);

/* Whether it is part of a saved edit, which may read nothing new. */
gboolean us_action_repeats_evaluation (UsAction *self);
