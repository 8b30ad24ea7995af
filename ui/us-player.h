#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* Automatic play, an event at a time, with its speed and the scheduler's seed. */
#define US_TYPE_PLAYER (us_player_get_type ())
G_DECLARE_FINAL_TYPE (UsPlayer, us_player, US, PLAYER, GtkBox)

/* Call once, when the player is in its window, which gains the action "win.play". */
void us_player_attach (UsPlayer *self, UsDebugger *debugger);
