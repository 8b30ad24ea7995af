#include "us-explore-dialog.h"

#include "us-callbacks.h"
#include "us-describe.h"
#include "us-search-limits.h"
#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_TOLD_VALUES 5

G_DECLARE_FINAL_TYPE (UsExploreDialog, us_explore_dialog, US, EXPLORE_DIALOG, AdwWindow)

struct _UsExploreDialog
{
  AdwWindow parent_instance;
  GtkStack *pages;
  GtkDropDown *strategy;
  GtkSpinButton *time, *jobs;
  UsSearchLimits *limits;
  GtkSwitch *all, *strict, *delayed_delivery;
  GtkLabel *error, *progress, *verdict, *sentence, *details;
  GtkImage *icon;
  GtkListBox *kinds;
  GtkWidget *start, *stop, *why, *done;
  UsDebugger *debugger; /* owned */
  gboolean is_test;
  gboolean is_searching;
  gboolean asks_about_crash;
};

G_DEFINE_FINAL_TYPE (UsExploreDialog, us_explore_dialog, ADW_TYPE_WINDOW)

static void
show_page (UsExploreDialog *self, const char *name, GtkWidget *button)
{
  gtk_stack_set_visible_child_name (self->pages, name);
  gtk_window_set_default_widget (GTK_WINDOW (self), button);
  gtk_widget_grab_focus (button);
}

static void
show_options (UsExploreDialog *self)
{
  gboolean is_test = *us_debugger_get_status (self->debugger)->test != '\0';

  /* The defaults of the command. */
  if (is_test != self->is_test)
    us_search_limits_set_stalls (self->limits, is_test ? 0 : 1);
  self->is_test = is_test;
  show_page (self, "options", self->start);
}

static char *
format_details (UsExploreReply *reply)
{
  guint n_values = reply->values.length;
  GString *out = g_string_new (reply->summary);

  if (n_values > 0)
    g_string_append_printf (out, ngettext ("%'u result:\n", "%'u different results:\n", n_values),
                            n_values);
  for (guint i = 0; i < MIN (n_values, MAX_TOLD_VALUES); i++)
    g_string_append_printf (out, "  %s\n", reply->values.items[i]);
  g_string_append (out, n_values > MAX_TOLD_VALUES ? "  …" : "");
  return g_strchomp (g_string_free (out, FALSE));
}

static void
add_kinds (UsExploreDialog *self, UsFailureItem *const *kinds, guint n_kinds)
{
  for (guint i = 0; i < n_kinds; i++)
    {
      UsFailureItem *kind = kinds[i];
      guint count = kind->count;
      g_autofree char *place = us_format_place (&kind->reply);
      g_autofree char *runs =
          g_strdup_printf (g_str_equal (kind->verdict, "ok")
                               ? ngettext ("absorbed in %'u run", "absorbed in %'u runs", count)
                               : ngettext ("fails %'u run", "fails %'u runs", count),
                           count);
      g_autofree char *subtitle = g_strconcat (place, *place != '\0' ? ", " : "", runs, NULL);
      GtkWidget *row = us_choice_row_new (kind->reason, subtitle);

      adw_action_row_set_title_lines (ADW_ACTION_ROW (row), 1);
      g_object_set_data_full (G_OBJECT (row), "command", g_strdup (kind->command), g_free);
      gtk_list_box_append (self->kinds, row);
    }
}

/* A lone failure is open already. */
static void
show_kinds (UsExploreDialog *self, UsExploreReply *reply)
{
  us_list_box_empty (self->kinds);
  if (reply->failure_kinds.length > 1)
    add_kinds (self, reply->failure_kinds.items, reply->failure_kinds.length);
  add_kinds (self, reply->absorbed.items, reply->absorbed.length);
  gtk_widget_set_visible (
      gtk_widget_get_ancestor (GTK_WIDGET (self->kinds), GTK_TYPE_SCROLLED_WINDOW),
      gtk_list_box_get_row_at_index (self->kinds, 0) != NULL);
}

static void
kind_activated (UsExploreDialog *self, GObject *row)
{
  us_debugger_move (self->debugger, us_command_as_given (g_object_get_data (row, "command")));
  gtk_window_close (GTK_WINDOW (self));
}

static void
show_verdict (UsExploreDialog *self, UsExploreReply *reply)
{
  gboolean has_failed = reply->failure_kinds.length > 0;
  gboolean is_clean = !has_failed && reply->complete;
  g_autofree char *details = format_details (reply);
  const char *verdict = is_clean ? _ ("No Schedule Fails") : _ ("No Failure So Far");

  self->asks_about_crash = g_str_equal (reply->verdict, "crash");
  if (has_failed)
    verdict = self->asks_about_crash ? _ ("Crash Found") : _ ("Deadlock Found");
  else if (g_str_equal (reply->verdict, "unknown"))
    verdict = _ ("No Run Ended");
  gtk_label_set_text (self->verdict, verdict);
  show_kinds (self, reply);
  gtk_label_set_text (self->sentence, reply->text);
  gtk_label_set_text (self->details, details);
  gtk_widget_set_visible (
      gtk_widget_get_ancestor (GTK_WIDGET (self->details), GTK_TYPE_SCROLLED_WINDOW),
      *details != '\0');
  gtk_image_set_from_icon_name (self->icon, has_failed ? "dialog-warning-symbolic"
                                            : is_clean ? "emblem-ok-symbolic"
                                                       : "dialog-information-symbolic");
  us_widget_set_css_class (GTK_WIDGET (self->icon), "error", has_failed);
  us_widget_set_css_class (GTK_WIDGET (self->icon), "success", is_clean);
  gtk_widget_set_visible (self->why, has_failed);
  gtk_button_set_label (GTK_BUTTON (self->done), has_failed ? _ ("Show the _Run") : _ ("_Close"));
  show_page (self, "verdict", self->done);
  /* The focus has passed through it, which selects it. */
  gtk_label_select_region (self->details, 0, 0);
}

