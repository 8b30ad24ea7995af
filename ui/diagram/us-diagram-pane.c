#include "us-diagram-pane.h"

#include "us-describe.h"
#include "us-diagram-actions.h"
#include "us-diagram-gestures.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsDiagramPane
{
  UsPane parent_instance;
  UsDiagramView *view;
  GtkWidget *tools;
  GtkSearchBar *filter_bar;
  GtkEditable *filter;
  GtkLabel *notice;
  GtkButton *hidden_lanes;
  UsRow *row;
  GtkPopover *menu;
  char *filter_error;

  gint64 menu_event; /* the menu opens once this is selected */
};

G_DEFINE_FINAL_TYPE (UsDiagramPane, us_diagram_pane, US_TYPE_PANE)

/* Notices */

static void
show_notices (UsDiagramPane *self, UsDiagramReply *excerpt)
{
  guint n_hidden = excerpt->hidden;
  g_autofree char *label = g_strdup_printf (
      ngettext ("Show %u Hidden Lane", "Show %u Hidden Lanes", n_hidden), n_hidden);
  const char *notice = self->filter_error;

  if (notice == NULL && excerpt->sampled)
    notice = _ ("Zoom in to see every event");
  else if (notice == NULL && excerpt->total == 0 && *gtk_editable_get_text (self->filter) != '\0')
    notice = _ ("No message matches");
  gtk_label_set_text (self->notice, notice != NULL ? notice : "");
  gtk_widget_set_visible (GTK_WIDGET (self->notice), notice != NULL);
  gtk_button_set_label (self->hidden_lanes, label);
  gtk_widget_set_visible (GTK_WIDGET (self->hidden_lanes), n_hidden > 0);
}

static void
filter_answered (gpointer owner, UsReply *reply)
{
  UsDiagramPane *self = owner;

  g_clear_pointer (&self->filter_error, g_free);
  if (self->view == NULL)
    return;
  if (!reply->ok)
    self->filter_error = g_strdup (*reply->cause != '\0' ? reply->cause : reply->error);
  us_widget_set_css_class (GTK_WIDGET (self->filter), "error", self->filter_error != NULL);
  us_diagram_view_refresh (self->view, us_pane_get_debugger (self),
                           US_CHANGE_RUN | US_CHANGE_POSITION);
}

static void
filter_changed (UsDiagramPane *self)
{
  us_debugger_ask (us_pane_get_debugger (self), self, filter_answered,
                   us_command_filter (gtk_editable_get_text (self->filter)));
}

/* The selected event */

static void
describe_selection (UsDiagramPane *self)
{
  UsDebugger *debugger = us_pane_get_debugger (self);
  UsEventItem *event = us_debugger_get_event_fields (debugger);

  us_row_begin (self->row);
  if (event != NULL)
    {
      if (!g_str_equal (us_debugger_get_status (debugger)->language, "while"))
        us_row_use_labels (self->row, us_debugger_get_labels (debugger));
      us_row_set_process (self->row, event->process);
      us_describe_event (self->row, event, debugger);
    }
  else
    us_row_add_text (self->row, US_TEXT_DIM, "%s",
                     _ ("Double-click an event, or drag the “now” line"));
  us_row_end (self->row);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  event != NULL ? event->text : "", -1);
}

static void
row_entered (UsDiagramPane *self)
{
  us_debugger_preview (us_pane_get_debugger (self), us_row_get_move (self->row));
}

static void
row_left (UsDiagramPane *self)
{
  us_debugger_preview (us_pane_get_debugger (self), NULL);
}

/* The context menu */

static const UsSceneLane *
get_selected_lane (UsDiagramPane *self)
{
  const UsScene *scene = us_diagram_view_get_scene (self->view);

  if (scene == NULL)
    return NULL;
  return us_scene_find_lane (scene, us_debugger_get_process (us_pane_get_debugger (self)));
}

static void
open_menu (UsDiagramPane *self, const UsSceneLane *lane, gboolean with_event)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenuModel) of_event = with_event ? us_row_build_menu (self->row) : NULL;
  g_autoptr (GMenuModel) of_lane = lane != NULL ? us_diagram_build_lane_menu (lane) : NULL;

  if (of_event != NULL)
    g_menu_append_section (menu, NULL, of_event);
  if (of_lane != NULL)
    g_menu_append_section (menu, NULL, of_lane);
  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) == 0)
    return;
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), G_MENU_MODEL (menu));
  gtk_popover_popup (self->menu);
}

static void
point_menu_at (UsDiagramPane *self, double x, double y)
{
  gtk_widget_translate_coordinates (GTK_WIDGET (self->view),
                                    gtk_widget_get_parent (GTK_WIDGET (self->menu)), x, y, &x, &y);
  gtk_popover_set_pointing_to (self->menu, &(GdkRectangle){ (int)x, (int)y, 1, 1 });
}

