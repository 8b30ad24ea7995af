#pragma once
#include "us-bits.h"
#include "us-code.h"
#include "us-native-record.h"

/* The bytecode, for the interpreter and the compiler.
 *
 * A frame is an array of slots: the arguments, for a fun then its closure, and then variables and
 * temporaries. Which slots hold a reference is known for each site when it is compiled. Other slots
 * are unset, or borrow from a term that the frame owns. So taking a term apart counts no
 * references, and a frame is never cleared. */

/* Each has the code that runs it in us-interpreter.c, then its operands and what it does. "Fails"
 * means that it goes to its jump. A result is owned unless it is said to be borrowed. */
/* clang-format off */
#define US_OPCODES(X)                                                                              \
  X (PAUSE, pause)             /* [value]: nothing, but it is a step */                            \
  X (JUMP, jump)                                                                                   \
  X (LEAVE, leave)             /* [value]: releases slots down to detail.owned, then jumps */      \
  X (LEND, lend)               /* value: a borrowed result */                                      \
  X (MOVE, move)               /* value */                                                         \
  X (REPLACE, replace)         /* value: releases what the result's slot held */                   \
  X (RELEASE, release)         /* value */                                                         \
  X (OPEN_FUN, open_fun)       /* closure: what it captured, as borrowed results */                \
  X (SWITCH, switch)           /* value, sorted keys: takes the JUMP that follows for its key */   \
  X (BRANCH, branch)           /* value: fails if false; raises detail.term if no boolean */       \
  X (IS_SAME, is_same)         /* slot, constant: fails unless they are the same word */           \
  X (IS_EXACT, is_exact)       /* a, b: fails unless =:= is as detail.expected */                  \
  X (IS_EQUAL, is_equal)       /* a, b: the same for == */                                         \
  X (IS_LESS, is_less)         /* a, b: the same for < */                                          \
  X (IS_TYPE, is_type)         /* value: fails unless its UsType is among detail.types */          \
  X (SPLIT_CONS, split_cons)   /* list: head and tail as borrowed results, or fails */             \
  X (SPLIT_TUPLE, split_tuple) /* tuple, size, indexes: the same; detail.term may be its tag */    \
  X (SPLIT_NATIVE, split_native) /* record, fields: the same; see us_native_access_allows() */     \
  X (FIND_KEY, find_key)       /* map, key: a borrowed result, or fails */                         \
  X (READ_BITS, read_bits)     /* bits, position, segment, size: moves the position, or fails */   \
  X (END_BITS, end_bits)       /* bits, position: fails unless nothing is left */                  \
  X (CONS, cons)               /* head, tail */                                                    \
  X (TUPLE, tuple)             /* elements */                                                      \
  X (FIELD, field)             /* record, size, index: detail.term is its tag */                   \
  X (LIST, operation)          /* elements, tail */                                                \
  X (REVERSE, operation)       /* list */                                                          \
  X (MAP, operation)           /* key, value, key, value... */                                     \
  X (UPDATE_MAP, operation)    /* map, then for each entry: whether it is :=, key, value */        \
  X (MAP_PAIRS, operation)     /* map: [{Key,Value}] */                                            \
  X (UPDATE_RECORD, operation) /* record, size, index, value, index, value...: as for FIELD */     \
  X (NATIVE_FIELD, operation)  /* record, field: detail.term is as for SPLIT_NATIVE */             \
  X (UPDATE_NATIVE, operation) /* record, field, value, field, value...: the same */               \
  X (BITS, operation)          /* for each segment: segment, value, size */                        \
  X (CLOSURE, operation)       /* captured terms: detail.function is its code */                   \
  X (CAUGHT, operation)        /* class, reason, stack: the value of a catch */                    \
  X (RAISE, raise)             /* [value]: the error detail.term, or {detail.term,Value} */        \
  X (RETHROW, rethrow)         /* class, reason, stack: unless the class is [] */                  \
  X (BIF, bif)                 /* arguments: calls detail.bif */                                   \
  X (ADD, add)                 /* from here to SELF: as BIF, but quicker in the usual case */      \
  X (SUBTRACT, subtract)                                                                           \
  X (MULTIPLY, multiply)                                                                           \
  X (DIV, div)                                                                                     \
  X (REM, rem)                                                                                     \
  X (BAND, band)                                                                                   \
  X (BOR, bor)                                                                                     \
  X (BXOR, bxor)                                                                                   \
  X (BSR, bsr)                                                                                     \
  X (ELEMENT, element)                                                                             \
  X (SELF, self)                                                                                   \
  X (EFFECT, effect)           /* arguments: stops for detail.bif. The calls start here */         \
  X (CALL_LOCAL, resolve)      /* arguments: detail.function. Becomes one of the next two */       \
  X (CALL, call)               /* arguments: detail.function, which is compiled */                 \
  X (TAIL_CALL, tail_call)                                                                         \
  X (CALL_MODULE, call_module) /* as those two, but notes the process's first call of a module */  \
  X (CALL_REMOTE, resolve)     /* arguments: detail.entry. May become one of the two above */      \
  X (CALL_DYNAMIC, call_dynamic) /* arguments, module, name */                                     \
  X (CALL_FUN, call_fun)       /* arguments, fun */                                                \
  X (RETURN, return)           /* value */                                                         \
  X (RECEIVE, receive)         /* timeout, awaited terms: lends a message; a timeout fails */      \
  X (ACCEPT, accept)           /* a clause matches the message, which becomes its result */        \
  X (REJECT, reject)           /* none does */

