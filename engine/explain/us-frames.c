#include "us-frames.h"

#include "us-language.h"
#include "us-list.h"
#include "us-phrase.h"

gboolean
us_machine_get_frame (const UsMachine *machine, guint64 level, UsFrame *frame)
{
  if (level >= us_machine_get_depth (machine))
    return FALSE;
  *frame = us_machine_get_top_frame (machine);
  for (; level > 0; level--)
    us_machine_get_caller (machine, frame);
  return TRUE;
}

guint
us_machine_find_own_frame (const UsMachine *machine, UsFrame *frame)
{
  guint level = 0;

  for (*frame = us_machine_get_top_frame (machine); us_site_is_library (frame->site); level++)
    if (!us_machine_get_caller (machine, frame))
      {
        *frame = us_machine_get_top_frame (machine);
        return 0;
      }
  return level;
}

UsTerm
us_site_list_variables (const UsSite *site)
{
  UsTerm names = US_NIL;

  for (const UsVariable *variable = site->variables; variable != NULL;
       variable = variable->previous)
    if (variable->shown != US_NONE && us_site_find_variable (site, variable->shown) == variable)
      names = us_cons (variable->shown, names);
  return names;
}

UsTerm
us_frame_list_values (const UsFrame *frame, UsTerm names)
{
  g_auto (UsListBuilder) values = { 0 };

  US_FOR_EACH (name, names)
    {
      UsTerm value = us_frame_lookup (frame, name);

      us_list_builder_add (&values, value != US_NONE ? us_term_ref (value) : US_ATOM ("undefined"));
    }
  return us_list_builder_end (&values, US_NIL);
}

char *
us_function_describe (const UsFunction *function)
{
  return us_function_get_language (function)->describe_function (function);
}

char *
us_frame_describe (const UsFrame *frame)
{
  return us_function_get_language (frame->site->function)->describe_frame (frame);
}

char *
us_machine_describe_next (const UsMachine *machine)
{
  return us_function_get_language (us_machine_get_site (machine)->function)
      ->describe_next (machine);
}

/* spawn(Fun) and proc_lib both wrap what the user asked for. */
static UsTerm
unwrap_start (UsTerm start)
{
  if (us_is_tuple_of (start, 3)
      && (us_tuple_get (start, 0) == US_ATOM ("proc_lib")
          || (us_tuple_get (start, 0) == US_ATOM ("erlang")
              && us_tuple_get (start, 1) == US_ATOM ("apply"))))
    US_FOR_EACH (argument, us_tuple_get (start, 2))
      {
        if (us_function_of_fun (argument) != NULL)
          return argument;
      }
  return start;
}

char *
us_start_describe (UsTerm start)
{
  GString *out;

  start = unwrap_start (start);
  if (us_function_of_fun (start) != NULL)
    return us_function_describe (us_function_of_fun (start));
  out = g_string_new (NULL);
  if (us_is_tuple (start) && us_tuple_size (start) >= 3)
    {
      us_phrase_add_function (out, us_tuple_get (start, 0), us_tuple_get (start, 1));
      us_phrase_add_argument_list (out, us_tuple_get (start, 2));
    }
  else
    us_phrase_add_term (out, start);
  return us_phrase_finish (out);
}
