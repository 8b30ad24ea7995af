#pragma once
#include "us-compile-node.h"
#include "us-compiler.h"
#include "us-emitter.h"

/* The compiler's inside. It walks a function's syntax once, writing instructions as it goes. After
 * an error it goes on with dummy values, and its output is thrown away. */

/* One file's forms: a module, its patch, or a typed expression. */
typedef struct _UsUnit UsUnit;
struct _UsUnit
{
  UsForms *forms;
  UsModule *module;
  UsUnit *outer;         /* (nullable): the module whose names it may use too */
  GHashTable *functions; /* a set of its UsFunction */
  UsTerm records;        /* #{Name => [FieldNode]} */
  UsTerm native_records; /* #{Name => {Defaults, [RequiredField]} | ImportedFrom} */
  UsTerm imports;        /* #{{Name,Arity} => Module} */
};

/* The variables from @first down to @until, which are bound by an earlier operand of a surrounding
 * expression. Erlang hides those from funs and comprehensions. */
typedef struct _UsSiblings UsSiblings;
struct _UsSiblings
{
  const UsVariable *first;
  const UsVariable *until;
  const UsSiblings *outer;
};

/* Shared by a function and the funs in it. */
typedef struct
{
  UsFunction *function;
  guint n_funs;
  GHashTable *fun_facts; /* see us-fun-survey.h; NULL until the first fun */
  guint depth;
  guint n_defaults; /* of record fields, filled in so far */
  GError *error;
} UsCompilation;

typedef struct
{
  UsEmitter *out;
  UsCompilation *shared;
  const UsUnit *unit;
  const UsSiblings *siblings;
  const UsSiblings *hidden; /* an end of @siblings */
} UsCompiler;

/* What an expression in tail position gives when its code has returned already. */
#define US_RETURNED ((UsOperand)G_MAXUINT32 << US_OPERAND_SHIFT)

/* A GArray of UsOperand or of borrowed terms. */
static inline GArray *
us_operands_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (UsOperand));
}

static inline void
us_operands_add (GArray *operands, UsOperand operand)
{
  g_array_append_val (operands, operand);
}

#define US_OPERAND_ARRAY(array) (array)->len, (const UsOperand *)(array)->data

/* us-compile-module.c */

/* @clauses: must last as long as the code. */
UsFunction *us_unit_new_function (UsUnit *unit, UsTerm name, guint arity, UsTerm clauses);

/* us-compile-info.c */

/* Adds them to @unit and to @functions, and sets the module's exports.
 * @model: the form whose place they take. */
void us_unit_add_info_functions (UsUnit *unit, GPtrArray *functions, const UsModuleOrigin *origin,
                                 UsTerm model);

/* us-compile-function.c */

/* Compiles @function from its definition, a list of clauses. */
gboolean us_compile_function (UsFunction *function, GError **error);
UsOperand us_compile_fun (UsCompiler *self, UsTerm node);

