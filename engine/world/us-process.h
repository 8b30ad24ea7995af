#pragma once
#include "us-history.h"
#include "us-machine.h"

/* Messages sent and not taken. Read it with us_world_list_mailbox(). */
typedef struct
{
  UsIds queue; /* posting events, in order of arrival from @head on */
  guint32 head;
  guint32 n_seen; /* after @head: how many the receive at @seen_step is known not to match */
  guint64 seen_step;
  gboolean untidy; /* the cut moved: @queue may have stale entries, and be out of order */
  UsIds upcoming;  /* future posting events, and stale entries */
  UsCell count;    /* touched only once process_info has looked at the mailbox */
} UsMailbox;

/* A process, from its spawn on; it stays when the spawn is undone. Read-only outside the world. */
typedef struct
{
  UsTrack track;
  guint32 index;  /* its track in events */
  guint32 number; /* as users see it */
  UsTerm pid;
  UsTerm start;     /* a fun, or {Module, Function, Args} */
  gboolean dropped; /* its spawn was replaced by another future: skip it */
  gboolean failed;  /* it was spawned on a node that was not running, and only exits */

  UsCell exit;         /* its reason once it has exited: the design's `alive` */
  UsCell trap_exit;    /* true, or absent */
  UsCell name;         /* its registered name */
  UsCell group_leader; /* a pid */
  UsTable flags;       /* other process flags, by name */
  UsTable links;       /* Pid: true */
  UsTable watchers;    /* monitors on it. Ref: the watcher's pid */
  UsTable watching;    /* its monitors and aliases. Ref: see us-monitors.h */
  UsTable owned;       /* its ETS tables; see us-ets.h */

  /* private */
  UsMailbox mailbox;
  UsMachine *machine;   /* NULL, or at some position on its track */
  guint32 machine_done; /* how many events @machine has been through */
  guint64 next_checkpoint;
  GArray *checkpoints;
  GHashTable *channels; /* sender's index: UsIds of the signals that it sent here */
  guint32 n_pending;    /* signals on their way here */
  gboolean queued;
  guint64 waiting_step; /* one more than the step of the receive that @deadline is for */
  gint64 deadline;
  guint64 deadline_rank;
  gint64 alarm; /* of its entry among the scheduler's alarms, or -1 */
} UsProcess;

static inline gboolean
us_process_is_system (const UsProcess *self)
{
  return self->number >= US_SYSTEM_BASE;
}

static inline gboolean
us_process_has_exited (const UsProcess *self)
{
  return self->exit.value != US_NONE;
}
