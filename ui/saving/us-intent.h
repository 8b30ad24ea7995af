#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* What the user was about to do when they were asked about unsaved work: an action of the window.
 * A window holds at most one, from the question until the work is saved or given up. */
#define US_TYPE_INTENT (us_intent_get_type ())
G_DECLARE_FINAL_TYPE (UsIntent, us_intent, US, INTENT, GObject)

/* Makes the window of @widget hold an intent, with nothing to do if it had none. */
void us_intent_hold (GtkWidget *widget);

/* If the window holds an intent, it is from now on to activate @action, and this returns TRUE.
 * @action, @target: (nullable) (transfer none) */
gboolean us_intent_redirect (GtkWidget *widget, const char *action, GVariant *target);

void us_intent_forget (GtkWidget *widget);

/* Returns: (transfer full): the intent that the window held, or one with nothing to do. */
UsIntent *us_intent_take (GtkWidget *widget);

/* Activates the action once @debugger has answered its moves, or if that is NULL as soon as can be.
 * @self: (transfer full) */
void us_intent_resume (UsIntent *self, UsDebugger *debugger);

/* Resumes the window's intent, and us_intent_is_confirmed() is TRUE while its action runs. */
void us_intent_confirm (GtkWidget *widget);
gboolean us_intent_is_confirmed (GtkWidget *widget);
