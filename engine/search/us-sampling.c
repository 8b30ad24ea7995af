#include "us-sampling.h"

#define MAX_DROPS 3

/* A process that spins is dropped too, or those below it would never move. */
#define MAX_TURN 200

typedef struct
{
  UsPath *path;
  guint64 salt;
  GArray *dropped; /* names, the lowest last */
  GRand *variants; /* NULL if the run has none */
} UsSample;

static guint64
get_name (const UsSample *self, const UsCandidate *candidate)
{
  return candidate->actor != 0 ? candidate->actor
                               : us_path_name (self->path, candidate->transition);
}

static gint64
get_priority (const UsSample *self, const UsCandidate *candidate)
{
  guint64 name = get_name (self, candidate);

  for (guint i = self->dropped->len; i-- > 0;)
    if (g_array_index (self->dropped, guint64, i) == name)
      return -1 - (gint64)i;
  return (gint64)(us_name_mix (self->salt, name) >> 1);
}

static int
compare_priorities (gconstpointer a, gconstpointer b, gpointer sample)
{
  gint64 left = get_priority (sample, a);
  gint64 right = get_priority (sample, b);

  return (left < right) - (left > right);
}

/* @name gets that of what was done. */
static UsPush
push_highest (UsSample *self, GArray *candidates, guint64 *name, GError **error)
{
  UsPush result = US_PUSH_IMPOSSIBLE;

  g_array_sort_with_data (candidates, compare_priorities, self);
  for (guint i = 0; i < candidates->len && result == US_PUSH_IMPOSSIBLE; i++)
    {
      UsCandidate candidate = g_array_index (candidates, UsCandidate, i);

      *name = get_name (self, &candidate);
      if (self->variants != NULL)
        candidate.transition.variant =
            us_path_pick_variant (self->path, &candidate, self->variants);
      result = us_path_push (self->path, &candidate, NULL, error);
    }
  return result;
}

gboolean
us_path_sample (UsPath *path, GRand *random, GError **error)
{
  g_autoptr (GArray) dropped = g_array_new (FALSE, FALSE, sizeof (guint64));
  UsSample self = { path, g_rand_int (random), dropped };

  /* The last run's length is the best guess at this one's. */
  double drop_chance =
      g_rand_int_range (random, 0, MAX_DROPS + 1) / (path->length - path->base + 1.0);

  self.variants = !path->skips_variants && g_rand_boolean (random) ? random : NULL;
  us_path_pop_to (path, path->base);
  for (;;)
    {
      GArray *candidates = us_path_list_candidates (path, FALSE, error);
      guint64 name;
      UsPush result =
          candidates != NULL ? push_highest (&self, candidates, &name, error) : US_PUSH_FAILED;

      if (result != US_PUSH_DONE)
        return result != US_PUSH_FAILED;
      if (g_rand_double (random) < drop_chance
          || path->points[path->length - 1].turn_length % MAX_TURN == 0)
        g_array_append_val (dropped, name);
    }
}
