/* Faults in words. */
#pragma once
#include "us-world.h"

/* As a noun, such as “a crash of a@host”. */
void us_fault_append (GString *out, UsWorld *world, UsTerm fault);

/* Returns: (transfer full): the same. */
char *us_fault_describe (UsWorld *world, UsTerm fault);

/* Returns: the fault that @process carries out, or US_NO_EVENT. */
UsEventId us_process_get_fault (UsWorld *world, const UsProcess *process);
