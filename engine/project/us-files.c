#include "us-files.h"

#include "us-error.h"
#include "us-file-text.h"
#include "us-source.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>

#define VARIABLE_SUFFIX "\n$"

struct _UsFiles
{
  UsSandbox *sandbox;
  GHashTable *contents; /* path → GBytes */
  GHashTable *listings; /* folder, a line feed, suffix → GStrv */
  GPtrArray *put;
};

UsFiles *
us_files_new (UsSandbox *sandbox)
{
  UsFiles *self = g_new0 (UsFiles, 1);

  self->sandbox = sandbox;
  self->contents =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
  self->listings =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
  self->put = g_ptr_array_new_with_free_func (g_free);
  return self;
}

UsFiles *
us_files_new_saved (UsSandbox *sandbox, GVariant *saved)
{
  g_autoptr (GVariantIter) contents = NULL;
  g_autoptr (GVariantIter) listings = NULL;
  UsFiles *self = us_files_new (sandbox);
  GVariant *bytes;
  char **names;
  char *key;

  g_variant_get (saved, US_FILES_SAVED_TYPE, &contents, &listings);
  while (g_variant_iter_next (contents, "(^ay@ay)", &key, &bytes))
    {
      g_hash_table_insert (self->contents, key, g_variant_get_data_as_bytes (bytes));
      g_variant_unref (bytes);
    }
  while (g_variant_iter_next (listings, "(^ay^aay)", &key, &names))
    g_hash_table_insert (self->listings, key, names);
  return self;
}

void
us_files_free (UsFiles *self)
{
  g_hash_table_unref (self->contents);
  g_hash_table_unref (self->listings);
  g_ptr_array_unref (self->put);
  g_free (self);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *)a, *(char *const *)b);
}

static void
add_file (UsFiles *self, const char *path, GBytes *contents)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  const char *suffix = strrchr (name, '.') ?: "";
  const char *const *known = us_files_list (self, folder, suffix);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  GStrv names;

  g_hash_table_insert (self->contents, g_strdup (path), contents);
  if (g_strv_contains (known, name))
    return;
  g_strv_builder_addv (builder, (const char **)known);
  g_strv_builder_add (builder, name);
  names = g_strv_builder_end (builder);
  qsort ((void *)names, g_strv_length (names), sizeof *names, compare_names);
  g_hash_table_insert (self->listings, g_strconcat (folder, "\n", suffix, NULL), (gpointer)names);
}

void
us_files_put (UsFiles *self, const char *path, GBytes *contents)
{
  g_ptr_array_add (self->put, g_strdup (path));
  add_file (self, path, contents);
}

void
us_files_keep (UsFiles *self, const char *path, GBytes *contents)
{
  g_hash_table_insert (self->contents, g_strdup (path), contents);
}

const GPtrArray *
us_files_list_put (UsFiles *self)
{
  return self->put;
}

void
us_files_add_own_modules (UsFiles *self, const char *folder)
{
  g_auto (GStrv) names = g_resources_enumerate_children (folder, 0, NULL);

  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *resource = g_strconcat (folder, "/", *name, NULL);
      g_autofree char *path = g_strconcat (US_OWN_MODULES "/", *name, NULL);

      add_file (self, path, g_resources_lookup_data (resource, 0, NULL));
    }
}

GVariant *
us_files_save (UsFiles *self)
{
  GVariantBuilder contents = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ayay)"));
  GVariantBuilder listings = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ayaay)"));
  GHashTableIter iter;
  gpointer key;
  gpointer value;

  for (g_hash_table_iter_init (&iter, self->contents);
       g_hash_table_iter_next (&iter, &key, &value);)
    g_variant_builder_add (&contents, "(^ay@ay)", key,
                           g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, value, TRUE));
  for (g_hash_table_iter_init (&iter, self->listings);
       g_hash_table_iter_next (&iter, &key, &value);)
    g_variant_builder_add (&listings, "(^ay^aay)", key, value);
  return g_variant_new (US_FILES_SAVED_TYPE, &contents, &listings);
}

gboolean
us_files_stat (UsFiles *self, const char *path, GStatBuf *status)
{
  g_autofree char *located = us_sandbox_locate (self->sandbox, path);

  return located != NULL && g_stat (located, status) == 0;
}

static gboolean
has_type (UsFiles *self, const char *path, mode_t type)
{
  GStatBuf status;

  return us_files_stat (self, path, &status) && (status.st_mode & S_IFMT) == type;
}

gboolean
us_files_holds (UsFiles *self, const char *path)
{
  return g_hash_table_contains (self->contents, path);
}

gboolean
us_files_exists (UsFiles *self, const char *path)
{
  return us_files_holds (self, path) || has_type (self, path, S_IFREG);
}

