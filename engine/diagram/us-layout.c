#include "us-layout.h"

#include "us-events.h"
#include "us-metrics.h"

static gint64
middle_of_row (gint64 row)
{
  return row * US_ROW_HEIGHT + US_ROW_HEIGHT / 2;
}

const UsLane *
us_layout_get_lane (const UsLayout *self, guint32 track)
{
  if (track == US_NO_TRACK || self->lane_of_track[track] == US_NO_LANE)
    return NULL;
  return &g_array_index (self->lanes, UsLane, self->lane_of_track[track]);
}

gboolean
us_layout_shows (const UsLayout *self, UsEventId id)
{
  return self->shown[id];
}

gboolean
us_layout_has_mark (const UsLayout *self, UsEventId id)
{
  return self->shown[id] && us_history_event (self->history, id)->track != US_NO_TRACK;
}

/* Choosing what to show */

static gboolean
carries_message (const UsEvent *event)
{
  return event->kind == US_KIND_SEND || (event->flags & US_EVENT_POSTS) != 0;
}

static gboolean
passes_filter (UsLayout *self, const UsSelection *selection, const UsEvent *event)
{
  if (event->kind == US_KIND_RECEIVE)
    return self->shown[event->peer];
  return carries_message (event) && selection->keeps_message (event->value, selection->data);
}

/* Under a filter, a process has a lane only if a message that is kept concerns it.
 * Returns: (transfer full) (nullable): a flag for each track. */
static guint8 *
apply_filter (UsLayout *self, const UsSelection *selection)
{
  guint8 *concerned;

  if (selection->keeps_message == NULL)
    return NULL;
  concerned = g_new0 (guint8, us_world_get_n_processes (self->world));
  for (UsEventId id = 0; id < self->n_events; id++)
    {
      const UsEvent *event = us_history_event (self->history, id);

      if (us_event_is_dropped (event) || !passes_filter (self, selection, event))
        continue;
      self->shown[id] = TRUE;
      if (event->track != US_NO_TRACK)
        concerned[event->track] = TRUE;
      if (carries_message (event) && event->target != US_NO_TRACK)
        concerned[event->target] = TRUE;
    }
  return concerned;
}

static guint32
get_parent (UsWorld *world, guint32 track)
{
  const UsProcess *process = us_world_get_process (world, track);

  if (process->dropped || process->track.spawn == US_NO_EVENT)
    return US_NO_TRACK;
  return us_event_get (world, process->track.spawn)->track;
}

/* Relatives talk the most, so each process is followed by all its descendants.
 * Returns: (transfer full): the tracks in that order. */
static guint32 *
order_by_family (UsWorld *world)
{
  guint32 n_tracks = us_world_get_n_processes (world);
  guint32 *order = g_new0 (guint32, n_tracks);
  g_autofree guint32 *n_descendants = g_new0 (guint32, n_tracks);
  g_autofree guint32 *next_place = g_new0 (guint32, n_tracks);
  guint32 next_root = 0;

  /* A parent is always made before its children. */
  for (guint32 track = n_tracks; track-- > 0;)
    if (get_parent (world, track) != US_NO_TRACK)
      n_descendants[get_parent (world, track)] += n_descendants[track] + 1;
  for (guint32 track = 0; track < n_tracks; track++)
    {
      guint32 parent = get_parent (world, track);
      guint32 *place = parent != US_NO_TRACK ? &next_place[parent] : &next_root;

      order[*place] = track;
      next_place[track] = *place + 1;
      *place += n_descendants[track] + 1;
    }
  return order;
}

static void
add_lanes (UsLayout *self, const UsSelection *selection, const guint8 *concerned)
{
  guint32 n_processes = us_world_get_n_processes (self->world);
  g_autofree guint32 *order = order_by_family (self->world);
  gint64 left = US_LEFT_MARGIN;

  self->lane_of_track = g_new (guint32, n_processes);
  for (guint32 i = 0; i < n_processes; i++)
    {
      guint32 track = order[i];
      UsProcess *process = us_world_get_process (self->world, track);
      UsLaneMode mode =
          process->dropped ? US_LANE_HIDDEN : selection->get_mode (process, selection->data);
      UsLane lane = { process, left, US_LANE_WIDTH, mode == US_LANE_FOLDED };

      self->lane_of_track[track] = US_NO_LANE;
      if (mode == US_LANE_HIDDEN)
        self->n_hidden += !process->dropped && !us_process_is_system (process);
      if (mode == US_LANE_HIDDEN || (concerned != NULL && !concerned[track]))
        continue;
      if (lane.folded)
        lane.width = US_FOLDED_WIDTH;
      left += lane.width;
      self->lane_of_track[track] = self->lanes->len;
      g_array_append_val (self->lanes, lane);
    }
  self->width = left + US_RIGHT_MARGIN;
}

