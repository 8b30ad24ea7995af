#include "us-diagram-view.h"

#include "us-callbacks.h"
#include "us-metrics.h"
#include "us-tile.h"

#include <adwaita.h>
#include <math.h>

#define MIN_ZOOM 0.1
#define MAX_ZOOM 3.0

/* Painted beyond each edge, in pixels. Another painting is begun when half of it is left. */
#define MARGIN 192

/* The window's usual font, in pixels. Under a larger one the whole diagram is larger. */
#define USUAL_FONT_SIZE 14.67

typedef struct
{
  double x, y;
} Place;

struct _UsDiagramView
{
  GtkWidget parent_instance;
  UsDebugger *debugger;
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  double zoom;
  double width, height; /* of the whole diagram */

  UsScene *scene;
  GskRenderNode *tile;
  UsViewport painted; /* where @tile lies */
  UsViewport asked;
  UsViewport shown; /* in the last frame */

  gboolean is_busy; /* asking or painting: one at a time, so that scrolling leaves no queue */
  gboolean is_held;
  gint64 deciding;     /* the event of the deciding race that the view last went to */
  gboolean centres;    /* on the place that it goes to */
  Place place;         /* that it last went to... */
  UsViewport at_place; /* ...and how that left the view */
  gboolean needs_place;
  gboolean needs_scene;
  gboolean needs_paint;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (UsDiagramView, us_diagram_view, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static void update (UsDiagramView *self);

/* Geometry */

static double
get_text_scale (UsDiagramView *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  const PangoFontDescription *font = pango_context_get_font_description (context);

  return MAX (1, pango_units_to_double (pango_font_description_get_size (font)) / USUAL_FONT_SIZE);
}

double
us_diagram_view_get_header_height (UsDiagramView *self)
{
  return round (US_HEADER_HEIGHT * get_text_scale (self));
}

/* Where the scroll bars say that the view is. */
static UsViewport
get_wanted (UsDiagramView *self)
{
  UsViewport viewport = {
    .left = round (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL])),
    .top = round (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]))
           - us_diagram_view_get_header_height (self),
    .width = gtk_widget_get_width (GTK_WIDGET (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .zoom = self->zoom * get_text_scale (self),
  };
  double fitting = viewport.width / (self->width * viewport.zoom);

  viewport.stretch =
      fitting >= US_MIN_STRETCH ? MIN (fitting, US_MAX_STRETCH / MIN (1, self->zoom)) : 1;
  return viewport;
}

static gboolean
has_same_scale (const UsViewport *a, const UsViewport *b)
{
  return a->zoom == b->zoom && a->stretch == b->stretch;
}

static gboolean
covers (const UsViewport *tile, const UsViewport *view, double margin)
{
  return has_same_scale (tile, view) && tile->left <= view->left - margin
         && tile->top <= view->top - margin
         && tile->left + tile->width >= view->left + view->width + margin
         && tile->top + tile->height >= view->top + view->height + margin;
}

/* After a jump or a zoom, the view stays on the old painting until there is a new one. It is never
 * blank, and never scaled, which takes a software renderer longer than a frame. */
UsViewport
us_diagram_view_get_viewport (UsDiagramView *self)
{
  UsViewport wanted = get_wanted (self);
  const UsViewport *tile = &self->painted;
  UsViewport viewport = *tile;

  if (self->tile == NULL)
    return wanted;
  viewport.left += MARGIN;
  viewport.top += MARGIN;
  if (has_same_scale (tile, &wanted))
    viewport = wanted;
  else if (has_same_scale (tile, &self->shown))
    viewport = self->shown;
  viewport.width = wanted.width;
  viewport.height = wanted.height;
  viewport.left = MAX (tile->left, MIN (viewport.left, tile->left + tile->width - viewport.width));
  viewport.top = MAX (tile->top, MIN (viewport.top, tile->top + tile->height - viewport.height));
  return viewport;
}

static void
configure_axis (UsDiagramView *self, GtkOrientation axis, double length, double page)
{
  GtkAdjustment *adjustment = self->adjustments[axis];

  gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0,
                            MAX (floor (length), page), US_ROW_HEIGHT * 2, page * 0.9, page);
}

static void
configure (UsDiagramView *self)
{
  UsViewport viewport = get_wanted (self);

  configure_axis (self, GTK_ORIENTATION_HORIZONTAL, self->width * viewport.zoom * viewport.stretch,
                  viewport.width);
  configure_axis (self, GTK_ORIENTATION_VERTICAL, self->height * viewport.zoom,
                  MAX (1, viewport.height - us_diagram_view_get_header_height (self)));
}

