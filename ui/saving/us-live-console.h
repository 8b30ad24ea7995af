#pragma once

#include <gtk/gtk.h>

/* The terminal of a program that runs outside Unsend: what it prints, and a line to type into. */
#define US_TYPE_LIVE_CONSOLE (us_live_console_get_type ())
G_DECLARE_FINAL_TYPE (UsLiveConsole, us_live_console, US, LIVE_CONSOLE, GtkBox)

/* The program's ends of the two pipes. */
typedef struct
{
  int input, output;
} UsProgramPipes;

void us_program_pipes_free (UsProgramPipes *self);

/* Empties the console, and joins it to new pipes. Returns: (transfer full) (nullable) */
UsProgramPipes *us_live_console_connect (UsLiveConsole *self, GError **error);
