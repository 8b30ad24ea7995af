#include "us-application.h"

#include "us-appearance.h"
#include "us-config.h"
#include "us-open-command.h"
#include "us-popovers.h"
#include "us-rescue.h"
#include "us-settings.h"
#include "us-types.h"
#include "us-widgets.h"
#include "us-window.h"

#include <glib/gi18n-lib.h>
#include <gtksourceview/gtksource.h>

/* They follow GNOME Builder, and Ctrl reverses them. gtk/help-overlay.ui lists them for the user.
 */
static const struct
{
  const char *action;
  const char *keys[4];
} shortcuts[] = {
  { "run.move::continue", { "F5" } },
  { "run.move::reverse", { "<Control>F5" } },
  { "run.move('replay all')", { "<Shift>F5" } },
  { "run.move('roll all')", { "<Control><Shift>F5" } },
  { "run.pause", { "F6" } },
  { "run.step('step over')", { "F7" } },
  { "run.step('back over')", { "<Control>F7" } },
  { "run.step('step into')", { "F8" } },
  { "run.step('back into')", { "<Control>F8" } },
  { "run.step('step out')", { "<Shift>F8" } },
  { "run.step('back out')", { "<Control><Shift>F8" } },
  { "run.move::backtrack", { "<Control>b" } },
  { "run.step('step anew')", { "<Control><Shift>n" } },
  { "run.undo", { "<Alt>Left" } },
  { "run.redo", { "<Alt>Right" } },
  { "run.prompt(('bookmark add', ''))", { "<Control>d" } },
  { "code.go-to-cursor('run to')", { "F4" } },
  { "code.go-to-cursor('back to')", { "<Control>F4" } },
  { "code.toggle-breakpoint", { "F9" } },
  { "code.condition", { "<Shift>F9" } },
  { "win.find", { "<Control>f" } },
  { "win.look-for::definition", { "<Control>k" } },
  { "win.look-for::outline", { "<Control><Shift>l" } },
  { "win.look-for::text", { "<Control><Shift>g" } },
  { "win.look-for::line", { "<Control>l" } },
  { "code.definition", { "F12" } },
  { "win.actions", { "<Control><Shift>p" } },
  { "win.manual", { "F1" } },
  { "open.file", { "<Control>o" } },
  { "open.folder", { "<Control><Shift>o" } },
  { "file.save", { "<Control>s" } },
  { "file.save-as", { "<Control><Shift>s" } },
  { "open.reload", { "<Control>r" } },
  { "win.play", { "<Control>p" } },
  { "win.explore", { "<Control><Shift>e" } },
  { "win.tests", { "<Control><Shift>t" } },
  { "win.ask::why", { "<Control><Shift>y" } },
  { "win.branches", { "<Control><Shift>k" } },
  { "win.show-pane::races", { "<Control><Shift>r" } },
  { "win.enlarge", { "F11" } },
  { "win.show-pane::processes", { "<Alt>1" } },
  { "win.show-pane::code", { "<Alt>2" } },
  { "win.show-pane::history", { "<Alt>3" } },
  { "win.show-pane::bindings", { "<Alt>4" } },
  { "win.show-pane::stack", { "<Alt>5" } },
  { "win.show-pane::mailbox", { "<Alt>6" } },
  { "win.show-pane::map", { "<Alt>7" } },
  { "win.show-pane::console", { "<Alt>8" } },
  { "win.show-pane::rolls", { "<Alt>9" } },
  { "win.show-pane::diagram", { "<Alt>0" } },
  { "win.show-pane::trace", { "<Control><Shift>f" } },
  { "win.show-pane::evaluate", { "<Control>e" } },
  { "win.show-pane::breakpoints", { "<Control>F9" } },
  { "win.show-pane::bookmarks", { "<Control><Shift>d" } },
  { "lesson.press::next", { "<Alt>Page_Down" } },
  { "lesson.press::previous", { "<Alt>Page_Up" } },
  { "lesson.press::again", { "<Alt>Home" } },
  { "lesson.press::hint", { "<Control><Shift>h" } },
  { "lesson.press::show", { "<Control><Shift>m" } },
  { "lesson.press::check", { "<Control><Shift>Return" } },
  { "app.zoom(1)", { "<Control>plus", "<Control>equal", "<Control>KP_Add" } },
  { "app.zoom(-1)", { "<Control>minus", "<Control>KP_Subtract" } },
  { "app.zoom(0)", { "<Control>0" } },
  { "app.new-window", { "<Control>n" } },
  { "app.preferences", { "<Control>comma" } },
  { "app.quit", { "<Control>q" } },
  { "window.close", { "<Control>w" } },
};

