#include "us-shrink.h"

/* Each of the two methods gives up after so many events: some tenths of a second. */
#define MAX_PUSHES 500000

/* All of it does after so many, once the user is waiting for it to stop. */
#define MAX_PAUSED_PUSHES 20000

/* Listing so many processes is as much work as an event. */
#define SOURCES_PER_PUSH 32

typedef struct
{
  UsPath *path;
  UsGuide plain;
  UsFailureKey key;
  GError *error;
  guint64 push_limit;
  const UsProgress *progress;
  guint64 n_decisions;  /* of the plans that it has made, each as much work as an event */
  guint64 paused_limit; /* 0 until it is paused */

  /* What the latest deviation put off, by name, and the longest wait that ended meanwhile. */
  guint64 put_off;
  gint64 put_off_ms;
} UsShrinking;

static guint64
count_work (const UsShrinking *self)
{
  return self->path->n_pushes + self->path->n_sources_listed / SOURCES_PER_PUSH + self->n_decisions;
}

static gboolean
can_go_on (UsShrinking *self)
{
  guint64 work = count_work (self);

  if (self->paused_limit == 0 && self->progress->func != NULL
      && !self->progress->func (self->progress->data))
    self->paused_limit = work + MAX_PAUSED_PUSHES;
  return self->error == NULL && work < self->push_limit
         && (self->paused_limit == 0 || work < self->paused_limit);
}

static gboolean
ends_in_failure (UsShrinking *self, const UsGuide *guide)
{
  UsFailure failure;

  if (!us_path_follow (self->path, guide, &self->error))
    return FALSE;
  failure = us_path_judge (self->path);
  return failure.verdict != US_VERDICT_OK
         && us_failure_get_key (&failure, self->path->world) == self->key;
}

static guint64
name_actor (UsPath *path, UsTransition transition)
{
  guint32 track = US_NO_TRACK;

  if (transition.kind == US_TRANSITION_TAKE)
    track = path->points[path->event_points.items[transition.subject]].sender;
  else if (transition.kind == US_TRANSITION_DELIVER)
    track = us_world_get_signal (path->world, transition.subject)->from;
  else if (transition.kind == US_TRANSITION_ACT || transition.kind == US_TRANSITION_TIME_OUT)
    track = transition.subject;
  return track != US_NO_TRACK ? us_path_name_process (path, track) : 0;
}

static gboolean
push_alternative (UsShrinking *self, UsTransition usual, guint *next)
{
  const GArray *candidates = us_path_list_candidates (self->path, FALSE, &self->error);

  while (candidates != NULL && *next < candidates->len && self->error == NULL)
    {
      const UsCandidate *candidate = &g_array_index (candidates, UsCandidate, (*next)++);

      if (!us_transition_equal (candidate->transition, usual)
          && us_path_push (self->path, candidate, NULL, &self->error) == US_PUSH_DONE)
        return TRUE;
    }
  return FALSE;
}

/* Tries every way on with just @n_more deviations, and leaves the one that fails on the path. Its
 * deviations go to @found. */
static gboolean
try_deviations (UsShrinking *self, guint n_more, GArray *found)
{
  UsPath *path = self->path;
  guint32 start = path->length;

  if (ends_in_failure (self, &self->plain))
    return TRUE;
  for (guint32 point = path->length; n_more > 0 && point-- > start && can_go_on (self);)
    {
      UsTransition usual = path->points[point].transition;
      guint64 overtaken = name_actor (path, usual);
      guint next = 0;

      for (us_path_pop_to (path, point); can_go_on (self) && push_alternative (self, usual, &next);
           us_path_pop_to (path, point))
        if (try_deviations (self, n_more - 1, found))
          {
            g_array_prepend_val (found,
                                 ((UsNamedDeviation){ path->points[point].name, overtaken }));
            return TRUE;
          }
    }
  return FALSE;
}

/* Of several in a row, the one to tell is the longest wait, or else the last. */
static void
add_deviation (UsShrinking *self, GArray *found, UsNamedDeviation deviation, guint64 put_off)
{
  const UsPathPoint *point = &self->path->points[self->path->length - 1];
  gint64 ms = point->transition.kind != US_TRANSITION_TAKE ? MAX (point->ms, 0) : 0;

  if (found->len == 0 || put_off != self->put_off)
    g_array_append_val (found, deviation);
  else if (ms >= self->put_off_ms)
    g_array_index (found, UsNamedDeviation, found->len - 1) = deviation;
  else
    return;
  self->put_off = put_off;
  self->put_off_ms = ms;
}

/* In place of the newest point. Returns: whether the failure can be reached from there, and if so
 * makes that run the plan. */
