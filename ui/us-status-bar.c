#include "us-status-bar.h"

#include "us-callbacks.h"
#include "us-player.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>
#include <math.h>

struct _UsStatusBar
{
  GtkBox parent_instance;
  GtkSpinner *spinner;
  GtkLabel *message, *position, *counts;
  GtkRange *slider;
  UsPlayer *player;
  UsDebugger *debugger; /* owned */
  char *outcome;
};

G_DEFINE_FINAL_TYPE (UsStatusBar, us_status_bar, GTK_TYPE_BOX)

static char *
describe_progress (UsProgressReply *progress)
{
  g_autofree char *steps = g_strdup_printf ("%'" G_GINT64_FORMAT, MAX (progress->steps, 0));
  g_autofree char *events = g_strdup_printf ("%'u", progress->events);

  if (progress->submissions != US_ABSENT)
    return g_strdup (_ ("Marking…"));
  if (progress->test != NULL)
    return g_strdup_printf (_ ("Testing… %'u of %'u"), progress->done, progress->total);
  if (progress->runs != US_ABSENT)
    return g_strdup (_ ("Trying schedules…"));
  return g_strdup_printf (_ ("Working… steps: %s, events: %s"), steps, events);
}

static char *
describe_preview (UsPreviewReply *preview, UsStatusReply *status)
{
  guint n_events = preview->count;
  guint n_processes = preview->processes;
  g_autofree char *where =
      g_strdup_printf (ngettext ("in %u process", "in %u processes", n_processes), n_processes);

  if (n_events == 0)
    return g_strdup (_ ("Would undo or replay no event"));
  /* Translators: %s is "in 3 processes". */
  if (g_str_equal (status->language, "while") && preview->backtrack > n_events)
    return g_strdup_printf (ngettext ("Would undo %u event %s; backtracking would undo %u more",
                                      "Would undo %u events %s; backtracking would undo %u more",
                                      n_events),
                            n_events, where, preview->backtrack - n_events);
  if (g_str_equal (preview->direction, "back"))
    return g_strdup_printf (
        ngettext ("Would undo %u event %s", "Would undo %u events %s", n_events), n_events, where);
  return g_strdup_printf (
      ngettext ("Would replay %u event %s", "Would replay %u events %s", n_events), n_events,
      where);
}

static void
show_message (UsStatusBar *self)
{
  UsProgressReply *progress = us_debugger_get_progress (self->debugger);
  UsPreviewReply *preview = us_debugger_get_preview (self->debugger);
  g_autofree char *text = NULL;

  if (progress != NULL)
    text = describe_progress (progress);
  else
    text = preview != NULL ? describe_preview (preview, us_debugger_get_status (self->debugger))
                           : g_strdup (self->outcome);
  gtk_label_set_text (self->message, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->message), text);
  us_widget_set_css_class (GTK_WIDGET (self->message), "accent", preview != NULL);
  g_object_set (self->spinner, "spinning", progress != NULL, "visible", progress != NULL, NULL);
}

static void
show_run (UsStatusBar *self, UsStatusReply *status)
{
  guint n_ready = status->ready;
  guint n_blocked = status->blocked;
  guint n_done = status->done;
  guint n_events = status->events;
  /* Translators: these count processes. */
  g_autofree char *ready = g_strdup_printf (ngettext ("%u ready", "%u ready", n_ready), n_ready);
  g_autofree char *blocked =
      g_strdup_printf (ngettext ("%u blocked", "%u blocked", n_blocked), n_blocked);
  g_autofree char *counts = n_ready + n_blocked > 0 ? g_strconcat (ready, ", ", blocked, NULL)
                                                    : g_strdup (_ ("All have exited"));
  g_autofree char *position = g_strdup_printf ("%u / %u", n_done, n_events);

  gtk_label_set_text (self->counts, counts);
  gtk_label_set_text (self->position, position);
  /* As wide as it can get, or the slider would shift while it is dragged. */
  gtk_label_set_width_chars (self->position, 2 * g_snprintf (NULL, 0, "%u", n_events) + 3);
  gtk_range_set_range (self->slider, 0, MAX (n_events, 1));
  gtk_range_set_increments (self->slider, 1, MAX (n_events / 10, 1));
  gtk_widget_set_sensitive (GTK_WIDGET (self->slider), n_events > 0);
  if (!us_debugger_is_moving (self->debugger))
    gtk_range_set_value (self->slider, n_done);
}

static void
debugger_changed (UsStatusBar *self, UsChange changes)
{
  if (changes & US_CHANGE_PROGRAM)
    g_clear_pointer (&self->outcome, g_free);
  if (changes & (US_CHANGE_RUN | US_CHANGE_PROGRESS))
    show_run (self, us_debugger_get_status (self->debugger));
  show_message (self);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          !us_debugger_is_recording (self->debugger)
                              && (us_debugger_is_open (self->debugger)
                                  || us_debugger_get_progress (self->debugger) != NULL));
}

static void
debugger_moved (UsStatusBar *self, UsMoveReply *reply)
{
  if (*reply->text == '\0')
    return;
  g_free (self->outcome);
  self->outcome = g_strdup (reply->text);
}

static gboolean
slider_moved (UsStatusBar *self, GtkScrollType scroll, double value)
{
  double n_events = us_debugger_get_status (self->debugger)->events;

  us_debugger_drag (self->debugger, us_command_seek (lround (CLAMP (value, 0, n_events))));
  return FALSE;
}

void
us_status_bar_attach (UsStatusBar *self, UsDebugger *debugger)
{
  self->debugger = g_object_ref (debugger);
  us_connect (debugger, "changed", debugger_changed, self);
  us_connect (debugger, "moved", debugger_moved, self);
  us_player_attach (self->player, debugger);
}

static void
us_status_bar_finalize (GObject *object)
{
  g_clear_object (&US_STATUS_BAR (object)->debugger);
  g_free (US_STATUS_BAR (object)->outcome);
  G_OBJECT_CLASS (us_status_bar_parent_class)->finalize (object);
}

static void
us_status_bar_class_init (UsStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_status_bar_finalize;
  gtk_widget_class_set_css_name (widget_class, "runbar");
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-status-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, UsStatusBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, UsStatusBar, message);
  gtk_widget_class_bind_template_child (widget_class, UsStatusBar, position);
  gtk_widget_class_bind_template_child (widget_class, UsStatusBar, counts);
  gtk_widget_class_bind_template_child (widget_class, UsStatusBar, slider);
  gtk_widget_class_bind_template_child (widget_class, UsStatusBar, player);
  gtk_widget_class_bind_template_callback (widget_class, slider_moved);
}

static void
us_status_bar_init (UsStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
