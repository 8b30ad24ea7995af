/* Who waits for whom.
 *
 * A call, a monitor or a pid in a receive's patterns says exactly whom a process waits for. A plain
 * receive does not, so it is taken to wait for those that the process last wrote to, or gave its
 * pid to, and has not heard from since. */
#pragma once
#include "us-world.h"

typedef enum
{
  US_WAIT_CALL,    /* for the reply to @request */
  US_WAIT_NAMED,   /* its receive names them, or a monitor on them */
  US_WAIT_ANSWER,  /* they have not answered */
  US_WAIT_ANYBODY, /* there is no telling for whom */
  US_WAIT_SOCKET,  /* in the socket call @request, for the other end if that has an owner */
  US_WAIT_BUSY,    /* it did not wait, while a call to it timed out */
  US_WAIT_RESUME,  /* they have suspended it */
} UsWaitKind;

typedef struct
{
  UsProcess *process;
  UsWaitKind kind;
  UsIds others;      /* process indices */
  UsEventId request; /* its call, or for one that is busy its latest event; or US_NO_EVENT */
  UsIds strays;      /* sends whose messages it would take, and which lie with another process */
  guint64 step;      /* at which it waits, or waited */
  gboolean in_cycle;
} UsWait;

typedef struct
{
  GArray *waits;         /* of UsWait: by process, or after a timeout along the calls */
  GPtrArray *cycles;     /* of GArray of guint32: positions in @waits, each waiting for the next */
  UsEventId timeout;     /* the call that timed out, if these are the waits of that moment */
  GHashTable *positions; /* private */
} UsWaits;

/* Those at the cut. A server that is merely idle does not wait. If they have no cycle, and a
 * process has crashed because its call timed out, they are those just before that timeout. */
void us_waits_find (UsWaits *self, UsWorld *world);
void us_waits_clear (UsWaits *self);

/* Returns: (nullable) */
const UsWait *us_waits_get (const UsWaits *self, guint32 process_index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsWaits, us_waits_clear)