static void
answered (gpointer dialog, UsExploreReply *reply)
{
  UsExploreDialog *self = dialog;

  self->is_searching = FALSE;
  gtk_label_set_text (self->error, reply->error);
  gtk_widget_set_visible (GTK_WIDGET (self->error), !reply->ok);
  if (reply->ok)
    show_verdict (self, reply);
  else
    show_options (self);
}

static void
start_clicked (UsExploreDialog *self)
{
  static const char *const strategies[] = { "mixed", "exhaustive", "random" };
  UsCommandLine command;

  gtk_spin_button_update (self->time);
  gtk_spin_button_update (self->jobs);
  command = us_command_explore (strategies[gtk_drop_down_get_selected (self->strategy)],
                                gtk_spin_button_get_value_as_int (self->time),
                                gtk_spin_button_get_value_as_int (self->jobs));
  command = us_command_add_flag (command, "all", gtk_switch_get_active (self->all));
  command = us_command_add_flag (command, "strict", gtk_switch_get_active (self->strict));
  command = us_command_add_flag (command, "delayed-delivery",
                                 gtk_switch_get_active (self->delayed_delivery));
  self->is_searching = TRUE;
  gtk_label_set_text (self->progress, "");
  show_page (self, "progress", self->stop);
  us_debugger_try (self->debugger, self, answered,
                   us_search_limits_add_options (self->limits, command));
}

static void
stop_clicked (UsExploreDialog *self)
{
  us_debugger_pause (self->debugger);
}

static void
why_clicked (UsExploreDialog *self)
{
  UsCrashItem *crash = us_debugger_get_status (self->debugger)->crash;
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));
  g_autofree char *command = us_command_to_string (
      us_command_why (self->asks_about_crash && crash != NULL ? crash->event : US_ABSENT));

  gtk_window_close (GTK_WINDOW (self));
  gtk_widget_activate_action (parent, "win.ask", "s", command);
}

static void
debugger_changed (UsExploreDialog *self)
{
  UsProgressReply *progress = us_debugger_get_progress (self->debugger);
  g_autofree char *text = NULL;

  if (progress == NULL || progress->runs == US_ABSENT)
    return;
  text = g_strdup_printf (_ ("Runs: %'ld, failures: %'ld, %ld s"), (glong)progress->runs,
                          (glong)progress->failures, (glong)progress->seconds);
  gtk_label_set_text (self->progress, text);
}

/* Closing it only hides it, so that the options stay for the next search. */
void
us_explore_dialog_present (GtkWindow *parent, UsDebugger *debugger)
{
  UsExploreDialog *self = g_object_get_data (G_OBJECT (parent), "explore-dialog");

  if (self == NULL)
    {
      self = g_object_new (us_explore_dialog_get_type (), "transient-for", parent, NULL);
      self->debugger = g_object_ref (debugger);
      us_connect (debugger, "changed", debugger_changed, self);
      g_object_set_data (G_OBJECT (parent), "explore-dialog", self);
    }
  if (!self->is_searching)
    show_options (self);
  gtk_window_present (GTK_WINDOW (self));
}

static gboolean
us_explore_dialog_close_request (GtkWindow *window)
{
  if (US_EXPLORE_DIALOG (window)->is_searching)
    stop_clicked (US_EXPLORE_DIALOG (window));
  return GTK_WINDOW_CLASS (us_explore_dialog_parent_class)->close_request (window);
}

static void
us_explore_dialog_finalize (GObject *object)
{
  g_object_unref (US_EXPLORE_DIALOG (object)->debugger);
  G_OBJECT_CLASS (us_explore_dialog_parent_class)->finalize (object);
}

static void
us_explore_dialog_class_init (UsExploreDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_explore_dialog_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = us_explore_dialog_close_request;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-explore-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, strategy);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, time);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, limits);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, jobs);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, all);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, strict);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, delayed_delivery);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, error);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, verdict);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, sentence);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, details);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, icon);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, kinds);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, start);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, stop);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, why);
  gtk_widget_class_bind_template_child (widget_class, UsExploreDialog, done);
  gtk_widget_class_bind_template_callback (widget_class, start_clicked);
  gtk_widget_class_bind_template_callback (widget_class, stop_clicked);
  gtk_widget_class_bind_template_callback (widget_class, why_clicked);
  gtk_widget_class_bind_template_callback (widget_class, kind_activated);
  gtk_widget_class_bind_template_callback (widget_class, show_options);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
us_explore_dialog_init (UsExploreDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  us_drop_down_set_label (self->strategy, _ ("Strategy"));
  us_search_limits_set_stalls (self->limits, 1);
  gtk_spin_button_set_range (self->jobs, 1, MAX (g_get_num_processors (), 2));
}
