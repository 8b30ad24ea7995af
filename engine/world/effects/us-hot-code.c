/* Loading code while the program runs, and finding the code that a call of it reaches. The rest of
 * the code server is Erlang, in unsend_code_loader.erl. */
#include "us-beam.h"
#include "us-bits.h"
#include "us-compare.h"
#include "us-effects.h"
#include "us-error.h"
#include "us-loaded-code.h"
#include "us-loader.h"
#include "us-observed.h"
#include "us-refusals.h"
#include "us-tracing.h"

/* Returns: (transfer none): what the copies of one code have in common. */
static UsTerm
get_key (UsTerm version)
{
  return us_is_tuple (version) ? us_tuple_get (version, 0) : US_ORIGINAL;
}

static gboolean
is_copy_of (UsTerm code, UsTerm version)
{
  return code != US_NO_CODE && us_equal (get_key (us_tuple_get (code, 0)), get_key (version));
}

static gboolean
has_version (UsTerm code, UsTerm version)
{
  return code != US_NO_CODE && us_equal (us_tuple_get (code, 0), version);
}

static UsTerm
refuse_for (UsAction *action, const GError *error)
{
  return us_action_refuse (action, "%s", error->message);
}

/* Calls */

/* A purge has to look at those that went in. Only the process itself writes its cell. */
static void
note_visit (UsAction *action, UsTerm module)
{
  UsTable *visitors = &action->process->node->code.visitors;
  g_auto (UsTerm) key = US_TUPLE (module, action->process->pid);

  if (action->machine == action->process->machine && us_table_peek (visitors, key) == US_NONE)
    us_action_write (action, us_table_cell (visitors, key), US_TRUE);
}

/* The BEAM loads a fun's module if that is not loaded, and then finds the fun in it. */
static UsTerm
look_up_fun (UsAction *action, UsTerm module, UsTerm fun)
{
  UsTerm version = us_function_of_fun (fun)->module->version;
  gboolean is_original = get_key (version) == US_ORIGINAL;
  g_auto (UsModuleState) state = { 0 };

  if (!us_action_read_changed_module (action, module, &state))
    return is_original ? US_LOOKUP_ORDINARY : US_LOOKUP_PURGED;
  if (!is_copy_of (state.current, version) && !is_copy_of (state.old, version)
      && !is_copy_of (state.pending, version) && !(is_original && state.current == US_NO_CODE))
    return US_LOOKUP_PURGED;
  note_visit (action, module);
  return us_term_ref (version);
}

/* Completing the call cannot stop, so its callee is compiled now. Returns: @result, or US_NONE */
static UsTerm
prepare_function (UsAction *action, UsFunction *callee, UsTerm result)
{
  g_autoptr (GError) error = NULL;

  if (callee != NULL && callee->instructions == NULL && !callee->module->compile (callee, &error))
    return refuse_for (action, error);
  return us_term_ref (result);
}

static UsTerm
prepare_call (UsAction *action, const UsModule *module, UsTerm name, guint arity, UsTerm result)
{
  const UsBif *bif = us_code_find_bif (module->code, module->name, name, arity);

  if (bif != NULL && get_key (module->version) == US_ORIGINAL)
    return us_refuse_bif (action, bif);
  return prepare_function (action, us_module_find_function (module, name, arity), result);
}

static UsTerm
leave_to_loader (UsAction *action)
{
  g_autoptr (GError) error = NULL;
  const UsModule *loader;

  if (!us_world_compile (action->world, US_CODE_LOADER, &error))
    return refuse_for (action, error);
  loader = us_code_find_module (action->world->code, US_CODE_LOADER);
  if (loader == NULL)
    return us_refuse_call (action, us_atom_name (US_CODE_LOADER));
  return prepare_call (action, loader, US_ATOM ("load_and_call"), 3, US_LOOKUP_ABSENT);
}

