#include "us-test-table.h"

typedef struct
{
  UsTestItem *listed;
  GPtrArray *results;
} Test;

struct _UsTestTable
{
  GPtrArray *tests;
  GHashTable *by_name; /* of Test, which lends its name */
  GHashTable *places;  /* by a result's name, which it lends: its index in its test's results */
};

static void
free_test (gpointer data)
{
  Test *test = data;

  g_object_unref (test->listed);
  g_ptr_array_unref (test->results);
  g_free (test);
}

static Test *
add_test (UsTestTable *self, UsTestItem *listed)
{
  Test *test = g_new (Test, 1);

  *test = (Test){ g_object_ref (listed), g_ptr_array_new_with_free_func (g_object_unref) };
  g_ptr_array_add (self->tests, test);
  g_hash_table_insert (self->by_name, (gpointer)listed->name, test);
  return test;
}

UsTestTable *
us_test_table_new (UsTestsReply *listed)
{
  UsTestTable *self = g_new (UsTestTable, 1);

  self->tests = g_ptr_array_new_with_free_func (free_test);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->places = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < listed->tests.length; i++)
    add_test (self, listed->tests.items[i]);
  return self;
}

void
us_test_table_free (UsTestTable *self)
{
  g_hash_table_unref (self->places);
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->tests);
  g_free (self);
}

void
us_test_table_forget (UsTestTable *self, const char *name)
{
  for (guint i = 0; i < self->tests->len; i++)
    {
      Test *test = g_ptr_array_index (self->tests, i);

      if (name != NULL && !g_str_equal (name, test->listed->name)
          && !g_str_equal (name, test->listed->unit))
        continue;
      for (guint j = 0; j < test->results->len; j++)
        g_hash_table_remove (self->places, ((UsTestItem *)test->results->pdata[j])->name);
      g_ptr_array_set_size (test->results, 0);
    }
}

/* A generator's tests are named after it, each part after a slash. */
static Test *
find_test (UsTestTable *self, const char *name)
{
  g_autofree char *start = g_strdup (name);
  Test *test;
  char *slash;

  while ((test = g_hash_table_lookup (self->by_name, start)) == NULL
         && (slash = strrchr (start, '/')) != NULL)
    *slash = '\0';
  return test;
}

void
us_test_table_add (UsTestTable *self, UsTestItem *result)
{
  Test *test = find_test (self, result->name);
  gpointer place;
  guint index;

  if (test == NULL)
    test = add_test (self, result);
  index = g_hash_table_steal_extended (self->places, result->name, NULL, &place)
              ? GPOINTER_TO_UINT (place)
              : test->results->len;
  if (index == test->results->len)
    g_ptr_array_add (test->results, g_object_ref (result));
  else
    g_set_object ((UsTestItem **)&test->results->pdata[index], result);
  g_hash_table_insert (self->places, (gpointer)result->name, GUINT_TO_POINTER (index));
}

gboolean
us_test_item_has_failed (UsTestItem *self)
{
  return g_str_equal (self->result, "failed");
}

static UsTestItem *
new_heading (const char *unit)
{
  g_autoptr (JsonObject) json = json_object_new ();

  json_object_set_string_member (json, "name", unit);
  json_object_set_string_member (json, "unit", unit);
  return us_reply_new (us_test_item_get_type (), json);
}

GPtrArray *
us_test_table_list_rows (UsTestTable *self, gboolean only_failed, const char *text)
{
  GPtrArray *rows = g_ptr_array_new_with_free_func (g_object_unref);
  const char *unit = NULL;

  for (guint i = 0; i < self->tests->len; i++)
    {
      Test *test = g_ptr_array_index (self->tests, i);

      for (guint j = 0; j < MAX (test->results->len, 1); j++)
        {
          UsTestItem *row = test->results->len > 0 ? test->results->pdata[j] : test->listed;

          if ((only_failed && !us_test_item_has_failed (row)) || strstr (row->name, text) == NULL)
            continue;
          if (g_strcmp0 (unit, row->unit) != 0)
            g_ptr_array_add (rows, new_heading (row->unit));
          unit = row->unit;
          g_ptr_array_add (rows, g_object_ref (row));
        }
    }
  return rows;
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return (int)(*(UsTestItem *const *)a)->rank - (int)(*(UsTestItem *const *)b)->rank;
}

GPtrArray *
us_test_table_list_failures (UsTestTable *self)
{
  GPtrArray *failures = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < self->tests->len; i++)
    {
      GPtrArray *results = ((Test *)g_ptr_array_index (self->tests, i))->results;

      for (guint j = 0; j < results->len; j++)
        if (us_test_item_has_failed (results->pdata[j]))
          g_ptr_array_add (failures, g_object_ref (results->pdata[j]));
    }
  g_ptr_array_sort (failures, compare_ranks);
  return failures;
}
