#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsFaultsPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsFaultsPane, us_faults_pane, US_TYPE_LIST_PANE)

static void
describe_injected (UsRow *row, UsFaultItem *fault)
{
  g_autofree char *label = g_strdup_printf (_ ("Replay %s"), fault->text);

  us_row_add_text (row, US_TEXT_STRONG, "%s", fault->text);
  us_row_set_note (row, "%s", fault->done ? _ ("injected") : _ ("rolled back"));
  us_row_add_flags (row, fault->done ? US_ROW_FAILED : US_ROW_DIMMED);
  if (fault->done)
    us_describe_rollback (row, fault->event, "%s", fault->text);
  else
    us_row_add_action (row, US_ROW_REPLAY, label, us_command_as_given (fault->command));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsFaultItem *fault = US_REPLY_AS (UsFaultItem, place->item);
  /* Translators: %s is a fault, such as “a crash of the node a@host”. */
  g_autofree char *label = g_strdup_printf (_ ("Inject %s"), fault->text);

  if (fault->event != US_ABSENT)
    {
      describe_injected (row, fault);
      return;
    }
  us_row_add_text (row, US_TEXT_PLAIN, "%s", fault->text);
  us_row_add_action (row, US_ROW_INJECT, label, us_command_as_given (fault->command));
}

static void
us_faults_pane_class_init (UsFaultsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show faults";
  list_class->placeholder = N_ ("No fault can be injected here");
  list_class->item_type = us_fault_item_get_type ();
  list_class->describe = describe;
}

static void
us_faults_pane_init (UsFaultsPane *self)
{
}
