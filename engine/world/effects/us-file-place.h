#pragma once
#include "us-inode.h"

/* Where a path leads: a name in a folder, and the file that has it, if any does.
 *
 * The world's table {folder, Id} has Name: Id, or `deleted`, for each name that the run has
 * changed; any other is as on the real disk. So changes to different names commute. The table
 * {working_folder, Node} has the id of that folder, once the node has set it. */

typedef struct
{
  UsInode folder;
  UsTerm name; /* owned; US_NONE for the root, and else may be "." or ".." */
  UsInode file;
  gboolean has_slash; /* the path ends in one */
  gboolean
      is_direct; /* set beforehand, for a call that does not queue: see us_inode_await_write() */

  /* Set beforehand, for a call that discards any file at the last name. A saved session that knows
   * nothing of that name then takes it to be free. */
  gboolean overwrites;
} UsFilePlace;

/* What to do if the last name is that of a symbolic link. */
typedef enum
{
  US_LINK_FOLLOW,
  US_LINK_FOLLOW_IF_SLASH,
  US_LINK_FOLLOW_UNLESS_SLASH,
  US_LINK_KEEP,
} UsLinkRule;

UsTable *us_folder_get_names (UsWorld *world, UsTerm id);

/* Whether @term can be a path: a binary with no NUL. */
gboolean us_is_path (UsTerm term);

/* It is no failure if only the last name is missing. */
int us_file_place_find (UsFilePlace *self, UsAction *action, UsTerm path, UsLinkRule rule);
void us_file_place_clear (UsFilePlace *self);

/* For a file that has to be there. */
int us_inode_find (UsInode *self, UsAction *action, UsTerm path, UsLinkRule rule);

/* Whether its name is one that can be made or removed: not the root, "." or "..". */
gboolean us_file_place_is_ordinary (const UsFilePlace *self);

/* Whether the user may give the name to a file, or take it from the one that has it. */
int us_file_place_check_change (const UsFilePlace *self);

/* Each stores the file too. */
void us_file_place_link (UsFilePlace *self, UsInode *file);
void us_file_place_unlink (UsFilePlace *self);

/* @names: (out) (transfer full): a list of binaries */
int us_inode_list (const UsInode *folder, UsTerm *names);

int us_inode_open_working_folder (UsInode *self, UsAction *action);
void us_inode_make_working_folder (const UsInode *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsFilePlace, us_file_place_clear)
