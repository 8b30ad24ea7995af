/* Compiles the while-language to the VM's bytecode.
 *
 * The program, each procedure and each branch of a par is a function of one argument, the
 * environment: a map from each declaration of a variable to a reference that stands for its present
 * copy. A callee sees the latest copies of its caller's, which is static scope, as procedures are
 * not values. Only effects are steps of the VM: jumps, calls and returns take none. */
#include "us-emitter.h"
#include "us-linkage.h"
#include "us-list.h"
#include "us-map.h"
#include "us-while.h"

#include <glib/gi18n.h>

#define MODULE US_ATOM ("while")
#define ENVIRONMENT us_slot_operand (0)

typedef struct
{
  UsWhile *program;
  UsModule *module;
  GHashTable *procedures; /* declaration → UsFunction */
  guint n_branches;
  UsEmitter *out;
} Compiler;

static void compile_body (Compiler *self, const GPtrArray *body);

static UsFunction *
add_function (Compiler *self, UsTerm name)
{
  UsFunction *function = us_code_alloc (self->module->code, sizeof *function);

  *function = (UsFunction){ .arity = 1,
                            .name = name,
                            .module = self->module,
                            .exported = TRUE,
                            .index = self->module->n_functions++,
                            .definition = US_NIL };
  return function;
}

static UsFunction *
get_procedure (Compiler *self, const UsStatement *declaration)
{
  if (!g_hash_table_contains (self->procedures, declaration))
    g_hash_table_insert (self->procedures, (gpointer)declaration,
                         add_function (self, declaration->name));
  return g_hash_table_lookup (self->procedures, declaration);
}

/* Returns: the node for the next site, which is at @point. */
static UsTerm
mark_site (Compiler *self, const UsPlace *place, UsProgramPoint point)
{
  UsCode *code = self->module->code;
  GArray *points = self->program->points;
  UsProgramPoint nowhere = US_NO_PROGRAM_POINT;

  while (points->len < us_code_count_sites (code))
    g_array_append_val (points, nowhere);
  g_array_append_val (points, point);
  return us_code_keep (
      code, US_TUPLE (US_ATOM ("while"), us_forms_annotate (self->program->forms, place)));
}

static UsTerm
mark_head (Compiler *self, const UsStatement *statement)
{
  return mark_site (self, &statement->head, us_statement_point (statement, FALSE));
}

static const UsBif *
find_bif (Compiler *self, UsTerm module, const char *name, guint arity)
{
  return us_code_find_bif (self->module->code, module, us_atom (name), arity);
}

/* @bif: "write", "test" or "mark". Returns: its result. */
static UsOperand
emit_step (Compiler *self, const UsStatement *statement, gboolean closing, const char *bif,
           UsOperand argument)
{
  UsProgramPoint point = us_statement_point (statement, closing);
  gboolean at_end = closing && statement->kind == US_STATEMENT_IF;

  return us_emit_value (
      self->out, &(UsDraft){ US_OP_EFFECT, US_OPERANDS (us_small (point), argument),
                             .detail.bif = find_bif (self, US_ATOM (US_WHILE_BIFS), bif, 2),
                             mark_site (self, at_end ? &statement->end : &statement->head, point),
                             US_SITE_CALL });
}

static void
discard (Compiler *self, UsOperand value)
{
  us_emit (self->out, &(UsDraft){ US_OP_RELEASE, US_OPERANDS (value) });
}

static void
emit_mark (Compiler *self, const UsStatement *statement, gboolean closing)
{
  discard (self, emit_step (self, statement, closing, "mark", US_TRUE));
}

static void
emit_new_copy (Compiler *self, const UsStatement *declaration)
{
  UsOperand copy = us_emit_value (
      self->out,
      &(UsDraft){ US_OP_BIF, .detail.bif = find_bif (self, US_ATOM ("erlang"), "make_ref", 0),
                  mark_head (self, declaration), US_SITE_OTHER });
  UsOperand environment = us_emit_value (
      self->out,
      &(UsDraft){ US_OP_UPDATE_MAP,
                  US_OPERANDS (ENVIRONMENT, US_FALSE, us_small (declaration->index), copy),
                  .node = mark_head (self, declaration), US_SITE_OTHER });

  us_emit_store (self->out, US_OP_REPLACE, us_operand_slot (ENVIRONMENT), environment);
}

static void
jump_unless_same (Compiler *self, UsOperand slot, UsTerm constant, UsLabel *label)
{
  us_emit_test (self->out,
                &(UsDraft){ US_OP_IS_SAME, US_OPERANDS (us_operand_borrow (slot), constant) },
                label, 0);
}

