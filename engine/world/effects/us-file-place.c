#include "us-file-place.h"

#include "us-compare.h"
#include "us-shared.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* As on Linux. */
#define MAX_LINKS 40

UsTable *
us_folder_get_names (UsWorld *world, UsTerm id)
{
  return us_shared_get (world, US_ATOM ("folder"), id);
}

static UsTable *
get_names (const UsInode *folder)
{
  return us_folder_get_names (us_action_get_world (folder->action), folder->id);
}

static gboolean
is_named (UsTerm name, const char *text)
{
  return us_binary_size (name) == strlen (text)
         && memcmp (us_binary_data (name), text, strlen (text)) == 0;
}

static gboolean
is_absolute (UsTerm path)
{
  return us_binary_size (path) > 0 && us_binary_data (path)[0] == '/';
}

gboolean
us_is_path (UsTerm term)
{
  return us_is_binary (term) && memchr (us_binary_data (term), 0, us_binary_size (term)) == NULL;
}

/* The working folder */

static UsCell *
get_working_cell (UsAction *action)
{
  return us_table_cell (us_shared_get_on_node (action, US_ATOM ("working_folder")), US_ATOM ("id"));
}

int
us_inode_open_working_folder (UsInode *self, UsAction *action)
{
  UsTerm id = us_action_read (action, get_working_cell (action));
  int failure;

  if (id == US_NONE)
    {
      failure = us_real_disk_ask (action, US_ATOM ("current_dir"), US_NONE, &id);
      if (failure != 0 || !us_is_path (id) || !is_absolute (id))
        return failure != 0 ? failure : EIO;
    }
  return us_inode_open (self, action, id);
}

void
us_inode_make_working_folder (const UsInode *self)
{
  us_action_write (self->action, get_working_cell (self->action), us_term_ref (self->id));
}

/* Following a path */

/* A saved session that was never asked for a name may still hold the listing of its folder. */
static gboolean
is_unlisted (const UsFilePlace *self)
{
  UsTerm names;

  return us_real_disk_ask (self->folder.action, US_ATOM ("list_dir"), self->folder.id, &names) == 0
         && !us_list_contains (names, self->name);
}

/* Sets the file of a place whose folder and name are set. */
static int
look_up (UsFilePlace *self, gboolean is_last)
{
  UsInode *folder = &self->folder;
  UsTerm names = us_inode_get (folder, US_INODE_NAMES);
  g_auto (UsTerm) id = US_NONE;
  int failure;

  us_inode_clear (&self->file);
  if (!us_inode_is_folder (folder))
    return ENOTDIR;
  if (!us_inode_allows (folder, X_OK))
    return EACCES;
  if (us_binary_size (self->name) > NAME_MAX)
    return ENAMETOOLONG;
  if (is_named (self->name, "."))
    return us_inode_open (&self->file, folder->action, folder->id);
  if (names == US_NIL)
    return ENOENT;
  if (is_named (self->name, ".."))
    return us_inode_open (&self->file, folder->action, us_tuple_get (us_head (names), 0));

  id =
      us_term_ref (us_action_read (folder->action, us_table_cell (get_names (folder), self->name)));
  if (id == US_NONE && us_is_binary (folder->id))
    id = us_disk_join (folder->id, self->name);
  if (id == US_NONE || id == US_ATOM ("deleted"))
    return 0;
  failure = us_inode_open (&self->file, folder->action, id);
  if (failure == US_DISK_NOT_HELD && ((is_last && self->overwrites) || is_unlisted (self)))
    return 0;
  return failure != ENOENT ? failure : 0;
}

static int walk (UsFilePlace *self, UsTerm path, UsLinkRule rule, guint *n_links);

static int
follow_link (UsFilePlace *self, UsLinkRule rule, guint *n_links)
{
  g_auto (UsTerm) target = US_NONE;
  gboolean overwrites = self->overwrites;
  int failure = ++*n_links > MAX_LINKS ? ELOOP : us_inode_read (&self->file, 0, PATH_MAX, &target);

  if (failure != 0)
    return failure;
  if (!us_is_path (target))
    return EIO;

  /* The target's last name need not be the path's. */
  self->overwrites = FALSE;
  failure = walk (self, target, rule == US_LINK_FOLLOW_IF_SLASH ? US_LINK_FOLLOW : rule, n_links);
  self->overwrites = overwrites;
  return failure;
}

static gboolean
follows (UsLinkRule rule, gboolean has_slash)
{
  return rule == US_LINK_FOLLOW
         || rule == (has_slash ? US_LINK_FOLLOW_IF_SLASH : US_LINK_FOLLOW_UNLESS_SLASH);
}

static gsize
skip_slashes (UsTerm path, gsize offset)
{
  while (offset < us_binary_size (path) && us_binary_data (path)[offset] == '/')
    offset++;
  return offset;
}

static int
start_at_root (UsFilePlace *self)
{
  g_auto (UsTerm) root = us_binary_new ("/", 1);
  int failure = us_inode_open (&self->folder, self->folder.action, root);

  us_term_clear (&self->name);
  us_inode_copy (&self->file, &self->folder);
  return failure;
}

