#include "us-file-handle.h"
#include "us-faults.h"

#include "us-commit.h"
#include "us-file-place.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <unistd.h>

/* As on ext4. */
#define MAX_FILE_SIZE (G_GINT64_CONSTANT (1) << 44)

/* It takes all writes, and is always empty. */
static gboolean
is_null_device (const UsInode *file)
{
  return us_is_binary (file->id) && us_binary_size (file->id) == strlen ("/dev/null")
         && memcmp (us_binary_data (file->id), "/dev/null", strlen ("/dev/null")) == 0;
}

static UsCell *
get_cell (UsAction *action, UsTerm ref)
{
  return us_table_cell (us_world_get_table (action->world, US_ATOM ("open_files")), ref);
}

static void
store (UsFileHandle *self)
{
  us_action_write (
      self->file.action, self->cell,
      US_TUPLE (us_term_ref (self->file.id), us_small (self->position), us_small (self->modes)));
}

/* @content: (transfer full) */
static void
change (UsFileHandle *self, UsTerm content)
{
  us_inode_change (&self->file, content);
  if (self->modes & US_FILE_SYNC)
    us_inode_sync (&self->file);
}

static int
create (UsFileHandle *self, UsFilePlace *place)
{
  int failure = us_file_place_check_change (place);

  if (failure != 0)
    return failure;
  us_inode_create (&self->file, self->file.action, &place->folder, S_IFREG | DEFFILEMODE);
  us_file_place_link (place, &self->file);
  return 0;
}

static int
check_opening (const UsInode *file, UsFileModes modes, gboolean has_slash)
{
  gboolean is_folder = us_inode_is_folder (file);

  if (modes & US_FILE_EXCLUSIVE)
    return EEXIST;
  if (!is_folder && (has_slash || (modes & US_FILE_FOLDER)))
    return ENOTDIR;
  if (is_folder && (modes & US_FILE_WRITE))
    return EISDIR;
  if (!us_inode_allows (file,
                        (modes & US_FILE_READ ? R_OK : 0) | (modes & US_FILE_WRITE ? W_OK : 0)))
    return EACCES;
  if (is_folder)
    return modes & (US_FILE_FOLDER | US_FILE_ANY_TYPE) ? 0 : EISDIR;
  return S_ISREG (us_inode_get_mode (file)) || is_null_device (file) ? 0 : US_DISK_SPECIAL;
}

int
us_file_handle_open (UsFileHandle *self, UsAction *action, UsTerm path, UsFileModes modes)
{
  gboolean creates = (modes & US_FILE_WRITE) != 0;
  gboolean empties = creates && !(modes & (US_FILE_READ | US_FILE_APPEND | US_FILE_EXCLUSIVE));
  g_auto (UsFilePlace) place = { .is_direct = !(modes & US_FILE_WHOLE), .overwrites = empties };
  UsLinkRule rule = modes & US_FILE_EXCLUSIVE ? US_LINK_KEEP
                    : creates                 ? US_LINK_FOLLOW_UNLESS_SLASH
                                              : US_LINK_FOLLOW;
  int failure = us_file_place_find (&place, action, path, rule);

  *self = (UsFileHandle){ { action }, .modes = modes, .name = path };
  if (failure != 0)
    return failure;
  if (creates && place.has_slash && us_file_place_is_ordinary (&place))
    return EISDIR;
  if (place.file.id == US_NONE)
    return creates ? create (self, &place) : ENOENT;
  if ((failure = check_opening (&place.file, modes, place.has_slash)) != 0)
    return failure;
  us_inode_copy (&self->file, &place.file);
  if (empties && !is_null_device (&self->file))
    change (self, us_file_content_new (0));
  return 0;
}

UsTerm
us_file_handle_give (UsFileHandle *self)
{
  UsTerm ref = us_action_make_ref (self->file.action);

  self->cell = get_cell (self->file.action, ref);
  store (self);
  return US_TUPLE (ref, us_term_ref (self->name));
}

