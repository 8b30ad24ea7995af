#include "us-beam-language.h"

#include "us-compiler.h"
#include "us-error.h"
#include "us-frames.h"
#include "us-linkage.h"
#include "us-list.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-probe.h"

#include <glib/gi18n-lib.h>

/* An evaluation cannot be paused, so it must end soon by itself. */
#define MAX_STEPS 20000000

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

UsTerm
us_beam_language_start (UsWorld *world, UsForms *expressions, UsTerm call, UsModule *context,
                        GError **error)
{
  UsCode *code = us_world_get_code (world);
  const UsModule *module = NULL;

  if (call != US_NONE)
    {
      if (!us_world_compile (world, us_tuple_get (call, 0), error))
        return US_NONE;
      module = us_code_find_module (code, us_tuple_get (call, 0));
    }
  if (module == NULL || module->library)
    return us_compile_expressions (code, expressions, context, US_NIL, error);
  module->linkage->is_resident = TRUE;
  return check_exported (module, call, error) ? us_term_ref (call) : US_NONE;
}

char *
us_beam_language_describe_wait (const char *who)
{
  return g_strdup_printf (_ ("%s waits for a message."), who);
}

UsTerm
us_beam_language_list_bindings (UsWorld *world, const UsFrame *frame)
{
  return us_frame_get_bindings (frame);
}

UsTerm
us_beam_language_evaluate (UsWorld *world, UsProcess *process, const UsFrame *frame,
                           const char *text, UsEvaluation *evaluation, GError **error)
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
  if (us_tuple_get (result, 0) == US_ATOM ("error"))
    reason = us_phrase_error (us_tuple_get (result, 1), us_tuple_get (result, 2));
  if (reason == NULL)
    reason = us_term_describe (us_tuple_get (result, 1), US_TEXT_LIMIT);
  us_refuse (error, _ ("The expression raised %s %s"), us_atom_name (us_tuple_get (result, 0)),
             reason);
  return US_NONE;
}
