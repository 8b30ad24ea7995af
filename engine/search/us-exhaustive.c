/* Shards. What is to be tried at a point is found only by the runs below it, so the tree cannot be
 * dealt out beforehand. Instead every shard makes the same *common* runs, those with few deviations
 * that other common runs call for, and they take turns to own what lies below each; among jobs, it
 * goes to the first that is free. Whatever else a shard's own runs call for, it makes itself. So
 * together they miss nothing. */
#include "us-exhaustive.h"
#include "us-sleep.h"

#define COMMON_DEVIATIONS 2

typedef struct
{
  UsTransition transition;
  gboolean is_common;
  gboolean is_tried;
} UsTask;

/* What is to be tried at one point of the path. */
typedef struct
{
  GArray *tasks; /* NULL until it has had one */
  guint n_untried;
  guint n_deviations; /* on the way to it */
  gboolean is_shared; /* every shard tries its common tasks */
  gboolean is_mine;
} UsFork;

struct _UsExhaustive
{
  UsPath *path;
  GArray *forks;
  UsSleepSet asleep;
  gboolean has_begun;
  const UsPlan *retracing; /* while the first run goes its way */

  guint shard;
  guint n_shards;
  guint64 n_common_runs;
  guint n_machines;
  guint64 *last_claimed; /* nullable: by the jobs of this one */

  /* Of the present run. */
  guint n_deviations;
  gboolean is_common;
  gboolean is_mine;
};

#define fork_at(self, i) (&g_array_index ((self)->forks, UsFork, i))
#define task_at(fork, i) (&g_array_index ((fork)->tasks, UsTask, i))

static gboolean
has_task (const UsExhaustive *self, const UsFork *fork, UsTransition transition)
{
  for (guint i = 0; fork->tasks != NULL && i < fork->tasks->len; i++)
    if (us_transition_equal (task_at (fork, i)->transition, transition)
        && (task_at (fork, i)->is_common || !self->is_common))
      return TRUE;
  return FALSE;
}

static void
add_task (UsExhaustive *self, UsFork *fork, UsTransition transition)
{
  UsTask task = { transition, self->is_common };

  if (has_task (self, fork, transition))
    return;
  if (fork->tasks == NULL)
    fork->tasks = g_array_new (FALSE, FALSE, sizeof (UsTask));
  g_array_append_val (fork->tasks, task);
  fork->n_untried++;
}

/* The other side of a race starts with some later point that does not depend on the race's own, or
 * else with its own transition. One such is enough: the race is met again in the runs that follow.
 */
static void
note_race (UsPath *path, const UsPathRace *race, gpointer data)
{
  UsExhaustive *self = data;
  UsFork *fork;
  UsTransition first = us_transition_vary (race->other, 0);
  gboolean is_direct = TRUE;

  if (race->point < path->base)
    return;
  fork = fork_at (self, race->point);
  if (race->point >= path->too_late
      || (path->skips_aftermath && race->point > MAX (path->failure, path->entry_end)))
    {
      path->gaps |= US_GAP_LINGER;
      return;
    }

  /* Any other race starts from variant 0, whose runs call for the others again. */
  if (race->is_variant)
    {
      add_task (self, fork, race->other);
      return;
    }
  for (guint32 i = race->point + 1; i < path->length; i++)
    {
      const UsPathPoint *point = &path->points[i];

      if (point->after_causes > race->point || !us_path_race_needs (path, race, i))
        continue;
      if (has_task (self, fork, us_transition_vary (point->transition, 0)))
        return;
      first = is_direct ? us_transition_vary (point->transition, 0) : first;
      is_direct = FALSE;
    }
  if (is_direct || us_path_allows (path, race))
    add_task (self, fork, first);
}

static void
clear_fork (gpointer fork)
{
  g_clear_pointer (&((UsFork *)fork)->tasks, g_array_unref);
}

UsExhaustive *
us_exhaustive_new (UsPath *path, guint shard, guint n_shards)
{
  UsExhaustive *self = g_new0 (UsExhaustive, 1);

  self->path = path;
  self->forks = g_array_new (FALSE, FALSE, sizeof (UsFork));
  g_array_set_clear_func (self->forks, clear_fork);
  us_sleep_set_init (&self->asleep);
  self->shard = shard;
  self->n_shards = self->n_machines = MAX (n_shards, 1);
  self->is_common = n_shards > 1;
  self->is_mine = shard == 0;
  path->on_race = note_race;
  path->race_data = self;
  return self;
}

void
us_exhaustive_free (UsExhaustive *self)
{
  self->path->on_race = NULL;
  g_array_unref (self->forks);
  us_sleep_set_clear (&self->asleep);
  g_free (self);
}

void
us_exhaustive_share (UsExhaustive *self, UsClaims *claims, guint64 pass)
{
  self->last_claimed = us_claims_find_pass (claims, pass);
  if (self->last_claimed != NULL)
    self->n_machines = self->n_shards / claims->n_jobs;
}

void
us_exhaustive_begin_with (UsExhaustive *self, const UsPlan *plan)
{
  self->retracing = plan;
}

