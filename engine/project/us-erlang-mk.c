#include "us-erlang-mk.h"

#include "us-app-file.h"
#include "us-error.h"
#include "us-list.h"
#include "us-makefile.h"
#include "us-parse.h"
#include "us-rebar.h"
#include "us-text.h"

#include <glib/gi18n.h>

/* What including erlang.mk does to the variables that matter here. */
static const char defaults[] = "PROJECT ?= $(.FOLDER_NAME)\n"
                               "PROJECT_VERSION ?= rolling\n"
                               "PROJECT_ENV ?= []\n"
                               "PLATFORM ?= linux\n"
                               "APPS_DIR ?= $(CURDIR)/apps\n"
                               "DEPS_DIR ?= $(CURDIR)/deps\n"
                               "TEST_DIR ?= $(CURDIR)/test\n"
                               "ERLC_OPTS ?= +debug_info\n"
                               "TEST_ERLC_OPTS ?= +debug_info\n"
                               "TEST_ERLC_OPTS += -DTEST=1\n"
                               "comma := ,\n";

typedef struct
{
  const UsProjectSearch *search;
  const char *root;
  char *path; /* of the Makefile */
  UsMakefile *makefile;
  const char *unknown; /* the first function that a setting needed, and that was not evaluated */
} Application;

static void
application_clear (Application *self)
{
  g_clear_pointer (&self->makefile, us_makefile_free);
  g_free (self->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Application, application_clear)

static char *
expand (Application *self, const char *text)
{
  return g_strstrip (us_makefile_expand (self->makefile, text, &self->unknown));
}

/* @parent: (nullable): the project's, whose make passes its folders on
 * @role: (nullable): IS_APP or IS_DEP
 * Returns: whether the folder is built with erlang.mk. */
static gboolean
application_init (Application *self, const UsProjectSearch *search, const char *root,
                  Application *parent, const char *role)
{
  static const char *const inherited[] = { "APPS_DIR", "DEPS_DIR" };
  g_autofree char *absolute = g_canonicalize_filename (root, search->working_dir);

  *self = (Application){ search, root, us_path_join (root, "Makefile"),
                         us_makefile_new (search->files, root) };
  /* make's own CURDIR is absolute, and could hold spaces. */
  us_makefile_set (self->makefile, "CURDIR", ".");
  us_makefile_set (self->makefile, ".FOLDER_NAME", strrchr (absolute, '/') + 1);
  if (role != NULL)
    us_makefile_set (self->makefile, role, "1");
  for (gsize i = 0; parent != NULL && i < G_N_ELEMENTS (inherited); i++)
    {
      g_autofree char *reference = g_strdup_printf ("$(%s)", inherited[i]);
      g_autofree char *value = expand (parent, reference);
      g_autofree char *folder = us_path_join (parent->root, value);
      g_autofree char *full = g_canonicalize_filename (folder, search->working_dir);

      us_makefile_set (self->makefile, inherited[i], full);
    }
  us_makefile_stand_in (self->makefile, "erlang.mk", defaults);
  us_makefile_read (self->makefile, self->path);
  return us_makefile_used_stand_in (self->makefile);
}

gboolean
us_erlang_mk_is_used (const UsProjectSearch *search, const char *root)
{
  g_auto (Application) self = { 0 };

  return application_init (&self, search, root, NULL, NULL);
}

/* Returns: (transfer full): the path that the variable in @reference holds. */
static char *
expand_folder (Application *self, const char *reference)
{
  g_autofree char *folder = expand (self, reference);

  return us_path_join (self->root, folder + (g_str_has_prefix (folder, "./") ? 2 : 0));
}

/* Options */

/* Returns: (transfer full): the compiler's option for one of erlc's; [] if it has none, or US_NONE.
 * @word: (inout): moves on if the option's value is a word of its own */
static UsTerm
read_option (Application *self, UsPackage *package, char ***word, GError **error)
{
  const char *flag = **word;
  gboolean has_value = g_str_has_prefix (flag, "-D") || g_str_has_prefix (flag, "-I");
  const char *value = has_value ? flag + 2 : NULL;
  g_autofree char *text = NULL;

  if ((has_value ? *value == '\0' : g_str_equal (flag, "-enable-feature")) && (*word)[1] != NULL)
    value = *++*word;
  if (*flag == '+')
    return us_parse_term (flag + 1, self->path, 1, error);
  if (value == NULL)
    return US_NIL;
  if (flag[1] == 'I')
    {
      us_package_add (package, package->include_dirs, value);
      return US_TUPLE (US_ATOM ("i"), us_string_new (value, -1));
    }
  if (flag[1] != 'D')
    text = g_strdup_printf ("{feature, %s, enable}", value);
  else if (strchr (value, '=') == NULL)
    text = g_strdup_printf ("{d, '%s'}", value);
  else
    text = g_strdup_printf ("{d, '%.*s', %s}", (int)strcspn (value, "="), value,
                            strchr (value, '=') + 1);
  return us_parse_term (text, self->path, 1, error);
}

static gboolean
add_options (Application *self, UsPackage *package, const char *reference, GError **error)
{
  g_autofree char *expanded = expand (self, reference);
  g_autofree char *line = g_utf8_make_valid (expanded, -1);
  g_auto (GStrv) words = NULL;

  us_package_add (package, package->include_dirs, ".");
  if (*line != '\0' && !g_shell_parse_argv (line, NULL, &words, NULL))
    return us_set_error_at (error, US_ERROR_SYNTAX, self->path, 1, 0,
                            _ ("a quote is not closed in the compiler’s options: %s"), line);
  for (char **word = words; word != NULL && *word != NULL; word++)
    {
      g_autoptr (GError) fault = NULL;
      UsTerm option = read_option (self, package, &word, &fault);
      g_auto (UsTerm) options = option == US_NONE || option == US_NIL ? US_NIL : US_LIST (option);

      if (option == US_NONE)
        return us_set_error_at (error, US_ERROR_SYNTAX, self->path, 1, 0,
                                _ ("“%s” is not an option of the compiler"), *word);
      us_package_add_options (package, options);
    }
  us_package_add (package, package->include_dirs, "include");
  return TRUE;
}

/* The resource file */

/* Returns: (transfer full): the words of @text as atoms, with commas between them. */
static char *
expand_atoms (Application *self, const char *text)
{
  g_autofree char *expanded = expand (self, text);
  g_auto (GStrv) words = g_regex_split_simple ("\\s+", expanded, G_REGEX_RAW, 0);
  g_autofree char *joined = g_strjoinv ("','", words);

  return *joined != '\0' ? g_strdup_printf ("'%s'", joined) : g_strdup ("");
}

/* Returns: (transfer full): the text of the .app file that the Makefile's variables stand for. */
static char *
describe_application (Application *self, const char *name)
{
  g_autofree char *usual = g_strconcat (name, "_app", NULL);
  g_autofree char *usual_file = g_strconcat ("src/", usual, ".erl", NULL);
  g_autofree char *module = expand (self, "$(PROJECT_MOD)");
  g_autofree char *description =
      us_makefile_expand (self->makefile, "$(PROJECT_DESCRIPTION)", &self->unknown);
  g_autofree char *version = expand (self, "$(PROJECT_VERSION)");
  g_autofree char *environment = expand (self, "$(PROJECT_ENV)");
  g_autofree char *extra = expand (self, "$(PROJECT_APP_EXTRA_KEYS)");
  g_autofree char *optional = expand_atoms (self, "$(OPTIONAL_DEPS)");
  g_autofree char *needed =
      expand_atoms (self, "kernel stdlib $(OTP_DEPS) $(LOCAL_DEPS) $(OPTIONAL_DEPS) $(DEPS)");
  const char *callback = *module != '\0' ? module : NULL;
  g_autofree char *registered = NULL;
  GString *text = g_string_new (NULL);

  if (callback == NULL && us_project_search_has_file (self->search, self->root, usual_file))
    callback = usual;
  registered = expand_atoms (self, callback == NULL ? ""
                                   : g_str_equal (callback, usual)
                                       ? "$(strip $(PROJECT))_sup $(PROJECT_REGISTERED)"
                                       : "$(PROJECT_REGISTERED)");
  g_string_printf (text,
                   "{application, '%s', [{description, \"%s\"}, {vsn, \"%s\"}, {registered, [%s]}, "
                   "{applications, [%s]}, {optional_applications, [%s]}, {env, %s\n}",
                   name, description, version, registered, needed, optional, environment);
  if (callback != NULL)
    g_string_append_printf (text, ", {mod, {'%s', []}}", callback);
  if (strchr (extra, '{') != NULL)
    g_string_append_printf (text, ", %s\n", extra);
  return g_string_free (g_string_append (text, "]}."), FALSE);
}

static void
add_resource_file (Application *self, UsPackage *package)
{
  g_autofree char *name = expand (self, "$(PROJECT)");
  g_autofree char *file = g_strdup_printf ("src/%s.app.src", name);
  g_autofree char *path = us_path_join (self->root, file);
  gboolean is_written = us_files_exists (self->search->files, path);
  char *text = is_written ? NULL : describe_application (self, name);
  g_autoptr (GBytes) contents = is_written ? NULL : g_bytes_new_take (text, strlen (text));
  g_autoptr (GError) fault = NULL;
  g_auto (UsTerm) terms = is_written ? us_consult (self->search->files, path, &fault)
                                     : us_parse_terms (contents, self->path, NULL, &fault);

  /* A list of modules that is written out stays. */
  if (us_package_set_application (package, path, terms, fault)
      && !us_is_cons (us_package_get_key (package, "modules")))
    us_package_fill_modules (package, self->search->files);
}

/* Tests */

/* Returns: (transfer full): the flags of ct_run or erl in @reference, as rebar3's options. */
static UsTerm
read_test_flags (Application *self, const char *reference, gboolean are_for_erl)
{
  g_autofree char *line = expand (self, reference);
  UsListBuilder options = { 0 };
  g_auto (GStrv) words = NULL;
  const char *flag = "";

  if (g_utf8_validate (line, -1, NULL))
    g_shell_parse_argv (line, NULL, &words, NULL);
  for (char **word = words; word != NULL && *word != NULL; word++)
    {
      are_for_erl |= g_str_equal (*word, "-erl_args");
      if (**word == '-')
        flag = *word;
      else if (g_str_equal (flag, "-config"))
        us_list_builder_add (&options,
                             US_TUPLE (are_for_erl ? US_ATOM ("sys_config") : US_ATOM ("config"),
                                       us_string_new (*word, -1)));
      else if (g_str_equal (flag, "-ct_hooks") && g_ascii_islower (**word)
               && !g_str_equal (*word, "and") && us_atom_try (*word, strlen (*word)) != US_NONE)
        us_list_builder_add (&options, US_TUPLE (US_ATOM ("ct_hooks"), US_LIST (us_atom (*word))));
    }
  return us_list_builder_end (&options, US_NIL);
}

static void
keep_test_settings (Application *self, UsPackage *package)
{
  g_autofree char *node = expand (self, "ct_$(strip $(PROJECT))");

  package->testing = US_LIST (
      US_TUPLE (US_ATOM ("ct_opts"), read_test_flags (self, "$(CT_OPTS) $(CT_EXTRA)", FALSE)),
      US_TUPLE (US_ATOM ("eunit_opts"), read_test_flags (self, "$(EUNIT_ERL_OPTS)", TRUE)),
      US_TUPLE (US_ATOM ("ct_node"), us_string_new (node, -1)),
      US_TUPLE (US_ATOM ("logs"), us_string_new ("logs", -1)));
}

/* Applications */

static void
add_sources (Application *self, UsPackage *package)
{
  g_autofree char *sources = us_path_join (self->root, "src");
  g_autofree char *excluded = expand (self, "$(addsuffix .erl,$(ERLC_EXCLUDE))");
  g_auto (GStrv) names = g_strsplit (excluded, " ", 0);

  us_package_scan (package, self->search->files, sources, US_SCAN_TREE);
  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *path = us_path_join (sources, *name);

      us_package_remove_source (package, path);
    }
  if (us_project_search_has_folder (self->search, self->root, "src"))
    add_resource_file (self, package);
}

