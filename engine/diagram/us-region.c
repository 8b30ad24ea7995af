#include "us-region.h"

static gboolean
clip_axis (double low, double high, double from, double by, double *start, double *end)
{
  if (by == 0)
    return from >= low && from <= high;
  *start = MAX (*start, ((by > 0 ? low : high) - from) / by);
  *end = MIN (*end, ((by > 0 ? high : low) - from) / by);
  return *start <= *end;
}

gboolean
us_region_clip (const UsRegion *self, double x, double y, double dx, double dy, double *start,
                double *end)
{
  return clip_axis (self->left, self->right, x, dx, start, end)
         && clip_axis (self->top, self->bottom, y, dy, start, end);
}
