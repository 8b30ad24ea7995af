#pragma once
#include <glib.h>

/* What the user says that commands of the operating system would do, as nothing is ever run.
 *
 * An answer is a text, "COMMAND => OUTPUT" or "COMMAND => OUTPUT => exit STATUS". In COMMAND a *
 * stands for any text. OUTPUT may have \n, \t, \\ and \xHH, and gets a newline at its end unless it
 * is empty or ends in \c. A list of answers ends with NULL, or is NULL. */

typedef struct
{
  char *command;
  GString *output;
  guint status;
} UsCommandAnswer;

gboolean us_command_answer_parse (UsCommandAnswer *self, const char *text, GError **error);
void us_command_answer_clear (UsCommandAnswer *self);

gboolean us_command_answers_check (const char *const *answers, GError **error);

/* Returns: (transfer none) (nullable): the last of the @answers that fits @command. */
const char *us_command_answers_find (const char *const *answers, const char *command);

/* Adds @answer in place of any for the same COMMAND. */
void us_command_answers_add (GStrv *answers, const char *answer);

/* Returns: whether there was one whose COMMAND is spelt as @command. */
gboolean us_command_answers_remove (GStrv *answers, const char *command);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsCommandAnswer, us_command_answer_clear)
