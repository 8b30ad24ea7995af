/* Pushing and popping points. */
#include "us-compare.h"
#include "us-error.h"
#include "us-events.h"
#include "us-move.h"
#include "us-path-private.h"

#include <glib/gi18n-lib.h>

#define PUSHES_PER_BEAT 1024
#define LOOK_AHEAD_STEPS 100000

/* About 256 MB. */
#define MAX_CLOCK_ENTRIES (64U << 20)

static void
free_player (gpointer data)
{
  UsPlayer *player = data;

  us_ids_clear (&player->postings);
  us_ids_clear (&player->waits);
  us_cursor_clear (&player->cursor);
  g_free (player);
}

static UsPath *
create (UsWorld *world, const UsSearch *search)
{
  UsPath *self = g_new0 (UsPath, 1);

  self->world = world;
  self->history = us_world_get_history (world);
  self->search = search;
  self->failure = self->barrier = US_NO_POINT;
  self->players = g_ptr_array_new_with_free_func (free_player);
  self->changes = g_array_new (FALSE, FALSE, sizeof (UsChange));
  self->candidates = g_array_new (FALSE, FALSE, sizeof (UsCandidate));

  /* At full size from the start, so that they never move. Pages that are not used cost nothing. */
  self->points = g_new (UsPoint, US_SEARCH_MAX_EVENTS + 1);
  self->chains = (UsIds){ g_new (guint32, US_SEARCH_MAX_EVENTS + 1), 0, US_SEARCH_MAX_EVENTS + 1 };
  self->order = us_order_new (US_VERTEX (US_SEARCH_MAX_EVENTS + 1));
  return self;
}

UsPath *
us_path_new (const UsSearch *search, GError **error)
{
  UsWorld *world = search->start (search->start_data, error);

  if (world == NULL)
    return NULL;
  us_world_set_checkpoint_spacing (world, 0);
  return create (world, search);
}

UsPath *
us_path_new_reading (UsWorld *world, const UsSearch *search)
{
  UsPath *self = create (world, search);

  self->is_reading = TRUE;
  return self;
}

void
us_path_free (UsPath *self)
{
  UsIds *lists[] = { &self->causes,         &self->event_points, &self->clocks,
                     &self->chains,         &self->timers,       &self->rivals,
                     &self->movable_causes, &self->matches,      &self->scratch };

  for (guint32 i = 0; i < self->length; i++)
    g_clear_pointer (&self->points[i].waiting, us_snapshot_free);
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    us_ids_clear (lists[i]);
  g_ptr_array_unref (self->players);
  g_array_unref (self->changes);
  g_array_unref (self->candidates);
  us_order_free (self->order);
  g_free (self->points);
  if (!self->is_reading)
    g_clear_pointer (&self->world, us_world_free);
  g_free (self);
}

UsWorld *
us_path_steal_world (UsPath *self)
{
  return g_steal_pointer (&self->world);
}

gboolean
us_path_check_pause (const UsPath *self, GError **error)
{
  if (self->is_paused)
    g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED, _ ("The search was stopped."));
  return !self->is_paused;
}

/* A track may be that of another process than when it was last asked for. */
UsPlayer *
us_path_get_player (UsPath *self, guint32 track)
{
  UsProcess *process = (UsProcess *)us_history_track (self->history, track);
  UsPlayer *player;

  while (G_UNLIKELY (self->players->len <= track))
    g_ptr_array_add (self->players, g_new0 (UsPlayer, 1));
  player = g_ptr_array_index (self->players, track);
  if (G_UNLIKELY (player->process == NULL))
    {
      player->process = process;
      player->last = US_NO_POINT;
      player->name = us_name_mix (0, us_process_is_system (process) ? process->number : 0);
      player->is_known = FALSE;
    }
  return player;
}

guint64
us_path_name_process (UsPath *self, guint32 track)
{
  return us_path_get_player (self, track)->name;
}

