/* Listing the world's transitions as candidates, with their deadlines by the path's own clock. */
#include "us-error.h"
#include "us-path-private.h"
#include "us-run.h"

/* A process goes on for so many events, and a short wait is put off for so many. */
#define TURN_POINTS 200
#define MAX_PUT_OFF 1000

/* So many are quicker to go through one by one. */
#define FEW_MESSAGES 16

/* A list of so many takes as long as the pushes between two beats. */
#define SOURCES_PER_BEAT 1000

static gboolean
is_short (UsPath *self, const UsPathProcess *state, gint64 ms)
{
  if (ms > self->search->race_timeouts)
    return FALSE;
  if (self->is_reading || state->n_timeouts < US_SEARCH_MAX_TIMEOUTS)
    return TRUE;
  self->gaps |= US_GAP_POLLING;
  return FALSE;
}

gint64
us_path_get_deadline (const UsPath *self, guint32 start, gint64 ms)
{
  return us_world_get_due_time (self->world, start != US_NO_POINT ? self->points[start].time : 0,
                                ms);
}

gboolean
us_path_ends_with_barrier (const UsPath *self, guint32 start, gint64 ms)
{
  return ms > self->search->race_timeouts && self->barrier != US_NO_POINT
         && (start == US_NO_POINT || start < self->barrier)
         && us_path_get_deadline (self, start, ms) == self->points[self->barrier].deadline;
}

gboolean
us_path_may_end (UsPath *self, const UsPathProcess *state, guint32 start, gint64 ms)
{
  return is_short (self, state, ms) || us_path_ends_with_barrier (self, start, ms);
}

/* A process that polls would fill each run's lingering with its events, so the run ends there. */
gboolean
us_path_lets_time_pass (UsPath *self, const UsCandidate *wait)
{
  return self->entry_end == US_NO_POINT
         || ((wait->priority < US_PRIORITY_DUE_WAIT || wait->ms > self->search->race_timeouts)
             && us_world_lingers_until (self->world, self->points[self->entry_end].time,
                                        wait->deadline));
}

/* Taking processes to their next events */

static void
give_up_run (UsPath *self)
{
  if (self->length > 0)
    us_path_change (self, &self->is_cut, TRUE);
  self->is_cut = TRUE;
}

static guint64
get_steps_left (UsPath *self)
{
  guint64 most = self->search->max_steps;

  if (most == 0)
    return US_SEARCH_MAX_STEPS;
  return MIN (most - MIN (most, us_world_count_steps (self->world)), US_SEARCH_MAX_STEPS);
}

static gboolean
look_ahead (UsPath *self, UsPathProcess *state, GError **error)
{
  UsProcess *process = state->process;
  guint64 limit = process->track.step + get_steps_left (self);
  g_autoptr (GError) failure = NULL;
  UsNext next;

  do
    next = us_world_advance (self->world, process, limit, &failure);
  while (next == US_NEXT_STEP && process->track.step < limit
         && !us_world_is_out_of_memory (self->world) && us_path_beat (self));

  if (next == US_NEXT_ERROR && !g_error_matches (failure, US_ERROR, US_ERROR_MEMORY))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  state->is_at_event = next != US_NEXT_STEP && next != US_NEXT_ERROR;
  state->next = next;
  state->only_acts = FALSE;
  state->is_at_recv =
      next == US_NEXT_ACTION && us_world_get_next_kind (self->world, process) == US_KIND_RECV;
  if (!state->is_at_event)
    give_up_run (self);
  return TRUE;
}

/* Ranking */

static void
add (UsPath *self, UsCandidate candidate)
{
  g_array_append_val (self->candidates, candidate);
}

/* @ready: the point since which it could have moved, or US_NO_POINT */
static void
add_turn (UsPath *self, const UsPathProcess *state, UsTransition transition, guint32 ready)
{
  const UsPathPoint *newest = self->length > 0 ? &self->points[self->length - 1] : NULL;
  gboolean goes_on = newest != NULL && state->last == self->length - 1
                     && newest->turn_length % TURN_POINTS != 0
                     && (newest->track == state->process->index || newest->track == US_NO_TRACK);
  UsPriority priority = goes_on ? US_PRIORITY_AT_ONCE : US_PRIORITY_READY;

  if (G_UNLIKELY (state->is_at_recv) && us_path_would_block (self, state))
    priority = US_PRIORITY_BLOCKING;
  add (self,
       (UsCandidate){ transition, priority, MAX ((gint32)state->last, (gint32)ready), .ms = -1 });
}

