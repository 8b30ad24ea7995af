#include "us-emitter.h"

#include "us-node.h"

#include <string.h>

/* A larger bitstring is built when it is needed, even if it is constant. */
#define MAX_CONSTANT_SEGMENT_SIZE 256

typedef struct
{
  guint32 offset;
  gboolean is_cold;
  UsLabel *label;
} Jump;

void
us_emitter_init (UsEmitter *self, UsFunction *function, const UsForms *forms)
{
  *self = (UsEmitter){ function->module->code, function, forms };
  self->parts[FALSE] = g_byte_array_new ();
  self->parts[TRUE] = g_byte_array_new ();
  self->labels = g_ptr_array_new_with_free_func (g_free);
  self->jumps = g_array_new (FALSE, FALSE, sizeof (Jump));
}

void
us_emitter_clear (UsEmitter *self)
{
  g_byte_array_unref (self->parts[FALSE]);
  g_byte_array_unref (self->parts[TRUE]);
  g_ptr_array_unref (self->labels);
  g_array_unref (self->jumps);
}

const UsInstruction *
us_emitter_finish (UsEmitter *self)
{
  GByteArray *all = self->parts[FALSE];
  gsize cold_start = all->len;

  g_byte_array_append (all, self->parts[TRUE]->data, self->parts[TRUE]->len);

  char *hot = memcpy (us_code_alloc (self->code, all->len), all->data, all->len);
  char *starts[] = { hot, hot + cold_start };

  for (guint i = 0; i < self->jumps->len; i++)
    {
      const Jump *jump = &g_array_index (self->jumps, Jump, i);
      char *from = starts[jump->is_cold] + jump->offset;
      char *to = starts[jump->label->is_cold] + jump->label->offset;

      ((UsInstruction *)from)->target = (UsInstruction *)to;
    }
  for (guint i = 0; i < self->labels->len; i++)
    {
      const UsLabel *label = g_ptr_array_index (self->labels, i);

      if (label->handler != NULL)
        label->handler->target = (UsInstruction *)(starts[label->is_cold] + label->offset);
    }
  return (UsInstruction *)hot;
}

/* The frame */

static void
need_slots (UsEmitter *self, guint32 count)
{
  self->function->n_slots = MAX (self->function->n_slots, count);
}

guint32
us_emitter_add_slots (UsEmitter *self, guint count)
{
  self->scope.top += count;
  need_slots (self, self->scope.top);
  return self->scope.top - count;
}

void
us_emitter_own (UsEmitter *self, guint32 slot)
{
  UsOwned *owned = us_code_alloc (self->code, sizeof *owned);

  g_assert (slot < self->scope.top);
  *owned = (UsOwned){ slot, self->scope.owned };
  self->scope.owned = owned;
}

UsOperand
us_emitter_add_temporary (UsEmitter *self, guint32 slot)
{
  us_emitter_own (self, slot);
  return us_slot_operand (slot) | US_OPERAND_TEMPORARY;
}

/* Gives up a temporary's slot; other operands are ignored. */
static void
consume (UsEmitter *self, UsOperand operand)
{
  if (!us_operand_is_temporary (operand))
    return;

  guint32 slot = us_operand_slot (operand);
  const UsOwned *owned = self->scope.owned;
  const UsOwned **link = &self->scope.owned;

  /* Sites share the list, so what comes before the slot is copied. */
  for (; owned != NULL && owned->slot != slot; owned = owned->next)
    {
      UsOwned *copy = us_code_alloc (self->code, sizeof *copy);

      copy->slot = owned->slot;
      *link = copy;
      link = &copy->next;
    }
  g_assert (owned != NULL);
  *link = owned->next;
  self->scope.top = MIN (self->scope.top, MAX (slot, self->scope.pinned));
}

void
us_emitter_bind (UsEmitter *self, UsTerm name, guint32 slot)
{
  UsVariable *variable = us_code_alloc (self->code, sizeof *variable);

  g_assert (slot < self->scope.top);
  *variable =
      (UsVariable){ name, us_forms_show_variable (self->forms, name), slot, self->scope.variables };
  self->scope.variables = variable;
  self->scope.pinned = self->scope.top;
}

UsSite *
us_emitter_add_site (UsEmitter *self, UsTerm node, UsSiteKind kind)
{
  UsSite *site = us_code_add_site (self->code);
  UsPlace place = us_forms_place (self->forms, us_node_annotation (node));

  site->kind = self->in_guard ? US_SITE_OTHER : kind;
  site->function = self->function;
  site->file = g_intern_string (us_forms_get_file (self->forms, place.file));
  site->span = (UsSpan){ place.start_line, place.start_column, place.end_line, place.end_column };
  site->line = place.line;
  site->is_hidden = place.is_hidden;
  site->variables = self->scope.variables;
  site->owned = self->scope.owned;
  site->kept = self->scope.owned;
  site->handler = self->handler;
  if (site->kind != US_SITE_OTHER)
    {
      site->opens_clause = self->opens_clause;
      site->opens_function = self->opens_function;
      self->opens_clause = FALSE;
      self->opens_function = FALSE;
    }
  return site;
}

