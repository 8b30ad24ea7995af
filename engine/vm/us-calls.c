/* Calls whose callee is not yet known to the instruction: the first call from each place, calls by
 * computed names, external funs and apply. */

#include "us-list.h"
#include "us-machine-private.h"

#include <string.h>

typedef enum
{
  TARGET_FUNCTION,
  TARGET_BIF,
  TARGET_NOT_LOADED,
  TARGET_UNDEFINED,
  TARGET_BAD_FUN,
  TARGET_BAD_NAME,
  TARGET_BAD_APPLY, /* @args are those of erlang:apply */
} TargetKind;

/* What a call comes to. All is borrowed. */
typedef struct
{
  UsFunction *function;
  const UsBif *bif;
  UsEntry *entry;
  UsTerm fun;
  guint n_args;
  UsTerm args[US_MAX_ARITY + 2];
} Target;

static UsEntry *
find_entry (UsMachine *self, UsTerm module, UsTerm name, guint arity)
{
  UsInstruction *call = (UsInstruction *)self->state.next;
  gboolean caches = call->op != US_OP_CALL_REMOTE;
  UsEntry *entry = call->detail.entry;

  if (!caches || entry == NULL || entry->module != module || entry->name != name
      || entry->arity != arity)
    entry = us_code_get_entry (self->state.code, module, name, arity);
  if (caches)
    call->detail.entry = entry;
  return entry;
}

static TargetKind
find_exported (UsCode *code, UsEntry *entry, Target *target)
{
  target->function = entry->function;
  if (target->function != NULL)
    return TARGET_FUNCTION;
  if (us_code_is_missing (code, entry->module))
    return TARGET_UNDEFINED;

  const UsModule *module = us_code_find_module (code, entry->module);

  if (module == NULL)
    return TARGET_NOT_LOADED;
  target->function = us_module_find_function (module, entry->name, entry->arity);
  if (target->function == NULL || !target->function->exported)
    return TARGET_UNDEFINED;

  /* A module whose on_load fails goes missing, so calls to it are looked up each time. */
  if (module->on_load == NULL)
    entry->function = target->function;
  return TARGET_FUNCTION;
}

/* Turns the arguments of erlang:apply into the call that they describe. */
static gboolean
unpack_apply (UsMachine *self, Target *target)
{
  g_assert (target->n_args >= 2);

  UsTerm list = target->args[target->n_args - 1];
  gssize length = us_list_length (list);

  if (length < 0 || length > US_MAX_ARITY)
    return FALSE;
  target->entry = NULL;
  if (target->n_args == 2)
    target->fun = target->args[0];
  else if (us_is_atom (target->args[0]) && us_is_atom (target->args[1]))
    target->entry = find_entry (self, target->args[0], target->args[1], length);
  else
    return FALSE;

  target->n_args = 0;
  US_FOR_EACH (item, list)
    target->args[target->n_args++] = item;
  return TRUE;
}

/* Follows @target's entry, or else its fun. */
static TargetKind
follow (UsMachine *self, Target *target)
{
  for (;;)
    {
      if (target->entry == NULL)
        {
          if (!us_is_fun (target->fun) || us_fun (target->fun)->arity != target->n_args)
            return TARGET_BAD_FUN;

          const UsFun *fun = us_fun (target->fun);

          target->function = (UsFunction *)fun->code;
          if (target->function != NULL)
            return TARGET_FUNCTION;
          target->entry = find_entry (self, fun->module, fun->name, fun->arity);
        }

      UsEntry *entry = target->entry;
      gboolean intercepts = entry->interception != NULL && !self->state.declined;

      target->bif = intercepts ? entry->interception : entry->bif;
      if (target->bif != NULL)
        return TARGET_BIF;
      if (!entry->applies)
        return find_exported (self->state.code, entry, target);
      if (!unpack_apply (self, target))
        return TARGET_BAD_APPLY;
    }
}

static TargetKind
resolve_dynamic (UsMachine *self, Target *target)
{
  g_assert (target->n_args >= 2);
  target->n_args -= 2;

  UsTerm module = target->args[target->n_args];
  UsTerm name = target->args[target->n_args + 1];

  if (!us_is_atom (module) || !us_is_atom (name))
    return TARGET_BAD_NAME;
  target->entry = find_entry (self, module, name, target->n_args);
  return follow (self, target);
}

static TargetKind
resolve (UsMachine *self, Target *target)
{
  const UsInstruction *call = self->state.next;

  us_instruction_read (call, self->stack.slots, target->args);
  target->n_args = call->n_operands;
  target->entry = NULL;
  target->fun = US_NONE;
  switch (call->op)
    {
    case US_OP_CALL_LOCAL:
      target->function = call->detail.function;
      return TARGET_FUNCTION;
    case US_OP_CALL_REMOTE:
      target->entry = call->detail.entry;
      return follow (self, target);
    case US_OP_CALL_FUN:
      g_assert (target->n_args >= 1);
      target->fun = target->args[--target->n_args];
      return follow (self, target);
    default:
      return resolve_dynamic (self, target);
    }
}

