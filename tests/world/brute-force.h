#pragma once
#include "us-faults.h"
#include "us-world.h"

/* Tries every interleaving from the cut of @world on, where a message arrives as it is sent and any
 * timeout may come when nothing matches, but the clock jumps far only when nothing else can move.
 * It only skips states that it has been in.
 * Returns: (transfer full): the set of describe_outcome() at their ends; NULL past @max_states.
 * @with_variants: each variant of each move is tried too, and the set is of describe_results() */
GHashTable *list_all_outcomes (UsWorld *world, guint max_states, gboolean with_variants);

/* The same with variants, and with up to @n_faults of @kinds at any points, and their heals. */
GHashTable *list_outcomes_of_faults (UsWorld *world, guint max_states, UsFaultKinds kinds,
                                     guint n_faults);
