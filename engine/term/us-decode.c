/* Terms from the external format. No size in the input is trusted: a compound term is made only
 * once all its children have been read. */
#include "us-external-tags.h"
#include "us-external.h"
#include "us-list.h"
#include "us-meter.h"
#include "us-number.h"
#include "us-text.h"
#include "us-walk.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

/* Deflate packs no more than this many bytes into one. */
#define MAX_INFLATION 1032

typedef struct
{
  const guint8 *next;
  const guint8 *end;
  gboolean truncated;
  UsDecoding *options;
  GArray *values; /* the children of the open terms */

  /* The open terms. A visit's mode is its tag, its other term the number of its children, and its
   * next the index of the first in values. A closure's term is its index << 8 | its arity, and a
   * native record's is its flags. */
  UsWalk open;
} Decoder;

/* Returns: NULL if there are not so many. */
static const guint8 *
take_bytes (Decoder *self, gsize n_bytes)
{
  self->truncated |= n_bytes > (gsize)(self->end - self->next);
  if (self->truncated)
    return NULL;
  self->next += n_bytes;
  return self->next - n_bytes;
}

static guint64
take_number (Decoder *self, gsize n_bytes)
{
  const guint8 *bytes = take_bytes (self, n_bytes);
  guint64 number = 0;

  for (gsize i = 0; bytes != NULL && i < n_bytes; i++)
    number = number << 8 | bytes[i];
  return number;
}

/* The readers below return US_NONE for what is malformed. */

static UsTerm
read_atom (Decoder *self, UsExternalTag tag)
{
  gboolean is_latin1 = tag == US_EXT_LATIN1_ATOM || tag == US_EXT_SHORT_LATIN1_ATOM;
  gsize length = take_number (self, tag == US_EXT_ATOM || tag == US_EXT_LATIN1_ATOM ? 2 : 1);
  const guint8 *bytes = take_bytes (self, length);
  g_autoptr (GString) name = g_string_new (NULL);

  if (bytes == NULL)
    return US_NONE;
  if (is_latin1)
    for (gsize i = 0; i < length; i++)
      g_string_append_unichar (name, bytes[i]);
  else if ((tag == US_EXT_ATOM || tag == US_EXT_SHORT_ATOM) && us_utf8_validate (bytes, length))
    g_string_append_len (name, (const char *)bytes, (gssize)length);
  else
    return US_NONE;
  return (self->options->safe ? us_atom_find : us_atom_try) (name->str, name->len);
}

static UsTerm
read_big (Decoder *self, gsize size)
{
  gboolean negative = take_number (self, 1) != 0;
  const guint8 *bytes = take_bytes (self, size);
  mpz_t value;

  if (bytes == NULL)
    return US_NONE;
  mpz_init (value);
  mpz_import (value, size, -1, 1, 0, 0, bytes);
  if (negative)
    mpz_neg (value, value);

  UsTerm integer = us_integer_take_mpz (value);

  return us_is_atom (integer) ? US_NONE : integer;
}

static UsTerm
read_float (Decoder *self)
{
  guint64 bits = take_number (self, sizeof bits);
  double value;

  memcpy (&value, &bits, sizeof value);
  return isfinite (value) ? us_float_new (value) : US_NONE;
}

static UsTerm
read_text_float (Decoder *self)
{
  const char *text = (const char *)take_bytes (self, US_EXT_TEXT_FLOAT_SIZE);
  UsTerm number =
      text != NULL ? us_float_parse (text, strnlen (text, US_EXT_TEXT_FLOAT_SIZE)) : US_NONE;

  return us_is_float (number) ? number : US_NONE;
}

static UsTerm
read_string (Decoder *self)
{
  gsize length = take_number (self, 2);
  const guint8 *bytes = take_bytes (self, length);

  return bytes != NULL ? us_byte_list_new (bytes, length) : US_NONE;
}

static UsTerm
read_bits (Decoder *self, UsExternalTag tag)
{
  gsize size = take_number (self, 4);
  gsize last_bits = tag == US_EXT_BITS ? take_number (self, 1) : 8;
  const guint8 *bytes = take_bytes (self, size);

  if (bytes == NULL || last_bits > 8 || (tag == US_EXT_BITS && (last_bits == 0) != (size == 0)))
    return US_NONE;

  g_auto (UsTerm) binary = us_binary_new (bytes, size);

  return us_bits_slice (binary, 0, size > 0 ? 8 * size - 8 + last_bits : 0);
}

