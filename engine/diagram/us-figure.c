#include "us-figure.h"

#include "us-events.h"
#include "us-metrics.h"

UsShape
us_figure_get_shape (const UsEvent *event)
{
#define AS_SHAPE(kind, name, letter, shape, text) US_SHAPE_##shape,
  static const UsShape shapes[] = { US_EVENT_KINDS (AS_SHAPE) };
#undef AS_SHAPE

  if (us_event_is_crash (event))
    return US_SHAPE_CRASH;
  return shapes[event->kind];
}

static gboolean
start_at (const UsLayout *layout, UsEventId id, UsFigureArrow *arrow)
{
  if (id == US_NO_EVENT)
    return FALSE;
  arrow->from = id;
  arrow->from_lane = us_layout_get_lane (layout, us_history_event (layout->history, id)->track);
  arrow->from_y = us_layout_get_y (layout, id);
  return arrow->from_lane != NULL;
}

static gboolean
end_at (const UsLayout *layout, UsEventId id, UsFigureArrow *arrow)
{
  arrow->to = id;
  arrow->to_lane = us_layout_get_lane (layout, us_history_event (layout->history, id)->track);
  arrow->to_y = us_layout_get_y (layout, id);
  return arrow->to_lane != NULL;
}

/* Ends at the receive that takes what @posting posted, or else short of the lane of @target. */
static gboolean
end_at_taker (const UsLayout *layout, UsEventId posting, guint32 target, UsFigureArrow *arrow)
{
  const UsEvent *event = NULL;

  if (posting != US_NO_EVENT)
    event = us_history_event (layout->history, posting);
  if (event != NULL && (event->flags & US_EVENT_POSTS) == 0)
    event = NULL;
  if (event != NULL && event->peer != US_NO_EVENT)
    return end_at (layout, event->peer, arrow);

  arrow->to_lane = target == US_NO_TRACK ? arrow->from_lane : us_layout_get_lane (layout, target);
  arrow->to_y = arrow->from_y + US_ROW_HEIGHT / 2;
  if (arrow->to_lane == NULL)
    return FALSE;
  arrow->end = US_END_LOST;
  if (event != NULL && us_layout_get_death (layout, arrow->to_lane) < 0)
    arrow->end = US_END_WAITS;
  return TRUE;
}

/* Returns: the event that sent the signal that @id delivered, unless it is a plain message. */
static UsEventId
find_signal_source (const UsLayout *layout, UsEventId id)
{
  guint32 number = us_world_find_delivered_signal (layout->world, id);
  const UsSignal *signal;

  if (number == US_NO_SIGNAL)
    return US_NO_EVENT;
  signal = us_world_get_signal (layout->world, number);
  return us_signal_is_send (signal) || signal->kind == US_SIGNAL_PORT ? US_NO_EVENT : signal->sent;
}

static gboolean
is_access (const UsEvent *event)
{
  UsShape shape = us_figure_get_shape (event);

  return (shape >= US_SHAPE_NAME_READ && shape <= US_SHAPE_TABLE_WRITE)
         || shape == US_SHAPE_FAILURE;
}

typedef struct
{
  const UsLayout *layout;
  const UsEvent *event;
  UsEventId found;
} Search;

static void
note_timer (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  Search *search = data;

  search->found = MIN (search->found, other);
}

static void
note_conflict (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  Search *search = data;
  const UsEvent *event = us_history_event (search->layout->history, other);

  if (cause == US_CAUSE_CELL && event->track != search->event->track && is_access (event)
      && us_layout_has_mark (search->layout, other)
      && (search->found == US_NO_EVENT || other > search->found))
    search->found = other;
}

static UsEventId
find_cause (const UsLayout *layout, UsEventId id, UsCauseFunc note)
{
  Search search = { layout, us_history_event (layout->history, id), US_NO_EVENT };

  us_history_foreach_new_cause (layout->history, id, note, &search);
  return search.found;
}

static gboolean
end_at_birth (const UsLayout *layout, guint32 child, UsFigureArrow *arrow)
{
  arrow->to_lane = us_layout_get_lane (layout, child);
  if (arrow->to_lane == NULL)
    return FALSE;
  arrow->to_y = us_layout_get_birth (layout, arrow->to_lane);
  return TRUE;
}

static gboolean
get_traffic (const UsLayout *layout, UsEventId id, UsFigureArrow *arrow)
{
  gpointer found;
  UsEventId taker;
  const UsEvent *event;

  if (!g_hash_table_lookup_extended (layout->takers, GUINT_TO_POINTER (id), NULL, &found))
    return FALSE;
  taker = GPOINTER_TO_UINT (found);
  event = us_history_event (layout->history, taker);
  arrow->kind = US_ARROW_TRAFFIC;
  return start_at (layout, id, arrow)
         && (event->track != US_NO_TRACK ? end_at (layout, taker, arrow)
                                         : end_at_taker (layout, taker, event->target, arrow));
}

gboolean
us_figure_get_arrow (const UsLayout *layout, UsEventId id, UsFigureArrow *arrow)
{
  const UsEvent *event = us_history_event (layout->history, id);

  if (!us_layout_shows (layout, id))
    return FALSE;
  *arrow = (UsFigureArrow){ .end = US_END_ARRIVES, .to = US_NO_EVENT };
  switch (event->kind)
    {
    case US_KIND_SEND:
      arrow->kind = US_ARROW_MESSAGE;
      return start_at (layout, id, arrow)
             && end_at_taker (layout, us_world_get_posting (layout->world, id), event->target,
                              arrow);
    case US_KIND_SPAWN:
      arrow->kind = US_ARROW_SPAWN;
      return start_at (layout, id, arrow) && end_at_birth (layout, event->target, arrow);
    case US_KIND_DELIVER:
      arrow->kind = US_ARROW_SIGNAL;
      return start_at (layout, find_signal_source (layout, id), arrow)
             && end_at_taker (layout, id, event->target, arrow);
    case US_KIND_EXIT:
      arrow->kind = US_ARROW_SIGNAL;
      return start_at (layout, find_signal_source (layout, id), arrow)
                 ? end_at (layout, id, arrow)
                 : get_traffic (layout, id, arrow);
    case US_KIND_TRANSMIT:
    case US_KIND_PORT:
      return get_traffic (layout, id, arrow);
    case US_KIND_FIRE:
      arrow->kind = US_ARROW_TIMER;
      return start_at (layout, find_cause (layout, id, note_timer), arrow)
             && end_at_taker (layout, id, event->target, arrow);
    default:
      arrow->kind = US_ARROW_CONFLICT;
      return is_access (event) && start_at (layout, find_cause (layout, id, note_conflict), arrow)
             && end_at (layout, id, arrow);
    }
}
