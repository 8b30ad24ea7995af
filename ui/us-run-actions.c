#include "us-run-actions.h"

#include "us-callbacks.h"
#include "us-prompt.h"

#include <glib/gi18n-lib.h>

G_DECLARE_FINAL_TYPE (UsRunActions, us_run_actions, US, RUN_ACTIONS, GSimpleActionGroup)

struct _UsRunActions
{
  GSimpleActionGroup parent_instance;
  GtkWindow *window; /* holds both the actions and the debugger */
  UsDebugger *debugger;
};

G_DEFINE_FINAL_TYPE (UsRunActions, us_run_actions, G_TYPE_SIMPLE_ACTION_GROUP)

static UsDebugger *
get_debugger (gpointer actions)
{
  return US_RUN_ACTIONS (actions)->debugger;
}

static void
move (GSimpleAction *action, GVariant *command, gpointer self)
{
  us_debugger_move (get_debugger (self),
                    us_command_as_given (g_variant_get_string (command, NULL)));
}

static void
move_by_name (GSimpleAction *action, GVariant *unused, gpointer self)
{
  us_debugger_move (get_debugger (self),
                    us_command_as_given (g_action_get_name (G_ACTION (action))));
}

static void
step (GSimpleAction *action, GVariant *command, gpointer self)
{
  us_debugger_move (
      get_debugger (self),
      us_command_add_number (us_command_as_given (g_variant_get_string (command, NULL)),
                             us_debugger_get_process (get_debugger (self))));
}

static void
pause_run (GSimpleAction *action, GVariant *unused, gpointer self)
{
  us_debugger_pause (get_debugger (self));
}

static void
preview (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *command = g_variant_get_string (parameter, NULL);

  us_debugger_preview (get_debugger (self), *command != '\0' ? command : NULL);
}

static void
prompt (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *command, *text;

  g_variant_get (parameter, "(&s&s)", &command, &text);
  us_prompt_present (US_RUN_ACTIONS (self)->window, get_debugger (self), command, text);
}

static void
select_event (GSimpleAction *action, GVariant *id, gpointer self)
{
  us_debugger_select_event (get_debugger (self),
                            g_ascii_strtoll (g_variant_get_string (id, NULL), NULL, 10));
}

static void
select_process (GSimpleAction *action, GVariant *number, gpointer self)
{
  us_debugger_select_process (get_debugger (self),
                              g_ascii_strtoll (g_variant_get_string (number, NULL), NULL, 10));
}

static void
copy_to_clipboard (GtkWidget *window, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (window), text);
  gtk_widget_activate_action (window, "win.notify", "s", _ ("Copied"));
}

static void
text_shown (gpointer window, UsTextReply *reply)
{
  if (reply->ok)
    copy_to_clipboard (window, *reply->text != '\0' ? reply->text : reply->output);
  else
    gtk_widget_activate_action (window, "win.notify", "s", reply->error);
}

static void
copy (GSimpleAction *action, GVariant *command, gpointer self)
{
  us_debugger_ask (get_debugger (self), US_RUN_ACTIONS (self)->window, text_shown,
                   us_command_as_given (g_variant_get_string (command, NULL)));
}

static void
copy_text (GSimpleAction *action, GVariant *text, gpointer self)
{
  copy_to_clipboard (GTK_WIDGET (US_RUN_ACTIONS (self)->window), g_variant_get_string (text, NULL));
}

static void
enable (UsRunActions *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), enabled);
}

static void
update_sensitivity (UsRunActions *self)
{
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  gboolean is_busy =
      us_debugger_is_moving (self->debugger) && us_debugger_get_progress (self->debugger) != NULL;
  gboolean can_move = us_debugger_is_open (self->debugger) && !is_busy
                      && !us_debugger_is_recording (self->debugger);

  enable (self, "move", can_move);
  enable (self, "step", can_move);
  enable (self, "prompt", can_move);
  enable (self, "preview", can_move);
  enable (self, "undo", can_move && status->can_undo);
  enable (self, "redo", can_move && status->can_redo);
}

void
us_run_actions_install (GtkWindow *window, UsDebugger *debugger)
{
  static const GActionEntry entries[] = {
    { "move", move, "s" },
    { "step", step, "s" },
    { "undo", move_by_name },
    { "redo", move_by_name },
    { "pause", pause_run },
    { "preview", preview, "s" },
    { "prompt", prompt, "(ss)" },
    { "select-event", select_event, "s" },
    { "select-process", select_process, "s" },
    { "copy", copy, "s" },
    { "copy-text", copy_text, "s" },
  };
  g_autoptr (UsRunActions) self = g_object_new (us_run_actions_get_type (), NULL);

  self->window = window;
  self->debugger = debugger;
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  update_sensitivity (self);
  us_connect (debugger, "changed", update_sensitivity, self);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "run", G_ACTION_GROUP (self));
}

static void
pointer_entered (GtkWidget *button)
{
  GVariant *target = gtk_actionable_get_action_target_value (GTK_ACTIONABLE (button));
  gboolean moves =
      g_strcmp0 (gtk_actionable_get_action_name (GTK_ACTIONABLE (button)), "run.move") == 0;
  const char *command = moves ? g_variant_get_string (target, NULL) : "";

  if (g_str_has_prefix (command, "roll ") || g_str_has_prefix (command, "replay "))
    gtk_widget_activate_action_variant (button, "run.preview", target);
}

static void
pointer_left (GtkWidget *button)
{
  gtk_widget_activate_action (button, "run.preview", "s", "");
}

void
us_run_actions_preview_on_hover (GtkWidget *button)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();

  us_connect (motion, "enter", pointer_entered, button);
  us_connect (motion, "leave", pointer_left, button);
  gtk_widget_add_controller (button, motion);
}

static void
us_run_actions_class_init (UsRunActionsClass *klass)
{
}

static void
us_run_actions_init (UsRunActions *self)
{
}
