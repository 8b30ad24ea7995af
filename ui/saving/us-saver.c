#include "us-saver.h"

#include "us-callbacks.h"
#include "us-editor.h"
#include "us-file-name.h"
#include "us-intent.h"
#include "us-open-command.h"
#include "us-question.h"
#include "us-text-file.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define SUFFIX ".unsend"
#define WINDOW_KEY "us-saver"

#define US_TYPE_SAVER (us_saver_get_type ())
G_DECLARE_FINAL_TYPE (UsSaver, us_saver, US, SAVER, GSimpleActionGroup)

struct _UsSaver
{
  GSimpleActionGroup parent_instance;
  GtkWidget *window; /* weak */
  UsDebugger *debugger;
  GtkFileChooserNative *chooser;
  char *path; /* where the session is being saved */
};

G_DEFINE_FINAL_TYPE (UsSaver, us_saver, G_TYPE_SIMPLE_ACTION_GROUP)

static void save_as_action (GSimpleAction *action, GVariant *unused, gpointer self);

static void
save_failure_answered (UsSaver *self, const char *response)
{
  if (g_str_equal (response, "elsewhere"))
    save_as_action (NULL, NULL, self);
  else
    us_intent_forget (self->window);
}

/* A failure is a dialog, since the user must not go on in the belief that their work is kept.
 * Returns: (transfer none) */
static AdwMessageDialog *
report_failure (UsSaver *self, UsReply *reply)
{
  AdwMessageDialog *dialog =
      us_question_ask (self->window, _ ("Nothing Was Written"), reply->error, NULL, NULL);

  adw_message_dialog_set_response_label (dialog, "cancel", _ ("_Close"));
  return dialog;
}

static void
saved (gpointer saver, UsReply *reply)
{
  UsSaver *self = saver;
  g_autofree char *command = us_open_command_for_path (self->path, NULL);

  if (!reply->ok)
    {
      AdwMessageDialog *dialog = report_failure (self, reply);

      adw_message_dialog_add_response (dialog, "elsewhere", _ ("Save _Elsewhere…"));
      us_connect (dialog, "response", save_failure_answered, self);
      return;
    }
  if (g_utf8_validate (command, -1, NULL))
    us_open_command_remember (command);
  gtk_widget_activate_action (self->window, "win.notify", "s", reply->text);
  us_intent_resume (us_intent_take (self->window), self->debugger);
}

static void
exported (gpointer saver, UsReply *reply)
{
  UsSaver *self = saver;

  if (reply->ok)
    gtk_widget_activate_action (self->window, "win.notify", "s", reply->text);
  else
    report_failure (self, reply);
}

static void
write_to (UsSaver *self, UsCommandLine command, void (*written) (gpointer saver, UsReply *reply))
{
  us_debugger_pause (self->debugger);
  us_debugger_try (self->debugger, self, written, command);
}

static void
set_path (UsSaver *self, const char *path)
{
  char *copy = g_strdup (path);

  g_free (self->path);
  self->path = copy;
}

/* Whatever would end the session meanwhile waits for the outcome. */
static void
save_to (UsSaver *self, const char *path)
{
  set_path (self, path);
  us_intent_hold (self->window);
  write_to (self, us_command_save (self->path), saved);
}

static void
replacing_answered (UsSaver *self, const char *response)
{
  if (g_str_equal (response, "discard"))
    save_to (self, self->path);
  else
    save_as_action (NULL, NULL, self);
}

static void
ask_to_replace (UsSaver *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *body = g_strdup_printf (_ ("There is already a file named “%s”."), name);

  set_path (self, path);
  us_connect (us_question_ask (self->window, _ ("Replace the File?"), body, _ ("_Replace"), NULL),
              "response", replacing_answered, self);
}

/* The chooser has asked about replacing only the name that was typed. */
static void
session_chosen (UsSaver *self, int response)
{
  g_autofree char *path = us_chooser_finish (&self->chooser, response);
  g_autofree char *completed = g_strconcat (path, SUFFIX, NULL);

  if (path == NULL)
    us_intent_forget (self->window);
  else if (us_path_has_suffix (path, SUFFIX))
    save_to (self, path);
  else if (g_file_test (completed, G_FILE_TEST_EXISTS))
    ask_to_replace (self, completed);
  else
    save_to (self, completed);
}

static void
log_chosen (UsSaver *self, int response)
{
  g_autofree char *path = us_chooser_finish (&self->chooser, response);

  if (path != NULL)
    write_to (self, us_command_export_log (path), exported);
}

/* Given the name of a folder that exists, the chooser would only go into it. */
static char *
propose_name (GFile *folder, const char *stem, const char *suffix)
{
  for (guint n = 1;; n++)
    {
      g_autofree char *name =
          n > 1 ? g_strdup_printf ("%s-%u%s", stem, n, suffix) : g_strconcat (stem, suffix, NULL);
      g_autoptr (GFile) file = g_file_get_child (folder, name);

      if (!g_file_test (g_file_peek_path (file), G_FILE_TEST_IS_DIR))
        return g_steal_pointer (&name);
    }
}

