#include "us-ranks.h"
#include "us-list.h"

typedef struct
{
  UsTerm creator;
  guint64 serial;
  UsRank rank;
} Entry;

struct _UsRanks
{
  GHashTable *entries; /* a set of Entry */
};

_Thread_local const UsRanks *us_current_ranks;

static guint
hash_entry (gconstpointer data)
{
  const Entry *entry = data;

  return us_pid_number (entry->creator) * 1000003U + g_int64_hash (&entry->serial);
}

static gboolean
is_same_reference (gconstpointer a, gconstpointer b)
{
  return ((const Entry *)a)->creator == ((const Entry *)b)->creator
         && ((const Entry *)a)->serial == ((const Entry *)b)->serial;
}

UsRanks *
us_ranks_new (void)
{
  UsRanks *self = g_new (UsRanks, 1);

  self->entries = g_hash_table_new_full (hash_entry, is_same_reference, g_free, NULL);
  return self;
}

void
us_ranks_free (UsRanks *self)
{
  if (us_current_ranks == self)
    us_current_ranks = NULL;
  g_hash_table_unref (self->entries);
  g_free (self);
}

void
us_ranks_set (UsRanks *self, UsTerm reference, UsRank rank)
{
  Entry entry = { us_reference (reference)->creator, us_reference (reference)->serial, rank };

  g_hash_table_add (self->entries, g_memdup2 (&entry, sizeof entry));
}

static UsRank
get_rank (const UsRanks *self, const UsReference *reference)
{
  const Entry *entry =
      g_hash_table_lookup (self->entries, &(Entry){ reference->creator, reference->serial });

  return entry != NULL ? entry->rank : (UsRank){ G_MAXUINT64 };
}

static int
compare_ranks (UsRank a, UsRank b)
{
  return a.major != b.major ? (a.major > b.major) - (a.major < b.major)
                            : (a.minor > b.minor) - (a.minor < b.minor);
}

int
us_ranks_compare (const UsRanks *self, const UsReference *a, const UsReference *b)
{
  return compare_ranks (get_rank (self, a), get_rank (self, b));
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return compare_ranks (((const Entry *)a)->rank, ((const Entry *)b)->rank);
}

UsTerm
us_ranks_to_list (const UsRanks *self)
{
  g_autoptr (GList) entries = g_list_sort (g_hash_table_get_keys (self->entries), compare_entries);
  g_auto (UsListBuilder) list = { 0 };

  for (const GList *link = entries; link != NULL; link = link->next)
    {
      const Entry *entry = link->data;

      us_list_builder_add (&list, us_reference_new (entry->creator, entry->serial));
    }
  return us_list_builder_end (&list, US_NIL);
}

UsRanks *
us_ranks_from_list (UsTerm list)
{
  UsRanks *self;

  if (!us_is_cons (list))
    return NULL;
  self = us_ranks_new ();
  US_FOR_EACH (item, list)
    if (us_is_reference (item))
      us_ranks_set (self, item, (UsRank){ .minor = g_hash_table_size (self->entries) });
  return self;
}