static gboolean
concerns_another (const UsEvent *event)
{
  return event->kind == US_KIND_SEND || event->kind == US_KIND_RECEIVE
         || event->kind == US_KIND_SPAWN || event->kind == US_KIND_SIGNAL;
}

/* Each gen_server:call sets and removes a monitor, and each report reads the logger's settings. */
static gboolean
is_chore (UsWorld *world, const UsEvent *event)
{
  static const char *const prefixes[] = { "gen", "logger", "error_logger", "proc_lib",
                                          "supervisor" };
  const UsModule *module;

  if (event->kind != US_KIND_MONITOR && event->kind != US_KIND_DEMONITOR
      && event->kind != US_KIND_READ && event->kind != US_KIND_INSPECT
      && event->kind != US_KIND_INPUT)
    return event->kind == US_KIND_INSPECTED;
  module = us_event_get_site (world, event)->function->module;
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes) && module->library; i++)
    if (g_str_has_prefix (us_atom_name (module->name), prefixes[i]))
      return TRUE;
  return FALSE;
}

static gboolean
fits_its_lane (UsLayout *self, const UsEvent *event, gboolean kept)
{
  const UsLane *lane = us_layout_get_lane (self, event->track);

  if (event->track == US_NO_TRACK)
    return kept;
  if (lane == NULL)
    return FALSE;
  return event->kind == US_KIND_EXIT || (kept && (!lane->folded || concerns_another (event)));
}

/* Rows */

typedef struct
{
  UsLayout *layout;
  UsEventId id;
  guint32 row;
} Placing;

static void
go_below_cause (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  Placing *placing = data;

  /* The two halves of a joint event are each other's causes. A lane's head takes a row. */
  if (other < placing->id)
    placing->row =
        MAX (placing->row, placing->layout->rows_used[other] + (cause == US_CAUSE_SPAWN ? 1 : 0));
}

static void
place_events (UsLayout *self, const UsSelection *selection)
{
  guint32 n_rows = 1;
  guint32 wake_row = 0;
  gint64 wake_time = 0;

  for (UsEventId id = 0; id < self->n_events; id++)
    {
      const UsEvent *event = us_history_event (self->history, id);
      Placing placing = { self, id, 1 };
      gboolean kept;

      if (us_event_is_dropped (event))
        continue;
      us_history_foreach_cause (self->history, id, go_below_cause, &placing);

      /* Waiting is no cause, yet what waited is easier to read below all that did not. */
      if (event->kind == US_KIND_TIMEOUT || event->kind == US_KIND_FIRE)
        {
          gint64 time = us_world_get_event_time (self->world, id);

          if (time != wake_time)
            wake_row = n_rows;
          wake_time = time;
          placing.row = MAX (placing.row, wake_row);
        }
      kept = selection->keeps_message != NULL ? self->shown[id]
                                              : selection->chores || !is_chore (self->world, event);
      self->shown[id] = fits_its_lane (self, event, kept);
      self->rows_used[id] = placing.row + (us_layout_has_mark (self, id) ? 1 : 0);
      n_rows = MAX (n_rows, self->rows_used[id]);
    }

  /* The last row may start a lane or an arrow, and the "now" line may lie below that. */
  self->height = ((gint64)n_rows + 2) * US_ROW_HEIGHT;
}

