/* The search, against brute force on small random programs. */
#include "brute-force.h"
#include "fixture.h"
#include "state.h"
#include "us-arrival.h"
#include "us-compare.h"
#include "us-error.h"
#include "us-exhaustive.h"
#include "us-explore.h"
#include "us-plain-run.h"
#include "us-races.h"
#include "us-run.h"
#include "us-sampling.h"
#include "us-schedule.h"
#include "us-why.h"

#define N_SHARDS 3

static UsSearch
make_search (Subject *subject)
{
  return (UsSearch){ start_subject, subject, US_DEFAULT_RACE_TIMEOUTS };
}

/* What each point is, and what happened before it, whatever their order. */
static guint64
sign_run (const UsPath *path)
{
  guint64 signature = 0;

  for (guint32 later = 0; later < path->length; later++)
    for (guint32 earlier = 0; earlier <= later; earlier++)
      if (us_path_precedes (path, earlier, later))
        signature += us_name_mix (path->points[earlier].name, path->points[later].name);
  return signature;
}

/* As when Explore opens it, and then as when that is saved and opened again. */
static void
check_opening (const UsPath *path, const char *outcome)
{
  const UsSearch *search = path->search;
  g_autoptr (GError) error = NULL;
  g_autoptr (UsPlan) plan = us_plan_new (path);
  g_autoptr (UsWorld) opened = us_plan_realize (plan, search, &error);
  g_autoptr (UsWorld) reopened = search->start (search->start_data, NULL);
  g_autoptr (UsSchedule) captured = NULL;
  g_autoptr (UsSchedule) saved = NULL;
  g_autoptr (JsonObject) json = NULL;
  g_autofree char *shown = NULL;

  g_assert_no_error (error);
  shown = describe_outcome (opened);
  g_assert_cmpstr (shown, ==, outcome);

  captured = us_schedule_capture (opened);
  json = us_schedule_to_json (captured, &error);
  g_assert_no_error (error);
  saved = us_schedule_from_json (json, &error);
  g_assert_nonnull (us_schedule_get_fingerprint (saved));
  us_schedule_follow (saved, reopened, NULL, &error);
  g_assert_no_error (error);
}

/* Makes it treat a small program as it would a wide one. */
static void
narrow_limits (UsPath *path)
{
  path->front_width = 0;
  path->first_block_width = path->block_width = 2;
}

