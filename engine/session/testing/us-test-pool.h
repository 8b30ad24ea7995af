#pragma once
#include "us-session.h"

/* Worker processes that take jobs from a queue, one at a time each. A job is the object that the
 * command `test job` takes. A worker that dies is replaced, so no test can end the whole run. */
typedef struct _UsTestPool UsTestPool;

/* Gets what a worker reports on @job, and last its reply, which is the one that has `ok`. It may
 * add jobs. */
typedef void (*UsJobFunc) (JsonObject *job, JsonObject *news, gpointer data);

UsTestPool *us_test_pool_new (UsSession *session, guint n_workers);
void us_test_pool_free (UsTestPool *self);

/* @job: (transfer full) */
void us_test_pool_add (UsTestPool *self, JsonObject *job, UsJobFunc func, gpointer data);

/* Works until no job is left, or the session's client pauses. */
gboolean us_test_pool_run (UsTestPool *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsTestPool, us_test_pool_free)
