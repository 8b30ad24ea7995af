#include "us-window.h"

#include "us-branch-button.h"
#include "us-callbacks.h"
#include "us-explore-dialog.h"
#include "us-finder.h"
#include "us-lesson-pane.h"
#include "us-list-pane.h"
#include "us-manual.h"
#include "us-open-command.h"
#include "us-opener.h"
#include "us-record-button.h"
#include "us-run-actions.h"
#include "us-saver.h"
#include "us-settings.h"
#include "us-status-bar.h"
#include "us-welcome.h"
#include "us-widgets.h"
#include "us-workspace.h"

#include <glib/gi18n-lib.h>

struct _UsWindow
{
  AdwApplicationWindow parent_instance;
  UsDebugger *debugger;
  AdwWindowTitle *heading;
  AdwSplitButton *open_button;
  GtkMenuButton *menu_button;
  GtkWidget *controls, *roll_all, *replay_all, *continue_button, *pause_button;
  GtkWidget *explore_button;
  GtkToggleButton *tests_button;
  UsTestsPage *tests;
  UsBranchButton *branch_button;
  AdwToastOverlay *toasts;
  AdwToast *toast; /* the one on show; weak */
  GtkStack *pages;
  UsOpener *opener;
  UsRecordButton *record_button;
  UsRecordingPage *recording_page;
  UsLessonPane *lesson;
  UsWorkspace *workspace;
  UsStatusBar *status_bar;
};

G_DEFINE_FINAL_TYPE (UsWindow, us_window, ADW_TYPE_APPLICATION_WINDOW)

static void
set_title (UsWindow *self, const char *name, const char *subtitle)
{
  g_autofree char *title = g_strdup_printf ("%s – Unsend", name);

  adw_window_title_set_title (self->heading, name);
  adw_window_title_set_subtitle (self->heading, subtitle);
  gtk_window_set_title (GTK_WINDOW (self), title);
}

static void
show_title (UsWindow *self, UsStatusReply *status)
{
  g_autofree char *path = g_filename_display_basename (status->paths.items[0]);

  /* A while-program has no entry call worth the name. */
  const char *entry = *status->test != '\0' ? status->test : status->call;
  const char *call = g_str_equal (status->language, "while") ? path : entry;
  g_autofree char *log = g_filename_display_basename (status->log);
  g_autofree char *subtitle = NULL;

  if (us_debugger_is_recording (self->debugger))
    subtitle = g_strdup (_ ("Running for real"));
  else if (status->sealed)
    subtitle = g_strdup_printf (_ ("Saved session “%s”"), path);
  else if (status->recorded)
    subtitle = g_strdup (_ ("Recorded on the BEAM"));
  else if (*status->log != '\0')
    subtitle = g_strdup_printf (_ ("Log “%s”"), log);
  else if (status->seed != US_ABSENT)
    subtitle = g_strdup_printf (_ ("Random scheduler, seed %.0f"), (double)status->seed);
  else
    subtitle = g_strdup (_ ("Round-robin scheduler"));
  set_title (self, call, subtitle);
}

/* These preferences have the names of the engine's settings. */
static void
send_preferences (UsWindow *self)
{
  static const char *const names[] = { "library", "system" };
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  const gboolean in_engine[] = { status->library, status->system };

  for (guint i = 0; i < G_N_ELEMENTS (names) && us_debugger_is_open (self->debugger); i++)
    {
      gboolean is_on = g_settings_get_boolean (us_settings_get (), names[i]);

      if (is_on != in_engine[i])
        us_debugger_move (self->debugger, us_command_set (names[i], is_on));
    }
}

static void
show_tests_title (UsWindow *self)
{
  g_autofree char *project = g_filename_display_basename (us_tests_page_get_path (self->tests));

  set_title (self, project, _ ("Tests"));
}

static gboolean
has_listed_tests (UsWindow *self)
{
  const char *command = us_opener_get_command (self->opener);
  g_autofree char *path = command != NULL ? us_open_command_get_path (command) : NULL;

  return path != NULL && g_strcmp0 (path, us_tests_page_get_path (self->tests)) == 0;
}

