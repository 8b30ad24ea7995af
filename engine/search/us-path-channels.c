/* The messages that a path has posted, by channel: so a wait looks at the first match of each
 * sender, however many messages there are. Unlike the world's mailboxes, this is right at every
 * point of a run that is read. */
#include "us-path-private.h"
#include "us-receive.h"

static gpointer
get_key (const UsPathChannel *channel)
{
  return GSIZE_TO_POINTER (
      us_name_mix ((guint64)channel->receiver << 32 | channel->sender, (guint64)channel->ms));
}

guint32
us_path_find_last_sent (const UsPath *self, guint32 sender, guint32 receiver)
{
  const guint32 *index = g_hash_table_lookup (self->channel_indices,
                                              get_key (&(UsPathChannel){ receiver, sender, -1 }));

  return index != NULL && *index != US_NO_CHANNEL ? self->channels[*index].last : US_NO_POINT;
}

/* Returns: where the index of the latest such channel is kept, so that popping can undo it. */
static guint32 *
get_index_place (UsPath *self, const UsPathChannel *wanted)
{
  guint32 *index = g_hash_table_lookup (self->channel_indices, get_key (wanted));

  if (index != NULL)
    return index;
  index = g_new (guint32, 1);
  *index = US_NO_CHANNEL;
  g_hash_table_insert (self->channel_indices, get_key (wanted), index);
  return index;
}

/* The timers of one process that are equally long fire in order, so they count as one sender. */
static guint32
find_channel (UsPath *self, const UsPathPoint *point)
{
  UsPathBlock *block = &us_path_get_state (self, point->receiver)->block;
  gboolean is_timer = point->sender == US_NO_TRACK;
  UsPathChannel wanted = {
    point->receiver,
    is_timer && point->source != US_NO_POINT ? self->points[point->source].track : point->sender,
    is_timer ? point->ms : -1,
    .block = block->start,
    .previous_in_block = block->last_channel,
    .last = US_NO_POINT,
    .first_untaken = US_NO_POINT,
    .last_untaken = US_NO_POINT,
  };
  guint32 *index = get_index_place (self, &wanted);

  if (*index != US_NO_CHANNEL && wanted.sender != US_NO_TRACK)
    {
      if (self->channels[*index].block == block->start)
        return *index;
      wanted.n_plain = self->channels[*index].n_plain;
      wanted.last = self->channels[*index].last;
    }
  self->channels[self->n_channels] = wanted;
  us_path_change (self, index, self->n_channels);
  us_path_change (self, &block->last_channel, self->n_channels);
  us_path_change (self, &block->n_channels, block->n_channels + 1);
  us_path_change (self, &self->n_channels, self->n_channels + 1);
  return *index;
}

/* Makes two waiting channels neighbours. Either may be US_NO_CHANNEL, for an end of the list. */
static void
join_waiting (UsPath *self, UsPathProcess *receiver, guint32 earlier, guint32 later)
{
  us_path_change (
      self, earlier != US_NO_CHANNEL ? &self->channels[earlier].next : &receiver->first_channel,
      later);
  us_path_change (
      self, later != US_NO_CHANNEL ? &self->channels[later].previous : &receiver->last_channel,
      earlier);
}

static void
add_waiting_channel (UsPath *self, guint32 index)
{
  UsPathProcess *receiver = us_path_get_state (self, self->channels[index].receiver);

  join_waiting (self, receiver, receiver->last_channel, index);
  join_waiting (self, receiver, index, US_NO_CHANNEL);
}

/* Makes two untaken messages neighbours. Either may be US_NO_POINT, for an end of the channel. */
static void
join_untaken (UsPath *self, UsPathChannel *channel, guint32 earlier, guint32 later)
{
  us_path_change (
      self, earlier != US_NO_POINT ? &self->points[earlier].next_untaken : &channel->first_untaken,
      later);
  us_path_change (
      self, later != US_NO_POINT ? &self->points[later].previous_untaken : &channel->last_untaken,
      earlier);
}

