#include "us-arrows.h"

#include "us-metrics.h"
#include "us-shapes.h"

#include <math.h>

#define HEAD_LENGTH 8
#define LOOP_REACH 24

/* An arrow across more lanes than this is faint, so that it hides less of what it crosses. */
#define FAR_LANES 12

/* An arrow on the canvas. */
typedef struct
{
  UsCanvas *canvas;
  UsRegion bounds;
  double x1, y1, x2, y2;
  double scale, width;
  UsColour colour;
} Shaft;

static void
stroke_shaft (const Shaft *shaft, const UsSceneArrow *arrow)
{
  static const double dashes[][2] = {
    [US_ARROW_MESSAGE] = { 0, 0 },    [US_ARROW_EXCHANGE] = { 0, 0 },
    [US_ARROW_SPAWN] = { 3, 3 },      [US_ARROW_SIGNAL] = { 6, 2.5 },
    [US_ARROW_TIMER] = { 1.5, 2.5 },  [US_ARROW_CONFLICT] = { 0.1, 2.6 },
    [US_ARROW_TRAFFIC] = { 10, 1.5 },
  };

  us_canvas_dash (shaft->canvas, shaft->colour, shaft->width,
                  shaft->scale < 0.6 ? 0 : dashes[arrow->kind][0], dashes[arrow->kind][1]);
}

/* Cairo cannot reach points millions of pixels away, so a line is first cut to the canvas. */
static void
add_line (const Shaft *shaft, double x1, double y1, double x2, double y2)
{
  double start = 0;
  double end = 1;

  if (us_region_clip (&shaft->bounds, x1, y1, x2 - x1, y2 - y1, &start, &end))
    us_canvas_line (shaft->canvas, x1 + (x2 - x1) * start, y1 + (y2 - y1) * start,
                    x1 + (x2 - x1) * end, y1 + (y2 - y1) * end);
}

/* Adds a quarter of an ellipse from a lane to the side of it, @drop lower. */
static void
add_bend (const Shaft *shaft, double x, double y, double reach, double drop)
{
  if (!us_region_holds (&shaft->bounds, x, y))
    return;
  cairo_move_to (shaft->canvas->cr, x, y);
  cairo_curve_to (shaft->canvas->cr, x + reach * 0.6, y, x + reach, y + drop * 0.4, x + reach,
                  y + drop);
}

/* Paints the end of an arrow that points along (@dx, @dy), a unit vector. */
static void
paint_end (const Shaft *shaft, const UsPicture *picture, const UsSceneArrow *arrow, double dx,
           double dy)
{
  const UsPalette *palette = &picture->palette;
  UsPen stamp = { shaft->x2, shaft->y2, shaft->scale };
  double length = HEAD_LENGTH * shaft->scale * (arrow->kind == US_ARROW_CONFLICT ? 0.7 : 1);
  double half = length * 0.4;
  cairo_t *cr = shaft->canvas->cr;

  if (!us_region_holds (&shaft->bounds, stamp.x, stamp.y))
    return;
  if (arrow->end == US_END_LOST)
    {
      UsColour colour = arrow->kind == US_ARROW_SIGNAL ? shaft->colour : palette->danger;

      us_paint_cross (shaft->canvas, &stamp, 3.5,
                      arrow->sent ? colour : us_palette_tint (palette, colour, palette->faded));
      return;
    }
  cairo_move_to (cr, stamp.x, stamp.y);
  cairo_line_to (cr, stamp.x - dx * length - dy * half, stamp.y - dy * length + dx * half);
  cairo_line_to (cr, stamp.x - dx * length + dy * half, stamp.y - dy * length - dx * half);
  cairo_close_path (cr);
  us_canvas_outline (shaft->canvas,
                     arrow->done && arrow->end == US_END_ARRIVES ? shaft->colour : palette->paper,
                     shaft->colour, shaft->scale);
}

/* An arrow within one lane goes round its left side. */
static void
paint_loop (Shaft *shaft, const UsPicture *picture, const UsSceneArrow *arrow)
{
  double side = shaft->x1 - LOOP_REACH * shaft->scale;
  double bend = MIN (LOOP_REACH * shaft->scale, (shaft->y2 - shaft->y1) / 2);

  shaft->x2 -= US_SHAPE_RADIUS * shaft->scale;
  add_bend (shaft, shaft->x1, shaft->y1, side - shaft->x1, bend);
  add_line (shaft, side, shaft->y1 + bend, side, shaft->y2 - bend);
  add_bend (shaft, shaft->x2 - HEAD_LENGTH * shaft->scale / 2, shaft->y2,
            side - shaft->x2 + HEAD_LENGTH * shaft->scale / 2, -bend);
  stroke_shaft (shaft, arrow);
  paint_end (shaft, picture, arrow, 1, 0);
}

static void
paint_straight (Shaft *shaft, const UsPicture *picture, const UsSceneArrow *arrow)
{
  double length = hypot (shaft->x2 - shaft->x1, shaft->y2 - shaft->y1);
  double dx = (shaft->x2 - shaft->x1) / length;
  double dy = (shaft->y2 - shaft->y1) / length;
  double short_by = (arrow->end == US_END_ARRIVES ? 1 : 2) * US_SHAPE_RADIUS * shaft->scale;

  shaft->x2 -= dx * MIN (short_by, length / 3);
  shaft->y2 -= dy * MIN (short_by, length / 3);
  add_line (shaft, shaft->x1, shaft->y1, shaft->x2 - dx * shaft->width,
            shaft->y2 - dy * shaft->width);
  stroke_shaft (shaft, arrow);
  paint_end (shaft, picture, arrow, dx, dy);
  if (arrow->kind != US_ARROW_EXCHANGE)
    return;
  shaft->x2 = shaft->x1 + dx * MIN (short_by, length / 3);
  shaft->y2 = shaft->y1 + dy * MIN (short_by, length / 3);
  paint_end (shaft, picture, arrow, -dx, -dy);
}

void
us_paint_arrow (UsCanvas *canvas, const UsPicture *picture, const UsSceneArrow *arrow, double scale)
{
  const UsViewport *viewport = &picture->viewport;
  const UsPalette *palette = &picture->palette;
  double margin = 2 * LOOP_REACH * scale;
  gboolean stressed =
      us_picture_previews (picture, arrow->from)
      || (picture->selected_event != US_SCENE_NONE
          && (picture->selected_event == arrow->from || picture->selected_event == arrow->to));
  Shaft shaft = {
    .canvas = canvas,
    .bounds = { -margin, -margin, viewport->width + margin, viewport->height + margin },
    .x1 = us_viewport_get_x (viewport, arrow->x1),
    .y1 = us_viewport_get_y (viewport, arrow->y1),
    .x2 = us_viewport_get_x (viewport, arrow->x2),
    .y2 = us_viewport_get_y (viewport, arrow->y2),
    .scale = scale,
    .width = (stressed ? 2.6 : 1.4) * scale,
    .colour = arrow->kind == US_ARROW_CONFLICT ? us_palette_tint (palette, palette->ink, 0.7)
                                               : us_palette_get_process (palette, arrow->process),
  };

  if (arrow->if_selected && !stressed)
    return;
  if (!stressed && fabs (arrow->x2 - arrow->x1) > FAR_LANES * US_LANE_WIDTH)
    shaft.colour = us_palette_tint (palette, shaft.colour, 0.55);
  if (!arrow->sent)
    shaft.colour = us_palette_tint (palette, shaft.colour, palette->faded);
  if (arrow->x1 == arrow->x2)
    paint_loop (&shaft, picture, arrow);
  else
    paint_straight (&shaft, picture, arrow);
}
