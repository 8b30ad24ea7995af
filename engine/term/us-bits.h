#pragma once
#include "us-term.h"

/* Bitstrings and binaries. Sizes and positions are in bits, except in us_binary_*().
 *
 * A bitstring is a view of a shared buffer. Bits in use never change, but the view that ends where
 * they end may be extended in place, which makes appending cheap however many hold the old view. */

/* The BEAM has no limit but memory, and dies there. Past this, 1 GiB, we raise system_limit. */
#define US_MAX_BITS ((gsize)1 << 33)

typedef struct
{
  UsBox box;
  gsize capacity; /* in bytes, a multiple of 8 */
  gsize used;     /* in bits */
  guint8 bytes[];
} UsBuffer;

typedef struct
{
  UsBox box;
  gsize start;
  gsize size;
  UsTerm buffer;
} UsBits;

typedef enum
{
  US_BITS_LITTLE = 1 << 0,
  US_BITS_SIGNED = 1 << 1,
} UsBitsFlags;

static inline gboolean
us_is_bits (UsTerm term)
{
  return us_is_box (term, US_BOX_BITS);
}

static inline gsize
us_bits_size (UsTerm bits)
{
  return ((UsBits *)us_unbox (bits))->size;
}

static inline gboolean
us_is_binary (UsTerm term)
{
  return us_is_bits (term) && us_bits_size (term) % 8 == 0;
}

/* The number of whole bytes. */
static inline gsize
us_binary_size (UsTerm bits)
{
  return us_bits_size (bits) / 8;
}

/* Copies @data. */
UsTerm us_binary_new (gconstpointer data, gsize size);

/* Returns: (transfer none): the bytes of any bitstring; the spare bits of the last are arbitrary.
 */
const guint8 *us_binary_data (UsTerm bits);

/* Returns: the value of the bits after the last whole byte. */
guint us_bits_get_odd (UsTerm bits);

/* These share the buffer. The range must lie inside. */
UsTerm us_binary_slice (UsTerm bits, gsize position, gsize size);
UsTerm us_bits_slice (UsTerm bits, gsize position, gsize size);

/* Returns: negative, zero or positive. */
int us_bits_compare (UsTerm a, UsTerm b);

/* Reading segments. Each returns an owned term and advances @position, or returns US_NONE if the
 * segment does not match there. @width is 8, 16 or 32. */
UsTerm us_bits_read_integer (UsTerm bits, gsize *position, gsize size, UsBitsFlags flags);
UsTerm us_bits_read_float (UsTerm bits, gsize *position, gsize size, UsBitsFlags flags);
UsTerm us_bits_read_bits (UsTerm bits, gsize *position, gsize size);
UsTerm us_bits_read_utf (UsTerm bits, gsize *position, guint width, UsBitsFlags flags);

/* Writing segments: g_auto (UsBitsBuilder) builder = { 0 }; */
typedef struct
{
  UsTerm buffer;
  gsize start;
  gsize end;
  UsTerm failure; /* badarg or system_limit, once an addition has returned FALSE */
} UsBitsBuilder;

/* Each borrows @value, which may be any term, and returns FALSE if it does not suit. */
gboolean us_bits_builder_add_integer (UsBitsBuilder *self, UsTerm value, gsize size,
                                      UsBitsFlags flags);
gboolean us_bits_builder_add_float (UsBitsBuilder *self, UsTerm value, gsize size,
                                    UsBitsFlags flags);
gboolean us_bits_builder_add_utf (UsBitsBuilder *self, UsTerm value, guint width,
                                  UsBitsFlags flags);

/* The first @size bits of @value. */
gboolean us_bits_builder_add_bits (UsBitsBuilder *self, UsTerm value, gsize size);

/* All of @value, whose size must be a multiple of @unit. As the first segment, it is extended in
 * place when it can be. */
gboolean us_bits_builder_add_all (UsBitsBuilder *self, UsTerm value, guint unit);

gboolean us_bits_builder_add_bytes (UsBitsBuilder *self, gconstpointer data, gsize n_bytes);

/* Returns: room for @n_bytes more, for the caller to fill, or NULL. What the builder holds so far
 * must be whole bytes. */
guint8 *us_bits_builder_extend (UsBitsBuilder *self, gsize n_bytes);

/* Leaves the builder empty. */
UsTerm us_bits_builder_end (UsBitsBuilder *self);
void us_bits_builder_clear (UsBitsBuilder *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsBitsBuilder, us_bits_builder_clear)
