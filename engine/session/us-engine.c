#include "us-engine.h"

#include "us-discard.h"
#include "us-dispatch.h"

/* Goes to the engine's thread as a request, and comes back with its reply. Progress comes back as
 * a job with no command; such a job going the other way ends the thread. */
typedef struct
{
  char *command;
  int serial;
  GCancellable *cancellable;
  UsReplyFunc callback;
  gpointer user_data;
  GDestroyNotify destroy;
  JsonObject *reply;
} Job;

struct _UsEngine
{
  GObject parent_instance;
  GThread *thread;
  GAsyncQueue *requests;
  GAsyncQueue *replies;
  GSource *wakeup;
  int posted;   /* atomic: the serial of the latest request */
  int paused;   /* atomic: requests up to this serial are to stop */
  int closing;  /* atomic */
  Job *current; /* the engine's thread only */
};

G_DEFINE_FINAL_TYPE (UsEngine, us_engine, G_TYPE_OBJECT)

static guint progress_signal;

static void
job_free (gpointer data)
{
  Job *job = data;

  if (job->destroy != NULL)
    job->destroy (job->user_data);
  g_free (job->command);
  g_clear_object (&job->cancellable);
  g_clear_pointer (&job->reply, json_object_unref);
  g_free (job);
}

static void
hand_back (UsEngine *self, Job *job)
{
  g_async_queue_push (self->replies, job);
  g_source_set_ready_time (self->wakeup, 0);
}

static gboolean
is_paused (gpointer data)
{
  UsEngine *self = data;
  gboolean paused = self->current->serial <= g_atomic_int_get (&self->paused)
                    || g_cancellable_is_cancelled (self->current->cancellable);

  if (paused)
    us_discard_put_off ();
  return paused;
}

static void
report_progress (JsonObject *progress, gpointer data)
{
  Job *job = g_new0 (Job, 1);

  job->reply = progress;
  hand_back (data, job);
}

static gpointer
serve (gpointer data)
{
  UsEngine *self = data;
  const UsClient client = { is_paused, report_progress, self };
  g_autoptr (UsSession) session = us_session_new (&client);
  Job *job;

  while ((job = g_async_queue_pop (self->requests))->command != NULL)
    {
      self->current = job;
      if (!g_cancellable_is_cancelled (job->cancellable) && !g_atomic_int_get (&self->closing))
        job->reply = us_dispatch (session, job->command);
      hand_back (self, job);
      us_discard_catch_up ();
    }
  job_free (job);
  return NULL;
}

/* One reply at a time: the main loop draws in between, and a callback may drop the engine. */
static gboolean
deliver_reply (gpointer data)
{
  UsEngine *self = data;
  Job *job;

  g_source_set_ready_time (self->wakeup, -1);
  if ((job = g_async_queue_try_pop (self->replies)) == NULL)
    return G_SOURCE_CONTINUE;
  g_source_set_ready_time (self->wakeup, 0);
  if (job->command == NULL)
    g_signal_emit (self, progress_signal, 0, job->reply);
  else if (job->callback != NULL && !g_cancellable_is_cancelled (job->cancellable))
    job->callback (job->reply, job->user_data);
  job_free (job);
  return G_SOURCE_CONTINUE;
}

static gboolean
dispatch_wakeup (GSource *source, GSourceFunc callback, gpointer data)
{
  return callback (data);
}

static void
us_engine_finalize (GObject *object)
{
  UsEngine *self = US_ENGINE (object);

  g_atomic_int_set (&self->closing, TRUE);
  us_engine_pause (self);
  g_async_queue_push (self->requests, g_new0 (Job, 1));
  g_thread_join (self->thread);
  g_source_destroy (self->wakeup);
  g_source_unref (self->wakeup);
  g_async_queue_unref (self->requests);
  g_async_queue_unref (self->replies);
  G_OBJECT_CLASS (us_engine_parent_class)->finalize (object);
}

static void
us_engine_class_init (UsEngineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_engine_finalize;
  progress_signal = g_signal_new ("progress", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, JSON_TYPE_OBJECT);
}

static void
us_engine_init (UsEngine *self)
{
  static GSourceFuncs wakeup_funcs = { .dispatch = dispatch_wakeup };

  self->requests = g_async_queue_new ();
  self->replies = g_async_queue_new_full (job_free);
  self->wakeup = g_source_new (&wakeup_funcs, sizeof (GSource));
  g_source_set_callback (self->wakeup, deliver_reply, self, NULL);
  g_source_attach (self->wakeup, g_main_context_get_thread_default ());
  self->thread = g_thread_new ("engine", serve, self);
}

UsEngine *
us_engine_new (void)
{
  return g_object_new (US_TYPE_ENGINE, NULL);
}

void
us_engine_post (UsEngine *self, const char *command, GCancellable *cancellable,
                UsReplyFunc callback, gpointer user_data, GDestroyNotify destroy)
{
  Job *job = g_new0 (Job, 1);

  job->command = g_strdup (command);
  job->serial = g_atomic_int_add (&self->posted, 1) + 1;
  g_set_object (&job->cancellable, cancellable);
  job->callback = callback;
  job->user_data = user_data;
  job->destroy = destroy;
  g_async_queue_push (self->requests, job);
}

void
us_engine_pause (UsEngine *self)
{
  g_atomic_int_set (&self->paused, g_atomic_int_get (&self->posted));
}