void
us_diagram_view_scroll_by (UsDiagramView *self, double dx, double dy)
{
  double by[] = { [GTK_ORIENTATION_HORIZONTAL] = dx, [GTK_ORIENTATION_VERTICAL] = dy };

  for (guint axis = 0; axis < G_N_ELEMENTS (by); axis++)
    if (by[axis] != 0)
      gtk_adjustment_set_value (self->adjustments[axis],
                                gtk_adjustment_get_value (self->adjustments[axis]) + by[axis]);
}

void
us_diagram_view_zoom_to (UsDiagramView *self, double zoom, double x, double y)
{
  UsViewport before = get_wanted (self);
  UsViewport after;

  self->zoom = CLAMP (zoom, MIN_ZOOM, MAX_ZOOM);
  configure (self);
  after = get_wanted (self);
  us_diagram_view_scroll_by (
      self, us_viewport_get_x (&after, (before.left + x) / (before.zoom * before.stretch)) - x,
      us_viewport_get_y (&after, (before.top + y) / before.zoom) - y);
  update (self);
}

void
us_diagram_view_zoom_to_fit (UsDiagramView *self)
{
  UsViewport viewport = get_wanted (self);
  double height = viewport.height - us_diagram_view_get_header_height (self);
  double fitting = MIN (viewport.width / self->width, height / self->height);

  us_diagram_view_zoom_to (self, MIN (1, fitting / get_text_scale (self)), viewport.width / 2,
                           viewport.height / 2);
}

double
us_diagram_view_get_zoom (UsDiagramView *self)
{
  return self->zoom;
}

/* Asking and painting */

static GHashTable *
list_previewed (UsDiagramView *self, const UsScene *scene)
{
  UsPreviewReply *preview = us_debugger_get_preview (self->debugger);
  g_autoptr (GHashTable) ranges = g_hash_table_new (NULL, NULL);
  GHashTable *ids;

  if (preview == NULL)
    return NULL;
  for (guint i = 0; i < preview->ranges.length; i++)
    {
      UsRangeItem *range = preview->ranges.items[i];

      g_hash_table_insert (ranges, GUINT_TO_POINTER (range->process), range);
    }
  ids = g_hash_table_new (NULL, NULL);
  for (const UsSceneMark *mark = scene->marks; mark < scene->marks + scene->n_marks; mark++)
    {
      UsRangeItem *range = g_hash_table_lookup (ranges, GUINT_TO_POINTER (mark->process));

      if (range != NULL && range->first <= mark->index && mark->index <= range->last)
        g_hash_table_add (ids, GUINT_TO_POINTER (mark->id));
    }
  return ids;
}

static UsPicture
make_picture (UsDiagramView *self, UsScene *scene, UsViewport viewport)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return (UsPicture){
    .scene = scene,
    .viewport = viewport,
    .palette = us_palette_get (adw_style_manager_get_dark (style),
                               adw_style_manager_get_high_contrast (style)),
    .selected_event = us_debugger_get_event (self->debugger),
    .selected_process = us_debugger_get_process (self->debugger),
    .has_handles = TRUE,
  };
}

static void
painted (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (UsDiagramView) self = data;
  const UsPicture *picture;
  g_autoptr (GskRenderNode) tile = us_tile_paint_finish (result, &picture);

  if (self->debugger == NULL)
    return;
  g_clear_pointer (&self->tile, gsk_render_node_unref);
  self->tile = g_steal_pointer (&tile);
  g_clear_pointer (&self->scene, us_scene_unref);
  self->scene = us_scene_ref (picture->scene);
  self->painted = picture->viewport;
  self->is_busy = FALSE;
  update (self);
}

static void
paint_again (UsDiagramView *self)
{
  UsPicture picture = make_picture (self, self->scene, self->painted);
  g_autoptr (GHashTable) previewed = list_previewed (self, self->scene);

  picture.previewed = previewed;
  self->needs_paint = FALSE;
  self->is_busy = TRUE;
  us_tile_paint (self, &picture, NULL, gtk_widget_get_scale_factor (GTK_WIDGET (self)), painted);
}

static void
take_size (UsDiagramView *self, UsDiagramReply *reply)
{
  self->width = reply->width;
  self->height = (double)reply->height;
  configure (self);
}

