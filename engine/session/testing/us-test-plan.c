/* The state of a plan: its jobs, and the rows that they bring. */
#include "us-saved-json.h"
#include "us-test-plan-private.h"
#include "us-test-results.h"

static void
unit_free (gpointer data)
{
  UsTestUnit *unit = data;

  g_hash_table_unref (unit->by_name);
  g_hash_table_unref (unit->listed_by_name);
  json_array_unref (unit->rows);
  json_array_unref (unit->listed);
  g_free (unit->at);
  g_free (unit->name);
  g_free (unit);
}

void
us_test_plan_clear (UsTestPlan *self)
{
  us_test_pool_free (self->pool);
  g_ptr_array_unref (self->units);
  g_hash_table_unref (self->notices);
  g_strfreev (self->chosen);
  g_clear_error (&self->error);
}

UsTestPlan
us_test_plan_new (UsSession *session, const UsTestRequest *wanted, UsRequest *request)
{
  return (UsTestPlan){ session,
                       wanted,
                       request,
                       us_test_pool_new (session, wanted->search.n_jobs),
                       g_ptr_array_new_with_free_func (unit_free),
                       g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                       g_strdupv (wanted->opening->tests) };
}

const char *
us_test_rows_get_name (JsonArray *rows, guint index)
{
  return us_saved_get_string (us_saved_object_at (rows, index), "name");
}

JsonObject *
us_test_plan_create_job (const UsTestPlan *self, const char *kind, const UsFramework *framework,
                         const char *unit)
{
  JsonObject *job = json_object_new ();
  g_autofree char *command = us_options_to_command (self->wanted->opening);

  json_object_set_string_member (job, "kind", kind);

  /* A path need not be UTF-8. */
  us_json_take (job, "open", g_strescape (command + strlen ("open"), NULL));
  json_object_set_string_member (job, "framework", framework->name);
  us_json_take (job, "unit", g_strdup (unit));
  return job;
}

gboolean
us_test_plan_take_reply (UsTestPlan *self, JsonObject *news)
{
  const char *notice = us_saved_get_string (news, "notice");

  if (notice != NULL && g_hash_table_add (self->notices, g_strdup (notice)))
    us_request_add_notice (self->request, notice);
  return json_object_has_member (news, "ok");
}

gboolean
us_test_plan_is_paused (const UsTestPlan *self)
{
  return self->session->client.is_paused (self->session->client.data);
}

gboolean
us_test_plan_work (UsTestPlan *self, GError **error)
{
  if (!us_test_pool_run (self->pool, error))
    return FALSE;
  if (us_test_plan_is_paused (self))
    json_object_set_string_member (self->request->reply, "stopped", "paused");
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

/* Results */

void
us_test_plan_report (UsTestPlan *self, JsonObject *row)
{
  JsonObject *progress = json_object_new ();

  self->n_done++;
  self->n_total = MAX (self->n_total, self->n_done);
  json_object_set_object_member (progress, "test", us_test_row_publish (row));
  json_object_set_int_member (progress, "done", self->n_done);
  json_object_set_int_member (progress, "total", self->n_total);
  if (self->is_exploring)
    json_object_set_boolean_member (progress, "exploring", TRUE);
  self->session->client.report (progress, self->session->client.data);
}

void
us_json_copy_member (JsonObject *from, const char *name, JsonNode *value, gpointer to)
{
  json_object_set_member (to, name, json_node_copy (value));
}

/* Returns: (nullable): the listed test that @name is, or comes from. */
static JsonObject *
find_listed (const UsTestUnit *unit, const char *name)
{
  g_autofree char *start = g_strdup (name);
  JsonObject *listed;
  char *slash;

  while ((listed = g_hash_table_lookup (unit->listed_by_name, start)) == NULL
         && (slash = strrchr (start, '/')) != NULL)
    *slash = '\0';
  return listed;
}

/* A test that is repeated has one row, which tells of its first failure. */
void
us_test_unit_add_row (UsTestUnit *unit, JsonObject *row)
{
  const char *name = us_saved_get_string (row, "name");
  JsonObject *known = g_hash_table_lookup (unit->by_name, name);
  JsonObject *listed = find_listed (unit, name);
  JsonObject *kept;

  if (known != NULL && (us_test_row_is (known, "failed") || !us_test_row_is (row, "failed")))
    return;
  kept = known != NULL ? known : us_json_append (unit->rows);
  if (listed != NULL)
    json_object_foreach_member (listed, us_json_copy_member, kept);
  json_object_foreach_member (row, us_json_copy_member, kept);
  g_hash_table_insert (unit->by_name, g_strdup (name), kept);
  unit->plan->n_done -= known != NULL;
  unit->plan->n_total += known == NULL
                         && g_strcmp0 (us_saved_get_string (listed, "name"), name) != 0
                         && !g_str_has_suffix (name, "/1");
  us_test_plan_report (unit->plan, kept);
}

/* For a test that @reply says could not be run to its end. */
void
us_test_unit_add_problem (UsTestUnit *unit, const char *name, JsonObject *reply)
{
  g_autoptr (JsonObject) row = json_object_new ();

  json_object_set_string_member (row, "name", name);
  json_object_set_string_member (row, "framework", unit->framework->name);
  json_object_set_string_member (row, "unit", unit->name);
  json_object_set_string_member (row, "entry", name);
  json_object_set_string_member (
      row, "result", json_object_has_member (reply, "unsupported") ? "unsupported" : "failed");
  json_object_set_boolean_member (row, "cut_short", TRUE);
  us_json_take (row, "reason", g_strdup (us_saved_get_string (reply, "error")));
  if (json_object_has_member (reply, "file"))
    us_json_set_place (row, us_saved_get_string (reply, "file"),
                       us_saved_get_int (reply, "line", 0));
  us_test_unit_add_row (unit, row);
}
