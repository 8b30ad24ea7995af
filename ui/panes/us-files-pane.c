#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsFilesPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsFilesPane, us_files_pane, US_TYPE_LIST_PANE)

static char *
unfold (UsReply *item)
{
  const char *path = US_REPLY_AS (UsEventItem, item)->path;

  return *path != '\0' ? us_command_to_string (us_command_show_file (path)) : NULL;
}

static void
describe_file (UsRow *row, UsEventItem *file)
{
  gboolean is_folder = g_str_equal (file->type, "directory");
  g_autofree char *size = g_format_size (file->size);

  us_row_add_text (row, US_TEXT_STRONG, is_folder ? "%s/" : "%s", file->path);
  if (g_str_equal (file->type, "symlink"))
    us_row_add_text (row, US_TEXT_DIM, "→");
  us_row_add_text (row, US_TEXT_TERM, "%s", file->text);
  if (g_str_equal (file->state, "deleted"))
    {
      us_row_add_flags (row, US_ROW_DIMMED);
      us_row_set_note (row, "%s", _ ("deleted"));
    }
  else if (!is_folder)
    {
      us_row_set_note (row, "%s", size);
      us_row_add_action (row, US_ROW_COPY, _ ("Copy Contents"),
                         us_command_show_contents (file->path));
      if (!file->synced)
        us_row_add_detail (row, "%s", _ ("Not synced: a crash of its node would lose writes."));
    }
  if (!g_str_equal (file->state, "new"))
    us_row_add_detail (row, "%s", _ ("The file on your disk is untouched."));
  /* Translators: it follows "Roll back", and %s is a file. */
  us_describe_rollback (row, file->event, _ ("the last change of %s"), file->path);
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsEventItem *item = US_REPLY_AS (UsEventItem, place->item);

  if (place->depth == 0)
    {
      describe_file (row, item);
      return;
    }
  us_row_set_process (row, item->process);
  us_describe_event (row, item, us_pane_get_debugger (self));
}

static void
us_files_pane_class_init (UsFilesPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show files";
  list_class->counted_by = G_STRUCT_OFFSET (UsStatusReply, changed_files);
  list_class->placeholder = N_ ("The files are as on your disk");
  list_class->unfold = unfold;
  list_class->item_type = us_event_item_get_type ();
  list_class->describe = describe;
}

static void
us_files_pane_init (UsFilesPane *self)
{
}