static void
scene_answered (gpointer owner, UsDiagramReply *reply)
{
  UsDiagramView *self = owner;
  UsPicture picture;

  if (self->debugger == NULL || !reply->ok)
    {
      self->is_busy = FALSE;
      return;
    }
  take_size (self, reply);
  g_signal_emit_by_name (self, "excerpt", reply);

  /* What is previewed can be marked only once the worker has read the scene. */
  self->needs_paint = us_debugger_get_preview (self->debugger) != NULL;
  picture = make_picture (self, NULL, self->asked);
  us_tile_paint (self, &picture, reply->reply.json, gtk_widget_get_scale_factor (GTK_WIDGET (self)),
                 painted);
}

static void
ask_scene (UsDiagramView *self, UsViewport viewport)
{
  UsRegion region;

  viewport.left -= MARGIN;
  viewport.top -= MARGIN;
  viewport.width += 2 * MARGIN;
  viewport.height += 2 * MARGIN;
  region = us_viewport_get_region (&viewport);
  self->asked = viewport;
  self->needs_scene = FALSE;
  self->is_busy = TRUE;

  /* A mark further out may have a label that reaches in. */
  us_debugger_ask (self->debugger, self, scene_answered,
                   us_command_show_diagram (
                       lround (MAX (0, region.left - US_LANE_WIDTH)), lround (MAX (0, region.top)),
                       lround (region.right + US_LANE_WIDTH), lround (region.bottom)));
}

/* Returns: how far to scroll so that @point lies between @start and @end. A small slip is put
 * right gently; a point that is far away is brought to the middle. */
static double
measure_slip (double point, double start, double end, double margin)
{
  margin = MIN (margin, (end - start) / 2);
  if (point < start - 2 * margin || point > end + 2 * margin)
    return point - (start + end) / 2;
  return point - CLAMP (point, start + margin, end - margin);
}

static void
scroll_to_place (UsDiagramView *self)
{
  UsViewport viewport = get_wanted (self);

  us_diagram_view_scroll_by (
      self,
      measure_slip (us_viewport_get_x (&viewport, self->place.x), 0, viewport.width,
                    US_LANE_WIDTH * viewport.zoom / 2),
      measure_slip (us_viewport_get_y (&viewport, self->place.y),
                    us_diagram_view_get_header_height (self), viewport.height,
                    self->centres ? viewport.height : US_ROW_HEIGHT * viewport.zoom * 1.5));
  self->at_place = get_wanted (self);
}

static void
place_answered (gpointer owner, UsDiagramReply *reply)
{
  UsDiagramView *self = owner;

  if (self->debugger != NULL && reply->x != US_ABSENT)
    {
      take_size (self, reply);
      self->place = (Place){ (double)reply->x, (double)reply->y };
      scroll_to_place (self);
    }
  self->is_busy = FALSE;
  update (self);
}

static void
ask_place (UsDiagramView *self)
{
  gint64 event = us_debugger_get_event (self->debugger);
  gint64 deciding = us_debugger_get_status (self->debugger)->deciding;

  self->needs_place = FALSE;
  self->is_busy = TRUE;
  self->centres = deciding != US_ABSENT && (deciding != self->deciding || deciding == event);
  self->deciding = deciding;
  if (self->centres)
    event = deciding;
  if (event != US_ABSENT)
    us_debugger_ask (self->debugger, self, place_answered, us_command_show_mark (event, NULL));
  else
    us_debugger_ask (self->debugger, self, place_answered,
                     us_command_show_lane (us_debugger_get_process (self->debugger)));
}

static void
update (UsDiagramView *self)
{
  UsViewport wanted;

  if (self->debugger == NULL || gtk_widget_get_width (GTK_WIDGET (self)) == 0)
    return;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (self->is_busy)
    return;
  wanted = get_wanted (self);
  if (self->needs_place)
    ask_place (self);
  else if (self->needs_scene || !covers (&self->painted, &wanted, MARGIN / 2.0))
    ask_scene (self, wanted);
  else if (self->needs_paint)
    paint_again (self);
}

void
us_diagram_view_refresh (UsDiagramView *self, UsDebugger *debugger, UsChange changes)
{
  g_set_object (&self->debugger, debugger);
  if (changes & (US_CHANGE_PROGRAM | US_CHANGE_RUN))
    self->needs_scene = TRUE;
  if (changes & (US_CHANGE_PROCESS | US_CHANGE_EVENT | US_CHANGE_PREVIEW))
    self->needs_paint = TRUE;
  if (changes & US_CHANGE_PROGRAM)
    self->deciding = US_ABSENT;
  if (((changes & (US_CHANGE_POSITION | US_CHANGE_PROCESS | US_CHANGE_EVENT)) && !self->is_held)
      || us_debugger_get_status (debugger)->deciding != self->deciding)
    self->needs_place = TRUE;
  update (self);
}

