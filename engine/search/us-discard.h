#pragma once
#include <glib.h>

/* Freeing the runs of a search takes long enough to be felt, so after a pause it waits until the
 * user has had the reply. Each thread has its own list. */

/* Frees @data (nullable), now or later. */
void us_discard (gpointer data, GDestroyNotify destroy);

/* From now on it is later. */
void us_discard_put_off (void);

/* Frees all that was put off, which must be before its program is. */
void us_discard_catch_up (void);
