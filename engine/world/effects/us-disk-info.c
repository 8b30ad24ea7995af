/* The calls that look at a name, a folder or a link, and the one that sets a file's attributes. */
#include "us-disk.h"
#include "us-file-handle.h"
#include "us-file-place.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#define SETTABLE_MODES (S_ISUID | S_ISGID | ACCESSPERMS)

static UsTerm
describe_access (const UsInode *file)
{
  if (us_inode_allows (file, R_OK))
    return us_inode_allows (file, W_OK) ? US_ATOM ("read_write") : US_ATOM ("read");
  return us_inode_allows (file, W_OK) ? US_ATOM ("write") : US_ATOM ("none");
}

/* The clock does not show quite the same when a run is made again. So the times of a changed file
 * are left to an input event, which keeps them. */
static UsTerm
describe (const UsInode *file, UsTerm access)
{
  gboolean is_changed = us_is_tuple (us_inode_get (file, US_INODE_CTIME));
  UsTerm info;

#define FIELD(name) us_term_ref (us_inode_get (file, US_INODE_##name))
#define TIME(name) (is_changed ? US_ATOM ("undefined") : FIELD (name))
  info = US_TUPLE (US_ATOM ("file_info"), us_small (us_inode_get_size (file)),
                   us_disk_describe_type (us_inode_get_mode (file)), access, TIME (ATIME),
                   TIME (MTIME), TIME (CTIME), FIELD (MODE), FIELD (LINKS), FIELD (DEVICE),
                   FIELD (MINOR_DEVICE), FIELD (NUMBER), FIELD (UID), FIELD (GID));
#undef TIME
#undef FIELD
  return is_changed ? US_TUPLE (US_ATOM ("ok"), info, us_term_ref (file->id))
                    : US_TUPLE (US_ATOM ("ok"), info);
}

static UsTerm
read_times (UsAction *action, const UsTerm *args)
{
  UsTerm fields = us_table_peek (us_inodes_get (us_action_get_world (action)), args[0]);

  if (fields == US_NONE)
    return us_action_badarg (action);
  return us_list_from_array (3, us_tuple_items (fields) + US_INODE_ATIME);
}

static UsTerm
read_handle_info (UsAction *action, const UsTerm *args)
{
  g_auto (UsFileHandle) handle = { 0 };
  int failure = us_file_handle_find (&handle, action, args[0]);

  return failure != 0 ? us_file_handle_fail (&handle, failure)
                      : describe (&handle.file, describe_access (&handle.file));
}

static UsTerm
get_cwd (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) dot = us_binary_new (".", 1);
  g_auto (UsInode) folder = { 0 };
  int failure = us_inode_open_working_folder (&folder, action);
  UsTerm path = US_NONE;

  if (failure == 0 && us_inode_get (&folder, US_INODE_NAMES) != US_NIL)
    path = us_inode_name_to_path (us_action_get_world (action), action,
                                  us_head (us_inode_get (&folder, US_INODE_NAMES)));

  /* A saved session knows where it ran, even if it holds nothing else of that folder. */
  if (failure == US_DISK_NOT_HELD
      && us_real_disk_ask (action, US_ATOM ("current_dir"), US_NONE, &path) == 0)
    us_term_ref (path);
  return path != US_NONE ? US_TUPLE (US_ATOM ("ok"), path)
                         : us_disk_fail (action, failure != 0 ? failure : ENOENT, dot);
}

/* Calls on a path. Each sets @result, or fails. */

/* The access of a link is that of its target. */
static int
read_info (UsInode *file, const UsTerm *args, UsTerm *result)
{
  g_auto (UsInode) target = { 0 };
  int failure = 0;

  if (S_ISLNK (us_inode_get_mode (file)))
    failure = us_inode_find (&target, file->action, args[0], US_LINK_FOLLOW);
  else
    us_inode_copy (&target, file);
  if (failure < 0)
    return failure;
  *result = describe (file, failure == 0 ? describe_access (&target) : US_ATOM ("none"));
  return 0;
}

