#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsStorePane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsStorePane, us_store_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  const char *name = place->item->name;

  us_row_add_text (row, US_TEXT_STRONG, "%s", name);
  us_row_add_text (row, US_TEXT_DIM, "=");
  us_row_add_text (row, US_TEXT_TERM, "%s", US_REPLY_AS (UsStoreItem, place->item)->value);
  us_row_set_note (row, "%s",
                   *US_REPLY_AS (UsStoreItem, place->item)->block != '\0'
                       ? US_REPLY_AS (UsStoreItem, place->item)->block
                       : _ ("global"));
  us_describe_rollback (row, place->item->event, _ ("variable %s"), name);
  us_row_add_action (row, US_ROW_WATCH, _ ("Stop When It Changes"),
                     us_command_break_variable (name));
}

static void
us_store_pane_class_init (UsStorePaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show store";
  list_class->placeholder = N_ ("No variables");
  list_class->item_type = us_store_item_get_type ();
  list_class->describe = describe;
}

static void
us_store_pane_init (UsStorePane *self)
{
}
