#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define WATCH_KEY "us-watch" /* on a row: the expression that it is the value of */

struct _UsEvaluatePane
{
  UsListPane parent_instance;
  GtkEditable *entry;
  char *expression;
  GPtrArray *watches; /* of expressions */
  GQueue awaited;     /* of the same, or "" for the entry's; NULL ends a round */
  GPtrArray *results; /* of this round */
};

G_DEFINE_FINAL_TYPE (UsEvaluatePane, us_evaluate_pane, US_TYPE_LIST_PANE)

static void
evaluated (gpointer pane, UsValueReply *reply)
{
  UsEvaluatePane *self = pane;
  char *watch = g_queue_pop_head (&self->awaited);
  UsReply *row = reply->result != NULL ? reply->result : &reply->reply;

  if (*reply->notice != '\0')
    gtk_widget_activate_action (pane, "win.notify", "s", reply->notice);
  g_object_set_data_full (G_OBJECT (row), WATCH_KEY, watch, g_free);
  row->name = watch;
  if (reply->ok || self->watches->len > 0)
    g_ptr_array_add (self->results, g_object_ref (row));
  if (g_queue_peek_head (&self->awaited) != NULL)
    return;
  g_queue_pop_head (&self->awaited);
  us_list_pane_set_placeholder (pane, reply->error);
  us_list_pane_load_items (pane, self->results);
  g_ptr_array_unref (self->results);
  self->results = g_ptr_array_new_with_free_func (g_object_unref);
}

/* @is_live: for the entry's expression */
static void
evaluate_all (UsEvaluatePane *self, gboolean is_live)
{
  UsDebugger *debugger = us_pane_get_debugger (self);
  UsFrameChoice frame = us_debugger_get_frame (debugger);
  gboolean has_own = self->expression != NULL && *self->expression != '\0';

  if (has_own)
    {
      g_queue_push_tail (&self->awaited, g_strdup (""));
      us_debugger_ask (debugger, self, evaluated,
                       us_command_eval (frame, is_live, self->expression));
    }
  for (guint i = 0; i < self->watches->len; i++)
    {
      const char *watch = self->watches->pdata[i];

      g_queue_push_tail (&self->awaited, g_strdup (watch));
      us_debugger_ask (debugger, self, evaluated, us_command_eval (frame, FALSE, watch));
    }
  if (has_own || self->watches->len > 0)
    g_queue_push_tail (&self->awaited, NULL);
  else
    {
      us_list_pane_set_placeholder (self, NULL);
      us_list_pane_load_items (self, NULL);
    }
}

static void
load (UsListPane *self)
{
  evaluate_all (US_EVALUATE_PANE (self), FALSE);
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  const char *watch = g_object_get_data (G_OBJECT (place->item), WATCH_KEY);

  if (watch != NULL && *watch != '\0')
    us_row_add_target (row, US_ROW_UNWATCH, _ ("Remove Watch"), "%s", watch);
  us_describe_term (row, place->item);
  us_row_add_text (row, US_TEXT_ASIDE, "%s", place->item->error);
}

static void
take_expression (UsEvaluatePane *self)
{
  g_free (self->expression);
  self->expression = g_strdup (gtk_editable_get_text (self->entry));
}

static void
entry_activated (UsEvaluatePane *self)
{
  take_expression (self);
  us_list_pane_reload (self);
}

/* Only once, not after each move: it makes the whole run again. */
static void
ask_system (UsEvaluatePane *self)
{
  take_expression (self);
  evaluate_all (self, TRUE);
  g_clear_pointer (&self->expression, g_free);
}

static void
add_watch (UsEvaluatePane *self)
{
  const char *text = gtk_editable_get_text (self->entry);

  if (*text != '\0' && !g_ptr_array_find_with_equal_func (self->watches, text, g_str_equal, NULL))
    g_ptr_array_add (self->watches, g_strdup (text));
  gtk_editable_set_text (self->entry, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  entry_activated (self);
}

static void
unwatch_action (GtkWidget *pane, const char *name, GVariant *watch)
{
  GPtrArray *watches = US_EVALUATE_PANE (pane)->watches;
  guint index;

  if (g_ptr_array_find_with_equal_func (watches, g_variant_get_string (watch, NULL), g_str_equal,
                                        &index))
    g_ptr_array_remove_index (watches, index);
  us_list_pane_reload (pane);
}

static void
finalize (GObject *object)
{
  UsEvaluatePane *self = US_EVALUATE_PANE (object);

  g_free (self->expression);
  g_ptr_array_unref (self->watches);
  g_ptr_array_unref (self->results);
  g_queue_clear_full (&self->awaited, g_free);
  G_OBJECT_CLASS (us_evaluate_pane_parent_class)->finalize (object);
}

static void
us_evaluate_pane_class_init (UsEvaluatePaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "evaluate.unwatch", "s",
                                   unwatch_action);
  list_class->depends_on = US_CHANGE_FRAME;
  list_class->placeholder = N_ ("Any expression, with this frame’s variables");
  list_class->load = load;
  list_class->unfold = us_unfold_term;
  list_class->describe = describe;
}

static void
us_evaluate_pane_init (UsEvaluatePane *self)
{
  GtkBox *bar = g_object_new (GTK_TYPE_BOX, "css-name", "entrybar", NULL);
  GtkWidget *entry = us_code_entry_new (_ ("Expression"));
  GtkWidget *watch = us_tool_new (GTK_TYPE_BUTTON, "list-add-symbolic", _ ("Add Watch"), NULL);
  GtkWidget *ask =
      us_tool_new (GTK_TYPE_BUTTON, "us-continue-symbolic", _ ("Ask the Running System"), NULL);

  self->entry = GTK_EDITABLE (entry);
  self->watches = g_ptr_array_new_with_free_func (g_free);
  self->results = g_ptr_array_new_with_free_func (g_object_unref);
  us_connect (entry, "activate", entry_activated, self);
  us_connect (watch, "clicked", add_watch, self);
  us_connect (ask, "clicked", ask_system, self);
  gtk_box_append (bar, entry);
  gtk_box_append (bar, watch);
  gtk_box_append (bar, ask);
  gtk_box_prepend (GTK_BOX (self), GTK_WIDGET (bar));
}
