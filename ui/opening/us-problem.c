#include "us-problem.h"

#include "us-banner.h"
#include "us-describe.h"
#include "us-printable.h"
#include "us-source-view.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsProblem
{
  GtkBox parent_instance;
  UsBanner *banner;
  GtkWidget *excerpt;
  UsSourceView *view;
  UsReply *place;
  GCancellable *loading;
};

G_DEFINE_FINAL_TYPE (UsProblem, us_problem, GTK_TYPE_BOX)

static void
source_loaded (GObject *loader, GAsyncResult *result, gpointer data)
{
  g_autoptr (UsProblem) self = data;

  if (!gtk_source_file_loader_load_finish (GTK_SOURCE_FILE_LOADER (loader), result, NULL)
      || self->loading == NULL)
    return;
  us_source_view_set_language (self->view, self->place->file);
  gtk_widget_set_visible (self->excerpt, TRUE);
  us_source_view_set_mark (self->view, US_MARK_ERROR, self->place);
  us_source_view_go_to (self->view, (int)us_count (self->place->line));
}

/* From the disk: the engine has only the text that last compiled. */
static void
load_source (UsProblem *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
  g_autoptr (GFile) location = g_file_new_for_path (self->place->file);
  g_autoptr (GtkSourceFile) file = g_object_new (GTK_SOURCE_TYPE_FILE, "location", location, NULL);
  g_autoptr (GtkSourceFileLoader) loader =
      gtk_source_file_loader_new (GTK_SOURCE_BUFFER (buffer), file);

  g_object_set_data_full (G_OBJECT (loader), "file", g_object_ref (file), g_object_unref);
  self->loading = g_cancellable_new ();
  gtk_source_file_loader_load_async (loader, G_PRIORITY_DEFAULT, self->loading, NULL, NULL, NULL,
                                     source_loaded, g_object_ref (self));
}

static void
stop_loading (UsProblem *self)
{
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

void
us_problem_show (UsProblem *self, const char *message, UsReply *place, const char *retry)
{
  g_autofree char *where = us_format_place (place);

  us_print_error (message);
  us_problem_hide (self);
  g_set_object (&self->place, place);
  if (*where != '\0' && *place->cause != '\0')
    us_banner_show (self->banner, US_BANNER_ERROR, "%s: %s", where, place->cause);
  else
    us_banner_show (self->banner, US_BANNER_ERROR, "%s", message);
  if (retry != NULL)
    us_banner_set_button (self->banner, _ ("Try Again"), "open.command", retry);
  if (*where != '\0')
    load_source (self);
}

void
us_problem_hide (UsProblem *self)
{
  stop_loading (self);
  gtk_widget_set_visible (self->excerpt, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->banner), FALSE);
}

gboolean
us_problem_is_shown (UsProblem *self)
{
  return gtk_widget_get_visible (GTK_WIDGET (self->banner));
}

static void
us_problem_dispose (GObject *object)
{
  stop_loading (US_PROBLEM (object));
  g_clear_object (&US_PROBLEM (object)->place);
  G_OBJECT_CLASS (us_problem_parent_class)->dispose (object);
}

static void
us_problem_class_init (UsProblemClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_problem_dispose;
  gtk_widget_class_set_css_name (widget_class, "problem");
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-problem.ui");
  gtk_widget_class_bind_template_child (widget_class, UsProblem, banner);
  gtk_widget_class_bind_template_child (widget_class, UsProblem, excerpt);
  gtk_widget_class_bind_template_child (widget_class, UsProblem, view);
}

static void
us_problem_init (UsProblem *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
