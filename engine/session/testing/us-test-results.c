#include "us-test-results.h"

#include "us-reply.h"
#include "us-saved-json.h"

#include <glib/gi18n-lib.h>

#define AS_NAME(need, name) name,
static const char *const needs_names[] = { US_TEST_NEEDS (AS_NAME) };
#undef AS_NAME

const char *
us_test_needs_get_name (UsTestNeeds needs)
{
  return needs_names[needs];
}

gboolean
us_test_row_is (JsonObject *row, const char *result)
{
  return g_strcmp0 (us_saved_get_string (row, "result"), result) == 0;
}

static void
publish_member (JsonObject *row, const char *name, JsonNode *value, gpointer copy)
{
  static const char *const private[] = { "entry", "single", "sequential", "cut_short",
                                         "call",  "run",    NULL };

  if (g_strv_contains (private, name))
    return;
  if (json_node_get_value_type (value) == G_TYPE_STRING)
    json_object_set_string_member (copy, name, json_node_get_string (value));
  else if (json_node_get_value_type (value) == G_TYPE_BOOLEAN)
    json_object_set_boolean_member (copy, name, json_node_get_boolean (value));
  else
    json_object_set_int_member (copy, name, json_node_get_int (value));
}

JsonObject *
us_test_row_publish (JsonObject *row)
{
  JsonObject *copy = json_object_new ();
  g_autofree char *name = g_shell_quote (us_saved_get_string (row, "name"));

  json_object_foreach_member (row, publish_member, copy);
  for (gsize i = 0; i < G_N_ELEMENTS (needs_names); i++)
    if (g_strcmp0 (us_saved_get_string (row, "needs"), needs_names[i]) == 0)
      json_object_set_int_member (copy, "rank", (gint64)i + 1);
  if (json_object_has_member (row, "result"))
    us_json_take (copy, "command", g_strconcat ("test open ", name, NULL));
  return copy;
}

static guint
count (JsonArray *rows, const char *result, JsonObject *reply)
{
  guint n = 0;

  for (guint i = 0; i < us_saved_count (rows); i++)
    n += us_test_row_is (us_saved_object_at (rows, i), result);
  json_object_set_int_member (reply, result, n);
  return n;
}

static guint
count_true (JsonArray *rows, const char *name)
{
  guint n = 0;

  for (guint i = 0; i < us_saved_count (rows); i++)
    n += json_object_get_boolean_member_with_default (us_saved_object_at (rows, i), name, FALSE);
  return n;
}

static guint
count_unexplored (JsonArray *rows, JsonObject *reply)
{
  guint n = 0;

  for (guint i = 0; i < us_saved_count (rows); i++)
    n += us_test_row_is (us_saved_object_at (rows, i), "passed")
         && json_object_has_member (us_saved_object_at (rows, i), "note");
  json_object_set_int_member (reply, "unexplored", n);
  return n;
}

static char *
summarize (JsonArray *rows, JsonObject *reply)
{
  guint n_passed = count (rows, "passed", reply);
  guint n_failed = count (rows, "failed", reply);
  guint n_skipped = count (rows, "skipped", reply);
  guint n_unsupported = count (rows, "unsupported", reply);
  guint n_unexplored = count_unexplored (rows, reply);
  guint n_flaky = count_true (rows, "flaky");
  guint n_complete = count_true (rows, "complete");
  GString *out = g_string_new (NULL);

  g_string_printf (out, ngettext ("%'u test passed", "%'u tests passed", n_passed), n_passed);
  g_string_append_printf (out, ngettext (", %'u failed", ", %'u failed", n_failed), n_failed);
  if (n_flaky > 0)
    g_string_append_printf (out, ngettext (" (%'u is flaky)", " (%'u are flaky)", n_flaky),
                            n_flaky);
  if (n_skipped > 0)
    g_string_append_printf (out, ngettext (", %'u was skipped", ", %'u were skipped", n_skipped),
                            n_skipped);
  if (n_unsupported > 0)
    g_string_append_printf (out,
                            ngettext (", %'u needs what Unsend does not do",
                                      ", %'u need what Unsend does not do", n_unsupported),
                            n_unsupported);
  g_string_append_c (out, '.');
  if (n_complete > 0)
    g_string_append_printf (out,
                            ngettext (" The search was complete for %'u test.",
                                      " The search was complete for %'u tests.", n_complete),
                            n_complete);
  if (n_unexplored > 0)
    g_string_append_printf (out,
                            ngettext (" %'u test could not be searched.",
                                      " %'u tests could not be searched.", n_unexplored),
                            n_unexplored);
  return g_string_free (out, FALSE);
}

void
us_test_results_write (JsonArray *rows, UsRequest *request)
{
  UsPage page = us_request_add_page (request, "tests", us_saved_count (rows));
  guint position = 0;

  us_json_take (request->reply, "text", summarize (rows, request->reply));
  for (gsize rank = 0; rank <= G_N_ELEMENTS (needs_names); rank++)
    for (guint i = 0; i < us_saved_count (rows) && position < page.end; i++)
      if (g_strcmp0 (us_saved_get_string (us_saved_object_at (rows, i), "needs"),
                     rank > 0 ? needs_names[rank - 1] : NULL)
              == 0
          && position++ >= page.first)
        json_array_add_object_element (page.items,
                                       us_test_row_publish (us_saved_object_at (rows, i)));
}
