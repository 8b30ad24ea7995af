#pragma once
#include "us-world-private.h"

/* What receives imply about the order in which messages arrived. */

/* The message of @posting arrives after the event @earlier: after its message arrives, if
 * @follows_arrival, and otherwise after it happens. */
typedef struct
{
  UsEventId posting;
  UsEventId earlier;
  gboolean follows_arrival;
  UsEventId blame; /* the receive or timeout that says so; US_NO_EVENT for one sender's order */
} UsConstraint;

/* A receive that is not an event yet. */
typedef struct
{
  UsProcess *process;
  UsEventId posting; /* US_NO_EVENT for a timeout */
} UsProposal;

/* Stands for the proposal where an event is blamed. */
#define US_PROPOSAL (US_NO_EVENT - 1)

/* The blame of a constraint that is only a guess. */
#define US_GUESS (US_NO_EVENT - 2)

/* Appends the constraints of all events, or with @proposal of those inside the cut and itself.
 * To try every later message at each receive would be quadratic. So it guesses that none arrives
 * more than @lookahead of its receiver's events sooner than it is posted, which asks for no less.
 * Returns: a receive that passed an earlier match from the same sender, or US_NO_EVENT. */
UsEventId us_world_list_constraints (UsWorld *self, const UsProposal *proposal, guint32 lookahead,
                                     GArray *constraints);

/* Whether the event counts, in that sense. */
static inline gboolean
us_event_is_considered (const UsEvent *self, const UsProposal *proposal)
{
  return proposal != NULL ? us_event_is_done (self) : !us_event_is_dropped (self);
}
