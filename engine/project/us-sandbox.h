#pragma once
#include "us-environment.h"
#include "us-term.h"

/* What a program may see of this machine. Whatever reads the disk for a program, be it the loader
 * or a file BIF, asks here for the path to use. At first any path may be read. A confined sandbox
 * has only what was allowed or mapped into it, and the folders that lead there. */
typedef struct _UsSandbox UsSandbox;

/* @variables: (nullable): as for us_environment_new() */
UsSandbox *us_sandbox_new (const char *const *variables);
void us_sandbox_free (UsSandbox *self);

/* Is told of each path before it is located or, if @is_listing, listed. */
typedef void (*UsSandboxWatch) (const char *path, gboolean is_listing, gpointer data);

/* One that shows what @parent does, and remembers nothing of what that was asked.
 * @parent: outlives it */
UsSandbox *us_sandbox_new_watched (UsSandbox *parent, UsSandboxWatch watch, gpointer data);

/* Returns: (transfer none) */
UsEnvironment *us_sandbox_get_environment (UsSandbox *self);

/* Hides the whole disk. Relative paths start at @working_dir, which is absolute. */
void us_sandbox_confine (UsSandbox *self, const char *working_dir);
gboolean us_sandbox_is_confined (UsSandbox *self);

/* The same for a saved session, which knows nothing of what is hidden: a program that asks for that
 * cannot be told that it is missing. */
void us_sandbox_seal (UsSandbox *self, const char *working_dir);
gboolean us_sandbox_is_sealed (UsSandbox *self);

const char *us_sandbox_get_working_dir (UsSandbox *self);

/* Shows a file, or a folder with all that is in it. A symbolic link there, or @path itself if it is
 * a link to a file, stays hidden unless it leads to something that is allowed too. */
void us_sandbox_allow (UsSandbox *self, const char *path);

/* Shows the file or folder @real at @path, in place of what is there. Its links are trusted. */
void us_sandbox_map (UsSandbox *self, const char *path, const char *real);

/* Whether @path is in something that was allowed or mapped, whether or not it exists. */
gboolean us_sandbox_covers (UsSandbox *self, const char *path);

/* Returns: (transfer full): the path on this machine to open or stat for @path, but not to list.
 * NULL, with errno set, if it is hidden. */
char *us_sandbox_locate (UsSandbox *self, const char *path);

/* Returns: (transfer full): the names in @folder, in order, versions by number; or NULL, with errno
 * set. */
GStrv us_sandbox_list (UsSandbox *self, const char *folder);

/* What the disk has answered, so that each run of the program sees the same. Both borrow their
 * arguments. Returns: (transfer none): US_NONE if @question is new. */
void us_sandbox_remember (UsSandbox *self, UsTerm question, UsTerm answer);
UsTerm us_sandbox_recall (UsSandbox *self, UsTerm question);

/* Whether not everyone may read the file at @path, now or when it was located. */
gboolean us_sandbox_is_private (UsSandbox *self, const char *path);

/* The program wanted to read @path, and could not locate it. */
void us_sandbox_note_missing (UsSandbox *self, const char *path);

/* See us-command-answers.h. @answers: (nullable): kept by the caller */
void us_sandbox_set_command_answers (UsSandbox *self, const char *const *answers);
const char *const *us_sandbox_get_command_answers (UsSandbox *self);

/* The program called @command (nullable), which has no answer. */
void us_sandbox_note_unanswered (UsSandbox *self, const char *command);

/* Returns: (nullable): the first of those that has not been told of. */
const char *us_sandbox_get_unanswered (UsSandbox *self);

/* Returns: (transfer full) (nullable): sentences on what was hidden from the program since the last
 * call. Nothing is told twice. */
char *us_sandbox_take_notice (UsSandbox *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsSandbox, us_sandbox_free)
