#pragma once
#include "us-action.h"

#include <sys/stat.h>

/* Reading this machine's files for a program, as far as its sandbox lets it. */

/* What a call on the disk comes to: 0, an errno, or one of these. */
enum
{
  US_DISK_PAUSED = -1,   /* the action has been refused, or lacks memory */
  US_DISK_NOT_HELD = -2, /* the saved session has no answer */
  US_DISK_SPECIAL = -3,  /* a device, a pipe or a socket */
};

/* Puts one of the questions of us-real-disk.h to the system. @answer: (out) (transfer full) */
int us_real_files_answer (UsAction *action, UsTerm question, UsTerm name, UsTerm *answer);

/* Returns: (transfer full): {error, Posix} for an errno; else US_NONE, having stopped the run.
 * @name: the file as the program named it */
UsTerm us_disk_fail (UsAction *action, int failure, UsTerm name);

/* As in a #file_info{}. */
UsTerm us_disk_describe_type (mode_t mode);

/* The BIFs with which the modules of a session saved by 0.2 read files, each as an input event. */
void us_real_files_install (UsCode *code);
