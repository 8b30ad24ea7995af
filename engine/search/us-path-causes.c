/* What happens before a point, and which of its causes it might have come before instead. */
#include "us-path-private.h"

typedef struct
{
  UsPath *path;
  const UsPathPoint *point;
  gboolean is_own_track; /* the event's track is that of the process that moves */
  UsIds *awaited;        /* see is_awaited_by_chance() */
} UsCauseCollector;

static void
add_cause (UsPath *self, guint32 cause)
{
  if (cause < self->length - 1)
    us_ids_append (&self->causes, cause);
}

/* The loss of a connection waits for the signals that cross it, and a signal for the news of its
 * connection's loss or making. But had the call come before those were sent, it would have waited
 * for nothing, so their deliveries must not hide that race. */
static gboolean
is_awaited_by_chance (UsPath *self, UsEventKind call, guint32 index)
{
  const UsSignal *signal = us_world_get_signal (self->world, index);

  return call == US_KIND_DISCONNECT || signal->kind == US_SIGNAL_NODEUP
         || us_history_event (self->history, signal->sent)->kind == US_KIND_DISCONNECT;
}

void
us_path_report_wait (UsPath *self, guint32 signal)
{
  const UsSignal *exit = us_world_get_signal (self->world, signal);
  UsPathProcess *state = us_path_get_state (self, exit->to);
  UsForecast forecast;
  guint32 sent;

  if (self->on_race == NULL || (exit->kind != US_SIGNAL_EXIT && exit->kind != US_SIGNAL_LINK_EXIT)
      || !state->is_at_event || state->next != US_NEXT_ACTION
      || !us_world_may_await (self->world, state->process)
      || !us_world_forecast (self->world, state->process, &forecast, NULL) || !forecast.waits
      || !is_awaited_by_chance (self, forecast.kind, forecast.awaited))
    return;
  sent = us_path_find_point (self, us_world_get_signal (self->world, forecast.awaited)->sent);
  if (state->last == US_NO_POINT || !us_path_precedes (self, sent, state->last))
    self->on_race (
        self,
        &(UsPathRace){ sent, us_transition_act (state->process), US_NO_POINT, &state->last, 1 },
        self->race_data);
}

static void
gather_cause (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  const UsCauseCollector *gathering = data;
  UsPath *self = gathering->path;
  guint32 point = us_path_find_point (self, other);
  UsTransition transition = gathering->point->transition;

  if (point >= self->length - 1)
    return;

  /* The world ends a hibernation by its first message, and the path by the one that it chose. */
  if (cause == US_CAUSE_EDGE && transition.kind == US_TRANSITION_TAKE
      && gathering->point->waiting == NULL)
    return;
  if (cause == US_CAUSE_EDGE && transition.kind == US_TRANSITION_ACT
      && self->points[point].transition.kind == US_TRANSITION_DELIVER
      && is_awaited_by_chance (self,
                               us_history_event (self->history, gathering->point->event)->kind,
                               self->points[point].transition.subject))
    us_ids_append (gathering->awaited, point);
  else if (cause == US_CAUSE_CELL
           || (cause == US_CAUSE_ORDER
               && (!gathering->is_own_track
                   || self->points[point].track != gathering->point->track)))
    us_ids_append (&self->movable_causes, point);
  else
    add_cause (self, point);
}

static void
gather_timer_causes (UsPath *self, guint32 start)
{
  US_FOREACH_PRECEDING_TIMER (earlier, self, start)
  add_cause (self, self->points[earlier].ended);
}

static void
gather_signal_causes (UsPath *self, guint32 signal)
{
  g_auto (UsIds) ahead = { 0 };

  us_path_list_signals_ahead (self, signal, &ahead);
  for (guint32 i = 0; i < ahead.length; i++)
    add_cause (self, us_path_find_point (
                         self, us_world_get_signal (self->world, ahead.items[i])->delivered));
}

/* Those without which it could not be done at all go to self->causes. */
static void
gather_causes (UsPath *self, const UsPathPoint *point, UsIds *awaited)
{
  UsCauseCollector gathering = { self, point, point->track != US_NO_TRACK, awaited };

  self->movable_causes.length = 0;
  us_history_foreach_new_cause (self->history, point->event, gather_cause, &gathering);
  gathering.is_own_track = FALSE;
  if (point->event > point->n_events
      && us_history_event (self->history, point->event - 1)->kind == US_KIND_INSPECTED)
    us_history_foreach_cause (self->history, point->event - 1, gather_cause, &gathering);

  add_cause (self, point->prior);
  add_cause (self, point->source);
  if (point->transition.kind == US_TRANSITION_FIRE && point->source != US_NO_POINT
      && !point->is_barrier)
    gather_timer_causes (self, point->source);
  if (point->transition.kind == US_TRANSITION_DELIVER)
    gather_signal_causes (self, point->transition.subject);
}

static gboolean
ends_with_barrier (const UsPath *self, const UsPathPoint *point)
{
  if (point->transition.kind == US_TRANSITION_FIRE)
    return us_path_ends_with_barrier (self, point->source, point->ms);
  return point->transition.kind == US_TRANSITION_TIME_OUT
         && us_path_ends_with_barrier (self, point->prior, point->ms);
}

