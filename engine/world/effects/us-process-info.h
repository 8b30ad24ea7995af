#pragma once
#include "us-action.h"

/* What the items of process_info share. */

/* Returns: (transfer full) */
typedef UsTerm (*UsItemFunc) (UsAction *action, UsProcess *process);

/* Makes the action an event of @process too. Returns: (transfer none) */
UsMachine *us_action_inspect (UsAction *action, UsProcess *process);

/* Returns: (transfer none): the events that posted its messages. */
const UsEventId *us_action_read_mailbox (UsAction *action, UsProcess *process, guint32 *length);

/* Returns: NULL unless @item is a size, or a measure of work. */
UsItemFunc us_find_figure (UsTerm item);
