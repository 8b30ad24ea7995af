#pragma once
#include "us-trip.h"

/* Stepping a while-program, whose spawns, exits and joins are not steps: they follow by themselves.
 */

/* Takes up to @n_steps of @process. */
void us_trip_take_while_steps (UsTrip *self, UsProcess *process, guint64 n_steps);

/* The command `step anew`. */
gboolean us_trip_step_anew (UsTrip *self, GError **error);
