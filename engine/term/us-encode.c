/* Terms to the external format. */
#include "us-external-tags.h"
#include "us-external.h"
#include "us-list.h"
#include "us-map-order.h"
#include "us-meter.h"
#include "us-number.h"
#include "us-text.h"
#include "us-walk.h"

#include <string.h>
#include <zlib.h>

/* The modes of visits. */
enum
{
  TERM,
  LIST_REST,
  CLOSURE_END, /* the visit's other term is the position of the closure's size */
};

/* Once the output has failed, what is added to it no longer matters. */
typedef struct
{
  UsBitsBuilder out;
  UsExternalFlags flags;
  UsWalk walk;
} Encoder;

static void
put_number (Encoder *self, guint32 number, gsize n_bytes)
{
  us_bits_builder_add_integer (&self->out, us_small (number), 8 * n_bytes, 0);
}

static void
put_header (Encoder *self, UsExternalTag tag, guint32 number, gsize n_bytes)
{
  put_number (self, tag, 1);
  put_number (self, number, n_bytes);
}

static void
push (Encoder *self, guint mode, UsTerm term)
{
  us_meter.work++;
  us_walk_push (&self->walk, (UsVisit){ .term = term, .mode = mode });
}

static void
push_children (Encoder *self, UsTerm term)
{
  for (gsize i = us_term_count_children (term); i-- > 0;)
    push (self, TERM, us_term_get_child (term, i));
}

/* Returns: -1 unless @list is a proper list of bytes. */
static gssize
count_bytes (UsTerm list)
{
  gssize length = 0;

  for (; us_is_cons (list) && us_is_small_in (us_head (list), 0, 255); list = us_tail (list))
    length++;
  return list == US_NIL ? length : -1;
}

static gboolean
put_bytes (Encoder *self, UsExternalTag tag, UsTerm list)
{
  gssize length = count_bytes (list);

  if (length < 0 || length > G_MAXUINT16)
    return FALSE;
  put_header (self, tag, length, 2);
  US_FOR_EACH (byte, list)
    put_number (self, us_small_value (byte), 1);
  return TRUE;
}

static void
put_atom (Encoder *self, UsTerm atom)
{
  gsize length = us_atom_length (atom);

  if (!(self->flags & US_EXTERNAL_UTF8_ATOMS))
    {
      g_auto (UsTerm) chars = us_string_new (us_atom_name (atom), (gssize)length);

      if (put_bytes (self, US_EXT_LATIN1_ATOM, chars))
        return;
    }
  put_header (self, length < 256 ? US_EXT_SHORT_ATOM : US_EXT_ATOM, length, length < 256 ? 1 : 2);
  us_bits_builder_add_bytes (&self->out, us_atom_name (atom), length);
}

static void
put_integer (Encoder *self, UsTerm integer)
{
  if (us_is_small_in (integer, G_MININT32, G_MAXINT32))
    {
      gboolean is_byte = us_is_small_in (integer, 0, 255);

      put_header (self, is_byte ? US_EXT_BYTE : US_EXT_INTEGER, us_small_value (integer),
                  is_byte ? 1 : 4);
      return;
    }

  UsIntegerView view;
  gboolean negative = us_integer_sign (integer) < 0;
  g_auto (UsTerm) magnitude = negative ? us_negate (integer) : us_term_ref (integer);
  gsize size = mpz_sizeinbase (us_integer_view (integer, &view), 256);

  put_header (self, size < 256 ? US_EXT_SHORT_BIG : US_EXT_BIG, size, size < 256 ? 1 : 4);
  put_number (self, negative, 1);
  us_bits_builder_add_integer (&self->out, magnitude, 8 * size, US_BITS_LITTLE);
}