/* Quicker code for the commonest shapes of some opcodes. Only the interpreter tells them apart. */
#define US_FORMS(X)                                                                                \
  X (ADD_CONSTANT, add_constant)           /* a slot and a small integer */                        \
  X (SUBTRACT_CONSTANT, subtract_constant)                                                         \
  X (TUPLE_2, tuple_2)                     /* with so many operands */                             \
  X (TUPLE_3, tuple_3)                                                                             \
  X (BIF_1, bif_1)                                                                                 \
  X (BIF_2, bif_2)                                                                                 \
  X (BIF_3, bif_3)                                                                                 \
  X (CALL_1, call_1)                                                                               \
  X (CALL_2, call_2)                                                                               \
  X (CALL_3, call_3)                                                                               \
  X (CALL_4, call_4)                                                                               \
  X (TAIL_CALL_1, tail_call_1)                                                                     \
  X (TAIL_CALL_2, tail_call_2)                                                                     \
  X (TAIL_CALL_3, tail_call_3)                                                                     \
  X (TAIL_CALL_4, tail_call_4)                                                                     \
  X (RETURN_0, return_0)                   /* with no slot to release, or only the first */        \
  X (RETURN_1, return_1)
/* clang-format on */

#define US_AS_OPCODE(name, code) US_OP_##name,
typedef enum
{
  US_OPCODES (US_AS_OPCODE) US_N_OPS
} UsOp;

typedef enum
{
  US_BEFORE_FORMS = US_N_OPS - 1,
  US_FORMS (US_AS_OPCODE) US_N_FORMS
} UsForm;
#undef US_AS_OPCODE

/* A constant term, or a slot: no term has the four low bits clear. An instruction consumes the
 * reference in a temporary's slot, unless it raises, and borrows its other operands. */
typedef guint64 UsOperand;

#define US_OPERAND_TEMPORARY 16U
#define US_OPERAND_SLOT 32U /* so that no operand is US_NONE */
#define US_OPERAND_SHIFT 32
#define US_MAX_ARITY 255

/* A function by name, as remote calls see it. */
typedef struct
{
  UsTerm module;
  UsTerm name;
  guint arity;
  gboolean applies; /* it is erlang:apply/2 or /3 */
  const UsBif *bif;
  const UsBif *interception;
  UsFunction *function; /* of the original, once it has been found */
  UsLinkage *linkage;   /* once it has been called */
} UsEntry;

typedef union
{
  UsTerm term;
  gboolean expected;
  guint types;
  guint key_bytes; /* see us_switch_key() */
  const UsBif *bif;
  UsFunction *function;
  UsEntry *entry; /* of a dynamic call, the last one that it called */
  const UsOwned *owned;
} UsDetail;

struct _UsInstruction
{
  guint8 dispatch; /* @op or a UsForm, plus US_N_FORMS for a step */
  guint8 op;
  guint8 is_tail; /* a RETURN follows, for a callee that turns out to be a BIF */
  guint32 n_operands;
  guint32 result;     /* a slot, or the first of several */
  guint32 frame_size; /* of a call: the slots below the callee's frame */

  /* Its jump, or the code of a linked call. Finding the next instruction must take one load: the
   * processor can do little else until it has it. */
  const UsInstruction *target;
  union
  {
    const UsSite *site;   /* of those that are a step, stop or may raise */
    const UsOwned *owned; /* of LEAVE and ACCEPT: the slots owned before it */
  };
  UsDetail detail;
  UsOperand operands[];
};

/* A list of slots, the latest first. Lists share their ends. */
struct _UsOwned
{
  guint32 slot;
  const UsOwned *next;
};

/* An exception releases slots down to @owned and, except in a guard, is put in three slots. */
struct _UsHandler
{
  const UsInstruction *target;
  const UsOwned *owned;
  guint32 slot;
  gboolean is_guard;
};

typedef enum
{
  US_SEGMENT_INTEGER,
  US_SEGMENT_FLOAT,
  US_SEGMENT_BITS,
  US_SEGMENT_REST, /* a binary or bitstring without a size */
  US_SEGMENT_UTF,  /* its unit is the width */
} UsSegmentKind;

/* How a segment of a bitstring is laid out. As an operand it is a small integer. */
typedef union
{
  struct
  {
    guint8 kind;
    guint8 flags;
    guint16 unit;
  };
  guint32 packed;
} UsSegment;

static inline gboolean
us_operand_is_slot (UsOperand operand)
{
  return (operand & 15) == 0;
}

static inline gboolean
us_operand_is_temporary (UsOperand operand)
{
  return (operand & 31) == US_OPERAND_TEMPORARY;
}

static inline gsize
us_operand_slot (UsOperand operand)
{
  return operand >> US_OPERAND_SHIFT;
}

