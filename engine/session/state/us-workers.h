#pragma once
#include "us-session.h"

/* Worker processes, each an `unsend-cli COMMAND --worker` with one share of a search or one piece
 * of work to mark. A worker prints its progress and then its reply, one JSON object to a line, and
 * stops when its standard input is closed: so also when its parent dies. */
typedef struct _UsWorkers UsWorkers;

UsWorkers *us_workers_new (void);

/* Kills those that still run, and waits for them. */
void us_workers_free (UsWorkers *self);

#define US_WORKERS_FILE "/dev/fd/3"

/* Lets those that start from now on read @bytes at US_WORKERS_FILE. That is kept in memory, so
 * nothing is left of it however the processes end. */
gboolean us_workers_give_file (UsWorkers *self, GBytes *bytes, GError **error);

/* Lets them share memory that starts as a copy of @data. Each maps it with us_worker_map_memory().
 */
gboolean us_workers_give_memory (UsWorkers *self, gconstpointer data, gsize size, GError **error);

/* Returns: (transfer none): it, until the process ends. */
gpointer us_worker_map_memory (gsize size, GError **error);

/* @arguments: those of `unsend-cli @command`, quoted as in a shell */
gboolean us_workers_start (UsWorkers *self, const char *command, const char *arguments,
                           GError **error);

/* Gets each object that a worker prints, and then NULL when it has ended. */
typedef void (*UsWorkerFunc) (guint index, JsonObject *news, gpointer data);

void us_workers_listen (UsWorkers *self, UsWorkerFunc func, gpointer data);

/* Gives a line to a worker that reads its work from standard input. */
void us_workers_send (UsWorkers *self, guint index, const char *line);

/* Waits a moment for news. Returns: whether any is still at work. */
gboolean us_workers_poll (UsWorkers *self);

guint us_workers_count_running (UsWorkers *self);

/* Asks each for its reply now. */
void us_workers_stop (UsWorkers *self);

/* Adds up a number in their latest reports. */
guint64 us_workers_sum (UsWorkers *self, const char *name);

/* Whether one has ended without a reply, or with a refusal. */
gboolean us_workers_have_failed (UsWorkers *self);

/* Returns: (transfer none): the reply of one that has ended. */
JsonObject *us_workers_get_reply (UsWorkers *self, guint index, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsWorkers, us_workers_free)
