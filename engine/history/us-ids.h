#pragma once
#include <glib.h>

/* A growing list of 32-bit indices. It is not a GArray because each event appends to several, and
 * each process embeds several: all zeroes is an empty list, and appending is inline. */
typedef struct
{
  guint32 *items;
  guint32 length;
  guint32 capacity;
} UsIds;

void us_ids_grow (UsIds *self);
void us_ids_clear (UsIds *self);
void us_ids_sort (UsIds *self);

/* In a sorted list: how many items are less than @id. */
guint32 us_ids_count_below (const UsIds *self, guint32 id);

/* In a sorted list. */
static inline gboolean
us_ids_contains (const UsIds *self, guint32 id)
{
  guint32 place = us_ids_count_below (self, id);

  return place < self->length && self->items[place] == id;
}

static inline void
us_ids_append (UsIds *self, guint32 id)
{
  if (G_UNLIKELY (self->length == self->capacity))
    us_ids_grow (self);
  self->items[self->length++] = id;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsIds, us_ids_clear)
