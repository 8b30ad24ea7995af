#include "us-player.h"

#include "us-callbacks.h"
#include "us-settings.h"
#include "us-widgets.h"

struct _UsPlayer
{
  GtkBox parent_instance;
  GtkToggleButton *play;
  GtkAdjustment *speed, *seed;
  GtkCheckButton *round_robin, *random;
  UsDebugger *debugger; /* owned */
  guint timer;
  gboolean is_following; /* the controls are being set from the engine's state */
};

G_DEFINE_FINAL_TYPE (UsPlayer, us_player, GTK_TYPE_BOX)

static void
stop (UsPlayer *self)
{
  gtk_toggle_button_set_active (self->play, FALSE);
}

static void
ticked (gpointer player, UsMoveReply *reply)
{
  if (us_count (reply->count) == 0 || *reply->stopped != '\0')
    stop (player);
}

static gboolean
tick (gpointer player)
{
  UsPlayer *self = player;

  if (!us_debugger_is_moving (self->debugger))
    us_debugger_try (self->debugger, self, ticked, us_command_tick ());
  return G_SOURCE_CONTINUE;
}

static void
restart_timer (UsPlayer *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  if (gtk_toggle_button_get_active (self->play))
    self->timer =
        g_timeout_add ((guint)(1000 / gtk_adjustment_get_value (self->speed)), tick, self);
}

static void
scheduler_changed (UsPlayer *self)
{
  if (self->is_following || !us_debugger_is_open (self->debugger))
    return;
  if (gtk_check_button_get_active (self->random))
    us_debugger_move (self->debugger,
                      us_command_set_seed ((gint64)gtk_adjustment_get_value (self->seed)));
  else
    us_debugger_move (self->debugger, us_command_set_seed (US_ABSENT));
}

static void
debugger_changed (UsPlayer *self, UsChange changes)
{
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  gboolean has_seed = status->seed != US_ABSENT;

  if (!(changes & US_CHANGE_PROGRAM))
    return;
  stop (self);
  self->is_following = TRUE;
  gtk_check_button_set_active (has_seed ? self->random : self->round_robin, TRUE);
  if (has_seed)
    gtk_adjustment_set_value (self->seed, (double)status->seed);
  self->is_following = FALSE;
}

static void
toggle_action (GSimpleAction *action, GVariant *unused, gpointer player)
{
  GtkToggleButton *play = US_PLAYER (player)->play;

  gtk_toggle_button_set_active (play, !gtk_toggle_button_get_active (play));
}

void
us_player_attach (UsPlayer *self, UsDebugger *debugger)
{
  static const GActionEntry entry = { "play", toggle_action };

  self->debugger = g_object_ref (debugger);
  us_connect (debugger, "changed", debugger_changed, self);
  us_connect (debugger, "paused", stop, self);
  g_action_map_add_action_entries (G_ACTION_MAP (gtk_widget_get_root (GTK_WIDGET (self))), &entry,
                                   1, self);
}

static void
us_player_dispose (GObject *object)
{
  UsPlayer *self = US_PLAYER (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_object (&self->debugger);
  G_OBJECT_CLASS (us_player_parent_class)->dispose (object);
}

static void
us_player_class_init (UsPlayerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_player_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-player.ui");
  gtk_widget_class_bind_template_child (widget_class, UsPlayer, play);
  gtk_widget_class_bind_template_child (widget_class, UsPlayer, speed);
  gtk_widget_class_bind_template_child (widget_class, UsPlayer, seed);
  gtk_widget_class_bind_template_child (widget_class, UsPlayer, round_robin);
  gtk_widget_class_bind_template_child (widget_class, UsPlayer, random);
  gtk_widget_class_bind_template_callback (widget_class, restart_timer);
  gtk_widget_class_bind_template_callback (widget_class, scheduler_changed);
}

static void
us_player_init (UsPlayer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_settings_bind (us_settings_get (), "play-speed", self->speed, "value", G_SETTINGS_BIND_DEFAULT);
}
