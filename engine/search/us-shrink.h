#pragma once
#include "us-failure-kind.h"
#include "us-plan.h"

/* Cutting a failing run down to few deviations. A deviation is a point at which a run does not do
 * what came first in the plain run, of all that it could do. Putting the same thing off again and
 * again is one deviation. */

/* By the names of us-path.h. */
typedef struct
{
  guint64 done;
  guint64 overtaken; /* the process whose move or message was due instead, or 0 */
} UsNamedDeviation;

/* Replaces @plan, which ends with a failure of the kind @key, by one that has as few deviations as
 * it can find. @path is used for the trials, of which it makes few once @progress gives up.
 * Returns: (transfer full) (element-type UsNamedDeviation) */
GArray *us_plan_shrink (UsPlan **plan, UsFailureKey key, const UsPlan *plain, UsPath *path,
                        const UsProgress *progress);
