/* Who waits for whom: a sentence, a picture, and a row for each process that waits. */
#include "us-describe.h"
#include "us-panes.h"
#include "us-wait-graph.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsWaitsPane
{
  UsListPane parent_instance;
  GtkWidget *sentence;
  UsWaitGraph *graph;
  gboolean is_past; /* these are the waits at a timeout */
};

G_DEFINE_FINAL_TYPE (UsWaitsPane, us_waits_pane, US_TYPE_LIST_PANE)

static void
waits_shown (gpointer pane, UsWaitsReply *reply)
{
  UsWaitsPane *self = pane;

  self->is_past = reply->timeout != US_ABSENT;
  gtk_label_set_text (GTK_LABEL (self->sentence), reply->text);
  gtk_widget_set_visible (self->sentence, reply->waits.length > 0);
  us_wait_graph_show (self->graph, us_pane_get_debugger (self), reply);
}

static void
load (UsListPane *self)
{
  us_debugger_ask (us_pane_get_debugger (self), self, waits_shown,
                   us_command_add_page (us_command_show_waits (), 0, US_WAIT_GRAPH_SIZE));
  us_list_pane_load (self, us_command_show_waits ());
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsWaitItem *wait = US_REPLY_AS (UsWaitItem, place->item);
  g_autofree char *where = us_format_place (place->item);

  us_row_set_process (row, wait->process);
  us_row_add_text (row, US_TEXT_PLAIN, "%s", wait->text);
  us_row_add_detail (row, "%s", where);
  if (wait->in_cycle)
    us_row_add_flags (row, US_ROW_FAILED);
  if (wait->process == us_debugger_get_process (us_pane_get_debugger (self)))
    us_row_add_flags (row, US_ROW_SELECTED);
  if (wait->strays.length > 0)
    us_row_add_target (row, US_ROW_FOLLOW, _ ("Go to the Message That Would Match"), US_ID,
                       wait->event);
}

/* An event is shown at its line, wherever its process has gone since. */
static void
select_item (UsListPane *self, UsReply *item)
{
  if (item->event != US_ABSENT
      && (US_WAITS_PANE (self)->is_past || US_REPLY_AS (UsWaitItem, item)->strays.length > 0))
    us_debugger_select_event (us_pane_get_debugger (self), item->event);
  else
    us_debugger_select_process (us_pane_get_debugger (self), item->process);
}

static gboolean
is_relevant (UsPane *pane, UsStatusReply *status)
{
  return status->crash != NULL || (status->stuck && g_str_equal (status->status, "blocked"));
}

static void
us_waits_pane_class_init (UsWaitsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  US_PANE_CLASS (klass)->is_relevant = is_relevant;
  list_class->placeholder = N_ ("No process waits for another");
  list_class->load = load;
  list_class->item_type = us_wait_item_get_type ();
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_waits_pane_init (UsWaitsPane *self)
{
  self->graph = g_object_new (US_TYPE_WAIT_GRAPH, "visible", FALSE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->graph), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Who Waits for Whom"), -1);
  self->sentence = us_paragraph_new ("", "heading");
  g_object_set (self->sentence, "margin-start", 9, "margin-end", 9, "margin-top", 6,
                "margin-bottom", 3, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_box_prepend (GTK_BOX (self), GTK_WIDGET (self->graph));
  gtk_box_prepend (GTK_BOX (self), self->sentence);
}
