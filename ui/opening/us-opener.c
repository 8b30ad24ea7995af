#include "us-opener.h"

#include "us-banner.h"
#include "us-breakpoint-keeper.h"
#include "us-call-dialog.h"
#include "us-callbacks.h"
#include "us-editor.h"
#include "us-open-command.h"
#include "us-problem.h"
#include "us-reduction-banner.h"
#include "us-saver.h"
#include "us-source-watch.h"

#include <glib/gi18n-lib.h>

struct _UsOpener
{
  GtkBox parent_instance;
  UsProblem *problem;
  UsBanner *offer, *notice;
  UsDebugger *debugger;
  UsTestsPage *tests;
  UsSourceWatch *watch;
  GSimpleActionGroup *actions;
  GtkFileChooserNative *chooser;
  GQueue attempts; /* the commands that await their reply */
  char *opened;    /* the last one that succeeded */
  char *failed;    /* (nullable): a later one that did not */
};

G_DEFINE_FINAL_TYPE (UsOpener, us_opener, GTK_TYPE_BOX)

static GtkWindow *
get_window (UsOpener *self)
{
  return GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
offer_log (gpointer opener, UsInspectReply *program)
{
  UsOpener *self = opener;
  guint n_logs = program->logs.length;

  if (n_logs == 1)
    {
      UsLogItem *log = program->logs.items[0];
      g_autofree char *command = us_open_command_with_entry (self->opened, NULL, log->path);

      us_banner_show (self->offer, US_BANNER_INFO, _ ("There is a log beside this program: “%s”"),
                      log->name);
      us_banner_set_button (self->offer, _ ("Follow the Log"), "open.command", command);
    }
  else if (n_logs > 1)
    {
      us_banner_show (self->offer, US_BANNER_INFO,
                      ngettext ("There is %u log beside this program",
                                "There are %u logs beside this program", n_logs),
                      n_logs);
      us_banner_set_button (self->offer, _ ("Choose a Log…"), "open.call", NULL);
    }
}

static void
offer_reload (UsOpener *self, const char *name)
{
  us_banner_show (self->offer, US_BANNER_INFO, _ ("“%s” has changed since this run began"), name);
  us_banner_set_button (self->offer, _ ("Reload"), "open.reload", NULL);
}

static void
update_sensitivity (UsOpener *self)
{
  static const char *const need_a_program[] = { "log", "reload" };

  for (guint i = 0; i < G_N_ELEMENTS (need_a_program); i++)
    g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self->actions), need_a_program[i]),
                  "enabled", self->opened != NULL, NULL);

  /* A program may not even compile without a variable, which that dialog passes. */
  g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "call"), "enabled",
                self->opened != NULL || self->failed != NULL, NULL);
}

static void
reloaded (gpointer opener, UsReply *reply)
{
  UsOpener *self = opener;

  if (!reply->ok)
    {
      if (us_editor_show_error (GTK_WIDGET (self), reply))
        us_problem_hide (self->problem);
      else
        us_problem_show (self->problem, reply->error, reply, NULL);
      return;
    }
  us_problem_hide (self->problem);
}

static void
copy_reloaded (gpointer opener, UsReply *reply)
{
  UsOpener *self = opener;

  reloaded (self, reply);
  if (!reply->ok)
    return;
  g_free (self->opened);
  self->opened = g_strdup (reply->command);
  us_open_command_remember (self->opened);
}

/* A project's tests are the likeliest places to start. */
static void
ask_where_to_start (UsOpener *self, const char *command)
{
  g_autofree char *path = us_open_command_get_path (command);

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    us_tests_page_list (self->tests, command, TRUE);
  else
    us_call_dialog_present (get_window (self), self->debugger, command, "");
}

static void
test_opened (gpointer opener, UsMoveReply *reply)
{
  UsOpener *self = opener;
  g_autofree char *failure = g_strchomp (g_strdup (reply->summary));

  reloaded (self, &reply->reply);
  if (!reply->ok)
    return;
  /* A flaky test has its cause there instead. */
  if (*reply->notice == '\0' && *failure != '\0')
    us_banner_show (self->notice, US_BANNER_ERROR, "%s", failure);
  g_free (self->opened);
  self->opened = g_strdup (reply->command);
  update_sensitivity (self);
}

