#include "us-rebar-application.h"

#include "us-app-file.h"
#include "us-list.h"
#include "us-rebar-config.h"
#include "us-text.h"

static GPtrArray *
list_source_folders (UsTerm config)
{
  GPtrArray *folders = us_rebar_config_list_folders (config, "src_dirs");

  if (folders->len == 0)
    g_ptr_array_add (folders, g_strdup ("src"));
  return folders;
}

/* The resource file */

/* Returns: (transfer full) (nullable): the path of the .app.src, even if only its script is there.
 */
static char *
find_app_src (UsFiles *files, const UsPackage *package, UsTerm config)
{
  g_autoptr (GPtrArray) names = list_source_folders (config);
  char *path = NULL;

  for (guint i = 0; path == NULL && i < names->len; i++)
    {
      g_autofree char *folder = us_path_join (package->root, names->pdata[i]);

      path = us_application_find_file (files, folder, ".app.src.script");
      if (path != NULL)
        *strrchr (path, '.') = '\0';
      else
        path = us_application_find_file (files, folder, ".app.src");
    }
  return path;
}

static gboolean
is_command_version (UsTerm version)
{
  g_autofree char *text = us_string_to_utf8 (version);

  return us_is_atom (version) || us_is_tuple (version) || g_strcmp0 (text, "git") == 0
         || g_strcmp0 (text, "semver") == 0;
}

/* Returns: (transfer full): the version in the first .app file that a build left, or US_NONE. */
static UsTerm
read_built_version (const UsProjectSearch *search, const char *project, const UsPackage *package)
{
  g_autofree char *pattern = g_strdup_printf ("_build/*/{lib,checkouts}/%s/ebin", package->name);
  g_autoptr (GPtrArray) folders = us_project_search_expand (search, project, pattern);
  g_autoptr (UsPackage) built = us_package_new_like (package, package->rank);

  g_ptr_array_add (folders, us_path_join (package->root, "ebin"));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autofree char *path = us_application_find_file (search->files, folders->pdata[i], ".app");

      if (path != NULL && us_package_read_application (built, search->files, path))
        return us_term_ref (us_package_get_key (built, "vsn"));
    }
  return US_NONE;
}

static UsTerm
read_version_file (UsFiles *files, const UsPackage *package, UsTerm name)
{
  g_autofree char *relative = us_string_to_utf8 (name);
  g_autofree char *path = relative != NULL ? us_path_join (package->root, relative) : NULL;
  g_autoptr (GBytes) contents = path != NULL ? us_files_read (files, path, NULL) : NULL;
  g_autofree char *text = NULL;

  if (contents == NULL || g_bytes_get_size (contents) == 0)
    return US_NONE;
  text = g_utf8_make_valid (g_bytes_get_data (contents, NULL), (gssize)g_bytes_get_size (contents));
  return us_string_new (g_strstrip (text), -1);
}

/* No command is run, so one that would give the version counts as it did in the last build. Before
 * that, the version is the one that rebar3 takes when git fails. */
static void
resolve_version (const UsProjectSearch *search, const char *project, UsPackage *package)
{
  UsTerm version = us_package_get_key (package, "vsn");

  if (version == US_NONE || !is_command_version (version))
    return;
  version = us_is_record (version, US_ATOM ("file"), 2)
                ? read_version_file (search->files, package, us_tuple_get (version, 1))
                : read_built_version (search, project, package);
  us_package_set_key (package, US_ATOM ("vsn"),
                      version != US_NONE ? version : us_string_new ("0.0.0", -1));
}

void
us_rebar_read_application (const UsProjectSearch *search, const char *project, UsPackage *package,
                           UsTerm config)
{
  g_autofree char *ebin = us_path_join (package->root, "ebin");
  g_autofree char *built = us_application_find_file (search->files, ebin, ".app");
  g_autofree char *source = find_app_src (search->files, package, config);
  g_autoptr (GError) fault = NULL;
  g_auto (UsTerm) terms = US_NONE;

  /* Nothing builds what is in ERL_LIBS. */
  if (built != NULL && (source == NULL || package->rank == US_RANK_PATH))
    us_package_read_application (package, search->files, built);
  else if (source != NULL)
    {
      terms = us_rebar_consult (search, project, source, &fault);
      if (us_package_set_application (package, source, terms, fault))
        resolve_version (search, project, package);
    }
}