static void
add_wait (UsPath *self, const UsPathProcess *state, UsTransition transition, guint32 start,
          gint64 ms)
{
  UsPriority priority = US_PRIORITY_LONG_WAIT;

  if (us_path_may_end (self, state, start, ms))
    priority = self->length - start > MAX_PUT_OFF ? US_PRIORITY_SIGNAL : US_PRIORITY_SHORT_WAIT;
  add (self, (UsCandidate){ transition, priority, (gint32)start,
                            us_path_get_deadline (self, start, ms), ms });
}

typedef struct
{
  UsPath *path;
  UsPathProcess *state;
  gboolean has_match;
} UsMover;

static void
add_move (UsTransition transition, gint64 ms, gpointer data)
{
  UsMover *mover = data;
  UsPath *self = mover->path;
  guint32 posting = us_path_find_source (self, transition);

  if (transition.kind == US_TRANSITION_TIME_OUT
      && (ms > 0 || mover->has_match || !is_short (self, mover->state, 0)))
    add_wait (self, mover->state, transition, mover->state->last, ms);
  else if (mover->has_match)
    add (self, (UsCandidate){ transition, US_PRIORITY_LATER_MESSAGE, (gint32)posting, .ms = -1 });
  else
    add_turn (self, mover->state, transition, posting);
  mover->state->has_match = mover->has_match;
  mover->has_match = TRUE;
  mover->state->only_acts = transition.kind == US_TRANSITION_ACT;
}

/* The world would go through the whole mailbox, where the path looks at the first of each sender.
 * Returns: FALSE if that does not pay. */
static gboolean
add_takes (UsPath *self, UsPathProcess *state)
{
  UsProcess *process = state->process;
  UsMover mover = { self, state };
  UsMachine *machine;
  gint64 ms;

  if (state->next != US_NEXT_RECEIVE
      || process->mailbox.queue.length - process->mailbox.head <= FEW_MESSAGES
      || us_world_find_match (self->world, process) == US_NO_EVENT)
    return FALSE;
  machine = us_world_get_machine (self->world, process);
  ms = us_stop_get_timeout (us_machine_run (machine, process->track.step));
  us_path_list_matches (self, state, machine);
  for (guint32 i = 0; i < self->matches.length; i++)
    if (!us_path_is_held (self, self->matches.items[i]))
      add_move (us_transition_take (self->points[self->matches.items[i]].event), -1, &mover);
  if (ms >= 0)
    add_move (us_transition_time_out (process), ms, &mover);
  return TRUE;
}

static gboolean
add_process (UsPath *self, UsProcess *process, GError **error)
{
  UsPathProcess *state;

  if (us_process_has_exited (process) || !us_world_lets_move (self->world, process))
    return TRUE;
  state = us_path_get_state (self, process->index);
  if (!state->is_at_event && !look_ahead (self, state, error))
    return FALSE;
  if (state->only_acts && !us_world_may_await (self->world, process))
    add_turn (self, state, us_transition_act (process), US_NO_POINT);
  else if (state->is_at_event && !add_takes (self, state))
    us_world_list_moves (self->world, process, add_move, &(UsMover){ self, state });
  return TRUE;
}

static void
add_delivery (UsTransition transition, gint64 ms, gpointer data)
{
  UsPath *self = data;
  gboolean is_urgent = us_world_get_signal (self->world, transition.subject)->urgent;

  add (self, (UsCandidate){ transition, is_urgent ? US_PRIORITY_AT_ONCE : US_PRIORITY_SIGNAL,
                            (gint32)transition.subject, .ms = -1 });
}

static void
add_delivery_in_turn (UsTransition transition, gint64 ms, gpointer path)
{
  if (!us_path_is_signal_behind (path, transition.subject))
    add_delivery (transition, ms, path);
}

static void
add_firing (UsTransition transition, gint64 ms, gpointer data)
{
  UsPath *self = data;
  guint32 start = us_path_find_source (self, transition);

  add_wait (self, us_path_get_timer_owner (self, start), transition, start, ms);
}

