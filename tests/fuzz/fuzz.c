/* The entry points for libFuzzer. tools/fuzz starts it in a sandbox, in an empty folder. */
#include "targets.h"

#include <stdint.h>

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static const FuzzTarget *target = fuzz_targets;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  g_autoptr (GDir) here = g_dir_open (".", 0, NULL);

  if (here == NULL || g_dir_read_name (here) != NULL)
    g_error ("The current folder must be empty: use ./dev fuzz");
  while (target->name != NULL && g_strcmp0 (target->name, g_getenv ("UNSEND_FUZZ_TARGET")) != 0)
    target++;
  if (target->name == NULL)
    g_error ("UNSEND_FUZZ_TARGET names no target");
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  target->feed ((const char *)data, size);
  fuzz_empty_folder (".");
  return 0;
}