static guint32
count_earlier_signals (UsPath *self, const UsSignal *signal)
{
  if (signal->previous == US_NO_SIGNAL)
    return 0;
  signal = us_world_get_signal (self->world, signal->previous);
  return self->points[us_path_find_point (self, signal->delivered)].signal_ordinal + 1;
}

guint64
us_path_name (UsPath *self, UsTransition transition)
{
  const UsPlayer *player;
  const UsSignal *signal;
  guint64 name;

  switch (transition.deed)
    {
    case US_DO_TAKE:
      name = self->points[transition.subject].message_name;
      break;
    case US_DO_FIRE:
      name = self->points[transition.subject].name;
      break;
    case US_DO_DELIVER:
      signal = us_world_get_signal (self->world, transition.subject);
      name = us_name_mix (us_name_mix (us_path_name_process (self, signal->from),
                                       us_path_name_process (self, signal->to)),
                          count_earlier_signals (self, signal));
      break;
    default:
      player = us_path_get_player (self, transition.subject);
      name = us_name_mix (player->name, player->n_actions);
    }
  return us_name_mix (name, transition.deed);
}

gboolean
us_path_beat (UsPath *self)
{
  const UsPulse *pulse = &self->search->pulse;

  if (!self->is_paused && pulse->func != NULL)
    self->is_paused = !pulse->func (pulse->data);
  return !self->is_paused;
}

void
us_path_report (UsPath *self, guint32 point, UsTransition other, guint32 need1, guint32 need2)
{
  const guint32 needs[] = { self->points[point].prior, need1, need2 };

  if (self->on_race != NULL)
    self->on_race (self, &(UsPathRace){ point, other, US_NO_POINT, needs, G_N_ELEMENTS (needs) },
                   self->race_data);
}

static guint32
get_track (const UsPath *self, UsTransition transition)
{
  if (transition.deed == US_DO_TAKE)
    return self->points[transition.subject].receiver;
  return transition.deed == US_DO_ACT || transition.deed == US_DO_TIME_OUT ? transition.subject
                                                                           : US_NO_TRACK;
}

static UsPoint *
open_point (UsPath *self, UsTransition transition, UsEventId first_event)
{
  UsPoint *point = &self->points[self->length++];
  guint32 track = get_track (self, transition);

  *point = (UsPoint){
    .transition = transition,
    .name = us_path_name (self, transition),
    .event = US_NO_EVENT,
    .track = track,
    .turn_length = self->length > 1 && point[-1].track == track ? point[-1].turn_length + 1 : 1,
    .first_cause = self->causes.length,
    .prior = track != US_NO_TRACK ? us_path_get_player (self, track)->last : US_NO_POINT,
    .clock = self->clocks.length,
    .receiver = US_NO_TRACK,
    .ended = US_NO_POINT,
    .first_rival = US_NO_POINT,
    .n_events = first_event,
    .n_edges = us_order_count_edges (self->order),
    .n_changes = self->changes->len,
  };
  return point;
}

/* Just before the newest point's event, which in a run that is read is at @step. */
static UsMachine *
get_machine (UsPath *self, UsPlayer *player, guint64 step)
{
  if (!self->is_reading)
    return us_world_get_machine (self->world, player->process);
  if (player->cursor.machine == NULL)
    us_cursor_init (&player->cursor, self->world, player->process, step);
  us_cursor_advance (&player->cursor, step);
  return player->cursor.machine;
}

/* Returns: as us_path_add_wait(). @timeout gets that of the receive. */
static gboolean
begin_wait (UsPath *self, UsPlayer *player, UsMachine *machine, gint64 *timeout)
{
  const UsStop *stop = us_machine_run (machine, us_machine_get_steps (machine));

  *timeout = us_stop_get_timeout (stop);
  if (stop->status != US_MACHINE_RECEIVE)
    machine = NULL;
  us_path_list_matches (self, player, machine);
  return us_path_add_wait (self, player, machine);
}

