#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsMailboxPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsMailboxPane, us_mailbox_pane, US_TYPE_LIST_PANE)

static gboolean
shows_all (void)
{
  return !g_settings_get_boolean (us_settings_get (), "own-mailbox");
}

static void
load (UsListPane *self)
{
  gint64 process = us_debugger_get_process (us_pane_get_debugger (self));

  if (shows_all ())
    us_list_pane_load (self, us_command_show_mailboxes (process));
  else
    us_list_pane_load (self, us_command_show_mailbox (process));
}

static void
describe_match (UsRow *row, UsMessageItem *message)
{
  gint64 number = message->message;
  g_autofree char *name = us_format_number (number);
  g_autofree char *label = g_strdup_printf (_ ("Take message %s"), name);

  if (message->matches)
    {
      us_row_set_icon (row, "object-select-symbolic", _ ("Matches"));
      us_row_add_detail (row, "%s", _ ("The waiting receive matches it."));
    }
  else if (*message->why != '\0')
    {
      us_row_set_icon (row, "action-unavailable-symbolic", _ ("Cannot be taken"));
      us_row_add_text (row, US_TEXT_REASON, "— %s", message->why);
      us_row_add_detail (row, "%s", message->why);
      return;
    }
  else
    us_row_set_icon (row, "mail-unread-symbolic", _ ("Waiting"));
  us_row_add_action (row, US_ROW_TAKE, label, us_command_take (message->to, number));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsMessageItem *message = US_REPLY_AS (UsMessageItem, place->item);
  gint64 number = message->message;
  g_autofree char *name = us_format_number (number);
  const char *receiver =
      us_label_table_get (us_debugger_get_labels (us_pane_get_debugger (self)), message->to);

  us_row_set_process (row, message->from);
  us_row_add_text (row, US_TEXT_PLAIN, "%s", message->text);
  if (shows_all ())
    us_row_add_text (row, US_TEXT_PLAIN, "→ %s", receiver);
  us_row_set_note (row, _ ("msg %s"), name);
  us_row_add_detail (row, _ ("Message %s, for %s"), name, receiver);
  describe_match (row, message);
  us_describe_rollback (row, message->event, "send %s", name);
  us_row_add_target (row, US_ROW_FOLLOW, _ ("Go to the Sender"), US_ID, message->event);
  us_describe_copy (row, &message->reply);
}

static void
us_mailbox_pane_class_init (UsMailboxPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_PROCESS;
  list_class->placeholder = N_ ("No messages are waiting");
  list_class->follows = US_FOLLOW_START;
  list_class->load = load;
  list_class->item_type = us_message_item_get_type ();
  list_class->describe = describe;
}

static void
us_mailbox_pane_init (UsMailboxPane *self)
{
  g_object_set (self, "tools",
                us_tool_new (GTK_TYPE_TOGGLE_BUTTON, "us-filter-symbolic",
                             _ ("Only the Selected Process"), "app.own-mailbox"),
                NULL);
  us_connect (us_settings_get (), "changed::own-mailbox", us_list_pane_reload, self);
}
