#include "us-code-index.h"

#include "us-elixir-outline.h"
#include "us-file-name.h"

#include <string.h>

struct _UsCodeIndex
{
  UsLoader *loader;
  GHashTable *files;    /* by path */
  GHashTable *compiled; /* path to the UsSource that the loader has read */
  guint n_compiled;
};

static void
file_free (gpointer data)
{
  UsIndexedFile *file = data;

  us_source_free (file->source);
  g_array_unref (file->outline);
  g_free (file->name);
  g_free (file);
}

UsCodeIndex *
us_code_index_new (UsLoader *loader)
{
  UsCodeIndex *self = g_new (UsCodeIndex, 1);

  *self = (UsCodeIndex){ loader, g_hash_table_new_full (g_str_hash, g_str_equal, NULL, file_free),
                         g_hash_table_new (g_str_hash, g_str_equal) };
  return self;
}

void
us_code_index_free (UsCodeIndex *self)
{
  g_hash_table_unref (self->files);
  g_hash_table_unref (self->compiled);
  g_free (self);
}

static const UsSource *
find_compiled (UsCodeIndex *self, const char *path)
{
  GPtrArray *sources = us_loader_get_sources (self->loader);

  for (; self->n_compiled < sources->len; self->n_compiled++)
    {
      UsSource *source = sources->pdata[self->n_compiled];

      g_hash_table_insert (self->compiled, source->path, source);
    }
  return g_hash_table_lookup (self->compiled, path);
}

static gint64
read_stamp (UsCodeIndex *self, const char *path)
{
  GStatBuf status;

  if (!us_files_stat (us_loader_get_files (self->loader), path, &status))
    return 0;
  return status.st_mtim.tv_sec * G_GINT64_CONSTANT (1000000000) + status.st_mtim.tv_nsec;
}

static UsSource *
read_source (UsCodeIndex *self, const char *path, const UsSource *compiled)
{
  g_autoptr (GBytes) contents = NULL;
  UsSource *source;

  if (compiled == NULL)
    {
      contents = us_files_peek (us_loader_get_files (self->loader), path, NULL);
      return contents != NULL ? us_source_new (path, contents, FALSE, NULL) : NULL;
    }
  source = g_new (UsSource, 1);
  *source = (UsSource){ g_strdup (path), g_strdup (compiled->text), compiled->library };
  return source;
}

const UsIndexedFile *
us_code_index_get (UsCodeIndex *self, const char *path)
{
  UsIndexedFile *file = g_hash_table_lookup (self->files, path);
  const UsSource *compiled = find_compiled (self, path);
  gint64 stamp = compiled == NULL ? read_stamp (self, path) : 0;
  UsSource *source;

  if (file != NULL && file->is_compiled == (compiled != NULL) && file->stamp == stamp)
    return file;
  if ((source = read_source (self, path, compiled)) == NULL)
    return NULL;
  file = g_new (UsIndexedFile, 1);
  *file = (UsIndexedFile){ source,
                           g_filename_display_basename (path),
                           us_path_is_elixir (path) ? us_elixir_outline_new (source->text)
                                                    : us_outline_new (source->text),
                           g_str_has_suffix (path, ".hrl"),
                           compiled != NULL,
                           stamp };
  if (g_str_has_suffix (file->name, ".erl"))
    *strrchr (file->name, '.') = '\0';
  g_hash_table_replace (self->files, source->path, file);
  return file;
}

/* @paths: each file's absolute path, to the path by which it is known */
static void
add_path (GHashTable *paths, const char *folder, const char *path)
{
  char *absolute = g_canonicalize_filename (path, folder);

  if (g_hash_table_contains (paths, absolute))
    g_free (absolute);
  else
    g_hash_table_insert (paths, absolute, g_strdup (path));
}

static void
add_headers (UsCodeIndex *self, GHashTable *paths, const char *working_dir, const char *folder)
{
  for (const char *const *name = us_files_list (us_loader_get_files (self->loader), folder, ".hrl");
       *name != NULL; name++)
    {
      g_autofree char *path = us_path_join (folder, *name);

      add_path (paths, working_dir, path);
    }
}

static int
compare_files (gconstpointer first, gconstpointer second)
{
  const UsIndexedFile *a = *(const UsIndexedFile *const *)first;
  const UsIndexedFile *b = *(const UsIndexedFile *const *)second;
  int order = strcmp (a->name, b->name);

  return order != 0 ? order : strcmp (a->source->path, b->source->path);
}

GPtrArray *
us_code_index_list (UsCodeIndex *self)
{
  g_autoptr (GPtrArray) modules = us_loader_list_user_files (self->loader);
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *working_dir = g_get_current_dir ();
  GPtrArray *sources = us_loader_get_sources (self->loader);
  GPtrArray *files = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer each;

  for (guint i = 0; i < sources->len; i++)
    if (!((UsSource *)sources->pdata[i])->library)
      add_path (paths, working_dir, ((UsSource *)sources->pdata[i])->path);
  for (guint i = 0; i < modules->len; i++)
    {
      add_path (paths, working_dir, modules->pdata[i]);
      g_hash_table_add (folders, g_path_get_dirname (modules->pdata[i]));
    }
  for (g_hash_table_iter_init (&iter, folders); g_hash_table_iter_next (&iter, &each, NULL);)
    {
      g_autofree char *application = g_path_get_dirname (each);
      g_autofree char *include = us_path_join (application, "include");

      add_headers (self, paths, working_dir, each);
      if (g_str_has_suffix (each, "src"))
        add_headers (self, paths, working_dir, include);
    }
  for (g_hash_table_iter_init (&iter, paths); g_hash_table_iter_next (&iter, NULL, &each);)
    {
      const UsIndexedFile *file =
          g_str_has_suffix (each, ".beam") ? NULL : us_code_index_get (self, each);

      if (file != NULL)
        g_ptr_array_add (files, (gpointer)file);
    }
  g_ptr_array_sort (files, compare_files);
  return files;
}
