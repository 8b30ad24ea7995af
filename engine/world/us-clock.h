#pragma once
#include <glib.h>

#define US_NS_PER_MS G_GINT64_CONSTANT (1000000)
#define US_NS_PER_STEP 10

/* A time that some events share. Most of a millisecond's events share one. */
typedef struct
{
  gint64 time;
  guint32 n_events;
  guint32 n_done;
} UsEpoch;

/* Virtual time, in ns. After a move it resumes from the latest time inside the cut. */
typedef struct
{
  GArray *epochs;
  gint64 now;
  guint32 current;
  gint64 current_end; /* from this time on, an event starts a new epoch */
  gboolean stale;     /* the cut has moved since the three above were right */
} UsClock;

void us_clock_init (UsClock *self);
void us_clock_clear (UsClock *self);
void us_clock_resume (UsClock *self);
void us_clock_start_epoch (UsClock *self);

/* Moves forward to @time if that is later, and makes the next event's time at least that. */
void us_clock_pass (UsClock *self, gint64 time);

/* Forgets the last epochs, if their events are gone. */
void us_clock_trim (UsClock *self);

static inline UsEpoch *
us_clock_epoch (const UsClock *self, guint32 index)
{
  return &g_array_index (self->epochs, UsEpoch, index);
}

static inline gint64
us_clock_now (UsClock *self)
{
  if (G_UNLIKELY (self->stale))
    us_clock_resume (self);
  return self->now;
}

static inline void
us_clock_count_steps (UsClock *self, guint64 steps)
{
  self->now = us_clock_now (self) + (gint64)steps * US_NS_PER_STEP;
}

/* The time that the next event will have. */
static inline gint64
us_clock_next_time (UsClock *self)
{
  return us_clock_now (self) >= self->current_end ? self->now
                                                  : us_clock_epoch (self, self->current)->time;
}

/* Returns: the epoch of a new event, which is done. */
static inline guint32
us_clock_stamp (UsClock *self)
{
  if (G_UNLIKELY (us_clock_now (self) >= self->current_end))
    us_clock_start_epoch (self);
  us_clock_epoch (self, self->current)->n_events++;
  us_clock_epoch (self, self->current)->n_done++;
  return self->current;
}
