/* Making the run that shows a kind of failure, and checking that it is the one that was found. */
#include "us-error.h"
#include "us-explore.h"
#include "us-fingerprint.h"
#include "us-move.h"
#include "us-plain-run.h"
#include "us-plan.h"
#include "us-shrink.h"

#include <glib/gi18n-lib.h>

void
us_example_clear (UsExample *self)
{
  g_clear_pointer (&self->world, us_world_free);
  g_clear_pointer (&self->deviations, g_array_unref);
  g_clear_pointer (&self->stalls, g_array_unref);
}

static UsWorld *
repeat_plain_run (const UsExploration *exploration, UsSearch search, GError **error)
{
  g_auto (UsPlainRun) run = { 0 };
  g_autoptr (GError) unsupported = NULL;

  /* It may have been stopped anywhere, even by something that Unsend cannot do. */
  search.max_steps = exploration->plain_steps + 1;
  if (!us_plain_run_make (&run, &search, FALSE, &unsupported) && run.world == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&unsupported));
      return NULL;
    }
  if (us_world_get_history (run.world)->n_events > exploration->plain_events)
    us_world_truncate (run.world, exploration->plain_events);
  if (us_fingerprint_check (exploration->plain_fingerprint, run.world, TRUE, error))
    return g_steal_pointer (&run.world);
  g_prefix_error (error, "%s ", _ ("The run cannot be made again."));
  return NULL;
}

static void
find_deviations (UsPath *path, const GArray *named, GArray *deviations)
{
  g_autoptr (GHashTable) points = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint32 i = 0; i < path->length; i++)
    g_hash_table_insert (points, &path->points[i].name, &path->points[i]);
  for (guint i = 0; i < named->len; i++)
    {
      const UsNamedDeviation *name = &g_array_index (named, UsNamedDeviation, i);
      const UsPathPoint *point = g_hash_table_lookup (points, &name->done);
      UsDeviation deviation = { point != NULL ? point->event : US_NO_EVENT,
                                us_path_find_process (path, name->overtaken) };

      if (point == NULL)
        continue;
      deviation.is_due = point->ms > path->search->race_timeouts
                         && !us_ids_contains (&path->stalls, point - path->points);
      g_array_append_val (deviations, deviation);
    }
}

/* Whether the run of @plan, which hangs for a short while, does so for as long as a search asks. */
static gboolean
goes_on_hanging (UsPath *path, const UsPlan *plan)
{
  path->expects_hang = FALSE;
  path->max_barriers = 2 * US_MIN_HANG_BARRIERS;
  us_path_pop_to (path, path->base);
  return us_path_follow (path, &(UsGuide){ plan }, NULL)
         && us_path_judge (path).verdict == US_VERDICT_DEADLOCK;
}

/* Returns: (transfer full) (element-type UsNamedDeviation): those of the kind's new plan. */
static GArray *
shrink (const UsExploration *exploration, UsFailureKind *kind, const UsSearch *search,
        const UsProgress *progress, GError **error)
{
  g_autoptr (UsPath) trials = us_path_new (search, error);
  g_autoptr (UsPlan) short_hang = NULL;
  GArray *named;

  if (trials == NULL
      || (exploration->is_of_tests && !us_path_follow_fixtures (trials, exploration->plain, error)))
    return NULL;
  if (!kind->hangs)
    {
      us_path_allow_for (trials, us_plan_get_length (kind->plan));
      return us_plan_shrink (&kind->plan, kind->key, exploration->plain, trials, progress);
    }
  trials->expects_hang = TRUE;
  if (!us_path_follow (trials, &(UsGuide){ kind->plan }, error))
    return NULL;
  short_hang = us_plan_new (trials);
  named = us_plan_shrink (&short_hang, kind->key, exploration->plain, trials, progress);
  if (!goes_on_hanging (trials, short_hang))
    return g_array_set_size (named, 0);
  us_plan_free (kind->plan);
  kind->plan = g_steal_pointer (&short_hang);
  return named;
}

static UsWorld *
repeat_shrunk_run (const UsExploration *exploration, UsFailureKind *kind, UsSearch search,
                   const UsProgress *progress, UsExample *example, GError **error)
{
  g_autoptr (UsPath) path = NULL;
  g_autoptr (GArray) named = NULL;

  search.stalls = kind->n_stalls;
  if (kind->verdict != US_VERDICT_OK
      && (named = shrink (exploration, kind, &search, progress, error)) == NULL)
    return NULL;
  search.max_steps = 0;
  path = us_path_new (&search, error);
  if (path == NULL || !us_path_realize (path, kind->plan, error))
    return NULL;
  if (kind->hangs)
    us_path_shorten_hang (path);
  if (named != NULL)
    find_deviations (path, named, example->deviations);
  for (guint32 i = 0; i < path->stalls.length; i++)
    {
      const UsPathPoint *point = &path->points[path->stalls.items[i]];
      UsStall stall = { us_world_get_process (path->world, point->track), point->ms };

      g_array_append_val (example->stalls, stall);
    }
  return us_path_steal_world (path);
}

/* Events in another order may have another failure first, so any of the kind will do. */
static gboolean
locate_failure (UsExample *self, const UsFailureKind *kind, gboolean strict)
{
  UsSeverity wanted = kind->verdict == US_VERDICT_OK ? US_SEVERITY_ABSORBED : US_SEVERITY_FAILURE;

  if (kind->hangs)
    {
      self->failure = (UsFailure){ kind->verdict, us_world_get_entry (self->world), US_NO_EVENT };
      return us_world_get_status (self->world, self->failure.process) == US_PROCESS_BLOCKED;
    }
  if (kind->verdict == US_VERDICT_DEADLOCK)
    {
      self->failure = us_world_find_failure (self->world, strict);
      return self->failure.verdict == US_VERDICT_DEADLOCK;
    }
  for (UsEventId id = 0; id < us_world_get_history (self->world)->n_events; id++)
    if (us_world_judge_event (self->world, id, strict) == wanted)
      {
        self->failure = us_failure_from_event (self->world, id, kind->verdict);
        if (us_failure_get_key (&self->failure, self->world) == kind->key)
          return TRUE;
      }
  return FALSE;
}

gboolean
us_exploration_make_example (UsExploration *self, guint index, const UsSearch *search,
                             UsExample *example, GError **error)
{
  UsFailureKind *kind = &g_array_index (self->kinds, UsFailureKind, index);
  UsSearch unstoppable = *search;

  unstoppable.progress.func = NULL;
  *example = (UsExample){ .is_plain = kind->plan == NULL,
                          .deviations = g_array_new (FALSE, FALSE, sizeof (UsDeviation)),
                          .stalls = g_array_new (FALSE, FALSE, sizeof (UsStall)) };
  example->world = example->is_plain ? repeat_plain_run (self, unstoppable, error)
                                     : repeat_shrunk_run (self, kind, unstoppable,
                                                          &search->progress, example, error);
  if (example->world == NULL)
    return FALSE;
  if (!locate_failure (example, kind, search->strict))
    {
      g_set_error_literal (error, US_ERROR, US_ERROR_MISMATCH,
                           _ ("The run cannot be made again: it no longer ends in its failure."));
      return FALSE;
    }
  if (example->is_plain && kind->verdict == US_VERDICT_CRASH)
    us_world_truncate (example->world, example->failure.event + 1);
  return TRUE;
}
