/* Saving, exporting and recording. */
#include "us-breaks.h"
#include "us-dispatch.h"
#include "us-error.h"
#include "us-exporting.h"
#include "us-language.h"
#include "us-outcome.h"
#include "us-recorder.h"
#include "us-replaying.h"
#include "us-run.h"
#include "us-saving.h"
#include "us-status.h"
#include "us-transcript.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>

/* A write past `ulimit -f` then fails like one to a full disk, and the session lives on. */
static void
survive_size_limit (void)
{
  (void)signal (SIGXFSZ, SIG_IGN);
}

static gboolean
save (UsSession *session, UsRequest *request, GError **error)
{
  const char *path = us_request_get_word (request, 0);
  g_autofree char *shown = g_filename_display_basename (path);

  survive_size_limit ();
  if (!us_saving_write (session, request, path, error))
    return FALSE;
  us_json_take (request->reply, "text",
                g_strdup_printf (json_object_get_boolean_member (request->reply, "private")
                                     ? _ ("Saved “%s”, which only you can read")
                                     : _ ("Saved “%s”"),
                                 shown));
  return TRUE;
}

static gboolean
export_log (UsSession *session, UsRequest *request, GError **error)
{
  const char *folder = us_request_get_word (request, 0);
  g_autofree char *shown = g_filename_display_basename (folder);

  survive_size_limit ();
  if (!us_session_export_log (session, folder, error))
    return FALSE;
  us_json_take (request->reply, "text", g_strdup_printf (_ ("Exported the log to “%s”"), shown));
  return TRUE;
}

/* Recording */

typedef struct
{
  UsRecorderOptions options;
  guint64 max_runs;
  guint64 n_runs;
} Plan;

static gboolean
parse_timeout (const char *text, guint64 *ms, GError **error)
{
  gint64 microseconds = 0;

  if (!us_parse_seconds (text, &microseconds, error))
    return FALSE;
  *ms = text != NULL ? MAX (microseconds / G_TIME_SPAN_MILLISECOND, 1) : 0;
  return TRUE;
}

static gboolean
parse_descriptor (const char *text, int *fd, GError **error)
{
  guint64 number = G_MAXUINT64;

  if (!us_parse_number (text, &number, error))
    return FALSE;
  *fd = (int)MIN (number, G_MAXINT);
  return fcntl (*fd, F_GETFD) != -1
         || us_refuse (error, _ ("--input-fd and --output-fd should both be open descriptors."));
}

static gboolean
plan_pipes (UsRequest *request, UsRecorderOptions *options, GError **error)
{
  const char *input = us_request_get_option (request, "input-fd");
  const char *output = us_request_get_option (request, "output-fd");

  if (input == NULL && output == NULL)
    return TRUE;
  options->console = US_RECORDER_PIPED;
  return parse_descriptor (input, &options->input_fd, error)
         && parse_descriptor (output, &options->output_fd, error);
}

static gboolean
is_for_terminal (const Plan *plan)
{
  return plan->options.console == US_RECORDER_TERMINAL
         || plan->options.console == US_RECORDER_TO_STDERR;
}

static gboolean
make_plan (const UsProgram *program, Plan *plan, GError **error)
{
  const UsOptions *options = &program->options;

  if (program->saved != NULL || options->log != NULL || options->seed != NULL)
    return us_refuse (error, _ ("Recording runs source files on the BEAM, which follows no saved "
                                "session, log or seed."));
  if (!us_language_require (us_world_get_language (program->world), US_FEATURE_RECORDING, error))
    return FALSE;
  plan->max_runs = 1;
  plan->options.budget = us_world_get_memory_budget (program->world);
  if (g_strcmp0 (options->console, "terminal") == 0)
    plan->options.console = US_RECORDER_TERMINAL;
  else if (g_strcmp0 (options->console, "stderr") == 0)
    plan->options.console = US_RECORDER_TO_STDERR;
  return parse_timeout (options->timeout, &plan->options.timeout_ms, error)
         && us_parse_number (options->until_failure, &plan->max_runs, error)
         && (plan->max_runs > 0
             || us_refuse (error, _ ("The number of runs should be at least 1.")));
}

/* The first run has no delays, so that it is the program's usual one. */
static UsRecording *
record_runs (UsSession *session, UsProgram *program, Plan *plan, GError **error)
{
  g_autoptr (UsRecording) kept = NULL;

  do
    {
      UsRecording *recording;

      plan->options.delays = plan->n_runs > 0;
      session->recording = plan->n_runs + 1;
      recording = us_recorder_run (program->loader, &plan->options, &session->progress,
                                   kept == NULL ? error : NULL);
      if (recording == NULL)
        break;
      plan->n_runs++;
      g_clear_pointer (&kept, us_recording_free);
      kept = recording;
    }
  while (plan->n_runs < plan->max_runs && !us_recording_shows_failure (kept)
         && session->progress.func (session->progress.data));
  return g_steal_pointer (&kept);
}

