#include "sample.h"
#include "us-compare.h"
#include "us-list.h"
#include "us-number.h"
#include "us-text.h"

static UsTerm
append (UsTerm bits, gint64 value, gsize size)
{
  UsBitsBuilder builder = { 0 };

  g_assert_true (us_bits_builder_add_all (&builder, bits, 1));
  g_assert_true (us_bits_builder_add_integer (&builder, us_small (value), size, 0));
  return us_bits_builder_end (&builder);
}

static void
test_appending_keeps_older_values (GRand *random)
{
  g_auto (UsTerm) start = us_binary_new ("a", 1);
  UsTerm shared = append (start, 1, 3);
  UsTerm first = append (shared, 31, 5);
  UsTerm second = append (shared, 0, 13);

  assert_prints (shared, "<<97,1:3>>");
  assert_prints (first, "<<97,63>>");
  assert_prints (second, "<<97,32,0>>");
}

static void
test_appending_shares_memory (GRand *random)
{
  enum
  {
    N_VERSIONS = 20000
  };
  g_autoptr (GArray) versions = us_term_array_new ();

  us_term_array_add (versions, us_binary_new (NULL, 0));
  for (guint i = 0; i < N_VERSIONS; i++)
    us_term_array_add (versions, append (g_array_index (versions, UsTerm, i), i, 8));
  g_assert_cmpuint (us_term_live_bytes (), <, (gsize)N_VERSIONS * 64);
}

static void
test_integers_read_back (GRand *random)
{
  for (guint i = 0; i < 2000; i++)
    {
      gsize offset = g_rand_int_range (random, 0, 9);
      gsize size = g_rand_int_range (random, 34, 200);
      UsBitsFlags flags = US_BITS_SIGNED | (g_rand_boolean (random) ? US_BITS_LITTLE : 0);
      g_auto (UsTerm) value = us_bsl (us_small ((gint32)g_rand_int (random)), US_SMALL (size - 33));
      UsBitsBuilder builder = { 0 };

      us_bits_builder_add_integer (&builder, US_SMALL (-1), offset, 0);
      us_bits_builder_add_integer (&builder, value, size, flags);

      g_auto (UsTerm) bits = us_bits_builder_end (&builder);
      g_auto (UsTerm) read = us_bits_read_integer (bits, &offset, size, flags);

      g_assert_true (us_equal (read, value));
      g_assert_cmpuint (offset, ==, us_bits_size (bits));
      g_assert_true (us_bits_read_integer (bits, &offset, 1, 0) == US_NONE);
    }
}

static void
test_every_half_float_reads_back (GRand *random)
{
  g_auto (UsTerm) empty = us_binary_new (NULL, 0);

  for (guint half = 0; half <= G_MAXUINT16; half++)
    {
      gsize position = 0;
      g_auto (UsTerm) bits = append (empty, half, 16);
      g_auto (UsTerm) number = us_bits_read_float (bits, &position, 16, 0);
      UsBitsBuilder builder = { 0 };

      g_assert_cmpint (number == US_NONE, ==, (half & 0x7c00) == 0x7c00);
      if (number == US_NONE)
        continue;
      us_bits_builder_add_float (&builder, number, 16, 0);

      g_auto (UsTerm) again = us_bits_builder_end (&builder);

      g_assert_true (us_equal (again, bits));
    }
}

static void
test_size_limit (GRand *random)
{
  g_auto (UsBitsBuilder) builder = { 0 };

  g_assert_false (us_bits_builder_add_integer (&builder, US_SMALL (0), US_MAX_BITS + 1, 0));
  g_assert_true (builder.failure == US_ATOM ("system_limit"));
  g_assert_null (us_bits_builder_extend (&builder, G_MAXSIZE));

  g_auto (UsTerm) list = US_LIST (US_NIL, US_NIL, US_SMALL (1));
  g_auto (UsDeepIter) iter = { .rest = list, .n_visits = US_MAX_DEEP_ELEMENTS };

  g_assert_true (us_is_atom (us_deep_iter_next (&iter)));
  g_assert_true (us_deep_iter_get_fault (&iter) == US_ATOM ("system_limit"));
}

static void
test_chardata (GRand *random)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (UsTerm) good = US_LIST (US_LIST (US_SMALL (0x20ac), US_NIL), us_binary_new ("é", 2));
  g_auto (UsTerm) bad = US_LIST (us_binary_new ("é", 1));

  g_assert_true (us_chardata_append (text, good));
  g_assert_cmpstr (text->str, ==, "€é");
  g_assert_false (us_chardata_append (text, bad));
  g_assert_null (us_string_to_utf8 (good));
}

void
add_bits_tests (void)
{
  add_test ("/bits/appending-keeps-older-values", test_appending_keeps_older_values);
  add_test ("/bits/appending-shares-memory", test_appending_shares_memory);
  add_test ("/bits/integers-read-back", test_integers_read_back);
  add_test ("/bits/every-half-float-reads-back", test_every_half_float_reads_back);
  add_test ("/bits/size-limit", test_size_limit);
  add_test ("/bits/chardata", test_chardata);
}
