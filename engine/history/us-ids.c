#include "us-ids.h"
#include "us-huge-pages.h"

#include <stdlib.h>

void
us_ids_grow (UsIds *self)
{
  gsize old_size = self->capacity * sizeof (guint32);

  self->capacity = MAX (4, self->capacity * 2);
  self->items = us_huge_pages_resize (self->items, old_size, self->capacity * sizeof (guint32));
}

void
us_ids_clear (UsIds *self)
{
  us_huge_pages_free (self->items, self->capacity * sizeof (guint32));
  *self = (UsIds){ 0 };
}

static int
compare_ids (const void *a, const void *b)
{
  guint32 left = *(const guint32 *)a;
  guint32 right = *(const guint32 *)b;

  return (left > right) - (left < right);
}

void
us_ids_sort (UsIds *self)
{
  if (self->length > 1)
    qsort (self->items, self->length, sizeof (guint32), compare_ids);
}

guint32
us_ids_count_below (const UsIds *self, guint32 id)
{
  guint32 low = 0;
  guint32 high = self->length;

  /* Most often it is about the newest. */
  if (high > 2 && self->items[high - 3] < id)
    low = high - 2;
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->items[middle] < id)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
