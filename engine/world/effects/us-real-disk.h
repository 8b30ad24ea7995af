#pragma once
#include "us-real-files.h"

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

/* @path: a binary, or US_NONE for a question that has none.
 * @value: (out) (transfer none): what the answer has after `ok`. It may come from a damaged file.
 */
int us_real_disk_ask (UsAction *action, UsTerm question, UsTerm path, UsTerm *value);

/* For views. Returns: (transfer none): that value, if this world has been given it; or US_NONE. */
UsTerm us_real_disk_peek (UsWorld *world, UsTerm question, UsTerm path);

/* Returns: (transfer full): a map of the answers that its events read, future ones included. */
UsTerm us_real_disk_list_answers (UsWorld *world);

/* From now on the program's new runs get @answers, which may come from a damaged file. */
void us_real_disk_restore_answers (UsWorld *world, UsTerm answers);
