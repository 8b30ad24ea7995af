#pragma once
#include <glib.h>

/* Each target gives any bytes to one parser, and then uses a little of what it accepted. A fault is
 * a crash, a leak, a warning or a hang. Targets keep their files in the current folder. */
typedef struct
{
  const char *name;
  void (*feed) (const char *data, gsize size);
} FuzzTarget;

/* Ends with an empty row. */
extern const FuzzTarget fuzz_targets[];

/* Removes all that is in @folder. */
void fuzz_empty_folder (const char *folder);
