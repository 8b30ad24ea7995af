/* The binary module, but for its searches. */
#include "us-list.h"
#include "us-number.h"
#include "us-pure.h"

#include <string.h>

static UsTerm
byte_at (UsCall *call, UsTerm binary, UsTerm position)
{
  if (!us_is_binary (binary) || !us_is_small_in (position, 0, (gint64)us_binary_size (binary) - 1))
    return us_call_badarg (call);
  return us_small (us_binary_data (binary)[us_small_value (position)]);
}

static UsTerm
bif_at (UsCall *call, const UsTerm *args)
{
  return byte_at (call, args[0], args[1]);
}

static UsTerm
bif_first (UsCall *call, const UsTerm *args)
{
  return byte_at (call, args[0], US_SMALL (0));
}

static UsTerm
bif_last (UsCall *call, const UsTerm *args)
{
  return byte_at (call, args[0],
                  us_is_bits (args[0]) ? US_SMALL (us_binary_size (args[0]) - 1) : US_NIL);
}

static UsTerm
bif_copy_2 (UsCall *call, const UsTerm *args)
{
  g_auto (UsBitsBuilder) builder = { 0 };

  if (us_passes_for_binary (args[0]) && args[1] == US_SMALL (0))
    return us_binary_new (NULL, 0);
  if (!us_is_binary (args[0]) || !us_is_small_in (args[1], 1, US_SMALL_MAX))
    return us_call_badarg (call);

  gsize size = us_binary_size (args[0]);
  gsize total = size * MIN ((gsize)us_small_value (args[1]), US_MAX_BITS);
  guint8 *bytes = us_bits_builder_extend (&builder, total);

  if (bytes == NULL)
    return us_call_system_limit (call);
  for (gsize done = 0; done < total; done += size)
    memcpy (bytes + done, us_binary_data (args[0]), size);
  us_call_count_bytes (call, total);
  return us_bits_builder_end (&builder);
}

static UsTerm
bif_copy_1 (UsCall *call, const UsTerm *args)
{
  return bif_copy_2 (call, (UsTerm[]){ args[0], US_SMALL (1) });
}

/* What a binary shares depends on what ran before, and a replay must give the same answer. */
static UsTerm
bif_referenced_byte_size (UsCall *call, const UsTerm *args)
{
  if (!us_is_bits (args[0]))
    return us_call_badarg (call);
  return US_SMALL ((us_bits_size (args[0]) + (us_otp_release < 27 ? 7 : 0)) / 8);
}

static gboolean
parse_endianness (UsTerm term, UsBitsFlags *flags)
{
  *flags = term == US_ATOM ("little") ? US_BITS_LITTLE : 0;
  return term == US_ATOM ("little") || term == US_ATOM ("big");
}

static UsTerm
bif_decode_unsigned_2 (UsCall *call, const UsTerm *args)
{
  UsBitsFlags flags;
  gsize position = 0;

  if (!us_is_binary (args[0]) || !parse_endianness (args[1], &flags))
    return us_call_badarg (call);

  UsTerm integer = us_bits_read_integer (args[0], &position, us_bits_size (args[0]), flags);

  return integer != US_NONE ? integer : us_call_system_limit (call);
}

static UsTerm
bif_decode_unsigned_1 (UsCall *call, const UsTerm *args)
{
  return bif_decode_unsigned_2 (call, (UsTerm[]){ args[0], US_ATOM ("big") });
}

static UsTerm
bif_encode_unsigned_2 (UsCall *call, const UsTerm *args)
{
  UsBitsBuilder builder = { 0 };
  UsIntegerView view;
  UsBitsFlags flags;

  if (!us_is_integer (args[0]) || us_integer_sign (args[0]) < 0
      || !parse_endianness (args[1], &flags))
    return us_call_badarg (call);
  if (!us_bits_builder_add_integer (
          &builder, args[0], 8 * mpz_sizeinbase (us_integer_view (args[0], &view), 256), flags))
    return us_call_system_limit (call);
  return us_bits_builder_end (&builder);
}

static UsTerm
bif_encode_unsigned_1 (UsCall *call, const UsTerm *args)
{
  return bif_encode_unsigned_2 (call, (UsTerm[]){ args[0], US_ATOM ("big") });
}

static guint8
byte_from (UsTerm binary, gsize index, gboolean from_end)
{
  return us_binary_data (binary)[from_end ? us_binary_size (binary) - 1 - index : index];
}

static UsTerm
longest_common (UsCall *call, UsTerm binaries, gboolean from_end)
{
  gsize longest = G_MAXSIZE;

  if (us_call_measure_list (call, binaries) <= 0)
    return us_call_badarg (call);
  US_FOR_EACH (binary, binaries)
    {
      gsize length = 0;

      if (!us_is_binary (binary))
        return us_call_badarg (call);
      longest = MIN (longest, us_binary_size (binary));
      while (length < longest
             && byte_from (binary, length, from_end)
                    == byte_from (us_head (binaries), length, from_end))
        length++;
      longest = length;
      us_call_count_bytes (call, length);
    }
  return US_SMALL (longest);
}

static UsTerm
bif_longest_common_prefix (UsCall *call, const UsTerm *args)
{
  return longest_common (call, args[0], FALSE);
}

static UsTerm
bif_longest_common_suffix (UsCall *call, const UsTerm *args)
{
  return longest_common (call, args[0], TRUE);
}

static const UsBif bifs[] = {
  { "binary", "at", 2, bif_at },
  { "binary", "first", 1, bif_first },
  { "binary", "last", 1, bif_last },
  { "binary", "copy", 1, bif_copy_1 },
  { "binary", "copy", 2, bif_copy_2 },
  { "binary", "referenced_byte_size", 1, bif_referenced_byte_size },
  { "binary", "decode_unsigned", 1, bif_decode_unsigned_1 },
  { "binary", "decode_unsigned", 2, bif_decode_unsigned_2 },
  { "binary", "encode_unsigned", 1, bif_encode_unsigned_1 },
  { "binary", "encode_unsigned", 2, bif_encode_unsigned_2 },
  { "binary", "longest_common_prefix", 1, bif_longest_common_prefix },
  { "binary", "longest_common_suffix", 1, bif_longest_common_suffix },
};

US_DEFINE_BIF_TABLE (binary, bifs);
