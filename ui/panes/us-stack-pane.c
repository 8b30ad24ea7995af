#include "us-callbacks.h"
#include "us-describe.h"
#include "us-link.h"
#include "us-panes.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsStackPane
{
  UsListPane parent_instance;
  gint64 frame; /* the one that the Code pane shows */
};

G_DEFINE_FINAL_TYPE (UsStackPane, us_stack_pane, US_TYPE_LIST_PANE)

static void
code_shown (gpointer pane, UsCodeReply *code)
{
  US_STACK_PANE (pane)->frame = code->frame;
  us_list_pane_load (
      pane, us_command_show_stack (us_debugger_get_process (us_pane_get_debugger (pane)),
                                   g_settings_get_boolean (us_settings_get (), "tail-calls")));
}

static void
load (UsListPane *self)
{
  UsFrameChoice frame = us_debugger_get_frame (us_pane_get_debugger (self));

  us_debugger_ask (us_pane_get_debugger (self), self, code_shown, us_command_show_code (frame));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsFrameItem *frame = US_REPLY_AS (UsFrameItem, place->item);
  g_autofree char *where = us_format_place (&frame->reply);
  gboolean is_in_same_file =
      place->previous != NULL && g_str_equal (place->previous->file, frame->file);

  us_row_add_text (row, US_TEXT_PLAIN, "%s", frame->text);
  /* A frame names its file only where that changes, which leaves room for the arguments. */
  if (frame->line != US_ABSENT)
    us_row_set_note (row, "%.*s:%u",
                     frame->library || is_in_same_file ? 0 : (int)strcspn (where, ".:"), where,
                     us_count (frame->line));
  us_row_add_detail (row, "%s", where);
  if (frame->replaced)
    {
      us_row_set_depth (row, 1);
      us_row_add_detail (row, "%s", _ ("Replaced by a tail call"));
      us_row_add_action (row, US_ROW_GO, _ ("Go Back to This Tail Call"),
                         us_command_as_given (frame->command));
    }
  if (frame->count > 1)
    us_row_add_text (row, US_TEXT_STRONG, "× %u", frame->count);
  if (frame->library || frame->replaced)
    us_row_add_flags (row, US_ROW_DIMMED);
  if (frame->frame == US_STACK_PANE (self)->frame)
    us_row_add_flags (row, US_ROW_SELECTED);
  us_row_add_target (row, US_ROW_COPY_TEXT, _ ("Copy"), "%s", frame->text);
}

static void
select_item (UsListPane *self, UsReply *reply)
{
  UsFrameItem *item = US_REPLY_AS (UsFrameItem, reply);
  g_autofree char *place = us_link_to (reply);

  if (item->replaced)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.show-place", "s", place);
      return;
    }
  US_STACK_PANE (self)->frame = item->frame;
  us_debugger_select_frame (us_pane_get_debugger (self), us_count (item->frame));
}

static void
us_stack_pane_class_init (UsStackPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_PROCESS;
  list_class->follows = US_FOLLOW_START;
  list_class->placeholder = N_ ("No calls");
  list_class->load = load;
  list_class->item_type = us_frame_item_get_type ();
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_stack_pane_init (UsStackPane *self)
{
  g_object_set (self, "tools",
                us_tool_new (GTK_TYPE_TOGGLE_BUTTON, "us-tree-symbolic", _ ("Show Tail Calls"),
                             "app.tail-calls"),
                NULL);
  us_connect (us_settings_get (), "changed::tail-calls", us_list_pane_reload, self);
}
