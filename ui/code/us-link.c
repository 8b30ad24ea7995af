#include "us-link.h"

char *
us_link_find (const char *text, int *start, int *end)
{
  static GRegex *pattern;
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *file = NULL;
  g_autofree char *line = NULL;

  if (pattern == NULL)
    pattern = g_regex_new ("(?<![\\w@./-])([\\w@./-]+\\.(?:erl|hrl|escript|exs?|while))"
                           "(?::|\"?, line |\"\\},\\s*\\{line,)(\\d{1,9})",
                           0, 0, NULL);
  if (!g_utf8_validate (text, -1, NULL)
      || !g_regex_match_full (pattern, text, -1, *end, 0, &match, NULL))
    return NULL;
  g_match_info_fetch_pos (match, 0, start, end);
  file = g_match_info_fetch (match, 1);
  line = g_match_info_fetch (match, 2);
  return g_strconcat (file, ":", line, NULL);
}

char *
us_link_to (UsReply *item)
{
  return g_strdup_printf ("%s:%u", item->file, us_count (item->line));
}

static gboolean
follow (GtkWidget *label, const char *place, gpointer unused)
{
  gtk_widget_activate_action (label, "win.show-place", "s", place);
  return TRUE;
}

void
us_label_set_linked_text (GtkLabel *label, const char *text)
{
  g_autoptr (GString) markup = g_string_new (NULL);
  g_autofree char *rest = NULL;
  int start, end = 0, done = 0;

  for (char *place; (place = us_link_find (text, &start, &end)) != NULL; done = end)
    {
      g_autofree char *before = g_markup_escape_text (text + done, start - done);
      g_autofree char *name = g_markup_escape_text (text + start, end - start);

      g_string_append_printf (markup, "%s<a href='%s'><span allow_breaks='false'>%s</span></a>",
                              before, place, name);
      g_free (place);
    }
  rest = g_markup_escape_text (text + done, -1);
  gtk_label_set_markup (label, g_string_append (markup, rest)->str);
  g_signal_handlers_disconnect_by_func (label, follow, NULL);
  g_signal_connect (label, "activate-link", G_CALLBACK (follow), NULL);
}
