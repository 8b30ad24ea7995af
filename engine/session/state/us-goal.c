#include "us-goal.h"

#include "us-explore.h"
#include "us-goal-check.h"
#include "us-run.h"
#include "us-saving.h"
#include "us-search-state.h"

#include <glib/gi18n-lib.h>

/* A run that the time limit stops counts as endless if it took so many times as long as all the
 * runs before it. */
#define ENDLESS_RATIO 9

/* Of a plain run that never ends, so many steps are shown. */
#define ENDLESS_STEPS 100000

/* Keeping the position at which a long computation was cut takes so many times as long as it did.
 */
#define CAPTURE_COST 5

typedef struct
{
  const UsGoal *goal;
  UsSession *session;
  UsTimeLimit *limit;
  gboolean is_out_of_time;
  gboolean has_plain_ended;
  gint64 last_end; /* the time that was used when a run last ended */
  UsGoalResult *result;
} Judge;

void
us_goal_result_clear (UsGoalResult *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->failure, json_object_unref);
  g_clear_pointer (&self->why, g_free);
}

/* Returns: (nullable): the first check that @run fails. */
static const UsCheck *
find_broken (const UsGoal *goal, const UsCheckedRun *run)
{
  g_auto (UsIds) faults = { 0 };

  if (goal->is_about_program)
    us_world_list_injected (run->world, &faults);
  for (guint i = 0; i < goal->checks->len; i++)
    {
      const UsCheck *check = goal->checks->pdata[i];

      if ((faults.length == 0 || check->fault_kinds != 0) && !us_check_holds (check, run))
        return check;
    }
  return NULL;
}

/* A goal about the run */

static gboolean
has_edit (UsWorld *world)
{
  const UsHistory *history = us_world_get_history (world);

  for (UsEventId id = 0; id < history->n_events; id++)
    if (us_history_event (history, id)->kind == US_KIND_EDIT
        && us_event_is_done (us_history_event (history, id)))
      return TRUE;
  return FALSE;
}

static gboolean
asks_for_verdict (const UsGoal *goal)
{
  for (guint i = 0; i < goal->checks->len; i++)
    {
      const UsCheck *check = goal->checks->pdata[i];

      if (check->kind == US_CHECK_CRASHED || check->kind == US_CHECK_DEADLOCKED)
        return TRUE;
    }
  return FALSE;
}

static void
judge_run (const Judge *self, const UsLesson *lesson)
{
  UsCheckedRun run = { self->session, self->session->world };

  if (asks_for_verdict (self->goal))
    run.failure = us_world_find_failure (run.world, FALSE);
  if (find_broken (self->goal, &run) != NULL)
    return;
  self->result->is_met = lesson->allows_edits || !has_edit (run.world);
  if (!self->result->is_met)
    self->result->text = g_strdup (
        _ ("This run has a value that was typed in, so it does not count. Undo the edit."));
}

/* A goal about the program */

static gboolean
beat (gpointer data)
{
  Judge *self = data;
  const UsProgress *progress = &self->session->progress;

  self->is_out_of_time = self->limit != NULL && us_time_limit_is_over (self->limit);
  return !self->is_out_of_time && progress->func (progress->data);
}

static JsonObject *
capture_plain_start (UsProgram *program)
{
  g_autoptr (UsWorld) world = us_program_restart_world (program);
  UsRun run = { .steps = ENDLESS_STEPS };

  while (us_world_run (world, &run, NULL) == US_STOP_SLICE)
    continue;
  return us_saving_capture_world (world, NULL);
}

/* Returns: (transfer full) (nullable) */
static JsonObject *
capture_endless (const Judge *self, UsWorld *world)
{
  if (!self->has_plain_ended)
    return capture_plain_start (self->session->program);
  if (world == NULL
      || (self->limit != NULL
          && us_time_limit_get_left (self->limit)
                 < CAPTURE_COST * (us_time_limit_get_used (self->limit) - self->last_end)))
    return NULL;
  return us_saving_capture_world (world, NULL);
}

