#pragma once
#include "us-options.h"

#include <gio/gio.h>
#include <json-glib/json-glib.h>

/* A debugging session on a thread of its own. Requests are the command lines of docs/commands.md.
 * They go to the thread through one queue and are answered in order through another, in the main
 * context that was the thread default when the engine was made. Nothing here waits for the run.
 *
 * Signal "progress" (UsEngine *, JsonObject *): about ten times a second during a long request.
 *
 * Dropping the last reference pauses the run, ends the thread and calls no further callback. */
#define US_TYPE_ENGINE (us_engine_get_type ())
G_DECLARE_FINAL_TYPE (UsEngine, us_engine, US, ENGINE, GObject)

/* @reply: (transfer none): finished data; take a reference to keep it. */
typedef void (*UsReplyFunc) (JsonObject *reply, gpointer user_data);

UsEngine *us_engine_new (void);

/* Once @cancellable is cancelled, @callback is not called; the request is then skipped if it has
 * not begun, and paused if it has.
 * @cancellable: (nullable)
 * @callback: (nullable)
 * @destroy: (nullable): frees @user_data, in the main context, whether or not there was a reply */
void us_engine_post (UsEngine *self, const char *command, GCancellable *cancellable,
                     UsReplyFunc callback, gpointer user_data, GDestroyNotify destroy);

/* Stops the long work of every request posted so far, within 100 ms and at a valid cut. A move
 * then replies with "stopped": "paused". Any thread, or a signal handler, may call this. */
void us_engine_pause (UsEngine *self);
