#include "us-program-tests.h"

#include "us-bits.h"
#include "us-compiler.h"
#include "us-languages.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-map.h"
#include "us-node.h"
#include "us-parse.h"
#include "us-print.h"
#include "us-proplist.h"
#include "us-reply.h"
#include "us-saved-json.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

#define CALL_START US_TEST_MODULE ":run("

gboolean
us_framework_suits (const UsFramework *self, char **paths)
{
  const char *single_file;

  return self->is_for_elixir == (us_languages_choose (paths, &single_file) == &us_elixir_language);
}

/* Opening */

gboolean
us_program_choose_framework (UsProgram *self, GError **error)
{
  const UsOptions *options = &self->options;
  g_autofree char *unit = options->tests != NULL ? us_test_name_get_unit (*options->tests) : NULL;

  if (options->framework == NULL && unit == NULL)
    return options->node == NULL || us_refuse (error, _ ("--sname is only for tests."));
  if (options->node != NULL
      && !g_regex_match_simple ("^[\\w-]{1,100}(@[\\w.-]{1,100})?$", options->node, G_REGEX_RAW, 0))
    return us_refuse (error,
                      _ ("A node’s name is NAME or NAME@HOST, of letters, digits, _ and -."));
  for (char **name = options->tests; name != NULL && *name != NULL; name++)
    if (!g_utf8_validate (*name, -1, NULL) || !us_test_name_is_below (*name, unit))
      return us_refuse (error, _ ("The tests of one run must be of one module or suite."));
  for (self->framework = us_frameworks; self->framework->name != NULL; self->framework++)
    if (options->framework != NULL
            ? g_str_equal (options->framework, self->framework->name)
            : us_framework_suits (self->framework, options->paths)
                  && g_regex_match_simple (self->framework->units, unit, 0, 0))
      return TRUE;
  return us_refuse (error, _ ("There is no test framework “%s”."), options->framework);
}

static UsTerm
get_setting (UsTerm settings, const char *key)
{
  UsTerm value = key != NULL ? us_map_get (settings, us_atom (key)) : US_NONE;

  return value != US_NONE ? value : US_NIL;
}

static void
add_paths (GStrvBuilder *paths, const char *root, UsTerm names)
{
  g_autofree char *name =
      us_is_cons (names) && us_is_char (us_head (names)) ? us_string_to_utf8 (names) : NULL;
  g_autofree char *path = name != NULL ? us_path_join (root, name) : NULL;

  if (path != NULL)
    g_strv_builder_add (paths, path);
  else
    US_FOR_EACH (other, names)
      add_paths (paths, root, other);
}

static GStrv
list_configs (UsProgram *self)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  if (self->framework != NULL)
    {
      g_auto (UsTerm) settings = us_loader_describe_tests (self->loader);
      g_autofree char *root = us_string_to_utf8 (get_setting (settings, "root"));

      US_FOR_EACH (option, get_setting (settings, self->framework->options))
        if (us_is_record (option, US_ATOM ("sys_config"), 2))
          add_paths (paths, root, us_tuple_get (option, 1));
    }
  if (self->options.configs != NULL)
    g_strv_builder_addv (paths, (const char **)self->options.configs);
  return g_strv_builder_end (paths);
}

gboolean
us_program_read_configs (UsProgram *self, GError **error)
{
  if (self->configs == NULL)
    self->configs = list_configs (self);
  for (char **path = self->configs; *path != NULL; path++)
    if (!us_loader_add_config (self->loader, *path, error))
      return FALSE;
  return TRUE;
}

/* Returns: (transfer full) (nullable): the name that the build tool gives the node. */
static char *
get_given_node (UsProgram *self, UsTerm settings)
{
  UsTerm options = get_setting (settings, "dist_node");
  UsTerm given = us_proplist_get (options, "name", us_proplist_get (options, "sname", US_NONE));

  if (self->options.node != NULL)
    return g_strdup (self->options.node);
  if (g_str_equal (self->framework->name, "ct") && get_setting (settings, "ct_node") != US_NIL)
    return us_string_to_utf8 (get_setting (settings, "ct_node"));
  return us_is_atom (given) ? g_strdup (us_atom_name (given)) : NULL;
}

/* Finding */

/* @value: (transfer full) */
static void
put (UsTerm *settings, const char *key, UsTerm value)
{
  if (value != US_NIL && value != US_NONE)
    us_term_replace (settings, us_map_put (*settings, us_atom (key), value));
  us_term_unref (value);
}

