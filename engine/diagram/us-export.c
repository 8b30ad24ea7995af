#include "us-export.h"

#include "us-metrics.h"
#include "us-painter.h"

#include <math.h>

/* A PNG is at twice the size, for print and dense screens, unless that would pass this. */
#define MAX_PIXELS 40e6

UsRegion
us_export_choose_region (UsFormat format, double width, double height, double x, double y)
{
  double lanes = format == US_FORMAT_SVG ? 100 : 20;
  double rows = format == US_FORMAT_SVG ? 2000 : 500;
  double part_width = MIN (width, US_LEFT_MARGIN + lanes * US_LANE_WIDTH + US_RIGHT_MARGIN);
  double part_height = MIN (height, rows * US_ROW_HEIGHT);
  double left = round (CLAMP (x - part_width / 2, 0, width - part_width));
  double top = round (CLAMP (y - part_height / 2, 0, height - part_height));

  return (UsRegion){ left, top, left + part_width, top + part_height };
}

/* The header is painted last, over the top of the diagram. */
static void
paint (cairo_surface_t *surface, GString *svg, UsPicture picture)
{
  g_auto (UsCanvas) canvas = { 0 };

  us_canvas_init (&canvas, cairo_create (surface), svg);
  us_paint_diagram (&canvas, &picture);
  us_paint_now_label (&canvas, &picture);
  picture.viewport.height = US_HEADER_HEIGHT;
  us_paint_header (&canvas, &picture);
}

static GBytes *
render_svg (const UsPicture *picture, const char *title)
{
  cairo_surface_t *surface = cairo_recording_surface_create (CAIRO_CONTENT_COLOR, NULL);
  g_autoptr (GString) line = us_canvas_flatten (title);
  int width = (int)picture->viewport.width;
  int height = (int)picture->viewport.height;
  g_autofree char *head = g_markup_printf_escaped (
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
      "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" xml:space=\"preserve\">\n"
      "<title>%s</title>\n",
      width, height, width, height, line->str);
  GString *svg = g_string_new (head);

  paint (surface, svg, *picture);
  cairo_surface_destroy (surface);
  return g_string_free_to_bytes (g_string_append (svg, "</svg>\n"));
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
render_png (const UsPicture *picture)
{
  int width = (int)picture->viewport.width;
  int height = (int)picture->viewport.height;
  int scale = 4.0 * width * height <= MAX_PIXELS ? 2 : 1;
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * scale, height * scale);
  g_autoptr (GByteArray) png = g_byte_array_new ();
  cairo_status_t status;

  cairo_surface_set_device_scale (surface, scale, scale);
  paint (surface, NULL, *picture);
  status = cairo_surface_write_to_png_stream (surface, append_bytes, png);
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS ? g_byte_array_free_to_bytes (g_steal_pointer (&png))
                                        : NULL;
}

GBytes *
us_export_render (UsScene *scene, UsRegion region, UsFormat format, gboolean dark,
                  const char *title)
{
  UsPicture picture = {
    .scene = scene,
    .viewport = { .left = region.left * scene->stretch,
                  .top = region.top - US_HEADER_HEIGHT,
                  .width = ceil ((region.right - region.left) * scene->stretch),
                  .height = region.bottom - region.top + US_HEADER_HEIGHT,
                  .zoom = 1,
                  .stretch = scene->stretch },
    .palette = us_palette_get (dark, FALSE),
    .selected_event = US_SCENE_NONE,
    .selected_process = US_SCENE_NONE,
  };

  return format == US_FORMAT_SVG ? render_svg (&picture, title) : render_png (&picture);
}
