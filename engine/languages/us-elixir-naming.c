#include "us-elixir-naming.h"

#include "us-erlang-naming.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-phrase.h"

#include <glib/gi18n-lib.h>

char *
us_elixir_describe_function (const UsFunction *function)
{
  const UsFunction *named = function->parent != NULL ? function->parent : function;
  g_autoptr (GString) name = g_string_new (NULL);

  if (function->module->typed)
    return g_strdup (_ ("the entry call"));
  if (named->name == US_ELIXIR_SCRIPT)
    g_string_append (name, us_atom_name (named->module->name));
  else
    {
      us_phrase_add_function (name, named->module->name, named->name);
      g_string_append_printf (name, "/%u", named->arity);
    }
  /* Translators: "fn" is an Elixir keyword, and %s a function such as Shop.main/0. */
  return named == function ? g_strdup (name->str) : g_strdup_printf (_ ("fn in %s"), name->str);
}

char *
us_elixir_describe_frame (const UsFrame *frame)
{
  const UsFunction *function = frame->site->function;
  GString *out;

  if (function->name == US_ELIXIR_SCRIPT)
    return us_elixir_describe_function (function);
  out = g_string_new (NULL);
  if (function->parent != NULL || function->module->typed)
    g_string_append (out, "fn");
  else
    us_phrase_add_function (out, function->module->name, function->name);
  us_phrase_add_arguments (out, frame->slots, function->arity);
  return us_phrase_finish (out);
}

static const char *
spell_operator (UsTerm operator)
{
  static const char *const spellings[][2] = {
    { "=:=", "===" },  { "=/=", "!==" }, { "/=", "!=" },   { "=<", "<=" },
    { "band", "&&&" }, { "bor", "|||" }, { "bsl", "<<<" }, { "bsr", ">>>" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (g_str_equal (spellings[i][0], us_atom_name (operator)))
      return spellings[i][1];
  return us_atom_name (operator);
}

/* Erlang's operators that are words are functions here. */
static void
add_operation (GString *out, UsTerm operator, UsTerm operands)
{
  const char *spelling = operator== US_ATOM ("!") ? "send" : spell_operator (operator);

  if (us_list_length (operands) != 2 || g_ascii_isalpha (*spelling))
    {
      g_string_append (out, spelling);
      us_phrase_add_argument_list (out, operands);
      return;
    }
  us_phrase_add_term (out, us_head (operands));
  g_string_append_printf (out, " %s ", spelling);
  us_phrase_add_term (out, us_head (us_tail (operands)));
}

char *
us_elixir_describe_next (const UsMachine *machine)
{
  g_auto (UsTerm) step = us_machine_describe_step (machine);
  GString *out;

  if (!us_is_record (step, US_ATOM ("op"), 3) && !us_is_record (step, US_ATOM ("apply"), 3))
    return us_erlang_describe_next (machine);
  out = g_string_new (NULL);
  if (us_tuple_get (step, 0) == US_ATOM ("op"))
    add_operation (out, us_tuple_get (step, 1), us_tuple_get (step, 2));
  else
    {
      us_phrase_add_term (out, us_tuple_get (step, 1));
      us_phrase_add_argument_list (g_string_append_c (out, '.'), us_tuple_get (step, 2));
    }
  return us_phrase_finish (out);
}
