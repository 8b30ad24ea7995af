#include "us-typed.h"

#include "us-bits.h"
#include "us-compiler.h"
#include "us-file-name.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-loader-private.h"
#include "us-node.h"
#include "us-parse.h"
#include "us-shape.h"

#include <glib/gi18n-lib.h>

static gboolean
is_elixir (UsCode *code)
{
  return us_loader_for_code (code) != NULL
         && us_loader_get_inspector (us_loader_for_code (code)) != NULL;
}

static gboolean
is_clause (UsTerm clause, guint arity)
{
  g_auto (UsTerm) forms = US_LIST (US_TUPLE (US_ATOM ("function"), US_SMALL (1), US_ATOM ("f"),
                                             us_small (arity), US_LIST (us_term_ref (clause))));

  return us_shape_find_misfit (forms) == US_NONE
         && us_list_length (us_node_part (clause, 0)) == arity;
}

/* @context: (transfer full). Returns: (transfer full): forms whose tree is a clause, or NULL. */
static UsForms *
translate (UsCode *code, UsTerm kind, const char *text, UsTerm names, UsTerm context,
           const char *origin, GError **error)
{
  g_auto (UsTerm) arguments =
      US_LIST (kind, us_binary_new (text, strlen (text)), us_term_ref (names), context);
  g_auto (UsTerm) clause = US_NONE;
  UsForms *forms;

  if (!g_utf8_validate (text, -1, NULL))
    us_refuse (error, _ ("The expression is not valid UTF-8."));
  else
    clause =
        us_loader_ask_elixir (us_loader_for_code (code), US_ATOM ("translate"),
                              us_term_ref (arguments), g_str_equal (origin, US_CALL_ORIGIN), error);
  if (clause == US_NONE)
    return NULL;
  if (!is_clause (clause, kind == US_ATOM ("pattern") ? 1 : us_list_length (names)))
    {
      us_refuse (error, _ ("Elixir’s compiler gave no result."));
      return NULL;
    }
  forms = us_forms_new (origin, FALSE);
  us_forms_set_from_elixir (forms);
  us_forms_set_tree (forms, us_term_steal (&clause));
  return forms;
}

/* Returns: (transfer full): see context() in unsend_elixir_typed.erl. */
static UsTerm
describe_context (const UsSite *site)
{
  const UsModule *module = site->function->module;
  const UsForms *forms = module->typed ? NULL : us_module_get_forms (module);
  const UsSource *source = NULL;
  UsListBuilder functions = { 0 };

  if (forms != NULL && us_forms_is_from_elixir (forms))
    source = us_loader_get_source (us_loader_for_code (module->code), site->file);
  if (source == NULL)
    return US_ATOM ("none");
  US_FOR_EACH (form, us_forms_get_tree (forms))
    if (US_IS_NODE (form, "function", 3))
      us_list_builder_add (&functions, US_TUPLE (us_node_part (form, 0), us_node_part (form, 1)));
  return US_TUPLE (module->name, us_list_builder_end (&functions, US_NIL),
                   us_binary_new (source->text, strlen (source->text)), us_small (site->line));
}

/* Leaves the body of the clause in @forms. Returns: (transfer full): the names of its variables. */
static UsTerm
take_variables (UsForms *forms)
{
  UsTerm clause = us_forms_get_tree (forms);
  UsListBuilder names = { 0 };

  US_FOR_EACH (pattern, us_node_part (clause, 0))
    us_list_builder_add (&names, US_IS_NODE (pattern, "var", 1) ? us_node_part (pattern, 0)
                                                                : US_ATOM ("_"));
  us_forms_set_tree (forms, us_term_ref (us_node_part (clause, 2)));
  return us_list_builder_end (&names, US_NIL);
}

