/* The worlds of a program, and how they reach its loader. */
#include "us-program.h"

#include "us-deadline.h"
#include "us-error.h"
#include "us-map.h"
#include "us-print.h"
#include "us-recorded.h"
#include "us-request.h"
#include "us-run.h"

#include <glib/gi18n-lib.h>

static gboolean
load_module (UsWorld *world, UsTerm module, gpointer data, GError **error)
{
  UsProgram *self = data;
  UsLoadResult result = us_loader_load (self->loader, module, error);

  if (result == US_LOAD_MISSING)
    us_code_set_missing (self->code, module);
  return result != US_LOAD_FAILED;
}

/* A transform may call a module that needs another transform. That one gets a world of its own, as
 * OTP's servers in the first are in the middle of the first call. */
static UsWorld *
get_idle_build_world (UsProgram *self)
{
  if (self->build_worlds == NULL)
    self->build_worlds = g_ptr_array_new_with_free_func ((GDestroyNotify)us_world_free);
  if (self->build_worlds->len == self->n_building)
    g_ptr_array_add (self->build_worlds, us_program_create_world (self));
  return g_ptr_array_index (self->build_worlds, self->n_building);
}

/* Of all that it does, only its output is seen. @start: (transfer none) */
static UsTerm
call_in_build_world (UsProgram *self, UsTerm start, GError **error)
{
  UsWorld *world = get_idle_build_world (self);
  gsize n_printed;
  UsTerm result;

  /* A run that has spent the budget may still need a module compiled. */
  us_world_set_memory_budget (world,
                              us_term_live_bytes () + us_world_get_memory_budget (self->world));
  if (!us_world_prepare_modules (world, error))
    return US_NONE;
  n_printed = strlen (us_world_get_prelude (world));
  self->n_building++;
  result = us_world_call_outside (world, us_term_ref (start), error);
  self->n_building--;
  us_world_append_prelude (self->world, us_world_get_prelude (world) + n_printed);
  return result;
}

UsTerm
us_program_call_aside (UsProgram *self, UsTerm module, UsTerm function, UsTerm arguments,
                       GError **error)
{
  g_auto (UsTerm) start = US_TUPLE (module, function, us_term_ref (arguments));
  g_auto (UsTerm) result = call_in_build_world (self, start, error);
  g_autofree char *exception = NULL;

  if (result == US_NONE)
    return US_NONE;
  if (us_is_record (result, US_ATOM ("ok"), 2))
    return us_term_ref (us_tuple_get (result, 1));
  exception = us_term_describe (result, 1000);
  g_set_error (error, US_ERROR, US_ERROR_SYNTAX, _ ("%s:%s crashed: %s"), us_atom_name (module),
               us_atom_name (function), exception);
  return US_NONE;
}

static UsTerm
call_for_loader (UsTerm module, UsTerm function, UsTerm arguments, gpointer data, GError **error)
{
  return us_program_call_aside (data, module, function, arguments, error);
}

UsWorld *
us_program_create_world (UsProgram *self)
{
  UsWorld *world = us_world_new (self->code, load_module, self);

  /* What one world read as it loaded, the next must not read again: the disk may have changed. */
  if (self->world != NULL || self->setup_inputs != US_NONE)
    us_world_seal (world, self->world != NULL ? us_program_get_setup_inputs (self)
                                              : us_term_ref (self->setup_inputs));
  us_world_set_linger (world, self->linger);
  if (self->options.memory != NULL)
    us_world_set_memory_budget (world, self->memory_budget);
  return world;
}

void
us_program_create_first_world (UsProgram *self)
{
  self->world = us_program_create_world (self);
  us_loader_set_call (self->loader, call_for_loader, self);
}

UsWorld *
us_program_restart_world (UsProgram *self)
{
  const UsProcess *entry = us_world_get_entry (self->world);
  UsWorld *world = us_program_create_world (self);

  us_world_start (world, us_world_get_home_node (self->world), entry->number,
                  us_term_ref (entry->start));
  return world;
}

UsTerm
us_program_get_setup_inputs (UsProgram *self)
{
  UsTerm inputs = us_term_ref (us_world_get_setup_inputs (self->world));

  if (self->setup_inputs != US_NONE)
    us_term_replace (&inputs, us_map_merge (self->setup_inputs, inputs));
  for (guint i = 0; self->build_worlds != NULL && i < self->build_worlds->len; i++)
    us_term_replace (
        &inputs, us_map_merge (us_world_get_setup_inputs (self->build_worlds->pdata[i]), inputs));
  return inputs;
}

static void
apply_seed (UsProgram *self)
{
  us_world_set_scheduler (self->world, self->seeded, self->seed ^ (self->seed >> 32));
}

void
us_program_set_world (UsProgram *self, UsWorld *world)
{
  us_term_replace (&self->setup_inputs, us_program_get_setup_inputs (self));
  us_world_free (self->world);
  self->world = world;
  apply_seed (self);
}

gboolean
us_program_set_seed (UsProgram *self, const char *seed, GError **error)
{
  char *copy;

  if (!us_parse_number (seed, &self->seed, error))
    return FALSE;
  copy = g_strdup (seed);
  g_free (self->options.seed);
  self->options.seed = copy;
  self->seeded = copy != NULL;
  apply_seed (self);
  return TRUE;
}
