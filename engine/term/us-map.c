/* Nodes split when full, and go when empty. They are never joined: a tree only grows in height by
 * insertions, so the height stays logarithmic in their number. Recursion follows the height. */
#include "us-map.h"
#include "us-compare.h"

#include <string.h>

/* Every change copies a node at each level, so nodes are small. */
#define MAX_PAIRS 16

static inline UsMap *
node_of (UsTerm map)
{
  return us_unbox (map);
}

static inline UsTerm
node_alloc (guint n_pairs, guint height, guint32 count)
{
  UsTerm map =
      us_box_new (US_BOX_MAP, n_pairs, sizeof (UsMap) / sizeof (UsTerm) + 2 * (gsize)n_pairs);

  node_of (map)->height = height;
  node_of (map)->first = node_of (map)->first_release = 0;
  node_of (map)->count = count;
  return map;
}

/* Consumes the pairs. */
static UsTerm
node_new (const UsPair *pairs, guint n_pairs, guint height)
{
  UsTerm map = node_alloc (n_pairs, height, 0);
  UsMap *node = node_of (map);

  for (guint i = 0; i < n_pairs; i++)
    {
      node->pairs[i] = pairs[i];
      node->count += height == 0 ? 1 : us_map_size (pairs[i].value);
    }
  return map;
}

static inline UsPair
pair_ref (UsPair pair, guint height)
{
  return (UsPair){ height == 0 ? us_term_ref (pair.key) : pair.key, us_term_ref (pair.value) };
}

/* Consumes @child, which is not empty. */
static inline UsPair
branch_pair (UsTerm child)
{
  return (UsPair){ node_of (child)->pairs[0].key, child };
}

/* Returns: how many of the node's keys are not after @key. */
static inline guint
search (UsTerm map, UsTerm key, gboolean *found)
{
  const UsPair *pairs = node_of (map)->pairs;
  guint low = 0;
  guint high = us_box_size (map);

  *found = TRUE;

  /* Ordering atoms takes their names; looking for the very word is quicker. */
  if (us_is_atom (key))
    for (guint i = 0; i < high; i++)
      if (pairs[i].key == key)
        return i + 1;

  /* In a large map each comparison would wait for memory in its turn. */
  if (us_is_counted (key))
    for (guint i = 0; i < high; i++)
      __builtin_prefetch (us_untag (pairs[i].key, 0));

  while (low < high)
    {
      guint middle = (low + high) / 2;
      UsTerm other = pairs[middle].key;
      gint64 order = us_is_small (key) && us_is_small (other)
                         ? us_small_value (key) - us_small_value (other)
                         : us_compare_exact (key, other);

      if (order == 0)
        return middle + 1;
      if (order < 0)
        high = middle;
      else
        low = middle + 1;
    }
  *found = FALSE;
  return low;
}

static int
compare_pairs (gconstpointer a, gconstpointer b, gpointer data)
{
  return us_compare_exact (((const UsPair *)a)->key, ((const UsPair *)b)->key);
}

/* Sorts the pairs and releases those that a later one overrides. Returns: how many are left. */
static gsize
sort_pairs (UsPair *pairs, gsize n_pairs)
{
  gsize n_kept = MIN (n_pairs, 1);

  while (n_kept < n_pairs && compare_pairs (&pairs[n_kept - 1], &pairs[n_kept], NULL) < 0)
    n_kept++;
  if (n_kept == n_pairs)
    return n_pairs;

  g_qsort_with_data (pairs, (int)n_pairs, sizeof (UsPair), compare_pairs, NULL);
  n_kept = 0;
  for (gsize i = 0; i < n_pairs; i++)
    if (i + 1 < n_pairs && us_equal (pairs[i].key, pairs[i + 1].key))
      {
        us_term_unref (pairs[i].key);
        us_term_unref (pairs[i].value);
      }
    else
      pairs[n_kept++] = pairs[i];
  return n_kept;
}