static void
debugger_changed (UsWindow *self, UsChange changes)
{
  gboolean is_recording = us_debugger_is_recording (self->debugger);
  gboolean is_busy = is_recording || us_debugger_get_progress (self->debugger) != NULL;
  gboolean shows_tests, is_open;

  if (changes & US_CHANGE_PROGRAM)
    gtk_toggle_button_set_active (self->tests_button, FALSE);
  shows_tests = gtk_toggle_button_get_active (self->tests_button);
  is_open = us_debugger_is_open (self->debugger) && !shows_tests;
  gtk_widget_set_visible (GTK_WIDGET (self->tests_button),
                          us_debugger_is_open (self->debugger)
                              && (shows_tests || has_listed_tests (self)));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.tests", is_open && !is_busy);
  gtk_widget_set_visible (self->controls, is_open || is_busy);
  gtk_widget_set_visible (self->explore_button, is_open);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.explore", is_open && !is_busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.ask", is_open && !is_busy);
  gtk_widget_set_visible (self->continue_button, !is_busy);
  gtk_widget_set_visible (self->pause_button, is_busy);
  if (is_recording)
    gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->recording_page));
  else if (shows_tests)
    gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->tests));
  else if (is_open || !us_debugger_is_moving (self->debugger))
    gtk_stack_set_visible_child_name (self->pages, is_open ? "workspace" : "welcome");
  if (is_open && (changes & (US_CHANGE_RUN | US_CHANGE_PROGRESS)))
    show_title (self, us_debugger_get_status (self->debugger));
  if (shows_tests)
    show_tests_title (self);
  if (changes & US_CHANGE_PROGRAM)
    send_preferences (self);
}

static void
tests_toggled (UsWindow *self)
{
  debugger_changed (self, US_CHANGE_PROGRESS);
}

static void
show_tests (UsWindow *self)
{
  gtk_toggle_button_set_active (self->tests_button, TRUE);
  tests_toggled (self);
}

static void
tests_action (GtkWidget *window, const char *name, GVariant *unused)
{
  UsWindow *self = US_WINDOW (window);

  if (has_listed_tests (self))
    show_tests (self);
  else if (us_opener_get_command (self->opener) != NULL)
    us_tests_page_list (self->tests, us_opener_get_command (self->opener), FALSE);
}

static void
update_open_menu (UsWindow *self)
{
  g_autoptr (GMenuModel) menu = us_welcome_build_menu ();

  adw_split_button_set_menu_model (self->open_button, menu);
}

static void
toast_dismissed (UsWindow *self)
{
  g_clear_weak_pointer (&self->toast);
}

/* One toast changes its text. libadwaita 1.2 crashes if one is dismissed as soon as it is added. */
static void
notify_action (GtkWidget *window, const char *name, GVariant *text)
{
  UsWindow *self = US_WINDOW (window);
  g_autofree char *markup = g_markup_escape_text (g_variant_get_string (text, NULL), -1);

  if (self->toast != NULL)
    adw_toast_set_title (g_object_ref (self->toast), markup);
  else
    {
      g_set_weak_pointer (&self->toast, adw_toast_new (markup));
      us_connect (self->toast, "dismissed", toast_dismissed, self);
    }
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

static void
show_pane_action (GtkWidget *window, const char *name, GVariant *pane)
{
  us_workspace_show_pane (US_WINDOW (window)->workspace, g_variant_get_string (pane, NULL));
}

/* The Code pane has an action of the same name, but only while it is in view. */
static void
code_action (GtkWidget *window, const char *name, GVariant *target)
{
  g_autofree char *own = g_strconcat ("code", name + strlen ("win"), NULL);

  if (!us_debugger_is_open (US_WINDOW (window)->debugger))
    return;
  if (!gtk_widget_activate_action_variant (window, own, target))
    {
      us_workspace_show_pane (US_WINDOW (window)->workspace, "code");
      gtk_widget_activate_action_variant (window, own, target);
    }
}

static void
find_action (GtkWidget *window, const char *name, GVariant *unused)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));
  GtkWidget *list = focus != NULL ? gtk_widget_get_ancestor (focus, US_TYPE_LIST_PANE) : NULL;

  if (list == NULL || !us_list_pane_start_search (list))
    code_action (window, name, NULL);
}

static void
actions_action (GtkWidget *window, const char *name, GVariant *unused)
{
  us_finder_present (window, US_WINDOW (window)->debugger, US_FIND_ACTION, NULL, 0);
}

static void
manual_action (GtkWidget *window, const char *name, GVariant *unused)
{
  us_manual_present (GTK_WINDOW (window));
}

static void
explore_action (GtkWidget *window, const char *name, GVariant *unused)
{
  us_explore_dialog_present (GTK_WINDOW (window), US_WINDOW (window)->debugger);
}

static void
ask_action (GtkWidget *window, const char *name, GVariant *command)
{
  us_workspace_ask (US_WINDOW (window)->workspace, g_variant_get_string (command, NULL));
}

static void
branches_action (GtkWidget *window, const char *name, GVariant *unused)
{
  us_branch_button_open (US_WINDOW (window)->branch_button);
}

