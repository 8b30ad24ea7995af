#include "us-class-dialog.h"

#include "us-callbacks.h"
#include "us-marks-csv.h"
#include "us-time-limit.h"
#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define WINDOW_KEY "class-dialog"

/* The columns before the finding. */
#define N_COLUMNS 3

G_DECLARE_FINAL_TYPE (UsClassDialog, us_class_dialog, US, CLASS_DIALOG, AdwWindow)

struct _UsClassDialog
{
  AdwWindow parent_instance;
  GtkStack *pages;
  GtkSpinButton *time;
  GtkLabel *error, *verdict;
  GtkProgressBar *progress;
  GtkBox *headings;
  GtkListBox *rows;
  GtkWidget *choose;
  GtkSizeGroup *columns[N_COLUMNS];
  GtkFileChooserNative *chooser;
  UsDebugger *debugger;      /* owned */
  UsClassReply *marks;       /* the reply that is on show */
  UsSubmissionItem *opening; /* the row whose work is being opened */
};

G_DEFINE_FINAL_TYPE (UsClassDialog, us_class_dialog, ADW_TYPE_WINDOW)

static gboolean
is_marking (UsClassDialog *self)
{
  return g_str_equal (gtk_stack_get_visible_child_name (self->pages), "progress");
}

static void
show_options (UsClassDialog *self, const char *error)
{
  gtk_label_set_text (self->error, error);
  gtk_widget_set_visible (GTK_WIDGET (self->error), *error != '\0');
  gtk_stack_set_visible_child_name (self->pages, "options");
  gtk_widget_grab_focus (self->choose);
}

/* The table */

/* @cells: a text for each column, and then the finding */
static void
fill_line (UsClassDialog *self, GtkBox *line, const char *const *cells)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    {
      GtkWidget *label =
          g_object_new (GTK_TYPE_LABEL, "label", cells[i], "xalign", i == 0 ? 0.0 : 1.0, "yalign",
                        0.0, "max-width-chars", 24, "ellipsize",
                        i == 0 ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE, NULL);

      if (i == 0)
        gtk_label_set_width_chars (GTK_LABEL (label), MIN (g_utf8_strlen (cells[i], -1), 24));
      gtk_size_group_add_widget (self->columns[i], label);
      gtk_box_append (line, label);
    }
  gtk_box_append (line, us_paragraph_new (cells[N_COLUMNS], NULL));
}

static char *
format_ratio (UsSubmissionItem *row, guint part, guint whole)
{
  return *row->error != '\0' ? g_strdup ("–") : g_strdup_printf ("%u/%u", part, whole);
}

static GtkWidget *
create_row (UsClassDialog *self, UsSubmissionItem *row)
{
  g_autofree char *goals = format_ratio (row, row->met, row->marked);
  g_autofree char *points = format_ratio (row, row->points, row->max_points);
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "spacing", 18, "css-name", "marks", NULL);

  fill_line (self, line, (const char *[]){ row->name, goals, points, row->summary });
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", line, "activatable", *row->command != '\0',
                       NULL);
}

static void
marked (gpointer dialog, UsClassReply *reply)
{
  UsClassDialog *self = dialog;

  if (!reply->ok)
    {
      show_options (self, reply->error);
      return;
    }
  g_set_object (&self->marks, reply);
  us_list_box_empty (self->rows);
  for (guint i = 0; i < reply->submissions.length; i++)
    gtk_list_box_append (self->rows, create_row (self, reply->submissions.items[i]));
  gtk_label_set_text (self->verdict, reply->text);
  gtk_stack_set_visible_child_name (self->pages, "table");
}

static void
row_activated (UsClassDialog *self, GtkListBoxRow *row)
{
  g_set_object (&self->opening, self->marks->submissions.items[gtk_list_box_row_get_index (row)]);
  gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self))),
                              "open.command", "s", self->opening->command);
}

/* Returns: the page of the first goal about the program that is not met, or 0. */
static guint
find_failing_page (UsSubmissionItem *row)
{
  for (guint i = 0; i < row->goals.length; i++)
    {
      UsGoalItem *goal = row->goals.items[i];

      if (g_str_equal (goal->result, "unmet") && goal->runs != US_ABSENT)
        return goal->page;
    }
  return 0;
}

/* Opening may have waited for an answer about unsaved work, or have failed. */
static void
debugger_moved (UsClassDialog *self, UsMoveReply *reply)
{
  g_autoptr (UsSubmissionItem) row =
      *reply->command != '\0' && reply->paths.length != 0 ? g_steal_pointer (&self->opening) : NULL;

  if (row != NULL && find_failing_page (row) > 0
      && g_str_has_prefix (reply->paths.items[0], row->path))
    us_debugger_move (self->debugger,
                      us_command_lesson_open_failure (
                          find_failing_page (row), gtk_spin_button_get_value_as_int (self->time)));
}

/* Files */

