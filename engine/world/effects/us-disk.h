#pragma once
#include "us-action.h"

/* The disk of a run: a layer of cells over the real one, which takes all the writes. Every node
 * sees the same disk. Its BIFs are those of resources/erlang/unsend_file.erl, and each call is one
 * event. The parts, from the bottom up: us-real-disk.h, us-file-content.h, us-inode.h and
 * us-file-place.h. */

void us_disk_names_install (UsCode *code);
void us_disk_handles_install (UsCode *code);
void us_disk_info_install (UsCode *code);
void us_prim_buffer_install (UsCode *code);
