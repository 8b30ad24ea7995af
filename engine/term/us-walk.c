#include "us-walk.h"

#include <string.h>

void
us_walk_grow (UsWalk *self)
{
  UsVisit *visits = g_new (UsVisit, 2 * self->capacity);

  memcpy (visits, self->visits, self->depth * sizeof (UsVisit));
  us_walk_clear (self);
  self->visits = visits;
  self->capacity *= 2;
}

UsTerm
us_walk_next (UsWalk *self, UsTerm term)
{
  if (us_term_count_children (term) > 0)
    us_walk_push (self, (UsVisit){ term });

  UsVisit *visit = us_walk_top (self);

  if (visit == NULL)
    return US_NONE;
  if (++visit->next == us_term_count_children (visit->term))
    self->depth--;
  return us_term_get_child (visit->term, visit->next - 1);
}
