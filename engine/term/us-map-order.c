#include "us-map-order.h"
#include "us-key-hash.h"

/* The BEAM's tree branches on four bits of the hash at a time, the lowest first. Returns: FALSE if
 * the place of @key in it is unknown. */
static inline gboolean
get_place (UsTerm key, guint64 *place)
{
  guint64 hash;

  if (!us_key_hash (key, &hash))
    return FALSE;
  hash = GUINT64_SWAP_LE_BE (hash);
  *place = (hash & 0x0f0f0f0f0f0f0f0f) << 4 | (hash >> 4 & 0x0f0f0f0f0f0f0f0f);
  return TRUE;
}

typedef struct
{
  guint64 place;
  const UsPair *pair;
} Placed;

/* Returns: the entries in the order of their keys, or NULL if that is the order to keep. */
static Placed *
place_entries (UsTerm map)
{
  if (us_map_size (map) <= US_MAP_MAX_FLAT)
    return NULL;

  g_autofree Placed *entries = g_new0 (Placed, us_map_size (map));
  UsMapIter iter = { map };

  for (gsize i = 0; i < us_map_size (map); i++)
    {
      entries[i].pair = us_map_iter_next (&iter);
      if (!get_place (entries[i].pair->key, &entries[i].place))
        return NULL;
    }
  return g_steal_pointer (&entries);
}

/* Places are spread evenly, so dealing the entries into buckets leaves little to sort. */
static Placed *
sort_entries (const Placed *entries, gsize n_entries)
{
  guint n_bits = g_bit_storage (n_entries);
  g_autofree guint32 *starts = g_new0 (guint32, ((gsize)1 << n_bits) + 1);
  Placed *sorted = g_new0 (Placed, n_entries);

  for (gsize i = 0; i < n_entries; i++)
    starts[(entries[i].place >> (64 - n_bits)) + 1]++;
  for (gsize i = 1; i < (gsize)1 << n_bits; i++)
    starts[i] += starts[i - 1];
  for (gsize i = 0; i < n_entries; i++)
    {
      gsize position = starts[entries[i].place >> (64 - n_bits)]++;

      for (; position > 0 && sorted[position - 1].place > entries[i].place; position--)
        sorted[position] = sorted[position - 1];
      sorted[position] = entries[i];
    }
  return sorted;
}

UsPair *
us_map_get_pairs (UsTerm map, UsMapOrder order)
{
  gsize size = us_map_size (map);
  g_autofree Placed *entries = place_entries (map);
  g_autofree Placed *sorted = entries != NULL ? sort_entries (entries, size) : NULL;
  UsPair *pairs = g_new0 (UsPair, size);
  gboolean is_reversed =
      order == US_MAP_ORDER_EXTERNAL || (order == US_MAP_ORDER_LIST && us_map_order_release < 29);
  UsMapIter iter = { map };

  for (gsize i = 0; i < size; i++)
    if (sorted == NULL)
      pairs[i] = *us_map_iter_next (&iter);
    else
      pairs[is_reversed ? size - 1 - i : i] = *sorted[i].pair;
  return pairs;
}

/* In place of a node's first pair, if some key below it has no known place. */
#define NO_FIRST G_MAXUINT8

static const UsPair *find_first (UsTerm map);

static const UsPair *
find_first_of_pair (const UsMap *node, guint index)
{
  return node->height == 0 ? &node->pairs[index] : find_first (node->pairs[index].value);
}

static guint8
choose_first (const UsMap *node, guint n_pairs)
{
  guint64 lowest = G_MAXUINT64;
  guint8 first = 0;

  for (guint i = 0; i < n_pairs; i++)
    {
      const UsPair *pair = find_first_of_pair (node, i);
      guint64 place;

      if (pair == NULL || !get_place (pair->key, &place))
        return NO_FIRST;
      if (place < lowest)
        {
          lowest = place;
          first = i;
        }
    }
  return first;
}

/* Each node remembers its choice, so a map that was made from another costs only its new nodes. */
static const UsPair *
find_first (UsTerm map)
{
  UsMap *node = us_unbox (map);

  if (node->first_release != us_map_order_release)
    {
      node->first = choose_first (node, us_box_size (map));
      node->first_release = us_map_order_release;
    }
  return node->first != NO_FIRST ? find_first_of_pair (node, node->first) : NULL;
}

UsPair
us_map_get_first (UsTerm map)
{
  const UsPair *first = us_map_size (map) > US_MAP_MAX_FLAT ? find_first (map) : NULL;

  g_assert (us_map_size (map) > 0);
  return first != NULL ? *first : *us_map_nth (map, 0);
}

UsTerm
us_map_list_pairs (UsTerm map, UsMapOrder order)
{
  g_autofree UsPair *pairs = us_map_get_pairs (map, order);
  UsTerm list = US_NIL;

  for (gsize i = us_map_size (map); i-- > 0;)
    list = us_cons (US_TUPLE (us_term_ref (pairs[i].key), us_term_ref (pairs[i].value)), list);
  return list;
}