static gboolean
is_failure (UsPath *self, const UsEvent *exit)
{
  const UsProcess *process = us_event_get_process (self->world, exit);
  UsTerm class = us_tuple_get (exit->detail, 0);

  if (exit->value == US_ATOM ("normal") || us_process_is_system (process))
    return FALSE;
  if (self->search->strict || process == us_world_get_entry (self->world))
    return TRUE;
  return (class == US_ATOM ("error") || class == US_ATOM ("throw"))
         && !(exit->flags & US_EVENT_SIGNALS);
}

/* A killed process might have gone on. */
static void
add_kill (UsPath *self, const UsEvent *event)
{
  guint32 index = self->length - 1;
  UsPlayer *victim = us_path_get_player (self, event->track);
  UsMachine *machine = get_machine (self, victim, event->step);
  const UsStop *stop;
  gint64 timeout;

  /* Not past a signal of its own, which may be what killed it. */
  if (victim->n_urgent > 0)
    {
      if (!self->is_reading)
        us_path_report (self, index, (UsTransition){ US_DO_ACT, event->track }, victim->last,
                        US_NO_POINT);
      return;
    }

  /* A search takes a process to its next event at once, but a run may have killed it on the way. */
  stop = us_machine_run (machine, event->step + (self->is_reading ? LOOK_AHEAD_STEPS : 0));
  if (stop->status >= US_MACHINE_LIMIT)
    return;
  self->points[index].prior = victim->last;
  if (stop->status != US_MACHINE_RECEIVE
      && (stop->status != US_MACHINE_EFFECT || !g_str_equal (stop->bif->name, "hibernate")))
    {
      us_path_report (self, index, (UsTransition){ US_DO_ACT, event->track }, US_NO_POINT,
                      US_NO_POINT);
      return;
    }
  begin_wait (self, victim, machine, &timeout);
  us_path_report_alternatives (self, victim, timeout);
}

static void
add_delivery (UsPath *self, UsPoint *point, const UsEvent *event)
{
  const UsSignal *signal = us_world_get_signal (self->world, point->transition.subject);
  guint32 index = self->length - 1;

  point->signal_ordinal = count_earlier_signals (self, signal);
  if (event->kind == US_KIND_EXIT)
    add_kill (self, event);
  us_path_release_held (self, point->transition.subject);
  if (signal->urgent)
    {
      UsPlayer *sender =
          us_path_get_player (self, us_history_event (self->history, signal->sent)->track);

      if (sender->n_urgent == 0)
        return;
      us_path_change (self, &sender->n_urgent, sender->n_urgent - 1);
      us_path_change (self, &sender->last, index);
    }
}

static guint32
count_urgent_signals (UsPath *self, UsEventId id)
{
  guint32 count = 0;

  for (guint32 i = us_world_find_sent_signal (self->world, id);
       i < us_world_get_n_signals (self->world) && us_world_get_signal (self->world, i)->sent == id;
       i++)
    count += us_world_get_signal (self->world, i)->urgent ? 1 : 0;
  return count;
}

static void
add_child (UsPath *self, UsPlayer *parent, guint32 track)
{
  UsPlayer *child = us_path_get_player (self, track);

  child->name = us_name_mix (~parent->name, parent->n_children);
  us_path_change (self, &child->last, self->length - 1);
  us_path_change (self, &parent->n_children, parent->n_children + 1);
}

