/* A new point, and what its event does to the processes and timers of the path. */
#include "us-events.h"
#include "us-path-private.h"
#include "us-recorded.h"
#include "us-test-report.h"

#define PUSHES_PER_BEAT 1024
#define LOOK_AHEAD_STEPS 100000

/* Periodic timers that race would multiply the runs at each tick, for as long as a run lingers. */
#define MAX_LATE_BARRIERS 3

static guint32
get_track (const UsPath *self, UsTransition transition)
{
  if (transition.kind == US_TRANSITION_TAKE)
    return us_history_event (self->history, transition.subject)->target;
  return transition.kind == US_TRANSITION_ACT || transition.kind == US_TRANSITION_TIME_OUT
             ? transition.subject
             : US_NO_TRACK;
}

UsPathPoint *
us_path_open_point (UsPath *self, UsTransition transition, UsEventId first_event)
{
  UsPathPoint *point = &self->points[self->length++];
  guint32 track = get_track (self, transition);

  *point = (UsPathPoint){
    .transition = transition,
    .name = us_path_name (self, transition),
    .event = US_NO_EVENT,
    .source = us_path_find_source (self, transition),
    .track = track,
    .turn_length = self->length > 1 && point[-1].track == track ? point[-1].turn_length + 1 : 1,
    .first_cause = self->causes.length,
    .prior = track != US_NO_TRACK ? us_path_get_state (self, track)->last : US_NO_POINT,
    .ms = -1,
    .time = self->length > 1 ? point[-1].time : 0,
    .receiver = US_NO_TRACK,
    .ended = US_NO_POINT,
    .first_rival = US_NO_POINT,
    .n_events = first_event,
    .n_edges = us_order_count_edges (self->order),
    .n_changes = self->n_changes,
    .n_clocks = self->clocks.length,
  };
  return point;
}

UsMachine *
us_path_get_machine (UsPath *self, UsPathProcess *state, guint64 step)
{
  if (!self->is_reading)
    return us_world_get_machine (self->world, state->process);
  if (state->cursor.machine == NULL)
    us_cursor_init (&state->cursor, self->world, state->process, step);
  us_cursor_advance (&state->cursor, step);
  return state->cursor.machine;
}

gboolean
us_path_begin_wait (UsPath *self, UsPathProcess *state, UsMachine *machine)
{
  const UsStop *stop = us_machine_run (machine, us_machine_get_steps (machine));

  self->points[self->length - 1].ms = us_stop_get_timeout (stop);
  if (stop->status != US_MACHINE_RECEIVE)
    machine = NULL;
  else
    us_path_note_stalling (self, state, machine);
  us_path_audit_matches (self, us_path_list_matches (self, state, machine), machine);
  return us_path_add_wait (self, state, machine);
}

