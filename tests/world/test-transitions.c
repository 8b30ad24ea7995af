/* The scheduler, its fast path and stepping find the next transition without listing them all. This
 * holds each of their runs to the list. */
#include "fixture.h"
#include "us-deadline.h"
#include "us-fingerprint.h"
#include "us-run.h"
#include "us-transition.h"

typedef struct
{
  UsWorld *world;
  UsTransition wanted;
  gboolean is_listed;
  UsEventId first_take; /* of the process that is to move */
  guint32 track;
  guint n_moves; /* that are no waits */
  guint n_waits;
} Listing;

static void
note_transition (UsTransition transition, gint64 ms, gpointer data)
{
  Listing *listing = data;
  const UsHistory *history = us_world_get_history (listing->world);

  listing->is_listed |= us_transition_equal (transition, listing->wanted);
  listing->n_moves += ms < 0;
  listing->n_waits += ms >= 0;
  if (transition.kind == US_TRANSITION_TAKE && listing->first_take == US_NO_EVENT
      && us_history_event (history, transition.subject)->target == listing->track)
    listing->first_take = transition.subject;
}

static Listing
list (UsWorld *world, UsTransition wanted, guint32 track)
{
  Listing listing = { world, wanted, .first_take = US_NO_EVENT, .track = track };

  us_world_list_transitions (world, note_transition, &listing);
  return listing;
}

static void
advance (UsWorld *world, guint32 track, guint64 step)
{
  while (us_world_advance (world, us_world_get_process (world, track), step, NULL) == US_NEXT_STEP
         && us_world_get_process (world, track)->track.step < step)
    continue;
}

/* The same order of events gives the same ids, so a transition means the same in both worlds. */
static void
repeat_event (UsWorld *made, UsEventId id, UsWorld *fresh)
{
  const UsEvent *event = us_history_event (us_world_get_history (made), id);
  UsTransition transition = us_world_get_transition (made, id);
  Listing listing;

  if (event->track != US_NO_TRACK)
    advance (fresh, event->track, event->step);
  if (event->kind == US_KIND_INSPECTED)
    return;
  listing = list (fresh, transition, event->track);
  g_assert_true (listing.is_listed);
  if (transition.kind == US_TRANSITION_TAKE)
    g_assert_cmpuint (listing.first_take, ==, transition.subject);
  if (transition.kind == US_TRANSITION_TIME_OUT)
    g_assert_cmpuint (listing.first_take, ==, US_NO_EVENT);
  g_assert_cmpuint (us_world_do (fresh, transition, NULL, NULL), ==, id);
}

/* Returns: how many events it has. */
static guint
check_run (UsWorld *made, UsWorld *fresh)
{
  guint32 n_events = us_world_get_history (made)->n_events;
  g_autofree char *fingerprint = us_fingerprint_take (made);
  g_autoptr (GError) error = NULL;
  Listing left;

  for (UsEventId id = 0; id < n_events; id++)
    repeat_event (made, id, fresh);
  us_fingerprint_check (fingerprint, fresh, TRUE, &error);
  g_assert_no_error (error);

  for (guint32 i = 0; i < us_world_get_n_processes (made); i++)
    advance (fresh, i, us_world_get_process (made, i)->track.step);
  left = list (fresh, (UsTransition){ US_TRANSITION_NONE }, US_NO_TRACK);
  g_assert_cmpuint (left.n_moves, ==, 0);
  g_assert_true (left.n_waits == 0 || !us_world_lets_time_pass (fresh, G_MAXINT64));
  return n_events;
}

static gboolean
never_stop (UsWorld *world, UsEventId id, gpointer data)
{
  return FALSE;
}

/* A watch keeps the scheduler off its fast path. */
static void
check_fast_path (UsWorld *fast, UsWorld *fresh)
{
  g_autofree char *fingerprint = us_fingerprint_take (fast);
  g_autoptr (GError) error = NULL;
  UsRun run = { G_MAXUINT64, .watch = never_stop };

  while (us_world_run (fresh, &run, NULL) == US_STOP_SLICE)
    continue;
  us_fingerprint_check (fingerprint, fresh, TRUE, &error);
  g_assert_no_error (error);
}

static void
step_at_random (UsWorld *world, guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  for (guint i = 0; i < 200; i++)
    {
      gint32 n_processes = (gint32)us_world_get_n_processes (world);
      UsProcess *process = us_world_get_process (world, g_rand_int_range (random, 0, n_processes));
      UsRun run = { g_rand_int_range (random, 1, 2000) };

      if (!us_process_is_system (process))
        us_world_step (world, process, &run, NULL);
    }
}

/* A world sets up at its start the modules that others have loaded, which shifts its tracks. */
static void
load_modules (UsProgram *program, const char *call)
{
  g_autoptr (UsWorld) world = start_world (program, "registered(), %s", call);

  run_world (world, G_MAXUINT64);
}

typedef enum
{
  ROUND_ROBIN,
  SEEDED,
  STEPPED,
} Chooser;

static void
test_chooser (gconstpointer data)
{
  g_autoptr (UsProgram) program = open_program ("script.erl");
  Chooser chooser = GPOINTER_TO_INT (data);
  guint n_events = 0;

  for (guint seed = 0; seed < count_seeds (30); seed++)
    {
      g_autofree char *call = g_strdup_printf (
          "script:main(%u, 60, [%s])", seed,
          seed % 2 ? "timeouts" : "timeouts,timers,long,names,links,monitors,ets,inspection");
      g_autoptr (UsWorld) made = start_world (program, "%s", call);
      g_autoptr (UsWorld) fresh = start_world (program, "%s", call);
      g_autoptr (UsWorld) slow = start_world (program, "%s", call);

      g_test_message ("%s", call);
      load_modules (program, call);
      us_world_set_scheduler (made, chooser == SEEDED, seed);
      if (chooser == STEPPED)
        step_at_random (made, seed);
      run_world (made, G_MAXUINT64);
      n_events += check_run (made, fresh);
      if (chooser == ROUND_ROBIN)
        check_fast_path (made, slow);
    }
  g_assert_cmpuint (n_events, >, (guint64)10 * count_seeds (30));
}

void
add_transition_tests (void)
{
  g_test_add_data_func ("/transitions/round-robin", GINT_TO_POINTER (ROUND_ROBIN), test_chooser);
  g_test_add_data_func ("/transitions/seeded", GINT_TO_POINTER (SEEDED), test_chooser);
  g_test_add_data_func ("/transitions/stepped", GINT_TO_POINTER (STEPPED), test_chooser);
}
