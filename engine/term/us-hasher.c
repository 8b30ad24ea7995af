/* Saved files hold these hashes, so what this file computes may never change.
 *
 * A list and a binary are polynomials modulo a prime, and a map is a sum over its entries. So the
 * hash of each follows from those of its parts, wherever the parts happen to be cut. */
#include "us-hasher.h"

#include "us-bits-private.h"
#include "us-compare.h"
#include "us-number.h"
#include "us-walk.h"

#define PRIME ((G_GUINT64_CONSTANT (1) << 61) - 1)
#define BASE G_GUINT64_CONSTANT (0x0b5ad4eceda1ce2b)

/* The hash of a buffer is kept at each multiple of this many bytes. */
#define BLOCK_SIZE ((gsize)256)

/* A shared part that took fewer visits than this is hashed again rather than remembered. */
#define MIN_REMEMBERED_WORK 24

#define N_CACHED_ATOMS 512
#define N_CACHED_CONSTANTS 256

__extension__ typedef unsigned __int128 Wide;

typedef enum
{
  TAG_SMALL = 1,
  TAG_BIG,
  TAG_FLOAT,
  TAG_ATOM,
  TAG_REFERENCE,
  TAG_FUN,
  TAG_PORT,
  TAG_PID,
  TAG_TUPLE,
  TAG_MAP,
  TAG_NIL,
  TAG_CONS,
  TAG_BITS,
  TAG_NATIVE_RECORD,
} Tag;

/* A term whose parts are being hashed. */
typedef struct
{
  UsTerm term;
  UsTerm cell; /* in a list: the one that it has come to */
  gsize next;  /* the index of the next part */
  gsize work;
  guint64 hash;
  guint64 carried; /* in a list, the factor of the next part; in a map, the last key's hash */
} Visit;

struct _UsHasher
{
  GHashTable *remembered; /* term, owned → hash */
  GHashTable *prefixes;   /* buffer, owned → GArray of the hashes of its first N blocks */
  GArray *visits;
  guint64 powers[BLOCK_SIZE + 1];
  struct
  {
    UsTerm atom;
    guint64 hash;
  } atoms[N_CACHED_ATOMS];
  struct
  {
    const char *text;
    guint64 hash;
  } constants[N_CACHED_CONSTANTS];
};

static inline guint64
reduce (Wide value)
{
  guint64 sum =
      ((guint64)value & PRIME) + ((guint64)(value >> 61) & PRIME) + (guint64)(value >> 122);

  sum = (sum & PRIME) + (sum >> 61);
  return sum >= PRIME ? sum - PRIME : sum;
}

UsHasher *
us_hasher_new (void)
{
  UsHasher *self = g_new0 (UsHasher, 1);

  self->remembered = g_hash_table_new_full (NULL, NULL, us_pointer_unref, NULL);
  self->prefixes =
      g_hash_table_new_full (NULL, NULL, us_pointer_unref, (GDestroyNotify)g_array_unref);
  self->visits = g_array_new (FALSE, FALSE, sizeof (Visit));
  self->powers[0] = 1;
  for (gsize i = 1; i <= BLOCK_SIZE; i++)
    self->powers[i] = reduce ((Wide)self->powers[i - 1] * BASE);
  return self;
}

void
us_hasher_free (UsHasher *self)
{
  g_hash_table_unref (self->remembered);
  g_hash_table_unref (self->prefixes);
  g_array_unref (self->visits);
  g_free (self);
}

/* Bytes */

/* Returns: the hash of the bytes that @hash stands for, followed by these. */
static guint64
append_bytes (const UsHasher *self, guint64 hash, const guint8 *bytes, gsize size)
{
  for (gsize done = 0; done < size; done += BLOCK_SIZE)
    {
      gsize count = MIN (size - done, BLOCK_SIZE);
      Wide sum = (Wide)hash * self->powers[count];

      for (gsize i = 0; i < count; i++)
        sum += (Wide)bytes[done + i] * self->powers[count - 1 - i];
      hash = reduce (sum);
    }
  return hash;
}

guint64
us_hasher_hash_bytes (UsHasher *self, gconstpointer data, gsize size)
{
  return us_hash_mix (size, append_bytes (self, 0, data, size));
}

guint64
us_hasher_hash_constant (UsHasher *self, const char *text)
{
  gsize slot = GPOINTER_TO_SIZE (text) % N_CACHED_CONSTANTS;

  if (self->constants[slot].text != text)
    {
      self->constants[slot].text = text;
      self->constants[slot].hash = us_hasher_hash_bytes (self, text, strlen (text));
    }
  return self->constants[slot].hash;
}

