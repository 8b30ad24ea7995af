/* Encodings, spans, and the short texts of commands and logs. */
#include "sandbox.h"
#include "us-list.h"
#include "us-node.h"
#include "us-parse.h"
#include "us-print.h"

static void
assert_term (UsTerm term, const char *expected)
{
  g_autofree char *text = us_term_to_string (term);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_encodings (void)
{
  static const char *const files[] = {
    "-module(m).\n-text(\"é\n\").\n",
    "\xef\xbb\xbf-module(m).\r\n-text(\"é\r\n\").\r\n",
    "%% -*- coding: latin-1 -*-\n-module(m).\n-text(\"\xe9\n\").",
    "\n% coding = Latin1\r\n-module(m).\n-text(\"\xe9\n\").",
    "\n\n% coding: latin-1 comes too late\n-module(m).\n-text(\"é\n\").",
  };
  g_autoptr (Sandbox) sandbox = sandbox_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *attributes = NULL;

      sandbox_write ("m.erl", files[i]);
      sandbox_open (sandbox, "m.erl");
      attributes = us_term_to_string (sandbox_require (sandbox, "m")->attributes);
      g_assert_nonnull (strstr (attributes, "{text,[233,10]}"));
    }

  sandbox_write ("m.erl", "-module(m).\n% é caf\xe9\n");
  g_assert_false (sandbox_open (sandbox, "m.erl"));
  assert_error_has (sandbox, "m.erl:2:8: this is not UTF-8");
}

static void
assert_span (const UsForms *forms, UsTerm node, const char *expected)
{
  UsPlace place = us_forms_place (forms, us_node_annotation (node));
  g_autofree char *span = g_strdup_printf ("%u:%u-%u:%u", place.start_line, place.start_column,
                                           place.end_line, place.end_column);

  g_assert_cmpstr (span, ==, expected);
}

static void
test_spans (void)
{
  g_autoptr (UsForms) forms = us_parse_expressions ("'é', (1 + 2) *\n  m:f(\"€\")", "typed", NULL);
  UsTerm product = us_head (us_tail (us_forms_get_tree (forms)));

  assert_span (forms, product, "1:6-2:11");
  assert_span (forms, us_node_part (product, 1), "1:7-1:12");
  assert_span (forms, us_node_part (product, 2), "2:3-2:11");
}

static void
test_terms (void)
{
  static const char *const pairs[][2] = {
    { "{a, [1, -2 | +3.5], \"b\"}.", "{a,[1,-2|3.5],[98]}" },
    { "#{k => <<\"é\"/utf8, 1:4>>, k => <0.7.0>}", "#{k => <0.7.0>}" },
    { "<<\"ab\":16/little, 1.0:32/float, <<1:1>>/bits>>", "<<97,0,98,0,63,128,0,0,1:1>>" },
    { "~\"é\"", "<<195,169>>" },
    { "~S(\\n)", "[92,110]" },
    { "\"\"\"\n  a\n\n   b\n  \"\"\"", "[97,10,10,32,98]" },
    { "2#0.101#e3", "5.0" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_auto (UsTerm) term = us_parse_term (pairs[i][0], "typed", 1, NULL);

      assert_term (term, pairs[i][1]);
    }
}

static void
test_bad_terms (void)
{
  static const char *const pairs[][2] = {
    { "{a, X}", "log:7:5: this is not a plain term" },
    { "<<0:99999999999>>", "log:7:1: this is not a plain term" },
    { "a. b", "log:7:4: nothing may follow the full stop" },
    { "", "log:7:1: syntax error at the end of the text: expected an expression" },
    { "\xff", "log:7:1: this is not UTF-8 text" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_true (us_parse_term (pairs[i][0], "log", 7, &error) == US_NONE);
      g_assert_cmpstr (error->message, ==, pairs[i][1]);
    }
}

static void
test_file_of_terms (void)
{
  static const char text[] = "\xef\xbb\xbf{a,\r\n 1}.\r\n% comment\r\n\r\nb.";
  g_autoptr (GBytes) contents = g_bytes_new_static (text, sizeof text - 1);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (UsTerm) terms = us_parse_terms (contents, "log", lines, NULL);

  assert_term (terms, "[{a,1},b]");
  g_assert_cmpuint (g_array_index (lines, guint32, 1), ==, 5);
}

/* A sample with a few bytes changed is loaded or refused with a place, and nothing worse. */
static void
test_damaged_sources (void)
{
  static const char *const samples[] = { "syntax.erl", "macros.erl", "recent.erl" };
  static const char marks[] = "()[]{}<>.,;:?#-=|\"'$~\\ \nX1";
  g_autoptr (Sandbox) sandbox = sandbox_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < (g_test_thorough () ? 30000U : 300U); round++)
    {
      g_autofree char *path =
          g_build_filename (g_getenv ("UNSEND_SOURCE_DIR"), "tests/erlang/samples",
                            samples[round % G_N_ELEMENTS (samples)], NULL);
      g_autofree char *text = NULL;
      gsize length;

      g_assert_true (g_file_get_contents (path, &text, &length, NULL));
      for (guint i = 0; i < 2; i++)
        text[g_rand_int_range (random, 0, (gint32)length)] =
            marks[g_rand_int_range (random, 0, sizeof marks)];
      sandbox_write ("m.erl", text);
      if (!sandbox_open (sandbox, "m.erl"))
        g_assert_true (g_regex_match_simple ("rl:\\d+:\\d+: ", sandbox->error->message, 0, 0));
    }
}

void
add_text_tests (void)
{
  g_test_add_func ("/texts/encodings", test_encodings);
  g_test_add_func ("/texts/spans", test_spans);
  g_test_add_func ("/texts/terms", test_terms);
  g_test_add_func ("/texts/bad-terms", test_bad_terms);
  g_test_add_func ("/texts/file-of-terms", test_file_of_terms);
  g_test_add_func ("/texts/damaged-sources", test_damaged_sources);
}
