#include "us-manual.h"

#include "us-callbacks.h"
#include "us-code-search.h"
#include "us-install.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *file;
  const char *title;
} pages[] = {
  { "tutorial.md", N_ ("Tutorial") }, { "window.md", N_ ("The Window") },
  { "projects.md", N_ ("Projects") }, { "causality.md", N_ ("Causality") },
  { "races.md", N_ ("Races") },       { "sockets.md", N_ ("Sockets") },
  { "faults.md", N_ ("Faults") },     { "runtime.md", N_ ("Crypto, Tracing and Measuring") },
  { "testing.md", N_ ("Testing") },   { "recording.md", N_ ("Recording") },
  { "teaching.md", N_ ("Teaching") }, { "command-line.md", N_ ("The Command Line") },
  { "commands.md", N_ ("Commands") }, { "glossary.md", N_ ("Glossary") },
  { "elixir.md", N_ ("Elixir") },     { "limits.md", N_ ("Limits") },
};

G_DECLARE_FINAL_TYPE (UsManual, us_manual, US, MANUAL, AdwWindow)

struct _UsManual
{
  AdwWindow parent_instance;
  GtkDropDown *page;
  UsCodeSearch *search;
  GtkTextView *view;
};

G_DEFINE_FINAL_TYPE (UsManual, us_manual, ADW_TYPE_WINDOW)

typedef struct
{
  int start, end; /* in characters */
  const char *tag;
} Span;

/* A page is put together first, as each insertion into the view's buffer is slow. */
typedef struct
{
  GString *text;
  int length;
  GArray *spans;
} Page;

/* @tag: (nullable) */
static void
append (Page *page, const char *text, const char *tag)
{
  Span span = { page->length, page->length + (int)g_utf8_strlen (text, -1), tag };

  g_string_append (page->text, text);
  page->length = span.end;
  if (tag != NULL)
    g_array_append_val (page->spans, span);
}

static void
fill_buffer (GtkTextBuffer *buffer, const Page *page)
{
  gtk_text_buffer_set_text (buffer, page->text->str, -1);
  for (guint i = 0; i < page->spans->len; i++)
    {
      const Span *span = &g_array_index (page->spans, Span, i);
      GtkTextIter start, end;

      gtk_text_buffer_get_iter_at_offset (buffer, &start, span->start);
      gtk_text_buffer_get_iter_at_offset (buffer, &end, span->end);
      gtk_text_buffer_apply_tag_by_name (buffer, span->tag, &start, &end);
    }
}

/* Takes @text. */
static char *
replace (char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *old = text;

  return g_regex_replace (regex, old, -1, 0, replacement, 0, NULL);
}

/* Lines are joined, a link keeps its words, and a table's row becomes an item of a list. */
static void
append_prose (Page *page, const char *markdown)
{
  g_autofree char *text = g_strdup (markdown);
  g_auto (GStrv) parts = NULL;

  text = replace (text, "^(\\|.*\\n\\|[-|: ]+|!\\[.*)\\n", "");
  text = replace (text, "(?<=[^\\n|])\\n *(?=[^\\n|#-])(?!\\d+\\. )", " ");
  text = replace (text, "\\[([^]\\n]*)\\]\\([^)\\n]*\\)", "\\1");
  text = replace (replace (text, "^[|-] ", "• "), " \\|$", "");
  text = replace (text, " \\| ", " — ");
  parts =
      g_regex_split_simple ("(`[^`\\n]+`|\\*\\*[^*\\n]+\\*\\*|^#+ .*)", text, G_REGEX_MULTILINE, 0);
  for (guint i = 0; parts[i] != NULL; i++)
    if (i % 2 == 0)
      append (page, parts[i], NULL);
    else if (*parts[i] == '#')
      append (page, parts[i] + strspn (parts[i], "# "), "heading");
    else
      {
        gsize mark = *parts[i] == '`' ? 1 : 2;

        parts[i][strlen (parts[i]) - mark] = '\0';
        append (page, parts[i] + mark, mark == 1 ? "code" : "strong");
      }
}

static void
show_page (UsManual *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  g_autofree char *folder = us_install_get_path ("doc/unsend");
  g_autofree char *path =
      g_build_filename (folder, pages[gtk_drop_down_get_selected (self->page)].file, NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) blocks = NULL;
  g_autoptr (GString) shown = g_string_new (NULL);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  Page page = { shown, 0, spans };
  GtkTextIter start;

  gtk_text_buffer_set_text (
      buffer, g_file_get_contents (path, &text, NULL, &error) ? "" : error->message, -1);
  if (text == NULL || !g_utf8_validate (text, -1, NULL))
    return;
  blocks = g_regex_split_simple ("^ *```.*\\n", text, G_REGEX_MULTILINE, 0);
  for (guint i = 0; blocks[i] != NULL; i++)
    if (i % 2 == 0)
      append_prose (&page, blocks[i]);
    else
      append (&page, blocks[i], "code");
  fill_buffer (buffer, &page);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
}

static void
find_action (GtkWidget *manual, const char *name, GVariant *unused)
{
  us_code_search_start (US_MANUAL (manual)->search, GTK_SOURCE_VIEW (US_MANUAL (manual)->view));
}

void
us_manual_present (GtkWindow *parent)
{
  gtk_window_present (g_object_new (us_manual_get_type (), "transient-for", parent, NULL));
}

static void
us_manual_class_init (UsManualClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-manual.ui");
  gtk_widget_class_bind_template_child (widget_class, UsManual, page);
  gtk_widget_class_bind_template_child (widget_class, UsManual, search);
  gtk_widget_class_bind_template_child (widget_class, UsManual, view);
  gtk_widget_class_install_action (widget_class, "manual.find", NULL, find_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "manual.find",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
us_manual_init (UsManual *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  GtkTextBuffer *buffer;

  gtk_widget_init_template (GTK_WIDGET (self));
  us_drop_down_set_label (self->page, _ ("Chapter"));
  buffer = gtk_text_view_get_buffer (self->view);
  gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (buffer), NULL);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (buffer), FALSE);
  gtk_text_buffer_create_tag (buffer, "heading", "weight", PANGO_WEIGHT_BOLD, "scale", 1.3, NULL);
  gtk_text_buffer_create_tag (buffer, "strong", "weight", PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_create_tag (buffer, "code", "family", "monospace", NULL);
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    gtk_string_list_append (titles, _ (pages[i].title));
  gtk_drop_down_set_model (self->page, G_LIST_MODEL (titles));
  us_connect (self->page, "notify::selected", show_page, self);
  show_page (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}
