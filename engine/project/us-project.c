#include "us-project.h"

#include "us-app-file.h"
#include "us-erlang-mk.h"
#include "us-rebar.h"

/* How far above a file its project's root may be, as in apps/web/src/handlers/admin. */
#define MAX_CLIMB 5

static gboolean
has_rebar_file (const UsProjectSearch *search, const char *folder)
{
  return us_project_search_has_file (search, folder, "rebar.config")
         || us_project_search_has_file (search, folder, "rebar.config.script");
}

static gboolean
has_build_file (const UsProjectSearch *search, const char *folder)
{
  return has_rebar_file (search, folder)
         || us_project_search_has_file (search, folder, "erlang.mk");
}

/* A project may have the files of both tools, as erlang.mk writes a rebar.config. The folders that
 * rebar3 uses then show that it is the one, and so does its lock until erlang.mk has fetched. */
static gboolean
prefers_erlang_mk (const UsProjectSearch *search, const char *root)
{
  return !us_project_search_has_folder (search, root, "_build")
         && !us_project_search_has_folder (search, root, "_checkouts")
         && (!us_project_search_has_file (search, root, "rebar.lock")
             || us_project_search_has_folder (search, root, "deps"))
         && us_erlang_mk_is_used (search, root);
}

static gboolean
is_known (const UsProjectSearch *search, const char *root)
{
  for (guint i = 0; i < search->packages->len; i++)
    {
      const UsPackage *package = g_ptr_array_index (search->packages, i);

      if (package->kind == US_PACKAGE_USER && package->rank == US_RANK_UNBUILT
          && us_project_search_is_same (search, package->root, root))
        return TRUE;
    }
  return FALSE;
}

static gboolean
add_project (const UsProjectSearch *search, const char *root, GError **error)
{
  if (is_known (search, root))
    return TRUE;
  return prefers_erlang_mk (search, root) ? us_erlang_mk_add_project (search, root, error)
                                          : us_rebar_add_project (search, root, error);
}

/* Returns: (transfer full) (nullable): the root of the project whose applications are in @folder.
 */
static char *
find_umbrella (const UsProjectSearch *search, const char *folder)
{
  g_autofree char *absolute = g_canonicalize_filename (folder, search->working_dir);
  g_autofree char *root = g_path_get_dirname (absolute);

  if ((g_str_has_suffix (absolute, "/apps") || g_str_has_suffix (absolute, "/lib"))
      && has_build_file (search, root))
    return g_steal_pointer (&root);
  return NULL;
}

/* Returns: (transfer full) (nullable): the root of the project whose sources @folder is among. */
static char *
find_root (const UsProjectSearch *search, const char *folder)
{
  g_autofree char *current = g_canonicalize_filename (folder, search->working_dir);
  char *root = NULL;

  for (guint i = 0; i <= MAX_CLIMB; i++)
    {
      g_autofree char *name = g_path_get_basename (current);
      char *parent = g_path_get_dirname (current);
      g_autofree char *umbrella = find_umbrella (search, current);

      if (root == NULL && has_build_file (search, current))
        root = g_strdup (current);
      if ((root == NULL && i < 2 && (g_str_equal (name, "src") || g_str_equal (name, "test"))
           && us_project_search_has_folder (search, parent, "src"))
          || umbrella != NULL)
        {
          g_free (root);
          root = g_strdup (parent);
        }
      g_free (current);
      current = parent;
    }
  return root;
}

static gboolean
holds (const UsProjectSearch *search, const GPtrArray *paths, const char *path, const char *suffix)
{
  for (guint i = 0; i < paths->len; i++)
    if (g_str_has_suffix (paths->pdata[i], suffix)
        && us_project_search_is_same (search, paths->pdata[i], path))
      return TRUE;
  return FALSE;
}

/* Returns: (nullable): of the user's packages that have the folder or the source at @path, the
 * first in a search. */
static UsPackage *
find_holder (const UsProjectSearch *search, const char *path, gboolean is_folder)
{
  g_autofree char *name = g_path_get_basename (path);
  UsPackage *holder = NULL;

  for (guint i = 0; i < search->packages->len; i++)
    {
      UsPackage *package = g_ptr_array_index (search->packages, i);

      if (package->kind == US_PACKAGE_USER && (holder == NULL || package->rank < holder->rank)
          && (is_folder ? holds (search, package->folders, path, "")
                        : holds (search, package->sources, path, name)))
        holder = package;
    }
  return holder;
}

UsPackage *
us_project_find_owner (const GPtrArray *packages, const char *working_dir, const char *folder)
{
  g_autofree char *absolute = g_canonicalize_filename (folder, working_dir);
  UsPackage *owner = NULL;
  gsize longest = 0;

  for (guint i = 0; i < packages->len; i++)
    {
      UsPackage *package = g_ptr_array_index (packages, i);
      g_autofree char *root = g_canonicalize_filename (package->root, working_dir);
      gsize length = strlen (root);

      if (package->kind == US_PACKAGE_USER && length > longest && g_str_has_prefix (absolute, root)
          && (absolute[length] == '/' || absolute[length] == '\0'))
        {
          owner = package;
          longest = length;
        }
    }
  return owner;
}