static void
add_action (UsPath *self, const UsPoint *point, const UsEvent *event)
{
  UsPlayer *player = us_path_get_player (self, point->track);

  us_path_change (self, &player->last, self->length - 1);
  us_path_change (self, &player->n_actions, player->n_actions + 1);
  if (player->n_urgent > 0 || (event->flags & US_EVENT_SIGNALS))
    us_path_change (self, &player->n_urgent, count_urgent_signals (self, point->event));
  if (event->flags & US_EVENT_SPAWNS)
    add_child (self, player, event->target);
  if (event->kind == US_KIND_TIMEOUT)
    us_path_change (self, &player->n_timeouts, player->n_timeouts + 1);
  if (event->kind == US_KIND_TIMER)
    us_path_append (self, &self->timers, self->length - 1);
  if (event->kind == US_KIND_RECEIVE)
    us_path_change (self, &self->points[point->transition.subject].ended, self->length - 1);
  if (event->kind == US_KIND_HALT)
    us_path_report (self, self->length - 1, (UsTransition){ US_DO_ANYTHING }, US_NO_POINT,
                    US_NO_POINT);
}

static guint32
find_timer (UsPath *self, UsTerm ref)
{
  for (guint32 i = self->timers.length; i-- > 0;)
    if (us_equal (us_path_get_event (self, self->timers.items[i])->value, ref))
      return self->timers.items[i];
  return US_NO_POINT;
}

static void
end_timer (UsPath *self, const UsPoint *point, guint32 start)
{
  UsPlayer *creator;

  if (start == US_NO_POINT)
    return;
  creator = us_path_get_player (self, self->points[start].track);
  us_path_change (self, &self->points[start].ended, self->length - 1);
  if (point->transition.deed == US_DO_FIRE)
    us_path_change (self, &creator->n_timeouts, creator->n_timeouts + 1);
  else if (us_path_is_short (self, creator, us_path_get_timer_ms (self, start)))
    us_path_report (self, self->length - 1, (UsTransition){ US_DO_FIRE, start }, start,
                    US_NO_POINT);
}

/* What such a call sees depends on more than the order of events. */
static gboolean
lists_mailbox (const UsEvent *event)
{
  return event->kind == US_KIND_INSPECT && us_is_record (event->value, US_ATOM ("messages"), 2)
         && us_is_cons (us_tuple_get (event->value, 1))
         && us_tail (us_tuple_get (event->value, 1)) != US_NIL;
}

static void
forget_next (UsPath *self, const UsEvent *event)
{
  if (event->track != US_NO_TRACK)
    us_path_get_player (self, event->track)->is_known = FALSE;
  if (event->flags & US_EVENT_POSTS)
    us_path_get_player (self, event->target)->has_no_match = FALSE;
}

static void
close_point (UsPath *self, UsPoint *point, UsEventId id, gint64 timeout)
{
  const UsEvent *event = us_history_event (self->history, id);
  guint32 index = self->length - 1;

  point->event = id;
  while (self->event_points.length <= id)
    us_ids_append (&self->event_points, index);
  forget_next (self, event);
  us_path_add_causes (self);

  if (point->is_wait)
    us_path_report_alternatives (self, us_path_get_player (self, point->track), timeout);
  if (event->flags & US_EVENT_POSTS)
    us_path_add_posting (self);
  if (point->track != US_NO_TRACK)
    add_action (self, point, event);
  if (point->transition.deed == US_DO_DELIVER)
    add_delivery (self, point, event);
  if (point->transition.deed == US_DO_FIRE)
    end_timer (self, point, point->transition.subject);
  if (event->kind == US_KIND_CANCEL && event->value != US_FALSE)
    end_timer (self, point, find_timer (self, us_event_get_argument (event, 0)));

  if (event->kind == US_KIND_EXIT && self->failure == US_NO_POINT && is_failure (self, event))
    us_path_change (self, &self->failure, index);
  if (lists_mailbox (event) || (id > point->n_events && event[-1].kind == US_KIND_INSPECTED))
    self->gaps |= US_GAP_INSPECTION;
  if (self->length == US_SEARCH_MAX_EVENTS || self->clocks.length > MAX_CLOCK_ENTRIES)
    us_path_change (self, &self->is_cut, TRUE);
  if (++self->n_pushes % PUSHES_PER_BEAT == 0)
    us_path_beat (self);
}

