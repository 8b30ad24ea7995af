/* After a layout, GTK 4.8 makes up a motion event for the surface that last had the pointer, even
 * if that is a popover which has since closed. The popover thereby has the pointer again, and a
 * click that follows goes to it and is lost. So such events are kept from GTK's handler. */

#include "us-popovers.h"

#include <gtk/gtk.h>

#define MUTED "us-muted"

/* A hook runs before the handlers. It cannot stop the signal, but it can block them. */
static gboolean
mute_stray_motion (GSignalInvocationHint *hint, guint n_values, const GValue *values,
                   gpointer unused)
{
  GdkSurface *surface = g_value_get_object (&values[0]);
  GdkEvent *event = g_value_peek_pointer (&values[1]);
  GtkNative *popover = gtk_native_get_for_surface (surface);
  GSignalMatchType match = G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA;
  gboolean is_stray;

  if (!GTK_IS_POPOVER (popover))
    return TRUE;
  is_stray = gdk_event_get_event_type (event) == GDK_MOTION_NOTIFY
             && !gtk_widget_get_mapped (GTK_WIDGET (popover));
  if (g_object_steal_data (G_OBJECT (surface), MUTED) != NULL)
    g_signal_handlers_unblock_matched (surface, match, hint->signal_id, 0, NULL, NULL, popover);
  if (is_stray)
    {
      g_signal_handlers_block_matched (surface, match, hint->signal_id, 0, NULL, NULL, popover);
      g_object_set_data (G_OBJECT (surface), MUTED, popover);
    }
  return TRUE;
}

void
us_popovers_guard_clicks (void)
{
  g_autoptr (GTypeClass) surface_class = g_type_class_ref (GDK_TYPE_SURFACE);
  guint signal = g_signal_lookup ("event", G_TYPE_FROM_CLASS (surface_class));

  g_signal_add_emission_hook (signal, 0, mute_stray_motion, NULL, NULL);
}
