#pragma once

#include "us-command-line.h"
#include "us-options.h"

#include <gio/gio.h>

/* The window keeps what it has opened, or may open, as an "open" command with absolute paths.
 * Every string returned is (transfer full). */

char *us_open_command_new (const UsOptions *options);

/* @log: (nullable) */
char *us_open_command_for_path (const char *path, const char *log);

/* The same program with another entry. @call, @log: (nullable) */
char *us_open_command_with_entry (const char *command, const char *call, const char *log);

typedef enum
{
  US_OPEN_VARIABLES,
  US_OPEN_MACROS,
  US_OPEN_INCLUDES,
  US_OPEN_CONFIGS,
  US_N_OPEN_LISTS
} UsOpenList;

/* One of the options that may be repeated, as words of a shell.
 * Returns: (nullable): the same program with those; NULL if a quote in @words is left open. */
char *us_open_command_get_list (const char *command, UsOpenList list);
char *us_open_command_with_list (const char *command, UsOpenList list, const char *words);

/* Returns: (nullable): the first of its paths. */
char *us_open_command_get_path (const char *command);

/* The "inspect" command for the same program, which lists about @n_functions at most. */
UsCommandLine us_open_command_to_inspect (const char *command, guint n_functions);

/* Returns: (transfer full): the latest entry calls of the same program. */
char **us_open_command_list_calls (const char *command);

/* The command for @path, with the lists that it was last opened with. */
char *us_open_command_recall (const char *path);

/* Puts @command first among the recent ones, in place of any other for its path. A variable with
 * a value, which may be a secret, is left out. */
void us_open_command_remember (const char *command);
