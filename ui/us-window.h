#pragma once

#include <adwaita.h>

/* One session: a header, the panes of us-workspace.ui, and a status bar. */
#define US_TYPE_WINDOW (us_window_get_type ())
G_DECLARE_FINAL_TYPE (UsWindow, us_window, US, WINDOW, AdwApplicationWindow)

/* @command: (nullable): the "open" command to start with */
UsWindow *us_window_new (GtkApplication *application, const char *command);
