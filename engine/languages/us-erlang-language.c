/* Erlang as a UsLanguage. */
#include "us-languages.h"

#include "us-compiler.h"
#include "us-erlang-naming.h"
#include "us-error.h"
#include "us-frames.h"
#include "us-linkage.h"
#include "us-list.h"
#include "us-parse.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-probe.h"

#include <glib/gi18n-lib.h>

/* An evaluation cannot be paused, so it must end soon by itself. */
#define MAX_STEPS 20000000

static gboolean
load (UsLoader *loader, UsCode *code, const char *file, GError **error)
{
  return us_loader_load_named (loader, error);
}

static UsModule *
get_first_own_module (UsCode *code)
{
  GPtrArray *modules = us_code_get_modules (code);

  for (guint i = 0; i < modules->len; i++)
    if (!((UsModule *)modules->pdata[i])->library)
      return modules->pdata[i];
  return NULL;
}

/* Returns: (transfer full): {Module, Function, Args} if @call is "m:f(Literals)", else US_NONE. */
static UsTerm
read_plain_call (const char *call)
{
  g_auto (GStrv) parts = g_regex_split_simple (
      "^\\s*([a-z][\\w@]*|'[^']*'):([a-z][\\w@]*|'[^']*')\\((.*)\\)\\s*\\.?\\s*$", call, 0, 0);
  g_autofree char *text = NULL;

  if (g_strv_length (parts) < 4)
    return US_NONE;
  text = g_strdup_printf ("{%s, %s, [%s]}", parts[1], parts[2], parts[3]);
  return us_parse_term (text, US_CALL_ORIGIN, 1, NULL);
}

static gboolean
check_exported (const UsModule *module, UsTerm start, GError **error)
{
  guint arity = us_list_length (us_tuple_get (start, 2));
  const UsFunction *function = us_module_find_function (module, us_tuple_get (start, 1), arity);

  if (function != NULL && function->exported)
    return TRUE;
  g_set_error (error, US_ERROR, US_ERROR_NOT_FOUND,
               _ ("%s does not export %s/%u. Choose the entry with --call."), module->path,
               us_atom_name (us_tuple_get (start, 1)), arity);
  return FALSE;
}

/* A plain call of the user's function starts inside it, so that the first step is in their file. */
static UsTerm
compile_call (UsWorld *world, const char *call, GError **error)
{
  UsCode *code = us_world_get_code (world);
  g_autoptr (UsForms) expressions = NULL;
  g_auto (UsTerm) start = US_NONE;
  const UsModule *module = NULL;

  if (!g_utf8_validate (call, -1, NULL))
    {
      us_refuse (error, _ ("The call is not valid UTF-8."));
      return US_NONE;
    }
  if ((expressions = us_parse_expressions (call, US_CALL_ORIGIN, error)) == NULL)
    return US_NONE;
  if ((start = read_plain_call (call)) != US_NONE)
    {
      if (!us_world_compile (world, us_tuple_get (start, 0), error))
        return US_NONE;
      module = us_code_find_module (code, us_tuple_get (start, 0));
    }
  if (module != NULL && !module->library)
    {
      module->linkage->is_resident = TRUE;
      return check_exported (module, start, error) ? us_term_steal (&start) : US_NONE;
    }
  return us_compile_expressions (code, expressions, get_first_own_module (code), US_NIL, error);
}

static char *
describe_wait (const char *who)
{
  return g_strdup_printf (_ ("%s waits for a message."), who);
}

static UsTerm
list_bindings (UsWorld *world, const UsFrame *frame)
{
  return us_frame_get_bindings (frame);
}

static gboolean
check_expression (const char *text, GError **error)
{
  g_autoptr (UsForms) forms = us_parse_expressions (text, "check", error);

  return forms != NULL;
}

static UsTerm
evaluate (UsWorld *world, UsProcess *process, const UsFrame *frame, const char *text,
          UsEvaluation *evaluation, GError **error)
{
  g_auto (UsTerm) names = us_site_list_variables (frame->site);
  g_auto (UsTerm) fun = us_probe_compile_at (frame->site, text, error);
  g_auto (UsTerm) call = US_NONE;
  g_auto (UsTerm) result = US_NONE;
  g_autofree char *reason = NULL;

  if (fun == US_NONE)
    return US_NONE;
  call = US_TUPLE (US_ATOM ("erlang"), US_ATOM ("apply"),
                   US_LIST (us_term_ref (fun), us_frame_list_values (frame, names)));
  result = us_world_evaluate (world, process, call, MAX_STEPS, evaluation, error);
  if (result == US_NONE)
    return US_NONE;
  if (us_is_record (result, US_ATOM ("ok"), 2))
    return us_term_ref (us_tuple_get (result, 1));
  reason = us_term_describe (us_tuple_get (result, 1), US_TEXT_LIMIT);
  us_refuse (error, _ ("The expression raised %s %s"), us_atom_name (us_tuple_get (result, 0)),
             reason);
  return US_NONE;
}

const UsLanguage us_erlang_language = {
  .name = "erlang",
  .load = load,
  .get_default_call = us_loader_default_call,
  .compile_call = compile_call,
  .describe_function = us_erlang_describe_function,
  .describe_frame = us_erlang_describe_frame,
  .describe_next = us_erlang_describe_next,
  .describe_wait = describe_wait,
  .has_messages = TRUE,
  .list_bindings = list_bindings,
  .check_expression = check_expression,
  .evaluate = evaluate,
};
