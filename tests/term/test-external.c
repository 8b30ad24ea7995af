#include "sample.h"
#include "us-bits.h"
#include "us-compare.h"
#include "us-external.h"

static UsTerm
encode_somehow (GRand *random, UsTerm term)
{
  return us_term_to_binary (term, g_rand_int_range (random, 0, 4),
                            g_rand_int_range (random, 0, 16) / 15);
}

static void
test_terms_read_back (GRand *random)
{
  for (guint i = 0; i < 2000; i++)
    {
      g_auto (UsTerm) term = sample_term (random, 4);
      g_auto (UsTerm) binary = encode_somehow (random, term);
      UsDecoding decoding = { 0 };
      g_auto (UsTerm) copy =
          us_term_from_binary (us_binary_data (binary), us_binary_size (binary), &decoding);

      g_assert_true (us_equal (copy, term));
      g_assert_cmpuint (decoding.used, ==, us_binary_size (binary));
      g_assert_true (us_term_from_binary (us_binary_data (binary), decoding.used - 1, NULL)
                     == US_NONE);
    }
}

/* Whatever damaged bytes give must be a sound term. */
static void
test_damaged_bytes (GRand *random)
{
  guint n_refused = 0;

  for (guint i = 0; i < (g_test_slow () ? 2000000 : 10000); i++)
    {
      g_auto (UsTerm) term = sample_term (random, 4);
      g_auto (UsTerm) binary = encode_somehow (random, term);
      gint32 size = (gint32)us_binary_size (binary);
      g_autofree guint8 *bytes = g_memdup2 (us_binary_data (binary), size);

      bytes[g_rand_int_range (random, 1, size)] =
          g_rand_boolean (random) ? g_rand_int (random) : (guint)g_rand_int_range (random, 70, 121);

      g_auto (UsTerm) damaged = us_term_from_binary (bytes, size, NULL);

      n_refused += damaged == US_NONE;
      if (damaged == US_NONE)
        continue;

      g_auto (UsTerm) again = us_term_to_binary (damaged, 0, 0);
      g_auto (UsTerm) copy =
          us_term_from_binary (us_binary_data (again), us_binary_size (again), NULL);

      g_assert_true (us_equal (copy, damaged));
    }
  g_assert_cmpuint (n_refused, >, 1000);
}

static void
test_safe_makes_no_atom (GRand *random)
{
  static const char bytes[] = "\x83\x77\x06unseen";
  UsDecoding decoding = { .safe = TRUE };

  g_assert_true (us_term_from_binary (bytes, sizeof bytes, &decoding) == US_NONE);
  g_assert_true (us_atom_find ("unseen", 6) == US_NONE);
  assert_prints (us_term_from_binary (bytes, sizeof bytes, NULL), "unseen");
}

void
add_external_tests (void)
{
  add_test ("/external/terms-read-back", test_terms_read_back);
  add_test ("/external/damaged-bytes", test_damaged_bytes);
  add_test ("/external/safe-makes-no-atom", test_safe_makes_no_atom);
}
