#include "us-dispatch.h"
#include "us-metrics.h"
#include "us-painter.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

static char *scratch;

static gboolean
is_never_paused (gpointer data)
{
  return FALSE;
}

static void
drop_progress (JsonObject *progress, gpointer data)
{
  json_object_unref (progress);
}

G_GNUC_PRINTF (2, 3)
static JsonObject *
ask (UsSession *session, const char *format, ...)
{
  g_autofree char *command = NULL;
  JsonObject *reply;
  va_list arguments;

  va_start (arguments, format);
  command = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  reply = us_dispatch (session, command);
  g_assert_cmpstr (json_object_get_string_member_with_default (reply, "error", NULL), ==, NULL);
  return reply;
}

#define TELL(session, ...) json_object_unref (ask (session, __VA_ARGS__))

static void
assert_refused (UsSession *session, const char *command, const char *part_of_error)
{
  g_autoptr (JsonObject) reply = us_dispatch (session, command);

  g_assert_nonnull (strstr (json_object_get_string_member (reply, "error"), part_of_error));
}

static UsSession *
run (const char *call, const char *options)
{
  UsSession *session = us_session_new (&(UsClient){ is_never_paused, drop_progress });
  g_autofree char *file =
      g_build_filename (g_getenv ("UNSEND_SOURCE_DIR"), "tests/diagram/programs/gallery.erl", NULL);
  g_autofree char *path = g_shell_quote (file);

  TELL (session, "open %s --call 'gallery:%s' %s", path, call, options);
  TELL (session, "continue");
  TELL (session, "lane ungroup");
  return session;
}

static UsScene *
look (UsSession *session, const char *options)
{
  g_autoptr (JsonObject) reply = ask (session, "show diagram %s", options);

  return us_scene_new (reply, 1);
}

