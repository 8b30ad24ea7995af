#include "us-test-plan.h"

#include "us-program-tests.h"
#include "us-saved-json.h"
#include "us-test-pool.h"
#include "us-test-results.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  UsSession *session;
  const UsTestRequest *wanted;
  UsRequest *request;
  UsTestPool *pool;
  GPtrArray *units;
  GHashTable *notices;
  GStrv chosen;  /* (nullable): by --test */
  GError *error; /* the project does not open */
  guint n_done;
  guint n_total;
  gboolean is_exploring;
} Plan;

typedef struct
{
  Plan *plan;
  const UsFramework *framework;
  char *name;
  JsonArray *listed; /* those that are wanted */
  JsonArray *rows;
  GHashTable *by_name; /* the same rows */
  char *at;            /* (nullable): the test or the fixture that began last */
  guint n_earlier;     /* rows, when its present job began */
} Unit;

static void
unit_free (gpointer data)
{
  Unit *unit = data;

  g_hash_table_unref (unit->by_name);
  json_array_unref (unit->rows);
  json_array_unref (unit->listed);
  g_free (unit->at);
  g_free (unit->name);
  g_free (unit);
}

static void
plan_clear (Plan *self)
{
  us_test_pool_free (self->pool);
  g_ptr_array_unref (self->units);
  g_hash_table_unref (self->notices);
  g_strfreev (self->chosen);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, plan_clear)

static Plan
plan_new (UsSession *session, const UsTestRequest *wanted, UsRequest *request)
{
  return (Plan){ session,
                 wanted,
                 request,
                 us_test_pool_new (session, wanted->search.n_jobs),
                 g_ptr_array_new_with_free_func (unit_free),
                 g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                 g_strdupv (wanted->opening->tests) };
}

static const char *
name_at (JsonArray *rows, guint index)
{
  return us_saved_get_string (us_saved_object_at (rows, index), "name");
}

static JsonObject *
create_job (const Plan *self, const char *kind, const UsFramework *framework, const char *unit)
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

/* Returns: whether @news is a job's reply. */
static gboolean
take_reply (Plan *self, JsonObject *news)
{
  const char *notice = us_saved_get_string (news, "notice");

  if (notice != NULL && g_hash_table_add (self->notices, g_strdup (notice)))
    us_request_add_notice (self->request, notice);
  return json_object_has_member (news, "ok");
}

static gboolean
is_paused (const Plan *self)
{
  return self->session->client.is_paused (self->session->client.data);
}

static gboolean
work (Plan *self, GError **error)
{
  if (!us_test_pool_run (self->pool, error))
    return FALSE;
  if (is_paused (self))
    json_object_set_string_member (self->request->reply, "stopped", "paused");
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

/* Results */

static void
report (Plan *self, JsonObject *row)
{
  JsonObject *progress = json_object_new ();

  self->n_total = MAX (self->n_total, ++self->n_done);
  json_object_set_object_member (progress, "test", us_test_row_publish (row));
  json_object_set_int_member (progress, "done", self->n_done);
  json_object_set_int_member (progress, "total", self->n_total);
  if (self->is_exploring)
    json_object_set_boolean_member (progress, "exploring", TRUE);
  self->session->client.report (progress, self->session->client.data);
}

static void
copy_member (JsonObject *from, const char *name, JsonNode *value, gpointer to)
{
  json_object_set_member (to, name, json_node_copy (value));
}

/* Returns: (nullable): the listed test that @name is, or comes from. */
static JsonObject *
find_listed (const Unit *unit, const char *name)
{
  for (guint i = 0; i < us_saved_count (unit->listed); i++)
    if (us_test_name_is_below (name, name_at (unit->listed, i)))
      return us_saved_object_at (unit->listed, i);
  return NULL;
}

/* A test that is repeated has one row, which tells of its first failure. */
static void
add_row (Unit *unit, JsonObject *row)
{
  const char *name = us_saved_get_string (row, "name");
  JsonObject *known = g_hash_table_lookup (unit->by_name, name);
  JsonObject *listed = find_listed (unit, name);
  JsonObject *kept;

  if (known != NULL && (us_test_row_is (known, "failed") || !us_test_row_is (row, "failed")))
    return;
  kept = known != NULL ? known : us_json_append (unit->rows);
  if (listed != NULL)
    json_object_foreach_member (listed, copy_member, kept);
  json_object_foreach_member (row, copy_member, kept);
  g_hash_table_insert (unit->by_name, g_strdup (name), kept);
  unit->plan->n_done -= known != NULL;
  unit->plan->n_total += known == NULL
                         && g_strcmp0 (us_saved_get_string (listed, "name"), name) != 0
                         && !g_str_has_suffix (name, "/1");
  report (unit->plan, kept);
}

/* For a test that @reply says could not be run to its end. */
static void
add_problem (Unit *unit, const char *name, JsonObject *reply)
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
  add_row (unit, row);
}

