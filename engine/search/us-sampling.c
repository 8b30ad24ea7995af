#include "us-sampling.h"

#define NEVER G_MAXINT64

typedef struct
{
  UsPath *path;
  guint64 salt;
  GRand *variants;    /* NULL if the run has none */
  guint32 stall_odds; /* one long timeout in so many may stall; 0 if none may */
} UsSample;

static gint64
get_priority (UsPath *path, const UsCandidate *candidate, gconstpointer sample)
{
  const UsSample *self = sample;
  UsTransition transition = candidate->transition;
  guint64 draw = us_name_mix (self->salt, us_path_name (path, transition));

  if ((candidate->priority == US_PRIORITY_STALL || candidate->priority == US_PRIORITY_LONG_WAIT)
      && (self->stall_odds == 0 || (us_name_mix (draw, 0) >> 32) % self->stall_odds != 0))
    return NEVER;
  if (transition.kind == US_TRANSITION_TAKE)
    {
      guint32 receiver = us_history_event (path->history, transition.subject)->target;

      draw = us_name_mix (draw, us_path_name (path, (UsTransition){ US_TRANSITION_ACT, receiver }));
    }
  return (gint64)(draw >> 2);
}

static UsPush
push_best (UsSample *self, GArray *candidates, GError **error)
{
  UsPush result = candidates != NULL ? US_PUSH_IMPOSSIBLE : US_PUSH_FAILED;

  while (result == US_PUSH_IMPOSSIBLE)
    {
      gint64 lowest = NEVER;
      guint best = 0;
      UsCandidate candidate;

      for (guint i = 0; i < candidates->len; i++)
        {
          gint64 priority =
              get_priority (self->path, &g_array_index (candidates, UsCandidate, i), self);

          best = priority < lowest ? i : best;
          lowest = MIN (lowest, priority);
        }
      if (lowest == NEVER)
        break;
      candidate = g_array_index (candidates, UsCandidate, best);
      if (self->variants != NULL)
        candidate.transition.variant =
            us_path_pick_variant (self->path, &candidate, self->variants);
      result = us_path_push (self->path, &candidate, NULL, error);
      g_array_remove_index (candidates, best);
    }
  return result;
}

/* The last run is the best guess at this one. About two are chosen, as many lose to their reply. */
static guint32
guess_stall_odds (const UsPath *path)
{
  guint32 n_chances = 0;

  for (guint32 i = path->base; i < path->length; i++)
    n_chances += path->points[i].may_stall;
  return n_chances / 2 + 1;
}

gboolean
us_path_sample (UsPath *path, GRand *random, GError **error)
{
  UsSample self = { path, g_rand_int (random) };
  UsPreference preference = { get_priority, &self };
  UsPush result;

  self.variants = !path->skips_variants && g_rand_boolean (random) ? random : NULL;
  self.stall_odds =
      path->stalls.length == 0 && path->length > path->base ? guess_stall_odds (path) : 0;
  if (!us_path_unwind (path, path->base))
    return TRUE;
  do
    {
      result = us_path_has_front (path)
                   ? push_best (&self, us_path_list_front (path, &preference, error), error)
                   : US_PUSH_IMPOSSIBLE;
      if (result == US_PUSH_IMPOSSIBLE)
        result = push_best (&self, us_path_list_candidates (path, FALSE, error), error);
    }
  while (result == US_PUSH_DONE);
  return result != US_PUSH_FAILED;
}
