#pragma once
#include "us-world.h"

/* A process's events as rows that hide OTP's workings. A gen_server:call, which is a look-up, a
 * monitor, a send, a receive and a demonitor, is a call and a reply. A run of OTP's own
 * book-keeping is one row. Events on both sides of the cut are never folded together. */
typedef struct
{
  const char
      *kind; /* "call", "reply", "otp", or that of a socket's event; NULL for one event by itself */
  guint32 first; /* its position in the track */
  guint32 length;
  UsEventId main; /* the send of a call, or the event of a socket; else the first event */
} UsFold;

/* Whether @event is book-keeping of a socket or of the test runner. The trace has it only with the
 * system processes. */
gboolean us_event_is_internal (UsWorld *world, const UsEvent *event);

/* Whether it is that, or book-keeping of OTP's behaviours or logger, which the diagram and a folded
 * trace leave out: each gen_server:call looks up its server, and sets and removes a monitor. */
gboolean us_event_is_chore (UsWorld *world, const UsEvent *event);

/* The row that starts at @position of the track. */
UsFold us_fold_at (UsWorld *world, const UsTrack *track, guint32 position);

/* The row that holds @position. */
UsFold us_fold_around (UsWorld *world, const UsTrack *track, guint32 position);

/* Returns: (transfer full): such as "call {take,1} → 4"; NULL if the event's own text will do. */
char *us_fold_describe (UsWorld *world, const UsFold *fold);
