/* Adding to a socket's inbox, and taking from it. */
#include "us-bits.h"
#include "us-socket-private.h"

#define STREAM_CAPACITY (4 << 20)

UsCell *
us_inbox_get (UsAction *action, UsTerm key)
{
  return us_table_cell (us_world_get_table (action->world, US_ATOM ("socket_inboxes")), key);
}

UsTerm
us_inbox_new (UsTerm reader, UsTerm data)
{
  return US_TUPLE (reader, US_FALSE, us_map_new (0, NULL), data, US_ATOM ("open"), US_FALSE,
                   us_map_new (0, NULL), US_FALSE, US_SMALL (0), US_SMALL (0),
                   us_map_new (0, NULL));
}

static void
count (UsAction *action, UsCell *inbox, UsInboxField field, gsize n)
{
  us_action_write_field (action, inbox, field,
                         US_SMALL (us_inbox_get_count (us_action_read (action, inbox), field) + n));
}

static gboolean
is_wanted (UsAction *action, UsCell *inbox)
{
  return us_action_read_field (action, inbox, US_INBOX_ACTIVE) != US_FALSE
         || us_map_size (us_action_read_field (action, inbox, US_INBOX_WAITERS)) > 0;
}

gboolean
us_inbox_is_full (UsAction *action, UsCell *inbox)
{
  UsTerm unread = us_action_read_field (action, inbox, US_INBOX_DATA);

  return us_is_binary (unread) && us_binary_size (unread) > STREAM_CAPACITY
         && !is_wanted (action, inbox);
}

/* The reader's other cells are left alone unless it wants something. */
static void
wake_reader (UsAction *action, UsCell *inbox)
{
  UsSocket reader;

  if (is_wanted (action, inbox)
      && us_socket_find (&reader, action, us_action_read_field (action, inbox, US_INBOX_READER)))
    us_socket_wake (&reader);
}

void
us_inbox_add_item (UsAction *action, UsCell *inbox, UsTerm item)
{
  us_action_enqueue (action, inbox, US_INBOX_DATA, item);
  count (action, inbox, US_INBOX_N_ADDED, 1);
  wake_reader (action, inbox);
}

gboolean
us_inbox_add_bytes (UsAction *action, UsCell *inbox, UsTerm bytes)
{
  UsTerm unread = us_action_read_field (action, inbox, US_INBOX_DATA);
  g_auto (UsBitsBuilder) joined = { 0 };

  if (us_binary_size (unread) > 0
      && (!us_bits_builder_add_all (&joined, unread, 8)
          || !us_bits_builder_add_all (&joined, bytes, 8)))
    return FALSE;
  if (us_binary_size (unread) > 0)
    us_action_enqueue (action, inbox, US_INBOX_BOUNDARIES,
                       us_action_read_field (action, inbox, US_INBOX_N_ADDED));
  us_action_write_field (action, inbox, US_INBOX_DATA,
                         us_binary_size (unread) > 0 ? us_bits_builder_end (&joined)
                                                     : us_term_ref (bytes));
  count (action, inbox, US_INBOX_N_ADDED, us_binary_size (bytes));
  wake_reader (action, inbox);
  return TRUE;
}

void
us_inbox_end (UsAction *action, UsCell *inbox, UsTerm end)
{
  if (us_action_read_field (action, inbox, US_INBOX_END) != US_ATOM ("open"))
    return;
  us_action_write_field (action, inbox, US_INBOX_END, end);
  count (action, inbox, US_INBOX_N_ADDED, 1);
  wake_reader (action, inbox);
}

UsTerm
us_inbox_take_item (UsAction *action, UsCell *inbox)
{
  count (action, inbox, US_INBOX_N_TAKEN, 1);
  return us_action_dequeue (action, inbox, US_INBOX_DATA);
}

/* @status: borrowed */
static void
release_senders (UsAction *action, UsCell *inbox, UsTerm status)
{
  UsTerm sender;

  while ((sender = us_action_dequeue (action, inbox, US_INBOX_BLOCKED)) != US_NONE)
    {
      UsTerm socket = us_tuple_get (sender, 1);

      us_port_reply (&(UsPort){ action, socket }, us_tuple_get (sender, 0),
                     US_TUPLE (US_ATOM ("inet_reply"), socket, us_term_ref (status)));
      us_term_unref (sender);
    }
}

void
us_inbox_admit_senders (UsAction *action, UsCell *inbox)
{
  if (!us_inbox_is_full (action, inbox))
    release_senders (action, inbox, US_ATOM ("ok"));
}

static gboolean
has_passed_boundary (UsTerm inbox)
{
  UsTerm boundaries = us_tuple_get (inbox, US_INBOX_BOUNDARIES);

  return us_map_size (boundaries) > 0
         && us_small_value (us_map_nth (boundaries, 0)->value)
                <= us_inbox_get_count (inbox, US_INBOX_N_TAKEN);
}

void
us_inbox_drop_bytes (UsAction *action, UsCell *inbox, gsize n_bytes)
{
  UsTerm unread = us_action_read_field (action, inbox, US_INBOX_DATA);
  gsize n_left = us_binary_size (unread) - n_bytes;

  us_action_write_field (action, inbox, US_INBOX_DATA, us_binary_slice (unread, n_bytes, n_left));
  count (action, inbox, US_INBOX_N_TAKEN, n_bytes);
  while (has_passed_boundary (us_action_read (action, inbox)))
    us_action_dequeue (action, inbox, US_INBOX_BOUNDARIES);
  us_inbox_admit_senders (action, inbox);
}

void
us_inbox_take_end (UsAction *action, UsCell *inbox)
{
  us_inbox_drop_bytes (action, inbox,
                       us_binary_size (us_action_read_field (action, inbox, US_INBOX_DATA)));
  us_action_write_field (action, inbox, US_INBOX_END, US_ATOM ("seen"));
  us_action_write_field (action, inbox, US_INBOX_N_TAKEN,
                         us_action_read_field (action, inbox, US_INBOX_N_ADDED));
}

void
us_inbox_refuse (UsAction *action, UsCell *inbox, UsTerm refusal)
{
  UsTerm old = us_action_read_field (action, inbox, US_INBOX_REFUSAL);
  g_auto (UsTerm) status = us_socket_error (US_ATOM ("closed"));

  if (old == US_FALSE || old == US_ATOM ("next"))
    us_action_write_field (action, inbox, US_INBOX_REFUSAL, refusal);
  release_senders (action, inbox, status);
}

gboolean
us_inbox_withdraw (UsAction *action, UsCell *inbox, UsInboxField queue, UsTerm pid)
{
  UsMapIter iter = { us_action_read_field (action, inbox, queue) };

  for (const UsPair *entry; (entry = us_map_iter_next (&iter)) != NULL;)
    if (us_tuple_get (entry->value, 0) == pid)
      {
        us_action_write_field (action, inbox, queue, us_map_remove (iter.map, entry->key));
        return TRUE;
      }
  return FALSE;
}
