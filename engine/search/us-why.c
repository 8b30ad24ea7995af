/* Each race of the run is reversed alone. If none changes the outcome, any run with another one is
 * looked for. Then the races that go the other way in that are reversed one by one until the
 * outcome changes, and those that turn out not to be needed are left out. */
#include "us-why.h"
#include "us-error.h"
#include "us-events.h"
#include "us-exhaustive.h"
#include "us-plain-run.h"
#include "us-sampling.h"
#include "us-variants.h"
#include "us-why-query.h"

#include <glib/gi18n-lib.h>

#define MAX_REASONS 50
#define MAX_REVERSALS 100

/* Single races */

/* Whether the run on the path only is a longer way to that of a reason: it ends alike, and that
 * reason's race goes the other way in it too. @indices: the race of each reason */
static gboolean
repeats_reason (UsWhyQuery *self, const GArray *indices)
{
  g_autoptr (UsPlan) plan = us_plan_new (self->path);

  for (guint i = 0; i < indices->len; i++)
    {
      UsWorld *world = g_array_index (self->explanation->reasons, UsReason, i).world;
      UsWhyQuestion ending;

      if (!us_races_is_reversed (stage_at (self, 0)->races, g_array_index (indices, guint, i),
                                 plan))
        continue;
      us_why_question_init (&ending, world, US_NO_EVENT);
      if (us_why_question_compare (&ending, self->path->world, TRUE) != US_OUTCOME_OTHER
          && us_why_query_has_failure (self, world)
                 == us_why_query_has_failure (self, self->path->world))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_tick (UsWorld *world, const UsRace *race)
{
  return race->kind == US_RACE_VARIANT
         && us_world_get_variation (world, race->event) == US_VARIATION_CLOCK;
}

/* One other random number that mends the run is as good as the next, and so is one tick. */
static gboolean
has_answer_for (const UsWhyQuery *self, const UsRace *race)
{
  const GArray *reasons = self->explanation->reasons;
  UsWorld *world = stage_at (self, 0)->world;

  for (guint i = 0; race->kind == US_RACE_VARIANT && i < reasons->len; i++)
    {
      const UsReason *reason = &g_array_index (reasons, UsReason, i);
      const UsRace *named = &g_array_index (reason->reversals, UsReversal, 0).race;

      if (named->kind == US_RACE_VARIANT
          && (named->event == race->event || (is_tick (world, named) && is_tick (world, race)))
          && !us_why_query_has_failure (self, reason->world))
        return TRUE;
    }
  return FALSE;
}

/* Lower comes first. For a run that fails, another failure is a poor answer, and so are, for any
 * run, a race in one of OTP's own processes and the pace of an exit, which no program decides. */
static int
rank_reason (const UsWhyQuery *self, const UsReason *reason)
{
  const UsReversal *first = &g_array_index (reason->reversals, UsReversal, 0);
  const UsEvent *event = us_event_get (first->world, first->race.event);

  if (first->race.kind == US_RACE_FAULT)
    return -1;
  return 2
             * (us_why_query_has_failure (self, stage_at (self, 0)->world)
                && us_why_query_has_failure (self, reason->world))
         + (us_event_is_system (first->world, event)
            || (first->race.kind == US_RACE_VARIANT && event->kind == US_KIND_EXIT));
}

static int
compare_reasons (gconstpointer a, gconstpointer b, gpointer self)
{
  return rank_reason (self, a) - rank_reason (self, b);
}

/* The faults that were injected, and then from the outcome backwards: the last race that could have
 * changed it is the likeliest bug, and the earlier ones only set the scene for it. */
static gboolean
find_single_reasons (UsWhyQuery *self, GError **error)
{
  const UsRaces *races = stage_at (self, 0)->races;
  GArray *reasons = self->explanation->reasons;
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint));
  g_auto (UsIds) order = { 0 };

  for (guint i = 0; i < us_races_count (races); i++)
    if (us_races_get (races, i)->kind == US_RACE_FAULT)
      us_ids_append (&order, i);
  for (guint i = us_races_count (races); i-- > 0;)
    if (us_races_get (races, i)->kind != US_RACE_FAULT)
      us_ids_append (&order, i);
  for (guint k = 0; k < order.length && reasons->len < MAX_REASONS && us_why_query_has_time (self);
       k++)
    {
      guint i = order.items[k];

      /* An event of the rest of the run is not found, and counts as the latest. */
      if (us_races_find_named (self->asked, us_races_get_name (races, i).event)
              > self->question.event
          || has_answer_for (self, us_races_get (races, i))
          || us_why_query_reverse (self, i) != US_REVERSAL_CHANGES_OUTCOME
          || repeats_reason (self, indices))
        continue;
      if (!us_why_query_add_reason (self, error))
        return FALSE;
      g_array_append_val (indices, i);
    }
  g_array_sort_with_data (reasons, compare_reasons, self);
  return TRUE;
}

