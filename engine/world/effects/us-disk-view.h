#pragma once
#include "us-world-state.h"

/* How the run's disk differs from the real one at the cut, for those who only look. */

typedef enum
{
  US_FILE_NEW,
  US_FILE_CHANGED, /* a real file, perhaps under another name */
  US_FILE_DELETED, /* a real name */
} UsFileState;

/* One name. All is good until the world next changes. */
typedef struct
{
  char *path; /* from the first working folder, if it lies in that */
  UsFileState state;
  UsTerm type; /* as in a #file_info{} */
  gint64 size;
  gboolean is_synced;
  UsCell *file; /* the cell of the file... */
  UsCell *name; /* ...and that of the name */
} UsFileView;

/* Returns: (transfer full) (element-type UsFileView): by path. */
GArray *us_disk_list (UsWorld *world);

/* How many files the run has changed, also those that it made and deleted. It takes no time. */
guint us_disk_count_changes (UsWorld *world);

/* Replaces @ids with the events, future ones too, that used the file or changed the name. */
void us_file_view_list_events (const UsFileView *self, UsWorld *world, UsIds *ids);

/* Reads at most @size bytes. @offset: (out): where they start, which is past any real bytes that
 * the run has not read. Returns: (transfer full): a binary */
UsTerm us_file_view_read (const UsFileView *self, UsWorld *world, gint64 size, gint64 *offset);