/* A node cannot change its name, so one whose tests will name it has that name from the start. */
static void
put_node (UsProgram *self, UsTerm unit, UsTerm all, UsTerm *settings)
{
  g_autofree char *given = get_given_node (self, all);
  g_autofree char *guessed = given == NULL ? us_loader_guess_test_node (self->loader, unit) : NULL;
  const char *name = given != NULL ? given : guessed;
  g_autofree char *whole =
      name != NULL ? g_strconcat (name, strchr (name, '@') != NULL ? "" : "@localhost", NULL)
                   : NULL;

  if (whole != NULL)
    put (settings, "node", us_atom_try (whole, strlen (whole)));
  put (settings, "names_node", guessed != NULL ? US_TRUE : US_NONE);
}

UsTerm
us_test_start_get_node (UsTerm start)
{
  UsTerm arguments =
      us_is_record (start, US_ATOM ("unsend_test"), 3) ? us_tuple_get (start, 2) : US_NIL;
  UsTerm node = US_NONE;

  US_FOR_EACH (argument, arguments)
    if (us_is_map (argument))
      node = us_map_get (argument, US_ATOM ("node"));
  return us_is_atom (node) ? node : US_NONE;
}

/* They are written out in the entry call, so they have only what a run needs. */
static UsTerm
describe_unit (UsProgram *self, UsTerm unit)
{
  const char *const keys[] = { "root", "logs", "eunit_tests", self->framework->options };
  g_auto (UsTerm) all = us_loader_describe_tests (self->loader);
  UsTerm settings = us_map_new (0, NULL);
  UsListBuilder configured = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    put (&settings, keys[i], us_term_ref (get_setting (all, keys[i])));
  put (&settings, "file",
       us_term_ref (us_proplist_get (get_setting (all, "modules"), us_atom_name (unit), US_NIL)));

  if (!self->is_for_beam)
    put_node (self, unit, all, &settings);

  /* erlang.mk starts a node of its own for tests. */
  if (self->framework->options != NULL && get_setting (all, "ct_node") == US_NIL)
    put (&settings, "start", us_loader_list_prestarted (self->loader, unit));

  /* As rebar3 does. */
  US_FOR_EACH (section, us_loader_get_config (self->loader))
    us_list_builder_add (&configured, us_tuple_get (section, 0));
  if (g_str_equal (self->framework->name, "eunit"))
    put (&settings, "preloaded", us_loader_list_preloaded (self->loader, unit));
  put (&settings, "load", us_list_builder_end (&configured, US_NIL));
  return settings;
}

/* @arguments: (transfer full) */
static UsTerm
ask_framework (UsProgram *self, const char *function, UsTerm arguments, GError **error)
{
  g_auto (UsTerm) owned = arguments;

  return us_program_call_aside (self, us_atom (self->framework->modules[0]), us_atom (function),
                                owned, error);
}

UsTerm
us_program_list_units (UsProgram *self, GError **error)
{
  return ask_framework (self, "units", US_LIST (us_loader_describe_tests (self->loader)), error);
}

static UsTerm
get_field (UsTerm test, const char *key)
{
  return us_is_map (test) ? us_map_get (test, us_atom (key)) : US_NONE;
}

void
us_program_locate_test (UsProgram *self, UsTerm test, JsonObject *object)
{
  UsTerm place = get_field (test, "function");
  UsTerm line = get_field (test, "line");
  g_autofree char *file =
      get_field (test, "file") != US_NONE ? us_string_to_utf8 (get_field (test, "file")) : NULL;
  const UsModule *module = us_is_tuple_of (place, 3) && us_is_small (us_tuple_get (place, 2))
                               ? us_code_find_module (self->code, us_tuple_get (place, 0))
                               : NULL;
  const UsFunction *function =
      module != NULL ? us_module_find_function (module, us_tuple_get (place, 1),
                                                us_small_value (us_tuple_get (place, 2)))
                     : NULL;

  if (us_is_small_in (line, 1, G_MAXINT32) && (file != NULL || module != NULL))
    us_json_set_place (object, file != NULL ? file : module->path, us_small_value (line));
  else if (function != NULL && us_is_cons (function->definition))
    us_json_set_place (object, module->path,
                       us_forms_place (us_module_get_forms (module),
                                       us_node_annotation (us_head (function->definition)))
                           .line);
}

/* A unit in Erlang is named after its file, which may hold another module. */
static gboolean
load_unit (UsProgram *self, const char *unit, GError **error)
{
  UsLoadResult result = us_loader_load (self->loader, us_atom (unit), error);

  if (result == US_LOAD_MISSING && us_loader_get_inspector (self->loader) == NULL)
    return us_refuse (error, _ ("The -module line of “%s.erl” names another module."), unit);
  return result != US_LOAD_FAILED;
}

