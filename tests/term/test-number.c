#include "sample.h"
#include "us-compare.h"
#include "us-number.h"

#include <math.h>

static void
test_small_boundary (GRand *random)
{
  g_auto (UsTerm) above = us_add (US_SMALL (US_SMALL_MAX), US_SMALL (1));

  g_assert_false (us_is_small (above));
  g_assert_true (us_subtract (above, US_SMALL (1)) == US_SMALL (US_SMALL_MAX));
  g_assert_true (us_negate (above) == US_SMALL (US_SMALL_MIN));
  assert_prints (us_div (US_SMALL (US_SMALL_MIN), US_SMALL (-1)), "2305843009213693952");
  assert_prints (us_integer_new (G_MININT64), "-9223372036854775808");
}

static void
test_integer_limit (GRand *random)
{
  static const struct
  {
    guint release;
    gint64 highest_bit;
  } limits[] = { { 25, 33554367 }, { 28, 4194239 } };

  for (guint i = 0; i < G_N_ELEMENTS (limits); i++)
    {
      us_otp_release = limits[i].release;

      g_auto (UsTerm) largest = us_bsl (US_SMALL (1), us_small (limits[i].highest_bit));

      g_assert_true (us_is_integer (largest));
      g_assert_true (us_add (largest, largest) == US_ATOM ("system_limit"));
      g_assert_true (us_bsl (US_SMALL (1), largest) == US_ATOM ("system_limit"));
    }
}

static void
test_float_text (GRand *random)
{
  static const struct
  {
    double value;
    const char *text;
  } cases[] = {
    { 100, "100.0" },
    { 1000, "1.0e3" },
    { 1200, "1.2e3" },
    { 0.001, "0.001" },
    { 0.0001, "0.0001" },
    { 0.00001, "1.0e-5" },
    { -0.0, "-0.0" },
    { 0.1 + 0.2, "0.30000000000000004" },
    { 0x1p-1074, "5.0e-324" },
    { 0x1p-44, "5.684341886080802e-14" },
    { 0x1p53 - 1, "9007199254740991.0" },
    { 0x1p53, "9.007199254740992e15" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_prints (us_float_new (cases[i].value), cases[i].text);
}

static void
test_floats_read_back (GRand *random)
{
  for (int exponent = -1074; exponent < 1024; exponent++)
    {
      g_auto (UsTerm) number = us_float_new (ldexp (1 + g_rand_double (random), exponent));
      g_autoptr (GString) text = g_string_new (NULL);

      us_float_print (text, us_float_value (number));

      g_auto (UsTerm) copy = us_float_parse (text->str, text->len);

      g_assert_true (us_equal (copy, number));
    }
}

static void
test_zeros (GRand *random)
{
  g_auto (UsTerm) positive = us_float_new (0.0);
  g_auto (UsTerm) negative = us_negate (positive);

  g_assert_true (us_equal (positive, negative));
  us_otp_release = 27;
  g_assert_false (us_equal (positive, negative));
  g_assert_cmpint (us_compare (positive, negative), ==, 0);
}

void
add_number_tests (void)
{
  add_test ("/number/small-boundary", test_small_boundary);
  add_test ("/number/integer-limit", test_integer_limit);
  add_test ("/number/float-text", test_float_text);
  add_test ("/number/floats-read-back", test_floats_read_back);
  add_test ("/number/zeros", test_zeros);
}