static gboolean
judge_ending (UsWorld *world, const UsFailure *failure, gboolean has_ended, gpointer data)
{
  Judge *self = data;
  const UsCheckedRun run = { self->session, world, *failure };
  UsGoalResult *result = self->result;

  if (!has_ended
      && (self->is_out_of_time || self->session->client.is_paused (self->session->client.data)))
    return FALSE;
  if (!has_ended)
    {
      result->text =
          failure->verdict == US_VERDICT_CRASH
              ? us_check_describe_failure (&(UsCheck){ US_CHECK_SAFE }, &run)
              : g_strdup (_ ("In some run it never ends, or goes on too long to follow."));
      result->failure = capture_endless (self, world);
      return FALSE;
    }
  self->has_plain_ended = TRUE;
  if (self->limit != NULL)
    self->last_end = us_time_limit_get_used (self->limit);
  if ((result->broken = find_broken (self->goal, &run)) == NULL)
    return TRUE;
  result->text = us_check_describe_failure (result->broken, &run);
  result->failure = us_saving_capture_world (world, NULL);
  return FALSE;
}

/* Random runs may repeat one another, so only those of the exhaustive search count.
 * Returns: (transfer full) (nullable): a finding. */
static char *
find_too_few_runs (const UsGoal *goal, const UsExploration *exploration)
{
  gulong n = exploration->n_runs;

  for (guint i = 0; i < goal->checks->len; i++)
    {
      const UsCheck *check = goal->checks->pdata[i];

      if (check->kind != US_CHECK_RUNS || (gint64)n >= check->times)
        continue;
      if (exploration->gaps & US_GAP_STOPPED)
        return g_strdup_printf (
            _ ("Only %'lu of the %'ld different runs that it must have could be "
               "tried."),
            n, (glong)check->times);
      return g_strdup_printf (
          ngettext ("It has only %'lu run, not at least %'ld: too little happens at the same time.",
                    "It has only %'lu different runs, not at least %'ld: too little happens at the "
                    "same time.",
                    n),
          n, (glong)check->times);
    }
  return NULL;
}

static char *
describe_success (const UsGoalResult *result)
{
  gulong n = result->n_runs;

  if (result->is_complete)
    return g_strdup_printf (
        ngettext ("It holds in the %'lu run that there is.", "It holds in all %'lu runs.", n), n);
  return g_strdup_printf (ngettext ("It holds in the %'lu run that was tried; there are more.",
                                    "It holds in the %'lu runs that were tried; there are more.",
                                    n),
                          n);
}

/* Unless the time runs out first, the budget counts runs, so a mark is the same on every machine.
 */
static gboolean
judge_program (Judge *self, const UsLesson *lesson, GError **error)
{
  UsSearch search = us_session_get_search (self->session);
  UsGoalResult *result = self->result;
  g_auto (UsExploration) exploration = {
    .all = TRUE, .max_runs = lesson->max_runs, .observe = judge_ending, .observe_data = self
  };

  search.race_timeouts = US_DEFAULT_RACE_TIMEOUTS;
  search.delayed_delivery = lesson->delayed_delivery;
  for (guint i = 0; i < self->goal->checks->len; i++)
    search.fault_kinds |= ((const UsCheck *)self->goal->checks->pdata[i])->fault_kinds;
  search.faults = search.fault_kinds != 0;
  search.progress = (UsProgress){ beat, self };
  if ((search.faults > 0 && !us_session_check_faults (self->session, error))
      || !us_explore (&exploration, &search, error))
    return FALSE;
  if (self->session->client.is_paused (self->session->client.data))
    return us_refuse_paused (error);
  result->n_runs = exploration.n_runs + exploration.n_random_runs;
  result->is_complete = exploration.gaps == 0;
  if (result->text == NULL && self->is_out_of_time
      && us_time_limit_get_used (self->limit) - self->last_end > ENDLESS_RATIO * self->last_end)
    {
      result->text = g_strdup (_ ("In some run it never ends, or not within the time limit."));
      result->failure = capture_endless (self, NULL);
    }
  if (result->text == NULL)
    result->text = find_too_few_runs (self->goal, &exploration);
  result->is_met = result->text == NULL;
  if (result->is_met)
    result->text = describe_success (result);
  return TRUE;
}

gboolean
us_goal_judge (const UsLesson *lesson, const UsGoal *goal, UsSession *session, UsTimeLimit *limit,
               UsGoalResult *result, GError **error)
{
  Judge self = { goal, session, limit, .result = result };

  *result = (UsGoalResult){ 0 };
  for (guint i = 0; i < goal->checks->len; i++)
    {
      const UsCheck *check = goal->checks->pdata[i];

      if (!us_check_compile (check, session, error))
        return us_lesson_blame (lesson, &check->subject, error);
    }
  if (goal->is_about_program)
    return judge_program (&self, lesson, error);
  judge_run (&self, lesson);
  return TRUE;
}
