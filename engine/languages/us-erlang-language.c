/* Erlang as a UsLanguage. */
#include "us-languages.h"

#include "us-beam-language.h"
#include "us-compiler.h"
#include "us-erlang-naming.h"
#include "us-error.h"
#include "us-list.h"
#include "us-parse.h"
#include "us-print.h"

#include <glib/gi18n-lib.h>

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

static UsTerm
compile_call (UsWorld *world, const char *call, GError **error)
{
  UsCode *code = us_world_get_code (world);
  g_autoptr (UsForms) expressions = NULL;
  g_auto (UsTerm) start = US_NONE;

  if (!g_utf8_validate (call, -1, NULL))
    {
      us_refuse (error, _ ("The call is not valid UTF-8."));
      return US_NONE;
    }
  if ((expressions = us_parse_expressions (call, US_CALL_ORIGIN, error)) == NULL)
    return US_NONE;
  start = read_plain_call (call);
  return us_beam_language_start (world, expressions, start, get_first_own_module (code), error);
}

static char *
suggest_call (UsTerm module, UsTerm name, guint arity)
{
  GString *call;

  if (name == US_ATOM ("module_info"))
    return NULL;
  call = g_string_new (NULL);
  us_term_print (call, module, US_PRINT_READABLE, US_PRINT_MAX);
  g_string_append_c (call, ':');
  us_term_print (call, name, US_PRINT_READABLE, US_PRINT_MAX);
  g_string_append_c (call, '(');
  for (guint i = 1; i <= arity; i++)
    g_string_append_printf (call, "%sArg%u", i > 1 ? ", " : "", i);
  g_string_append_c (call, ')');
  return g_string_free (call, FALSE);
}

static gboolean
check_expression (const char *text, GError **error)
{
  g_autoptr (UsForms) forms = us_parse_expressions (text, "check", error);

  return forms != NULL;
}

const UsLanguage us_erlang_language = {
  .name = "erlang",
  .load = load,
  .get_default_call = us_loader_default_call,
  .compile_call = compile_call,
  .suggest_call = suggest_call,
  .describe_function = us_erlang_describe_function,
  .describe_frame = us_erlang_describe_frame,
  .describe_next = us_erlang_describe_next,
  .describe_wait = us_beam_language_describe_wait,
  .has_messages = TRUE,
  .function_syntax = US_ERLANG_FUNCTION_SYNTAX,
  .function_example = "module:name/arity",
  .list_bindings = us_beam_language_list_bindings,
  .check_expression = check_expression,
  .evaluate = us_beam_language_evaluate,
};
