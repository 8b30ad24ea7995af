/* What the editor writes back, for each way in which a file can be saved. */
#include "us-text-file.h"

#include <gio/gio.h>

typedef struct
{
  const char *before, *shown, *typed, *after; /* @after is NULL if saving must fail */
} Case;

static const Case cases[] = {
  { "", "", "é\n", "é\n" },
  { "a\nb", "a\nb", "\n", "a\nb\n" },
  { "a\r\n", "a\n", "b\npasted\r\n", "a\r\nb\r\npasted\r\n" },
  { "\357\273\277é\r\n", "é\n", "b\n", "\357\273\277é\r\nb\r\n" },
  { "\357\273\277a\r\nb\n", "a\r\nb\n", "c\n", "\357\273\277a\r\nb\nc\n" },
  { "% coding: latin-1\n", "% coding: latin-1\n", "é", "% coding: latin-1\n\351" },
  { "% coding: latin-1\r\n\351\n", "% coding: latin-1\r\né\n", "", "% coding: latin-1\r\n\351\n" },
  { "% coding: latin-1\n", "% coding: latin-1\n", "€", NULL },
};

static void
check_case (const Case *self, const char *path)
{
  UsTextFile file = { 0 };
  g_autofree char *edited = g_strconcat (self->shown, self->typed, NULL);
  g_autofree char *shown = NULL;
  g_autofree char *written = NULL;

  g_assert_true (g_file_set_contents (path, self->before, -1, NULL));
  shown = us_text_file_load (&file, path, NULL);
  g_assert_cmpstr (shown, ==, self->shown);
  g_assert_cmpint (us_text_file_save (&file, edited, FALSE, NULL), ==, self->after != NULL);
  g_assert_true (g_file_get_contents (path, &written, NULL, NULL));
  g_assert_cmpstr (written, ==, self->after != NULL ? self->after : self->before);
  us_text_file_clear (&file);
}

static void
test_form_is_kept (void)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "p.erl", NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    check_case (&cases[i], path);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/text-file/form-is-kept", test_form_is_kept);
  return g_test_run ();
}
