/* The while-language as a UsLanguage. */
#include "us-languages.h"

#include "us-erlang-naming.h"
#include "us-while-listing.h"
#include "us-while-values.h"

#include <glib/gi18n-lib.h>

static gboolean
load (UsLoader *loader, UsCode *code, const char *file, GError **error)
{
  const UsSource *source = us_loader_read_source (loader, file, error);

  return source != NULL && us_while_load (code, source, error);
}

static char *
get_default_call (UsLoader *loader)
{
  return g_strdup (US_WHILE_ENTRY);
}

static UsTerm
compile_call (UsWorld *world, const char *call, GError **error)
{
  return us_while_start (call, error);
}

static char *
describe_function (const UsFunction *function)
{
  return g_strdup (us_atom_name (function->name));
}

static char *
describe_frame (const UsFrame *frame)
{
  return describe_function (frame->site->function);
}

static char *
describe_next (const UsMachine *machine)
{
  const UsSite *site = us_machine_get_site (machine);
  const UsWhile *program = us_while_get (site->function->module->code);

  return us_while_describe_point (program, us_while_find_point (program, site->id));
}

static char *
describe_wait (const char *who)
{
  return g_strdup_printf (_ ("%s waits for its branches."), who);
}

static UsTerm
evaluate (UsWorld *world, UsProcess *process, const UsFrame *frame, const char *text,
          UsEvaluation *evaluation, GError **error)
{
  return us_while_evaluate (world, frame, text, error);
}

static const UsSharedVariables variables = { us_while_read_globals, us_while_find_write };
static const UsEventSteps steps = { us_kind_is_while_step, us_world_settle,
                                    us_world_find_step_before };

const UsLanguage us_while_language = {
  .name = "while",
  .single_file_suffix = ".while",
  .load = load,
  .get_default_call = get_default_call,
  .compile_call = compile_call,
  .describe_function = describe_function,
  .describe_frame = describe_frame,
  .describe_next = describe_next,
  .describe_wait = describe_wait,
  .describe_event = us_while_describe_event,
  .function_syntax = US_ERLANG_FUNCTION_SYNTAX,
  .function_example = "module:name/arity",
  .list_bindings = us_while_list_bindings,
  .evaluate = evaluate,
  .shared_variables = &variables,
  .event_steps = &steps,
  .lacks = {
    [US_FEATURE_LOG] = N_ ("A while-program has no log."),
    [US_FEATURE_RECORDING] = N_ ("Only Erlang programs can be recorded."),
    [US_FEATURE_CONDITION] = N_ ("A breakpoint in a while-program takes no condition. Watch the variable instead."),
    [US_FEATURE_ORIGIN] = N_ ("In a while-program, “show store” names each variable’s writer."),
  },
};
