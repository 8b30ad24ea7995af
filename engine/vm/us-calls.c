/* Calls whose callee is not yet known to the instruction: the first call from each place, calls by
 * computed names, external funs and apply. */

#include "us-list.h"
#include "us-machine-private.h"

#include <string.h>

typedef enum
{
  TARGET_FUNCTION,
  TARGET_BIF,
  TARGET_LOOKUP, /* the world has to say which code it is */
  TARGET_NOT_LOADED,
  TARGET_UNDEFINED,
  TARGET_ABSENT, /* not loaded in this run, and for the code loader to load */
  TARGET_PURGED_FUN,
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
  UsTerm found; /* what the world's lookup gave, or US_NONE */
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

static gboolean
needs_lookup (const UsMachine *self, const Target *target)
{
  return target->found == US_NONE && !(self->state.declined & US_DECLINED_LOOKUP);
}

static gboolean
is_watched_locally (const UsFunction *function)
{
  const UsLinkage *linkage = function->module->linkage;

  return linkage != NULL && linkage->shares_local_calls && function->parent == NULL;
}

/* A process that is in a module cannot outlive that module's purge. */
static TargetKind
follow_closure (UsMachine *self, const Target *target)
{
  const UsModule *module = target->function->module;

  if (target->found == US_LOOKUP_PURGED)
    return TARGET_PURGED_FUN;
  return module->is_shared
                 && (module != self->state.next->site->function->module
                     || is_watched_locally (target->function))
                 && needs_lookup (self, target)
             ? TARGET_LOOKUP
             : TARGET_FUNCTION;
}

static TargetKind
follow_version (UsCode *code, Target *target)
{
  const UsEntry *entry = target->entry;
  const UsModule *module = us_code_find_version (code, entry->module, target->found);

  target->function = us_module_find_function (module, entry->name, entry->arity);
  return target->function != NULL && target->function->exported ? TARGET_FUNCTION
                                                                : TARGET_UNDEFINED;
}

static TargetKind
follow_name (UsMachine *self, Target *target)
{
  UsEntry *entry = target->entry;

  if (entry->linkage->is_shared && needs_lookup (self, target)
      && !us_is_patched_bif (entry->module, entry->name, entry->arity))
    return TARGET_LOOKUP;
  if (target->found == US_LOOKUP_ABSENT)
    return TARGET_ABSENT;
  if (target->found != US_NONE && target->found != US_LOOKUP_ORDINARY)
    return follow_version (self->state.code, target);
  return entry->bif != NULL ? TARGET_BIF : find_exported (self->state.code, entry, target);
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
            return follow_closure (self, target);
          target->entry = find_entry (self, fun->module, fun->name, fun->arity);
        }

      UsEntry *entry = target->entry;
      gboolean intercepts =
          entry->interception != NULL && !(self->state.declined & US_DECLINED_INTERCEPTION);

      target->bif = intercepts ? entry->interception : entry->bif;
      if (target->bif != NULL && !target->bif->replaceable)
        return TARGET_BIF;
      if (G_UNLIKELY (entry->linkage == NULL))
        entry->linkage = us_code_get_linkage (self->state.code, entry->module);
      if (!entry->applies)
        return follow_name (self, target);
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
      return is_watched_locally (target->function) && needs_lookup (self, target) ? TARGET_LOOKUP
                                                                                  : TARGET_FUNCTION;
    case US_OP_CALL_MODULE:
      target->function = call->detail.function;
      us_machine_note_call (self, target->function->module->linkage);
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
  if (call->op == US_OP_CALL_LOCAL)
    us_linkage_link_local (call->detail.function->module->linkage, call);
  else if (call->op == US_OP_CALL_REMOTE && call->detail.entry->function == callee
           && call->detail.entry->interception == NULL && !callee->module->is_shared)
    us_linkage_link (callee->module->linkage, call, callee);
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
stop_for_lookup (UsMachine *self, Target *target)
{
  const UsEntry *entry = target->entry;

  target->args[2] = us_small (target->n_args);
  target->args[1] = entry != NULL ? entry->name : target->fun ?: target->function->name;
  target->args[0] = entry != NULL ? entry->module : target->function->module->name;
  target->n_args = 3;
  target->bif = us_code_get_lookup (self->state.code);
  return stop_for_effect (self, target);
}

static UsOutcome
enter_loader (UsMachine *self, Target *target)
{
  g_auto (UsTerm) args = us_list_from_array (target->n_args, target->args);

  target->function = us_module_find_function (
      us_code_find_module (self->state.code, US_CODE_LOADER), US_ATOM ("load_and_call"), 3);
  target->args[0] = target->entry->module;
  target->args[1] = target->entry->name;
  target->args[2] = args;
  target->n_args = 3;
  return enter (self, target);
}

static UsOutcome
enter_tracer (UsMachine *self, Target *target, UsTerm data)
{
  g_auto (UsTerm) args = us_list_from_array (target->n_args, target->args);
  g_auto (UsTerm) callee = us_function_make_fun (target->function);

  target->function = us_module_find_function (
      us_code_find_module (self->state.code, US_CALL_TRACER), US_ATOM ("call"), 3);
  target->args[0] = data;
  target->args[1] = callee;
  target->args[2] = args;
  target->n_args = 3;
  return enter (self, target);
}

/* Even a call of a function that is not there loads its module. */
static void
note_module (UsMachine *self, const Target *target)
{
  const UsLinkage *linkage = target->entry != NULL ? target->entry->linkage : NULL;

  if (linkage != NULL && !linkage->is_resident && !us_machine_has_called (self, linkage)
      && (target->found != US_NONE || !us_code_is_missing (self->state.code, linkage->name)))
    us_machine_note_call (self, linkage);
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
make_call (UsMachine *self, UsTerm found)
{
  gboolean is_traced = us_is_record (found, US_LOOKUP_TRACED, 3);
  Target target;

  target.found = is_traced ? us_tuple_get (found, 1) : found;
  switch (resolve (self, &target))
    {
    case TARGET_FUNCTION:
      note_module (self, &target);
      return is_traced ? enter_tracer (self, &target, us_tuple_get (found, 2))
                       : enter (self, &target);
    case TARGET_LOOKUP:
      return stop_for_lookup (self, &target);
    case TARGET_ABSENT:
      return enter_loader (self, &target);
    case TARGET_PURGED_FUN:
      return us_machine_fail (self, US_TUPLE (US_ATOM ("badfun"), us_term_ref (target.fun)));
    case TARGET_BIF:
      return target.bif->pure != NULL ? us_machine_call_bif (self, target.bif, target.args)
                                      : stop_for_effect (self, &target);
    case TARGET_NOT_LOADED:
      self->stop.module = target.entry->module;
      return us_machine_stop (self, US_MACHINE_LOAD);
    case TARGET_UNDEFINED:
      note_module (self, &target);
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
  UsOutcome outcome = make_call (self, US_NONE);

  if (outcome != US_OUTCOME_STOP)
    self->state.declined = 0;
  return outcome;
}

void
us_machine_call_found (UsMachine *self, UsTerm found)
{
  UsOutcome outcome = make_call (self, found);

  g_assert (outcome != US_OUTCOME_STOP);
}

void
us_machine_stop_at_call (UsMachine *self)
{
  Target target;

  TargetKind kind;

  target.found = US_NONE;
  kind = resolve (self, &target);
  if (kind == TARGET_LOOKUP)
    stop_for_lookup (self, &target);
  else if (kind == TARGET_BIF && target.bif->pure == NULL)
    stop_for_effect (self, &target);
}

const UsFunction *
us_machine_get_local_callee (const UsMachine *self)
{
  return self->state.next->op == US_OP_CALL_LOCAL ? self->state.next->detail.function : NULL;
}
