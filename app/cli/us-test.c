#include "us-printable.h"
#include "us-terminal.h"
#include "us-test-job.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MARKS_PER_LINE 78
#define MAX_TOLD_OUTPUT_LINES 15

static struct
{
  gboolean lists;
  gboolean is_worker;
  gboolean explores;
  char *time, *runs, *stalls, *race_timeouts, *jobs, *shard, *junit, *failures_folder;
  char *faults, *max_faults, *max_time;
} given;

/* Those with a value are passed on to the engine's `test run` as they were typed. */
#define VALUE(name, field, help, placeholder)                                                      \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&given.field, help, placeholder                   \
  }
static const GOptionEntry entries[] = {
  { "list", 0, 0, G_OPTION_ARG_NONE, &given.lists, N_ ("Only list the tests") },
  { "explore", 0, 0, G_OPTION_ARG_NONE, &given.explores,
    N_ ("Search the schedules of each test that passes, to find the flaky ones") },
  VALUE ("time", time, N_ ("Search each test for this long (default: 2)"), N_ ("SECONDS")),
  VALUE ("runs", runs, N_ ("Search each test for this many runs"), "N"),
  VALUE ("stalls", stalls, N_ ("So many longer timeouts may fire early in a run (default: 0)"),
         "N"),
  VALUE ("race-timeouts", race_timeouts,
         N_ ("A timeout up to this long may beat a message (default: 50; or infinity)"), N_ ("MS")),
  VALUE ("faults", faults, N_ ("Inject faults: partition, crash, kill, reset, write, or all"),
         N_ ("KINDS")),
  VALUE ("max-faults", max_faults, N_ ("So many in a run (default: 1)"), "N"),
  VALUE ("max-time", max_time, N_ ("Stop a test that has computed for this long (default: 60)"),
         N_ ("SECONDS")),
  VALUE ("jobs", jobs, N_ ("Use this many processes (default: one for each core)"), "N"),
  VALUE ("shard", shard, N_ ("Do only share K of N, counting from 1"), "K/N"),
  VALUE ("junit", junit, N_ ("Write the results as JUnit XML"), N_ ("FILE")),
  VALUE ("save-failures", failures_folder, N_ ("Save a run of each failed test in this folder"),
         N_ ("DIR")),
  { "worker", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &given.is_worker },
  G_OPTION_ENTRY_NULL,
};

static char *
create_command (UsOptions *options)
{
  GString *command = g_string_new (given.lists ? "test list" : "test run");
  g_autofree char *open = NULL;

  for (const GOptionEntry *entry = entries; !given.lists && entry->long_name != NULL; entry++)
    if (entry->arg == G_OPTION_ARG_FILENAME && *(char **)entry->arg_data != NULL)
      {
        g_autofree char *quoted = g_shell_quote (*(char **)entry->arg_data);

        g_string_append_printf (command, " --%s=%s", entry->long_name, quoted);
      }
  g_string_append (command, given.explores && !given.lists ? " --explore" : "");
  if (options->paths == NULL)
    options->paths = g_strsplit (".", " ", 0);
  open = us_options_to_command (options);
  return g_string_free (g_string_append (command, open + strlen ("open")), FALSE);
}

/* A worker */

static void
pass_news_on (UsEngine *engine, JsonObject *news, gpointer terminal)
{
  if (json_object_has_member (news, "test") || json_object_has_member (news, "at"))
    us_terminal_print (terminal, news);
}

static UsExit
work (UsTerminal *terminal)
{
  gboolean interrupted;
  GString *line;

  (void)prctl (PR_SET_PDEATHSIG, SIGKILL);
  us_session_is_test_worker = TRUE;
  terminal->json = TRUE;
  g_signal_connect (terminal->engine, "progress", G_CALLBACK (pass_news_on), terminal);
  while ((line = us_terminal_read_line (&interrupted)) != NULL)
    {
      g_autofree char *command = g_string_free (g_string_prepend (line, "test job "), FALSE);
      g_autoptr (JsonObject) reply = us_terminal_ask (terminal, command);

      us_terminal_print (terminal, reply);
    }
  return US_EXIT_OK;
}

