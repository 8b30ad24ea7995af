/* Reads sys.config files. */
#include "us-app-file.h"
#include "us-error.h"
#include "us-list.h"
#include "us-loader-private.h"
#include "us-print.h"
#include "us-text.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 10
#define MAX_TOLD_TERM 200

static gboolean
is_pair (UsTerm term)
{
  return us_is_tuple_of (term, 2) && us_is_atom (us_tuple_get (term, 0));
}

static gboolean
is_section (UsTerm term)
{
  if (!is_pair (term) || us_list_length (us_tuple_get (term, 1)) < 0)
    return FALSE;
  US_FOR_EACH (setting, us_tuple_get (term, 1))
    if (!is_pair (setting))
      return FALSE;
  return TRUE;
}

/* As erl does, it looks beside the file that names it first, and the suffix may be left out. */
static char *
find_config (UsLoader *self, const char *folder, const char *name)
{
  g_autofree char *beside = us_path_join (folder, name);
  const char *const stems[] = { beside, name };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (stems); i++)
    {
      g_autofree char *path = g_strconcat (stems[i / 2], i % 2 == 1 ? ".config" : "", NULL);

      if (us_files_exists (self->files, path))
        return g_steal_pointer (&path);
    }
  return g_strdup (name);
}

static gboolean add_config (UsLoader *self, const char *path, guint depth, GError **error);

static gboolean
add_item (UsLoader *self, const char *path, UsTerm item, guint depth, GError **error)
{
  g_autofree char *name = us_is_cons (item) ? us_string_to_utf8 (item) : NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *text = NULL;

  if (is_section (item))
    {
      g_auto (UsTerm) last = US_LIST (us_term_ref (item));

      us_term_replace (&self->config, us_list_append (self->config, last));
      return TRUE;
    }
  if (name != NULL)
    {
      text = find_config (self, folder, name);
      return add_config (self, text, depth + 1, error);
    }
  text = us_term_describe (item, MAX_TOLD_TERM);
  return us_set_error_at (error, US_ERROR_SYNTAX, path, 1, 0,
                          _ ("%s is neither {Application, [{Key, Value}]} nor a file’s name"),
                          text);
}

static gboolean
add_config (UsLoader *self, const char *path, guint depth, GError **error)
{
  g_auto (UsTerm) terms = US_NONE;

  if (depth > MAX_DEPTH)
    return us_set_error_at (error, US_ERROR_LIMIT, path, 1, 0, "%s",
                            _ ("configuration files name each other without end"));
  if (us_loader_read_source (self, path, error) == NULL
      || (terms = us_consult (self->files, path, error)) == US_NONE)
    return FALSE;
  if (us_list_length (terms) != 1 || us_list_length (us_head (terms)) < 0)
    return us_set_error_at (error, US_ERROR_SYNTAX, path, 1, 0, "%s",
                            _ ("a configuration file holds one list, and a full stop"));
  US_FOR_EACH (item, us_head (terms))
    if (!add_item (self, path, item, depth, error))
      return FALSE;
  return TRUE;
}

gboolean
us_loader_add_config (UsLoader *self, const char *path, GError **error)
{
  g_autofree char *found = find_config (self, ".", path);

  return add_config (self, found, 0, error);
}

UsTerm
us_loader_get_config (UsLoader *self)
{
  return self->config;
}
