/* What the runs of a search show: their results, and their failures by kind. */
#include "us-compare.h"
#include "us-crash.h"
#include "us-events.h"
#include "us-explore-private.h"
#include "us-fingerprint.h"
#include "us-plan.h"

/* Counts the present run among those of the kind of @failure.
 * Returns: (nullable): the kind, if it is new. */
static UsFailureKind *
count_kind (UsExploration *self, UsWorld *world, const UsFailure *failure)
{
  UsFailureKind first = { us_failure_get_key (failure, world), failure->verdict, 1,
                          .last_run = self->n_runs + self->n_random_runs };
  guint n_alike = 0;

  for (guint i = 0; i < self->kinds->len; i++)
    {
      UsFailureKind *kind = &g_array_index (self->kinds, UsFailureKind, i);

      n_alike += (kind->verdict == US_VERDICT_OK) == (first.verdict == US_VERDICT_OK);
      if (kind->key != first.key)
        continue;
      kind->n_runs += kind->last_run != first.last_run;
      kind->last_run = first.last_run;
      return NULL;
    }
  if (n_alike == US_MAX_FAILURE_KINDS)
    {
      self->has_more_kinds = TRUE;
      return NULL;
    }
  g_array_append_val (self->kinds, first);
  g_assert (self->kinds->data != NULL);
  return &g_array_index (self->kinds, UsFailureKind, self->kinds->len - 1);
}

/* Returns: as count_kind(). */
static UsFailureKind *
note_end (UsExplorer *self, UsWorld *world, const UsFailure *failure, gboolean has_ended)
{
  UsExploration *exploration = self->exploration;
  UsEventId exit = us_process_get_exit (world, us_world_get_entry (world));
  UsTerm ending = exit != US_NO_EVENT ? us_event_get (world, exit)->detail : US_NIL;

  if (us_is_record (ending, US_ATOM ("return"), 2) && exploration->values->len < US_MAX_VALUES
      && !g_hash_table_contains (self->seen_values, US_TERM_TO_POINTER (us_tuple_get (ending, 1))))
    {
      us_term_array_add (exploration->values, us_term_ref (us_tuple_get (ending, 1)));
      g_hash_table_add (self->seen_values, US_TERM_TO_POINTER (us_tuple_get (ending, 1)));
    }
  exploration->has_ended |= has_ended;
  if (exploration->observe != NULL)
    self->is_called_off =
        !exploration->observe (world, failure, has_ended, exploration->observe_data);
  if (failure->verdict == US_VERDICT_OK)
    return NULL;
  if (exploration->n_failures++ == 0)
    exploration->verdict = failure->verdict;
  return count_kind (exploration, world, failure);
}

static void
keep_run (UsFailureKind *kind, const UsPath *path, guint32 length)
{
  kind->plan = us_plan_new_prefix (path, length);
  kind->n_stalls = path->stalls.length;
  kind->hangs = kind->verdict == US_VERDICT_DEADLOCK && path->is_cut;
}

/* Returns: @failure, unless it is a hang that has to wait for proof. */
static UsFailure
weigh_hang (UsExplorer *self, UsPath *path, UsFailure failure)
{
  UsExploration *exploration = self->exploration;

  self->has_ended_soon |=
      (path->entry_end != US_NO_POINT || us_world_get_halt (path->world) != US_NONE)
      && path->n_barriers - path->n_late_barriers < US_MIN_HANG_BARRIERS / 10;
  if (self->has_ended_soon && self->hang.plan != NULL)
    {
      if (exploration->n_failures++ == 0)
        exploration->verdict = US_VERDICT_DEADLOCK;
      g_array_append_val (exploration->kinds, self->hang);
      self->hang.plan = NULL;
    }
  if (self->has_ended_soon || failure.verdict != US_VERDICT_DEADLOCK || !path->is_cut)
    return failure;
  if (self->hang.plan == NULL)
    {
      self->hang =
          (UsFailureKind){ us_failure_get_key (&failure, path->world), failure.verdict, 1 };
      keep_run (&self->hang, path, path->length);
    }
  return (UsFailure){ US_VERDICT_OK, NULL, US_NO_EVENT };
}

void
us_explorer_note_run (UsExplorer *self, UsPath *path)
{
  UsFailure failure = weigh_hang (self, path, us_path_judge (path));
  UsFailureKind *kind = note_end (self, path->world, &failure, !path->is_cut);

  if (kind != NULL)
    keep_run (kind, path, path->failure != US_NO_POINT ? path->failure + 1 : path->length);
  if (failure.verdict != US_VERDICT_OK)
    return;
  for (guint32 i = 0; i < path->absorbed.length; i++)
    {
      failure = us_failure_from_event (path->world, path->points[path->absorbed.items[i]].event,
                                       US_VERDICT_OK);
      kind = count_kind (self->exploration, path->world, &failure);
      if (kind != NULL)
        keep_run (kind, path, path->length);
    }
}

void
us_explorer_note_plain_run (UsExplorer *self, const UsPlainRun *run)
{
  UsExploration *exploration = self->exploration;
  UsWorld *world = run->world;

  exploration->n_runs++;
  self->plain_has_failed = run->failure.verdict != US_VERDICT_OK;
  note_end (self, world, &run->failure, !run->is_cut && !run->is_paused);
  for (guint32 i = 0; !self->plain_has_failed && i < us_world_get_n_processes (world); i++)
    {
      UsEventId exit = us_process_get_exit (world, us_world_get_process (world, i));

      if (exit != US_NO_EVENT
          && us_world_judge_event (world, exit, self->search->strict) == US_SEVERITY_ABSORBED)
        count_kind (exploration, world,
                    &(UsFailure){ US_VERDICT_OK, us_world_get_process (world, i), exit });
    }
  if (exploration->kinds->len == 0)
    return;
  exploration->plain_fingerprint = us_fingerprint_take (world);
  exploration->plain_events = us_world_get_history (world)->n_events;
  exploration->plain_steps = us_world_count_steps (world);
}
