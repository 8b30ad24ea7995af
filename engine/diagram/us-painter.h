#pragma once
#include "us-canvas.h"
#include "us-scene.h"

/* Paints a scene. It touches nothing shared, so it may run on any thread. */

/* How the diagram lies on the canvas. */
typedef struct
{
  double left, top;     /* the canvas's corner, in the zoomed diagram */
  double width, height; /* of the canvas */
  double zoom;
  double stretch; /* widens the lanes further, to fill a wide window */
} UsViewport;

typedef struct
{
  UsScene *scene;
  UsViewport viewport;
  UsPalette palette;
  gint64 selected_event;   /* or US_SCENE_NONE */
  gint64 selected_process; /* or US_SCENE_NONE */
  GHashTable *previewed;   /* nullable: the ids of the marks that a move would undo or do */
  gboolean has_handles;    /* on the "now" line, to drag it by */
} UsPicture;

void us_paint_diagram (UsCanvas *canvas, const UsPicture *picture);

/* The next two stay in place as the diagram scrolls. This one is at the left edge. */
#define US_NOW_LABEL_WIDTH 72
void us_paint_now_label (UsCanvas *canvas, const UsPicture *picture);

/* The lanes' names, in a strip as high as the viewport. */
void us_paint_header (UsCanvas *canvas, const UsPicture *picture);

static inline gboolean
us_picture_previews (const UsPicture *self, gint64 id)
{
  return self->previewed != NULL && g_hash_table_contains (self->previewed, GUINT_TO_POINTER (id));
}

static inline double
us_viewport_get_x (const UsViewport *self, double x)
{
  return x * self->zoom * self->stretch - self->left;
}

static inline double
us_viewport_get_y (const UsViewport *self, double y)
{
  return y * self->zoom - self->top;
}

/* Returns: the part of the diagram that it shows. */
static inline UsRegion
us_viewport_get_region (const UsViewport *self)
{
  double zoom_x = self->zoom * self->stretch;

  return (UsRegion){ self->left / zoom_x, self->top / self->zoom,
                     (self->left + self->width) / zoom_x, (self->top + self->height) / self->zoom };
}
