#pragma once
#include "us-bytecode.h"
#include "us-forms.h"

/* Writes the instructions of one function, and tracks what its frame holds at each of them.
 *
 * Slots are given out like a stack. An expression's value is a UsOperand; if that is a temporary,
 * exactly one later instruction must consume it. */

typedef struct
{
  const UsVariable *variables;
  const UsOwned *owned;
  guint32 top;    /* the first free slot */
  guint32 pinned; /* variables need the slots below this one */
} UsScope;

/* A place to jump to. A jump releases what it owns beyond the label's scope. */
typedef struct
{
  UsScope scope;
  guint32 offset;
  gboolean is_cold;
  gboolean is_used;
  UsHandler *handler; /* if exceptions come here */
} UsLabel;

typedef struct
{
  UsCode *code;
  UsFunction *function;
  const UsForms *forms; /* to which annotations belong */
  UsScope scope;
  const UsHandler *handler;
  gboolean in_guard;     /* nothing is a step */
  gboolean opens_clause; /* for the next step's site */
  gboolean opens_function;

  /* Code that seldom runs is cold, and goes after the rest. */
  gboolean is_cold;
  GByteArray *parts[2];
  GPtrArray *labels;
  GArray *jumps;
} UsEmitter;

/* An instruction to write. */
typedef struct
{
  UsOp op;
  guint n_operands;
  const UsOperand *operands;
  UsDetail detail;
  UsTerm node; /* if it needs a site: the syntax that it stands for */
  UsSiteKind kind;
} UsDraft;

/* For the operands of a UsDraft. */
#define US_OPERANDS(...)                                                                           \
  US_COUNT_TERMS (__VA_ARGS__), (UsOperand[]) { __VA_ARGS__ }

static inline UsOperand
us_operand_borrow (UsOperand operand)
{
  return us_operand_is_temporary (operand) ? operand - US_OPERAND_TEMPORARY : operand;
}

void us_emitter_init (UsEmitter *self, UsFunction *function, const UsForms *forms);
void us_emitter_clear (UsEmitter *self);

/* Returns: the instructions, which belong to the code. */
const UsInstruction *us_emitter_finish (UsEmitter *self);

/* The frame */

/* Returns: the first of @count new slots. */
guint32 us_emitter_add_slots (UsEmitter *self, guint count);
void us_emitter_own (UsEmitter *self, guint32 slot);

/* Owns @slot. Returns: it as a temporary. */
UsOperand us_emitter_add_temporary (UsEmitter *self, guint32 slot);

void us_emitter_bind (UsEmitter *self, UsTerm name, guint32 slot);

UsSite *us_emitter_add_site (UsEmitter *self, UsTerm node, UsSiteKind kind);

/* Labels; they belong to the emitter */

/* Returns: a label with the present scope. */
UsLabel *us_label_new (UsEmitter *emitter);

/* Puts @label here and takes its scope. Code that runs into it must have that scope already. */
void us_label_place (UsEmitter *emitter, UsLabel *label);

/* Makes exceptions come to @label, in three new slots unless they are those of a guard. */
const UsHandler *us_label_catch (UsEmitter *emitter, UsLabel *label, gboolean is_guard);

/* Instructions. Each consumes its temporaries, and a returned pointer lasts until the next. */

UsInstruction *us_emit (UsEmitter *self, const UsDraft *draft);

/* For one with an owned result. Returns: that, or a constant if it can be worked out now. */
UsOperand us_emit_value (UsEmitter *self, const UsDraft *draft);

/* For one that may go to @fail. Returns: the first of its @n_results new slots. */
guint32 us_emit_test (UsEmitter *self, const UsDraft *draft, UsLabel *fail, guint n_results);

void us_emit_jump (UsEmitter *self, UsLabel *label);

/* A jump that first moves @value to @slot, which @label's scope does not own.
 * Returns: an id for us_emitter_divert(). */
guint us_emit_leave (UsEmitter *self, UsLabel *label, UsOperand value, guint32 slot);

/* Turns that instruction into a bare jump to here. */
void us_emitter_divert (UsEmitter *self, guint id);

/* Returns: @value in a new slot, which borrows it. */
UsOperand us_emit_lend (UsEmitter *self, UsOperand value);

/* A receive's clause matches the message in @slot, which the frame then owns. */
void us_emit_accept (UsEmitter *self, guint32 slot);

/* Puts an owned @value in @slot with MOVE or REPLACE. */
void us_emit_store (UsEmitter *self, UsOp op, guint32 slot, UsOperand value);

/* A step that only lets the user see @value, which it borrows. @value: US_NONE for none. */
void us_emit_pause (UsEmitter *self, UsTerm node, UsSiteKind kind, UsOperand value);

/* Puts cold code at @label, if it is used, that raises @tag or {@tag,@value}. */
void us_emit_failure (UsEmitter *self, UsLabel *label, UsTerm node, UsTerm tag, UsOperand value);
