#include "sample.h"
#include "us-bits.h"
#include "us-list.h"
#include "us-map.h"
#include "us-number.h"
#include "us-print.h"
#include "us-text.h"

static UsTerm
sample_leaf (GRand *random)
{
  gint32 number = g_rand_int_range (random, -2, 3);
  UsTerm pid = us_pid_new (US_ATOM ("a@b"), number & 3);
  g_auto (UsTerm) bytes = us_binary_new ("\xff\x01 text", 7);

  switch (g_rand_int_range (random, 0, 10))
    {
    case 0:
      return us_small (number);
    case 1:
      return us_float_new (number / 2.0);
    case 2:
      return us_bsl (us_small (number), US_SMALL (70));
    case 3:
      return us_float_new (number * 0x1p70);
    case 4:
      return us_atom (number > 0 ? "é" : "ωmega");
    case 5:
      return number > 0 ? pid : us_port_new (US_ATOM ("nonode@nohost"), -number);
    case 6:
      return us_reference_new (pid, (guint64)number);
    case 7:
      return us_external_fun_new (US_ATOM ("m"), US_ATOM ("f"), number & 1);
    case 8:
      return us_bits_slice (bytes, number & 3, g_rand_int_range (random, 0, 50));
    default:
      return us_string_new ("text", number + 2);
    }
}

UsTerm
sample_term (GRand *random, guint depth)
{
  UsTerm children[4];
  guint n_pairs = g_rand_int_range (random, 0, 3);

  if (depth == 0 || g_rand_boolean (random))
    return sample_leaf (random);
  for (guint i = 0; i < 2 * n_pairs; i++)
    children[i] = sample_term (random, depth - 1);
  if (g_rand_boolean (random))
    return g_rand_boolean (random) ? us_tuple_new (2 * n_pairs, children)
                                   : us_map_new (n_pairs, children);
  return n_pairs == 1 ? us_cons (children[0], children[1])
                      : us_list_new (2 * (gsize)n_pairs, children);
}

void
assert_prints (UsTerm term, const char *expected)
{
  g_autofree char *text = us_term_to_string (term);

  g_assert_cmpstr (text, ==, expected);
  us_term_unref (term);
}
