/* Stalls, against brute force. The search must make every run in which a long timeout beats a
 * message that is one move away, and no run that one early timeout does not explain. */
#include "fixture.h"
#include "state.h"
#include "us-exhaustive.h"
#include "us-move.h"
#include "us-sampling.h"

#define N_SAMPLES 20

typedef enum
{
  NO_STALL,
  NEAR_STALL,
  ANY_STALL,
} Stalling;

typedef struct
{
  UsWorld *world;
  Stalling stalling;
  GHashTable *visited;
  GHashTable *outcomes;
  UsHasher *hasher;
} Search;

static GHashTable *
create_set (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

/* Returns: a bit for each process that has a timeout and no message to take. */
static guint
find_waiting (UsWorld *world)
{
  guint waiting = 0;

  for (guint32 i = 1; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      if (us_world_advance (world, process, G_MAXUINT64, NULL) == US_NEXT_RECEIVE
          && us_world_find_match (world, process) == US_NO_EVENT
          && us_world_get_time_left (world, process) >= 0)
        waiting |= 1U << i;
    }
  return waiting;
}

static UsTransition
get_move (UsWorld *world, UsProcess *process, gboolean may_time_out)
{
  UsNext next = us_world_advance (world, process, G_MAXUINT64, NULL);

  if (next == US_NEXT_ACTION || next == US_NEXT_EXIT)
    return us_transition_act (process);
  if (next == US_NEXT_RECEIVE && us_world_find_match (world, process) != US_NO_EVENT)
    return us_transition_take (us_world_find_match (world, process));
  return may_time_out ? us_transition_time_out (process) : (UsTransition){ US_TRANSITION_NONE };
}

/* @due: the processes whose waits the clock has jumped to. The script's are all as long. */
static void
visit (Search *search, guint due, gboolean may_stall)
{
  UsWorld *world = search->world;
  guint32 n_events = us_world_get_history (world)->n_events;
  guint waiting = find_waiting (world);
  g_autofree char *state = summarize_run (world, search->hasher);
  guint stallable = search->stalling == ANY_STALL ? waiting : 0;
  gboolean has_moved = FALSE;

  if (!g_hash_table_add (search->visited, g_strdup_printf ("%s %x %d", state, due, may_stall)))
    return;
  for (guint32 i = 1; i < us_world_get_n_processes (world); i++)
    {
      UsTransition move =
          get_move (world, us_world_get_process (world, i), (due & waiting & 1U << i) != 0);

      if (move.kind == US_TRANSITION_NONE)
        continue;
      us_world_do (world, move, NULL, NULL);
      stallable |= waiting & ~find_waiting (world);
      visit (search, due & ~(1U << i), may_stall);
      us_world_truncate (world, n_events);
      has_moved = TRUE;
    }
  for (guint32 i = 1; may_stall && i < us_world_get_n_processes (world); i++)
    if ((stallable & ~due) >> i & 1)
      {
        us_world_do (world, get_move (world, us_world_get_process (world, i), TRUE), NULL, NULL);
        visit (search, due, FALSE);
        us_world_truncate (world, n_events);
      }
  if (!has_moved && waiting != 0)
    visit (search, waiting, may_stall);
  else if (!has_moved)
    g_hash_table_add (search->outcomes, describe_outcome (world));
}

static GHashTable *
list_by_brute_force (Subject *subject, Stalling stalling)
{
  g_autoptr (UsWorld) world = start_subject (subject, NULL);
  g_autoptr (GHashTable) visited = create_set ();
  g_autoptr (UsHasher) hasher = us_hasher_new ();
  Search search = { world, stalling, visited, create_set (), hasher };

  visit (&search, 0, stalling != NO_STALL);
  return search.outcomes;
}

/* In a pass for each number of stalls, as Explore does, and then at random. */
static GHashTable *
list_by_search (Subject *subject, GHashTable *sampled)
{
  UsSearch search = { start_subject, subject, US_DEFAULT_RACE_TIMEOUTS };
  g_autoptr (UsPath) path = us_path_new (&search, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (0);
  GHashTable *outcomes = create_set ();

  path->skips_variants = TRUE;
  for (guint stalls = 0; stalls <= 1; stalls++)
    {
      g_autoptr (UsExhaustive) all = us_exhaustive_new (path, 0, 0);

      search.stalls = stalls;
      us_path_pop_to (path, 0);
      while (us_exhaustive_next (all, NULL))
        g_hash_table_add (outcomes, describe_outcome (path->world));
    }
  g_assert_cmpint (path->gaps, ==, 0);
  for (guint i = 0; i < N_SAMPLES && us_path_sample (path, random, NULL); i++)
    g_hash_table_add (sampled, describe_outcome (path->world));
  return outcomes;
}

static void
test_scripts (void)
{
  g_autoptr (UsProgram) program = open_program ("script.erl");
  guint n_stalled = 0;

  for (guint seed = 0; seed < count_seeds (40); seed++)
    {
      g_autofree char *call = g_strdup_printf ("script:main(%u, %u, [stalls])", seed, 6 + seed % 4);
      Subject subject = { program, call };
      g_autoptr (GHashTable) plain = list_by_brute_force (&subject, NO_STALL);
      g_autoptr (GHashTable) least = list_by_brute_force (&subject, NEAR_STALL);
      g_autoptr (GHashTable) most = list_by_brute_force (&subject, ANY_STALL);
      g_autoptr (GHashTable) sampled = create_set ();
      g_autoptr (GHashTable) found = list_by_search (&subject, sampled);

      g_test_message ("%s", call);
      assert_subset (least, found, "The search missed");
      assert_subset (found, most, "The search made up");
      assert_subset (sampled, most, "A random run made up");
      n_stalled += g_hash_table_size (least) - g_hash_table_size (plain);
    }
  g_assert_cmpuint (n_stalled, >, 0);
}

void
add_stall_tests (void)
{
  g_test_add_func ("/search/stalls", test_scripts);
}
