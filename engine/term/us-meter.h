#pragma once
#include "us-term.h"

/* One step can take seconds, or gigabytes. The meter lets whoever runs a machine notice the first,
 * and prevent the second. Each thread has its own. */
typedef struct
{
  guint64 work;     /* about 1 for each subterm walked, and each 16 bytes compared or allocated */
  gsize ceiling;    /* the most that a large request may take us_term_live_bytes() to; 0 for any */
  gboolean refused; /* a request was refused since the ceiling was set */
} UsMeter;

extern _Thread_local UsMeter us_meter;

/* Smaller requests are always granted: the memory budget is checked often enough for those. */
#define US_LARGE_REQUEST ((gsize)1 << 20)

static inline void
us_meter_count_bytes (gsize n_bytes)
{
  us_meter.work += n_bytes / 16;
}

/* Asks before making a large result, of which @n_bytes are still to be allocated. On FALSE the BIF
 * must fail; its machine then stops before the call with US_MACHINE_MEMORY, and raises nothing. */
static inline gboolean
us_meter_allows (gsize n_bytes)
{
  us_meter.refused |= n_bytes >= US_LARGE_REQUEST && us_meter.ceiling > 0
                      && us_term_live_bytes () + n_bytes > us_meter.ceiling;
  return !us_meter.refused;
}

static inline gboolean
us_meter_allows_list (gsize length)
{
  return us_meter_allows (length * sizeof (UsCons));
}

static inline gboolean
us_meter_allows_tuple (gsize size)
{
  return us_meter_allows (size * sizeof (UsTerm));
}

/* For a list of tuples of @size each. */
static inline gboolean
us_meter_allows_tuples (gsize length, gsize size)
{
  return us_meter_allows (length * (sizeof (UsCons) + sizeof (UsTuple) + size * sizeof (UsTerm)));
}

/* For a result whose size is not known in advance. @start: us_term_live_bytes() before it */
static inline gboolean
us_meter_allows_growth (gsize start)
{
  return us_term_live_bytes () < start + US_LARGE_REQUEST || us_meter_allows (US_LARGE_REQUEST);
}