/* Labels */

UsLabel *
us_label_new (UsEmitter *emitter)
{
  UsLabel *label = g_new0 (UsLabel, 1);

  label->scope = emitter->scope;
  g_ptr_array_add (emitter->labels, label);
  return label;
}

void
us_label_place (UsEmitter *emitter, UsLabel *label)
{
  label->is_cold = emitter->is_cold;
  label->offset = emitter->parts[emitter->is_cold]->len;
  emitter->scope = label->scope;
}

const UsHandler *
us_label_catch (UsEmitter *emitter, UsLabel *label, gboolean is_guard)
{
  UsScope scope = emitter->scope;

  label->is_used = TRUE;
  if (label->handler != NULL)
    return label->handler;
  label->handler = us_code_alloc (emitter->code, sizeof (UsHandler));
  *label->handler = (UsHandler){ NULL, label->scope.owned, label->scope.top, is_guard };

  emitter->scope = label->scope;
  for (guint i = 0; i < 3 && !is_guard; i++)
    us_emitter_own (emitter, us_emitter_add_slots (emitter, 1));
  label->scope = emitter->scope;
  emitter->scope = scope;
  return label->handler;
}

/* Instructions */

static UsInstruction *
get_instruction (UsEmitter *self, gboolean is_cold, guint32 offset)
{
  return (UsInstruction *)(self->parts[is_cold]->data + offset);
}

static UsInstruction *
append (UsEmitter *self, const UsDraft *draft)
{
  GByteArray *part = self->parts[self->is_cold];
  guint32 offset = part->len;
  UsInstruction head = { .op = draft->op,
                         .n_operands = draft->n_operands,
                         .detail = draft->detail };

  g_byte_array_append (part, (const guint8 *)&head, sizeof head);
  g_byte_array_append (part, (const guint8 *)draft->operands,
                       draft->n_operands * sizeof (UsOperand));
  return get_instruction (self, self->is_cold, offset);
}

static gboolean
owns (const UsEmitter *self, gsize slot)
{
  const UsOwned *owned = self->scope.owned;

  while (owned != NULL && owned->slot != slot)
    owned = owned->next;
  return owned != NULL;
}

/* An instruction that ends its frame takes over the references that it would only release. */
static void
consume_last_uses (UsEmitter *self, UsInstruction *instruction)
{
  for (guint i = 0; i < instruction->n_operands; i++)
    {
      UsOperand *operand = &instruction->operands[i];

      if (us_operand_is_slot (*operand) && owns (self, us_operand_slot (*operand)))
        consume (self, *operand |= US_OPERAND_TEMPORARY);
    }
}

UsInstruction *
us_emit (UsEmitter *self, const UsDraft *draft)
{
  UsInstruction *instruction = append (self, draft);
  UsSite *site = NULL;

  /* The world counts the steps that it completes. */
  gboolean stops = draft->op == US_OP_EFFECT || draft->op == US_OP_RECEIVE;

  if (draft->node != US_NONE)
    instruction->site = site = us_emitter_add_site (self, draft->node, draft->kind);
  for (guint i = draft->n_operands; i-- > 0;)
    consume (self, draft->operands[i]);

  /* Any other tail call may turn out to be of a BIF, and come back. */
  if (draft->op == US_OP_RETURN
      || (draft->op == US_OP_CALL_LOCAL && draft->kind == US_SITE_TAIL_CALL))
    consume_last_uses (self, instruction);
  if (site != NULL)
    site->kept = self->scope.owned;
  us_instruction_set_op (instruction, draft->op,
                         site != NULL && site->kind != US_SITE_OTHER && !stops);
  return instruction;
}

static gboolean
is_constant (const UsDraft *draft)
{
  for (guint i = 0; i < draft->n_operands; i++)
    if (us_operand_is_slot (draft->operands[i])
        || (draft->op == US_OP_BITS && i % 3 == 2
            && !us_is_small_in (draft->operands[i], 0, MAX_CONSTANT_SEGMENT_SIZE)))
      return FALSE;
  return TRUE;
}

