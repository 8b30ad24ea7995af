#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsTracePane
{
  UsListPane parent_instance;
  GtkEditable *search;
  GtkToggleButton *as_pattern;
};

G_DEFINE_FINAL_TYPE (UsTracePane, us_trace_pane, US_TYPE_LIST_PANE)

static void
load (UsListPane *self)
{
  UsTracePane *trace = US_TRACE_PANE (self);
  const char *text = gtk_editable_get_text (trace->search);
  gboolean folds = g_settings_get_boolean (us_settings_get (), "fold-calls");

  us_list_pane_set_placeholder (self, *text != '\0' ? _ ("No event matches") : NULL);
  if (*text == '\0')
    us_list_pane_load (self, us_command_show_trace (folds));
  else
    us_list_pane_load (self, gtk_toggle_button_get_active (trace->as_pattern)
                                 ? us_command_search_pattern (folds, text)
                                 : us_command_search_text (folds, text));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  us_row_set_process (row, place->item->process);
  us_describe_event (row, US_REPLY_AS (UsEventItem, place->item), us_pane_get_debugger (self));
}

static void
start_search (UsListPane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (US_TRACE_PANE (self)->search));
}

static void
clear_search (UsTracePane *self)
{
  gtk_editable_set_text (self->search, "");
}

static void
us_trace_pane_class_init (UsTracePaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->placeholder = N_ ("Nothing has happened yet");
  list_class->lists_events = TRUE;
  list_class->load = load;
  list_class->start_search = start_search;
  list_class->item_type = us_event_item_get_type ();
  list_class->describe = describe;
}

static void
us_trace_pane_init (UsTracePane *self)
{
  GtkBox *bar = g_object_new (GTK_TYPE_BOX, "css-name", "entrybar", NULL);

  self->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search Events"),
                               "hexpand", TRUE, NULL);
  us_widget_set_label (GTK_WIDGET (self->search), _ ("Search Events"));
  self->as_pattern = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Pattern"), "tooltip-text",
                                   _ ("Search by an Erlang pattern, such as {sell, _}"), NULL);
  us_connect (self->search, "search-changed", us_list_pane_reload, self);
  us_connect (self->search, "stop-search", clear_search, self);
  us_connect (self->as_pattern, "toggled", us_list_pane_reload, self);
  us_connect (us_settings_get (), "changed::fold-calls", us_list_pane_reload, self);
  gtk_box_append (bar, GTK_WIDGET (self->search));
  gtk_box_append (bar, GTK_WIDGET (self->as_pattern));
  gtk_box_prepend (GTK_BOX (self), GTK_WIDGET (bar));
}
