#include "us-compare.h"
#include "us-exhaustive.h"
#include "us-explore-private.h"
#include "us-linkage.h"
#include "us-sampling.h"
#include "us-test-report.h"

/* A mixed search is exhaustive for so many events, and then gives one in four to random runs. They
 * are for finding a failure early in a long run, and of less use to one that wants all results. */
#define EXHAUSTIVE_HEAD_START 100000
#define HEAD_START_FOR_ALL 3000000
#define RANDOM_SHARE 4

/* A test has a second or so, in which a search that goes depth first would vary only its end. Once
 * that has not sufficed, random runs get all but one event in four. */
#define TEST_HEAD_START 30000

/* After so many events of other runs, half go to those with faults at random points. */
#define FAULTLESS_HEAD_START 100000

/* With its variants, a mixed search makes so many times the events again, and so many
 * more. */
#define VARIANTS_SHARE 3
#define MIN_VARIANTS_PUSHES 1000000

/* After so many events, it no longer varies how a program that has crashed comes down. */
#define MAX_AFTERMATH_PUSHES 100000

/* For a random search that was given no budget. */
#define DEFAULT_RANDOM_RUNS 10000

static void
us_explorer_clear (UsExplorer *self)
{
  g_clear_pointer (&self->path, us_path_free);
  g_clear_pointer (&self->random_path, us_path_free);
  g_clear_pointer (&self->fault_sampler, us_fault_sampler_free);
  g_clear_pointer (&self->fault_path, us_path_free);
  g_clear_pointer (&self->hang.plan, us_plan_free);
  g_rand_free (self->random);
  g_hash_table_unref (self->seen_values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsExplorer, us_explorer_clear)

static void
clear_kind (gpointer kind)
{
  g_clear_pointer (&((UsFailureKind *)kind)->plan, us_plan_free);
}

void
us_exploration_clear (UsExploration *self)
{
  g_clear_pointer (&self->values, g_array_unref);
  g_clear_pointer (&self->kinds, g_array_unref);
  g_clear_pointer (&self->plain, us_plan_free);
  g_clear_pointer (&self->plain_fingerprint, g_free);
  g_clear_pointer (&self->endless, g_free);
}

static gboolean
on_progress (gpointer data)
{
  const UsExplorer *self = data;
  const UsProgress *progress = &self->search->progress;

  return g_get_monotonic_time () < self->deadline
         && (progress->func == NULL || progress->func (progress->data));
}

static guint
count_shared (UsWorld *world)
{
  return us_code_list_shared (us_world_get_code (world))->len;
}

/* A run has changed a module's code, and earlier calls of it were no events that could race. */
static gboolean
is_outdated (const UsExplorer *self)
{
  return self->path != NULL && count_shared (self->path->world) > self->n_shared;
}

static gboolean
may_go_on (const UsExplorer *self)
{
  const UsExploration *exploration = self->exploration;
  guint64 max_runs = exploration->max_runs;

  if (max_runs == 0 && exploration->max_time == 0 && exploration->strategy == US_STRATEGY_RANDOM)
    max_runs = DEFAULT_RANDOM_RUNS;
  return !self->is_called_off && !is_outdated (self)
         && (exploration->all || exploration->n_failures == 0)
         && (max_runs == 0 || exploration->n_runs + exploration->n_random_runs < max_runs)
         && (self->path == NULL || !self->path->is_paused)
         && (self->random_path == NULL || !self->random_path->is_paused)
         && (self->fault_path == NULL || !self->fault_path->is_paused);
}

static UsPath *
create_path (UsExplorer *self, const UsSearch *search, GError **error)
{
  UsPath *path = us_path_new (search, error);

  if (path != NULL)
    us_path_allow_for (path, self->usual_length);
  if (path != NULL && self->exploration->is_of_tests && self->exploration->plain != NULL
      && !us_path_follow_fixtures (path, self->exploration->plain, error))
    g_clear_pointer (&path, us_path_free);
  return path;
}

static gboolean
run_at_random (UsExplorer *self, GError **error)
{
  if (self->random_path == NULL)
    self->random_path = create_path (self, &self->random_search, error);
  if (self->random_path == NULL || !us_path_sample (self->random_path, self->random, error))
    return FALSE;
  if (!self->random_path->is_paused && !self->random_path->is_void)
    {
      self->exploration->n_random_runs++;
      us_explorer_note_run (self, self->random_path);
    }
  return TRUE;
}

static void
run_with_faults (UsExplorer *self, GError **error)
{
  if (self->fault_path == NULL)
    {
      if ((self->fault_path = create_path (self, &self->fault_search, error)) == NULL)
        return;
      self->fault_sampler = us_fault_sampler_new (self->fault_path);
    }
  if (!us_fault_sampler_next (self->fault_sampler, self->random, error)
      || self->fault_path->is_paused)
    return;
  self->exploration->n_random_runs++;
  self->n_fault_runs++;
  if (!us_path_is_void (self->fault_path))
    us_explorer_note_run (self, self->fault_path);
}

static gboolean
is_faults_turn (const UsExplorer *self)
{
  UsStrategy strategy = self->exploration->strategy;
  guint64 others =
      self->path->n_pushes + (self->random_path != NULL ? self->random_path->n_pushes : 0);
  guint64 own = self->fault_path != NULL ? self->fault_path->n_pushes : 0;

  return self->search->faults > 0 && strategy != US_STRATEGY_EXHAUSTIVE
         && others > own + self->n_fault_runs
                         + (strategy == US_STRATEGY_MIXED ? FAULTLESS_HEAD_START : 0);
}

static gboolean
is_randoms_turn (const UsExplorer *self)
{
  guint64 random_pushes = self->random_path != NULL ? self->random_path->n_pushes : 0;
  guint64 head_start = self->exploration->all ? HEAD_START_FOR_ALL : EXHAUSTIVE_HEAD_START;

  if (self->exploration->is_of_tests && self->exploration->strategy == US_STRATEGY_MIXED)
    return self->path->n_pushes > TEST_HEAD_START + random_pushes / (RANDOM_SHARE - 1);
  return self->exploration->strategy == US_STRATEGY_RANDOM
         || (self->exploration->strategy == US_STRATEGY_MIXED
             && self->path->n_pushes > head_start + random_pushes * (RANDOM_SHARE - 1));
}

/* The runs with fewer stalls or faults than it allows, or with no variant, were seen in an earlier
 * pass. */
static gboolean
is_news (const UsPath *path)
{
  return !us_path_is_void (path) && path->stalls.length == path->search->stalls
         && us_path_count_faults (path) == path->search->faults
         && (path->skips_variants || path->variants.n_varied > 0);
}

static guint64
name_pass (const UsPath *path)
{
  const GPtrArray *shared = us_code_list_shared (us_world_get_code (path->world));
  guint64 name =
      us_name_mix (us_name_mix (path->search->stalls, path->search->faults), path->skips_variants);

  for (guint i = 0; i < shared->len; i++)
    name += us_name_mix (1, g_str_hash (us_atom_name (((UsLinkage *)shared->pdata[i])->name)));
  return name;
}

/* Goes on until its path has made @max_pushes. Returns: whether no run is left. */
static gboolean
search_pass (UsExplorer *self, guint64 max_pushes, GError **error)
{
  UsExploration *exploration = self->exploration;
  g_autoptr (UsExhaustive) runs =
      us_exhaustive_new (self->path, exploration->shard, exploration->n_shards);
  gboolean is_exhausted = FALSE;

  us_path_pop_to (self->path, self->path->base);
  if (exploration->claims != NULL)
    us_exhaustive_share (runs, exploration->claims, name_pass (self->path));
  if (self->timed_search.stalls == 0 && self->timed_search.faults == 0)
    us_exhaustive_begin_with (runs, exploration->plain);
  while (may_go_on (self) && !is_exhausted && *error == NULL && self->path->n_pushes < max_pushes)
    {
      self->path->skips_aftermath =
          exploration->strategy == US_STRATEGY_MIXED && self->path->n_pushes > MAX_AFTERMATH_PUSHES;
      if (is_faults_turn (self))
        run_with_faults (self, error);
      else if (is_randoms_turn (self))
        run_at_random (self, error);
      else if (us_exhaustive_next (runs, error))
        {
          gboolean is_plain = us_exhaustive_has_retraced (runs);

          if (!is_news (self->path))
            continue;

          /* The plain run is counted already, but this may have gone on after the entry's end. */
          exploration->n_runs += !is_plain;
          if (!is_plain || !self->plain_has_failed)
            us_explorer_note_run (self, self->path);
        }
      else
        is_exhausted = !self->path->is_paused;
    }
  return is_exhausted;
}

/* Variants can multiply the runs without end. So that the next pass is reached, a mixed search
 * gives them work in proportion to what the runs without them took. */
static gboolean
search_variants (UsExplorer *self, guint64 plain_pushes, GError **error)
{
  UsExploration *exploration = self->exploration;
  guint64 share = VARIANTS_SHARE * plain_pushes + MIN_VARIANTS_PUSHES;
  guint64 max_pushes = self->path->n_pushes + share;
  guint64 random_pushes = self->random_path != NULL ? self->random_path->n_pushes : 0;

  if (exploration->strategy == US_STRATEGY_EXHAUSTIVE)
    max_pushes = G_MAXUINT64;
  self->path->skips_variants = FALSE;
  if (search_pass (self, max_pushes, error))
    return TRUE;
  while (may_go_on (self) && *error == NULL && run_at_random (self, error))
    if (self->random_path->n_pushes - random_pushes > share / RANDOM_SHARE)
      {
        exploration->gaps |= US_GAP_VARIANTS;
        return TRUE;
      }
  return FALSE;
}

/* The runs without variants come first: they are fewer, and likelier. */
static gboolean
search_runs (UsExplorer *self, GError **error)
{
  UsExploration *exploration = self->exploration;
  g_autoptr (GError) failure = NULL;
  guint64 first_push = self->path->n_pushes;
  gboolean is_exhausted;

  self->path->skips_variants = TRUE;
  self->path->has_skipped = FALSE;
  is_exhausted = search_pass (self, G_MAXUINT64, &failure);
  if (is_exhausted && failure == NULL && self->path->has_skipped)
    is_exhausted = search_variants (self, self->path->n_pushes - first_push, &failure);
  exploration->gaps |= self->path->gaps;
  exploration->assumptions = self->path->assumptions;
  if (exploration->strategy == US_STRATEGY_RANDOM && self->random_path != NULL)
    exploration->assumptions |= self->random_path->assumptions;
  if (!is_exhausted && self->random_path != NULL)
    exploration->gaps |= self->random_path->gaps & US_GAP_LONG_RUN;
  if (!is_exhausted)
    exploration->gaps |=
        exploration->strategy == US_STRATEGY_RANDOM ? US_GAP_SAMPLED : US_GAP_STOPPED;
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* One pass for each number of faults. */
static gboolean
search_faults (UsExplorer *self, GError **error)
{
  UsExploration *exploration = self->exploration;

  self->path->assumptions |= self->search->faults > 0 ? US_ASSUMES_FEW_FAULTS : 0;
  for (guint n = 0;
       n <= self->search->faults && !(exploration->gaps & (US_GAP_STOPPED | US_GAP_SAMPLED)); n++)
    {
      self->timed_search.faults = n;
      if (!search_runs (self, error))
        return FALSE;
    }
  return TRUE;
}

/* One pass for each further stall, as long as some run could have had one more. */
static gboolean
search_stalls (UsExplorer *self, GError **error)
{
  UsExploration *exploration = self->exploration;

  while (self->timed_search.stalls < self->search->stalls
         && (exploration->assumptions & US_ASSUMES_FEW_STALLS)
         && !(exploration->gaps & (US_GAP_STOPPED | US_GAP_SAMPLED)))
    {
      self->path->assumptions &= ~US_ASSUMES_FEW_STALLS;
      self->timed_search.stalls++;
      if (!search_faults (self, error))
        return FALSE;
    }
  return TRUE;
}

/* Every shard makes it, to go on from it in the same way, and the first counts it. */
static gboolean
make_plain_run (UsExplorer *self, GError **error)
{
  UsExploration *exploration = self->exploration;
  gboolean is_mine = exploration->shard == 0;
  g_auto (UsPlainRun) run = { 0 };

  do
    {
      us_plain_run_clear (&run);
      if (!us_plain_run_make (&run, &self->timed_search, is_mine && !exploration->all, error))
        return FALSE;
    }
  while (count_shared (run.world) > run.n_shared && !run.is_paused);
  self->n_shared = count_shared (run.world);
  exploration->is_of_tests = us_world_runs_tests (run.world);
  if (is_mine)
    us_explorer_note_plain_run (self, &run);
  if (run.is_cut || run.is_paused)
    exploration->endless = us_plain_run_explain_cut (&run);
  exploration->gaps |= run.is_cut || run.is_paused ? US_GAP_LONG_RUN : 0;
  self->is_called_off |= run.is_paused;
  self->usual_length = run.is_cut ? 0 : us_world_get_history (run.world)->n_events;
  if (!may_go_on (self))
    return TRUE;
  exploration->plain = us_plan_read (run.world, !run.is_cut, &self->timed_search);
  self->is_called_off |= exploration->plain == NULL;
  return TRUE;
}

/* @starts_again: (out): what it found is to be thrown away */
static gboolean
explore_until (UsExploration *self, const UsSearch *search, gint64 deadline, gboolean *starts_again,
               GError **error)
{
  g_auto (UsExplorer) explorer = { self, search, *search, deadline };

  self->values = us_term_array_new ();
  self->kinds = g_array_new (FALSE, FALSE, sizeof (UsFailureKind));
  g_array_set_clear_func (self->kinds, clear_kind);
  explorer.seen_values = g_hash_table_new (us_pointer_hash, us_pointer_equal);
  explorer.random = g_rand_new_with_seed_array ((guint32[]){ self->seed, self->shard }, 2);
  explorer.timed_search.stalls = 0;
  explorer.timed_search.progress = (UsProgress){ on_progress, &explorer };
  explorer.fault_search = explorer.timed_search;
  explorer.timed_search.faults = 0;
  explorer.random_search = explorer.timed_search;
  explorer.random_search.stalls = search->stalls;

  if (!make_plain_run (&explorer, error))
    return FALSE;
  explorer.path = create_path (&explorer, &explorer.timed_search, error);
  if (explorer.path == NULL || !search_faults (&explorer, error))
    return FALSE;
  if (!search_stalls (&explorer, error))
    return FALSE;
  *starts_again = is_outdated (&explorer) && !explorer.is_called_off && on_progress (&explorer);
  return TRUE;
}

gboolean
us_explore (UsExploration *self, const UsSearch *search, GError **error)
{
  const UsExploration request = *self;
  gint64 deadline = self->max_time > 0 ? g_get_monotonic_time () + self->max_time : G_MAXINT64;
  gboolean starts_again;

  while (explore_until (self, search, deadline, &starts_again, error))
    {
      if (!starts_again)
        return TRUE;
      us_exploration_clear (self);
      *self = request;
    }
  return FALSE;
}