#define FOR_EACH(item, scene, field)                                                               \
  for (const __typeof__ (*(scene)->field) *(item) = (scene)->field;                                \
       (item) < (scene)->field + (scene)->n_##field; (item)++)

static const UsSceneMark *
find_text (const UsScene *scene, const char *start)
{
  FOR_EACH (mark, scene, marks)
  if (mark->text != NULL && g_str_has_prefix (mark->text, start))
    return mark;
  g_error ("No label starts with %s", start);
}

static const UsSceneArrow *
find_arrow (const UsScene *scene, const UsSceneMark *from)
{
  FOR_EACH (arrow, scene, arrows)
  if (arrow->from == from->id)
    return arrow;
  return NULL;
}

static void
test_vocabulary (void)
{
  g_autoptr (UsSession) session = run ("main()", "");
  g_autoptr (UsScene) scene = look (session, "");
  const UsSceneArrow *order = find_arrow (scene, find_text (scene, "{order,tea}"));
  guint shapes = 0;
  guint kinds = 0;

  FOR_EACH (mark, scene, marks)
  shapes |= 1U << mark->shape;
  FOR_EACH (arrow, scene, arrows)
  kinds |= 1U << arrow->kind;
  g_assert_cmphex (shapes, ==, (2U << US_SHAPE_CRASH) - 1);
  g_assert_cmphex (kinds, ==,
                   (2U << US_ARROW_CONFLICT) - 1 - (1U << US_ARROW_EXCHANGE)
                       - (1U << US_ARROW_TRAFFIC));

  g_assert_cmpuint (scene->n_lanes, ==, 4);
  g_assert_cmpint (order->end, ==, US_END_ARRIVES);
  g_assert_cmpint (us_scene_find_mark (scene, order->to)->process, ==, 1);
  g_assert_cmpint (find_arrow (scene, find_text (scene, "too_late"))->end, ==, US_END_LOST);
  g_assert_cmpint (find_arrow (scene, find_text (scene, "unread"))->end, ==, US_END_WAITS);
  g_assert_cmpint (find_text (scene, "\"2 left")->shape, ==, US_SHAPE_OUTPUT);
  g_assert_cmpint (find_text (scene, "{left,2}")->side, ==, -1);
}

static void
assert_readable (const UsScene *scene)
{
  FOR_EACH (arrow, scene, arrows)
  g_assert_cmpfloat (arrow->y1, <, arrow->y2);
  FOR_EACH (mark, scene, marks)
  {
    const UsSceneLane *lane = us_scene_find_lane (scene, mark->process);

    g_assert_cmpint (mark->y < lane->now, ==, mark->done);
    g_assert_cmpfloat (mark->y, >, lane->birth);
    g_assert_cmpfloat (mark->y, <, scene->height);
    FOR_EACH (other, scene, marks)
    {
      if (other->process == mark->process)
        g_assert_cmpint (other->y < mark->y, ==, other->index < mark->index);
      if (other->y == mark->y && other->x > mark->x && mark->text != NULL && other->text != NULL)
        g_assert_cmpfloat (mark->x + MAX (0, mark->side * mark->room), <=,
                           other->x + MIN (0, other->side * other->room));
    }
  }
}

/* Whatever the schedule, the lanes and the cut: arrows go down, no label meets another, and the
 * "now" line has exactly the done events above it. */
static void
test_any_cut (void)
{
  static const char *const changes[] = { "fold", "hide", "unfold", "unfold" };

  for (guint seed = 1; seed <= 4; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autofree char *options = g_strdup_printf ("--seed %u", seed);
      g_autoptr (UsSession) session = run (seed % 2 ? "main()" : "crowd(3)", options);

      for (int i = 0; i < 60; i++)
        {
          g_autoptr (UsScene) scene = NULL;
          int process = g_rand_int_range (random, 0, 4);

          if (i % 5 == 4)
            TELL (session, "lane %s %d", changes[g_rand_int_range (random, 0, 4)], process);
          else
            TELL (session, "drag %d %d", process, g_rand_int_range (random, 0, process ? 6 : 25));
          scene = look (session, "");
          assert_readable (scene);
        }
    }
}

static void
test_drag (void)
{
  g_autoptr (UsSession) session = run ("main()", "");
  g_autoptr (UsScene) whole = look (session, "");
  g_autoptr (UsScene) back = NULL;
  g_autoptr (UsScene) unborn = NULL;
  g_autoptr (UsScene) forward = NULL;

  TELL (session, "drag 1 0");
  back = look (session, "");
  g_assert_true (find_text (back, "{order,tea}")->done);
  g_assert_false (find_text (back, "\"2 left")->done);
  FOR_EACH (mark, whole, marks)
  g_assert_cmpfloat (us_scene_find_mark (back, mark->id)->y, ==, mark->y);

  TELL (session, "drag 1");
  unborn = look (session, "");
  g_assert_cmpfloat (unborn->lanes[1].now, <, unborn->lanes[1].birth);

  TELL (session, "drag 1 1");
  forward = look (session, "");
  g_assert_true (find_text (forward, "{order,tea}")->done);
  g_assert_false (find_text (forward, "{left,2}")->done);
}

static void
test_new_future (void)
{
  g_autoptr (UsSession) session = run ("crowd(2)", "");
  g_autoptr (UsScene) before = look (session, "");
  g_autoptr (UsScene) after = NULL;

  TELL (session, "roll receive 0");
  TELL (session, "take 0 1");
  after = look (session, "");
  g_assert_cmpint (find_arrow (before, find_text (before, "{hello,1}"))->end, ==, US_END_ARRIVES);
  g_assert_cmpint (find_arrow (after, find_text (after, "{hello,1}"))->end, ==, US_END_WAITS);
  assert_readable (after);
}

static void
test_lanes (void)
{
  g_autoptr (UsSession) session = run ("main()", "");
  g_autoptr (UsScene) whole = look (session, "");
  g_autoptr (UsScene) folded = NULL;
  g_autoptr (UsScene) hidden = NULL;
  g_autoptr (JsonObject) focused = NULL;

  TELL (session, "lane fold 1");
  folded = look (session, "");
  g_assert_cmpfloat (folded->width, ==, whole->width - US_LANE_WIDTH + US_FOLDED_WIDTH);
  g_assert_cmpuint (folded->n_marks, ==, whole->n_marks - 2);
  g_assert_cmpint (find_text (folded, "{left,2}")->shape, ==, US_SHAPE_RECEIVE);

  TELL (session, "lane hide 1");
  hidden = look (session, "");
  g_assert_null (us_scene_find_lane (hidden, 1));
  g_assert_null (find_arrow (hidden, find_text (hidden, "send {order,tea} → clerk")));
  assert_refused (session, "show lane 1", "does not show");
  assert_refused (session, "lane hide 9", "no process 9");

  TELL (session, "lane focus 1");
  focused = ask (session, "show diagram");
  g_assert_cmpint (json_object_get_int_member (focused, "total"), ==, 2);
  g_assert_cmpint (json_object_get_int_member (focused, "hidden"), ==, 2);
}

static void
test_families (void)
{
  static const gint64 expected[] = { 0, 1, 3, 4, 2, 5, 6 };
  g_autoptr (UsSession) session = run ("families()", "");
  g_autoptr (UsScene) scene = look (session, "");

  g_assert_cmpuint (scene->n_lanes, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < scene->n_lanes; i++)
    g_assert_cmpint (scene->lanes[i].process, ==, expected[i]);
}

static void
test_filter (void)
{
  g_autoptr (UsSession) session = run ("crowd(6)", "");
  g_autoptr (UsScene) some = NULL;
  g_autoptr (UsScene) none = NULL;
  g_autoptr (UsScene) all = NULL;

  TELL (session, "filter {hello, N} when N > 4");
  assert_refused (session, "filter {hello,", "syntax");
  some = look (session, "");
  g_assert_cmpuint (some->n_lanes, ==, 3);
  g_assert_cmpuint (some->n_arrows, ==, 2);
  g_assert_cmpint (find_text (some, "{hello,5}")->process, ==, 5);
  assert_readable (some);

  TELL (session, "filter goodbye");
  none = look (session, "");
  g_assert_cmpuint (none->n_lanes + none->n_marks + none->n_arrows, ==, 0);
  TELL (session, "filter");
  all = look (session, "");
  g_assert_cmpuint (all->n_lanes, ==, 7);
}

static void
test_behaviours (void)
{
  g_autoptr (UsSession) session = run ("serve()", "");
  g_autoptr (UsScene) brief = look (session, "");
  const UsSceneArrow *call = find_arrow (brief, find_text (brief, "call {square,4}"));
  g_autoptr (UsScene) full = NULL;

  g_assert_cmpstr (brief->lanes[1].title, ==, "gallery");
  g_assert_cmpint (call->kind, ==, US_ARROW_EXCHANGE);
  g_assert_cmpint (call->to, ==, find_text (brief, "reply 16")->id);
  g_assert_cmpint (find_text (brief, "cast rest")->process, ==, 0);

  TELL (session, "set library on");
  full = look (session, "");
  g_assert_cmpint (find_text (full, "{'$gen_call',")->id, ==, find_text (brief, "call")->id);
  g_assert_null (us_scene_find_mark (brief, find_text (full, "monitor(")->id));
}

static void
test_excerpt (void)
{
  g_autoptr (UsSession) session = run ("crowd(600)", "");
  g_autoptr (UsScene) whole = look (session, "");
  g_autoptr (UsScene) part = look (session, "--left=36000 --right=37000 --top=8000 --bottom=9000");
  g_autoptr (JsonObject) sample = ask (session, "show diagram --count=100");
  UsRegion region = { 36000, 8000, 37000, 9000 };
  guint n_inside = 0;

  g_assert_cmpuint (whole->n_marks, ==, 600 * 4 + 1);
  FOR_EACH (mark, whole, marks)
  if (us_region_holds (&region, mark->x, mark->y))
    {
      g_assert_nonnull (us_scene_find_mark (part, mark->id));
      g_assert_true (mark->shape != US_SHAPE_SEND || find_arrow (part, mark) != NULL);
      n_inside++;
    }
  g_assert_cmpuint (n_inside, >, 10);
  g_assert_cmpuint (part->n_marks, ==, n_inside);
  g_assert_cmpuint (part->n_lanes, <=, 1000 / US_LANE_WIDTH + 3);

  g_assert_true (json_object_get_boolean_member (sample, "sampled"));
  g_assert_cmpfloat_with_epsilon (
      json_array_get_length (json_object_get_array_member (sample, "marks")), 100, 10);
}

static gint64
find_neighbour (UsSession *session, gint64 id, const char *way)
{
  g_autoptr (JsonObject) reply = ask (session, "show mark %d %s", (int)id, way);

  return json_object_get_int_member (reply, "event");
}

static void
test_neighbours (void)
{
  g_autoptr (UsSession) session = run ("main()", "");
  g_autoptr (UsScene) scene = look (session, "");
  gint64 lookup = find_text (scene, "ets:lookup")->id;
  gint64 receive = find_arrow (scene, find_text (scene, "{order,tea}"))->to;

  g_assert_cmpint (find_neighbour (session, lookup, "up"), ==, receive);
  g_assert_cmpint (find_neighbour (session, receive, "down"), ==, lookup);
  g_assert_cmpint (find_neighbour (session, receive, "left"), ==,
                   find_text (scene, "{order,tea}")->id);
  /* The lane between has no event. */
  g_assert_cmpint (us_scene_find_mark (scene, find_neighbour (session, receive, "right"))->process,
                   ==, 3);
  assert_refused (session, "show mark 0 up", "no event that way");
  assert_refused (session, "show mark 0 sideways", "none of");
}

static char *
export_to (UsSession *session, const char *name, const char *options)
{
  g_autofree char *path = g_build_filename (scratch, name, NULL);
  g_autofree char *quoted = g_shell_quote (path);
  char *contents;

  TELL (session, "export %s %s", quoted, options);
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  return contents;
}

static void
collect_text (GMarkupParseContext *context, const char *text, gsize length, gpointer texts,
              GError **error)
{
  if (g_str_equal (g_markup_parse_context_get_element (context), "text"))
    g_string_append_c (g_string_append_len (texts, text, (gssize)length), '\n');
}

static void
test_svg (void)
{
  static const GMarkupParser parser = { .text = collect_text };
  g_autoptr (UsSession) session = run ("markup()", "");
  g_autofree char *svg = export_to (session, "a diagram é.SVG", "");
  g_autoptr (GString) texts = g_string_new (NULL);
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, texts, NULL);

  g_assert_true (g_markup_parse_context_parse (context, svg, -1, NULL));
  g_assert_true (g_markup_parse_context_end_parse (context, NULL));
  g_assert_nonnull (strstr (texts->str, "\n'<b>&\"é\"</b>'\n"));
  g_assert_nonnull (strstr (texts->str, "\nmarkup\n"));
  g_assert_null (strstr (svg, "&#x"));
  g_assert_null (strstr (svg, "\xef\xbf\xbf"));

  assert_refused (session, "export run.pdf", ".svg or .png");
  assert_refused (session, "export /no/such/folder/run.svg", "/no/such/folder");
}

