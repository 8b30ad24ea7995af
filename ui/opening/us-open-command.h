#pragma once

#include "us-options.h"

#include <gio/gio.h>

/* The window keeps what it has opened, or may open, as an "open" command with absolute paths.
 * Every string returned is (transfer full). */

char *us_open_command_new (const UsOptions *options);

/* @log: (nullable) */
char *us_open_command_for_path (const char *path, const char *log);

/* The same program with another entry. @call, @log: (nullable) */
char *us_open_command_with_entry (const char *command, const char *call, const char *log);

/* Returns: (nullable): the first of its paths. */
char *us_open_command_get_path (const char *command);

/* The "inspect" command for the same program. */
char *us_open_command_to_inspect (const char *command);

/* Puts @command first among the recent ones, in place of any other for its path. */
void us_open_command_remember (const char *command);