/* Narrowing down */

/* Reverses the races in which the last stage differs from self->other, the earliest first.
 * Returns: whether the outcome has changed. */
static gboolean
approach_other (UsWhyQuery *self)
{
  guint index = 0;

  while (us_why_query_has_time (self) && self->stages->len <= MAX_REVERSALS
         && (index = us_races_find_reversed (last_stage (self)->races, self->other, index))
                != G_MAXUINT)
    {
      UsReversalResult result = us_why_query_reverse (self, index);

      if (result == US_REVERSAL_CHANGES_OUTCOME)
        return TRUE;
      index = result == US_REVERSAL_KEEPS_OUTCOME && us_why_query_add_stage (self) ? 0 : index + 1;
    }
  return FALSE;
}

static guint
find_race (const UsRaces *races, UsRaceName name)
{
  for (guint i = 0; i < us_races_count (races); i++)
    if (us_races_get_name (races, i).event == name.event
        && us_races_get_name (races, i).other == name.other)
      return i;
  return G_MAXUINT;
}

/* Reverses @names in turn, but the one at @left_out and those that are then no races.
 * Returns: whether the outcome has changed. */
static gboolean
reverse_named (UsWhyQuery *self, const GArray *names, guint left_out)
{
  us_why_query_keep_stages (self, 1);
  for (guint i = 0; i < names->len && !self->path->is_paused; i++)
    {
      guint index = find_race (last_stage (self)->races, g_array_index (names, UsRaceName, i));
      UsReversalResult result = i != left_out && index != G_MAXUINT
                                    ? us_why_query_reverse (self, index)
                                    : US_REVERSAL_FAILED;

      if (result == US_REVERSAL_CHANGES_OUTCOME)
        return TRUE;
      if (result == US_REVERSAL_KEEPS_OUTCOME && !us_why_query_add_stage (self))
        break;
    }
  return FALSE;
}

/* Makes the stages the one reason, and leaves the names of their races in @names. */
static gboolean
replace_reason (UsWhyQuery *self, GArray *names, GError **error)
{
  g_array_set_size (self->explanation->reasons, 0);
  g_array_set_size (names, 0);
  for (guint i = 0; i < self->stages->len; i++)
    {
      UsRaceName name = us_races_get_name (stage_at (self, i)->races, stage_at (self, i)->index);

      g_array_append_val (names, name);
    }
  return us_why_query_add_reason (self, error);
}

static gboolean
narrow_down (UsWhyQuery *self, GError **error)
{
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (UsRaceName));
  UsReason unexplained = { 0 };

  if (approach_other (self))
    {
      if (!replace_reason (self, names, error))
        return FALSE;
      for (guint i = 0; i + 1 < names->len && us_why_query_has_time (self);)
        if (!reverse_named (self, names, i))
          i++;
        else if (!replace_reason (self, names, error))
          return FALSE;
      return TRUE;
    }
  unexplained.world = us_plan_realize (self->other, self->search, error);
  unexplained.reversals = g_array_new (FALSE, FALSE, sizeof (UsReversal));
  g_array_append_val (self->explanation->reasons, unexplained);
  return unexplained.world != NULL;
}

/* Looking for another outcome */

