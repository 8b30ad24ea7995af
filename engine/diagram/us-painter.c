#include "us-painter.h"

#include "us-arrows.h"
#include "us-metrics.h"
#include "us-shapes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The lightning of a race is to the left of its mark. */
#define RACE_WIDTH 7

typedef struct
{
  UsCanvas *canvas;
  const UsPicture *picture;
  const UsScene *scene;
  const UsViewport *viewport;
  const UsPalette *palette;
  double scale; /* of marks and lines, which must stay visible however far one zooms out */
} Painter;

static Painter
make_painter (UsCanvas *canvas, const UsPicture *picture)
{
  double zoom = picture->viewport.zoom;

  return (Painter){ canvas,
                    picture,
                    picture->scene,
                    &picture->viewport,
                    &picture->palette,
                    zoom >= 1 ? zoom : pow (zoom, 0.6) };
}

static double
get_x (const Painter *self, double x)
{
  return us_viewport_get_x (self->viewport, x);
}

/* Heights far outside the canvas are brought to just outside it, where cairo can reach them. */
static double
get_y (const Painter *self, double y)
{
  return CLAMP (us_viewport_get_y (self->viewport, y), -100, self->viewport->height + 100);
}

static double
get_width (const Painter *self, const UsSceneLane *lane)
{
  return lane->width * self->viewport->zoom * self->viewport->stretch;
}

static UsColour
fade_unless (const Painter *self, gboolean done, UsColour colour)
{
  return done ? colour : us_palette_tint (self->palette, colour, self->palette->faded);
}

static void
fill_canvas (const Painter *self)
{
  cairo_rectangle (self->canvas->cr, 0, 0, self->viewport->width, self->viewport->height);
  us_canvas_fill (self->canvas, self->palette->paper);
}

/* Now */

static void
add_now_line (const Painter *self)
{
  const UsSceneLane *lanes = self->scene->lanes;
  cairo_t *cr = self->canvas->cr;

  cairo_move_to (cr, -10, get_y (self, lanes[0].now));
  for (guint i = 1; i < self->scene->n_lanes; i++)
    {
      double left = get_x (self, lanes[i - 1].x) + get_width (self, &lanes[i - 1]) * 0.2;
      double right = get_x (self, lanes[i].x) - get_width (self, &lanes[i]) * 0.2;
      double from = get_y (self, lanes[i - 1].now);
      double to = get_y (self, lanes[i].now);

      cairo_line_to (cr, left, from);
      cairo_curve_to (cr, (left + right) / 2, from, (left + right) / 2, to, right, to);
    }
  cairo_line_to (cr, self->viewport->width + 10, get_y (self, lanes[self->scene->n_lanes - 1].now));
}

static void
paint_future (const Painter *self)
{
  add_now_line (self);
  cairo_line_to (self->canvas->cr, self->viewport->width + 10, self->viewport->height + 100);
  cairo_line_to (self->canvas->cr, -10, self->viewport->height + 100);
  us_canvas_fill (self->canvas, us_palette_tint (self->palette, self->palette->ink, 0.05));
}

void
us_paint_now_label (UsCanvas *canvas, const UsPicture *picture)
{
  Painter self = make_painter (canvas, picture);
  const UsSceneLane *lane = picture->scene->lanes;
  double width;
  double y;

  if (picture->scene->n_lanes == 0)
    return;
  while (lane + 1 < picture->scene->lanes + picture->scene->n_lanes
         && get_x (&self, lane->x) + get_width (&self, lane) / 2 < US_NOW_LABEL_WIDTH / 3.0)
    lane++;
  y = get_y (&self, lane->now);

  /* Translators: on the line between what has happened and what has not. Keep it short. */
  width =
      us_canvas_set_text (canvas, C_ ("diagram", "now"), US_FONT_BOLD, 10, US_NOW_LABEL_WIDTH - 16);
  us_canvas_box (canvas, 4, y - 8, width + 12, 16, 8);
  us_canvas_fill (canvas, self.palette->ink);
  us_canvas_show_text (canvas, 10, y - 0.5, 0, self.palette->paper);
}

static void
paint_now (const Painter *self)
{
  add_now_line (self);
  us_canvas_stroke (self->canvas, us_palette_tint (self->palette, self->palette->ink, 0.85), 1.6);
}

static void
paint_handle (const Painter *self, const UsSceneLane *lane)
{
  us_canvas_box (self->canvas, get_x (self, lane->x) - 10 * self->scale,
                 get_y (self, lane->now) - 3.5 * self->scale, 20 * self->scale, 7 * self->scale, 9);
  us_canvas_outline (self->canvas, self->palette->paper, self->palette->ink, 1.4 * self->scale);
}

