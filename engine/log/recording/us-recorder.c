#include "us-recorder.h"

#include "us-error.h"
#include "us-external.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-map.h"
#include "us-number.h"
#include "us-recorder-cache.h"
#include "us-recorder-routes.h"
#include "us-text.h"
#include "us-typed.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <signal.h>

/* As in unsend_recorder.erl. */
#define CONTROL_FD 3
#define JOB_FD 4
#define TRACE_FD 5

#define POLL_MS 20

/* How long erl may take to stop once it is told to, while it writes nothing. */
#define PATIENCE_US (5 * G_TIME_SPAN_SECOND)

typedef struct
{
  int job;
  int trace;
  int control[2];
} Channels;

static void
close_channel (int *fd)
{
  if (*fd >= 0)
    close (*fd);
  *fd = -1;
}

static void
channels_clear (Channels *self)
{
  close_channel (&self->job);
  close_channel (&self->trace);
  close_channel (&self->control[0]);
  close_channel (&self->control[1]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Channels, channels_clear)

/* It has no name by the time that it is used, so nothing is left however Unsend ends. */
static int
open_scratch_file (UsTerm content, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("unsend-XXXXXX", &path, error);
  gssize size = content != US_NONE ? (gssize)us_binary_size (content) : 0;

  if (fd < 0)
    return fd;
  g_unlink (path);
  if (size > 0 && write (fd, us_binary_data (content), size) != size)
    {
      g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (errno), "%s: %s", path,
                   g_strerror (errno));
      close_channel (&fd);
    }
  return fd;
}

/* The program has started with this call before, so it is known to translate. */
static UsTerm
encode_call (UsLoader *loader, const char *call)
{
  g_autoptr (UsForms) forms = us_loader_get_inspector (loader) != NULL
                                  ? us_typed_read_elixir_call (loader, call, NULL)
                                  : NULL;

  return forms != NULL ? US_TUPLE (US_ATOM ("forms"), us_term_ref (us_forms_get_tree (forms)))
                       : us_string_new (call, -1);
}

/* The call and the paths are data in a file: neither a shell nor erl's options ever see them. */
static UsTerm
encode_job (UsLoader *loader, const UsRecorderOptions *options, const char *cache)
{
  const UsTerm pairs[] = {
    US_ATOM ("call"),
    encode_call (loader, options->call),
    US_ATOM ("packages"),
    us_loader_describe_packages (loader, g_str_has_prefix (options->call, "unsend_test:")),
    US_ATOM ("config"),
    us_term_ref (us_loader_get_config (loader)),
    US_ATOM ("routes"),
    us_recorder_list_routes (),
    US_ATOM ("cache"),
    us_binary_new (cache, strlen (cache)),
    US_ATOM ("delays"),
    us_boolean (options->delays),
    US_ATOM ("timeout"),
    options->timeout_ms > 0 ? us_integer_new_unsigned (options->timeout_ms) : US_ATOM ("infinity"),
  };
  g_auto (UsTerm) job = us_map_new (G_N_ELEMENTS (pairs) / 2, pairs);

  return us_term_to_binary (job, US_EXTERNAL_UTF8_ATOMS, 0);
}

/* When the terminal hangs up, erl's helper for ports would die of it and take erl along. */
static void
survive_hangup (gpointer data)
{
  (void)signal (SIGHUP, SIG_IGN);
}