/* Each is also an action of the application, under the same name. */
static const char *const setting_actions[] = {
  "color-scheme", "fold-calls",   "library", "only-alive",
  "own-mailbox",  "process-tree", "system",  "tail-calls",
};

static void
new_window_action (GSimpleAction *action, GVariant *unused, gpointer application)
{
  gtk_window_present (GTK_WINDOW (us_window_new (application, NULL)));
}

static void
zoom_action (GSimpleAction *action, GVariant *direction, gpointer application)
{
  us_appearance_zoom (g_variant_get_int32 (direction));
}

static void
preferences_action (GSimpleAction *action, GVariant *unused, gpointer application)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (US_RESOURCES "us-preferences.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "preferences"));

  g_settings_bind (us_settings_get (), "text-size", gtk_builder_get_object (builder, "text_size"),
                   "value", G_SETTINGS_BIND_DEFAULT);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "app", application);
  gtk_window_set_transient_for (window, gtk_application_get_active_window (application));
  gtk_window_present (window);
}

static void
about_action (GSimpleAction *action, GVariant *unused, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         "Unsend", "application-icon", US_APP_ID, "version", US_VERSION, "comments",
                         _ ("A reversible debugger for Erlang. Undo a send, a spawn or a register, "
                            "with all its consequences and nothing else."),
                         "translator-credits", _ ("translator-credits"), NULL);
}

static void
quit_action (GSimpleAction *action, GVariant *unused, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
start_up (GtkApplication *application)
{
  static const GActionEntry entries[] = {
    { "new-window", new_window_action },
    { "zoom", zoom_action, "i" },
    { "preferences", preferences_action },
    { "about", about_action },
    { "quit", quit_action },
  };

  gtk_source_init ();
  us_types_ensure ();
  us_appearance_init ();
  gtk_window_set_default_icon_name (US_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (setting_actions); i++)
    {
      g_autoptr (GAction) action =
          g_settings_create_action (us_settings_get (), setting_actions[i]);

      g_action_map_add_action (G_ACTION_MAP (application), action);
    }
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      g_auto (GStrv) rivals =
          gtk_application_get_actions_for_accel (application, shortcuts[i].keys[0]);

      g_warn_if_fail (rivals[0] == NULL);
      gtk_application_set_accels_for_action (application, shortcuts[i].action, shortcuts[i].keys);
    }
  us_popovers_guard_clicks ();
  us_rescue_install ();
}

static void
activate (GtkApplication *application, const char *command)
{
  gtk_window_present (GTK_WINDOW (us_window_new (application, command)));
}

int
us_application_run (const UsOptions *options)
{
  g_autofree char *command = options->paths != NULL ? us_open_command_new (options) : NULL;
  /* Not unique, so that each terminal gets its own errors, and its own `erl` and ERL_LIBS. */
  g_autoptr (AdwApplication) application =
      adw_application_new (US_APP_ID, G_APPLICATION_NON_UNIQUE);
  int status;

  if (command != NULL && !g_utf8_validate (command, -1, NULL))
    {
      g_printerr ("%s\n", _ ("The arguments are not valid UTF-8."));
      return 2;
    }
  g_set_application_name ("Unsend");
  g_signal_connect (application, "startup", G_CALLBACK (start_up), NULL);
  g_signal_connect (application, "activate", G_CALLBACK (activate), command);
  status = g_application_run (G_APPLICATION (application), 0, NULL);
  return us_rescue_has_failed () ? 1 : status;
}
