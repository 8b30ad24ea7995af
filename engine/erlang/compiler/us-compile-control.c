/* Matches, and the expressions that branch, wait or catch. */

#include "us-compile.h"

void
us_compile_raise (UsCompiler *self, UsTerm node, UsTerm tag, UsOperand value)
{
  UsOperand shown = us_operand_borrow (value);

  us_emit (self->out,
           &(UsDraft){ US_OP_RAISE, value != US_NONE, &shown, { tag }, node, US_SITE_OTHER });
}

/* Matches @value against the pattern of @node, a match. Returns: the value from then on. */
static UsOperand
match_value (UsCompiler *self, UsTerm node, UsOperand value, UsLabel **fail)
{
  UsEmitter *out = self->out;
  UsScope before = out->scope;

  us_emit_pause (out, node, US_SITE_MATCH, value);
  *fail = us_label_new (out);
  us_compile_pattern_at (self, us_node_get (node, 2), value, &(UsMatch){ *fail });

  /* Variables borrow from the value, so it stays until their scope ends. */
  if (out->scope.variables == before.variables && out->scope.owned == before.owned)
    {
      out->scope = before;
      return value;
    }
  out->scope.pinned = out->scope.top;
  return us_operand_borrow (value);
}

UsOperand
us_compile_match (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsLabel *fail;
  UsOperand value = match_value (self, node, us_compile_value (self, us_node_get (node, 3)), &fail);

  us_emit_failure (self->out, fail, node, US_ATOM ("badmatch"), value);
  return value;
}

/* Raises {@tag,Value} if no clause matches. @subject stays alive until the branches end. */
static void
choose_clause (UsCompiler *self, UsTerm node, UsTerm clauses, UsOperand subject, UsTerm tag,
               UsJoin *join)
{
  subject = us_operand_borrow (subject);
  us_emit_pause (self->out, node, US_SITE_BRANCH, subject);
  us_compile_clauses (self, US_CLAUSES_CASE, clauses, 1, &subject, join);
  us_compile_raise (self, node, tag, subject);
}

UsOperand
us_compile_case (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsOperand subject = us_compile_value (self, us_node_get (node, 2));
  UsJoin join;

  us_join_init (self, &join, subject, tail, TRUE);
  choose_clause (self, node, us_node_get (node, 3), subject, US_ATOM ("case_clause"), &join);
  return us_join_finish (self, &join);
}

UsOperand
us_compile_if (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsJoin join;

  us_join_init (self, &join, US_NIL, tail, TRUE);
  us_emit_pause (self->out, node, US_SITE_BRANCH, US_NONE);
  us_compile_clauses (self, US_CLAUSES_CASE, us_node_get (node, 2), 0, NULL, &join);
  us_compile_raise (self, node, US_ATOM ("if_clause"), US_NONE);
  return us_join_finish (self, &join);
}

UsOperand
us_compile_short_circuit (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsEmitter *out = self->out;
  UsTerm deciding = us_boolean (us_node_get (node, 2) == US_ATOM ("orelse"));
  UsTerm right = us_node_get (node, 4);
  UsOperand left = us_compile_value (self, us_node_get (node, 3));
  UsJoin join;

  us_join_init (self, &join, left, tail, FALSE);

  UsLabel *is_false = us_label_new (out);

  left = us_operand_borrow (left);
  us_emit_test (out,
                &(UsDraft){ US_OP_BRANCH, 1, &left, { US_ATOM ("badarg") }, node, US_SITE_BRANCH },
                is_false, 0);
  for (guint way = 0; way < 2; way++)
    {
      if (way == 1)
        us_label_place (out, is_false);
      if (deciding == us_boolean (way == 0))
        us_join_add (self, &join, node, deciding);
      else
        us_join_add (self, &join, right, us_compile_expression (self, right, tail));
    }
  return us_join_finish (self, &join);
}

