#include "us-workers.h"

#include "us-install.h"
#include "us-saved-json.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#define POLL_INTERVAL_MS 20
#define FILE_DESCRIPTOR 3 /* as in US_WORKERS_FILE */
#define MEMORY_DESCRIPTOR 4

typedef struct
{
  GSubprocess *process;
  GDataInputStream *lines;
  JsonObject *latest; /* (nullable): progress, or at last the reply */
  gboolean has_ended;
  UsWorkers *owner;
  guint index;
} Worker;

struct _UsWorkers
{
  GMainContext *context;
  GSource *ticker;
  GPtrArray *all;
  int file;   /* or -1 */
  int memory; /* likewise */
  UsWorkerFunc listener;
  gpointer listener_data;
};

static void
worker_free (gpointer data)
{
  Worker *worker = data;

  g_subprocess_wait (worker->process, NULL, NULL);
  g_clear_pointer (&worker->latest, json_object_unref);
  g_object_unref (worker->lines);
  g_object_unref (worker->process);
  g_free (worker);
}

static gboolean
tick (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

UsWorkers *
us_workers_new (void)
{
  UsWorkers *self = g_new (UsWorkers, 1);

  *self = (UsWorkers){ g_main_context_new (), g_timeout_source_new (POLL_INTERVAL_MS),
                       g_ptr_array_new_with_free_func (worker_free), -1, -1 };
  g_source_set_callback (self->ticker, tick, NULL, NULL);
  g_source_attach (self->ticker, self->context);
  g_main_context_push_thread_default (self->context);
  return self;
}

void
us_workers_free (UsWorkers *self)
{
  for (guint i = 0; i < self->all->len; i++)
    if (!((Worker *)self->all->pdata[i])->has_ended)
      g_subprocess_force_exit (((Worker *)self->all->pdata[i])->process);
  while (us_workers_poll (self))
    continue;
  g_ptr_array_unref (self->all);
  if (self->file >= 0)
    (void)close (self->file);
  if (self->memory >= 0)
    (void)close (self->memory);
  g_main_context_pop_thread_default (self->context);
  g_source_destroy (self->ticker);
  g_source_unref (self->ticker);
  g_main_context_unref (self->context);
  g_free (self);
}

static void
on_line (GObject *source, GAsyncResult *result, gpointer data)
{
  Worker *worker = data;
  g_autofree char *line = g_data_input_stream_read_line_finish (worker->lines, result, NULL, NULL);
  g_autoptr (JsonNode) node = line != NULL ? json_from_string (line, NULL) : NULL;

  if (node != NULL && JSON_NODE_HOLDS_OBJECT (node))
    {
      g_clear_pointer (&worker->latest, json_object_unref);
      worker->latest = json_node_dup_object (node);
    }
  worker->has_ended = line == NULL;
  if (worker->owner->listener != NULL
      && (line == NULL || (node != NULL && JSON_NODE_HOLDS_OBJECT (node))))
    worker->owner->listener (worker->index, line != NULL ? worker->latest : NULL,
                             worker->owner->listener_data);
  if (line != NULL)
    g_data_input_stream_read_line_async (worker->lines, G_PRIORITY_DEFAULT, NULL, on_line, worker);
  else
    {
      /* A class may have more students than a process has descriptors. */
      g_input_stream_close (G_INPUT_STREAM (worker->lines), NULL, NULL);
      g_output_stream_close (g_subprocess_get_stdin_pipe (worker->process), NULL, NULL);
    }
}

static gboolean
create_file (int *file, gconstpointer data, gsize size, GError **error)
{
  *file = memfd_create ("unsend", MFD_CLOEXEC);
  return (*file >= 0 && write (*file, data, size) == (gssize)size)
         || us_refuse (error, _ ("Cannot give the program to the workers: %s"), g_strerror (errno));
}

gboolean
us_workers_give_file (UsWorkers *self, GBytes *bytes, GError **error)
{
  return create_file (&self->file, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}

gboolean
us_workers_give_memory (UsWorkers *self, gconstpointer data, gsize size, GError **error)
{
  return create_file (&self->memory, data, size, error);
}

gpointer
us_worker_map_memory (gsize size, GError **error)
{
  gpointer memory = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, MEMORY_DESCRIPTOR, 0);

  if (memory != MAP_FAILED)
    return memory;
  us_refuse (error, _ ("Cannot give the program to the workers: %s"), g_strerror (errno));
  return NULL;
}

/* Ctrl+C is for the parent, which stops its workers in good order. */
static void
leave_process_group (gpointer data)
{
  (void)setpgid (0, 0);
}

gboolean
us_workers_start (UsWorkers *self, const char *command, const char *arguments, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *path = us_install_get_program ("unsend-cli");
  g_autofree char *program = g_shell_quote (path);
  g_autofree char *line = g_strconcat (program, " ", command, " --worker ", arguments, NULL);
  g_auto (GStrv) words = NULL;
  GSubprocess *process;
  Worker *worker;

  g_subprocess_launcher_set_child_setup (launcher, leave_process_group, NULL, NULL);
  if (self->file >= 0)
    g_subprocess_launcher_take_fd (launcher, dup (self->file), FILE_DESCRIPTOR);
  if (self->memory >= 0)
    g_subprocess_launcher_take_fd (launcher, dup (self->memory), MEMORY_DESCRIPTOR);
  if (!g_shell_parse_argv (line, NULL, &words, error)
      || (process = g_subprocess_launcher_spawnv (launcher, (const char *const *)words, error))
             == NULL)
    return FALSE;
  worker = g_new (Worker, 1);
  *worker = (Worker){ process, g_data_input_stream_new (g_subprocess_get_stdout_pipe (process)),
                      .owner = self, .index = self->all->len };
  g_ptr_array_add (self->all, worker);
  g_data_input_stream_read_line_async (worker->lines, G_PRIORITY_DEFAULT, NULL, on_line, worker);
  return TRUE;
}

void
us_workers_listen (UsWorkers *self, UsWorkerFunc func, gpointer data)
{
  self->listener = func;
  self->listener_data = data;
}

/* If it has died, its listener hears of that. */
void
us_workers_send (UsWorkers *self, guint index, const char *line)
{
  g_output_stream_printf (
      g_subprocess_get_stdin_pipe (((Worker *)self->all->pdata[index])->process), NULL, NULL, NULL,
      "%s\n", line);
}

guint
us_workers_count_running (UsWorkers *self)
{
  guint n = 0;

  for (guint i = 0; i < self->all->len; i++)
    n += !((Worker *)self->all->pdata[i])->has_ended;
  return n;
}

gboolean
us_workers_poll (UsWorkers *self)
{
  if (us_workers_count_running (self) == 0)
    return FALSE;
  g_main_context_iteration (self->context, TRUE);
  return TRUE;
}

void
us_workers_stop (UsWorkers *self)
{
  for (guint i = 0; i < self->all->len; i++)
    g_output_stream_close (g_subprocess_get_stdin_pipe (((Worker *)self->all->pdata[i])->process),
                           NULL, NULL);
}

guint64
us_workers_sum (UsWorkers *self, const char *name)
{
  guint64 sum = 0;

  for (guint i = 0; i < self->all->len; i++)
    sum += us_saved_get_int (((Worker *)self->all->pdata[i])->latest, name, 0);
  return sum;
}

gboolean
us_workers_have_failed (UsWorkers *self)
{
  for (guint i = 0; i < self->all->len; i++)
    if (((Worker *)self->all->pdata[i])->has_ended && us_workers_get_reply (self, i, NULL) == NULL)
      return TRUE;
  return FALSE;
}

JsonObject *
us_workers_get_reply (UsWorkers *self, guint index, GError **error)
{
  JsonObject *latest = ((Worker *)self->all->pdata[index])->latest;
  const char *refusal = us_saved_get_string (latest, "error");

  if (latest != NULL && json_object_get_boolean_member_with_default (latest, "ok", FALSE))
    return latest;
  us_refuse (error, "%s", refusal != NULL ? refusal : _ ("A worker ended without a result."));
  return NULL;
}
