/* Maps, in the modules erlang and maps. */
#include "us-list.h"
#include "us-map-order.h"
#include "us-pure.h"

/* Returns: whether @term is a map. If not, it raises. */
static inline gboolean
check_map (UsCall *call, UsTerm term)
{
  if (!us_is_map (term))
    us_call_raise (call, US_TUPLE (US_ATOM ("badmap"), us_term_ref (term)));
  return us_is_map (term);
}

static UsTerm
raise_badkey (UsCall *call, UsTerm key)
{
  return us_call_raise (call, US_TUPLE (US_ATOM ("badkey"), us_term_ref (key)));
}

static UsTerm
bif_map_size (UsCall *call, const UsTerm *args)
{
  return check_map (call, args[0]) ? US_SMALL (us_map_size (args[0])) : US_NONE;
}

static UsTerm
bif_is_key (UsCall *call, const UsTerm *args)
{
  return check_map (call, args[1]) ? us_boolean (us_map_get (args[1], args[0]) != US_NONE)
                                   : US_NONE;
}

static UsTerm
bif_get (UsCall *call, const UsTerm *args)
{
  if (!check_map (call, args[1]))
    return US_NONE;

  UsTerm value = us_map_get (args[1], args[0]);

  return value != US_NONE ? us_term_ref (value) : raise_badkey (call, args[0]);
}

static UsTerm
bif_find (UsCall *call, const UsTerm *args)
{
  if (!check_map (call, args[1]))
    return US_NONE;

  UsTerm value = us_map_get (args[1], args[0]);

  return value != US_NONE ? US_TUPLE (US_ATOM ("ok"), us_term_ref (value)) : US_ATOM ("error");
}

static UsTerm
bif_put (UsCall *call, const UsTerm *args)
{
  return check_map (call, args[2]) ? us_map_put (args[2], args[0], args[1]) : US_NONE;
}

static UsTerm
bif_update (UsCall *call, const UsTerm *args)
{
  if (us_is_map (args[2]) && us_map_get (args[2], args[0]) == US_NONE)
    return raise_badkey (call, args[0]);
  return bif_put (call, args);
}

static UsTerm
bif_remove (UsCall *call, const UsTerm *args)
{
  return check_map (call, args[1]) ? us_map_remove (args[1], args[0]) : US_NONE;
}

static UsTerm
bif_take (UsCall *call, const UsTerm *args)
{
  if (!check_map (call, args[1]))
    return US_NONE;

  UsTerm value = us_map_get (args[1], args[0]);

  if (value == US_NONE)
    return US_ATOM ("error");
  return US_TUPLE (us_term_ref (value), us_map_remove (args[1], args[0]));
}

static UsTerm
bif_merge (UsCall *call, const UsTerm *args)
{
  if (!check_map (call, args[0]) || !check_map (call, args[1])
      || !us_meter_allows (us_map_measure_merge (args[0], args[1])))
    return US_NONE;
  us_meter.work += MIN (us_map_size (args[0]), us_map_size (args[1]));
  return us_map_merge (args[0], args[1]);
}

/* @value: that of every key in @list, or US_NONE if the list holds pairs */
static UsTerm
map_from_list (UsCall *call, UsTerm list, UsTerm value)
{
  gssize length = us_call_measure_list (call, list);

  if (length < 0)
    return us_call_badarg (call);
  US_FOR_EACH (item, list)
    if (value == US_NONE && !us_is_tuple_of (item, 2))
      return us_call_badarg (call);
  if (!us_meter_allows (length * sizeof (UsPair)))
    return US_NONE;

  g_autofree UsTerm *entries = g_new (UsTerm, 2 * length);
  UsTerm *next = entries;

  US_FOR_EACH (item, list)
    {
      *next++ = us_term_ref (value == US_NONE ? us_tuple_get (item, 0) : item);
      *next++ = us_term_ref (value == US_NONE ? us_tuple_get (item, 1) : value);
    }
  return us_map_new (length, entries);
}

static UsTerm
bif_from_list (UsCall *call, const UsTerm *args)
{
  return map_from_list (call, args[0], US_NONE);
}

static UsTerm
bif_from_keys (UsCall *call, const UsTerm *args)
{
  return map_from_list (call, args[0], args[1]);
}

typedef enum
{
  KEYS,
  VALUES,
  PAIRS,
} Listed;

