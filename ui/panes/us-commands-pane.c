#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsCommandsPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsCommandsPane, us_commands_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsAnsweredItem *item = US_REPLY_AS (UsAnsweredItem, place->item);
  gboolean is_answered = *item->answer != '\0';
  g_autofree char *blank = g_strconcat (item->name, " => ", NULL);
  g_autofree char *label = g_strdup_printf (_ ("Answer %s"), item->name);
  g_autofree char *forget = g_strdup_printf (_ ("Forget the answer to %s"), item->name);

  us_row_add_text (row, US_TEXT_STRONG, "%s", item->name);
  us_row_add_text (row, is_answered ? US_TEXT_TERM : US_TEXT_ASIDE, "%s", item->text);
  us_row_set_note (row, ngettext ("%u call", "%u calls", item->calls), item->calls);
  us_row_add_prompt (row, label, us_command_answer (), is_answered ? item->answer : blank);
  if (is_answered)
    us_row_add_action (row, US_ROW_REMOVE, forget, us_command_unanswer (item->name));
}

static void
us_commands_pane_class_init (UsCommandsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->command = "show commands";
  list_class->counted_by = G_STRUCT_OFFSET (UsStatusReply, shell_commands);
  list_class->placeholder = N_ ("The program has called no command");
  list_class->item_type = us_answered_item_get_type ();
  list_class->describe = describe;
}

static void
us_commands_pane_init (UsCommandsPane *self)
{
}
