#pragma once
#include "us-term.h"

/* Term order and hashing. None of these recurses, or slows down on terms that share subterms. */

/* The order of < and ==, in which 1 equals 1.0. Returns: negative, zero or positive. */
int us_compare (UsTerm a, UsTerm b);

/* The order of map keys and =:=, in which every integer comes before every float. */
int us_compare_exact (UsTerm a, UsTerm b);

/* By their creators, and then as those made them, whatever their ranks are. */
int us_compare_as_made (const UsReference *a, const UsReference *b);

/* =:= */
static inline gboolean
us_equal (UsTerm a, UsTerm b)
{
  return a == b || (us_is_counted (a & b) && us_compare_exact (a, b) == 0);
}

/* The same for terms that are ==, and in every run. */
guint us_hash (UsTerm term);

/* Terms as the keys or values of GLib's containers, with =:= for equality:
 * g_hash_table_new_full (us_pointer_hash, us_pointer_equal, us_pointer_unref, NULL) */
#define US_TERM_TO_POINTER(term) us_untag ((term), 0)
#define US_POINTER_TO_TERM(pointer) ((UsTerm)(pointer))

guint us_pointer_hash (gconstpointer term);
gboolean us_pointer_equal (gconstpointer a, gconstpointer b);
void us_pointer_unref (gpointer term);
