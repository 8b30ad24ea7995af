#pragma once
#include "us-explore.h"
#include "us-request.h"

#include <glib/gi18n-lib.h>

/* The options of `explore`. The command's usage, its parser, the terminal's options and a worker's
 * arguments all come from this list.
 *
 * FLAG (field, name, help) and VALUE (field, name, placeholder, type, help). Those with no help are
 * not listed by the terminal. */
#define US_EXPLORE_OPTIONS(FLAG, VALUE)                                                            \
  FLAG (all, "all", N_ ("Go on after the first failure"))                                          \
  FLAG (strict, "strict",                                                                          \
        N_ ("Any abnormal end is a crash, and any process left blocked a deadlock"))               \
  VALUE (race_timeouts, "race-timeouts", "MS", MILLISECONDS,                                       \
         N_ ("A timeout up to this long may beat a message (default: 50; or infinity)"))           \
  VALUE (stalls, "stalls", "N", STALLS,                                                            \
         N_ ("So many longer timeouts may fire early in a run (default: 1; in a test, 0)"))        \
  VALUE (faults, "faults", "KINDS", FAULTS,                                                        \
         N_ ("Inject faults: partition, crash, kill, reset, write, or all"))                       \
  VALUE (max_faults, "max-faults", "N", MAX_FAULTS, N_ ("So many in a run (default: 1)"))          \
  FLAG (delayed_delivery, "delayed-delivery",                                                      \
        N_ ("Keep only the order of messages that the language promises"))                         \
  VALUE (strategy, "strategy", "NAME", STRATEGY, N_ ("mixed (the default), exhaustive or random")) \
  VALUE (max_runs, "runs", "N", COUNT, N_ ("Stop after this many runs"))                           \
  VALUE (max_time, "time", "SECONDS", SECONDS, N_ ("Stop after this long"))                        \
  VALUE (shard, "shard", "K/N", SHARD, N_ ("Search only share K of N, counting from 1"))           \
  VALUE (n_jobs, "jobs", "N", JOBS, N_ ("Search in this many processes"))                          \
  FLAG (is_worker, "worker", NULL)

/* The terminal passes its --seed on with the program, so that one is apart. */
#define US_EXPLORE_FLAG_USAGE(field, name, help) "[--" name "] "
#define US_EXPLORE_VALUE_USAGE(field, name, placeholder, type, help) "[--" name "=" placeholder "] "
#define US_EXPLORE_USAGE                                                                           \
  US_EXPLORE_OPTIONS (US_EXPLORE_FLAG_USAGE, US_EXPLORE_VALUE_USAGE) "[--seed=N]"

typedef struct
{
  guint index; /* from 0 */
  guint count;
} UsShard;

typedef struct
{
  gboolean all;
  gboolean strict;
  gint64 race_timeouts;
  guint64 stalls;
  UsFaultKinds faults;
  guint64 max_faults; /* 0 for the default */
  gboolean delayed_delivery;
  UsStrategy strategy;
  guint64 max_runs; /* 0 for no limit */
  gint64 max_time;  /* in microseconds; 0 for no limit */
  UsShard shard;
  guint64 n_jobs;
  gboolean is_worker;
  guint64 seed;
} UsExploreOptions;

/* Changes those that @request gives. */
gboolean us_explore_options_parse (UsExploreOptions *self, UsRequest *request, GError **error);

/* Returns: (transfer full): all but the seed, as the terminal takes them. */
char *us_explore_options_to_arguments (const UsExploreOptions *self);