static UsEventId
perform (UsPath *self, UsProcess *process, const UsChoice *choice, GError **error)
{
  UsEventId id = us_world_perform (self->world, process, choice, error);

  /* Nobody is there to type. */
  if (id != US_NO_EVENT || !us_world_wants_input (self->world))
    return id;
  g_clear_error (error);
  us_world_give_input (self->world, US_ATOM ("eof"));
  return us_world_perform (self->world, process, choice, error);
}

static UsEventId
execute (UsPath *self, const UsPoint *point, const UsChoice *choice, GError **error)
{
  guint32 subject = point->transition.subject;
  UsProcess *process =
      point->track != US_NO_TRACK ? us_path_get_player (self, point->track)->process : NULL;

  switch (point->transition.deed)
    {
    case US_DO_DELIVER:
      return us_world_deliver (self->world, subject, choice);
    case US_DO_FIRE:
      return us_world_fire (self->world, us_path_get_event (self, subject)->value, choice);
    case US_DO_TIME_OUT:
      return us_world_time_out (self->world, process);
    default:
      if (point->waiting != NULL)
        return us_world_receive (self->world, process, self->points[subject].event);
      return perform (self, process, choice, error);
    }
}

static gboolean
is_wait (UsTransition transition)
{
  return transition.deed == US_DO_TAKE || transition.deed == US_DO_TIME_OUT;
}

/* Returns: whether the world has events to forget. */
static gboolean
pop_points (UsPath *self, guint32 length)
{
  const UsPoint *first = &self->points[length];
  gboolean has_events = first->event != US_NO_EVENT;

  for (guint32 i = self->changes->len; i-- > first->n_changes;)
    *g_array_index (self->changes, UsChange, i).place =
        g_array_index (self->changes, UsChange, i).old;
  g_array_set_size (self->changes, first->n_changes);

  while (self->length > length)
    {
      UsPoint *point = &self->points[--self->length];
      const UsEvent *event =
          point->event != US_NO_EVENT ? us_history_event (self->history, point->event) : NULL;

      g_clear_pointer (&point->waiting, us_snapshot_free);
      if (event != NULL)
        forget_next (self, event);
      if (event != NULL && (event->flags & US_EVENT_SPAWNS))
        us_path_get_player (self, event->target)->process = NULL;
    }
  us_order_shrink (self->order, first->n_edges, US_VERTEX (length));
  self->causes.length = first->first_cause;
  self->clocks.length = first->clock;
  self->event_points.length = MIN (self->event_points.length, first->n_events);
  return has_events;
}

void
us_path_pop_to (UsPath *self, guint32 length)
{
  if (length < self->length && pop_points (self, length))
    us_world_truncate (self->world, self->points[length].n_events);
}

UsPush
us_path_push (UsPath *self, const UsCandidate *candidate, const UsChoice *choice, GError **error)
{
  UsPoint *point = open_point (self, candidate->transition, self->history->n_events);
  UsPlayer *player = point->track != US_NO_TRACK ? us_path_get_player (self, point->track) : NULL;
  gint64 timeout = -1;
  UsEventId id;

  point->is_barrier = candidate->pressing == US_PRESSING_LONG_WAIT;
  if (is_wait (point->transition)
      && !begin_wait (self, player, get_machine (self, player, 0), &timeout))
    {
      pop_points (self, self->length - 1);
      return US_PUSH_IMPOSSIBLE;
    }
  id = execute (self, point, choice, error);
  if (id == US_NO_EVENT)
    {
      pop_points (self, self->length - 1);
      return US_PUSH_FAILED;
    }
  close_point (self, point, id, timeout);
  return US_PUSH_DONE;
}

static void
note_timer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer ref)
{
  if (mode == US_ACCESS_WRITE)
    *(UsTerm *)ref = cell->key;
}

static void
note_waking_message (UsEventId other, UsCause cause, const UsCell *cell, gpointer found)
{
  if (cause == US_CAUSE_EDGE)
    *(UsEventId *)found = other;
}