/* Adds to @operands the variables, bound already, that the pattern of every clause has. */
static void
add_awaited (UsCompiler *self, UsTerm clauses, GArray *operands)
{
  g_autoptr (GArray) common = us_operands_new ();

  us_node_list_variables (us_node_get (us_node_nth (clauses, 0), 2), TRUE, common);
  US_FOR_EACH (clause, clauses)
    {
      g_autoptr (GArray) names = us_operands_new ();

      us_node_list_variables (us_node_get (clause, 2), TRUE, names);
      for (guint i = common->len; i-- > 0;)
        if (!us_names_contain (names, g_array_index (common, UsTerm, i)))
          g_array_remove_index_fast (common, i);
    }
  for (guint i = 0; i < common->len; i++)
    {
      const UsVariable *variable =
          us_compile_find_variable (self, g_array_index (common, UsTerm, i));

      if (variable != NULL)
        us_operands_add (operands, us_slot_operand (variable->slot));
    }
}

UsOperand
us_compile_receive (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsEmitter *out = self->out;
  gboolean has_after = us_node_size (node) == 5;
  UsOperand timeout =
      has_after ? us_compile_value (self, us_node_get (node, 3)) : US_ATOM ("infinity");
  g_autoptr (GArray) operands = us_operands_new ();
  UsJoin join;

  us_join_init (self, &join, timeout, tail, TRUE);
  us_operands_add (operands, us_operand_borrow (timeout));
  add_awaited (self, us_node_get (node, 2), operands);

  UsLabel *after = us_label_new (out);
  guint32 site = us_code_count_sites (out->code);
  UsOperand message = us_slot_operand (us_emit_test (
      out, &(UsDraft){ US_OP_RECEIVE, US_OPERAND_ARRAY (operands), .node = node, US_SITE_RECEIVE },
      after, 1));

  ((UsSite *)us_code_get_site (out->code, site))->clauses =
      us_compile_constant (self, us_node_get (node, 2));
  us_compile_clauses (self, US_CLAUSES_RECEIVE, us_node_get (node, 2), 1, &message, &join);
  us_emit (out, &(UsDraft){ US_OP_REJECT });

  us_label_place (out, after);
  if (has_after)
    us_join_add_body (self, &join, us_node_get (node, 4));
  else
    us_compile_raise (self, node, US_ATOM ("timeout_value"), US_NONE);
  return us_join_finish (self, &join);
}

/* Compiles the body of a maybe. A value that does not match goes to @otherwise. */
static void
compile_maybe_body (UsCompiler *self, UsTerm body, UsJoin *join, UsJoin *otherwise)
{
  UsEmitter *out = self->out;
  UsOperand value = US_NIL;
  UsTerm last = US_NIL;

  US_FOR_EACH (node, body)
    {
      us_compile_discard (self, value);
      last = node;
      if (!US_NODE_IS (node, "maybe_match"))
        {
          value =
              us_compile_expression (self, node, join->tail && !us_is_cons (us_tail (node_rest)));
          continue;
        }

      UsLabel *fail;

      value = match_value (self, node, us_compile_value (self, us_node_get (node, 3)), &fail);

      UsScope matched = out->scope;

      out->is_cold = TRUE;
      us_label_place (out, fail);
      us_join_add (self, otherwise, node, us_operand_borrow (value));
      out->is_cold = FALSE;
      out->scope = matched;
    }
  us_join_add (self, join, last, value);
}

UsOperand
us_compile_maybe (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsTerm otherwise = us_node_get (node, 3);
  UsJoin join;
  UsJoin mismatch;

  us_join_init (self, &join, US_NIL, tail, FALSE);
  if (otherwise == US_NIL)
    compile_maybe_body (self, us_node_get (node, 2), &join, &join);
  else
    {
      us_join_init (self, &mismatch, US_NIL, FALSE, FALSE);
      compile_maybe_body (self, us_node_get (node, 2), &join, &mismatch);
      choose_clause (self, otherwise, us_node_get (otherwise, 2), us_join_finish (self, &mismatch),
                     US_ATOM ("else_clause"), &join);
    }
  return us_join_finish (self, &join);
}

