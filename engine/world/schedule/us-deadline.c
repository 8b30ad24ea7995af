#include "us-deadline.h"
#include "us-world-private.h"

gint64
us_world_get_due_time (UsWorld *self, gint64 start, gint64 ms)
{
  return us_clock_get_deadline (&self->clock, start, ms);
}

void
us_world_set_linger (UsWorld *self, gint64 ms)
{
  self->scheduler.linger = ms;
}

gboolean
us_world_lingers_until (UsWorld *self, gint64 end, gint64 deadline)
{
  return self->scheduler.linger > 0
         && deadline <= us_world_get_due_time (self, end, self->scheduler.linger);
}

static gint64
get_entry_end (UsWorld *self)
{
  return us_world_get_event_time (
      self, us_process_get_event_before (self->entry, self->entry->track.n_done));
}

gboolean
us_world_lets_time_pass (UsWorld *self, gint64 deadline)
{
  return !us_process_has_exited (self->entry)
         || us_world_lingers_until (self, get_entry_end (self) + self->scheduler.lingered,
                                    deadline);
}

void
us_world_linger_again (UsWorld *self)
{
  UsScheduler *scheduler = &self->scheduler;

  if (scheduler->is_at_rest && us_process_has_exited (self->entry))
    scheduler->lingered = MAX (scheduler->lingered + scheduler->linger * US_NS_PER_MS,
                               us_clock_now (&self->clock) - get_entry_end (self));
}

gint64
us_world_get_timer_ms (UsWorld *self, UsEventId start)
{
  const UsEvent *event = us_world_event (self, start);

  g_assert (event->kind == US_KIND_TIMER);
  return us_small_value (us_tuple_get (event->detail, 2));
}

gboolean
us_world_timer_precedes (UsWorld *self, UsEventId earlier, UsEventId later)
{
  return earlier < later && later != US_NO_EVENT
         && us_world_event (self, earlier)->track == us_world_event (self, later)->track
         && us_world_get_timer_ms (self, earlier) <= us_world_get_timer_ms (self, later);
}
