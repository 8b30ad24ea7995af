#include "us-diagram-gestures.h"

#include "us-diagram-actions.h"
#include "us-metrics.h"

#include <math.h>

/* How near the pointer must be, in pixels. */
#define MARK_REACH 10
#define NOW_REACH 5

/* A pointer that only passes over a mark previews nothing. */
#define HOVER_DELAY_MS 250

#define WHEEL_ZOOM 1.2

typedef struct
{
  UsDiagramView *view; /* owns this */
  double x, y;         /* of the pointer */
  gint64 hovered;      /* an event */
  guint hover_timer;
  gint64 dragged; /* the process whose "now" is held */
  char *last_drag;
  guint edge_tick;
  double start_x, start_y;
  double pinched_zoom;
} Gestures;

static UsDebugger *
get_debugger (Gestures *self)
{
  return us_diagram_view_get_debugger (self->view);
}

/* Picking */

static gboolean
is_on_label (const UsScene *scene, const UsViewport *viewport, const UsSceneMark *mark, double dx,
             double dy)
{
  double length;

  if (mark->text == NULL || viewport->zoom < US_MIN_LABEL_ZOOM)
    return FALSE;
  length = MIN (mark->room, us_scene_estimate_label (scene, mark)) * viewport->stretch;
  return dx * mark->side > 0 && dx * mark->side < length * viewport->zoom
         && fabs (dy) < US_TEXT_SIZE * viewport->zoom;
}

static const UsSceneMark *
pick_mark (const UsScene *scene, const UsViewport *viewport, double x, double y)
{
  const UsSceneMark *found = NULL;
  double nearest = MARK_REACH * MAX (1, viewport->zoom);

  for (const UsSceneMark *mark = scene->marks; mark < scene->marks + scene->n_marks; mark++)
    {
      double dx = x - us_viewport_get_x (viewport, mark->x);
      double dy = y - us_viewport_get_y (viewport, mark->y);

      if (hypot (dx, dy) < nearest)
        {
          found = mark;
          nearest = hypot (dx, dy);
        }
      else if (found == NULL && is_on_label (scene, viewport, mark, dx, dy))
        found = mark;
    }
  return found;
}

UsDiagramHit
us_diagram_pick (UsDiagramView *view, double x, double y)
{
  const UsScene *scene = us_diagram_view_get_scene (view);
  UsViewport viewport = us_diagram_view_get_viewport (view);
  UsDiagramHit hit = { .is_header = y < us_diagram_view_get_header_height (view) };

  if (scene == NULL)
    return hit;
  hit.lane = us_scene_get_lane_at (scene, (x + viewport.left) / viewport.zoom / viewport.stretch);
  if (hit.is_header)
    return hit;
  hit.is_now =
      hit.lane != NULL && fabs (us_viewport_get_y (&viewport, hit.lane->now) - y) <= NOW_REACH;
  if (!hit.is_now)
    hit.mark = pick_mark (scene, &viewport, x, y);
  if (hit.mark != NULL)
    hit.lane = us_scene_find_lane (scene, hit.mark->process);
  return hit;
}

static char *
format_move (const UsSceneMark *mark)
{
  return us_command_to_string (mark->done ? us_command_roll_event (mark->id)
                                          : us_command_replay_event (mark->id));
}

/* Hovering. There is no tooltip, which would cover the preview. */

static void
hover_settled (gpointer data)
{
  Gestures *self = data;
  const UsSceneMark *mark =
      us_scene_find_mark (us_diagram_view_get_scene (self->view), self->hovered);
  g_autofree char *move = NULL;

  self->hover_timer = 0;
  if (mark == NULL)
    return;
  move = format_move (mark);
  us_debugger_preview (get_debugger (self), move);
}

static void
hover (Gestures *self, const UsSceneMark *mark)
{
  gint64 id = mark != NULL ? mark->id : US_ABSENT;

  if (id == self->hovered)
    return;
  if (self->hovered != US_ABSENT && self->hover_timer == 0 && get_debugger (self) != NULL)
    us_debugger_preview (get_debugger (self), NULL);
  g_clear_handle_id (&self->hover_timer, g_source_remove);
  self->hovered = id;
  if (mark != NULL)
    self->hover_timer = g_timeout_add_once (HOVER_DELAY_MS, hover_settled, self);
}

