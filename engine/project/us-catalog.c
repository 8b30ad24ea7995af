#include "us-catalog.h"

#include "us-app-file.h"
#include "us-error.h"
#include "us-map.h"
#include "us-source.h"
#include "us-text.h"

#include <glib/gi18n.h>

/* The BEAM has these loaded before it looks at any user's folder, so a file of the same name there
 * does not replace them. */
static const char *const booted_modules[] = {
  "application", "binary",     "code",   "erlang",  "ets",        "file",   "filename", "gen",
  "gen_event",   "gen_server", "global", "init",    "lists",      "logger", "maps",     "os",
  "proc_lib",    "proplists",  "rpc",    "unicode", "supervisor", NULL
};

/* Where OTP's makefiles look for includes: an application, and a folder in it. */
static const char *const otp_include_dirs[] = { "kernel/include", "kernel/src", "stdlib/include" };

struct _UsCatalog
{
  UsFiles *files;
  GPtrArray *packages;
  guint n_listed;
  GHashTable *modules; /* by name */
  GPtrArray *user_modules;
  GHashTable *renamed; /* by the name that they declare; NULL until it is needed */
};

static void
module_file_free (gpointer data)
{
  UsModuleFile *file = data;

  g_clear_pointer (&file->twins, g_ptr_array_unref);
  g_free (file->path);
  g_free (file);
}

static int
compare_packages (gconstpointer a, gconstpointer b)
{
  return (int)(*(UsPackage *const *)a)->rank - (int)(*(UsPackage *const *)b)->rank;
}

UsCatalog *
us_catalog_new (UsFiles *files, GPtrArray *packages)
{
  UsCatalog *self = g_new0 (UsCatalog, 1);

  self->files = files;
  self->packages = packages;
  self->modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, module_file_free);
  self->user_modules = g_ptr_array_new ();
  g_ptr_array_sort (packages, compare_packages);
  return self;
}

void
us_catalog_free (UsCatalog *self)
{
  g_clear_pointer (&self->renamed, g_hash_table_unref);
  g_ptr_array_unref (self->user_modules);
  g_hash_table_unref (self->modules);
  g_ptr_array_unref (self->packages);
  g_free (self);
}

static UsPackage *
package_at (const UsCatalog *self, guint index)
{
  return g_ptr_array_index (self->packages, index);
}

/* As on the BEAM, a module that two applications define is one of the two. */
static void
add_compiled (UsCatalog *self, const UsPackage *package)
{
  UsMapIter iter = { package->compiled };

  for (const UsPair *module; (module = us_map_iter_next (&iter)) != NULL;)
    if (!g_hash_table_contains (self->modules, us_atom_name (module->key)))
      {
        UsTerm source = us_tuple_get (module->value, 0);
        UsModuleFile *file = g_new (UsModuleFile, 1);

        *file = (UsModuleFile){ g_strndup ((const char *)us_binary_data (source),
                                           us_binary_size (source)),
                                package, .code = us_tuple_get (module->value, 1) };
        g_hash_table_insert (self->modules, g_strdup (us_atom_name (module->key)), file);
        if (package->kind == US_PACKAGE_USER && *file->path != '\0')
          g_ptr_array_add (self->user_modules, file);
      }
}

static void
add_source (UsCatalog *self, const UsPackage *package, const char *path)
{
  g_autofree char *module = us_source_path_get_module (path);
  UsModuleFile *file = g_hash_table_lookup (self->modules, module);

  if (file != NULL && file->package->rank == package->rank && !us_rank_is_ordered (package->rank))
    {
      if (file->twins == NULL)
        file->twins = g_ptr_array_new ();
      g_ptr_array_add (file->twins, (gpointer)path);
    }
  if (file != NULL
      || (package->kind != US_PACKAGE_LIBRARY && g_strv_contains (booted_modules, module)))
    return;
  file = g_new (UsModuleFile, 1);
  *file = (UsModuleFile){ g_strdup (path), package };
  g_hash_table_insert (self->modules, g_steal_pointer (&module), file);
  if (package->kind == US_PACKAGE_USER)
    g_ptr_array_add (self->user_modules, file);
}

/* The packages of an unordered rank are listed together, so that twins are known. */
static void
list_next_package (UsCatalog *self)
{
  UsRank rank = package_at (self, self->n_listed)->rank;

  do
    {
      UsPackage *package = package_at (self, self->n_listed++);

      if (package->kind == US_PACKAGE_LIBRARY && package->folders->len == 0)
        {
          g_autofree char *sources = us_path_join (package->root, "src");

          us_package_scan (package, self->files, sources, US_SCAN_LIKELY);
        }
      for (guint i = 0; i < package->sources->len; i++)
        add_source (self, package, g_ptr_array_index (package->sources, i));
      add_compiled (self, package);
    }
  while (!us_rank_is_ordered (rank) && self->n_listed < self->packages->len
         && package_at (self, self->n_listed)->rank == rank);
}

const UsModuleFile *
us_catalog_find_module (UsCatalog *self, const char *module)
{
  while (!g_hash_table_contains (self->modules, module) && self->n_listed < self->packages->len)
    list_next_package (self);
  return g_hash_table_lookup (self->modules, module);
}

