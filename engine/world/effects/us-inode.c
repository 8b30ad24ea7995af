/* The table {unsynced_files, Node} has Id: true for each file that the node has written and may not
 * have synced. */
#include "us-inode.h"

#include "us-nodes.h"
#include "us-shared.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define FOLDER_SIZE 4096
#define FILE_INFO_SIZE 14

/* Above the numbers of real files. */
#define FIRST_NUMBER (G_GINT64_CONSTANT (1) << 60)
#define POSITION_BITS 28

enum
{
  USER_UID,
  USER_GID,
  USER_GROUPS,
  USER_UMASK,
  N_USER_FIELDS
};

UsTable *
us_inodes_get (UsWorld *world)
{
  return us_world_get_table (world, US_ATOM ("files"));
}

static UsCell *
get_cell (const UsInode *self)
{
  return us_table_cell (us_inodes_get (us_action_get_world (self->action)), self->id);
}

static UsTerm
get_now (const UsInode *self)
{
  return US_TUPLE (us_small (us_world_get_time (us_action_get_world (self->action))));
}

/* Names */

UsTerm
us_disk_join (UsTerm folder, UsTerm name)
{
  g_auto (UsBitsBuilder) path = { 0 };

  if (us_binary_size (folder) > 1)
    us_bits_builder_add_bytes (&path, us_binary_data (folder), us_binary_size (folder));
  us_bits_builder_add_bytes (&path, "/", 1);
  us_bits_builder_add_bytes (&path, us_binary_data (name), us_binary_size (name));
  return us_bits_builder_end (&path);
}

UsTerm
us_inode_list_names (UsTerm id, UsTerm fields)
{
  const guint8 *path, *slash;
  gsize length;

  if (fields != US_NONE)
    return us_term_ref (us_tuple_get (fields, US_INODE_NAMES));
  if (!us_is_binary (id))
    return US_NIL;
  path = us_binary_data (id);
  slash = memrchr (path, '/', us_binary_size (id));
  length = slash - path;
  return US_LIST (US_TUPLE (us_binary_slice (id, 0, MAX (length, 1)),
                            us_binary_slice (id, length + 1, us_binary_size (id) - length - 1)));
}

static gboolean
is_root (UsTerm id)
{
  return us_is_binary (id) && us_binary_size (id) == 1;
}

UsTerm
us_inode_name_to_path (UsWorld *world, UsAction *action, UsTerm name)
{
  g_auto (UsTerm) parts = US_LIST (us_term_ref (us_tuple_get (name, 1)));
  UsTerm path = us_term_ref (us_tuple_get (name, 0));

  while (!is_root (path))
    {
      UsTerm fields = action != NULL
                          ? us_action_read (action, us_table_cell (us_inodes_get (world), path))
                          : us_table_peek (us_inodes_get (world), path);
      g_auto (UsTerm) names = us_inode_list_names (path, fields);

      us_term_clear (&path);
      if (names == US_NIL)
        return US_NONE;
      parts = us_cons (us_term_ref (us_tuple_get (us_head (names), 1)), parts);
      path = us_term_ref (us_tuple_get (us_head (names), 0));
    }
  US_FOR_EACH (part, parts)
    us_term_replace (&path, us_disk_join (path, part));
  return path;
}

/* Permissions */

/* Returns: (transfer none) */
static UsTerm
get_user (const UsInode *self, guint field)
{
  UsTerm user;

  if (us_real_disk_ask (self->action, US_ATOM ("user"), US_NONE, &user) != 0
      || !us_is_tuple_of (user, N_USER_FIELDS)
      || us_is_small (us_tuple_get (user, field)) == (field == USER_GROUPS))
    return US_SMALL (0);
  return us_tuple_get (user, field);
}

/* A build writes beside the sources, whoever owns those. */
static gboolean
is_superuser (const UsInode *self)
{
  return us_action_is_outside (self->action) || get_user (self, USER_UID) == US_SMALL (0);
}

static gboolean
is_in_group (const UsInode *self, UsTerm gid)
{
  return gid == get_user (self, USER_GID) || us_list_contains (get_user (self, USER_GROUPS), gid);
}

gboolean
us_inode_allows (const UsInode *self, int access)
{
  mode_t mode = us_inode_get_mode (self);

  if ((mode & mode >> 3 & mode >> 6 & access) == (mode_t)access || is_superuser (self))
    return TRUE;
  if (us_inode_is_own (self))
    mode >>= 6;
  else if (is_in_group (self, us_inode_get (self, US_INODE_GID)))
    mode >>= 3;
  return (mode & access) == (mode_t)access;
}

