#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsRollLogPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsRollLogPane, us_roll_log_pane, US_TYPE_LIST_PANE)

static void
describe_heading (UsRow *row, UsEventItem *heading)
{
  us_row_add_flags (row, US_ROW_HEADING);
  us_row_add_text (row, US_TEXT_STRONG, "%s", heading->text);
  us_row_add_action (row, US_ROW_REPLAY, _ ("Replay all that it undid"),
                     us_command_replay_roll (heading->roll));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsEventItem *item = US_REPLY_AS (UsEventItem, place->item);

  if (item->heading)
    {
      describe_heading (row, item);
      return;
    }
  us_row_set_process (row, item->process);
  us_describe_event (row, item, us_pane_get_debugger (self));
  if (*item->why != '\0')
    us_row_add_text (row, US_TEXT_REASON, "— %s", item->why);
}

static void
select_item (UsListPane *self, UsReply *reply)
{
  UsEventItem *item = US_REPLY_AS (UsEventItem, reply);

  if (!item->heading && !item->dropped)
    us_debugger_select_event (us_pane_get_debugger (self), item->id);
}

static void
us_roll_log_pane_class_init (UsRollLogPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show rolls";
  list_class->follows = US_FOLLOW_START;
  list_class->placeholder = N_ ("Each rollback is listed here, with all that it undid");
  list_class->item_type = us_event_item_get_type ();
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_roll_log_pane_init (UsRollLogPane *self)
{
}
