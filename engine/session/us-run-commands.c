#include "us-breaks.h"
#include "us-dispatch.h"
#include "us-events.h"
#include "us-outcome.h"
#include "us-scan.h"
#include "us-trace.h"
#include "us-transcript.h"

#include <glib/gi18n-lib.h>

/* Moves of the whole program, which breakpoints stop. */
typedef struct
{
  UsHunt hunt; /* first: us_hunt_watch() is given this struct */
  UsTrip *trip;
  UsBreakpoint *hit;
} Chase;

static gboolean
is_not_last_shown (gpointer process, gpointer step, gpointer session)
{
  return process != ((UsSession *)session)->last_shown;
}

static Chase
begin_chase (UsTrip *trip, gboolean forwards)
{
  UsSession *session = trip->session;

  /* After a turn, the stops that were passed on the way here are to be met again. */
  if (session->shown_forwards != forwards)
    g_hash_table_foreach_remove (session->shown, is_not_last_shown, session);
  session->shown_forwards = forwards;
  return (Chase){
    { session->world, session->breakpoints, session->system, &session->pulse, session->shown },
    trip,
  };
}

static void
note_hit (UsTrip *trip, const UsBreakpoint *breakpoint, UsProcess *process)
{
  trip->process = process;
  trip->stopped = "breakpoint";
  if (breakpoint->id != 0)
    json_object_set_int_member (trip->request->reply, "breakpoint", breakpoint->id);
}

/* Does every event that comes before the hit, or undoes every one after it. A hit that is an event
 * is itself passed. */
static void
go_to_hit (UsTrip *trip, gboolean forwards, const UsHit *hit)
{
  UsWorld *world = trip->session->world;
  const UsHistory *history = us_world_get_history (world);
  UsEventId first = forwards ? 0 : hit->rank - (hit->step == US_NO_STEP);
  UsEventId end = forwards ? hit->rank : history->n_events;
  g_auto (UsIds) ids = { 0 };
  g_auto (UsMove) move = { 0 };

  for (UsEventId id = first; id < end; id++)
    if (!us_event_is_dropped (us_history_event (history, id))
        && us_event_is_done (us_history_event (history, id)) != forwards)
      us_ids_append (&ids, id);
  (forwards ? us_world_plan_replay_many : us_world_plan_roll_many) (world, &ids, &move);
  us_trip_move (trip, &move);
  if (hit->step != US_NO_STEP)
    us_trip_seek (trip, hit->process, hit->step);
  trip->forwards = forwards;
  note_hit (trip, hit->breakpoint, hit->process);
}

/* Returns: whether the move is over, at a hit or by a pause. */
static gboolean
chase_known (Chase *self, gboolean forwards)
{
  UsHit hit;

  if (us_hunt_find (&self->hunt, forwards, &hit))
    go_to_hit (self->trip, forwards, &hit);
  else if (self->hunt.paused)
    self->trip->stopped = "paused";
  return self->trip->stopped != NULL;
}

static void
go_to_end (UsTrip *trip, gboolean forwards)
{
  g_auto (UsMove) move = { 0 };

  us_world_plan_all (trip->session->world, forwards, &move);
  us_trip_move (trip, &move);
}

static gboolean
watch_event (UsWorld *world, UsEventId id, gpointer data)
{
  Chase *self = data;

  self->hit = us_hunt_test_event (&self->hunt, id);
  return self->hit != NULL
         || (self->hunt.one_event && us_session_shows_event (self->trip->session, id));
}

static UsBreakpoint *
confirm_mark (Chase *self, UsProcess *process)
{
  const guint64 *shown = g_hash_table_lookup (self->hunt.shown, process);

  if (shown != NULL && *shown == process->track.step)
    return NULL;
  return us_hunt_test_step (&self->hunt, us_world_get_machine (self->hunt.world, process));
}

static void
chase_new (Chase *self)
{
  UsTrip *trip = self->trip;
  UsWorld *world = trip->session->world;
  UsRun run = {
    .steps = G_MAXUINT64,
    .step_watch = us_hunt_has_kind (&self->hunt, TRUE) ? us_hunt_watch : NULL,
    .watch = us_hunt_has_kind (&self->hunt, FALSE) || self->hunt.one_event ? watch_event : NULL,
    .watch_data = self,
  };
  UsRunStop stop;

  while ((stop = us_trip_run (trip, NULL, &run)) == US_STOP_MARK
         && (self->hit = confirm_mark (self, run.process)) == NULL)
    if (!self->hunt.pulse->func (self->hunt.pulse->data))
      {
        trip->stopped = "paused";
        return;
      }
  if (self->hit != NULL)
    note_hit (trip, self->hit,
              stop == US_STOP_MARK ? run.process
                                   : us_event_get_process (world, us_event_get (world, run.event)));
}

