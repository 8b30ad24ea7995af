/* The calls that make, move and remove names. Their checks come in the order of Linux's, and a few
 * errors are then renamed as the BEAM does. */
#include "us-compare.h"
#include "us-disk.h"
#include "us-file-place.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

/* Finds the place for a new name. */
static int
find_vacancy (UsFilePlace *place, UsAction *action, UsTerm path, gboolean is_folder)
{
  int failure = us_file_place_find (place, action, path, US_LINK_KEEP);

  if (failure != 0)
    return failure;
  if (place->file.id != US_NONE)
    return EEXIST;
  return place->has_slash && !is_folder ? ENOENT : us_file_place_check_change (place);
}

static int
make_dir (UsAction *action, const UsTerm *args)
{
  g_auto (UsFilePlace) place = { 0 };
  int failure = find_vacancy (&place, action, args[0], TRUE);

  if (failure != 0)
    return failure;
  us_inode_create (&place.file, action, &place.folder, S_IFDIR | ACCESSPERMS);
  us_file_place_link (&place, &place.file);
  return 0;
}

static int
make_symlink (UsAction *action, const UsTerm *args)
{
  g_auto (UsFilePlace) place = { 0 };
  int failure;

  if (us_binary_size (args[0]) == 0 || us_binary_size (args[0]) >= PATH_MAX)
    return us_binary_size (args[0]) == 0 ? ENOENT : ENAMETOOLONG;
  if ((failure = find_vacancy (&place, action, args[1], FALSE)) != 0)
    return failure;
  us_inode_create (&place.file, action, &place.folder, S_IFLNK | ACCESSPERMS);
  us_inode_set (&place.file, US_INODE_CONTENT,
                us_file_content_write (us_inode_get (&place.file, US_INODE_CONTENT), 0, args[0]));
  us_file_place_link (&place, &place.file);
  return 0;
}

static gboolean
share_device (const UsInode *a, const UsInode *b)
{
  return us_equal (us_inode_get (a, US_INODE_DEVICE), us_inode_get (b, US_INODE_DEVICE));
}

static int
make_link (UsAction *action, const UsTerm *args)
{
  g_auto (UsFilePlace) place = { 0 };
  g_auto (UsInode) file = { 0 };
  int failure;

  if ((failure = us_inode_find (&file, action, args[0], US_LINK_FOLLOW_IF_SLASH)) != 0
      || (failure = find_vacancy (&place, action, args[1], FALSE)) != 0)
    return failure;
  if (us_inode_is_folder (&file))
    return EPERM;
  us_file_place_link (&place, &file);
  return 0;
}

static int
delete_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsFilePlace) place = { 0 };
  int failure = us_file_place_find (&place, action, args[0], US_LINK_KEEP);

  if (failure != 0 || place.file.id == US_NONE)
    return failure != 0 ? failure : ENOENT;
  if (place.has_slash || !us_file_place_is_ordinary (&place))
    return us_inode_is_folder (&place.file) ? EPERM : ENOTDIR;
  if ((failure = us_file_place_check_change (&place)) != 0)
    return failure;
  if (us_inode_is_folder (&place.file))
    return EPERM;
  us_file_place_unlink (&place);
  return 0;
}

static int
check_empty (const UsInode *folder)
{
  g_auto (UsTerm) names = US_NONE;
  int failure = us_inode_list (folder, &names);

  return failure == 0 && names != US_NIL ? EEXIST : failure;
}

static int
del_dir (UsAction *action, const UsTerm *args)
{
  g_auto (UsFilePlace) place = { 0 };
  int failure = us_file_place_find (&place, action, args[0], US_LINK_KEEP);

  if (failure != 0 || place.file.id == US_NONE)
    return failure != 0 ? failure : ENOENT;
  if (!us_file_place_is_ordinary (&place))
    return place.name == US_NONE ? EBUSY : us_binary_size (place.name) == 1 ? EINVAL : EEXIST;
  if ((failure = us_file_place_check_change (&place)) != 0)
    return failure;
  if ((failure = us_inode_is_folder (&place.file) ? check_empty (&place.file) : ENOTDIR) == 0)
    us_file_place_unlink (&place);
  return failure;
}

/* Whether @folder is @outer, or lies in it. */
static gboolean
is_inside (const UsInode *folder, const UsInode *outer)
{
  UsTable *inodes = us_inodes_get (us_action_get_world (folder->action));
  g_auto (UsTerm) id = us_term_ref (folder->id);

  while (!us_equal (id, outer->id))
    {
      g_auto (UsTerm) names =
          us_inode_list_names (id, us_action_read (folder->action, us_table_cell (inodes, id)));

      if (names == US_NIL || us_equal (id, us_tuple_get (us_head (names), 0)))
        return FALSE;
      us_term_replace (&id, us_term_ref (us_tuple_get (us_head (names), 0)));
    }
  return TRUE;
}

