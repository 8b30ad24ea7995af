/* Where a read from a stream might have ended. Sends are joined by the order of events alone. */
#include "us-path-private.h"
#include "us-traffic.h"

/* A read of up to so many bytes is split after each; a longer one only at some. */
#define MAX_LISTED 8

/* In one run. */
#define MAX_SPLITS 3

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
  if (self->variants.n_splits >= MAX_SPLITS && !self->is_reading)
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
