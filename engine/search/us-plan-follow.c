/* Taking a path along a plan. */
#include "us-compare.h"
#include "us-deadline.h"
#include "us-decisions.h"
#include "us-linkage.h"
#include "us-plan-private.h"
#include "us-recorded.h"
#include "us-test-report.h"

static const UsDecision *
find_decision (UsPath *path, const UsGuide *guide, const UsCandidate *candidate)
{
  guint64 name;

  if (guide->plan == NULL || (guide->only_faults && candidate->priority != US_PRIORITY_FAULT))
    return NULL;
  name = us_path_name (path, candidate->transition);
  return g_hash_table_lookup (guide->plan->by_name, &name);
}

static gboolean
is_same_call (UsPath *path, UsProcess *process, UsTerm call)
{
  const UsStop *stop =
      us_machine_run (us_world_get_machine (path->world, process), process->track.step);

  if (stop->status != US_MACHINE_EFFECT || us_tuple_size (call) != 2 + stop->bif->arity
      || !g_str_equal (us_atom_name (us_tuple_get (call, 1)), stop->bif->name))
    return FALSE;
  for (guint i = 0; i < stop->bif->arity; i++)
    if (!us_equal (us_tuple_get (call, 2 + i), stop->args[i]))
      return FALSE;
  return TRUE;
}

/* A timer's time is replaced only by a time, and only what the world would not give anyway. */
static gboolean
needs_substitute (UsPath *path, UsProcess *process, const UsDecision *decision)
{
  UsForecast forecast;

  return us_world_forecast (path->world, process, &forecast, NULL)
         && forecast.kind == decision->kind && !us_is_atom (forecast.value)
         && !us_equal (forecast.value, decision->choice.result);
}

/* The process may be about to do something else than it did at this point of the plan. */
static UsChoice
get_choice (UsPath *path, const UsGuide *guide, UsTransition transition, const UsDecision *decision)
{
  UsChoice choice = decision->choice;
  UsProcess *process = NULL;

  /* The system's messages are not shown by number, and its numbers are not reserved. */
  choice.numbered &= guide->keeps_numbers
                     && (choice.number < US_SYSTEM_BASE
                         || ((decision->kind == US_KIND_SPAWN || decision->kind == US_KIND_FAULT)
                             && us_world_find_process (path->world, choice.number) == NULL));
  if (transition.kind != US_TRANSITION_ACT)
    return choice;
  process = us_world_get_process (path->world, transition.subject);
  if (decision->call != US_NONE)
    return is_same_call (path, process, decision->call)
                   && (!choice.substitutes
                       || (guide->repeats && needs_substitute (path, process, decision)))
               ? choice
               : (UsChoice){ 0 };
  if (us_world_advance (path->world, process, process->track.step, NULL) != US_NEXT_ACTION
      || us_world_get_next_kind (path->world, process) != decision->kind)
    return (UsChoice){ 0 };
  return choice;
}

/* The plan's variant, if the process is where it was there. */
static guint32
get_variant (UsPath *path, UsTransition transition, const UsDecision *decision,
             const UsChoice *choice)
{
  UsProcess *process;

  if (decision->variant == 0 || transition.kind != US_TRANSITION_ACT)
    return decision->variant;
  if (decision->call != US_NONE)
    return choice->result != US_NONE ? decision->variant : 0;
  process = us_world_get_process (path->world, transition.subject);
  return us_machine_run (us_world_get_machine (path->world, process), process->track.step)->site
                 == decision->site
             ? decision->variant
             : 0;
}

/* A reading that has lost its race is no lower than the winner's. */
static void
keep_rising (UsPath *path, const UsDecision *decision, UsChoice *choice)
{
  guint32 after = path->variants.after_reading[decision->reading];
  UsTerm last = after > 0 ? us_path_get_event (path, after - 1)->value : US_NONE;

  if (us_is_small (last) && us_is_small (choice->result)
      && us_small_value (choice->result) <= us_small_value (last))
    choice->result = us_small (us_small_value (last) + 1);
}

