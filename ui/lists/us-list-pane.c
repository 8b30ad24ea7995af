#include "us-list-pane.h"

#include "us-callbacks.h"
#include "us-describe.h"
#include "us-row-view.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  UsPages *pages; /* owned */
  UsRowView *view;
  GtkWidget *body;
  GtkLabel *placeholder;
  char *placeholder_text;
  UsCommandLine command;
  GtkWidget *search_bar;
  GtkEditable *search;
  gboolean follows_now;
} UsListPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (UsListPane, us_list_pane, US_TYPE_PANE)

static UsListPanePrivate *
get_private (gpointer pane)
{
  return us_list_pane_get_instance_private (US_LIST_PANE (pane));
}

static const char *
get_search_text (gpointer pane)
{
  GtkEditable *search = get_private (pane)->search;

  return search != NULL ? gtk_editable_get_text (search) : "";
}

static void
show_placeholder (UsListPane *self)
{
  UsListPanePrivate *priv = get_private (self);
  UsPageReply *reply = us_pages_get_reply (priv->pages);
  const char *usual = _ (US_LIST_PANE_GET_CLASS (self)->placeholder);
  const char *text = usual;

  if (reply != NULL && !reply->ok)
    text = reply->error;
  else if (*get_search_text (self) != '\0')
    text = _ ("Nothing matches");
  else if (priv->placeholder_text != NULL)
    text = priv->placeholder_text;
  /* The usual words for an empty list can wait until the user asks; any others are news. */
  us_pane_set_empty (US_PANE (self),
                     g_list_model_get_n_items (G_LIST_MODEL (priv->pages)) == 0 && text == usual);
  gtk_label_set_text (priv->placeholder, text);
  gtk_widget_set_visible (GTK_WIDGET (priv->placeholder),
                          g_list_model_get_n_items (G_LIST_MODEL (priv->pages)) == 0);
}