/* The creation of a node is dropped. The BEAM's pids count in 15 bits and then in their serial. */
static UsTerm
read_pid (Decoder *self, gsize creation_size)
{
  UsTerm node = read_atom (self, take_number (self, 1));
  guint32 number = take_number (self, 4);

  number += take_number (self, 4) << 15;
  take_bytes (self, creation_size);
  return node != US_NONE ? us_pid_new (node, number) : US_NONE;
}

static UsTerm
read_port (Decoder *self, gsize number_size, gsize creation_size)
{
  UsTerm node = read_atom (self, take_number (self, 1));
  guint32 number = take_number (self, number_size);

  take_bytes (self, creation_size);
  return node != US_NONE ? us_port_new (node, number) : US_NONE;
}

static UsTerm
read_reference (Decoder *self, gsize creation_size)
{
  gsize n_words = take_number (self, 2);
  UsTerm node = read_atom (self, take_number (self, 1));
  guint32 words[5] = { 0 };

  if (node == US_NONE || n_words > G_N_ELEMENTS (words))
    return US_NONE;
  take_bytes (self, creation_size);
  for (gsize i = 0; i < n_words; i++)
    words[i] = take_number (self, 4);
  return us_reference_new (us_pid_new (node, words[2]), (guint64)words[1] << 32 | words[0]);
}

static UsTerm
read_leaf (Decoder *self, UsExternalTag tag)
{
  switch (tag)
    {
    case US_EXT_BYTE:
      return US_SMALL (take_number (self, 1));
    case US_EXT_INTEGER:
      return us_small ((gint32)take_number (self, 4));
    case US_EXT_SHORT_BIG:
      return read_big (self, take_number (self, 1));
    case US_EXT_BIG:
      return read_big (self, take_number (self, 4));
    case US_EXT_FLOAT:
      return read_float (self);
    case US_EXT_TEXT_FLOAT:
      return read_text_float (self);
    case US_EXT_NIL:
      return US_NIL;
    case US_EXT_STRING:
      return read_string (self);
    case US_EXT_BINARY:
    case US_EXT_BITS:
      return read_bits (self, tag);
    case US_EXT_PID:
      return read_pid (self, 4);
    case US_EXT_OLD_PID:
      return read_pid (self, 1);
    case US_EXT_PORT:
      return read_port (self, 4, 4);
    case US_EXT_OLD_PORT:
      return read_port (self, 4, 1);
    case US_EXT_WIDE_PORT:
      return read_port (self, 8, 4);
    case US_EXT_REFERENCE:
      return read_reference (self, 4);
    case US_EXT_OLD_REFERENCE:
      return read_reference (self, 1);
    default:
      return read_atom (self, tag);
    }
}

/* Returns: FALSE if @tag starts no compound term. */
static gboolean
open_term (Decoder *self, UsExternalTag tag)
{
  UsVisit visit = { .next = self->values->len, .mode = tag };

  if (tag == US_EXT_SHORT_TUPLE || tag == US_EXT_TUPLE)
    visit.other = take_number (self, tag == US_EXT_TUPLE ? 4 : 1);
  else if (tag == US_EXT_LIST)
    visit.other = take_number (self, 4) + 1;
  else if (tag == US_EXT_MAP)
    visit.other = 2 * take_number (self, 4);
  else if (tag == US_EXT_EXTERNAL_FUN)
    visit.other = 3;
  else if (tag == US_EXT_NATIVE_RECORD && us_otp_release >= US_FIRST_RELEASE_WITH_NATIVE_RECORDS)
    {
      visit.other = 2 + 2 * take_number (self, 4);
      visit.term = take_number (self, 1);
    }
  else if (tag == US_EXT_CLOSURE)
    {
      take_bytes (self, 4);
      visit.term = take_number (self, 1);
      take_bytes (self, US_EXT_CHECKSUM_SIZE);
      visit.term |= take_number (self, 4) << 8;
      visit.other = US_EXT_CLOSURE_FIELDS + take_number (self, 4);
    }
  else
    return FALSE;
  us_walk_push (&self->open, visit);
  return TRUE;
}

/* These four borrow the children. */

static UsTerm
make_closure (Decoder *self, const UsVisit *visit, const UsTerm *children)
{
  guint arity = visit->term & 0xff;
  guint32 index = visit->term >> 8;
  gsize n_captured = visit->other - US_EXT_CLOSURE_FIELDS;

  /* Where ours have their name, the BEAM's have a number. */
  self->options->has_foreign_closure =
      us_is_atom (children[0]) && us_is_small (children[1]) && us_is_pid (children[3]);
  if (self->options->find_code == NULL || !us_is_atom (children[0]) || !us_is_atom (children[1])
      || n_captured > US_MAX_TUPLE_SIZE)
    return US_NONE;

  gconstpointer code = self->options->find_code (children[0], children[1], arity, index, n_captured,
                                                 self->options->data);

  if (code == NULL)
    return US_NONE;
  for (gsize i = US_EXT_CLOSURE_FIELDS; i < visit->other; i++)
    us_term_ref (children[i]);
  return us_closure_new (code, children[0], children[1], arity, index, n_captured,
                         children + US_EXT_CLOSURE_FIELDS);
}

