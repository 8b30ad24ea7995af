#include "us-test-job.h"

#include "us-list.h"
#include "us-saved-json.h"
#include "us-saving.h"
#include "us-session-file.h"
#include "us-setups.h"
#include "us-test-results.h"
#include "us-test-run.h"

#include <glib/gi18n-lib.h>

#define MAX_FILE_STEM 200

/* CI systems refuse to keep a file with one of these in its name. */
#define UNPORTABLE "\"*<>?\\|"

gboolean us_session_is_test_worker;

static gboolean
open_project (UsSession *session, JsonObject *job, GError **error)
{
  const char *framework = us_saved_get_string (job, "framework");
  g_autofree char *arguments = g_strcompress (us_saved_get_string (job, "open"));
  g_auto (UsOptions) options = { 0 };

  if (session->program != NULL && session->program->framework != NULL
      && g_str_equal (session->program->framework->name, framework))
    return TRUE;
  return us_options_parse_arguments (&options, arguments, error)
         && us_session_open_for_tests (session, &options, framework, error);
}

static gboolean
list_units (UsSession *session, JsonObject *job, JsonObject *reply, GError **error)
{
  g_auto (UsTerm) units = us_program_list_units (session->program, error);
  JsonArray *names;

  if (units == US_NONE)
    return FALSE;
  json_object_set_array_member (reply, "units", names = json_array_new ());
  US_FOR_EACH (unit, units)
    json_array_add_string_element (names, us_atom_name (unit));
  return TRUE;
}

static gboolean
list_tests (UsSession *session, JsonObject *job, JsonObject *reply, GError **error)
{
  JsonArray *tests =
      us_program_list_tests (session->program, us_saved_get_string (job, "unit"), error);

  if (tests != NULL)
    json_object_set_array_member (reply, "tests", tests);
  return tests != NULL;
}

static gboolean
run_unit (UsSession *session, JsonObject *job, JsonObject *reply, GError **error)
{
  g_auto (GStrv) only = us_json_get_strings (job, "only");
  g_auto (GStrv) skip = us_json_get_strings (job, "skip");
  UsTestChoice choice = { only != NULL && *only != NULL ? only : NULL, NULL, skip };

  return us_session_start_tests (session, us_saved_get_string (job, "unit"), &choice, error)
         && us_session_run_tests (session, us_saved_get_int (job, "max_time", 0),
                                  session->client.report, session->client.data, error);
}

/* Where the plain stem could be another test's too, it ends in a hash of the name. */
static char *
make_file_stem (const char *name)
{
  g_autofree char *stem = g_strdup (name);
  const char *colon = strchr (name, ':');
  gboolean is_plain =
      strlen (name) <= MAX_FILE_STEM && (colon == NULL || strpbrk (colon + 1, ".:") == NULL);

  for (char *c = g_strdelimit (stem, ":/", '.'); *c != '\0'; c++)
    if (g_ascii_iscntrl (*c) || strchr (UNPORTABLE, *c) != NULL)
      {
        *c = '_';
        is_plain = FALSE;
      }
  if (is_plain)
    return g_steal_pointer (&stem);
  if (strlen (stem) > MAX_FILE_STEM)
    *g_utf8_find_prev_char (stem, stem + MAX_FILE_STEM) = '\0';
  return g_strdup_printf ("%s-%08x", stem, g_str_hash (name));
}

static gboolean
save_run (UsSession *session, JsonObject *job, JsonObject *found, GError **error)
{
  g_autofree char *folder = g_strcompress (us_saved_get_string (job, "folder"));
  const char *name = us_saved_get_string (us_saved_get_object (job, "test"), "name");
  g_autofree char *stem = make_file_stem (name);
  g_autofree char *path = NULL;
  g_auto (UsRequest) aside;

  us_request_init (&aside, "");
  path = g_strconcat (folder, "/", stem, US_SESSION_FILE_SUFFIX, NULL);
  if (!us_saving_write (session, &aside, path, error))
    return FALSE;
  us_json_take (found, "saved", g_steal_pointer (&path));
  return TRUE;
}

static JsonObject *
add_found (JsonObject *reply)
{
  json_object_set_object_member (reply, "found", json_object_new ());
  return json_object_get_object_member (reply, "found");
}

static gboolean
save_failure (UsSession *session, JsonObject *job, JsonObject *reply, GError **error)
{
  return us_session_repeat_test (session, us_saved_get_object (job, "test"), FALSE, error)
         && save_run (session, job, add_found (reply), error);
}

static gboolean
search (UsSession *session, JsonObject *job, JsonObject *reply, GError **error)
{
  JsonObject *found = add_found (reply);

  return us_test_search (session, job, found, error)
         && (!us_test_row_is (found, "failed") || !json_object_has_member (job, "folder")
             || save_run (session, job, found, error));
}

static gboolean
perform (UsSession *session, JsonObject *job, JsonObject *reply, GError **error)
{
  static const struct
  {
    const char *kind;
    gboolean (*perform) (UsSession *session, JsonObject *job, JsonObject *reply, GError **error);
  } kinds[] = {
    { "units", list_units },  { "list", list_tests }, { "run", run_unit },
    { "save", save_failure }, { "search", search },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (us_saved_get_string (job, "kind"), kinds[i].kind) == 0)
      return open_project (session, job, error) && kinds[i].perform (session, job, reply, error);
  return us_refuse (error, _ ("That is not a job."));
}

gboolean
us_test_job_do (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (JsonNode) job = json_from_string (request->text, NULL);
  g_autoptr (GError) fault = NULL;

  /* Only a worker may trust what it is given. */
  if (job == NULL || !us_session_is_test_worker)
    return us_refuse (error, _ ("That is not a job."));
  if (perform (session, json_node_get_object (job), request->reply, &fault))
    return TRUE;
  if (fault->domain == US_ERROR && fault->code != US_ERROR_REFUSED
      && fault->code != US_ERROR_SYNTAX)
    json_object_set_boolean_member (request->reply, "unsupported", TRUE);
  if (g_error_matches (fault, US_ERROR, US_ERROR_MEMORY))
    json_object_set_boolean_member (request->reply, "exhausted", TRUE);

  /* A module whose on_load failed would stop every later run of this program. Otherwise what was
   * compiled is kept, as each test of a module may stop in this way. */
  if (session->world == NULL || !us_world_prepare_modules (session->world, NULL))
    us_session_close (session);
  g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}