static void
complete_application (const UsProjectSearch *search, const char *project, UsPackage *package,
                      UsTerm config)
{
  g_autofree char *source = find_app_src (search->files, package, config);
  g_autofree char *name = us_string_to_utf8 (us_rebar_config_get (config, "app_vars_file"));
  g_autofree char *path = name != NULL && *name != '\0' ? us_path_join (project, name) : NULL;
  g_auto (UsTerm) variables = path != NULL ? us_consult (search->files, path, NULL) : US_NIL;

  if (source == NULL || !us_is_tuple (package->application))
    return;
  US_FOR_EACH (variable, variables)
    if (us_is_tuple_of (variable, 2) && us_is_atom (us_tuple_get (variable, 0)))
      us_package_set_key (package, us_tuple_get (variable, 0),
                          us_term_ref (us_tuple_get (variable, 1)));
  us_package_fill_modules (package, search->files);
}

/* Options and sources */

/* The compiler looks in its working folder first, and takes an {i, Folder} from there, even for a
 * dependency. The application's own folders come after those. */
static void
add_include_dirs (UsPackage *package, const char *project, UsTerm options, const GPtrArray *sources)
{
  g_autoptr (GPtrArray) named = g_ptr_array_new_with_free_func (g_free);

  US_FOR_EACH (option, options)
    if (us_is_record (option, US_ATOM ("i"), 2))
      {
        char *folder = us_string_to_utf8 (us_tuple_get (option, 1));

        if (folder != NULL)
          g_ptr_array_add (named, folder);
      }
  g_ptr_array_add (package->include_dirs, g_strdup (project));
  for (guint i = 0; i < named->len; i++)
    g_ptr_array_add (package->include_dirs, us_path_join (project, named->pdata[i]));
  for (guint i = 0; i < sources->len; i++)
    us_package_add (package, package->include_dirs, sources->pdata[i]);
  us_package_add (package, package->include_dirs, "include");
  us_package_add (package, package->include_dirs, ".");

  /* rebar3 would not look in these, but rebar 2 and hand-written makefiles do. */
  for (guint i = 0; i < named->len; i++)
    us_package_add (package, package->include_dirs, named->pdata[i]);
  g_ptr_array_add (package->include_dirs, us_path_join (project, "include"));
}

static void
scan (UsFiles *files, UsPackage *package, UsTerm config, const char *name)
{
  g_autofree char *folder = us_path_join (package->root, name);

  us_package_scan (package, files, folder,
                   us_rebar_config_is_recursive (config, name) ? US_SCAN_TREE : US_SCAN_FOLDER);
}

static gboolean
is_own_transform (const UsPackage *package, UsTerm option)
{
  if (!us_is_record (option, US_ATOM ("parse_transform"), 2)
      || !us_is_atom (us_tuple_get (option, 1)))
    return FALSE;
  for (guint i = 0; i < package->sources->len; i++)
    {
      g_autofree char *module = us_source_path_get_module (package->sources->pdata[i]);

      if (g_str_equal (module, us_atom_name (us_tuple_get (option, 1))))
        return TRUE;
    }
  return FALSE;
}

static void
move_source (UsPackage *from, UsPackage *to, const char *path)
{
  g_autofree char *copy = g_strdup (path);

  if (us_package_remove_source (from, copy))
    g_ptr_array_add (to->sources, g_steal_pointer (&copy));
}

/* The application's own parse transforms, and its erl_first_files, are compiled without those
 * transforms. That is how a transform can have helpers. */
