#pragma once
#include "us-cell.h"
#include "us-event.h"

/* A run: events joined by cause, and the cut through them that is "now". It knows no language and
 * runs no code. Others read it; only the world changes it. Engine thread only. */
typedef struct
{
  UsEvent *events;
  guint32 n_events; /* dropped ones included */
  guint32 n_done;
  guint32 n_dropped;
  GPtrArray *tracks; /* of UsTrack, not owned */

  /* private */
  guint32 capacity;
  struct _UsLinks *links;
} UsHistory;

UsHistory *us_history_new (void);
void us_history_free (UsHistory *self);

static inline UsEvent *
us_history_event (const UsHistory *self, UsEventId id)
{
  return &self->events[id];
}

static inline UsTrack *
us_history_track (const UsHistory *self, guint32 track)
{
  return g_ptr_array_index (self->tracks, track);
}

static inline guint32
us_history_count_future (const UsHistory *self)
{
  return self->n_events - self->n_done - self->n_dropped;
}

/* Of all tracks, done or future. */
guint64 us_history_count_steps (const UsHistory *self);

gsize us_history_get_bytes (const UsHistory *self);

/* Reading the graph */

typedef enum
{
  US_CAUSE_ORDER,   /* the previous event of the process */
  US_CAUSE_SPAWN,   /* the spawn of the process */
  US_CAUSE_MESSAGE, /* the send of the message taken */
  US_CAUSE_CELL,    /* a conflicting access to @cell */
  US_CAUSE_EDGE,    /* a signal's send, an earlier signal, or the other half of a joint event */
} UsCause;

typedef void (*UsCauseFunc) (UsEventId other, UsCause cause, const UsCell *cell, gpointer data);

/* Direct causes, done or not. One may be reported twice. */
void us_history_foreach_cause (UsHistory *self, UsEventId id, UsCauseFunc func, gpointer data);

/* The same, but it may leave out those that an earlier event of its track has too, as when each of
 * many reads of a table follows the same many writes. */
void us_history_foreach_new_cause (UsHistory *self, UsEventId id, UsCauseFunc func, gpointer data);

/* @before and @after are the cell's values around a write, borrowed; both US_NONE otherwise. */
typedef void (*UsAccessFunc) (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before,
                              UsTerm after, gpointer data);

/* The cells that an event touched; and the events that touched a cell, oldest first. */
void us_history_foreach_access (UsHistory *self, UsEventId id, UsAccessFunc func, gpointer data);
void us_history_foreach_access_to (UsHistory *self, const UsCell *cell, UsAccessFunc func,
                                   gpointer data);

/* Returns: (transfer none): what @cell held before any event wrote it. */
UsTerm us_history_get_first_value (UsHistory *self, const UsCell *cell);

/* Returns: (transfer none): what the first write of @cell stores, done or not, or US_NONE. */
UsTerm us_history_get_first_written (UsHistory *self, const UsCell *cell);

/* Whether an event inside the cut has written a part of @cell. */
gboolean us_history_has_written_part (UsHistory *self, const UsCell *cell);

/* Each replaces the seeds in @ids with a sorted set, and changes nothing else.
 * to_undo: those of them that are done, with their done consequences: a rollback.
 * to_do: those that are future, with their future causes: a replay.
 * to_drop: the seeds, which must be future, with all their consequences. */
void us_history_close_to_undo (UsHistory *self, UsIds *ids);
void us_history_close_to_do (UsHistory *self, UsIds *ids);
void us_history_close_to_drop (UsHistory *self, UsIds *ids);

/* Changing it, for the world */

guint32 us_history_add_track (UsHistory *self, UsTrack *track);

/* Adds a done event at the end of @track's history, at its current step. The track must have no
 * future event. The caller fills in the rest. */
UsEventId us_history_add (UsHistory *self, guint32 track, guint kind, UsEventFlags flags);

/* Appends to @ids the future events that a new access to @cell would conflict with. They must be
 * dropped before the access is added. */
void us_history_list_conflicts (UsHistory *self, const UsCell *cell, UsAccessMode mode, UsIds *ids);

/* @value: (transfer full): what a write stores; US_NONE otherwise */
void us_history_add_access (UsHistory *self, UsEventId id, UsCell *cell, UsAccessMode mode,
                            UsTerm value);

/* @effect depends on @cause. Edges both ways make two events one: done and undone together. */
void us_history_add_edge (UsHistory *self, UsEventId cause, UsEventId effect);

/* One event of a closed set: undo and drop them by falling id, and redo them by rising id. */
void us_history_undo (UsHistory *self, UsEventId id);
void us_history_redo (UsHistory *self, UsEventId id);
void us_history_drop (UsHistory *self, UsEventId id);

/* Frees the ids from @n_events on, all dropped, for use again. */
void us_history_truncate (UsHistory *self, guint32 n_events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsHistory, us_history_free)
