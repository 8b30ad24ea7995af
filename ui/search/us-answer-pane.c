#include "us-answer-pane.h"

#include "us-callbacks.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  GtkLabel *heading;
  GtkWidget *working;
  GtkListBox *list;
  UsAnswerReply *reply; /* nullable */
} UsAnswerPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (UsAnswerPane, us_answer_pane, US_TYPE_PANE)

static UsAnswerPanePrivate *
get_private (gpointer pane)
{
  return us_answer_pane_get_instance_private (US_ANSWER_PANE (pane));
}

static void
show_heading (UsAnswerPane *self, const char *text, gboolean is_working)
{
  UsAnswerPanePrivate *priv = get_private (self);

  us_list_box_empty (priv->list);
  gtk_label_set_text (priv->heading, text);
  gtk_widget_set_visible (priv->working, is_working);
}

/* An answer has one of the two lists. */
static UsAnswerItem *
get_item (const UsAnswerReply *reply, guint index)
{
  return reply->chain.length > 0 ? reply->chain.items[index] : reply->causes.items[index];
}

static void
answered (gpointer pane, UsAnswerReply *reply)
{
  UsAnswerPanePrivate *priv = get_private (pane);
  const UsAnswerPaneClass *klass = US_ANSWER_PANE_GET_CLASS (pane);

  g_set_object (&priv->reply, reply);
  show_heading (pane, reply->ok ? reply->text : reply->error, FALSE);
  for (guint i = 0; i < reply->chain.length + reply->causes.length; i++)
    gtk_list_box_append (priv->list, klass->create_row (get_item (reply, i)));
  if (gtk_widget_get_mapped (pane))
    gtk_widget_child_focus (GTK_WIDGET (priv->list), GTK_DIR_TAB_FORWARD);
}

void
us_answer_pane_ask (UsAnswerPane *self, const char *command)
{
  g_clear_object (&get_private (self)->reply);
  show_heading (self, _ (US_ANSWER_PANE_GET_CLASS (self)->working_text), TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  us_debugger_ask (us_pane_get_debugger (self), self, answered, us_command_as_given (command));
}

static gboolean
is_of_open_run (UsAnswerPane *self)
{
  return get_private (self)->reply->branch
         == us_debugger_get_status (us_pane_get_debugger (self))->branch;
}

static void
row_activated (UsAnswerPane *self, GtkListBoxRow *row)
{
  const UsAnswerPaneClass *klass = US_ANSWER_PANE_GET_CLASS (self);
  UsDebugger *debugger = us_pane_get_debugger (self);
  UsAnswerReply *reply = get_private (self)->reply;
  guint branch = reply->branch;
  g_autofree char *elsewhere = g_strdup_printf (_ ("That is in branch %u"), branch);

  if (is_of_open_run (self))
    klass->activate (debugger, get_item (reply, gtk_list_box_row_get_index (row)));
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.notify", "s", elsewhere);
}

/* The rows stay as they are, so that the user can go from one to the next. */
static void
us_answer_pane_refresh (UsPane *pane, UsChange changes)
{
  UsAnswerPanePrivate *priv = get_private (pane);
  g_autofree char *heading = NULL;

  if (!(changes & US_CHANGE_RUN) || priv->reply == NULL || !priv->reply->ok)
    return;
  heading = is_of_open_run (US_ANSWER_PANE (pane))
                ? g_strdup (priv->reply->text)
                : g_strdup_printf (_ ("Branch %u: %s"), priv->reply->branch, priv->reply->text);
  gtk_label_set_text (priv->heading, heading);
}

static gboolean
us_answer_pane_is_relevant (UsPane *pane, UsStatusReply *status)
{
  return FALSE;
}

static void
us_answer_pane_finalize (GObject *object)
{
  g_clear_object (&get_private (object)->reply);
  G_OBJECT_CLASS (us_answer_pane_parent_class)->finalize (object);
}

static void
us_answer_pane_class_init (UsAnswerPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_answer_pane_finalize;
  US_PANE_CLASS (klass)->refresh = us_answer_pane_refresh;
  US_PANE_CLASS (klass)->is_relevant = us_answer_pane_is_relevant;
}

static void
us_answer_pane_init (UsAnswerPane *self)
{
  UsAnswerPanePrivate *priv = get_private (self);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (US_RESOURCES "us-answer-pane.ui");

  priv->heading = GTK_LABEL (gtk_builder_get_object (builder, "heading"));
  priv->working = GTK_WIDGET (gtk_builder_get_object (builder, "working"));
  priv->list = GTK_LIST_BOX (gtk_builder_get_object (builder, "list"));
  us_connect (priv->list, "row-activated", row_activated, self);
  us_connect (gtk_builder_get_object (builder, "close"), "clicked", gtk_widget_hide, self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (gtk_builder_get_object (builder, "content")));
}
