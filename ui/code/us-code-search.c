#include "us-code-search.h"

#include "us-callbacks.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsCodeSearch
{
  AdwBin parent_instance;
  GtkEditable *entry;
  GtkLabel *count;
  GtkTextView *view;
  GtkSourceSearchContext *context; /* owned */
};

G_DEFINE_FINAL_TYPE (UsCodeSearch, us_code_search, ADW_TYPE_BIN)

static void
show_count (UsCodeSearch *self)
{
  int total = gtk_source_search_context_get_occurrences_count (self->context);
  g_autofree char *text = NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds (gtk_text_view_get_buffer (self->view), &start, &end);
  /* Translators: which of the matches is selected. */
  text = g_strdup_printf (
      _ ("%d of %d"),
      MAX (gtk_source_search_context_get_occurrence_position (self->context, &start, &end), 0),
      MAX (total, 0));
  gtk_label_set_text (self->count, *gtk_editable_get_text (self->entry) != '\0' ? text : "");
}

/* @direction: 1 for the next match, -1 for the previous one, 0 to stay if that is a match. */
static void
select_match (UsCodeSearch *self, int direction)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkTextIter from, to, start, end;
  gboolean found;

  gtk_text_buffer_get_selection_bounds (buffer, &from, &to);
  if (direction < 0)
    found = gtk_source_search_context_backward (self->context, &from, &start, &end, NULL);
  else
    found = gtk_source_search_context_forward (self->context, direction > 0 ? &to : &from, &start,
                                               &end, NULL);
  if (found)
    {
      gtk_text_buffer_select_range (buffer, &start, &end);
      gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (buffer), 0.2, FALSE, 0,
                                    0);
    }
  show_count (self);
}

static void
search_changed (UsCodeSearch *self)
{
  gtk_source_search_settings_set_search_text (
      gtk_source_search_context_get_settings (self->context), gtk_editable_get_text (self->entry));
  select_match (self, 0);
}

static void
go_next (UsCodeSearch *self)
{
  select_match (self, 1);
}

static void
go_previous (UsCodeSearch *self)
{
  select_match (self, -1);
}

static void
stop (UsCodeSearch *self)
{
  gtk_source_search_context_set_highlight (self->context, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

void
us_code_search_start (UsCodeSearch *self, GtkSourceView *view)
{
  if (self->view != GTK_TEXT_VIEW (view))
    {
      g_clear_object (&self->context);
      self->view = GTK_TEXT_VIEW (view);
      self->context = gtk_source_search_context_new (
          GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (self->view)), NULL);
      gtk_source_search_settings_set_wrap_around (
          gtk_source_search_context_get_settings (self->context), TRUE);
      us_connect (self->context, "notify::occurrences-count", show_count, self);
    }
  gtk_source_search_context_set_highlight (self->context, TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
us_code_search_dispose (GObject *object)
{
  g_clear_object (&US_CODE_SEARCH (object)->context);
  G_OBJECT_CLASS (us_code_search_parent_class)->dispose (object);
}

static void
us_code_search_class_init (UsCodeSearchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_code_search_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-code-search.ui");
  gtk_widget_class_bind_template_child (widget_class, UsCodeSearch, entry);
  gtk_widget_class_bind_template_child (widget_class, UsCodeSearch, count);
  gtk_widget_class_bind_template_callback (widget_class, search_changed);
  gtk_widget_class_bind_template_callback (widget_class, go_next);
  gtk_widget_class_bind_template_callback (widget_class, go_previous);
  gtk_widget_class_bind_template_callback (widget_class, stop);
}

static void
us_code_search_init (UsCodeSearch *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