void
us_diagram_view_reveal (UsDiagramView *self)
{
  self->needs_place = TRUE;
  update (self);
}

void
us_diagram_view_hold (UsDiagramView *self, gboolean held)
{
  self->is_held = held;
}

const UsScene *
us_diagram_view_get_scene (UsDiagramView *self)
{
  return self->scene;
}

UsDebugger *
us_diagram_view_get_debugger (UsDiagramView *self)
{
  return self->debugger;
}

/* The widget */

static void
snapshot_strip (UsDiagramView *self, GtkSnapshot *snapshot, double width, double height,
                void (*paint_strip) (UsCanvas *, const UsPicture *))
{
  UsPicture picture = make_picture (self, self->scene, self->shown);
  g_auto (UsCanvas) canvas = { 0 };
  graphene_rect_t strip;

  picture.viewport.width = width;
  picture.viewport.height = height;
  graphene_rect_init (&strip, 0, 0, (float)width, (float)height);
  us_canvas_init (&canvas, gtk_snapshot_append_cairo (snapshot, &strip), NULL);
  paint_strip (&canvas, &picture);
}

static void
us_diagram_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  UsDiagramView *self = US_DIAGRAM_VIEW (widget);
  const UsViewport *tile = &self->painted;
  graphene_point_t corner;

  if (self->tile == NULL)
    return;
  self->shown = us_diagram_view_get_viewport (self);
  graphene_point_init (&corner, (float)(tile->left - self->shown.left),
                       (float)(tile->top - self->shown.top));
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &corner);
  gtk_snapshot_append_node (snapshot, self->tile);
  gtk_snapshot_restore (snapshot);
  snapshot_strip (self, snapshot, US_NOW_LABEL_WIDTH, self->shown.height, us_paint_now_label);
  snapshot_strip (self, snapshot, self->shown.width, us_diagram_view_get_header_height (self),
                  us_paint_header);
}

static void
us_diagram_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  UsDiagramView *self = US_DIAGRAM_VIEW (widget);
  UsViewport before = get_wanted (self);

  configure (self);

  /* The move that led here may also bring a banner, or fill a pane that was empty. */
  if (height < self->at_place.height && before.top == self->at_place.top
      && before.left == self->at_place.left && !self->is_held)
    scroll_to_place (self);
  update (self);
}

static void
repaint (UsDiagramView *self)
{
  self->needs_paint = TRUE;
  update (self);
}

static void
set_adjustment (UsDiagramView *self, GtkOrientation axis, GtkAdjustment *adjustment)
{
  if (self->adjustments[axis] != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustments[axis], self);
  g_clear_object (&self->adjustments[axis]);
  self->adjustments[axis] =
      g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  us_connect (self->adjustments[axis], "value-changed", update, self);
}

static void
us_diagram_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (US_DIAGRAM_VIEW (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
us_diagram_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, US_DIAGRAM_VIEW (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
us_diagram_view_dispose (GObject *object)
{
  UsDiagramView *self = US_DIAGRAM_VIEW (object);

  g_clear_object (&self->debugger);
  g_clear_pointer (&self->tile, gsk_render_node_unref);
  g_clear_pointer (&self->scene, us_scene_unref);
  G_OBJECT_CLASS (us_diagram_view_parent_class)->dispose (object);
}

static void
us_diagram_view_finalize (GObject *object)
{
  UsDiagramView *self = US_DIAGRAM_VIEW (object);

  g_object_unref (self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_object_unref (self->adjustments[GTK_ORIENTATION_VERTICAL]);
  G_OBJECT_CLASS (us_diagram_view_parent_class)->finalize (object);
}

static void
us_diagram_view_class_init (UsDiagramViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = us_diagram_view_set_property;
  object_class->get_property = us_diagram_view_get_property;
  object_class->dispose = us_diagram_view_dispose;
  object_class->finalize = us_diagram_view_finalize;
  widget_class->snapshot = us_diagram_view_snapshot;
  widget_class->size_allocate = us_diagram_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "diagram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  US_ADD_SIGNAL (klass, "excerpt", 1, US_TYPE_REPLY);
}

static void
us_diagram_view_init (UsDiagramView *self)
{
  self->zoom = 1;
  self->width = US_LANE_WIDTH;
  self->height = US_ROW_HEIGHT;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  us_connect (adw_style_manager_get_default (), "notify::dark", repaint, self);
  us_connect (adw_style_manager_get_default (), "notify::high-contrast", repaint, self);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (repaint), NULL);
}
