#include "us-recorded-calls.h"
#include "us-commit.h"
#include "us-compare.h"
#include "us-list.h"
#include "us-machines.h"
#include "us-map.h"

#include <glib/gi18n-lib.h>

static UsTerm
refuse_unanswered (UsAction *action, const UsTerm *args)
{
  const UsBif *bif = action->bif;

  return us_action_refuse (action, _ ("The recording has no result for this call of %s:%s/%u."),
                           bif->module, bif->name, bif->arity);
}

void
us_world_intercept (UsCode *code, UsTerm module, UsTerm name, guint arity)
{
  static const UsEffect effect = { US_KIND_INPUT, refuse_unanswered };

  us_code_intercept (code, module, name, arity, &effect);
}

UsEventId
us_world_adopt (UsWorld *self, UsProcess *parent, guint32 number, UsTerm start)
{
  guint32 site = us_world_get_stop (self, parent)->site;
  UsAction *action = us_world_begin_action (self, parent, US_KIND_SPAWN, NULL);

  action->flags |= US_EVENT_STEPLESS;
  action->site = site;
  action->child = us_process_new (parent->node, number, start, self->console->pid);
  action->value = action->child->pid;
  us_action_touch (action, &parent->node->population, US_ACCESS_WRITE_PART, US_NONE);
  parent->machine_done++;
  return us_action_commit (action);
}

static UsTerm
describe_call (UsAction *self, const UsTerm *args)
{
  return us_cons (us_atom (self->bif->name), us_list_from_array (self->bif->arity, args));
}

UsTerm
us_action_recall_input (UsAction *self, UsTerm call)
{
  if (us_action_is_outside (self) || us_action_repeats_evaluation (self)
      || us_sandbox_is_sealed (us_world_get_sandbox (self->world)))
    return us_map_get (self->world->recorded.setup_inputs, call);
  return US_NONE;
}

void
us_action_keep_input (UsAction *self, UsTerm call, UsTerm result)
{
  UsRecordedState *recorded = &self->world->recorded;

  if ((us_action_is_outside (self) || recorded->keeps_inputs)
      && us_map_get (recorded->setup_inputs, call) != result)
    us_term_replace (&recorded->setup_inputs, us_map_put (recorded->setup_inputs, call, result));
}

gboolean
us_action_repeats_evaluation (UsAction *self)
{
  return self->world->recorded.repeats_evaluation;
}

UsTerm
us_action_read_input (UsAction *self, UsEffectFunc read, const UsTerm *args)
{
  g_auto (UsTerm) call = describe_call (self, args);
  UsTerm result;

  /* A stored run has the answer already. */
  if (self->choice != NULL && self->choice->result != US_NONE)
    return us_term_ref (self->choice->result);
  result = us_term_ref (us_action_recall_input (self, call));
  if (result == US_NONE && (result = read (self, args)) != US_NONE)
    us_action_keep_input (self, call, result);
  return result;
}

UsTerm
us_action_read_files (UsAction *self, UsEffectFunc read, const UsTerm *args)
{
  if (us_action_repeats_evaluation (self))
    return us_action_refuse (self, _ ("The saved session does not hold that file."));
  return us_action_read_input (self, read, args);
}
