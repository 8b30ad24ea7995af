/* A content is {Size, RealSize, Extents}. The extents are a map from offsets to binaries that are
 * not empty and do not overlap. */
#include "us-file-content.h"

#include "us-map.h"

#include <string.h>

enum
{
  SIZE,
  REAL_SIZE,
  EXTENTS,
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

UsTerm
us_file_content_new (gint64 real_size)
{
  return US_TUPLE (us_small (real_size), us_small (real_size), us_map_new (0, NULL));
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

UsTerm
us_file_content_read (UsTerm content, UsTerm real, gint64 offset, gint64 size)
{
  UsTerm extents = us_tuple_get (content, EXTENTS);
  gsize index = find_extent (extents, offset);
  const UsPair *first = index < us_map_size (extents) ? us_map_nth (extents, index) : NULL;
  gint64 real_end =
      real != US_NONE ? MIN (us_file_content_get_real_size (content), (gint64)us_binary_size (real))
                      : 0;
  g_auto (UsBitsBuilder) builder = { 0 };
  guint8 *out;

  if (size == 0)
    return us_binary_new ("", 0);
  if (first != NULL && get_start (first) <= offset && offset + size <= get_end (first))
    return slice (first->value, offset - get_start (first), size);
  if (offset + size <= real_end && (first == NULL || get_start (first) >= offset + size))
    return slice (real, offset, size);

  out = us_bits_builder_extend (&builder, size);
  if (out == NULL)
    return US_NONE;
  memset (out, 0, size);
  copy_overlap (out, offset, size, real, 0, real_end);
  for (; index < us_map_size (extents); index++)
    {
      const UsPair *extent = us_map_nth (extents, index);

      if (get_start (extent) >= offset + size)
        break;
      copy_overlap (out, offset, size, extent->value, get_start (extent), get_end (extent));
    }
  return us_bits_builder_end (&builder);
}

UsTerm
us_file_content_write (UsTerm content, gint64 offset, UsTerm bytes)
{
  gint64 end = offset + (gint64)us_binary_size (bytes);
  UsTerm extents;

  if (end == offset)
    return us_term_ref (content);
  extents = clear_range (us_tuple_get (content, EXTENTS), offset, end);
  put_extent (&extents, offset, us_term_ref (bytes));
  return US_TUPLE (us_small (MAX (end, us_file_content_get_size (content))),
                   us_tuple_get (content, REAL_SIZE), extents);
}

UsTerm
us_file_content_resize (UsTerm content, gint64 size)
{
  if (size == 0)
    return us_file_content_new (0);
  return US_TUPLE (us_small (size), us_small (MIN (size, us_file_content_get_real_size (content))),
                   clear_range (us_tuple_get (content, EXTENTS), size, G_MAXINT64));
}
