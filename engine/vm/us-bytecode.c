/* Choosing the quickest code for an instruction. */
#include "us-bytecode.h"

static gboolean
has_small_constant (const UsInstruction *self)
{
  return us_operand_is_slot (self->operands[0]) && us_is_small (self->operands[1]);
}

static gboolean
is_short_call (const UsInstruction *self)
{
  return self->target != NULL && self->n_operands >= 1 && self->n_operands <= 4;
}

static guint
choose_return (const UsOwned *kept)
{
  if (kept == NULL)
    return US_OP_RETURN_0;
  return kept->slot == 0 && kept->next == NULL ? US_OP_RETURN_1 : US_OP_RETURN;
}

static guint
choose_form (const UsInstruction *self)
{
  guint count = self->n_operands;

  switch (self->op)
    {
    case US_OP_ADD:
      return has_small_constant (self) ? US_OP_ADD_CONSTANT : self->op;
    case US_OP_SUBTRACT:
      return has_small_constant (self) ? US_OP_SUBTRACT_CONSTANT : self->op;
    case US_OP_TUPLE:
      return count >= 2 && count <= 3 ? US_OP_TUPLE_2 + count - 2 : self->op;
    case US_OP_BIF:
      return count >= 1 && count <= 3 ? US_OP_BIF_1 + count - 1 : self->op;
    case US_OP_CALL:
      return is_short_call (self) ? US_OP_CALL_1 + count - 1 : self->op;
    case US_OP_TAIL_CALL:
      return is_short_call (self) ? US_OP_TAIL_CALL_1 + count - 1 : self->op;
    case US_OP_RETURN:
      return choose_return (self->site->kept);
    default:
      return self->op;
    }
}

void
us_instruction_set_op (UsInstruction *self, UsOp op, gboolean is_step)
{
  self->op = op;
  self->dispatch = choose_form (self) + (is_step ? US_N_FORMS : 0);
}
