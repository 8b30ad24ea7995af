/* Finding a program's source files by the names that users give them. */
#include "us-program.h"

#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-request.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* In JSON a path has lost the bytes that are not UTF-8. */
static gboolean
names_file (const char *given, const char *path)
{
  g_autofree char *ending = g_strconcat ("/", given, NULL);
  g_autofree char *given_absolute = g_canonicalize_filename (given, NULL);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *in_json = g_utf8_make_valid (path, -1);

  return g_str_has_suffix (path, ending) || g_str_equal (given_absolute, absolute)
         || g_str_equal (given, in_json);
}

const UsSource *
us_program_find_source (UsProgram *self, const char *path, GError **error)
{
  const UsSource *source = us_loader_get_source (self->loader, path);
  g_autoptr (GPtrArray) files = source == NULL ? us_loader_list_user_files (self->loader) : NULL;
  GPtrArray *sources = us_loader_get_sources (self->loader);

  for (guint i = 0; source == NULL && i < files->len; i++)
    if (names_file (path, files->pdata[i]))
      source = us_loader_get_source (self->loader, files->pdata[i]);
  for (guint i = 0; source == NULL && i < sources->len; i++)
    if (names_file (path, ((UsSource *)sources->pdata[i])->path))
      source = sources->pdata[i];
  if (source == NULL)
    us_refuse (error, _ ("“%s” is not a source file of this program."), path);
  return source;
}

gboolean
us_program_load_file (UsProgram *self, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  UsTerm module = g_str_has_suffix (name, ".erl")
                      ? us_atom_try (name, strlen (name) - strlen (".erl"))
                      : US_NONE;
  g_auto (UsTerm) compiled = us_loader_list_compiled (self->loader, path);

  US_FOR_EACH (each, compiled)
    if (!us_world_ensure_loaded (self->world, each, error))
      return FALSE;
  return module == US_NONE || us_world_ensure_loaded (self->world, module, error);
}
