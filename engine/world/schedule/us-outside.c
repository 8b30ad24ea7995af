/* Calls outside the run: on_load functions, set-ups and parse transforms.
 *
 * They run as system processes and make events like any other, but write cells directly. Afterwards
 * the events are forgotten. A process that is left alive starts the run where it then stands. */
#include "us-outside.h"
#include "us-checkpoints.h"
#include "us-error.h"
#include "us-future.h"
#include "us-print.h"
#include "us-scheduler.h"
#include "us-setups.h"
#include "us-signals.h"
#include "us-transition.h"
#include "us-turn.h"

#include <glib/gi18n-lib.h>

/* Nobody can pause such a call, so it is given up after some tens of seconds. */
#define MAX_WORK G_GUINT64_CONSTANT (2000000000)
#define TURN_STEPS 100000

typedef struct
{
  UsWorld *world;
  UsProcess *caller;
  UsIds members; /* the tracks that may run, sorted */
  guint32 n_tracks_seen;
  guint32 next_signal;
  guint64 work_limit;

  /* As they were before. */
  guint32 n_events;
  UsClock clock;
} UsOutside;

/* One that the run has not touched yet can still change how it starts. */
static gboolean
is_untouched (const UsProcess *process)
{
  const UsTrack *track = &process->track;

  return us_process_is_system (process) && !process->dropped && track->spawn == US_NO_EVENT
         && track->events.length == 0 && track->last_step == track->first_step
         && process->mailbox.queue.length == 0 && process->mailbox.upcoming.length == 0
         && process->n_pending == 0;
}

static void
admit_members (UsOutside *self)
{
  for (; self->n_tracks_seen < us_world_get_n_processes (self->world); self->n_tracks_seen++)
    {
      UsProcess *process = us_world_track (self->world, self->n_tracks_seen);
      gboolean is_new =
          process->track.spawn != US_NO_EVENT && process->track.spawn >= self->n_events;

      if (!process->busy && (is_new || is_untouched (process)))
        {
          process->busy = TRUE;
          us_ids_append (&self->members, process->index);
        }
    }
}

static void
deliver_signals (UsOutside *self)
{
  UsWorld *world = self->world;

  admit_members (self);
  for (; self->next_signal < us_world_get_n_signals (world); self->next_signal++)
    if (us_world_is_pending (world, self->next_signal)
        && us_ids_contains (&self->members, us_world_signal (world, self->next_signal)->to))
      us_world_do (world, us_transition_deliver (self->next_signal), NULL, NULL);
}

/* Gives each member a turn. @wake_time gets the earliest timeout of those that are blocked. */
static gboolean
run_round (UsOutside *self, gboolean *moved, gint64 *wake_time, GError **error)
{
  UsWorld *world = self->world;

  for (guint32 i = 0; i < self->members.length; i++)
    {
      UsProcess *process = us_world_track (world, self->members.items[i]);
      const UsStop *stop;
      UsTurn turn;

      if (us_scheduler_is_dormant (world, process))
        continue;
      turn = us_world_go_to_event (world, process, process->track.step + TURN_STEPS, &stop, error);
      if (turn == US_TURN_ERROR)
        return FALSE;
      *moved |= turn == US_TURN_EVENT || turn == US_TURN_STEPS;
      if (turn == US_TURN_BLOCKED && stop->status == US_MACHINE_RECEIVE
          && us_is_small (stop->timeout))
        *wake_time = MIN (*wake_time, us_world_get_deadline (world, process, stop->timeout).time);
      deliver_signals (self);
    }
  return TRUE;
}

static gboolean
give_up (const UsOutside *self, UsError code, const char *reason, GError **error)
{
  g_autofree char *call = us_term_describe (self->caller->start, 80);

  /* Translators: the first %s is an Erlang function, the second says what went wrong. */
  g_set_error (error, US_ERROR, code, _ ("While loading, %s %s"), call, reason);
  return FALSE;
}

