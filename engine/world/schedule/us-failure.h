#pragma once
#include "us-world-state.h"

/* What a failure is, for the window, the search, the recorder and marking alike:
 *
 * - the entry ends abnormally or is blocked for good, or the program halts with a status but 0;
 * - a test fails;
 * - another process crashes, and no link or monitor tells anybody, unless the run is one of tests;
 * - if strict, any process ends with a reason but normal, shutdown and {shutdown, _}, or is left
 *   blocked. */

typedef enum
{
  US_VERDICT_OK,
  US_VERDICT_CRASH,
  US_VERDICT_DEADLOCK,
  US_VERDICT_UNKNOWN, /* only of a search, in which no run came to its end */
} UsVerdict;

typedef enum
{
  US_SEVERITY_NONE,
  US_SEVERITY_ABSORBED, /* a crash that a supervisor, a link or a monitor was told of */
  US_SEVERITY_FAILURE,
} UsSeverity;

/* How a process of the user's ended. */
typedef struct
{
  UsTerm reason; /* as links see it; borrowed */
  gboolean is_entry;
  gboolean is_crash;  /* by an uncaught error or throw, or as a behaviour that gives up */
  gboolean is_told;   /* to another process */
  gboolean is_killed; /* by a signal */
} UsProcessEnd;

UsSeverity us_process_end_judge (const UsProcessEnd *self, gboolean strict);

/* Any but normal, shutdown and {shutdown, _}. */
gboolean us_reason_is_abnormal (UsTerm reason);

static inline gboolean
us_halt_is_failure (UsTerm status)
{
  return status != US_SMALL (0);
}

/* For any event; only an exit, a halt or a test's report can be more than US_SEVERITY_NONE. */
UsSeverity us_world_judge_event (UsWorld *self, UsEventId id, gboolean strict);

/* Whether the exit @id only passes on the reason that its parent ended with. */
gboolean us_world_exit_follows_parent (UsWorld *self, UsEventId id);

/* For a run in which nothing can move. Returns: (nullable): a process whose waiting is a failure.
 */
UsProcess *us_world_find_deadlocked (UsWorld *self, gboolean strict);

typedef struct
{
  UsVerdict verdict;
  UsProcess *process; /* NULL if there is no failure */
  UsEventId event;    /* the exit, the halt or the report, or US_NO_EVENT */
} UsFailure;

/* The first failure inside the cut. It visits every process. */
UsFailure us_world_find_failure (UsWorld *self, gboolean strict);
