/* Tells a test framework what the loader knows of the project. */
#include "us-app-file.h"
#include "us-compare.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-loader-private.h"
#include "us-map.h"
#include "us-text.h"

static UsTerm
make_path (const UsLoader *self, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, self->working_dir);
  g_autofree char *text = g_filename_display_name (absolute);

  return us_string_new (text, -1);
}

static gboolean
lies_in (const UsLoader *self, const char *path, const char *folder)
{
  g_autofree char *file = g_canonicalize_filename (path, self->working_dir);
  g_autofree char *top = g_canonicalize_filename (folder, self->working_dir);

  return g_str_has_prefix (file, top) && (file[strlen (top)] == '/' || top[1] == '\0');
}

/* Opening one application of an umbrella opens the others too. */
static gboolean
was_asked_for (const UsLoader *self, const UsModuleFile *file)
{
  if (file->package->rank >= US_RANK_UNBUILT || strstr (file->path, "_SUITE_data/") != NULL)
    return FALSE;
  for (GStrv folder = self->folders; *folder != NULL; folder++)
    if (lies_in (self, file->path, *folder))
      return TRUE;
  return FALSE;
}

/* As unsend_exunit.erl names them. The plan of the build has chosen their files. */
static UsTerm
list_elixir_units (UsLoader *self)
{
  UsListBuilder units = { 0 };

  US_FOR_EACH (script, us_loader_get_fact (self, US_ATOM ("scripts")))
    {
      g_autoptr (GString) path = g_string_new (NULL);
      g_auto (UsTerm) modules = US_NIL;

      if (us_is_tuple_of (script, 3) && us_chardata_append (path, us_tuple_get (script, 1)))
        modules = us_loader_list_compiled (self, path->str);
      US_FOR_EACH (module, modules)
        if (module != us_tuple_get (script, 0))
          us_list_builder_add (
              &units, US_TUPLE (us_atom (us_atom_name (module)
                                         + (g_str_has_prefix (us_atom_name (module), "Elixir.")
                                                ? strlen ("Elixir.")
                                                : 0)),
                                make_path (self, path->str)));
    }
  return us_list_builder_end (&units, US_NIL);
}

static UsTerm
list_modules (UsLoader *self)
{
  GPtrArray *files = us_catalog_list_user_modules (self->catalog);
  UsListBuilder modules = { 0 };

  for (guint i = 0; i < self->named->len; i++)
    {
      const UsNamedFile *named = &g_array_index (self->named, UsNamedFile, i);

      us_list_builder_add (&modules, US_TUPLE (named->module, make_path (self, named->file.path)));
    }
  for (guint i = 0; i < files->len; i++)
    {
      const UsModuleFile *file = files->pdata[i];
      g_autofree char *name = us_source_path_get_module (file->path);
      UsTerm module =
          g_utf8_validate (name, -1, NULL) ? us_atom_try (name, strlen (name)) : US_NONE;

      if (module != US_NONE && us_loader_find_file (self, module) == file
          && was_asked_for (self, file))
        us_list_builder_add (&modules, US_TUPLE (module, make_path (self, file->path)));
    }
  return us_list_builder_end (&modules, US_NIL);
}

static gboolean
is_needed (const GPtrArray *packages, UsTerm name)
{
  for (guint i = 0; i < packages->len; i++)
    {
      const UsPackage *package = packages->pdata[i];

      if (package->kind != US_PACKAGE_LIBRARY && package->rank != US_RANK_UNUSED
          && us_is_tuple (package->application)
          && us_list_contains (us_package_get_key (package, "applications"), name))
        return TRUE;
    }
  return FALSE;
}

/* Returns: (nullable): that with settings, or else that with the shortest root. */
static const UsPackage *
find_top (const UsLoader *self, const GPtrArray *packages)
{
  const UsPackage *top = NULL;

  for (guint i = 0; i < packages->len; i++)
    {
      const UsPackage *package = packages->pdata[i];

      if (package->testing != US_NIL)
        return package;
      if (package->kind == US_PACKAGE_USER
          && (top == NULL || lies_in (self, top->root, package->root)))
        top = package;
    }
  return top;
}

static char *
peek_text (UsLoader *self, const UsModuleFile *file)
{
  g_autoptr (GBytes) bytes = file != NULL ? us_files_peek (self->files, file->path, NULL) : NULL;

  return bytes != NULL ? g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
                       : NULL;
}

/* Returns: (transfer full): the source of @unit, and of the helpers that it names. */
static char *
gather_text (UsLoader *self, UsTerm unit)
{
  GPtrArray *files = us_catalog_list_user_modules (self->catalog);
  g_autofree char *own = peek_text (self, us_loader_find_file (self, unit));
  GString *all = g_string_new (own);

  for (guint i = 0; own != NULL && i < files->len; i++)
    {
      const UsModuleFile *file = files->pdata[i];
      g_autofree char *module = us_source_path_get_module (file->path);
      g_autofree char *helper =
          file->package->rank != US_RANK_PROJECT && strstr (own, module) != NULL
              ? peek_text (self, file)
              : NULL;

      g_string_append_printf (all, "\n%s", helper != NULL ? helper : "");
    }
  return g_string_free (all, FALSE);
}