/* The folder of @model, unless that is read-only or one of Unsend's own. */
static GFile *
propose_folder (const char *model)
{
  g_autoptr (GFile) file = g_file_new_for_path (model);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  const char *documents = g_get_user_special_dir (G_USER_DIRECTORY_DOCUMENTS);

  if (folder != NULL && g_access (g_file_peek_path (folder), W_OK) == 0
      && !us_text_file_is_tucked_away (model))
    return g_steal_pointer (&folder);
  return g_file_new_for_path (
      documents != NULL && g_access (documents, W_OK) == 0 ? documents : g_get_home_dir ());
}

/* Offers the program's own name with @suffix. */
static void
choose (UsSaver *self, const char *title, const char *suffix, void (*chosen) (UsSaver *, int))
{
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  const char *model = *status->saved_as != '\0' ? status->saved_as : status->paths.items[0];
  g_autoptr (GFile) folder = propose_folder (model);
  g_autofree char *stem = g_filename_display_basename (model);
  g_autofree char *name = NULL;
  char *dot = strrchr (stem, '.');

  if (self->chooser != NULL)
    return;
  if (dot != NULL && dot != stem)
    *dot = '\0';
  name = propose_name (folder, stem, suffix);
  self->chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (self->window),
                                               GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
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
  UsStatusReply *status = us_debugger_get_status (self->debugger);

  /* A recording that is under way is not the session that has that file. */
  if (*status->saved_as != '\0' && !us_debugger_is_recording (self->debugger))
    save_to (self, status->saved_as);
  else
    save_as_action (NULL, NULL, self);
}

/* While a file is being edited, that is what Ctrl+S means. */
static void
save_current_action (GSimpleAction *action, GVariant *unused, gpointer saver)
{
  if (!us_editor_save_current (US_SAVER (saver)->window))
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
  if (g_str_equal (response, "accept"))
    save_action (NULL, NULL, self);
  else if (g_str_equal (response, "discard"))
    us_intent_confirm (self->window);
  else
    us_intent_forget (self->window);
}

/* Returns: FALSE if nothing would be lost. */
static gboolean
describe_loss (UsSaver *self, gboolean keeps_recording, gboolean keeps_goals, const char **heading,
               const char **body)
{
  UsStatusReply *status = us_debugger_get_status (self->debugger);

  if (us_debugger_is_recording (self->debugger))
    {
      *heading = _ ("Save the Recording?");
      *body =
          _ ("The program is still running on the BEAM, and will be stopped. This run may never "
             "happen again.");
    }
  else if (status->unsaved_notes)
    {
      *heading = _ ("Save Your Notes?");
      *body = _ ("This session has bookmarks and notes that are not saved. They will be lost.");
    }
  else if (keeps_goals && status->unsaved_goals)
    {
      *heading = _ ("Save Your Progress?");
      *body = _ ("The goals that you have met in this lesson are not saved. They will be lost.");
    }
  else if (keeps_recording && status->recorded && *status->saved_as == '\0')
    {
      *heading = _ ("Save the Recording?");
      *body = _ ("This run on the BEAM is not saved, and may never happen again.");
    }
  else
    return FALSE;
  return TRUE;
}

static gboolean
ask_about_loss (UsSaver *self, gboolean keeps_recording, gboolean keeps_goals)
{
  const char *heading, *body;

  if (!describe_loss (self, keeps_recording, keeps_goals, &heading, &body))
    return FALSE;
  us_connect (us_question_ask (self->window, heading, body, _ ("_Discard"), _ ("_Save")),
              "response", answered, self);
  return TRUE;
}

static UsSaver *
get_saver (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY);
}

UsDebugger *
us_saver_get_debugger (GtkWidget *widget)
{
  return get_saver (widget)->debugger;
}

gboolean
us_saver_has_unsaved_work (GtkWidget *widget)
{
  const char *heading, *body;

  return describe_loss (get_saver (widget), TRUE, TRUE, &heading, &body);
}

gboolean
us_saver_allows (GtkWidget *widget, gboolean keeps_recording, const char *action, GVariant *target)
{
  UsSaver *self = get_saver (widget);
  g_autoptr (GVariant) owned = target != NULL ? g_variant_ref_sink (target) : NULL;

  if (!us_editor_allows (widget, action, owned))
    return FALSE;
  if (us_intent_is_confirmed (widget)
      || !ask_about_loss (self, keeps_recording, g_str_equal (action, "window.close")))
    return TRUE;
  us_intent_hold (widget);
  us_intent_redirect (widget, action, owned);
  return FALSE;
}

static void
update_sensitivity (UsSaver *self)
{
  gboolean is_open = us_debugger_is_open (self->debugger);
  gboolean is_erlang = g_str_equal (us_debugger_get_status (self->debugger)->language, "erlang");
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

  g_set_weak_pointer (&self->window, GTK_WIDGET (window));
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

  g_free (self->path);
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