static JsonArray *
collect (const Plan *self, gboolean with_listed)
{
  JsonArray *all = json_array_new ();

  for (guint i = 0; i < self->units->len; i++)
    {
      const Unit *unit = self->units->pdata[i];
      JsonArray *rows = with_listed && us_saved_count (unit->rows) == 0 ? unit->listed : unit->rows;

      for (guint k = 0; k < us_saved_count (rows); k++)
        json_array_add_object_element (all, json_object_ref (us_saved_object_at (rows, k)));
    }
  return all;
}

/* Listing */

static gboolean
is_wanted (const Plan *self, const char *name)
{
  char **chosen = self->chosen;

  for (char **other = chosen; other != NULL && *other != NULL; other++)
    if (us_test_name_is_below (name, *other) || us_test_name_is_below (*other, name))
      return TRUE;
  return chosen == NULL;
}

static void
on_units (JsonObject *job, JsonObject *news, gpointer data)
{
  Plan *self = data;
  JsonArray *names = us_saved_get_array (news, "units");
  const UsFramework *framework = us_frameworks;

  while (!g_str_equal (framework->name, us_saved_get_string (job, "framework")))
    framework++;
  if (take_reply (self, news) && names == NULL && self->error == NULL)
    us_refuse (&self->error, "%s", us_saved_get_string (news, "error"));
  for (guint i = 0; i < us_saved_count (names); i++)
    {
      Unit unit = { self,
                    framework,
                    g_strdup (us_saved_string_at (names, i)),
                    json_array_new (),
                    json_array_new (),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

      g_ptr_array_add (self->units, g_memdup2 (&unit, sizeof unit));
    }
}

static int
compare_units (gconstpointer a, gconstpointer b)
{
  const Unit *left = *(Unit *const *)a;
  const Unit *right = *(Unit *const *)b;

  return left->framework != right->framework ? (left->framework < right->framework ? 1 : -1)
                                             : strcmp (left->name, right->name);
}

static void
on_listed (JsonObject *job, JsonObject *news, gpointer data)
{
  Unit *unit = data;

  if (!take_reply (unit->plan, news))
    return;
  if (!json_object_has_member (news, "tests"))
    add_problem (unit, unit->name, news);
  else
    {
      json_array_unref (unit->listed);
      unit->listed = json_array_ref (us_saved_get_array (news, "tests"));
    }
}

static gboolean
check_name (const Plan *self, const char *name, GError **error)
{
  g_autoptr (JsonArray) rows = collect (self, TRUE);
  g_autoptr (GPtrArray) known = g_ptr_array_new ();

  for (guint i = 0; i < us_saved_count (rows); i++)
    {
      if (us_test_name_is_below (name, name_at (rows, i))
          || us_test_name_is_below (name_at (rows, i), name))
        return TRUE;
      g_ptr_array_add (known, (char *)name_at (rows, i));
    }
  return us_refuse_test_name (name, known, error);
}

static gboolean
check_names (const Plan *self, GError **error)
{
  for (char **name = self->chosen; name != NULL && *name != NULL; name++)
    if (!check_name (self, *name, error))
      return FALSE;
  return TRUE;
}

static gboolean
list_units (Plan *self, gboolean wanted, GError **error)
{
  for (guint i = 0; i < self->units->len; i++)
    {
      Unit *unit = self->units->pdata[i];

      if (is_wanted (self, unit->name) == wanted)
        us_test_pool_add (self->pool, create_job (self, "list", unit->framework, unit->name),
                          on_listed, unit);
    }
  return work (self, error);
}

static gboolean
expand_files (Plan *self, GError **error)
{
  g_autoptr (JsonArray) rows = NULL;
  g_auto (GStrv) given = NULL;
  gboolean has_file = FALSE;

  for (char **name = self->chosen; name != NULL && *name != NULL; name++)
    has_file |= us_test_name_is_file (*name);
  if (!has_file)
    return TRUE;
  given = g_steal_pointer (&self->chosen);
  if (!list_units (self, TRUE, error))
    return FALSE;
  rows = collect (self, TRUE);
  self->chosen = us_test_names_expand (given, rows);
  return TRUE;
}

static gboolean
list (Plan *self, GError **error)
{
  for (const UsFramework *framework = us_frameworks; framework->name != NULL; framework++)
    if (us_framework_suits (framework, self->wanted->opening->paths))
      us_test_pool_add (self->pool, create_job (self, "units", framework, NULL), on_units, self);
  if (!work (self, error))
    return FALSE;
  g_ptr_array_sort (self->units, compare_units);
  if (!expand_files (self, error) || !list_units (self, TRUE, error))
    return FALSE;

  /* The other units are compiled only to make a suggestion. */
  if (!is_paused (self) && !check_names (self, NULL))
    return list_units (self, FALSE, error) && check_names (self, error);
  for (guint i = 0; i < self->units->len; i++)
    {
      Unit *unit = self->units->pdata[i];

      for (guint k = us_saved_count (unit->listed); k-- > 0;)
        if (!is_wanted (self, name_at (unit->listed, k)))
          json_array_remove_element (unit->listed, k);
    }
  return TRUE;
}

JsonArray *
us_session_list_tests (UsSession *session, const UsTestRequest *wanted, UsRequest *request,
                       GError **error)
{
  g_auto (Plan) self = plan_new (session, wanted, request);

  return list (&self, error) ? collect (&self, TRUE) : NULL;
}

/* Running */

static void on_ran (JsonObject *job, JsonObject *news, gpointer data);

static void
add_run (Unit *unit)
{
  JsonObject *job = create_job (unit->plan, "run", unit->framework, unit->name);
  char **chosen = unit->plan->chosen;
  JsonArray *only = json_array_new ();
  JsonArray *skip = json_array_new ();

  for (char **name = chosen; name != NULL && *name != NULL; name++)
    if (us_test_name_is_below (*name, unit->name))
      json_array_add_string_element (only, *name);
  for (guint i = 0; i < us_saved_count (unit->rows); i++)
    json_array_add_string_element (skip, name_at (unit->rows, i));
  json_object_set_array_member (job, "only", only);
  json_object_set_array_member (job, "skip", skip);
  unit->n_earlier = us_saved_count (unit->rows);
  g_clear_pointer (&unit->at, g_free);
  us_test_pool_add (unit->plan->pool, job, on_ran, unit);
}

static gboolean
has_row_below (const Unit *unit, const char *name)
{
  for (guint i = 0; i < us_saved_count (unit->rows); i++)
    if (us_test_name_is_below (name_at (unit->rows, i), name))
      return TRUE;
  return FALSE;
}

/* It is the test that was running, or all that wait for the fixture that was. */
static void
blame (Unit *unit, const char *at, JsonObject *reply)
{
  for (guint i = 0; i < us_saved_count (unit->listed); i++)
    if (us_test_name_is_below (name_at (unit->listed, i), at)
        && !has_row_below (unit, name_at (unit->listed, i)))
      add_problem (unit, name_at (unit->listed, i), reply);
  if (!has_row_below (unit, at))
    add_problem (unit, at, reply);
}

/* After a stop the unit goes on in a new run, without the tests that have a result. */
static void
on_ran (JsonObject *job, JsonObject *news, gpointer data)
{
  Unit *unit = data;

  if (json_object_has_member (news, "at"))
    {
      g_free (unit->at);
      unit->at = g_strdup (us_saved_get_string (news, "at"));
    }
  if (json_object_has_member (news, "test"))
    add_row (unit, us_saved_get_object (news, "test"));
  if (!take_reply (unit->plan, news) || !json_object_has_member (news, "error"))
    return;

  /* The history of the earlier tests may be what used up the memory. */
  if (!json_object_has_member (news, "exhausted") || us_saved_count (unit->rows) == unit->n_earlier)
    blame (unit, unit->at != NULL ? unit->at : unit->name, news);
  if (us_saved_count (unit->rows) > unit->n_earlier)
    add_run (unit);
  else
    {
      /* A clean-up stands in the way of the rest. */
      g_autofree char *name =
          g_strconcat (unit->at != NULL ? unit->at : unit->name, "/cleanup", NULL);

      if (unit->at != NULL && strchr (unit->at, ':') != NULL)
        add_problem (unit, name, news);
      blame (unit, unit->name, news);
    }
}

/* Single tests */

JsonObject *
us_test_row_with_earlier (JsonArray *rows, JsonObject *row)
{
  JsonObject *copy = json_object_new ();
  JsonArray *earlier = json_array_new ();

  json_object_foreach_member (row, copy_member, copy);
  for (guint i = 0; i < us_saved_count (rows) && us_saved_object_at (rows, i) != row; i++)
    if (us_test_name_is_below (name_at (rows, i), us_saved_get_string (row, "unit"))
        && !json_object_has_member (us_saved_object_at (rows, i), "cut_short"))
      json_array_add_string_element (earlier, name_at (rows, i));
  json_object_set_array_member (copy, "earlier", earlier);
  return copy;
}

static void
on_revisited (JsonObject *job, JsonObject *news, gpointer data)
{
  Unit *unit = data;
  const char *name = us_saved_get_string (us_saved_get_object (job, "test"), "name");
  JsonObject *row = g_hash_table_lookup (unit->by_name, name);

  if (!take_reply (unit->plan, news))
    return;
  if (json_object_has_member (news, "found"))
    json_object_foreach_member (us_saved_get_object (news, "found"), copy_member, row);
  us_json_take (row, "note", g_strdup (us_saved_get_string (news, "error")));
  if (g_str_equal (us_saved_get_string (job, "kind"), "search"))
    report (unit->plan, row);
}

static void
revisit (Unit *unit, JsonObject *row)
{
  const UsTestRequest *wanted = unit->plan->wanted;
  gboolean searches = wanted->explores && us_test_row_is (row, "passed");
  UsExploreOptions search = wanted->search;
  JsonObject *job;

  if (searches)
    {
      json_object_set_int_member (row, "runs", 1);
      json_object_set_boolean_member (row, "complete", json_object_has_member (row, "sequential"));
    }
  if (searches ? json_object_has_member (row, "sequential")
               : wanted->failures_folder == NULL || !us_test_row_is (row, "failed"))
    return;
  job = create_job (unit->plan, searches ? "search" : "save", unit->framework, unit->name);
  search.shard = (UsShard){ 0, 1 };
  search.n_jobs = 1;
  us_json_take (job, "search", us_explore_options_to_arguments (&search));
  if (wanted->failures_folder != NULL)
    us_json_take (job, "folder", g_strescape (wanted->failures_folder, NULL));
  json_object_set_object_member (job, "test", us_test_row_with_earlier (unit->rows, row));
  unit->plan->n_total += searches;
  us_test_pool_add (unit->plan->pool, job, on_revisited, unit);
}

/* A search is dealt out test by test, so each shard makes all the plain runs. */
JsonArray *
us_session_test (UsSession *session, const UsTestRequest *wanted, UsRequest *request,
                 GError **error)
{
  g_auto (Plan) self = plan_new (session, wanted, request);
  g_autoptr (JsonArray) mine = json_array_new ();
  UsShard shard = wanted->search.shard;
  guint n_dealt = 0;

  if (!list (&self, error))
    return NULL;
  for (guint i = 0; i < self.units->len; i++)
    {
      Unit *unit = self.units->pdata[i];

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
  if (!work (&self, error))
    return NULL;

  self.n_done = self.n_total = 0;
  self.is_exploring = TRUE;
  for (guint i = 0; i < self.units->len; i++)
    for (guint k = 0; k < us_saved_count (((Unit *)self.units->pdata[i])->rows); k++)
      {
        JsonObject *row = us_saved_object_at (((Unit *)self.units->pdata[i])->rows, k);

        if (wanted->explores && n_dealt++ % shard.count != shard.index)
          continue;
        json_array_add_object_element (mine, json_object_ref (row));
        revisit (self.units->pdata[i], row);
      }
  if (n_dealt == 0 && !is_paused (&self))
    us_refuse (error, _ ("There are no tests in “%s”."), wanted->opening->paths[0]);
  else if (json_array_get_length (mine) == 0 && shard.count == 1 && !is_paused (&self))
    us_refuse (error, _ ("There are no tests in what the generators yield."));
  else if (work (&self, error))
    return g_steal_pointer (&mine);
  return NULL;
}
