#pragma once
#include "us-palette.h"

#include <pango/pangocairo.h>

/* Something to paint on: pixels, or SVG. Paths are built with cairo on @cr in both cases. Cairo's
 * own SVG would turn the labels into outlines, so here paths and text are written out instead. */
typedef struct
{
  cairo_t *cr;
  GString *svg;   /* nullable, not owned: gets the elements, and @cr is left unpainted */
  double opacity; /* of what is painted next */

  /* private */
  PangoLayout *layout;
  const char *family;
  double size;
  gboolean bold;
} UsCanvas;

typedef enum
{
  US_FONT_PLAIN,
  US_FONT_BOLD,
  US_FONT_TERM,
} UsFont;

/* @cr: (transfer full) */
void us_canvas_init (UsCanvas *self, cairo_t *cr, GString *svg);
void us_canvas_clear (UsCanvas *self);

/* These add to the path. */
void us_canvas_line (UsCanvas *self, double x1, double y1, double x2, double y2);
void us_canvas_circle (UsCanvas *self, double x, double y, double radius);
void us_canvas_box (UsCanvas *self, double x, double y, double width, double height, double radius);

/* These use the path up. A @dash of 0 is a solid line; it and @gap are in line widths. */
void us_canvas_fill (UsCanvas *self, UsColour colour);
void us_canvas_stroke (UsCanvas *self, UsColour colour, double width);
void us_canvas_dash (UsCanvas *self, UsColour colour, double width, double dash, double gap);
void us_canvas_outline (UsCanvas *self, UsColour inside, UsColour edge, double width);

/* Returns: (transfer full): @text without the characters that would break a line, or that XML
 * cannot hold even when they are escaped. */
GString *us_canvas_flatten (const char *text);

/* Prepares one line of plain text, cut with an ellipsis to fit @room. Returns: its width. */
double us_canvas_set_text (UsCanvas *self, const char *text, UsFont font, double size, double room);

/* Paints that text, centred in height on @y. Its start is at @x if @anchor is 0, its middle if it
 * is 0.5, and its end if it is 1. */
void us_canvas_show_text (UsCanvas *self, double x, double y, double anchor, UsColour colour);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsCanvas, us_canvas_clear)
