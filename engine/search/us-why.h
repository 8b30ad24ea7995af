#pragma once
#include "us-races.h"

/* Which of a run's races decided its outcome. */

/* One race, taken the other way. */
typedef struct
{
  UsWorld *world; /* (transfer none): the run in which @race is */
  UsRace race;
  UsEventId asked;       /* its event in the run that was asked about, or US_NO_EVENT */
  UsEventId asked_other; /* the same for its other side */
} UsReversal;

/* Reversals that together change the outcome. Each is of the run that those before it lead to, and
 * changes nothing that came before it there. There is none if another outcome was found, but no way
 * to it in the time. */
typedef struct
{
  GArray *reversals;
  UsWorld *world; /* the other run, at its end; the caller may steal it */
} UsReason;

typedef struct
{
  /* Of UsReason: the single races that do, the best answer first, but none that works by reversing
   * a later one; or else one set with none to spare. */
  GArray *reasons;
  UsGaps gaps;       /* with no reasons and no gaps, no schedule changes the outcome */
  GPtrArray *worlds; /* private */
} UsExplanation;

/* @event: an output or an exit, to ask why it happened; or US_NO_EVENT, to ask about the entry's
 *   result, crash, deadlock or halt. The run, future included, must have got that far. If it has
 *   not come to its end, the races of the rest count too.
 * @max_time: in microseconds */
gboolean us_explain (UsExplanation *self, UsWorld *world, UsEventId event, const UsSearch *search,
                     gint64 max_time, GError **error);
void us_explanation_clear (UsExplanation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsExplanation, us_explanation_clear)
