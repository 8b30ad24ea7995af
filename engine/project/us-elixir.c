#include "us-elixir.h"

#include "us-file-name.h"

#include <stdlib.h>

/* @folder: (nullable) */
static gboolean
look_in (UsElixir *self, const char *folder)
{
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) parts = NULL;

  if (folder == NULL)
    return FALSE;
  path = g_build_filename (folder, "elixir/ebin/elixir.app", NULL);
  if (!g_file_get_contents (path, &text, NULL, NULL))
    return FALSE;
  parts = g_regex_split_simple ("\\{\\s*vsn\\s*,\\s*\"([ -!#-~]+)\"", text, G_REGEX_RAW, 0);
  if (g_strv_length (parts) < 2)
    return FALSE;
  *self = (UsElixir){ g_canonicalize_filename (folder, NULL), g_strdup (parts[1]) };
  return TRUE;
}

gboolean
us_elixir_find (UsElixir *self, const UsOtp *otp, gboolean prefers_otp)
{
  g_auto (GStrv) listed = g_strsplit (g_getenv ("ERL_LIBS") ?: "", G_SEARCHPATH_SEPARATOR_S, 0);
  g_autofree char *command = g_find_program_in_path ("elixir");
  g_autofree char *target = command != NULL ? realpath (command, NULL) : NULL;
  g_autofree char *on_path = target != NULL ? g_canonicalize_filename ("../../lib", target) : NULL;
  g_autofree char *beside = g_canonicalize_filename ("../elixir/lib", otp->root);

  for (GStrv folder = listed; *folder != NULL; folder++)
    if (look_in (self, *folder))
      return TRUE;
  return (prefers_otp && look_in (self, beside)) || look_in (self, on_path)
         || look_in (self, beside);
}

void
us_elixir_clear (UsElixir *self)
{
  g_clear_pointer (&self->libraries, g_free);
  g_clear_pointer (&self->version, g_free);
}

static gboolean
has (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

gboolean
us_elixir_is_program (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  gboolean has_elixir = FALSE;

  if (folder == NULL)
    return us_path_is_elixir (path);
  if (has (path, "rebar.config") || has (path, "erlang.mk"))
    return FALSE;
  if (has (path, "src") && !has (path, "lib"))
    return FALSE;
  if (has (path, "mix.exs"))
    return TRUE;
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      if (us_path_has_suffix (name, ".erl"))
        return FALSE;
      has_elixir |= us_path_is_elixir (name);
    }
  return has_elixir;
}