static void
pages_changed (UsListPane *self)
{
  UsListPanePrivate *priv = get_private (self);
  guint size = g_list_model_get_n_items (G_LIST_MODEL (priv->pages));
  gint64 now = us_pages_locate_now (priv->pages);
  UsFollow follows = US_LIST_PANE_GET_CLASS (self)->follows;

  gtk_accessible_update_property (GTK_ACCESSIBLE (priv->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  us_pane_get_title (US_PANE (self)), -1);
  us_row_view_update (priv->view, size);
  show_placeholder (self);
  if (!priv->follows_now)
    return;
  priv->follows_now = !us_pages_is_current (priv->pages);
  if (now != US_ABSENT)
    us_row_view_reveal (priv->view, now);
  else if (follows != US_FOLLOW_NOW)
    us_row_view_reveal (priv->view, follows == US_FOLLOW_END ? size : 0);
}

static UsPages *
get_pages (UsListPane *self)
{
  UsListPanePrivate *priv = get_private (self);
  UsListPaneClass *klass = US_LIST_PANE_GET_CLASS (self);

  if (priv->pages == NULL)
    {
      priv->pages = us_pages_new (us_pane_get_debugger (self), klass->item_type, klass->unfold,
                                  klass->starts_unfolded);
      us_connect (priv->pages, "items-changed", pages_changed, self);
    }
  return priv->pages;
}

void
us_list_pane_load (gpointer pane, UsCommandLine command)
{
  UsListPanePrivate *priv = get_private (pane);
  const char *wanted = get_search_text (pane);

  us_command_clear (&priv->command);
  priv->command = us_command_add_word_option (command, "matching", *wanted != '\0' ? wanted : NULL);
  us_pages_load (get_pages (pane), priv->command.text->str);
}

void
us_list_pane_load_items (gpointer pane, GPtrArray *items)
{
  us_pages_load_items (get_pages (pane), items);
}

static void
load (UsListPane *self)
{
  UsListPaneClass *klass = US_LIST_PANE_GET_CLASS (self);

  if (klass->command != NULL)
    us_list_pane_load (self, us_command_as_given (klass->command));
  else
    klass->load (self);
}

void
us_list_pane_reload (gpointer pane)
{
  if (!us_debugger_is_open (us_pane_get_debugger (pane)))
    return;
  get_private (pane)->follows_now = TRUE;
  load (pane);
}

static void
stop_search (UsListPane *self)
{
  UsListPanePrivate *priv = get_private (self);

  gtk_editable_set_text (priv->search, "");
  gtk_widget_child_focus (GTK_WIDGET (priv->view), GTK_DIR_TAB_FORWARD);
  gtk_widget_set_visible (priv->search_bar, FALSE);
}

static void
add_search (UsListPane *self, const char *label)
{
  UsListPanePrivate *priv = get_private (self);

  priv->search_bar = g_object_new (GTK_TYPE_BOX, "css-name", "entrybar", NULL);
  priv->search =
      g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", label, "hexpand", TRUE, NULL);
  us_widget_set_label (GTK_WIDGET (priv->search), label);
  us_connect (priv->search, "search-changed", us_list_pane_reload, self);
  us_connect (priv->search, "stop-search", stop_search, self);
  gtk_box_append (GTK_BOX (priv->search_bar), GTK_WIDGET (priv->search));
  gtk_box_prepend (GTK_BOX (self), priv->search_bar);
}

gboolean
us_list_pane_start_search (gpointer pane)
{
  UsListPaneClass *klass = US_LIST_PANE_GET_CLASS (pane);
  UsListPanePrivate *priv = get_private (pane);

  if (klass->start_search != NULL)
    klass->start_search (pane);
  if (klass->search_label == NULL)
    return klass->start_search != NULL;
  if (priv->search == NULL)
    add_search (pane, _ (klass->search_label));
  gtk_widget_set_visible (priv->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (priv->search));
  return TRUE;
}

static void
found (gpointer pane, UsPageReply *reply)
{
  if (reply->found == US_ABSENT)
    return;
  get_private (pane)->follows_now = FALSE;
  us_row_view_reveal (get_private (pane)->view,
                      us_pages_locate (get_pages (pane), us_count (reply->found)));
}

void
us_list_pane_find (gpointer pane, gint64 id)
{
  const UsCommandLine *list = &get_private (pane)->command;

  if (id != US_ABSENT && list->text != NULL)
    us_debugger_ask (us_pane_get_debugger (pane), pane, found,
                     us_command_add_number_option (
                         us_command_add_page (us_command_copy (list), 0, 0), "find", id));
}

void
us_list_pane_set_placeholder (gpointer pane, const char *text)
{
  UsListPanePrivate *priv = get_private (pane);

  g_free (priv->placeholder_text);
  priv->placeholder_text = g_strdup (text);
}

void
us_list_pane_scroll_sideways (gpointer pane)
{
  UsRowView *view = get_private (pane)->view;

  us_row_view_scroll_sideways (view);
  g_object_set (gtk_widget_get_parent (GTK_WIDGET (view)), "hscrollbar-policy",
                GTK_POLICY_AUTOMATIC, NULL);
}

static void
describe_row (UsListPane *self, UsRow *row, guint position)
{
  g_autoptr (UsRowPlace) place = g_list_model_get_item (G_LIST_MODEL (get_pages (self)), position);

  if (place == NULL)
    return;
  if (place->is_now)
    {
      us_row_add_flags (row, US_ROW_NOW);
      /* Translators: the line between a run's past and its future. */
      us_row_add_text (row, US_TEXT_STRONG, "%s", _ ("now"));
    }
  if (place->item == NULL)
    return;
  /* The branches of a while-program have only numbers. */
  if (!g_str_equal (us_debugger_get_status (us_pane_get_debugger (self))->language, "while"))
    us_row_use_labels (row, us_debugger_get_labels (us_pane_get_debugger (self)));
  us_row_set_depth (row, place->depth);
  if (place->can_unfold)
    us_row_add_flags (row, place->is_unfolded ? US_ROW_UNFOLDED : US_ROW_FOLDED);
  else if (place->depth > 0 || US_LIST_PANE_GET_CLASS (self)->unfold == us_unfold_term)
    us_row_add_flags (row, US_ROW_LEAF);
  US_LIST_PANE_GET_CLASS (self)->describe (self, row, place);
}

static void
select_row (UsListPane *self, guint position)
{
  UsListPaneClass *klass = US_LIST_PANE_GET_CLASS (self);
  g_autoptr (UsRowPlace) place = g_list_model_get_item (G_LIST_MODEL (get_pages (self)), position);
  const UsReply *item = place != NULL ? place->item : NULL;
  gint64 event;

  if (item == NULL)
    return;
  event = klass->lists_events ? item->id : item->event;
  if (klass->select != NULL)
    klass->select (self, place->item);
  else if (event != US_ABSENT)
    us_debugger_select_event (us_pane_get_debugger (self), event);
}

static void
unfold_row (UsListPane *self, guint position, gboolean unfolded)
{
  UsListPaneClass *klass = US_LIST_PANE_GET_CLASS (self);
  g_autoptr (UsRowPlace) place = g_list_model_get_item (G_LIST_MODEL (get_pages (self)), position);

  if (klass->set_unfolded == NULL)
    us_pages_set_unfolded (get_pages (self), position, unfolded);
  else if (place != NULL && place->item != NULL)
    klass->set_unfolded (self, place->item, unfolded);
}

static void
point_at_move (UsListPane *self, const char *move)
{
  us_debugger_preview (us_pane_get_debugger (self), move);
}

static void
us_list_pane_refresh (UsPane *pane, UsChange changes)
{
  UsListPane *self = US_LIST_PANE (pane);
  UsListPanePrivate *priv = get_private (self);
  UsChange subject = US_LIST_PANE_GET_CLASS (self)->depends_on;

  if (changes & (US_CHANGE_POSITION | subject))
    priv->follows_now = TRUE;
  if (changes & (US_CHANGE_RUN | subject))
    load (self);
  else if (changes != US_CHANGE_PROGRESS)
    us_row_view_update (priv->view, g_list_model_get_n_items (G_LIST_MODEL (get_pages (self))));
  if ((changes & US_CHANGE_EVENT) && US_LIST_PANE_GET_CLASS (self)->lists_events)
    us_list_pane_find (self, us_debugger_get_event (us_pane_get_debugger (self)));
}

static gboolean
us_list_pane_is_relevant (UsPane *pane, UsStatusReply *status)
{
  glong offset = US_LIST_PANE_GET_CLASS (pane)->counted_by;

  return offset == 0 || G_STRUCT_MEMBER (guint, status, offset) > 0;
}

static void
us_list_pane_finalize (GObject *object)
{
  UsListPanePrivate *priv = get_private (object);

  g_clear_object (&priv->pages);
  g_free (priv->placeholder_text);
  us_command_clear (&priv->command);
  G_OBJECT_CLASS (us_list_pane_parent_class)->finalize (object);
}

static void
us_list_pane_class_init (UsListPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_list_pane_finalize;
  klass->item_type = US_TYPE_REPLY;
  US_PANE_CLASS (klass)->refresh = us_list_pane_refresh;
  US_PANE_CLASS (klass)->is_relevant = us_list_pane_is_relevant;
}

static void
shrunk_changed (UsListPane *self)
{
  gtk_widget_set_visible (get_private (self)->body, !us_pane_is_shrunk (US_PANE (self)));
}

static GtkWidget *
new_scroller (gpointer child)
{
  /* A scrollbar that floats would cover the rows' buttons. */
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "overlay-scrolling", FALSE, "focusable", FALSE, NULL);

  gtk_widget_add_css_class (scroller, "rows");
  return scroller;
}

static void
us_list_pane_init (UsListPane *self)
{
  UsListPanePrivate *priv = get_private (self);
  GtkOverlay *overlay = g_object_new (GTK_TYPE_OVERLAY, "vexpand", TRUE, NULL);
  GtkWidget *cover;

  priv->view = g_object_new (US_TYPE_ROW_VIEW, NULL);
  us_connect (priv->view, "describe", describe_row, self);
  us_connect (priv->view, "select", select_row, self);
  us_connect (priv->view, "unfold", unfold_row, self);
  us_connect (priv->view, "point", point_at_move, self);
  gtk_overlay_set_child (overlay, new_scroller (priv->view));

  priv->placeholder = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                    "justify", GTK_JUSTIFY_CENTER, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (priv->placeholder), "placeholder");
  cover = new_scroller (priv->placeholder);
  g_object_bind_property (priv->placeholder, "visible", cover, "visible", G_BINDING_DEFAULT);
  gtk_overlay_add_overlay (overlay, cover);
  priv->body = GTK_WIDGET (overlay);
  gtk_box_append (GTK_BOX (self), priv->body);
  us_connect (self, "shrunk-changed", shrunk_changed, self);
}
