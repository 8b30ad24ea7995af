#include "us-clock.h"

static UsEpoch *
get_last (const UsClock *self)
{
  return us_clock_epoch (self, self->epochs->len - 1);
}

static void
reopen (UsClock *self)
{
  self->open = get_last (self)->time == self->shared_time ? get_last (self) : NULL;
}

static void
share_time (UsClock *self, gint64 time)
{
  self->now = self->shared_time = time;
  self->shared_end = (time / US_NS_PER_MS + 1) * US_NS_PER_MS;
  self->stale = FALSE;
}

void
us_clock_init (UsClock *self, UsPace pace)
{
  *self = (UsClock){ .pace = pace, .epochs = g_array_new (FALSE, FALSE, sizeof (UsEpoch)) };
  us_clock_start_epoch (self, 0);
}

void
us_clock_clear (UsClock *self)
{
  g_array_unref (self->epochs);
}

void
us_clock_start_epoch (UsClock *self, guint32 id)
{
  if (self->now >= self->shared_end)
    share_time (self, self->now);
  g_array_append_vals (self->epochs, &(UsEpoch){ self->shared_time, id }, 1);
  reopen (self);
}

void
us_clock_resume (UsClock *self)
{
  gint64 latest = 0;

  for (guint32 i = 0; i < self->epochs->len; i++)
    if (us_clock_epoch (self, i)->n_done > 0)
      latest = MAX (latest, us_clock_epoch (self, i)->time);
  share_time (self, latest);
  reopen (self);
}

void
us_clock_pass (UsClock *self, gint64 time)
{
  gint64 now = us_clock_now (self);

  self->now = MAX (now, time);
  if (time > self->shared_time)
    self->shared_end = 0;
}

void
us_clock_truncate (UsClock *self, guint32 n_events)
{
  while (self->epochs->len > 1 && get_last (self)->first_event >= n_events)
    g_array_set_size (self->epochs, self->epochs->len - 1);
  self->found = self->epochs->len - 1;
  reopen (self);
}

void
us_clock_search_epoch (UsClock *self, guint32 id)
{
  self->found = 0;
  for (guint count = self->epochs->len; count > 1; count -= count / 2)
    if (us_clock_epoch (self, self->found + count / 2)->first_event <= id)
      self->found += count / 2;
}
