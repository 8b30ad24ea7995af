#include "us-diagram-state.h"
#include "us-diagram-texts.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-events.h"
#include "us-export.h"
#include "us-probe.h"

#include <glib/gi18n-lib.h>

/* More marks than a large screen has room to label. */
#define USUAL_LIMIT 3000

static const UsDiagram *
get_diagram (UsSession *session)
{
  /* This also drops one that is out of date. */
  us_session_get_only (session);
  return us_diagram_state_get (session->diagram, session->system, session->library);
}

static void
cut_excerpt (UsSession *session, UsRegion region, guint limit, JsonObject *excerpt)
{
  us_diagram_cut (get_diagram (session), region, limit, excerpt);
  us_diagram_add_texts (session, excerpt);
}

/* Looking */

static gboolean
read_edge (UsRequest *request, const char *name, double *edge, GError **error)
{
  guint64 number = (guint64)*edge;

  if (!us_request_get_number_option (request, name, &number, error))
    return FALSE;
  *edge = (double)number;
  return TRUE;
}

static gboolean
show_diagram (UsSession *session, UsRequest *request, GError **error)
{
  const UsLayout *layout = get_diagram (session)->layout;
  UsRegion region = { 0, 0, (double)layout->width, (double)layout->height };

  if (!read_edge (request, "left", &region.left, error)
      || !read_edge (request, "top", &region.top, error)
      || !read_edge (request, "right", &region.right, error)
      || !read_edge (request, "bottom", &region.bottom, error))
    return FALSE;
  cut_excerpt (session, region, us_request_is_paged (request) ? request->count : USUAL_LIMIT,
               request->reply);
  us_json_take (request->reply, "text", g_strdup (session->only_text));
  return TRUE;
}

static void
set_place (JsonObject *reply, const UsLayout *layout, const UsLane *lane, gint64 y, UsEventId id)
{
  json_object_set_int_member (reply, "x", us_lane_get_x (lane));
  json_object_set_int_member (reply, "y", y);
  json_object_set_int_member (reply, "width", layout->width);
  json_object_set_int_member (reply, "height", layout->height);
  us_json_set_event (reply, "event", id);
}

/* Where a process is now: at the line, or at its own end if the line does not cross it. */
static gint64
find_present (const UsLayout *layout, const UsLane *lane)
{
  gint64 now = us_layout_get_now (layout, lane, us_layout_find_level (layout));
  gint64 death = us_layout_get_death (layout, lane);

  return MAX (us_layout_get_birth (layout, lane), death >= 0 ? MIN (now, death) : now);
}

static gboolean
show_lane (UsSession *session, UsRequest *request, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);
  const UsLayout *layout;
  const UsLane *lane;
  UsEventId id;

  if (process == NULL)
    return FALSE;
  layout = get_diagram (session)->layout;
  if ((lane = us_layout_get_lane (layout, process->index)) == NULL)
    return us_refuse (error, _ ("The diagram does not show that process."));
  if ((id = us_layout_find_mark (layout, lane, (gint64)process->track.n_done - 1, -1))
      == US_NO_EVENT)
    id = us_layout_find_mark (layout, lane, process->track.n_done, 1);
  set_place (request->reply, layout, lane, find_present (layout, lane), id);
  return TRUE;
}

static gboolean
find_neighbour (const UsLayout *layout, const char *way, UsEventId *id, GError **error)
{
  const UsEvent *event = us_history_event (layout->history, *id);
  int step = g_str_equal (way, "up") || g_str_equal (way, "left") ? -1 : 1;

  if (g_str_equal (way, "up") || g_str_equal (way, "down"))
    *id = us_layout_find_mark (layout, us_layout_get_lane (layout, event->track),
                               (gint64)event->position + step, step);
  else if (g_str_equal (way, "left") || g_str_equal (way, "right"))
    *id = us_layout_find_beside (layout, *id, step);
  else
    /* Translators: the four words are typed in English. */
    return us_refuse (error, _ ("“%s” is none of up, down, left and right."), way);
  return *id != US_NO_EVENT || us_refuse (error, _ ("There is no event that way."));
}

static gboolean
show_mark (UsSession *session, UsRequest *request, GError **error)
{
  UsEventId id = us_session_get_event (session, request, 0, error);
  const char *way = us_request_get_word (request, 1);
  const UsLayout *layout;

  if (id == US_NO_EVENT)
    return FALSE;
  layout = get_diagram (session)->layout;
  if (us_layout_get_lane (layout, us_event_get (session->world, id)->track) == NULL)
    return us_refuse (error, _ ("The diagram does not show that event."));
  if (way != NULL && !find_neighbour (layout, way, &id, error))
    return FALSE;
  set_place (request->reply, layout,
             us_layout_get_lane (layout, us_event_get (session->world, id)->track),
             us_layout_get_y (layout, id), id);
  return TRUE;
}