static void
opened (gpointer opener, UsMoveReply *reply)
{
  UsOpener *self = opener;
  g_autofree char *command = g_queue_pop_head (&self->attempts);

  g_free (self->failed);
  self->failed =
      (*reply->file != '\0' || reply->needs_call) && !reply->ok ? g_strdup (command) : NULL;
  update_sensitivity (self);
  if (reply->needs_call)
    ask_where_to_start (self, command);
  else if (!reply->ok)
    us_problem_show (self->problem, reply->error, &reply->reply, command);
  else
    {
      reloaded (self, &reply->reply);
      us_open_command_remember (command);
      g_free (self->opened);
      self->opened = g_strdup (*reply->command != '\0' ? reply->command : command);
      update_sensitivity (self);
      if (*reply->log == '\0' && !reply->sealed && !reply->in_lesson)
        us_debugger_ask (self->debugger, self, offer_log, us_open_command_to_inspect (command, 0));
    }
}

static void
open_command (UsOpener *self, const char *command)
{
  if (!us_saver_allows (GTK_WIDGET (self), TRUE, "open.command", g_variant_new_string (command)))
    return;
  us_debugger_pause (self->debugger);
  if (g_str_has_prefix (command, "test open "))
    {
      us_debugger_try (self->debugger, self, test_opened, us_command_as_given (command));
      return;
    }
  g_queue_push_tail (&self->attempts, g_strdup (command));
  us_debugger_try (self->debugger, self, opened, us_command_as_given (command));
}

static void
open_file (UsOpener *self, GFile *file, gboolean is_log)
{
  const char *path = g_file_peek_path (file);
  g_autofree char *command = NULL;

  if (path == NULL || !g_utf8_validate (path, -1, NULL))
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.notify", "s",
                                  _ ("Unsend opens only local files whose path is in UTF-8."));
      return;
    }
  if (is_log && self->opened != NULL)
    command = us_open_command_with_entry (self->opened, NULL, path);
  else
    command = us_open_command_recall (path);
  open_command (self, command);
}

static void
chooser_closed (UsOpener *self, int response, gboolean is_log)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser));

  if (response == GTK_RESPONSE_ACCEPT && file != NULL)
    open_file (self, file, is_log);
}

static void
program_chosen (UsOpener *self, int response)
{
  chooser_closed (self, response, FALSE);
}

static void
log_chosen (UsOpener *self, int response)
{
  chooser_closed (self, response, TRUE);
}

static void
add_filter (GtkFileChooserNative *chooser)
{
  static const char *const suffixes[] = {
    "erl", "escript", "ex", "exs", "while", "unsend", "lesson"
  };
  g_autoptr (GtkFileFilter) programs =
      g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("Programs, Sessions and Lessons"), NULL);
  g_autoptr (GtkFileFilter) all =
      g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("All Files"), NULL);

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    gtk_file_filter_add_suffix (programs, suffixes[i]);
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), programs);
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), all);
}

