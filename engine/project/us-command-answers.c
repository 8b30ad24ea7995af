#include "us-command-answers.h"

#include "us-error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define ARROW "=>"
#define MAX_STATUS 255

/* Returns: (transfer full) */
static char *
get_command (const char *answer)
{
  const char *arrow = strstr (answer, ARROW);

  return g_strstrip (arrow != NULL ? g_strndup (answer, arrow - answer) : g_strdup (answer));
}

static gboolean
parse_output (GString *out, const char *text, GError **error)
{
  for (const char *c = text; *c != '\0'; c++)
    if (*c != '\\')
      g_string_append_c (out, *c);
    else if (*++c == 'n' || *c == 't' || *c == '\\')
      g_string_append_c (out, *c == 'n' ? '\n' : *c == 't' ? '\t' : '\\');
    else if (*c == 'x' && g_ascii_isxdigit (c[1]) && g_ascii_isxdigit (c[2]))
      {
        g_string_append_c (out,
                           (char)(16 * g_ascii_xdigit_value (c[1]) + g_ascii_xdigit_value (c[2])));
        c += 2;
      }
    else if (g_str_equal (c, "c"))
      return TRUE;
    else
      return us_refuse (
          error, _ ("In “%s” a backslash has to start \\n, \\t, \\\\, \\xHH or a final \\c."),
          text);
  g_string_append (out, *text != '\0' ? "\n" : "");
  return TRUE;
}

/* Cuts the status off @rest, if it has one. */
static gboolean
parse_status (UsCommandAnswer *self, char *rest, GError **error)
{
  char *arrow = g_strrstr (rest, ARROW " exit ");
  guint64 status = 0;

  if (arrow == NULL)
    return TRUE;
  *arrow = '\0';
  if (!g_ascii_string_to_unsigned (g_strstrip (arrow + strlen (ARROW " exit ")), 10, 0, MAX_STATUS,
                                   &status, NULL))
    return us_refuse (error, _ ("An exit status is a number from 0 to 255."));
  self->status = status;
  return TRUE;
}

gboolean
us_command_answer_parse (UsCommandAnswer *self, const char *text, GError **error)
{
  const char *arrow = strstr (text, ARROW);
  g_autofree char *rest = arrow != NULL ? g_strdup (arrow + strlen (ARROW)) : NULL;
  g_autofree char *shown = g_utf8_make_valid (text, -1);

  *self = (UsCommandAnswer){ get_command (text), g_string_new (NULL) };
  if (rest == NULL || *self->command == '\0' || !g_utf8_validate (text, -1, NULL))
    return us_refuse (error, _ ("“%s” is no answer. Write it as COMMAND => OUTPUT."), shown);
  return parse_status (self, rest, error) && parse_output (self->output, g_strstrip (rest), error);
}

void
us_command_answer_clear (UsCommandAnswer *self)
{
  g_free (self->command);
  if (self->output != NULL)
    g_string_free (self->output, TRUE);
}

gboolean
us_command_answers_check (const char *const *answers, GError **error)
{
  for (; answers != NULL && *answers != NULL; answers++)
    {
      g_auto (UsCommandAnswer) answer = { 0 };

      if (!us_command_answer_parse (&answer, *answers, error))
        return FALSE;
    }
  return TRUE;
}

const char *
us_command_answers_find (const char *const *answers, const char *command)
{
  const char *found = NULL;

  for (; answers != NULL && *answers != NULL; answers++)
    {
      g_autofree char *pattern = get_command (*answers);

      if (g_pattern_match_simple (pattern, command))
        found = *answers;
    }
  return found;
}

gboolean
us_command_answers_remove (GStrv *answers, const char *command)
{
  guint n_before = *answers != NULL ? g_strv_length (*answers) : 0;
  guint n_kept = 0;

  for (guint i = 0; i < n_before; i++)
    {
      char *answer = g_steal_pointer (&(*answers)[i]);
      g_autofree char *own = get_command (answer);

      if (g_str_equal (own, command))
        g_free (answer);
      else
        (*answers)[n_kept++] = answer;
    }
  return n_kept < n_before;
}

void
us_command_answers_add (GStrv *answers, const char *answer)
{
  g_autofree char *command = get_command (answer);
  guint length;

  us_command_answers_remove (answers, command);
  length = *answers != NULL ? g_strv_length (*answers) : 0;
  *answers = g_renew (char *, *answers, length + 2);
  (*answers)[length] = g_strdup (answer);
  (*answers)[length + 1] = NULL;
}
