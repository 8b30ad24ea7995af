/* Modules, their patches, and typed expressions: see us-compiler.h. */

#include "us-bits.h"
#include "us-compile.h"
#include "us-compiler.h"
#include "us-linkage.h"
#include "us-map.h"

#include <glib/gi18n-lib.h>

/* Units */

/* A module's source is the array of its units; the first is the module's own. */
static UsUnit *
add_unit (UsModule *module, UsForms *forms, UsUnit *outer)
{
  UsUnit *unit = g_new (UsUnit, 1);

  *unit = (UsUnit){ us_forms_ref (forms),
                    module,
                    outer,
                    us_function_table_new (),
                    us_map_new (0, NULL),
                    us_map_new (0, NULL),
                    us_map_new (0, NULL) };
  g_ptr_array_add (module->source, unit);
  return unit;
}

static void
free_unit (gpointer data)
{
  UsUnit *unit = data;

  us_forms_unref (unit->forms);
  g_hash_table_unref (unit->functions);
  us_term_unref (unit->records);
  us_term_unref (unit->native_records);
  us_term_unref (unit->imports);
  g_free (unit);
}

static UsModule *
new_module (UsCode *code, UsTerm name, const UsForms *forms)
{
  UsModule *module = us_code_new_module (code, name, us_forms_get_file (forms, 0));

  module->library = us_forms_is_library (forms);
  module->compile = us_compile_function;
  module->source = g_ptr_array_new_with_free_func (free_unit);
  module->free_source = (GDestroyNotify)g_ptr_array_unref;
  return module;
}

UsFunction *
us_unit_new_function (UsUnit *unit, UsTerm name, guint arity, UsTerm clauses)
{
  UsFunction *function = us_code_alloc (unit->module->code, sizeof *function);

  function->arity = arity;
  function->name = name;
  function->module = unit->module;
  function->index = unit->module->n_functions++;
  function->definition = clauses;
  function->origin = unit;
  return function;
}

static void
put (UsTerm *map, UsTerm key, UsTerm value)
{
  us_term_replace (map, us_map_put (*map, key, value));
}

/* Returns: the function of @unit that @signature, a {Name,Arity}, names; or NULL. */
static UsFunction *
find_function (const UsUnit *unit, UsTerm signature)
{
  UsTerm arity = us_node_get (signature, 1);

  return us_is_small_in (arity, 0, US_MAX_ARITY) ? us_function_table_find (
             unit->functions, us_node_get (signature, 0), us_small_value (arity))
                                                 : NULL;
}

/* Returns: (transfer container): the functions of @unit, in order. */
static GPtrArray *
declare_functions (UsUnit *unit)
{
  GPtrArray *functions = g_ptr_array_new ();

  US_FOR_EACH (form,
               us_code_keep (unit->module->code, us_term_ref (us_forms_get_tree (unit->forms))))
    if (US_NODE_IS (form, "function") && us_is_atom (us_node_get (form, 2))
        && us_is_small_in (us_node_get (form, 3), 0, G_MAXUINT16))
      {
        UsFunction *function =
            us_unit_new_function (unit, us_node_get (form, 2),
                                  us_small_value (us_node_get (form, 3)), us_node_get (form, 4));

        g_hash_table_add (unit->functions, function);
        g_ptr_array_add (functions, function);
      }
  return functions;
}

/* Attributes */

static gboolean
has_option (UsTerm options, UsTerm option)
{
  US_FOR_EACH (each, options)
    if (each == option)
      return TRUE;
  return options == option;
}

static void
export_functions (UsUnit *unit, UsTerm signatures)
{
  US_FOR_EACH (signature, signatures)
    {
      UsFunction *function = find_function (unit, signature);

      if (function != NULL)
        function->exported = TRUE;
    }
}

static void
export_function (gpointer function, gpointer value, gpointer data)
{
  ((UsFunction *)function)->exported = TRUE;
}