/* Lanes */

static void
paint_lane (const Painter *self, const UsSceneLane *lane)
{
  UsColour colour = us_palette_get_process (self->palette, lane->process);
  double end = lane->death >= 0 ? lane->death : self->scene->height - US_ROW_HEIGHT / 2.0;
  double now = CLAMP (lane->now, lane->birth, end);
  double x = get_x (self, lane->x);
  double width = (lane->process == self->picture->selected_process ? 3.5 : 2) * self->scale;

  /* A group is a band. */
  if (lane->count > 1)
    {
      us_canvas_line (self->canvas, x, get_y (self, lane->birth), x, get_y (self, end));
      us_canvas_stroke (self->canvas, us_palette_tint (self->palette, colour, 0.14),
                        14 * self->scale);
    }

  /* A thread leads the eye from the lane's name down to where it begins. */
  us_canvas_line (self->canvas, x, get_y (self, 0), x, get_y (self, lane->birth));
  us_canvas_stroke (self->canvas, us_palette_tint (self->palette, self->palette->ink, 0.13), 1);
  us_canvas_line (self->canvas, x, get_y (self, now), x, get_y (self, end));
  us_canvas_stroke (self->canvas, us_palette_tint (self->palette, colour, 0.3), width);
  us_canvas_line (self->canvas, x, get_y (self, lane->birth), x, get_y (self, now));
  us_canvas_stroke (self->canvas, us_palette_tint (self->palette, colour, 0.7), width);
}

static void
paint_birth (const Painter *self, const UsSceneLane *lane)
{
  UsColour colour = us_palette_get_process (self->palette, lane->process);

  us_canvas_box (self->canvas, get_x (self, lane->x) - 5 * self->scale,
                 get_y (self, lane->birth) - 1.5 * self->scale, 10 * self->scale, 3 * self->scale,
                 3);
  us_canvas_fill (self->canvas, fade_unless (self, lane->now > lane->birth, colour));
}

/* Marks */

static gboolean
is_in_view (const Painter *self, const UsSceneMark *mark)
{
  double y = us_viewport_get_y (self->viewport, mark->y);
  double margin = US_ROW_HEIGHT * self->scale;

  return y > -margin && y < self->viewport->height + margin;
}

static gboolean
is_trouble (const UsSceneMark *mark)
{
  return mark->shape == US_SHAPE_CRASH || mark->shape == US_SHAPE_FAILURE;
}

static void
highlight (const Painter *self, const UsSceneLane *lane, double top, double bottom)
{
  double radius = MIN (11 * self->scale, get_width (self, lane) / 2);

  us_canvas_box (self->canvas, get_x (self, lane->x) - radius, get_y (self, top) - radius,
                 2 * radius, get_y (self, bottom) - get_y (self, top) + 2 * radius, radius);
  us_canvas_outline (self->canvas, us_palette_tint (self->palette, self->palette->warning, 0.32),
                     self->palette->warning, 1.2);
}

/* What a move would undo or do is painted as with a highlighter. Only in a group can that be more
 * than one stretch of the lane. */
static void
paint_preview (const Painter *self, const UsSceneLane *lane)
{
  double top = G_MAXDOUBLE;
  double bottom = -1;

  for (guint i = 0; i < self->scene->n_marks; i++)
    {
      const UsSceneMark *mark = &self->scene->marks[i];

      if (mark->x != lane->x)
        continue;
      if (us_picture_previews (self->picture, mark->id))
        {
          top = MIN (top, mark->y);
          bottom = mark->y;
        }
      else if (bottom >= 0)
        {
          highlight (self, lane, top, bottom);
          top = G_MAXDOUBLE;
          bottom = -1;
        }
    }
  if (bottom >= 0)
    highlight (self, lane, top, bottom);
}

/* The two sides of the race that decides a failure, joined if both are in the scene. */
static void
paint_deciding_race (const Painter *self)
{
  const UsSceneMark *first = NULL;

  for (guint i = 0; i < self->scene->n_marks; i++)
    {
      const UsSceneMark *mark = &self->scene->marks[i];

      if (!mark->decides || !is_in_view (self, mark))
        continue;
      if (first != NULL)
        {
          us_canvas_line (self->canvas, get_x (self, first->x), get_y (self, first->y),
                          get_x (self, mark->x), get_y (self, mark->y));
          us_canvas_dash (self->canvas, self->palette->warning, 3 * self->scale, 2, 2);
        }
      us_canvas_circle (self->canvas, get_x (self, mark->x), get_y (self, mark->y),
                        12 * MAX (self->scale, 0.7));
      us_canvas_outline (self->canvas, us_palette_tint (self->palette, self->palette->warning, 0.3),
                         self->palette->warning, 2.5);
      first = mark;
    }
}

