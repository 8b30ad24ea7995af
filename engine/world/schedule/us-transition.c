#include "us-transition.h"
#include "us-deadline.h"
#include "us-effects.h"
#include "us-faults.h"
#include "us-machines.h"
#include "us-mailbox.h"
#include "us-receive.h"
#include "us-scheduler.h"
#include "us-signals.h"
#include "us-turn.h"
#include "us-variants.h"

UsTransition
us_transition_fire (UsWorld *world, UsTerm timer)
{
  const UsCell *cell = us_table_cell (world->shared.timers, timer);

  return (UsTransition){ US_TRANSITION_FIRE, us_world_find_timer_start (world, cell),
                         .timer = cell->key };
}

gboolean
us_world_lets_move (UsWorld *self, UsProcess *process)
{
  return !us_process_has_exited (process) && process->n_urgent == 0
         && us_world_is_spawned (self, process) && !us_world_is_halted (self)
         && !us_scheduler_is_dormant (self, process);
}

static void
list_takes (UsWorld *self, UsProcess *process, const UsStop *stop, UsTransitionFunc func,
            gpointer data)
{
  const UsIds *matches = us_world_list_matches (self, process, stop);

  for (guint32 i = 0; i < matches->length; i++)
    if (!us_world_is_held (self, process, matches->items[i]))
      func (us_transition_take (matches->items[i]), -1, data);
}

gboolean
us_world_may_await (UsWorld *self, const UsProcess *process)
{
  return process->n_sent > 0 || self->signals.n_awaited > 0;
}

static gboolean
awaits_signal (UsWorld *self, UsProcess *process)
{
  UsForecast forecast;

  return us_world_may_await (self, process) && us_world_forecast (self, process, &forecast, NULL)
         && forecast.waits;
}

void
us_world_list_moves (UsWorld *self, UsProcess *process, UsTransitionFunc func, gpointer data)
{
  const UsStop *stop = us_world_get_stop (self, process);

  switch (stop->status)
    {
    case US_MACHINE_RECEIVE:
      list_takes (self, process, stop, func, data);
      if (us_is_small (stop->timeout))
        func (us_transition_time_out (process), us_stop_get_timeout (stop), data);
      break;
    case US_MACHINE_EFFECT:
      if (us_stop_is_hibernation (stop))
        list_takes (self, process, stop, func, data);
      else if (!us_world_is_asleep (self, process, stop) && !awaits_signal (self, process))
        func (us_transition_act (process), -1, data);
      break;
    case US_MACHINE_FINISHED:
    case US_MACHINE_CRASHED:
      func (us_transition_act (process), -1, data);
      break;
    default:
      break;
    }
}

gboolean
us_world_may_deliver (UsWorld *self, guint32 signal)
{
  return us_world_is_pending (self, signal)
         && !us_world_is_pending (self, us_world_signal (self, signal)->previous);
}

void
us_world_list_deliveries (UsWorld *self, UsTransitionFunc func, gpointer data)
{
  const UsIds *pending = &self->signals.pending.ids;

  if (pending->length == 0 || us_world_is_halted (self))
    return;
  us_world_tidy_pending (self);
  for (guint32 i = 0; i < pending->length; i++)
    if (us_world_may_deliver (self, pending->items[i]))
      func (us_transition_deliver (pending->items[i]), -1, data);
}

/* The table has the timers of one process in the order of their starts. So of those, only the last
 * that was listed can precede the next. */
void
us_world_list_firings (UsWorld *self, UsTransitionFunc func, gpointer data)
{
  g_auto (UsIds) owners = { 0 };

  if (self->shared.timers->n_live == 0 || us_world_is_halted (self))
    return;
  US_TABLE_FOREACH (timer, self->shared.timers)
    {
      UsTransition firing = { US_TRANSITION_FIRE, us_world_find_timer_start (self, timer),
                              .timer = timer->key };
      UsProcess *owner;

      if (firing.subject == US_NO_EVENT)
        {
          func (firing, us_small_value (us_tuple_get (timer->value, 0)) / US_NS_PER_MS, data);
          continue;
        }
      owner = us_world_track (self, us_world_event (self, firing.subject)->track);
      if (owner->mark == 0)
        us_ids_append (&owners, owner->index);
      else if (us_world_timer_precedes (self, owner->mark - 1, firing.subject))
        continue;
      owner->mark = firing.subject + 1;
      func (firing, us_world_get_timer_ms (self, firing.subject), data);
    }
  for (guint32 i = 0; i < owners.length; i++)
    us_world_track (self, owners.items[i])->mark = 0;
}

