#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsSignalsPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsSignalsPane, us_signals_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsSignalItem *signal = US_REPLY_AS (UsSignalItem, place->item);

  us_row_set_process (row, signal->from);
  us_row_add_text (row, US_TEXT_PLAIN, "%s", signal->text);
  us_row_add_action (row, US_ROW_TAKE, _ ("Deliver Now"), us_command_as_given (signal->command));
  us_describe_rollback (row, signal->event, _ ("signal %u"), us_count (signal->event));
}

static void
us_signals_pane_class_init (UsSignalsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show signals";
  list_class->counted_by = G_STRUCT_OFFSET (UsStatusReply, signals);
  list_class->placeholder = N_ ("No signals are on their way");
  list_class->item_type = us_signal_item_get_type ();
  list_class->describe = describe;
}

static void
us_signals_pane_init (UsSignalsPane *self)
{
}
