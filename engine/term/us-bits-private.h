#pragma once
#include "us-bits.h"

/* What reading and building bitstrings share. Bit 0 of a byte is its most significant. */

static inline UsBuffer *
us_buffer (UsTerm buffer)
{
  return us_unbox (buffer);
}

/* Returns: an empty buffer for at least @n_bytes, or US_NONE if there is no memory for it. */
UsTerm us_buffer_try_new (gsize n_bytes);

/* Consumes @buffer. */
UsTerm us_bits_new (UsTerm buffer, gsize start, gsize size);

/* Returns: how many bits of its byte lie at or after @position. */
static inline guint
us_bytes_room (gsize position)
{
  guint room = 8 - position % 8;

  /* The static analyser cannot work this out. */
  if (room < 1 || room > 8)
    __builtin_unreachable ();
  return room;
}

/* @size is at most 64. */
static inline guint64
us_bytes_get_bits (const guint8 *bytes, gsize position, guint size)
{
  guint64 value = 0;

  while (size > 0)
    {
      guint room = us_bytes_room (position);
      guint taken = MIN (room, size);

      value = value << taken | (bytes[position / 8] >> (room - taken) & ((1U << taken) - 1));
      position += taken;
      size -= taken;
    }
  return value;
}

/* Writes the low @size bits of @value, at most 64, and clears the rest of the last byte. */
static inline void
us_bytes_put_bits (guint8 *bytes, gsize position, guint size, guint64 value)
{
  while (size > 0)
    {
      guint room = us_bytes_room (position);
      guint taken = MIN (room, size);
      guint kept = room == 8 ? 0 : bytes[position / 8] >> room << room;

      size -= taken;
      bytes[position / 8] = kept | (value >> size & ((1U << taken) - 1)) << (room - taken);
      position += taken;
    }
}

/* Clears the rest of the last byte written. */
void us_bytes_copy_bits (guint8 *to, gsize to_position, const guint8 *from, gsize from_position,
                         gsize size);

/* Where byte @index of an integer segment lies, counting from its least significant. The last of
 * them may have fewer than 8 bits. */
static inline gsize
us_segment_byte_offset (gsize size, gsize index, UsBitsFlags flags)
{
  return flags & US_BITS_LITTLE ? 8 * index : size - MIN (size, 8 * index + 8);
}
