/* A stall is a long timeout of the user's that fires while something else could still move. If its
 * process then ends abnormally before it waits again, it has given up: the timeout was a guard, and
 * the run is neither a failure nor a result. So it is if the timeout is handed on as an error, of
 * which another process fails. */
#include "us-frames.h"
#include "us-path-private.h"
#include "us-test-report.h"
#include "us-walk.h"

/* Most tests can be made to fail by a call that takes five seconds, and none is wrong for that. */
#define MAX_TEST_STALL_MS 1000

#define MAX_SUBTERMS 50

static gboolean
is_in_users_call (const UsMachine *machine)
{
  UsFrame frame;

  us_machine_find_own_frame (machine, &frame);
  return !us_site_is_library (frame.site);
}

static gboolean
is_behaviour_call (const UsSite *site)
{
  return site->function->module->name == US_ATOM ("gen");
}

/* A behaviour's call raises when it times out. If OTP catches that, as a supervisor does for a
 * child's start, the user's code has given up all the same. */
static gboolean
may_be_survived (const UsMachine *machine)
{
  UsFrame frame;

  us_machine_find_own_frame (machine, &frame);
  if (is_behaviour_call (us_machine_get_top_frame (machine).site))
    while (!us_site_is_protected (frame.site))
      if (!us_machine_get_caller (machine, &frame))
        return FALSE;
  return !us_site_is_library (frame.site);
}

static gboolean
is_long_timeout (const UsPath *self, const UsPathProcess *state, const UsMachine *machine,
                 gint64 ms)
{
  return ms > self->search->race_timeouts && !self->is_reading
         && (self->base == 0 || ms <= MAX_TEST_STALL_MS) && !us_process_is_system (state->process)
         && us_machine_get_top_frame (machine).site->clauses != US_NIL && may_be_survived (machine);
}

static gboolean
has_stalls_left (const UsPath *self)
{
  return self->stalls.length < self->search->stalls;
}

gboolean
us_path_may_stall (UsPath *self, const UsPathProcess *state, gint64 ms)
{
  return has_stalls_left (self)
         && is_long_timeout (self, state, us_world_get_machine (self->world, state->process), ms);
}

/* Not by flushing a late reply, nor by a call that OTP makes as it reports the crash. */
static gboolean
carries_on (const UsMachine *machine, gint64 ms)
{
  const UsSite *site = us_machine_get_top_frame (machine).site;

  return !us_site_is_library (site)
         || (ms != 0 && (!is_behaviour_call (site) || is_in_users_call (machine)));
}

void
us_path_note_stalling (UsPath *self, UsPathProcess *state, const UsMachine *machine)
{
  UsPathPoint *point = &self->points[self->length - 1];

  if (state->is_stalled && carries_on (machine, point->ms))
    us_path_change (self, &state->is_stalled, FALSE);
  if (state->is_told && carries_on (machine, point->ms))
    us_path_change (self, &state->is_told, FALSE);
  if (point->transition.kind == US_TRANSITION_TIME_OUT
      || !is_long_timeout (self, state, machine, point->ms))
    return;
  point->may_stall = has_stalls_left (self);
  if (!point->may_stall)
    self->assumptions |= US_ASSUMES_FEW_STALLS;
}

void
us_path_add_stall (UsPath *self, UsPathProcess *state)
{
  us_path_append (self, &self->stalls, self->length - 1);
  us_path_change (self, &state->is_stalled, TRUE);
}

gboolean
us_path_gives_up (UsPath *self, const UsPathPoint *point, const UsEvent *end)
{
  return point->track != US_NO_TRACK && us_path_get_state (self, point->track)->is_stalled
         && (end->kind == US_KIND_HALT ? us_halt_is_failure (us_tuple_get (end->detail, 2))
                                       : end->value != US_ATOM ("normal"));
}

static gboolean
speaks_of_timeout (UsTerm reason)
{
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  for (guint i = 0; reason != US_NONE && i < MAX_SUBTERMS;
       i++, reason = us_walk_next (&walk, reason))
    if (us_is_atom (reason)
        && g_regex_match_simple ("(^|_)e?timed?_?out$", us_atom_name (reason), 0, 0))
      return TRUE;
  return FALSE;
}

gboolean
us_path_passes_stall_on (UsPath *self, const UsEvent *failure)
{
  for (guint32 i = 0; i < self->stalls.length && failure->kind != US_KIND_HALT; i++)
    if (us_path_precedes (self, self->stalls.items[i], self->length - 1))
      return speaks_of_timeout (us_tuple_get (us_event_get_ending (failure), 1));
  return FALSE;
}