gboolean
us_path_add_process_candidates (UsPath *self, guint32 track, gboolean *is_blocked, GError **error)
{
  UsProcess *process = us_world_get_process (self->world, track);
  guint first = self->candidates->len;

  if (self->is_cut || process->dropped)
    return TRUE;
  if (!add_process (self, process, error))
    return FALSE;
  *is_blocked = self->candidates->len == first && !us_process_has_exited (process)
                && (process->n_urgent > 0
                    || (us_world_may_await (self->world, process)
                        && us_path_get_state (self, track)->next != US_NEXT_RECEIVE));
  return TRUE;
}

gboolean
us_path_add_signal_candidate (UsPath *self, guint32 signal, gboolean with_long_waits)
{
  if (!us_world_may_deliver (self->world, signal))
    return TRUE;
  if (!with_long_waits && us_path_is_signal_behind (self, signal))
    return FALSE;
  add_delivery (us_transition_deliver (signal), -1, self);
  return TRUE;
}

static void
add_early_firing (UsTransition transition, gint64 ms, gpointer path)
{
  if (transition.subject == US_NO_EVENT)
    add_firing (transition, ms, path);
}

static gboolean
is_timer_live (UsPath *self, guint32 start)
{
  return us_table_peek (us_world_get_table (self->world, US_ATOM ("timers")),
                        us_path_get_event (self, start)->value)
         != US_NONE;
}

void
us_path_add_timer_candidates (UsPath *self, guint32 start)
{
  if (start == US_NO_POINT)
    us_world_list_firings (self->world, add_early_firing, self);
  else if (is_timer_live (self, start))
    add_firing (us_transition_fire (self->world, us_path_get_event (self, start)->value),
                us_path_get_timer_ms (self, start), self);
}

gboolean
us_path_is_timer_behind (UsPath *self, guint32 start)
{
  if (start == US_NO_POINT)
    return FALSE;
  US_FOREACH_PRECEDING_TIMER (earlier, self, start)
  if (is_timer_live (self, earlier))
    return TRUE;
  return FALSE;
}

gboolean
us_path_find_next_move (UsPath *self, UsCandidate *candidate)
{
  const UsPathPoint *newest = self->length > 0 ? &self->points[self->length - 1] : NULL;
  UsPathProcess *state;
  UsProcess *process;

  /* All others must stand before their events, and none may have been set going. */
  if (newest == NULL || newest->track == US_NO_TRACK || newest->turn_length % TURN_POINTS == 0
      || newest->event != newest->n_events || self->n_listed != self->history->tracks->len
      || self->is_cut || self->is_paused || self->is_void)
    return FALSE;
  state = us_path_get_state (self, newest->track);
  process = state->process;
  if (!us_world_lets_move (self->world, process) || us_world_may_await (self->world, process)
      || (!state->is_at_event && !look_ahead (self, state, NULL)) || !state->is_at_event
      || state->is_at_recv || self->n_listed != self->history->tracks->len)
    return FALSE;

  *candidate = (UsCandidate){ us_transition_act (process), US_PRIORITY_AT_ONCE, .ms = -1 };
  if (state->next != US_NEXT_RECEIVE)
    return state->next == US_NEXT_EXIT
           || (state->next == US_NEXT_ACTION
               && (state->first_channel == US_NO_CHANNEL
                   || us_world_get_next_kind (self->world, process) != US_KIND_WAKE));
  us_path_list_matches (self, state, us_world_get_machine (self->world, process));
  if (self->matches.length == 0 || us_path_is_held (self, self->matches.items[0]))
    return FALSE;
  candidate->transition = us_transition_take (self->points[self->matches.items[0]].event);
  return TRUE;
}

GArray *
us_path_list_candidates (UsPath *self, gboolean with_long_waits, GError **error)
{
  g_array_set_size (self->candidates, 0);
  self->n_full_lists++;
  self->n_sources_listed += self->history->tracks->len + self->timers.length;
  if (self->history->tracks->len + self->timers.length > SOURCES_PER_BEAT)
    us_path_beat (self);
  for (guint32 i = 0; i < self->history->tracks->len && !self->is_cut && !self->is_paused; i++)
    if (!add_process (self, (UsProcess *)us_history_track (self->history, i), error))
      return NULL;
  us_world_list_deliveries (self->world, with_long_waits ? add_delivery : add_delivery_in_turn,
                            self);
  us_world_list_firings (self->world, add_firing, self);
  return us_path_finish_candidates (self, with_long_waits);
}