/* A relative @path starts at the folder of the place. */
static int
walk (UsFilePlace *self, UsTerm path, UsLinkRule rule, guint *n_links)
{
  const guint8 *text = us_binary_data (path);
  gsize size = us_binary_size (path);
  int failure = size == 0 ? ENOENT : is_absolute (path) ? start_at_root (self) : 0;

  for (gsize start = skip_slashes (path, 0); failure == 0 && start < size;)
    {
      const guint8 *slash = memchr (text + start, '/', size - start);
      gsize end = slash != NULL ? (gsize)(slash - text) : size;

      us_term_replace (&self->name, us_binary_slice (path, start, end - start));
      start = skip_slashes (path, end);
      self->has_slash = FALSE;
      failure = look_up (self, slash == NULL);
      if (failure == 0 && self->file.id != US_NONE && S_ISLNK (us_inode_get_mode (&self->file))
          && (start < size || follows (rule, slash != NULL)))
        failure = follow_link (self, start < size ? US_LINK_FOLLOW : rule, n_links);
      self->has_slash |= slash != NULL;
      if (failure != 0 || start == size)
        break;
      if (self->file.id == US_NONE)
        return ENOENT;
      us_inode_copy (&self->folder, &self->file);
    }
  return failure;
}

int
us_file_place_find (UsFilePlace *self, UsAction *action, UsTerm path, UsLinkRule rule)
{
  guint n_links = 0;
  int failure = 0;

  self->folder.action = self->file.action = action;
  if (us_binary_size (path) >= PATH_MAX)
    return ENAMETOOLONG;
  if (!is_absolute (path))
    failure = us_inode_open_working_folder (&self->folder, action);
  if (failure == 0 && (failure = walk (self, path, rule, &n_links)) == 0
      && self->file.id != US_NONE)
    us_inode_await_write (&self->file, !self->is_direct);
  return failure;
}

void
us_file_place_clear (UsFilePlace *self)
{
  us_inode_clear (&self->folder);
  us_inode_clear (&self->file);
  us_term_clear (&self->name);
}

int
us_inode_find (UsInode *self, UsAction *action, UsTerm path, UsLinkRule rule)
{
  g_auto (UsFilePlace) place = { 0 };
  int failure = us_file_place_find (&place, action, path, rule);

  if (failure != 0 || place.file.id == US_NONE)
    return failure != 0 ? failure : ENOENT;
  us_inode_copy (self, &place.file);
  return place.has_slash && !us_inode_is_folder (self) ? ENOTDIR : 0;
}

/* Changing a name */

gboolean
us_file_place_is_ordinary (const UsFilePlace *self)
{
  return self->name != US_NONE && !is_named (self->name, ".") && !is_named (self->name, "..");
}

int
us_file_place_check_change (const UsFilePlace *self)
{
  if (!us_inode_allows (&self->folder, W_OK))
    return EACCES;
  if (self->file.id != US_NONE && (us_inode_get_mode (&self->folder) & S_ISVTX)
      && !us_inode_is_own (&self->folder) && !us_inode_is_own (&self->file))
    return EPERM;
  return 0;
}

static UsTerm
describe_name (const UsFilePlace *self)
{
  return US_TUPLE (us_term_ref (self->folder.id), us_term_ref (self->name));
}

/* @names, @entry: (transfer full) */
static void
set_names (UsFilePlace *self, UsInode *file, UsTerm names, int more_links, UsTerm entry)
{
  us_inode_set (file, US_INODE_NAMES, names);
  us_inode_set (file, US_INODE_LINKS,
                us_small (us_small_value (us_inode_get (file, US_INODE_LINKS)) + more_links));
  us_inode_store (file);
  us_action_write (file->action, us_table_cell (get_names (&self->folder), self->name), entry);
}

void
us_file_place_link (UsFilePlace *self, UsInode *file)
{
  set_names (self, file,
             us_cons (describe_name (self), us_term_ref (us_inode_get (file, US_INODE_NAMES))), 1,
             us_term_ref (file->id));
}

void
us_file_place_unlink (UsFilePlace *self)
{
  g_auto (UsListBuilder) others = { 0 };
  g_auto (UsTerm) own = describe_name (self);

  US_FOR_EACH (name, us_inode_get (&self->file, US_INODE_NAMES))
    if (!us_equal (name, own))
      us_list_builder_add (&others, us_term_ref (name));

  /* In a folder of the run's own, no real file has to be hidden. */
  set_names (self, &self->file, us_list_builder_end (&others, US_NIL), -1,
             us_is_binary (self->folder.id) ? US_ATOM ("deleted") : US_NONE);
}

int
us_inode_list (const UsInode *folder, UsTerm *names)
{
  g_auto (UsListBuilder) list = { 0 };
  UsTable *changed = get_names (folder);
  UsTerm real = US_NIL;
  int failure = us_is_binary (folder->id)
                    ? us_real_disk_ask (folder->action, US_ATOM ("list_dir"), folder->id, &real)
                    : 0;

  if (failure != 0)
    return failure;
  us_action_read_table (folder->action, changed);
  US_FOR_EACH (name, real)
    if (us_is_binary (name) && us_table_peek (changed, name) == US_NONE)
      us_list_builder_add (&list, us_term_ref (name));
  US_TABLE_FOREACH (cell, changed)
    if (cell->value != US_ATOM ("deleted"))
      us_list_builder_add (&list, us_term_ref (cell->key));
  *names = us_list_builder_end (&list, US_NIL);
  return 0;
}