static UsGaps
add_outcomes (const UsSearch *search, guint shard, guint n_shards, gboolean is_wide,
              GHashTable *outcomes)
{
  g_autoptr (GHashTable) runs = g_hash_table_new (NULL, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (UsPath) path = us_path_new (search, &error);
  g_autoptr (UsExhaustive) all = us_exhaustive_new (path, shard, n_shards);

  path->skips_variants = TRUE;
  if (is_wide)
    narrow_limits (path);
  while (us_exhaustive_next (all, &error))
    {
      char *outcome = describe_outcome (path->world);

      g_assert_true (g_hash_table_add (runs, GSIZE_TO_POINTER (sign_run (path))));
      if (n_shards == 1 && !is_wide)
        check_opening (path, outcome);
      g_hash_table_add (outcomes, outcome);
    }
  g_assert_no_error (error);

  /* A purge looks inside processes for old code, in which these never stand. */
  g_assert_cmpint (path->gaps & ~(US_GAP_INSPECTION | US_GAP_LINGER | (is_wide ? US_GAP_CROWD : 0)),
                   ==, 0);
  return path->gaps;
}

static void
check_outcomes (const UsSearch *search, guint n_shards, gboolean is_wide, GHashTable *expected)
{
  g_autoptr (GHashTable) found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  UsGaps gaps = 0;

  for (guint shard = 0; shard < n_shards; shard++)
    gaps |= add_outcomes (search, shard, n_shards, is_wide, found);
  if (!(gaps & (US_GAP_CROWD | US_GAP_LINGER)))
    assert_subset (expected, found, "The search missed");
  if (!search->delayed_delivery)
    assert_subset (found, expected, "The search made up");
}

static void
check_samples (const UsSearch *search, guint seed, GHashTable *expected)
{
  g_autoptr (UsPath) path = us_path_new (search, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  path->skips_variants = TRUE;
  for (guint i = 0; i < 5; i++)
    {
      g_autofree char *outcome = NULL;

      g_assert_true (us_path_sample (path, random, NULL));
      outcome = describe_outcome (path->world);
      g_assert_true (g_hash_table_contains (expected, outcome));
    }
}

/* It is one of the search's runs, or the start of one that goes on after the entry's end. */
static void
check_plain_run (const UsSearch *search)
{
  g_auto (UsPlainRun) plain = { 0 };
  g_autoptr (UsPlan) plan = NULL;
  g_autoptr (UsPath) path = us_path_new (search, NULL);
  g_autoptr (UsExhaustive) all = us_exhaustive_new (path, 0, 0);
  g_autoptr (GError) error = NULL;

  g_assert_true (us_plain_run_make (&plain, search, FALSE, NULL));
  plan = us_plan_read (plain.world, TRUE, search);
  path->front_width = 0;
  us_exhaustive_begin_with (all, plan);
  g_assert_true (us_exhaustive_next (all, NULL));
  g_assert_true (us_exhaustive_has_retraced (all));
  us_path_repeat (path, plan, NULL, &error);
  g_assert_no_error (error);
}

static const UsEvent *
find_twin (UsWorld *world, UsEventId id, UsWorld *other)
{
  const UsEvent *event = us_history_event (us_world_get_history (world), id);
  const UsProcess *twin =
      us_world_find_process (other, us_world_get_process (world, event->track)->number);

  g_assert_cmpuint (event->position, <, twin->track.events.length);
  return us_history_event (us_world_get_history (other), twin->track.events.items[event->position]);
}

static void
check_race_taken (UsWorld *world, const UsRace *race, UsWorld *other)
{
  const UsHistory *history = us_world_get_history (world);

  g_assert_cmpuint (us_world_repair_order (other), ==, US_NO_EVENT);
  g_assert_false (us_world_has_delayed_message (other));
  if (race->kind == US_RACE_TIMEOUT)
    g_assert_cmpint (find_twin (world, race->event, other)->kind, ==, US_KIND_TIMEOUT);
  if (race->kind == US_RACE_MESSAGE)
    {
      const UsEvent *taken = find_twin (world, race->event, other);
      const UsEvent *rival = us_history_event (history, race->other);

      g_assert_cmpint (taken->kind, ==, US_KIND_RECEIVE);
      g_assert_true (us_equal (taken->value, rival->value));
      g_assert_true (taken->number == rival->number || rival->number >= US_SYSTEM_BASE);
    }
}

/* Returns: how many there were. */
static guint
check_races (const UsSearch *search, guint seed)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UsWorld) world = search->start (search->start_data, &error);
  g_autoptr (UsRaces) races = NULL;

  us_world_set_scheduler (world, TRUE, seed);
  run_world (world, G_MAXUINT64);
  races = us_races_find (world, search, &error);
  g_assert_no_error (error);
  for (guint i = 0; i < us_races_count (races); i++)
    {
      g_autoptr (UsPlan) plan = us_races_take (races, i, search, &error);
      g_autoptr (UsWorld) other = plan != NULL ? us_plan_realize (plan, search, &error) : NULL;

      g_assert_no_error (error);
      check_race_taken (world, us_races_get (races, i), other);
    }
  return us_races_count (races);
}

/* Explore starts again when a run first changes a module's code. These tests do not. */
static void
share_plug (UsProgram *program)
{
  g_autoptr (UsWorld) world = start_world (program, "script:load_plug()");

  run_world (world, G_MAXUINT64);
}

