/* The one name by which a process is known in every text: its registered name, its label, its id
 * as a child or its callback module, or else the first function of the user's that it runs. Those
 * that share a name have an ordinal after it: "fork 1", or "worker_1 #2". A label is read off all
 * that is known of the run, so it does not change with the cut, and it outlasts its process. */
#pragma once
#include "us-world.h"

/* Returns: (transfer full) */
char *us_process_label (UsWorld *world, const UsProcess *process);

/* The same, as the start of a sentence. */
char *us_process_label_first (UsWorld *world, const UsProcess *process);

/* Returns: (transfer none): the label without its ordinal. */
const char *us_process_get_label_stem (UsWorld *world, const UsProcess *process);

/* Returns: (nullable): the process whose label is @label. */
UsProcess *us_world_find_labelled (UsWorld *world, const char *label);

/* Appends to @indices, and forgets, the processes whose labels were asked for. */
void us_world_take_mentioned (UsWorld *world, UsIds *indices);
