#pragma once

#include "us-debugger.h"

#include <adwaita.h>

/* All the panes, as us-workspace.ui lays them out. */
#define US_TYPE_WORKSPACE (us_workspace_get_type ())
G_DECLARE_FINAL_TYPE (UsWorkspace, us_workspace, US, WORKSPACE, AdwBin)

void us_workspace_attach (UsWorkspace *self, UsDebugger *debugger);

/* Brings the pane with this widget name into view, and gives it the focus. */
void us_workspace_show_pane (UsWorkspace *self, const char *name);

/* Shows the answer to @command in the pane that its first word names. */
void us_workspace_ask (UsWorkspace *self, const char *command);

/* Makes the pane that has the focus fill the window, or gives the others their room back. */
void us_workspace_toggle_enlarged (UsWorkspace *self);
