#include "us-record-button.h"

#include "us-callbacks.h"
#include "us-saver.h"
#include "us-settings.h"

#include <glib/gi18n-lib.h>

#define WARNED_KEY "warned-of-recording"

struct _UsRecordButton
{
  AdwBin parent_instance;
  UsDebugger *debugger;
  GSimpleAction *action;
  guint32 n_runs;
};

G_DEFINE_FINAL_TYPE (UsRecordButton, us_record_button, ADW_TYPE_BIN)

static void
record (UsRecordButton *self)
{
  if (!us_saver_allows (GTK_WIDGET (self), FALSE, "record.run",
                        g_variant_new_uint32 (self->n_runs)))
    return;
  us_debugger_pause (self->debugger);
  us_debugger_move (self->debugger, "record this --until-failure=%u", self->n_runs);
}

static void
warning_accepted (UsRecordButton *self)
{
  g_settings_set_boolean (us_settings_get (), WARNED_KEY, TRUE);
  record (self);
}

static void
warn (UsRecordButton *self)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), _ ("Run the Program for Real?"), NULL));

  adw_message_dialog_format_body (
      dialog,
      _ ("Recording runs %s on the installed Erlang. Unlike in the debugger, it can then write "
         "files, use the network and run commands, and no rollback undoes that.\n\n"
         "You will not be asked again."),
      us_field_text (us_debugger_get_status (self->debugger), "call"));
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "record",
                                    _ ("_Run and Record"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "record", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  us_connect (dialog, "response::record", warning_accepted, self);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
activate (UsRecordButton *self, GVariant *n_runs)
{
  self->n_runs = g_variant_get_uint32 (n_runs);
  if (g_settings_get_boolean (us_settings_get (), WARNED_KEY))
    record (self);
  else
    warn (self);
}

/* The sources in a saved session are never run for real. */
static void
update (UsRecordButton *self)
{
  JsonObject *status = us_debugger_get_status (self->debugger);
  gboolean can_record =
      us_field_is (status, "language", "erlang") && !us_field_flag (status, "sealed");

  gtk_widget_set_visible (GTK_WIDGET (self), can_record);
  g_simple_action_set_enabled (self->action,
                               can_record && us_debugger_get_progress (self->debugger) == NULL);
}

void
us_record_button_attach (UsRecordButton *self, UsDebugger *debugger)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->debugger = g_object_ref (debugger);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->action));
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), "record",
                                  G_ACTION_GROUP (actions));
  us_connect (debugger, "changed", update, self);
  update (self);
}

static void
us_record_button_finalize (GObject *object)
{
  UsRecordButton *self = US_RECORD_BUTTON (object);

  g_clear_object (&self->debugger);
  g_clear_object (&self->action);
  G_OBJECT_CLASS (us_record_button_parent_class)->finalize (object);
}

static void
us_record_button_class_init (UsRecordButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_record_button_finalize;
}

static void
us_record_button_init (UsRecordButton *self)
{
  GtkWidget *button = gtk_button_new_with_label (_ ("Record"));

  self->action = g_simple_action_new ("run", G_VARIANT_TYPE_UINT32);
  us_connect (self->action, "activate", activate, self);
  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_widget_set_tooltip_text (button, _ ("Run the program on the real BEAM, and open that run"));
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), "record.run(uint32 1)");
  adw_bin_set_child (ADW_BIN (self), button);
}