static GSubprocessLauncher *
create_launcher (UsLoader *loader, const UsRecorderOptions *options)
{
  static const GSubprocessFlags flags[] = {
    [US_RECORDER_DETACHED] = G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
    [US_RECORDER_TERMINAL] = G_SUBPROCESS_FLAGS_STDIN_INHERIT,
    [US_RECORDER_TO_STDERR] = G_SUBPROCESS_FLAGS_STDIN_INHERIT,
    [US_RECORDER_PIPED] = G_SUBPROCESS_FLAGS_STDERR_MERGE,
  };
  UsEnvironment *environment = us_sandbox_get_environment (us_loader_get_sandbox (loader));
  GSubprocessLauncher *launcher =
      us_recorder_create_launcher (flags[options->console], us_environment_list (environment));

  g_subprocess_launcher_set_child_setup (launcher, survive_hangup, NULL, NULL);
  if (options->console == US_RECORDER_TO_STDERR)
    g_subprocess_launcher_take_stdout_fd (launcher, fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  if (options->console == US_RECORDER_PIPED)
    {
      g_subprocess_launcher_take_stdin_fd (launcher, fcntl (options->input_fd, F_DUPFD_CLOEXEC, 0));
      g_subprocess_launcher_take_stdout_fd (launcher,
                                            fcntl (options->output_fd, F_DUPFD_CLOEXEC, 0));
    }
  return launcher;
}

static GSubprocess *
start_erl (UsLoader *loader, const char *cache, const UsRecorderOptions *options,
           Channels *channels, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = create_launcher (loader, options);
  g_autofree char *erl = g_build_filename (us_loader_get_otp_root (loader), "bin", "erl", NULL);

  g_subprocess_launcher_take_fd (launcher, fcntl (channels->control[0], F_DUPFD_CLOEXEC, 0),
                                 CONTROL_FD);
  g_subprocess_launcher_take_fd (launcher, fcntl (channels->job, F_DUPFD_CLOEXEC, 0), JOB_FD);
  g_subprocess_launcher_take_fd (launcher, fcntl (channels->trace, F_DUPFD_CLOEXEC, 0), TRACE_FD);

  /* +Bi leaves Ctrl+C to Unsend. An escript finds its name after -extra. */
  return g_subprocess_launcher_spawn (
      launcher, error, erl, "+Bi", "-noshell", "-boot", "no_dot_erlang", "-start_epmd", "false",
      "-pa", cache, "-s", "unsend_recorder", "main", "-extra", us_loader_get_script (loader), NULL);
}

static void
note_exit (GObject *erl, GAsyncResult *result, gpointer exited)
{
  *(gboolean *)exited = TRUE;
}

static gboolean
keep_ticking (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

static void
await_erl (GSubprocess *erl, Channels *channels, const UsProgress *progress)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) ticks = g_timeout_source_new (POLL_MS);
  gboolean exited = FALSE;
  gint64 last_news = 0;
  off_t size = -1;

  g_source_set_callback (ticks, keep_ticking, NULL, NULL);
  g_source_attach (ticks, context);
  g_main_context_push_thread_default (context);
  g_subprocess_wait_async (erl, NULL, note_exit, &exited);
  while (!exited)
    {
      g_main_context_iteration (context, TRUE);
      if (progress != NULL && !progress->func (progress->data))
        close_channel (&channels->control[1]);
      if (channels->control[1] >= 0 || size != lseek (channels->trace, 0, SEEK_END))
        last_news = g_get_monotonic_time ();
      else if (g_get_monotonic_time () - last_news > PATIENCE_US)
        g_subprocess_force_exit (erl);
      size = lseek (channels->trace, 0, SEEK_END);
    }
  g_main_context_pop_thread_default (context);
  g_source_destroy (ticks);
}

UsRecording *
us_recorder_run (UsLoader *loader, const UsRecorderOptions *options, const UsProgress *progress,
                 GError **error)
{
  const char *otp_root = us_loader_get_otp_root (loader);
  g_autofree char *cache = us_recorder_prepare_cache (otp_root, error);
  g_auto (Channels) channels = { -1, -1, { -1, -1 } };
  g_auto (UsTerm) job = cache != NULL ? encode_job (loader, options, cache) : US_NONE;
  g_autoptr (GSubprocess) erl = NULL;
  g_autoptr (GMappedFile) file = NULL;
  g_autoptr (GBytes) trace = NULL;

  if (cache == NULL || (channels.job = open_scratch_file (job, error)) < 0
      || (channels.trace = open_scratch_file (US_NONE, error)) < 0
      || !g_unix_open_pipe (channels.control, FD_CLOEXEC, error)
      || (erl = start_erl (loader, cache, options, &channels, error)) == NULL)
    return NULL;
  await_erl (erl, &channels, progress);

  if ((file = g_mapped_file_new_from_fd (channels.trace, FALSE, error)) == NULL)
    return NULL;
  trace = g_mapped_file_get_bytes (file);
  return us_recording_new (trace, options->budget, error);
}
