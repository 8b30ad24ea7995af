#pragma once
#include "us-action.h"

/* Reading and writing one field of a cell that holds a tuple. What is read is borrowed until that
 * field is next written. */

static inline UsTerm
us_action_read_field (UsAction *self, UsCell *cell, guint field)
{
  return us_tuple_get (us_action_read (self, cell), field);
}

/* @value: (transfer full) */
void us_action_write_field (UsAction *self, UsCell *cell, guint field, UsTerm value);

/* A queue is a map from rising numbers. @item: (transfer full) */
void us_action_enqueue (UsAction *self, UsCell *cell, guint field, UsTerm item);

/* Returns: (transfer full): US_NONE if it is empty. */
UsTerm us_action_dequeue (UsAction *self, UsCell *cell, guint field);
