#include "us-breakpoint-keeper.h"

#include "us-callbacks.h"
#include "us-settings.h"

G_DECLARE_FINAL_TYPE (UsBreakpointKeeper, us_breakpoint_keeper, US, BREAKPOINT_KEEPER, GObject)

struct _UsBreakpointKeeper
{
  GObject parent_instance;
  UsDebugger *debugger; /* held by the owner */
  gboolean is_new;      /* the program has yet to get its breakpoints back */
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (UsBreakpointKeeper, us_breakpoint_keeper, G_TYPE_OBJECT)

static void
restore (UsBreakpointKeeper *self, const char *path)
{
  g_auto (GStrv) commands = us_settings_recall ("breakpoints", path);

  for (guint i = 0; commands[i] != NULL; i++)
    if (g_str_has_prefix (commands[i], "break "))
      us_debugger_move (self->debugger, us_command_as_given (commands[i]));
}

static void
breakpoints_shown (gpointer keeper, UsBreakpointsReply *reply)
{
  UsBreakpointKeeper *self = keeper;
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  g_autofree const char **commands = g_new0 (const char *, reply->breakpoints.length + 1);

  /* The reply may be about another program than the status. */
  if (us_debugger_is_moving (self->debugger) || !reply->ok)
    return;
  for (guint i = 0; i < reply->breakpoints.length; i++)
    commands[i] = reply->breakpoints.items[i]->restore;
  if (!status->sealed && !status->in_lesson && status->paths.length > 0)
    {
      if (self->is_new && commands[0] == NULL)
        restore (self, status->paths.items[0]);
      else
        us_settings_remember ("breakpoints", status->paths.items[0], commands);
    }
  self->is_new = self->is_stale = FALSE;
}

static void
debugger_changed (UsBreakpointKeeper *self, UsChange changes)
{
  self->is_new |= (changes & US_CHANGE_PROGRAM) != 0;
  self->is_stale |= (changes & US_CHANGE_RUN) != 0;
  if (self->is_stale && !us_debugger_is_moving (self->debugger) && (changes & US_CHANGE_PROGRESS)
      && us_debugger_get_progress (self->debugger) == NULL)
    us_debugger_ask (self->debugger, self, breakpoints_shown, us_command_show_breakpoints ());
}

void
us_breakpoint_keeper_install (UsDebugger *debugger, GObject *owner)
{
  UsBreakpointKeeper *self = g_object_new (us_breakpoint_keeper_get_type (), NULL);

  self->debugger = debugger;
  us_connect (debugger, "changed", debugger_changed, self);
  g_object_set_data_full (owner, "us-breakpoint-keeper", self, g_object_unref);
}

static void
us_breakpoint_keeper_class_init (UsBreakpointKeeperClass *klass)
{
}

static void
us_breakpoint_keeper_init (UsBreakpointKeeper *self)
{
}
