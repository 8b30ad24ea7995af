#include "us-session-file.h"
#include "us-terminal.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>

/* A run on the BEAM may never come again, so this is found out before it. */
static gboolean
can_save (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GError) error = NULL;
  int fault = g_file_test (path, G_FILE_TEST_IS_DIR) ? EISDIR
              : g_access (folder, W_OK) != 0         ? errno
                                                     : 0;

  if (!us_session_file_check_name (path, &error))
    (void)fprintf (stderr, "%s\n", error->message);
  else if (fault != 0)
    (void)fprintf (stderr, _ ("Cannot save “%s”: %s\n"), shown, g_strerror (fault));
  return error == NULL && fault == 0;
}

static JsonObject *
ask_to_record (UsTerminal *terminal)
{
  g_autofree char *command = NULL;

  g_free (terminal->options.console);
  terminal->options.console = g_strdup (terminal->json ? "stderr" : "terminal");
  command = us_options_to_record_command (&terminal->options);
  return us_terminal_demand (terminal, command);
}

static UsExit
record (UsTerminal *terminal)
{
  g_autoptr (JsonObject) reply = NULL;
  gboolean saved;
  UsExit status;

  if ((terminal->save != NULL && !can_save (terminal->save))
      || (reply = ask_to_record (terminal)) == NULL)
    return US_EXIT_UNUSABLE;
  saved = us_terminal_save (terminal);
  status = us_terminal_report (terminal, reply);
  return saved && !json_object_get_boolean_member (reply, "differs") ? status : US_EXIT_UNUSABLE;
}

const UsSubcommand us_record_subcommand = {
  "record",
  N_ ("Run a program on the real BEAM, and --save the recording"),
  NULL,
  record,
};
