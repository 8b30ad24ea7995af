#pragma once
#include "us-layout.h"
#include "us-vocabulary.h"

/* How one event is drawn: the shape of its mark, and its arrow. */

typedef struct
{
  UsArrowKind kind;
  UsArrowEnd end;
  const UsLane *from_lane;
  const UsLane *to_lane;
  gint64 from_y;
  gint64 to_y;
  UsEventId from;
  UsEventId to; /* US_NO_EVENT unless it ends at a mark */
} UsFigureArrow;

UsShape us_figure_get_shape (const UsEvent *event);

/* An event has at most one arrow. That of a send or a spawn leaves it; that of a delivery or a
 * timer's firing passes through it; that of a kill or a conflict ends at it.
 * Returns: FALSE if there is none, or an end of it is hidden. */
gboolean us_figure_get_arrow (const UsLayout *layout, UsEventId id, UsFigureArrow *arrow);
