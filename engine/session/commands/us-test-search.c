/* Searching one test. The first pass varies only the order of events, so a failure that needs no
 * more is found as such. The second lets timeouts and sleeps end early too. */
#include "us-dispatch.h"
#include "us-events.h"
#include "us-explore-options.h"
#include "us-frames.h"
#include "us-locator.h"
#include "us-saved-json.h"
#include "us-saving.h"
#include "us-search-state.h"
#include "us-test-job.h"
#include "us-test-report.h"
#include "us-test-results.h"
#include "us-test-run.h"

#include <glib/gi18n-lib.h>

#define WHY_SECONDS "2"
#define LOCATOR_STEPS 10000000

/* Returns: (transfer full): the reply to a command that the user could have typed. */
static JsonObject *
ask (UsSession *session, const char *command, GError **error)
{
  g_autoptr (JsonObject) reply = us_dispatch (session, command);

  if (!json_object_has_member (reply, "error"))
    return g_steal_pointer (&reply);
  us_refuse (error, "%s", us_saved_get_string (reply, "error"));
  return NULL;
}

static char *
describe_sleep (UsWorld *world, UsEventId id)
{
  g_autoptr (UsLocator) locator = us_locator_new (world, LOCATOR_STEPS);
  const UsSite *site = us_locator_find (locator, id);
  g_autofree char *file = g_filename_display_basename (site->file);

  return g_strdup_printf (_ ("It sleeps and hopes: it waits %ld ms at %s:%u, and the work may take "
                             "longer."),
                          (glong)us_small_value (us_event_get (world, id)->value), file,
                          site->span.start_line);
}

/* The latest short wait that ended in the test's body tells, and the test's own before any other.
 */
static UsTestNeeds
find_needs (UsWorld *world, UsEventId failure, gint64 longest, UsEventId *sleep)
{
  const UsProcess *tester = us_world_get_failed_tester (world, us_event_get (world, failure));
  UsTestNeeds needs = US_NEEDS_ORDER;

  for (UsEventId id = failure; id-- > 0 && !us_event_begins_search (us_event_get (world, id));)
    {
      const UsEvent *event = us_event_get (world, id);

      if (event->kind != US_KIND_FIRE
          && (event->kind != US_KIND_TIMEOUT || !us_is_small_in (event->value, 1, longest)))
        continue;
      *sleep = id;
      if (event->track == tester->index)
        return us_event_get_site (world, event)->clauses == US_NIL ? US_NEEDS_SLEEP
                                                                   : US_NEEDS_TIMEOUT;
      needs = US_NEEDS_TIMEOUT;
    }
  return needs;
}

static void
set_needs (UsWorld *world, JsonObject *verdict, gint64 race_timeouts, JsonObject *found)
{
  JsonObject *stall = us_saved_object_at (us_saved_get_array (verdict, "stalls"), 0);
  UsEventId sleep = US_NO_EVENT;
  UsTestNeeds needs = us_saved_count (us_saved_get_array (verdict, "faults")) > 0 ? US_NEEDS_FAULT
                      : stall != NULL                                             ? US_NEEDS_STALL
                      : race_timeouts > 0 ? find_needs (world, us_world_find_failed_test (world),
                                                        race_timeouts, &sleep)
                                          : US_NEEDS_ORDER;
  char *text;

  if (needs == US_NEEDS_ORDER)
    text = g_strdup (_ ("It needs only another order of events."));
  else if (needs == US_NEEDS_FAULT)
    text = g_strdup (_ ("It needs a fault."));
  else if (needs == US_NEEDS_SLEEP)
    text = describe_sleep (world, sleep);
  else if (needs == US_NEEDS_TIMEOUT)
    text = g_strdup (_ ("It needs a short timeout or timer to come early."));
  else
    text = g_strdup_printf (_ ("It needs a process to be slower than a timeout of %ld ms."),
                            (glong)us_saved_get_int (stall, "milliseconds", 0));
  json_object_set_string_member (found, "needs", us_test_needs_get_name (needs));
  us_json_take (found, "needs_text", text);
}

