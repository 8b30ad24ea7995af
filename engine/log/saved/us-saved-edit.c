#include "us-saved-edit.h"

#include "us-list.h"
#include "us-run.h"
#include "us-text.h"
#include "us-typed.h"

#define MAX_EDIT_STEPS 20000000

UsTerm
us_saved_edit_evaluate (UsWorld *world, UsProcess *process, guint level, UsTerm text,
                        UsTerm *inputs)
{
  UsMachine *machine = us_world_get_machine (world, process);
  UsFrame frame = us_machine_get_top_frame (machine);
  g_autoptr (GString) source = g_string_new (NULL);
  g_auto (UsListBuilder) names = { 0 };
  g_auto (UsListBuilder) values = { 0 };
  g_auto (UsTerm) bindings = US_NONE;
  g_auto (UsTerm) name_list = US_NONE;
  g_auto (UsTerm) call = US_NONE;
  g_auto (UsTerm) result = US_NONE;
  UsEvaluation evaluation = { .answers = *inputs };
  UsTerm fun;

  while (level > 0 && us_machine_get_caller (machine, &frame))
    level--;
  bindings = us_frame_get_bindings (&frame);
  US_FOR_EACH (binding, bindings)
    {
      us_list_builder_add (&names, us_tuple_get (binding, 0));
      us_list_builder_add (&values, us_term_ref (us_tuple_get (binding, 1)));
    }
  name_list = us_list_builder_end (&names, US_NIL);
  if (!us_chardata_append (source, text)
      || (fun = us_typed_compile_at (frame.site, name_list, source->str, "edit", NULL)) == US_NONE)
    return US_NONE;

  call = US_TUPLE (US_ATOM ("erlang"), US_ATOM ("apply"),
                   US_LIST (fun, us_list_builder_end (&values, US_NIL)));
  result = us_world_evaluate (world, process, call, MAX_EDIT_STEPS, &evaluation, NULL);
  us_term_replace (inputs, us_list_builder_end (&evaluation.inputs, US_NIL));
  return us_is_record (result, US_ATOM ("ok"), 2) ? us_term_ref (us_tuple_get (result, 1))
                                                  : US_NONE;
}