static UsPath *
create_path (UsWhyQuery *self)
{
  UsPath *path = us_path_new (&self->timed_search, NULL);

  if (path == NULL)
    return NULL;
  us_path_allow_for (path, us_plan_get_length (us_races_get_plan (self->asked)));
  path->expects_hang = self->path->expects_hang;
  return path;
}

static UsPlan *
try_plain_run (UsWhyQuery *self)
{
  g_auto (UsPlainRun) run = { 0 };
  g_autoptr (UsPath) path = NULL;
  g_autoptr (UsPlan) plan = NULL;

  if (!us_plain_run_make (&run, &self->timed_search, FALSE, NULL) || run.is_cut || run.is_paused
      || !us_why_query_world_differs (self, run.world, TRUE))
    return NULL;
  plan = us_plan_read (run.world, TRUE, &self->timed_search);
  path = plan != NULL ? create_path (self) : NULL;
  return path != NULL && us_path_follow (path, &(UsGuide){ plan }, NULL)
                 && us_why_query_path_differs (self, path)
             ? us_plan_new (path)
             : NULL;
}

/* From the run asked about, so that what it finds is near that. */
static UsPlan *
search_all (UsWhyQuery *self)
{
  g_autoptr (UsPath) path = create_path (self);
  g_autoptr (UsExhaustive) runs = path != NULL ? us_exhaustive_new (path, 0, 0) : NULL;
  g_autoptr (GError) error = NULL;

  if (runs != NULL)
    us_exhaustive_begin_with (runs, us_races_get_plan (stage_at (self, 0)->races));
  while (runs != NULL && us_exhaustive_next (runs, &error))
    if (us_why_query_path_differs (self, path))
      return us_plan_new (path);
  if (path == NULL || path->is_paused || error != NULL)
    self->explanation->gaps |= US_GAP_STOPPED;
  if (path != NULL)
    self->explanation->gaps |= path->gaps;
  return NULL;
}

static UsPlan *
search_at_random (UsWhyQuery *self)
{
  g_autoptr (UsPath) path = create_path (self);
  g_autoptr (GRand) random = g_rand_new_with_seed (0);

  while (path != NULL && !path->is_paused && us_path_sample (path, random, NULL))
    if (us_why_query_path_differs (self, path))
      return us_plan_new (path);
  return NULL;
}

/* Gives @way a third of the time that is left. */
static void
look_for_other (UsWhyQuery *self, UsPlan *(*way) (UsWhyQuery *))
{
  gint64 deadline = self->deadline;

  if (self->other != NULL || !us_why_query_has_time (self))
    return;
  self->deadline -= (deadline - g_get_monotonic_time ()) / 3 * 2;
  self->other = way (self);
  self->deadline = deadline;
}

static gboolean
find_joint_reason (UsWhyQuery *self, GError **error)
{
  look_for_other (self, try_plain_run);
  look_for_other (self, search_all);
  if (self->explanation->gaps & US_GAP_STOPPED)
    look_for_other (self, search_at_random);
  return self->other == NULL || narrow_down (self, error);
}

static gboolean
only_trade_failures (const UsWhyQuery *self)
{
  const GArray *reasons = self->explanation->reasons;

  for (guint i = 0; i < reasons->len; i++)
    if (!us_why_query_has_failure (self, g_array_index (reasons, UsReason, i).world))
      return FALSE;
  return us_why_query_has_failure (self, stage_at (self, 0)->world);
}

/* Puts first the races that lead to a run without a failure, if it finds such. */
static gboolean
add_passing_reason (UsWhyQuery *self, GError **error)
{
  UsExplanation *explanation = self->explanation;
  UsGaps gaps = explanation->gaps;
  gsize n_others;
  g_autofree UsReason *others = g_array_steal (explanation->reasons, &n_others);
  gboolean is_done;

  self->must_pass = TRUE;
  us_why_query_keep_stages (self, 1);
  g_clear_pointer (&self->other, us_plan_free);
  is_done = find_joint_reason (self, error);
  if (explanation->reasons->len > 0
      && g_array_index (explanation->reasons, UsReason, 0).reversals->len == 0)
    g_array_set_size (explanation->reasons, 0);
  g_array_append_vals (explanation->reasons, others, n_others);
  explanation->gaps = gaps;
  return is_done;
}

