/* A machine's life: starting, running, the answers to its stops, and snapshots. */

#include "us-list.h"
#include "us-machine-inline.h"
#include "us-meter.h"

#include <string.h>

struct _UsSnapshot
{
  UsMachineState state;
  UsCaller frozen;
  guint depth;
  guint n_slots;
  UsTerm slots[]; /* of the top frame */
};

static void
copy_state (UsMachineState *copy, const UsMachineState *state)
{
  *copy = *state;
  us_term_ref (state->dictionary);
  us_term_ref (state->edited);
  us_term_ref (state->crash);
  us_term_ref (state->raised);
  us_term_ref (state->uses);
  us_term_ref (state->first_uses);
}

static void
clear_state (UsMachineState *state)
{
  us_term_unref (state->dictionary);
  us_term_unref (state->edited);
  us_term_unref (state->crash);
  us_term_unref (state->raised);
  us_term_unref (state->uses);
  us_term_unref (state->first_uses);
}

/* @fun, @args: (transfer full) */
static void
start (UsMachine *self, UsTerm fun, UsTerm args)
{
  const UsFunction *starter = us_code_get_starter (self->state.code);

  us_stack_init (&self->stack, starter->n_slots, NULL, 1);
  self->stack.slots[0] = fun;
  self->stack.slots[1] = args;
  self->state.next = starter->instructions;
  self->at_site = TRUE;
}

static UsMachine *
machine_alloc (void)
{
  UsMachine *self = g_new (UsMachine, 1);

  self->at_site = TRUE;
  self->stop = (UsStop){ US_MACHINE_LIMIT };
  self->tracer = NULL;
  self->watch = NULL;
  self->watched_step = 0;
  return self;
}

UsMachine *
us_machine_new (UsCode *code, UsTerm pid, UsTerm fun, UsTerm args)
{
  UsMachine *self = machine_alloc ();

  self->state =
      (UsMachineState){ .code = code, .pid = pid, .edited = US_NIL, .first_uses = US_NIL };
  start (self, us_term_ref (fun), us_term_ref (args));
  return self;
}

static UsTerm
make_external_fun (UsTerm module, UsTerm name, UsTerm args)
{
  return us_external_fun_new (module, name, us_list_length (args));
}

UsMachine *
us_machine_new_mfa (UsCode *code, UsTerm pid, UsTerm module, UsTerm name, UsTerm args)
{
  g_auto (UsTerm) fun = make_external_fun (module, name, args);

  return us_machine_new (code, pid, fun, args);
}

/* Returns: the slots that the top frame owns. */
static const UsOwned *
settle (UsMachine *self)
{
  if (!self->at_site)
    us_machine_interpret (self, 0);
  return self->state.next->site->owned;
}

void
us_machine_free (UsMachine *self)
{
  us_stack_clear (&self->stack, settle (self));
  clear_state (&self->state);
  g_free (self);
}

/* Running */

static gboolean
watch_objects (UsMachine *self)
{
  if (self->watched_step == self->state.steps + 1)
    return FALSE;
  self->watched_step = self->state.steps + 1;

  /* The watch may run other machines, whose steps are not this one's to ration. */
  gsize ceiling = us_meter.ceiling;
  gboolean objects;

  us_meter.ceiling = 0;
  objects = self->watch (self, self->state.next->site, self->watch_data);
  us_meter.ceiling = ceiling;
  return objects;
}

static void
run_watched (UsMachine *self, guint64 step_limit)
{
  guint64 work_limit = self->state.bif_work + US_BIF_WORK_PER_RUN;

  for (us_machine_run_plainly (self, 0);; us_machine_run_plainly (self, 1))
    {
      UsMachineStatus status = self->stop.status;

      if (status >= US_MACHINE_LOAD)
        return;
      if (status == US_MACHINE_LIMIT
          && (self->state.steps >= step_limit || self->state.bif_work > work_limit))
        return;
      if (watch_objects (self))
        self->stop.status = US_MACHINE_WATCH;
      if (self->stop.status != US_MACHINE_LIMIT)
        return;
    }
}

const UsStop *
us_machine_run (UsMachine *self, guint64 step_limit)
{
  if (G_UNLIKELY (self->watch != NULL))
    run_watched (self, step_limit);
  else if (self->stop.status != US_MACHINE_RECEIVE) /* else it has been woken, and still waits */
    us_machine_run_plainly (self, step_limit - MIN (step_limit, self->state.steps));
  return &self->stop;
}

const UsStop *
us_machine_run_within (UsMachine *self, guint64 step_limit, gsize ceiling)
{
  us_meter.ceiling = MAX (ceiling, 1);
  us_machine_run (self, step_limit);
  us_meter.ceiling = 0;
  us_meter.refused = FALSE;
  return &self->stop;
}

void
us_machine_set_watch (UsMachine *self, UsWatchFunc watch, gpointer data)
{
  self->watch = watch;
  self->watch_data = data;
}

void
us_machine_set_tracer (UsMachine *self, UsTracer *tracer)
{
  self->tracer = tracer;
}

guint64
us_machine_get_steps (const UsMachine *self)
{
  return self->state.steps;
}

UsTerm
us_machine_get_raised (const UsMachine *self)
{
  return self->state.raised_at == self->state.steps && self->state.steps > 0 ? self->state.raised
                                                                             : US_NONE;
}

