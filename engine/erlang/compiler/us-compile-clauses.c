/* Choosing among clauses, and joining their branches again. */

#include "us-compile.h"

/* Fewer changes of key than this are quicker to test one by one. */
#define MIN_SWITCH_KEYS 4

/* Where a branch ends. */
typedef struct
{
  UsScope scope;
  UsOperand value;
  guint jump;
} Exit;

void
us_join_init (UsCompiler *self, UsJoin *join, UsOperand subject, gboolean tail, gboolean exports)
{
  UsEmitter *out = self->out;

  *join = (UsJoin){ tail, exports && !us_forms_is_from_elixir (out->forms) };
  if (tail)
    return;
  join->slot = us_emitter_add_slots (out, 1);
  join->exits = g_array_new (FALSE, FALSE, sizeof (Exit));
  join->end = us_label_new (out);
  if (us_operand_is_temporary (subject))
    {
      g_assert (out->scope.owned->slot == us_operand_slot (subject));
      join->end->scope.owned = out->scope.owned->next;
    }
}

void
us_join_add (UsCompiler *self, UsJoin *join, UsTerm node, UsOperand value)
{
  UsEmitter *out = self->out;
  Exit exit = { out->scope, value };

  if (value == US_RETURNED)
    return;
  if (join->tail)
    {
      us_emit (out, &(UsDraft){ US_OP_RETURN, 1, &value, .node = node, US_SITE_RETURN });
      return;
    }
  exit.jump = us_emit_leave (out, join->end, value, join->slot);
  g_array_append_val (join->exits, exit);
}

void
us_join_add_body (UsCompiler *self, UsJoin *join, UsTerm body)
{
  UsTerm last = us_node_nth (body, us_node_count (body) - 1);

  self->out->opens_clause = TRUE;

  UsOperand value = us_compile_body (self, body, join->tail);

  /* The user should see which way it went. */
  if (self->out->opens_clause && !join->tail)
    us_emit_pause (self->out, last, US_SITE_BUILD, US_NONE);
  us_join_add (self, join, last, value);
}

static const UsVariable *
find_in_exit (const UsJoin *join, guint index, UsTerm name)
{
  return us_variable_find (g_array_index (join->exits, Exit, index).scope.variables,
                           join->end->scope.variables, name);
}

/* Lists the variables that every branch binds, oldest first. */
static void
list_exported (const UsJoin *join, GArray *names)
{
  if (!join->exports || join->exits->len == 0)
    return;
  for (const UsVariable *variable = g_array_index (join->exits, Exit, 0).scope.variables;
       variable != join->end->scope.variables; variable = variable->previous)
    {
      guint count = 1;

      while (count < join->exits->len && find_in_exit (join, count, variable->name) != NULL)
        count++;
      if (count == join->exits->len)
        g_array_prepend_val (names, variable->name);
    }
}

/* Has each branch copy the variables @names to slots that none of them uses. Returns: the first. */
static guint32
export_variables (UsEmitter *out, const UsJoin *join, const GArray *names)
{
  guint32 first = 0;

  for (guint i = 0; i < join->exits->len; i++)
    first = MAX (first, g_array_index (join->exits, Exit, i).scope.top);
  for (guint i = 0; i < join->exits->len; i++)
    {
      const Exit *exit = &g_array_index (join->exits, Exit, i);

      out->scope = exit->scope;
      us_emitter_divert (out, exit->jump);
      for (guint j = 0; j < names->len; j++)
        us_emit_store (
            out, US_OP_MOVE, first + j,
            us_slot_operand (find_in_exit (join, i, g_array_index (names, UsTerm, j))->slot));
      us_emit_leave (out, join->end, exit->value, join->slot);
    }
  return first;
}

UsOperand
us_join_finish (UsCompiler *self, UsJoin *join)
{
  UsEmitter *out = self->out;

  if (join->tail)
    return US_RETURNED;

  g_autoptr (GArray) names = us_operands_new ();

  list_exported (join, names);

  guint32 top = names->len > 0 ? export_variables (out, join, names) : join->end->scope.top;

  us_label_place (out, join->end);
  out->scope.top = top;
  for (guint i = 0; i < names->len; i++)
    {
      guint32 slot = us_emitter_add_slots (out, 1);

      us_emitter_own (out, slot);
      us_emitter_bind (out, g_array_index (names, UsTerm, i), slot);
    }
  g_array_unref (join->exits);
  return us_emitter_add_temporary (out, join->slot);
}

/* Clauses */

typedef struct
{
  UsTerm node;
  UsTerm patterns;
  UsLabel *start;
  UsLabel *fail;
  UsTerm key;
} Clause;

/* Which subject a SWITCH looks at, and at how much of a binary there. */
typedef struct
{
  guint index;
  guint key_bytes;
} Column;

/* A table of binaries needs all their bytes, and a scanner's clauses know only the first. */
static const guint key_lengths[] = { 64, 1 };

static UsTerm
get_key (const Clause *clause, Column column)
{
  return us_pattern_get_key (us_node_nth (clause->patterns, column.index), column.key_bytes);
}

