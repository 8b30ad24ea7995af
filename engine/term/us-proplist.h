/* Reading a list of pairs. */
#pragma once
#include "us-list.h"

/* Returns: (transfer none): the Value of the first {@key, Value} in @list; @missing if none. */
static inline UsTerm
us_proplist_get (UsTerm list, const char *key, UsTerm missing)
{
  UsTerm tag = us_atom (key);

  US_FOR_EACH (item, list)
    if (us_is_record (item, tag, 2))
      return us_tuple_get (item, 1);
  return missing;
}
