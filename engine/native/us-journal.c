#include "us-journal.h"

#include "us-compare.h"
#include "us-native.h"

#define CACHE_KEY "us-journal-cache"

/* The largest context, a deflating one, takes about 400 kB. */
#define MAX_ENTRIES 2048

typedef struct
{
  const UsNative *native;
  gpointer context;
  UsTerm journal;   /* owned, so that its address stays its own */
  UsTerm answer;    /* owned: to the journal's last operation, or US_NONE */
  gboolean is_fork; /* the program has come back to it, so it is copied rather than used up */
  GList link;
} Entry;

typedef struct
{
  GQueue entries; /* the last used first */
  GHashTable *by_journal;
  GHashTable *by_previous; /* a call may be worked out several times before it is made */
  guint n_swept;           /* how many entries the last sweep left */
} Cache;

static gpointer
as_key (UsTerm journal)
{
  return us_untag (journal, 0);
}

static UsTerm
get_previous (UsTerm journal)
{
  return us_tuple_get (journal, 1);
}

static void
take_entry (Cache *self, Entry *entry)
{
  gpointer previous = as_key (get_previous (entry->journal));

  g_queue_unlink (&self->entries, &entry->link);
  g_hash_table_remove (self->by_journal, as_key (entry->journal));
  if (g_hash_table_lookup (self->by_previous, previous) == entry)
    g_hash_table_remove (self->by_previous, previous);
}

static void
entry_free (Entry *entry)
{
  us_native_free (entry->native, entry->context);
  us_term_unref (entry->journal);
  us_term_unref (entry->answer);
  g_free (entry);
}

static void
drop_entry (Cache *self, Entry *entry)
{
  take_entry (self, entry);
  entry_free (entry);
}

/* A journal that only the cache holds would keep all its data alive. */
static void
sweep (Cache *self)
{
  for (GList *link = self->entries.head, *next; link != NULL; link = next)
    {
      next = link->next;
      if (us_box (((Entry *)link->data)->journal)->refs == 1)
        drop_entry (self, link->data);
    }
  self->n_swept = self->entries.length;
}

static void
add_entry (Cache *self, Entry *entry)
{
  if (self->entries.length > 2 * self->n_swept)
    sweep (self);
  if (self->entries.length == MAX_ENTRIES)
    drop_entry (self, self->entries.tail->data);
  entry->link.data = entry;
  g_queue_push_head_link (&self->entries, &entry->link);
  g_hash_table_insert (self->by_journal, as_key (entry->journal), entry);
  if (entry->answer != US_NONE && !us_is_atom (get_previous (entry->journal)))
    g_hash_table_insert (self->by_previous, as_key (get_previous (entry->journal)), entry);
}

static void
cache_free (gpointer data)
{
  Cache *self = data;

  while (self->entries.head != NULL)
    drop_entry (self, self->entries.head->data);
  g_hash_table_unref (self->by_journal);
  g_hash_table_unref (self->by_previous);
  g_free (self);
}

static Cache *
get_cache (UsCode *code)
{
  Cache *self = g_dataset_get_data (code, CACHE_KEY);

  if (self == NULL)
    {
      self = g_new0 (Cache, 1);
      self->by_journal = g_hash_table_new (NULL, NULL);
      self->by_previous = g_hash_table_new (NULL, NULL);
      g_dataset_set_data_full (code, CACHE_KEY, self, cache_free);
    }
  return self;
}

static Entry *
entry_new (const UsNative *native)
{
  Entry *entry = g_new0 (Entry, 1);

  entry->native = native;
  entry->context = g_malloc0 (native->size);
  return entry;
}

/* Returns: (transfer full): an entry outside the cache, with the context of @entry. */
static Entry *
borrow_context (Cache *self, Entry *entry)
{
  Entry *copy;

  if (!entry->is_fork)
    {
      take_entry (self, entry);
      return entry;
    }
  copy = entry_new (entry->native);
  entry->native->copy (copy->context, entry->context);
  return copy;
}

/* Returns: (transfer full) (nullable): an entry outside the cache, with the context of @journal. */
static Entry *
restore_context (Cache *self, UsTerm journal)
{
  g_autoptr (GArray) operations = g_array_new (FALSE, FALSE, sizeof (UsTerm));
  UsTerm start = journal;
  Entry *entry;

  while ((entry = g_hash_table_lookup (self->by_journal, as_key (start))) == NULL
         && us_is_tuple_of (start, 2))
    {
      g_array_append_vals (operations, us_tuple_items (start), 1);
      start = get_previous (start);
    }
  if (entry == NULL && us_native_find (start) == NULL)
    return NULL;
  entry = entry != NULL ? borrow_context (self, entry) : entry_new (us_native_find (start));
  for (guint i = operations->len; i-- > 0;)
    us_term_unref (
        us_native_apply (entry->native, entry->context, g_array_index (operations, UsTerm, i)));
  if (operations->len == 0 || entry->native->copy == NULL)
    return entry;

  entry->is_fork = TRUE;
  us_term_replace (&entry->journal, us_term_ref (journal));
  us_term_clear (&entry->answer);
  add_entry (self, entry);
  return borrow_context (self, entry);
}

UsTerm
us_journal_advance (UsCode *code, UsTerm journal, UsTerm operation)
{
  Cache *cache = get_cache (code);
  Entry *entry = g_hash_table_lookup (cache->by_previous, as_key (journal));

  if (entry == NULL || !us_equal (us_tuple_get (entry->journal, 0), operation))
    {
      entry = restore_context (cache, journal);
      if (entry == NULL)
        return US_NONE;
      us_term_replace (&entry->answer, us_native_apply (entry->native, entry->context, operation));
      if (entry->answer == US_NONE)
        {
          entry_free (entry);
          return US_NONE;
        }
      us_term_replace (&entry->journal, US_TUPLE (us_term_ref (operation), us_term_ref (journal)));
      add_entry (cache, entry);
    }
  return US_TUPLE (us_term_ref (entry->answer), us_term_ref (entry->journal));
}