/* All that came before the clock's last jump happens before all that comes after it. */
static void
follow_jump (UsPath *self, UsPathPoint *point)
{
  if (point->is_barrier)
    point->floor = self->length - 1;
  else if (ends_with_barrier (self, point))
    point->floor = self->barrier;
  else
    {
      for (guint32 i = point->first_cause; i < self->causes.length; i++)
        if (self->causes.items[i] >= self->barrier)
          return;
      add_cause (self, self->barrier);
    }
}

void
us_path_sort_from (UsIds *ids, guint32 first)
{
  guint32 n_kept = first;

  if (ids->length > first + 8)
    us_ids_sort (&(UsIds){ ids->items + first, ids->length - first });
  for (guint32 i = first; i < ids->length; i++)
    {
      guint32 item = ids->items[i];
      guint32 place = n_kept;

      while (place > first && ids->items[place - 1] > item)
        place--;
      if (place > first && ids->items[place - 1] == item)
        continue;
      for (guint32 j = n_kept++; j > place; j--)
        ids->items[j] = ids->items[j - 1];
      ids->items[place] = item;
    }
  ids->length = n_kept;
}

/* A jump of the clock follows all since the last jump, and all those messages' arrivals. */
static void
list_jump_causes (const UsPath *self, guint32 barrier, UsIds *causes)
{
  for (guint32 i = barrier; i-- > 0;)
    {
      const UsPathPoint *point = &self->points[i];

      us_ids_append (causes, point->receiver != US_NO_TRACK ? point->arrival : US_VERTEX (i));
      if (point->is_barrier)
        return;
    }
}

void
us_path_list_vertex_causes (guint32 vertex, UsIds *causes, gpointer path)
{
  const UsPath *self = path;
  guint32 index = vertex / 2;
  const UsPathPoint *point = &self->points[index];
  guint32 end = index + 1 < self->length ? point[1].first_cause : self->causes.length;
  guint32 taken = point->transition.kind == US_TRANSITION_TAKE ? point->source : US_NO_POINT;

  if (vertex != US_VERTEX (index))
    {
      if (point->is_barrier)
        list_jump_causes (self, index, causes);
      else
        us_ids_append (causes, US_VERTEX (index));
      return;
    }
  if (point->is_barrier || point->floor > 0)
    us_ids_append (causes, US_JUMP_VERTEX (point->floor));

  /* The latest is listed first, so that the solver, which takes the last, keeps their order. */
  for (guint32 i = end; i-- > point->first_cause;)
    us_ids_append (causes, self->causes.items[i] == taken ? self->points[taken].arrival
                                                          : US_VERTEX (self->causes.items[i]));
}

static void
add_vertex (UsPath *self, UsPathPoint *point)
{
  guint32 index = self->length - 1;

  if (point->is_barrier)
    {
      us_order_add_vertex (self->order, US_JUMP_VERTEX (index));
      us_path_change (self, &self->barrier, index);
      us_path_change (self, &self->n_barriers, self->n_barriers + 1);
    }
  us_order_add_vertex (self->order, US_VERTEX (index));
  point->after_causes = point->floor;
  for (guint32 i = point->first_cause; i < self->causes.length; i++)
    {
      g_assert (self->causes.items[i] < index);
      point->after_causes = MAX (point->after_causes, self->causes.items[i] + 1);
    }
}

static void
report_race (UsPath *self, const UsPathPoint *point, guint32 rival, guint32 end_of_causes)
{
  UsIds *needs = &self->scratch;

  needs->length = 0;
  for (guint32 i = point->first_cause; i < end_of_causes; i++)
    if (self->causes.items[i] != rival)
      us_ids_append (needs, self->causes.items[i]);
  self->on_race (
      self,
      &(UsPathRace){ rival, point->transition, self->length - 1, needs->items, needs->length },
      self->race_data);
}

void
us_path_add_causes (UsPath *self)
{
  UsPathPoint *point = &self->points[self->length - 1];
  UsIds *movable = &self->movable_causes;
  UsClockBuilder clock;
  g_auto (UsIds) awaited = { 0 };
  guint32 first_movable;
  guint32 end_movable;

  gather_causes (self, point, &awaited);
  if (awaited.length > 1)
    us_ids_sort (&awaited);
  us_path_note_variant (self, point);
  follow_jump (self, point);
  us_path_sort_from (&self->causes, point->first_cause);
  us_path_sort_from (movable, 0);

  us_path_start_clock (self, &clock);
  for (guint32 i = self->causes.length; i-- > point->first_cause;)
    us_path_join_clock (self, &clock, self->causes.items[i]);

  /* Latest first: one that is covered by then happens before another cause, and is no race. */
  first_movable = self->causes.length;
  for (guint32 i = movable->length; i-- > 0;)
    if ((awaited.length == 0 || !us_ids_contains (&awaited, movable->items[i]))
        && us_path_join_clock (self, &clock, movable->items[i]))
      us_ids_append (&self->causes, movable->items[i]);
  end_movable = self->causes.length;
  for (guint32 i = awaited.length; i-- > 0;)
    if (us_path_join_clock (self, &clock, awaited.items[i]))
      us_ids_append (&self->causes, awaited.items[i]);
  us_path_finish_clock (self, &clock);
  add_vertex (self, point);
  for (guint32 i = first_movable; self->on_race != NULL && i < end_movable; i++)
    if (!us_path_skips_race (self, self->causes.items[i]))
      report_race (self, point, self->causes.items[i], end_movable);
  us_path_report_variants (self, first_movable);
}
