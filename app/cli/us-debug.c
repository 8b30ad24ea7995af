#include "us-prose.h"
#include "us-shutdown.h"
#include "us-terminal.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* As us_terminal_read_line(), but a lone CR ends a line too.
 * @pending: the lines that were read with an earlier one */
static char *
read_line (GQueue *pending, gboolean *interrupted)
{
  g_autoptr (GString) text = NULL;
  g_autofree char **lines = NULL;

  if (g_queue_is_empty (pending) && (text = us_terminal_read_line (interrupted)) != NULL)
    lines = *text->str != '\0' ? g_strsplit (text->str, "\r", -1)
                               : g_strdupv ((char *[]){ text->str, NULL });
  for (guint i = 0; lines != NULL && lines[i] != NULL; i++)
    g_queue_push_tail (pending, lines[i]);
  return g_queue_pop_head (pending);
}

/* Returns: (transfer full): the next command, or NULL if there is no more. */
static char *
read_command (GQueue *pending, gboolean interactive)
{
  while (!us_shutdown_has_begun ())
    {
      g_autofree char *line = NULL;
      const char *command;
      gboolean interrupted = FALSE;

      if (interactive)
        us_terminal_write ("(unsend) ");
      line = read_line (pending, &interrupted);
      if (line == NULL && interactive)
        us_terminal_write ("\n");
      if (line == NULL && interactive && interrupted)
        continue;
      if (line == NULL)
        return NULL;
      command = g_strstrip (
          line + (g_str_has_prefix (line, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0));
      if (g_str_equal (command, "quit"))
        return NULL;
      if (*command != '\0' && *command != '#')
        return g_strdup (command);
    }
  return NULL;
}

/* Returns: (transfer full): the reply to @command, asked about the process that made @move. */
static JsonObject *
ask_about (UsTerminal *terminal, const char *command, JsonObject *move)
{
  g_autofree char *line = g_strdup_printf ("%s %" G_GINT64_FORMAT, command,
                                           json_object_get_int_member (move, "process"));

  return us_terminal_ask (terminal, line);
}

static void
print_position (UsTerminal *terminal, JsonObject *move)
{
  g_autoptr (JsonObject) code = ask_about (terminal, "show code", move);
  g_autoptr (JsonObject) process = ask_about (terminal, "show process", move);
  g_autofree char *text =
      json_object_has_member (code, "file")
          ? us_prose_from_position (move, json_object_get_string_member (process, "label"), code)
          : NULL;

  us_terminal_say (text != NULL ? text : "");
}

static void
print_reduction (JsonObject *reply)
{
  const char *only = json_object_get_string_member_with_default (reply, "only", NULL);
  g_autofree char *text =
      only != NULL ? g_strdup_printf (_ ("%s “only off” shows everything.\n"), only) : NULL;

  us_terminal_say (text != NULL ? text : "");
}

/* A script sees every event, unless it asks for less. */
static gboolean
open_for_person (UsTerminal *terminal)
{
  g_autoptr (JsonObject) status = NULL;

  json_object_unref (us_terminal_ask (terminal, "set reduce-failures on"));
  if (!us_terminal_open (terminal))
    return FALSE;
  status = us_terminal_ask (terminal, "show status");
  print_reduction (status);
  us_terminal_write (_ ("Type “help” for the commands, and “quit” to leave.\n"));
  return TRUE;
}

/* People see the output as it comes, and where a move ends. Returns: whether it succeeded. */
static gboolean
obey (UsTerminal *terminal, const char *command)
{
  gboolean streams = !terminal->json && g_str_equal (command, "continue");
  g_autoptr (JsonObject) reply =
      us_terminal_ask (terminal, streams ? "continue --stream" : command);

  us_terminal_print (terminal, reply);
  if (!terminal->json && json_object_has_member (reply, "switched"))
    print_reduction (reply);
  if (!terminal->json && json_object_has_member (reply, "direction")
      && json_object_has_member (reply, "process") && !json_object_has_member (reply, "summary")
      && !us_shutdown_has_begun ())
    print_position (terminal, reply);
  return json_object_get_boolean_member (reply, "ok");
}

static UsExit
debug (UsTerminal *terminal)
{
  gboolean interactive = !terminal->json && isatty (STDIN_FILENO);
  UsExit status = US_EXIT_OK;
  GQueue pending = G_QUEUE_INIT;
  char *command;

  /* Any command may be writing a file. */
  us_shutdown_catch_signals ();
  if (!(interactive ? open_for_person (terminal) : us_terminal_open (terminal)))
    return US_EXIT_UNUSABLE;
  while ((command = read_command (&pending, interactive)) != NULL)
    {
      if (!obey (terminal, command))
        status = US_EXIT_FAILED;
      g_free (command);
    }
  g_queue_clear_full (&pending, g_free);
  return us_terminal_save (terminal, NULL) ? status : US_EXIT_UNUSABLE;
}

const UsSubcommand us_debug_subcommand = {
  "debug",
  N_ ("Read debugging commands from standard input, one to a line"),
  NULL,
  debug,
};
