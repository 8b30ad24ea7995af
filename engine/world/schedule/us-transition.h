#pragma once
#include "us-perform.h"

/* What may happen next in a run, and the one function that makes it happen. The plain scheduler,
 * stepping, a search, a log and a saved run differ only in how they choose.
 *
 * A process is deterministic up to its next event, so its steps are no transitions: whoever chooses
 * takes it there first, with us_world_advance(). A timeout or a timer is listed however far off it
 * is, with its length; us-deadline.h has the rules for when it is due. */

typedef enum
{
  US_TRANSITION_NONE,
  US_TRANSITION_ACT,      /* the process @subject makes its next call, or exits */
  US_TRANSITION_TAKE,     /* the message that the event @subject posted is taken, or wakes */
  US_TRANSITION_TIME_OUT, /* the receive of the process @subject gives up */
  US_TRANSITION_DELIVER,  /* the signal @subject arrives */
  US_TRANSITION_FIRE,     /* @timer fires, which the event @subject started, if any did */
  US_TRANSITION_FAULT,    /* @fault is injected. No scheduler does that unasked */
} UsTransitionKind;

typedef struct
{
  UsTransitionKind kind;
  guint32 subject; /* of a process, its track */
  union
  {
    UsTerm timer; /* borrowed */
    UsTerm fault; /* interned; see us-faults.h */
  };
  guint32 variant; /* see us-variants.h. Those that are listed have 0 */
} UsTransition;

static inline UsTransition
us_transition_act (const UsProcess *process)
{
  return (UsTransition){ US_TRANSITION_ACT, process->index };
}

static inline UsTransition
us_transition_take (UsEventId posting)
{
  return (UsTransition){ US_TRANSITION_TAKE, posting };
}

static inline UsTransition
us_transition_time_out (const UsProcess *process)
{
  return (UsTransition){ US_TRANSITION_TIME_OUT, process->index };
}

static inline UsTransition
us_transition_deliver (guint32 signal)
{
  return (UsTransition){ US_TRANSITION_DELIVER, signal };
}

static inline UsTransition
us_transition_inject (UsTerm fault)
{
  return (UsTransition){ US_TRANSITION_FAULT, US_NO_EVENT, .fault = fault };
}

/* @timer: a live key of the table `timers` */
UsTransition us_transition_fire (UsWorld *world, UsTerm timer);

static inline UsTransition
us_transition_vary (UsTransition self, guint32 variant)
{
  self.variant = variant;
  return self;
}

static inline gboolean
us_transition_equal (UsTransition a, UsTransition b)
{
  return a.kind == b.kind && a.subject == b.subject && a.variant == b.variant
         && (a.subject != US_NO_EVENT || a.timer == b.timer);
}

/* Listing them, in a world that has no future */

/* @ms: how long the wait is that a timeout or a timer ends; else -1. It must not change the world.
 */
typedef void (*UsTransitionFunc) (UsTransition transition, gint64 ms, gpointer data);

/* The three below, for all processes. */
void us_world_list_transitions (UsWorld *self, UsTransitionFunc func, gpointer data);

/* Whether @process may take a step or make an event. One that has sent itself a signal, as by
 * linking to a dead process, first has to get it. */
gboolean us_world_lets_move (UsWorld *self, UsProcess *process);

/* FALSE if no signal is on its way that a call of @process could have to wait for. */
gboolean us_world_may_await (UsWorld *self, const UsProcess *process);

/* For such a process, if it stands before an event:
 * - its call or its exit, unless the call waits for a signal, such as an earlier one of its own;
 * - or the first match of each sender that no signal holds back, the earliest arrival first, and
 *   then its timeout. All but the first of these need the messages to have arrived in another
 *   order, which us-arrival.h or a search's path must allow. */
void us_world_list_moves (UsWorld *self, UsProcess *process, UsTransitionFunc func, gpointer data);

/* The first signal that is on its way from each process to each other, oldest first. */
void us_world_list_deliveries (UsWorld *self, UsTransitionFunc func, gpointer data);

/* Whether @signal is one of those, unless the program has halted. */
gboolean us_world_may_deliver (UsWorld *self, guint32 signal);

/* Each timer that no other has to fire before. */
void us_world_list_firings (UsWorld *self, UsTransitionFunc func, gpointer data);

/* Doing one */

/* Makes its event, which drops the future that it replaces or conflicts with; a delivery that is in
 * the future is replayed. A timeout or a timer moves the clock to its deadline if that is ahead.
 *
 * It may also be one that is not listed yet because signals have to arrive first: they are
 * delivered. After taking any message but the earliest that matches, or timing out in spite of one,
 * call us_world_repair_order() before the scheduler runs again.
 *
 * Returns: US_NO_EVENT if the message matches no clause; or, with @error, if the call is one that
 *   Unsend refuses (US_ERROR_UNSUPPORTED) or needs a line of input (us_world_wants_input()). */
UsEventId us_world_do (UsWorld *self, UsTransition transition, const UsChoice *choice,
                       GError **error);

/* The transition that made the event @id. None did if it is the passive half of a joint event, or
 * came from the user or from outside the program. */
UsTransition us_world_get_transition (UsWorld *self, UsEventId id);
