/* Running the units of a plan, and then searching or saving single tests. */
#include "us-saved-json.h"
#include "us-test-plan-private.h"
#include "us-test-results.h"

#include <glib/gi18n-lib.h>

#define CLEANUP "/cleanup"

static void on_ran (JsonObject *job, JsonObject *news, gpointer data);

static void
add_run (UsTestUnit *unit)
{
  JsonObject *job = us_test_plan_create_job (unit->plan, "run", unit->framework, unit->name);
  char **chosen = unit->plan->chosen;
  JsonArray *only = json_array_new ();
  JsonArray *skip = json_array_new ();

  for (char **name = chosen; name != NULL && *name != NULL; name++)
    if (us_test_name_is_below (*name, unit->name))
      json_array_add_string_element (only, *name);
  for (guint i = 0; i < us_saved_count (unit->rows); i++)
    {
      const char *name = us_test_rows_get_name (unit->rows, i);
      g_autofree char *done = g_strndup (
          name, strlen (name) - (g_str_has_suffix (name, CLEANUP) ? strlen (CLEANUP) : 0));

      json_array_add_string_element (skip, done);
    }
  json_object_set_array_member (job, "only", only);
  json_object_set_array_member (job, "skip", skip);
  json_object_set_int_member (job, "max_time", unit->plan->wanted->max_time);
  unit->n_earlier = us_saved_count (unit->rows);
  g_clear_pointer (&unit->at, g_free);
  us_test_pool_add (unit->plan->pool, job, on_ran, unit);
}

static gboolean
has_row_below (const UsTestUnit *unit, const char *name)
{
  for (guint i = 0; i < us_saved_count (unit->rows); i++)
    if (us_test_name_is_below (us_test_rows_get_name (unit->rows, i), name))
      return TRUE;
  return FALSE;
}

/* It is the test that was running, all that wait for the fixture that was, or a clean-up. */
static void
blame (UsTestUnit *unit, const char *at, JsonObject *reply)
{
  g_autofree char *cleanup = g_strconcat (at, CLEANUP, NULL);

  if (strchr (at, ':') != NULL && has_row_below (unit, at))
    us_test_unit_add_problem (unit, cleanup, reply);
  for (guint i = 0; i < us_saved_count (unit->listed); i++)
    if (us_test_name_is_below (us_test_rows_get_name (unit->listed, i), at)
        && !has_row_below (unit, us_test_rows_get_name (unit->listed, i)))
      us_test_unit_add_problem (unit, us_test_rows_get_name (unit->listed, i), reply);
  if (!has_row_below (unit, at))
    us_test_unit_add_problem (unit, at, reply);
}

/* After a stop the unit goes on in a new run, without the tests that have a result. */
static void
on_ran (JsonObject *job, JsonObject *news, gpointer data)
{
  UsTestUnit *unit = data;

  if (json_object_has_member (news, "at"))
    {
      g_free (unit->at);
      unit->at = g_strdup (us_saved_get_string (news, "at"));
    }
  if (json_object_has_member (news, "test"))
    us_test_unit_add_row (unit, us_saved_get_object (news, "test"));
  if (!us_test_plan_take_reply (unit->plan, news) || !json_object_has_member (news, "error"))
    return;

  /* The history of the earlier tests may be what used up the memory. */
  if (!json_object_has_member (news, "exhausted") || us_saved_count (unit->rows) == unit->n_earlier)
    blame (unit, unit->at != NULL ? unit->at : unit->name, news);
  if (us_saved_count (unit->rows) > unit->n_earlier)
    add_run (unit);
  else
    blame (unit, unit->name, news);
}

/* Single tests */

JsonObject *
us_test_row_with_earlier (JsonArray *rows, JsonObject *row)
{
  JsonObject *copy = json_object_new ();
  JsonArray *earlier = json_array_new ();

  json_object_foreach_member (row, us_json_copy_member, copy);
  for (guint i = 0; i < us_saved_count (rows) && us_saved_object_at (rows, i) != row; i++)
    if (us_test_name_is_below (us_test_rows_get_name (rows, i), us_saved_get_string (row, "unit"))
        && !json_object_has_member (us_saved_object_at (rows, i), "cut_short"))
      json_array_add_string_element (earlier, us_test_rows_get_name (rows, i));
  json_object_set_array_member (copy, "earlier", earlier);
  return copy;
}