/* For people */

static const char *
get_text (JsonObject *row, const char *name)
{
  return json_object_get_string_member_with_default (row, name, NULL);
}

typedef struct
{
  guint n_marks; /* on the present line */
  guint n_failed;
  gboolean is_exploring;
} Progress;

static void
end_marks (Progress *self)
{
  us_terminal_say (self->n_marks > 0 ? "\n" : "");
  self->n_marks = 0;
}

/* A terminal gets a line that is rewritten, and a log a mark for each test. */
static void
show_progress (UsEngine *engine, JsonObject *progress, gpointer data)
{
  Progress *self = data;
  JsonObject *row = json_object_has_member (progress, "test")
                        ? json_object_get_object_member (progress, "test")
                        : NULL;
  gboolean explores = json_object_has_member (progress, "exploring");

  if (row == NULL)
    return;
  self->n_failed += us_reply_has (row, "result", "failed");
  if (isatty (STDERR_FILENO))
    {
      (void)fputs (US_ERASE_LINE, stderr);
      (void)fprintf (stderr,
                     explores ? _ ("Explored %'ld of %'ld tests; failures: %'u. Ctrl+C stops.")
                              : _ ("Ran %'ld of %'ld tests; failures: %'u. Ctrl+C stops."),
                     (glong)json_object_get_int_member (progress, "done"),
                     (glong)json_object_get_int_member (progress, "total"), self->n_failed);
      return;
    }
  if (self->n_marks == MARKS_PER_LINE || explores != self->is_exploring)
    end_marks (self);
  us_terminal_say (explores != self->is_exploring ? _ ("Exploring:\n") : "");
  self->is_exploring = explores;
  self->n_marks++;
  us_terminal_say (us_reply_has (row, "result", "passed")    ? "."
                   : us_reply_has (row, "result", "failed")  ? "F"
                   : us_reply_has (row, "result", "skipped") ? "s"
                                                             : "u");
}

/* @text: (nullable). Only its last @most lines are told. */
static void
append_indented (GString *out, const char *indent, const char *text, guint most)
{
  g_autofree char *trimmed = g_strchomp (g_strdup (text != NULL ? text : ""));
  g_auto (GStrv) lines = g_strsplit (trimmed, "\n", 0);
  guint n_lines = g_strv_length (lines);

  if (n_lines > most)
    g_string_append_printf (out, "%s…\n", indent);
  for (guint i = n_lines - MIN (n_lines, most); i < n_lines; i++)
    g_string_append_printf (out, "%s%s\n", indent, lines[i]);
}

static void
append_row (GString *out, JsonObject *row, const char *word)
{
  g_string_append_printf (out, "\n%s %s", word, get_text (row, "name"));
  if (get_text (row, "title") != NULL)
    g_string_append_printf (out, " (%s)", get_text (row, "title"));
  g_string_append (out, "\n  ");
  if (get_text (row, "file") != NULL && !us_reply_has (row, "result", "unsupported")
      && !g_str_has_prefix (get_text (row, "reason") ?: "", get_text (row, "file")))
    g_string_append_printf (out, "%s:%ld: ", get_text (row, "file"),
                            (glong)json_object_get_int_member (row, "line"));
  g_string_append_printf (out, "%s\n", get_text (row, "reason") ?: "");
  append_indented (out, "    ", get_text (row, "details"), G_MAXUINT);
  append_indented (out, "  ", get_text (row, "needs_text"), G_MAXUINT);
  append_indented (out, "  ", get_text (row, "why"), G_MAXUINT);
  append_indented (out, "  ", get_text (row, "note"), G_MAXUINT);
  append_indented (out, "  | ", get_text (row, "output"), MAX_TOLD_OUTPUT_LINES);
  if (get_text (row, "saved") != NULL)
    g_string_append_printf (out, _ ("  Saved as %s\n"), get_text (row, "saved"));
}

