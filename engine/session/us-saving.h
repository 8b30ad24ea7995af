#pragma once
#include "us-session.h"

/* A session as docs/file-format.md has it, and back. */

/* Returns: (transfer full): one of a file's `runs`: the schedule, the cut and the bookmarks. */
JsonObject *us_saving_capture_run (UsSession *session, GError **error);

gboolean us_saving_write (UsSession *session, const char *path, GError **error);

/* Starts @program (transfer full) along @run, and makes it the session's. If the run fits only in
 * part, that part is opened, and the reply's notice says where it stopped. If this fails, the
 * session is as it was. */
gboolean us_saving_open_run (UsSession *session, UsRequest *request, UsProgram *program,
                             JsonObject *run, GError **error);

/* The same for a program that was read from a saved file, with all else that the file holds. */
gboolean us_saving_open (UsSession *session, UsRequest *request, UsProgram *program,
                         GError **error);

/* Adds a sentence to the reply's notice. */
void us_request_add_notice (UsRequest *request, const char *sentence);