static void
pointer_moved (Gestures *self, double x, double y, GtkEventController *controller)
{
  UsDiagramHit hit;
  const char *cursor = NULL;

  if (gtk_event_controller_get_current_event_state (controller) & GDK_BUTTON1_MASK)
    return;
  hit = us_diagram_pick (self->view, x, y);
  self->x = x;
  self->y = y;
  if (hit.is_now)
    cursor = "ns-resize";
  else if (hit.mark != NULL || (hit.is_header && hit.lane != NULL))
    cursor = "pointer";
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->view), cursor);
  hover (self, hit.mark);
}

static void
pointer_left (Gestures *self)
{
  hover (self, NULL);
}

/* Clicking */

static void
clicked (Gestures *self, int n_presses, double x, double y)
{
  UsDiagramHit hit = us_diagram_pick (self->view, x, y);
  g_autofree char *move = hit.mark != NULL ? format_move (hit.mark) : NULL;

  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  if (hit.mark != NULL && n_presses == 2)
    {
      /* A preview still to come would hide what the move did. */
      g_clear_handle_id (&self->hover_timer, g_source_remove);
      us_debugger_move (get_debugger (self), us_command_as_given (move));
    }
  else if (hit.mark != NULL)
    us_debugger_select_event (get_debugger (self), hit.mark->id);
  else if (hit.is_header && hit.lane != NULL && n_presses == 2)
    gtk_widget_activate_action (GTK_WIDGET (self->view), us_diagram_get_fold_action (hit.lane), "x",
                                hit.lane->process);
  else if (hit.is_header && hit.lane != NULL)
    us_debugger_select_process (get_debugger (self), hit.lane->process);
}

/* Dragging */

/* Returns: (nullable): the command that puts "now" in @lane at the height @y. */
static char *
format_drag (const UsScene *scene, const UsSceneLane *lane, double y)
{
  gint64 n_done = US_ABSENT;

  /* A group's line moves by whole rows. */
  if (lane->count > 1)
    return us_command_to_string (us_command_lane_drag (
        lane->process,
        MAX (0, lround ((y - lane->now) / US_ROW_HEIGHT) * US_ROW_HEIGHT + lround (lane->now))));
  if (y < lane->birth)
    return us_command_to_string (us_command_drag (lane->process, US_ABSENT));
  for (const UsSceneMark *mark = scene->marks; mark < scene->marks + scene->n_marks; mark++)
    if (mark->process == lane->process && (mark->y < y || n_done == US_ABSENT))
      n_done = mark->y < y ? mark->index + 1 : mark->index;
  if (n_done == US_ABSENT)
    return NULL;
  return us_command_to_string (us_command_drag (lane->process, n_done));
}

static void
drag_now (Gestures *self)
{
  const UsScene *scene = us_diagram_view_get_scene (self->view);
  const UsSceneLane *lane = us_scene_find_lane (scene, self->dragged);
  UsViewport viewport = us_diagram_view_get_viewport (self->view);
  double y = CLAMP (self->y, us_diagram_view_get_header_height (self->view), viewport.height);
  g_autofree char *command = NULL;

  if (lane != NULL)
    command = format_drag (scene, lane, (y + viewport.top) / viewport.zoom);
  if (command == NULL || g_strcmp0 (command, self->last_drag) == 0)
    return;
  us_debugger_drag (get_debugger (self), us_command_as_given (command));
  g_free (self->last_drag);
  self->last_drag = g_steal_pointer (&command);
}

/* Past the top or the bottom of the view, the drag goes on by scrolling. */
static gboolean
scroll_at_edge (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  Gestures *self = data;
  double beyond = self->y
                  - CLAMP (self->y, us_diagram_view_get_header_height (self->view),
                           gtk_widget_get_height (widget));

  if (beyond != 0)
    {
      us_diagram_view_scroll_by (self->view, 0, beyond / 4);
      drag_now (self);
    }
  return G_SOURCE_CONTINUE;
}

