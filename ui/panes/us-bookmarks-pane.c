#include "us-panes.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsBookmarksPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsBookmarksPane, us_bookmarks_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsBookmarkItem *bookmark = US_REPLY_AS (UsBookmarkItem, place->item);
  guint id = us_count (bookmark->id);
  guint done = bookmark->done;
  const char *note = bookmark->note;
  g_autofree char *go_label = g_strdup_printf (_ ("Go to bookmark %u"), id);
  g_autofree char *remove_label = g_strdup_printf (_ ("Remove bookmark %u"), id);

  us_row_set_icon (row, "user-bookmarks-symbolic", _ ("Bookmark"));
  us_row_add_text (row, US_TEXT_PLAIN, "%s", *note != '\0' ? note : _ ("Bookmark"));
  us_row_set_note (row, ngettext ("after %u event", "after %u events", done), done);
  us_row_add_action (row, US_ROW_GO, go_label, us_command_bookmark_go (id));
  us_row_add_action (row, US_ROW_REMOVE, remove_label, us_command_bookmark_delete (id));
  us_row_add_prompt (row, _ ("Edit the Note…"), us_command_bookmark_note (id), note);
}

static void
us_bookmarks_pane_class_init (UsBookmarksPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show bookmarks";
  list_class->placeholder = N_ ("A bookmark keeps a moment of the run, with a note");
  list_class->item_type = us_bookmark_item_get_type ();
  list_class->describe = describe;
}

static void
us_bookmarks_pane_init (UsBookmarksPane *self)
{
  g_object_set (self, "tools",
                us_tool_new (GTK_TYPE_BUTTON, "list-add-symbolic", _ ("Add Bookmark"),
                             "run.prompt(('bookmark add', ''))"),
                NULL);
}