static void
choose (UsClassDialog *self, const char *title, GtkFileChooserAction kind,
        void (*chosen) (UsClassDialog *, int))
{
  if (self->chooser != NULL)
    return;
  self->chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (self), kind, NULL, NULL);
  if (kind == GTK_FILE_CHOOSER_ACTION_SAVE)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (self->chooser), _ ("marks.csv"));
  us_connect (self->chooser, "response", chosen, self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
folder_chosen (UsClassDialog *self, int response)
{
  g_autofree char *path = us_chooser_finish (&self->chooser, response);

  if (path == NULL)
    return;
  gtk_spin_button_update (self->time);
  gtk_progress_bar_set_fraction (self->progress, 0);
  gtk_progress_bar_set_text (self->progress, "");
  gtk_stack_set_visible_child_name (self->pages, "progress");
  us_debugger_try (self->debugger, self, marked,
                   us_command_lesson_class (path, gtk_spin_button_get_value_as_int (self->time)));
}

static void
choose_clicked (UsClassDialog *self)
{
  choose (self, _ ("Choose the Class’s Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
          folder_chosen);
}

static void
csv_chosen (UsClassDialog *self, int response)
{
  g_autofree char *path = us_chooser_finish (&self->chooser, response);
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : NULL;
  g_autofree char *saved = NULL;
  g_autoptr (GError) error = NULL;

  if (path == NULL)
    return;
  saved = g_strdup_printf (_ ("Saved “%s”"), name);
  gtk_label_set_text (
      self->verdict, us_marks_write_csv (self->marks->json, path, &error) ? saved : error->message);
}

static void
csv_clicked (UsClassDialog *self)
{
  choose (self, _ ("Save the Marks"), GTK_FILE_CHOOSER_ACTION_SAVE, csv_chosen);
}

static void
again_clicked (UsClassDialog *self)
{
  show_options (self, "");
}

static void
stop_clicked (UsClassDialog *self)
{
  us_debugger_pause (self->debugger);
}

static void
debugger_changed (UsClassDialog *self)
{
  UsProgressReply *progress = us_debugger_get_progress (self->debugger);
  g_autofree char *text = NULL;

  if (progress == NULL || progress->submissions == US_ABSENT)
    return;
  text =
      g_strdup_printf (_ ("Marked %u of %u"), progress->marked, us_count (progress->submissions));
  gtk_progress_bar_set_text (self->progress, text);
  gtk_progress_bar_set_fraction (self->progress,
                                 (double)progress->marked / us_count (progress->submissions));
}

/* Closing it only hides it, so that the table can be brought back. */
void
us_class_dialog_present (GtkWindow *parent, UsDebugger *debugger)
{
  UsClassDialog *self = g_object_get_data (G_OBJECT (parent), WINDOW_KEY);

  if (self == NULL)
    {
      self = g_object_new (us_class_dialog_get_type (), "transient-for", parent, NULL);
      self->debugger = g_object_ref (debugger);
      us_connect (debugger, "changed", debugger_changed, self);
      us_connect (debugger, "moved", debugger_moved, self);
      g_object_set_data (G_OBJECT (parent), WINDOW_KEY, self);
      show_options (self, "");
    }
  gtk_window_present (GTK_WINDOW (self));
}

static gboolean
us_class_dialog_close_request (GtkWindow *window)
{
  if (is_marking (US_CLASS_DIALOG (window)))
    stop_clicked (US_CLASS_DIALOG (window));
  return GTK_WINDOW_CLASS (us_class_dialog_parent_class)->close_request (window);
}

static void
us_class_dialog_finalize (GObject *object)
{
  UsClassDialog *self = US_CLASS_DIALOG (object);

  for (guint i = 0; i < N_COLUMNS; i++)
    g_object_unref (self->columns[i]);
  g_clear_object (&self->chooser);
  g_object_unref (self->debugger);
  g_clear_object (&self->marks);
  g_clear_object (&self->opening);
  G_OBJECT_CLASS (us_class_dialog_parent_class)->finalize (object);
}

static void
us_class_dialog_class_init (UsClassDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_class_dialog_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = us_class_dialog_close_request;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-class-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, time);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, error);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, verdict);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, headings);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, rows);
  gtk_widget_class_bind_template_child (widget_class, UsClassDialog, choose);
  gtk_widget_class_bind_template_callback (widget_class, choose_clicked);
  gtk_widget_class_bind_template_callback (widget_class, stop_clicked);
  gtk_widget_class_bind_template_callback (widget_class, again_clicked);
  gtk_widget_class_bind_template_callback (widget_class, csv_clicked);
  gtk_widget_class_bind_template_callback (widget_class, row_activated);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
us_class_dialog_init (UsClassDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_spin_button_set_value (self->time, US_DEFAULT_MARKING_TIME);
  for (guint i = 0; i < N_COLUMNS; i++)
    self->columns[i] = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  fill_line (self, self->headings,
             (const char *[]){ _ ("Name"), _ ("Goals"), _ ("Points"), _ ("Finding") });
}