/* A plain folder may describe several applications. */
static void
add_loose_applications (const UsProjectSearch *search, const UsPackage *package, const char *folder,
                        const char *suffix)
{
  for (const char *const *name = us_files_list (search->files, folder, suffix); *name != NULL;
       name++)
    {
      g_autofree char *path = us_path_join (folder, *name);
      UsPackage *application = us_project_search_add_like (search, package, package->rank);

      us_package_scan (application, search->files, package->root, US_SCAN_FOLDER);
      if (us_package_read_application (application, search->files, path)
          && g_str_has_suffix (path, ".src"))
        us_package_fill_modules (application, search->files);
      g_ptr_array_set_size (application->sources, 0);
    }
}

/* Returns: (transfer none): the package of the files in @folder, which is in no application's
 * sources. */
static UsPackage *
add_plain_folder (const UsProjectSearch *search, const char *folder, UsRank rank)
{
  const UsPackage *owner = us_project_find_owner (search->packages, search->working_dir, folder);
  g_autofree char *ebin = us_path_join (folder, "ebin");
  UsPackage *package;

  if (owner != NULL)
    package = us_project_search_add_like (search, owner, rank);
  else
    {
      package = us_project_search_add (search, US_PACKAGE_USER, rank, folder);
      us_project_search_add_test_macros (search, package);
      us_package_add (package, package->include_dirs, "include");
      us_package_add (package, package->include_dirs, "../include");
      add_loose_applications (search, package, folder, ".app.src");
      add_loose_applications (search, package, ebin, ".app");
      add_loose_applications (search, package, folder, ".app");
    }
  us_package_scan (package, search->files, folder, US_SCAN_FOLDER);
  return package;
}

/* Returns: (transfer none): the package of the files in @folder, or NULL.
 * @rank: theirs, unless they are in a project */
static UsPackage *
add_sources (const UsProjectSearch *search, const char *folder, UsRank rank, GError **error)
{
  g_autofree char *root = find_root (search, folder);
  UsPackage *package;

  if (root != NULL && !add_project (search, root, error))
    return NULL;
  package = find_holder (search, folder, TRUE);

  /* The files beside one at a project's root are the user's choice, but its tests hide nothing. */
  if (package != NULL
      && (package->rank != US_RANK_UNBUILT
          || !us_project_search_is_same (search, package->root, folder)))
    return package;
  return add_plain_folder (search, folder, root != NULL ? US_RANK_NEIGHBOUR : rank);
}

gboolean
us_project_add_folder (const UsProjectSearch *search, const char *folder, GError **error)
{
  g_autofree char *parent = g_build_filename (folder, "..", NULL);
  g_autofree char *umbrella = find_umbrella (search, parent);
  UsPackage *package;
  UsPackage *below;

  if (umbrella != NULL && us_project_search_has_folder (search, folder, "src")
      && !add_project (search, umbrella, error))
    return FALSE;
  if (has_build_file (search, folder) || is_known (search, folder))
    return add_project (search, folder, error);
  if (us_project_search_has_folder (search, folder, "src")
      || us_project_search_has_folder (search, folder, "apps"))
    {
      /* With no build file, nothing says that the files at the root are left out. */
      return add_project (search, folder, error)
             && add_plain_folder (search, folder, US_RANK_PROJECT) != NULL;
    }

  package = add_sources (search, folder, US_RANK_PROJECT, error);
  if (package == NULL)
    return FALSE;
  below = us_project_search_add_like (search, package, MAX (package->rank, US_RANK_SUBFOLDER));
  us_package_scan (below, search->files, folder, US_SCAN_SUBFOLDERS);
  for (guint i = package->folders->len, n = below->folders->len; i < n; i++)
    g_ptr_array_add (package->folders, g_strdup (g_ptr_array_index (below->folders, i)));
  return TRUE;
}

UsPackage *
us_project_add_file (const UsProjectSearch *search, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  UsPackage *package = add_sources (search, folder, US_RANK_NEIGHBOUR, error);
  UsPackage *holder = find_holder (search, path, FALSE);

  return package != NULL && holder != NULL ? holder : package;
}

GPtrArray *
us_project_list_library (UsFiles *files, const char *folder)
{
  GPtrArray *roots = g_ptr_array_new_with_free_func (g_free);

  for (const char *const *names = us_files_list (files, folder, "/"); *names != NULL; names++)
    if (names[1] == NULL || strncmp (names[0], names[1], strcspn (*names, "-") + 1) != 0)
      g_ptr_array_add (roots, us_path_join (folder, *names));
  return roots;
}

void
us_project_add_library (const UsProjectSearch *search, const char *folder)
{
  g_autoptr (GPtrArray) roots = us_project_list_library (search->files, folder);

  for (guint i = 0; i < roots->len; i++)
    us_rebar_add_dependency (search, roots->pdata[i], roots->pdata[i], US_RANK_PATH);
}
