/* Which applications a project has, and the settings of each. */
#include "us-rebar.h"

#include "us-app-file.h"
#include "us-list.h"
#include "us-map.h"
#include "us-rebar-application.h"
#include "us-rebar-config.h"
#include "us-text.h"

/* A dependency that is yet to be added. */
typedef struct
{
  UsTerm entry;     /* in a list of `deps` */
  UsTerm overrides; /* of those that led to it */
} Wanted;

typedef struct
{
  const UsProjectSearch *search;
  const char *root;
  gboolean is_testing;
  UsTerm defaults; /* the root's settings, which its applications inherit */
  UsTerm config;   /* the same, with the profile applied */
  GArray *wanted;  /* nearest first, as the first of a name wins */
} Project;

static void
wanted_clear (gpointer data)
{
  us_term_unref (((Wanted *)data)->entry);
  us_term_unref (((Wanted *)data)->overrides);
}

static void
project_clear (Project *self)
{
  us_term_unref (self->defaults);
  us_term_unref (self->config);
  g_clear_pointer (&self->wanted, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Project, project_clear)

static void
want_dependencies (Project *self, UsTerm config, UsTerm overrides)
{
  US_FOR_EACH (entry, us_rebar_config_get (config, "deps"))
    {
      Wanted wanted = { us_term_ref (entry), us_term_ref (overrides) };

      g_array_append_val (self->wanted, wanted);
    }
}

/* The project's own applications */

/* Puts the list under @key before the erl_opts, and defines @macro. */
static void
add_test_command (UsTerm *config, const char *key, const char *macro)
{
  g_auto (UsTerm) options = us_cons (US_TUPLE (US_ATOM ("d"), us_atom (macro)),
                                     us_list_append (us_rebar_config_get (*config, key),
                                                     us_rebar_config_get (*config, "erl_opts")));

  us_term_replace (config, us_map_put (*config, US_ATOM ("erl_opts"), options));
}

static void
apply_test_build (const Project *self, UsTerm *config)
{
  if (self->is_testing)
    us_rebar_config_apply_profile (config, "test");
  if (us_project_search_defines (self->search, "EUNIT"))
    add_test_command (config, "eunit_compile_opts", "EUNIT");
  if (us_project_search_defines (self->search, "COMMON_TEST"))
    add_test_command (config, "ct_compile_opts", "COMMON_TEST");
}

static gboolean
is_excluded (const Project *self, const char *name)
{
  US_FOR_EACH (excluded, us_rebar_config_get (self->config, "excluded_apps"))
    if (us_is_atom (excluded) && g_str_equal (us_atom_name (excluded), name))
      return TRUE;
  return FALSE;
}

static void
build_own (Project *self, UsPackage *package, UsTerm config)
{
  if (is_excluded (self, package->name))
    package->rank = US_RANK_UNBUILT;
  us_rebar_build (self->search, self->root, package, config);
  us_project_search_add_unbuilt (self->search, package);
  want_dependencies (self, config, us_rebar_config_get (self->config, "overrides"));
}

static gboolean
add_member (Project *self, const char *root, GError **error)
{
  g_auto (UsTerm) own = us_rebar_config_read (self->search, self->root, root, error);
  g_auto (UsTerm) config = us_term_ref (self->defaults);
  UsPackage *package;

  if (own == US_NONE)
    return FALSE;
  package = us_project_search_add (self->search, US_PACKAGE_USER, US_RANK_PROJECT, root);
  us_rebar_config_merge (&config, own);
  us_rebar_read_application (self->search, self->root, package, config);
  us_rebar_config_apply_overrides (&config, us_rebar_config_get (self->config, "overrides"),
                                   package->name);
  apply_test_build (self, &config);
  build_own (self, package, config);
  return TRUE;
}

/* Returns: (transfer full) (element-type filename): the folders of the applications below the root.
 * @has_root: (out): whether the root may be one too */
static GPtrArray *
list_members (const Project *self, gboolean *has_root)
{
  g_auto (UsTerm) patterns = us_term_ref (us_rebar_config_get (self->config, "project_app_dirs"));
  GPtrArray *members = g_ptr_array_new_with_free_func (g_free);

  if (patterns == US_NIL)
    patterns = US_LIST (us_string_new ("apps/*", -1), us_string_new ("lib/*", -1),
                        us_string_new (".", -1));
  *has_root = FALSE;
  US_FOR_EACH (pattern, patterns)
    {
      g_autofree char *text = us_string_to_utf8 (pattern);
      g_autoptr (GPtrArray) folders =
          text != NULL ? us_project_search_expand (self->search, self->root, text) : NULL;

      for (guint i = 0; folders != NULL && i < folders->len; i++)
        if (us_project_search_is_same (self->search, folders->pdata[i], self->root))
          *has_root = TRUE;
        else if (!g_ptr_array_find_with_equal_func (members, folders->pdata[i], g_str_equal, NULL))
          g_ptr_array_add (members, g_strdup (folders->pdata[i]));
    }
  return members;
}

static void
keep_test_settings (const Project *self, UsPackage *top)
{
  static const char *const keys[] = { "ct_opts", "eunit_opts", "eunit_tests", "dist_node" };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (us_rebar_config_get (self->config, keys[i]) != US_NIL)
      top->testing = us_cons (
          US_TUPLE (us_atom (keys[i]), us_term_ref (us_rebar_config_get (self->config, keys[i]))),
          top->testing);
}

static gboolean
add_own_applications (Project *self, GError **error)
{
  gboolean has_root;
  g_autoptr (GPtrArray) members = list_members (self, &has_root);
  UsPackage *top = us_project_search_add (self->search, US_PACKAGE_USER,
                                          has_root ? US_RANK_PROJECT : US_RANK_UNBUILT, self->root);

  us_rebar_read_application (self->search, self->root, top, self->config);
  keep_test_settings (self, top);
  build_own (self, top, self->config);
  for (guint i = 0; i < members->len; i++)
    if (!add_member (self, g_ptr_array_index (members, i), error))
      return FALSE;
  return TRUE;
}

/* Dependencies */

/* One that is never called must not stop the project from opening, so a fault in its settings is
 * kept for its modules.
 * @overrides: (inout): gets its own in front
 * Returns: (transfer full): its settings. */
static UsTerm
add_dependency (const UsProjectSearch *search, const char *project, const char *root, UsRank rank,
                UsTerm *overrides)
{
  g_autoptr (GError) fault = NULL;
  UsTerm config = us_rebar_config_read (search, project, root, &fault);
  UsPackage *package = us_project_search_add (search, US_PACKAGE_DEPENDENCY, rank, root);

  if (config == US_NONE)
    {
      package->fault = g_strdup (fault->message);
      config = us_map_new (0, NULL);
    }
  us_term_replace (overrides,
                   us_list_append (us_rebar_config_get (config, "overrides"), *overrides));
  us_rebar_read_application (search, project, package, config);
  us_rebar_config_apply_overrides (&config, *overrides, package->name);
  us_rebar_config_apply_profile (&config, "prod");
  us_rebar_build (search, project, package, config);
  return config;
}

void
us_rebar_add_dependency (const UsProjectSearch *search, const char *project, const char *root,
                         UsRank rank)
{
  g_auto (UsTerm) overrides = US_NIL;

  us_term_unref (add_dependency (search, project, root, rank, &overrides));
}

static char *
get_folder_setting (const Project *self, const char *key, const char *usual)
{
  UsTerm value = us_rebar_config_get (self->config, key);
  char *folder = value != US_NIL ? us_string_to_utf8 (value) : NULL;

  return folder != NULL ? folder : g_strdup (usual);
}

/* Returns: (transfer full) (element-type filename): the folders that hold fetched dependencies, in
 * the order of a search. */
static GPtrArray *
list_stores (const Project *self)
{
  g_autofree char *checkouts = get_folder_setting (self, "checkouts_dir", "_checkouts");
  g_autofree char *base = get_folder_setting (self, "base_dir", "_build");
  g_autofree char *lib = get_folder_setting (self, "deps_dir", "lib");
  g_autofree char *tested =
      g_build_filename (base, self->is_testing ? "test" : "default", lib, NULL);
  g_autofree char *plain = g_build_filename (base, "default", lib, NULL);
  g_autofree char *others = g_build_filename (base, "*", lib, NULL);
  const char *const patterns[] = { checkouts, tested, plain, others, "deps" };
  GPtrArray *stores = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    g_ptr_array_extend_and_steal (stores,
                                  us_project_search_expand (self->search, self->root, patterns[i]));
  return stores;
}

/* Returns: (transfer full): where the application is, in what was fetched for @entry. */
static char *
enter_subdir (const Project *self, UsTerm entry, const char *fetched, const char *name)
{
  for (guint i = 1; us_is_tuple (entry) && i < us_tuple_size (entry); i++)
    if (us_is_record (us_tuple_get (entry, i), US_ATOM ("git_subdir"), 4)
        && !us_project_search_has_folder (self->search, fetched, "src"))
      {
        g_autofree char *subdir = us_string_to_utf8 (us_tuple_get (us_tuple_get (entry, i), 3));
        g_autofree char *last = g_path_get_basename (subdir != NULL ? subdir : ".");

        return g_build_filename (fetched, subdir, g_str_equal (last, name) ? NULL : name, NULL);
      }
  return g_strdup (fetched);
}

static void
add_wanted (Project *self, Wanted wanted, const GPtrArray *stores)
{
  UsTerm atom = us_is_tuple (wanted.entry) && us_tuple_size (wanted.entry) > 0
                    ? us_tuple_get (wanted.entry, 0)
                    : wanted.entry;
  const char *name = us_is_atom (atom) ? us_atom_name (atom) : NULL;

  if (name == NULL || us_project_search_has_application (self->search, name))
    return;
  for (guint i = 0; i < stores->len; i++)
    if (us_project_search_has_folder (self->search, stores->pdata[i], name))
      {
        g_autofree char *fetched = us_path_join (stores->pdata[i], name);
        g_autofree char *root = enter_subdir (self, wanted.entry, fetched, name);
        g_auto (UsTerm) overrides = us_term_ref (wanted.overrides);
        guint n_packages = self->search->packages->len;
        g_auto (UsTerm) config =
            add_dependency (self->search, self->root, root, US_RANK_DEPENDENCY, &overrides);
        UsPackage *package = g_ptr_array_index (self->search->packages, n_packages);

        /* It is known by the name that asked for it, which also ends a circle of dependencies. */
        g_free (package->name);
        package->name = g_strdup (name);
        want_dependencies (self, config, overrides);
        return;
      }
}

static void
add_dependencies (Project *self)
{
  g_autoptr (GPtrArray) stores = list_stores (self);

  for (guint i = 0; i < self->wanted->len; i++)
    add_wanted (self, g_array_index (self->wanted, Wanted, i), stores);

  for (guint i = 0; i < stores->len; i++)
    for (const char *const *name = us_files_list (self->search->files, stores->pdata[i], "/");
         *name != NULL; name++)
      if (!us_project_search_has_application (self->search, *name))
        {
          g_autofree char *root = us_path_join (stores->pdata[i], *name);

          us_rebar_add_dependency (self->search, self->root, root, US_RANK_UNUSED);
        }
}

gboolean
us_rebar_add_project (const UsProjectSearch *search, const char *root, GError **error)
{
  g_auto (Project) self = { search, root, us_project_search_is_testing (search),
                            us_rebar_config_read (search, root, root, error) };

  if (self.defaults == US_NONE)
    return FALSE;
  self.wanted = g_array_new (FALSE, FALSE, sizeof (Wanted));
  g_array_set_clear_func (self.wanted, wanted_clear);
  us_rebar_config_add_test_defaults (&self.defaults);
  self.config = us_term_ref (self.defaults);
  apply_test_build (&self, &self.config);
  if (!add_own_applications (&self, error))
    return FALSE;
  add_dependencies (&self);
  return TRUE;
}