gboolean
us_inode_is_own (const UsInode *self)
{
  return is_superuser (self) || get_user (self, USER_UID) == us_inode_get (self, US_INODE_UID);
}

gboolean
us_inode_may_go_to (const UsInode *self, UsTerm uid, UsTerm gid)
{
  return is_superuser (self)
         || (us_inode_is_own (self) && uid == us_inode_get (self, US_INODE_UID)
             && (gid == us_inode_get (self, US_INODE_GID) || is_in_group (self, gid)));
}

/* Opening and making */

static gboolean
is_file_info (UsTerm info)
{
  if (!us_is_tuple_of (info, FILE_INFO_SIZE)
      || !us_is_small_in (us_tuple_get (info, 1), 0, US_SMALL_MAX))
    return FALSE;
  for (guint i = 4; i < FILE_INFO_SIZE; i++)
    if (!us_is_integer (us_tuple_get (info, i)))
      return FALSE;
  return us_is_small (us_tuple_get (info, 7)) && us_is_small (us_tuple_get (info, 8));
}

static int
read_real_fields (UsInode *self)
{
  UsTerm info;
  int failure = us_real_disk_ask (self->action, US_ATOM ("entry"), self->id, &info);

  if (failure != 0 || !is_file_info (info))
    return failure != 0 ? failure : EIO;

#define FIELD(index) us_term_ref (us_tuple_get (info, index))
  self->fields = US_TUPLE (FIELD (7), FIELD (12), FIELD (13), FIELD (8), FIELD (9), FIELD (10),
                           FIELD (11), FIELD (4), FIELD (5), FIELD (6),
                           us_file_content_new (us_small_value (us_tuple_get (info, 1))), US_NIL,
                           us_inode_list_names (self->id, US_NONE), US_NIL);
#undef FIELD
  return 0;
}

int
us_inode_open (UsInode *self, UsAction *action, UsTerm id)
{
  UsInode opened = { action, us_term_ref (id) };
  int failure = 0;

  opened.fields = us_term_ref (us_action_read (action, get_cell (&opened)));
  if (opened.fields == US_NONE)
    failure = us_is_binary (id) ? read_real_fields (&opened) : ENOENT;
  if (failure != 0)
    us_inode_clear (&opened);
  us_inode_clear (self);
  *self = opened;
  return failure;
}

void
us_inode_create (UsInode *self, UsAction *action, const UsInode *folder, mode_t mode)
{
  UsTerm id = us_action_make_ref (action);
  gint64 number = FIRST_NUMBER | (gint64)us_action_get_process (action)->number << POSITION_BITS
                  | (gint64)(us_reference (id)->serial % (1 << POSITION_BITS));
  gboolean inherits = folder != NULL && (us_inode_get_mode (folder) & S_ISGID) != 0;
  g_auto (UsTerm) empty = us_file_content_new (0);

  us_inode_clear (self);
  *self = (UsInode){ action, id };
  if (!S_ISLNK (mode))
    mode &= ~(us_small_value (get_user (self, USER_UMASK)) & ACCESSPERMS);
  self->fields = US_TUPLE (
      us_small (mode | (inherits && S_ISDIR (mode) ? S_ISGID : 0)), get_user (self, USER_UID),
      inherits ? us_term_ref (us_inode_get (folder, US_INODE_GID)) : get_user (self, USER_GID),
      us_small (S_ISDIR (mode) ? 1 : 0),
      folder != NULL ? us_term_ref (us_inode_get (folder, US_INODE_DEVICE)) : US_SMALL (0),
      US_SMALL (0), us_small (number), get_now (self), get_now (self), get_now (self),
      us_file_content_resize (empty, S_ISDIR (mode) ? FOLDER_SIZE : 0), US_NIL, US_NIL, US_NIL);
}

void
us_inode_copy (UsInode *self, const UsInode *other)
{
  UsInode copy = { other->action, us_term_ref (other->id), us_term_ref (other->fields) };

  us_inode_clear (self);
  *self = copy;
}

void
us_inode_clear (UsInode *self)
{
  us_term_clear (&self->id);
  us_term_clear (&self->fields);
}

/* Changing */

void
us_inode_set (UsInode *self, UsInodeField field, UsTerm value)
{
  us_term_replace (&self->fields, us_tuple_with (self->fields, field, value));
  us_term_unref (value);
}

void
us_inode_store (UsInode *self)
{
  us_inode_set (self, US_INODE_CTIME, get_now (self));
  us_action_write (self->action, get_cell (self), us_term_ref (self->fields));
}

