/* Listing and running a project's tests, and opening the run of one. */
#include "us-dispatch.h"
#include "us-opening.h"
#include "us-outcome.h"
#include "us-saved-json.h"
#include "us-saving.h"
#include "us-search-state.h"
#include "us-status.h"
#include "us-test-job.h"
#include "us-test-name.h"
#include "us-test-plan.h"
#include "us-test-results.h"
#include "us-test-run.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#define DEFAULT_TIME (2 * G_TIME_SPAN_SECOND)

/* Virtual time passes so slowly while a test computes that its own timeout may be hours away. */
#define DEFAULT_MAX_TIME (60 * G_TIME_SPAN_SECOND)

/* The session's `tests` has `arguments`, escaped, of the latest command here, and the `rows` of its
 * results. */

static gboolean
parse_kept (UsSession *session, UsOptions *options, GError **error)
{
  g_autofree char *arguments = g_strcompress (us_saved_get_string (session->tests, "arguments"));

  return us_options_parse_arguments (options, arguments, error);
}

static gboolean
read_opening (UsSession *session, UsRequest *request, UsOptions *options, GError **error)
{
  g_auto (UsOptions) given = { 0 };

  if (!us_options_parse_arguments (&given, request->text, error))
    return FALSE;
  if (given.call != NULL || given.log != NULL)
    return us_refuse (error, _ ("A test is the entry, so tests take no --call or --log."));
  if (given.paths != NULL)
    us_options_copy (options, &given);
  else if (session->tests != NULL)
    parse_kept (session, options, NULL);
  else if (session->program != NULL)
    us_options_copy (options, &session->program->options);
  else
    return us_refuse (error, _ ("Name a project to test."));
  g_clear_pointer (&options->call, g_free);
  g_clear_pointer (&options->log, g_free);
  g_strfreev (options->tests);
  options->tests = g_steal_pointer (&given.tests);
  for (char **name = options->tests; name != NULL && *name != NULL; name++)
    if (!g_utf8_validate (*name, -1, NULL))
      return us_refuse (error, _ ("The name of a test is not valid UTF-8."));
  return TRUE;
}

static gboolean
is_chosen (const UsOptions *options, const char *name)
{
  for (char **chosen = options->tests; chosen != NULL && *chosen != NULL; chosen++)
    if (us_test_name_is_below (name, *chosen))
      return TRUE;
  return options->tests == NULL;
}

/* A test that was renamed, or that its generator no longer yields, must not keep a result. */
static void
forget_chosen (UsSession *session, const UsOptions *options, const char *member)
{
  JsonObject *kept = json_object_new ();
  JsonObjectIter iter;
  const char *name;
  JsonNode *value;

  json_object_iter_init_ordered (&iter, us_saved_get_object (session->tests, member));
  while (json_object_iter_next_ordered (&iter, &name, &value))
    if (!is_chosen (options, name))
      json_object_set_member (kept, name, json_node_copy (value));
  json_object_set_object_member (session->tests, member, kept);
}

/* The results of other tests of the same project stay, as the window runs one at a time.
 * @rows: (nullable): those of a run */
static void
keep (UsSession *session, const UsOptions *options, JsonArray *rows)
{
  UsOptions project = *options;
  g_autofree char *command = (project.tests = NULL, us_options_to_command (&project));
  g_autofree char *arguments = g_strescape (command + strlen ("open"), NULL);

  if (g_strcmp0 (arguments, us_saved_get_string (session->tests, "arguments")) != 0)
    {
      g_clear_pointer (&session->tests, json_object_unref);
      session->tests = json_object_new ();
      json_object_set_string_member (session->tests, "arguments", arguments);
      json_object_set_object_member (session->tests, "rows", json_object_new ());
      json_object_set_object_member (session->tests, "runs", json_object_new ());
    }
  if (rows == NULL)
    return;
  forget_chosen (session, options, "rows");
  forget_chosen (session, options, "runs");
  for (guint i = 0; i < us_saved_count (rows); i++)
    {
      JsonObject *row = us_saved_object_at (rows, i);
      const char *name = us_saved_get_string (row, "name");

      json_object_set_object_member (us_saved_get_object (session->tests, "rows"), name,
                                     json_object_ref (row));
      json_object_set_array_member (us_saved_get_object (session->tests, "runs"), name,
                                    json_array_ref (rows));
    }
}