/* Choosing */

static gboolean
set_mode (UsSession *session, UsRequest *request, UsLaneMode mode, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);

  if (process != NULL)
    us_diagram_state_set_mode (session->diagram, process, mode);
  return process != NULL;
}

static gboolean
hide_lane (UsSession *session, UsRequest *request, GError **error)
{
  return set_mode (session, request, US_LANE_HIDDEN, error);
}

static gboolean
fold_lane (UsSession *session, UsRequest *request, GError **error)
{
  return set_mode (session, request, US_LANE_FOLDED, error);
}

static gboolean
unfold_lane (UsSession *session, UsRequest *request, GError **error)
{
  return set_mode (session, request, US_LANE_OPEN, error);
}

static gboolean
focus_on_lane (UsSession *session, UsRequest *request, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);

  if (process != NULL)
    us_diagram_state_focus (session->diagram, process);
  return process != NULL;
}

static gboolean
show_all_lanes (UsSession *session, UsRequest *request, GError **error)
{
  us_diagram_state_set_all_modes (session->diagram, US_LANE_OPEN);
  return TRUE;
}

static gboolean
set_grouping (UsSession *session, UsRequest *request, UsGrouping grouping, GError **error)
{
  gboolean is_for_all = us_request_get_word (request, 0) == NULL;
  const UsProcess *process =
      is_for_all ? NULL : us_session_get_process (session, request, 0, TRUE, error);

  if (!is_for_all && process == NULL)
    return FALSE;
  us_diagram_state_set_grouping (session->diagram, process, grouping);
  return TRUE;
}

static gboolean
group_lanes (UsSession *session, UsRequest *request, GError **error)
{
  return set_grouping (session, request, US_GROUPING_ON, error);
}

static gboolean
ungroup_lanes (UsSession *session, UsRequest *request, GError **error)
{
  return set_grouping (session, request, US_GROUPING_OFF, error);
}

static gboolean
filter (UsSession *session, UsRequest *request, GError **error)
{
  UsTerm pattern = US_NONE;

  if (*request->text != '\0'
      && (pattern = us_probe_compile_pattern (session->program->code, request->text, error))
             == US_NONE)
    return FALSE;
  us_diagram_state_set_filter (session->diagram, pattern);
  return TRUE;
}

/* Moving */

static gboolean
plan_drag (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);
  gboolean before_spawn = us_request_get_word (request, 1) == NULL;
  g_auto (UsIds) ids = { 0 };
  const UsTrack *track;
  guint64 n_done = 0;

  if (process == NULL || !us_request_get_number (request, 1, &n_done, error))
    return FALSE;
  track = &process->track;
  n_done = MIN (n_done, track->events.length);
  if (before_spawn && track->spawn != US_NO_EVENT)
    us_ids_append (&ids, track->spawn);
  else if (n_done < track->n_done)
    us_ids_append (&ids, track->events.items[n_done]);
  else
    {
      UsEventId last = n_done > 0 ? track->events.items[n_done - 1] : track->spawn;

      if (last != US_NO_EVENT)
        us_ids_append (&ids, last);
      us_world_plan_replay_many (session->world, &ids, move);
      return TRUE;
    }
  us_world_plan_roll_many (session->world, &ids, move);
  return TRUE;
}

/* Adds to @past the first mark of @lane that is done and below @y, and to @future its last one that
 * is above and not done. */
static void
find_crossed (const UsLayout *layout, const UsLane *lane, gint64 y, UsIds *past, UsIds *future)
{
  const UsTrack *track = &lane->process->track;
  UsEventId below = US_NO_EVENT, above = US_NO_EVENT;

  if (track->spawn != US_NO_EVENT && us_layout_get_birth (layout, lane) > y)
    below = track->spawn;
  else
    above = track->spawn;
  for (guint32 i = 0; i < track->events.length && below == US_NO_EVENT; i++)
    if (us_layout_has_mark (layout, track->events.items[i]))
      *(us_layout_get_y (layout, track->events.items[i]) > y ? &below : &above) =
          track->events.items[i];
  if (below != US_NO_EVENT && us_event_is_done (us_event_get (layout->world, below)))
    us_ids_append (past, below);
  if (above != US_NO_EVENT && !us_event_is_done (us_event_get (layout->world, above)))
    us_ids_append (future, above);
}

static gboolean
plan_lane_drag (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);
  g_auto (UsIds) past = { 0 };
  g_auto (UsIds) future = { 0 };
  const UsLayout *layout;
  const UsLane *lane;
  guint64 y = 0;

  if (process == NULL || !us_request_get_number (request, 1, &y, error))
    return FALSE;
  layout = get_diagram (session)->layout;
  if ((lane = us_layout_get_lane (layout, process->index)) == NULL)
    return us_refuse (error, _ ("The diagram does not show that process."));
  for (guint32 i = 0; i < lane->column->n_lanes; i++)
    find_crossed (layout, &g_array_index (layout->lanes, UsLane, lane->column->first_lane + i),
                  (gint64)y, &past, &future);
  if (past.length > 0)
    us_world_plan_roll_many (session->world, &past, move);
  else
    us_world_plan_replay_many (session->world, &future, move);
  return TRUE;
}

