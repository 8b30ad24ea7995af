#pragma once
#include "us-run.h"
#include "us-transition.h"
#include "us-world-private.h"

/* What running, stepping and calls outside the run have in common. */

#define US_EVENT_WORK 10

typedef enum
{
  US_TURN_EVENT,
  US_TURN_STEPS, /* it made no event, and can go on */
  US_TURN_BLOCKED,
  US_TURN_OVER, /* it has exited, or the program has halted */
  US_TURN_MARK,
  US_TURN_ERROR,
} UsTurn;

/* As us_world_advance(), but it gives the @stop. */
UsNext us_world_advance_to_stop (UsWorld *self, UsProcess *process, guint64 step_limit,
                                 const UsStop **stop, GError **error);

/* Makes the call or the exit at @stop, after the signals that it waits for. */
UsEventId us_world_perform_at (UsWorld *self, UsProcess *process, const UsStop *stop,
                               const UsChoice *choice, GError **error);

/* As us_world_do(), where @process, if the transition is of one, is known to stand at @stop. */
UsEventId us_world_do_at (UsWorld *self, UsTransition transition, UsProcess *process,
                          const UsStop *stop, const UsChoice *choice, GError **error);

/* Runs @process up to and through its next event, within @step_limit. If it is blocked, @stop says
 * at what. */
UsTurn us_world_go_to_event (UsWorld *self, UsProcess *process, guint64 step_limit,
                             const UsStop **stop, GError **error);

/* Goes on with the current turn and the next ones, for as long as they only pass messages. For a
 * round-robin run with no future, no watch and no limit on steps.
 * Returns: (nullable): where the current process stands, if that is ready for us_world_go_on(). */
const UsStop *us_world_run_fast_path (UsWorld *self, guint64 work_limit);

/* The end of us_world_go_to_event(), for a process that stands before its next event at @stop. */
UsTurn us_world_go_on (UsWorld *self, UsProcess *process, const UsStop *stop, GError **error);

/* One call of us_world_run() or us_world_step(). */
typedef struct
{
  UsWorld *world;
  UsRun *run;
  UsIds own_redone;
  guint32 n_reported;   /* of the events that were replayed */
  UsEventId unreported; /* the first new one */
  guint64 work_limit;
} UsSlice;

void us_slice_begin (UsSlice *self, UsWorld *world, UsRun *run);
void us_slice_end (UsSlice *self);

/* As us_world_go_to_event(), under the step watch and within the steps that are left. */
UsTurn us_slice_go (UsSlice *self, UsProcess *process, guint64 step_limit, const UsStop **stop,
                    GError **error);
void us_slice_spend (UsSlice *self, guint64 steps);

/* Shows the new events to the watch. Returns: TRUE, with the reason in @stop, if it is time to
 * stop. */
gboolean us_slice_should_stop (UsSlice *self, UsRunStop *stop);

/* For US_TURN_MARK and US_TURN_ERROR. */
UsRunStop us_slice_stop_at (UsSlice *self, UsProcess *process, UsTurn turn, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsSlice, us_slice_end)