/* A signal's message is posted after the plain ones that it held back, but goes before them. */
void
us_path_add_to_channel (UsPath *self, guint32 posting)
{
  UsPathPoint *point = &self->points[posting];
  UsPathChannel *channel = &self->channels[point->channel = find_channel (self, point)];
  guint32 *place = &channel->last;
  guint32 earlier = channel->last_untaken;
  guint32 later = US_NO_POINT;

  while (*place != US_NO_POINT && self->points[*place].sent > point->sent)
    place = &self->points[*place].previous;
  point->previous = *place;
  us_path_change (self, place, posting);

  if (channel->first_untaken == US_NO_POINT)
    add_waiting_channel (self, point->channel);
  while (earlier != US_NO_POINT && self->points[earlier].sent > point->sent)
    {
      later = earlier;
      earlier = self->points[earlier].previous_untaken;
    }
  join_untaken (self, channel, earlier, posting);
  join_untaken (self, channel, posting, later);
}

void
us_path_take_from_channel (UsPath *self, guint32 posting)
{
  const UsPathPoint *point = &self->points[posting];
  UsPathChannel *channel = &self->channels[point->channel];

  join_untaken (self, channel, point->previous_untaken, point->next_untaken);
  if (channel->first_untaken == US_NO_POINT)
    join_waiting (self, us_path_get_state (self, channel->receiver), channel->previous,
                  channel->next);
}

/* Returns: the first of its untaken messages that was not sent before @oldest. */
static guint32
skip_older (const UsPath *self, const UsPathChannel *channel, UsEventId oldest)
{
  guint32 first = US_NO_POINT;

  if (self->points[channel->first_untaken].sent >= oldest)
    return channel->first_untaken;
  for (guint32 i = channel->last_untaken; i != US_NO_POINT && self->points[i].sent >= oldest;
       i = self->points[i].previous_untaken)
    first = i;
  return first;
}

/* Returns: the first waiting channel of the blocks that did not end before @oldest. */
static guint32
skip_older_blocks (const UsPath *self, const UsPathProcess *state, UsEventId oldest)
{
  guint32 first = state->last_channel;

  if (oldest == 0 || state->block.start == 0 || first == US_NO_CHANNEL)
    return state->first_channel;
  for (const UsPathChannel *channel = &self->channels[first];
       channel->previous != US_NO_CHANNEL
       && (self->channels[channel->previous].block == channel->block
           || self->points[channel->block - 1].event >= oldest);
       channel = &self->channels[first])
    first = channel->previous;
  return first;
}

static guint32
find_match (const UsPath *self, guint32 channel, UsEventId oldest, UsMachine *machine)
{
  guint32 posting = skip_older (self, &self->channels[channel], oldest);

  while (posting != US_NO_POINT && machine != NULL
         && !us_machine_matches (machine, us_path_get_event (self, posting)->value))
    posting = self->points[posting].next_untaken;
  return posting;
}

guint32
us_path_list_matches (UsPath *self, const UsPathProcess *state, UsMachine *machine)
{
  UsEventId oldest =
      machine != NULL ? us_world_find_oldest_match (self->world, state->process, machine) : 0;
  guint32 next = skip_older_blocks (self, state, oldest);
  guint32 block = G_MAXUINT32;

  self->matches.length = 0;
  for (; next != US_NO_CHANNEL && self->channels[next].block <= block;
       next = self->channels[next].next)
    {
      guint32 posting = find_match (self, next, oldest, machine);

      if (posting == US_NO_POINT)
        continue;
      us_ids_append (&self->matches, posting);
      block = self->channels[next].block;
    }
  us_path_sort_from (&self->matches, 0);
  return next;
}

void
us_path_audit_matches (UsPath *self, guint32 channel, UsMachine *machine)
{
  for (; channel != US_NO_CHANNEL && us_path_may_audit (self);
       channel = self->channels[channel].next)
    {
      guint32 posting = find_match (self, channel, 0, machine);

      if (posting != US_NO_POINT && !us_path_precedes (self, self->matches.items[0], posting))
        self->gaps |= US_GAP_CROWD;
    }
}
