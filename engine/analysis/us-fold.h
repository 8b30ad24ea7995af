#pragma once
#include "us-world.h"

/* A gen_server:call is a look-up, a monitor, a send, a receive and a demonitor. Folded, it is a
 * call and a reply. Events on both sides of the cut are never folded together. */
typedef struct
{
  guint32 first; /* its position in the track */
  guint32 length;
  UsEventId main; /* the send or the receive; if @length is 1, the event itself */
} UsFold;

/* The row that starts at @position of the track. */
UsFold us_fold_at (UsWorld *world, const UsTrack *track, guint32 position);

/* The row that holds @position. */
UsFold us_fold_around (UsWorld *world, const UsTrack *track, guint32 position);

/* For a row of several events: "call" or "reply"; and (transfer full) "call {take,1} → 4". */
const char *us_fold_get_kind (UsWorld *world, const UsFold *fold);
char *us_fold_describe (UsWorld *world, const UsFold *fold);
