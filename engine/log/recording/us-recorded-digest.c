#include "us-recorded-digest.h"

#include "us-compare.h"
#include "us-opaque.h"
#include "us-phash.h"
#include "us-walk.h"

#include <zlib.h>

/* As in unsend_digest.erl. */
#define SEED_TUPLE 0x1b873593U
#define SEED_LIST 0x2c9277b5U
#define SEED_END 0x3c6ef372U
#define SEED_MAP 0x4cf5ad43U
#define SEED_BITS 0x5bd1e995U
#define SEED_PID 0x6a09e667U
#define SEED_FUN 0x7feb352dU
#define SEED_FRAME 0x846ca68bU
#define SEED_RECORD 0x8f1bbcdcU
#define SEED_OPAQUE 0x9e3779b9U
#define SEED_TARGET 0xa54ff53aU
#define PHASH2_MASK 0x7ffffffU

/* A term that took this much work is remembered: it may be shared by any number of messages. */
#define LARGE_WORK 256
#define BYTES_PER_WORK 16

/* A tuple, list, map or native record whose children are being hashed. */
typedef struct
{
  UsTerm term;
  UsTerm rest; /* of a list; US_NONE once its end is reached */
  gsize n_done;
  guint64 work_before;
  guint32 hash;
  guint32 total; /* of a map's pairs */
} Container;

struct _UsDigester
{
  GHashTable *originals;
  GHashTable *large; /* a term, by its address: its hash */
  GArray *open;      /* of Container */
  guint64 work;
  gboolean drops_bare_frames;
};

UsDigester *
us_digester_new (GHashTable *originals)
{
  UsDigester *self = g_new0 (UsDigester, 1);

  self->originals = originals;
  self->large = g_hash_table_new_full (NULL, NULL, us_pointer_unref, NULL);
  self->open = g_array_new (FALSE, FALSE, sizeof (Container));
  return self;
}

void
us_digester_free (UsDigester *self)
{
  g_hash_table_unref (self->large);
  g_array_unref (self->open);
  g_free (self);
}

static guint32
mix (guint32 hash, guint32 part)
{
  guint32 product = (hash + part) * 0x45d9f3bU;

  return product ^ (product >> 15);
}

guint32
us_digest_remove_target (guint32 digest, guint32 target)
{
  return digest ^ mix (SEED_TARGET, target);
}

static guint32
phash2 (UsTerm term)
{
  guint32 hash = 0;

  us_phash2 (term, &hash);
  return hash & PHASH2_MASK;
}

static UsTerm
get_original (UsDigester *self, UsTerm ours)
{
  gpointer original = g_hash_table_lookup (self->originals, US_TERM_TO_POINTER (ours));

  return original != NULL ? US_POINTER_TO_TERM (original) : ours;
}

/* The BEAM hashes only the lowest word. */
static guint32
hash_reference (UsTerm recorded)
{
  g_auto (UsTerm) word = us_reference_new (us_pid_new (US_ATOM ("nonode@nohost"), 0),
                                           (guint32)us_reference (recorded)->serial);

  return phash2 (word);
}

static guint32
hash_fun (const UsFun *fun)
{
  guint32 hash = mix (SEED_FUN, fun->arity);

  if (fun->code != NULL || fun->module == US_ATOM ("erlang"))
    return hash;
  return mix (mix (hash, phash2 (fun->module)), phash2 (fun->name));
}

static void
remember_if_large (UsDigester *self, UsTerm term, guint64 work_before, guint32 hash)
{
  if (self->work - work_before < LARGE_WORK || self->drops_bare_frames)
    return;
  g_hash_table_insert (self->large, US_TERM_TO_POINTER (us_term_ref (term)),
                       GUINT_TO_POINTER (hash));
  self->work = work_before + 1;
}

static guint32
hash_bits (UsDigester *self, UsTerm bits)
{
  guint64 work_before = self->work;
  guint32 hash = mix (mix (SEED_BITS, us_bits_size (bits)),
                      crc32_z (0, us_binary_data (bits), us_binary_size (bits))
                          ^ (us_is_binary (bits) ? 0 : us_bits_get_odd (bits)));

  self->work += us_binary_size (bits) / BYTES_PER_WORK;
  remember_if_large (self, bits, work_before, hash);
  return hash;
}

