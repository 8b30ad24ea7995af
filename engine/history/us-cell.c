#include "us-cell.h"
#include "us-compare.h"

/* A call of a server makes two cells, so they come from the quick heap of terms. */
#define CELL_WORDS (sizeof (UsCell) / sizeof (UsTerm))

struct _UsRanking
{
  UsRankFunc rank;
  GTree *cells; /* those that hold a value */
};

static void
free_ranking (UsRanking *self)
{
  g_tree_unref (self->cells);
  g_free (self);
}

static void
add_to_ranking (UsRanking *self, UsCell *cell)
{
  cell->rank = self->rank (cell->key);
  g_tree_insert (self->cells, cell, cell);
}

void
us_cell_clear (UsCell *self)
{
  us_term_clear (&self->value);
  us_term_clear (&self->key);
}

static void
free_cell (gpointer cell)
{
  us_cell_clear (cell);
  us_heap_free (cell, CELL_WORDS);
}

static gboolean
is_keyed (const UsCell *self)
{
  return self->table != NULL && self != &self->table->whole;
}

UsTerm
us_cell_exchange (UsCell *self, UsTerm value)
{
  UsTerm old = self->value;
  UsTable *table = self->table;

  self->value = value;
  if (!is_keyed (self) || (old == US_NONE) == (value == US_NONE))
    return old;

  table->n_live += value != US_NONE ? 1 : -1;
  if (table->ranking != NULL && value != US_NONE)
    add_to_ranking (table->ranking, self);
  else if (table->ranking != NULL)
    g_tree_remove (table->ranking->cells, self);
  if (table->live_sorted == NULL)
    return old;
  if (value != US_NONE)
    g_tree_insert (table->live_sorted, US_TERM_TO_POINTER (self->key), self);
  else
    g_tree_remove (table->live_sorted, US_TERM_TO_POINTER (self->key));
  return old;
}

static guint64
get_rising_serial (const UsTable *self, guint position)
{
  return us_reference (((const UsCell *)g_ptr_array_index (self->rising, position))->key)->serial;
}

/* Each call to a server makes a monitor, whose cells stay for ever and are soon never asked for
 * again. In a list they cost no hashing, and no cache miss. */
static gboolean
find_rising (const UsTable *self, UsTerm key, guint *position)
{
  guint high = self->rising != NULL && us_is_reference (key) ? self->rising->len : 0;
  guint low = 0;

  if (high > 0 && get_rising_serial (self, high - 1) <= us_reference (key)->serial)
    low = high - 1;
  while (low + 1 < high)
    {
      guint middle = low + (high - low) / 2;

      if (get_rising_serial (self, middle) <= us_reference (key)->serial)
        low = middle;
      else
        high = middle;
    }
  *position = low;
  return low < high && get_rising_serial (self, low) == us_reference (key)->serial
         && us_equal (((const UsCell *)g_ptr_array_index (self->rising, low))->key, key);
}

static gboolean
can_rise (const UsTable *self, UsTerm key)
{
  return us_is_reference (key)
         && (self->rising == NULL || self->rising->len == 0
             || get_rising_serial (self, self->rising->len - 1) < us_reference (key)->serial);
}

void
us_cell_release_if_unused (UsCell *self)
{
  guint position;

  if (!is_keyed (self) || self->value != US_NONE || self->first != 0 || self->touch != 0)
    return;
  if (find_rising (self->table, self->key, &position))
    g_ptr_array_remove_index (self->table->rising, position);
  else
    g_hash_table_remove (self->table->cells, self);
}

void
us_table_clear (UsTable *self)
{
  g_clear_pointer (&self->live_sorted, g_tree_unref);
  g_clear_pointer (&self->ranking, free_ranking);
  g_clear_pointer (&self->cells, g_hash_table_unref);
  g_clear_pointer (&self->rising, g_ptr_array_unref);
  us_term_clear (&self->name);
}

static guint
hash_cell (gconstpointer cell)
{
  return us_hash (((const UsCell *)cell)->key);
}

static gboolean
equal_exactly (gconstpointer a, gconstpointer b)
{
  return us_equal (((const UsCell *)a)->key, ((const UsCell *)b)->key);
}

static int
compare_loosely (gconstpointer a, gconstpointer b)
{
  return us_compare (US_POINTER_TO_TERM (a), US_POINTER_TO_TERM (b));
}

static gboolean
equal_loosely (gconstpointer a, gconstpointer b)
{
  return us_compare (((const UsCell *)a)->key, ((const UsCell *)b)->key) == 0;
}

