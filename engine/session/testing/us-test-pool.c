#include "us-test-pool.h"

#include "us-saved-json.h"
#include "us-workers.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  JsonObject *job;
  UsJobFunc func;
  gpointer data;
} Task;

struct _UsTestPool
{
  UsSession *session;
  UsWorkers *workers;
  guint n_workers;
  GQueue waiting;   /* of Task */
  GPtrArray *tasks; /* by worker: what it is doing, or NULL */
  GQueue idle;      /* the indices of the workers that live and have no task */
  guint n_busy;
};

static void
task_free (gpointer data)
{
  if (data != NULL)
    json_object_unref (((Task *)data)->job);
  g_free (data);
}

/* @news: (nullable): NULL when the worker has ended */
static void
on_news (guint worker, JsonObject *news, gpointer data)
{
  UsTestPool *self = data;
  Task *task = self->tasks->pdata[worker];
  g_autoptr (JsonObject) obituary = news == NULL ? json_object_new () : NULL;

  if (news == NULL)
    {
      g_queue_remove (&self->idle, GUINT_TO_POINTER (worker));
      json_object_set_boolean_member (obituary, "ok", FALSE);
      json_object_set_boolean_member (obituary, "unsupported", TRUE);
      json_object_set_string_member (
          obituary, "error",
          _ ("Unsend itself ended here, through a fault or for lack of memory."));
    }
  if (task == NULL)
    return;
  task->func (task->job, news != NULL ? news : obituary, task->data);
  if (news != NULL && !json_object_has_member (news, "ok"))
    return;
  task_free (g_steal_pointer (&self->tasks->pdata[worker]));
  self->n_busy--;
  if (news != NULL)
    g_queue_push_tail (&self->idle, GUINT_TO_POINTER (worker));
}

UsTestPool *
us_test_pool_new (UsSession *session, guint n_workers)
{
  UsTestPool *self = g_new (UsTestPool, 1);

  *self = (UsTestPool){ session, us_workers_new (), n_workers, G_QUEUE_INIT,
                        g_ptr_array_new_with_free_func (task_free) };
  us_workers_listen (self->workers, on_news, self);
  return self;
}

void
us_test_pool_free (UsTestPool *self)
{
  us_workers_listen (self->workers, NULL, NULL);
  us_workers_free (self->workers);
  g_queue_clear_full (&self->waiting, task_free);
  g_queue_clear (&self->idle);
  g_ptr_array_unref (self->tasks);
  g_free (self);
}

void
us_test_pool_add (UsTestPool *self, JsonObject *job, UsJobFunc func, gpointer data)
{
  g_queue_push_tail (&self->waiting, g_memdup2 (&(Task){ job, func, data }, sizeof (Task)));
}

static gboolean
hand_out (UsTestPool *self, GError **error)
{
  g_autofree char *text = NULL;
  guint worker;

  if (g_queue_is_empty (&self->idle))
    {
      if (!us_workers_start (self->workers, "test", "", error))
        return FALSE;
      g_queue_push_tail (&self->idle, GUINT_TO_POINTER (self->tasks->len));
      g_ptr_array_add (self->tasks, NULL);
    }
  worker = GPOINTER_TO_UINT (g_queue_pop_head (&self->idle));
  self->tasks->pdata[worker] = g_queue_pop_head (&self->waiting);
  self->n_busy++;
  text = us_json_to_text (((Task *)self->tasks->pdata[worker])->job);
  us_workers_send (self->workers, worker, text);
  return TRUE;
}

gboolean
us_test_pool_run (UsTestPool *self, GError **error)
{
  const UsClient *client = &self->session->client;

  while (self->n_busy + self->waiting.length > 0 && !client->is_paused (client->data))
    if (self->n_busy == self->n_workers || self->waiting.length == 0)
      us_workers_poll (self->workers);
    else if (!hand_out (self, error))
      return FALSE;
  return TRUE;
}
