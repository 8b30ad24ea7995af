#pragma once
#include "us-world-state.h"

/* The order in which messages arrive. By default it is the order of sending. A log or a user may
 * have a receive take another message; then the order is worked out again from what every receive
 * took and passed over. All of this rebuilds processes, so it is done only when asked. */

/* Finds an order of arrival in which each receive, done or future, takes the earliest match and
 * each timeout finds none: with no delayed message if there is such an order.
 * Returns: US_NO_EVENT; or, if Erlang allows no such run, a receive or timeout that cannot be. */
UsEventId us_world_repair_order (UsWorld *self);

/* Whether a process's message may be under way for a while: between nodes, or if @delaying between
 * any two processes. */
gboolean us_world_may_delay (UsWorld *self, const UsEvent *posting, gboolean delaying);

/* From one node to another, by their names. Either may be `all`. */
typedef struct
{
  UsTerm from;
  UsTerm to;
} UsRoute;

/* Where no message is under way after @event, as it tells of the stop of a node or breaks a
 * connection. Returns: how many it has put in @routes. */
guint us_event_list_lost_routes (const UsEvent *event, UsRoute routes[2]);

typedef enum
{
  US_ARRIVAL_IMPOSSIBLE,
  US_ARRIVAL_DELAYED, /* only if some message arrives later than it is sent */
  US_ARRIVAL_PROMPT,
} UsArrival;

/* Whether @process, which stands at a receive, may take @posting from its mailbox, or with
 * US_NO_EVENT time out, given what is inside the cut. */
UsArrival us_world_check_choice (UsWorld *self, UsProcess *process, UsEventId posting);

/* As us_world_repair_order(), but drops future events sooner than delay a message for them. */
void us_world_refit_order (UsWorld *self);
