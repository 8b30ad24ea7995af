#pragma once
#include "us-world.h"

/* Facts about one event, whatever its kind. None of these takes a dropped event. */

static inline const UsEvent *
us_event_get (UsWorld *world, UsEventId id)
{
  return us_history_event (us_world_get_history (world), id);
}

/* Whose event it is; for a delivery or a firing, whom it is for. NULL if that is nobody. */
UsProcess *us_event_get_process (UsWorld *world, const UsEvent *event);

/* Where a send, a delivery or a firing goes, or the child of a spawn. Else NULL. */
UsProcess *us_event_get_target (UsWorld *world, const UsEvent *event);

/* A system process, or the entry that only waits for the runner of some tests. */
gboolean us_process_is_hidden (const UsProcess *process);

/* Whether it is one of such a process. */
gboolean us_event_is_system (UsWorld *world, const UsEvent *event);

/* Whether it sends, posts or takes a message, which is then its @value, with its @number. */
gboolean us_event_has_message (const UsEvent *event);

/* An exit for any reason but normal, shutdown and {shutdown, _}. */
gboolean us_event_is_crash (const UsEvent *event);

/* The receive of a send, or the send of a receive; else US_NO_EVENT. */
UsEventId us_event_get_partner (UsWorld *world, UsEventId id);

/* Returns: (transfer none): an argument, from 0, of the BIF that it called; else US_NONE. */
UsTerm us_event_get_argument (const UsEvent *event, guint position);

/* Returns: the registered name or the node that it is about, an atom; else US_NONE. */
UsTerm us_event_get_name (UsWorld *world, UsEventId id);

/* Returns: (transfer none): what there is to unfold or match: the message, the reason, the text,
 *   what a write stored, or else the result. May be US_NONE. */
UsTerm us_event_get_term (const UsEvent *event);

/* Returns: NULL for an event outside any process. */
const UsSite *us_event_get_site (UsWorld *world, const UsEvent *event);

/* The latest done event that wrote @cell, or US_NO_EVENT. */
UsEventId us_cell_find_writer (UsWorld *world, const UsCell *cell);

/* Returns: the receive of what @send sent, also to an alias; or US_NO_EVENT. */
UsEventId us_send_get_receive (UsWorld *world, UsEventId send);
