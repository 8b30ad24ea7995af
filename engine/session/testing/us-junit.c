/* Results as JUnit's XML, which CI systems show: a testsuite for each unit. */
#include "us-printable.h"
#include "us-saved-json.h"
#include "us-test-results.h"

#include <gio/gio.h>

/* XML cannot hold a control code, even escaped. */
static void
append_text (GString *out, const char *text)
{
  g_autofree char *printable = us_printable (text != NULL ? text : "");
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  g_string_append (out, escaped);
}

static void
append_attribute (GString *out, const char *name, const char *value)
{
  if (value == NULL)
    return;
  g_string_append_printf (out, " %s=\"", name);
  append_text (out, value);
  g_string_append_c (out, '"');
}

static void
append_time (GString *out, gint64 ms)
{
  g_string_append_printf (out, " time=\"%ld.%03ld\"", (glong)(ms / 1000), (glong)(ms % 1000));
}

static void
append_outcome (GString *out, JsonObject *row, const char *element)
{
  static const char *const parts[] = { "details", "needs_text", "why", "saved", "note" };

  g_string_append_printf (out, "      <%s", element);
  append_attribute (out, "message", us_saved_get_string (row, "reason"));
  g_string_append_c (out, '>');
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (json_object_has_member (row, parts[i]))
      {
        append_text (out, us_saved_get_string (row, parts[i]));
        g_string_append (out, i > 0 ? "\n" : "");
      }
  g_string_append_printf (out, "</%s>\n", element);
}

static void
append_case (GString *out, JsonObject *row)
{
  const char *name = us_saved_get_string (row, "name");
  const char *colon = strchr (name, ':');
  const char *title = us_saved_get_string (row, "title");
  g_autofree char *shown = g_strjoin (" ", colon != NULL ? colon + 1 : name, title, NULL);

  g_string_append (out, "    <testcase");
  append_attribute (out, "classname", us_saved_get_string (row, "unit"));
  append_attribute (out, "name", shown);
  append_attribute (out, "file", us_saved_get_string (row, "file"));
  if (json_object_has_member (row, "line"))
    g_string_append_printf (out, " line=\"%ld\"", (glong)us_saved_get_int (row, "line", 0));
  append_time (out, us_saved_get_int (row, "milliseconds", 0));
  g_string_append (out, ">\n");
  if (us_test_row_is (row, "failed"))
    append_outcome (out, row, "failure");
  else if (!us_test_row_is (row, "passed"))
    append_outcome (out, row, us_test_row_is (row, "skipped") ? "skipped" : "error");
  if (json_object_has_member (row, "output"))
    {
      g_string_append (out, "      <system-out>");
      append_text (out, us_saved_get_string (row, "output"));
      g_string_append (out, "</system-out>\n");
    }
  g_string_append (out, "    </testcase>\n");
}

/* Returns: the index after its last row. */
static guint
append_suite (GString *out, JsonArray *rows, guint first)
{
  const char *unit = us_saved_get_string (us_saved_object_at (rows, first), "unit");
  g_autoptr (GString) cases = g_string_new (NULL);
  guint n_failed = 0, n_skipped = 0, n_unsupported = 0;
  gint64 ms = 0;
  guint end = first;

  for (; end < us_saved_count (rows)
         && g_str_equal (us_saved_get_string (us_saved_object_at (rows, end), "unit"), unit);
       end++)
    {
      JsonObject *row = us_saved_object_at (rows, end);

      n_failed += us_test_row_is (row, "failed");
      n_skipped += us_test_row_is (row, "skipped");
      n_unsupported += us_test_row_is (row, "unsupported");
      ms += us_saved_get_int (row, "milliseconds", 0);
      append_case (cases, row);
    }
  g_string_append (out, "  <testsuite");
  append_attribute (out, "name", unit);
  g_string_append_printf (out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\"",
                          end - first, n_failed, n_unsupported, n_skipped);
  append_time (out, ms);
  g_string_append_printf (out, ">\n%s  </testsuite>\n", cases->str);
  return end;
}

gboolean
us_junit_write (JsonArray *rows, const char *path, GError **error)
{
  g_autoptr (GString) out =
      g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  for (guint i = 0; i < us_saved_count (rows);)
    i = append_suite (out, rows, i);
  g_string_append (out, "</testsuites>\n");
  return g_file_replace_contents (file, out->str, out->len, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                  NULL, error);
}
