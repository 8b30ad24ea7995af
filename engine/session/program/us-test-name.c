#include "us-test-name.h"

#include "us-error.h"
#include "us-saved-json.h"

#include <glib/gi18n-lib.h>

gboolean
us_test_name_is_file (const char *name)
{
  return g_regex_match_simple ("^[^:]+\\.exs(:[0-9]{1,9})?$", name, G_REGEX_RAW, 0);
}

/* With a line, it is the last test that starts there or before. */
static void
add_tests_in_file (GStrvBuilder *names, const char *place, JsonArray *rows)
{
  g_autofree char *given = us_test_name_get_unit (place);
  g_autofree char *absolute = g_canonicalize_filename (given, NULL);
  g_autofree char *ending = g_strconcat ("/", given, NULL);
  gint64 line =
      place[strlen (given)] == ':' ? g_ascii_strtoll (place + strlen (given) + 1, NULL, 10) : 0;
  JsonObject *nearest = NULL;
  guint n_added = 0;

  for (guint i = 0; i < json_array_get_length (rows); i++)
    {
      JsonObject *row = json_array_get_object_element (rows, i);
      g_autofree char *file =
          g_canonicalize_filename (us_saved_get_string (row, "file") ?: ".", NULL);
      gint64 start = us_saved_get_int (row, "line", 0);

      if (!g_str_equal (file, absolute) && !g_str_has_suffix (file, ending))
        continue;
      if (line == 0)
        {
          g_strv_builder_add (names, us_saved_get_string (row, "unit"));
          n_added++;
        }
      else if (start <= line && start > us_saved_get_int (nearest, "line", 0))
        nearest = row;
    }
  if (n_added == 0)
    g_strv_builder_add (names, nearest != NULL ? us_saved_get_string (nearest, "name") : place);
}

GStrv
us_test_names_expand (char **names, JsonArray *rows)
{
  g_autoptr (GStrvBuilder) expanded = g_strv_builder_new ();

  for (; *names != NULL; names++)
    if (us_test_name_is_file (*names))
      add_tests_in_file (expanded, *names, rows);
    else
      g_strv_builder_add (expanded, *names);
  return g_strv_builder_end (expanded);
}

char *
us_test_name_get_unit (const char *name)
{
  return g_strndup (name, strcspn (name, ":"));
}

gboolean
us_test_name_is_below (const char *name, const char *above)
{
  return g_str_has_prefix (name, above) && strchr (":/", name[strlen (above)]) != NULL;
}

/* Levenshtein's. */
static guint
measure_distance (const char *a, const char *b)
{
  gsize length = strlen (b);
  g_autofree guint *row = g_new (guint, length + 1);

  for (gsize j = 0; j <= length; j++)
    row[j] = j;
  for (; *a != '\0'; a++)
    {
      guint diagonal = row[0]++;

      for (gsize j = 1; j <= length; j++)
        {
          guint replaced = diagonal + (*a != b[j - 1]);

          diagonal = row[j];
          row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length];
}

gboolean
us_refuse_test_name (const char *name, const GPtrArray *known, GError **error)
{
  const char *last = name + strlen (name);
  guint least = (strlen (name) + 2) / 3 + 1;
  g_autofree char *best = NULL;

  while (last > name && strchr (":/", last[-1]) == NULL)
    last--;
  for (guint i = 0; i < known->len; i++)
    {
      const char *whole = known->pdata[i];
      const char *part = whole;

      /* A unit or a group may be meant, and one may have been left out. */
      for (gsize end = 0; end == 0 || whole[end - 1] != '\0'; end++)
        if (strchr (":/", whole[end]) != NULL)
          {
            g_autofree char *other = g_strndup (whole, end);
            guint distance = MIN (measure_distance (name, other),
                                  measure_distance (last, other + (part - whole)) + 2);

            if (distance < least)
              {
                least = distance;
                g_free (best);
                best = g_steal_pointer (&other);
              }
            part = whole + end + 1;
          }
    }
  return best != NULL
             ? us_refuse (error, _ ("There is no test “%s”. Did you mean “%s”?"), name, best)
             : us_refuse (error, _ ("There is no test “%s”."), name);
}

/* A generator's tests are not known until it runs. Below another test are only its fixtures. */
gboolean
us_test_name_chooses (const char *name, JsonObject *row)
{
  static const char *const fixtures[] = { "/init_per_testcase", "/cleanup", NULL };
  const char *listed = us_saved_get_string (row, "name");

  return us_test_name_is_below (listed, name)
         || (us_test_name_is_below (name, listed)
             && (!json_object_has_member (row, "single")
                 || g_strv_contains (fixtures, name + strlen (listed))));
}

gboolean
us_test_name_check (const char *name, JsonArray *rows, GError **error)
{
  g_autoptr (GPtrArray) known = g_ptr_array_new ();

  for (guint i = 0; i < us_saved_count (rows); i++)
    {
      if (us_test_name_chooses (name, us_saved_object_at (rows, i)))
        return TRUE;
      g_ptr_array_add (known, (char *)us_saved_get_string (us_saved_object_at (rows, i), "name"));
    }
  return us_refuse_test_name (name, known, error);
}