static void
drag_began (Gestures *self, double x, double y)
{
  UsDiagramHit hit = us_diagram_pick (self->view, x, y);

  self->start_x = self->x = x;
  self->start_y = self->y = y;
  if (!hit.is_now)
    return;
  self->dragged = hit.lane->process;
  self->last_drag = format_drag (us_diagram_view_get_scene (self->view), hit.lane, hit.lane->now);
  self->edge_tick =
      gtk_widget_add_tick_callback (GTK_WIDGET (self->view), scroll_at_edge, self, NULL);
  us_diagram_view_hold (self->view, TRUE);
}

static void
drag_went_on (Gestures *self, double dx, double dy, GtkGesture *gesture)
{
  double last_x = self->x;
  double last_y = self->y;

  /* From here on it is no click. */
  if (hypot (dx, dy) > NOW_REACH)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->x = self->start_x + dx;
  self->y = self->start_y + dy;
  if (self->dragged != US_ABSENT)
    drag_now (self);
  else
    us_diagram_view_scroll_by (self->view, last_x - self->x, last_y - self->y);
}

static void
drag_ended (Gestures *self)
{
  if (self->dragged == US_ABSENT)
    return;
  self->dragged = US_ABSENT;
  g_clear_pointer (&self->last_drag, g_free);
  gtk_widget_remove_tick_callback (GTK_WIDGET (self->view), self->edge_tick);
  us_diagram_view_hold (self->view, FALSE);
}

/* Zooming */

static gboolean
wheel_turned (Gestures *self, double dx, double dy, GtkEventController *controller)
{
  gboolean is_wheel =
      gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller))
      == GDK_SCROLL_UNIT_WHEEL;

  hover (self, NULL);
  if (!(gtk_event_controller_get_current_event_state (controller) & GDK_CONTROL_MASK))
    return FALSE;
  us_diagram_view_zoom_to (self->view,
                           us_diagram_view_get_zoom (self->view)
                               * pow (WHEEL_ZOOM, is_wheel ? -dy : -dy / US_ROW_HEIGHT),
                           self->x, self->y);
  return TRUE;
}

static void
pinch_began (Gestures *self)
{
  self->pinched_zoom = us_diagram_view_get_zoom (self->view);
}

static void
pinched (Gestures *self, double scale, GtkGesture *gesture)
{
  double x;
  double y;

  if (gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    us_diagram_view_zoom_to (self->view, self->pinched_zoom * scale, x, y);
}

static void
free_gestures (gpointer data)
{
  Gestures *self = data;

  g_free (self->last_drag);
  g_free (self);
}

static gpointer
add_controller (Gestures *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self->view), controller);
  return controller;
}

void
us_diagram_add_gestures (UsDiagramView *view)
{
  Gestures *self = g_new (Gestures, 1);
  gpointer controller;

  *self = (Gestures){ .view = view, .hovered = US_ABSENT, .dragged = US_ABSENT };
  g_object_set_data_full (G_OBJECT (view), "gestures", self, free_gestures);
  g_signal_connect_swapped (view, "unmap", G_CALLBACK (pointer_left), self);

  controller = add_controller (self, gtk_event_controller_motion_new ());
  g_signal_connect_swapped (controller, "motion", G_CALLBACK (pointer_moved), self);
  g_signal_connect_swapped (controller, "leave", G_CALLBACK (pointer_left), self);
  controller = add_controller (self, gtk_gesture_click_new ());
  g_signal_connect_swapped (controller, "released", G_CALLBACK (clicked), self);
  controller = add_controller (self, gtk_gesture_drag_new ());
  g_signal_connect_swapped (controller, "drag-begin", G_CALLBACK (drag_began), self);
  g_signal_connect_swapped (controller, "drag-update", G_CALLBACK (drag_went_on), self);
  g_signal_connect_swapped (controller, "drag-end", G_CALLBACK (drag_ended), self);
  controller = add_controller (
      self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
  g_signal_connect_swapped (controller, "scroll", G_CALLBACK (wheel_turned), self);
  controller = add_controller (self, gtk_gesture_zoom_new ());
  g_signal_connect_swapped (controller, "begin", G_CALLBACK (pinch_began), self);
  g_signal_connect_swapped (controller, "scale-changed", G_CALLBACK (pinched), self);
}
