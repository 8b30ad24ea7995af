#include "us-options.h"

#include <glib/gi18n-lib.h>

void
us_options_clear (UsOptions *self)
{
  g_strfreev (self->paths);
  g_free (self->call);
  g_free (self->log);
  g_free (self->seed);
  g_free (self->max_steps);
  g_free (self->linger);
  g_free (self->memory);
  g_free (self->otp);
  g_strfreev (self->include_dirs);
  g_strfreev (self->defines);
  g_strfreev (self->variables);
  g_strfreev (self->answers);
  g_strfreev (self->configs);
  g_strfreev (self->tests);
  g_free (self->node);
  g_free (self->framework);
  g_free (self->confined_to);
  g_strfreev (self->allowed);
  g_strfreev (self->given);
  g_free (self->copy);
  g_free (self->timeout);
  g_free (self->until_failure);
  g_free (self->console);
  *self = (UsOptions){ 0 };
}

void
us_options_copy (UsOptions *self, const UsOptions *other)
{
  *self = (UsOptions){
    .paths = g_strdupv (other->paths),
    .call = g_strdup (other->call),
    .log = g_strdup (other->log),
    .seed = g_strdup (other->seed),
    .max_steps = g_strdup (other->max_steps),
    .linger = g_strdup (other->linger),
    .memory = g_strdup (other->memory),
    .otp = g_strdup (other->otp),
    .include_dirs = g_strdupv (other->include_dirs),
    .defines = g_strdupv (other->defines),
    .variables = g_strdupv (other->variables),
    .answers = g_strdupv (other->answers),
    .configs = g_strdupv (other->configs),
    .tests = g_strdupv (other->tests),
    .node = g_strdup (other->node),
    .framework = g_strdup (other->framework),
    .confined_to = g_strdup (other->confined_to),
    .given = g_strdupv (other->given),
    .allowed = g_strdupv (other->allowed),
    .copy = g_strdup (other->copy),
    .legacy = other->legacy,
    .timeout = g_strdup (other->timeout),
    .until_failure = g_strdup (other->until_failure),
    .console = g_strdup (other->console),
  };
}

GOptionGroup *
us_options_create_group (UsOptions *self)
{
  /* Arguments are read as file names, which GLib leaves as bytes: they may have accents in any
   * locale. */
  const GOptionEntry entries[] = {
    { "call", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->call,
      N_ ("The entry: any Erlang expression (default: the log’s call, else main/0)"), N_ ("EXPR") },
    { "test", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->tests,
      N_ ("Run this test, or the tests of this module, suite or group"), N_ ("NAME") },
    { "sname", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->node,
      N_ ("Run tests on a node of this name"), N_ ("NAME") },
    { "framework", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, (gpointer)&self->framework },
    { "log", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->log, N_ ("Follow a CauDEr log"),
      N_ ("DIR") },
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->seed,
      N_ ("Schedule at random from this seed (default: round robin)"), "N" },
    { "max-steps", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->max_steps,
      N_ ("Stop after this many steps"), "N" },
    { "linger", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->linger,
      N_ ("Timers go on for this long after the entry has ended (default: 10)"), N_ ("SECONDS") },
    { "include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->include_dirs,
      N_ ("Look for included files here too"), N_ ("DIR") },
    { "define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->defines,
      N_ ("Define a macro"), N_ ("NAME[=VALUE]") },
    { "env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->variables,
      N_ ("Let the program see this environment variable"), N_ ("NAME[=VALUE]") },
    { "config", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->configs,
      N_ ("Give the applications the settings in this sys.config"), N_ ("FILE") },
    { "answer", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->answers,
      N_ ("What a command of the program’s prints, as “COMMAND => OUTPUT”"), N_ ("ANSWER") },
    { "confine", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, (gpointer)&self->confined_to },
    { "allow", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->allowed },
    { "copy", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, (gpointer)&self->copy },
    { "otp", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->otp,
      N_ ("Use the OTP installed in this folder"), N_ ("DIR") },
    { "memory", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->memory,
      N_ ("Pause when the run and its history take this much"), N_ ("MB") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->paths, NULL,
      N_ ("PATH…") },
    G_OPTION_ENTRY_NULL,
  };
  GOptionGroup *group = g_option_group_new ("open", "", "", NULL, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, entries);
  return group;
}

void
us_options_add_recording (UsOptions *self, GOptionGroup *group)
{
  const GOptionEntry entries[] = {
    { "timeout", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->timeout,
      N_ ("Stop the program after this long"), N_ ("SECONDS") },
    { "until-failure", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&self->until_failure,
      N_ ("Run up to N times, with small delays, until a run crashes or blocks"), "N" },
    { "console", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, (gpointer)&self->console },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries (group, entries);
}

gboolean
us_options_parse (GOptionContext *context, char ***arguments, GError **error)
{
  for (char **word = *arguments; *word != NULL && !g_str_equal (*word, "--"); word++)
    if ((g_str_has_prefix (*word, "-I") || g_str_has_prefix (*word, "-D")) && (*word)[2] != '\0')
      {
        g_autofree char *joined = *word;

        *word = g_strconcat (joined[1] == 'I' ? "--include=" : "--define=", joined + 2, NULL);
      }
  return g_option_context_parse_strv (context, arguments, error);
}

gboolean
us_options_parse_arguments (UsOptions *self, const char *arguments, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char *line = g_strconcat ("open ", arguments, NULL);
  g_auto (GStrv) words = NULL;

  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_main_group (context, us_options_create_group (self));
  us_options_add_recording (self, g_option_context_get_main_group (context));
  return g_shell_parse_argv (line, NULL, &words, error)
         && us_options_parse (context, &words, error);
}

static void
append_word (GString *command, const char *prefix, const char *word)
{
  g_autofree char *quoted = NULL;

  if (word == NULL)
    return;
  quoted = g_shell_quote (word);
  g_string_append_printf (command, " %s%s", prefix, quoted);
}

static void
append_words (GString *command, const char *prefix, char **words)
{
  for (guint i = 0; words != NULL && words[i] != NULL; i++)
    append_word (command, prefix, words[i]);
}

/* @command: (transfer full) */
static char *
finish_command (const UsOptions *self, GString *command)
{
  append_word (command, "--call=", self->call);
  append_word (command, "--log=", self->log);
  append_word (command, "--seed=", self->seed);
  append_word (command, "--max-steps=", self->max_steps);
  append_word (command, "--linger=", self->linger);
  append_word (command, "--otp=", self->otp);
  append_words (command, "--include=", self->include_dirs);
  append_words (command, "--define=", self->defines);
  append_words (command, "--env=", self->variables);
  append_words (command, "--config=", self->configs);
  append_words (command, "--test=", self->tests);
  append_word (command, "--sname=", self->node);
  append_word (command, "--framework=", self->framework);
  append_words (command, "--answer=", self->answers);
  append_word (command, "--confine=", self->confined_to);
  append_words (command, "--allow=", self->allowed);
  append_word (command, "--copy=", self->copy);
  append_word (command, "--memory=", self->memory);
  g_string_append (command, " --");
  append_words (command, "", self->paths);
  return g_string_free (command, FALSE);
}

char *
us_options_to_command (const UsOptions *self)
{
  return finish_command (self, g_string_new ("open"));
}

char *
us_options_to_record_command (const UsOptions *self)
{
  GString *command = g_string_new ("record");

  append_word (command, "--timeout=", self->timeout);
  append_word (command, "--until-failure=", self->until_failure);
  append_word (command, "--console=", self->console);
  return finish_command (self, command);
}