static void
enlarge_action (GtkWidget *window, const char *name, GVariant *unused)
{
  us_workspace_toggle_enlarged (US_WINDOW (window)->workspace);
}

UsWindow *
us_window_new (GtkApplication *application, const char *command)
{
  UsWindow *self = g_object_new (US_TYPE_WINDOW, "application", application, NULL);

  if (command != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "open.command", "s", command);
  else
    gtk_stack_set_visible_child_name (self->pages, "welcome");
  return self;
}

static gboolean
us_window_close_request (GtkWindow *window)
{
  int width, height;

  if (!us_saver_allows (GTK_WIDGET (window), TRUE, "window.close", NULL))
    return TRUE;
  us_debugger_pause (US_WINDOW (window)->debugger);
  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (us_settings_get (), "window", "(iib)", width, height,
                  gtk_window_is_maximized (window));
  return GTK_WINDOW_CLASS (us_window_parent_class)->close_request (window);
}

static void
restore_size (GtkWindow *window)
{
  int width, height;
  gboolean is_maximized;

  g_settings_get (us_settings_get (), "window", "(iib)", &width, &height, &is_maximized);
  gtk_window_set_default_size (window, width, height);
  if (is_maximized)
    gtk_window_maximize (window);
}

static void
us_window_dispose (GObject *object)
{
  UsWindow *self = US_WINDOW (object);

  g_clear_weak_pointer (&self->toast);
  G_OBJECT_CLASS (us_window_parent_class)->dispose (object);
  g_clear_object (&self->debugger);
}

static void
us_window_class_init (UsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = us_window_close_request;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-window.ui");
  gtk_widget_class_bind_template_child (widget_class, UsWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, controls);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, roll_all);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, replay_all);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, continue_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, pause_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, explore_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, tests_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, tests);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, branch_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, opener);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, record_button);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, recording_page);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, lesson);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, workspace);
  gtk_widget_class_bind_template_child (widget_class, UsWindow, status_bar);
  gtk_widget_class_install_action (widget_class, "win.notify", "s", notify_action);
  gtk_widget_class_install_action (widget_class, "win.show-pane", "s", show_pane_action);
  gtk_widget_class_install_action (widget_class, "win.show-place", "s", code_action);
  gtk_widget_class_install_action (widget_class, "win.look-for", "s", code_action);
  gtk_widget_class_install_action (widget_class, "win.find", NULL, find_action);
  gtk_widget_class_install_action (widget_class, "win.actions", NULL, actions_action);
  gtk_widget_class_install_action (widget_class, "win.manual", NULL, manual_action);
  gtk_widget_class_install_action (widget_class, "win.explore", NULL, explore_action);
  gtk_widget_class_install_action (widget_class, "win.tests", NULL, tests_action);
  gtk_widget_class_install_action (widget_class, "win.ask", "s", ask_action);
  gtk_widget_class_install_action (widget_class, "win.branches", NULL, branches_action);
  gtk_widget_class_install_action (widget_class, "win.enlarge", NULL, enlarge_action);
}

static void
us_window_init (UsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  restore_size (GTK_WINDOW (self));
  self->debugger = g_object_new (US_TYPE_DEBUGGER, NULL);
  us_connect (self->debugger, "changed", debugger_changed, self);
  us_run_actions_install (GTK_WINDOW (self), self->debugger);
  us_run_actions_preview_on_hover (self->roll_all);
  us_run_actions_preview_on_hover (self->replay_all);
  us_saver_install (GTK_WINDOW (self), self->debugger);
  us_recording_page_attach (self->recording_page, self->debugger);
  us_record_button_attach (self->record_button, self->debugger, self->recording_page);
  us_tests_page_attach (self->tests, self->debugger);
  us_connect (self->tests, "listed", show_tests, self);
  us_connect (self->tests_button, "toggled", tests_toggled, self);
  us_opener_attach (self->opener, self->debugger, self->tests);
  us_workspace_attach (self->workspace, self->debugger);
  us_lesson_pane_attach (self->lesson, self->debugger);
  us_status_bar_attach (self->status_bar, self->debugger);
  us_branch_button_attach (self->branch_button, self->debugger);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.explore", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.ask", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.tests", FALSE);

  gtk_menu_button_set_menu_model (self->menu_button, us_menu_get ("primary"));
  us_widget_set_label (gtk_widget_get_last_child (GTK_WIDGET (self->open_button)),
                       _ ("Examples and Recent Programs"));
  update_open_menu (self);
  us_connect (us_settings_get (), "changed::recent", update_open_menu, self);
  us_connect (us_settings_get (), "changed::library", send_preferences, self);
  us_connect (us_settings_get (), "changed::system", send_preferences, self);
}
