/* BIFs that ask which modules are loaded, and what they export. */
#include "us-boot-modules.h"
#include "us-effects.h"
#include "us-input.h"
#include "us-list.h"
#include "us-loaded-code.h"
#include "us-map.h"

/* Returns: (transfer full): the current code of @module, as in its state. */
static UsTerm
read_current (UsAction *action, UsTerm module)
{
  g_auto (UsModuleState) state = { 0 };

  us_action_read_module (action, module, &state);
  return us_term_steal (&state.current);
}

static gboolean
is_loaded (UsAction *action, UsTerm module)
{
  g_auto (UsTerm) current = read_current (action, module);

  return current != US_NO_CODE;
}

static UsTerm
module_loaded (UsAction *action, const UsTerm *args)
{
  return us_is_atom (args[0]) ? us_boolean (is_loaded (action, args[0]))
                              : us_action_badarg (action);
}

static UsTerm
loaded_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) current = read_current (action, args[0]);

  return current != US_NO_CODE ? us_term_ref (us_tuple_get (current, 1)) : US_FALSE;
}

static UsTerm
loaded (UsAction *action, const UsTerm *args)
{
  const GPtrArray *modules = us_code_get_all_modules (action->world->code);
  g_auto (UsTerm) booted = us_list_boot_modules ();
  g_auto (UsTerm) known = us_map_new (0, NULL);
  g_auto (UsListBuilder) names = { 0 };

  US_FOR_EACH (name, booted)
    us_term_replace (&known, us_map_put (known, name, US_TRUE));
  for (guint i = 0; i < modules->len; i++)
    us_term_replace (&known, us_map_put (known, ((UsModule *)modules->pdata[i])->name, US_TRUE));
  for (gsize i = 0; i < us_map_size (known); i++)
    {
      UsTerm name = us_map_nth (known, i)->key;

      if (!g_str_has_prefix (us_atom_name (name), "unsend_") && is_loaded (action, name))
        us_list_builder_add (&names, name);
    }
  return us_list_builder_end (&names, US_NIL);
}

/* These take (Module, Name, Arity). */

static gboolean
names_function (const UsTerm *args)
{
  return us_is_atom (args[0]) && us_is_atom (args[1]) && us_is_small (args[2]);
}

/* No function has G_MAXUINT arguments. */
static guint
get_arity (const UsTerm *args)
{
  return MIN ((guint64)us_small_value (args[2]), G_MAXUINT);
}

static gboolean
is_bif (UsCode *code, const UsTerm *args)
{
  const UsBif *bif = us_code_find_bif (code, args[0], args[1], get_arity (args));

  return bif != NULL ? !bif->replaceable : us_is_patched_bif (args[0], args[1], get_arity (args));
}

static UsTerm
function_exported (UsAction *action, const UsTerm *args)
{
  UsCode *code = action->world->code;
  g_auto (UsTerm) current = US_NONE;
  const UsModule *module;
  const UsFunction *function;

  if (!names_function (args))
    return us_action_badarg (action);
  if (is_bif (code, args))
    return US_TRUE;
  if (us_code_get_linkage (code, args[0])->is_resident && !us_action_set_up (action, args[0]))
    return US_NONE;
  current = read_current (action, args[0]);
  module = us_action_find_code (action, args[0], current);
  function = module != NULL ? us_module_find_function (module, args[1], get_arity (args)) : NULL;
  return us_boolean (function != NULL && function->exported);
}

static UsTerm
is_builtin (UsCall *call, const UsTerm *args)
{
  if (!names_function (args))
    return us_call_badarg (call);
  return us_boolean (is_bif (us_machine_get_code (call->machine), args));
}

static const UsBif bifs[] = {
  { "erlang", "module_loaded", 1, NULL, US_CELL_INPUT (module_loaded) },
  { "erlang", "loaded", 0, NULL, US_CELL_INPUT (loaded) },
  { "erlang", "function_exported", 3, NULL, US_CELL_INPUT (function_exported) },
  { "erlang", "is_builtin", 3, is_builtin },
  { "unsend", "loaded_file", 1, NULL, US_CELL_INPUT (loaded_file) },
};

void
us_loaded_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
