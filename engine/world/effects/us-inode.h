#pragma once
#include "us-file-content.h"
#include "us-real-disk.h"

#include <sys/stat.h>

/* A file, a folder or a symbolic link, whatever its names, as an action sees it.
 *
 * Its id is a reference if the run made it, and else its path on the real disk. Once the run has
 * changed it, the world's table `files` has its fields under that id. Each int is as in
 * us-real-disk.h. */

typedef enum
{
  US_INODE_MODE,
  US_INODE_UID,
  US_INODE_GID,
  US_INODE_LINKS,
  US_INODE_DEVICE,
  US_INODE_MINOR_DEVICE,
  US_INODE_NUMBER,
  US_INODE_ATIME, /* each time is in seconds since 1970, or {Ns} on the run's clock */
  US_INODE_MTIME,
  US_INODE_CTIME,
  US_INODE_CONTENT, /* of a link, its target */
  US_INODE_SYNCED,  /* [], or {Node, Life, Content} if that has written since that was synced */
  US_INODE_NAMES,   /* a list of {FolderId, Name} */
  US_INODE_COMING,  /* [], or {Pid, Bytes} between the two events of that process's write_file */
} UsInodeField;

typedef struct
{
  UsAction *action;
  UsTerm id;     /* owned; US_NONE if there is no such file */
  UsTerm fields; /* owned */
} UsInode;

UsTable *us_inodes_get (UsWorld *world);

int us_inode_open (UsInode *self, UsAction *action, UsTerm id);

/* An empty one that has no name yet, to be in @folder (nullable). The umask applies to @mode. */
void us_inode_create (UsInode *self, UsAction *action, const UsInode *folder, mode_t mode);
void us_inode_copy (UsInode *self, const UsInode *other);
void us_inode_clear (UsInode *self);

/* Returns: (transfer none) */
static inline UsTerm
us_inode_get (const UsInode *self, UsInodeField field)
{
  return us_tuple_get (self->fields, field);
}

static inline mode_t
us_inode_get_mode (const UsInode *self)
{
  return us_small_value (us_inode_get (self, US_INODE_MODE));
}

static inline gboolean
us_inode_is_folder (const UsInode *self)
{
  return S_ISDIR (us_inode_get_mode (self));
}

static inline gint64
us_inode_get_size (const UsInode *self)
{
  return us_file_content_get_size (us_inode_get (self, US_INODE_CONTENT));
}

/* Changes only @self, until it is stored. @value: (transfer full) */
void us_inode_set (UsInode *self, UsInodeField field, UsTerm value);
void us_inode_store (UsInode *self);

/* Stores it with other bytes. @content: (transfer full) */
void us_inode_change (UsInode *self, UsTerm content);
void us_inode_sync (UsInode *self);

/* file:write_file/2 empties a file and then writes it, and an open file can see it in between. The
 * other calls by name on that node cannot, as on the BEAM they queue at its file server. Nor does
 * that server stop when its caller is killed. So whoever finds such a write under way may have to
 * finish it. @is_queued: whether this call is one of those */
void us_inode_await_write (UsInode *self, gboolean is_queued);

/* Each file that was last written in that @life of the node named @node, a count, gets back the
 * bytes that it had when it was last synced. */
void us_inodes_lose_unsynced (UsAction *action, UsTerm node, UsTerm life);

/* Reads at most @size bytes. @bytes: (out) (transfer full) */
int us_inode_read (UsInode *self, gint64 offset, gint64 size, UsTerm *bytes);

/* Permissions. @access: of R_OK, W_OK and X_OK */
gboolean us_inode_allows (const UsInode *self, int access);
gboolean us_inode_is_own (const UsInode *self);
gboolean us_inode_may_go_to (const UsInode *self, UsTerm uid, UsTerm gid);

/* Returns: (transfer full): the names of @id when its cell holds @fields, which may be US_NONE. */
UsTerm us_inode_list_names (UsTerm id, UsTerm fields);

/* Returns: (transfer full): the path of @name, a {FolderId, Name}, as of now; US_NONE if a folder
 * on the way is gone. @action: (nullable): to read through */
UsTerm us_inode_name_to_path (UsWorld *world, UsAction *action, UsTerm name);

/* Returns: (transfer full): the path of @name in the folder at the path @folder. */
UsTerm us_disk_join (UsTerm folder, UsTerm name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsInode, us_inode_clear)
