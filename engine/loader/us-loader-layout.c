/* A loader's packages: working them out, keeping them in a saved session, and what their build
 * makes of them. */
#include "us-loader-layout.h"
#include "us-bits.h"
#include "us-file-name.h"
#include "us-file-text.h"
#include "us-loader-private.h"
#include "us-packages.h"
#include "us-project.h"

static UsTerm
call_builder (UsTerm function, UsTerm arguments, gpointer data, GError **error)
{
  UsLoader *self = data;
  UsLoader *builder = self->get_builder (self, self->builder_data, error);

  if (builder == NULL)
    return US_NONE;
  return builder->call (US_ATOM ("unsend_build"), function, arguments, builder->call_data, error);
}

static UsBuildTools
get_tools (UsLoader *self)
{
  return (UsBuildTools){ self->get_builder != NULL ? call_builder : NULL, self };
}

/* It is installed without sources, so its modules are found as .beam files. */
static void
add_elixir_library (UsLoader *self, GPtrArray *packages)
{
  g_autoptr (GPtrArray) roots = us_project_list_library (self->files, self->elixir.libraries);

  for (guint i = 0; i < roots->len; i++)
    {
      g_autofree char *name = g_path_get_basename (roots->pdata[i]);
      UsPackage *package = us_package_new (US_PACKAGE_LIBRARY, US_RANK_OTP, roots->pdata[i], name);

      us_package_add (package, package->folders, "ebin");
      g_ptr_array_add (packages, package);
    }
}

static void
add_libraries (UsLoader *self, GPtrArray *packages)
{
  static const char *const core[] = { "erts", "kernel", "stdlib", NULL };
  g_autofree char *folder = us_path_join (self->otp.root, "lib");
  g_autoptr (GPtrArray) roots = us_project_list_library (self->files, folder);
  UsPackage *own = us_package_new (US_PACKAGE_LIBRARY, US_RANK_UNSEND, US_OWN_MODULES, "unsend");

  us_package_scan (own, self->files, US_OWN_MODULES, US_SCAN_FOLDER);
  g_ptr_array_add (packages, own);
  if (self->elixir.libraries != NULL)
    add_elixir_library (self, packages);
  for (guint i = 0; i < roots->len; i++)
    {
      g_autofree char *name = g_path_get_basename (roots->pdata[i]);
      UsPackage *package = us_package_new (US_PACKAGE_LIBRARY, US_RANK_OTP, roots->pdata[i], name);

      if (g_strv_contains (core, package->name))
        package->rank = US_RANK_OTP_CORE;
      us_package_add (package, package->include_dirs, "include");
      g_ptr_array_add (packages, package);
    }
}

/* @packages: (transfer full). @named: the package of each named file */
static void
set_packages (UsLoader *self, GPtrArray *packages, const GPtrArray *named)
{
  for (guint i = 0; i < named->len; i++)
    {
      UsNamedFile file = { { self->named_paths[i], named->pdata[i] } };

      g_array_append_val (self->named, file);
    }
  add_libraries (self, packages);
  self->catalog = us_catalog_new (self->files, packages);
}

gboolean
us_loader_find_layout (UsLoader *self, GError **error)
{
  g_autoptr (GPtrArray) packages = g_ptr_array_new_with_free_func ((GDestroyNotify)us_package_free);
  g_autoptr (GPtrArray) named = g_ptr_array_new ();
  UsBuildTools tools = get_tools (self);
  UsProjectSearch search = { self->files, self->working_dir, &self->otp,  (gpointer)self->defines,
                             &tools,      packages,          self->notice };

  for (GStrv folder = self->folders; *folder != NULL; folder++)
    if (!us_project_add_folder (&search, *folder, error))
      return FALSE;
  for (GStrv path = self->named_paths; *path != NULL; path++)
    {
      UsPackage *package = us_project_add_file (&search, *path, error);

      if (package == NULL)
        return FALSE;
      g_ptr_array_add (named, package);
    }
  for (GStrv folder = self->library_dirs; *folder != NULL; folder++)
    if (self->elixir.libraries == NULL
        || !us_project_search_is_same (&search, *folder, self->elixir.libraries))
      us_project_add_library (&search, *folder);
  if (self->elixir_paths[0] != NULL
      && !us_loader_build_elixir (self, &search, (gpointer)self->elixir_paths, error))
    return FALSE;
  set_packages (self, g_steal_pointer (&packages), named);
  return TRUE;
}

