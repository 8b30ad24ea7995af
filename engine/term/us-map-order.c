#include "us-map-order.h"

UsPair *
us_map_get_pairs (UsTerm map, UsMapOrder order)
{
  UsPair *pairs = g_new (UsPair, us_map_size (map));
  UsMapIter iter = { map };

  for (gsize i = 0; i < us_map_size (map); i++)
    pairs[i] = *us_map_iter_next (&iter);
  return pairs;
}

UsPair
us_map_get_first (UsTerm map)
{
  return *us_map_nth (map, 0);
}
