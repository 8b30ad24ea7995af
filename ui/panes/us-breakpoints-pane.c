#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define HITS_KEY "us-hits" /* on a breakpoint: the command that lists them */

struct _UsBreakpointsPane
{
  UsListPane parent_instance;
  GtkWidget *bar;
  char *printed; /* (nullable): an expression */
};

G_DEFINE_FINAL_TYPE (UsBreakpointsPane, us_breakpoints_pane, US_TYPE_LIST_PANE)

static char *
unfold (UsReply *item)
{
  return g_strdup (g_object_get_data (G_OBJECT (item), HITS_KEY));
}

static void
breakpoints_shown (gpointer pane, UsBreakpointsReply *reply)
{
  UsBreakpointsPane *self = pane;
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < reply->breakpoints.length; i++)
    {
      UsBreakpointItem *item = reply->breakpoints.items[i];
      char *command = us_command_to_string (us_command_show_hits (item->id, self->printed));

      g_object_set_data_full (G_OBJECT (item), HITS_KEY, command, g_free);
      g_ptr_array_add (items, g_object_ref (item));
    }
  gtk_widget_set_visible (
      self->bar, items->len > 0
                     && !g_str_equal (
                         us_debugger_get_status (us_pane_get_debugger (pane))->language, "while"));
  us_list_pane_load_items (pane, items);
}

static void
load (UsListPane *self)
{
  us_debugger_ask (us_pane_get_debugger (self), self, breakpoints_shown,
                   us_command_show_breakpoints ());
}

static void
entry_activated (UsBreakpointsPane *self, GtkEditable *entry)
{
  const char *text = gtk_editable_get_text (entry);

  g_free (self->printed);
  self->printed = *text != '\0' ? g_strdup (text) : NULL;
  us_list_pane_reload (self);
}

static void
describe_breakpoint (UsRow *row, UsBreakpointItem *breakpoint)
{
  guint id = us_count (breakpoint->id);
  g_autofree char *label = g_strdup_printf (_ ("Remove breakpoint %u"), id);
  g_autofree char *toggle = g_strdup_printf (
      breakpoint->enabled ? _ ("Disable breakpoint %u") : _ ("Enable breakpoint %u"), id);

  us_row_set_icon (row, "us-breakpoint-symbolic", _ ("Breakpoint"));
  us_row_add_text (row, US_TEXT_STRONG, "%s", breakpoint->text);
  us_row_add_action (row, US_ROW_REMOVE, label, us_command_delete (id));
  us_row_add_action (row, US_ROW_TOGGLE, toggle,
                     breakpoint->enabled ? us_command_disable (id) : us_command_enable (id));
  if (!g_str_equal (breakpoint->kind, "crash"))
    us_row_add_prompt (row, _ ("Edit Breakpoint…"), us_command_change (id), breakpoint->argument);
  if (!breakpoint->enabled)
    {
      us_row_add_flags (row, US_ROW_DIMMED);
      us_row_add_text (row, US_TEXT_ASIDE, "%s", _ ("disabled"));
    }
}

static void
describe_hit (UsRow *row, UsBreakpointItem *hit, guint number)
{
  g_autofree char *label = g_strdup_printf (_ ("Go to hit %u"), number);
  g_autofree char *where = us_format_place (&hit->reply);

  us_row_set_process (row, hit->process);
  us_row_add_text (row, US_TEXT_TERM, "%s", hit->printed);
  us_row_add_text (row, *hit->printed != '\0' ? US_TEXT_DIM : US_TEXT_PLAIN, "%s", hit->text);
  us_row_add_text (row, US_TEXT_ASIDE, "%s", hit->not_printed);
  us_row_add_detail (row, "%s", where);
  if (!hit->done)
    us_row_add_flags (row, US_ROW_DIMMED);
  us_row_add_action (row, US_ROW_GO, label, us_command_as_given (hit->command));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  if (place->depth == 0)
    describe_breakpoint (row, US_REPLY_AS (UsBreakpointItem, place->item));
  else
    describe_hit (row, US_REPLY_AS (UsBreakpointItem, place->item), place->index + 1);
}

static void
finalize (GObject *object)
{
  g_free (US_BREAKPOINTS_PANE (object)->printed);
  G_OBJECT_CLASS (us_breakpoints_pane_parent_class)->finalize (object);
}

static void
us_breakpoints_pane_class_init (UsBreakpointsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  list_class->load = load;
  list_class->placeholder = N_ ("Click beside a line of code, or press +, to add a breakpoint");
  list_class->unfold = unfold;
  list_class->starts_unfolded = TRUE;
  list_class->item_type = us_breakpoint_item_get_type ();
  list_class->describe = describe;
}

static void
us_breakpoints_pane_init (UsBreakpointsPane *self)
{
  GtkWidget *add =
      us_tool_new (GTK_TYPE_MENU_BUTTON, "list-add-symbolic", _ ("Add Breakpoint"), NULL);
  GtkWidget *entry = us_code_entry_new (_ ("Print at Each Hit"));

  self->bar = g_object_new (GTK_TYPE_BOX, "css-name", "entrybar", "visible", FALSE, NULL);
  us_connect (entry, "activate", entry_activated, self);
  gtk_box_append (GTK_BOX (self->bar), entry);
  gtk_box_append (GTK_BOX (self), self->bar);
  gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (add), us_menu_get ("breakpoints"));
  g_object_set (self, "tools", add, NULL);
}