static void
paint_mark (const Painter *self, const UsSceneMark *mark)
{
  const UsPalette *palette = self->palette;
  UsColour colour =
      is_trouble (mark) ? palette->danger : us_palette_get_process (palette, mark->process);
  UsPen stamp = { get_x (self, mark->x), get_y (self, mark->y), self->scale,
                  fade_unless (self, mark->done, colour), palette->paper };

  if (mark->id == self->picture->selected_event)
    {
      us_canvas_circle (self->canvas, stamp.x, stamp.y, 10 * MAX (self->scale, 0.7));
      us_canvas_outline (self->canvas, us_palette_tint (palette, palette->accent, 0.2),
                         palette->accent, 2);
    }
  us_paint_shape (self->canvas, mark->shape, &stamp);
  if (mark->race)
    {
      stamp.colour = palette->warning;
      us_paint_race (self->canvas, &stamp, palette->ink);
    }
}

/* A label keeps clear of its own arrow, which leaves downwards or comes from above. */
static double
get_label_drop (const UsSceneMark *mark)
{
  if (mark->shape == US_SHAPE_SEND || mark->shape == US_SHAPE_SPAWN)
    return -6;
  return mark->shape == US_SHAPE_RECEIVE ? 6 : 0;
}

static void
paint_label (const Painter *self, const UsSceneMark *mark)
{
  const UsPalette *palette = self->palette;
  double zoom = self->viewport->zoom;
  double size = US_TEXT_SIZE * zoom;
  double offset = (US_LABEL_OFFSET + (mark->race && mark->side < 0 ? RACE_WIDTH : 0)) * zoom;
  double x = get_x (self, mark->x) + mark->side * offset;
  double y = get_y (self, mark->y + get_label_drop (mark));
  double room = mark->room * zoom * self->viewport->stretch - offset - 2;
  UsColour colour = is_trouble (mark) ? palette->danger : palette->ink;
  double strength = mark->shape == US_SHAPE_SEND || mark->shape == US_SHAPE_OUTPUT ? 1 : 0.72;
  double width;

  if (room < 2 * size)
    return;
  width = us_canvas_set_text (self->canvas, mark->text,
                              mark->is_term ? US_FONT_TERM : US_FONT_PLAIN, size, room);

  /* Arrows and lanes pass behind the text. */
  self->canvas->opacity = 0.85;
  us_canvas_box (self->canvas, (mark->side < 0 ? x - width : x) - 2, y - size * 0.58, width + 4,
                 size * 1.16, 3);
  us_canvas_fill (self->canvas, us_palette_tint (palette, palette->ink, mark->done ? 0 : 0.05));
  self->canvas->opacity = 1;

  if (is_trouble (mark))
    strength = 1;
  if (!mark->done)
    strength = palette->faded + 0.12;
  us_canvas_show_text (self->canvas, x, y, mark->side < 0 ? 1 : 0,
                       us_palette_tint (palette, colour, strength));
}

void
us_paint_diagram (UsCanvas *canvas, const UsPicture *picture)
{
  Painter self = make_painter (canvas, picture);
  const UsScene *scene = picture->scene;
  gboolean has_labels = picture->viewport.zoom >= US_MIN_LABEL_ZOOM;

  fill_canvas (&self);
  if (scene->n_lanes == 0)
    return;
  paint_future (&self);
  for (guint i = 0; i < scene->n_lanes && picture->previewed != NULL; i++)
    paint_preview (&self, &scene->lanes[i]);
  for (guint i = 0; i < scene->n_lanes; i++)
    paint_lane (&self, &scene->lanes[i]);
  for (guint i = 0; i < scene->n_arrows; i++)
    us_paint_arrow (canvas, picture, &scene->arrows[i], self.scale);
  paint_deciding_race (&self);
  paint_now (&self);
  for (guint i = 0; i < scene->n_marks && has_labels; i++)
    if (scene->marks[i].text != NULL && is_in_view (&self, &scene->marks[i]))
      paint_label (&self, &scene->marks[i]);
  for (guint i = 0; i < scene->n_lanes; i++)
    paint_birth (&self, &scene->lanes[i]);
  for (guint i = 0; i < scene->n_lanes && picture->has_handles; i++)

    paint_handle (&self, &scene->lanes[i]);
  for (guint i = 0; i < scene->n_marks; i++)
    if (is_in_view (&self, &scene->marks[i]))
      paint_mark (&self, &scene->marks[i]);
}
