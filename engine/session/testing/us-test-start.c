/* Making tests the entry of a session, and making the run of one again. */
#include "us-branches.h"
#include "us-events.h"
#include "us-opening.h"
#include "us-saved-json.h"
#include "us-test-report.h"
#include "us-test-run.h"

#include <glib/gi18n-lib.h>

gboolean
us_session_open_for_tests (UsSession *session, const UsOptions *options, const char *framework,
                           GError **error)
{
  UsOptions opening = *options;
  g_auto (UsRequest) aside;

  us_request_init (&aside, "");
  opening.framework = (char *)framework;
  opening.call = "true";
  opening.linger = "0";
  opening.tests = NULL;
  return us_session_open (session, &aside, &opening, NULL, error);
}

gboolean
us_session_start_tests (UsSession *session, const char *unit, const UsTestChoice *choice,
                        GError **error)
{
  UsProgram *program = session->program;

  us_session_set_world (session, us_program_create_world (program));
  us_branches_free (session->branches);
  session->branches = us_branches_new ();
  g_free (program->call);
  g_free (program->options.call);
  program->call = us_program_make_test_call (program, unit, choice);
  program->options.call = g_strdup (program->call);
  return us_program_start_at (program, US_NONE, 0, error);
}

/* Repeating */

typedef struct
{
  JsonObject *row;
  gboolean is_same;
  gboolean other_failed;
} Repetition;

static void
compare_result (JsonObject *news, gpointer data)
{
  Repetition *self = data;
  JsonObject *row = us_saved_get_object (news, "test");
  gboolean has_failed = g_strcmp0 (us_saved_get_string (row, "result"), "failed") == 0;

  if (g_strcmp0 (us_saved_get_string (row, "name"), us_saved_get_string (self->row, "name")) == 0)
    self->is_same |=
        has_failed && !self->other_failed
        && us_saved_get_int (row, "line", 0) == us_saved_get_int (self->row, "line", 0);
  else
    self->other_failed |= has_failed;
  json_object_unref (news);
}

static gboolean
has_begun_body (UsWorld *world)
{
  for (UsEventId id = us_world_get_history (world)->n_events; id-- > 0;)
    if (us_event_begins_search (us_event_get (world, id)))
      return TRUE;
  return FALSE;
}

gboolean
us_session_repeat_test (UsSession *session, JsonObject *row, gboolean searches, GError **error)
{
  const char *entry = us_saved_get_string (row, "entry");
  g_auto (GStrv) earlier = us_json_get_strings (row, "earlier");
  char **const contexts[] = { (char *[]){ NULL }, earlier };

  for (gsize i = 0; i < G_N_ELEMENTS (contexts) && contexts[i] != NULL; i++)
    {
      UsTestChoice choice = { (char *[]){ (char *)entry, NULL }, contexts[i], NULL, searches };
      Repetition repetition = { row };
      gboolean has_ended;

      if (!us_session_start_tests (session, us_saved_get_string (row, "unit"), &choice, error))
        return FALSE;
      has_ended = us_session_run_tests (session, 0, compare_result, &repetition, NULL);
      if (searches
              ? has_ended && us_world_find_failed_test (session->world) == US_NO_EVENT
                    && has_begun_body (session->world)
              : repetition.is_same || (!has_ended && json_object_has_member (row, "cut_short")))
        return TRUE;
    }
  return us_refuse (error,
                    _ ("“%s” does not have the same result when it is run by itself, nor after "
                       "the tests before it."),
                    us_saved_get_string (row, "name"));
}