JsonArray *
us_program_list_tests (UsProgram *self, const char *unit, GError **error)
{
  g_auto (UsTerm) tests = US_NONE;
  JsonArray *rows;

  if (!load_unit (self, unit, error)
      || (tests = ask_framework (
              self, "tests", US_LIST (us_atom (unit), describe_unit (self, us_atom (unit))), error))
             == US_NONE)
    return NULL;
  rows = json_array_new ();
  US_FOR_EACH (test, tests)
    {
      UsTerm name = get_field (test, "name");
      JsonObject *row = us_json_append (rows);

      us_json_take (row, "name",
                    g_strndup ((const char *)us_binary_data (name), us_binary_size (name)));
      json_object_set_string_member (row, "framework", self->framework->name);
      json_object_set_string_member (row, "unit", unit);
      if (get_field (test, "generator") != US_TRUE)
        json_object_set_boolean_member (row, "single", TRUE);
      us_program_locate_test (self, test, row);
    }
  return rows;
}

/* Calls */

static void
put_names (UsTerm *settings, const char *key, char **names)
{
  UsListBuilder list = { 0 };
  g_auto (UsTerm) value = US_NONE;

  if (names == NULL)
    return;
  for (; *names != NULL; names++)
    us_list_builder_add (&list, us_string_new (*names, -1));
  value = us_list_builder_end (&list, US_NIL);
  us_term_replace (settings, us_map_put (*settings, us_atom (key), value));
}

char *
us_program_make_test_call (UsProgram *self, const char *unit, const UsTestChoice *choice)
{
  g_auto (UsTerm) settings = describe_unit (self, us_atom (unit));
  GString *call = g_string_new (NULL);

  put_names (&settings, "only", choice->only);
  put_names (&settings, "first", choice->first);
  put_names (&settings, "skip", choice->skip);
  put (&settings, "search", choice->search ? US_TRUE : US_NONE);
  g_string_printf (call, CALL_START "%s, ", self->framework->modules[0]);
  us_term_print (call, us_atom (unit), US_PRINT_READABLE, US_PRINT_MAX);
  g_string_append (call, ", ");
  us_term_print (call, settings, US_PRINT_READABLE, US_PRINT_MAX);
  return g_string_free (g_string_append_c (call, ')'), FALSE);
}

gboolean
us_is_test_call (const char *call)
{
  return g_str_has_prefix (call, CALL_START) && g_str_has_suffix (call, ")")
         && g_utf8_validate (call, -1, NULL);
}

UsTerm
us_test_call_read (const char *call, GError **error)
{
  const char *arguments = call + strlen (CALL_START);
  g_autofree char *text =
      g_strdup_printf ("{unsend_test, run, [%.*s]}", (int)strlen (arguments) - 1, arguments);

  return us_parse_term (text, US_CALL_ORIGIN, 1, error);
}

static gboolean
expand_files (UsProgram *self, GError **error)
{
  g_auto (UsTerm) units = us_program_list_units (self, error);
  g_autoptr (JsonArray) all = json_array_new ();
  g_auto (GStrv) given = NULL;

  if (units == US_NONE)
    return FALSE;
  US_FOR_EACH (unit, units)
    {
      g_autoptr (JsonArray) rows = us_program_list_tests (self, us_atom_name (unit), error);

      if (rows == NULL)
        return FALSE;
      for (guint i = 0; i < json_array_get_length (rows); i++)
        json_array_add_element (all, json_array_dup_element (rows, i));
    }
  given = self->options.tests;
  self->options.tests = us_test_names_expand (given, all);
  return us_program_choose_framework (self, error);
}

static char *
make_checked_call (UsProgram *self, GError **error)
{
  g_autofree char *unit = us_test_name_get_unit (*self->options.tests);
  g_auto (UsTerm) settings = us_loader_describe_tests (self->loader);
  g_autoptr (GPtrArray) known = g_ptr_array_new ();
  g_autoptr (JsonArray) rows = NULL;

  US_FOR_EACH (module, get_setting (settings, "modules"))
    g_ptr_array_add (known, (char *)us_atom_name (us_tuple_get (module, 0)));
  if (!g_ptr_array_find_with_equal_func (known, unit, g_str_equal, NULL))
    {
      us_refuse_test_name (unit, known, error);
      return NULL;
    }
  if ((rows = us_program_list_tests (self, unit, error)) == NULL)
    return NULL;
  for (char **name = self->options.tests; *name != NULL; name++)
    if (!us_test_name_check (*name, rows, error))
      return NULL;
  return us_program_make_test_call (self, unit, &(UsTestChoice){ self->options.tests });
}

char *
us_program_make_chosen_call (UsProgram *self, GError **error)
{
  if (us_test_name_is_file (*self->options.tests) && !expand_files (self, error))
    return NULL;
  return make_checked_call (self, error);
}