static void
test_features (gconstpointer features)
{
  g_autoptr (UsProgram) program = open_program ("script.erl");
  guint n_outcomes = 0;
  guint n_races = 0;
  guint n_compared = 0;

  /* Starting an application takes so many events that brute force copes with few. */
  guint least_size = strstr (features, "applications") != NULL ? 4 : 7;

  if (strstr (features, "code") != NULL)
    share_plug (program);
  for (guint seed = 0; seed < count_seeds (4); seed++)
    {
      g_autofree char *call = g_strdup_printf ("script:main(%u, %u, [%s])", seed,
                                               least_size + seed % 6, (const char *)features);
      Subject subject = { program, call };
      UsSearch search = make_search (&subject);
      g_autoptr (UsWorld) world = start_subject (&subject, NULL);
      g_autoptr (GHashTable) expected = list_all_outcomes (world, 20000, FALSE);

      g_test_message ("%s", call);
      n_races += check_races (&search, seed);
      check_plain_run (&search);
      if (expected == NULL)
        continue;
      n_compared++;
      n_outcomes += g_hash_table_size (expected) - 1;
      check_outcomes (&search, 1, FALSE, expected);
      check_outcomes (&search, N_SHARDS, FALSE, expected);
      check_outcomes (&search, 1, TRUE, expected);
      check_samples (&search, seed, expected);
      search.delayed_delivery = TRUE;
      check_outcomes (&search, 1, FALSE, expected);
    }
  g_test_message ("%u of %u seeds were small enough for brute force", n_compared, count_seeds (4));
  g_assert_cmpuint (n_compared, >=, (3 * count_seeds (4) + 3) / 4);
  g_assert_cmpuint (n_outcomes, >, 0);
  g_assert_cmpuint (n_races, >, 0);
}

/* Returns: how many deviations its failure needs. */
static guint
explore (const char *call, UsExploration *exploration)
{
  g_autoptr (UsProgram) program = open_program ("races.erl");
  Subject subject = { program, call };
  UsSearch search = make_search (&subject);
  g_autoptr (GError) error = NULL;
  UsExample example;
  guint n_deviations;

  us_explore (exploration, &search, &error);
  g_assert_no_error (error);
  g_array_set_size (exploration->values, 0);
  if (exploration->kinds->len == 0)
    return 0;
  us_exploration_make_example (exploration, 0, &search, &example, &error);
  g_assert_no_error (error);
  n_deviations = example.deviations->len;
  us_example_clear (&example);
  us_exploration_clear (exploration);
  return n_deviations;
}

static void
test_counts (void)
{
  static const struct
  {
    const char *call;
    guint runs;
  } cases[] = {
    { "races:senders(5)", 120 },  { "races:readers(7)", 128 },
    { "races:relayed()", 1 },     { "races:sleeper()", 1 },
    { "races:hibernation()", 2 }, { "self() ! a, receive a -> ok after 0 -> error(lost) end", 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (UsExploration) exploration = { 0 };

      explore (cases[i].call, &exploration);
      g_assert_cmpuint (exploration.n_runs, ==, cases[i].runs);
      g_assert_cmpint (exploration.gaps, ==, 0);
      g_assert_cmpint (exploration.verdict, ==, US_VERDICT_OK);
    }
}

static void
test_gaps (void)
{
  g_auto (UsExploration) polling = { 0 };
  g_auto (UsExploration) budgeted = { .max_runs = 10 };
  g_auto (UsExploration) sampled = { US_STRATEGY_RANDOM, .max_runs = 10 };

  explore ("races:poller()", &polling);
  g_assert_cmpint (polling.gaps, ==, US_GAP_POLLING);
  explore ("races:senders(5)", &budgeted);
  g_assert_cmpint (budgeted.gaps, ==, US_GAP_STOPPED);
  explore ("races:senders(2)", &sampled);
  g_assert_cmpint (sampled.gaps, ==, US_GAP_SAMPLED);
  g_assert_cmpuint (sampled.n_runs + sampled.n_random_runs, ==, 10);
}

static void
test_shrinking (void)
{
  for (UsStrategy strategy = US_STRATEGY_EXHAUSTIVE; strategy <= US_STRATEGY_RANDOM; strategy++)
    {
      g_auto (UsExploration) once = { strategy };
      g_auto (UsExploration) twice = { strategy };

      g_assert_cmpuint (explore ("races:last_first(6, 1)", &once), ==, 1);
      g_assert_cmpint (once.verdict, ==, US_VERDICT_CRASH);
      g_assert_cmpuint (explore ("races:last_first(3, 2)", &twice), ==, 2);
    }
}

/* A plan that stops matching must give no run at all, and say where. */
static void
test_mismatch (void)
{
  static const char *const others[][2] = {
    { "Me = self(), spawn(fun() -> Me ! b end), receive X -> X end", "the “send” of process 1" },
    { "Me = self(), spawn(fun() -> receive X -> X end end), receive X -> X end", "“send”" },
  };
  g_autoptr (UsProgram) program = open_program ("races.erl");
  Subject subject = { program, "Me = self(), spawn(fun() -> Me ! a end), receive X -> X end" };
  UsSearch search = make_search (&subject);
  g_autoptr (UsPath) path = us_path_new (&search, NULL);
  g_autoptr (UsPlan) plan = NULL;

  g_assert_true (us_path_follow (path, &(UsGuide){ 0 }, NULL));
  plan = us_plan_new (path);
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autoptr (GError) error = NULL;

      subject.call = others[i][0];
      g_assert_null (us_plan_realize (plan, &search, &error));
      g_assert_error (error, US_ERROR, US_ERROR_MISMATCH);
      g_assert_nonnull (strstr (error->message, others[i][1]));
    }
}

