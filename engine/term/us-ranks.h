#pragma once
#include "us-term.h"

/* The order that references had on the BEAM, for the replay of a recording. It follows the
 * scheduler that made each one, so it cannot be worked out. Engine thread only. */
typedef struct _UsRanks UsRanks;

typedef struct
{
  guint64 major;
  guint64 minor;
} UsRank;

/* What this thread sorts references by, or NULL. Those that it has no rank for come last. */
extern _Thread_local const UsRanks *us_current_ranks;

UsRanks *us_ranks_new (void);
void us_ranks_free (UsRanks *self);

/* Only before @reference is in a map or another sorted structure. */
void us_ranks_set (UsRanks *self, UsTerm reference, UsRank rank);

/* Returns: less or more than 0; or 0 if their ranks do not tell them apart. */
int us_ranks_compare (const UsRanks *self, const UsReference *a, const UsReference *b);

/* Returns: (transfer full): the references that have a rank, in order. */
UsTerm us_ranks_to_list (const UsRanks *self);

/* Returns: (nullable): the references in @list, ranked by their places; NULL if it has none. */
UsRanks *us_ranks_from_list (UsTerm list);
