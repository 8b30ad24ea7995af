#include "us-disk-view.h"

#include "us-file-name.h"
#include "us-file-place.h"

#include <string.h>

/* Returns: (transfer full) */
static char *
get_text (UsTerm path)
{
  return g_strndup ((const char *)us_binary_data (path), us_binary_size (path));
}

static void
clear_view (gpointer view)
{
  g_free (((UsFileView *)view)->path);
}

static int
compare_views (gconstpointer a, gconstpointer b)
{
  return strcmp (((const UsFileView *)a)->path, ((const UsFileView *)b)->path);
}

static UsCell *
get_name_cell (UsWorld *world, UsTerm name)
{
  return us_table_cell (us_folder_get_names (world, us_tuple_get (name, 0)),
                        us_tuple_get (name, 1));
}

/* Returns: (transfer full) */
static char *
describe_path (UsWorld *world, UsTerm path)
{
  UsTerm start = us_real_disk_peek (world, US_ATOM ("current_dir"), US_NONE);
  g_autofree char *folder = us_is_binary (start) ? get_text (start) : NULL;
  g_autofree char *whole = get_text (path);
  const char *rest = folder != NULL ? us_path_skip_folder (whole, folder) : NULL;

  return g_filename_display_name (rest != NULL && *rest != '\0' ? rest : whole);
}

static void
add_view (GArray *views, UsWorld *world, UsCell *file, UsTerm name, UsFileState state)
{
  g_auto (UsTerm) path = us_inode_name_to_path (world, NULL, name);
  UsInode inode = { .fields = file->value };
  UsFileView view = { NULL,
                      state,
                      us_disk_describe_type (us_inode_get_mode (&inode)),
                      us_inode_get_size (&inode),
                      us_inode_get (&inode, US_INODE_SYNCED) == US_NIL,
                      file,
                      get_name_cell (world, name) };

  /* The row of a deleted folder stands for all that was in it. */
  if (path == US_NONE)
    return;
  view.path = describe_path (world, path);
  g_array_append_val (views, view);
}

GArray *
us_disk_list (UsWorld *world)
{
  GArray *views = g_array_new (FALSE, FALSE, sizeof (UsFileView));

  g_array_set_clear_func (views, clear_view);
  US_TABLE_FOREACH (cell, us_inodes_get (world))
    {
      g_auto (UsTerm) real_names = us_inode_list_names (cell->key, US_NONE);

      US_FOR_EACH (name, us_tuple_get (cell->value, US_INODE_NAMES))
        add_view (views, world, cell, name, real_names != US_NIL ? US_FILE_CHANGED : US_FILE_NEW);
      US_FOR_EACH (name, real_names)
        if (get_name_cell (world, name)->value == US_ATOM ("deleted"))
          add_view (views, world, cell, name, US_FILE_DELETED);
    }
  g_array_sort (views, compare_views);
  return views;
}

guint
us_disk_count_changes (UsWorld *world)
{
  return us_inodes_get (world)->n_live;
}

static void
add_user (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
          gpointer ids)
{
  us_ids_append (ids, id);
}

static void
add_writer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer ids)
{
  if (mode == US_ACCESS_WRITE)
    us_ids_append (ids, id);
}

/* A folder is read by every path that leads through it. */
void
us_file_view_list_events (const UsFileView *self, UsWorld *world, UsIds *ids)
{
  UsHistory *history = us_world_get_history (world);
  guint32 n_kept = 0;

  ids->length = 0;
  us_history_foreach_access_to (history, self->file,
                                self->type == US_ATOM ("directory") ? add_writer : add_user, ids);
  us_history_foreach_access_to (history, self->name, add_writer, ids);
  us_ids_sort (ids);
  for (guint32 i = 0; i < ids->length; i++)
    if (i == 0 || ids->items[i] != ids->items[n_kept - 1])
      ids->items[n_kept++] = ids->items[i];
  ids->length = n_kept;
}

UsTerm
us_file_view_read (const UsFileView *self, UsWorld *world, gint64 size, gint64 *offset)
{
  UsTerm content = us_tuple_get (self->file->value, US_INODE_CONTENT);
  UsTerm real = us_real_disk_peek (world, US_ATOM ("read_file"), self->file->key);

  *offset = us_is_binary (real) ? 0 : us_file_content_get_real_size (content);
  return us_file_content_read (content, us_is_binary (real) ? real : US_NONE, *offset,
                               MIN (size, self->size - *offset));
}
