#pragma once
#include "us-term.h"

/* Persistent maps, in the order of their keys (us_compare_exact). A map is a B+ tree whose nodes
 * are themselves maps, so a small map is one flat array. */
typedef struct
{
  UsTerm key;
  UsTerm value;
} UsPair;

/* The box's size counts the pairs. A branch pairs each child with the child's first key, which it
 * borrows. */
typedef struct
{
  UsBox box;
  guint32 count;        /* of the entries below */
  guint16 height;       /* 0 for a leaf */
  guint8 first;         /* for us-map-order.c: the pair with the entry that iterators give first */
  guint8 first_release; /* the us_map_order_release of @first; 0 until it is worked out */
  UsPair pairs[];
} UsMap;

static inline gboolean
us_is_map (UsTerm term)
{
  return us_is_box (term, US_BOX_MAP);
}

static inline gsize
us_map_size (UsTerm map)
{
  return ((UsMap *)us_unbox (map))->count;
}

/* Consumes @n_pairs keys and values, which alternate, in any order. The last of equal keys wins. */
UsTerm us_map_new (gsize n_pairs, const UsTerm *keys_and_values);

/* Returns: (transfer none): the value, or US_NONE. */
UsTerm us_map_get (UsTerm map, UsTerm key);

/* These borrow all their arguments. */
UsTerm us_map_put (UsTerm map, UsTerm key, UsTerm value);
UsTerm us_map_remove (UsTerm map, UsTerm key);
UsTerm us_map_merge (UsTerm map, UsTerm overrides);

/* Returns: about the most bytes that us_map_merge() allocates for its result. */
gsize us_map_measure_merge (UsTerm map, UsTerm overrides);

/* Returns: (transfer none): the entry at @index in key order, in logarithmic time. */
const UsPair *us_map_nth (UsTerm map, gsize index);

/* Borrows the map, and lends its entries: UsMapIter iter = { map }; */
typedef struct
{
  UsTerm map;
  gsize index;
  const UsPair *next;
  const UsPair *leaf_end;
} UsMapIter;

/* Returns: NULL at the end. */
const UsPair *us_map_iter_next (UsMapIter *iter);
