#pragma once
#include "us-term.h"

/* Cells, the pieces of state that processes share, and the tables that hold them by key. */

typedef struct _UsTable UsTable;
typedef struct _UsRanking UsRanking;

/* One piece of shared state. A read depends on the write that it saw; a write depends on the
 * previous write and on every read since. All zeroes is an empty cell of no table. Its value
 * follows the cut, and changes only through events. */
typedef struct
{
  UsTerm value;    /* owned; US_NONE while it is absent */
  UsTerm key;      /* owned; in its table */
  UsTable *table;  /* may be NULL */
  guint32 current; /* private: its latest version that is at least partly done */
  guint32 first;   /* private: its first version */
  guint32 touch;   /* private: its place in the action being prepared, counting from 1 */
  guint32 rank;    /* private: of its key, while it is in its table's ranking */
} UsCell;

/* Cells by key. Writes to different keys commute; a read of the whole conflicts with each. All
 * zeroes is an empty table whose keys match with =:=. */
struct _UsTable
{
  UsCell whole;
  UsTerm name;        /* owned; says what the table is, for people; may be US_NONE */
  gboolean loose;     /* keys match with ==; set before first use */
  guint n_live;       /* cells that hold a value */
  GHashTable *cells;  /* private */
  GPtrArray *rising;  /* private: instead, the cells whose keys are ever later references */
  GTree *live_sorted; /* private */
  UsRanking *ranking; /* private */
};

typedef enum
{
  US_ACCESS_READ,
  US_ACCESS_WRITE,
  US_ACCESS_WRITE_PART, /* on a table's whole: a write to one of its keys */
} UsAccessMode;

static inline gboolean
us_access_conflicts (UsAccessMode a, UsAccessMode b)
{
  return a != b || a == US_ACCESS_WRITE;
}

void us_cell_clear (UsCell *self);

/* Sets the value behind history's back, and returns the old one. Both are (transfer full). */
UsTerm us_cell_exchange (UsCell *self, UsTerm value);

void us_table_clear (UsTable *self);

/* Returns: (transfer none): the cell of @key, made empty if it is new: absence can be read too. */
UsCell *us_table_cell (UsTable *self, UsTerm key);

/* For views, which make no cell. Returns: (transfer none): the value, or US_NONE. */
UsTerm us_table_peek (UsTable *self, UsTerm key);

/* Calls @func with each cell, empty ones too, as its second argument. */
void us_table_foreach_cell (UsTable *self, GHFunc func, gpointer data);

/* Frees a table's cell if it is empty and no event touches it. */
void us_cell_release_if_unused (UsCell *self);

/* The cells that hold a value, in the order of their keys: the one after or before @key, which
 * need not be there; from US_NONE, the first or the last. NULL at the end. */
UsCell *us_table_next (UsTable *self, UsTerm key);
UsCell *us_table_previous (UsTable *self, UsTerm key);

/* As us_table_next(), in another order: by what @rank gives for each key, and then by the keys.
 * @rank is the same in every call on a table. */
typedef guint32 (*UsRankFunc) (UsTerm key);
UsCell *us_table_next_ranked (UsTable *self, UsRankFunc rank, UsTerm key);

#define US_TABLE_FOREACH(cell, table)                                                              \
  for (UsCell * (cell) = us_table_next (table, US_NONE); (cell) != NULL;                           \
       (cell) = us_table_next (table, (cell)->key))
