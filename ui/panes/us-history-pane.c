#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-process-chip.h"
#include "us-settings.h"

#include <glib/gi18n-lib.h>

struct _UsHistoryPane
{
  UsListPane parent_instance;
  GtkLabel *chip;
};

G_DEFINE_FINAL_TYPE (UsHistoryPane, us_history_pane, US_TYPE_LIST_PANE)

static void
load (UsListPane *self)
{
  gint64 process = us_debugger_get_process (us_pane_get_debugger (self));
  gboolean folds = g_settings_get_boolean (us_settings_get (), "fold-calls");

  us_process_chip_set_named (
      US_HISTORY_PANE (self)->chip, process,
      us_label_table_get (us_debugger_get_labels (us_pane_get_debugger (self)), process));
  us_list_pane_load (self, us_command_show_events (process, folds));
}

static char *
unfold (UsReply *reply)
{
  UsEventItem *event = US_REPLY_AS (UsEventItem, reply);

  if (event->folded == 0)
    return NULL;
  return us_command_to_string (us_command_show_folded (event->id));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  us_describe_event (row, US_REPLY_AS (UsEventItem, place->item), us_pane_get_debugger (self));
}

static void
us_history_pane_class_init (UsHistoryPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_PROCESS;
  list_class->placeholder = N_ ("This process has not sent, received or spawned anything yet");
  list_class->lists_events = TRUE;
  list_class->load = load;
  list_class->unfold = unfold;
  list_class->item_type = us_event_item_get_type ();
  list_class->describe = describe;
}

static void
us_history_pane_init (UsHistoryPane *self)
{
  self->chip = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set (self, "tools", self->chip, NULL);
  us_connect (us_settings_get (), "changed::fold-calls", us_list_pane_reload, self);
}
