#include "us-fault-sampling.h"

/* One run in so many also leaves the usual schedule after its first fault, at one point in so many.
 */
#define ERRATIC_RUNS 3
#define ERRATIC_POINTS 8

struct _UsFaultSampler
{
  UsPath *path;
  GRand *random;

  /* Of the run without a fault, up to the entry's end. */
  guint32 length;
  UsIds barriers;

  /* The next fault comes at this point or later, once the clock has jumped so many more times. */
  guint32 next_point;
  guint32 n_jumps;
  gboolean awaits_jump;
  gboolean is_erratic;
};

UsFaultSampler *
us_fault_sampler_new (UsPath *path)
{
  UsFaultSampler *self = g_new0 (UsFaultSampler, 1);

  self->path = path;
  self->next_point = US_NO_POINT;
  return self;
}

void
us_fault_sampler_free (UsFaultSampler *self)
{
  us_ids_clear (&self->barriers);
  g_free (self);
}

static guint32
pick_below (UsFaultSampler *self, guint32 end)
{
  return g_rand_int_range (self->random, 0, (gint32)MAX (end, 1));
}

/* Short distances are as likely as long ones. */
static guint32
pick_distance (UsFaultSampler *self, guint32 most)
{
  return pick_below (self, MIN (most, 2U << pick_below (self, g_bit_storage (most))));
}

static void
plan_first (UsFaultSampler *self)
{
  guint32 base = self->path->base;

  self->next_point = self->barriers.length > 0 && g_rand_boolean (self->random)
                         ? self->barriers.items[pick_below (self, self->barriers.length)]
                         : base + pick_below (self, self->length - MIN (base, self->length));
  self->n_jumps = self->awaits_jump = 0;
  self->is_erratic = pick_below (self, ERRATIC_RUNS) == 0;
}

/* It may lie past the end, so that a partition may also last. */
static void
plan_next (UsFaultSampler *self)
{
  self->awaits_jump = g_rand_boolean (self->random);
  self->n_jumps = self->awaits_jump ? pick_distance (self, 2 * self->barriers.length + 2) : 0;
  self->next_point =
      self->path->length + (self->awaits_jump ? 0 : pick_distance (self, 2 * self->length));
}

static gboolean
is_due (const UsFaultSampler *self)
{
  return self->path->length >= self->next_point && self->n_jumps == 0;
}

/* Each kind is as likely as the next, however many processes there are to kill. */
static const UsCandidate *
pick_fault (UsFaultSampler *self, GArray *candidates)
{
  guint first = candidates->len;
  const UsCandidate *picked = NULL;
  guint32 salt = g_rand_int (self->random);
  guint64 best = 0;

  us_path_offer_faults (self->path);
  for (guint i = first; i < candidates->len; i++)
    {
      const UsCandidate *candidate = &g_array_index (candidates, UsCandidate, i);
      guint64 rank = us_name_mix (salt, us_fault_get_kind (candidate->transition.fault)) << 32
                     | g_rand_int (self->random);

      if (rank < best || !us_world_would_feel (self->path->world, candidate->transition.fault))
        continue;
      picked = candidate;
      best = rank;
    }
  return picked;
}

static UsPush
push_usual (UsFaultSampler *self, const GArray *candidates, guint n_usual, GError **error)
{
  gboolean errs =
      self->is_erratic && self->path->faults.length > 0 && pick_below (self, ERRATIC_POINTS) == 0;
  guint first = errs ? pick_below (self, n_usual) : 0;
  UsPush result = US_PUSH_IMPOSSIBLE;

  for (guint i = 0; i < n_usual && result == US_PUSH_IMPOSSIBLE; i++)
    result = us_path_push (
        self->path, &g_array_index (candidates, UsCandidate, (first + i) % n_usual), NULL, error);
  if (result == US_PUSH_DONE && self->path->barrier == self->path->length - 1 && self->n_jumps > 0)
    self->n_jumps--;
  return result;
}

static UsPush
push_next (UsFaultSampler *self, GError **error)
{
  UsPath *path = self->path;
  const UsCandidate *fault = NULL;
  GArray *candidates;
  UsCandidate next;
  guint n_usual;

  if ((!is_due (self) || self->awaits_jump) && us_path_find_next_move (path, &next))
    return us_path_push (path, &next, NULL, error);
  candidates =
      us_path_has_front (path) ? us_path_list_front (path, &(UsPreference){ 0 }, error) : NULL;
  if ((candidates == NULL || candidates->len == 0) && (error == NULL || *error == NULL))
    candidates = us_path_list_candidates (path, FALSE, error);
  if (candidates == NULL)
    return US_PUSH_FAILED;
  n_usual = candidates->len;
  if (is_due (self)
      && (!self->awaits_jump || n_usual == 0
          || g_array_index (candidates, UsCandidate, 0).priority >= US_PRIORITY_SHORT_WAIT))
    fault = pick_fault (self, candidates);
  if (fault == NULL)
    {
      /* There may be one to inject later, but asking at each event would be slow. */
      self->awaits_jump |= is_due (self) && path->faults.length > 0;
      return push_usual (self, candidates, n_usual, error);
    }
  plan_next (self);
  return us_path_push (path, fault, NULL, error);
}

static void
measure (UsFaultSampler *self)
{
  const UsPath *path = self->path;

  self->length = MAX (MIN (path->length, path->entry_end), 1);
  for (guint32 i = path->base; i < MIN (self->length, path->length); i++)
    if (path->points[i].is_barrier)
      us_ids_append (&self->barriers, i);
}

gboolean
us_fault_sampler_next (UsFaultSampler *self, GRand *random, GError **error)
{
  UsPath *path = self->path;
  UsPush result;

  self->random = random;
  if (self->length > 0)
    {
      /* All runs are the same up to their first fault. */
      plan_first (self);
      us_path_pop_to (path, MIN (self->next_point,
                                 path->faults.length > 0 ? path->faults.items[0] : US_NO_POINT));
    }
  do
    result = push_next (self, error);
  while (result == US_PUSH_DONE);
  if (self->length == 0)
    measure (self);
  return result != US_PUSH_FAILED;
}