int
us_file_handle_find (UsFileHandle *self, UsAction *action, UsTerm term)
{
  UsTerm state = US_NONE;
  int failure;

  *self = (UsFileHandle){ { action } };
  if (us_is_tuple_of (term, 2) && us_is_binary (us_tuple_get (term, 1)))
    {
      self->name = us_tuple_get (term, 1);
      self->cell = get_cell (action, us_tuple_get (term, 0));
      state = us_action_read (action, self->cell);
    }
  if (state == US_NONE)
    {
      us_action_refuse (action, _ ("This file was opened while recording, on the real disk. A new "
                                   "future cannot use it."));
      return US_DISK_PAUSED;
    }
  if (state == US_ATOM ("closed"))
    return EINVAL;
  self->position = us_small_value (us_tuple_get (state, 1));
  self->modes = us_small_value (us_tuple_get (state, 2));
  if ((failure = us_inode_open (&self->file, action, us_tuple_get (state, 0))) == 0)
    us_inode_await_write (&self->file, FALSE);
  return failure;
}

void
us_file_handle_close (UsFileHandle *self)
{
  us_action_write (self->file.action, self->cell, US_ATOM ("closed"));
}

void
us_file_handle_clear (UsFileHandle *self)
{
  us_inode_clear (&self->file);
}

void
us_file_handle_move (UsFileHandle *self, gint64 position)
{
  self->position = is_null_device (&self->file) ? 0 : position;
  store (self);
}

int
us_file_handle_read (UsFileHandle *self, gint64 offset, gint64 size, UsTerm *bytes)
{
  if (!(self->modes & US_FILE_READ))
    return EBADF;
  if (us_inode_is_folder (&self->file))
    return EISDIR;
  if (!is_null_device (&self->file))
    return us_inode_read (&self->file, offset, size, bytes);
  *bytes = us_binary_new ("", 0);
  return 0;
}

/* As on Linux, a file that is open for appending takes even a pwrite at its end. */
int
us_file_handle_write (UsFileHandle *self, gint64 *offset, UsTerm bytes)
{
  gint64 size = (gint64)us_binary_size (bytes);

  if (size > 0 && !(self->modes & US_FILE_WRITE))
    return EBADF;
  if (size == 0 || is_null_device (&self->file))
    return 0;
  if (self->modes & US_FILE_APPEND)
    *offset = us_inode_get_size (&self->file);
  if (*offset + size > MAX_FILE_SIZE)
    return EFBIG;
  if (us_action_take_write_fault (self->file.action))
    return ENOSPC;
  change (self,
          us_file_content_write (us_inode_get (&self->file, US_INODE_CONTENT), *offset, bytes));
  *offset += size;
  return 0;
}

int
us_file_handle_write_later (UsFileHandle *self, UsTerm bytes)
{
  UsAction *action = self->file.action;

  if (us_binary_size (bytes) == 0 || is_null_device (&self->file))
    return 0;
  if (us_action_take_write_fault (action))
    return ENOSPC;
  us_inode_set (&self->file, US_INODE_COMING, US_TUPLE (action->process->pid, us_term_ref (bytes)));
  change (self, us_file_content_new (0));
  return 0;
}

int
us_file_handle_resize (UsFileHandle *self, gint64 size)
{
  if (!(self->modes & US_FILE_WRITE) || is_null_device (&self->file))
    return EINVAL;
  if (size > MAX_FILE_SIZE)
    return EFBIG;
  change (self, us_file_content_resize (us_inode_get (&self->file, US_INODE_CONTENT), size));
  return 0;
}

UsTerm
us_file_handle_fail (const UsFileHandle *self, int failure)
{
  return failure != US_DISK_PAUSED ? us_disk_fail (self->file.action, failure, self->name)
                                   : US_NONE;
}