gboolean
us_catalog_check (UsCatalog *self, const UsModuleFile *file, GError **error)
{
  if (file->package->fault != NULL)
    {
      g_set_error_literal (error, US_ERROR, US_ERROR_SYNTAX, file->package->fault);
      return FALSE;
    }
  for (guint i = 0; file->twins != NULL && i < file->twins->len; i++)
    {
      const char *twin = g_ptr_array_index (file->twins, i);
      g_autoptr (GBytes) text = us_files_read (self->files, file->path, error);
      g_autoptr (GBytes) other = text != NULL ? us_files_read (self->files, twin, error) : NULL;
      g_autofree char *module = us_source_path_get_module (twin);

      if (other == NULL)
        return FALSE;
      if (!g_bytes_equal (text, other))
        return us_set_error_at (error, US_ERROR_SYNTAX, file->path, 1, 0,
                                _ ("the module %s is also in “%s”. Remove one, or name the file "
                                   "that you mean"),
                                module, twin);
    }
  return TRUE;
}

const GPtrArray *
us_catalog_get_packages (UsCatalog *self)
{
  return self->packages;
}

void
us_catalog_complete (UsCatalog *self)
{
  while (self->n_listed < self->packages->len)
    list_next_package (self);
}

GPtrArray *
us_catalog_list_user_modules (UsCatalog *self)
{
  for (guint i = self->n_listed; i < self->packages->len; i++)
    while (package_at (self, i)->kind == US_PACKAGE_USER
           && (package_at (self, i)->sources->len > 0
               || us_map_size (package_at (self, i)->compiled) > 0)
           && self->n_listed <= i)
      list_next_package (self);
  return self->user_modules;
}

static void
list_declared_names (UsCatalog *self)
{
  GPtrArray *modules = us_catalog_list_user_modules (self);

  self->renamed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = modules->len; i-- > 0;)
    {
      UsModuleFile *file = g_ptr_array_index (modules, i);
      g_autoptr (GBytes) contents = us_files_peek (self->files, file->path, NULL);
      char *declared = contents != NULL ? us_source_guess_module (contents) : NULL;

      if (declared != NULL)
        g_hash_table_insert (self->renamed, declared, file);
    }
}

const UsModuleFile *
us_catalog_find_renamed (UsCatalog *self, const char *module)
{
  if (self->renamed == NULL)
    list_declared_names (self);
  return g_hash_table_lookup (self->renamed, module);
}

/* Returns: (transfer full) (nullable): the path of @name in @folder, if it is there. */
static char *
try_folder (UsCatalog *self, const char *folder, const char *name)
{
  g_autofree char *path = us_path_join (folder, name);

  return us_files_exists (self->files, path) ? g_steal_pointer (&path) : NULL;
}

static char *
try_folders (UsCatalog *self, const GPtrArray *folders, const char *name)
{
  char *path = NULL;

  for (guint i = 0; path == NULL && i < folders->len; i++)
    path = try_folder (self, g_ptr_array_index (folders, i), name);
  return path;
}

/* @places: pairs of a folder in a package and a suffix, ended by NULL */
static char *
try_packages (UsCatalog *self, const char *stem, const char *const *places)
{
  char *path = NULL;

  if (strchr (stem, '/') != NULL)
    return NULL;
  for (guint i = 0; path == NULL && i < self->packages->len; i++)
    for (const char *const *place = places; path == NULL && *place != NULL; place += 2)
      {
        g_autofree char *name = g_strconcat (place[0], stem, place[1], NULL);

        path = try_folder (self, package_at (self, i)->root, name);
      }
  return path;
}

char *
us_catalog_find_compiled (UsCatalog *self, const char *module)
{
  static const char *const places[] = { "ebin/", ".beam", "", ".beam", NULL };

  return try_packages (self, module, places);
}

UsTerm
us_catalog_find_application (UsCatalog *self, const char *name, GError **error)
{
  static const char *const places[] = { "ebin/", ".app", "src/",     ".app.src", "",
                                        ".app",  "",     ".app.src", NULL };
  g_autofree char *path = NULL;
  g_autofree char *reason = NULL;
  g_auto (UsTerm) terms = US_NONE;

  for (guint i = 0; i < self->packages->len; i++)
    {
      const UsPackage *package = package_at (self, i);

      if (package->application == US_NIL || !g_str_equal (package->name, name))
        continue;
      if ((reason = us_string_to_utf8 (package->application)) == NULL)
        return us_term_ref (package->application);
      g_set_error_literal (error, US_ERROR, US_ERROR_SYNTAX, reason);
      return US_NONE;
    }

  /* One that no build makes, as OTP's. */
  path = try_packages (self, name, places);
  terms = path != NULL ? us_consult (self->files, path, error) : US_NONE;
  return terms != US_NONE ? us_term_ref (us_application_check (terms, path, error)) : US_NONE;
}

/* @name: starts with that of an application */
static char *
try_application (UsCatalog *self, const char *name)
{
  const char *slash = strchrnul (name, '/');
  g_autofree char *application = g_strndup (name, slash - name);
  char *path = NULL;

  for (guint i = 0; path == NULL && *slash != '\0' && i < self->packages->len; i++)
    if (g_str_equal (package_at (self, i)->name, application))
      path = try_folder (self, package_at (self, i)->root, slash + 1);
  return path;
}

char *
us_catalog_find_include (UsCatalog *self, const UsPackage *package, const GPtrArray *first,
                         const char *name, gboolean in_application)
{
  char *path = try_folders (self, first, name);

  if (path == NULL)
    path = try_folders (self, package->include_dirs, name);
  if (path == NULL && in_application)
    path = try_application (self, name);
  if (path != NULL)
    return path;

  path = try_folders (self, package->folders, name);
  if (package->kind != US_PACKAGE_LIBRARY)
    return path != NULL ? path : try_folder (self, ".", name);

  for (gsize i = 0; path == NULL && i < G_N_ELEMENTS (otp_include_dirs); i++)
    {
      g_autofree char *in_otp = us_path_join (otp_include_dirs[i], name);

      path = try_application (self, in_otp);
    }
  return path;
}
