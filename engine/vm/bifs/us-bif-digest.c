/* Checksums of iodata, and hashes of terms. */
#include "us-list.h"
#include "us-phash.h"
#include "us-pure.h"

#include <string.h>
#include <zlib.h>

#define MD5_SIZE 16

/* GLib's state cannot be kept in a term, so an MD5 context is this mark and all the data so far.
 * Appending makes that cheap. */
#define MD5_MARK "md5 context:"

static inline gboolean
is_word (UsTerm term)
{
  return us_is_small_in (term, 0, G_MAXUINT32);
}

static UsTerm
update_sum (UsCall *call, UsTerm sum, UsTerm data, uLong (*update) (uLong, const Bytef *, z_size_t))
{
  g_auto (UsTerm) binary = is_word (sum) ? us_call_flatten (call, data) : us_call_badarg (call);

  if (binary == US_NONE)
    return US_NONE;
  us_call_count_bytes (call, us_binary_size (binary));
  return us_binary_size (binary) == 0
             ? sum
             : US_SMALL (
                 update (us_small_value (sum), us_binary_data (binary), us_binary_size (binary)));
}

static UsTerm
combine_sums (UsCall *call, const UsTerm *args, uLong (*combine) (uLong, uLong, z_off_t))
{
  if (!is_word (args[0]) || !is_word (args[1]) || !is_word (args[2]))
    return us_call_badarg (call);
  return US_SMALL (
      combine (us_small_value (args[0]), us_small_value (args[1]), us_small_value (args[2])));
}

static UsTerm
bif_crc32_1 (UsCall *call, const UsTerm *args)
{
  return update_sum (call, US_SMALL (0), args[0], crc32_z);
}

static UsTerm
bif_crc32_2 (UsCall *call, const UsTerm *args)
{
  return update_sum (call, args[0], args[1], crc32_z);
}

static UsTerm
bif_crc32_combine (UsCall *call, const UsTerm *args)
{
  return combine_sums (call, args, crc32_combine);
}

static UsTerm
bif_adler32_1 (UsCall *call, const UsTerm *args)
{
  return update_sum (call, US_SMALL (1), args[0], adler32_z);
}

static UsTerm
bif_adler32_2 (UsCall *call, const UsTerm *args)
{
  return update_sum (call, args[0], args[1], adler32_z);
}

static UsTerm
bif_adler32_combine (UsCall *call, const UsTerm *args)
{
  UsTerm sum = combine_sums (call, args, adler32_combine);

  return sum != US_NONE && args[2] == US_SMALL (0) ? args[0] : sum;
}

static UsTerm
md5_of (UsCall *call, UsTerm binary, gsize start)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  guint8 digest[MD5_SIZE];
  gsize size = sizeof digest;

  g_checksum_update (checksum, us_binary_data (binary) + start,
                     (gssize)(us_binary_size (binary) - start));
  g_checksum_get_digest (checksum, digest, &size);
  us_call_count_bytes (call, us_binary_size (binary));
  return us_binary_new (digest, size);
}

static UsTerm
bif_md5 (UsCall *call, const UsTerm *args)
{
  g_auto (UsTerm) binary = us_call_flatten (call, args[0]);

  return binary != US_NONE ? md5_of (call, binary, 0) : US_NONE;
}

static gboolean
is_md5_context (UsTerm term)
{
  return us_is_binary (term) && us_binary_size (term) >= strlen (MD5_MARK)
         && memcmp (us_binary_data (term), MD5_MARK, strlen (MD5_MARK)) == 0;
}

static UsTerm
bif_md5_init (UsCall *call, const UsTerm *args)
{
  return us_binary_new (MD5_MARK, strlen (MD5_MARK));
}

static UsTerm
bif_md5_update (UsCall *call, const UsTerm *args)
{
  g_auto (UsTerm) both = us_cons (us_term_ref (args[0]), us_term_ref (args[1]));

  return is_md5_context (args[0]) ? us_call_flatten (call, both) : us_call_badarg (call);
}

static UsTerm
bif_md5_final (UsCall *call, const UsTerm *args)
{
  return is_md5_context (args[0]) ? md5_of (call, args[0], strlen (MD5_MARK))
                                  : us_call_badarg (call);
}

static UsTerm
hash_in_range (UsCall *call, UsTerm term, UsTerm range, gboolean (*hash_func) (UsTerm, guint32 *),
               guint first)
{
  guint32 hash;

  if (!us_is_small_in (range, 1, (gint64)G_MAXUINT32 + 1))
    return us_call_badarg (call);
  if (!hash_func (term, &hash))
    return us_call_system_limit (call);
  return us_small (hash % us_small_value (range) + first);
}

static UsTerm
bif_phash (UsCall *call, const UsTerm *args)
{
  return hash_in_range (call, args[0], args[1], us_phash, 1);
}

static UsTerm
bif_phash2_1 (UsCall *call, const UsTerm *args)
{
  return hash_in_range (call, args[0], US_SMALL (1 << 27), us_phash2, 0);
}

static UsTerm
bif_phash2_2 (UsCall *call, const UsTerm *args)
{
  return hash_in_range (call, args[0], args[1], us_phash2, 0);
}

static const UsBif bifs[] = {
  { "erlang", "crc32", 1, bif_crc32_1 },
  { "erlang", "crc32", 2, bif_crc32_2 },
  { "erlang", "crc32_combine", 3, bif_crc32_combine },
  { "erlang", "adler32", 1, bif_adler32_1 },
  { "erlang", "adler32", 2, bif_adler32_2 },
  { "erlang", "adler32_combine", 3, bif_adler32_combine },
  { "erlang", "md5", 1, bif_md5 },
  { "erlang", "md5_init", 0, bif_md5_init },
  { "erlang", "md5_update", 2, bif_md5_update },
  { "erlang", "md5_final", 1, bif_md5_final },
  { "erlang", "phash", 2, bif_phash },
  { "erlang", "phash2", 1, bif_phash2_1 },
  { "erlang", "phash2", 2, bif_phash2_2 },
};

US_DEFINE_BIF_TABLE (digest, bifs);
