#pragma once
#include "us-causal-past.h"

/* Where everything is in the space-time diagram: a lane to a process, in columns, and time going
 * down in rows. An event is in the first row below all its causes, so the layout follows the
 * history alone and stays as it is when the cut moves. Lengths are pixels at a zoom of 100%.
 * Engine thread only. */

#define US_NO_LANE G_MAXUINT32

typedef enum
{
  US_LANE_OPEN,
  US_LANE_FOLDED, /* narrow, with only the events that concern another process */
  US_LANE_HIDDEN,
} UsLaneMode;

/* Whether like workers share a column. */
typedef enum
{
  US_GROUPING_AUTOMATIC,
  US_GROUPING_ON,
  US_GROUPING_OFF,
} UsGrouping;

/* What the user has chosen to see. */
typedef struct
{
  UsLaneMode (*get_mode) (const UsProcess *process, gpointer data);
  UsGrouping (*get_grouping) (const char *kind, gpointer data); /* see us-columns.h */
  gboolean (*keeps_message) (UsTerm message, gpointer data);    /* NULL shows every event */
  gpointer data;
  const UsCausalPast *only; /* (nullable) */
  gboolean chores;          /* whether to show the book-keeping of OTP's behaviours and logger */
} UsSelection;

typedef struct
{
  gint64 left;
  int width;
  guint32 first_lane;
  guint32 n_lanes; /* more than 1 in a group, whose events all have rows of their own */
  guint32 n_alike; /* how many processes are of its kind, and could be grouped */
} UsColumn;

typedef struct
{
  UsProcess *process;
  const UsColumn *column;
  gboolean folded;
} UsLane;

typedef struct
{
  UsWorld *world;
  UsHistory *history;
  GArray *columns; /* of UsColumn, from left to right */
  GArray *lanes;   /* of UsLane, by column */
  guint n_hidden;
  gboolean is_reduced; /* to what led to some events */
  gint64 width;
  gint64 height;

  /* private */
  guint32 n_events;
  guint32 n_dropped;
  guint32 *lane_of_track;
  guint32 *rows_used; /* by event: how many rows it and its causes fill */
  GHashTable *takers; /* see us-traffic.h */
  guint8 *shown;      /* by event */
} UsLayout;

UsLayout *us_layout_new (UsWorld *world, const UsSelection *selection);
void us_layout_free (UsLayout *self);

/* FALSE once the history has gained or lost an event. */
gboolean us_layout_is_current (const UsLayout *self);

/* Returns: (nullable): NULL if the track is hidden, or is US_NO_TRACK. */
const UsLane *us_layout_get_lane (const UsLayout *self, guint32 track);

/* Whether the selection keeps the event. One of no track has no mark, but may have an arrow. */
gboolean us_layout_shows (const UsLayout *self, UsEventId id);
gboolean us_layout_has_mark (const UsLayout *self, UsEventId id);

/* A call that its server answers at once is one exchange, in which the reply has no marks.
 * Returns: the send of that reply, for the receive @id of such a call; else US_NO_EVENT. */
UsEventId us_layout_get_reply (const UsLayout *self, UsEventId id);

/* The middle of the event's row; for one without a mark, of its last cause's. */
gint64 us_layout_get_y (const UsLayout *self, UsEventId id);

/* Where a lane begins; and where it ends, or -1 if its process is not known to exit. */
gint64 us_layout_get_birth (const UsLayout *self, const UsLane *lane);
gint64 us_layout_get_death (const UsLayout *self, const UsLane *lane);

/* The "now" line is level, just below the lowest event that is done, but it rises in each lane
 * that has a future event above that. Finding the level visits every process. */
gint64 us_layout_find_level (const UsLayout *self);
gint64 us_layout_get_now (const UsLayout *self, const UsLane *lane, gint64 level);

/* The first event with a mark from @position on, going up the lane (-1) or down it (1); or
 * US_NO_EVENT. */
UsEventId us_layout_find_mark (const UsLayout *self, const UsLane *lane, gint64 position, int way);

/* The mark nearest in height to that of @id in the next column to the left (-1) or right (1). */
UsEventId us_layout_find_beside (const UsLayout *self, UsEventId id, int way);

/* Counted from the left. */
static inline guint
us_layout_get_place (const UsLayout *self, const UsColumn *column)
{
  return column - (const UsColumn *)self->columns->data;
}

static inline gint64
us_lane_get_x (const UsLane *self)
{
  return self->column->left + self->column->width / 2;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsLayout, us_layout_free)
