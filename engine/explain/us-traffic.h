#pragma once
#include "us-world.h"

/* What went through sockets, read off the changes of their inboxes. */

/* Returns: (transfer full): for each event that sent bytes or a datagram, connected or closed, the
 *   first event that took any of that: a call, or a delivery. Both are as GUINT_TO_POINTER(). */
GHashTable *us_traffic_find_takers (UsWorld *world);

/* Returns: the event that sent the first of what the event @id took; else US_NO_EVENT. */
UsEventId us_traffic_find_sender (UsWorld *world, UsEventId id);

/* Whether nothing was left to take where the event @id sent or connected. */
gboolean us_traffic_found_all_taken (UsWorld *world, UsEventId id);

/* A read of raw bytes from a stream. */
typedef struct
{
  UsTerm unread; /* borrowed: all that had come */
  gsize n_taken;
  gsize n_sent_first; /* of @unread, by the first send of several; else 0 */
} UsStreamRead;

/* For an event whose variation is US_VARIATION_STREAM. */
UsStreamRead us_traffic_get_read (UsWorld *world, UsEventId id);
