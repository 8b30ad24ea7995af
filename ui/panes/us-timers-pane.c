#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsTimersPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsTimersPane, us_timers_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsTimerItem *timer = US_REPLY_AS (UsTimerItem, place->item);

  us_row_set_process (row, timer->process);
  us_row_add_text (row, US_TEXT_PLAIN, "%s", timer->text);
  /* Translators: a time in milliseconds. */
  us_row_set_note (row, _ ("%.0f ms"), (double)timer->due);
  if (*timer->command != '\0')
    us_row_add_action (row, US_ROW_FIRE, _ ("Fire Now"), us_command_as_given (timer->command));
  us_describe_rollback (row, timer->event, _ ("timer %u"), us_count (timer->event));
}

static void
us_timers_pane_class_init (UsTimersPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show timers";
  list_class->counted_by = G_STRUCT_OFFSET (UsStatusReply, timers);
  list_class->placeholder = N_ ("No timers are running");
  list_class->item_type = us_timer_item_get_type ();
  list_class->describe = describe;
}

static void
us_timers_pane_init (UsTimersPane *self)
{
}
