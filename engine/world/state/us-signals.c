#include "us-signals.h"

static void
clear_signal (gpointer data)
{
  UsSignal *signal = data;

  us_term_clear (&signal->ref);
  us_term_clear (&signal->value);
}

static void
free_channel (gpointer channel)
{
  us_ids_clear (channel);
  g_free (channel);
}

void
us_signals_init (UsSignals *self)
{
  *self = (UsSignals){ .all = g_array_new (FALSE, FALSE, sizeof (UsSignal)) };
  g_array_set_clear_func (self->all, clear_signal);
}

void
us_signals_clear (UsSignals *self)
{
  g_array_unref (self->all);
  us_ids_clear (&self->sends);
  us_ids_clear (&self->deliveries);
  us_ids_clear (&self->delivered);
  us_ids_clear (&self->pending.ids);
}

static UsIds *
find_channel (const UsProcess *receiver, guint32 sender)
{
  if (receiver->channels == NULL)
    return NULL;
  return g_hash_table_lookup (receiver->channels, GUINT_TO_POINTER (sender));
}

static UsIds *
get_channel (UsProcess *receiver, guint32 sender)
{
  UsIds *channel = find_channel (receiver, sender);

  if (channel != NULL)
    return channel;
  if (receiver->channels == NULL)
    receiver->channels = g_hash_table_new_full (NULL, NULL, NULL, free_channel);
  channel = g_new0 (UsIds, 1);
  g_hash_table_insert (receiver->channels, GUINT_TO_POINTER (sender), channel);
  return channel;
}

/* The loss of a connection waits for what crosses it, and a new one for the news of that loss.
 * erlang:trace_delivered/1 waits for trace messages, which are the console's. */
static gboolean
may_be_awaited (UsWorld *self, const UsSignal *signal)
{
  return signal->from == self->console->index || signal->kind == US_SIGNAL_NODEUP
         || signal->kind == US_SIGNAL_EXIT_STEP
         || us_world_track (self, signal->from)->node != us_world_track (self, signal->to)->node
         || us_world_event (self, signal->sent)->kind == US_KIND_DISCONNECT;
}

static void
set_pending (UsWorld *self, guint32 index, gboolean pending)
{
  UsSignal *signal = us_world_signal (self, index);
  int change = pending ? 1 : -1;

  g_assert (pending || us_world_track (self, signal->to)->n_pending > 0);
  us_world_track (self, signal->to)->n_pending += change;
  us_world_track (self, signal->from)->n_sent += change;
  if (may_be_awaited (self, signal))
    self->signals.n_awaited += change;
  if (signal->urgent)
    us_world_track (self, us_world_event (self, signal->sent)->track)->n_urgent += change;
  if (pending && !signal->listed)
    {
      signal->listed = TRUE;
      us_ids_append (&self->signals.pending.ids, index);
    }
}

void
us_world_add_signal (UsWorld *self, UsEventId sent, UsSignal signal)
{
  UsIds *channel = get_channel (us_world_track (self, signal.to), signal.from);
  guint32 index = self->signals.all->len;

  signal.sent = sent;
  signal.delivered = US_NO_EVENT;
  signal.previous = US_NO_SIGNAL;
  if (!us_signal_is_from_port (&signal))
    {
      signal.previous = channel->length > 0 ? channel->items[channel->length - 1] : US_NO_SIGNAL;
      us_ids_append (channel, index);
    }
  g_array_append_val (self->signals.all, signal);
  us_ids_append (&self->signals.sends, sent);
  us_world_event (self, sent)->flags |= US_EVENT_SIGNALS;
  set_pending (self, index, TRUE);
}

void
us_world_note_delivery (UsWorld *self, guint32 signal, UsEventId delivery)
{
  g_assert (us_world_is_pending (self, signal));
  g_assert (!us_world_is_pending (self, us_world_signal (self, signal)->previous));
  us_world_signal (self, signal)->delivered = delivery;
  us_ids_append (&self->signals.deliveries, delivery);
  us_ids_append (&self->signals.delivered, signal);
  us_world_event (self, delivery)->flags |= US_EVENT_SIGNALS;
  set_pending (self, signal, FALSE);
}

guint32
us_world_get_n_signals (UsWorld *self)
{
  return self->signals.all->len;
}

const UsSignal *
us_world_get_signal (UsWorld *self, guint32 signal)
{
  return us_world_signal (self, signal);
}

static guint32
find_position (UsWorld *self, const UsIds *events, UsEventId id)
{
  guint32 position;

  if (!(us_world_event (self, id)->flags & US_EVENT_SIGNALS))
    return US_NO_SIGNAL;
  position = us_ids_count_below (events, id);
  return position < events->length && events->items[position] == id ? position : US_NO_SIGNAL;
}

