/* The search's variants, against brute force that tries each variant of each move. */
#include "brute-force.h"
#include "fixture.h"
#include "state.h"
#include "us-events.h"
#include "us-exhaustive.h"
#include "us-move.h"
#include "us-print.h"
#include "us-races.h"
#include "us-sampling.h"
#include "us-schedule.h"
#include "us-variants.h"

#define MAX_STATES 3000
#define MAX_CHECKED_RUNS 2
#define N_SHARDS 3
#define N_SAMPLES 20

static void
assert_results (UsWorld *world, const char *expected)
{
  g_autofree char *results = describe_results (world);

  g_assert_cmpstr (results, ==, expected);
}

static void
check_saving (UsWorld *world, const UsSearch *search, const char *results)
{
  g_autoptr (UsSchedule) schedule = us_schedule_capture (world);
  g_autoptr (UsWorld) reopened = search->start (search->start_data, NULL);
  g_autoptr (GError) error = NULL;

  us_schedule_follow (schedule, reopened, NULL, &error);
  g_assert_no_error (error);
  assert_results (reopened, results);
}

static void
check_rolling (UsWorld *world, const char *results)
{
  for (gboolean forward = FALSE; forward <= TRUE; forward++)
    {
      g_auto (UsMove) move = { 0 };

      us_world_plan_all (world, forward, &move);
      us_world_move (world, &move);
    }
  assert_results (world, results);
}

/* Each variant that it took is a race, and each such race can be taken. */
static void
check_races (UsWorld *world, const UsSearch *search)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UsRaces) races = us_races_find (world, search, &error);
  guint n_varied = 0;

  g_assert_no_error (error);
  for (guint i = 0; i < us_races_count (races); i++)
    if (us_races_get (races, i)->kind == US_RACE_VARIANT)
      {
        g_autoptr (UsPlan) plan = us_races_take (races, i, search, &error);
        g_autoptr (UsWorld) other = plan != NULL ? us_plan_realize (plan, search, &error) : NULL;

        g_assert_no_error (error);
        g_assert_nonnull (other);
        n_varied += us_world_get_variant (world, us_races_get (races, i)->event) > 0;
      }
  for (UsEventId id = 0; id < us_world_get_history (world)->n_events; id++)
    g_assert_true (us_world_get_variant (world, id) == 0 || n_varied > 0);
}

static void
check_run (const UsPath *path, const char *results)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UsPlan) plan = us_plan_new (path);
  g_autoptr (UsWorld) world = us_plan_realize (plan, path->search, &error);

  g_assert_no_error (error);
  assert_results (world, results);
  check_saving (world, path->search, results);
  check_rolling (world, results);
  check_races (world, path->search);
}

typedef struct
{
  GHashTable *results;
  GPtrArray *values; /* of the entry call */
  guint n_varied;    /* results that were first seen in a run with a variant */
  UsGaps gaps;
} Found;

