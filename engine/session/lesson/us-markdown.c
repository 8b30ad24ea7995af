#include "us-markdown.h"

#include <md4c.h>
#include <string.h>

#define PANE_SCHEME "pane:"

/* Those that a lesson may point to, by their names in us-workspace.ui. */
static const char *const panes[] = {
  "annotated", "bindings", "bookmarks", "breakpoints", "code",     "console", "delta",    "details",
  "diagram",   "faults",   "files",     "commands",    "evaluate", "history", "inverted", "loops",
  "mailbox",   "map",      "nodes",     "processes",   "races",    "rolls",   "signals",  "stack",
  "store",     "tables",   "timers",    "trace",       NULL,
};

typedef struct
{
  GString *plain, *markup;
  GPtrArray *links;
} Rendering;

const char *
us_link_get_pane (const char *target)
{
  const char *name = g_str_has_prefix (target, PANE_SCHEME) ? target + strlen (PANE_SCHEME) : "";

  return g_strv_contains (panes, name) ? name : NULL;
}

char *
us_link_get_line (const char *target, guint *line)
{
  const char *colon = strrchr (target, ':');
  guint64 number;

  if (colon == NULL || strchr (target, ':') != colon || strchr (target, '/') != NULL
      || !g_ascii_string_to_unsigned (colon + 1, 10, 1, G_MAXINT, &number, NULL))
    return NULL;
  *line = number;
  return g_strndup (target, colon - target);
}

gboolean
us_link_is_known (const char *target)
{
  guint line;
  g_autofree char *file = us_link_get_line (target, &line);

  return file != NULL || us_link_get_pane (target) != NULL || g_str_has_prefix (target, "https://");
}

static void
append_text (Rendering *self, const char *text, gsize length)
{
  g_autofree char *escaped = g_markup_escape_text (text, (gssize)length);

  g_string_append_len (self->plain, text, (gssize)length);
  g_string_append (self->markup, escaped);
}

/* Returns: (nullable): the tag of Pango's for a span that is no link. */
static const char *
get_tag (MD_SPANTYPE type)
{
  if (type == MD_SPAN_EM)
    return "i";
  if (type == MD_SPAN_STRONG)
    return "b";
  return type == MD_SPAN_CODE ? "tt" : NULL;
}

static char *
get_target (const MD_SPAN_A_DETAIL *link)
{
  return g_strndup (link->href.size > 0 ? link->href.text : "", link->href.size);
}

static int
enter_span (MD_SPANTYPE type, void *detail, void *data)
{
  Rendering *self = data;
  g_autofree char *target = type == MD_SPAN_A ? get_target (detail) : NULL;
  g_autofree char *escaped = target != NULL ? g_markup_escape_text (target, -1) : NULL;

  if (get_tag (type) != NULL)
    g_string_append_printf (self->markup, "<%s>", get_tag (type));
  if (target != NULL && us_link_is_known (target))
    g_string_append_printf (self->markup, "<a href=\"%s\">", escaped);
  if (target != NULL)
    g_ptr_array_add (self->links, g_steal_pointer (&target));
  return 0;
}

static int
leave_span (MD_SPANTYPE type, void *detail, void *data)
{
  Rendering *self = data;
  g_autofree char *target = type == MD_SPAN_A ? get_target (detail) : NULL;

  if (get_tag (type) != NULL)
    g_string_append_printf (self->markup, "</%s>", get_tag (type));
  if (target != NULL && us_link_is_known (target))
    g_string_append (self->markup, "</a>");
  return 0;
}

/* An item of a numbered list keeps its number. */
static int
enter_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  g_autofree char *mark = NULL;

  if (type == MD_BLOCK_UL)
    mark = g_strdup ("• ");
  else if (type == MD_BLOCK_OL)
    mark = g_strdup_printf ("%u. ", ((MD_BLOCK_OL_DETAIL *)detail)->start);
  if (mark != NULL)
    append_text (data, mark, strlen (mark));
  return 0;
}

static int
leave_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  return 0;
}

static int
add_text (MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
  append_text (data, text, size);
  return 0;
}

void
us_markdown_init (UsMarkdown *self, const char *text)
{
  static const MD_PARSER parser = { .flags = MD_FLAG_NOHTML,
                                    .enter_block = enter_block,
                                    .leave_block = leave_block,
                                    .enter_span = enter_span,
                                    .leave_span = leave_span,
                                    .text = add_text };
  Rendering rendering = { g_string_new (NULL), g_string_new (NULL),
                          g_ptr_array_new_with_free_func (g_free) };

  md_parse (text, strlen (text), &parser, &rendering);
  *self = (UsMarkdown){ g_string_free (rendering.plain, FALSE),
                        g_string_free (rendering.markup, FALSE), rendering.links };
}

void
us_markdown_clear (UsMarkdown *self)
{
  g_clear_pointer (&self->plain, g_free);
  g_clear_pointer (&self->markup, g_free);
  g_clear_pointer (&self->links, g_ptr_array_unref);
}