/* A stretch of code whose exceptions are caught. */
typedef struct
{
  UsLabel *caught;
  UsOperand exception[3]; /* there: its class, reason and stack */
  const UsHandler *outer;
} Protection;

static Protection
begin_protection (UsEmitter *out)
{
  Protection protection = { us_label_new (out), .outer = out->handler };

  out->handler = us_label_catch (out, protection.caught, FALSE);
  for (guint i = 0; i < 3; i++)
    protection.exception[i] = us_slot_operand (out->handler->slot + i);
  return protection;
}

static void
rethrow (UsCompiler *self, UsTerm node, const Protection *protection)
{
  us_emit (self->out,
           &(UsDraft){ US_OP_RETHROW, 3, protection->exception, .node = node, US_SITE_OTHER });
}

UsOperand
us_compile_catch (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsEmitter *out = self->out;
  UsJoin join;

  us_join_init (self, &join, US_NIL, tail, FALSE);

  Protection protection = begin_protection (out);
  UsOperand value = us_compile_value (self, us_node_get (node, 2));

  out->handler = protection.outer;
  us_join_add (self, &join, node, value);
  us_label_place (out, protection.caught);
  us_join_add (self, &join, node,
               us_emit_value (out, &(UsDraft){ US_OP_CAUGHT, 3, protection.exception }));
  return us_join_finish (self, &join);
}

/* All of a try but its after. */
static UsOperand
compile_try_catch (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsEmitter *out = self->out;
  UsTerm body = us_node_get (node, 2);
  UsJoin join;

  us_join_init (self, &join, US_NIL, tail, FALSE);

  Protection protection = begin_protection (out);

  /* With no clause to catch them, exceptions keep their frames until something else does. */
  if (us_node_get (node, 4) == US_NIL)
    out->handler = protection.outer;

  UsOperand value = us_compile_body (self, body, FALSE);

  out->handler = protection.outer;
  if (us_node_get (node, 3) != US_NIL)
    choose_clause (self, node, us_node_get (node, 3), value, US_ATOM ("try_clause"), &join);
  else
    us_join_add (self, &join, us_node_nth (body, us_node_count (body) - 1), value);

  us_label_place (out, protection.caught);
  us_compile_clauses (self, US_CLAUSES_CATCH, us_node_get (node, 4), 3, protection.exception,
                      &join);
  rethrow (self, node, &protection);
  return us_join_finish (self, &join);
}

/* The after is compiled once. A value reaches it as the reason of an exception of class []. */
static UsOperand
compile_try_after (UsCompiler *self, UsTerm node, gboolean tail)
{
  UsEmitter *out = self->out;
  UsJoin join;

  us_join_init (self, &join, US_NIL, tail, FALSE);

  Protection protection = begin_protection (out);
  guint32 slot = us_emitter_add_slots (out, 3);

  us_emit_store (out, US_OP_MOVE, slot + 1, compile_try_catch (self, node, FALSE));
  us_emit_store (out, US_OP_MOVE, slot, US_NIL);
  us_emit_store (out, US_OP_MOVE, slot + 2, US_NIL);
  out->handler = protection.outer;

  us_label_place (out, protection.caught);
  out->opens_clause = TRUE;
  us_compile_discard (self, us_compile_body (self, us_node_get (node, 5), FALSE));
  out->opens_clause = FALSE;
  rethrow (self, node, &protection);
  us_join_add (self, &join, node, protection.exception[1]);
  return us_join_finish (self, &join);
}

UsOperand
us_compile_try (UsCompiler *self, UsTerm node, gboolean tail)
{
  return us_node_get (node, 5) != US_NIL ? compile_try_after (self, node, tail)
                                         : compile_try_catch (self, node, tail);
}
