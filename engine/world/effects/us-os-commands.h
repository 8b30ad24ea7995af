#pragma once
#include "us-world-state.h"

/* Commands of the operating system, for resources/erlang/unsend_command.erl. None is run. A call is
 * an input event, whose result is {Status, Output} from the user's answer, or `none`. It reads the
 * command's cell in the table `commands`, so that the calls can be found. */

void us_os_commands_install (UsCode *code);

/* Returns: (transfer none): its keys are the commands, as binaries, that may have been called. */
UsTable *us_os_commands_get (UsWorld *world);

/* Appends the calls of the command of @cell, future ones too. */
void us_os_commands_list_calls (UsWorld *world, const UsCell *cell, UsIds *ids);

/* Appends the calls that would have another result with the answers as they are now. */
void us_os_commands_list_stale (UsWorld *world, UsIds *ids);

/* Drops those, which have to be future, with their consequences. */
void us_os_commands_drop_stale (UsWorld *world);