static UsTerm
find_code (UsAction *action, const UsTerm *args)
{
  UsCode *code = action->world->code;
  guint arity = us_small_value (args[2]);
  g_auto (UsModuleState) state = { 0 };
  const UsModule *original;

  if (us_is_fun (args[1]))
    return look_up_fun (action, args[0], args[1]);
  if (us_table_peek (&action->process->node->code.modules, args[0]) == US_NONE
      && !us_action_set_up (action, args[0]))
    return US_NONE;
  if (us_action_read_changed_module (action, args[0], &state))
    {
      if (state.current == US_NO_CODE)
        return leave_to_loader (action);
      note_visit (action, args[0]);
      return prepare_call (action, us_action_find_code (action, args[0], state.current), args[1],
                           arity, us_tuple_get (state.current, 0));
    }
  original = us_code_is_missing (code, args[0]) ? NULL : us_code_find_module (code, args[0]);
  if (original == NULL || us_module_loads_in_run (original))
    return leave_to_loader (action);
  us_action_note_call (action, args[0]);
  return prepare_call (action, original, args[1], arity, US_LOOKUP_ORDINARY);
}

/* Returns: (nullable): the named function that a call which has found @found enters. */
static const UsFunction *
find_callee (UsAction *action, const UsTerm *args, UsTerm found)
{
  const UsFunction *callee = us_function_of_fun (args[1]);
  const UsModule *module;

  if (found == US_NONE || found == US_LOOKUP_ABSENT || found == US_LOOKUP_PURGED)
    return NULL;
  if (callee != NULL)
    return callee->parent == NULL ? callee : NULL;
  module = found == US_LOOKUP_ORDINARY ? us_code_find_module (action->world->code, args[0])
                                       : us_code_find_version (action->world->code, args[0], found);
  callee = us_module_find_function (module, args[1], us_small_value (args[2]));
  return callee != NULL && callee->exported ? callee : NULL;
}

static UsTerm
look_up (UsAction *action, const UsTerm *args)
{
  const UsFunction *local = us_machine_get_local_callee (action->machine);
  UsTerm found = local != NULL ? prepare_function (action, (UsFunction *)local, US_LOOKUP_ORDINARY)
                               : find_code (action, args);

  if (us_process_get_tracing (action->process) == US_NONE)
    return found;
  return us_action_trace_call (action, local ?: find_callee (action, args, found),
                               local != NULL || us_is_fun (args[1]), found);
}

/* Loading */

static UsTerm
fail (const char *reason)
{
  return US_TUPLE (US_ATOM ("error"), us_atom (reason));
}

/* Returns: (transfer full): a version of @bytes, or of the original, that @state does not use. */
static UsTerm
choose_version (const UsModuleState *state, GBytes *bytes)
{
  g_auto (UsTerm) md5 = bytes != NULL ? us_bytes_md5 (bytes) : US_NONE;

  for (guint copy = 0;; copy++)
    {
      g_auto (UsTerm) version =
          md5 != US_NONE ? US_TUPLE (us_term_ref (md5), us_small (copy)) : us_small (copy);

      if (!has_version (state->current, version) && !has_version (state->old, version))
        return us_term_steal (&version);
    }
}

/* @code: (transfer full) */
static void
make_current (UsModuleState *state, UsTerm code)
{
  if (state->current != US_NO_CODE)
    us_term_replace (&state->old, us_term_steal (&state->current));
  state->current = code;
}

/* A module that was loaded before the run may not have been needed until it becomes old. */
static gboolean
set_up_original (UsAction *action, UsTerm module, gboolean is_wanted)
{
  return !(is_wanted || us_code_get_linkage (action->world->code, module)->is_resident)
         || us_action_set_up (action, module);
}

/* (Module, Code, File, How, IsRunner): see unsend.erl */
static UsTerm
load_code (UsAction *action, const UsTerm *args)
{
  UsTerm name = args[0];
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (UsModuleState) state = { 0 };
  g_auto (UsTerm) version = US_NONE;
  const UsModule *module;

  if (!us_is_atom (name) || !(args[1] == US_ATOM ("original") || us_is_binary (args[1])))
    return us_action_badarg (action);
  if (us_is_binary (args[1]))
    bytes = g_bytes_new (us_binary_data (args[1]), us_binary_size (args[1]));
  if (!set_up_original (action, name, bytes == NULL))
    return US_NONE;
  us_action_read_module (action, name, &state);
  if (args[3] == US_ATOM ("ensure") && state.current != US_NO_CODE)
    return US_ATOM ("ok");
  if (args[3] != US_ATOM ("check") && state.runner != action->process->pid
      && us_action_find_alive (action, state.runner) != NULL)
    return US_TUPLE (US_ATOM ("wait"), state.runner);

  version = choose_version (&state, bytes);
  if (us_loader_load_version (us_loader_for_code (action->world->code), name, bytes, version,
                              &error)
      == US_LOAD_FAILED)
    return refuse_for (action, error);
  if ((module = us_code_find_version (action->world->code, name, version)) == NULL)
    return fail (bytes != NULL ? "badfile" : "nofile");
  if (args[3] == US_ATOM ("check"))
    return module->on_load != NULL ? US_ATOM ("on_load") : US_ATOM ("ok");
  if (state.current != US_NO_CODE && state.old != US_NO_CODE)
    return fail ("not_purged");
  if (module->on_load != NULL && args[4] != US_TRUE)
    return US_ATOM ("on_load");

  if (module->on_load == NULL)
    make_current (&state, US_TUPLE (us_term_steal (&version), us_term_ref (args[2])));
  else
    {
      us_term_replace (&state.pending, US_TUPLE (us_term_steal (&version), us_term_ref (args[2])));
      state.runner = action->process->pid;
    }
  us_action_write_module (action, name, &state);
  return module->on_load != NULL
             ? US_TUPLE (US_ATOM ("run"), us_function_make_fun (module->on_load))
             : US_ATOM ("ok");
}

