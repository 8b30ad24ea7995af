/* A receive has a rival for each sender, so N senders would cost N² and offer N! runs.
 *
 * So the messages for a process are dealt to *blocks*. Once a block has very many channels, its
 * newest message becomes a *pivot*, which arrives after the rest of the block and before all of the
 * next. A wait then need look no further than the first block with a match. That leaves runs out,
 * and never makes one up. Whether it did leave one out is checked for a while, and then assumed. */
#include "us-path-private.h"

#define MAX_AUDITS_PER_RUN 1000000

gboolean
us_path_may_audit (UsPath *self)
{
  if (++self->n_audits > MAX_AUDITS_PER_RUN)
    self->gaps |= US_GAP_CROWD;
  return !(self->gaps & US_GAP_CROWD);
}

gboolean
us_path_refuse (UsPath *self, guint32 posting)
{
  const UsPathPoint *point = &self->points[posting];

  if (!self->search->delayed_delivery && point->sender != US_NO_TRACK
      && point->sender != point->receiver
      && (self->barrier == US_NO_POINT || posting >= self->barrier))
    self->assumptions |= US_ASSUMES_INSTANT_DELIVERY;
  if (self->has_blocks)
    self->gaps |= US_GAP_CROWD;
  return FALSE;
}

static void
close_block (UsPath *self, UsPathProcess *receiver)
{
  UsPathBlock *block = &receiver->block;
  guint32 pivot = self->length - 1;

  for (guint32 i = block->last_channel; i != US_NO_CHANNEL; i = self->channels[i].previous_in_block)
    if (self->channels[i].last != pivot)
      us_order_try_edge (self->order, US_VERTEX (self->channels[i].last), US_VERTEX (pivot), pivot);

  /* Later messages are not offered to these waits, and so have to lose to their timeouts here. */
  for (guint32 i = block->first_wait; i < receiver->waits.length; i++)
    {
      const UsPathPoint *wait = &self->points[receiver->waits.items[i]];

      if (wait->transition.kind == US_TRANSITION_TIME_OUT && wait->prior != US_NO_POINT)
        us_order_try_edge (self->order, US_VERTEX (wait->prior), US_VERTEX (pivot), pivot);
    }
  us_path_change (self, &block->start, pivot + 1);
  us_path_change (self, &block->first_wait, receiver->waits.length);
  us_path_change (self, &block->last_channel, US_NO_CHANNEL);
  us_path_change (self, &block->n_channels, 0);
  us_path_change (self, &self->has_blocks, TRUE);
}

/* A message that may be late could have to be overtaken, when its run is made again. */
void
us_path_add_to_block (UsPath *self, UsPathProcess *receiver)
{
  UsPathBlock *block = &receiver->block;
  guint32 posting = self->length - 1;
  guint32 arrival = self->points[posting].arrival;

  if (block->start > 0)
    us_order_try_edge (self->order, US_VERTEX (block->start - 1), arrival, posting);
  if (arrival != US_VERTEX (posting) && !block->has_late)
    us_path_change (self, &block->has_late, TRUE);
  if (!block->has_late
      && block->n_channels >= (block->start > 0 ? self->block_width : self->first_block_width))
    close_block (self, receiver);
}