static void
choose (UsOpener *self, const char *title, GtkFileChooserAction kind,
        void (*chosen) (UsOpener *, int))
{
  if (self->chooser != NULL)
    return;
  self->chooser = gtk_file_chooser_native_new (title, get_window (self), kind, NULL, NULL);
  if (kind == GTK_FILE_CHOOSER_ACTION_OPEN)
    add_filter (self->chooser);
  us_connect (self->chooser, "response", chosen, self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
command_action (GSimpleAction *action, GVariant *command, gpointer self)
{
  open_command (self, g_variant_get_string (command, NULL));
}

static void
file_action (GSimpleAction *action, GVariant *unused, gpointer self)
{
  choose (self, _ ("Open a Program"), GTK_FILE_CHOOSER_ACTION_OPEN, program_chosen);
}

static void
folder_action (GSimpleAction *action, GVariant *unused, gpointer self)
{
  choose (self, _ ("Open a Project"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, program_chosen);
}

static void
log_action (GSimpleAction *action, GVariant *unused, gpointer self)
{
  choose (self, _ ("Open a CauDEr Log"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, log_chosen);
}

static void
call_action (GSimpleAction *action, GVariant *unused, gpointer opener)
{
  UsOpener *self = opener;

  if (self->opened != NULL && (self->failed == NULL || !us_problem_is_shown (self->problem)))
    us_call_dialog_present (get_window (self), self->debugger, self->opened,
                            us_debugger_get_status (self->debugger)->call);
  else
    us_call_dialog_present (get_window (self), self->debugger, self->failed, "");
}

/* Notes outlive a reload, but a recording may not. */
static gboolean
may_reload (UsOpener *self, const char *action, GVariant *target)
{
  gboolean has_recording = us_debugger_get_status (self->debugger)->recorded
                           || us_debugger_is_recording (self->debugger);

  return !has_recording || us_saver_allows (GTK_WIDGET (self), TRUE, action, target);
}

static void
reload_action (GSimpleAction *action, GVariant *unused, gpointer opener)
{
  UsOpener *self = opener;

  if (!may_reload (self, "open.reload", NULL))
    return;
  us_debugger_pause (self->debugger);
  us_debugger_try (self->debugger, self, reloaded, us_command_reload (NULL));
}

static void
reload_from_action (GSimpleAction *action, GVariant *folder, gpointer opener)
{
  UsOpener *self = opener;

  if (!may_reload (self, "open.reload-from", folder))
    return;
  us_debugger_pause (self->debugger);
  us_debugger_try (self->debugger, self, copy_reloaded,
                   us_command_reload (g_variant_get_string (folder, NULL)));
}

static gboolean
dropped (UsOpener *self, const GValue *value)
{
  GFile *file = g_value_get_object (value);
  g_autoptr (GFile) result = g_file_get_child (file, "trace_result.log");

  open_file (self, file, g_file_is_native (file) && g_file_query_exists (result, NULL));
  return TRUE;
}

static void
debugger_moved (UsOpener *self, UsMoveReply *reply)
{
  const char *notice = reply->notice;

  if (reply->count == US_ABSENT && *reply->command == '\0' && !reply->opened && *notice == '\0')
    return;
  /* What was said about the last move is out of date. */
  gtk_widget_set_visible (GTK_WIDGET (self->notice), FALSE);
  us_problem_hide (self->problem);
  if (g_str_equal (reply->stopped, "unsupported"))
    us_problem_show (self->problem, notice, &reply->reply, NULL);
  else if (*notice != '\0')
    us_banner_show (self->notice, reply->differs ? US_BANNER_ERROR : US_BANNER_INFO, "%s", notice);
}

static void
debugger_changed (UsOpener *self, UsChange changes)
{
  if (changes & US_CHANGE_PROGRAM)
    gtk_widget_set_visible (GTK_WIDGET (self->offer), FALSE);
  /* What the banners say is about the old run. */
  gtk_widget_set_visible (GTK_WIDGET (self), !us_debugger_is_recording (self->debugger));
}

static void
debugger_refused (UsOpener *self, UsReply *reply)
{
  if (*reply->file != '\0')
    us_problem_show (self->problem, reply->error, reply, NULL);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.notify", "s", reply->error);
}

const char *
us_opener_get_command (UsOpener *self)
{
  return self->opened;
}

void
us_opener_attach (UsOpener *self, UsDebugger *debugger, UsTestsPage *tests)
{
  static const GActionEntry entries[] = {
    { "command", command_action, "s" },
    { "file", file_action },
    { "folder", folder_action },
    { "log", log_action },
    { "call", call_action },
    { "reload", reload_action },
    { "reload-from", reload_from_action, "s" },
  };
  GtkWidget *window = GTK_WIDGET (get_window (self));
  GtkDropTarget *drop = gtk_drop_target_new (G_TYPE_FILE, GDK_ACTION_COPY);

  self->debugger = g_object_ref (debugger);
  self->tests = tests;
  us_connect (debugger, "changed", debugger_changed, self);
  us_connect (debugger, "moved", debugger_moved, self);
  us_connect (debugger, "refused", debugger_refused, self);
  gtk_box_append (GTK_BOX (self), us_reduction_banner_new (debugger));
  us_breakpoint_keeper_install (debugger, G_OBJECT (self));
  self->watch = us_source_watch_new (debugger);
  us_connect (self->watch, "edited", offer_reload, self);

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  update_sensitivity (self);
  gtk_widget_insert_action_group (window, "open", G_ACTION_GROUP (self->actions));

  /* Before the source view, which would take a file's name as text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (drop), GTK_PHASE_CAPTURE);
  us_connect (drop, "drop", dropped, self);
  gtk_widget_add_controller (window, GTK_EVENT_CONTROLLER (drop));
}

static void
us_opener_finalize (GObject *object)
{
  UsOpener *self = US_OPENER (object);

  g_clear_object (&self->debugger);
  g_clear_object (&self->watch);
  g_clear_object (&self->actions);
  g_clear_object (&self->chooser);
  g_queue_clear_full (&self->attempts, g_free);
  g_free (self->opened);
  g_free (self->failed);
  G_OBJECT_CLASS (us_opener_parent_class)->finalize (object);
}

static void
us_opener_class_init (UsOpenerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_opener_finalize;
}

static void
us_opener_init (UsOpener *self)
{
  self->offer = g_object_new (US_TYPE_BANNER, NULL);
  self->notice = g_object_new (US_TYPE_BANNER, NULL);
  self->problem = g_object_new (US_TYPE_PROBLEM, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->offer));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->notice));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->problem));
}
