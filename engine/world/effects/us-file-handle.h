#pragma once
#include "us-inode.h"

/* An open file, as an action sees it. The program holds {Ref, Name}, where the name is the one that
 * it was opened by, and is only for people. The world's table `open_files` has
 * Ref: {Id, Position, Modes}, or `closed`. */

typedef enum
{
  US_FILE_READ = 1 << 0,
  US_FILE_WRITE = 1 << 1,
  US_FILE_APPEND = 1 << 2,
  US_FILE_EXCLUSIVE = 1 << 3,
  US_FILE_SYNC = 1 << 4,
  US_FILE_FOLDER = 1 << 5,   /* it has to be one */
  US_FILE_ANY_TYPE = 1 << 6, /* it may be one */
  US_FILE_WHOLE = 1 << 7,    /* for one call by name */
} UsFileModes;

typedef struct
{
  UsInode file;
  gint64 position;
  UsFileModes modes;
  UsCell *cell; /* NULL if the program does not hold it */
  UsTerm name;  /* borrowed */
} UsFileHandle;

/* Opens, and may make or empty, the file at @path. */
int us_file_handle_open (UsFileHandle *self, UsAction *action, UsTerm path, UsFileModes modes);

/* Returns: (transfer full): the term for the program, for one that was just opened. */
UsTerm us_file_handle_give (UsFileHandle *self);

int us_file_handle_find (UsFileHandle *self, UsAction *action, UsTerm term);
void us_file_handle_close (UsFileHandle *self);
void us_file_handle_clear (UsFileHandle *self);
void us_file_handle_move (UsFileHandle *self, gint64 position);

/* Neither moves it. @bytes: (out) (transfer full): at most @size */
int us_file_handle_read (UsFileHandle *self, gint64 offset, gint64 size, UsTerm *bytes);

/* @offset: (inout): comes back as the end of what was written */
int us_file_handle_write (UsFileHandle *self, gint64 *offset, UsTerm bytes);

/* Leaves @bytes for us_inode_await_write(). */
int us_file_handle_write_later (UsFileHandle *self, UsTerm bytes);
int us_file_handle_resize (UsFileHandle *self, gint64 size);

/* As us_disk_fail(). */
UsTerm us_file_handle_fail (const UsFileHandle *self, int failure);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsFileHandle, us_file_handle_clear)