static void
report (UsSession *session, UsRequest *request, const Plan *plan, UsRecording *recording)
{
  static const char *const endings[] = {
    "quiet", "blocked", "halted", "timeout", "stopped", "lost"
  };
  gboolean failed = us_recording_shows_failure (recording);
  g_autofree char *runs = g_strdup_printf (
      failed ? _ ("Run %u failed, and is the one that was kept.")
             : ngettext ("%u run did not fail; it was kept.",
                         "None of %u runs failed; the last was kept.", plan->n_runs),
      (guint)plan->n_runs);

  json_object_set_string_member (request->reply, "ending",
                                 endings[us_recording_get_ending (recording)]);
  json_object_set_int_member (request->reply, "runs", (gint64)plan->n_runs);
  json_object_set_boolean_member (request->reply, "failed", failed);
  /* Nobody knows how a run that was stopped would have ended. */
  if (plan->max_runs > 1 && us_recording_get_ending (recording) != US_ENDING_STOPPED)
    us_request_add_notice (request, runs);
  us_request_add_notice (request, session->program->caveat);

  us_outcome_add (session, request, session->program->caveat != NULL);
  if (!is_for_terminal (plan))
    {
      json_object_set_string_member (request->reply, "text", _ ("Recorded a run on the BEAM"));
      return;
    }
  us_json_take (request->reply, "output", us_transcript_get_text (session->world));
  us_outcome_add_totals (session, request);
  us_json_take (request->reply, "summary", us_outcome_describe (session, request));
}

static gboolean
record_program (UsSession *session, UsRequest *request, UsProgram *model, GError **error)
{
  g_autoptr (UsRecording) recording = NULL;
  UsProgram *program;
  Plan plan = { 0 };
  gboolean needs_call = FALSE;
  gboolean differs;

  session->opening = model->world;
  model->is_for_beam = TRUE;
  if (!make_plan (model, &plan, error) || !plan_pipes (request, &plan.options, error)
      || !us_program_start (model, NULL, &needs_call, error))
    {
      if (needs_call)
        json_object_set_boolean_member (request->reply, "needs_call", TRUE);
      return FALSE;
    }
  plan.options.call = model->call;
  recording = record_runs (session, model, &plan, error);
  session->recording = 0;
  if (recording == NULL
      || (program = us_replaying_open (session, model, recording, &differs, error)) == NULL)
    return FALSE;

  us_session_set_program (session, program);
  if (!is_for_terminal (&plan) && !us_status_show (session, request, error))
    return FALSE;
  json_object_set_boolean_member (request->reply, "differs", differs);
  report (session, request, &plan, recording);
  return TRUE;
}

static gboolean
record (UsSession *session, UsRequest *request, const UsOptions *options, GError **error)
{
  g_autoptr (UsProgram) model = us_program_new (options, error);
  gboolean recorded = model != NULL && record_program (session, request, model, error);

  session->opening = NULL;
  us_program_make_current (session->program);
  return recorded;
}

static gboolean
record_paths (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsOptions) options = { 0 };

  return us_options_parse_arguments (&options, request->text, error)
         && record (session, request, &options, error);
}

static gboolean
record_this (UsSession *session, UsRequest *request, GError **error)
{
  UsOptions options = session->program->options;
  g_autoptr (GPtrArray) breakpoints = us_breaks_save (session);

  options.call = session->program->is_sealed ? NULL : session->program->call;
  options.log = options.seed = options.console = NULL;
  options.timeout = (char *)us_request_get_option (request, "timeout");
  options.until_failure = (char *)us_request_get_option (request, "until-failure");
  if (!record (session, request, &options, error))
    return FALSE;
  us_breaks_restore (session, request, breakpoints);
  return TRUE;
}

const UsCommand us_file_commands[] = {
  { "save", "FILE", N_ ("Write the session to an .unsend file"), save },
  { "export log", "DIR", N_ ("Write the run to a folder, as a CauDEr log"), export_log },
  { "record", "PATH… [OPTIONS]", N_ ("Run a program on the real BEAM, and open that run"),
    record_paths, .flags = US_COMMAND_STANDALONE },
  { "record this", "[--timeout=SECONDS] [--until-failure=N] [--input-fd=N] [--output-fd=N]",
    N_ ("The same for the program that is open"), record_this },
  { NULL },
};