/* Exporting */

/* A diagram too large for one file is cut to the part around the lowest event that is done. */
static UsRegion
choose_region (const UsLayout *layout, UsFormat format)
{
  gint64 x = 0;
  gint64 y = 0;

  for (guint i = 0; i < layout->lanes->len; i++)
    {
      const UsLane *lane = &g_array_index (layout->lanes, UsLane, i);
      UsEventId id =
          us_layout_find_mark (layout, lane, (gint64)lane->process->track.n_done - 1, -1);

      if (id != US_NO_EVENT && us_layout_get_y (layout, id) > y)
        {
          x = us_lane_get_x (lane);
          y = us_layout_get_y (layout, id);
        }
    }
  return us_export_choose_region (format, (double)layout->width, (double)layout->height, (double)x,
                                  (double)y);
}

static GBytes *
render (UsSession *session, UsRequest *request, UsFormat format, UsRegion region)
{
  g_autoptr (JsonObject) excerpt = json_object_new ();
  g_autoptr (UsScene) scene = NULL;

  cut_excerpt (session, region, US_EXPORT_LIMIT, excerpt);
  scene = us_scene_new (excerpt, US_EXPORT_STRETCH);
  if (region.right - region.left < scene->width || region.bottom - region.top < scene->height)
    json_object_set_string_member (
        request->reply, "notice",
        _ ("The diagram is too large for one picture, so this is the part around “now”. Hide "
           "lanes or filter the messages to fit more."));
  return us_export_render (scene, region, format, us_request_get_option (request, "dark") != NULL,
                           session->program->call);
}

static gboolean
export_diagram (UsSession *session, UsRequest *request, GError **error)
{
  const char *path = us_request_get_word (request, 0);
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autofree char *name = g_filename_display_name (path);
  UsFormat format = g_str_has_suffix (lower, ".png") ? US_FORMAT_PNG : US_FORMAT_SVG;
  g_autoptr (GBytes) contents = NULL;

  if (format == US_FORMAT_SVG && !g_str_has_suffix (lower, ".svg"))
    return us_refuse (error, _ ("“%s” must end in .svg or .png."), name);
  contents =
      render (session, request, format, choose_region (get_diagram (session)->layout, format));
  if (contents == NULL)
    return us_refuse (error, _ ("There is not enough memory for the picture."));
  if (!g_file_set_contents (path, g_bytes_get_data (contents, NULL),
                            (gssize)g_bytes_get_size (contents), error))
    return FALSE;
  us_json_take (request->reply, "text", g_strdup_printf (_ ("Exported the diagram to %s"), name));
  return TRUE;
}

const UsCommand us_diagram_commands[] = {
  { "export", "FILE [--dark]", N_ ("Write the diagram to an .svg or .png file"), export_diagram },
  { "filter", "[PATTERN]", N_ ("Keep only the matching messages in the diagram"), filter },
  { "lane hide", "P", N_ ("Leave a process out of the diagram"), hide_lane },
  { "lane fold", "P", N_ ("Narrow a lane to its messages, spawns and signals"), fold_lane },
  { "lane unfold", "P", N_ ("Show a folded or hidden lane in full"), unfold_lane },
  { "lane focus", "P", N_ ("Hide the lanes that have no arrow to or from this one"),
    focus_on_lane },
  { "lane all", "", N_ ("Show every lane in full"), show_all_lanes },
  { "lane group", "[P]", N_ ("Give the processes that are like P, or all like ones, one lane"),
    group_lanes },
  { "lane ungroup", "[P]", N_ ("Give each of them its own lane"), ungroup_lanes },
  { "drag", "P [N]", N_ ("Go to just after the first N events of a process, or before its spawn"),
    .plan = plan_drag, .flags = US_COMMAND_GLIDES },
  { "lane drag", "P Y", N_ ("Put “now” at that height for all the processes in the lane of P"),
    .plan = plan_lane_drag, .flags = US_COMMAND_GLIDES },
  { "show diagram", "[--left=X] [--top=Y] [--right=X] [--bottom=Y]",
    N_ ("List the lanes, marks and arrows in a part of the diagram"), show_diagram },
  { "show lane", "P", N_ ("Show where a process is now in the diagram"), show_lane },
  { "show mark", "ID [WAY]",
    N_ ("Show where an event, or the next one that way, is in the diagram"), show_mark },
  { NULL },
};
