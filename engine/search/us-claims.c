#include "us-claims.h"

static gboolean
replace (guint64 *place, guint64 *expected, guint64 value)
{
  return __atomic_compare_exchange_n (place, expected, value, FALSE, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED);
}

guint64 *
us_claims_find_pass (UsClaims *self, guint64 name)
{
  name |= 1;
  for (guint i = 0; i < US_MAX_CLAIMED_PASSES; i++)
    {
      guint64 found = 0;

      if (replace (&self->passes[i].name, &found, name) || found == name)
        return &self->passes[i].last_claimed;
    }
  return NULL;
}

gboolean
us_claim (guint64 *last_claimed, guint64 part)
{
  guint64 last = 0;

  while (last < part)
    if (replace (last_claimed, &last, part))
      return TRUE;
  return FALSE;
}