static UsTable *
get_unsynced (UsAction *action, UsTerm node)
{
  return us_shared_get (us_action_get_world (action), US_ATOM ("unsynced_files"), node);
}

static gboolean
is_unsynced_by (const UsInode *self, UsTerm node, UsTerm life)
{
  UsTerm synced = us_inode_get (self, US_INODE_SYNCED);

  return synced != US_NIL && us_tuple_get (synced, 0) == node && us_tuple_get (synced, 1) == life;
}

/* What another node or life wrote counts as synced: that one may have stopped in good order. */
void
us_inode_change (UsInode *self, UsTerm content)
{
  const UsNode *node = us_action_get_process (self->action)->node;
  UsTerm life = us_node_get_field (node, US_LIFE_COUNT, US_SMALL (0));

  if (!is_unsynced_by (self, node->name, life))
    {
      us_inode_set (
          self, US_INODE_SYNCED,
          US_TUPLE (node->name, life, us_term_ref (us_inode_get (self, US_INODE_CONTENT))));
      us_action_write (self->action,
                       us_table_cell (get_unsynced (self->action, node->name), self->id), US_TRUE);
    }
  us_inode_set (self, US_INODE_CONTENT, content);
  us_inode_set (self, US_INODE_MTIME, get_now (self));
  us_inode_store (self);
}

void
us_inode_sync (UsInode *self)
{
  if (us_inode_get (self, US_INODE_SYNCED) == US_NIL)
    return;
  us_inode_set (self, US_INODE_SYNCED, US_NIL);
  us_action_write (self->action, get_cell (self), us_term_ref (self->fields));
}

void
us_inode_await_write (UsInode *self, gboolean is_queued)
{
  UsTerm coming = us_inode_get (self, US_INODE_COMING);
  UsTerm writer = coming != US_NIL ? us_tuple_get (coming, 0) : US_NONE;

  if (writer == US_NONE
      || (!(is_queued && us_pid_node (writer) == us_action_get_process (self->action)->node->name)
          && us_action_find_alive (self->action, writer) != NULL))
    return;
  us_inode_set (
      self, US_INODE_CONTENT,
      us_file_content_write (us_inode_get (self, US_INODE_CONTENT), 0, us_tuple_get (coming, 1)));
  us_inode_set (self, US_INODE_COMING, US_NIL);
  us_inode_store (self);
}

void
us_inodes_lose_unsynced (UsAction *action, UsTerm node, UsTerm life)
{
  UsTable *unsynced = get_unsynced (action, node);

  us_action_read_table (action, unsynced);
  US_TABLE_FOREACH (cell, unsynced)
    {
      g_auto (UsInode) file = { 0 };

      if (us_inode_open (&file, action, cell->key) != 0 || !is_unsynced_by (&file, node, life))
        continue;
      us_inode_set (&file, US_INODE_CONTENT,
                    us_term_ref (us_tuple_get (us_inode_get (&file, US_INODE_SYNCED), 2)));
      us_inode_set (&file, US_INODE_COMING, US_NIL);
      us_inode_sync (&file);
    }
}

/* Reading */

/* The size that the system gives for a file in /proc says nothing of its bytes. */
int
us_inode_read (UsInode *self, gint64 offset, gint64 size, UsTerm *bytes)
{
  gboolean is_unchanged = us_is_binary (self->id) && get_cell (self)->value == US_NONE;
  UsTerm real = US_NONE;
  int failure;

  if (is_unchanged
      || offset < us_file_content_get_real_size (us_inode_get (self, US_INODE_CONTENT)))
    {
      failure = us_real_disk_ask (self->action,
                                  S_ISLNK (us_inode_get_mode (self)) ? US_ATOM ("read_link")
                                                                     : US_ATOM ("read_file"),
                                  self->id, &real);
      if (failure != 0 || !us_is_binary (real))
        return failure != 0 ? failure : EIO;
    }
  if (is_unchanged && (gint64)us_binary_size (real) != us_inode_get_size (self))
    us_inode_set (self, US_INODE_CONTENT, us_file_content_new ((gint64)us_binary_size (real)));

  size = CLAMP (us_inode_get_size (self) - offset, 0, size);
  if ((gsize)size > US_MAX_BITS / 8)
    return ENOMEM;
  if (!is_unchanged && !us_action_allows (self->action, size))
    return US_DISK_PAUSED;
  *bytes = us_file_content_read (us_inode_get (self, US_INODE_CONTENT), real, offset, size);
  return *bytes != US_NONE ? 0 : ENOMEM;
}
