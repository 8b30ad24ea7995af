#pragma once
#include <glib.h>

/* Memory for what grows with a run. A large block asks the system for huge pages, since faulting on
 * each small one would take a third of a run's time. The caller keeps the size, and any thread may
 * call. */

#define US_HUGE_PAGE_BYTES ((gsize)2 << 20)

/* As g_realloc(). @memory: (nullable) */
gpointer us_huge_pages_resize (gpointer memory, gsize old_size, gsize size);

/* Grows it with zeroes. Of a large array, pages that are never written cost nothing. */
gpointer us_huge_pages_grow0 (gpointer memory, gsize old_size, gsize size);

void us_huge_pages_free (gpointer memory, gsize size);
