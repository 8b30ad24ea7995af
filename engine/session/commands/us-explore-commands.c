/* Searching the schedules, and opening the runs that the search found. */
#include "us-branches.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-explore-jobs.h"
#include "us-outcome.h"
#include "us-saved-json.h"
#include "us-saving.h"
#include "us-search-state.h"

#include <glib/gi18n-lib.h>

static gboolean
open_report (UsSession *session, UsRequest *request, JsonObject *report, GError **error)
{
  gboolean is_deadlock = g_strcmp0 (us_saved_get_string (report, "verdict"), "deadlock") == 0;
  UsWorld *world =
      us_saving_realize_run (session, request, us_saved_get_object (report, "run"), NULL, error);
  UsProcess *process;

  if (world == NULL
      || !us_branches_open (session, request, world,
                            is_deadlock ? _ ("The deadlock that Explore found")
                                        : _ ("The crash that Explore found"),
                            error))
    return FALSE;
  process = us_world_find_process (session->world, us_saved_get_int (report, "process", 0));
  g_assert (process != NULL);
  session->search_state->found_branch = session->branches->current->id;
  session->search_state->found_process = is_deadlock ? US_NO_TRACK : process->number;
  us_json_set_process (request->reply, "process", process);
  us_json_take (request->reply, "summary",
                us_outcome_describe_failure (session, process, is_deadlock));
  return TRUE;
}

static gboolean
explore (UsSession *session, UsRequest *request, GError **error)
{
  UsSearchState *state = session->search_state;

  /* In tests, what needs a stall is nearly always a timeout that is long enough. */
  UsExploreOptions options = { .race_timeouts = state->race_timeouts,
                               .delayed_delivery = state->delayed_delivery,
                               .stalls =
                                   session->program->options.tests != NULL ? 0 : US_DEFAULT_STALLS,
                               .shard = { 0, 1 },
                               .n_jobs = 1,
                               .seed = session->program->seed };
  g_auto (UsFindings) findings = { 0 };
  UsVerdict verdict;

  us_findings_init (&findings);
  if (!us_explore_options_parse (&options, request, error)
      || (options.faults != 0 && !us_session_check_faults (session, error))
      || !us_session_explore (session, &options, &findings, error))
    return FALSE;
  verdict = us_findings_get_verdict (&findings);
  if (!options.is_worker && (verdict == US_VERDICT_CRASH || verdict == US_VERDICT_DEADLOCK)
      && !open_report (session, request, findings.reports->pdata[0], error))
    return FALSE;

  /* Races and "why" are to judge those runs as the search did. */
  if (findings.reports->len > 0)
    {
      state->race_timeouts = options.race_timeouts;
      state->delayed_delivery = options.delayed_delivery;
      us_search_state_forget_races (state);
    }
  g_ptr_array_unref (state->reports);
  state->reports = g_ptr_array_ref (findings.reports);
  us_findings_write (&findings, options.is_worker, request->reply);
  if (options.is_worker)
    {
      UsSandbox *sandbox = us_loader_get_sandbox (session->program->loader);

      us_json_take (request->reply, "asked",
                    us_environment_get_asked (us_sandbox_get_environment (sandbox)));
      us_json_take (request->reply, "unanswered", g_strdup (us_sandbox_get_unanswered (sandbox)));
    }
  return TRUE;
}

static gboolean
open_kind (UsSession *session, UsRequest *request, GError **error)
{
  const GPtrArray *reports = session->search_state->reports;
  guint64 number = 0;

  if (!us_request_get_number (request, 0, &number, error))
    return FALSE;
  if (number < 1 || number > reports->len)
    return us_refuse (error, _ ("The latest “explore” has no finding %s."),
                      us_request_get_word (request, 0));
  return open_report (session, request, reports->pdata[number - 1], error);
}

const UsCommand us_explore_commands[] = {
  { "explore", US_EXPLORE_USAGE,
    N_ ("Search the schedules for a crash or a deadlock, and open that run"), explore,
    .flags = US_COMMAND_OPENS_FAILURE },
  { "explore open", "N", N_ ("Open the run of a failure or an absorbed crash, as a branch"),
    open_kind, .flags = US_COMMAND_OPENS_FAILURE },
  { NULL },
};