static gboolean
build (Application *self, UsPackage *package, GError **error)
{
  gboolean is_own = package->kind == US_PACKAGE_USER;
  gboolean is_testing = is_own && us_project_search_is_testing (self->search);
  gboolean built =
      add_options (self, package, is_testing ? "$(TEST_ERLC_OPTS)" : "$(ERLC_OPTS)", error);

  add_sources (self, package);
  if (is_testing)
    {
      g_autofree char *tests = expand_folder (self, "$(TEST_DIR)");

      us_project_search_add_test_macros (self->search, package);

      /* Unlike rebar3, it puts the tests after the application on the code path. */
      us_package_scan (us_project_search_add_like (self->search, package, US_RANK_SUBFOLDER),
                       self->search->files, tests, US_SCAN_TREE);
    }
  if (is_own)
    us_project_search_add_unbuilt (self->search, package);

  if (built && us_makefile_is_endless (self->makefile))
    return us_set_error_at (error, US_ERROR_LIMIT, self->path, 1, 0, "%s",
                            _ ("its variables or includes refer to each other without end"));
  if (self->unknown != NULL)
    us_project_search_notify (self->search,
                              _ ("The build of “%s” depends on $(%s …), which Unsend does not "
                                 "evaluate. It was taken to give nothing."),
                              self->path, self->unknown);
  return built;
}

