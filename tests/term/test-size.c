/* Terms that would overflow C's stack, or never end if their sharing were written out. */
#include "sample.h"
#include "us-bits.h"
#include "us-compare.h"
#include "us-external.h"
#include "us-list.h"
#include "us-map.h"
#include "us-phash.h"
#include "us-print.h"

#define DEPTH 1000000

static UsTerm
nest (UsTerm term)
{
  for (int i = 0; i < DEPTH; i++)
    if (i % 16 == 0)
      term = us_map_new (1, (UsTerm[]){ US_NIL, term });
    else
      term = i % 2 == 0 ? US_TUPLE (term, US_NIL) : US_LIST (term);
  return term;
}

static void
test_deep (GRand *random)
{
  g_auto (UsTerm) term = nest (US_SMALL (1));
  g_auto (UsTerm) greater = nest (US_SMALL (2));
  g_auto (UsTerm) binary = us_term_to_binary (term, 0, 0);
  g_auto (UsTerm) copy =
      us_term_from_binary (us_binary_data (binary), us_binary_size (binary), NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  guint32 hash;

  g_assert_cmpint (us_compare (term, greater), <, 0);
  g_assert_true (us_equal (term, copy));
  g_assert_cmpuint (us_hash (term), ==, us_hash (copy));
  g_assert_true (us_phash2 (term, &hash));
  g_assert_true (us_term_print (text, term, US_PRINT_READABLE, US_PRINT_MAX));
}

static UsTerm
double_up (UsTerm term)
{
  for (int i = 0; i < 200; i++)
    term = i % 2 == 0 ? US_TUPLE (us_term_ref (term), term) : us_cons (us_term_ref (term), term);
  return term;
}

/* Two large maps share the node that holds @term, whose own count stays at one. */
static UsTerm
double_up_in_maps (UsTerm term)
{
  for (int i = 0; i < 100; i++)
    {
      UsTerm entries[80];

      for (guint j = 0; j < G_N_ELEMENTS (entries); j++)
        entries[j] = j == 1 ? term : us_small (j);

      UsTerm map = us_map_new (G_N_ELEMENTS (entries) / 2, entries);

      term = US_TUPLE (map, us_map_put (map, US_NIL, US_NIL));
    }
  return term;
}

static void
assert_sharing_is_quick (UsTerm (*share) (UsTerm))
{
  g_auto (UsTerm) term = US_TUPLE (share (US_SMALL (1)), US_SMALL (1));
  g_auto (UsTerm) equal = US_TUPLE (share (us_float_new (1)), US_SMALL (1));
  g_auto (UsTerm) greater = US_TUPLE (share (US_SMALL (1)), US_SMALL (2));
  g_autofree char *text = us_term_describe (term, 1000);

  g_assert_cmpint (us_compare (term, equal), ==, 0);
  g_assert_cmpint (us_compare_exact (term, equal), <, 0);
  g_assert_cmpint (us_compare_exact (term, greater), <, 0);
  g_assert_cmpuint (us_hash (term), ==, us_hash (equal));
  g_assert_cmpint (g_utf8_strlen (text, -1), ==, 1001);
}

static void
test_shared (GRand *random)
{
  assert_sharing_is_quick (double_up);
  assert_sharing_is_quick (double_up_in_maps);
}

void
add_size_tests (void)
{
  add_test ("/size/deep", test_deep);
  add_test ("/size/shared", test_shared);
}
