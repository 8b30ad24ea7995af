#include "us-canvas.h"

#include <math.h>

void
us_canvas_init (UsCanvas *self, cairo_t *cr, GString *svg)
{
  *self = (UsCanvas){ cr, svg, 1, pango_cairo_create_layout (cr) };
  pango_context_set_round_glyph_positions (pango_layout_get_context (self->layout), FALSE);
  pango_layout_set_auto_dir (self->layout, FALSE);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
}

void
us_canvas_clear (UsCanvas *self)
{
  g_clear_object (&self->layout);
  g_clear_pointer (&self->cr, cairo_destroy);
}

void
us_canvas_line (UsCanvas *self, double x1, double y1, double x2, double y2)
{
  cairo_move_to (self->cr, x1, y1);
  cairo_line_to (self->cr, x2, y2);
}

void
us_canvas_circle (UsCanvas *self, double x, double y, double radius)
{
  cairo_new_sub_path (self->cr);
  cairo_arc (self->cr, x, y, radius, 0, 2 * G_PI);
  cairo_close_path (self->cr);
}

void
us_canvas_box (UsCanvas *self, double x, double y, double width, double height, double radius)
{
  radius = MIN (radius, MIN (width, height) / 2);
  cairo_new_sub_path (self->cr);
  cairo_arc (self->cr, x + width - radius, y + radius, radius, -G_PI_2, 0);
  cairo_arc (self->cr, x + width - radius, y + height - radius, radius, 0, G_PI_2);
  cairo_arc (self->cr, x + radius, y + height - radius, radius, G_PI_2, G_PI);
  cairo_arc (self->cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (self->cr);
}

/* Writing SVG */

static void
write_number (GString *svg, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (svg, g_ascii_formatd (text, sizeof text, "%.10g", round (number * 100) / 100));
}

static void
write_attribute (GString *svg, const char *name, double number)
{
  g_string_append_printf (svg, " %s=\"", name);
  write_number (svg, number);
  g_string_append_c (svg, '"');
}

/* Leaves the element open for more attributes. */
static void
write_path (UsCanvas *self)
{
  static const char commands[] = { [CAIRO_PATH_MOVE_TO] = 'M',
                                   [CAIRO_PATH_LINE_TO] = 'L',
                                   [CAIRO_PATH_CURVE_TO] = 'C',
                                   [CAIRO_PATH_CLOSE_PATH] = 'Z' };
  cairo_path_t *path = cairo_copy_path (self->cr);

  g_string_append (self->svg, "<path d=\"");
  for (int i = 0; i < path->num_data; i += path->data[i].header.length)
    {
      g_string_append_c (self->svg, commands[path->data[i].header.type]);
      for (int j = 1; j < path->data[i].header.length; j++)
        {
          g_string_append (self->svg, j > 1 ? " " : "");
          write_number (self->svg, path->data[i + j].point.x);
          g_string_append_c (self->svg, ',');
          write_number (self->svg, path->data[i + j].point.y);
        }
    }
  g_string_append_c (self->svg, '"');
  if (self->opacity < 1)
    write_attribute (self->svg, "opacity", self->opacity);
  cairo_path_destroy (path);
  cairo_new_path (self->cr);
}

static void
write_stroke (UsCanvas *self, UsColour colour, double width)
{
  g_string_append_printf (self->svg, " stroke=\"#%06x\"", colour);
  write_attribute (self->svg, "stroke-width", width);
}

static void
write_text (UsCanvas *self, double x, double baseline, double anchor, UsColour colour)
{
  g_autofree char *escaped = g_markup_escape_text (pango_layout_get_text (self->layout), -1);

  g_string_append (self->svg, "<text");
  write_attribute (self->svg, "x", x);
  write_attribute (self->svg, "y", baseline);
  write_attribute (self->svg, "font-size", self->size);
  if (anchor > 0)
    g_string_append_printf (self->svg, " text-anchor=\"%s\"", anchor < 1 ? "middle" : "end");
  g_string_append_printf (self->svg, " font-family=\"%s\"%s fill=\"#%06x\">%s</text>\n",
                          self->family, self->bold ? " font-weight=\"bold\"" : "", colour, escaped);
}

/* Painting */

static void
set_colour (UsCanvas *self, UsColour colour)
{
  cairo_set_source_rgba (self->cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0, self->opacity);
}

void
us_canvas_fill (UsCanvas *self, UsColour colour)
{
  if (self->svg != NULL)
    {
      write_path (self);
      g_string_append_printf (self->svg, " fill=\"#%06x\"/>\n", colour);
      return;
    }
  set_colour (self, colour);
  cairo_fill (self->cr);
}

void
us_canvas_dash (UsCanvas *self, UsColour colour, double width, double dash, double gap)
{
  if (self->svg != NULL)
    {
      write_path (self);
      write_stroke (self, colour, width);
      if (dash > 0)
        {
          g_string_append (self->svg, " stroke-dasharray=\"");
          write_number (self->svg, dash * width);
          g_string_append_c (self->svg, ',');
          write_number (self->svg, gap * width);
          g_string_append_c (self->svg, '"');
        }
      g_string_append (self->svg, "/>\n");
      return;
    }
  set_colour (self, colour);
  cairo_set_line_width (self->cr, width);
  cairo_set_dash (self->cr, (double[]){ dash * width, gap * width }, dash > 0 ? 2 : 0, 0);
  cairo_stroke (self->cr);
}

void
us_canvas_stroke (UsCanvas *self, UsColour colour, double width)
{
  us_canvas_dash (self, colour, width, 0, 0);
}

void
us_canvas_outline (UsCanvas *self, UsColour inside, UsColour edge, double width)
{
  if (self->svg != NULL)
    {
      write_path (self);
      write_stroke (self, edge, width);
      g_string_append_printf (self->svg, " fill=\"#%06x\"/>\n", inside);
      return;
    }
  set_colour (self, inside);
  cairo_fill_preserve (self->cr);
  us_canvas_stroke (self, edge, width);
}

/* Text */

GString *
us_canvas_flatten (const char *text)
{
  GString *line = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (g_unichar_isspace (c))
        c = ' ';
      else if (g_unichar_iscntrl (c) || c == 0xfffe || c == 0xffff)
        c = 0xfffd;
      g_string_append_unichar (line, c);
    }
  return line;
}

