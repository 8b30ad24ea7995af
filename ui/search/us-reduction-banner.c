#include "us-reduction-banner.h"

#include "us-banner.h"
#include "us-callbacks.h"

#include <glib/gi18n-lib.h>

static void
debugger_changed (UsBanner *banner, UsChange changes, UsDebugger *debugger)
{
  UsStatusReply *status = us_debugger_get_status (debugger);
  g_autofree char *event = g_strdup_printf (US_ID, status->deciding);

  if (!(changes & US_CHANGE_RUN))
    return;
  if (*status->only == '\0')
    {
      gtk_widget_set_visible (GTK_WIDGET (banner), FALSE);
      return;
    }
  us_banner_show (banner, US_BANNER_INFO, "%s", status->only);
  us_banner_set_button (banner, _ ("Show Everything"), "run.move", "only off");
  if (status->deciding != US_ABSENT)
    us_banner_set_other_button (banner, _ ("Go to the Race"), "run.select-event", event);
}

static void
banner_hidden (UsDebugger *debugger)
{
  if (*us_debugger_get_status (debugger)->only != '\0')
    us_debugger_move (debugger, us_command_only_off ());
}

GtkWidget *
us_reduction_banner_new (UsDebugger *debugger)
{
  GtkWidget *banner = g_object_new (US_TYPE_BANNER, NULL);

  us_connect (debugger, "changed", debugger_changed, banner);
  us_connect (banner, "hide", banner_hidden, debugger);
  return banner;
}
