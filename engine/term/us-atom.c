/* The table of atoms. Entries never move or change, so only adding and finding take the lock. */
#include "us-term.h"

#include <string.h>

/* Room for the names of our own after a program has filled the table. */
#define SPARE_ATOMS (1U << 18)

typedef struct
{
  const char *name;
  gsize length;
  guint32 hash;
  UsTerm term;
} Atom;

G_LOCK_DEFINE_STATIC (atoms);
static GHashTable *atoms_by_name;
static const Atom *atoms[US_MAX_ATOMS + SPARE_ATOMS];
static guint n_atoms;

/* Weinberger's hash, in which a Latin-1 character counts as one byte. */
static guint32
hash_name (const char *name, gsize length)
{
  guint32 hash = 0;

  for (gsize i = 0; i < length; i++)
    {
      guint8 byte = name[i];

      if ((byte & 0xfe) == 0xc2 && i + 1 < length)
        byte = byte << 6 | (name[++i] & 0x3f);
      hash = (hash << 4) + byte;
      hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
  return hash;
}

static guint
atom_hash (gconstpointer data)
{
  const Atom *atom = data;
  guint hash = 0;

  for (gsize i = 0; i < atom->length; i++)
    hash = hash * 131 + (guint8)atom->name[i];
  return hash;
}

static gboolean
atom_equal (gconstpointer first, gconstpointer second)
{
  const Atom *a = first;
  const Atom *b = second;

  return a->length == b->length && memcmp (a->name, b->name, a->length) == 0;
}

static UsTerm
add_atom (const char *name, gsize length)
{
  Atom *atom = g_malloc0 (sizeof (Atom) + length + 1);

  atom->name = memcpy (atom + 1, name, length);
  atom->length = length;
  atom->hash = hash_name (name, length);
  atom->term = (UsTerm)n_atoms << 4 | US_TAG_ATOM;
  atoms[n_atoms++] = atom;
  g_hash_table_add (atoms_by_name, atom);
  return atom->term;
}

__attribute__ ((constructor)) static void
add_booleans (void)
{
  atoms_by_name = g_hash_table_new (atom_hash, atom_equal);
  add_atom ("false", strlen ("false"));
  add_atom ("true", strlen ("true"));
}

/* Adds a missing atom if there are fewer than @limit. */
static UsTerm
intern (const char *name, gsize length, guint limit)
{
  Atom key = { length > 0 ? name : "", length };
  UsTerm term = US_NONE;

  G_LOCK (atoms);

  const Atom *found = g_hash_table_lookup (atoms_by_name, &key);

  if (found != NULL)
    term = found->term;
  else if (n_atoms < limit)
    term = add_atom (key.name, length);
  G_UNLOCK (atoms);
  return term;
}

UsTerm
us_atom (const char *name)
{
  UsTerm atom = intern (name, strlen (name), G_N_ELEMENTS (atoms));

  g_assert (atom != US_NONE);
  return atom;
}

UsTerm
us_atom_try (const char *name, gsize length)
{
  gsize n_chars = 0;

  for (gsize i = 0; i < length; i++)
    n_chars += (name[i] & 0xc0) != 0x80;
  return n_chars > US_MAX_ATOM_CHARS ? US_NONE : intern (name, length, US_MAX_ATOMS);
}

UsTerm
us_atom_find (const char *name, gsize length)
{
  return intern (name, length, 0);
}

const char *
us_atom_name (UsTerm atom)
{
  return atoms[atom >> 4]->name;
}

gsize
us_atom_length (UsTerm atom)
{
  return atoms[atom >> 4]->length;
}

guint32
us_atom_hash (UsTerm atom)
{
  return atoms[atom >> 4]->hash;
}