gboolean
us_machine_has_crashed (const UsMachine *self)
{
  return self->state.crash != US_NONE;
}

guint64
us_machine_get_work (const UsMachine *self)
{
  return us_machine_get_work_inline (self);
}

UsTerm
us_machine_find_awaited_reference (const UsMachine *self, guint64 *step)
{
  const UsInstruction *receive = self->state.next;

  for (guint i = 1; i < receive->n_operands; i++)
    {
      UsTerm term = us_operand_read (self->stack.slots, receive->operands[i]);

      if (us_is_reference (term) && us_reference (term)->creator == self->state.pid)
        {
          gboolean is_last = us_reference (term)->serial + 1 == self->state.n_references;

          *step = is_last ? self->state.reference_step : 0;
          return term;
        }
    }
  return US_NONE;
}

/* Completing the world's steps */

void
us_machine_answer (UsMachine *self, UsTerm value)
{
  us_machine_answer_inline (self, value);
}

void
us_machine_raise (UsMachine *self, UsTerm reason)
{
  us_machine_raise_as (self, US_ATOM ("error"), reason);
}

void
us_machine_raise_as (UsMachine *self, UsTerm class, UsTerm reason)
{
  UsCall call = { self, .reason = reason, .class = class };

  us_machine_fail_call (self, &call, self->stop.bif, self->stop.args);
  us_machine_end_step (self);
}

void
us_machine_decline (UsMachine *self)
{
  g_assert (self->stop.status == US_MACHINE_EFFECT);
  self->state.declined |=
      self->stop.bif->intercepted ? US_DECLINED_INTERCEPTION : US_DECLINED_LOOKUP;
}

void
us_machine_dispatch (UsMachine *self, UsTerm found)
{
  us_machine_call_found (self, found);
  us_machine_end_step (self);
}

UsMachine *
us_stop_get_machine (const UsStop *stop)
{
  return (UsMachine *)((const char *)stop - G_STRUCT_OFFSET (UsMachine, stop));
}

void
us_machine_restart (UsMachine *self, UsTerm module, UsTerm name, UsTerm args)
{
  UsTerm fun = make_external_fun (module, name, args);

  us_term_ref (args);
  us_stack_clear (&self->stack, self->state.next->site->owned);
  us_machine_end_step (self);
  start (self, fun, args);
}

gboolean
us_machine_take (UsMachine *self, UsTerm message)
{
  return us_machine_take_inline (self, message, 0);
}

gboolean
us_machine_matches (UsMachine *self, UsTerm message)
{
  const UsInstruction *end = us_machine_try_message (self, message, 0);

  if (end->op == US_OP_ACCEPT)
    us_slots_release (self->stack.slots, end->owned, self->state.next->site->owned);
  return end->op == US_OP_ACCEPT;
}

void
us_machine_time_out (UsMachine *self)
{
  const UsInstruction *receive = self->state.next;

  if (us_timeout_is_valid (us_operand_read (self->stack.slots, receive->operands[0])))
    self->state.next = receive->target;
  else
    us_machine_fail (self, US_ATOM ("timeout_value"));
  us_machine_end_step (self);
}

/* Snapshots */

UsSnapshot *
us_machine_snapshot (UsMachine *self)
{
  const UsOwned *owned = settle (self);
  guint n_slots = self->state.next->site->function->n_slots;
  UsSnapshot *snapshot = g_malloc (sizeof *snapshot + n_slots * sizeof (UsTerm));

  if (self->stop.status == US_MACHINE_EFFECT)
    {
      /* The stop lends the arguments, which are above the frame and must move with it. */
      gsize first = self->stop.args - self->stack.slots;

      us_stack_freeze (&self->stack, MAX (n_slots, first + self->stop.bif->arity));
      self->stop.args = self->stack.slots + first;
    }
  else
    us_stack_freeze (&self->stack, n_slots);

  copy_state (&snapshot->state, &self->state);
  snapshot->frozen = self->stack.frozen;
  snapshot->depth = self->stack.depth;
  snapshot->n_slots = n_slots;
  memcpy (snapshot->slots, self->stack.slots, n_slots * sizeof (UsTerm));
  us_slots_ref (snapshot->slots, owned);
  us_chunk_ref (snapshot->frozen.chunk);
  return snapshot;
}

UsMachine *
us_snapshot_restore (const UsSnapshot *self)
{
  UsMachine *machine = machine_alloc ();

  copy_state (&machine->state, &self->state);
  us_stack_init (&machine->stack, self->n_slots, &self->frozen, self->depth);
  memcpy (machine->stack.slots, self->slots, self->n_slots * sizeof (UsTerm));
  us_slots_ref (self->slots, self->state.next->site->owned);
  return machine;
}

guint64
us_snapshot_get_steps (const UsSnapshot *self)
{
  return self->state.steps;
}

guint64
us_snapshot_get_work (const UsSnapshot *self)
{
  return self->state.steps + self->state.bif_work;
}

gsize
us_snapshot_get_size (const UsSnapshot *self)
{
  return sizeof *self + self->n_slots * sizeof (UsTerm);
}

void
us_snapshot_free (UsSnapshot *self)
{
  us_slots_release (self->slots, self->state.next->site->owned, NULL);
  us_chunk_unref (self->frozen.chunk);
  clear_state (&self->state);
  g_free (self);
}
