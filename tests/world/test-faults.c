/* The search's faults, and all that is late between nodes, against brute force. */
#include "brute-force.h"
#include "fixture.h"
#include "state.h"
#include "us-exhaustive.h"
#include "us-fault-sampling.h"
#include "us-move.h"
#include "us-print.h"
#include "us-races.h"
#include "us-schedule.h"

#define MAX_STATES 6000
#define N_SAMPLES 20

typedef struct
{
  const char *name;
  const char *call; /* with %u for a seed, unless it has @values */
  const char *kinds;
  guint n_faults;
  const char *values; /* of the entry call */
} Case;

#define WATCHING "send,take,take,monitor,link,watch"
#define CONNECTING "send,take,subscribe,nodes,ping,monitor"

static const Case cases[] = {
  { "disconnects", "faulty:main(%u, 3, [disconnect,disconnect,ping," WATCHING "])" },
  { "reconnects", "faulty:main(%u, 3, [disconnect," CONNECTING "])" },
  { "partitions", "faulty:main(%u, 2, [" WATCHING "])", "partition", 1 },
  { "heals", "faulty:main(%u, 2, [" CONNECTING "])", "partition", 1 },
  { "crashes", "faulty:main(%u, 2, [nodes,subscribe," WATCHING "])", "crash", 1 },
  { "kills", "faulty:main(%u, 3, [" WATCHING "])", "kill", 1 },
  { "two", "faulty:main(%u, 1, [" WATCHING "])", "kill,crash", 2 },
  { "joins", "faulty:joins()", .values = "[nonode@nohost,b@host] [nonode@nohost]" },
  { "late-link", "faulty:late_watch(link)", .values = "noproc normal" },
  { "late-monitor", "faulty:late_watch(monitor)", .values = "noproc normal" },
  { "writes", "faulty:writes()", "write", 1,
    "{ok,ok,ok} {ok,ok,{error,enospc}} {ok,{error,enospc},ok} {{error,enospc},ok,ok}" },
  { "resets", "faulty:resets()", "reset", 1,
    "{ok,{ok,<<1>>},ok,{ok,<<2>>}} {ok,{ok,<<1>>},{error,closed},{error,closed}} "
    "{{error,closed},{error,closed},{error,closed},{error,closed}}" },
};

static void
assert_results (UsWorld *world, const char *expected)
{
  g_autofree char *results = describe_results (world);

  g_assert_cmpstr (results, ==, expected);
}

static void
move_all (UsWorld *world, gboolean forward)
{
  g_auto (UsMove) move = { 0 };

  us_world_plan_all (world, forward, &move);
  us_world_move (world, &move);
}

/* It can be made again, saved and rolled back, and each of its faults can be left out. */
static void
check_run (const UsPath *path, const char *results)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UsPlan) plan = us_plan_new (path);
  g_autoptr (UsWorld) world = us_plan_realize (plan, path->search, &error);
  g_autoptr (UsWorld) reopened = start_subject (path->search->start_data, NULL);
  g_autoptr (UsSchedule) schedule = NULL;
  g_autoptr (UsRaces) races = NULL;
  guint n_faults = 0;

  g_assert_no_error (error);
  schedule = us_schedule_capture (world);
  us_schedule_follow (schedule, reopened, NULL, &error);
  g_assert_no_error (error);
  move_all (reopened, FALSE);
  move_all (reopened, TRUE);
  assert_results (reopened, results);

  races = us_races_find (world, path->search, NULL);
  for (guint i = 0; i < us_races_count (races); i++)
    if (us_races_get (races, i)->kind == US_RACE_FAULT)
      {
        g_autoptr (UsPlan) other = us_races_take (races, i, path->search, &error);
        guint n_left = 0;

        g_assert_no_error (error);
        for (guint32 k = 0; k < us_plan_get_length (other); k++)
          n_left += us_plan_is_fault (other, k);
        g_assert_cmpuint (n_left, <, path->faults.length);
        n_faults++;
      }
  g_assert_cmpuint (n_faults, ==, path->faults.length);
}

