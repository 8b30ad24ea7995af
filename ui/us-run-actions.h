#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* Gives @window the actions by which buttons, menus and keys reach the debugger:
 *
 *   run.move (s)          a command that moves
 *   run.step (s)          the same, with the selected process appended
 *   run.undo, run.redo, run.pause
 *   run.preview (s)       marks what a command would move; "" takes the marks away
 *   run.prompt (ss)       asks for the rest of a command: see us-prompt.h
 *   run.select-event (s)
 *   run.copy (s)          copies the text in a command's reply
 *   run.copy-text (s) */
void us_run_actions_install (GtkWindow *window, UsDebugger *debugger);

/* While the pointer is on @button, previews its rollback or replay, if that is its action. */
void us_run_actions_preview_on_hover (GtkWidget *button);