static guint32
get_pixel (cairo_surface_t *image, double x, double y)
{
  const guchar *row =
      cairo_image_surface_get_data (image) + lround (y) * cairo_image_surface_get_stride (image);
  guint32 pixel;

  memcpy (&pixel, row + lround (x) * 4, sizeof pixel);
  return pixel & 0xffffff;
}

static void
test_png (void)
{
  g_autoptr (UsSession) session = run ("markup()", "");
  g_autofree char *path = g_build_filename (scratch, "run.png", NULL);

  for (int dark = 0; dark < 2; dark++)
    {
      cairo_surface_t *image;

      g_free (export_to (session, "run.png", dark ? "--dark" : ""));
      image = cairo_image_surface_create_from_png (path);
      g_assert_cmpint (cairo_image_surface_get_width (image), >, 4L * US_LANE_WIDTH);
      g_assert_cmphex (get_pixel (image, 1, 1), ==, us_palette_get (dark, FALSE).paper);
      cairo_surface_destroy (image);
    }
}

static void
test_too_large (void)
{
  g_autoptr (UsSession) session = run ("crowd(200)", "");
  g_autofree char *svg = export_to (session, "crowd.svg", "");
  g_autoptr (JsonObject) reply = ask (session, "export '%s/crowd.svg'", scratch);

  g_assert_nonnull (strstr (json_object_get_string_member (reply, "notice"), "too large"));
  g_assert_nonnull (strstr (svg, ">{hello,50}<"));
  g_assert_null (strstr (svg, ">process 150</text>"));
}