/* A killed process might have gone on. */
static void
add_kill (UsPath *self, const UsEvent *event)
{
  guint32 index = self->length - 1;
  UsPathProcess *victim = us_path_get_state (self, event->track);
  UsMachine *machine = us_path_get_machine (self, victim, event->step);
  const UsStop *stop;

  /* Not past a signal of its own, which may be what killed it. */
  if (victim->n_urgent > 0)
    {
      if (!self->is_reading)
        us_path_report (self, index, us_transition_act (victim->process), victim->last,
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
      us_path_report (self, index, us_transition_act (victim->process), US_NO_POINT, US_NO_POINT);
      return;
    }
  us_path_begin_wait (self, victim, machine);
  us_path_report_alternatives (self, victim);
}

static void
add_delivery (UsPath *self, UsPathPoint *point, const UsEvent *event)
{
  const UsSignal *signal = us_world_get_signal (self->world, point->transition.subject);
  guint32 index = self->length - 1;

  point->signal_ordinal = us_path_count_earlier_signals (self, signal);
  if (event->kind == US_KIND_EXIT)
    add_kill (self, event);
  us_path_release_held (self, point->transition.subject);
  if (signal->urgent)
    {
      UsPathProcess *sender =
          us_path_get_state (self, us_history_event (self->history, signal->sent)->track);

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
add_child (UsPath *self, UsPathProcess *parent, guint32 track)
{
  UsPathProcess *child = us_path_get_state (self, track);

  child->name = us_name_mix (~parent->name, parent->n_children);
  us_path_change (self, &child->last, self->length - 1);
  us_path_change (self, &parent->n_children, parent->n_children + 1);
}

static void
add_timer (UsPath *self, UsPathProcess *owner)
{
  guint32 start = self->length - 1;
  UsPathPoint *point = &self->points[start];

  point->shortest_ms = point->longest_ms = us_path_get_timer_ms (self, start);
  point->previous_timer = owner->last_timer;
  if (owner->last_timer != US_NO_POINT)
    {
      point->shortest_ms = MIN (point->shortest_ms, self->points[owner->last_timer].shortest_ms);
      point->longest_ms = MAX (point->longest_ms, self->points[owner->last_timer].longest_ms);
    }
  us_path_change (self, &owner->last_timer, start);
  us_path_append (self, &self->timers, start);
}

/* A server that looks once for more after each message, with a timeout of 0, does not poll. */
static gboolean
follows_request (UsPath *self, const UsPathProcess *state, const UsEvent *timeout)
{
  const UsPathPoint *before =
      state->waits.length > 1 ? &self->points[state->waits.items[state->waits.length - 2]] : NULL;

  return timeout->value == US_SMALL (0) && before != NULL
         && before->transition.kind == US_TRANSITION_TAKE
         && self->points[before->source].sender != timeout->track
         && us_event_get_site (self->world, us_event_get (self->world, before->event))->function
                == us_event_get_site (self->world, timeout)->function;
}

static void
add_action (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  UsPathProcess *state = us_path_get_state (self, point->track);

  us_path_change (self, &state->last, self->length - 1);
  us_path_change (self, &state->n_actions, state->n_actions + 1);
  if (state->n_urgent > 0 || (event->flags & US_EVENT_SIGNALS))
    us_path_change (self, &state->n_urgent, count_urgent_signals (self, point->event));
  if (event->flags & US_EVENT_SPAWNS)
    add_child (self, state, event->target);
  if (event->kind == US_KIND_TIMEOUT && !follows_request (self, state, event))
    us_path_change (self, &state->n_timeouts, state->n_timeouts + 1);
  if (event->kind == US_KIND_TIMER)
    add_timer (self, state);
  if (event->kind == US_KIND_RECEIVE)
    us_path_take_from_channel (self, point->source);

  /* It carries on, just as if it had had to wait for the data. */
  if (event->kind == US_KIND_RECV)
    {
      us_path_change (self, &state->is_stalled, FALSE);
      us_path_change (self, &state->is_told, FALSE);
    }
  if (event->kind == US_KIND_WAKE && point->source != US_NO_POINT)
    us_path_change (self, &self->points[point->source].n_wakes,
                    self->points[point->source].n_wakes + 1);
  us_path_end_messages (self, event);
  if (event->kind == US_KIND_HALT)
    us_path_report (self, self->length - 1, (UsTransition){ US_TRANSITION_NONE }, US_NO_POINT,
                    US_NO_POINT);
}

/* One that has fired has followed all the earlier ones that are no longer. */
guint32
us_path_find_preceding_timer (const UsPath *self, guint32 start, guint32 before)
{
  guint32 ended = self->points[before].ended;
  gint64 ms = us_path_get_timer_ms (self, start);
  gint64 implied_ms = before != start && ended != US_NO_POINT
                              && self->points[ended].transition.kind == US_TRANSITION_FIRE
                          ? us_path_get_timer_ms (self, before)
                          : -1;

  for (guint32 i = self->points[before].previous_timer;
       i != US_NO_POINT && self->points[i].shortest_ms <= ms
       && MIN (self->points[i].longest_ms, ms) > implied_ms;
       i = self->points[i].previous_timer)
    if (us_path_get_timer_ms (self, i) > implied_ms
        && us_world_timer_precedes (self->world, self->points[i].event, self->points[start].event))
      return i;
  return US_NO_POINT;
}

/* A search is told even if an earlier timer has to fire first, and then fires that. */
static void
report_cancelled (UsPath *self, guint32 start)
{
  guint32 need = start;

  US_FOREACH_PRECEDING_TIMER (earlier, self, start)
  need = MAX (need, self->points[earlier].ended);
  if (need != US_NO_POINT || !self->is_reading)
    us_path_report (self, self->length - 1,
                    us_transition_fire (self->world, us_path_get_event (self, start)->value), start,
                    need);
}

static void
end_timer (UsPath *self, const UsPathPoint *point, guint32 start)
{
  UsPathProcess *creator = us_path_get_timer_owner (self, start);

  if (start != US_NO_POINT)
    us_path_change (self, &self->points[start].ended, self->length - 1);
  if (point->transition.kind == US_TRANSITION_FIRE)
    us_path_change (self, &creator->n_timeouts, creator->n_timeouts + 1);
  else if (start != US_NO_POINT
           && us_path_may_end (self, creator, start, us_path_get_timer_ms (self, start)))
    report_cancelled (self, start);
}

/* What such a call sees depends on more than the order of events. */
static gboolean
lists_mailbox (const UsEvent *event)
{
  return event->kind == US_KIND_INSPECT && us_is_record (event->value, US_ATOM ("messages"), 2)
         && us_is_cons (us_tuple_get (event->value, 1))
         && us_tail (us_tuple_get (event->value, 1)) != US_NIL;
}

void
us_path_pass_call (UsPath *self, guint32 track)
{
  us_world_decline (self->world, us_world_get_process (self->world, track));
  us_path_forget_next (self, &(UsEvent){ .track = track });
}

void
us_path_forget_next (UsPath *self, const UsEvent *event)
{
  if (event->track != US_NO_TRACK)
    us_path_get_state (self, event->track)->is_at_event = FALSE;
}

/* Those of a test's fixtures do not make it one that polls. */
static void
forget_timeouts (UsPath *self)
{
  for (guint i = 0; i < self->processes->len; i++)
    us_path_change (self, &((UsPathProcess *)self->processes->pdata[i])->n_timeouts, 0);
}

static void
judge_point (UsPath *self, UsEventId id)
{
  UsSeverity severity = us_world_judge_event (self->world, id, self->search->strict);

  if (us_path_gives_up (self, &self->points[self->length - 1], us_event_get (self->world, id))
      || (severity == US_SEVERITY_FAILURE && self->failure == US_NO_POINT
          && us_path_passes_stall_on (self, us_event_get (self->world, id))))
    us_path_change (self, &self->is_void, TRUE);
  else if (severity == US_SEVERITY_ABSORBED
           && !us_path_get_state (self, us_event_get (self->world, id)->track)->is_told)
    us_path_append (self, &self->absorbed, self->length - 1);
  else if (severity == US_SEVERITY_FAILURE && self->failure == US_NO_POINT
           && !us_path_excuses (self, us_event_get (self->world, id)))
    us_path_change (self, &self->failure, self->length - 1);
}

static void
note_lingering (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  if (event->kind == US_KIND_EXIT && event->track == us_world_get_entry (self->world)->index)
    us_path_change (self, &self->entry_end, self->length - 1);
  if (!point->is_barrier || self->entry_end == US_NO_POINT)
    return;
  if (self->n_late_barriers == MAX_LATE_BARRIERS)
    us_path_change (self, &self->too_late, self->length - 1);
  us_path_change (self, &self->n_late_barriers, self->n_late_barriers + 1);
}

void
us_path_close_point (UsPath *self, UsPathPoint *point, UsEventId id)
{
  const UsEvent *event = us_history_event (self->history, id);
  guint32 index = self->length - 1;

  point->event = id;
  while (self->event_points.length <= id)
    us_ids_append (&self->event_points, index);
  us_path_forget_next (self, event);
  us_path_add_causes (self);
  point->trail =
      us_name_mix (index > 0 ? point[-1].trail : 0, point->name + point->transition.variant);

  if (point->is_wait)
    us_path_report_alternatives (self, us_path_get_state (self, point->track));
  if (event->flags & US_EVENT_POSTS)
    us_path_add_posting (self);
  if (point->track != US_NO_TRACK)
    add_action (self, point, event);
  if (point->transition.kind == US_TRANSITION_DELIVER)
    add_delivery (self, point, event);
  if (point->transition.kind == US_TRANSITION_FIRE)
    end_timer (self, point, point->source);
  if (event->kind == US_KIND_CANCEL && event->value != US_FALSE)
    end_timer (self, point,
               us_path_find_source (
                   self, us_transition_fire (self->world, us_event_get_argument (event, 0))));

  if (self->search->faults > 0 || self->faults.length > 0 || event->kind == US_KIND_FAULT)
    us_path_note_faults (self, point, event);
  note_lingering (self, point, event);
  if (us_event_begins_search (event))
    forget_timeouts (self);
  if (event->kind == US_KIND_EXIT || event->kind == US_KIND_HALT || us_event_fails_test (event))
    judge_point (self, id);
  if (lists_mailbox (event) || (id > point->n_events && event[-1].kind == US_KIND_INSPECTED))
    self->gaps |= US_GAP_INSPECTION;
  if (us_path_is_too_long (self))
    us_path_change (self, &self->is_cut, TRUE);
  if (++self->n_pushes % PUSHES_PER_BEAT == 0)
    us_path_beat (self);
}
