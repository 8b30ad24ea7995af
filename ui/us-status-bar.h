#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* The foot of the window: what the last move did, the slider over the run, and automatic play. */
#define US_TYPE_STATUS_BAR (us_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (UsStatusBar, us_status_bar, US, STATUS_BAR, GtkBox)

/* Call once, when the bar is in its window. */
void us_status_bar_attach (UsStatusBar *self, UsDebugger *debugger);