/* Returns: (transfer full): the same for Elixir, where test_helper.exs counts as the unit's own. */
static char *
gather_elixir_text (UsLoader *self, UsTerm unit)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);
  g_autofree char *alias = g_strconcat ("Elixir.", us_atom_name (unit), NULL);
  g_autofree char *test =
      peek_text (self, us_loader_find_file (self, us_atom_find (alias, strlen (alias)) ?: unit));
  g_autoptr (GString) own = g_string_new (test);
  GString *all;

  US_FOR_EACH (script, us_loader_get_fact (self, US_ATOM ("scripts")))
    if (us_is_tuple_of (script, 3) && us_is_atom (us_tuple_get (script, 0))
        && g_str_has_suffix (us_atom_name (us_tuple_get (script, 0)), "test_helper.exs"))
      {
        g_autofree char *helper =
            peek_text (self, us_loader_find_file (self, us_tuple_get (script, 0)));

        g_string_append_printf (own, "\n%s", helper ?: "");
      }
  all = g_string_new (own->str);
  for (guint i = 0; i < packages->len; i++)
    {
      const UsPackage *package = packages->pdata[i];
      g_autofree char *library = us_path_join (package->root, "lib");
      UsMapIter iter = { package->compiled };

      for (const UsPair *module; (module = us_map_iter_next (&iter)) != NULL;)
        {
          const char *name = us_atom_name (module->key);
          const UsModuleFile *file = g_str_has_prefix (name, "Elixir.")
                                             && strstr (own->str, name + strlen ("Elixir.")) != NULL
                                         ? us_loader_find_file (self, module->key)
                                         : NULL;
          g_autofree char *helper =
              file != NULL
                      && (package->rank != US_RANK_PROJECT || !lies_in (self, file->path, library))
                  ? peek_text (self, file)
                  : NULL;

          if (helper != NULL)
            g_string_append_printf (all, "\n%s", helper);
        }
    }
  return g_string_free (all, FALSE);
}

char *
us_loader_guess_test_node (UsLoader *self, UsTerm unit)
{
  static const char erlang[] =
      "^[^%\\n]*\\bnet_kernel:start\\(\\s*\\[?\\s*(?|([a-z][\\w@]*+)\\s*[],]|'([\\w@.-]+)')?";
  static const char elixir[] = "^[^#\\n]*(?::net_kernel|\\bNode)\\.start\\(\\s*\\[?\\s*"
                               "(?|:(\\w[\\w@]*)|:\"([\\w@.-]+)\")?";
  gboolean is_elixir = self->elixir.libraries != NULL;
  g_autoptr (GRegex) regex =
      g_regex_new (is_elixir ? elixir : erlang, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *text = is_elixir ? gather_elixir_text (self, unit) : gather_text (self, unit);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, text, 0, &match))
    return NULL;

  /* A helper may be handed the argument. */
  if (g_match_info_get_match_count (match) == 1)
    {
      g_autoptr (GRegex) argument = g_regex_new (
          "^[^%\\n]*\\[\\s*(?|([a-z][\\w@]*+)|'([\\w@.-]+)')\\s*,\\s*(?:short|long)names\\s*]",
          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

      g_clear_pointer (&match, g_match_info_unref);
      g_regex_match (argument, text, 0, &match);
    }
  return g_match_info_get_match_count (match) > 1 ? g_match_info_fetch (match, 1)
                                                  : g_strdup ("test");
}

UsTerm
us_loader_list_prestarted (UsLoader *self, UsTerm unit)
{
  static const struct
  {
    const char *name;
    const char *use;
  } all[] = {
    { "crypto", "\\bcrypto\\b" },         { "asn1", "\\basn1\\b" },
    { "public_key", "\\bpublic_key\\b" }, { "ssl", "\\bssl:|start\\(ssl\\)|\"https:" },
    { "inets", "\\b(httpc|inets):" },
  };
  g_autofree char *text = gather_text (self, unit);
  UsListBuilder names = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    if (is_needed (us_catalog_get_packages (self->catalog), us_atom (all[i].name))
        || g_regex_match_simple (all[i].use, text, G_REGEX_RAW, 0))
      us_list_builder_add (&names, us_atom (all[i].name));
  return us_list_builder_end (&names, US_NIL);
}

/* eunit loads the modules of a folder in the order of their names. */
UsTerm
us_loader_list_preloaded (UsLoader *self, UsTerm unit)
{
  GPtrArray *files = us_catalog_list_user_modules (self->catalog);
  const UsModuleFile *own = us_loader_find_file (self, unit);
  g_autofree char *text = peek_text (self, own);
  UsListBuilder names = { 0 };

  for (guint i = 0; text != NULL && i < files->len; i++)
    {
      const UsModuleFile *file = files->pdata[i];
      g_autofree char *module = us_source_path_get_module (file->path);
      g_autofree char *helper =
          file->package == own->package && strcmp (module, us_atom_name (unit)) < 0
                  && strstr (text, module) != NULL && g_utf8_validate (module, -1, NULL)
              ? peek_text (self, file)
              : NULL;

      if (helper != NULL && strstr (helper, "-on_load") != NULL && strstr (helper, "nif") == NULL)
        us_list_builder_add (&names, us_atom (module));
    }
  return us_list_builder_end (&names, US_NIL);
}

UsTerm
us_loader_describe_tests (UsLoader *self)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);
  const UsPackage *top = find_top (self, packages);
  UsTerm settings = us_map_new (
      2,
      (UsTerm[]){ US_ATOM ("modules"),
                  self->elixir.libraries != NULL ? list_elixir_units (self) : list_modules (self),
                  US_ATOM ("root"), make_path (self, top != NULL ? top->root : ".") });

  US_FOR_EACH (pair, top != NULL ? top->testing : US_NIL)
    us_term_replace (&settings,
                     us_map_put (settings, us_tuple_get (pair, 0), us_tuple_get (pair, 1)));
  return settings;
}