static void
found_clear (Found *self)
{
  g_hash_table_unref (self->results);
  g_ptr_array_unref (self->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Found, found_clear)

static void
add_value (Found *self, UsPath *path)
{
  UsTerm ending = us_path_get_ending (path);
  char *value =
      ending != US_NONE ? us_term_describe (us_tuple_get (ending, 1), 200) : g_strdup ("blocked");

  if (g_ptr_array_find_with_equal_func (self->values, value, g_str_equal, NULL))
    g_free (value);
  else
    g_ptr_array_add (self->values, value);
}

static void
search_shard (Subject *subject, guint shard, guint n_shards, Found *found)
{
  UsSearch search = { start_subject, subject, US_DEFAULT_RACE_TIMEOUTS };
  g_autoptr (GError) error = NULL;
  g_autoptr (UsPath) path = us_path_new (&search, &error);
  g_autoptr (UsExhaustive) all = us_exhaustive_new (path, shard, n_shards);

  while (us_exhaustive_next (all, &error))
    {
      g_autofree char *results = describe_results (path->world);

      if (g_hash_table_contains (found->results, results))
        continue;
      if (n_shards == 1 && path->variants.n_varied > 0 && found->n_varied++ < MAX_CHECKED_RUNS)
        check_run (path, results);
      add_value (found, path);
      g_hash_table_add (found->results, g_steal_pointer (&results));
    }
  g_assert_no_error (error);
  found->gaps |= path->gaps;
}

static Found
search_all (Subject *subject, guint n_shards)
{
  Found found = { g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                  g_ptr_array_new_with_free_func (g_free) };

  for (guint shard = 0; shard < n_shards; shard++)
    search_shard (subject, shard, n_shards, &found);
  return found;
}

static void
check_samples (Subject *subject, GHashTable *expected)
{
  UsSearch search = { start_subject, subject, US_DEFAULT_RACE_TIMEOUTS };
  g_autoptr (UsPath) path = us_path_new (&search, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (0);

  for (guint i = 0; i < N_SAMPLES; i++)
    {
      g_autofree char *results = NULL;

      g_assert_true (us_path_sample (path, random, NULL));
      results = describe_results (path->world);
      if (!g_hash_table_contains (expected, results))
        g_error ("A random run made up: %s", results);
    }
}

/* Returns: FALSE if it is too large for brute force. */
static gboolean
compare_with_brute_force (Subject *subject, const Found *found)
{
  g_autoptr (UsWorld) world = start_subject (subject, NULL);
  g_autoptr (GHashTable) expected = list_all_outcomes (world, MAX_STATES, TRUE);
  g_auto (Found) sharded = search_all (subject, N_SHARDS);

  assert_subset (found->results, sharded.results, "The shards missed");
  check_samples (subject, found->results);
  if (expected == NULL)
    return FALSE;
  assert_subset (expected, found->results, "The search missed");
  assert_subset (found->results, expected, "The search made up");
  return TRUE;
}

static void
test_scripts (gconstpointer features)
{
  g_autoptr (UsProgram) program = open_program ("script.erl");
  guint n_seeds = count_seeds (6);
  guint n_compared = 0;
  guint n_varied = 0;

  for (guint seed = 0; seed < n_seeds; seed++)
    {
      g_autofree char *call =
          g_strdup_printf ("script:main(%u, %u, [%s])", seed, 5 + seed % 3, (const char *)features);
      Subject subject = { program, call };
      g_auto (Found) found = (g_test_message ("%s", call), search_all (&subject, 1));

      g_assert_cmpint (found.gaps, ==, 0);
      n_compared += compare_with_brute_force (&subject, &found);
      n_varied += found.n_varied;
    }
  g_test_message ("%u of %u compared, %u results need a variant", n_compared, n_seeds, n_varied);
  g_assert_cmpuint (n_compared, >=, n_seeds / 2);
  g_assert_cmpuint (n_varied, >, 0);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}

typedef struct
{
  const char *function;
  const char *values;
  UsGaps gaps;
} Example;

static const Example examples[] = {
  { "dice", "2 3 4 5" },
  { "stamps", "[a,b,c] [a,c,b] [b,a,c] [b,c,a] [c,a,b] [c,b,a]" },
  { "tick", "false true", US_GAP_CLOCK },
  { "link_after_kill", "noproc raised" },
  { "exit_order", "[false,false,false] [false,false,true] [false,true,false] [false,true,true] "
                  "[true,false,false] [true,false,true] [true,true,false] [true,true,true]" },
  { "exit_order_reversed",
    "[false,false,false] [true,false,false] [true,true,false] [true,true,true]" },
  { "after_alive", "true {false,false}" },
  { "after_down",
    "{noproc,false,false} {noproc,true,false} {normal,false,false} {normal,true,false}" },
  { "after_exit_message",
    "{noproc,false,false} {noproc,true,false} {normal,false,false} {normal,true,false}" },
  { "links_first", "'EXIT'" },
  { "older_monitor_first", "'DOWN'" },
  { "newer_monitor_last", "'DOWN' hearsay" },
  { "late_noproc", "at_once noproc normal" },
  { "held_monitor", "killed noproc" },
  { "monitor_sent_along", "killed" },
  { "monitor_sent_at_a_wait", "killed" },
  { "token", "1 2" },
  { "late_name", "hello nothing" },
  { "late_in_order", "[1,2,'DOWN'] [2,'DOWN',nothing]" },
  { "nodeup_first", "[nodeup,hello]" },
  { "stream", "[1,1,1] [1,2] [2,1] [3]" },
  { "active_stream", "[1,1,1] [1,2] [2,1] [3]" },
  { "socket_order", "\"abm\" \"amb\" \"mab\"" },
  { "close_under_recv", "<<\"a\">> closed einval" },
  { "rival_readers",
    "[<<\"a\">>,ealready] [<<\"a\">>,waits] [ealready,<<\"a\">>] [waits,<<\"a\">>]" },
  { "owner_dies", "[data,exit] [exit,data]" },
  { "stopper_killed", "{nodedown,false,false} {nothing,true,false}" },
};

static void
test_example (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (UsProgram) program = open_program ("variants.erl");
  g_autofree char *call = g_strdup_printf ("variants:%s()", example->function);
  Subject subject = { program, call };
  g_auto (Found) found = search_all (&subject, 1);
  g_autofree char *values = NULL;

  g_ptr_array_sort (found.values, compare_texts);
  g_ptr_array_add (found.values, NULL);
  values = g_strjoinv (" ", (char **)found.values->pdata);
  g_assert_cmpstr (values, ==, example->values);
  g_assert_cmpint (found.gaps, ==, example->gaps);
  g_assert_true (compare_with_brute_force (&subject, &found));
}

void
add_variant_tests (void)
{
  g_test_add_data_func ("/variations/random-dying", "dying,dying", test_scripts);
  g_test_add_data_func ("/variations/random-dice", "dice", test_scripts);
  g_test_add_data_func ("/variations/random-traversals", "traversals", test_scripts);
  g_test_add_data_func ("/variations/random-streams", "streams", test_scripts);
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *name = g_strconcat ("/variations/", examples[i].function, NULL);

      g_test_add_data_func (name, &examples[i], test_example);
    }
}