static gboolean
try_usual (UsShrinking *self, UsPlan **plan, UsGuide *guide)
{
  UsPath *path = self->path;
  guint32 point = path->length - 1;
  gboolean fails;

  us_path_pop_to (path, point);
  fails = us_path_push_guided (path, &self->plain, &self->error) == US_PUSH_DONE
          && ends_in_failure (self, guide);
  if (fails)
    {
      us_plan_free (*plan);
      guide->plan = *plan = us_plan_new (path);
      self->n_decisions += path->length;
    }
  us_path_pop_to (path, point + fails);
  if (!fails && self->error == NULL)
    us_path_push_guided (path, guide, &self->error);
  return fails;
}

/* Goes the plain way wherever the failure can still be reached from there, and adds to @found
 * where it cannot. @plan is replaced as it goes. */
static void
straighten (UsShrinking *self, UsPlan **plan, GArray *found)
{
  UsPath *path = self->path;
  UsGuide guide = { *plan, .ends_at_failure = TRUE };

  us_path_pop_to (path, path->base);
  for (guint32 point = path->base; self->error == NULL; point++)
    {
      UsTransition usual = us_path_peek_guided (path, &self->plain, &self->error);
      guint64 put_off = usual.kind != US_TRANSITION_NONE ? us_path_name (path, usual) : 0;
      guint64 overtaken = name_actor (path, usual);

      if (self->error != NULL || us_path_push_guided (path, &guide, &self->error) != US_PUSH_DONE)
        break;
      if (us_transition_equal (usual, path->points[point].transition)
          || (can_go_on (self) && try_usual (self, plan, &guide)))
        continue;
      if (self->error == NULL && path->points[point].transition.kind != US_TRANSITION_FAULT)
        add_deviation (self, found, (UsNamedDeviation){ path->points[point].name, overtaken },
                       put_off);
    }
}

/* Leaves out of @plan each fault that the failure does not need, the latest first. */
static void
drop_faults (UsShrinking *self, UsPlan **plan)
{
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint32 i = 0; i < us_plan_get_length (*plan); i++)
    if (us_plan_is_fault (*plan, i))
      g_array_prepend_vals (names, &(guint64){ us_plan_get_name (*plan, i) }, 1);
  for (guint i = 0; i < names->len && self->error == NULL; i++)
    {
      us_path_pop_to (self->path, self->path->base);
      if (!ends_in_failure (self, &(UsGuide){ *plan, .ends_at_failure = TRUE,
                                              .left_out = g_array_index (names, guint64, i) }))
        continue;
      us_plan_free (*plan);
      *plan = us_plan_new (self->path);
    }
}

/* Tries the plain run with the first fault of @plan at each point, or only where the clock jumps,
 * and with the others at their times. Returns: whether it has left a failure on the path. */
static gboolean
place_faults (UsShrinking *self, const UsPlan *plan, gboolean at_jumps)
{
  UsPath *path = self->path;
  UsGuide guide = { plan, .ends_at_failure = TRUE, .only_faults = TRUE };
  guint32 first = 0;

  while (first < us_plan_get_length (plan) && !us_plan_is_fault (plan, first))
    first++;
  if (first == us_plan_get_length (plan))
    return FALSE;
  us_path_pop_to (path, path->base);
  us_path_follow (path, &self->plain, &self->error);
  for (guint32 point = MIN (path->length, path->entry_end);
       point-- > path->base && can_go_on (self);)
    {
      if (path->points[point].is_barrier != at_jumps)
        continue;
      us_path_pop_to (path, point);
      if (us_path_push_named (path, &guide, us_plan_get_name (plan, first), &self->error)
              == US_PUSH_DONE
          && ends_in_failure (self, &guide))
        return TRUE;
    }
  return FALSE;
}

GArray *
us_plan_shrink (UsPlan **plan, UsFailureKey key, const UsPlan *plain, UsPath *path,
                const UsProgress *progress)
{
  UsShrinking self = {
    path, { plain, .ends_at_failure = TRUE, .is_loose = TRUE }, key, .progress = progress
  };
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (UsNamedDeviation));
  g_autoptr (GArray) fewer = g_array_new (FALSE, FALSE, sizeof (UsNamedDeviation));

  self.push_limit = count_work (&self) + MAX_PUSHES;
  drop_faults (&self, plan);
  if (place_faults (&self, *plan, TRUE) || place_faults (&self, *plan, FALSE))
    {
      us_plan_free (*plan);
      *plan = us_plan_new (path);
      drop_faults (&self, plan);
      g_clear_error (&self.error);
      return g_steal_pointer (&found);
    }
  self.push_limit = count_work (&self) + MAX_PUSHES;
  straighten (&self, plan, found);
  self.push_limit = count_work (&self) + MAX_PUSHES;
  for (guint n = 1; n < found->len && can_go_on (&self); n++)
    {
      us_path_pop_to (path, path->base);
      if (try_deviations (&self, n, fewer))
        {
          us_plan_free (*plan);
          *plan = us_plan_new (path);
          return g_steal_pointer (&fewer);
        }
    }

  /* A trial may meet something unsupported, which takes nothing from the failure that was found. */
  g_clear_error (&self.error);
  return g_steal_pointer (&found);
}
