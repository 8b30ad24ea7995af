/* Runs that go the usual way but for faults at random points. An exhaustive search works from the
 * end of a run backwards, and in a large program never gets to where a fault would hurt. */
#pragma once
#include "us-path.h"

typedef struct _UsFaultSampler UsFaultSampler;

/* @path: empty, and not used by others. Its search says which faults, and how many. */
UsFaultSampler *us_fault_sampler_new (UsPath *path);
void us_fault_sampler_free (UsFaultSampler *self);

/* Leaves the next run on the path; the first has no fault. */
gboolean us_fault_sampler_next (UsFaultSampler *self, GRand *random, GError **error);