static void
on_revisited (JsonObject *job, JsonObject *news, gpointer data)
{
  UsTestUnit *unit = data;
  const char *name = us_saved_get_string (us_saved_get_object (job, "test"), "name");
  JsonObject *row = g_hash_table_lookup (unit->by_name, name);

  if (!us_test_plan_take_reply (unit->plan, news))
    return;
  if (json_object_has_member (news, "found"))
    json_object_foreach_member (us_saved_get_object (news, "found"), us_json_copy_member, row);
  us_json_take (row, "note", g_strdup (us_saved_get_string (news, "error")));
  if (g_str_equal (us_saved_get_string (job, "kind"), "search"))
    us_test_plan_report (unit->plan, row);
}

static void
revisit (UsTestUnit *unit, JsonObject *row)
{
  const UsTestRequest *wanted = unit->plan->wanted;
  gboolean searches = wanted->explores && us_test_row_is (row, "passed");
  gboolean explains = wanted->explores && us_test_row_is (row, "failed")
                      && !json_object_has_member (row, "cut_short");
  UsExploreOptions search = wanted->search;
  JsonObject *job;

  if (searches)
    {
      json_object_set_int_member (row, "runs", 1);
      json_object_set_boolean_member (row, "complete", json_object_has_member (row, "sequential"));
    }
  unit->plan->n_total += searches || explains;
  if (searches && json_object_has_member (row, "sequential"))
    us_test_plan_report (unit->plan, row);
  if (searches ? json_object_has_member (row, "sequential")
               : !explains && (wanted->failures_folder == NULL || !us_test_row_is (row, "failed")))
    return;
  job = us_test_plan_create_job (unit->plan, searches || explains ? "search" : "save",
                                 unit->framework, unit->name);
  search.shard = (UsShard){ 0, 1 };
  search.n_jobs = 1;
  us_json_take (job, "search", us_explore_options_to_arguments (&search));
  if (wanted->failures_folder != NULL)
    us_json_take (job, "folder", g_strescape (wanted->failures_folder, NULL));
  json_object_set_object_member (job, "test", us_test_row_with_earlier (unit->rows, row));
  us_test_pool_add (unit->plan->pool, job, on_revisited, unit);
}

/* A search is dealt out test by test, so each shard makes all the plain runs. */
JsonArray *
us_session_test (UsSession *session, const UsTestRequest *wanted, UsRequest *request,
                 GError **error)
{
  g_auto (UsTestPlan) self = us_test_plan_new (session, wanted, request);
  g_autoptr (JsonArray) mine = json_array_new ();
  UsShard shard = wanted->search.shard;
  guint n_dealt = 0;

  if (!us_test_plan_list (&self, error))
    return NULL;
  for (guint i = 0; i < self.units->len; i++)
    {
      UsTestUnit *unit = self.units->pdata[i];

      if (us_saved_count (unit->listed) + us_saved_count (unit->rows) == 0)
        continue;
      if (!wanted->explores && n_dealt++ % shard.count != shard.index)
        {
          g_ptr_array_remove_index (self.units, i--);
          continue;
        }
      self.n_total += us_saved_count (unit->listed);
      if (us_saved_count (unit->listed) > 0)
        add_run (unit);
    }
  if (!us_test_plan_work (&self, error))
    return NULL;

  self.n_done = self.n_total = 0;
  self.is_exploring = TRUE;
  for (guint i = 0; i < self.units->len; i++)
    for (guint k = 0; k < us_saved_count (((UsTestUnit *)self.units->pdata[i])->rows); k++)
      {
        JsonObject *row = us_saved_object_at (((UsTestUnit *)self.units->pdata[i])->rows, k);

        if (wanted->explores && n_dealt++ % shard.count != shard.index)
          continue;
        json_array_add_object_element (mine, json_object_ref (row));
        revisit (self.units->pdata[i], row);
      }
  if (n_dealt == 0 && !us_test_plan_is_paused (&self))
    us_refuse (error, _ ("There are no tests in “%s”."), wanted->opening->paths[0]);
  else if (json_array_get_length (mine) == 0 && shard.count == 1 && !us_test_plan_is_paused (&self))
    us_refuse (error, _ ("There are no tests in what the generators yield."));
  else if (us_test_plan_work (&self, error))
    return g_steal_pointer (&mine);
  return NULL;
}