static UsPush
push (UsPath *path, const UsGuide *guide, const UsCandidate *planned, GError **error)
{
  const UsDecision *decision = find_decision (path, guide, planned);
  UsCandidate candidate = *planned;
  UsChoice choice = { 0 };
  UsPush result;

  if (decision != NULL && !guide->is_loose)
    {
      choice = get_choice (path, guide, candidate.transition, decision);
      candidate.transition.variant = get_variant (path, candidate.transition, decision, &choice);
      if (!guide->repeats)
        keep_rising (path, decision, &choice);
    }
  if (guide->varies && us_path_name (path, candidate.transition) == guide->varied_name)
    {
      candidate.transition.variant = guide->variant;
      choice.result = US_NONE;
    }
  if (guide->keeps_numbers && guide->plan != NULL)
    us_world_reserve_numbers (path->world, guide->plan->next_process, guide->plan->next_message);
  result = us_path_push (path, &candidate, &choice, error);
  if (result == US_PUSH_DONE && choice.substitutes)
    us_world_annotate (path->world, path->points[path->length - 1].event, US_SUBSTITUTED);
  return result;
}

#define NEVER G_MAXINT64

/* Whether the path is the first @length decisions of @plan, in their order. */
static gboolean
has_retraced (const UsPath *path, const UsPlan *plan, gint64 length)
{
  return length == path->length
         && (length == 0 || path->points[length - 1].trail == plan->decisions[length - 1].trail);
}

/* The part of get_priority() that holds for as long as the candidate does. */
static gint64
rank_by_plan (UsPath *path, const UsCandidate *candidate, gconstpointer data)
{
  const UsGuide *guide = data;
  guint32 position = us_plan_find (guide->plan, us_path_name (path, candidate->transition));

  if (position == G_MAXUINT32 || (guide->only != NULL && !guide->only[position])
      || (guide->is_loose && candidate->priority == US_PRIORITY_LATER_MESSAGE))
    return G_MAXUINT32;
  return position;
}

/* In a run that has gone another way, a fault still waits for its time. */
static gboolean
is_early (const UsPath *path, const UsDecision *fault)
{
  if (path->length > 0 && path->points[path->length - 1].time >= fault->time)
    return FALSE;
  for (guint i = 0; i < path->candidates->len; i++)
    {
      const UsCandidate *wait = &g_array_index (path->candidates, UsCandidate, i);

      if (wait->ms >= 0 && wait->deadline <= fault->time)
        return TRUE;
    }
  return FALSE;
}

/* Lower goes first. @place is the candidate's in the search's own order. */
static gint64
get_priority (UsPath *path, const UsGuide *guide, const UsCandidate *candidate, guint place)
{
  const UsDecision *decision = find_decision (path, guide, candidate);
  gint64 position = decision != NULL ? decision - guide->plan->decisions : -1;
  gboolean is_long = candidate->priority == US_PRIORITY_LONG_WAIT;
  gboolean is_wait = candidate->priority >= US_PRIORITY_SHORT_WAIT;

  if (guide->repeats)
    return decision != NULL && (guide->only == NULL || guide->only[position]) ? position : NEVER;
  if (candidate->priority == US_PRIORITY_FAULT)
    return decision == NULL || decision->name == guide->left_out || is_early (path, decision)
               ? NEVER
               : position;

  if (guide->is_loose && candidate->priority == US_PRIORITY_LATER_MESSAGE)
    decision = NULL;

  /* A wait ends early only in a run that has gone just as the plan did. */
  if (decision != NULL
      && (!(guide->is_loose ? is_wait : is_long) || has_retraced (path, guide->plan, position)))
    return position;
  if (is_long || (is_wait && !us_path_lets_time_pass (path, candidate)))
    return NEVER;
  return (gint64)G_MAXUINT32 + place;
}

/* Where the plan was made, a module may not have been shared yet when it was called. If it
 * did not exist either, that call failed without asking the loader. */
