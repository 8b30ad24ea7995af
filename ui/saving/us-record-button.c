#include "us-record-button.h"

#include "us-callbacks.h"
#include "us-question.h"
#include "us-saver.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define WARNED_KEY "warned-of-recording"

struct _UsRecordButton
{
  AdwBin parent_instance;
  UsDebugger *debugger;
  UsRecordingPage *page;
  GSimpleActionGroup *actions;
  UsRecordLimits wanted;
  UsRecordLimits chosen; /* the last time that the user was asked for them */
  gboolean has_failed;   /* the latest recording */
};

G_DEFINE_FINAL_TYPE (UsRecordButton, us_record_button, ADW_TYPE_BIN)

/* A run that went well is replaced without a word, but a failure may not come again. */
static void
record (UsRecordButton *self)
{
  if (us_saver_allows (GTK_WIDGET (self), self->has_failed, "record.run",
                       g_variant_new ("(uu)", self->wanted.n_runs, self->wanted.seconds)))
    us_recording_page_start (self->page, self->wanted);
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
  g_autofree char *body = g_strdup_printf (
      _ ("Recording runs %s on the installed Erlang. Unlike in the debugger, it can then write "
         "files, use the network and run commands, and no rollback undoes that.\n\n"
         "You will not be asked again."),
      us_debugger_get_status (self->debugger)->call);
  AdwMessageDialog *dialog = us_question_ask (GTK_WIDGET (self), _ ("Run the Program for Real?"),
                                              body, _ ("_Run and Record"), NULL);

  us_connect (dialog, "response::discard", warning_accepted, self);
}

static void
run (UsRecordButton *self, UsRecordLimits limits)
{
  self->wanted = limits;
  if (g_settings_get_boolean (us_settings_get (), WARNED_KEY))
    record (self);
  else
    warn (self);
}

static void
run_action (GSimpleAction *action, GVariant *target, gpointer self)
{
  UsRecordLimits limits;

  g_variant_get (target, "(uu)", &limits.n_runs, &limits.seconds);
  run (self, limits);
}

static void
limits_accepted (UsRecordButton *self)
{
  run (self, self->chosen);
}

static void
number_changed (GtkSpinButton *spin, guint32 *number)
{
  *number = gtk_spin_button_get_value_as_int (spin);
}

static void
number_entered (GtkWidget *text)
{
  gtk_spin_button_update (GTK_SPIN_BUTTON (gtk_widget_get_parent (text)));
  gtk_widget_activate_default (text);
}

static void
bind_number (GObject *spin, guint32 *number)
{
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (spin), *number);
  g_signal_connect (spin, "value-changed", G_CALLBACK (number_changed), number);
  g_signal_connect (gtk_editable_get_delegate (GTK_EDITABLE (spin)), "activate",
                    G_CALLBACK (number_entered), NULL);
}

static void
choose_limits_action (GSimpleAction *action, GVariant *unused, gpointer button)
{
  UsRecordButton *self = button;
  g_autoptr (GtkBuilder) form = gtk_builder_new_from_resource (US_RESOURCES "us-record-limits.ui");
  AdwMessageDialog *dialog =
      us_question_ask (button, _ ("Record With Limits"),
                       _ ("Runs after the first have small random delays, to bring out races."),
                       NULL, _ ("_Record"));

  bind_number (gtk_builder_get_object (form, "seconds"), &self->chosen.seconds);
  bind_number (gtk_builder_get_object (form, "runs"), &self->chosen.n_runs);
  adw_message_dialog_set_extra_child (dialog, GTK_WIDGET (gtk_builder_get_object (form, "limits")));
  gtk_widget_grab_focus (GTK_WIDGET (gtk_builder_get_object (form, "seconds")));
  us_connect (dialog, "response::accept", limits_accepted, self);
}

static const GActionEntry entries[] = {
  { "run", run_action, "(uu)" },
  { "choose-limits", choose_limits_action },
};

/* The sources in a saved session are never run for real. */
static void
update (UsRecordButton *self)
{
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  gboolean can_record = !g_str_equal (status->language, "while") && !status->sealed;
  gboolean is_busy = us_debugger_is_recording (self->debugger)
                     || us_debugger_get_progress (self->debugger) != NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), can_record);
  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self->actions), entries[i].name),
                  "enabled", can_record && !is_busy, NULL);
}

static void
debugger_moved (UsRecordButton *self, UsMoveReply *reply)
{
  if (*reply->ending != '\0')
    self->has_failed = reply->failed;
}

void
us_record_button_attach (UsRecordButton *self, UsDebugger *debugger, UsRecordingPage *page)
{
  self->debugger = g_object_ref (debugger);
  self->page = page;
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), "record",
                                  G_ACTION_GROUP (self->actions));
  us_connect (debugger, "changed", update, self);
  us_connect (debugger, "moved", debugger_moved, self);
  update (self);
}

static void
us_record_button_finalize (GObject *object)
{
  UsRecordButton *self = US_RECORD_BUTTON (object);

  g_clear_object (&self->debugger);
  g_clear_object (&self->actions);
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

  self->chosen = (UsRecordLimits){ .n_runs = 1, .seconds = 10 };
  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_widget_set_tooltip_text (button, _ ("Run the program on the real BEAM, and open that run"));
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button),
                                           "record.run((uint32 1, uint32 0))");
  adw_bin_set_child (ADW_BIN (self), button);
}
