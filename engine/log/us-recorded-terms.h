#pragma once
#include "us-ranks.h"

/* Relates the terms of a recording to those of its replay. Processes keep their numbers, but replay
 * makes its own references, closures and stack traces. Which of its references stands for which of
 * the BEAM's is learnt as they are seen side by side. */
typedef struct _UsLikeness UsLikeness;

/* @ranks: gets those of the references that it ranks or imports */
UsLikeness *us_likeness_new (UsRanks *ranks);
void us_likeness_free (UsLikeness *self);

void us_likeness_bind (UsLikeness *self, UsTerm recorded, UsTerm ours);

/* Whether they are the same but for such parts. If so, it learns those. */
gboolean us_likeness_match (UsLikeness *self, UsTerm recorded, UsTerm ours);

/* Returns: (transfer full): @recorded with our references and closures, where they are known.
 * @ours: what replay got in its place, to learn from; or US_NONE */
UsTerm us_likeness_import (UsLikeness *self, UsTerm recorded, UsTerm ours);

/* Returns: (transfer full): the list @ours in the order of the list @recorded; US_NONE if they have
 * different elements. */
UsTerm us_likeness_reorder (UsLikeness *self, UsTerm recorded, UsTerm ours);

/* As unsend_terms:fingerprint/1. */
guint32 us_term_fingerprint (UsTerm term);

/* Gives the reference @ours the place in the order that @recorded had on the BEAM. */
void us_likeness_rank (UsLikeness *self, UsTerm ours, UsTerm recorded);
