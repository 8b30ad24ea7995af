#include "us-saver.h"

#include "us-callbacks.h"
#include "us-editor.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define SUFFIX ".unsend"
#define WINDOW_KEY "us-saver"

#define US_TYPE_SAVER (us_saver_get_type ())
G_DECLARE_FINAL_TYPE (UsSaver, us_saver, US, SAVER, GSimpleActionGroup)

struct _UsSaver
{
  GSimpleActionGroup parent_instance;
  GtkWindow *window; /* weak */
  UsDebugger *debugger;
  GtkFileChooserNative *chooser;

  /* What the user was about to do, when they were asked. */
  char *action;
  GVariant *target;
  gboolean allowed;
};

G_DEFINE_FINAL_TYPE (UsSaver, us_saver, G_TYPE_SIMPLE_ACTION_GROUP)

static void
forget_intent (UsSaver *self)
{
  g_clear_pointer (&self->action, g_free);
  g_clear_pointer (&self->target, g_variant_unref);
}

static gboolean
carry_on (gpointer saver)
{
  UsSaver *self = saver;
  g_autofree char *action = g_steal_pointer (&self->action);
  g_autoptr (GVariant) target = g_steal_pointer (&self->target);

  self->allowed = TRUE;
  if (action != NULL && self->window != NULL)
    gtk_widget_activate_action_variant (GTK_WIDGET (self->window), action, target);
  self->allowed = FALSE;
  return G_SOURCE_REMOVE;
}

/* It may close the window, which must outlive the dialog or the reply that is being handled. */
static void
carry_on_soon (UsSaver *self)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, carry_on, g_object_ref (self), g_object_unref);
}

/* A failure is a dialog, since the user must not go on in the belief that their work is kept. */
static void
written (gpointer saver, JsonObject *reply)
{
  UsSaver *self = saver;
  GtkWidget *dialog;

  if (us_field_flag (reply, "ok"))
    {
      gtk_widget_activate_action (GTK_WIDGET (self->window), "win.notify", "s",
                                  us_field_text (reply, "text"));
      carry_on_soon (self);
      return;
    }
  forget_intent (self);
  dialog = adw_message_dialog_new (self->window, _ ("Nothing Was Written"),
                                   us_field_text (reply, "error"));
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
write_to (UsSaver *self, const char *command, const char *path)
{
  g_autofree char *quoted = g_shell_quote (path);

  us_debugger_pause (self->debugger);
  us_debugger_try (self->debugger, self, written, "%s %s", command, quoted);
}

/* Returns: (transfer full) (nullable): the path that was chosen. */
static char *
close_chooser (UsSaver *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser));
  char *path = response == GTK_RESPONSE_ACCEPT && file != NULL ? g_file_get_path (file) : NULL;

  if (path == NULL)
    forget_intent (self);
  return path;
}

/* The chooser asked about replacing only the name that was typed. So the suffix is added only if
 * that replaces nothing; otherwise the engine says that the name lacks it. */
static void
session_chosen (UsSaver *self, int response)
{
  g_autofree char *path = close_chooser (self, response);
  g_autofree char *completed = g_strconcat (path, SUFFIX, NULL);

  if (path != NULL)
    write_to (self, "save",
              g_str_has_suffix (path, SUFFIX) || g_file_test (completed, G_FILE_TEST_EXISTS)
                  ? path
                  : completed);
}

static void
log_chosen (UsSaver *self, int response)
{
  g_autofree char *path = close_chooser (self, response);

  if (path != NULL)
    write_to (self, "export log", path);
}

