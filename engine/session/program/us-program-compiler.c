/* The programs in which Elixir's compiler runs. Each has code and worlds of its own, so that what a
 * macro loads or writes never reaches a run. */
#include "us-program.h"

#include "us-loader-elixir.h"
#include "us-reads.h"

static UsLoader *
open_compiler (UsLoader *parent, UsSandbox *sandbox, const GPtrArray *packages)
{
  UsProgram *self = g_new0 (UsProgram, 1);

  self->code = us_code_new ();
  us_world_install_bifs (self->code);
  self->loader =
      us_loader_new_compiler (self->code, parent, sandbox, packages, us_program_get_builder, self);
  us_program_create_first_world (self);
  return self->loader;
}

static void
add_inputs (gpointer self, GHashTable *files, GHashTable *variables)
{
  g_auto (UsTerm) inputs = us_program_get_setup_inputs (self);

  us_reads_add_names (inputs, files, variables);
}

const UsCompilerHost us_program_compiler_host = { open_compiler, (GDestroyNotify)us_program_free,
                                                  add_inputs };
