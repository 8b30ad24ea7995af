#pragma once
#include "us-rebuild.h"

/* Going forward: along the future where there is one, and then by making new events. */

typedef enum
{
  US_STOP_QUIET,  /* nothing can move: the end of the run, or the process blocks or has exited */
  US_STOP_STEPS,  /* it took the steps that it was given */
  US_STOP_SLICE,  /* it did a few milliseconds of work: report progress, and call again */
  US_STOP_MARK,   /* @process stands where the step watch said to stop */
  US_STOP_WATCH,  /* the event watch said so, after @event */
  US_STOP_INPUT,  /* @process needs us_world_give_input() */
  US_STOP_MEMORY, /* the memory budget is spent */
  US_STOP_ERROR,  /* @process needs something that failed; the GError says what */
} UsRunStop;

/* Called after each event done, new or replayed. TRUE stops the run. */
typedef gboolean (*UsEventWatch) (UsWorld *world, UsEventId id, gpointer data);

/* One request to go forward, over as many calls as it takes. Start from all zeroes. */
typedef struct
{
  guint64 steps;          /* how many are left to take; G_MAXUINT64 for no limit */
  UsWatchFunc step_watch; /* asked before each new step */
  UsEventWatch watch;
  gpointer watch_data; /* for both */
  UsIds *redone;       /* nullable: gets each event that is replayed */

  /* Where it stopped. */
  UsProcess *process;
  UsEventId event;
} UsRun;

/* Replays all the future, and then schedules. With an event watch it replays event by event. The
 * step watch sees no replayed step, so search the future with a UsCursor first. After the
 * entry's end, timers keep the run going only while it lingers (us-deadline.h). */
UsRunStop us_world_run (UsWorld *self, UsRun *run, GError **error);

/* Steps one process. Its future steps are replayed, with their causes. At a receive with no match
 * it gets the signals on their way to it, and times out only if the time has come. */
UsRunStop us_world_step (UsWorld *self, UsProcess *process, UsRun *run, GError **error);

/* @process runs to its next receive and there takes the message of @posting, which is replayed
 * first if it is future; with US_NO_EVENT, it times out. If Erlang does not allow that, nothing
 * changes. @redone gets the events replayed, and @delayed whether a message had to arrive late. */
gboolean us_world_take (UsWorld *self, UsProcess *process, UsEventId posting, UsIds *redone,
                        gboolean *delayed, GError **error);

/* For a chooser that takes the scheduler's place: appends the tracks of the processes that may have
 * become able to move since the last call. At first, and after a move, those are all. */
void us_world_take_woken (UsWorld *self, UsIds *tracks);

/* Makes the next call as the first. It has to come before the scheduler runs again. */
void us_world_forget_woken (UsWorld *self);

/* Round robin, where a process runs until it blocks or has had its turn; or, @seeded, a random
 * choice of process or signal at each event. */
void us_world_set_scheduler (UsWorld *self, gboolean seeded, guint32 seed);