/* Returns: a dummy operand. */
UsOperand us_compile_fail (UsCompiler *self, UsTerm node, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
UsOperand us_compile_malformed (UsCompiler *self, UsTerm node);

/* Guards the C stack. Returns: FALSE after any error; else call us_compile_ascend() afterwards. */
gboolean us_compile_descend (UsCompiler *self, UsTerm node);
void us_compile_ascend (UsCompiler *self);

/* Returns: the variable that @name means here, or NULL. */
const UsVariable *us_compile_find_variable (const UsCompiler *self, UsTerm name);

/* us-compile-expression.c */

UsOperand us_compile_expression (UsCompiler *self, UsTerm node, gboolean tail);

/* Evaluates a list of expressions in turn, and gives the last value. */
UsOperand us_compile_body (UsCompiler *self, UsTerm body, gboolean tail);

/* Replaces each of @count nodes by its value. */
void us_compile_operands (UsCompiler *self, guint count, UsOperand *nodes);

/* Keeps a copy of @term alive with the code. */
UsOperand us_compile_constant (UsCompiler *self, UsTerm term);
void us_compile_discard (UsCompiler *self, UsOperand value);

static inline UsOperand
us_compile_value (UsCompiler *self, UsTerm node)
{
  return us_compile_expression (self, node, FALSE);
}

/* us-compile-call.c */

UsOperand us_compile_call (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_operator (UsCompiler *self, UsTerm node, gboolean tail);

/* fun Name/Arity and fun Module:Name/Arity. */
UsOperand us_compile_fun_reference (UsCompiler *self, UsTerm node);

/* Calls @module:@name with the operands of @draft, at its node. */
UsOperand us_compile_remote_call (UsCompiler *self, UsTerm module, UsTerm name, UsDraft draft);

/* Returns: the name of the function of module erlang that a call surely means, or US_NONE. */
UsTerm us_compile_find_builtin (const UsCompiler *self, UsTerm call);

/* Whether @node is a call of a function that the module defines or imports. */
gboolean us_compile_calls_own (const UsCompiler *self, UsTerm node);

/* us-compile-pattern.c */

typedef struct
{
  UsLabel *fail;
  gboolean shadows;        /* as in a fun's head: a variable of @outer is bound afresh */
  const UsVariable *outer; /* the variables before the match */
} UsMatch;

/* Borrows @subject, which must stay alive as long as the variables that the pattern binds. */
void us_compile_pattern_at (UsCompiler *self, UsTerm pattern, UsOperand subject,
                            const UsMatch *match);

/* Returns: the value of a size or key in a pattern. @since: the last variable that it cannot see.
 */
UsOperand us_compile_in_pattern (UsCompiler *self, UsTerm node, const UsMatch *match,
                                 const UsVariable *since);

/* Fails unless @subject is a tuple of @size that starts with @tag (or US_NONE), whose elements
 * match @patterns, where US_NONE matches anything. */
void us_compile_tuple_pattern (UsCompiler *self, UsOperand subject, UsTerm tag, guint size,
                               const UsTerm *patterns, const UsMatch *match);

/* Fails unless @a =:= @b. Consumes both. */
void us_compile_equality (UsCompiler *self, UsOperand a, UsOperand b, UsLabel *fail);
void us_compile_type_test (UsCompiler *self, UsOperand value, guint types, UsLabel *fail);

/* Returns: the us_switch_key() of all that matches @pattern, if there is one, else US_NONE. */
UsTerm us_pattern_get_key (UsTerm pattern, guint key_bytes);

/* us-compile-guard.c */

/* @guards: a list of alternatives, each a list of tests. */
void us_compile_guards (UsCompiler *self, UsTerm guards, UsLabel *fail);

/* Evaluates @node as in a guard: it takes no step, and goes to @fail if it raises. */
UsOperand us_compile_guarded (UsCompiler *self, UsTerm node, UsLabel *fail);
gboolean us_compile_is_guard_test (UsCompiler *self, UsTerm node);

/* us-compile-clauses.c */

/* Where the branches of an expression meet. */
typedef struct
{
  gboolean tail; /* they do not: each returns */
  gboolean exports;
  guint32 slot;
  UsLabel *end;
  GArray *exits;
} UsJoin;

/* @subject: if it is a temporary, it is released where the branches end.
 * @exports: whether the variables that all branches bind stay bound. */
void us_join_init (UsCompiler *self, UsJoin *join, UsOperand subject, gboolean tail,
                   gboolean exports);

/* Ends a branch, whose value comes from @node. */
void us_join_add (UsCompiler *self, UsJoin *join, UsTerm node, UsOperand value);

/* Compiles @body, a clause's, as a branch. */
void us_join_add_body (UsCompiler *self, UsJoin *join, UsTerm body);
UsOperand us_join_finish (UsCompiler *self, UsJoin *join);

typedef enum
{
  US_CLAUSES_CASE,
  US_CLAUSES_FUNCTION,
  US_CLAUSES_RECEIVE,
  US_CLAUSES_CATCH, /* each has one pattern, a tuple, for the three subjects */
} UsClausesKind;

/* Each clause is a branch of @join. The code goes on here if none matches. */
void us_compile_clauses (UsCompiler *self, UsClausesKind kind, UsTerm nodes, guint n_subjects,
                         const UsOperand *subjects, UsJoin *join);

/* us-compile-control.c */

UsOperand us_compile_match (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_case (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_if (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_short_circuit (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_receive (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_maybe (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_try (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_catch (UsCompiler *self, UsTerm node, gboolean tail);

/* Raises @tag, or {@tag,@value} unless that is US_NONE. */
void us_compile_raise (UsCompiler *self, UsTerm node, UsTerm tag, UsOperand value);

/* us-compile-comprehension.c */

UsOperand us_compile_comprehension (UsCompiler *self, UsTerm node, gboolean tail);

/* us-compile-bits.c */

UsOperand us_compile_bits (UsCompiler *self, UsTerm node, gboolean tail);
void us_compile_bits_pattern (UsCompiler *self, UsTerm node, UsOperand subject,
                              const UsMatch *match);

/* Returns: <<@first/bits, @second/bits>>, consuming both. */
UsOperand us_compile_concatenation (UsCompiler *self, UsTerm node, UsOperand first,
                                    UsOperand second);

/* us-compile-record.c */

UsOperand us_compile_record (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_record_field (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_record_index (UsCompiler *self, UsTerm node, gboolean tail);
UsOperand us_compile_record_info (UsCompiler *self, UsTerm call);
void us_compile_record_pattern (UsCompiler *self, UsTerm node, UsOperand subject,
                                const UsMatch *match);

/* Returns: the size of the tuple of the record called @name, or 0 if there is none. */
guint us_compile_get_record_size (const UsCompiler *self, UsTerm name);

/* @field: from a record's declaration, with its type or without. */
UsTerm us_record_field_untyped (UsTerm field);
UsTerm us_record_field_get_name (UsTerm field);

/* Returns: (transfer full): the names of @fields, from a record's declaration. */
UsTerm us_record_list_names (UsTerm fields);

/* us-compile-native-record.c */

/* Fills in @unit's native records. */
gboolean us_unit_declare_native_records (UsUnit *unit, GError **error);

/* @record: as in a record's node. Returns: whether it means a native record here. */
gboolean us_compile_is_native (const UsCompiler *self, UsTerm record);

/* Returns: the module of the native record that is called @name here, or US_NONE. */
UsTerm us_compile_get_record_module (const UsCompiler *self, UsTerm name);

UsOperand us_compile_native_record (UsCompiler *self, UsTerm node);
UsOperand us_compile_native_field (UsCompiler *self, UsTerm node);
void us_compile_native_pattern (UsCompiler *self, UsTerm node, UsOperand subject,
                                const UsMatch *match);