static gboolean
recall (UsDigester *self, UsTerm term, guint32 *hash)
{
  gpointer found;

  if (g_hash_table_size (self->large) == 0 || self->drops_bare_frames
      || !g_hash_table_lookup_extended (self->large, US_TERM_TO_POINTER (term), NULL, &found))
    return FALSE;
  *hash = GPOINTER_TO_UINT (found);
  return TRUE;
}

/* Returns: FALSE if @term's children have to be hashed first. */
static gboolean
hash_at_once (UsDigester *self, UsTerm term, guint32 *hash)
{
  if (us_is_small_in (term, 0, G_MAXUINT32))
    *hash = us_small_value (term);
  else if (us_is_atom (term) || us_is_number (term) || us_is_port (term))
    *hash = phash2 (term);
  else if (us_is_pid (term))
    *hash = mix (SEED_PID, us_pid_number (get_original (self, term)));
  else if (us_is_reference (term))
    *hash = hash_reference (get_original (self, term));
  else if (us_is_fun (term))
    *hash = hash_fun (us_fun (term));
  else if (recall (self, term, hash))
    return TRUE;
  else if (us_is_bits (term))
    *hash = hash_bits (self, term);
  else if (us_is_closure_token (term))
    *hash = mix (SEED_FUN, us_small_value (us_tuple_get (term, 2)));
  else if (us_is_compiled_pattern (term))
    *hash = mix (SEED_OPAQUE, phash2 (us_tuple_get (term, 0)));
  else if (us_is_located_frame (term) || (self->drops_bare_frames && us_looks_like_frame (term)))
    *hash = mix (SEED_FRAME, phash2 (us_tuple_get (term, 0)));
  else
    return FALSE;
  return TRUE;
}

static void
open_container (UsDigester *self, UsTerm term)
{
  guint32 seed = us_is_tuple (term)  ? SEED_TUPLE
                 : us_is_list (term) ? SEED_LIST
                 : us_is_map (term)  ? SEED_MAP
                                     : SEED_RECORD;
  Container container = { term, term, .work_before = self->work, .hash = seed };

  g_array_append_val (self->open, container);
}

static UsTerm
next_item (UsDigester *self, Container *list)
{
  UsTerm rest = list->rest;

  if (rest == US_NONE)
    return US_NONE;
  if (self->drops_bare_frames || us_is_stack_trace (rest))
    rest = us_drop_frames (rest);
  list->rest = us_is_cons (rest) ? us_tail (rest) : US_NONE;
  if (us_is_cons (rest))
    return us_head (rest);
  return rest == US_NIL ? us_small (SEED_END) : rest;
}

/* Returns: US_NONE after the last. */
static UsTerm
next_child (UsDigester *self, Container *container)
{
  if (us_is_list (container->term))
    return next_item (self, container);
  return container->n_done < us_term_count_children (container->term)
             ? us_term_get_child (container->term, container->n_done)
             : US_NONE;
}

/* A map's pairs are added up, since the BEAM keeps them in another order. */
static void
add_child (Container *container, guint32 hash)
{
  container->hash = mix (container->hash, hash);
  if (++container->n_done % 2 == 0 && us_is_map (container->term))
    {
      container->total += container->hash;
      container->hash = SEED_MAP;
    }
}

static Container *
get_innermost (UsDigester *self)
{
  return &g_array_index (self->open, Container, self->open->len - 1);
}

static guint32
close_container (UsDigester *self)
{
  const Container *container = get_innermost (self);
  guint32 hash = us_is_map (container->term) ? mix (SEED_MAP, container->total) : container->hash;

  remember_if_large (self, container->term, container->work_before, hash);
  g_array_set_size (self->open, self->open->len - 1);
  return hash;
}

guint32
us_digester_hash (UsDigester *self, UsTerm term)
{
  for (;; term = next_child (self, get_innermost (self)))
    {
      guint32 hash = 0;

      self->work++;
      if (term == US_NONE)
        hash = close_container (self);
      else if (!hash_at_once (self, term, &hash))
        {
          open_container (self, term);
          continue;
        }
      if (self->open->len == 0)
        return hash;
      add_child (get_innermost (self), hash);
    }
}

/* Where the BEAM has a stack trace with places, Unsend may have one with none, as for a failed call
 * to the outside. By itself that looks like data. */
gboolean
us_digester_check (UsDigester *self, UsTerm term, guint32 digest)
{
  gboolean fits = us_digester_hash (self, term) == digest;

  self->drops_bare_frames = TRUE;
  fits = fits || us_digester_hash (self, term) == digest;
  self->drops_bare_frames = FALSE;
  return fits;
}