static int
list_dir (UsInode *file, const UsTerm *args, UsTerm *result)
{
  UsTerm names;
  int failure;

  if (!us_inode_is_folder (file))
    return ENOTDIR;
  if ((failure = us_inode_allows (file, R_OK) ? us_inode_list (file, &names) : EACCES) == 0)
    *result = US_TUPLE (US_ATOM ("ok"), names);
  return failure;
}

static int
read_link (UsInode *file, const UsTerm *args, UsTerm *result)
{
  UsTerm target;
  int failure =
      S_ISLNK (us_inode_get_mode (file)) ? us_inode_read (file, 0, PATH_MAX, &target) : EINVAL;

  if (failure == 0)
    *result = US_TUPLE (US_ATOM ("ok"), target);
  return failure;
}

/* Returns: (transfer none) */
static UsTerm
choose_owner (const UsInode *file, UsInodeField field, UsTerm given)
{
  return us_is_small_in (given, 0, G_MAXINT32) ? given : us_inode_get (file, field);
}

/* The arguments are the path, the uid, the gid, the mode, and the two times. */
static int
write_info (UsInode *file, const UsTerm *args, UsTerm *result)
{
  UsTerm uid = us_term_ref (choose_owner (file, US_INODE_UID, args[1]));
  UsTerm gid = us_term_ref (choose_owner (file, US_INODE_GID, args[2]));

  if (!us_is_small (args[4]) || !us_is_small (args[5]))
    return EINVAL;
  if (!us_inode_may_go_to (file, uid, gid))
    return EPERM;
  us_inode_set (file, US_INODE_UID, uid);
  us_inode_set (file, US_INODE_GID, gid);
  if (us_is_small (args[3]))
    us_inode_set (file, US_INODE_MODE,
                  us_small ((us_inode_get_mode (file) & S_IFMT)
                            | (us_small_value (args[3]) & SETTABLE_MODES)));
  us_inode_set (file, US_INODE_ATIME, args[4]);
  us_inode_set (file, US_INODE_MTIME, args[5]);
  us_inode_store (file);
  *result = US_ATOM ("ok");
  return 0;
}

typedef struct
{
  UsEffect effect;
  UsLinkRule rule;
  int (*use) (UsInode *file, const UsTerm *args, UsTerm *result);
} PathCall;

static UsTerm
call_on_path (UsAction *action, const UsTerm *args)
{
  const PathCall *call = us_action_get_bif (action)->effect;
  g_auto (UsInode) file = { 0 };
  UsTerm result;
  int failure;

  if (!us_is_path (args[0]))
    return US_TUPLE (US_ATOM ("error"), US_ATOM ("badarg"));
  if ((failure = us_inode_find (&file, action, args[0], call->rule)) != 0
      || (failure = call->use (&file, args, &result)) != 0)
    return us_disk_fail (action, failure, args[0]);
  return result;
}

#define ON_PATH(kind, rule, func)                                                                  \
  (&(const PathCall){ { US_KIND_FILE_##kind, call_on_path }, US_LINK_##rule, func })

static const UsBif bifs[] = {
  { "unsend_file", "read_file_info", 1, NULL, ON_PATH (READ, FOLLOW, read_info) },
  { "unsend_file", "read_link_info", 1, NULL, ON_PATH (READ, FOLLOW_IF_SLASH, read_info) },
  { "unsend_file", "list_dir", 1, NULL, ON_PATH (READ, FOLLOW, list_dir) },
  { "unsend_file", "read_link", 1, NULL, ON_PATH (READ, FOLLOW_IF_SLASH, read_link) },
  { "unsend_file", "write_file_info", 6, NULL, ON_PATH (WRITE, FOLLOW, write_info) },
  { "unsend_file", "read_handle_info", 1, NULL, US_EFFECT (FILE_READ, read_handle_info) },
  { "unsend_file", "read_times", 1, NULL, US_EFFECT (INPUT, read_times) },
  { "unsend_file", "get_cwd", 0, NULL, US_EFFECT (FILE_READ, get_cwd) },
};

void
us_disk_info_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
