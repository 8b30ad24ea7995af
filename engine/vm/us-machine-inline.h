#pragma once
#include "us-machine-private.h"
#include "us-meter.h"

/* What a machine does for each message, inline. Only us-machine.c and the scheduler's fast path use
 * it: calls from one to the other were a fifth of a message's cost. */

static inline guint64
us_machine_get_work_inline (const UsMachine *self)
{
  return self->state.steps + self->state.bif_work;
}

/* @metered: the meter's work before the run */
static inline void
us_machine_end_run (UsMachine *self, guint64 metered)
{
  self->state.bif_work += us_meter.work - metered;
  if (G_UNLIKELY (self->state.crash != US_NONE))
    {
      const UsTerm *crash = us_tuple_items (self->state.crash);

      self->stop = (UsStop){ US_MACHINE_CRASHED, self->state.next->site->id, .class = crash[0],
                             .value = crash[1], .stack = crash[2] };
    }
}

/* Takes up to @n_steps steps, with no regard to a watch. */
static inline void
us_machine_run_plainly (UsMachine *self, guint64 n_steps)
{
  guint64 metered = us_meter.work;

  if (G_LIKELY (self->state.crash == US_NONE))
    us_machine_interpret (self, n_steps);
  us_machine_end_run (self, metered);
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

/* Runs the clauses of the receive. With @n_steps, it may take the message and run on.
 * Returns: NULL if so; else where they end, which is an ACCEPT if one matches. */
static inline const UsInstruction *
us_machine_try_message (UsMachine *self, UsTerm message, guint64 n_steps)
{
  const UsInstruction *receive = self->state.next;
  guint64 bif_work = self->state.bif_work;
  guint64 steps = self->state.steps;
  guint64 metered = us_meter.work;

  self->stack.slots[receive->result] = message;
  self->state.next = us_instruction_next (receive);
  us_machine_interpret (self, n_steps);

  const UsInstruction *end = self->state.next;

  if (self->state.steps > steps)
    {
      us_machine_end_run (self, metered);
      return NULL;
    }

  /* How many messages were looked at must leave no trace: a replay looks at one. */
  self->state.bif_work = bif_work;
  self->state.next = receive;
  return end;
}

/* If @message matches, it takes that step, and may take up to @n_steps in all. */
static inline gboolean
us_machine_take_inline (UsMachine *self, UsTerm message, guint64 n_steps)
{
  const UsInstruction *accept = us_machine_try_message (self, message, n_steps);

  if (accept == NULL || accept->op != US_OP_ACCEPT)
    return accept == NULL;
  us_term_ref (message);
  self->state.next = us_instruction_next (accept);
  us_machine_end_step (self);
  return TRUE;
}
