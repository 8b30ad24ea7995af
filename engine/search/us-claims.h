#pragma once
#include <glib.h>

/* How the jobs of one search deal out its parts as they go, in memory that their processes share.
 * All come by the parts of a pass in the same order, and each part goes to the first that does. */

#define US_MAX_CLAIMED_PASSES 1024

typedef struct
{
  guint64 n_jobs;
  struct
  {
    guint64 name; /* 0 while it is free */
    guint64 last_claimed;
  } passes[US_MAX_CLAIMED_PASSES];
} UsClaims;

/* Returns: (nullable): the counter of the pass called @name, unless there is no room for it. */
guint64 *us_claims_find_pass (UsClaims *self, guint64 name);

/* Whether the caller gets the part with the number @part, which counts from 1. */
gboolean us_claim (guint64 *last_claimed, guint64 part);