/* Consumes the pairs, which are sorted, and overwrites their array. */
static UsTerm
build_tree (UsPair *pairs, gsize n_pairs, guint height)
{
  for (; n_pairs > MAX_PAIRS; height++)
    {
      gsize n_nodes = (n_pairs + MAX_PAIRS - 1) / MAX_PAIRS;

      for (gsize i = 0; i < n_nodes; i++)
        {
          gsize start = i * n_pairs / n_nodes;
          gsize end = (i + 1) * n_pairs / n_nodes;

          pairs[i] = branch_pair (node_new (pairs + start, end - start, height));
        }
      n_pairs = n_nodes;
    }
  return node_new (pairs, n_pairs, height);
}

UsTerm
us_map_new (gsize n_pairs, const UsTerm *keys_and_values)
{
  UsPair few[MAX_PAIRS];
  g_autofree UsPair *many = n_pairs > MAX_PAIRS ? g_new (UsPair, n_pairs) : NULL;
  UsPair *pairs = many != NULL ? many : few;

  if (n_pairs == 0)
    return node_alloc (0, 0, 0);
  memcpy (pairs, keys_and_values, n_pairs * sizeof (UsPair));
  return build_tree (pairs, sort_pairs (pairs, n_pairs), 0);
}

UsTerm
us_map_get (UsTerm map, UsTerm key)
{
  for (;;)
    {
      const UsMap *node = node_of (map);
      gboolean found;
      guint position = search (map, key, &found);

      if (node->height == 0)
        return found ? node->pairs[position - 1].value : US_NONE;
      if (position == 0)
        return US_NONE;
      map = node->pairs[position - 1].value;
    }
}

static inline void
copy_pairs (UsPair *restrict copies, const UsPair *pairs, gsize count, guint height)
{
  for (gsize i = 0; height > 0 && i < count; i++)
    {
      copies[i] = pairs[i];
      node_of (pairs[i].value)->box.refs++;
    }
  for (gsize i = 0; height == 0 && i < count; i++)
    {
      copies[i] = pairs[i];
      if (us_is_counted (pairs[i].key | pairs[i].value))
        pair_ref (pairs[i], 0);
    }
}

/* Copies a node with @n_added pairs, which it consumes, in the place of @n_removed. The copy may be
 * one pair too full. */
static inline UsTerm
splice (UsTerm map, guint index, guint n_removed, const UsPair *added, guint n_added, int growth)
{
  const UsMap *node = node_of (map);
  guint size = us_box_size (map);
  guint height = node->height;
  UsTerm copy = node_alloc (size - n_removed + n_added, height, node->count + growth);
  UsPair *pairs = node_of (copy)->pairs;

  copy_pairs (pairs, node->pairs, index, height);
  for (guint i = 0; i < n_added; i++)
    pairs[index + i] = added[i];
  copy_pairs (pairs + index + n_added, node->pairs + index + n_removed, size - index - n_removed,
              height);
  return copy;
}

/* Consumes @child, and makes it one entry of a branch or, if it is too full, two. */
static guint
split (UsTerm child, UsPair entries[2])
{
  guint size = us_box_size (child);
  guint height = node_of (child)->height;
  UsPair pairs[MAX_PAIRS + 1];

  if (size <= MAX_PAIRS)
    {
      entries[0] = branch_pair (child);
      return 1;
    }
  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
    pairs[i] = pair_ref (node_of (child)->pairs[i], height);
  us_term_unref (child);
  entries[0] = branch_pair (node_new (pairs, MAX_PAIRS / 2, height));
  entries[1] = branch_pair (node_new (pairs + MAX_PAIRS / 2, MAX_PAIRS / 2 + 1, height));
  return 2;
}

static UsTerm
insert (UsTerm map, UsPair pair)
{
  const UsMap *node = node_of (map);
  gboolean found;
  guint position = search (map, pair.key, &found);
  UsPair entries[2];

  if (node->height == 0)
    {
      if (found)
        pair.key = node->pairs[position - 1].key;
      entries[0] = pair_ref (pair, 0);
      return splice (map, position - found, found, entries, 1, !found);
    }

  guint index = MAX (position, 1) - 1;
  UsTerm child = insert (node->pairs[index].value, pair);
  int growth = us_map_size (child) > us_map_size (node->pairs[index].value);

  return splice (map, index, 1, entries, split (child, entries), growth);
}

UsTerm
us_map_put (UsTerm map, UsTerm key, UsTerm value)
{
  UsTerm root = insert (map, (UsPair){ key, value });
  UsPair halves[2];

  if (us_box_size (root) <= MAX_PAIRS)
    return root;
  return node_new (halves, split (root, halves), node_of (map)->height + 1);
}

