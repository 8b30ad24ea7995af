#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsMapPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsMapPane, us_map_pane, US_TYPE_LIST_PANE)

static void
describe_ghost (UsRow *row, UsNameItem *tuple, const char *name)
{
  g_autofree char *action = g_strconcat ("register ", name, NULL);
  g_autofree char *label = g_strdup_printf (_ ("Roll back %s"), action);

  us_row_add_flags (row, US_ROW_DIMMED);
  /* Translators: a name that is no longer registered. */
  us_row_add_text (row, US_TEXT_PLAIN, "%s", _ ("(ghost)"));
  us_row_add_action (row, US_ROW_ROLL_FURTHER, label, us_command_roll_event (tuple->registered));
  us_describe_rollback (row, tuple->unregistered, "unregister %s", name);
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsNameItem *tuple = US_REPLY_AS (UsNameItem, place->item);
  const char *name = tuple->name;

  us_row_set_process (row, tuple->process);
  us_row_add_text (row, US_TEXT_STRONG, "%s", name);
  us_describe_node (row, &tuple->reply);
  us_row_set_note (row, "#" US_ID, tuple->tuple);
  if (us_debugger_is_position_previewed (us_pane_get_debugger (self), tuple->changed_by,
                                         tuple->index))
    us_row_add_flags (row, US_ROW_PREVIEWED);
  if (tuple->alive)
    us_describe_rollback (row, tuple->registered, "register %s", name);
  else
    describe_ghost (row, tuple, name);
  us_row_add_action (row, US_ROW_WATCH, _ ("Stop When It Changes"), us_command_break_name (name));
}

static void
select_item (UsListPane *self, UsReply *reply)
{
  UsNameItem *item = US_REPLY_AS (UsNameItem, reply);

  us_debugger_select_event (us_pane_get_debugger (self), item->registered);
}

static void
us_map_pane_class_init (UsMapPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show map";
  list_class->placeholder = N_ ("No registered names");
  list_class->item_type = us_name_item_get_type ();
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_map_pane_init (UsMapPane *self)
{
}
