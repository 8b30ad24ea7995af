#include "us-prose.h"
#include "us-printable.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* A move lists this many of its events. */
#define MAX_MOVED_ROWS 20

/* Fields that only a program needs. */
static const char *const hidden[] = {
  "ok",    "gaps",       "rival_process", "happened", "instead",    "term",
  "index", "changed_by", "partner",       "total",    "direction",  "heading",
  "line",  "now",        "result",        "height",   "statements", NULL,
};

/* Fields that a `text` beside them already puts into words. */
static const char *const told_by_text[] = {
  "kind", "value", "to", "from", "child", "count", "function", "crashed", "depth", NULL,
};

static char *format_node (JsonNode *node);

static char *
format_array (JsonArray *array)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < json_array_get_length (array); i++)
    {
      g_autofree char *element = format_node (json_array_get_element (array, i));

      g_string_append_printf (out, "%s%s", i > 0 ? ", " : "", element);
    }
  return g_string_free (out, FALSE);
}

static char *
format_node (JsonNode *node)
{
  if (JSON_NODE_HOLDS_ARRAY (node))
    return format_array (json_node_get_array (node));
  if (json_node_get_value_type (node) == G_TYPE_STRING)
    return json_node_dup_string (node);
  if (json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    return g_strdup (json_node_get_boolean (node) ? _ ("yes") : _ ("no"));
  return json_to_string (node, FALSE);
}

static char *
format_field (JsonObject *object, const char *name)
{
  g_autofree char *file = NULL;

  if (!json_object_has_member (object, name))
    return g_strdup ("");
  if (g_str_equal (name, "text"))
    return g_strdup_printf ("%*s%s",
                            2 * (int)json_object_get_int_member_with_default (object, "depth", 0),
                            "", json_object_get_string_member (object, name));
  if (!g_str_equal (name, "file") || !json_object_has_member (object, "line"))
    return format_node (json_object_get_member (object, name));
  file = g_path_get_basename (json_object_get_string_member (object, name));
  return g_strdup_printf ("%s:%" G_GINT64_FORMAT, file,
                          json_object_get_int_member (object, "line"));
}

static gboolean
is_shown (JsonObject *object, const char *name)
{
  if (json_object_has_member (object, "action")
      && (g_str_equal (name, "name") || g_str_equal (name, "message")))
    return FALSE;
  return !g_strv_contains (hidden, name)
         && !(json_object_has_member (object, "text") && g_strv_contains (told_by_text, name));
}

/* Returns: (transfer container) */
static GPtrArray *
list_columns (JsonArray *rows, guint n_rows)
{
  GPtrArray *columns = g_ptr_array_new ();
  guint text;

  for (guint i = 0; i < n_rows; i++)
    {
      JsonObject *row = json_array_get_object_element (rows, i);
      g_autoptr (GList) names = json_object_get_members (row);

      for (GList *name = names; name != NULL; name = name->next)
        if (is_shown (row, name->data)
            && !g_ptr_array_find_with_equal_func (columns, name->data, g_str_equal, NULL))
          g_ptr_array_add (columns, name->data);
    }
  /* It may be long, and would push the others out of sight. */
  if (g_ptr_array_find_with_equal_func (columns, "text", g_str_equal, &text))
    g_ptr_array_add (columns, g_ptr_array_steal_index (columns, text));
  return columns;
}

static void
append_table (GString *out, JsonArray *rows, guint n_rows)
{
  g_autoptr (GPtrArray) columns = list_columns (rows, n_rows);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autofree glong *widths = g_new0 (glong, columns->len);

  for (guint c = 0; c < columns->len; c++)
    g_ptr_array_add (cells, g_ascii_strup (columns->pdata[c], -1));
  for (guint r = 0; r < n_rows; r++)
    for (guint c = 0; c < columns->len; c++)
      {
        g_autofree char *cell =
            format_field (json_array_get_object_element (rows, r), columns->pdata[c]);

        g_ptr_array_add (cells, us_printable_line (cell));
      }
  for (guint i = 0; i < cells->len; i++)
    widths[i % columns->len] = MAX (widths[i % columns->len], g_utf8_strlen (cells->pdata[i], -1));
  for (guint i = 0; i < cells->len; i++)
    {
      guint column = i % columns->len;
      int padding = (int)(widths[column] - g_utf8_strlen (cells->pdata[i], -1));

      g_string_append_printf (out, "  %s%*s", (char *)cells->pdata[i], padding, "");
      if (column + 1 < columns->len)
        continue;
      while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate (out, out->len - 1);
      g_string_append_c (out, '\n');
    }
}

static void
append_line (GString *out, const char *text)
{
  g_string_append (out, text);
  if (*text != '\0' && !g_str_has_suffix (text, "\n"))
    g_string_append_c (out, '\n');
}

static void
append_field (GString *out, const char *indent, JsonObject *object, const char *name)
{
  g_autofree char *value = format_field (object, name);

  g_string_append_printf (out, "%s%s: %s\n", indent, name, value);
}

static void
append_object (GString *out, const char *name, JsonObject *object)
{
  g_autoptr (GList) names = json_object_get_members (object);

  g_string_append_printf (out, "%s:\n", name);
  for (GList *member = names; member != NULL; member = member->next)
    if (is_shown (object, member->data))
      append_field (out, "  ", object, member->data);
}

static void
append_list (GString *out, JsonObject *reply, const char *name)
{
  JsonArray *items = json_object_get_array_member (reply, name);
  guint length = json_array_get_length (items);
  guint n_rows =
      json_object_has_member (reply, "direction") ? MIN (length, MAX_MOVED_ROWS) : length;

  if (length > 0 && JSON_NODE_HOLDS_OBJECT (json_array_get_element (items, 0)))
    append_table (out, items, n_rows);
  else if (length > 0)
    append_field (out, "", reply, name);
  else if (!json_object_has_member (reply, "text"))
    g_string_append_printf (out, _ ("%s: none\n"), name);
  if (n_rows < length)
    g_string_append (out, "  …\n");
}

char *
us_prose_from_reply (JsonObject *reply)
{
  static const char *const sentences[] = { "text", "notice", "summary", "error", NULL };
  g_autoptr (GList) names = json_object_get_members (reply);
  gboolean has_sentence = json_object_has_member (reply, "text") //
                          || json_object_has_member (reply, "error");
  GString *out = g_string_new (NULL);

  for (GList *link = names; link != NULL; link = link->next)
    {
      const char *name = link->data;
      JsonNode *node = json_object_get_member (reply, name);

      if (JSON_NODE_HOLDS_ARRAY (node))
        append_list (out, reply, name);
      else if (has_sentence || g_strv_contains (sentences, name) || !is_shown (reply, name)
               || g_str_equal (name, "from") || g_str_equal (name, "output"))
        continue;
      else if (JSON_NODE_HOLDS_OBJECT (node))
        append_object (out, name, json_node_get_object (node));
      else
        append_field (out, "", reply, name);
    }
  for (const char *const *name = sentences; *name != NULL; name++)
    append_line (out, json_object_get_string_member_with_default (reply, *name, ""));
  return g_string_free (out, FALSE);
}

char *
us_prose_from_position (JsonObject *move, const char *who, JsonObject *code)
{
  g_autofree char *place = format_field (code, "file");
  const char *next = json_object_get_string_member_with_default (code, "next", NULL);
  GString *out = g_string_new (NULL);

  if (json_object_has_member (move, "breakpoint"))
    g_string_printf (out, _ ("Breakpoint %d. "),
                     (int)json_object_get_int_member (move, "breakpoint"));
  if (g_str_equal (json_object_get_string_member (code, "status"), "exited"))
    g_string_append_printf (out, _ ("%s exited at %s\n"), who, place);
  else if (next != NULL)
    g_string_append_printf (out, _ ("%s is at %s, before: %s\n"), who, place, next);
  else
    g_string_append_printf (out, _ ("%s is at %s\n"), who, place);
  return g_string_free (out, FALSE);
}
