/* Hashes for our own tables. Those that programs can see are in us-phash.c. */
#include "us-bits.h"
#include "us-compare.h"
#include "us-meter.h"
#include "us-number.h"
#include "us-walk.h"

#include <string.h>

/* Only so many subterms count, so sharing cannot make hashing endless. */
#define MAX_HASHED_TERMS 65536

static inline guint64
mix (guint64 hash, guint64 value)
{
  hash = (hash ^ value) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

static guint64
hash_bytes (gconstpointer data, gsize size)
{
  guint64 hash = size;

  us_meter_count_bytes (size);
  for (gsize i = 0; i < size; i += sizeof (guint64))
    {
      guint64 word = 0;

      memcpy (&word, (const guint8 *)data + i, MIN (sizeof word, size - i));
      hash = mix (hash, word);
    }
  return hash;
}

/* A float that equals an integer hashes as that integer. */
static guint64
hash_number (UsTerm number)
{
  if (us_is_small (number))
    return us_small_value (number);
  if (us_is_integer (number))
    return hash_bytes (((UsBig *)us_unbox (number))->limbs,
                       us_box_size (number) * sizeof (mp_limb_t));

  double value = us_float_value (number);
  g_auto (UsTerm) whole = us_integer_from_double (value);

  return us_number_compare (whole, number) == 0 ? hash_number (whole)
                                                : hash_bytes (&value, sizeof value);
}

static guint64
hash_top (UsTerm term)
{
  switch (us_term_type (term))
    {
    case US_TYPE_INTEGER:
    case US_TYPE_FLOAT:
      return hash_number (term);
    case US_TYPE_ATOM:
      return hash_bytes (us_atom_name (term), us_atom_length (term));
    case US_TYPE_REFERENCE:
      return mix (hash_top (us_reference (term)->creator), us_reference (term)->serial);
    case US_TYPE_FUN:
      return mix (us_atom_hash (us_fun (term)->module), us_atom_hash (us_fun (term)->name));
    case US_TYPE_PORT:
      return us_port_number (term);
    case US_TYPE_PID:
      return mix (1, us_pid_number (term));
    case US_TYPE_BITS:
      return hash_bytes (us_binary_data (term), us_binary_size (term));
    default:
      return ~(guint64)us_term_count_children (term);
    }
}

guint
us_hash (UsTerm term)
{
  /* A process makes references in order, and each monitor adds one to a table for good. Keeping
   * that order keeps the table's newest part in the cache. */
  if (us_is_reference (term))
    return hash_top (us_reference (term)->creator) + us_reference (term)->serial;

  if (!us_is_counted (term))
    {
      us_meter.work++;
      return mix (1, hash_top (term));
    }

  g_auto (UsWalk) walk;
  guint64 hash = 1;

  us_walk_init (&walk);
  for (guint i = 0; term != US_NONE && i < MAX_HASHED_TERMS; i++)
    {
      hash = mix (hash + i, hash_top (term));
      term = us_walk_next (&walk, term);
      us_meter.work++;
    }
  return hash;
}

guint
us_pointer_hash (gconstpointer term)
{
  return us_hash (US_POINTER_TO_TERM (term));
}

gboolean
us_pointer_equal (gconstpointer a, gconstpointer b)
{
  return us_equal (US_POINTER_TO_TERM (a), US_POINTER_TO_TERM (b));
}

void
us_pointer_unref (gpointer term)
{
  us_term_unref (US_POINTER_TO_TERM (term));
}