static UsTerm
make_external_fun (const UsTerm *children)
{
  if (!us_is_atom (children[0]) || !us_is_atom (children[1])
      || !us_is_small_in (children[2], 0, 255))
    return US_NONE;
  return us_external_fun_new (children[0], children[1], us_small_value (children[2]));
}

/* Its children are its module and name, its fields, and then their values. */
static UsTerm
make_native_record (const UsVisit *visit, const UsTerm *children)
{
  gsize size = visit->other / 2 - 1;

  if (visit->term > 1)
    return US_NONE;
  return us_native_record_new (children[0], children[1], visit->term == 1, size, children + 2,
                               children + 2 + size);
}

static UsTerm
make_container (UsExternalTag tag, const UsTerm *children, gsize n_children)
{
  if (tag == US_EXT_TUPLE && n_children > US_MAX_TUPLE_SIZE)
    return US_NONE;
  for (gsize i = 0; i < n_children; i++)
    us_term_ref (children[i]);

  if (tag == US_EXT_LIST)
    {
      UsTerm list = children[--n_children];

      while (n_children > 0)
        list = us_cons (children[--n_children], list);
      return list;
    }
  if (tag != US_EXT_MAP)
    return us_tuple_new (n_children, children);

  g_auto (UsTerm) map = us_map_new (n_children / 2, children);

  return us_map_size (map) == n_children / 2 ? us_term_steal (&map) : US_NONE;
}

static UsTerm
close_term (Decoder *self)
{
  const UsVisit *visit = &self->open.visits[--self->open.depth];
  const UsTerm *children = &g_array_index (self->values, UsTerm, visit->next);
  UsTerm term = visit->mode == US_EXT_CLOSURE         ? make_closure (self, visit, children)
                : visit->mode == US_EXT_NATIVE_RECORD ? make_native_record (visit, children)
                : visit->mode == US_EXT_EXTERNAL_FUN
                    ? make_external_fun (children)
                    : make_container (visit->mode, children, visit->other);

  g_array_set_size (self->values, visit->next);
  return term;
}

static UsTerm
read_term (Decoder *self)
{
  for (gsize live_bytes = us_term_live_bytes ();;)
    {
      const UsVisit *parent = us_walk_top (&self->open);
      gboolean is_full = parent != NULL && self->values->len - parent->next == parent->other;
      UsExternalTag tag = is_full ? 0 : take_number (self, 1);

      if (open_term (self, tag))
        continue;

      g_auto (UsTerm) term = is_full ? close_term (self) : read_leaf (self, tag);

      if (self->truncated || term == US_NONE || !us_meter_allows_growth (live_bytes))
        return US_NONE;
      if (self->open.depth == 0)
        return us_term_steal (&term);
      us_term_array_add (self->values, us_term_steal (&term));
    }
}

static UsTerm
read_compressed (Decoder *self)
{
  gsize size = take_number (self, 4);
  uLongf unpacked_size = size;
  uLong packed_size = self->end - self->next;
  gboolean plausible = size <= MIN (US_MAX_BITS / 8, packed_size * MAX_INFLATION);
  g_autofree guint8 *bytes = plausible && us_meter_allows (size) ? g_try_malloc (size) : NULL;

  if (bytes == NULL || uncompress2 (bytes, &unpacked_size, self->next, &packed_size) != Z_OK
      || unpacked_size != size)
    return US_NONE;

  const guint8 *after = self->next + packed_size;

  self->next = bytes;
  self->end = bytes + size;

  UsTerm term = read_term (self);

  self->next = self->end = after;
  return term;
}

UsTerm
us_term_from_binary (gconstpointer data, gsize size, UsDecoding *options)
{
  const guint8 *bytes = data;
  UsDecoding defaults = { 0 };

  if (size < 2 || bytes[0] != US_EXT_VERSION)
    return US_NONE;
  if (options == NULL)
    options = &defaults;

  g_autoptr (GArray) values = us_term_array_new ();
  gboolean compressed = bytes[1] == US_EXT_COMPRESSED;
  Decoder self = { bytes + 1 + compressed, bytes + size, FALSE, options, values };

  us_walk_init (&self.open);

  UsTerm term = compressed ? read_compressed (&self) : read_term (&self);

  us_walk_clear (&self.open);
  options->used = self.next - bytes;
  return term;
}
