#pragma once
#include "us-sandbox.h"

#include <glib/gstdio.h>

/* The file system as a loader sees it. It remembers what it read and listed, so that a saved
 * session can give the same answers where those files do not exist. */
typedef struct _UsFiles UsFiles;

/* The folder of Unsend's own modules. All of them are saved, as they only work together. */
#define US_OWN_MODULES "resource:///org/unsend/erlang"

#define US_FILES_SAVED_TYPE "(a(ayay)a(ayaay))"

/* @sandbox: outlives it, and says what may be read besides @saved */
UsFiles *us_files_new (UsSandbox *sandbox);
UsFiles *us_files_new_saved (UsSandbox *sandbox, GVariant *saved);
void us_files_free (UsFiles *self);

/* Returns: (transfer floating) */
GVariant *us_files_save (UsFiles *self);

/* Has the file at @path hold @contents (transfer full), whatever is on the disk. */
void us_files_put (UsFiles *self, const char *path, GBytes *contents);

/* The same for what is of use only to Unsend: it is saved, but in no listing and not a put. */
void us_files_keep (UsFiles *self, const char *path, GBytes *contents);

/* Returns: (transfer none) (element-type filename): the paths that were put. */
const GPtrArray *us_files_list_put (UsFiles *self);

/* Adds to US_OWN_MODULES from the compiled-in @folder, such as "/org/unsend/erlang". */
void us_files_add_own_modules (UsFiles *self, const char *folder);

/* Of a saved file system, only a file that was read exists. */
gboolean us_files_exists (UsFiles *self, const char *path);

/* Whether the file has been read, or put. */
gboolean us_files_holds (UsFiles *self, const char *path);

/* Asks the disk, and remembers nothing. */
gboolean us_files_stat (UsFiles *self, const char *path, GStatBuf *status);

/* Returns: (transfer full): the same contents every time. */
GBytes *us_files_read (UsFiles *self, const char *path, GError **error);

/* Whether a file that was read from the disk is different there now, or gone. */
gboolean us_files_has_changed (UsFiles *self, const char *path);

/* Like us_files_read(), but remembers nothing. */
GBytes *us_files_peek (UsFiles *self, const char *path, GError **error);

/* @suffix: of the files wanted, or "/" for the folders. Hidden ones are left out.
 * Returns: (transfer none): their names, in order, versions by number. */
const char *const *us_files_list (UsFiles *self, const char *folder, const char *suffix);

/* An environment variable that a path starts with. It is remembered as a listing.
 * Returns: (transfer none) (nullable) */
const char *us_files_get_variable (UsFiles *self, const char *name);

/* Adds to the set @names those variables whose values the user passed. */
void us_files_add_variable_names (UsFiles *self, GHashTable *names);

/* Whether it has read a file that not everyone may read. */
gboolean us_files_has_private (UsFiles *self);

/* Returns: (transfer full): the path of @name in @folder, without a needless "./". */
char *us_path_join (const char *folder, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsFiles, us_files_free)