/* Returns: the size of each reason, which must be the same, or 0 if there is none. */
static guint
ask_why (const char *call)
{
  g_autoptr (UsProgram) program = open_program ("races.erl");
  Subject subject = { program, call };
  UsSearch search = make_search (&subject);
  g_autoptr (UsWorld) world = start_subject (&subject, NULL);
  g_auto (UsExplanation) explanation = { 0 };
  g_autoptr (GError) error = NULL;

  run_world (world, G_MAXUINT64);
  us_explain (&explanation, world, US_NO_EVENT, &search, G_MAXINT32, &error);
  g_assert_no_error (error);
  g_assert_cmpint (explanation.gaps, ==, 0);
  if (explanation.reasons->len == 0)
    return 0;
  return g_array_index (explanation.reasons, UsReason, 0).reversals->len;
}

static void
test_why (void)
{
  g_assert_cmpuint (ask_why ("races:senders(3)"), ==, 0);
  g_assert_cmpuint (ask_why ("races:last_first(3, 1)"), ==, 1);
  g_assert_cmpuint (ask_why ("races:last_first(3, 2)"), ==, 2);
}

void
add_search_tests (void)
{
  g_test_add_data_func ("/search/messages", "timeouts", test_features);
  g_test_add_data_func ("/search/names", "names", test_features);
  g_test_add_data_func ("/search/links", "links,timeouts", test_features);
  g_test_add_data_func ("/search/monitors", "monitors,timeouts", test_features);
  g_test_add_data_func ("/search/ets", "ets,timeouts", test_features);
  g_test_add_data_func ("/search/sockets", "sockets", test_features);
  g_test_add_data_func ("/search/timers", "timers,timeouts", test_features);
  g_test_add_data_func ("/search/long-waits", "long", test_features);
  g_test_add_data_func ("/search/long-waits-and-more", "long,long,names,links,monitors",
                        test_features);
  g_test_add_data_func ("/search/all", "timeouts,timers,names,links,monitors,ets", test_features);
  g_test_add_data_func ("/search/environment", "environment", test_features);
  g_test_add_data_func ("/search/applications", "applications", test_features);
  g_test_add_data_func ("/search/code", "code", test_features);
  g_test_add_func ("/search/counts", test_counts);
  g_test_add_func ("/search/gaps", test_gaps);
  g_test_add_func ("/search/shrinking", test_shrinking);
  g_test_add_func ("/search/mismatch", test_mismatch);
  g_test_add_func ("/search/why", test_why);
}
