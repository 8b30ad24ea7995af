#pragma once
#include "us-action.h"

#include <sys/stat.h>

/* The real disk, which lies under the layer that takes a run's writes. It is only ever read.
 *
 * A *question* is a list such as [read_file, Path], and its *answer* is {ok, Value} or
 * {error, Posix}. Each is put to the disk once: the sandbox remembers the answer for all the runs
 * of the program. To a run it is initial state, in a cell of the table `real_disk` that no event
 * writes. So the events that read those cells tell what a saved run has to hold.
 *
 *   [entry, Path]      a #file_info{} of the name itself, with its times in seconds
 *   [read_file, Path]  [read_link, Path]  [current_dir]: a binary
 *   [list_dir, Path]   a list of binaries
 *   [user]             {Uid, Gid, Groups, Umask} of whoever runs Unsend */

/* What a call on the disk comes to: 0, an errno, or one of these. */
enum
{
  US_DISK_PAUSED = -1,   /* the action has been refused, or lacks memory */
  US_DISK_NOT_HELD = -2, /* the saved session has no answer */
  US_DISK_SPECIAL = -3,  /* a device, a pipe or a socket */
};

/* @path: a binary, or US_NONE for a question that has none.
 * @value: (out) (transfer none): what the answer has after `ok`. It may come from a damaged file.
 */
int us_real_disk_ask (UsAction *action, UsTerm question, UsTerm path, UsTerm *value);

/* For views. Returns: (transfer none): that value, if this world has been given it; or US_NONE. */
UsTerm us_real_disk_peek (UsWorld *world, UsTerm question, UsTerm path);

/* Returns: (transfer full): {error, Posix} for an errno; else US_NONE, having stopped the run.
 * @name: the file as the program named it */
UsTerm us_disk_fail (UsAction *action, int failure, UsTerm name);

/* As in a #file_info{}. */
UsTerm us_disk_describe_type (mode_t mode);

/* Returns: (transfer full): a map of the answers that its events read, future ones included. */
UsTerm us_real_disk_list_answers (UsWorld *world);

/* From now on the program's new runs get @answers, which may come from a damaged file. */
void us_real_disk_restore_answers (UsWorld *world, UsTerm answers);

/* The BIFs with which the modules of a session saved by 0.2 read files, each as an input event. */
void us_real_disk_install (UsCode *code);