/* Lets a call that always has this callee go straight there from now on. */
static void
remember_callee (UsInstruction *call, UsFunction *callee)
{
  if (call->op == US_OP_CALL_LOCAL
      || (call->op == US_OP_CALL_REMOTE && call->detail.entry->function == callee
          && call->detail.entry->interception == NULL))
    {
      us_instruction_set_op (call, call->is_tail ? US_OP_TAIL_CALL : US_OP_CALL, TRUE);
      call->detail.function = callee;
    }
}

static UsOutcome
enter (UsMachine *self, Target *target)
{
  UsInstruction *call = (UsInstruction *)self->state.next;
  UsFunction *callee = target->function;
  UsStack *stack = &self->stack;
  g_autoptr (GError) error = NULL;

  if (callee->instructions == NULL && !callee->module->compile (callee, &error))
    {
      self->stop.message = g_intern_string (error->message);
      return us_machine_stop (self, US_MACHINE_UNSUPPORTED);
    }
  remember_callee (call, callee);

  if (callee->parent != NULL)
    target->args[target->n_args++] = target->fun;
  for (guint i = 0; i < target->n_args; i++)
    us_term_ref (target->args[i]);
  us_instruction_consume (call, stack->slots);

  if (call->is_tail)
    us_slots_release (stack->slots, call->site->kept, NULL);
  else
    {
      stack->slots = us_slots_above (stack->slots, call);
      stack->slots[-1] = (UsTerm)call;
      stack->depth++;
    }
  us_stack_reserve (stack, callee->n_slots);
  memcpy (stack->slots, target->args, target->n_args * sizeof (UsTerm));
  self->state.next = callee->instructions;
  return US_OUTCOME_GO_ON;
}

static UsOutcome
stop_for_effect (UsMachine *self, const Target *target)
{
  guint first = self->state.next->site->function->n_slots;

  us_stack_reserve (&self->stack, (gsize)first + target->n_args);
  memcpy (self->stack.slots + first, target->args, target->n_args * sizeof (UsTerm));
  self->stop.bif = target->bif;
  self->stop.args = self->stack.slots + first;
  return us_machine_stop (self, US_MACHINE_EFFECT);
}

static UsOutcome
fail_bad_fun (UsMachine *self, const Target *target)
{
  UsTerm fun = us_term_ref (target->fun);

  if (!us_is_fun (fun))
    return us_machine_fail (self, US_TUPLE (US_ATOM ("badfun"), fun));
  return us_machine_fail (
      self, US_TUPLE (US_ATOM ("badarity"),
                      US_TUPLE (fun, us_list_from_array (target->n_args, target->args))));
}

static UsOutcome
fail_bad_apply (UsMachine *self, guint arity, const UsTerm *args)
{
  return us_machine_fail_call (self, &(UsCall){ self, .reason = US_ATOM ("badarg") },
                               &(UsBif){ "erlang", "apply", arity }, args);
}

/* @args: the arguments, then the module and the name. */
static UsOutcome
fail_bad_name (UsMachine *self, guint n_args, const UsTerm *args)
{
  g_auto (UsTerm) list = us_list_from_array (n_args, args);

  return fail_bad_apply (self, 3, (UsTerm[]){ args[n_args], args[n_args + 1], list });
}

static UsOutcome
make_call (UsMachine *self)
{
  Target target;

  switch (resolve (self, &target))
    {
    case TARGET_FUNCTION:
      return enter (self, &target);
    case TARGET_BIF:
      return target.bif->pure != NULL ? us_machine_call_bif (self, target.bif, target.args)
                                      : stop_for_effect (self, &target);
    case TARGET_NOT_LOADED:
      self->stop.module = target.entry->module;
      return us_machine_stop (self, US_MACHINE_LOAD);
    case TARGET_UNDEFINED:
      return us_machine_fail_undefined (self, target.entry, target.args);
    case TARGET_BAD_FUN:
      return fail_bad_fun (self, &target);
    case TARGET_BAD_NAME:
      return fail_bad_name (self, target.n_args, target.args);
    default:
      return fail_bad_apply (self, target.n_args, target.args);
    }
}

UsOutcome
us_machine_call (UsMachine *self)
{
  UsOutcome outcome = make_call (self);

  if (outcome != US_OUTCOME_STOP)
    self->state.declined = FALSE;
  return outcome;
}

void
us_machine_stop_at_call (UsMachine *self)
{
  Target target;

  if (resolve (self, &target) == TARGET_BIF && target.bif->pure == NULL)
    stop_for_effect (self, &target);
}
