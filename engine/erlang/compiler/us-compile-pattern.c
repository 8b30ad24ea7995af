/* Patterns. The parts of a subject go into slots that borrow them. */

#include "us-compile.h"

#include <glib/gi18n-lib.h>

static gboolean
is_immediate (UsOperand operand)
{
  return !us_operand_is_slot (operand) && !us_is_counted (operand);
}

void
us_compile_equality (UsCompiler *self, UsOperand a, UsOperand b, UsLabel *fail)
{
  gboolean compares_words =
      us_operand_is_slot (a) && !us_operand_is_temporary (a) && is_immediate (b);

  us_emit_test (self->out,
                &(UsDraft){ compares_words ? US_OP_IS_SAME : US_OP_IS_EXACT, US_OPERANDS (a, b),
                            .detail.expected = TRUE },
                fail, 0);
}

void
us_compile_type_test (UsCompiler *self, UsOperand value, guint types, UsLabel *fail)
{
  us_emit_test (self->out, &(UsDraft){ US_OP_IS_TYPE, 1, &value, .detail.types = types }, fail, 0);
}

static gboolean
is_wildcard (UsTerm pattern)
{
  return US_NODE_IS (pattern, "var") && us_node_get (pattern, 2) == US_ATOM ("_");
}

static gboolean
is_unnamed_slot (const UsCompiler *self, UsOperand operand)
{
  const UsVariable *variable = self->out->scope.variables;

  while (variable != NULL && us_slot_operand (variable->slot) != operand)
    variable = variable->previous;
  return us_operand_is_slot (operand) && variable == NULL;
}

static void
match_variable (UsCompiler *self, UsTerm name, UsOperand subject, const UsMatch *match)
{
  if (name == US_ATOM ("_"))
    return;

  const UsVariable *variable =
      match->shadows ? us_variable_find (self->out->scope.variables, match->outer, name)
                     : us_compile_find_variable (self, name);

  if (variable != NULL)
    {
      us_compile_equality (self, subject, us_slot_operand (variable->slot), match->fail);
      return;
    }

  /* No two variables share a slot, since the user may change one. */
  if (!is_unnamed_slot (self, subject))
    subject = us_emit_lend (self->out, subject);
  us_emitter_bind (self->out, name, us_operand_slot (subject));
}

UsOperand
us_compile_in_pattern (UsCompiler *self, UsTerm node, const UsMatch *match, const UsVariable *since)
{
  UsScope *scope = &self->out->scope;
  const UsVariable *variables = scope->variables;
  guint32 pinned = scope->pinned;

  /* Bring back, for the moment, the variables that other parts of the pattern have hidden. */
  for (const UsVariable *inner = since; match->shadows && inner != match->outer;
       inner = inner->previous)
    {
      const UsVariable *outer = us_variable_find (match->outer, NULL, inner->name);

      if (outer != NULL)
        us_emitter_bind (self->out, outer->name, outer->slot);
    }

  UsOperand value = us_compile_guarded (self, node, match->fail);

  scope->variables = variables;
  scope->pinned = pinned;
  return value;
}

void
us_compile_tuple_pattern (UsCompiler *self, UsOperand subject, UsTerm tag, guint size,
                          const UsTerm *patterns, const UsMatch *match)
{
  g_autoptr (GArray) operands = us_operands_new ();

  us_operands_add (operands, subject);
  us_operands_add (operands, us_small (size));
  for (guint i = tag != US_NONE; i < size && patterns != NULL; i++)
    if (patterns[i] != US_NONE && !is_wildcard (patterns[i]))
      us_operands_add (operands, us_small (i));

  guint32 slot = us_emit_test (
      self->out, &(UsDraft){ US_OP_SPLIT_TUPLE, US_OPERAND_ARRAY (operands), { tag } }, match->fail,
      operands->len - 2);

  for (guint i = 2; i < operands->len; i++)
    us_compile_pattern_at (self, patterns[us_small_value (g_array_index (operands, UsOperand, i))],
                           us_slot_operand (slot++), match);
}

static void
match_tuple (UsCompiler *self, UsTerm elements, UsOperand subject, const UsMatch *match)
{
  g_autoptr (GArray) patterns = us_operands_new ();

  US_FOR_EACH (element, elements)
    us_operands_add (patterns, element);
  us_compile_tuple_pattern (self, subject, us_node_as_atom (us_node_nth (elements, 0)),
                            US_OPERAND_ARRAY (patterns), match);
}

static void
match_map (UsCompiler *self, UsTerm fields, UsOperand subject, const UsMatch *match)
{
  us_compile_type_test (self, subject, 1U << US_TYPE_MAP, match->fail);
  US_FOR_EACH (field, fields)
    {
      if (!US_NODE_IS (field, "map_field_exact"))
        us_compile_fail (self, field, _ ("illegal pattern"));

      UsOperand key =
          us_compile_in_pattern (self, us_node_get (field, 2), match, self->out->scope.variables);
      guint32 slot = us_emit_test (
          self->out, &(UsDraft){ US_OP_FIND_KEY, US_OPERANDS (subject, key) }, match->fail, 1);

      us_compile_pattern_at (self, us_node_get (field, 3), us_slot_operand (slot), match);
    }
}

/* Returns: the slot of the head; the tail is in the next. */
static guint32
split_cons (UsCompiler *self, UsOperand subject, const UsMatch *match)
{
  return us_emit_test (self->out, &(UsDraft){ US_OP_SPLIT_CONS, 1, &subject }, match->fail, 2);
}

/* Matches the elements that @pattern, a list or a string, starts with, and moves @subject past
 * them. Returns: the pattern for the rest, or US_NONE after a whole string. */