static gboolean
was_plain_call (UsPath *path, const UsGuide *guide, const UsCandidate *candidate)
{
  const UsDecision *decision = find_decision (path, guide, candidate);
  UsProcess *process = us_world_get_process (path->world, candidate->transition.subject);
  const UsStop *stop =
      us_machine_run (us_world_get_machine (path->world, process), process->track.step);
  UsForecast forecast;

  return us_stop_is_lookup (stop)
         && (decision == NULL || decision->site != stop->site
             || decision->step != process->track.step)
         && us_world_forecast (path->world, process, &forecast, NULL)
         && (forecast.value == US_LOOKUP_ORDINARY
             || (forecast.value == US_LOOKUP_ABSENT && decision != NULL));
}

static gboolean
may_pass_calls (UsPath *path, const UsGuide *guide)
{
  return guide->repeats && us_code_list_shared (us_world_get_code (path->world))->len > 0;
}

static const GArray *
list_candidates (UsPath *path, const UsGuide *guide, GError **error)
{
  gboolean may_pass = may_pass_calls (path, guide);
  const GArray *all = us_path_list_candidates (path, guide->plan != NULL, error);

  for (guint i = 0; may_pass && all != NULL && i < all->len;)
    {
      const UsCandidate *candidate = &g_array_index (all, UsCandidate, i++);

      if (candidate->transition.kind != US_TRANSITION_ACT
          || !was_plain_call (path, guide, candidate))
        continue;
      us_path_pass_call (path, candidate->transition.subject);
      all = us_path_list_candidates (path, TRUE, error);
      i = 0;
    }
  return all;
}

/* @peeked: (nullable): gets the best in place of its being pushed */
static UsPush
push_best (UsPath *path, const UsGuide *guide, const GArray *candidates, UsTransition *peeked,
           GError **error)
{
  gint64 tried = -1;

  if (candidates != NULL && guide->plan != NULL && path->faults.length < guide->plan->n_faults)
    us_path_add_fault_candidates (path, guide->plan->fault_kinds);
  while (candidates != NULL)
    {
      const UsCandidate *best = NULL;
      gint64 lowest = NEVER;
      UsPush result;

      for (guint i = 0; i < candidates->len; i++)
        {
          gint64 priority =
              get_priority (path, guide, &g_array_index (candidates, UsCandidate, i), i);

          if (priority > tried && priority < lowest)
            {
              best = &g_array_index (candidates, UsCandidate, i);
              lowest = priority;
            }
        }
      if (best != NULL && peeked != NULL)
        {
          *peeked = best->transition;
          return US_PUSH_DONE;
        }
      result = best != NULL ? push (path, guide, best, error) : US_PUSH_IMPOSSIBLE;
      if (best == NULL || result != US_PUSH_IMPOSSIBLE)
        return result;
      tried = lowest;
    }
  return US_PUSH_FAILED;
}

static UsPush
push_or_peek (UsPath *path, const UsGuide *guide, UsTransition *peeked, GError **error)
{
  static const UsGuide unguided;
  UsPreference preference = { guide->plan != NULL && !guide->only_faults ? rank_by_plan : NULL,
                              guide, guide->plan != NULL };
  UsPush result = US_PUSH_IMPOSSIBLE;

  if (guide->ends_at_failure && path->failure != US_NO_POINT)
    return US_PUSH_IMPOSSIBLE;

  /* The turns of a run without a fault say nothing of what follows one. */
  if (guide->is_loose && path->faults.length > 0)
    return push_or_peek (path, &unguided, peeked, error);
  if (us_path_has_front (path) && !may_pass_calls (path, guide))
    result = push_best (path, guide, us_path_list_front (path, &preference, error), peeked, error);
  if (result == US_PUSH_IMPOSSIBLE)
    result = push_best (path, guide, list_candidates (path, guide, error), peeked, error);
  return result;
}