static UsTerm
list_entries (UsCall *call, UsTerm map, Listed listed, UsTerm tail)
{
  if (!check_map (call, map)
      || !(listed == PAIRS ? us_meter_allows_tuples (us_map_size (map), 2)
                           : us_meter_allows_list (us_map_size (map))))
    return US_NONE;

  g_autofree UsPair *pairs = us_map_get_pairs (map, US_MAP_ORDER_LIST);
  UsTerm list = us_term_ref (tail);

  for (gsize i = us_map_size (map); i-- > 0;)
    if (listed == PAIRS)
      list = us_cons (US_TUPLE (us_term_ref (pairs[i].key), us_term_ref (pairs[i].value)), list);
    else
      list = us_cons (us_term_ref (listed == KEYS ? pairs[i].key : pairs[i].value), list);
  us_meter.work += us_map_size (map);
  return list;
}

static UsTerm
bif_keys (UsCall *call, const UsTerm *args)
{
  return list_entries (call, args[0], KEYS, US_NIL);
}

static UsTerm
bif_values (UsCall *call, const UsTerm *args)
{
  return list_entries (call, args[0], VALUES, US_NIL);
}

/* An iterator is none, {Key,Value,Iterator}, or [Path|Map], which map_next/3 unfolds. A path is
 * the number of entries done, or the list of the keys to come. */

static UsTerm
link_entry (UsPair pair, UsTerm next)
{
  return US_TUPLE (us_term_ref (pair.key), us_term_ref (pair.value), next);
}

static UsTerm
iterate_keys (UsCall *call, UsTerm keys, UsTerm map)
{
  if (keys == US_NIL)
    return US_ATOM ("none");

  UsPair pair = { us_head (keys), us_map_get (map, us_head (keys)) };

  if (pair.value == US_NONE)
    return us_call_badarg (call);
  return link_entry (pair, us_cons (us_term_ref (us_tail (keys)), us_term_ref (map)));
}

static UsTerm
iterate_from (UsCall *call, gsize n_done, UsTerm map)
{
  /* Many callers want any one entry, which takes no sorting. */
  if (n_done == 0 && us_map_size (map) > US_MAP_MAX_FLAT)
    {
      us_meter.work += US_MAP_MAX_FLAT;
      return link_entry (us_map_get_first (map), us_cons (US_SMALL (1), us_term_ref (map)));
    }
  us_meter.work += us_map_size (map);
  if (!us_meter_allows ((us_map_size (map) - n_done) * (sizeof (UsTuple) + 3 * sizeof (UsTerm))))
    return US_NONE;

  g_autofree UsPair *pairs = us_map_get_pairs (map, US_MAP_ORDER_ITERATOR);
  UsTerm iterator = US_ATOM ("none");

  for (gsize i = us_map_size (map); i > n_done; i--)
    iterator = link_entry (pairs[i - 1], iterator);
  return iterator;
}

static UsTerm
bif_map_next (UsCall *call, const UsTerm *args)
{
  gboolean iterating = args[2] == US_ATOM ("iterator");

  if (!us_is_map (args[1]))
    return us_call_badarg (call);
  if (us_is_list (args[2]) && args[0] == US_SMALL (0))
    return list_entries (call, args[1], PAIRS, args[2]);
  if (iterating && us_is_list (args[0]) && us_otp_release >= 26)
    return iterate_keys (call, args[0], args[1]);
  if (iterating && us_is_small_in (args[0], 0, (gint64)us_map_size (args[1])))
    return iterate_from (call, us_small_value (args[0]), args[1]);
  return us_call_badarg (call);
}

static const UsBif bifs[] = {
  { "erlang", "map_size", 1, bif_map_size },
  { "erlang", "map_get", 2, bif_get },
  { "erlang", "is_map_key", 2, bif_is_key },
  { "maps", "is_key", 2, bif_is_key },
  { "maps", "get", 2, bif_get },
  { "maps", "find", 2, bif_find },
  { "maps", "put", 3, bif_put },
  { "maps", "update", 3, bif_update },
  { "maps", "remove", 2, bif_remove },
  { "maps", "take", 2, bif_take },
  { "maps", "merge", 2, bif_merge },
  { "maps", "from_list", 1, bif_from_list },
  { "maps", "from_keys", 2, bif_from_keys },
  { "maps", "keys", 1, bif_keys },
  { "maps", "values", 1, bif_values },
  { "erts_internal", "map_next", 3, bif_map_next },
};

US_DEFINE_BIF_TABLE (map, bifs);
