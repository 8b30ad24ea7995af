#pragma once

#include "us-commands.h"
#include "us-typed-reply.h"

/* A command for the engine, with its arguments quoted. It is passed by value, and a function that
 * is given one frees it. us-commands.h lists the functions that make one. */
typedef struct
{
  GString *text;
  gsize options_end; /* where the rest of the line begins, if it has one; else its length */
} UsCommandLine;

/* A process's frame; with US_ABSENT for @level, the innermost that is not in OTP's code. */
typedef struct
{
  gint64 process, level;
} UsFrameChoice;

#define AS_DECLARATION(name, words, parameters, arguments)                                         \
  UsCommandLine us_command_##name parameters;
US_COMMANDS (AS_DECLARATION)
#undef AS_DECLARATION

/* One that a reply offered, or that is the target of an action. */
UsCommandLine us_command_as_given (const char *text);

/* These add to @self what the macros of the same names in us-commands.h do. */
UsCommandLine us_command_add_number (UsCommandLine self, gint64 number);
UsCommandLine us_command_add_word (UsCommandLine self, const char *word);
UsCommandLine us_command_add_flag (UsCommandLine self, const char *name, gboolean is_on);
UsCommandLine us_command_add_number_option (UsCommandLine self, const char *name, gint64 number);
UsCommandLine us_command_add_word_option (UsCommandLine self, const char *name, const char *word);
UsCommandLine us_command_add_rest (UsCommandLine self, const char *text);

/* Asks for @count items of a list, from its item @first. */
UsCommandLine us_command_add_page (UsCommandLine self, guint first, guint count);

UsCommandLine us_command_copy (const UsCommandLine *self);
void us_command_clear (UsCommandLine *self);

/* Returns: (transfer full) */
char *us_command_to_string (UsCommandLine self);

/* Returns: (transfer floating): the target of an action. */
GVariant *us_command_to_variant (UsCommandLine self);