static gboolean
describe_finding (UsSession *session, JsonObject *verdict, gint64 race_timeouts, JsonObject *found,
                  GError **error)
{
  UsEventId failure = us_world_find_failed_test (session->world);
  JsonObject *kind = us_saved_object_at (us_saved_get_array (verdict, "failure_kinds"), 0);
  JsonObject *run = us_saving_capture_world (session->world, error);
  g_autoptr (JsonObject) why = NULL;
  JsonObject *cause;

  if (run == NULL)
    return FALSE;
  json_object_set_object_member (found, "run", run);
  json_object_set_string_member (found, "call", session->program->call);
  json_object_set_string_member (found, "result", "failed");
  json_object_set_boolean_member (found, "flaky", TRUE);
  json_object_set_boolean_member (found, "complete", FALSE);
  us_json_take (found, "reason", g_strdup (us_saved_get_string (kind, "reason")));
  if (failure != US_NO_EVENT)
    us_test_row_set_failure (found, session->world, failure);
  set_needs (session->world, verdict, failure != US_NO_EVENT ? race_timeouts : 0, found);
  why = ask (session, "why --time=" WHY_SECONDS, NULL);
  cause = us_saved_object_at (us_saved_get_array (why, "causes"), 0);
  us_json_take (found, "why",
                g_strdup (cause != NULL ? us_saved_get_string (cause, "text")
                                        : us_saved_get_string (kind, "needs")));
  return TRUE;
}

/* The plain run is only one of many, so a test that fails in it may pass most of the time. */
static gboolean
explain_failure (UsSession *session, JsonObject *job, JsonObject *found, GError **error)
{
  gboolean saves = json_object_has_member (job, "folder");
  UsEventId failure;
  g_autofree char *command = NULL;
  g_autoptr (JsonObject) why = NULL;
  JsonObject *cause;

  if (!us_session_repeat_test (session, us_saved_get_object (job, "test"), FALSE,
                               saves ? error : NULL))
    return !saves;
  json_object_set_string_member (found, "result", "failed");
  if ((failure = us_world_find_failed_test (session->world)) == US_NO_EVENT)
    return TRUE;
  command = g_strdup_printf ("why %u --time=" WHY_SECONDS, failure);
  why = ask (session, command, NULL);
  cause = us_saved_object_at (us_saved_get_array (why, "causes"), 0);
  if (g_strcmp0 (us_saved_get_string (cause, "status"), "returned") != 0)
    return TRUE;
  json_object_set_boolean_member (found, "flaky", TRUE);
  us_json_take (found, "needs_text",
                g_strdup (_ ("It fails in the plain run, and passes in others.")));
  us_json_take (found, "why", g_strdup (us_saved_get_string (cause, "text")));
  return TRUE;
}

static gboolean
read_options (JsonObject *job, UsExploreOptions *options, GError **error)
{
  g_auto (UsRequest) request;

  us_request_init (&request, "");
  return us_request_parse (&request, "explore", US_EXPLORE_USAGE,
                           us_saved_get_string (job, "search"), error)
         && us_explore_options_parse (options, &request, error);
}

gboolean
us_test_search (UsSession *session, JsonObject *job, JsonObject *found, GError **error)
{
  UsExploreOptions passes[2] = { 0 };
  gint64 n_runs = 0;

  if (us_test_row_is (us_saved_get_object (job, "test"), "failed"))
    return explain_failure (session, job, found, error);
  if (!read_options (job, &passes[1], error)
      || !us_session_repeat_test (session, us_saved_get_object (job, "test"), TRUE, error))
    return FALSE;
  passes[1].max_time /= 2;
  passes[1].max_runs = (passes[1].max_runs + 1) / 2;
  passes[0] = passes[1];
  passes[0].race_timeouts = 0;
  passes[0].stalls = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (passes); i++)
    {
      g_autofree char *arguments = us_explore_options_to_arguments (&passes[i]);
      g_autofree char *command = g_strconcat ("explore", arguments, NULL);
      g_autoptr (JsonObject) verdict = ask (session, command, error);
      gboolean is_complete;

      if (verdict == NULL)
        return FALSE;
      is_complete = json_object_get_boolean_member (verdict, "complete");

      /* The second pass makes the runs of a complete first one again. */
      n_runs += us_saved_get_int (verdict, "runs", 0);
      json_object_set_int_member (found, "runs", n_runs);
      n_runs = is_complete ? 0 : n_runs;
      json_object_set_boolean_member (found, "complete",
                                      is_complete && i + 1 == G_N_ELEMENTS (passes));
      if (us_saved_get_int (verdict, "failures", 0) > 0)
        return describe_finding (session, verdict, passes[i].race_timeouts, found, error);
    }
  return TRUE;
}