/* A process's monitors fire in the order in which they were made, however they sort. */
static int
compare_exactly (gconstpointer a, gconstpointer b)
{
  UsTerm first = US_POINTER_TO_TERM (a);
  UsTerm second = US_POINTER_TO_TERM (b);

  if (us_is_reference (first) && us_is_reference (second))
    return us_compare_as_made (us_reference (first), us_reference (second));
  return us_compare_exact (first, second);
}

static UsCell *
find_cell (UsTable *self, UsTerm key)
{
  guint position;

  if (find_rising (self, key, &position))
    return g_ptr_array_index (self->rising, position);
  return self->cells != NULL ? g_hash_table_lookup (self->cells, &(UsCell){ .key = key }) : NULL;
}

static void
add_cell (UsTable *self, UsCell *cell)
{
  if (can_rise (self, cell->key))
    {
      if (self->rising == NULL)
        self->rising = g_ptr_array_new_with_free_func (free_cell);
      g_ptr_array_add (self->rising, cell);
      return;
    }
  if (self->cells == NULL)
    self->cells = g_hash_table_new_full (hash_cell, self->loose ? equal_loosely : equal_exactly,
                                         free_cell, NULL);
  g_hash_table_add (self->cells, cell);
}

UsCell *
us_table_cell (UsTable *self, UsTerm key)
{
  UsCell *cell = find_cell (self, key);

  if (cell != NULL)
    return cell;
  cell = us_heap_alloc (CELL_WORDS);
  *cell = (UsCell){ .key = us_term_ref (key), .table = self };
  add_cell (self, cell);
  return cell;
}

UsTerm
us_table_peek (UsTable *self, UsTerm key)
{
  const UsCell *cell = find_cell (self, key);

  return cell != NULL ? cell->value : US_NONE;
}

static void
add_if_live (gpointer key, gpointer cell, gpointer tree)
{
  if (((UsCell *)cell)->value != US_NONE)
    g_tree_insert (tree, US_TERM_TO_POINTER (((UsCell *)cell)->key), cell);
}

static void
rank_if_live (gpointer key, gpointer cell, gpointer ranking)
{
  if (((UsCell *)cell)->value != US_NONE)
    add_to_ranking (ranking, cell);
}

void
us_table_foreach_cell (UsTable *self, GHFunc func, gpointer data)
{
  if (self->cells != NULL)
    g_hash_table_foreach (self->cells, func, data);
  for (guint i = 0; self->rising != NULL && i < self->rising->len; i++)
    func (NULL, g_ptr_array_index (self->rising, i), data);
}

/* Most tables are never walked, so only those that are pay for keeping an order. */
static GTree *
get_live_sorted (UsTable *self)
{
  if (self->live_sorted == NULL)
    {
      self->live_sorted = g_tree_new (self->loose ? compare_loosely : compare_exactly);
      us_table_foreach_cell (self, add_if_live, self->live_sorted);
    }
  return self->live_sorted;
}

UsCell *
us_table_next (UsTable *self, UsTerm key)
{
  GTreeNode *node;

  if (self->n_live == 0)
    return NULL;
  if (key == US_NONE)
    node = g_tree_node_first (get_live_sorted (self));
  else
    node = g_tree_upper_bound (get_live_sorted (self), US_TERM_TO_POINTER (key));
  return node != NULL ? g_tree_node_value (node) : NULL;
}

UsCell *
us_table_previous (UsTable *self, UsTerm key)
{
  GTreeNode *node = NULL;

  if (self->n_live == 0)
    return NULL;
  if (key != US_NONE)
    node = g_tree_lower_bound (get_live_sorted (self), US_TERM_TO_POINTER (key));
  node = node != NULL ? g_tree_node_previous (node) : g_tree_node_last (get_live_sorted (self));
  return node != NULL ? g_tree_node_value (node) : NULL;
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  const UsCell *left = a;
  const UsCell *right = b;

  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  return left->key == right->key ? 0 : us_compare_exact (left->key, right->key);
}

static GTree *
get_ranked (UsTable *self, UsRankFunc rank)
{
  if (self->ranking == NULL)
    {
      self->ranking = g_new (UsRanking, 1);
      *self->ranking = (UsRanking){ rank, g_tree_new (compare_ranks) };
      us_table_foreach_cell (self, rank_if_live, self->ranking);
    }
  return self->ranking->cells;
}

UsCell *
us_table_next_ranked (UsTable *self, UsRankFunc rank, UsTerm key)
{
  GTree *cells = get_ranked (self, rank);
  GTreeNode *node = key == US_NONE
                        ? g_tree_node_first (cells)
                        : g_tree_upper_bound (cells, &(UsCell){ .key = key, .rank = rank (key) });

  return node != NULL ? g_tree_node_value (node) : NULL;
}