void
us_loader_copy_layout (UsLoader *self, const GPtrArray *packages)
{
  GPtrArray *copies = g_ptr_array_new_with_free_func ((GDestroyNotify)us_package_free);
  g_autoptr (GPtrArray) named = g_ptr_array_new ();

  for (guint i = 0; i < packages->len; i++)
    if (((UsPackage *)packages->pdata[i])->kind != US_PACKAGE_LIBRARY)
      {
        g_auto (UsTerm) described = us_package_to_term (packages->pdata[i]);

        g_ptr_array_add (copies, us_package_new_from_term (described));
      }
  set_packages (self, copies, named);
}

gboolean
us_loader_restore_layout (UsLoader *self, GVariant *layout)
{
  g_autoptr (GPtrArray) packages = g_ptr_array_new_with_free_func ((GDestroyNotify)us_package_free);
  g_autoptr (GPtrArray) named = g_ptr_array_new ();

  if (!us_packages_decode (g_variant_get_data (layout), g_variant_get_size (layout), packages,
                           named)
      || named->len != g_strv_length (self->named_paths))
    return FALSE;
  us_loader_restore_elixir (self, packages);
  set_packages (self, g_steal_pointer (&packages), named);
  return TRUE;
}

/* @file: its path is copied */
static void
replace_named (UsLoader *self, UsNamedFile file)
{
  g_autofree char *name = g_path_get_basename (file.file.path);
  guint n_kept = 0;

  for (guint i = 0; i < self->named->len; i++)
    {
      g_autofree char *other = g_path_get_basename (self->named_paths[i]);

      if (g_str_equal (other, name))
        g_free (self->named_paths[i]);
      else
        {
          self->named_paths[n_kept] = self->named_paths[i];
          g_array_index (self->named, UsNamedFile, n_kept) =
              g_array_index (self->named, UsNamedFile, i);
          n_kept++;
        }
    }
  self->named_paths = g_renew (char *, self->named_paths, n_kept + 2);
  self->named_paths[n_kept] = file.file.path = g_strdup (file.file.path);
  self->named_paths[n_kept + 1] = NULL;
  g_array_set_size (self->named, n_kept);
  g_array_append_val (self->named, file);
}

gboolean
us_loader_add_file (UsLoader *self, const char *path, GError **error)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);
  GBytes *contents = us_file_read (path, US_MAX_SOURCE_BYTES, error);

  if (contents == NULL)
    return FALSE;
  us_files_put (self->files, path, contents);
  us_sandbox_allow (self->sandbox, path);
  if (us_path_has_suffix (path, ".erl"))
    replace_named (self, (UsNamedFile){ { (char *)path, packages->pdata[0] } });
  return TRUE;
}

GVariant *
us_loader_save_layout (UsLoader *self)
{
  g_autoptr (GPtrArray) named = g_ptr_array_new ();
  g_auto (UsTerm) layout = US_NONE;

  for (guint i = 0; i < self->named->len; i++)
    g_ptr_array_add (named, (gpointer)g_array_index (self->named, UsNamedFile, i).file.package);
  layout = us_packages_encode (us_catalog_get_packages (self->catalog), named);
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, us_binary_data (layout),
                                    us_binary_size (layout), 1);
}

char *
us_loader_prepare_source (UsLoader *self, const UsModuleFile *file, GError **error)
{
  UsBuildTools tools = get_tools (self);

  if (!us_catalog_check (self->catalog, file, error))
    return NULL;
  if (!us_source_path_is_grammar (file->path))
    return g_strdup (file->path);

  /* Among the sources, it is shown and watched for changes. */
  us_loader_read_source (self, file->path, NULL);
  return us_build_generate (&tools, self->files, file->package, file->path, error);
}

UsTerm
us_loader_find_application (UsLoader *self, UsTerm name, GError **error)
{
  return us_catalog_find_application (self->catalog, us_atom_name (name), error);
}

char *
us_loader_find_lib_dir (UsLoader *self, const char *name)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);

  for (guint i = 0; i < packages->len; i++)
    {
      const UsPackage *package = g_ptr_array_index (packages, i);

      if (g_str_equal (package->name, name)
          && (package->application != US_NIL || package->kind != US_PACKAGE_USER)
          && package->rank != US_RANK_UNSEND)
        return g_canonicalize_filename (package->root, self->working_dir);
    }
  return NULL;
}

char *
us_loader_get_architecture (UsLoader *self)
{
  return us_otp_get_architecture (&self->otp);
}

char *
us_loader_take_notice (UsLoader *self)
{
  char *notice = self->notice->len > 0 ? g_utf8_make_valid (self->notice->str, -1) : NULL;

  g_string_truncate (self->notice, 0);
  return notice;
}
