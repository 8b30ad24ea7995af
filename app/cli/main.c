#include "us-config.h"
#include "us-install.h"
#include "us-printable.h"
#include "us-shutdown.h"
#include "us-terminal.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

static const UsSubcommand *const subcommands[] = {
  &us_run_subcommand,  &us_debug_subcommand, &us_record_subcommand, &us_explore_subcommand,
  &us_test_subcommand, &us_mark_subcommand,  &us_check_subcommand,
};

static void
print_help (FILE *stream)
{
  (void)fputs (_ ("Usage: unsend-cli COMMAND PATH… [OPTIONS]\n\nCommands:\n"), stream);
  for (gsize i = 0; i < G_N_ELEMENTS (subcommands); i++)
    (void)fprintf (stream, "  %-9s%s\n", subcommands[i]->name, _ (subcommands[i]->summary));
  (void)fputs (_ ("\n“unsend-cli COMMAND --help” lists the options.\n"), stream);
}

static gboolean
parse_options (UsTerminal *terminal, const UsSubcommand *subcommand, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "save", 0, 0, G_OPTION_ARG_FILENAME, (gpointer)&terminal->save,
      N_ ("Write the run to an .unsend file"), N_ ("FILE") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &terminal->json,
      N_ ("Print only JSON, one object to a line") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char *program = g_strconcat ("unsend-cli ", subcommand->name, NULL);
  g_auto (GStrv) arguments = g_strdupv (argv);

  g_set_prgname (program);
  g_option_context_set_summary (context, _ (subcommand->summary));
  g_option_context_set_description (
      context,
      _ ("A PATH is an .erl, .ex or .exs file, a folder of sources, a project, a .while file\n"
         "or an .unsend file.\n"
         "Exit status: 0 all is well; 1 the program or a command failed; "
         "2 the input could not be used.\n"));
  g_option_context_set_main_group (context, us_options_create_group (&terminal->options));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (subcommand->entries != NULL)
    g_option_context_add_main_entries (context, subcommand->entries, GETTEXT_PACKAGE);
  if (subcommand == &us_record_subcommand)
    us_options_add_recording (&terminal->options, g_option_context_get_main_group (context));
  return us_options_parse (context, &arguments, error);
}

static UsExit
run_subcommand (const UsSubcommand *subcommand, char **argv)
{
  g_auto (UsTerminal) terminal;
  g_autoptr (GError) error = NULL;

  us_terminal_init (&terminal);
  if (!parse_options (&terminal, subcommand, argv, &error))
    {
      us_print_error (error->message);
      return US_EXIT_UNUSABLE;
    }
  if (terminal.save != NULL)
    us_shutdown_catch_signals ();
  return us_terminal_can_save (&terminal) ? subcommand->run (&terminal) : US_EXIT_UNUSABLE;
}

int
main (int argc, char **argv)
{
  const char *name = argc > 1 ? argv[1] : "";

  us_install_init_locale ();
  us_shutdown_init ();
  for (gsize i = 0; i < G_N_ELEMENTS (subcommands); i++)
    if (g_str_equal (name, subcommands[i]->name))
      return (int)run_subcommand (subcommands[i], argv + 1);
  if (g_str_equal (name, "--version"))
    {
      us_terminal_write ("unsend-cli " US_VERSION "\n");
      return US_EXIT_OK;
    }
  if (g_str_equal (name, "--help") || g_str_equal (name, "-h"))
    {
      print_help (stdout);
      return US_EXIT_OK;
    }
  if (argc > 1)
    {
      g_autofree char *shown = us_printable_line (name);

      (void)fprintf (stderr, _ ("There is no command “%s”.\n"), shown);
    }
  print_help (stderr);
  return US_EXIT_UNUSABLE;
}
