#include "sample.h"
#include "us-list.h"
#include "us-print.h"
#include "us-text.h"

/* Consumes @term. */
static void
assert_describes (UsTerm term, gsize limit, const char *expected)
{
  g_autofree char *text = us_term_describe (term, limit);

  g_assert_cmpstr (text, ==, expected);
  us_term_unref (term);
}

static void
test_atoms (GRand *random)
{
  assert_prints (
      US_LIST (us_atom ("é@1"), us_atom ("end"), us_atom (""), us_atom ("It's\n"), us_atom ("ω")),
      "[é@1,'end','','It\\'s\\n','\\x{3C9}']");
  assert_describes (us_atom ("ω"), 9, "'ω'");
  assert_prints (us_atom_try ("a\0b", 3), "'a\\000b'");
}

static void
test_text_is_readable (GRand *random)
{
  assert_prints (us_string_new ("hi", -1), "[104,105]");
  assert_describes (us_string_new ("\"é\"\t", -1), 20, "\"\\\"é\\\"\\t\"");
  assert_describes (us_cons (US_SMALL ('a'), US_SMALL ('b')), 20, "[97|98]");
  assert_describes (us_binary_new ("é", 2), 20, "<<\"é\"/utf8>>");
  assert_describes (us_binary_new ("\xe9", 1), 20, "<<\"é\">>");
  assert_describes (us_binary_new ("a\1", 2), 20, "<<97,1>>");
  assert_describes (us_string_new ("éééééé", -1), 4, "\"ééé…");
}

static void
test_limit_cuts_the_text (GRand *random)
{
  for (int i = 0; i < 2000; i++)
    {
      g_auto (UsTerm) term = sample_term (random, 3);
      g_autofree char *whole = us_term_to_string (term);
      g_autoptr (GString) text = g_string_new (NULL);
      glong limit = g_rand_int_range (random, 0, 40);
      gboolean fits = g_utf8_strlen (whole, -1) <= limit;
      g_autofree char *start = g_utf8_substring (whole, 0, MIN (limit, g_utf8_strlen (whole, -1)));
      g_autofree char *expected = g_strconcat (start, fits ? "" : "…", NULL);

      g_assert_cmpint (us_term_print (text, term, US_PRINT_EXACT, limit), ==, fits);
      g_assert_cmpstr (text->str, ==, expected);
    }
}

static gpointer
make_atoms (gpointer data)
{
  UsTerm *atoms = data;

  for (int i = 0; atoms[i] == US_NIL; i++)
    {
      g_autofree char *name = g_strdup_printf ("shared_%d", i);
      g_auto (UsTerm) chars = us_string_new (name, -1);

      atoms[i] = us_atom_try (name, us_list_length (chars));
    }
  return NULL;
}

static void
test_threads_share_atoms (GRand *random)
{
  UsTerm atoms[2][2001] = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (atoms[0]) - 1; i++)
    atoms[0][i] = atoms[1][i] = US_NIL;

  GThread *other = g_thread_new ("atoms", make_atoms, atoms[1]);

  make_atoms (atoms[0]);
  g_thread_join (other);
  g_assert_cmpmem (atoms[0], sizeof atoms[0], atoms[1], sizeof atoms[1]);
  assert_prints (atoms[1][1999], "shared_1999");
}

void
add_print_tests (void)
{
  add_test ("/print/atoms", test_atoms);
  add_test ("/print/text-is-readable", test_text_is_readable);
  add_test ("/print/limit-cuts-the-text", test_limit_cuts_the_text);
  add_test ("/print/threads-share-atoms", test_threads_share_atoms);
}
