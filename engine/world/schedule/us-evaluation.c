#include "us-evaluation.h"
#include "us-commit.h"
#include "us-error.h"
#include "us-machines.h"
#include "us-output.h"
#include "us-setups.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

#define STEPS_AT_ONCE 100000

/* What BIFs may process, for each step that an expression is allowed. */
#define WORK_PER_STEP 10

/* What an expression prints may take one part in so many of the budget: a reply copies it. */
#define OUTPUT_SHARE 16

static gboolean
only_reads (const UsAction *action)
{
  for (guint i = 0; i < action->touches->len; i++)
    if (g_array_index (action->touches, UsCellAccess, i).mode != US_ACCESS_READ)
      return FALSE;
  return !action->is_message && action->signals->len == 0 && !action->waits
         && action->kind != US_KIND_WAKE
         && (action->finish == NULL || action->kind == US_KIND_OUTPUT);
}

static gboolean
refuse_memory (GError **error)
{
  g_set_error_literal (error, US_ERROR, US_ERROR_MEMORY,
                       _ ("The expression needs too much memory."));
  return FALSE;
}

/* Returns: what an earlier evaluation read at this input; else it decides nothing. */
static UsChoice
take_answer (UsEvaluation *evaluation, const UsStop *stop)
{
  UsTerm answer;

  if (evaluation->answers == US_NONE || !us_is_cons (evaluation->answers)
      || ((const UsEffect *)stop->bif->effect)->kind != US_KIND_INPUT)
    return (UsChoice){ 0 };
  answer = us_head (evaluation->answers);
  evaluation->answers = us_tail (evaluation->answers);
  if (!us_is_tuple_of (answer, 2))
    return (UsChoice){ 0 };
  return (UsChoice){ .raises = us_tuple_get (answer, 0) == US_TRUE,
                     .result = us_tuple_get (answer, 1) };
}

static UsAction *
work_out (UsWorld *self, UsProcess *process, const UsStop *stop, UsEvaluation *evaluation)
{
  UsChoice choice = take_answer (evaluation, stop);
  UsAction *action;

  self->recorded.repeats_evaluation = evaluation->answers != US_NONE;
  action = us_world_work_out_call (self, process, stop, &choice);
  self->recorded.repeats_evaluation = FALSE;
  action->choice = NULL;
  if (((const UsEffect *)stop->bif->effect)->kind == US_KIND_INPUT && action->value != US_NONE)
    us_list_builder_add (&evaluation->inputs,
                         US_TUPLE (us_boolean ((action->flags & US_EVENT_RAISED) != 0),
                                   us_term_ref (action->value)));
  return action;
}

/* One of Unsend's own primitives goes by the function of OTP that it is a part of. */
static gboolean
refuse_change (const UsMachine *machine, const UsBif *bif, GError **error)
{
  UsFrame frame = us_machine_get_top_frame (machine);
  const UsFunction *called = NULL;

  while (g_str_has_prefix (bif->module, "unsend") && frame.site->function->module->library)
    {
      called = frame.site->function;
      if (!us_machine_get_caller (machine, &frame))
        break;
    }
  g_set_error (error, US_ERROR, US_ERROR_REFUSED,
               _ ("%s:%s/%u would change the run, so it cannot be evaluated."),
               called != NULL ? us_atom_name (called->module->name) : bif->module,
               called != NULL ? us_atom_name (called->name) : bif->name,
               called != NULL ? called->arity : bif->arity);
  return FALSE;
}

static gboolean
answer (UsWorld *self, UsProcess *process, UsMachine *machine, const UsStop *stop,
        UsEvaluation *evaluation, GError **error)
{
  UsAction *action = work_out (self, process, stop, evaluation);

  us_action_abandon (action);
  if (action->lacks_memory)
    return refuse_memory (error);
  if (action->refusal != NULL)
    {
      g_set_error_literal (error, US_ERROR, US_ERROR_UNSUPPORTED, action->refusal);
      return FALSE;
    }
  if (!only_reads (action))
    return refuse_change (machine, stop->bif, error);
  if (action->kind == US_KIND_OUTPUT && evaluation->output != NULL)
    {
      us_chardata_append (evaluation->output, us_output_get_text (action->detail));
      if (evaluation->output->len > self->budget / OUTPUT_SHARE)
        return refuse_memory (error);
    }
  if (action->kind == US_KIND_LOOKUP)
    us_machine_dispatch (machine, action->value);
  else if (action->flags & US_EVENT_RAISED)
    us_machine_raise (machine, us_term_steal (&action->value));
  else
    us_machine_answer (machine, us_term_steal (&action->value));
  return TRUE;
}

static gboolean
go_on (UsWorld *self, UsProcess *process, UsMachine *machine, const UsStop *stop,
       UsEvaluation *evaluation, GError **error)
{
  switch (stop->status)
    {
    case US_MACHINE_EFFECT:
      if (stop->bif->intercepted)
        {
          us_machine_decline (machine);
          return TRUE;
        }
      return answer (self, process, machine, stop, evaluation, error);
    case US_MACHINE_LOAD:
      return us_world_ensure_loaded (self, stop->module, error);
    case US_MACHINE_RECEIVE:
      g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED,
                           _ ("A receive would change the run, so it cannot be evaluated."));
      return FALSE;
    case US_MACHINE_UNSUPPORTED:
      g_set_error_literal (error, US_ERROR, US_ERROR_UNSUPPORTED, stop->message);
      return FALSE;
    default:
      return TRUE;
    }
}

UsTerm
us_world_evaluate (UsWorld *self, UsProcess *process, UsTerm start, guint64 max_steps,
                   UsEvaluation *evaluation, GError **error)
{
  g_autoptr (UsMachine) machine = us_world_start_machine (self, process->pid, start);
  gsize ceiling;

  us_machine_copy_dictionary (machine, us_world_sync (self, process));
  us_machine_inherit_uses (machine, us_machine_get_uses (process->machine));
  ceiling = us_term_live_bytes () + self->budget / 2;
  while (us_machine_get_steps (machine) < max_steps
         && us_machine_get_work (machine) / WORK_PER_STEP < max_steps)
    {
      const UsStop *stop = us_machine_run_within (
          machine, MIN (max_steps, us_machine_get_steps (machine) + STEPS_AT_ONCE), ceiling);

      if (stop->status == US_MACHINE_FINISHED)
        return US_TUPLE (US_ATOM ("ok"), us_term_ref (stop->value));
      if (stop->status == US_MACHINE_CRASHED)
        return US_TUPLE (stop->class, us_term_ref (stop->value), us_term_ref (stop->stack));
      if (stop->status == US_MACHINE_MEMORY || us_term_live_bytes () > ceiling)
        {
          refuse_memory (error);
          return US_NONE;
        }
      if (!go_on (self, process, machine, stop, evaluation, error))
        return US_NONE;
    }
  g_set_error_literal (error, US_ERROR, US_ERROR_LIMIT, _ ("The expression takes too long."));
  return US_NONE;
}