/* Returns: the colour that @picture has at an offset from the middle of @mark. */
static guint32
paint_and_probe (const UsPicture *picture, const UsSceneMark *mark, double dx, double dy)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 600, 800);
  g_auto (UsCanvas) canvas = { 0 };
  guint32 pixel;

  us_canvas_init (&canvas, cairo_create (image), NULL);
  us_paint_diagram (&canvas, picture);
  pixel = get_pixel (image, mark->x + dx, mark->y + dy);
  cairo_surface_destroy (image);
  return pixel;
}

static void
test_painting (void)
{
  g_autoptr (UsSession) session = run ("main()", "");
  g_autoptr (UsScene) scene = look (session, "");
  g_autoptr (GHashTable) previewed = g_hash_table_new (NULL, NULL);
  UsSceneMark *mark = (UsSceneMark *)find_text (scene, "{order,tea}");
  UsPalette palette = us_palette_get (FALSE, FALSE);
  UsColour colour = us_palette_get_process (&palette, mark->process);
  UsPicture picture = { scene, { 0, 0, 600, 800, 1, 1 }, palette, US_SCENE_NONE, US_SCENE_NONE };

  g_assert_cmphex (paint_and_probe (&picture, mark, 0, 0), ==, colour);
  g_assert_cmphex (paint_and_probe (&picture, mark, -8, 0), ==, palette.paper);
  g_assert_cmphex (paint_and_probe (&picture, mark, -12, 6), ==, palette.paper);
  mark->done = FALSE;
  g_assert_cmphex (paint_and_probe (&picture, mark, 0, 0), ==,
                   us_palette_tint (&palette, colour, palette.faded));
  mark->race = TRUE;
  g_assert_cmphex (paint_and_probe (&picture, mark, -12, 6), !=, palette.paper);
  picture.previewed = previewed;
  g_hash_table_add (previewed, GUINT_TO_POINTER (mark->id));
  g_assert_cmphex (paint_and_probe (&picture, mark, -8, 0), !=, palette.paper);
}

