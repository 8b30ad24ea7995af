#include "us-comparison.h"

#include "us-process-chip.h"
#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_PARTINGS 50

G_DECLARE_FINAL_TYPE (UsComparison, us_comparison, US, COMPARISON, AdwWindow)

struct _UsComparison
{
  AdwWindow parent_instance;
  GtkLabel *sentence;
  GtkGrid *grid;
  GtkSizeGroup *sides;
  GtkWidget *show;
  UsDebugger *debugger; /* owned */
  gint64 first_event;
  int n_rows;
};

G_DEFINE_FINAL_TYPE (UsComparison, us_comparison, ADW_TYPE_WINDOW)

static void
add_row (UsComparison *self, GtkWidget *title, const char *left, const char *right,
         const char *css_class)
{
  const char *texts[] = { left, right };

  g_object_set (title, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);
  gtk_grid_attach (self->grid, title, 0, self->n_rows, 1, 1);
  for (int side = 0; side < 2; side++)
    {
      GtkWidget *cell = us_paragraph_new (texts[side], css_class);

      gtk_widget_set_valign (cell, GTK_ALIGN_START);
      gtk_size_group_add_widget (self->sides, cell);
      gtk_grid_attach (self->grid, cell, 1 + side, self->n_rows, 1, 1);
    }
  self->n_rows++;
}

static void
add_parting (UsComparison *self, UsDivergenceItem *parting)
{
  GtkWidget *chip = gtk_label_new (NULL);

  us_process_chip_set (GTK_LABEL (chip), parting->process);
  add_row (self, chip, parting->left, parting->right, parting->inherited ? "dim-label" : NULL);
}

static void
fill_grid (UsComparison *self, UsComparisonReply *reply)
{
  UsBranchItem *left = reply->left;
  UsBranchItem *right = reply->right;
  g_autofree char *left_name = g_strdup_printf (_ ("Branch %u"), left->branch);
  g_autofree char *right_name = g_strdup_printf (_ ("Branch %u (open)"), right->branch);

  add_row (self, gtk_label_new (NULL), left_name, right_name, "heading");
  for (guint i = 0; i < reply->partings.length; i++)
    add_parting (self, reply->partings.items[i]);
  if (reply->total > MAX_PARTINGS)
    add_row (self, gtk_label_new (NULL), "…", "…", "dim-label");
  add_row (self, gtk_label_new (_ ("Outcome")), left->outcome, right->outcome, "heading");
}

static void
answered (gpointer comparison, UsComparisonReply *reply)
{
  UsComparison *self = comparison;
  gboolean is_ok = reply->ok;

  gtk_label_set_text (self->sentence, is_ok ? reply->text : reply->error);
  if (is_ok)
    fill_grid (self, reply);
  self->first_event = reply->partings.length > 0 ? reply->partings.items[0]->event : US_ABSENT;
  gtk_widget_set_visible (self->show, self->first_event != US_ABSENT);
  gtk_widget_grab_focus (self->show);
  gtk_window_present (GTK_WINDOW (self));
}

static void
show_clicked (UsComparison *self)
{
  us_debugger_select_event (self->debugger, self->first_event);
  gtk_window_close (GTK_WINDOW (self));
}

void
us_comparison_present (GtkWindow *parent, UsDebugger *debugger, guint branch)
{
  UsComparison *self = g_object_new (us_comparison_get_type (), "transient-for", parent, NULL);

  self->debugger = g_object_ref (debugger);
  us_debugger_ask (debugger, self, answered,
                   us_command_add_page (us_command_branch_compare (branch), 0, MAX_PARTINGS));
}

static void
us_comparison_finalize (GObject *object)
{
  g_object_unref (US_COMPARISON (object)->debugger);
  g_object_unref (US_COMPARISON (object)->sides);
  G_OBJECT_CLASS (us_comparison_parent_class)->finalize (object);
}

static void
us_comparison_class_init (UsComparisonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_comparison_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-comparison.ui");
  gtk_widget_class_bind_template_child (widget_class, UsComparison, sentence);
  gtk_widget_class_bind_template_child (widget_class, UsComparison, grid);
  gtk_widget_class_bind_template_child (widget_class, UsComparison, show);
  gtk_widget_class_bind_template_callback (widget_class, show_clicked);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
us_comparison_init (UsComparison *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->sides = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
}