gboolean
us_exhaustive_has_retraced (const UsExhaustive *self)
{
  return self->retracing != NULL
         && (self->path->is_cut || self->path->entry_end != US_NO_POINT
             || self->path->length >= us_plan_get_length (self->retracing));
}

static void
open_fork (UsExhaustive *self)
{
  UsFork *fork;

  while (self->forks->len <= self->path->length)
    g_array_append_val (self->forks, ((UsFork){ 0 }));
  fork = fork_at (self, self->path->length);
  if (fork->tasks != NULL && fork->tasks->len > 0)
    g_array_set_size (fork->tasks, 0);
  fork->n_untried = 0;
  fork->n_deviations = self->n_deviations;
  fork->is_shared = self->is_common && self->n_deviations < COMMON_DEVIATIONS;
  fork->is_mine = self->is_mine;
}

static UsPush
try_candidate (UsExhaustive *self, const UsCandidate *candidate, GError **error)
{
  UsPush result = US_PUSH_IMPOSSIBLE;

  if (!us_sleep_set_contains (&self->asleep, candidate->transition))
    result = us_path_push (self->path, candidate, NULL, error);

  /* It has no such variant. */
  if (result == US_PUSH_DONE
      && self->path->points[self->path->length - 1].transition.variant
             != candidate->transition.variant)
    {
      us_path_pop_to (self->path, self->path->length - 1);
      return US_PUSH_IMPOSSIBLE;
    }

  /* In a shard, common tasks may have come between it and its variant 0. */
  if (result == US_PUSH_DONE && candidate->transition.variant > 0 && self->n_shards > 1)
    us_sleep_set_wake_siblings (&self->asleep, self->path->length - 1);
  if (result == US_PUSH_DONE)
    us_sleep_set_advance (&self->asleep, self->path);
  return result;
}

static UsPush
retrace (UsExhaustive *self, const GArray *candidates, GError **error)
{
  guint64 name = us_plan_get_name (self->retracing, self->path->length);
  UsPush result = US_PUSH_IMPOSSIBLE;

  for (guint i = 0; i < candidates->len && result == US_PUSH_IMPOSSIBLE; i++)
    if (us_path_name (self->path, g_array_index (candidates, UsCandidate, i).transition) == name)
      result = try_candidate (self, &g_array_index (candidates, UsCandidate, i), error);
  return result;
}

static gboolean
is_retracing (const UsExhaustive *self)
{
  return self->retracing != NULL && self->path->length < us_plan_get_length (self->retracing);
}

/* Most of the time the process that moved last can just go on. */
static UsPush
try_next_move (UsExhaustive *self, GError **error)
{
  UsCandidate candidate;

  if (!us_path_find_next_move (self->path, &candidate)
      || (is_retracing (self)
          && us_path_name (self->path, candidate.transition)
                 != us_plan_get_name (self->retracing, self->path->length)))
    return US_PUSH_IMPOSSIBLE;
  open_fork (self);
  return try_candidate (self, &candidate, error);
}

static gint64
rank_by_plan (UsPath *path, const UsCandidate *candidate, gconstpointer plan)
{
  return us_plan_find (plan, us_path_name (path, candidate->transition));
}

static gint64
rank_by_sleep (UsPath *path, const UsCandidate *candidate, gconstpointer asleep)
{
  return us_sleep_set_contains (asleep, candidate->transition);
}

static UsPush
try_first (UsExhaustive *self, const GArray *candidates, GError **error)
{
  UsPush result = US_PUSH_IMPOSSIBLE;

  for (guint i = 0; i < candidates->len && result == US_PUSH_IMPOSSIBLE; i++)
    result = try_candidate (self, &g_array_index (candidates, UsCandidate, i), error);
  return result;
}

static UsPush
try_front (UsExhaustive *self, GError **error)
{
  UsPreference preference = is_retracing (self) ? (UsPreference){ rank_by_plan, self->retracing }
                                                : (UsPreference){ rank_by_sleep, &self->asleep };
  const GArray *candidates = us_path_list_front (self->path, &preference, error);

  if (candidates == NULL)
    return US_PUSH_FAILED;
  open_fork (self);
  return (is_retracing (self) ? retrace : try_first) (self, candidates, error);
}

static UsPush
try_listed (UsExhaustive *self, const GArray *candidates, GError **error)
{
  UsPush result = US_PUSH_IMPOSSIBLE;

  open_fork (self);
  if (is_retracing (self) && (result = retrace (self, candidates, error)) == US_PUSH_IMPOSSIBLE)
    self->retracing = NULL;
  return result == US_PUSH_IMPOSSIBLE ? try_first (self, candidates, error) : result;
}

/* When nothing else is left to do. A fault may use up the allowance, so no race would call for the
 * others. Returns: FALSE if there is none, or else with the @result of trying one. */
static gboolean
try_faults (UsExhaustive *self, UsPush *result, GError **error)
{
  UsPath *path = self->path;
  GArray *faults = g_array_set_size (path->candidates, 0);
  guint32 point = path->length;

  us_path_offer_faults (path);
  if (faults->len == 0)
    return FALSE;
  open_fork (self);
  *result = try_first (self, faults, error);
  for (guint i = 0; *result == US_PUSH_DONE && i < faults->len; i++)
    if (g_array_index (faults, UsCandidate, i).transition.fault
        != path->points[point].transition.fault)
      add_task (self, fork_at (self, point), g_array_index (faults, UsCandidate, i).transition);
  return TRUE;
}

