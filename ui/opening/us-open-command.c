#include "us-open-command.h"

#include "us-settings.h"

#define MAX_RECENT 6

static void
parse (const char *command, UsOptions *options)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) words = NULL;

  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_main_group (context, us_options_create_group (options));
  if (g_shell_parse_argv (command, NULL, &words, NULL))
    us_options_parse (context, &words, NULL);
}

/* @folder: (nullable): by default the current one */
static void
make_absolute (char **path, const char *folder)
{
  g_autofree char *relative = *path;

  if (relative != NULL)
    *path = g_canonicalize_filename (relative, folder);
}

static void
make_all_absolute (char **paths, const char *folder)
{
  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    make_absolute (&paths[i], folder);
}

char *
us_open_command_new (const UsOptions *options)
{
  g_autofree char *command = us_options_to_command (options);
  g_auto (UsOptions) copy = { 0 };

  parse (command, &copy);
  make_absolute (&copy.log, NULL);
  make_absolute (&copy.otp, NULL);
  make_all_absolute (copy.paths, NULL);
  make_all_absolute (copy.include_dirs, NULL);
  make_all_absolute (copy.configs, NULL);
  return us_options_to_command (&copy);
}

char *
us_open_command_for_path (const char *path, const char *log)
{
  return us_open_command_new (
      &(UsOptions){ .paths = (char *[]){ (char *)path, NULL }, .log = (char *)log });
}

char *
us_open_command_with_entry (const char *command, const char *call, const char *log)
{
  g_auto (UsOptions) options = { 0 };

  parse (command, &options);
  g_free (options.call);
  g_free (options.log);
  g_clear_pointer (&options.tests, g_strfreev);
  g_clear_pointer (&options.framework, g_free);
  options.call = g_strdup (call);
  options.log = g_strdup (log);
  return us_options_to_command (&options);
}

static char ***
get_list (UsOptions *options, UsOpenList list)
{
  char ***lists[] = { &options->variables, &options->defines, &options->include_dirs,
                      &options->configs };

  return lists[list];
}

char *
us_open_command_get_list (const char *command, UsOpenList list)
{
  g_auto (UsOptions) options = { 0 };
  GString *words = g_string_new (NULL);

  parse (command, &options);
  for (char **variable = *get_list (&options, list); variable != NULL && *variable != NULL;
       variable++)
    {
      g_autofree char *word =
          g_regex_match_simple ("^[\\w=/:.,@+-]+$", *variable, G_REGEX_DOLLAR_ENDONLY, 0)
              ? g_strdup (*variable)
              : g_shell_quote (*variable);

      g_string_append_printf (words, "%s%s", words->len > 0 ? " " : "", word);
    }
  return g_string_free (words, FALSE);
}

char *
us_open_command_with_list (const char *command, UsOpenList list, const char *words)
{
  g_auto (UsOptions) options = { 0 };

  parse (command, &options);
  g_clear_pointer (get_list (&options, list), g_strfreev);
  if (words[strspn (words, " \t")] != '\0'
      && !g_shell_parse_argv (words, NULL, get_list (&options, list), NULL))
    return NULL;
  if (options.paths != NULL && (list == US_OPEN_INCLUDES || list == US_OPEN_CONFIGS))
    {
      g_autofree char *home = g_canonicalize_filename (
          g_file_test (options.paths[0], G_FILE_TEST_IS_DIR) ? "." : "..", options.paths[0]);

      make_all_absolute (*get_list (&options, list), home);
    }
  return us_options_to_command (&options);
}

static char *
forget_values (const char *command)
{
  g_auto (UsOptions) options = { 0 };
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  parse (command, &options);
  for (char **variable = options.variables; variable != NULL && *variable != NULL; variable++)
    if (strchr (*variable, '=') == NULL)
      g_strv_builder_add (names, *variable);
  g_strfreev (options.variables);
  options.variables = g_strv_builder_end (names);
  g_clear_pointer (&options.answers, g_strfreev);
  return us_options_to_command (&options);
}

char *
us_open_command_get_path (const char *command)
{
  g_auto (UsOptions) options = { 0 };

  parse (command, &options);
  return options.paths != NULL ? g_strdup (options.paths[0]) : NULL;
}

UsCommandLine
us_open_command_to_inspect (const char *command, guint n_functions)
{
  g_autofree char *line = g_strconcat ("inspect", command + strlen ("open"), NULL);

  return us_command_add_number_option (us_command_as_given (line), "count", n_functions);
}

char **
us_open_command_list_calls (const char *command)
{
  g_autofree char *path = us_open_command_get_path (command);
  g_auto (GStrv) openings = us_settings_recall ("openings", path != NULL ? path : "");
  g_autoptr (GStrvBuilder) calls = g_strv_builder_new ();

  for (guint i = 0; openings[i] != NULL; i++)
    {
      g_auto (UsOptions) options = { 0 };

      parse (openings[i], &options);
      if (options.call != NULL)
        g_strv_builder_add (calls, options.call);
    }
  return g_strv_builder_end (calls);
}

char *
us_open_command_recall (const char *path)
{
  g_auto (GStrv) openings = us_settings_recall ("openings", path);
  UsOptions options = { .paths = (char *[]){ (char *)path, NULL } };
  g_auto (UsOptions) last = { 0 };

  if (openings[0] != NULL)
    parse (openings[0], &last);
  for (UsOpenList list = 0; list < US_N_OPEN_LISTS; list++)
    *get_list (&options, list) = *get_list (&last, list);
  return us_open_command_new (&options);
}

static gboolean
have_same_call (const char *a, const char *b)
{
  g_auto (UsOptions) first = { 0 };
  g_auto (UsOptions) second = { 0 };

  parse (a, &first);
  parse (b, &second);
  return g_strcmp0 (first.call, second.call) == 0;
}

static void
remember_opening (const char *path, const char *command)
{
  g_auto (GStrv) old = us_settings_recall ("openings", path);
  const char *openings[MAX_RECENT + 1] = { command };

  for (guint i = 0, n = 1; old[i] != NULL && n < MAX_RECENT; i++)
    if (!have_same_call (old[i], command))
      openings[n++] = old[i];
  us_settings_remember ("openings", path, openings);
}

void
us_open_command_remember (const char *command)
{
  g_auto (GStrv) old = g_settings_get_strv (us_settings_get (), "recent");
  g_autofree char *path = us_open_command_get_path (command);
  g_autofree char *kept = forget_values (command);
  const char *recent[MAX_RECENT + 1] = { kept };

  for (guint i = 0, n = 1; old[i] != NULL && n < MAX_RECENT; i++)
    {
      g_autofree char *old_path = us_open_command_get_path (old[i]);

      if (g_strcmp0 (old_path, path) != 0)
        recent[n++] = old[i];
    }
  g_settings_set_strv (us_settings_get (), "recent", recent);
  if (path != NULL)
    remember_opening (path, kept);
}