/* Whether module_info(attributes) has the attributes called @name. */
static gboolean
is_kept (UsTerm name)
{
  static const char *const dropped[] = {
    "module", "export", "import",    "record",      "file", "compile",  "on_load",
    "type",   "opaque", "nominal",   "export_type", "spec", "callback", "optional_callbacks",
    "doc",    "nifs",   "moduledoc", NULL,
  };

  return us_is_atom (name) && !g_strv_contains (dropped, us_atom_name (name))
         && !us_is_native_record_attribute (name, US_ATOM ("native_record"))
         && !us_is_native_record_attribute (name, US_ATOM ("export_record"));
}

static void
apply_attribute (UsUnit *unit, UsTerm name, UsTerm value)
{
  UsTerm first = us_node_get (value, 0);

  if (name == US_ATOM ("export"))
    export_functions (unit, value);
  else if (name == US_ATOM ("compile") && has_option (value, US_ATOM ("export_all")))
    g_hash_table_foreach (unit->functions, export_function, NULL);
  else if (name == US_ATOM ("on_load") && unit->outer == NULL)
    unit->module->on_load = find_function (unit, value);
  else if (name == US_ATOM ("unsend_without_on_load") && unit->outer != NULL)
    unit->module->on_load = NULL; /* it would load the native functions that the patch has */
  else if (name == US_ATOM ("import") && us_is_atom (first))
    US_FOR_EACH (signature, us_node_get (value, 1))
      put (&unit->imports, signature, first);
  else if (name == US_ATOM ("record"))
    {
      g_auto (UsTerm) names = us_record_list_names (us_node_get (value, 1));

      put (&unit->records, first, us_node_get (value, 1));
      put (&unit->module->records, first, names);
    }
}

/* Returns: (transfer full): those that module_info(attributes) has. */
static UsTerm
apply_attributes (UsUnit *unit)
{
  UsListBuilder kept = { 0 };

  US_FOR_EACH (form, us_forms_get_tree (unit->forms))
    if (US_NODE_IS (form, "attribute"))
      {
        UsTerm name = us_node_get (form, 2);
        UsTerm value = us_node_get (form, 3);

        apply_attribute (unit, name, value);
        if (is_kept (name))
          us_list_builder_add (&kept,
                               US_TUPLE (name, us_is_list (value) ? us_term_ref (value)
                                                                  : US_LIST (us_term_ref (value))));
      }
  return us_list_builder_end (&kept, US_NIL);
}

/* Modules */

static void
apply_patch (UsUnit *unit, GPtrArray *functions, UsForms *forms)
{
  UsUnit *patch = add_unit (unit->module, forms, unit);
  g_autoptr (GPtrArray) patched = declare_functions (patch);

  us_term_unref (apply_attributes (patch));
  for (guint i = 0; i < patched->len; i++)
    {
      UsFunction *function = g_ptr_array_index (patched, i);
      UsFunction *old = us_function_table_find (unit->functions, function->name, function->arity);

      if (!function->exported)
        continue;
      if (old != NULL)
        g_ptr_array_remove (functions, old);
      g_ptr_array_add (functions, function);
      g_hash_table_add (unit->functions, function);
    }
}

static gboolean
compile_all (UsCode *code, const GPtrArray *functions, guint count, GError **error)
{
  guint32 n_sites = us_code_count_sites (code);

  for (guint i = 0; i < count; i++)
    if (!us_compile_function (g_ptr_array_index (functions, i), error))
      {
        us_code_drop_sites (code, n_sites);
        return FALSE;
      }
  return TRUE;
}

static UsTerm
find_module_attribute (const UsForms *forms)
{
  US_FOR_EACH (form, us_forms_get_tree (forms))
    if (US_NODE_IS (form, "attribute") && us_node_get (form, 2) == US_ATOM ("module")
        && us_is_atom (us_node_get (form, 3)))
      return form;
  return US_NIL;
}

/* A fun is known by its module's name and its index, so other code of that name needs others. */
static guint32
choose_first_index (UsTerm version)
{
  const guint8 *md5 = us_is_tuple (version) ? us_binary_data (us_tuple_get (version, 0)) : NULL;

  return md5 != NULL ? (guint32)(1 + (md5[0] << 5 | md5[1] >> 3)) << 16 : 0;
}

