#include "us-tile.h"

typedef struct
{
  UsPicture picture;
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

static GdkTexture *
paint (const Job *job)
{
  int width = (int)job->picture.viewport.width * job->scale;
  int height = (int)job->picture.viewport.height * job->scale;
  int stride = cairo_format_stride_for_width (CAIRO_FORMAT_ARGB32, width);
  guchar *pixels = g_malloc0_n (height, stride);
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, (gsize)height * stride);
  cairo_surface_t *surface =
      cairo_image_surface_create_for_data (pixels, CAIRO_FORMAT_ARGB32, width, height, stride);
  g_auto (UsCanvas) canvas = { 0 };

  cairo_surface_set_device_scale (surface, job->scale, job->scale);
  us_canvas_init (&canvas, cairo_create (surface), NULL);
  us_paint_diagram (&canvas, &job->picture);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);
  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
run_job (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  g_task_return_pointer (task, paint (job), g_object_unref);
}

void
us_tile_paint (gpointer owner, const UsPicture *picture, int scale, GAsyncReadyCallback callback)
{
  /* The owner is not the task's source: the worker could then be the one to finalize a widget. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, g_object_ref (owner));
  Job *job = g_new (Job, 1);

  *job = (Job){ *picture, scale };
  us_scene_ref (picture->scene);
  if (picture->previewed != NULL)
    g_hash_table_ref (picture->previewed);
  g_task_set_task_data (task, job, free_job);
  g_task_run_in_thread (task, run_job);
}

GdkTexture *
us_tile_paint_finish (GAsyncResult *result, const UsPicture **picture)
{
  const Job *job = g_task_get_task_data (G_TASK (result));

  *picture = &job->picture;
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