/* Every folder in these two is on the code path. */
static gboolean
add_children (Application *self, const char *reference, UsPackageKind kind, GError **error)
{
  g_autofree char *folder = expand_folder (self, reference);
  g_autoptr (GPtrArray) roots = us_project_search_expand (self->search, folder, "*");
  gboolean is_own = kind == US_PACKAGE_USER;
  UsRank rank = is_own ? US_RANK_PROJECT : US_RANK_DEPENDENCY;

  for (guint i = 0; i < roots->len; i++)
    {
      g_autofree char *name = g_path_get_basename (roots->pdata[i]);
      g_auto (Application) child = { 0 };
      g_autoptr (GError) fault = NULL;
      UsPackage *package;

      if (us_project_search_has_application (self->search, name))
        continue;
      if (!application_init (&child, self->search, roots->pdata[i], self,
                             is_own ? "IS_APP" : "IS_DEP"))
        {
          us_rebar_add_dependency (self->search, child.root, child.root, rank);
          continue;
        }
      package = us_project_search_add (self->search, kind, rank, child.root);
      if (!build (&child, package, is_own ? error : &fault) && is_own)
        return FALSE;
      if (fault != NULL)
        package->fault = g_strdup (fault->message);
    }
  return TRUE;
}

gboolean
us_erlang_mk_add_project (const UsProjectSearch *search, const char *root, GError **error)
{
  UsPackage *top = us_project_search_add (search, US_PACKAGE_USER, US_RANK_PROJECT, root);
  g_auto (Application) self = { 0 };
  gboolean built;

  application_init (&self, search, root, NULL, NULL);
  built = build (&self, top, error);
  keep_test_settings (&self, top);
  return built && add_children (&self, "$(APPS_DIR)", US_PACKAGE_USER, error)
         && add_children (&self, "$(DEPS_DIR)", US_PACKAGE_DEPENDENCY, error);
}