int
main (int argc, char **argv)
{
  static const char *const exported[] = { "a diagram é.SVG", "run.png", "crowd.svg" };
  int status;

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/diagram/vocabulary", test_vocabulary);
  g_test_add_func ("/diagram/any-cut", test_any_cut);
  g_test_add_func ("/diagram/drag", test_drag);
  g_test_add_func ("/diagram/new-future", test_new_future);
  g_test_add_func ("/diagram/lanes", test_lanes);
  g_test_add_func ("/diagram/families", test_families);
  g_test_add_func ("/diagram/filter", test_filter);
  g_test_add_func ("/diagram/behaviours", test_behaviours);
  g_test_add_func ("/diagram/excerpt", test_excerpt);
  g_test_add_func ("/diagram/neighbours", test_neighbours);
  g_test_add_func ("/diagram/svg", test_svg);
  g_test_add_func ("/diagram/png", test_png);
  g_test_add_func ("/diagram/too-large", test_too_large);
  g_test_add_func ("/diagram/painting", test_painting);

  scratch = g_dir_make_tmp ("unsend-diagram-XXXXXX", NULL);
  status = g_test_run ();
  for (gsize i = 0; i < G_N_ELEMENTS (exported); i++)
    {
      g_autofree char *path = g_build_filename (scratch, exported[i], NULL);

      (void)g_remove (path);
    }
  g_rmdir (scratch);
  g_free (scratch);
  return status;
}