static int
check_move (const UsFilePlace *from, const UsFilePlace *to)
{
  if (!share_device (&from->folder, &to->folder))
    return EXDEV;
  if (!us_file_place_is_ordinary (from) || !us_file_place_is_ordinary (to))
    return from->name == US_NONE ? EINVAL : EBUSY;
  if (from->file.id == US_NONE)
    return ENOENT;
  if (!us_inode_is_folder (&from->file) && (from->has_slash || to->has_slash))
    return ENOTDIR;
  if (us_inode_is_folder (&from->file) && is_inside (&to->folder, &from->file))
    return EINVAL;
  if (to->file.id != US_NONE && us_inode_is_folder (&to->file)
      && is_inside (&from->folder, &to->file))
    return EEXIST;
  return 0;
}

static int
check_replacement (const UsFilePlace *from, const UsFilePlace *to)
{
  gboolean is_folder = us_inode_is_folder (&from->file);
  int failure;

  if ((failure = us_file_place_check_change (from)) != 0
      || (failure = us_file_place_check_change (to)) != 0)
    return failure;
  if (to->file.id != US_NONE && us_inode_is_folder (&to->file) != is_folder)
    return is_folder ? ENOTDIR : EISDIR;
  if (is_folder && !us_equal (from->folder.id, to->folder.id)
      && !us_inode_allows (&from->file, W_OK))
    return EACCES;
  return is_folder && to->file.id != US_NONE ? check_empty (&to->file) : 0;
}

static int
rename_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsFilePlace) from = { 0 };
  g_auto (UsFilePlace) to = { .overwrites = TRUE };
  int failure;

  if ((failure = us_file_place_find (&from, action, args[0], US_LINK_KEEP)) != 0
      || (failure = us_file_place_find (&to, action, args[1], US_LINK_KEEP)) != 0
      || (failure = check_move (&from, &to)) != 0)
    return failure;
  if (to.file.id != US_NONE && us_equal (from.file.id, to.file.id))
    return 0;
  if ((failure = check_replacement (&from, &to)) != 0)
    return failure;
  if (to.file.id != US_NONE)
    us_file_place_unlink (&to);
  us_file_place_unlink (&from);
  us_file_place_link (&to, &from.file);
  return 0;
}

static int
set_cwd (UsAction *action, const UsTerm *args)
{
  g_auto (UsInode) folder = { 0 };
  int failure = us_inode_find (&folder, action, args[0], US_LINK_FOLLOW);

  if (failure != 0)
    return failure;
  if (!us_inode_is_folder (&folder))
    return ENOTDIR;
  if (!us_inode_allows (&folder, X_OK))
    return EACCES;
  us_inode_make_working_folder (&folder);
  return 0;
}

/* A call whose arguments are all paths, and whose result is ok. */
typedef struct
{
  UsEffect effect;
  int (*change) (UsAction *action, const UsTerm *args);
} Change;

static UsTerm
make_change (UsAction *action, const UsTerm *args)
{
  const UsBif *bif = us_action_get_bif (action);
  int failure;

  if (!us_is_path (args[0]) || !us_is_path (args[bif->arity - 1]))
    return US_TUPLE (US_ATOM ("error"), US_ATOM ("badarg"));
  failure = ((const Change *)bif->effect)->change (action, args);
  return failure != 0 ? us_disk_fail (action, failure, args[bif->arity - 1]) : US_ATOM ("ok");
}

#define CHANGE(func) (&(const Change){ { US_KIND_FILE_WRITE, make_change }, func })

static const UsBif bifs[] = {
  { "unsend_file", "make_dir", 1, NULL, CHANGE (make_dir) },
  { "unsend_file", "make_symlink", 2, NULL, CHANGE (make_symlink) },
  { "unsend_file", "make_link", 2, NULL, CHANGE (make_link) },
  { "unsend_file", "delete", 1, NULL, CHANGE (delete_file) },
  { "unsend_file", "del_dir", 1, NULL, CHANGE (del_dir) },
  { "unsend_file", "rename", 2, NULL, CHANGE (rename_file) },
  { "unsend_file", "set_cwd", 1, NULL, CHANGE (set_cwd) },
};

void
us_disk_names_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