static void
right_clicked (UsDiagramPane *self, int n_presses, double x, double y)
{
  UsDiagramHit hit = us_diagram_pick (self->view, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  point_menu_at (self, x, y);
  if (hit.mark == NULL)
    {
      open_menu (self, hit.lane, FALSE);
      return;
    }
  self->menu_event = hit.mark->id;
  us_debugger_select_event (us_pane_get_debugger (self), hit.mark->id);
}

static void
open_menu_by_key (UsDiagramPane *self, const UsSceneLane *lane)
{
  UsViewport viewport = us_diagram_view_get_viewport (self->view);
  const UsSceneMark *mark = us_scene_find_mark (
      us_diagram_view_get_scene (self->view), us_debugger_get_event (us_pane_get_debugger (self)));

  point_menu_at (self, us_viewport_get_x (&viewport, lane->x),
                 mark != NULL ? us_viewport_get_y (&viewport, mark->y)
                              : us_diagram_view_get_header_height (self->view));
  open_menu (self, lane, mark != NULL);
}

/* The keyboard */

static void
neighbour_found (gpointer pane, UsReply *reply)
{
  if (reply->event != US_ABSENT)
    us_debugger_select_event (us_pane_get_debugger (pane), reply->event);
}

static void
select_neighbour (UsDiagramPane *self, const char *way)
{
  UsDebugger *debugger = us_pane_get_debugger (self);
  gint64 event = us_debugger_get_event (debugger);

  if (event != US_ABSENT)
    us_debugger_ask (debugger, self, neighbour_found, us_command_show_mark (event, way));
  else
    us_debugger_ask (debugger, self, neighbour_found,
                     us_command_show_lane (us_debugger_get_process (debugger)));
}

static gboolean
press_lane_key (UsDiagramPane *self, guint keyval, GdkModifierType modifiers)
{
  const UsSceneLane *lane = get_selected_lane (self);
  const char *action = NULL;

  if (lane == NULL)
    return FALSE;
  if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
    {
      open_menu_by_key (self, lane);
      return TRUE;
    }
  if (keyval == GDK_KEY_f)
    action = us_diagram_get_fold_action (lane);
  else if (keyval == GDK_KEY_h && lane->count == 1)
    action = "diagram.hide";
  else if (keyval == GDK_KEY_o && lane->count == 1)
    action = "diagram.focus";
  return action != NULL && modifiers == 0
         && gtk_widget_activate_action (GTK_WIDGET (self), action, "x", lane->process);
}

static gboolean
key_pressed (UsDiagramPane *self, guint keyval, guint keycode, GdkModifierType state)
{
  static const char *const ways[] = { "left", "up", "right", "down" };
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();

  if (modifiers == 0 && keyval >= GDK_KEY_Left && keyval <= GDK_KEY_Down)
    {
      select_neighbour (self, ways[keyval - GDK_KEY_Left]);
      return TRUE;
    }
  return us_row_press_key (self->row, keyval, modifiers)
         || press_lane_key (self, keyval, modifiers);
}

/* The pane */

static void
us_diagram_pane_refresh (UsPane *pane, UsChange changes)
{
  UsDiagramPane *self = US_DIAGRAM_PANE (pane);
  UsDebugger *debugger = us_pane_get_debugger (pane);

  if (changes & US_CHANGE_PROGRAM)
    gtk_search_bar_set_search_mode (self->filter_bar, FALSE);
  us_diagram_view_refresh (self->view, debugger, changes);
  if (!(changes & US_CHANGE_EVENT))
    return;
  describe_selection (self);
  if (self->menu_event != US_ABSENT && self->menu_event == us_debugger_get_event (debugger))
    open_menu (self, get_selected_lane (self), TRUE);
  self->menu_event = US_ABSENT;
}

/* The actions are the window's, since the tools are outside the pane, and come and go. */
static void
us_diagram_pane_root (GtkWidget *widget)
{
  UsDiagramPane *self = US_DIAGRAM_PANE (widget);
  g_autoptr (GSimpleActionGroup) actions = us_diagram_actions_new (self->view);
  g_autoptr (GPropertyAction) filter =
      g_property_action_new ("filter", self->filter_bar, "search-mode-enabled");

  GTK_WIDGET_CLASS (us_diagram_pane_parent_class)->root (widget);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (filter));
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "diagram",
                                  G_ACTION_GROUP (actions));
}

static void
us_diagram_pane_unroot (GtkWidget *widget)
{
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "diagram", NULL);
  GTK_WIDGET_CLASS (us_diagram_pane_parent_class)->unroot (widget);
}

static void
us_diagram_pane_dispose (GObject *object)
{
  UsDiagramPane *self = US_DIAGRAM_PANE (object);

  g_clear_pointer (&self->filter_error, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), US_TYPE_DIAGRAM_PANE);
  G_OBJECT_CLASS (us_diagram_pane_parent_class)->dispose (object);
}

static void
us_diagram_pane_class_init (UsDiagramPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_diagram_pane_dispose;
  US_PANE_CLASS (klass)->refresh = us_diagram_pane_refresh;
  widget_class->root = us_diagram_pane_root;
  widget_class->unroot = us_diagram_pane_unroot;
  g_type_ensure (US_TYPE_DIAGRAM_VIEW);
  g_type_ensure (US_TYPE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-diagram-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, view);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, tools);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, filter_bar);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, filter);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, notice);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, hidden_lanes);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, row);
  gtk_widget_class_bind_template_child (widget_class, UsDiagramPane, menu);
  gtk_widget_class_bind_template_callback (widget_class, show_notices);
  gtk_widget_class_bind_template_callback (widget_class, filter_changed);
  gtk_widget_class_bind_template_callback (widget_class, row_entered);
  gtk_widget_class_bind_template_callback (widget_class, row_left);
  gtk_widget_class_bind_template_callback (widget_class, right_clicked);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed);
}

static void
us_diagram_pane_init (UsDiagramPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->menu_event = US_ABSENT;
  us_diagram_add_gestures (self->view);
  gtk_search_bar_connect_entry (self->filter_bar, self->filter);
  g_object_set (self, "tools", self->tools, NULL);
}
