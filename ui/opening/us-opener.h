#pragma once

#include "us-tests-page.h"

#include <gtk/gtk.h>

/* Opens programs, and shows above the panes what comes of it: an error, a log to follow, a source
 * that has changed. */
#define US_TYPE_OPENER (us_opener_get_type ())
G_DECLARE_FINAL_TYPE (UsOpener, us_opener, US, OPENER, GtkBox)

/* Call once, when the opener is in its window. That then takes dropped files, and has the actions
 * open.command (s), open.file, open.folder, open.log, open.call, open.reload and
 * open.reload-from (s), which takes the folder of a copy of the sources. */
void us_opener_attach (UsOpener *self, UsDebugger *debugger, UsTestsPage *tests);

/* Returns: (transfer none) (nullable): the "open" command of the program that is open. */
const char *us_opener_get_command (UsOpener *self);
