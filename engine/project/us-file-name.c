#include "us-file-name.h"

#include <string.h>

gboolean
us_path_has_suffix (const char *path, const char *suffix)
{
  return strlen (path) >= strlen (suffix)
         && g_ascii_strcasecmp (path + strlen (path) - strlen (suffix), suffix) == 0;
}

gboolean
us_path_is_elixir (const char *path)
{
  return g_str_has_suffix (path, ".ex") || g_str_has_suffix (path, ".exs");
}

const char *
us_path_skip_folder (const char *path, const char *folder)
{
  const char *rest = g_str_has_prefix (path, folder) ? path + strlen (folder) : NULL;

  if (rest == NULL || *rest == '\0' || g_str_equal (folder, "/"))
    return rest;
  return *rest == '/' ? rest + 1 : NULL;
}
