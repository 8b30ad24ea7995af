#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsConsolePane
{
  UsListPane parent_instance;
  GtkWidget *bar, *entry;
  GtkLabel *prompt;
};

G_DEFINE_FINAL_TYPE (UsConsolePane, us_console_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsLineItem *line = US_REPLY_AS (UsLineItem, place->item);
  gint64 event = line->event;

  us_row_set_process (row, line->process);
  if (line->stderr)
    us_row_add_text (row, US_TEXT_DIM, "stderr");
  us_row_add_text (row, US_TEXT_TERM, "%s", line->text);
  if (place->previous != NULL && place->previous->event == event)
    us_row_add_flags (row, US_ROW_CONTINUED);
  if (us_debugger_is_position_previewed (us_pane_get_debugger (self), line->process, line->index))
    us_row_add_flags (row, US_ROW_PREVIEWED);
  if (line->crashed)
    us_row_add_flags (row, US_ROW_FAILED);
  if (event != US_ABSENT && event == us_debugger_get_event (us_pane_get_debugger (self)))
    us_row_add_flags (row, US_ROW_SELECTED);
  if (event != US_ABSENT)
    {
      us_row_add_action (row, US_ROW_ROLL, _ ("Go back to the call that printed it"),
                         us_command_roll_event (event));
      us_row_add_action (row, US_ROW_WHY, _ ("Why Was This Printed?"), us_command_why (event));
    }
  us_row_add_target (row, US_ROW_COPY_TEXT, _ ("Copy Line"), "%s", line->text);
  us_row_add_action (row, US_ROW_COPY, _ ("Copy All Output"), us_command_show_output ());
}

static void
refresh (UsPane *pane, UsChange changes)
{
  UsConsolePane *self = US_CONSOLE_PANE (pane);
  UsInputItem *input = us_debugger_get_status (us_pane_get_debugger (pane))->input;

  US_PANE_CLASS (us_console_pane_parent_class)->refresh (pane, changes);
  if (!(changes & US_CHANGE_POSITION))
    return;
  gtk_widget_set_visible (self->bar, input != NULL);
  if (input != NULL)
    {
      gtk_label_set_text (self->prompt, input->prompt);
      gtk_widget_grab_focus (self->entry);
    }
}

static void
input_given (gpointer pane, UsReply *reply)
{
  if (!reply->ok)
    return;
  gtk_editable_set_text (GTK_EDITABLE (US_CONSOLE_PANE (pane)->entry), "");
  us_debugger_resume (us_pane_get_debugger (pane));
}

static void
give_line (UsConsolePane *self)
{
  us_debugger_ask (us_pane_get_debugger (self), self, input_given,
                   us_command_input (gtk_editable_get_text (GTK_EDITABLE (self->entry))));
}

static void
end_input (UsConsolePane *self)
{
  us_debugger_ask (us_pane_get_debugger (self), self, input_given, us_command_eof ());
}

static void
us_console_pane_class_init (UsConsolePaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  US_PANE_CLASS (klass)->refresh = refresh;
  list_class->command = "show console";
  list_class->search_label = N_ ("Search the Output");
  list_class->follows = US_FOLLOW_END;
  list_class->placeholder = N_ ("No output");
  list_class->item_type = us_line_item_get_type ();
  list_class->describe = describe;
}

static void
us_console_pane_init (UsConsolePane *self)
{
  GtkWidget *end =
      us_tool_new (GTK_TYPE_BUTTON, "media-playback-stop-symbolic", _ ("End the Input"), NULL);

  self->bar = g_object_new (GTK_TYPE_BOX, "css-name", "entrybar", "visible", FALSE, NULL);
  self->prompt = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START,
                               "single-line-mode", TRUE, NULL);
  self->entry = us_code_entry_new (_ ("Input"));
  us_connect (self->entry, "activate", give_line, self);
  us_connect (end, "clicked", end_input, self);
  gtk_box_append (GTK_BOX (self->bar), GTK_WIDGET (self->prompt));
  gtk_box_append (GTK_BOX (self->bar), self->entry);
  gtk_box_append (GTK_BOX (self->bar), end);
  gtk_box_append (GTK_BOX (self), self->bar);
  us_list_pane_scroll_sideways (self);
}
