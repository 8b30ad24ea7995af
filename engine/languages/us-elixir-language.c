/* Elixir as a UsLanguage. The loader has built it by the time that this is asked anything. */
#include "us-languages.h"

#include "us-beam-language.h"
#include "us-bits.h"
#include "us-compiler.h"
#include "us-elixir-naming.h"
#include "us-linkage.h"
#include "us-list.h"
#include "us-literal.h"
#include "us-loader-elixir.h"
#include "us-node.h"
#include "us-phrase.h"
#include "us-typed.h"

#include <glib/gi18n-lib.h>

/* Returns: (transfer full): the modules that were made of the files that the user named. */
static UsTerm
list_named_modules (UsLoader *loader)
{
  UsListBuilder modules = { 0 };

  US_FOR_EACH (named, us_loader_get_fact (loader, US_ATOM ("named")))
    {
      g_autofree char *path =
          us_is_binary (named)
              ? g_strndup ((const char *)us_binary_data (named), us_binary_size (named))
              : NULL;
      g_auto (UsTerm) some = path != NULL ? us_loader_list_compiled (loader, path) : US_NIL;

      US_FOR_EACH (module, some)
        us_list_builder_add (&modules, module);
    }
  return us_list_builder_end (&modules, US_NIL);
}

static gboolean
load (UsLoader *loader, UsCode *code, const char *file, GError **error)
{
  g_auto (UsTerm) modules = us_cons (US_ELIXIR_RUNTIME, list_named_modules (loader));
  g_auto (UsTerm) scripted = us_loader_list_scripted (loader);

  US_FOR_EACH (module, scripted)
    us_code_get_linkage (code, module)->is_resident = TRUE;
  US_FOR_EACH (module, modules)
    {
      if (us_loader_load (loader, module, error) == US_LOAD_FAILED)
        return FALSE;
      us_code_get_linkage (code, module)->is_resident = TRUE;
    }
  return us_loader_load_named (loader, error);
}

static gboolean
exports (UsLoader *loader, UsTerm name, UsTerm function)
{
  const UsModule *module = us_loader_get_module (loader, name);
  const UsFunction *found = module != NULL ? us_module_find_function (module, function, 0) : NULL;

  return found != NULL && found->exported;
}

static char *
suggest_call (UsTerm module, UsTerm name, guint arity)
{
  GString *call;

  if (name == US_ELIXIR_SCRIPT)
    return g_strdup (us_atom_name (module));
  if (name == US_ATOM ("module_info") || g_str_has_prefix (us_atom_name (name), "__")
      || g_str_has_prefix (us_atom_name (name), "MACRO-"))
    return NULL;
  call = g_string_new (NULL);
  us_phrase_add_function (call, module, name);
  g_string_append_c (call, '(');
  for (guint i = 1; i <= arity; i++)
    g_string_append_printf (call, "%sarg%u", i > 1 ? ", " : "", i);
  g_string_append_c (call, ')');
  return g_string_free (call, FALSE);
}

/* A script's own code comes first, then a main/0, and then starting the project. */
static char *
get_default_call (UsLoader *loader)
{
  g_auto (UsTerm) modules = list_named_modules (loader);
  UsTerm applications = us_loader_get_fact (loader, US_ATOM ("applications"));
  GString *call;

  US_FOR_EACH (module, modules)
    if (exports (loader, module, US_ELIXIR_SCRIPT))
      return suggest_call (module, US_ELIXIR_SCRIPT, 0);
  US_FOR_EACH (module, modules)
    if (exports (loader, module, US_ATOM ("main")))
      return suggest_call (module, US_ATOM ("main"), 0);
  if (!us_is_cons (applications) || !us_is_atom (us_head (applications))
      || !us_loader_has_active_application (loader, TRUE))
    return NULL;
  call = g_string_new ("Application.ensure_started(");
  us_atom_inspect (call, us_head (applications));
  return g_string_free (g_string_append_c (call, ')'), FALSE);
}

static UsTerm
refuse_part (UsTerm node, gpointer data)
{
  return US_NONE;
}

/* Returns: (transfer full): {Module, Function, Args} if that is all that @body does, else US_NONE.
 */
static UsTerm
read_plain_call (UsTerm body)
{
  UsTerm call = us_list_length (body) == 1 ? us_head (body) : US_NIL;
  UsTerm callee = US_IS_NODE (call, "call", 2) ? us_node_part (call, 0) : US_NIL;
  g_auto (UsListBuilder) arguments = { 0 };

  if (!US_IS_NODE (callee, "remote", 2) || us_node_as_atom (us_node_part (callee, 0)) == US_NONE
      || us_node_as_atom (us_node_part (callee, 1)) == US_NONE)
    return US_NONE;
  US_FOR_EACH (node, us_node_part (call, 1))
    {
      UsTerm value = us_literal_value (node, refuse_part, NULL);

      if (value == US_NONE)
        return US_NONE;
      us_list_builder_add (&arguments, value);
    }
  return US_TUPLE (us_node_as_atom (us_node_part (callee, 0)),
                   us_node_as_atom (us_node_part (callee, 1)),
                   us_list_builder_end (&arguments, US_NIL));
}

static UsTerm
compile_call (UsWorld *world, const char *call, GError **error)
{
  UsLoader *loader = us_loader_for_code (us_world_get_code (world));
  g_autoptr (UsForms) expressions = us_typed_read_elixir_call (loader, call, error);
  g_auto (UsTerm) plain = US_NONE;

  if (expressions == NULL)
    return US_NONE;
  plain = read_plain_call (us_forms_get_tree (expressions));
  return us_beam_language_start (world, expressions, plain, NULL, error);
}

const UsLanguage us_elixir_language = {
  .name = "elixir",
  .load = load,
  .get_default_call = get_default_call,
  .compile_call = compile_call,
  .suggest_call = suggest_call,
  .describe_function = us_elixir_describe_function,
  .describe_frame = us_elixir_describe_frame,
  .describe_next = us_elixir_describe_next,
  .describe_wait = us_beam_language_describe_wait,
  .has_messages = TRUE,
  .function_syntax = "^(:\\w+|[A-Z][\\w.]*)\\.\"?([^.\"].*?)\"?(?:/([0-9]{1,3}))?$",
  .function_example = "Module.name/arity",
  .list_bindings = us_beam_language_list_bindings,
  .has_truthy_values = TRUE,
  .evaluate = us_beam_language_evaluate,
  .lacks = {
    [US_FEATURE_LOG] = N_ ("A CauDEr log cannot hold an Elixir program."),
  },
};
