/* Where a read from a stream might have ended. Sends are joined by the order of events alone.
 *
 * A recv that comes before its data waits for it, and then gets what it would have got at once. So
 * that each does not double the runs, a search puts off one that has to wait, and never moves one
 * that did not back before its data, unless a third party could tell. */
#include "us-events.h"
#include "us-path-private.h"
#include "us-test-report.h"
#include "us-traffic.h"

/* A read of up to so many bytes is split after each; a longer one only at some. */
#define MAX_LISTED 8

/* In one run. */
#define MAX_SPLITS 3

/* A test has both ends on one machine, where a read takes up to so many bytes of a send whole. Most
 * tests of servers rely on that, and rightly. */
#define MAX_WHOLE_IN_TESTS 1460

void
us_path_report_splits (UsPath *self)
{
  guint32 index = self->length - 1;
  UsStreamRead read = us_traffic_get_read (self->world, self->points[index].event);
  g_auto (UsIds) sizes = { 0 };

  if (self->points[index].transition.variant > 0)
    {
      us_path_change (self, &self->variants.n_splits, self->variants.n_splits + 1);
      return;
    }
  if ((self->variants.n_splits >= MAX_SPLITS && !self->is_reading)
      || (read.n_taken <= MAX_WHOLE_IN_TESTS && us_world_runs_tests (self->world)))
    {
      self->gaps |= US_GAP_STREAM;
      return;
    }
  if (read.n_sent_first > 0 && read.n_sent_first < read.n_taken)
    us_ids_append (&sizes, read.n_sent_first);
  us_ids_append (&sizes, read.n_taken / 2);
  for (guint32 size = 1; !self->is_reading && size < read.n_taken;
       size = read.n_taken <= MAX_LISTED || size > 1 ? size + 1 : read.n_taken - 1)
    us_ids_append (&sizes, size);
  if (read.n_taken > MAX_LISTED && !self->is_reading)
    self->gaps |= US_GAP_STREAM;
  us_path_sort_from (&sizes, 0);
  for (guint32 i = 0; i < sizes.length; i++)
    us_path_report_variant (self, index, sizes.items[i]);
}

gboolean
us_path_would_block (UsPath *self, const UsPathProcess *state)
{
  UsForecast forecast;

  return us_world_forecast (self->world, state->process, &forecast, NULL) && !forecast.waits
         && forecast.kind == US_KIND_PORT;
}

/* @how: its last argument */
static gboolean
may_time_out (UsPath *self, UsTerm how)
{
  if (!us_is_tuple (how))
    return how != US_ATOM ("wait");
  if (us_is_small_in (us_tuple_get (how, 1), 0, self->search->race_timeouts)
      || self->stalls.length < self->search->stalls)
    return TRUE;
  self->assumptions |= US_ASSUMES_FEW_STALLS;
  return FALSE;
}

static gboolean
has_read (const UsEvent *event)
{
  return event->kind == US_KIND_RECV && us_is_record (event->value, US_ATOM ("ok"), 2);
}

/* What races with a recv might also have come while it waited: a close, say, or another recv. */
static void
report_waiting (UsPath *self, const UsPathPoint *read)
{
  guint32 sent = us_path_find_point (self, us_traffic_find_sender (self->world, read->event));

  if (sent != US_NO_POINT && sent >= self->barrier + 1
      && (read->prior == US_NO_POINT || !us_path_precedes (self, sent, read->prior)))
    self->on_race (self,
                   &(UsPathRace){ sent, us_transition_vary (read->transition, 0),
                                  read - self->points, &read->prior, 1 },
                   self->race_data);
}

gboolean
us_path_would_wait_for (UsPath *self, guint32 rival)
{
  const UsEvent *event = us_path_get_event (self, self->length - 1);
  const UsEvent *other = us_path_get_event (self, rival);

  if (self->is_reading)
    return FALSE;
  if (has_read (other) && event->kind != US_KIND_TRANSMIT)
    report_waiting (self, &self->points[rival]);
  return has_read (event) && other->kind == US_KIND_TRANSMIT
         && us_traffic_found_all_taken (self->world, self->points[rival].event)
         && !may_time_out (self, us_tuple_get (event->detail, us_tuple_size (event->detail) - 1));
}