/* No stalls: in real suites, what needs one is nearly always a timeout that is long enough. */
static UsTestRequest
get_defaults (const UsOptions *options)
{
  return (UsTestRequest){ options, .max_time = DEFAULT_MAX_TIME,
                          .search = { .race_timeouts = US_DEFAULT_RACE_TIMEOUTS,
                                      .shard = { 0, 1 },
                                      .n_jobs = g_get_num_processors () } };
}

static gboolean
list (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsOptions) options = { 0 };
  UsTestRequest wanted = get_defaults (&options);
  g_autoptr (JsonArray) rows = NULL;
  UsPage page;

  if (!read_opening (session, request, &options, error)
      || (rows = us_session_list_tests (session, &wanted, request, error)) == NULL)
    return FALSE;
  page = us_request_add_page (request, "tests", us_saved_count (rows));
  for (guint i = page.first; i < page.end; i++)
    json_array_add_object_element (page.items, us_test_row_publish (us_saved_object_at (rows, i)));
  us_json_take (request->reply, "text",
                g_strdup_printf (ngettext ("%'u test", "%'u tests", us_saved_count (rows)),
                                 us_saved_count (rows)));
  keep (session, &options, NULL);
  return TRUE;
}

/* Before the tests, so that they are not run in vain. */
static gboolean
make_folder (const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  return g_mkdir_with_parents (path, 0777) == 0
         || us_refuse (error, _ ("Cannot make the folder “%s”: %s"), shown, g_strerror (errno));
}

static gboolean
prepare_report (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (path);

  if (!make_folder (folder, error))
    return FALSE;
  if (*path == '\0'
      || (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR)))
    return us_refuse (error, _ ("Cannot write the results to “%s”: it is not an ordinary file."),
                      shown);
  return TRUE;
}

