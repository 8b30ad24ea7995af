#include "us-fields.h"
#include "us-map.h"

void
us_action_write_field (UsAction *self, UsCell *cell, guint field, UsTerm value)
{
  us_action_write (self, cell, us_tuple_with (us_action_read (self, cell), field, value));
  us_term_unref (value);
}

void
us_action_enqueue (UsAction *self, UsCell *cell, guint field, UsTerm item)
{
  UsTerm queue = us_action_read_field (self, cell, field);
  gsize size = us_map_size (queue);
  gint64 last = size > 0 ? us_small_value (us_map_nth (queue, size - 1)->key) : 0;

  us_action_write_field (self, cell, field, us_map_put (queue, us_small (last + 1), item));
  us_term_unref (item);
}

UsTerm
us_action_dequeue (UsAction *self, UsCell *cell, guint field)
{
  UsTerm queue = us_action_read_field (self, cell, field);
  UsTerm item;

  if (us_map_size (queue) == 0)
    return US_NONE;
  item = us_term_ref (us_map_nth (queue, 0)->value);
  us_action_write_field (self, cell, field, us_map_remove (queue, us_map_nth (queue, 0)->key));
  return item;
}
