/* A program's builder: a second program, in which its configuration scripts and its grammars are
 * run. It has code and a world of its own, so that the run starts as if they had not been. */
#include "us-program.h"

UsLoader *
us_program_get_builder (UsLoader *loader, gpointer program, GError **error)
{
  UsProgram *self = program;
  g_autoptr (UsProgram) builder = NULL;

  if (self->builder != NULL)
    return self->builder->loader;
  builder = g_new0 (UsProgram, 1);
  builder->code = us_code_new ();
  us_world_install_bifs (builder->code);
  if ((builder->loader = us_loader_new_builder (builder->code, loader, error)) == NULL)
    return NULL;
  us_program_create_first_world (builder);
  self->builder = g_steal_pointer (&builder);
  return self->builder->loader;
}