static gboolean
has_future (UsWorld *world)
{
  const UsHistory *history = us_world_get_history (world);

  for (guint32 i = 0; i < history->tracks->len; i++)
    if (us_history_track (history, i)->step < us_history_track (history, i)->last_step)
      return TRUE;
  return us_history_count_future (history) > 0;
}

static void
go_forward (UsTrip *trip)
{
  Chase chase = begin_chase (trip, TRUE);

  if (chase_known (&chase, TRUE))
    return;
  /* Any move restarts the scheduler's round, and a stop at a breakpoint must not change the run. */
  if (chase.hunt.breakpoints->len > 0 && has_future (trip->session->world))
    go_to_end (trip, TRUE);
  chase_new (&chase);
}

static void
go_back (UsTrip *trip)
{
  Chase chase = begin_chase (trip, FALSE);

  trip->forwards = FALSE;
  if (!chase_known (&chase, FALSE))
    go_to_end (trip, FALSE);
}

static gboolean
continue_run (UsTrip *trip, GError **error)
{
  UsSession *session = trip->session;
  UsRequest *request = trip->request;
  g_autoptr (GString) stream =
      us_request_get_option (request, "stream") != NULL ? g_string_new (NULL) : NULL;

  trip->brief = us_request_get_option (request, "result") != NULL;
  session->stream = stream;
  go_forward (trip);
  session->stream = NULL;
  us_session_changed (session);
  us_outcome_add (session, request,
                  g_strcmp0 (trip->stopped, "limit") == 0
                      || g_strcmp0 (trip->stopped, "paused") == 0);
  if (stream != NULL)
    us_json_take (request->reply, "output", g_utf8_make_valid (stream->str, (gssize)stream->len));
  else if (!us_request_is_paged (request))
    us_json_take (request->reply, "output", us_transcript_get_text (session->world));
  us_outcome_add_totals (session, request);
  if (stream != NULL && (trip->brief || trip->stopped == NULL))
    us_json_take (request->reply, "summary", us_outcome_describe (session, request));
  return TRUE;
}

static gboolean
reverse (UsTrip *trip, GError **error)
{
  go_back (trip);
  return TRUE;
}

static gboolean
go_to_line (UsTrip *trip, void (*go) (UsTrip *trip), GError **error)
{
  UsBreakpoint *line = us_breaks_create_line (trip->session, trip->request, error);

  if (line == NULL)
    return FALSE;
  g_ptr_array_add (trip->session->breakpoints, line);
  go (trip);
  g_ptr_array_remove (trip->session->breakpoints, line);
  return TRUE;
}

static gboolean
run_to (UsTrip *trip, GError **error)
{
  return go_to_line (trip, go_forward, error);
}

static gboolean
back_to (UsTrip *trip, GError **error)
{
  return go_to_line (trip, go_back, error);
}

static gboolean
tick (UsTrip *trip, GError **error)
{
  guint32 now = us_trace_get_now (trip->session);
  Chase chase = begin_chase (trip, TRUE);
  g_auto (UsMove) move = { 0 };

  chase.hunt.one_event = TRUE;
  if (chase_known (&chase, TRUE))
    return TRUE;
  if (now < us_trace_get_length (trip->session))
    {
      us_world_plan_replay (trip->session->world, us_trace_get (trip->session)->items[now], &move);
      us_trip_move (trip, &move);
    }
  else
    chase_new (&chase);
  return TRUE;
}

const UsCommand us_run_commands[] = {
  { "continue", "[--result] [--stream]", N_ ("Go on to a breakpoint or the end"),
    .travel = continue_run },
  { "reverse", "", N_ ("Go back to a breakpoint or the start"), .travel = reverse },
  { "run to", "FILE LINE", N_ ("Continue to a line"), .travel = run_to },
  { "back to", "FILE LINE", N_ ("Go back to a line"), .travel = back_to },
  { "tick", "", N_ ("Do the one event that continue would do next"), .travel = tick,
    .flags = US_COMMAND_GLIDES },
  { NULL },
};