/* Offers the program's own name and folder, with @suffix. */
static void
choose (UsSaver *self, const char *title, const char *suffix, void (*chosen) (UsSaver *, int))
{
  JsonObject *status = us_debugger_get_status (self->debugger);
  const char *model = us_field_exists (status, "saved_as") ? us_field_text (status, "saved_as")
                                                           : us_field_text_at (status, "paths", 0);
  g_autoptr (GFile) file = g_file_new_for_path (model);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *stem = g_filename_display_basename (model);
  g_autofree char *name = NULL;
  char *dot = strrchr (stem, '.');

  if (self->chooser != NULL)
    return;
  if (dot != NULL && dot != stem)
    *dot = '\0';
  name = g_strconcat (stem, suffix, NULL);
  self->chooser =
      gtk_file_chooser_native_new (title, self->window, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  if (folder != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (self->chooser), folder, NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (self->chooser), name);
  us_connect (self->chooser, "response", chosen, self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
save_as_action (GSimpleAction *action, GVariant *unused, gpointer self)
{
  choose (self, _ ("Save the Session"), SUFFIX, session_chosen);
}

static void
save_action (GSimpleAction *action, GVariant *unused, gpointer saver)
{
  UsSaver *self = saver;
  JsonObject *status = us_debugger_get_status (self->debugger);

  if (us_field_exists (status, "saved_as"))
    write_to (self, "save", us_field_text (status, "saved_as"));
  else
    save_as_action (NULL, NULL, self);
}

/* While a file is being edited, that is what Ctrl+S means. */
static void
save_current_action (GSimpleAction *action, GVariant *unused, gpointer saver)
{
  if (!us_editor_save_current (GTK_WIDGET (US_SAVER (saver)->window)))
    save_action (NULL, NULL, saver);
}

static void
export_log_action (GSimpleAction *action, GVariant *unused, gpointer self)
{
  choose (self, _ ("Export as a CauDEr Log"), "-log", log_chosen);
}

static void
answered (UsSaver *self, const char *response)
{
  if (g_str_equal (response, "save"))
    save_action (NULL, NULL, self);
  else if (g_str_equal (response, "discard"))
    carry_on_soon (self);
  else
    forget_intent (self);
}

static void
ask (UsSaver *self, const char *heading, const char *body)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (self->window, heading, body));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "discard", _ ("_Discard"),
                                    "save", _ ("_Save"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_close_response (dialog, "cancel");
  us_connect (dialog, "response", answered, self);
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
us_saver_allows (GtkWidget *widget, gboolean keeps_recording, const char *action, GVariant *target)
{
  UsSaver *self = g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY);
  g_autoptr (GVariant) owned = target != NULL ? g_variant_ref_sink (target) : NULL;
  JsonObject *status = us_debugger_get_status (self->debugger);
  gboolean has_notes = us_field_flag (status, "unsaved_notes");
  gboolean has_recording = keeps_recording && us_field_flag (status, "recorded")
                           && !us_field_exists (status, "saved_as");
  gboolean has_goals =
      us_field_flag (status, "unsaved_goals") && g_str_equal (action, "window.close");

  if (!us_editor_allows (widget, action, owned))
    return FALSE;
  if (self->allowed || (!has_notes && !has_recording && !has_goals))
    return TRUE;
  if (self->action != NULL)
    return FALSE;
  self->action = g_strdup (action);
  self->target = g_steal_pointer (&owned);
  if (has_notes)
    ask (self, _ ("Save Your Notes?"),
         _ ("This session has bookmarks and notes that are not saved. They will be lost."));
  else if (has_goals)
    ask (self, _ ("Save Your Progress?"),
         _ ("The goals that you have met in this lesson are not saved. They will be lost."));
  else
    ask (self, _ ("Save the Recording?"),
         _ ("This run on the BEAM is not saved, and may never happen again."));
  return FALSE;
}

static void
update_sensitivity (UsSaver *self)
{
  gboolean is_open = us_debugger_is_open (self->debugger);
  gboolean is_erlang = us_field_is (us_debugger_get_status (self->debugger), "language", "erlang");
  GActionMap *actions = G_ACTION_MAP (self);

  g_object_set (g_action_map_lookup_action (actions, "save"), "enabled", is_open, NULL);
  g_object_set (g_action_map_lookup_action (actions, "save-as"), "enabled", is_open, NULL);
  g_object_set (g_action_map_lookup_action (actions, "export-log"), "enabled", is_erlang, NULL);
}

void
us_saver_install (GtkWindow *window, UsDebugger *debugger)
{
  static const GActionEntry entries[] = {
    { "save", save_current_action },
    { "save-as", save_as_action },
    { "export-log", export_log_action },
  };
  UsSaver *self = g_object_new (US_TYPE_SAVER, NULL);

  g_set_weak_pointer (&self->window, window);
  self->debugger = g_object_ref (debugger);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  update_sensitivity (self);
  us_connect (debugger, "changed", update_sensitivity, self);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "file", G_ACTION_GROUP (self));
  g_object_set_data_full (G_OBJECT (window), WINDOW_KEY, self, g_object_unref);
}

static void
us_saver_finalize (GObject *object)
{
  UsSaver *self = US_SAVER (object);

  forget_intent (self);
  g_clear_weak_pointer (&self->window);
  g_clear_object (&self->chooser);
  g_clear_object (&self->debugger);
  G_OBJECT_CLASS (us_saver_parent_class)->finalize (object);
}

static void
us_saver_class_init (UsSaverClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_saver_finalize;
}

static void
us_saver_init (UsSaver *self)
{
}