/* Returns: the value of a constructor whose operands are constants, or US_NONE. */
static UsTerm
fold (UsEmitter *self, const UsDraft *draft)
{
  switch (draft->op)
    {
    case US_OP_CONS:
    case US_OP_TUPLE:
    case US_OP_LIST:
    case US_OP_MAP:
    case US_OP_BITS:
    case US_OP_CLOSURE:
      break;
    default:
      return US_NONE;
    }
  if (!is_constant (draft))
    return US_NONE;

  GByteArray *part = self->parts[self->is_cold];
  guint length = part->len;
  UsCall call = { NULL };
  UsTerm value = us_instruction_operate (append (self, draft), NULL, &call);

  g_byte_array_set_size (part, length);
  us_term_unref (call.reason);
  return us_code_keep (self->code, value);
}

UsOperand
us_emit_value (UsEmitter *self, const UsDraft *draft)
{
  UsTerm constant = fold (self, draft);
  guint32 frame_size = self->scope.top;

  if (constant != US_NONE)
    return constant;

  UsInstruction *instruction = us_emit (self, draft);

  instruction->result = us_emitter_add_slots (self, 1);
  if (draft->op >= US_OP_EFFECT)
    {
      /* A call first gathers its operands above the frame, and above the callee's header. */
      instruction->frame_size = frame_size;
      instruction->is_tail = draft->kind == US_SITE_TAIL_CALL;
      need_slots (self, frame_size + 1 + draft->n_operands);
    }
  return us_emitter_add_temporary (self, instruction->result);
}

static void
aim (UsEmitter *self, const UsInstruction *instruction, UsLabel *label)
{
  Jump jump = { (const guint8 *)instruction - self->parts[self->is_cold]->data, self->is_cold,
                label };

  label->is_used = TRUE;
  g_array_append_val (self->jumps, jump);
}

guint
us_emit_leave (UsEmitter *self, UsLabel *label, UsOperand value, guint32 slot)
{
  UsInstruction *leave = us_emit (self, &(UsDraft){ US_OP_LEAVE, value != US_NONE, &value,
                                                    .detail.owned = label->scope.owned });

  leave->result = slot;
  leave->owned = self->scope.owned;
  aim (self, leave, label);
  return self->jumps->len - 1;
}

void
us_emitter_divert (UsEmitter *self, guint id)
{
  Jump *jump = &g_array_index (self->jumps, Jump, id);

  us_instruction_set_op (get_instruction (self, jump->is_cold, jump->offset), US_OP_JUMP, FALSE);
  jump->label = us_label_new (self);
  us_label_place (self, jump->label);
}

void
us_emit_jump (UsEmitter *self, UsLabel *label)
{
  if (self->scope.owned != label->scope.owned)
    us_emit_leave (self, label, US_NONE, 0);
  else
    aim (self, us_emit (self, &(UsDraft){ US_OP_JUMP }), label);
}

guint32
us_emit_test (UsEmitter *self, const UsDraft *draft, UsLabel *fail, guint n_results)
{
  UsInstruction *test = us_emit (self, draft);

  if (self->scope.owned == fail->scope.owned)
    aim (self, test, fail);
  else
    {
      UsLabel *detour = us_label_new (self);

      g_assert (!self->is_cold);
      aim (self, test, detour);
      self->is_cold = TRUE;
      us_label_place (self, detour);
      us_emit_jump (self, fail);
      self->is_cold = FALSE;
    }
  test->result = us_emitter_add_slots (self, n_results);
  return test->result;
}

UsOperand
us_emit_lend (UsEmitter *self, UsOperand value)
{
  UsInstruction *lend = us_emit (self, &(UsDraft){ US_OP_LEND, 1, &value });

  lend->result = us_emitter_add_slots (self, 1);
  return us_slot_operand (lend->result);
}

void
us_emit_accept (UsEmitter *self, guint32 slot)
{
  UsInstruction *accept = us_emit (self, &(UsDraft){ US_OP_ACCEPT });

  accept->owned = self->scope.owned;
  accept->result = slot;
  us_emitter_own (self, slot);
}

void
us_emit_store (UsEmitter *self, UsOp op, guint32 slot, UsOperand value)
{
  us_emit (self, &(UsDraft){ op, 1, &value })->result = slot;
}

void
us_emit_pause (UsEmitter *self, UsTerm node, UsSiteKind kind, UsOperand value)
{
  UsOperand shown = us_operand_borrow (value);

  if (!self->in_guard)
    us_emit (self, &(UsDraft){ US_OP_PAUSE, value != US_NONE, &shown, .node = node, kind });
}

void
us_emit_failure (UsEmitter *self, UsLabel *label, UsTerm node, UsTerm tag, UsOperand value)
{
  UsScope scope = self->scope;
  UsOperand shown = us_operand_borrow (value);

  if (!label->is_used)
    return;
  self->is_cold = TRUE;
  us_label_place (self, label);
  us_emit (self, &(UsDraft){ US_OP_RAISE, value != US_NONE, &shown, { tag }, node, US_SITE_OTHER });
  self->is_cold = FALSE;
  self->scope = scope;
}