static void
set_font (UsCanvas *self, UsFont font, double size)
{
  PangoFontDescription *description = pango_font_description_new ();

  self->family = font == US_FONT_TERM ? "monospace" : "sans-serif";
  self->bold = font == US_FONT_BOLD;
  self->size = size;
  pango_font_description_set_family_static (description, self->family);
  pango_font_description_set_weight (description,
                                     self->bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size (description, size * PANGO_SCALE);
  pango_layout_set_font_description (self->layout, description);
  pango_font_description_free (description);
}

static double
get_text_width (UsCanvas *self)
{
  int width;

  pango_layout_get_size (self->layout, &width, NULL);
  return pango_units_to_double (width);
}

double
us_canvas_set_text (UsCanvas *self, const char *text, UsFont font, double size, double room)
{
  g_autoptr (GString) line = us_canvas_flatten (text);
  int end;

  set_font (self, font, size);
  pango_layout_set_text (self->layout, line->str, -1);
  if (get_text_width (self) <= room)
    return get_text_width (self);

  /* Pango's own ellipsis would not say what is left of the text, which SVG needs. */
  pango_layout_xy_to_index (self->layout, pango_units_from_double (MAX (room - size * 0.7, 0)), 0,
                            &end, NULL);
  g_string_truncate (line, end);
  pango_layout_set_text (self->layout, g_string_append (line, "…")->str, -1);
  return get_text_width (self);
}

void
us_canvas_show_text (UsCanvas *self, double x, double y, double anchor, UsColour colour)
{
  double baseline = round (y + self->size * 0.34);

  if (self->svg != NULL)
    {
      write_text (self, x, baseline, anchor, colour);
      return;
    }
  set_colour (self, colour);
  cairo_move_to (self->cr, x - anchor * get_text_width (self), baseline);
  pango_cairo_show_layout_line (self->cr, pango_layout_get_line_readonly (self->layout, 0));
  cairo_new_path (self->cr);
}
