#pragma once
#include "us-explore.h"
#include "us-fault-sampling.h"
#include "us-plain-run.h"

/* A search under way: us-explore.c makes its runs, and us-explore-results.c keeps what they show.
 */
typedef struct
{
  UsExploration *exploration;
  const UsSearch *search;
  UsSearch timed_search;
  gint64 deadline;
  UsPath *path;
  UsSearch random_search;
  UsPath *random_path; /* made when first needed */
  UsSearch fault_search;
  UsPath *fault_path; /* likewise, with its sampler */
  UsFaultSampler *fault_sampler;
  guint64 n_fault_runs; /* each counts as work, though it may make no new event */
  GRand *random;
  GHashTable *seen_values;
  gboolean is_called_off;
  gboolean plain_has_failed;
  guint n_shared;       /* modules, when the runs began */
  guint32 usual_length; /* of the plain run, if that ended */

  /* A run that hangs fails only once another has shown that the program can end far sooner. */
  gboolean has_ended_soon;
  UsFailureKind hang; /* the first one before that */
} UsExplorer;

void us_explorer_note_plain_run (UsExplorer *self, const UsPlainRun *run);

/* For the run on @path, which has been taken as far as it goes. */
void us_explorer_note_run (UsExplorer *self, UsPath *path);