/* @key is in @map. */
static UsTerm
erase (UsTerm map, UsTerm key)
{
  const UsMap *node = node_of (map);
  gboolean found;
  guint index = search (map, key, &found) - 1;

  if (node->height == 0 || us_map_size (node->pairs[index].value) == 1)
    return splice (map, index, 1, NULL, 0, -1);

  UsPair entry = branch_pair (erase (node->pairs[index].value, key));

  return splice (map, index, 1, &entry, 1, -1);
}

UsTerm
us_map_remove (UsTerm map, UsTerm key)
{
  if (us_map_get (map, key) == US_NONE)
    return us_term_ref (map);

  UsTerm root = erase (map, key);

  while (node_of (root)->height > 0 && us_box_size (root) == 1)
    us_term_replace (&root, us_term_ref (node_of (root)->pairs[0].value));
  return root;
}

/* Puts the entries of @few into @many. */
static UsTerm
merge_by_insertion (UsTerm many, UsTerm few, gboolean few_override)
{
  UsTerm merged = us_term_ref (many);
  UsMapIter iter = { few };

  for (const UsPair *pair; (pair = us_map_iter_next (&iter)) != NULL;)
    if (few_override || us_map_get (many, pair->key) == US_NONE)
      us_term_replace (&merged, us_map_put (merged, pair->key, pair->value));
  return merged;
}

static UsTerm
merge_in_order (UsTerm map, UsTerm overrides)
{
  g_autofree UsPair *pairs = g_new (UsPair, us_map_size (map) + us_map_size (overrides));
  gsize n_pairs = 0;
  UsMapIter old_iter = { map };
  UsMapIter new_iter = { overrides };
  const UsPair *old = us_map_iter_next (&old_iter);
  const UsPair *new = us_map_iter_next (&new_iter);

  while (old != NULL || new != NULL)
    {
      int order = old == NULL ? 1 : new == NULL ? -1 : us_compare_exact (old->key, new->key);

      pairs[n_pairs++] = pair_ref (order < 0 ? *old : *new, 0);
      if (order <= 0)
        old = us_map_iter_next (&old_iter);
      if (order >= 0)
        new = us_map_iter_next (&new_iter);
    }
  return build_tree (pairs, n_pairs, 0);
}

UsTerm
us_map_merge (UsTerm map, UsTerm overrides)
{
  if (us_map_size (overrides) * MAX_PAIRS <= us_map_size (map))
    return merge_by_insertion (map, overrides, TRUE);
  if (us_map_size (map) * MAX_PAIRS <= us_map_size (overrides))
    return merge_by_insertion (overrides, map, FALSE);
  return merge_in_order (map, overrides);
}

/* An insertion copies at most one leaf. */
gsize
us_map_measure_merge (UsTerm map, UsTerm overrides)
{
  gsize n_inserted = MIN (us_map_size (map), us_map_size (overrides));

  return MIN (us_map_size (map) + us_map_size (overrides), n_inserted * MAX_PAIRS)
         * sizeof (UsPair);
}

/* Returns: the leaf that holds the entry, whose index there replaces @index. */
static UsTerm
find_leaf (UsTerm map, gsize *index)
{
  while (node_of (map)->height > 0)
    {
      const UsPair *pair = node_of (map)->pairs;

      for (; *index >= us_map_size (pair->value); pair++)
        *index -= us_map_size (pair->value);
      map = pair->value;
    }
  return map;
}

const UsPair *
us_map_nth (UsTerm map, gsize index)
{
  UsTerm leaf = find_leaf (map, &index);

  return &node_of (leaf)->pairs[index];
}

const UsPair *
us_map_iter_next (UsMapIter *iter)
{
  if (iter->index >= us_map_size (iter->map))
    return NULL;
  if (iter->next == iter->leaf_end)
    {
      gsize index = iter->index;
      UsTerm leaf = find_leaf (iter->map, &index);

      iter->next = node_of (leaf)->pairs + index;
      iter->leaf_end = node_of (leaf)->pairs + us_box_size (leaf);
    }
  iter->index++;
  return iter->next++;
}