/* Returns: how many clauses in a row have a key in @column. @n_changes: how often it changes. */
static guint
measure_run (const Clause *clauses, guint count, Column column, guint *n_changes)
{
  UsTerm previous = US_NONE;
  guint length = 0;

  *n_changes = 0;
  for (UsTerm key; length < count && (key = get_key (&clauses[length], column)) != US_NONE;
       length++)
    {
      *n_changes += key != previous;
      previous = key;
    }
  return length;
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  UsTerm first = (*(const Clause *const *)a)->key;
  UsTerm second = (*(const Clause *const *)b)->key;

  return (first > second) - (first < second);
}

/* Jumps to the first of @count clauses that has the subject's key, and has each fail to the next
 * one with that key. They still test all of their patterns. */
static void
emit_switch (UsEmitter *out, Clause *clauses, guint count, Column column, UsOperand subject)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  g_autoptr (GPtrArray) targets = g_ptr_array_new ();
  g_autoptr (GArray) operands = us_operands_new ();
  Clause *previous = NULL;

  for (guint i = 0; i < count; i++)
    {
      clauses[i].key = get_key (&clauses[i], column);
      clauses[i].fail = clauses[count].start;
      g_ptr_array_add (sorted, &clauses[i]);
    }
  g_ptr_array_sort (sorted, compare_keys);

  us_operands_add (operands, subject);
  for (guint i = 0; i < count; i++)
    {
      Clause *clause = g_ptr_array_index (sorted, i);

      if (previous != NULL && previous->key == clause->key)
        previous->fail = clause->start;
      else
        {
          us_operands_add (operands, clause->key);
          g_ptr_array_add (targets, clause->start);
        }
      previous = clause;
    }

  us_emit_test (
      out,
      &(UsDraft){ US_OP_SWITCH, US_OPERAND_ARRAY (operands), .detail.key_bytes = column.key_bytes },
      clauses[count].start, 0);
  for (guint i = 0; i < targets->len; i++)
    us_emit_jump (out, g_ptr_array_index (targets, i));
}

/* Emits a SWITCH for the first clauses, if it pays. Returns: how many need no other. */
static guint
try_switch (UsEmitter *out, Clause *clauses, guint count, guint n_subjects,
            const UsOperand *subjects)
{
  Column best_column = { 0 };
  guint best_length = 1;
  guint most_changes = 0;

  for (guint i = 0; i < n_subjects * G_N_ELEMENTS (key_lengths); i++)
    {
      Column column = { i % n_subjects, key_lengths[i / n_subjects] };
      guint n_changes;
      guint length = measure_run (clauses, count, column, &n_changes);

      if (n_changes > most_changes)
        {
          best_column = column;
          best_length = length;
          most_changes = n_changes;
        }
    }
  if (most_changes >= MIN_SWITCH_KEYS)
    emit_switch (out, clauses, best_length, best_column, subjects[best_column.index]);
  return best_length;
}

static void
compile_clause (UsCompiler *self, UsClausesKind kind, const Clause *clause,
                const UsOperand *subjects, UsJoin *join)
{
  UsEmitter *out = self->out;
  UsMatch match = { clause->fail, kind == US_CLAUSES_FUNCTION, out->scope.variables };
  const UsOperand *subject = subjects;

  /* As with erlc, a fun's head does not hide the fun's own name, which was bound last. */
  if (match.shadows && match.outer != NULL && match.outer->slot == out->function->arity)
    match.outer = match.outer->previous;
  US_FOR_EACH (pattern, clause->patterns)
    us_compile_pattern_at (self, pattern, *subject++, &match);
  us_compile_guards (self, us_node_get (clause->node, 3), clause->fail);

  if (kind == US_CLAUSES_RECEIVE)
    us_emit_accept (out, us_operand_slot (subjects[0]));
  out->opens_function = kind == US_CLAUSES_FUNCTION;
  us_join_add_body (self, join, us_node_get (clause->node, 4));
}

void
us_compile_clauses (UsCompiler *self, UsClausesKind kind, UsTerm nodes, guint n_subjects,
                    const UsOperand *subjects, UsJoin *join)
{
  guint count = us_node_count (nodes);
  g_autofree Clause *clauses = g_new0 (Clause, count + 1);
  guint next_switch = 0;

  clauses[0].start = us_label_new (self->out);
  for (guint i = 0; i < count; i++, nodes = us_tail (nodes))
    {
      Clause *clause = &clauses[i];

      clause->node = us_head (nodes);
      clause->patterns = us_node_get (clause->node, 2);
      if (kind == US_CLAUSES_CATCH)
        clause->patterns = us_node_get (us_node_nth (clause->patterns, 0), 2);
      if (us_node_count (clause->patterns) != n_subjects)
        {
          us_compile_malformed (self, clause->node);
          return;
        }
      clause->fail = clauses[i + 1].start = us_label_new (self->out);
    }

  for (guint i = 0; i < count; i++)
    {
      /* A SWITCH comes where the clause before fails to, and its clause starts after it. */
      us_label_place (self->out, clauses[i].start);
      if (i == next_switch)
        {
          clauses[i].start = us_label_new (self->out);
          next_switch += try_switch (self->out, &clauses[i], count - i, n_subjects, subjects);
          us_label_place (self->out, clauses[i].start);
        }
      compile_clause (self, kind, &clauses[i], subjects, join);
    }
  us_label_place (self->out, clauses[count].start);
}