static void
split_first_files (const UsProjectSearch *search, UsPackage *package, UsTerm config)
{
  g_auto (UsListBuilder) others = { 0 };
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  UsPackage *first;

  US_FOR_EACH (option, package->options)
    if (is_own_transform (package, option))
      g_ptr_array_add (names, g_strdup (us_atom_name (us_tuple_get (option, 1))));
    else
      us_list_builder_add (&others, us_term_ref (option));
  if (names->len == 0)
    return;

  first = us_project_search_add_like (search, package, package->rank);
  us_term_replace (&first->options, us_list_builder_end (&others, US_NIL));
  for (guint i = package->sources->len; i-- > 0;)
    {
      g_autofree char *module = us_source_path_get_module (package->sources->pdata[i]);

      if (g_ptr_array_find_with_equal_func (names, module, g_str_equal, NULL))
        move_source (package, first, package->sources->pdata[i]);
    }
  US_FOR_EACH (file, us_rebar_config_get (config, "erl_first_files"))
    {
      g_autofree char *name = us_string_to_utf8 (file);
      g_autofree char *path = name != NULL ? us_path_join (package->root, name) : NULL;

      if (path != NULL)
        move_source (package, first, path);
    }
}

static int
compare_strings (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}

/* Of the sources from @n_earlier on, the first with a module hides all others that have it. */
static void
remove_hidden (UsPackage *package, guint n_earlier)
{
  g_autoptr (GHashTable) later = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = n_earlier; i < package->sources->len; i++)
    if (!g_hash_table_add (later, us_source_path_get_module (package->sources->pdata[i])))
      g_ptr_array_remove_index (package->sources, i--);
  for (guint i = n_earlier; i-- > 0;)
    {
      g_autofree char *module = us_source_path_get_module (package->sources->pdata[i]);

      if (g_hash_table_contains (later, module))
        g_ptr_array_remove_index (package->sources, i);
    }
}

/* They are no part of the application. Those of the project come before it on the code path, and
 * those of a dependency are not on it. Of two that have a module, the last by name wins. */
static void
add_extras (const UsProjectSearch *search, const UsPackage *package, UsTerm config,
            const GPtrArray *sources, GPtrArray *extras)
{
  UsPackage *extra = us_project_search_add_like (
      search, package, package->kind == US_PACKAGE_USER ? US_RANK_TEST : US_RANK_UNUSED);

  g_ptr_array_sort (extras, compare_strings);
  for (guint i = 0; i < extras->len; i++)
    if (!g_ptr_array_find_with_equal_func ((GPtrArray *)sources, extras->pdata[i], g_str_equal,
                                           NULL))
      {
        guint n_earlier = extra->sources->len;

        scan (search->files, extra, config, extras->pdata[i]);
        remove_hidden (extra, MIN (n_earlier, extra->sources->len));
      }
  split_first_files (search, extra, config);
}

void
us_rebar_build (const UsProjectSearch *search, const char *project, UsPackage *package,
                UsTerm config)
{
  g_auto (UsTerm) options = us_rebar_config_get_options (config, search->otp);
  g_autoptr (GPtrArray) sources = list_source_folders (config);
  g_autoptr (GPtrArray) extras = us_rebar_config_list_folders (config, "extra_src_dirs");
  g_autoptr (GPtrArray) all = g_ptr_array_new ();

  g_ptr_array_extend (all, sources, NULL, NULL);
  g_ptr_array_extend (all, extras, NULL, NULL);
  g_ptr_array_sort (all, compare_strings);
  us_package_add_options (package, options);
  add_include_dirs (package, project, options, all);
  package->yecc_options = us_term_ref (us_rebar_config_get (config, "yrl_opts"));
  package->leex_options = us_term_ref (us_rebar_config_get (config, "xrl_opts"));

  for (guint i = 0; i < sources->len; i++)
    scan (search->files, package, config, sources->pdata[i]);
  complete_application (search, project, package, config);
  if (extras->len > 0)
    add_extras (search, package, config, sources, extras);
  split_first_files (search, package, config);
}
