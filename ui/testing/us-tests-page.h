#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* A project's tests in place of the panes: it runs and explores them, and opens a failure. Its
 * signal "listed" says that it has tests to show. */
#define US_TYPE_TESTS_PAGE (us_tests_page_get_type ())
G_DECLARE_FINAL_TYPE (UsTestsPage, us_tests_page, US, TESTS_PAGE, GtkBox)

void us_tests_page_attach (UsTestsPage *self, UsDebugger *debugger);

/* Lists the tests of what the "open" command @command names. If there are none and it @needs_call,
 * the user is asked for an entry call instead. */
void us_tests_page_list (UsTestsPage *self, const char *command, gboolean needs_call);

/* Returns: (transfer none) (nullable): the path of the project whose tests it shows. */
const char *us_tests_page_get_path (UsTestsPage *self);
