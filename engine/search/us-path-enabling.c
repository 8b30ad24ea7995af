/* Putting candidates in the order that a search prefers, and deciding which long waits may end. */
#include "us-path-private.h"

/* So many are quicker to sort by insertion. */
#define FEW 16

#define candidate_at(all, i) (&g_array_index (all, UsCandidate, i))

static gboolean
is_preferred (const UsCandidate *a, const UsCandidate *b)
{
  if (a->priority != b->priority)
    return a->priority < b->priority;
  return a->deadline != b->deadline ? a->deadline < b->deadline : a->since < b->since;
}

/* Puts @candidate at @place, or as far before it as it is preferred. */
static inline void
settle (GArray *all, guint place, UsCandidate candidate)
{
  for (; place > 0 && is_preferred (&candidate, candidate_at (all, place - 1)); place--)
    *candidate_at (all, place) = *candidate_at (all, place - 1);
  *candidate_at (all, place) = candidate;
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  return is_preferred (b, a) - is_preferred (a, b);
}

static void
sort (GArray *all)
{
  if (all->len > FEW)
    g_array_sort (all, compare_candidates);
  for (guint i = 1; i < all->len; i++)
    settle (all, i, *candidate_at (all, i));
}

static int
compare_dueness (gconstpointer a, gconstpointer b)
{
  return (((const UsCandidate *)b)->priority == US_PRIORITY_DUE_WAIT)
         - (((const UsCandidate *)a)->priority == US_PRIORITY_DUE_WAIT);
}

/* As in a run, the clock jumps to a long wait only when all processes wait and no short wait is due
 * sooner. Any that has the same deadline may then end first. */
static void
advance_due_waits (UsPath *self)
{
  GArray *all = self->candidates;
  guint first_long = 0;
  gint64 due;

  if (all->len == 0 || candidate_at (all, 0)->priority < US_PRIORITY_SHORT_WAIT)
    return;
  while (first_long < all->len && candidate_at (all, first_long)->priority != US_PRIORITY_LONG_WAIT)
    first_long++;
  if (first_long == all->len || !us_path_lets_time_pass (self, candidate_at (all, first_long)))
    return;
  due = candidate_at (all, first_long)->deadline;
  if (first_long > 0
      && (due != candidate_at (all, 0)->deadline
              ? due > candidate_at (all, 0)->deadline
              : candidate_at (all, first_long)->since >= candidate_at (all, 0)->since))
    return;
  for (guint i = first_long; i < all->len && candidate_at (all, i)->deadline == due; i++)
    candidate_at (all, i)->priority = US_PRIORITY_DUE_WAIT;
  if (first_long > 0)
    g_array_sort (all, compare_dueness);
}

/* After the entry's end, only a message that is there shows that the process was still needed. */
static gboolean
is_stall (UsPath *self, const UsCandidate *wait)
{
  UsPathProcess *state;

  if (wait->priority != US_PRIORITY_LONG_WAIT || wait->transition.kind != US_TRANSITION_TIME_OUT)
    return FALSE;
  state = us_path_get_state (self, wait->transition.subject);
  return (self->entry_end == US_NO_POINT || state->has_match)
         && us_path_may_stall (self, state, wait->ms);
}

static void
enable_stalls (UsPath *self)
{
  GArray *all = self->candidates;

  if (all->len == 0 || candidate_at (all, 0)->priority == US_PRIORITY_DUE_WAIT)
    return;
  for (guint i = 0; i < all->len; i++)
    if (is_stall (self, candidate_at (all, i)))
      {
        UsCandidate stall = *candidate_at (all, i);

        stall.priority = US_PRIORITY_STALL;
        settle (all, i, stall);
      }
}

static void
keep_enabled (UsPath *self)
{
  GArray *all = self->candidates;
  gboolean jumps = all->len > 0 && candidate_at (all, 0)->priority == US_PRIORITY_DUE_WAIT;
  guint n_enabled = 0;

  while (n_enabled < all->len
         && (jumps ? candidate_at (all, n_enabled)->priority == US_PRIORITY_DUE_WAIT
                   : candidate_at (all, n_enabled)->priority != US_PRIORITY_LONG_WAIT))
    n_enabled++;
  g_array_set_size (all, n_enabled);
}

GArray *
us_path_finish_candidates (UsPath *self, gboolean with_long_waits)
{
  GArray *all = self->candidates;

  self->n_listed = self->history->tracks->len;
  sort (all);
  advance_due_waits (self);
  if (self->search->stalls > 0)
    enable_stalls (self);
  if (!with_long_waits)
    keep_enabled (self);

  if (self->is_cut && !self->is_paused)
    self->gaps |= US_GAP_LONG_RUN;
  return self->is_cut || self->is_paused || self->is_void ? g_array_set_size (all, 0) : all;
}
