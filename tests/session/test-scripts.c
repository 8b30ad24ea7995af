#include "test-session.h"

#include <string.h>

/* Runs each file in scripts/ through one session. A line "> COMMAND" is sent, and its reply must be
 * ok and have what the JSON on the next line has, if there is any. There, null stands for a field
 * that is left out, and a string that starts with ~ for any that holds the rest. */

static gboolean matches (JsonNode *expected, JsonNode *actual);

static gboolean
object_matches (JsonObject *expected, JsonObject *actual)
{
  g_autoptr (GList) names = json_object_get_members (expected);

  for (GList *name = names; name != NULL; name = name->next)
    if (!matches (json_object_get_member (expected, name->data),
                  json_object_get_member (actual, name->data)))
      return FALSE;
  return TRUE;
}

static gboolean
array_matches (JsonArray *expected, JsonArray *actual)
{
  if (json_array_get_length (expected) != json_array_get_length (actual))
    return FALSE;
  for (guint i = 0; i < json_array_get_length (expected); i++)
    if (!matches (json_array_get_element (expected, i), json_array_get_element (actual, i)))
      return FALSE;
  return TRUE;
}

static gboolean
matches (JsonNode *expected, JsonNode *actual)
{
  if (JSON_NODE_HOLDS_NULL (expected) || actual == NULL)
    return JSON_NODE_HOLDS_NULL (expected) && actual == NULL;
  if (json_node_get_value_type (expected) != json_node_get_value_type (actual))
    return FALSE;
  if (JSON_NODE_HOLDS_OBJECT (expected))
    return object_matches (json_node_get_object (expected), json_node_get_object (actual));
  if (JSON_NODE_HOLDS_ARRAY (expected))
    return array_matches (json_node_get_array (expected), json_node_get_array (actual));
  if (json_node_get_value_type (expected) == G_TYPE_STRING
      && *json_node_get_string (expected) == '~')
    return strstr (json_node_get_string (actual), json_node_get_string (expected) + 1) != NULL;
  return json_node_equal (expected, actual);
}

static GStrv
read_lines (const char *path)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return g_strsplit (text, "\n", -1);
}

static void
test_script (gconstpointer path)
{
  g_autoptr (UsSession) session = create_session (NULL);
  g_auto (GStrv) lines = read_lines (path);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autoptr (JsonObject) reply = NULL;
      g_autoptr (JsonNode) expected = NULL;
      g_autofree char *text = NULL;

      if (lines[i][0] != '>')
        continue;
      reply = us_dispatch (session, lines[i] + 2);
      expected = json_from_string (lines[i + 1][0] == '{' ? lines[i + 1] : "{}", NULL);
      g_assert_nonnull (expected);
      if (!json_object_has_member (json_node_get_object (expected), "ok"))
        json_object_set_boolean_member (json_node_get_object (expected), "ok", TRUE);
      if (object_matches (json_node_get_object (expected), reply))
        continue;
      text = format_reply (reply);
      g_test_message ("%s:%u: %s gave %s", (const char *)path, i + 1, lines[i], text);
      g_test_fail ();
    }
}

static char *
read_manual (void)
{
  g_autoptr (GDir) pages = g_dir_open ("../../docs", 0, NULL);
  GString *manual = g_string_new (NULL);

  for (const char *name; (name = g_dir_read_name (pages)) != NULL;)
    {
      g_autofree char *path = g_build_filename ("../../docs", name, NULL);
      g_autofree char *text = NULL;

      if (g_str_has_suffix (name, ".md") && g_file_get_contents (path, &text, NULL, NULL))
        g_string_append (manual, text);
    }
  return g_string_free (manual, FALSE);
}

/* The manual says `roll ACTION` once for all actions, and the same of `replay`. */
static void
test_manual_has_every_command (void)
{
  g_autoptr (UsSession) session = create_session (NULL);
  g_autoptr (JsonObject) reply = us_dispatch (session, "help");
  JsonArray *commands = json_object_get_array_member (reply, "commands");
  g_autofree char *manual = read_manual ();

  g_assert_cmpuint (json_array_get_length (commands), >, 50);
  for (guint i = 0; i < json_array_get_length (commands); i++)
    {
      const char *usage =
          json_object_get_string_member (json_array_get_object_element (commands, i), "command");
      g_auto (GStrv) parts =
          g_regex_split_simple ("^(?:roll |replay )?([a-z-]+(?: [a-z-]+(?= |$))*)", usage, 0, 0);
      g_autofree char *pattern = g_strdup_printf ("`(roll |replay )?%s[ `]", parts[1]);

      if (!g_regex_match_simple (pattern, manual, 0, 0))
        {
          g_test_message ("The manual lacks: %s", usage);
          g_test_fail ();
        }
    }
}

void
add_script_tests (void)
{
  g_autoptr (GDir) scripts = g_dir_open ("scripts", 0, NULL);

  g_assert_nonnull (scripts);
  for (const char *name; (name = g_dir_read_name (scripts)) != NULL;)
    {
      g_autofree char *test = g_strconcat ("/session/scripts/", name, NULL);

      g_test_add_data_func_full (test, g_build_filename ("scripts", name, NULL), test_script,
                                 g_free);
    }
  g_test_add_func ("/session/manual", test_manual_has_every_command);
}