static gboolean
run_until_quiet (UsOutside *self, GError **error)
{
  UsWorld *world = self->world;

  for (;;)
    {
      gboolean moved = FALSE;
      gint64 wake_time = G_MAXINT64;

      if (!run_round (self, &moved, &wake_time, error))
        return FALSE;
      if (world->work > self->work_limit || us_world_get_bytes (world) > world->budget)
        return give_up (self, US_ERROR_LIMIT, _ ("took too long or too much memory."), error);
      if (moved)
        continue;
      if (us_process_has_exited (self->caller))
        return TRUE;
      if (wake_time == G_MAXINT64)
        return give_up (self, US_ERROR_UNSUPPORTED, _ ("waited for a message that never came."),
                        error);
      us_clock_pass (&world->clock, wake_time);
    }
}

static UsTerm
get_outcome (const UsOutside *self)
{
  UsEventId exit = us_process_get_event_before (self->caller, self->caller->track.n_done);
  UsTerm detail = us_world_event (self->world, exit)->detail;

  if (us_tuple_get (detail, 0) == US_ATOM ("return"))
    return US_TUPLE (US_ATOM ("ok"), us_term_ref (us_tuple_get (detail, 1)));
  if (us_tuple_get (detail, 0) == US_ATOM ("signal"))
    return US_TUPLE (US_ATOM ("exit"), us_term_ref (us_tuple_get (detail, 1)), US_NIL);
  return us_term_ref (detail);
}

/* Returns: (transfer full): the state that it goes on from, or NULL if it has none. */
static UsSnapshot *
detach (UsOutside *self, UsProcess *process)
{
  if (process->track.spawn != US_NO_EVENT)
    us_world_event (self->world, process->track.spawn)->flags &= ~US_EVENT_SPAWNS;
  process->track.spawn = US_NO_EVENT;
  process->busy = FALSE;
  process->dropped = process == self->caller || us_process_has_exited (process);
  if (process->dropped || process->track.step == process->track.first_step)
    return NULL;
  return us_machine_snapshot (us_world_get_machine (self->world, process));
}

static void
leave (UsOutside *self)
{
  UsWorld *world = self->world;
  g_autofree UsSnapshot **states = NULL;

  admit_members (self);
  states = g_new (UsSnapshot *, self->members.length);
  for (guint32 i = 0; i < self->members.length; i++)
    states[i] = detach (self, us_world_track (world, self->members.items[i]));
  us_world_forget_events (world, self->n_events);
  world->clock = self->clock;
  us_clock_truncate (&world->clock, self->n_events);
  world->outside.depth--;

  for (guint32 i = 0; i < self->members.length; i++)
    {
      UsProcess *process = us_world_track (world, self->members.items[i]);

      if (states[i] != NULL)
        {
          us_world_set_first_state (world, process, states[i]);
          us_scheduler_admit (world, process);
        }
      else if (process->dropped)
        {
          us_numbers_remove (&world->process_numbers, process->number, FALSE);
          process->track.step = process->track.first_step = 0;
          us_world_forget_steps (world, process, 0);
        }
    }
  us_ids_clear (&self->members);
}

UsTerm
us_world_call_outside (UsWorld *self, UsTerm start, GError **error)
{
  return us_world_call_outside_for (
      self, (UsOutsideOwner){ self->home, us_small (self->outside.n_calls++) }, start, error);
}

UsTerm
us_world_call_outside_for (UsWorld *self, UsOutsideOwner owner, UsTerm start, GError **error)
{
  UsOutside outside = {
    .world = self,
    .next_signal = us_world_get_n_signals (self),
    .work_limit = self->work + MAX_WORK,
    .n_events = self->history->n_events,
    .clock = self->clock,
  };
  UsTerm halt = us_term_steal (&self->shared.halt.value);
  UsOutsideOwner outer = self->outside.owner;
  UsTerm outcome;

  self->outside.depth++;
  self->outside.owner = owner;
  outside.caller =
      us_process_new (owner.node, us_world_number_setup_process (self), start, self->console->pid);
  us_world_add_process (self, outside.caller);
  admit_members (&outside);
  outcome = run_until_quiet (&outside, error) ? get_outcome (&outside) : US_NONE;
  leave (&outside);
  self->shared.halt.value = halt;
  self->outside.owner = outer;
  return outcome;
}