GBytes *
us_files_peek (UsFiles *self, const char *path, GError **error)
{
  GBytes *known = g_hash_table_lookup (self->contents, path);
  g_autofree char *located = NULL;
  const char *cause;

  if (known != NULL)
    return g_bytes_ref (known);
  if ((located = us_sandbox_locate (self->sandbox, path)) != NULL)
    return us_file_read (located, US_MAX_SOURCE_BYTES, error);
  cause = g_strerror (errno);
  if (us_sandbox_is_sealed (self->sandbox))
    cause = _ ("the saved session does not hold it, as its run had not used it");
  return us_file_refuse (path, US_ERROR_NOT_FOUND, cause, error);
}

GBytes *
us_files_read (UsFiles *self, const char *path, GError **error)
{
  GBytes *contents = us_files_peek (self, path, error);

  if (contents != NULL)
    g_hash_table_insert (self->contents, g_strdup (path), g_bytes_ref (contents));
  return contents;
}

gboolean
us_files_has_changed (UsFiles *self, const char *path)
{
  GBytes *known = g_hash_table_lookup (self->contents, path);
  g_autofree char *located = NULL;
  g_autoptr (GBytes) now = NULL;

  if (known == NULL || g_ptr_array_find_with_equal_func (self->put, path, g_str_equal, NULL))
    return FALSE;
  if ((located = us_sandbox_locate (self->sandbox, path)) != NULL)
    now = us_file_read (located, US_MAX_SOURCE_BYTES, NULL);
  return now == NULL || !g_bytes_equal (known, now);
}

static gboolean
is_wanted (UsFiles *self, const char *folder, const char *name, const char *suffix)
{
  g_autofree char *path = NULL;

  if (name[0] == '.')
    return FALSE;
  if (!g_str_equal (suffix, "/"))
    return g_str_has_suffix (name, suffix);
  if (g_str_has_suffix (name, ".erl"))
    return FALSE;
  path = us_path_join (folder, name);
  return has_type (self, path, S_IFDIR);
}

static GStrv
list_folder (UsFiles *self, const char *folder, const char *suffix)
{
  GPtrArray *names = g_ptr_array_new ();
  g_auto (GStrv) all =
      us_sandbox_is_sealed (self->sandbox) ? NULL : us_sandbox_list (self->sandbox, folder);

  for (GStrv name = all; name != NULL && *name != NULL; name++)
    if (is_wanted (self, folder, *name, suffix))
      g_ptr_array_add (names, g_strdup (*name));
  g_ptr_array_add (names, NULL);
  return (GStrv)g_ptr_array_free (names, FALSE);
}

const char *const *
us_files_list (UsFiles *self, const char *folder, const char *suffix)
{
  g_autofree char *key = g_strconcat (folder, "\n", suffix, NULL);
  GStrv names = g_hash_table_lookup (self->listings, key);

  if (names == NULL)
    {
      names = list_folder (self, folder, suffix);
      g_hash_table_insert (self->listings, g_steal_pointer (&key), names);
    }
  return (const char *const *)names;
}

const char *
us_files_get_variable (UsFiles *self, const char *name)
{
  g_autofree char *key = g_strconcat (name, VARIABLE_SUFFIX, NULL);
  GStrv values = g_hash_table_lookup (self->listings, key);

  if (values == NULL)
    {
      values = g_strdupv ((char *[]){
          (char *)us_environment_get (us_sandbox_get_environment (self->sandbox), name), NULL });
      g_hash_table_insert (self->listings, g_steal_pointer (&key), values);
    }
  return values[0];
}

void
us_files_add_variable_names (UsFiles *self, GHashTable *names)
{
  GHashTableIter iter;
  gpointer key;
  gpointer values;

  for (g_hash_table_iter_init (&iter, self->listings);
       g_hash_table_iter_next (&iter, &key, &values);)
    if (g_str_has_suffix (key, VARIABLE_SUFFIX) && *(char **)values != NULL)
      {
        g_autofree char *name = g_strndup (key, strlen (key) - strlen (VARIABLE_SUFFIX));

        if (!us_environment_is_default (name, *(char **)values))
          g_hash_table_add (names, g_steal_pointer (&name));
      }
}

gboolean
us_files_has_private (UsFiles *self)
{
  GHashTableIter iter;
  gpointer path;

  for (g_hash_table_iter_init (&iter, self->contents); g_hash_table_iter_next (&iter, &path, NULL);)
    if (us_sandbox_is_private (self->sandbox, path))
      return TRUE;
  return FALSE;
}

char *
us_path_join (const char *folder, const char *name)
{
  if (g_str_equal (folder, ".") || g_path_is_absolute (name))
    return g_strdup (name);
  return g_str_equal (name, ".") ? g_strdup (folder) : g_build_filename (folder, name, NULL);
}
