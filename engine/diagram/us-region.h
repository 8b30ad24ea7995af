#pragma once
#include <glib.h>

/* A part of the diagram, edges included. */
typedef struct
{
  double left, top, right, bottom;
} UsRegion;

static inline gboolean
us_region_holds (const UsRegion *self, double x, double y)
{
  return x >= self->left && x <= self->right && y >= self->top && y <= self->bottom;
}

static inline gboolean
us_region_meets (const UsRegion *self, const UsRegion *other)
{
  return self->left <= other->right && other->left <= self->right && self->top <= other->bottom
         && other->top <= self->bottom;
}

/* Narrows [@start, @end], fractions of the line from (@x, @y) by (@dx, @dy), to its part inside.
 * Returns: FALSE if there is none. */
gboolean us_region_clip (const UsRegion *self, double x, double y, double dx, double dy,
                         double *start, double *end);
