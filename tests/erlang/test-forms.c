/* Compares the forms that a parse transform is given with those of OTP's own preprocessor. */
#include "sandbox.h"
#include "us-compare.h"
#include "us-error.h"
#include "us-external.h"
#include "us-list.h"
#include "us-node.h"
#include "us-print.h"

#include <glob.h>
#include <unistd.h>

/* OTP flattens a union of types that ends in another, which socket has. */
#define KNOWN_TO_DIFFER "/socket\\.erl$"

static UsTerm
capture_forms (UsTerm module, UsTerm function, UsTerm arguments, gpointer forms, GError **error)
{
  if (function == US_ATOM ("parse_transform"))
    us_term_replace (forms, us_term_ref (us_head (arguments)));
  g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED, "captured");
  return US_NONE;
}

static gboolean
is_position (UsTerm term)
{
  return us_is_tuple_of (term, 2) && us_is_small (us_tuple_get (term, 0))
         && us_is_small (us_tuple_get (term, 1));
}

/* OTP gives no thought to the places of the nodes that it makes up. */
static gboolean
is_made_up (UsTerm node)
{
  return (US_IS_NODE (node, "var", 1) && us_node_part (node, 0) == US_ATOM ("_"))
         || US_IS_NODE (node, "zip", 1) || us_is_small (us_node_annotation (node));
}

/* Returns: the smallest node of @theirs that differs, or US_NONE. */
static UsTerm
find_difference (UsTerm ours, UsTerm theirs, gboolean strict)
{
  UsTerm difference = US_NONE;

  for (; us_is_cons (ours) && us_is_cons (theirs) && difference == US_NONE;
       ours = us_tail (ours), theirs = us_tail (theirs))
    difference = find_difference (us_head (ours), us_head (theirs), strict);
  if (difference != US_NONE || us_equal (ours, theirs))
    return difference;
  if (!us_is_tuple (ours) || !us_is_tuple_of (theirs, us_tuple_size (ours)))
    return theirs;

  for (guint i = 0; i < us_tuple_size (ours) && difference == US_NONE; i++)
    {
      UsTerm part = us_tuple_get (ours, i);
      UsTerm their_part = us_tuple_get (theirs, i);

      if (i != 1 || !is_position (part))
        difference = find_difference (part, their_part, strict);
      else if (!is_made_up (theirs)
               && (strict ? !us_equal (part, their_part)
                          : !is_position (their_part)
                                || us_tuple_get (part, 0) != us_tuple_get (their_part, 0)))
        difference = theirs;
    }
  return difference == US_NONE || us_is_tuple (difference) ? difference : theirs;
}

/* The two differ in where they put -file attributes, and Unsend reads no documentation files. */
static gboolean
is_code (UsTerm form, gboolean with_documentation)
{
  UsTerm name = US_IS_NODE (form, "attribute", 2) ? us_node_part (form, 0) : US_NONE;

  if (name == US_ATOM ("doc") || name == US_ATOM ("moduledoc"))
    return with_documentation;
  return name != US_ATOM ("file") && !us_is_tuple_of (form, 2);
}

static UsTerm
skip_to_code (UsTerm forms, gboolean with_documentation)
{
  while (forms != US_NIL && !is_code (us_head (forms), with_documentation))
    forms = us_tail (forms);
  return forms;
}

static void
compare_forms (const char *source, UsTerm ours, UsTerm theirs, gboolean strict)
{
  for (;; ours = us_tail (ours), theirs = us_tail (theirs))
    {
      UsTerm difference;

      ours = skip_to_code (ours, strict);
      theirs = skip_to_code (theirs, strict);
      if (ours == US_NIL || theirs == US_NIL)
        break;
      difference = find_difference (us_head (ours), us_head (theirs), strict);
      if (difference != US_NONE)
        {
          g_autofree char *expected = us_term_describe (difference, 300);

          g_test_fail ();
          g_test_message ("%s: expected %s", source, expected);
          return;
        }
    }
  g_assert_true (ours == theirs);
}