guint32
us_world_find_sent_signal (UsWorld *self, UsEventId id)
{
  return find_position (self, &self->signals.sends, id);
}

guint32
us_world_find_delivered_signal (UsWorld *self, UsEventId id)
{
  UsEventKind kind = us_world_event (self, id)->kind;
  guint32 position = kind == US_KIND_DELIVER || kind == US_KIND_EXIT
                         ? find_position (self, &self->signals.deliveries, id)
                         : US_NO_SIGNAL;

  return position != US_NO_SIGNAL ? self->signals.delivered.items[position] : US_NO_SIGNAL;
}

static gboolean
is_sent_by (UsWorld *self, guint32 signal, UsEventId id)
{
  return signal < self->signals.sends.length && self->signals.sends.items[signal] == id;
}

gboolean
us_world_exit_is_told (UsWorld *self, UsEventId exit)
{
  for (guint32 i = us_world_find_sent_signal (self, exit); is_sent_by (self, i, exit); i++)
    if (us_world_signal (self, i)->kind == US_SIGNAL_EXIT_STEP
            ? us_world_signal (self, i)->ref == US_TRUE
            : us_world_signal (self, i)->kind != US_SIGNAL_PORT)
      return TRUE;
  return FALSE;
}

void
us_world_move_signals (UsWorld *self, UsEventId id, gboolean done)
{
  guint32 delivered = us_world_find_delivered_signal (self, id);

  if (delivered != US_NO_SIGNAL)
    set_pending (self, delivered, !done);
  for (guint32 i = us_world_find_sent_signal (self, id); is_sent_by (self, i, id); i++)
    set_pending (self, i, done);
}

void
us_world_drop_signals (UsWorld *self, UsEventId id)
{
  guint32 delivered = us_world_find_delivered_signal (self, id);

  if (delivered != US_NO_SIGNAL)
    us_world_signal (self, delivered)->delivered = US_NO_EVENT;
  for (guint32 i = us_world_find_sent_signal (self, id); is_sent_by (self, i, id); i++)
    {
      UsSignal *signal = us_world_signal (self, i);

      /* The later signals of its channel are this event's, or were its consequences. */
      if (!us_signal_is_from_port (signal))
        get_channel (us_world_track (self, signal->to), signal->from)->length--;
      signal->sent = US_NO_EVENT;
      clear_signal (signal);
    }
}

void
us_world_truncate_signals (UsWorld *self, guint32 n_events)
{
  UsSignals *signals = &self->signals;

  us_world_tidy_pending (self);
  signals->sends.length = us_ids_count_below (&signals->sends, n_events);
  g_array_set_size (signals->all, signals->sends.length);
  signals->deliveries.length = us_ids_count_below (&signals->deliveries, n_events);
  signals->delivered.length = signals->deliveries.length;
}

guint32
us_world_find_signal_before (UsWorld *self, const UsProcess *receiver, guint32 sender,
                             UsEventId before)
{
  const UsIds *channel = find_channel (receiver, sender);
  guint32 last;
  guint32 count;

  if (channel == NULL || channel->length == 0)
    return US_NO_SIGNAL;
  last = channel->items[channel->length - 1];
  if (self->signals.sends.items[last] < before)
    return last;
  count = us_ids_count_below (channel, us_ids_count_below (&self->signals.sends, before));
  return count > 0 ? channel->items[count - 1] : US_NO_SIGNAL;
}

guint32
us_world_find_signal_ahead (UsWorld *self, const UsProcess *receiver, UsEventId posting)
{
  guint32 sender = us_world_event (self, posting)->track;

  if (sender == US_NO_TRACK)
    return US_NO_SIGNAL;
  return us_world_find_signal_before (self, receiver, sender, posting);
}

void
us_world_tidy_pending (UsWorld *self)
{
  UsIds *pending = &self->signals.pending.ids;
  guint32 n_kept = 0;

  for (guint32 i = self->signals.pending.head; i < pending->length; i++)
    if (us_world_is_pending (self, pending->items[i]))
      pending->items[n_kept++] = pending->items[i];
    else
      us_world_signal (self, pending->items[i])->listed = FALSE;
  pending->length = n_kept;
  self->signals.pending.head = 0;
  us_ids_sort (pending);
}

void
us_world_list_pending_signals (UsWorld *self, UsIds *signals)
{
  us_world_tidy_pending (self);
  for (guint32 i = 0; i < self->signals.pending.ids.length; i++)
    us_ids_append (signals, self->signals.pending.ids.items[i]);
}