void
us_world_list_transitions (UsWorld *self, UsTransitionFunc func, gpointer data)
{
  for (guint32 i = 0; i < us_world_get_n_processes (self); i++)
    if (us_world_lets_move (self, us_world_track (self, i)))
      us_world_list_moves (self, us_world_track (self, i), func, data);
  us_world_list_deliveries (self, func, data);
  us_world_list_firings (self, func, data);
}

UsEventId
us_world_do_at (UsWorld *self, UsTransition transition, UsProcess *process, const UsStop *stop,
                const UsChoice *choice, GError **error)
{
  switch (transition.kind)
    {
    case US_TRANSITION_TAKE:
      g_assert (stop != NULL);
      if (stop->status == US_MACHINE_RECEIVE)
        return us_world_receive (self, process, transition.subject);
      g_assert (us_stop_is_hibernation (stop));
      G_GNUC_FALLTHROUGH;
    case US_TRANSITION_ACT:
      return us_world_perform_at (self, process, stop, choice, error);
    case US_TRANSITION_TIME_OUT:
      return us_world_time_out (self, process);
    case US_TRANSITION_DELIVER:
      return us_world_deliver (self, transition.subject, choice);
    case US_TRANSITION_FIRE:
      return us_world_fire (self, transition.timer, choice);
    case US_TRANSITION_FAULT:
      return us_world_inject (self, transition.fault, choice);
    default:
      g_assert_not_reached ();
    }
}

UsEventId
us_world_do (UsWorld *self, UsTransition transition, const UsChoice *choice, GError **error)
{
  UsProcess *process = NULL;
  UsChoice varied;

  if (G_UNLIKELY (transition.variant > 0))
    {
      varied = choice != NULL ? *choice : (UsChoice){ 0 };
      varied.variant = transition.variant;
      choice = &varied;
    }
  if (transition.kind == US_TRANSITION_TAKE)
    process = us_world_track (self, us_world_event (self, transition.subject)->target);
  else if (transition.kind == US_TRANSITION_ACT || transition.kind == US_TRANSITION_TIME_OUT)
    process = us_world_track (self, transition.subject);
  return us_world_do_at (self, transition, process,
                         process != NULL ? us_world_get_stop (self, process) : NULL, choice, error);
}

static void
note_timer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer timer)
{
  if (mode == US_ACCESS_WRITE)
    *(UsTerm *)timer = cell->key;
}

static void
note_waking_message (UsEventId other, UsCause cause, const UsCell *cell, gpointer posting)
{
  if (cause == US_CAUSE_EDGE)
    *(UsEventId *)posting = other;
}

UsTransition
us_world_get_transition (UsWorld *self, UsEventId id)
{
  const UsEvent *event = us_world_event (self, id);
  guint32 signal = us_world_find_delivered_signal (self, id);
  UsEventId posting = US_NO_EVENT;
  UsTerm timer = US_NONE;

  if (signal != US_NO_SIGNAL)
    return us_transition_vary (us_transition_deliver (signal), us_world_get_variant (self, id));
  switch (event->kind)
    {
    case US_KIND_RECEIVE:
      return us_transition_take (event->peer);
    case US_KIND_TIMEOUT:
      return (UsTransition){ US_TRANSITION_TIME_OUT, event->track };
    case US_KIND_FIRE:
      us_history_foreach_access (self->history, id, note_timer, &timer);
      return timer != US_NONE ? us_transition_fire (self, timer) : (UsTransition){ 0 };
    case US_KIND_FAULT:
      return us_transition_inject (us_world_intern_fault (self, us_term_ref (event->value)));
    case US_KIND_WAKE:
      us_history_foreach_cause (self->history, id, note_waking_message, &posting);
      return posting != US_NO_EVENT ? us_transition_take (posting)
                                    : (UsTransition){ US_TRANSITION_ACT, event->track };
    default:
      if ((event->flags & US_EVENT_STEPLESS) && !us_event_is_piece (event))
        return (UsTransition){ 0 };
      return (UsTransition){ US_TRANSITION_ACT, event->track,
                             .variant = us_world_get_variant (self, id) };
    }
}
