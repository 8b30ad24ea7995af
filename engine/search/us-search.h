#pragma once
#include "us-failure.h"
#include "us-faults.h"
#include "us-progress.h"

/* What races, exploration and "why" have in common: which runs count, and how to make one. */

typedef struct
{
  /* Returns: (transfer full): a new world for the program, before its first step. */
  UsWorld *(*start) (gpointer data, GError **error);
  gpointer start_data;

  gint64 race_timeouts;      /* a timeout up to this many ms may beat a message */
  gboolean delayed_delivery; /* only each sender's own messages arrive in order */
  gboolean strict;           /* any abnormal end is a crash, any blocked process a deadlock */
  guint64 max_steps;         /* of one run, in all its processes; 0 for no bound */
  UsProgress progress;       /* its function may be NULL */
  guint stalls;              /* so many longer timeouts of a run may fire early */
  UsFaultKinds fault_kinds;  /* of these... */
  guint faults;              /* ...so many may be injected into a run, heals aside */
} UsSearch;

#define US_DEFAULT_RACE_TIMEOUTS 50
#define US_DEFAULT_STALLS 1

/* A run is followed for at least so many events... */
#define US_SEARCH_MIN_EVENTS 200000

/* ...and for at most as many as the memory budget of @world allows. */
guint32 us_search_get_max_events (UsWorld *world);

/* A process is followed for so many steps without an event. */
#define US_SEARCH_MAX_STEPS 200000000

/* After so many short timeouts and timers of one process, its others wait until nothing can run.
 * Without a bound, a loop that polls would have no end of runs. */
#define US_SEARCH_MAX_TIMEOUTS 20

/* Why some schedules were left out. */
typedef enum
{
  US_GAP_LONG_RUN = 1 << 0,   /* a run passed a limit above, or the memory budget */
  US_GAP_POLLING = 1 << 1,    /* a process passed US_SEARCH_MAX_TIMEOUTS */
  US_GAP_INSPECTION = 1 << 2, /* process_info looked inside another process, or listed a mailbox */
  US_GAP_STOPPED = 1 << 3,    /* by its budget, by the progress callback, or at a failure */
  US_GAP_SAMPLED = 1 << 4,    /* the search was random */

  US_GAP_LINGER = 1 << 5, /* races long after the entry's end were not followed */
  US_GAP_CROWD = 1 << 6,  /* the messages of very many senders were kept in order */

  /* See us-path-variants.c. */
  US_GAP_RANDOM = 1 << 8,        /* not all random numbers were tried */
  US_GAP_CLOCK = 1 << 9,         /* nor all readings of the clock, or all their orders */
  US_GAP_TRAVERSAL = 1 << 10,    /* a table changed inside a piece of a traversal */
  US_GAP_DISTRIBUTION = 1 << 11, /* something between nodes could be late in more ways */
  US_GAP_VARIANTS = 1 << 12,     /* the runs with variants took too long */
  US_GAP_STREAM = 1 << 13, /* not all places were tried at which a read from a socket could end */
} UsGaps;

/* What a verdict takes for granted about time, where that mattered. */
typedef enum
{
  US_ASSUMES_LONG_SLEEPS = 1 << 0,      /* a long wait outlasts all computing */
  US_ASSUMES_FEW_STALLS = 1 << 1,       /* no more long timeouts fire early than were allowed */
  US_ASSUMES_FEW_FAULTS = 1 << 2,       /* no more faults strike, nor others, than were allowed */
  US_ASSUMES_INSTANT_DELIVERY = 1 << 8, /* on one node, messages arrive as they are sent */
} UsAssumptions;

/* A run, as decisions that another world of the same program can follow. It names processes and
 * messages by where they come from, so it can still guide a run that has gone another way. */
typedef struct _UsPlan UsPlan;

void us_plan_free (UsPlan *self);

/* Returns: (transfer full): a new world that has made the run, with the cut at its end. Processes
 * and messages have the numbers that they had where the plan was made. If any event
 * differs from what it was there, it fails with a US_ERROR_MISMATCH that gives the place. */
UsWorld *us_plan_realize (const UsPlan *self, const UsSearch *search, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsPlan, us_plan_free)