/* Whether a wait passed over a message that had been sent, which brute force cannot do. */
static gboolean
has_late_message (const UsPath *path)
{
  for (guint32 wait = 0; wait < path->length; wait++)
    for (guint32 i = path->points[wait].first_rival; i != US_NO_POINT;
         i = path->rivals.items[i + 1])
      if (path->rivals.items[i] != path->points[wait].source
          && us_path_precedes (path, path->rivals.items[i], wait))
        return TRUE;
  return FALSE;
}

/* @prompt: gets those results that need no late message */
static void
search_all (const UsSearch *search, GHashTable *found, GHashTable *prompt, GTree *values)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UsPath) path = us_path_new (search, &error);
  g_autoptr (UsExhaustive) all = us_exhaustive_new (path, 0, 0);

  while (us_exhaustive_next (all, &error))
    {
      g_autofree char *results = describe_results (path->world);
      UsTerm ending = us_path_get_ending (path);

      if (!has_late_message (path))
        g_hash_table_add (prompt, g_strdup (results));
      if (g_hash_table_contains (found, results))
        continue;
      if (g_hash_table_size (found) % 4 == 1)
        check_run (path, results);
      if (ending != US_NONE)
        g_tree_replace (values, us_term_describe (us_tuple_get (ending, 1), 200), NULL);
      g_hash_table_add (found, g_steal_pointer (&results));
    }
  g_assert_no_error (error);
  g_assert_cmpint (path->gaps, ==, 0);
}

static void
check_samples (const UsSearch *search, GHashTable *found)
{
  g_autoptr (UsPath) path = us_path_new (search, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (0);
  UsFaultSampler *sampler = us_fault_sampler_new (path);

  for (guint i = 0; i < N_SAMPLES; i++)
    {
      g_autofree char *results = NULL;

      g_assert_true (us_fault_sampler_next (sampler, random, NULL));
      results = describe_results (path->world);
      if (!g_hash_table_contains (found, results))
        g_error ("A random run made up: %s", results);
    }
  us_fault_sampler_free (sampler);
}

static int
compare_texts (gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp (a, b);
}

static gboolean
append_value (gpointer value, gpointer nothing, gpointer out)
{
  g_string_append_printf (out, "%s%s", ((GString *)out)->len > 0 ? " " : "", (char *)value);
  return FALSE;
}

/* Returns: FALSE if it is too large for brute force. */
static gboolean
compare (const Case *self, Subject *subject)
{
  UsSearch search = { start_subject, subject, US_DEFAULT_RACE_TIMEOUTS };
  g_autoptr (GHashTable) found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) prompt = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GTree) values = g_tree_new_full (compare_texts, NULL, g_free, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (UsWorld) world = start_subject (subject, NULL);
  g_autoptr (GHashTable) expected = NULL;

  g_assert_true (self->kinds == NULL
                 || us_fault_kinds_parse (self->kinds, &search.fault_kinds, NULL));
  for (guint n = 0; n <= self->n_faults; n++)
    {
      search.faults = n;
      search_all (&search, found, prompt, values);
    }
  check_samples (&search, found);
  g_tree_foreach (values, append_value, text);
  if (self->values != NULL)
    g_assert_cmpstr (text->str, ==, self->values);
  expected = list_outcomes_of_faults (world, MAX_STATES, search.fault_kinds, self->n_faults);
  if (expected == NULL)
    return FALSE;
  assert_subset (expected, found, "The search missed");
  assert_subset (prompt, expected, "The search made up");
  return TRUE;
}

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (UsProgram) program = open_program ("faulty.erl");
  guint n_seeds = self->values != NULL ? 1 : count_seeds (4);
  guint n_compared = 0;

  for (guint seed = 0; seed < n_seeds; seed++)
    {
      g_autoptr (GString) call = g_string_new (self->call);
      g_autofree char *number = g_strdup_printf ("%u", seed);

      g_string_replace (call, "%u", number, 1);
      g_test_message ("%s", call->str);
      n_compared += compare (self, &(Subject){ program, call->str });
    }
  g_test_message ("%u of %u compared", n_compared, n_seeds);
  g_assert_cmpuint (n_compared, >=, (n_seeds + 3) / 4);
}

void
add_fault_tests (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strconcat ("/faults/", cases[i].name, NULL);

      g_test_add_data_func (name, &cases[i], test_case);
    }
}
