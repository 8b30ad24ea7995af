#pragma once
#include <glib.h>

/* A run's virtual time, which follows its steps and events. */

#define US_NS_PER_MS G_GINT64_CONSTANT (1000000)

/* The system's time at the start of a run, as unsend_patch_erlang.erl has it. */
#define US_TIME_OFFSET G_GINT64_CONSTANT (1735689600000000000)

/* How time passes. */
typedef struct
{
  gint64 step_ns;
  gint64 event_ns;
  gboolean has_ticks; /* a wait counts from the next whole millisecond, as on the BEAM */
} UsPace;

/* About the BEAM's, on one core. */
#define US_PACE ((UsPace){ 1, 100, TRUE })
#define US_PACE_OF_EXACT_TIMERS ((UsPace){ 10, 0, FALSE })

/* A time that the events from one id on share. Most of a millisecond's events share one. */
typedef struct
{
  gint64 time;
  guint32 first_event;
  guint32 n_done;
} UsEpoch;

/* Virtual time, in ns. After a move it resumes from the latest time inside the cut. */
typedef struct
{
  UsPace pace;
  GArray *epochs;
  gint64 now;
  gint64 shared_time; /* that of new events... */
  gint64 shared_end;  /* ...until now is this */
  gboolean stale;     /* the cut has moved since the three above were right */
  UsEpoch *open;      /* the last epoch, if it is at @shared_time; else NULL */
  guint found;        /* the epoch that was last looked for */
} UsClock;

void us_clock_init (UsClock *self, UsPace pace);
void us_clock_clear (UsClock *self);
void us_clock_resume (UsClock *self);

/* For the new event @id. */
void us_clock_start_epoch (UsClock *self, guint32 id);

/* Moves forward to @time if that is later, and makes the next event's time at least that. */
void us_clock_pass (UsClock *self, gint64 time);

/* The events from @n_events on are gone. */
void us_clock_truncate (UsClock *self, guint32 n_events);

/* Makes it the epoch that was last looked for. */
void us_clock_search_epoch (UsClock *self, guint32 id);

static inline UsEpoch *
us_clock_epoch (const UsClock *self, guint32 index)
{
  return &g_array_index (self->epochs, UsEpoch, index);
}

/* That of the event @id. */
static inline UsEpoch *
us_clock_find_epoch (UsClock *self, guint32 id)
{
  const UsEpoch *found = us_clock_epoch (self, self->found);

  if (id < found->first_event
      || (self->found + 1 < self->epochs->len && id >= found[1].first_event))
    us_clock_search_epoch (self, id);
  return us_clock_epoch (self, self->found);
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
  self->now = us_clock_now (self) + (gint64)steps * self->pace.step_ns;
}

/* When a wait of @ms that begins at @start ends. */
static inline gint64
us_clock_get_deadline (const UsClock *self, gint64 start, gint64 ms)
{
  if (self->pace.has_ticks && ms > 0)
    return (start / US_NS_PER_MS + 1 + ms) * US_NS_PER_MS;
  return start + ms * US_NS_PER_MS;
}

/* For a wait that has @ns to go. One that has just begun has as many as were asked for. */
static inline gint64
us_clock_count_ms_left (const UsClock *self, gint64 ns)
{
  return (MAX (ns, 1) - 1) / US_NS_PER_MS + (ns > 0 && !self->pace.has_ticks);
}

/* The time that the next event will have. */
static inline gint64
us_clock_next_time (UsClock *self)
{
  return us_clock_now (self) >= self->shared_end ? self->now : self->shared_time;
}

/* Gives the new event @id, which is done, its time. */
static inline void
us_clock_stamp (UsClock *self, guint32 id)
{
  if (G_UNLIKELY (us_clock_now (self) >= self->shared_end || self->open == NULL))
    us_clock_start_epoch (self, id);
  self->open->n_done++;
  self->now += self->pace.event_ns;
}
