#include "us-rescue.h"

#include "us-open-command.h"
#include "us-saver.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>

/* Where a window saves its session. */
#define PATH_KEY "us-rescue-path"

static guint n_awaited;
static gboolean has_begun, has_failed;

static void
stop_awaiting (void)
{
  if (--n_awaited == 0)
    g_application_quit (g_application_get_default ());
}

static void
window_settled (gpointer window, UsReply *reply)
{
  stop_awaiting ();
}

static void
window_saved (gpointer window, UsReply *reply)
{
  const char *path = g_object_get_data (window, PATH_KEY);
  g_autofree char *command = us_open_command_for_path (path, NULL);
  g_autofree char *shown = g_filename_display_name (path);

  has_failed |= !reply->ok;
  if (!reply->ok)
    g_printerr ("%s\n", reply->error);
  else
    {
      if (g_utf8_validate (command, -1, NULL))
        us_open_command_remember (command);
      g_printerr (_ ("The session was saved as “%s”.\n"), shown);
    }
  stop_awaiting ();
}

static char *
make_path (GtkApplicationWindow *window)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "unsend", "rescued", NULL);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%F-%H%M%S");

  /* If this fails, so does the save, which says why. */
  g_mkdir_with_parents (folder, 0700);
  return g_strdup_printf ("%s/%s-%d-%u.unsend", folder, time, (int)getpid (),
                          gtk_application_window_get_id (window));
}

/* Commands are answered in order, so any reply also means that a save under way is complete. */
static void
rescue (GtkApplicationWindow *window)
{
  UsDebugger *debugger = us_saver_get_debugger (GTK_WIDGET (window));

  n_awaited++;
  us_debugger_pause (debugger);
  if (!us_saver_has_unsaved_work (GTK_WIDGET (window)))
    {
      us_debugger_ask (debugger, window, window_settled, us_command_help ());
      return;
    }
  g_object_set_data_full (G_OBJECT (window), PATH_KEY, make_path (window), g_free);
  us_debugger_ask (debugger, window, window_saved,
                   us_command_save (g_object_get_data (G_OBJECT (window), PATH_KEY)));
}

static gboolean
begin_ending (gpointer unused)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());

  if (has_begun)
    return G_SOURCE_CONTINUE;
  has_begun = TRUE;
  n_awaited++;
  for (GList *link = gtk_application_get_windows (application); link != NULL; link = link->next)
    if (GTK_IS_APPLICATION_WINDOW (link->data))
      rescue (link->data);
  stop_awaiting ();
  return G_SOURCE_CONTINUE;
}

void
us_rescue_install (void)
{
  static const int numbers[] = { SIGTERM, SIGHUP, SIGINT };
  struct sigaction inherited;

  /* Under nohup, or in the background of a script, some are ignored. */
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
      g_unix_signal_add (numbers[i], begin_ending, NULL);
}

gboolean
us_rescue_has_failed (void)
{
  return has_failed;
}