UsPush
us_path_push_guided (UsPath *path, const UsGuide *guide, GError **error)
{
  return push_or_peek (path, guide, NULL, error);
}

UsTransition
us_path_peek_guided (UsPath *path, const UsGuide *guide, GError **error)
{
  UsTransition peeked = { US_TRANSITION_NONE };

  push_or_peek (path, guide, &peeked, error);
  return peeked;
}

gboolean
us_path_follow_fixtures (UsPath *path, const UsPlan *plain, GError **error)
{
  UsPush result;

  us_path_forget_front (path);
  do
    result = us_path_push_guided (path, &(UsGuide){ plain }, error);
  while (result == US_PUSH_DONE
         && !us_event_begins_search (us_path_get_event (path, path->length - 1)));
  us_path_forget_front (path);
  path->base = path->length;
  path->n_pushes = 0;
  path->assumptions = 0;
  path->gaps &= US_GAP_LONG_RUN;
  return result != US_PUSH_FAILED;
}

gboolean
us_path_follow (UsPath *path, const UsGuide *guide, GError **error)
{
  UsPush result;

  us_path_forget_front (path);
  do
    result = us_path_push_guided (path, guide, error);
  while (result == US_PUSH_DONE);
  return result != US_PUSH_FAILED;
}

/* Returns: (nullable): the signal that the call named @name waits for. */
static const UsSignal *
find_awaited (UsPath *path, guint64 name)
{
  UsForecast forecast;

  for (guint32 i = 0; i < us_world_get_n_processes (path->world); i++)
    {
      UsProcess *process = us_world_get_process (path->world, i);

      if (!process->dropped && us_path_name (path, us_transition_act (process)) == name
          && us_world_advance (path->world, process, process->track.step, NULL) == US_NEXT_ACTION
          && us_world_forecast (path->world, process, &forecast, NULL) && forecast.waits)
        return us_world_get_signal (path->world, forecast.awaited);
    }
  return NULL;
}

static gboolean
leads_to (UsPath *path, UsTransition transition, const UsSignal *awaited)
{
  const UsSignal *signal = transition.kind == US_TRANSITION_DELIVER
                               ? us_world_get_signal (path->world, transition.subject)
                               : NULL;

  return signal != NULL && awaited != NULL && signal->from == awaited->from
         && signal->to == awaited->to;
}

UsPush
us_path_push_named (UsPath *path, const UsGuide *guide, guint64 name, GError **error)
{
  const GArray *candidates = us_path_list_candidates (path, TRUE, error);
  const UsSignal *signal = find_awaited (path, name);
  const UsCandidate *awaited = NULL;
  UsPush result;

  if (candidates == NULL)
    return US_PUSH_FAILED;
  if (guide->only_faults)
    us_path_add_fault_candidates (path, guide->plan->fault_kinds);
  for (guint i = 0; i < candidates->len; i++)
    {
      const UsCandidate *candidate = &g_array_index (candidates, UsCandidate, i);

      if (us_path_name (path, candidate->transition) == name)
        return push (path, guide, candidate, error);
      if (leads_to (path, candidate->transition, signal))
        awaited = candidate;
    }
  result = awaited != NULL ? push (path, guide, awaited, error) : US_PUSH_IMPOSSIBLE;
  return result == US_PUSH_DONE ? us_path_push_named (path, guide, name, error) : result;
}

UsPush
us_path_repeat_next (UsPath *path, const UsGuide *guide, guint32 next, GError **error)
{
  UsCandidate candidate;
  UsPush result = US_PUSH_IMPOSSIBLE;

  if (next < guide->plan->length && us_path_find_next_move (path, &candidate)
      && us_path_name (path, candidate.transition) == guide->plan->decisions[next].name
      && !(may_pass_calls (path, guide) && candidate.transition.kind == US_TRANSITION_ACT
           && was_plain_call (path, guide, &candidate)))
    result = push (path, guide, &candidate, error);
  return result == US_PUSH_IMPOSSIBLE ? us_path_push_guided (path, guide, error) : result;
}