/* (Module, Succeeded) */
static UsTerm
finish_load (UsAction *action, const UsTerm *args)
{
  g_auto (UsModuleState) state = { 0 };

  if (!us_action_read_changed_module (action, args[0], &state)
      || state.runner != action->process->pid)
    return us_action_badarg (action);
  if (args[1] == US_TRUE)
    make_current (&state, us_term_ref (state.pending));
  us_term_replace (&state.pending, US_NO_CODE);
  state.runner = US_NO_CODE;
  us_action_write_module (action, args[0], &state);
  return US_ATOM ("ok");
}

static UsTerm
delete_code (UsAction *action, const UsTerm *args)
{
  g_auto (UsModuleState) state = { 0 };
  gboolean was_changed;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  if (!set_up_original (action, args[0], FALSE))
    return US_NONE;
  was_changed = us_table_peek (&action->process->node->code.modules, args[0]) != US_NONE;
  us_action_read_module (action, args[0], &state);
  if (state.old != US_NO_CODE)
    return US_ATOM ("not_purged");

  /* The BEAM remembers a module that it once had. */
  if (state.current == US_NO_CODE)
    return was_changed ? US_TRUE : US_ATOM ("undefined");
  make_current (&state, US_NO_CODE);
  us_action_write_module (action, args[0], &state);
  return US_TRUE;
}

/* Writing its state as it is leaves the next load to the code path. */
static UsTerm
reroute (UsAction *action, const UsTerm *args)
{
  g_auto (UsModuleState) state = { 0 };

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  if (!set_up_original (action, args[0], FALSE))
    return US_NONE;
  us_action_read_module (action, args[0], &state);
  us_action_write_module (action, args[0], &state);
  return US_ATOM ("ok");
}

/* The code server's settings */

static UsTerm
get_setting (UsAction *action, const UsTerm *args)
{
  UsTerm value =
      us_action_read (action, us_table_cell (&action->process->node->code.settings, args[0]));

  return value != US_NONE ? us_term_ref (value) : US_ATOM ("undefined");
}

/* (Key, Expected, Value) */
static UsTerm
swap_setting (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) found = get_setting (action, args);

  if (!us_equal (found, args[1]))
    return US_FALSE;
  us_action_write (action, us_table_cell (&action->process->node->code.settings, args[0]),
                   us_term_ref (args[2]));
  return US_TRUE;
}

static const UsBif lookup = { "unsend", "look_up", 3, .effect = US_EFFECT (LOOKUP, look_up),
                              .is_lookup = TRUE };

static const UsBif bifs[] = {
  { "unsend", "load_code", 5, .effect = US_EFFECT (LOAD, load_code) },
  { "unsend", "finish_load", 2, .effect = US_EFFECT (LOAD, finish_load) },
  { "unsend", "delete_code", 1, .effect = US_EFFECT (LOAD, delete_code) },
  { "unsend", "reroute", 1, .effect = US_EFFECT (WRITE, reroute) },
  { "unsend", "code_setting", 1, .effect = US_EFFECT (READ, get_setting) },
  { "unsend", "swap_code_setting", 3, .effect = US_EFFECT (WRITE, swap_setting) },
};

void
us_hot_code_install (UsCode *code)
{
  us_code_set_lookup (code, &lookup);
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
