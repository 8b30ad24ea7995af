#include "us-terminal.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

/* Returns: (transfer full): the next command, or NULL if there is no more. */
static char *
read_command (gboolean interactive)
{
  for (;;)
    {
      g_autofree char *line = NULL;
      gboolean interrupted;

      if (interactive)
        us_terminal_write ("(unsend) ");
      line = us_terminal_read_line (&interrupted);
      if (line == NULL && interactive)
        us_terminal_write ("\n");
      if (line == NULL && interactive && interrupted)
        continue;
      if (line == NULL || g_str_equal (g_strstrip (line), "quit"))
        return NULL;
      if (*line != '\0' && *line != '#')
        return g_steal_pointer (&line);
    }
}

static UsExit
debug (UsTerminal *terminal)
{
  gboolean interactive = !terminal->json && isatty (STDIN_FILENO);
  UsExit status = US_EXIT_OK;
  char *command;

  if (!us_terminal_open (terminal))
    return US_EXIT_UNUSABLE;
  if (interactive)
    us_terminal_write (_ ("Type “help” for the commands, and “quit” to leave.\n"));
  while ((command = read_command (interactive)) != NULL)
    {
      g_autoptr (JsonObject) reply = us_terminal_ask (terminal, command);

      us_terminal_print (terminal, reply);
      if (!json_object_get_boolean_member (reply, "ok"))
        status = US_EXIT_FAILED;
      g_free (command);
    }
  return us_terminal_save (terminal) ? status : US_EXIT_UNUSABLE;
}

const UsSubcommand us_debug_subcommand = {
  "debug",
  N_ ("Read debugging commands from standard input, one to a line"),
  NULL,
  debug,
};