/* Otherwise a job that was meant to search would pass without doing so. */
static gboolean
check_unexplored (UsRequest *request, GError **error)
{
  static const char *const names[] = { "time",          "runs",   "stalls",
                                       "race-timeouts", "faults", "max-faults" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (us_request_get_option (request, names[i]) != NULL)
      return us_refuse (error, _ ("--%s is an option of the search. Add --explore."), names[i]);
  return TRUE;
}

static gboolean
run (UsSession *session, UsRequest *request, GError **error)
{
  const char *junit = us_request_get_option (request, "junit");
  const char *max_time = us_request_get_option (request, "max-time");
  g_auto (UsOptions) options = { 0 };
  UsTestRequest wanted = get_defaults (&options);
  g_autoptr (JsonArray) rows = NULL;

  wanted.explores = us_request_get_option (request, "explore") != NULL;
  wanted.failures_folder = us_request_get_option (request, "save-failures");
  if (!us_explore_options_parse (&wanted.search, request, error)
      || (max_time != NULL && !us_parse_seconds (max_time, &wanted.max_time, error))
      || (!wanted.explores && !check_unexplored (request, error))
      || !read_opening (session, request, &options, error)
      || (junit != NULL && !prepare_report (junit, error))
      || (wanted.failures_folder != NULL && !make_folder (wanted.failures_folder, error)))
    return FALSE;
  if (wanted.search.max_time == 0 && wanted.search.max_runs == 0)
    wanted.search.max_time = DEFAULT_TIME;
  if ((rows = us_session_test (session, &wanted, request, error)) == NULL)
    return FALSE;
  us_test_results_write (rows, request);
  keep (session, &options, rows);
  return junit == NULL || us_junit_write (rows, junit, error);
}

static int
compare_units (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (us_saved_get_string (json_node_get_object ((JsonNode *)a), "unit"),
                    us_saved_get_string (json_node_get_object ((JsonNode *)b), "unit"));
}

static gboolean
export_results (UsSession *session, UsRequest *request, GError **error)
{
  const char *path = us_request_get_word (request, 0);
  g_autofree char *shown = g_filename_display_basename (path);
  JsonObject *kept = us_saved_get_object (session->tests, "rows");
  g_autoptr (JsonArray) rows = json_array_new ();
  g_autoptr (GList) nodes = NULL;

  if (kept == NULL || json_object_get_size (kept) == 0)
    return us_refuse (error, _ ("No tests have been run."));
  nodes = g_list_sort (json_object_get_values (kept), compare_units);
  for (GList *node = nodes; node != NULL; node = node->next)
    json_array_add_element (rows, json_node_copy (node->data));
  if (!prepare_report (path, error) || !us_junit_write (rows, path, error))
    return FALSE;
  us_json_take (request->reply, "text",
                g_strdup_printf (ngettext ("Wrote %'u result to “%s”", "Wrote %'u results to “%s”",
                                           us_saved_count (rows)),
                                 us_saved_count (rows), shown));
  return TRUE;
}

/* It is made in a session of its own, so that this one stays as it is if that fails. */
static JsonObject *
repeat_failure (UsSession *session, UsOptions *options, JsonObject *row, GError **error)
{
  g_autoptr (UsSession) scratch = us_session_new (&session->client);
  g_autoptr (JsonObject) test =
      us_test_row_with_earlier (us_saved_get_array (us_saved_get_object (session->tests, "runs"),
                                                    us_saved_get_string (row, "name")),
                                row);

  if (!us_session_open_for_tests (scratch, options, options->framework, error)
      || !us_session_repeat_test (scratch, test, FALSE, error))
    return NULL;
  options->call = g_strdup (scratch->program->call);
  return us_saving_capture_world (scratch->world, error);
}

static gboolean
open_failure (UsSession *session, UsRequest *request, UsOptions *options, JsonObject *row,
              GError **error)
{
  g_autoptr (JsonObject) run = NULL;
  g_autoptr (JsonObject) roll = NULL;
  g_autofree char *summary = NULL;
  UsProgram *program;
  gboolean is_whole;

  options->framework = g_strdup (us_saved_get_string (row, "framework"));
  options->call = g_strdup (us_saved_get_string (row, "call"));
  g_free (options->linger);
  options->linger = g_strdup ("0");
  run = options->call != NULL ? json_object_ref (us_saved_get_object (row, "run"))
                              : repeat_failure (session, options, row, error);
  if (run == NULL || (program = us_program_new (options, error)) == NULL)
    return FALSE;
  program->call = g_strdup (options->call);
  program->options.tests =
      g_strdupv ((char *[]){ (char *)us_saved_get_string (row, "name"), NULL });
  if (!us_saving_open_run (session, request, program, run, &is_whole, error))
    return FALSE;
  summary = g_strdup_printf (_ ("%s failed: %s\n"), us_saved_get_string (row, "name"),
                             us_saved_get_string (row, "reason"));
  roll = us_dispatch (session, "roll failure");
  us_json_take (request->reply, "summary", g_steal_pointer (&summary));
  if (json_object_has_member (row, "why"))
    us_request_add_notice (request, us_saved_get_string (row, "why"));
  json_object_set_int_member (request->reply, "process", us_saved_get_int (roll, "process", 0));
  return TRUE;
}

static gboolean
open_test (UsSession *session, UsRequest *request, GError **error)
{
  const char *name = us_request_get_word (request, 0);
  JsonObject *row = us_saved_get_object (us_saved_get_object (session->tests, "rows"), name);
  g_auto (UsOptions) options = { 0 };
  gboolean opened;

  if (session->tests == NULL)
    return us_refuse (error, _ ("No tests have been listed or run."));
  if (!parse_kept (session, &options, error))
    return FALSE;
  if (us_test_row_is (row, "failed"))
    opened = open_failure (session, request, &options, row, error);
  else
    {
      options.tests = g_strdupv ((char *[]){ (char *)name, NULL });
      opened = us_session_open (session, request, &options, NULL, error);
    }
  us_program_make_current (session->program);
  if (!opened)
    return FALSE;
  us_session_leave_lesson (session);
  us_json_take (request->reply, "command", us_options_to_command (&options));
  return us_status_show (session, request, error);
}

const UsCommand us_test_commands[] = {
  { "test list", "[PATH…]", N_ ("List a project’s tests"), list, .flags = US_COMMAND_STANDALONE },
  { "test run",
    "[--explore] [--time=SECONDS] [--runs=N] [--stalls=N] [--race-timeouts=MS] [--jobs=N] "
    "[--faults=KINDS] [--max-faults=N] [--max-time=SECONDS] [--shard=K/N] [--junit=FILE] "
    "[--save-failures=DIR] [PATH…]",
    N_ ("Run them, and with --explore search each for a failure"), run,
    .flags = US_COMMAND_STANDALONE },
  { "test export", "FILE", N_ ("Write each test’s latest result as JUnit XML"), export_results,
    .flags = US_COMMAND_STANDALONE },
  { "test open", "NAME", N_ ("Open a test’s run, at its failure if it had one"), open_test,
    .flags = US_COMMAND_STANDALONE },
  { "test job", "TEXT", N_ ("For the workers of “test run” only"), us_test_job_do,
    .flags = US_COMMAND_STANDALONE },
  { NULL },
};
