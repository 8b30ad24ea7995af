#include "us-opening.h"

#include "us-branches.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-otp.h"
#include "us-run.h"
#include "us-saving.h"
#include "us-test-report.h"

#include <glib/gi18n-lib.h>

#define MAX_STEPS_TO_BODY 100

static gboolean
is_test_body (UsWorld *world, UsEventId id, gpointer data)
{
  return us_event_begins_search (us_event_get (world, id));
}

static gboolean
is_own_code (UsMachine *machine, const UsSite *site, gpointer data)
{
  return !us_site_is_library (site);
}

/* Takes a run of tests through the fixtures, to the first step of its first test. What stops it on
 * the way will do so again, and is told then. */
static void
reach_first_test (UsSession *session, UsRequest *request)
{
  UsWorld *world = session->world;
  UsRun run = { session->program->max_steps, .watch = is_test_body };
  UsProcess *tester;
  UsRunStop stop;

  do
    stop = us_world_run (world, &run, NULL);
  while (stop == US_STOP_SLICE && session->progress.func (session->progress.data));
  us_session_changed (session);
  if (stop != US_STOP_WATCH)
    return;
  tester = us_event_get_process (world, us_event_get (world, run.event));
  us_world_step (world, tester, &(UsRun){ MAX_STEPS_TO_BODY, is_own_code }, NULL);
  json_object_set_int_member (request->reply, "process", tester->number);
  session->here = tester->number;
}

/* @program: (transfer full) */
static gboolean
open_sources (UsSession *session, UsRequest *request, UsProgram *program, GError **error)
{
  gboolean needs_call = FALSE;
  gboolean started;

  session->opening = program->world;
  started = us_program_start (program, &session->progress, &needs_call, error);
  session->opening = NULL;
  if (needs_call)
    json_object_set_boolean_member (request->reply, "needs_call", TRUE);
  if (started)
    us_session_set_program (session, program);
  else
    us_program_free (program);
  if (started && program->options.tests != NULL)
    reach_first_test (session, request);
  return started;
}

/* The other branches stay, and follow the new sources when they are next opened. */
static gboolean
reopen_run (UsSession *session, UsRequest *request, UsProgram *program, JsonObject *run,
            GError **error)
{
  UsBranches *branches = g_steal_pointer (&session->branches);
  gboolean is_whole;
  gboolean opened;

  us_saving_forget_fingerprint (run);
  opened = us_saving_open_run (session, request, program, run, &is_whole, error);
  if (opened)
    {
      us_branches_free (session->branches);
      us_branches_note_reload (branches);
    }
  session->branches = branches;
  return opened;
}

static void
add_release_notice (UsRequest *request, const UsProgram *program)
{
  g_autofree char *notice = NULL;

  if (program->otp_release <= US_NEWEST_RELEASE)
    return;
  notice =
      g_strdup_printf (_ ("Erlang/OTP %u is newer than any release that this Unsend knows. It "
                          "is run like OTP %d, and what is new in it may be refused or differ."),
                       program->otp_release, US_NEWEST_RELEASE);
  us_request_add_notice (request, notice);
}

gboolean
us_session_open (UsSession *session, UsRequest *request, const UsOptions *options, JsonObject *run,
                 GError **error)
{
  UsProgram *program = us_program_new (options, error);
  gboolean opened = FALSE;

  if (program != NULL && run != NULL)
    {
      g_free (program->call);
      program->call = g_strdup (session->program->call);
      us_program_copy_ranks (program, session->program);
      opened = reopen_run (session, request, program, run, error);
    }
  else if (program != NULL && program->saved != NULL)
    opened = us_saving_open (session, request, program, error);
  else if (program != NULL)
    opened = open_sources (session, request, program, error);
  if (!opened)
    {
      us_program_make_current (session->program);
      return FALSE;
    }
  add_release_notice (request, session->program);
  if (us_world_has_delayed_message (session->world))
    us_request_add_notice (
        request,
        _ ("In this run some message arrives later than it is sent, which Erlang allows."));
  return TRUE;
}
