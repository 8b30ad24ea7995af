#pragma once
#include "us-bits.h"

/* Between C's text and Erlang's strings and iodata. */

static inline gboolean
us_is_char (UsTerm term)
{
  return us_is_small_in (term, 0, 0x10ffff) && !us_is_small_in (term, 0xd800, 0xdfff);
}

/* Reads one character, which may be NUL.
 * Returns: its length in bytes, 0 if the bytes end inside it, or -1 if they are not UTF-8. */
int us_utf8_decode (const guint8 *bytes, gsize size, gunichar *c);

/* Like g_utf8_validate_len(), but allows NULs. */
gboolean us_utf8_validate (const guint8 *bytes, gsize size);

/* Returns: the list of the characters of @text, which is valid UTF-8.
 * @length: in bytes, or -1 to stop at a NUL */
UsTerm us_string_new (const char *text, gssize length);

/* Returns: the list of @size bytes. */
UsTerm us_byte_list_new (gconstpointer data, gsize size);

/* Appends a flat list of characters as UTF-8. Returns: FALSE if @string is anything else. */
gboolean us_string_append (GString *out, UsTerm string);

/* Returns: (transfer full): NULL unless @string is a flat list of characters. */
char *us_string_to_utf8 (UsTerm string);

/* Appends unicode:chardata(), a deep list of characters and UTF-8 binaries, as UTF-8.
 * Returns: FALSE if @data is anything else, or more than a binary can hold. */
gboolean us_chardata_append (GString *out, UsTerm data);

/* Returns: the binary, or the atom badarg or system_limit. */
UsTerm us_iodata_to_binary (UsTerm data);

/* The same, but takes bitstrings too. */
UsTerm us_bit_data_to_bits (UsTerm data);

/* Walks the leaves of a deep list: g_auto (UsDeepIter) iter = { data }; It borrows the list. */
typedef struct
{
  UsTerm rest;      /* of the innermost list */
  GArray *outer;    /* the rests of the lists around that one, outermost first; may be NULL */
  gboolean in_tail; /* the last leaf was an improper tail or the whole term, not an element */
  gsize n_visits;
} UsDeepIter;

/* Sharing lets a small list have endless elements. */
#define US_MAX_DEEP_ELEMENTS ((gsize)1 << 30)

/* Returns: (transfer none): the next term that is not a list, or US_NONE at the end. Past
 * US_MAX_DEEP_ELEMENTS it gives an atom, which is no iodata. */
UsTerm us_deep_iter_next (UsDeepIter *self);
void us_deep_iter_clear (UsDeepIter *self);

/* Returns: the reason to raise when the last leaf does not suit: badarg or system_limit. */
UsTerm us_deep_iter_get_fault (const UsDeepIter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsDeepIter, us_deep_iter_clear)