UsTerm
us_typed_compile_at (const UsSite *site, UsTerm names, const char *text, const char *origin,
                     GError **error)
{
  UsModule *module = site->function->module;
  g_autoptr (UsForms) forms =
      is_elixir (module->code)
          ? translate (module->code, US_ATOM ("expression"), text, names, describe_context (site),
                       origin, error)
          : us_parse_expressions_with (text, origin, us_module_get_macros (module), error);
  g_auto (UsTerm) variables = US_NONE;

  if (forms == NULL)
    return US_NONE;
  variables = us_forms_is_from_elixir (forms) ? take_variables (forms) : us_term_ref (names);
  return us_compile_expressions (module->code, forms, module->typed ? NULL : module, variables,
                                 error);
}

/* @module: (nullable): whose records and macros it may use */
static UsTerm
compile_pattern_in (UsCode *code, UsModule *module, const char *text, GError **error)
{
  g_autoptr (UsForms) clause =
      is_elixir (code)
          ? translate (code, US_ATOM ("pattern"), text, US_NIL, US_ATOM ("none"), "pattern", error)
          : us_parse_pattern (text, "pattern", us_module_get_macros (module), error);

  return clause != NULL ? us_compile_pattern (code, clause, module, error) : US_NONE;
}

UsTerm
us_typed_compile_pattern (UsCode *code, const char *text, GError **error)
{
  GPtrArray *modules = us_code_get_modules (code);

  for (guint i = 0; !is_elixir (code) && i < modules->len; i++)
    {
      UsModule *module = g_ptr_array_index (modules, i);
      UsTerm fun = module->library ? US_NONE : compile_pattern_in (code, module, text, NULL);

      if (fun != US_NONE)
        return fun;
    }
  return compile_pattern_in (code, NULL, text, error);
}

/* Entry calls */

static UsTerm
make_atom (UsTerm atom)
{
  return US_TUPLE (US_ATOM ("atom"), US_SMALL (1), atom);
}

/* @arguments: (transfer full) */
static UsTerm
make_call (UsTerm module, UsTerm function, UsTerm arguments)
{
  return US_TUPLE (
      US_ATOM ("call"), US_SMALL (1),
      US_TUPLE (US_ATOM ("remote"), US_SMALL (1), make_atom (module), make_atom (function)),
      arguments);
}

/* {ok, _} = application:ensure_all_started(Name), which the BEAM can run too. */
static UsTerm
make_start (UsTerm name)
{
  UsTerm pattern = US_TUPLE (US_ATOM ("tuple"), US_SMALL (1),
                             US_LIST (make_atom (US_ATOM ("ok")),
                                      US_TUPLE (US_ATOM ("var"), US_SMALL (1), US_ATOM ("_"))));

  return US_TUPLE (US_ATOM ("match"), US_SMALL (1), pattern,
                   make_call (US_ATOM ("application"), US_ATOM ("ensure_all_started"),
                              US_LIST (make_atom (name))));
}

static UsForms *
read_body (UsLoader *loader, const char *text, GError **error)
{
  UsTerm script = us_atom_find (text, strlen (text));
  UsForms *forms;

  if (script != US_NONE && us_path_is_elixir (text)
      && us_loader_find_compiled (loader, script) != US_NONE)
    {
      forms = us_forms_new (US_CALL_ORIGIN, FALSE);
      us_forms_set_tree (forms, US_LIST (make_call (script, US_ELIXIR_SCRIPT, US_NIL)));
      return forms;
    }
  forms = translate (loader->code, US_ATOM ("expression"), text, US_NIL, US_ATOM ("none"),
                     US_CALL_ORIGIN, error);
  if (forms != NULL)
    us_term_unref (take_variables (forms));
  else
    g_prefix_error (error, "%s: ", US_CALL_ORIGIN);
  return forms;
}

UsForms *
us_typed_read_elixir_call (UsLoader *loader, const char *text, GError **error)
{
  UsForms *forms = read_body (loader, text, error);
  UsListBuilder starts = { 0 };

  if (forms == NULL || !us_loader_has_active_application (loader, FALSE))
    return forms;
  US_FOR_EACH (name, us_loader_get_fact (loader, US_ATOM ("applications")))
    if (us_is_atom (name))
      us_list_builder_add (&starts, make_start (name));
  us_forms_set_tree (forms, us_list_builder_end (&starts, us_term_ref (us_forms_get_tree (forms))));
  return forms;
}