/* Most automatic skips follow from a failure, or from what Unsend does not do, and that is told. */
static gboolean
fails_only_by_skips (JsonObject *reply)
{
  JsonArray *rows = json_object_get_array_member (reply, "tests");

  if (json_object_get_int_member_with_default (reply, "failed", 0) > 0
      || json_object_get_int_member_with_default (reply, "unsupported", 0) > 0)
    return FALSE;
  for (guint i = 0; i < json_array_get_length (rows); i++)
    if (json_object_has_member (json_array_get_object_element (rows, i), "automatic"))
      return TRUE;
  return FALSE;
}

static void
tell (JsonObject *reply)
{
  g_autofree char *skipped = fails_only_by_skips (reply) ? g_utf8_strup (_ ("skipped"), -1) : NULL;
  JsonArray *rows = json_object_get_array_member (reply, "tests");
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint i = 0; i < json_array_get_length (rows); i++)
    {
      JsonObject *row = json_array_get_object_element (rows, i);

      if (us_reply_has (row, "result", "failed"))
        append_row (out, row, json_object_has_member (row, "flaky") ? _ ("FLAKY") : _ ("FAILED"));
      else if (us_reply_has (row, "result", "unsupported"))
        append_row (out, row, _ ("UNSUPPORTED"));
      else if (skipped != NULL && json_object_has_member (row, "automatic"))
        append_row (out, row, skipped);
      else if (given.lists)
        g_string_append_printf (out, "%s\n", get_text (row, "name"));
      else if (get_text (row, "note") != NULL)
        g_string_append_printf (out, _ ("\nNOT EXPLORED %s\n  %s\n"), get_text (row, "name"),
                                get_text (row, "note"));
    }
  if (!given.lists)
    g_string_append_printf (out, "%s%s%s\n", out->len > 0 ? "\n" : "",
                            json_object_has_member (reply, "stopped") ? _ ("Stopped early. ") : "",
                            get_text (reply, "text"));
  us_terminal_say (out->str);
}

static UsExit
test (UsTerminal *terminal)
{
  g_autofree char *command = create_command (&terminal->options);
  g_autoptr (JsonObject) reply = NULL;
  Progress progress = { 0 };

  if (given.is_worker)
    return work (terminal);
  if (terminal->save != NULL)
    {
      us_print_error (_ ("Tests are many runs. Save those that fail with --save-failures."));
      return US_EXIT_UNUSABLE;
    }
  if (!terminal->json && !given.lists)
    g_signal_connect (terminal->engine, "progress", G_CALLBACK (show_progress), &progress);
  reply = us_terminal_ask (terminal, command);
  g_signal_handlers_disconnect_by_data (terminal->engine, &progress);
  (void)fputs (!terminal->json && isatty (STDERR_FILENO) ? US_ERASE_LINE : "", stderr);
  end_marks (&progress);
  us_terminal_print_notice (reply);
  us_print_error (get_text (reply, "error"));
  if (get_text (reply, "error") != NULL)
    return US_EXIT_UNUSABLE;
  if (terminal->json)
    us_terminal_print (terminal, reply);
  else
    tell (reply);
  if (json_object_get_int_member_with_default (reply, "failed", 0) > 0
      || fails_only_by_skips (reply))
    return US_EXIT_FAILED;
  return json_object_get_int_member_with_default (reply, "unsupported", 0) > 0
                 || json_object_get_int_member_with_default (reply, "unexplored", 0) > 0
                 || json_object_has_member (reply, "stopped")
             ? US_EXIT_UNKNOWN
             : US_EXIT_OK;
}

const UsSubcommand us_test_subcommand = {
  "test",
  N_ ("Run a project’s tests, and with --explore find the flaky ones"),
  entries,
  test,
};