static UsTerm
match_prefix (UsCompiler *self, UsTerm pattern, gboolean splits_string, UsOperand *subject,
              const UsMatch *match)
{
  for (; US_NODE_IS (pattern, "cons"); pattern = us_node_get (pattern, 3))
    {
      guint32 slot = split_cons (self, *subject, match);

      us_compile_pattern_at (self, us_node_get (pattern, 2), us_slot_operand (slot), match);
      *subject = us_slot_operand (slot + 1);
    }
  if (!splits_string || !us_is_list (us_node_literal (pattern)))
    return pattern;
  US_FOR_EACH (character, us_node_literal (pattern))
    {
      guint32 slot = split_cons (self, *subject, match);

      us_compile_equality (self, us_slot_operand (slot), us_compile_constant (self, character),
                           match->fail);
      *subject = us_slot_operand (slot + 1);
    }
  return US_NONE;
}

/* A literal, or an expression whose value is known beforehand. */
static void
match_constant (UsCompiler *self, UsTerm pattern, UsOperand subject, const UsMatch *match)
{
  UsOperand value = us_compile_guarded (self, pattern, match->fail);

  if (us_operand_is_slot (value))
    us_compile_fail (self, pattern, _ ("illegal pattern"));
  us_compile_equality (self, subject, value, match->fail);
}

static void
match_any (UsCompiler *self, UsTerm pattern, UsOperand subject, const UsMatch *match)
{
  UsTerm first = us_node_get (pattern, 2);

  if (US_NODE_IS (pattern, "var"))
    match_variable (self, first, subject, match);
  else if (US_NODE_IS (pattern, "tuple"))
    match_tuple (self, first, subject, match);
  else if (US_NODE_IS (pattern, "cons"))
    {
      UsTerm rest = match_prefix (self, pattern, FALSE, &subject, match);

      us_compile_pattern_at (self, rest, subject, match);
    }
  else if (US_NODE_IS (pattern, "match"))
    {
      us_compile_pattern_at (self, first, subject, match);
      us_compile_pattern_at (self, us_node_get (pattern, 3), subject, match);
    }
  else if (US_NODE_IS (pattern, "op") && first == US_ATOM ("++"))
    {
      if (match_prefix (self, us_node_get (pattern, 3), TRUE, &subject, match) != US_NONE)
        us_compile_fail (self, pattern, _ ("illegal pattern"));
      us_compile_pattern_at (self, us_node_get (pattern, 4), subject, match);
    }
  else if (US_NODE_IS (pattern, "record") && us_node_size (pattern) == 4)
    us_compile_record_pattern (self, pattern, subject, match);
  else if (US_NODE_IS (pattern, "map") && us_node_size (pattern) == 3)
    match_map (self, first, subject, match);
  else if (US_NODE_IS (pattern, "bin"))
    us_compile_bits_pattern (self, pattern, subject, match);
  else if (us_node_literal (pattern) != US_NONE || US_NODE_IS (pattern, "op")
           || US_NODE_IS (pattern, "record_index"))
    match_constant (self, pattern, subject, match);
  else
    us_compile_fail (self, pattern, _ ("illegal pattern"));
}

void
us_compile_pattern_at (UsCompiler *self, UsTerm pattern, UsOperand subject, const UsMatch *match)
{
  if (!us_compile_descend (self, pattern))
    return;
  match_any (self, pattern, us_operand_borrow (subject), match);
  us_compile_ascend (self);
}

/* Returns: FALSE unless @segment is a plain string or byte. */
static gboolean
append_literal_bytes (GByteArray *bytes, UsTerm segment)
{
  UsTerm value = us_node_literal (us_node_get (segment, 2));
  g_auto (UsTerm) list = us_is_small (value) ? us_cons (value, US_NIL) : us_term_ref (value);

  if (us_node_get (segment, 3) != US_ATOM ("default")
      || us_node_get (segment, 4) != US_ATOM ("default") || !us_is_list (list))
    return FALSE;
  US_FOR_EACH (byte, list)
    g_byte_array_append (bytes, &(guint8){ us_small_value (byte) }, 1);
  return TRUE;
}

static UsTerm
get_bits_key (UsTerm pattern, guint key_bytes)
{
  g_autoptr (GByteArray) start = g_byte_array_new ();
  UsTerm rest = us_node_get (pattern, 2);

  while (us_is_cons (rest) && append_literal_bytes (start, us_head (rest)))
    rest = us_tail (rest);
  if (start->len < key_bytes && rest != US_NIL)
    return US_NONE;

  g_auto (UsTerm) bits = us_binary_new (start->data, start->len);

  return us_switch_key_of_bits (bits, key_bytes);
}

static UsTerm
get_element_key (UsTerm pattern, guint key_bytes)
{
  return US_NODE_IS (pattern, "bin") ? get_bits_key (pattern, key_bytes)
                                     : us_node_literal (pattern);
}

UsTerm
us_pattern_get_key (UsTerm pattern, guint key_bytes)
{
  UsTerm key;

  while (US_NODE_IS (pattern, "match"))
    pattern = us_node_get (pattern, US_NODE_IS (us_node_get (pattern, 2), "var") ? 3 : 2);

  if (US_NODE_IS (pattern, "record"))
    key = us_is_atom (us_node_get (pattern, 2)) ? us_node_get (pattern, 2) : US_NONE;
  else if (US_NODE_IS (pattern, "tuple"))
    key = get_element_key (us_node_nth (us_node_get (pattern, 2), 0), key_bytes);
  else if (US_NODE_IS (pattern, "cons"))
    key = get_element_key (us_node_get (pattern, 2), key_bytes);
  else
    key = us_switch_key (get_element_key (pattern, key_bytes), key_bytes);
  return is_immediate (key) ? key : US_NONE;
}
