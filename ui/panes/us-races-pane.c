#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsRacesPane
{
  UsListPane parent_instance;
  GtkWidget *horizon;
};

G_DEFINE_FINAL_TYPE (UsRacesPane, us_races_pane, US_TYPE_LIST_PANE)

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsRaceItem *race = US_REPLY_AS (UsRaceItem, place->item);
  gint64 event = race->event;
  g_autofree char *where = us_format_place (&race->reply);
  /* Translators: %s is an action, such as "Take message 2". */
  g_autofree char *label = g_strdup_printf (_ ("%s instead"), race->action);

  us_row_set_process (row, race->process);
  us_row_add_text (row, US_TEXT_SENTENCE, "%s", race->happened);
  /* Translators: between what happened and what could have. */
  us_row_add_text (row, US_TEXT_ASIDE, "%s",
                   g_str_equal (race->kind, "order") ? _ ("or first") : _ ("or"));
  us_row_add_text (row, US_TEXT_PLAIN, "%s", race->instead);
  us_row_add_detail (row, "%s", where);
  us_row_add_detail (row, "%s", race->text);
  if (event == us_debugger_get_status (us_pane_get_debugger (self))->deciding)
    us_describe_deciding (row);
  if (!race->done)
    us_row_add_flags (row, US_ROW_DIMMED);
  if (event == us_debugger_get_event (us_pane_get_debugger (self)))
    us_row_add_flags (row, US_ROW_SELECTED);
  us_row_add_action (row, US_ROW_BRANCH, label, us_command_as_given (race->command));
}

static void
horizon_shown (gpointer pane, UsReply *reply)
{
  GtkWidget *horizon = US_RACES_PANE (pane)->horizon;

  gtk_label_set_text (GTK_LABEL (horizon), reply->notice);
  gtk_widget_set_visible (horizon, *reply->notice != '\0');
}

static void
refresh (UsPane *pane, UsChange changes)
{
  UsDebugger *debugger = us_pane_get_debugger (pane);

  US_PANE_CLASS (us_races_pane_parent_class)->refresh (pane, changes);
  if (changes & US_CHANGE_RUN)
    us_debugger_ask (debugger, pane, horizon_shown,
                     us_command_add_page (us_command_show_races (), 0, 0));
  if (changes & US_CHANGE_EVENT)
    us_list_pane_find (pane, us_debugger_get_event (debugger));
}

static void
us_races_pane_class_init (UsRacesPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  US_PANE_CLASS (klass)->refresh = refresh;
  list_class->command = "show races --each";
  list_class->placeholder = N_ ("No races: nothing that has run could have gone another way");
  list_class->item_type = us_race_item_get_type ();
  list_class->describe = describe;
}

static void
us_races_pane_init (UsRacesPane *self)
{
  self->horizon = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "visible", FALSE, NULL);
  gtk_widget_add_css_class (self->horizon, "placeholder");
  gtk_box_append (GTK_BOX (self), self->horizon);
}