UsLayout *
us_layout_new (UsWorld *world, const UsSelection *selection)
{
  UsLayout *self = g_new0 (UsLayout, 1);
  g_autofree guint8 *concerned = NULL;

  self->world = world;
  self->history = us_world_get_history (world);
  self->lanes = g_array_new (FALSE, FALSE, sizeof (UsLane));
  self->n_events = self->history->n_events;
  self->n_dropped = self->history->n_dropped;
  self->rows_used = g_new0 (guint32, self->n_events);
  self->shown = g_new0 (guint8, self->n_events);

  concerned = apply_filter (self, selection);
  add_lanes (self, selection, concerned);
  place_events (self, selection);
  return self;
}

void
us_layout_free (UsLayout *self)
{
  g_array_unref (self->lanes);
  g_free (self->lane_of_track);
  g_free (self->rows_used);
  g_free (self->shown);
  g_free (self);
}

gboolean
us_layout_is_current (const UsLayout *self)
{
  return self->n_events == self->history->n_events && self->n_dropped == self->history->n_dropped;
}

/* Places */

gint64
us_layout_get_y (const UsLayout *self, UsEventId id)
{
  return middle_of_row ((gint64)self->rows_used[id] - 1);
}

gint64
us_layout_get_birth (const UsLayout *self, const UsLane *lane)
{
  UsEventId spawn = lane->process->track.spawn;

  return middle_of_row (spawn == US_NO_EVENT ? 0 : self->rows_used[spawn]);
}

gint64
us_layout_get_death (const UsLayout *self, const UsLane *lane)
{
  const UsIds *events = &lane->process->track.events;
  UsEventId last = events->length > 0 ? events->items[events->length - 1] : US_NO_EVENT;

  if (last == US_NO_EVENT || us_history_event (self->history, last)->kind != US_KIND_EXIT)
    return -1;
  return us_layout_get_y (self, last);
}

gint64
us_layout_find_level (const UsLayout *self)
{
  gint64 lowest = middle_of_row (0);

  for (guint i = 0; i < self->lanes->len; i++)
    {
      const UsLane *lane = &g_array_index (self->lanes, UsLane, i);
      const UsTrack *track = &lane->process->track;

      if (track->n_done > 0)
        lowest = MAX (lowest, us_layout_get_y (self, track->events.items[track->n_done - 1]));
      else if (us_world_is_spawned (self->world, lane->process))
        lowest = MAX (lowest, us_layout_get_birth (self, lane));
    }
  return lowest + US_ROW_HEIGHT / 2;
}

gint64
us_layout_get_now (const UsLayout *self, const UsLane *lane, gint64 level)
{
  UsEventId next;

  if (!us_world_is_spawned (self->world, lane->process))
    return MIN (level, us_layout_get_birth (self, lane) - US_ROW_HEIGHT / 2);
  next = us_layout_find_mark (self, lane, lane->process->track.n_done, 1);
  return next == US_NO_EVENT ? level
                             : MIN (level, us_layout_get_y (self, next) - US_ROW_HEIGHT / 2);
}

UsEventId
us_layout_find_mark (const UsLayout *self, const UsLane *lane, gint64 position, int way)
{
  const UsIds *events = &lane->process->track.events;

  for (; position >= 0 && position < events->length; position += way)
    if (self->shown[events->items[position]])
      return events->items[position];
  return US_NO_EVENT;
}

static UsEventId
find_nearest (const UsLayout *self, const UsLane *lane, gint64 y)
{
  const UsIds *events = &lane->process->track.events;
  guint32 low = 0;
  UsEventId above;
  UsEventId below;

  for (guint32 high = events->length; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (us_layout_get_y (self, events->items[middle]) < y)
        low = middle + 1;
      else
        high = middle;
    }
  above = us_layout_find_mark (self, lane, (gint64)low - 1, -1);
  below = us_layout_find_mark (self, lane, low, 1);
  if (above == US_NO_EVENT || below == US_NO_EVENT)
    return MIN (above, below);
  return y - us_layout_get_y (self, above) < us_layout_get_y (self, below) - y ? above : below;
}

UsEventId
us_layout_find_beside (const UsLayout *self, UsEventId id, int way)
{
  gint64 index = self->lane_of_track[us_history_event (self->history, id)->track];
  UsEventId found = US_NO_EVENT;

  for (index += way; index >= 0 && index < self->lanes->len && found == US_NO_EVENT; index += way)
    found = find_nearest (self, &g_array_index (self->lanes, UsLane, index),
                          us_layout_get_y (self, id));
  return found;
}
