#pragma once
#include "us-machine.h"

/* About how much room a process's data would take on the BEAM. A shared term counts each time that
 * it is met, since what shares may differ when a run is opened again. */
typedef struct
{
  gint64 words;
  GArray *binaries; /* (nullable): gets each that is too large for the heap, borrowed */
} UsProcessSize;

void us_process_size_add_term (UsProcessSize *self, UsTerm term);

/* Its dictionary, and the variables of its innermost frames. */
void us_process_size_add_machine (UsProcessSize *self, const UsMachine *machine);

/* Returns: the size of a heap that holds @words. */
gint64 us_heap_size_for (gint64 words);
