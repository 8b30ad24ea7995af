/* Feeds each target the files in inputs/TARGET: its seeds, and all that once made it fail. */
#include "targets.h"
#include "us-term.h"

#include <glib/gstdio.h>

static void
test_target (gconstpointer data)
{
  const FuzzTarget *target = data;
  g_autofree char *folder = g_build_filename (g_getenv ("UNSEND_SOURCE_DIR"), "tests", "fuzz",
                                              "inputs", target->name, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  g_assert_nonnull (dir);
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *input = NULL;
      gsize live_bytes = us_term_live_bytes ();
      gsize size;

      g_test_message ("%s", name);
      g_assert_true (g_file_get_contents (path, &input, &size, NULL));
      target->feed (input, size);
      fuzz_empty_folder (".");
      g_assert_cmpuint (us_term_live_bytes (), ==, live_bytes);
    }
}

int
main (int argc, char **argv)
{
  g_autofree char *scratch = g_dir_make_tmp ("unsend-fuzz-XXXXXX", NULL);
  int status;

  g_test_init (&argc, &argv, NULL);
  g_assert_no_errno (g_chdir (scratch));
  for (const FuzzTarget *target = fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *test = g_strconcat ("/fuzz/", target->name, NULL);

      g_test_add_data_func (test, target, test_target);
    }
  status = g_test_run ();
  g_rmdir (scratch);
  return status;
}
