#include "us-terminal.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

static gboolean
has_field (JsonObject *reply, const char *name, const char *value)
{
  return g_str_equal (json_object_get_string_member_with_default (reply, name, ""), value);
}

/* Gives the program a line of standard input. Returns: FALSE after Ctrl+C. */
static gboolean
pass_input (UsTerminal *terminal)
{
  gboolean interrupted;
  g_autofree char *line = us_terminal_read_line (&interrupted);
  g_autofree char *valid = line != NULL ? g_utf8_make_valid (line, -1) : NULL;
  g_autofree char *command =
      line == NULL ? g_strdup ("eof") : g_strconcat ("input --unended -- ", valid, NULL);
  g_autoptr (JsonObject) reply = interrupted ? NULL : us_terminal_demand (terminal, command);

  return reply != NULL;
}

/* Returns: (transfer full) (nullable): the last reply. */
static JsonObject *
run_to_end (UsTerminal *terminal)
{
  const char *command = terminal->json ? "continue --result" : "continue --result --stream";

  for (;;)
    {
      g_autoptr (JsonObject) reply = us_terminal_demand (terminal, command);

      if (reply != NULL && !terminal->json)
        us_terminal_write (json_object_get_string_member (reply, "output"));
      if (reply == NULL || !has_field (reply, "stopped", "input") || !pass_input (terminal))
        return g_steal_pointer (&reply);
    }
}

static gboolean
ended_well (JsonObject *reply)
{
  return !json_object_has_member (reply, "stopped")
         && (has_field (reply, "status", "returned")
             || (has_field (reply, "status", "halted") && has_field (reply, "value", "0")));
}

static UsExit
run (UsTerminal *terminal)
{
  g_autoptr (JsonObject) reply = NULL;

  if (!us_terminal_open (terminal) || (reply = run_to_end (terminal)) == NULL)
    return US_EXIT_UNUSABLE;
  if (json_object_has_member (reply, "notice"))
    (void)fprintf (stderr, "%s\n", json_object_get_string_member (reply, "notice"));
  if (has_field (reply, "stopped", "unsupported"))
    return US_EXIT_UNUSABLE;
  if (terminal->json)
    us_terminal_print (terminal, reply);
  else
    us_terminal_write_lines (json_object_get_string_member (reply, "summary"));
  if (!us_terminal_save (terminal))
    return US_EXIT_UNUSABLE;
  return ended_well (reply) ? US_EXIT_OK : US_EXIT_FAILED;
}

const UsSubcommand us_run_subcommand = {
  "run",
  N_ ("Run a program to its end; print its output and its result"),
  NULL,
  run,
};