/* Returns: US_PUSH_IMPOSSIBLE if every way on is one that was tried before. */
static UsPush
run_to_end (UsExhaustive *self, GError **error)
{
  for (;;)
    {
      UsPush result = try_next_move (self, error);
      GArray *candidates;
      gboolean is_at_end;

      if (result == US_PUSH_IMPOSSIBLE && us_path_has_front (self->path))
        result = try_front (self, error);
      if (result == US_PUSH_DONE)
        continue;
      candidates =
          result != US_PUSH_FAILED ? us_path_list_candidates (self->path, FALSE, error) : NULL;
      if (candidates == NULL)
        return US_PUSH_FAILED;
      is_at_end = candidates->len == 0;
      if (!is_at_end)
        result = try_listed (self, candidates, error);
      if (result == US_PUSH_IMPOSSIBLE && !try_faults (self, &result, error) && is_at_end)
        return US_PUSH_DONE;
      if (result != US_PUSH_DONE)
        return result;
    }
}

/* Common tasks go first, so that all shards have the same transitions asleep in them. Variants
 * follow their variant 0 at once: while that is asleep, no run calls for them. */
static guint
get_rank (const UsTask *task)
{
  return 2 * task->is_common + (task->transition.variant > 0);
}

static UsTask
take_task (UsFork *fork)
{
  UsTask *next = NULL;

  for (guint i = 0; i < fork->tasks->len; i++)
    if (!task_at (fork, i)->is_tried
        && (next == NULL || get_rank (task_at (fork, i)) > get_rank (next)))
      next = task_at (fork, i);
  g_assert (next != NULL);
  next->is_tried = TRUE;
  fork->n_untried--;
  return *next;
}

/* A transition that is not enabled waits for some signal to be delivered. */
static void
add_substitutes (UsExhaustive *self, UsFork *fork, UsTransition wanted, const GArray *candidates)
{
  for (guint i = 0; i < candidates->len; i++)
    {
      UsTransition transition = g_array_index (candidates, UsCandidate, i).transition;

      if (wanted.kind == US_TRANSITION_NONE || transition.kind == US_TRANSITION_DELIVER
          || transition.kind == wanted.kind)
        add_task (self, fork, transition);
    }
}

static UsPush
try_task (UsExhaustive *self, UsFork *fork, UsTask task, const GArray *candidates, GError **error)
{
  self->is_common = task.is_common && fork->is_shared;
  for (guint i = 0; i < candidates->len; i++)
    {
      UsCandidate candidate = g_array_index (candidates, UsCandidate, i);

      candidate.transition.variant = task.transition.variant;
      if (us_transition_equal (candidate.transition, task.transition))
        return try_candidate (self, &candidate, error);
    }
  add_substitutes (self, fork, task.transition, candidates);
  return US_PUSH_IMPOSSIBLE;
}

static gboolean
claim_common_run (UsExhaustive *self)
{
  return ++self->n_common_runs % self->n_machines == self->shard % self->n_machines
         && (self->last_claimed == NULL || us_claim (self->last_claimed, self->n_common_runs));
}

/* Pops back to the latest point that has something left to try, and does that instead. */
static UsPush
deviate (UsExhaustive *self, GError **error)
{
  self->retracing = NULL;
  for (guint32 point = self->path->length; point-- > self->path->base && !self->path->is_paused;)
    {
      UsFork *fork = fork_at (self, point);
      UsPush result = US_PUSH_IMPOSSIBLE;
      const GArray *candidates;

      if (fork->n_untried == 0 || (!fork->is_shared && !fork->is_mine))
        continue;
      us_sleep_set_retire (&self->asleep, self->path, point);
      us_path_pop_to (self->path, point);
      candidates = us_path_list_candidates (self->path, FALSE, error);
      if (candidates == NULL)
        return US_PUSH_FAILED;
      us_path_offer_faults (self->path);
      while (fork->n_untried > 0 && result == US_PUSH_IMPOSSIBLE)
        result = try_task (self, fork, take_task (fork), candidates, error);
      if (result == US_PUSH_IMPOSSIBLE)
        continue;

      self->n_deviations = fork->n_deviations + 1;
      self->is_mine = !self->is_common || claim_common_run (self);
      return result;
    }
  return US_PUSH_IMPOSSIBLE;
}

gboolean
us_exhaustive_next (UsExhaustive *self, GError **error)
{
  for (;;)
    {
      UsPush result;

      if (self->has_begun && deviate (self, error) != US_PUSH_DONE)
        return FALSE;
      self->has_begun = TRUE;
      result = run_to_end (self, error);
      if (result == US_PUSH_FAILED || self->path->is_paused)
        return FALSE;
      us_sleep_set_report_wakers (&self->asleep, self->path);
      if (result == US_PUSH_DONE && self->is_mine)
        return TRUE;
    }
}
