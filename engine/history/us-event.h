#pragma once
#include "us-ids.h"
#include "us-term.h"

/* The events of a history, and the track on which each process makes its own. */

/* An event's index in its history. A cause always has a lower id than its consequence, so the
 * order of ids is an order in which the run can happen. */
typedef guint32 UsEventId;

#define US_NO_EVENT G_MAXUINT32
#define US_NO_TRACK G_MAXUINT32

typedef enum
{
  US_EVENT_DONE = 1 << 0,     /* inside the cut */
  US_EVENT_DROPPED = 1 << 1,  /* replaced by another future: only its id is left, so skip it */
  US_EVENT_MARKED = 1 << 2,   /* scratch for a walk of the graph */
  US_EVENT_POSTS = 1 << 3,    /* puts @value in the mailbox of @target; @peer takes it, if any */
  US_EVENT_TAKES = 1 << 4,    /* takes the message that @peer posted */
  US_EVENT_SPAWNS = 1 << 5,   /* starts the track @target */
  US_EVENT_STEPLESS = 1 << 6, /* happens between two steps of its track, and takes none */
  US_EVENT_DETAILED = 1 << 7, /* has @detail, not @number and @target */
  US_EVENT_RAISED = 1 << 8,   /* @value is the reason of an error, not a result */

  /* For the world's own book-keeping. */
  US_EVENT_REORDERED = 1 << 9,  /* its message does not arrive in the order of ids */
  US_EVENT_UPCOMING = 1 << 10,  /* is listed among its mailbox's future messages */
  US_EVENT_COUNTED = 1 << 11,   /* accesses its mailbox's cell */
  US_EVENT_QUEUED = 1 << 12,    /* is listed in its mailbox's queue */
  US_EVENT_SIGNALS = 1 << 13,   /* sends or delivers a signal */
  US_EVENT_DIVISIBLE = 1 << 14, /* does at once what the BEAM may do in several steps */
} UsEventFlags;

/* A moment at which a process touches something outside itself. A pointer to one is good only
 * until the next event is added. */
typedef struct
{
  UsTerm value;       /* owned: the result, or the message */
  guint64 step : 43;  /* how many steps its process had taken before it */
  guint64 kind : 6;   /* a UsEventKind; history gives it no meaning */
  guint64 flags : 15; /* UsEventFlags */
  guint32 track;      /* US_NO_TRACK for an event outside any process's order */
  guint32 position;   /* among the events of its track, or among those of none */
  UsEventId peer;
  guint32 site; /* where in the code */
  union
  {
    struct
    {
      guint32 number; /* of the message */
      guint32 target; /* a track */
    };
    UsTerm detail; /* owned */
  };
} UsEvent;

G_STATIC_ASSERT (sizeof (UsEvent) == 40);

/* One process's events, and where the cut crosses them. */
typedef struct
{
  UsIds events;       /* its history, then its future */
  guint32 n_done;     /* the length of its history */
  UsEventId spawn;    /* US_NO_EVENT if it exists from the start */
  guint64 first_step; /* not 0 only if it already ran before the start */
  guint64 step;       /* steps taken inside the cut */
  guint64 last_step;  /* steps known, the future included */
} UsTrack;

static inline gboolean
us_event_is_done (const UsEvent *self)
{
  return (self->flags & US_EVENT_DONE) != 0;
}

static inline gboolean
us_event_is_dropped (const UsEvent *self)
{
  return (self->flags & US_EVENT_DROPPED) != 0;
}

/* The step count of its track just after it. */
static inline guint64
us_event_step_after (const UsEvent *self)
{
  return self->step + ((self->flags & US_EVENT_STEPLESS) ? 0 : 1);
}
