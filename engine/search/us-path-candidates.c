/* Which of the world's transitions a path may do next, by its own clock, and which it prefers. */
#include "us-error.h"
#include "us-path-private.h"
#include "us-run.h"

/* A process goes on for so many events, and a short wait is put off for so many. */
#define TURN_POINTS 200
#define MAX_PUT_OFF 1000

#define MAX_BARRIERS 10000

#define candidate_at(all, i) (&g_array_index (all, UsCandidate, i))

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
  if (!state->is_at_event)
    give_up_run (self);
  return TRUE;
}

/* Ranking */

static gboolean
is_preferred (const UsCandidate *a, const UsCandidate *b)
{
  if (a->priority != b->priority)
    return a->priority < b->priority;
  return a->deadline != b->deadline ? a->deadline < b->deadline : a->since < b->since;
}

/* Puts @candidate at @place, or as far before it as it is preferred. */
static inline void
settle (GArray *all, guint place, UsCandidate candidate)
{
  for (; place > 0 && is_preferred (&candidate, candidate_at (all, place - 1)); place--)
    *candidate_at (all, place) = *candidate_at (all, place - 1);
  *candidate_at (all, place) = candidate;
}

static void
add (UsPath *self, UsCandidate candidate)
{
  g_array_append_val (self->candidates, candidate);
  settle (self->candidates, self->candidates->len - 1, candidate);
}

/* @ready: the point since which it could have moved, or US_NO_POINT */
static void
add_turn (UsPath *self, const UsPathProcess *state, UsTransition transition, guint32 ready)
{
  const UsPathPoint *newest = self->length > 0 ? &self->points[self->length - 1] : NULL;
  gboolean goes_on = newest != NULL && state->last == self->length - 1
                     && newest->turn_length % TURN_POINTS != 0
                     && (newest->track == state->process->index || newest->track == US_NO_TRACK);

  add (self,
       (UsCandidate){ transition, goes_on ? US_PRIORITY_AT_ONCE : US_PRIORITY_READY,
                      MAX ((gint32)state->last, (gint32)ready), .ms = -1, .actor = state->name });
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
  else if (state->is_at_event)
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

/* As in a run, the clock jumps to a long wait only when all processes wait and no short wait is due
 * sooner. Any that has the same deadline may then end first. */
static void
advance_due_waits (UsPath *self)
{
  GArray *all = self->candidates;
  guint first_long = 0;
  gint64 due;

  if (all->len == 0 || candidate_at (all, 0)->priority < US_PRIORITY_SHORT_WAIT)
    return;
  while (first_long < all->len && candidate_at (all, first_long)->priority != US_PRIORITY_LONG_WAIT)
    first_long++;
  if (first_long == all->len || !us_path_lets_time_pass (self, candidate_at (all, first_long)))
    return;
  due = candidate_at (all, first_long)->deadline;
  if (first_long > 0
      && (due != candidate_at (all, 0)->deadline
              ? due > candidate_at (all, 0)->deadline
              : candidate_at (all, first_long)->since >= candidate_at (all, 0)->since))
    return;
  for (guint i = first_long; i < all->len && candidate_at (all, i)->deadline == due; i++)
    {
      UsCandidate wait = *candidate_at (all, i);

      wait.priority = US_PRIORITY_DUE_WAIT;
      for (guint place = i; place > i - first_long; place--)
        *candidate_at (all, place) = *candidate_at (all, place - 1);
      *candidate_at (all, i - first_long) = wait;
    }
}

/* After the entry's end, only a message that is there shows that the process was still needed. */
static gboolean
is_stall (UsPath *self, const UsCandidate *wait)
{
  UsPathProcess *state;

  if (wait->priority != US_PRIORITY_LONG_WAIT || wait->transition.kind != US_TRANSITION_TIME_OUT)
    return FALSE;
  state = us_path_get_state (self, wait->transition.subject);
  return (self->entry_end == US_NO_POINT || state->has_match)
         && us_path_may_stall (self, state, wait->ms);
}

static void
enable_stalls (UsPath *self)
{
  GArray *all = self->candidates;

  if (all->len == 0 || candidate_at (all, 0)->priority == US_PRIORITY_DUE_WAIT)
    return;
  for (guint i = 0; i < all->len; i++)
    if (is_stall (self, candidate_at (all, i)))
      {
        UsCandidate stall = *candidate_at (all, i);

        stall.priority = US_PRIORITY_STALL;
        settle (all, i, stall);
      }
}

static void
keep_enabled (UsPath *self)
{
  GArray *all = self->candidates;
  gboolean jumps = all->len > 0 && candidate_at (all, 0)->priority == US_PRIORITY_DUE_WAIT;
  guint n_enabled = 0;

  while (n_enabled < all->len
         && (jumps ? candidate_at (all, n_enabled)->priority == US_PRIORITY_DUE_WAIT
                   : candidate_at (all, n_enabled)->priority != US_PRIORITY_LONG_WAIT))
    n_enabled++;
  if (jumps && self->n_barriers >= MAX_BARRIERS)
    give_up_run (self);
  g_array_set_size (all, n_enabled);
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
      || self->n_listed != self->history->tracks->len)
    return FALSE;

  *candidate = (UsCandidate){ us_transition_act (process), US_PRIORITY_AT_ONCE, .ms = -1,
                              .actor = state->name };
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
  GArray *all = g_array_set_size (self->candidates, 0);

  for (guint32 i = 0; i < self->history->tracks->len && !self->is_cut; i++)
    if (!add_process (self, (UsProcess *)us_history_track (self->history, i), error))
      return NULL;
  self->n_listed = self->history->tracks->len;
  us_world_list_deliveries (self->world, with_long_waits ? add_delivery : add_delivery_in_turn,
                            self);
  us_world_list_firings (self->world, add_firing, self);
  advance_due_waits (self);
  if (self->search->stalls > 0)
    enable_stalls (self);
  if (!with_long_waits)
    keep_enabled (self);

  if (self->is_cut && !self->is_paused)
    self->gaps |= US_GAP_LONG_RUN;
  return self->is_cut || self->is_paused || self->is_void ? g_array_set_size (all, 0) : all;
}