static gboolean
find_reasons (UsWhyQuery *self, GError **error)
{
  if (!find_single_reasons (self, error))
    return FALSE;
  if (self->explanation->reasons->len == 0 && !find_joint_reason (self, error))
    return FALSE;
  return self->explanation->reasons->len == 0 || !only_trade_failures (self)
         || add_passing_reason (self, error);
}

/* A run that Explore opens ends at its failure, before the other sides of some of its races. */
static gboolean
add_first_stage (UsWhyQuery *self, UsWorld *world, GError **error)
{
  UsStage stage = { world };
  const UsPlan *plan;

  if ((self->asked = us_races_find (world, self->search, error)) == NULL)
    return FALSE;
  if (us_races_get_horizon (self->asked) != US_NO_EVENT)
    {
      g_set_error_literal (error, US_ERROR, US_ERROR_LIMIT, _ ("This run is too long to search."));
      return FALSE;
    }
  plan = us_races_get_plan (self->asked);
  if (!us_path_repeat (self->path, plan, NULL, error))
    return FALSE;

  /* What comes after the outcome may need more than Unsend, or a saved session, has. */
  if (!us_path_follow (self->path, &(UsGuide){ 0 }, NULL))
    us_path_pop_to (self->path, us_plan_get_length (plan));
  if (us_why_question_compare (&self->question, self->path->world, !self->path->is_cut)
      != US_OUTCOME_SAME)
    {
      g_set_error_literal (
          error, US_ERROR, US_ERROR_MISMATCH,
          _ ("This run cannot be made again to the same outcome: it is not finished, "
             "or it depends on an edit or on something from outside the program."));
      return FALSE;
    }
  self->path->expects_hang =
      self->path->is_cut && us_path_judge (self->path).verdict == US_VERDICT_DEADLOCK;
  if (self->path->length > us_plan_get_length (plan) && !self->path->is_cut)
    {
      if ((stage.world = us_why_realize (self->path, self->search, error)) == NULL)
        return FALSE;
      g_ptr_array_add (self->explanation->worlds, stage.world);
    }
  if ((stage.races = us_races_find (stage.world, self->search, error)) == NULL)
    return FALSE;
  g_array_append_val (self->stages, stage);
  return TRUE;
}

static void
clear_reason (gpointer data)
{
  UsReason *reason = data;

  g_array_unref (reason->reversals);
  g_clear_pointer (&reason->world, us_world_free);
}

gboolean
us_explain (UsExplanation *self, UsWorld *world, UsEventId event, const UsSearch *search,
            gint64 max_time, GError **error)
{
  UsSearch adapted = us_search_adapt (search, world);
  g_auto (UsWhyQuery) query = { self,
                                &adapted,
                                adapted,
                                g_get_monotonic_time () + max_time,
                                .wanted = US_OUTCOME_OTHER,
                                .stages = g_array_new (FALSE, FALSE, sizeof (UsStage)) };

  *self = (UsExplanation){ g_array_new (FALSE, FALSE, sizeof (UsReason)) };
  g_array_set_clear_func (self->reasons, clear_reason);
  self->worlds = g_ptr_array_new_with_free_func ((GDestroyNotify)us_world_free);
  query.timed_search.progress = (UsProgress){ us_why_query_on_progress, &query };
  us_why_question_init (&query.question, world, event);
  query.path = us_path_new (&query.timed_search, error);
  if (query.path == NULL || !add_first_stage (&query, world, error)
      || !find_reasons (&query, error))
    return FALSE;
  if (self->reasons->len > 0 || !query.has_seen_similar)
    return TRUE;

  /* It is not the same in every schedule, though none that was tried gets past that line. */
  query.wanted = US_OUTCOME_SIMILAR;
  return find_reasons (&query, error);
}

void
us_explanation_clear (UsExplanation *self)
{
  g_clear_pointer (&self->reasons, g_array_unref);
  g_clear_pointer (&self->worlds, g_ptr_array_unref);
}