static guint64
hash_prefix (UsHasher *self, UsTerm buffer, gsize size)
{
  GArray *blocks = g_hash_table_lookup (self->prefixes, US_TERM_TO_POINTER (buffer));
  const guint8 *bytes = us_buffer (buffer)->bytes;
  gsize n_blocks = size / BLOCK_SIZE;

  if (blocks == NULL)
    {
      blocks = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint64)), 1);
      g_hash_table_insert (self->prefixes, US_TERM_TO_POINTER (us_term_ref (buffer)), blocks);
    }
  while (blocks->len <= n_blocks)
    {
      gsize last = blocks->len - 1;
      guint64 hash = append_bytes (self, g_array_index (blocks, guint64, last),
                                   bytes + last * BLOCK_SIZE, BLOCK_SIZE);

      g_array_append_val (blocks, hash);
    }
  return append_bytes (self, g_array_index (blocks, guint64, n_blocks),
                       bytes + n_blocks * BLOCK_SIZE, size % BLOCK_SIZE);
}

/* Returns: the hash of the bytes that @hash stands for, followed by @size zeros. */
static guint64
append_zeros (guint64 hash, gsize size)
{
  for (guint64 factor = BASE; size > 0; size /= 2, factor = reduce ((Wide)factor * factor))
    if (size % 2 != 0)
      hash = reduce ((Wide)hash * factor);
  return hash;
}

/* Many binaries may be slices of one buffer, or stages of its growth. */
static guint64
hash_bits (UsHasher *self, UsTerm bits)
{
  const guint8 *bytes = us_binary_data (bits);
  const UsBits *view = us_unbox (bits);
  gsize size = us_binary_size (bits);
  gsize start = view->start / 8;
  guint64 hash;

  if (size <= 2 * BLOCK_SIZE)
    hash = append_bytes (self, 0, bytes, size);
  else
    hash = reduce (hash_prefix (self, view->buffer, start + size) + PRIME
                   - append_zeros (hash_prefix (self, view->buffer, start), size));
  return us_hash_mix (us_hash_mix (us_hash_mix (TAG_BITS, view->size), hash),
                      us_bits_get_odd (bits));
}

/* Terms without parts */

static guint64
hash_atom (UsHasher *self, UsTerm atom)
{
  gsize slot = (atom >> 4) % N_CACHED_ATOMS;

  if (self->atoms[slot].atom != atom)
    {
      self->atoms[slot].atom = atom;
      self->atoms[slot].hash = us_hash_mix (
          TAG_ATOM, us_hasher_hash_bytes (self, us_atom_name (atom), us_atom_length (atom)));
    }
  return self->atoms[slot].hash;
}

static guint64
hash_pid (UsHasher *self, UsTerm pid)
{
  return us_hash_mix (us_hash_mix (TAG_PID, hash_atom (self, us_pid_node (pid))),
                      us_pid_number (pid));
}

static guint64
hash_big (UsTerm integer)
{
  const UsBig *big = us_unbox (integer);
  guint64 hash = us_hash_mix (TAG_BIG, big->sign < 0);

  for (guint i = 0; i < us_box_size (integer); i++)
    hash = us_hash_mix (hash, big->limbs[i]);
  return hash;
}

static guint64
hash_float (UsTerm number)
{
  double value = us_float_value (number);
  guint64 word;

  memcpy (&word, &value, sizeof word);
  return us_hash_mix (TAG_FLOAT, word);
}

/* A closure's index is left out: it follows from its name, but for the compiler's way of counting.
 */
static guint64
hash_fun (UsHasher *self, const UsFun *fun)
{
  return us_hash_mix (us_hash_mix (us_hash_mix (TAG_FUN, hash_atom (self, fun->module)),
                                   hash_atom (self, fun->name)),
                      fun->arity);
}

