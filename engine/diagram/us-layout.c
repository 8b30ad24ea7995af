#include "us-layout.h"

#include "us-columns.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-fold.h"
#include "us-metrics.h"
#include "us-traffic.h"

/* In `shown`: the receive of a call whose reply is folded into it. */
#define SHOWN_WITH_REPLY 2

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
  return self->shown[id] != 0;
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

static void
add_lanes (UsLayout *self, const UsSelection *selection, const guint8 *concerned)
{
  guint32 n_processes = us_world_get_n_processes (self->world);
  g_autofree guint8 *modes = g_new (guint8, n_processes);

  for (guint32 track = 0; track < n_processes; track++)
    {
      const UsProcess *process = us_world_get_process (self->world, track);

      modes[track] =
          process->dropped ? US_LANE_HIDDEN : selection->get_mode (process, selection->data);
      if (modes[track] == US_LANE_HIDDEN)
        self->n_hidden += !process->dropped && !us_process_is_hidden (process);
      if ((concerned != NULL && !concerned[track])
          || (selection->only != NULL && !us_causal_past_involves (selection->only, process)))
        modes[track] = US_LANE_HIDDEN;
    }
  self->lane_of_track = g_new (guint32, n_processes);
  us_layout_add_columns (self, selection, modes);
}

static gboolean
concerns_another (const UsEvent *event)
{
  return event->kind == US_KIND_SEND || event->kind == US_KIND_RECEIVE
         || event->kind == US_KIND_SPAWN || event->kind == US_KIND_SIGNAL
         || event->kind == US_KIND_TRANSMIT || event->kind == US_KIND_RECV;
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

static gboolean
is_asked_about (const UsSelection *selection, UsEventId id)
{
  return selection->only != NULL && us_causal_past_is_target (selection->only, id);
}

static void
choose_events (UsLayout *self, const UsSelection *selection)
{
  for (UsEventId id = 0; id < self->n_events; id++)
    {
      const UsEvent *event = us_history_event (self->history, id);
      gboolean kept;

      if (us_event_is_dropped (event))
        continue;
      kept = selection->keeps_message != NULL ? self->shown[id]
                                              : selection->chores || is_asked_about (selection, id)
                                                    || !us_event_is_chore (self->world, event);
      self->shown[id] = fits_its_lane (self, event, kept)
                        && (selection->only == NULL || us_causal_past_shows (selection->only, id));
    }
}

/* Exchanges */

static UsEventId
find_next_mark (const UsLayout *self, UsEventId id)
{
  const UsEvent *event = us_history_event (self->history, id);

  return us_layout_find_mark (self, us_layout_get_lane (self, event->track), event->position + 1,
                              1);
}

static void
fold_exchange (UsLayout *self, const UsSelection *selection, UsEventId call)
{
  UsEventId request = us_send_get_receive (self->world, call);
  UsEventId reply =
      request != US_NO_EVENT && self->shown[request] ? find_next_mark (self, request) : US_NO_EVENT;
  UsEventId answer;

  if (reply == US_NO_EVENT || us_history_event (self->history, reply)->kind != US_KIND_SEND
      || (answer = us_send_get_receive (self->world, reply)) == US_NO_EVENT
      || answer != find_next_mark (self, call) || is_asked_about (selection, reply)
      || is_asked_about (selection, answer))
    return;
  self->shown[request] = SHOWN_WITH_REPLY;
  self->shown[reply] = self->shown[answer] = FALSE;
}

static void
fold_exchanges (UsLayout *self, const UsSelection *selection)
{
  for (UsEventId id = 0; id < self->n_events; id++)
    {
      const UsEvent *event = us_history_event (self->history, id);

      if (self->shown[id] && event->kind == US_KIND_SEND
          && g_strcmp0 (us_message_name_request (event->value), "call") == 0)
        fold_exchange (self, selection, id);
    }
}

/* Only book-keeping can stand between the two. */
UsEventId
us_layout_get_reply (const UsLayout *self, UsEventId id)
{
  const UsEvent *event = us_history_event (self->history, id);
  const UsEventId *next;
  guint32 client;

  if (self->shown[id] != SHOWN_WITH_REPLY)
    return US_NO_EVENT;
  client = us_history_event (self->history, us_world_get_sending (self->world, event->peer))->track;
  next = us_history_track (self->history, event->track)->events.items + event->position + 1;
  while (us_history_event (self->history, *next)->kind != US_KIND_SEND
         || us_send_get_receive (self->world, *next) == US_NO_EVENT
         || us_history_event (self->history, us_send_get_receive (self->world, *next))->track
                != client)
    next++;
  return *next;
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
place_events (UsLayout *self)
{
  g_autofree guint32 *column_rows = g_new0 (guint32, self->columns->len);
  guint32 n_rows = 1;
  guint32 wake_row = 0;
  gint64 wake_time = 0;

  for (UsEventId id = 0; id < self->n_events; id++)
    {
      const UsEvent *event = us_history_event (self->history, id);
      Placing placing = { self, id, 1 };

      if (us_event_is_dropped (event))
        continue;
      us_history_foreach_new_cause (self->history, id, go_below_cause, &placing);

      /* Waiting is no cause, yet what waited is easier to read below all that did not. */
      if (event->kind == US_KIND_TIMEOUT || event->kind == US_KIND_FIRE)
        {
          gint64 time = us_world_get_event_time (self->world, id);

          if (time != wake_time)
            wake_row = n_rows;
          wake_time = time;
          placing.row = MAX (placing.row, wake_row);
        }
      if (event->kind == US_KIND_FAULT)
        placing.row = n_rows;
      self->rows_used[id] = placing.row;
      if (us_layout_has_mark (self, id))
        {
          guint32 *used = &column_rows[us_layout_get_place (
              self, us_layout_get_lane (self, event->track)->column)];

          self->rows_used[id] = *used = MAX (placing.row, *used) + 1;
        }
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
  self->is_reduced = selection->only != NULL;
  self->history = us_world_get_history (world);
  self->columns = g_array_new (FALSE, TRUE, sizeof (UsColumn));
  self->lanes = g_array_new (FALSE, FALSE, sizeof (UsLane));
  self->n_events = self->history->n_events;
  self->n_dropped = self->history->n_dropped;
  self->rows_used = g_new0 (guint32, self->n_events);
  self->takers = us_traffic_find_takers (world);
  self->shown = g_new0 (guint8, self->n_events);

  concerned = apply_filter (self, selection);
  add_lanes (self, selection, concerned);
  choose_events (self, selection);
  if (!selection->chores && selection->keeps_message == NULL)
    fold_exchanges (self, selection);
  place_events (self);
  return self;
}

void
us_layout_free (UsLayout *self)
{
  g_array_unref (self->columns);
  g_array_unref (self->lanes);
  g_free (self->lane_of_track);
  g_free (self->rows_used);
  g_free (self->shown);
  g_hash_table_unref (self->takers);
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

  if (last == US_NO_EVENT || us_history_event (self->history, last)->kind != US_KIND_EXIT
      || !self->shown[last])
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
  const UsLane *start = us_layout_get_lane (self, us_history_event (self->history, id)->track);
  gint64 y = us_layout_get_y (self, id);
  UsEventId found = US_NO_EVENT;

  for (gint64 place = (gint64)us_layout_get_place (self, start->column) + way;
       place >= 0 && place < self->columns->len && found == US_NO_EVENT; place += way)
    {
      const UsColumn *column = &g_array_index (self->columns, UsColumn, place);

      for (guint32 i = column->first_lane; i < column->first_lane + column->n_lanes; i++)
        {
          UsEventId near = find_nearest (self, &g_array_index (self->lanes, UsLane, i), y);

          if (near != US_NO_EVENT
              && (found == US_NO_EVENT
                  || ABS (us_layout_get_y (self, near) - y)
                         < ABS (us_layout_get_y (self, found) - y)))
            found = near;
        }
    }
  return found;
}
