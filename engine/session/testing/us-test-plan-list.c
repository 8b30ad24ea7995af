/* Finding the units of a plan, and the tests that are wanted of each. */
#include "us-saved-json.h"
#include "us-test-plan-private.h"

static JsonArray *
collect (const UsTestPlan *self, gboolean with_listed)
{
  JsonArray *all = json_array_new ();

  for (guint i = 0; i < self->units->len; i++)
    {
      const UsTestUnit *unit = self->units->pdata[i];
      JsonArray *rows = with_listed && us_saved_count (unit->rows) == 0 ? unit->listed : unit->rows;

      for (guint k = 0; k < us_saved_count (rows); k++)
        json_array_add_object_element (all, json_object_ref (us_saved_object_at (rows, k)));
    }
  return all;
}

static gboolean
wants_unit (const UsTestPlan *self, const UsTestUnit *unit)
{
  for (char **name = self->chosen; name != NULL && *name != NULL; name++)
    if (us_test_name_is_below (*name, unit->name))
      return TRUE;
  return self->chosen == NULL;
}

static gboolean
wants_test (const UsTestPlan *self, JsonObject *row)
{
  for (char **name = self->chosen; name != NULL && *name != NULL; name++)
    if (us_test_name_chooses (*name, row))
      return TRUE;
  return self->chosen == NULL;
}

static void
on_units (JsonObject *job, JsonObject *news, gpointer data)
{
  UsTestPlan *self = data;
  JsonArray *names = us_saved_get_array (news, "units");
  const UsFramework *framework = us_frameworks;

  while (!g_str_equal (framework->name, us_saved_get_string (job, "framework")))
    framework++;
  if (us_test_plan_take_reply (self, news) && names == NULL && self->error == NULL)
    us_refuse (&self->error, "%s", us_saved_get_string (news, "error"));
  for (guint i = 0; i < us_saved_count (names); i++)
    {
      UsTestUnit unit = { self,
                          framework,
                          g_strdup (us_saved_string_at (names, i)),
                          json_array_new (),
                          g_hash_table_new (g_str_hash, g_str_equal),
                          json_array_new (),
                          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

      g_ptr_array_add (self->units, g_memdup2 (&unit, sizeof unit));
    }
}

static int
compare_units (gconstpointer a, gconstpointer b)
{
  const UsTestUnit *left = *(UsTestUnit *const *)a;
  const UsTestUnit *right = *(UsTestUnit *const *)b;

  return left->framework != right->framework ? (left->framework < right->framework ? 1 : -1)
                                             : strcmp (left->name, right->name);
}

static void
on_listed (JsonObject *job, JsonObject *news, gpointer data)
{
  UsTestUnit *unit = data;

  if (!us_test_plan_take_reply (unit->plan, news))
    return;
  if (!json_object_has_member (news, "tests"))
    us_test_unit_add_problem (unit, unit->name, news);
  else
    {
      json_array_unref (unit->listed);
      unit->listed = json_array_ref (us_saved_get_array (news, "tests"));
    }
}

static gboolean
check_names (const UsTestPlan *self, GError **error)
{
  g_autoptr (JsonArray) rows = collect (self, TRUE);

  for (char **name = self->chosen; name != NULL && *name != NULL; name++)
    if (!us_test_name_check (*name, rows, error))
      return FALSE;
  return TRUE;
}

static gboolean
list_units (UsTestPlan *self, gboolean wanted, GError **error)
{
  for (guint i = 0; i < self->units->len; i++)
    {
      UsTestUnit *unit = self->units->pdata[i];

      if (wants_unit (self, unit) == wanted)
        us_test_pool_add (self->pool,
                          us_test_plan_create_job (self, "list", unit->framework, unit->name),
                          on_listed, unit);
    }
  return us_test_plan_work (self, error);
}

static gboolean
expand_files (UsTestPlan *self, GError **error)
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

gboolean
us_test_plan_list (UsTestPlan *self, GError **error)
{
  for (const UsFramework *framework = us_frameworks; framework->name != NULL; framework++)
    if (us_framework_suits (framework, self->wanted->opening->paths))
      us_test_pool_add (self->pool, us_test_plan_create_job (self, "units", framework, NULL),
                        on_units, self);
  if (!us_test_plan_work (self, error))
    return FALSE;
  g_ptr_array_sort (self->units, compare_units);
  if (!expand_files (self, error) || !list_units (self, TRUE, error))
    return FALSE;

  /* The other units are compiled only to make a suggestion. */
  if (!us_test_plan_is_paused (self) && !check_names (self, NULL))
    return list_units (self, FALSE, error) && check_names (self, error);
  for (guint i = 0; i < self->units->len; i++)
    {
      UsTestUnit *unit = self->units->pdata[i];

      for (guint k = us_saved_count (unit->listed); k-- > 0;)
        if (!wants_test (self, us_saved_object_at (unit->listed, k)))
          json_array_remove_element (unit->listed, k);
        else
          g_hash_table_insert (unit->listed_by_name,
                               (gpointer)us_test_rows_get_name (unit->listed, k),
                               us_saved_object_at (unit->listed, k));
    }
  return TRUE;
}

JsonArray *
us_session_list_tests (UsSession *session, const UsTestRequest *wanted, UsRequest *request,
                       GError **error)
{
  g_auto (UsTestPlan) self = us_test_plan_new (session, wanted, request);

  return us_test_plan_list (&self, error) ? collect (&self, TRUE) : NULL;
}