/* Returns: the hash of all that @term is, but for its parts. */
static guint64
hash_top (UsHasher *self, UsTerm term)
{
  switch (us_term_type (term))
    {
    case US_TYPE_INTEGER:
      return us_is_small (term) ? us_hash_mix (TAG_SMALL, us_small_value (term)) : hash_big (term);
    case US_TYPE_FLOAT:
      return hash_float (term);
    case US_TYPE_ATOM:
      return hash_atom (self, term);
    case US_TYPE_REFERENCE:
      return us_hash_mix (
          us_hash_mix (TAG_REFERENCE, hash_pid (self, us_reference (term)->creator)),
          us_reference (term)->serial);
    case US_TYPE_FUN:
      return hash_fun (self, us_fun (term));
    case US_TYPE_PORT:
      return us_hash_mix (TAG_PORT, us_port_number (term));
    case US_TYPE_PID:
      return hash_pid (self, term);
    case US_TYPE_TUPLE:
      return us_hash_mix (TAG_TUPLE, us_tuple_size (term));
    case US_TYPE_NIL:
      return us_hash_mix (TAG_NIL, 0);
    case US_TYPE_BITS:
      return hash_bits (self, term);
    case US_TYPE_MAP:
    case US_TYPE_CONS:
      return 0;
    default:
      return us_hash_mix (TAG_NATIVE_RECORD, us_term_count_children (term));
    }
}

/* Parts */

static gboolean
is_shared (UsTerm term)
{
  return us_is_counted (term) && us_box (term)->refs > 1;
}

/* The parts of a list are its heads, up to a tail that others share, and then that tail. Those of
 * a map are its keys and values, or else its subtrees. Returns: US_NONE after the last. */
static UsTerm
take_part (Visit *visit)
{
  gsize index = visit->next++;

  if (us_is_cons (visit->term))
    {
      UsTerm cell = visit->cell;

      if (index > 0 && (!us_is_cons (cell) || is_shared (cell)))
        return us_term_steal (&visit->cell);
      visit->cell = us_tail (cell);
      return us_head (cell);
    }
  if (us_is_map (visit->term))
    {
      const UsMap *map = us_unbox (visit->term);

      if (index / (map->height > 0 ? 1 : 2) >= us_box_size (visit->term))
        return US_NONE;
      if (map->height > 0)
        return map->pairs[index].value;
      return index % 2 == 0 ? map->pairs[index / 2].key : map->pairs[index / 2].value;
    }
  return index < us_term_count_children (visit->term) ? us_term_get_child (visit->term, index)
                                                      : US_NONE;
}

/* @hash: of the part that was taken last */
static void
add_part (Visit *visit, guint64 hash)
{
  if (us_is_cons (visit->term))
    {
      guint64 value = visit->cell != US_NONE ? us_hash_mix (TAG_CONS, hash) : hash;

      visit->hash = reduce ((Wide)visit->carried * value + visit->hash);
      visit->carried = reduce ((Wide)visit->carried * BASE);
    }
  else if (!us_is_map (visit->term))
    visit->hash = us_hash_mix (visit->hash, hash);
  else if (((const UsMap *)us_unbox (visit->term))->height > 0)
    visit->hash += hash;
  else if (visit->next % 2 != 0)
    visit->carried = hash;
  else
    visit->hash += us_hash_mix (us_hash_mix (TAG_MAP, visit->carried), hash);
}

/* The visit of a term that is remembered has no parts left. */
static Visit
begin_visit (UsHasher *self, UsTerm term)
{
  gboolean is_big = us_is_box (term, US_BOX_BIG);
  gpointer hash;

  if (is_shared (term)
      && g_hash_table_lookup_extended (self->remembered, US_TERM_TO_POINTER (term), NULL, &hash))
    return (Visit){ .term = US_NIL, .work = 1, .hash = GPOINTER_TO_SIZE (hash) };
  return (Visit){ term, term, 0, is_big ? us_box_size (term) : 1, hash_top (self, term), 1 };
}

static void
end_visit (UsHasher *self, Visit *visit)
{
  if (visit->work < MIN_REMEMBERED_WORK || !is_shared (visit->term))
    return;
  g_hash_table_insert (self->remembered, US_TERM_TO_POINTER (us_term_ref (visit->term)),
                       GSIZE_TO_POINTER (visit->hash));
  visit->work = 1;
}

guint64
us_hasher_hash_term (UsHasher *self, UsTerm term)
{
  GArray *outer = self->visits;
  Visit visit;

  if (!us_is_counted (term))
    return term != US_NONE ? hash_top (self, term) : 0;
  for (visit = begin_visit (self, term);;)
    {
      UsTerm part = take_part (&visit);
      Visit *parent;

      if (us_is_counted (part))
        {
          g_array_append_val (outer, visit);
          visit = begin_visit (self, part);
        }
      else if (part != US_NONE)
        {
          add_part (&visit, hash_top (self, part));
          visit.work++;
        }
      else
        {
          end_visit (self, &visit);
          if (outer->len == 0)
            return visit.hash;
          parent = &g_array_index (outer, Visit, --outer->len);
          add_part (parent, visit.hash);
          parent->work += visit.work;
          visit = *parent;
        }
    }
}
