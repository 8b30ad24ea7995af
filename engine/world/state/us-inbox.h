#pragma once
#include "us-term.h"

/* What has come for a socket and who waits for it: a cell of the table `socket_inboxes`. Its key is
 * the socket; for the end of a connection that is accepted, {ConnectingSocket}. */
typedef enum
{
  US_INBOX_READER,  /* the socket; `none` before the accept, and after the close */
  US_INBOX_ACTIVE,  /* false, true, once or a count */
  US_INBOX_WAITERS, /* a queue of {Pid, Tag, Length}, which have called recv or accept */
  US_INBOX_DATA,    /* a stream's bytes; or a queue of datagrams, or of connections */
  US_INBOX_END,     /* what follows the data: `open`, `closed`, an error, or `seen` once read */

  /* Of a stream. */
  US_INBOX_REFUSAL,    /* false; `next` if one more send will seem to work; or a send's error */
  US_INBOX_BLOCKED,    /* a queue of {Pid, Socket}, which have sent to it when it was full */
  US_INBOX_IN_HEADERS, /* an HTTP message has begun */

  /* These count bytes, datagrams or connections. The end counts as one more. */
  US_INBOX_N_ADDED,
  US_INBOX_N_TAKEN,
  US_INBOX_BOUNDARIES, /* a queue of what N_ADDED was between two sends that are not read yet */
} UsInboxField;

static inline gint64
us_inbox_get_count (UsTerm inbox, UsInboxField field)
{
  return inbox != US_NONE ? us_small_value (us_tuple_get (inbox, field)) : 0;
}