static void
put_float (Encoder *self, UsTerm number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE] = { 0 };

  if (self->flags & US_EXTERNAL_TEXT_FLOATS)
    {
      g_ascii_formatd (text, sizeof text, "%.20e", us_float_value (number));
      put_number (self, US_EXT_TEXT_FLOAT, 1);
      us_bits_builder_add_bytes (&self->out, text, US_EXT_TEXT_FLOAT_SIZE);
      return;
    }
  put_number (self, US_EXT_FLOAT, 1);
  us_bits_builder_add_float (&self->out, number, 64, 0);
}

static void
put_list (Encoder *self, UsTerm list)
{
  guint32 length = 0;

  if (put_bytes (self, US_EXT_STRING, list))
    return;
  for (UsTerm rest = list; us_is_cons (rest); rest = us_tail (rest))
    length++;
  put_header (self, US_EXT_LIST, length, 4);
  push (self, LIST_REST, list);
}

static void
put_map (Encoder *self, UsTerm map)
{
  g_autofree UsPair *pairs = us_map_get_pairs (map, US_MAP_ORDER_EXTERNAL);

  put_header (self, US_EXT_MAP, us_map_size (map), 4);
  for (gsize i = us_map_size (map); i-- > 0;)
    {
      push (self, TERM, pairs[i].value);
      push (self, TERM, pairs[i].key);
    }
}

static void
put_bits (Encoder *self, UsTerm bits)
{
  gsize size = us_bits_size (bits);

  put_header (self, size % 8 == 0 ? US_EXT_BINARY : US_EXT_BITS, (size + 7) / 8, 4);
  if (size % 8 != 0)
    put_number (self, size % 8, 1);
  us_bits_builder_add_bits (&self->out, bits, size);
  us_bits_builder_add_integer (&self->out, US_SMALL (0), -size % 8, 0);
}

static void
put_fun (Encoder *self, UsTerm term)
{
  const UsFun *fun = us_fun (term);

  if (fun->code == NULL)
    {
      put_number (self, US_EXT_EXTERNAL_FUN, 1);
      push (self, TERM, us_small (fun->arity));
    }
  else
    {
      us_walk_push (&self->walk, (UsVisit){ .other = self->out.end / 8 + 1, .mode = CLOSURE_END });
      put_header (self, US_EXT_CLOSURE, 0, 4);
      put_number (self, fun->arity, 1);
      put_number (self, 0, US_EXT_CHECKSUM_SIZE);
      put_number (self, fun->index, 4);
      put_number (self, us_fun_n_captured (term), 4);
      push_children (self, term);
      push (self, TERM, US_SMALL (0));
      push (self, TERM, US_SMALL (0));
    }
  push (self, TERM, fun->name);
  push (self, TERM, fun->module);
}

static void
end_closure (Encoder *self, gsize position)
{
  guint32 size = GUINT32_TO_BE (self->out.end / 8 - position);

  memcpy (((UsBuffer *)us_unbox (self->out.buffer))->bytes + position, &size, sizeof size);
}

/* The zeros in these three are the creation of the node, and the serial of the pid. */

static void
put_pid (Encoder *self, UsTerm pid)
{
  put_number (self, US_EXT_PID, 1);
  put_atom (self, us_pid_node (pid));
  put_number (self, us_pid_number (pid), 4);
  put_number (self, 0, 8);
}

static void
put_port (Encoder *self, UsTerm port)
{
  gboolean wide = us_otp_release >= 26;

  put_number (self, wide ? US_EXT_WIDE_PORT : US_EXT_PORT, 1);
  put_atom (self, us_port_node (port));
  put_number (self, us_port_number (port), wide ? 8 : 4);
  put_number (self, 0, 4);
}

static void
put_reference (Encoder *self, const UsReference *reference)
{
  put_header (self, US_EXT_REFERENCE, 3, 2);
  put_atom (self, us_pid_node (reference->creator));
  put_number (self, 0, 4);
  put_number (self, reference->serial, 4);
  put_number (self, reference->serial >> 32, 4);
  put_number (self, us_pid_number (reference->creator), 4);
}

