#include "us-tile.h"

typedef struct
{
  UsPicture picture;
  JsonObject *excerpt; /* nullable */
  int scale;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  us_scene_unref (job->picture.scene);
  g_clear_pointer (&job->picture.previewed, g_hash_table_unref);
  g_free (job);
}

/* Not a texture, which GTK's software renderer would convert pixel by pixel in every frame. */
static GskRenderNode *
wrap_image (cairo_surface_t *image, const UsViewport *viewport)
{
  graphene_rect_t bounds;
  GskRenderNode *node = gsk_cairo_node_new (
      graphene_rect_init (&bounds, 0, 0, (float)viewport->width, (float)viewport->height));
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  return node;
}

static GskRenderNode *
paint (const Job *job)
{
  const UsViewport *viewport = &job->picture.viewport;
  cairo_surface_t *image = cairo_image_surface_create (
      CAIRO_FORMAT_RGB24, (int)viewport->width * job->scale, (int)viewport->height * job->scale);
  g_auto (UsCanvas) canvas = { 0 };
  GskRenderNode *node;

  cairo_surface_set_device_scale (image, job->scale, job->scale);
  us_canvas_init (&canvas, cairo_create (image), NULL);
  us_paint_diagram (&canvas, &job->picture);
  node = wrap_image (image, viewport);
  cairo_surface_destroy (image);
  return node;
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->excerpt != NULL)
    job->picture.scene = us_scene_new (job->excerpt, job->picture.viewport.stretch);
  g_clear_pointer (&job->excerpt, json_object_unref);
  g_task_return_pointer (task, paint (job), (GDestroyNotify)gsk_render_node_unref);
}

/* JSON's reference counts are not atomic, so the worker must be the only one to hold any. */
static JsonObject *
take_members (JsonObject *from)
{
  JsonObject *to = json_object_new ();
  g_autoptr (GList) names = json_object_get_members (from);

  for (const GList *name = names; name != NULL; name = name->next)
    {
      json_object_set_member (to, name->data, json_object_dup_member (from, name->data));
      json_object_remove_member (from, name->data);
    }
  return to;
}

void
us_tile_paint (gpointer owner, const UsPicture *picture, JsonObject *reply, int scale,
               GAsyncReadyCallback callback)
{
  /* The owner is not the task's source: the worker could then be the one to finalize a widget. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, g_object_ref (owner));
  Job *job = g_new (Job, 1);

  *job = (Job){ *picture, reply != NULL ? take_members (reply) : NULL, scale };
  if (reply == NULL)
    us_scene_ref (picture->scene);
  if (picture->previewed != NULL)
    g_hash_table_ref (picture->previewed);
  g_task_set_task_data (task, job, free_job);
  g_task_run_in_thread (task, run_job);
}

GskRenderNode *
us_tile_paint_finish (GAsyncResult *result, const UsPicture **picture)
{
  const Job *job = g_task_get_task_data (G_TASK (result));

  *picture = &job->picture;
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
