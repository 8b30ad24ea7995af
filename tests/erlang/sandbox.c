#include "sandbox.h"
#include "us-world.h"

#include <glib/gstdio.h>

Sandbox *
sandbox_new (void)
{
  Sandbox *self = g_new0 (Sandbox, 1);

  self->folder = g_dir_make_tmp ("unsend café XXXXXX", NULL);
  self->previous_folder = g_get_current_dir ();
  g_assert_cmpint (g_chdir (self->folder), ==, 0);
  return self;
}

static void
empty_folder (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (!g_file_test (path, G_FILE_TEST_IS_SYMLINK))
        empty_folder (path);
      g_assert_cmpint (g_remove (path), ==, 0);
    }
}

static void
close_loader (Sandbox *self)
{
  g_clear_pointer (&self->loader, us_loader_free);
  g_clear_pointer (&self->code, us_code_free);
  g_clear_error (&self->error);
}

void
sandbox_free (Sandbox *self)
{
  close_loader (self);
  g_assert_cmpint (g_chdir (self->previous_folder), ==, 0);
  empty_folder (self->folder);
  g_rmdir (self->folder);
  g_free (self->folder);
  g_free (self->previous_folder);
  g_free (self);
}

void
sandbox_write (const char *path, const char *text)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_remove (path);
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void
sandbox_write_module (const char *path, const char *forms)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *text =
      g_strdup_printf ("-module(%.*s).\n%s\n", (int)strcspn (name, "."), name, forms);

  sandbox_write (path, text);
}

gboolean
sandbox_open (Sandbox *self, const char *path)
{
  const char *paths[] = { path, NULL };
  UsLoaderOptions options = self->options;

  close_loader (self);
  options.paths = paths;
  self->code = us_code_new ();
  us_world_install_bifs (self->code);
  self->loader = us_loader_new (self->code, &options, &self->error);
  if (self->loader == NULL)
    return FALSE;
  us_loader_set_call (self->loader, self->call, self->call_data);
  return us_loader_load_named (self->loader, &self->error);
}

void
sandbox_reopen_saved (Sandbox *self)
{
  g_autoptr (GVariant) saved = us_loader_save (self->loader);
  g_autoptr (GBytes) bytes = g_variant_get_data_as_bytes (saved);
  g_autoptr (GVariant) restored = g_variant_ref_sink (
      g_variant_new_from_bytes (G_VARIANT_TYPE (US_LOADER_SAVED_TYPE), bytes, FALSE));

  close_loader (self);
  empty_folder (self->folder);
  self->code = us_code_new ();
  self->loader = us_loader_new_saved (self->code, restored, NULL, &self->error);
  g_assert_no_error (self->error);
  us_loader_load_named (self->loader, &self->error);
  g_assert_no_error (self->error);
}

UsLoadResult
sandbox_load (Sandbox *self, const char *module)
{
  g_clear_error (&self->error);
  return us_loader_load (self->loader, us_atom (module), &self->error);
}

const UsModule *
sandbox_require (Sandbox *self, const char *module)
{
  UsLoadResult result;

  g_assert_no_error (self->error);
  result = sandbox_load (self, module);
  g_assert_no_error (self->error);
  g_assert_cmpint (result, ==, US_LOAD_DONE);
  return us_code_find_module (self->code, us_atom (module));
}

char *
sandbox_run_escript (const char *name, const GPtrArray *arguments)
{
  g_autofree char *script =
      g_build_filename (g_getenv ("UNSEND_SOURCE_DIR"), "tests", "erlang", name, NULL);
  g_autoptr (GPtrArray) argv = g_ptr_array_new ();
  char *output;
  int status;

  g_ptr_array_add (argv, "escript");
  g_ptr_array_add (argv, script);
  g_ptr_array_extend (argv, (GPtrArray *)arguments, NULL, NULL);
  g_ptr_array_add (argv, NULL);
  g_assert_true (g_spawn_sync (NULL, (char **)argv->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &output, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return output;
}
