#include "us-why-query.h"
#include "us-compare.h"
#include "us-events.h"
#include "us-failure.h"

void
us_why_query_keep_stages (UsWhyQuery *self, guint n_kept)
{
  for (; self->stages->len > n_kept; g_array_set_size (self->stages, self->stages->len - 1))
    {
      us_races_free (last_stage (self)->races);
      if (self->stages->len > 1)
        g_clear_pointer (&last_stage (self)->world, us_world_free);
    }
}

void
us_why_query_clear (UsWhyQuery *self)
{
  us_why_query_keep_stages (self, 0);
  g_array_unref (self->stages);
  g_clear_pointer (&self->asked, us_races_free);
  g_clear_pointer (&self->path, us_path_free);
  g_clear_pointer (&self->other, us_plan_free);
}

gboolean
us_why_query_on_progress (gpointer data)
{
  UsWhyQuery *self = data;
  const UsProgress *progress = &self->search->progress;

  self->is_paused |= progress->func != NULL && !progress->func (progress->data);
  return !self->is_paused && g_get_monotonic_time () < self->deadline;
}

gboolean
us_why_query_has_time (UsWhyQuery *self)
{
  if (!self->path->is_paused && us_why_query_on_progress (self))
    return TRUE;
  self->explanation->gaps |= US_GAP_STOPPED;
  return FALSE;
}

/* If the process asked about was killed by another's crash, its getting away mends nothing. */
gboolean
us_why_query_has_failure (const UsWhyQuery *self, UsWorld *world)
{
  UsTerm ending = self->question.detail;
  gboolean may_be_killed = us_is_record (ending, US_ATOM ("signal"), 3)
                           || (self->question.kind == US_KIND_TEST && us_is_tuple_of (ending, 3));

  for (guint32 i = 0; may_be_killed && i < us_world_get_n_processes (world); i++)
    {
      UsEventId id = us_process_get_exit (world, us_world_get_process (world, i));
      const UsEvent *exit = id != US_NO_EVENT ? us_event_get (world, id) : NULL;

      if (exit != NULL && us_event_is_crash (exit)
          && us_tuple_get (exit->detail, 0) != US_ATOM ("signal")
          && us_equal (exit->value, us_tuple_get (ending, 1)))
        return TRUE;
    }
  return us_world_find_failure (world, FALSE).verdict != US_VERDICT_OK;
}

gboolean
us_why_query_world_differs (UsWhyQuery *self, UsWorld *world, gboolean has_ended)
{
  UsOutcome outcome = us_why_question_compare (&self->question, world, has_ended);

  self->has_seen_similar |= outcome == US_OUTCOME_SIMILAR;
  return outcome >= self->wanted && (!self->must_pass || !us_why_query_has_failure (self, world));
}

gboolean
us_why_query_path_differs (UsWhyQuery *self, UsPath *path)
{
  return us_why_query_world_differs (self, path->world, !path->is_cut && !path->is_paused);
}

UsWorld *
us_why_realize (UsPath *path, const UsSearch *search, GError **error)
{
  g_autoptr (UsPlan) plan = us_plan_new (path);

  return us_plan_realize (plan, search, error);
}

UsReversalResult
us_why_query_reverse (UsWhyQuery *self, guint index)
{
  gboolean is_alone;
  gboolean changes;

  last_stage (self)->index = index;
  if (!us_races_reverse (last_stage (self)->races, index, self->path, &is_alone, NULL))
    return US_REVERSAL_FAILED;
  changes = us_why_query_path_differs (self, self->path);
  if (changes && !is_alone && self->other == NULL)
    self->other = us_plan_new (self->path);
  if (!is_alone)
    return US_REVERSAL_FAILED;
  return changes ? US_REVERSAL_CHANGES_OUTCOME : US_REVERSAL_KEEPS_OUTCOME;
}

gboolean
us_why_query_add_stage (UsWhyQuery *self)
{
  g_autoptr (UsWorld) world = us_why_realize (self->path, &self->timed_search, NULL);
  UsStage stage = { world,
                    world != NULL ? us_races_find (world, &self->timed_search, NULL) : NULL };

  if (stage.races == NULL)
    return FALSE;
  g_array_append_val (self->stages, stage);
  world = NULL;
  return TRUE;
}

static guint32
get_racing_process (const UsStage *stage)
{
  const UsEvent *event =
      us_event_get (stage->world, us_races_get (stage->races, stage->index)->event);
  const UsProcess *process = us_event_get_process (stage->world, event);

  return process != NULL ? process->number : US_NO_TRACK;
}

/* An event that gets ahead of another has got ahead of all that follows from that, and so have its
 * own causes. */
static gboolean
follows_from_later (UsWhyQuery *self, guint i)
{
  const UsStage *stage = stage_at (self, i);
  const UsStage *last = last_stage (self);
  UsRaceName own = us_races_get_name (stage->races, stage->index);
  UsRaceName deciding = us_races_get_name (last->races, last->index);

  if (stage == last)
    return FALSE;
  if (get_racing_process (stage) == get_racing_process (stage + 1)
      && own.other == us_races_get_name (stage[1].races, stage[1].index).other)
    return TRUE;
  return us_races_leads_to (stage->races, deciding.event, own.event)
         && us_races_leads_to (last->races, own.other, deciding.other);
}

gboolean
us_why_query_add_reason (UsWhyQuery *self, GError **error)
{
  UsReason reason = { .world = us_why_realize (self->path, self->search, error) };

  if (reason.world == NULL)
    return FALSE;
  reason.reversals = g_array_new (FALSE, FALSE, sizeof (UsReversal));
  for (guint i = 0; i < self->stages->len; i++)
    {
      const UsStage *stage = stage_at (self, i);
      UsRaceName name = us_races_get_name (stage->races, stage->index);
      UsReversal reversal = { stage->world, *us_races_get (stage->races, stage->index),
                              us_races_find_named (self->asked, name.event),
                              us_races_find_named (self->asked, name.other) };

      if (!follows_from_later (self, i))
        g_array_append_val (reason.reversals, reversal);
    }
  for (guint i = 1; i < self->stages->len; i++)
    g_ptr_array_add (self->explanation->worlds, g_steal_pointer (&stage_at (self, i)->world));
  g_array_append_val (self->explanation->reasons, reason);
  return TRUE;
}