static inline UsOperand
us_slot_operand (guint32 slot)
{
  return (UsOperand)slot << US_OPERAND_SHIFT | US_OPERAND_SLOT;
}

/* Returns: (transfer none): its value. */
static inline UsTerm
us_operand_read (const UsTerm *slots, UsOperand operand)
{
  return G_LIKELY (us_operand_is_slot (operand)) ? slots[us_operand_slot (operand)] : operand;
}

/* @values: gets the operands, borrowed */
static inline void
us_instruction_read (const UsInstruction *self, const UsTerm *slots, UsTerm *values)
{
  for (guint i = 0; i < self->n_operands; i++)
    values[i] = us_operand_read (slots, self->operands[i]);
}

static inline const UsInstruction *
us_instruction_next (const UsInstruction *self)
{
  return (const UsInstruction *)(self->operands + self->n_operands);
}

static inline gboolean
us_instruction_is_step (const UsInstruction *self)
{
  return self->dispatch >= US_N_FORMS;
}

/* The rest of it must be in place. */
void us_instruction_set_op (UsInstruction *self, UsOp op, gboolean is_step);

/* Returns: the innermost variable called @name, from @variables down to @until, or NULL. */
static inline const UsVariable *
us_variable_find (const UsVariable *variables, const UsVariable *until, UsTerm name)
{
  for (; variables != until; variables = variables->previous)
    if (variables->name == name)
      return variables;
  return NULL;
}

static inline UsTerm
us_switch_key_of_bits (UsTerm bits, guint key_bytes)
{
  gsize end = 8 * MIN (us_binary_size (bits), key_bytes);
  guint32 hash = 0;

  /* us_binary_data() would copy all of a view that does not start on a byte. */
  for (gsize position = 0; position < end;)
    hash = hash * 257 + (guint32)us_small_value (us_bits_read_integer (bits, &position, 8, 0)) + 1;
  return us_small (hash);
}

/* What a SWITCH goes by: the first element of a tuple or list, the name of a native record, or
 * else the term itself. A hash of its first @key_bytes bytes stands for a bitstring. */
static inline UsTerm
us_switch_key (UsTerm term, guint key_bytes)
{
  if (us_is_cons (term))
    term = us_head (term);
  else if (us_is_tuple (term) && us_tuple_size (term) > 0)
    term = us_tuple_get (term, 0);
  else if (us_is_native_record (term))
    return us_native_record_name (term);
  return us_is_bits (term) ? us_switch_key_of_bits (term, key_bytes) : term;
}

/* Whether an instruction for native records takes @term.
 * @access: {Module, Name, Reader}, in which [] allows any. A record that is not exported must be of
 * the module Reader; 0 stands for none. */
static inline gboolean
us_native_access_allows (UsTerm access, UsTerm term)
{
  const UsTerm *wanted = us_tuple_items (access);

  return us_is_native_record (term)
         && (wanted[0] == US_NIL || wanted[0] == us_native_record_module (term))
         && (wanted[1] == US_NIL || wanted[1] == us_native_record_name (term))
         && (wanted[2] == US_NIL || wanted[2] == us_native_record_module (term)
             || us_native_record_is_exported (term));
}

/* SPLIT_NATIVE. Returns: whether it passes. */
gboolean us_instruction_split_native (const UsInstruction *self, UsTerm *slots);

/* Runs CONS, TUPLE or an instruction whose code is "operation", borrowing its operands, like a BIF.
 * @slots: (nullable): not needed if every operand is a constant. */
UsTerm us_instruction_operate (const UsInstruction *self, const UsTerm *slots, UsCall *call);

/* READ_BITS. Returns: (transfer full): the segment's value, or US_NONE. */
UsTerm us_instruction_read_bits (const UsInstruction *self, UsTerm *slots);

/* Making code. Memory from us_code_alloc() is zeroed, and lasts as long as @self. */
gpointer us_code_alloc (UsCode *self, gsize size);

/* Keeps a constant alive. @term: (transfer full). Returns: (transfer none): @term. */
UsTerm us_code_keep (UsCode *self, UsTerm term);

UsSite *us_code_add_site (UsCode *self);

/* Forgets the sites from @first on, after a compilation has failed. */
void us_code_drop_sites (UsCode *self, guint32 first);

UsEntry *us_code_get_entry (UsCode *self, UsTerm module, UsTerm name, guint arity);

/* Returns: (transfer none): a module that calls cannot reach until us_code_add_module(), which
 * needs its version. */
UsModule *us_code_new_module (UsCode *self, UsTerm name, const char *path);
void us_code_add_module (UsCode *self, UsModule *module);

/* For us_code_find_closure(). */
void us_code_add_closure (UsCode *self, const UsFunction *function);

/* Returns: a number that no other fun of a typed expression has. */
guint32 us_code_next_typed_index (UsCode *self);

/* The code that starts a process: it calls the fun in its first slot with the list in the second.
 */
const UsFunction *us_code_get_starter (UsCode *self);

/* A set of UsFunction, by name and arity. */
GHashTable *us_function_table_new (void);
UsFunction *us_function_table_find (GHashTable *table, UsTerm name, guint arity);