UsForms *
us_module_get_forms (const UsModule *module)
{
  return module->compile == us_compile_function
             ? ((UsUnit *)g_ptr_array_index ((GPtrArray *)module->source, 0))->forms
             : NULL;
}

UsModule *
us_compile_version (UsCode *code, UsForms *forms, UsForms *patch, const UsModuleOrigin *origin,
                    GError **error)
{
  UsTerm heading = find_module_attribute (forms);

  if (heading == US_NIL)
    {
      us_forms_fail (forms, US_NIL, error, _ ("no module definition"));
      return NULL;
    }

  UsModule *module = new_module (code, us_node_get (heading, 3), forms);
  UsUnit *unit = add_unit (module, forms, NULL);

  module->n_functions = choose_first_index (origin->version);
  module->trace_file = us_code_keep (code, us_term_ref (origin->trace_file));

  g_autoptr (GPtrArray) functions = declare_functions (unit);
  guint n_written = functions->len;

  module->attributes = apply_attributes (unit);
  if (origin->attributes != US_NONE)
    us_term_replace (&module->attributes, us_term_ref (origin->attributes));
  if (!us_unit_declare_native_records (unit, error))
    return NULL;
  if (patch != NULL)
    apply_patch (unit, functions, patch);
  us_unit_add_info_functions (unit, functions, origin, heading);
  for (guint i = 0; i < functions->len; i++)
    g_hash_table_add (module->functions, g_ptr_array_index (functions, i));

  if (!module->library && !compile_all (code, functions, n_written, error))
    return NULL;
  module->version = us_code_keep (code, us_term_ref (origin->version));
  us_code_add_module (code, module);
  return module;
}

/* Typed expressions */

/* @clauses: (transfer full) */
static UsTerm
compile_typed (UsCode *code, UsForms *forms, UsModule *context, guint arity, UsTerm clauses,
               GError **error)
{
  UsModule *module = new_module (code, US_ATOM ("erl_eval"), forms);
  UsUnit *outer = context != NULL && context->compile == us_compile_function
                      ? g_ptr_array_index ((GPtrArray *)context->source, 0)
                      : NULL;
  UsFunction *function = us_unit_new_function (add_unit (module, forms, outer), US_ATOM ("expr"),
                                               arity, us_code_keep (code, clauses));

  module->typed = TRUE;
  if (context != NULL)
    us_term_replace (&module->records, us_term_ref (context->records));
  function->index = us_code_next_typed_index (code);
  return us_compile_function (function, error) ? us_function_make_fun (function) : US_NONE;
}

UsTerm
us_compile_expressions (UsCode *code, UsForms *expressions, UsModule *context, UsTerm names,
                        GError **error)
{
  UsTerm body = us_forms_get_tree (expressions);
  UsTerm first = us_node_nth (body, 0);
  UsListBuilder patterns = { 0 };

  US_FOR_EACH (name, names)
    us_list_builder_add (&patterns, US_NODE ("var", first, name));
  return compile_typed (code, expressions, context, us_node_count (names),
                        US_LIST (US_NODE ("clause", first, us_list_builder_end (&patterns, US_NIL),
                                          US_NIL, us_term_ref (body))),
                        error);
}

UsTerm
us_compile_pattern (UsCode *code, UsForms *clause, UsModule *context, GError **error)
{
  UsTerm matching = us_forms_get_tree (clause);
  UsTerm other = us_node_new_clause (matching, US_LIST (US_NODE ("var", matching, US_ATOM ("_"))),
                                     US_NODE ("atom", matching, US_FALSE));

  return compile_typed (code, clause, context, 1, US_LIST (us_term_ref (matching), other), error);
}

UsMacros *
us_module_get_macros (const UsModule *self)
{
  UsForms *forms = self != NULL ? us_module_get_forms (self) : NULL;

  return forms != NULL ? us_macros_for_forms (forms) : NULL;
}
