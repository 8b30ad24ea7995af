#include "us-recording-page.h"

#include "us-callbacks.h"
#include "us-live-console.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

/* The pipes belong to the debugger, since its engine may use them until it has ended. */
#define PIPES_KEY "us-program-pipes"

struct _UsRecordingPage
{
  GtkBox parent_instance;
  GtkLabel *state;
  UsLiveConsole *console;
  UsDebugger *debugger;
  UsRecordLimits limits;
  gboolean has_started;
};

G_DEFINE_FINAL_TYPE (UsRecordingPage, us_recording_page, GTK_TYPE_BOX)

static char *
describe_state (UsRecordingPage *self, UsProgressReply *progress)
{
  if (progress == NULL || !progress->recording)
    return g_strdup (self->has_started ? _ ("Opening the recording…") : _ ("Starting Erlang…"));
  self->has_started = TRUE;
  if (self->limits.n_runs > 1)
    return g_strdup_printf (_ ("Recording on the BEAM until a run fails: run %u of %u"),
                            progress->run, self->limits.n_runs);
  return g_strdup (_ ("Recording on the BEAM…"));
}

static void
update (UsRecordingPage *self)
{
  g_autofree char *state = describe_state (self, us_debugger_get_progress (self->debugger));

  gtk_label_set_text (self->state, state);
  if (us_debugger_is_recording (self->debugger)
      || g_object_get_data (G_OBJECT (self->debugger), PIPES_KEY) == NULL)
    return;
  g_object_set_data (G_OBJECT (self->debugger), PIPES_KEY, NULL);

  /* Keys that were meant for the program must not press a button. */
  gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
}

void
us_recording_page_start (UsRecordingPage *self, UsRecordLimits limits)
{
  g_autoptr (GError) error = NULL;
  UsProgramPipes *pipes = us_live_console_connect (self->console, &error);

  if (pipes == NULL)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.notify", "s", error->message);
      return;
    }
  self->limits = limits;
  self->has_started = FALSE;
  us_debugger_pause (self->debugger);
  us_debugger_move (self->debugger, us_command_record_this (
                                        pipes->input, pipes->output, limits.n_runs,
                                        limits.seconds > 0 ? (gint64)limits.seconds : US_ABSENT));
  g_object_set_data_full (G_OBJECT (self->debugger), PIPES_KEY, pipes,
                          (GDestroyNotify)us_program_pipes_free);
  gtk_widget_grab_focus (GTK_WIDGET (self->console));
}

void
us_recording_page_attach (UsRecordingPage *self, UsDebugger *debugger)
{
  self->debugger = g_object_ref (debugger);
  us_connect (debugger, "changed", update, self);
}

static void
us_recording_page_finalize (GObject *object)
{
  g_clear_object (&US_RECORDING_PAGE (object)->debugger);
  G_OBJECT_CLASS (us_recording_page_parent_class)->finalize (object);
}

static void
us_recording_page_class_init (UsRecordingPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_recording_page_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-recording-page.ui");
  gtk_widget_class_bind_template_child (widget_class, UsRecordingPage, state);
  gtk_widget_class_bind_template_child (widget_class, UsRecordingPage, console);
}

static void
us_recording_page_init (UsRecordingPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
