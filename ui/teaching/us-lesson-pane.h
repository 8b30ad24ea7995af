#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* The lesson's page, beside the workspace. It is visible only while a lesson is open. */
#define US_TYPE_LESSON_PANE (us_lesson_pane_get_type ())
G_DECLARE_FINAL_TYPE (UsLessonPane, us_lesson_pane, US, LESSON_PANE, GtkBox)

/* Also gives the window the action lesson.send, whose parameter is a lesson command. */
void us_lesson_pane_attach (UsLessonPane *self, UsDebugger *debugger);