/* The result of the test is kept for the closing, which records it. */
static void
compile_if (Compiler *self, const UsStatement *statement)
{
  UsOperand holds = emit_step (self, statement, FALSE, "test", ENVIRONMENT);
  UsLabel *otherwise = us_label_new (self->out);
  UsLabel *end = us_label_new (self->out);

  jump_unless_same (self, holds, US_TRUE, otherwise);
  compile_body (self, us_statement_body (statement, 0));
  us_emit_jump (self->out, end);
  us_label_place (self->out, otherwise);
  if (statement->bodies->len > 1)
    compile_body (self, us_statement_body (statement, 1));
  us_label_place (self->out, end);
  discard (self, emit_step (self, statement, TRUE, "mark", holds));
}

static void
compile_while (Compiler *self, const UsStatement *statement)
{
  UsLabel *test = us_label_new (self->out);
  UsLabel *end = us_label_new (self->out);
  UsOperand holds;

  us_label_place (self->out, test);
  holds = emit_step (self, statement, FALSE, "test", ENVIRONMENT);
  jump_unless_same (self, holds, US_TRUE, end);
  discard (self, holds);
  compile_body (self, us_statement_body (statement, 0));
  us_emit_jump (self->out, test);
  us_label_place (self->out, end);
}

static void
compile_call (Compiler *self, const UsStatement *statement)
{
  emit_mark (self, statement, FALSE);
  discard (self,
           us_emit_value (self->out, &(UsDraft){ US_OP_CALL, US_OPERANDS (ENVIRONMENT),
                                                 .detail.function =
                                                     get_procedure (self, statement->declaration),
                                                 mark_head (self, statement), US_SITE_OTHER }));
  emit_mark (self, statement, TRUE);
}

typedef enum
{
  ROLE_PROCEDURE,
  ROLE_BRANCH,
  ROLE_PROGRAM,
} Role;

static const UsPlace *
find_end (const GPtrArray *body)
{
  const UsStatement *last = g_ptr_array_index (body, body->len - 1);

  return last->end.line != 0 ? &last->end : &last->head;
}

static void
compile_function (Compiler *self, UsFunction *function, const GPtrArray *body, Role role)
{
  UsEmitter *outer = self->out;
  UsOperand result = US_ATOM ("ok");
  UsEmitter out;

  us_emitter_init (&out, function, self->program->forms);
  self->out = &out;
  us_emitter_own (&out, us_emitter_add_slots (&out, 1));
  out.scope.pinned = out.scope.top;
  out.opens_function = TRUE;
  function->site = us_code_count_sites (out.code);

  compile_body (self, body);
  if (role == ROLE_PROGRAM)
    result = us_emit_value (
        &out, &(UsDraft){ US_OP_EFFECT,
                          .detail.bif = find_bif (self, US_ATOM (US_WHILE_BIFS), "finish", 0),
                          mark_site (self, find_end (body), US_NO_PROGRAM_POINT), US_SITE_CALL });
  us_emit (&out, &(UsDraft){ US_OP_RETURN, US_OPERANDS (result),
                             .node = mark_site (self, find_end (body), US_NO_PROGRAM_POINT),
                             role == ROLE_PROCEDURE ? US_SITE_OTHER : US_SITE_RETURN });

  function->instructions = us_emitter_finish (&out);
  if (role != ROLE_PROCEDURE)
    g_hash_table_add (self->module->functions, function);
  us_emitter_clear (&out);
  self->out = outer;
}

/* Returns: {Pid, Monitor}. */
static UsOperand
emit_spawn (Compiler *self, const UsStatement *par, const GPtrArray *body)
{
  g_autofree char *name = g_strdup_printf ("branch %u", ++self->n_branches);
  UsFunction *branch = add_function (self, us_atom (name));
  UsOperand arguments;

  compile_function (self, branch, body, ROLE_BRANCH);
  arguments =
      us_emit_value (self->out, &(UsDraft){ US_OP_CONS, US_OPERANDS (ENVIRONMENT, US_NIL) });
  return us_emit_value (
      self->out,
      &(UsDraft){ US_OP_EFFECT, US_OPERANDS (self->module->name, branch->name, arguments),
                  .detail.bif = find_bif (self, US_ATOM ("erlang"), "spawn_monitor", 3),
                  mark_head (self, par), US_SITE_CALL });
}

