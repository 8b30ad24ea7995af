#include "rig.h"

#include "us-parse.h"
#include "us-print.h"

#include <glib/gstdio.h>

static const UsBif effects[] = { { "test", "ask", 1, .effect = "ask" } };

void
rig_init (Rig *self, const char *path)
{
  const char *paths[] = { path, NULL };
  UsLoaderOptions options = { paths, .otp_root = g_getenv ("UNSEND_TEST_OTP") };
  g_autoptr (GError) error = NULL;

  *self = (Rig){ us_term_live_bytes (), NULL, us_code_new () };
  us_code_add_bifs (self->code, effects, G_N_ELEMENTS (effects));
  us_code_intercept (self->code, us_atom ("math"), us_atom ("pi"), 0, effects[0].effect);
  self->loader = us_loader_new (self->code, &options, &error);
  g_assert_no_error (error);
  us_loader_load_named (self->loader, &error);
  g_assert_no_error (error);
}

void
rig_init_with_source (Rig *self, const char *functions)
{
  g_autofree char *folder = g_dir_make_tmp ("unsend-vm-XXXXXX", NULL);
  g_autofree char *text = g_strconcat ("-module(m). -compile(export_all).\n", functions, NULL);
  char *path = g_build_filename (folder, "m.erl", NULL);

  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  rig_init (self, path);
  self->path = path;
}

void
rig_clear (Rig *self)
{
  us_loader_free (self->loader);
  us_code_free (self->code);
  g_assert_cmpuint (us_term_live_bytes (), ==, self->live_bytes);
  if (self->path != NULL)
    {
      g_autofree char *folder = g_path_get_dirname (self->path);

      g_assert_no_errno (g_remove (self->path));
      g_assert_no_errno (g_rmdir (folder));
      g_free (self->path);
    }
}

UsMachine *
rig_start (Rig *self, const char *module)
{
  return us_machine_new_mfa (self->code, us_pid_new (us_atom ("nonode@nohost"), 0),
                             us_atom (module), us_atom ("main"), US_NIL);
}

const UsStop *
rig_run (Rig *self, UsMachine *machine, guint64 step_limit)
{
  for (;;)
    {
      const UsStop *stop = us_machine_run (machine, step_limit);
      g_autoptr (GError) error = NULL;

      if (stop->status == US_MACHINE_LOAD)
        {
          if (us_loader_load (self->loader, stop->module, &error) == US_LOAD_MISSING)
            us_code_set_missing (self->code, stop->module);
          g_assert_no_error (error);
        }
      else if (stop->status != US_MACHINE_LIMIT || us_machine_get_steps (machine) >= step_limit)
        return stop;
    }
}

char *
rig_finish (Rig *self, UsMachine *machine)
{
  const UsStop *stop = rig_run (self, machine, G_MAXUINT64);

  g_assert_cmpint (stop->status, ==, US_MACHINE_FINISHED);
  return us_term_to_string (stop->value);
}

UsTerm
parse_term (const char *text)
{
  g_autoptr (GError) error = NULL;
  UsTerm term = us_parse_term (text, "test", 1, &error);

  g_assert_no_error (error);
  return term;
}

void
assert_term (UsTerm term, const char *expected)
{
  g_autofree char *text = us_term_describe (term, US_PRINT_MAX);

  g_assert_cmpstr (text, ==, expected);
  us_term_unref (term);
}
