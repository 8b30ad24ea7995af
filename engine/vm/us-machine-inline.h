#pragma once
#include "us-machine-private.h"
#include "us-meter.h"

/* What a machine does for each message, inline. Only us-machine.c and the scheduler's fast path use
 * it: calls from one to the other were a fifth of a message's cost. */

/* Takes up to @n_steps steps, with no regard to a watch. */
static inline void
us_machine_run_plainly (UsMachine *self, guint64 n_steps)
{
  guint64 metered = us_meter.work;

  if (G_LIKELY (self->state.crash == US_NONE))
    us_machine_interpret (self, n_steps);
  self->state.bif_work += us_meter.work - metered;
  if (G_UNLIKELY (self->state.crash != US_NONE))
    {
      const UsTerm *crash = us_tuple_items (self->state.crash);

      self->stop = (UsStop){ US_MACHINE_CRASHED, self->state.next->site->id, .class = crash[0],
                             .value = crash[1], .stack = crash[2] };
    }
}

static inline void
us_machine_end_step (UsMachine *self)
{
  self->state.steps++;
  if (G_UNLIKELY (self->state.raised_at == US_JUST_RAISED))
    self->state.raised_at = self->state.steps;
  self->state.declined = 0;
  self->stop.status = US_MACHINE_LIMIT;
  self->at_site = self->state.crash != US_NONE;
}

static inline void
us_machine_answer_inline (UsMachine *self, UsTerm value)
{
  us_machine_complete (self, value);
  us_machine_end_step (self);
}

/* Runs the clauses of the receive. Returns: the ACCEPT that they reach, or NULL. */
static inline const UsInstruction *
us_machine_try_message (UsMachine *self, UsTerm message)
{
  const UsInstruction *receive = self->state.next;
  guint64 bif_work = self->state.bif_work;

  self->stack.slots[receive->result] = message;
  self->state.next = us_instruction_next (receive);
  us_machine_interpret (self, 0);

  const UsInstruction *end = self->state.next;

  /* How many messages were looked at must leave no trace: a replay looks at one. */
  self->state.bif_work = bif_work;
  self->state.next = receive;
  return end->op == US_OP_ACCEPT ? end : NULL;
}

static inline gboolean
us_machine_take_inline (UsMachine *self, UsTerm message)
{
  const UsInstruction *accept = us_machine_try_message (self, message);

  if (accept == NULL)
    return FALSE;
  us_term_ref (message);
  self->state.next = us_instruction_next (accept);
  us_machine_end_step (self);
  return TRUE;
}
