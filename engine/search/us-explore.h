#pragma once
#include "us-claims.h"
#include "us-failure-kind.h"
#include "us-search.h"

/* Searching a program's schedules for a failure. The first run is the plain one. */

typedef enum
{
  US_STRATEGY_MIXED,      /* exhaustive; once that takes long, random runs are tried in between */
  US_STRATEGY_EXHAUSTIVE, /* each different run once */
  US_STRATEGY_RANDOM,     /* by random priorities, until the budget is spent */
} UsStrategy;

/* The runs that have failures of one kind; or that have none, but absorbed crashes of one kind. */
typedef struct
{
  UsFailureKey key;
  UsVerdict verdict; /* US_VERDICT_OK for an absorbed crash */
  guint64 n_runs;
  gboolean hangs; /* a deadlock of the entry in which timers keep others running */

  /* private: the first of those runs */
  UsPlan *plan; /* NULL for the plain run */
  guint64 last_run;
  guint n_stalls;
} UsFailureKind;

/* Of failures, and again of absorbed crashes. */
#define US_MAX_FAILURE_KINDS 10

typedef struct
{
  /* What to do. Zero is the default of each. */
  UsStrategy strategy;
  gboolean all; /* go on after a failure */
  guint32 seed;
  guint64 max_runs;
  gint64 max_time; /* in microseconds */
  guint shard;     /* from 0 */
  guint n_shards;  /* together they cover all, and may each make a few of the same runs */

  /* Optional: sees each run where it stops, which is its end unless a limit or a pause came first.
   * It returns FALSE to end the search. */
  gboolean (*observe) (UsWorld *world, const UsFailure *failure, gboolean has_ended, gpointer data);
  gpointer observe_data;

  UsClaims *claims; /* optional: shared with the other jobs, of which each is a shard */

  /* What was found. The search's progress callback may read these as it goes. */
  UsVerdict verdict; /* of the first failure */
  UsGaps gaps;       /* none if the search was complete */
  UsAssumptions assumptions;
  guint64 n_runs; /* different ones: the plain run, and those of the exhaustive search */
  guint64 n_random_runs;
  guint64 n_failures;
  GArray *values; /* of UsTerm: the distinct results of the entry call, up to US_MAX_VALUES */
  GArray *kinds;  /* of UsFailureKind, in the order of their finding */
  gboolean has_more_kinds;
  gboolean has_ended; /* some run came to its end */
  char *endless;      /* nullable: a sentence that says why the plain run did not */

  /* private: the plain run */
  UsPlan *plain;
  gboolean is_of_tests;
  char *plain_fingerprint;
  guint32 plain_events;
  guint64 plain_steps;
} UsExploration;

#define US_MAX_VALUES 10000

/* Fails only if the program needs something that Unsend cannot do. A search that the progress
 * callback stops has a result, with US_GAP_STOPPED. */
gboolean us_explore (UsExploration *self, const UsSearch *search, GError **error);
void us_exploration_clear (UsExploration *self);

/* A point at which a run goes another way than the plain one. */
typedef struct
{
  UsEventId event;
  UsProcess *overtaken; /* nullable: whose move or message was due instead */
  gboolean is_due;      /* it ends a long wait at its time, with others of that millisecond */
} UsDeviation;

/* A long timeout that fires while something else could still move. */
typedef struct
{
  UsProcess *process;
  gint64 ms;
} UsStall;

/* A run that shows one kind of failure. */
typedef struct
{
  UsWorld *world; /* owned; it ends with the failure, unless that was absorbed */
  UsFailure failure;
  gboolean is_plain;
  GArray *deviations; /* of UsDeviation: as few as were found; none for an absorbed crash */
  GArray *stalls;     /* of UsStall */
} UsExample;

/* Makes it, whatever stopped the search. Fails if it turns out other than the run that was found.
 */
gboolean us_exploration_make_example (UsExploration *self, guint kind, const UsSearch *search,
                                      UsExample *example, GError **error);
void us_example_clear (UsExample *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsExploration, us_exploration_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsExample, us_example_clear)