/* Takes the {'DOWN', Monitor, process, Pid, Reason} of @child, and crashes if that did. */
static void
emit_join (Compiler *self, const UsStatement *par, UsOperand child)
{
  UsEmitter *out = self->out;
  UsLabel *joined = us_label_new (out);
  UsLabel *crashed = us_label_new (out);
  guint32 site = us_code_count_sites (out->code);
  guint32 message = us_emit_test (out,
                                  &(UsDraft){ US_OP_RECEIVE, US_OPERANDS (US_ATOM ("infinity")),
                                              .node = mark_head (self, par), US_SITE_RECEIVE },
                                  crashed, 1);
  UsLabel *other = us_label_new (out);
  guint32 monitor =
      us_emit_test (out,
                    &(UsDraft){ US_OP_SPLIT_TUPLE, US_OPERANDS (us_operand_borrow (child),
                                                                US_SMALL (2), US_SMALL (1)) },
                    other, 1);
  guint32 parts = us_emit_test (
      out,
      &(UsDraft){ US_OP_SPLIT_TUPLE, US_OPERANDS (us_slot_operand (message), US_SMALL (5),
                                                  US_SMALL (1), US_SMALL (4)) },
      other, 2);

  ((UsSite *)us_code_get_site (out->code, site))->clauses = US_NIL;
  us_emit_test (out,
                &(UsDraft){ US_OP_IS_EXACT,
                            US_OPERANDS (us_slot_operand (monitor), us_slot_operand (parts)),
                            .detail.expected = TRUE },
                other, 0);
  us_emit_accept (out, message);
  jump_unless_same (self, us_slot_operand (parts + 1), US_ATOM ("normal"), crashed);
  us_emit_jump (out, joined);

  us_label_place (out, other);
  us_emit (out, &(UsDraft){ US_OP_REJECT });
  us_emit_failure (out, crashed, mark_head (self, par), US_ATOM ("branch_crashed"), US_NONE);
  us_label_place (out, joined);
}

static void
compile_par (Compiler *self, const UsStatement *statement)
{
  guint n_branches = statement->bodies->len;
  g_autofree UsOperand *children = g_new (UsOperand, n_branches);

  for (guint i = 0; i < n_branches; i++)
    children[i] = emit_spawn (self, statement, us_statement_body (statement, i));
  for (guint i = 0; i < n_branches; i++)
    emit_join (self, statement, children[i]);
  for (guint i = n_branches; i-- > 0;)
    discard (self, children[i]);
}

static void
compile_statement (Compiler *self, const UsStatement *statement)
{
  switch (statement->kind)
    {
    case US_STATEMENT_VAR:
      emit_new_copy (self, statement);
      G_GNUC_FALLTHROUGH;
    case US_STATEMENT_ASSIGN:
    case US_STATEMENT_REMOVE_VAR:
      discard (self, emit_step (self, statement, FALSE, "write", ENVIRONMENT));
      break;
    case US_STATEMENT_PROC:
      emit_mark (self, statement, FALSE);
      compile_function (self, get_procedure (self, statement), us_statement_body (statement, 0),
                        ROLE_PROCEDURE);
      break;
    case US_STATEMENT_REMOVE_PROC:
      emit_mark (self, statement, FALSE);
      break;
    case US_STATEMENT_CALL:
      compile_call (self, statement);
      break;
    case US_STATEMENT_IF:
      compile_if (self, statement);
      break;
    case US_STATEMENT_WHILE:
      compile_while (self, statement);
      break;
    case US_STATEMENT_BLOCK:
      compile_body (self, us_statement_body (statement, 0));
      break;
    case US_STATEMENT_PAR:
      compile_par (self, statement);
      break;
    case US_STATEMENT_SKIP:
      break;
    }
}

static void
compile_body (Compiler *self, const GPtrArray *body)
{
  for (guint i = 0; i < body->len; i++)
    compile_statement (self, g_ptr_array_index (body, i));
}

static void
free_program (gpointer program)
{
  us_while_free (program);
}

gboolean
us_while_load (UsCode *code, const UsSource *source, GError **error)
{
  g_autoptr (GHashTable) procedures = g_hash_table_new (NULL, NULL);
  Compiler self = { us_while_parse (source, error), .procedures = procedures };

  if (self.program == NULL)
    return FALSE;
  self.module = us_code_new_module (code, MODULE, source->path);
  self.module->source = self.program;
  self.module->free_source = free_program;
  compile_function (&self, add_function (&self, US_ATOM (US_WHILE_ENTRY)), self.program->body,
                    ROLE_PROGRAM);
  self.module->version = US_ORIGINAL;
  us_code_add_module (code, self.module);
  return TRUE;
}

UsTerm
us_while_start (const char *call, GError **error)
{
  if (g_str_equal (call, US_WHILE_ENTRY))
    return US_TUPLE (MODULE, US_ATOM (US_WHILE_ENTRY), US_LIST (us_map_new (0, NULL)));
  g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED,
                       _ ("A while-program starts at its first statement, and takes no --call."));
  return US_NONE;
}

const UsWhile *
us_while_get (UsCode *code)
{
  const GPtrArray *modules = us_code_get_modules (code);
  const UsModule *first = modules->len > 0 ? g_ptr_array_index (modules, 0) : NULL;

  return first != NULL && first->free_source == free_program ? first->source : NULL;
}
