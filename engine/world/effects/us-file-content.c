/* A content is {Size, RealSize, Extents, Recent}. The extents are a map from offsets to binaries
 * that are not empty and do not overlap. The latest few writes lie over them, as a list of
 * {Offset, Bytes} with the newest first: the history keeps every version, and a new version of the
 * map for each write would be most of its memory. */
#include "us-file-content.h"

#include "us-list.h"
#include "us-map.h"

#include <string.h>

#define MAX_RECENT 16

enum
{
  SIZE,
  REAL_SIZE,
  EXTENTS,
  RECENT,
};

static gint64
get_start (const UsPair *extent)
{
  return us_small_value (extent->key);
}

static gint64
get_end (const UsPair *extent)
{
  return get_start (extent) + (gint64)us_binary_size (extent->value);
}

static UsTerm
slice (UsTerm bytes, gint64 offset, gint64 size)
{
  return us_binary_slice (bytes, offset, size);
}

/* Returns: the index of the first extent that ends after @offset, or their number. */
static gsize
find_extent (UsTerm extents, gint64 offset)
{
  gsize low = 0, high = us_map_size (extents);

  if (high == 0 || get_end (us_map_nth (extents, high - 1)) <= offset)
    return high;
  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (get_end (us_map_nth (extents, middle)) > offset)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}

/* @bytes: (transfer full) */
static void
put_extent (UsTerm *extents, gint64 offset, UsTerm bytes)
{
  us_term_replace (extents, us_map_put (*extents, us_small (offset), bytes));
  us_term_unref (bytes);
}

/* Returns: (transfer full): @extents with nothing from @start up to @end. */
static UsTerm
clear_range (UsTerm extents, gint64 start, gint64 end)
{
  UsTerm rest = us_term_ref (extents);

  for (gsize i = find_extent (extents, start); i < us_map_size (extents); i++)
    {
      const UsPair *extent = us_map_nth (extents, i);
      gint64 first = get_start (extent);

      if (first >= end)
        break;
      if (first < start)
        put_extent (&rest, first, slice (extent->value, 0, start - first));
      else
        us_term_replace (&rest, us_map_remove (rest, extent->key));
      if (get_end (extent) > end)
        put_extent (&rest, end, slice (extent->value, end - first, get_end (extent) - end));
    }
  return rest;
}

static UsPair
get_write (UsTerm item)
{
  return (UsPair){ us_tuple_get (item, 0), us_tuple_get (item, 1) };
}

/* Returns: (transfer full): the extents, with the recent writes in them. */
static UsTerm
merge_recent (UsTerm content)
{
  g_auto (UsTerm) writes = us_list_reverse (us_tuple_get (content, RECENT), US_NIL);
  UsTerm extents = us_term_ref (us_tuple_get (content, EXTENTS));

  US_FOR_EACH (item, writes)
    {
      UsPair write = get_write (item);

      us_term_replace (&extents, clear_range (extents, get_start (&write), get_end (&write)));
      put_extent (&extents, get_start (&write), us_term_ref (write.value));
    }
  return extents;
}

UsTerm
us_file_content_new (gint64 real_size)
{
  return US_TUPLE (us_small (real_size), us_small (real_size), us_map_new (0, NULL), US_NIL);
}

gint64
us_file_content_get_size (UsTerm content)
{
  return us_small_value (us_tuple_get (content, SIZE));
}

gint64
us_file_content_get_real_size (UsTerm content)
{
  return us_small_value (us_tuple_get (content, REAL_SIZE));
}

/* Copies the part of @bytes, which lie from @start up to @end, that falls in the range. */
static void
copy_overlap (guint8 *out, gint64 offset, gint64 size, UsTerm bytes, gint64 start, gint64 end)
{
  gint64 from = MAX (offset, start), to = MIN (offset + size, end);

  if (from < to)
    memcpy (out + (from - offset), us_binary_data (bytes) + (from - start), to - from);
}

/* Returns: (transfer full): what lies in the range, as {Offset, Bytes}, the lowest layer first. */
static UsTerm
list_layers (UsTerm content, gint64 offset, gint64 end)
{
  UsTerm extents = us_tuple_get (content, EXTENTS);
  UsTerm layers = US_NIL;

  US_FOR_EACH (item, us_tuple_get (content, RECENT))
    {
      UsPair write = get_write (item);

      if (get_start (&write) < end && get_end (&write) > offset)
        layers = us_cons (us_term_ref (item), layers);
    }
  for (gsize i = find_extent (extents, offset);
       i < us_map_size (extents) && get_start (us_map_nth (extents, i)) < end; i++)
    layers = us_cons (
        US_TUPLE (us_map_nth (extents, i)->key, us_term_ref (us_map_nth (extents, i)->value)),
        layers);
  return layers;
}

UsTerm
us_file_content_read (UsTerm content, UsTerm real, gint64 offset, gint64 size)
{
  g_auto (UsTerm) layers = list_layers (content, offset, offset + size);
  gboolean has_one = us_is_cons (layers) && us_tail (layers) == US_NIL;
  UsPair only = has_one ? get_write (us_head (layers)) : (UsPair){ 0 };
  gint64 real_end =
      real != US_NONE ? MIN (us_file_content_get_real_size (content), (gint64)us_binary_size (real))
                      : 0;
  g_auto (UsBitsBuilder) builder = { 0 };
  guint8 *out;

  if (size == 0)
    return us_binary_new ("", 0);
  if (has_one && get_start (&only) <= offset && offset + size <= get_end (&only))
    return slice (only.value, offset - get_start (&only), size);
  if (layers == US_NIL && offset + size <= real_end)
    return slice (real, offset, size);

  if ((out = us_bits_builder_extend (&builder, size)) == NULL)
    return US_NONE;
  memset (out, 0, size);
  copy_overlap (out, offset, size, real, 0, real_end);
  US_FOR_EACH (item, layers)
    {
      UsPair layer = get_write (item);

      copy_overlap (out, offset, size, layer.value, get_start (&layer), get_end (&layer));
    }
  return us_bits_builder_end (&builder);
}

UsTerm
us_file_content_write (UsTerm content, gint64 offset, UsTerm bytes)
{
  gint64 end = offset + (gint64)us_binary_size (bytes);
  gboolean is_full = us_list_length (us_tuple_get (content, RECENT)) == MAX_RECENT;

  if (end == offset)
    return us_term_ref (content);
  return US_TUPLE (us_small (MAX (end, us_file_content_get_size (content))),
                   us_tuple_get (content, REAL_SIZE),
                   is_full ? merge_recent (content) : us_term_ref (us_tuple_get (content, EXTENTS)),
                   us_cons (US_TUPLE (us_small (offset), us_term_ref (bytes)),
                            is_full ? US_NIL : us_term_ref (us_tuple_get (content, RECENT))));
}

UsTerm
us_file_content_resize (UsTerm content, gint64 size)
{
  g_auto (UsTerm) extents = size > 0 ? merge_recent (content) : us_map_new (0, NULL);

  return US_TUPLE (us_small (size), us_small (MIN (size, us_file_content_get_real_size (content))),
                   clear_range (extents, size, G_MAXINT64), US_NIL);
}