/* Returns: FALSE for an event that no transition makes. */
static gboolean
read_transition (UsPath *self, UsEventId id, UsTransition *transition)
{
  const UsEvent *event = us_history_event (self->history, id);
  guint32 signal = us_world_find_delivered_signal (self->world, id);
  UsEventId posting = event->kind == US_KIND_RECEIVE ? event->peer : US_NO_EVENT;
  UsTerm timer = US_NONE;

  if (event->kind == US_KIND_WAKE)
    us_history_foreach_cause (self->history, id, note_waking_message, &posting);
  if (event->kind == US_KIND_FIRE)
    us_history_foreach_access (self->history, id, note_timer, &timer);

  if (signal != US_NO_SIGNAL)
    *transition = (UsTransition){ US_DO_DELIVER, signal };
  else if (event->kind == US_KIND_FIRE)
    *transition = (UsTransition){ US_DO_FIRE, find_timer (self, timer) };
  else if (posting != US_NO_EVENT)
    *transition = (UsTransition){ US_DO_TAKE, us_path_find_point (self, posting) };
  else
    *transition =
        (UsTransition){ event->kind == US_KIND_TIMEOUT ? US_DO_TIME_OUT : US_DO_ACT, event->track };
  return transition->subject != US_NO_POINT;
}

static gboolean
is_long_wait (UsPath *self, UsTransition transition, const UsEvent *event)
{
  if (transition.deed == US_DO_FIRE)
    return us_path_get_timer_ms (self, transition.subject) > self->search->race_timeouts;
  return transition.deed == US_DO_TIME_OUT
         && us_small_value (event->value) > self->search->race_timeouts;
}

gboolean
us_path_read_event (UsPath *self)
{
  UsEventId first = self->event_points.length;
  UsEventId id = first;
  const UsEvent *event;
  UsTransition transition;
  UsPoint *point;
  gint64 timeout = -1;

  while (id < self->history->n_events
         && (us_event_is_dropped (us_history_event (self->history, id))
             || us_history_event (self->history, id)->kind == US_KIND_INSPECTED))
    id++;
  if (id == self->history->n_events || self->is_cut || self->is_paused)
    return FALSE;
  if (!read_transition (self, id, &transition))
    {
      self->is_cut = TRUE;
      return FALSE;
    }

  event = us_history_event (self->history, id);
  point = open_point (self, transition, first);
  point->is_barrier = is_long_wait (self, transition, event);
  if (is_wait (transition))
    {
      UsPlayer *player = us_path_get_player (self, point->track);

      begin_wait (self, player, get_machine (self, player, event->step), &timeout);
    }
  close_point (self, point, id, timeout);
  return TRUE;
}

UsTerm
us_path_get_ending (UsPath *self)
{
  const UsProcess *entry = us_world_get_entry (self->world);

  if (!us_process_has_exited (entry))
    return US_NONE;
  return us_history_event (self->history, entry->track.events.items[entry->track.n_done - 1])
      ->detail;
}

static gboolean
is_any_blocked_for_good (UsPath *self)
{
  for (guint32 i = 0; i < us_world_get_n_processes (self->world); i++)
    {
      UsProcess *process = us_world_get_process (self->world, i);

      if (!us_process_is_system (process) && !process->dropped && !us_process_has_exited (process)
          && us_world_get_time_left (self->world, process) < 0)
        return TRUE;
    }
  return FALSE;
}

UsVerdict
us_path_judge (UsPath *self)
{
  if (self->failure != US_NO_POINT)
    return US_VERDICT_CRASH;
  if (self->is_cut || self->is_paused || us_world_get_halt (self->world) != US_NONE)
    return US_VERDICT_OK;
  if (us_path_get_ending (self) == US_NONE
      || (self->search->strict && is_any_blocked_for_good (self)))
    return US_VERDICT_DEADLOCK;
  return US_VERDICT_OK;
}
