#include "us-traffic.h"

#include "us-events.h"
#include "us-inbox.h"
#include "us-map.h"

static gboolean
changes_inbox (const UsCell *cell, UsAccessMode mode, UsTerm after)
{
  return mode == US_ACCESS_WRITE && after != US_NONE && cell->table != NULL
         && cell->table->name == US_ATOM ("socket_inboxes");
}

typedef struct
{
  UsEventId event;
  gint64 start; /* how much had been added before */
} Addition;

typedef struct
{
  GHashTable *untaken; /* inbox: GQueue of Addition */
  GHashTable *takers;
} Pairing;

static void
free_additions (gpointer queue)
{
  g_queue_free_full (queue, g_free);
}

static void
pair_access (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
             gpointer data)
{
  const Pairing *self = data;
  Addition addition = { id };
  GQueue *untaken;

  if (!changes_inbox (cell, mode, after))
    return;
  if ((untaken = g_hash_table_lookup (self->untaken, cell)) == NULL)
    g_hash_table_insert (self->untaken, (gpointer)cell, untaken = g_queue_new ());
  while (untaken->head != NULL
         && ((Addition *)untaken->head->data)->start < us_inbox_get_count (after, US_INBOX_N_TAKEN))
    {
      g_autofree Addition *taken = g_queue_pop_head (untaken);

      g_hash_table_insert (self->takers, GUINT_TO_POINTER (taken->event), GUINT_TO_POINTER (id));
    }
  addition.start = us_inbox_get_count (before, US_INBOX_N_ADDED);
  if (us_inbox_get_count (after, US_INBOX_N_ADDED) > addition.start)
    g_queue_push_tail (untaken, g_memdup2 (&addition, sizeof addition));
}

GHashTable *
us_traffic_find_takers (UsWorld *world)
{
  UsHistory *history = us_world_get_history (world);
  g_autoptr (GHashTable) untaken = g_hash_table_new_full (NULL, NULL, NULL, free_additions);
  Pairing pairing = { untaken, g_hash_table_new (NULL, NULL) };
  UsEventId id = 0;

  while (id < history->n_events && us_event_get (world, id)->kind != US_KIND_TRANSMIT)
    id++;
  for (; id < history->n_events; id++)
    if (!us_event_is_dropped (us_event_get (world, id)))
      us_history_foreach_access (history, id, pair_access, &pairing);
  return pairing.takers;
}

typedef struct
{
  const UsCell *inbox;
  gint64 start;
  UsEventId sender;
} Taking;

static void
note_taking (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
             gpointer data)
{
  if (changes_inbox (cell, mode, after)
      && us_inbox_get_count (after, US_INBOX_N_TAKEN)
             > us_inbox_get_count (before, US_INBOX_N_TAKEN))
    *(Taking *)data = (Taking){ cell, us_inbox_get_count (before, US_INBOX_N_TAKEN), US_NO_EVENT };
}

static void
note_sender (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
             gpointer data)
{
  Taking *taking = data;

  if (mode == US_ACCESS_WRITE && us_inbox_get_count (before, US_INBOX_N_ADDED) <= taking->start
      && us_inbox_get_count (after, US_INBOX_N_ADDED) > taking->start)
    taking->sender = id;
}

UsEventId
us_traffic_find_sender (UsWorld *world, UsEventId id)
{
  Taking taking = { .sender = US_NO_EVENT };

  us_history_foreach_access (us_world_get_history (world), id, note_taking, &taking);
  if (taking.inbox != NULL)
    us_history_foreach_access_to (us_world_get_history (world), taking.inbox, note_sender, &taking);
  return taking.sender;
}

static void
note_untaken (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
              gpointer has_untaken)
{
  if (changes_inbox (cell, mode, after)
      && us_inbox_get_count (before, US_INBOX_N_ADDED)
             > us_inbox_get_count (before, US_INBOX_N_TAKEN))
    *(gboolean *)has_untaken = TRUE;
}

gboolean
us_traffic_found_all_taken (UsWorld *world, UsEventId id)
{
  gboolean has_untaken = FALSE;

  us_history_foreach_access (us_world_get_history (world), id, note_untaken, &has_untaken);
  return !has_untaken;
}

static void
note_read (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
           gpointer data)
{
  UsStreamRead *read = data;
  gint64 start;
  UsTerm boundaries;

  if (!changes_inbox (cell, mode, after))
    return;
  start = us_inbox_get_count (before, US_INBOX_N_TAKEN);
  boundaries = us_tuple_get (before, US_INBOX_BOUNDARIES);
  *read = (UsStreamRead){ us_tuple_get (before, US_INBOX_DATA),
                          us_inbox_get_count (after, US_INBOX_N_TAKEN) - start };
  if (us_map_size (boundaries) > 0)
    read->n_sent_first = us_small_value (us_map_nth (boundaries, 0)->value) - start;
}

UsStreamRead
us_traffic_get_read (UsWorld *world, UsEventId id)
{
  UsStreamRead read = { 0 };

  us_history_foreach_access (us_world_get_history (world), id, note_read, &read);
  return read;
}