static void
put_tuple (Encoder *self, UsTerm tuple)
{
  guint size = us_tuple_size (tuple);

  put_header (self, size < 256 ? US_EXT_SHORT_TUPLE : US_EXT_TUPLE, size, size < 256 ? 1 : 4);
  push_children (self, tuple);
}

static void
put_native_record (Encoder *self, UsTerm record)
{
  guint size = us_native_record_size (record);

  put_header (self, US_EXT_NATIVE_RECORD, size, 4);
  put_number (self, us_native_record_is_exported (record), 1);
  put_atom (self, us_native_record_module (record));
  put_atom (self, us_native_record_name (record));
  for (guint i = 0; i < size; i++)
    put_atom (self, us_native_record_field (record, i));
  for (guint i = size; i-- > 0;)
    push (self, TERM, us_native_record_value (record, i));
}

static void
put_top (Encoder *self, UsTerm term)
{
  switch (us_term_type (term))
    {
    case US_TYPE_INTEGER:
      put_integer (self, term);
      break;
    case US_TYPE_FLOAT:
      put_float (self, term);
      break;
    case US_TYPE_ATOM:
      put_atom (self, term);
      break;
    case US_TYPE_REFERENCE:
      put_reference (self, us_reference (term));
      break;
    case US_TYPE_FUN:
      put_fun (self, term);
      break;
    case US_TYPE_PORT:
      put_port (self, term);
      break;
    case US_TYPE_PID:
      put_pid (self, term);
      break;
    case US_TYPE_TUPLE:
      put_tuple (self, term);
      break;
    case US_TYPE_NATIVE_RECORD:
      put_native_record (self, term);
      break;
    case US_TYPE_MAP:
      put_map (self, term);
      break;
    case US_TYPE_NIL:
      put_number (self, US_EXT_NIL, 1);
      break;
    case US_TYPE_CONS:
      put_list (self, term);
      break;
    case US_TYPE_BITS:
      put_bits (self, term);
      break;
    }
}

static void
put_next (Encoder *self)
{
  UsVisit visit = self->walk.visits[--self->walk.depth];

  if (visit.mode == CLOSURE_END)
    end_closure (self, visit.other);
  else if (visit.mode == LIST_REST && us_is_cons (visit.term))
    {
      push (self, LIST_REST, us_tail (visit.term));
      put_top (self, us_head (visit.term));
    }
  else
    put_top (self, visit.term);
}

/* Returns: @plain itself, unless compression makes it no longer. */
static UsTerm
try_compressing (UsTerm plain, guint level)
{
  enum
  {
    HEADER_SIZE = 6
  };
  gsize size = us_binary_size (plain);
  uLongf packed_size = size - HEADER_SIZE;
  g_autofree guint8 *bytes = size > HEADER_SIZE ? g_try_malloc (size) : NULL;
  guint32 unpacked_size = GUINT32_TO_BE (size - 1);

  if (bytes == NULL
      || compress2 (bytes + HEADER_SIZE, &packed_size, us_binary_data (plain) + 1, size - 1,
                    (int)level)
             != Z_OK)
    return us_term_ref (plain);
  bytes[0] = US_EXT_VERSION;
  bytes[1] = US_EXT_COMPRESSED;
  memcpy (bytes + 2, &unpacked_size, sizeof unpacked_size);
  return us_binary_new (bytes, HEADER_SIZE + packed_size);
}

UsTerm
us_term_to_binary (UsTerm term, UsExternalFlags flags, guint compression)
{
  Encoder self = { .flags = flags };

  us_walk_init (&self.walk);
  put_number (&self, US_EXT_VERSION, 1);
  push (&self, TERM, term);
  while (self.walk.depth > 0 && self.out.failure == US_NONE)
    put_next (&self);
  us_walk_clear (&self.walk);

  UsTerm failure = self.out.failure;
  g_auto (UsTerm) plain = us_bits_builder_end (&self.out);

  if (failure != US_NONE)
    return failure;
  return compression > 0 ? try_compressing (plain, compression) : us_term_steal (&plain);
}