/* Returns: FALSE if OTP itself cannot read the file, as when a header is missing. */
static gboolean
compare_file (Sandbox *sandbox, const char *wrapper, const char *source, gboolean strict)
{
  g_autofree char *forms_path = g_strconcat (wrapper, ".forms", NULL);
  g_autofree char *bytes = NULL;
  g_auto (UsTerm) ours = US_NONE;
  g_auto (UsTerm) theirs = US_NONE;
  gsize size;

  if (!g_file_get_contents (forms_path, &bytes, &size, NULL)
      || g_regex_match_simple (KNOWN_TO_DIFFER, source, 0, 0))
    return FALSE;
  theirs = us_term_from_binary (bytes, size, NULL);
  sandbox->call = capture_forms;
  sandbox->call_data = &ours;
  g_assert_false (sandbox_open (sandbox, wrapper));
  assert_error_has (sandbox, "captured");
  compare_forms (source, ours, theirs, strict);
  return TRUE;
}

/* @pattern: its braces and wildcards are expanded */
static GStrv
find_files (const char *folder, const char *pattern)
{
  g_autofree char *full = g_build_filename (folder, pattern, NULL);
  glob_t matches;
  GStrv paths;

  g_assert_cmpint (glob (full, GLOB_BRACE, NULL, &matches), ==, 0);
  paths = g_strdupv (matches.gl_pathv);
  globfree (&matches);
  return paths;
}

static GStrv
find_in_otp (Sandbox *sandbox, const char *pattern)
{
  g_assert_true (sandbox_open (sandbox, "."));
  return find_files (us_loader_get_otp_root (sandbox->loader), pattern);
}

/* @strict: columns and documentation count too. Returns: how many of @sources were compared. */
static guint
compare_files (Sandbox *sandbox, GStrv sources, gboolean strict)
{
  g_auto (GStrv) include_dirs = find_in_otp (sandbox, "lib/{{kernel,stdlib}-*/src,*/include}");
  g_autoptr (GPtrArray) wrappers = g_ptr_array_new_with_free_func (g_free);
  guint n_compared = 0;

  sandbox_write ("include/.keep", "");
  for (guint i = 0; include_dirs[i] != NULL; i++)
    {
      g_autofree char *link = g_strdup_printf ("include/%03u", i);

      g_assert_cmpint (symlink (include_dirs[i], link), ==, 0);
    }
  for (guint i = 0; sources[i] != NULL; i++)
    {
      g_autofree char *text = g_strdup_printf (
          "-include(\"%s\").\n-compile({parse_transform, capture}).\n", sources[i]);

      g_ptr_array_add (wrappers, g_strdup_printf ("wrappers/%u/wrapper.erl", i));
      sandbox_write (g_ptr_array_index (wrappers, i), text);
    }
  g_free (sandbox_run_escript ("epp-forms.escript", wrappers));

  sandbox->options.include_dirs = (const char *const *)include_dirs;
  for (guint i = 0; sources[i] != NULL; i++)
    n_compared += compare_file (sandbox, g_ptr_array_index (wrappers, i), sources[i], strict);
  sandbox->options.include_dirs = NULL;
  return n_compared;
}

static void
test_samples (void)
{
  g_autoptr (Sandbox) sandbox = sandbox_new ();
  g_auto (GStrv) samples = NULL;

  g_assert_true (sandbox_open (sandbox, "."));
  samples = find_files (g_getenv ("UNSEND_SOURCE_DIR"),
                        us_otp_release >= 29   ? "tests/erlang/samples/*.erl"
                        : us_otp_release == 28 ? "tests/erlang/samples/{syntax,macros,recent}.erl"
                                               : "tests/erlang/samples/{syntax,macros}.erl");
  g_assert_cmpuint (compare_files (sandbox, samples, TRUE), ==, g_strv_length (samples));
}

static void
test_otp_sources (void)
{
  g_autoptr (Sandbox) sandbox = sandbox_new ();
  g_auto (GStrv) sources = find_in_otp (
      sandbox, g_test_thorough () ? "lib/*/src/{,*/}*.erl"
                                  : "lib/*/src/{gen_server,base64,eunit_lib,logger_formatter}.erl");
  guint n_compared = compare_files (sandbox, sources, FALSE);

  g_test_message ("compared %u of %u files", n_compared, g_strv_length (sources));
  g_assert_cmpuint (n_compared, >, g_strv_length (sources) / 2);
}

void
add_form_tests (void)
{
  g_test_add_func ("/forms/samples", test_samples);
  g_test_add_func ("/forms/otp-sources", test_otp_sources);
}
