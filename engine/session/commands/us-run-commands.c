#include "us-breaks.h"
#include "us-deadline.h"
#include "us-dispatch.h"
#include "us-events.h"
#include "us-outcome.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-scan.h"
#include "us-trace.h"
#include "us-transcript.h"

#include <glib/gi18n-lib.h>

/* Moves of the whole program, which breakpoints stop. */
typedef struct
{
  UsHitSearch search; /* first: us_hit_search_watch() is given this struct */
  UsUserMove *user_move;
  UsBreakpoint *hit;
} Chase;

static void
chase_clear (Chase *self)
{
  g_ptr_array_unref (self->search.breakpoints);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Chase, chase_clear)

static gboolean
is_not_last_shown (gpointer process, gpointer step, gpointer session)
{
  return process != ((UsSession *)session)->last_shown;
}

static Chase
begin_chase (UsUserMove *user_move, gboolean forwards)
{
  UsSession *session = user_move->session;

  /* After a turn, the stops that were passed on the way here are to be met again. */
  if (session->shown_forwards != forwards)
    g_hash_table_foreach_remove (session->shown, is_not_last_shown, session);
  session->shown_forwards = forwards;
  return (Chase){
    { session->world,
      us_request_get_option (user_move->request, "result") != NULL
          ? g_ptr_array_new ()
          : us_breaks_list_enabled (session),
      session->system, &session->progress, session->shown },
    user_move,
  };
}

static void
note_hit (UsUserMove *user_move, const UsBreakpoint *breakpoint, UsProcess *process)
{
  user_move->process = process;
  user_move->stopped = "breakpoint";
  if (breakpoint->id != 0)
    json_object_set_int_member (user_move->request->reply, "breakpoint", breakpoint->id);
  if (breakpoint->kind == US_BREAK_EXCEPTION)
    {
      g_auto (UsCursor) cursor;

      us_cursor_init (&cursor, user_move->session->world, process, process->track.step + 1);

      g_autofree char *reason =
          us_term_describe (us_machine_get_raised (cursor.machine), US_TEXT_LIMIT);

      us_user_move_notify (user_move, _ ("The next step raises %s."), reason);
    }
}

/* Does every event that comes before the hit, or undoes every one after it. A hit that is an event
 * is itself passed. */
static void
go_to_hit (UsUserMove *user_move, gboolean forwards, const UsHit *hit)
{
  UsWorld *world = user_move->session->world;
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
  us_user_move_move (user_move, &move);
  if (hit->step != US_NO_STEP)
    us_user_move_seek (user_move, hit->process, hit->step);
  user_move->forwards = forwards;
  note_hit (user_move, hit->breakpoint, hit->process);
}

/* Returns: whether the move is over, at a hit or by a pause. */
static gboolean
chase_known (Chase *self, gboolean forwards)
{
  UsHit hit;

  if (us_hit_search_find (&self->search, forwards, &hit))
    go_to_hit (self->user_move, forwards, &hit);
  else if (self->search.paused)
    self->user_move->stopped = "paused";
  return self->user_move->stopped != NULL;
}

static void
go_to_end (UsUserMove *user_move, gboolean forwards)
{
  g_auto (UsMove) move = { 0 };

  us_world_plan_all (user_move->session->world, forwards, &move);
  us_user_move_move (user_move, &move);
}

static gboolean
watch_event (UsWorld *world, UsEventId id, gpointer data)
{
  Chase *self = data;

  self->hit = us_hit_search_test_event (&self->search, id);
  return self->hit != NULL
         || (self->search.one_event && us_session_shows_event (self->user_move->session, id));
}

static UsBreakpoint *
confirm_mark (Chase *self, UsProcess *process)
{
  const guint64 *shown = g_hash_table_lookup (self->search.shown, process);
  const UsMachine *machine = us_world_get_machine (self->search.world, process);
  UsBreakpoint *hit = NULL;

  for (guint late = 2; hit == NULL && late-- > 0;)
    if (shown == NULL || *shown + late < process->track.step || *shown > process->track.step)
      {
        self->search.late = (gboolean)late;
        hit = us_hit_search_test_step (&self->search, machine);
      }
  return hit;
}

static void
chase_new (Chase *self)
{
  UsUserMove *user_move = self->user_move;
  UsWorld *world = user_move->session->world;
  UsRun run = {
    .steps = G_MAXUINT64,
    .step_watch = us_hit_search_has_kind (&self->search, TRUE) ? us_hit_search_watch : NULL,
    .watch = us_hit_search_has_kind (&self->search, FALSE) || self->search.one_event ? watch_event
                                                                                     : NULL,
    .watch_data = self,
  };
  UsRunStop stop;

  while ((stop = us_user_move_run (user_move, NULL, &run)) == US_STOP_MARK
         && (self->hit = confirm_mark (self, run.process)) == NULL)
    if (!self->search.progress->func (self->search.progress->data))
      {
        user_move->stopped = "paused";
        return;
      }
  if (self->hit != NULL && us_breakpoint_is_tested_late (self->hit))
    us_user_move_take_back_step (user_move, run.process);
  if (self->hit != NULL)
    note_hit (user_move, self->hit,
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
go_forward (UsUserMove *user_move)
{
  g_auto (Chase) chase = begin_chase (user_move, TRUE);

  if (chase_known (&chase, TRUE))
    return;
  /* Any move restarts the scheduler's round, and a stop at a breakpoint must not change the run. */
  if (chase.search.breakpoints->len > 0 && has_future (user_move->session->world))
    go_to_end (user_move, TRUE);
  chase_new (&chase);
}

static void
go_back (UsUserMove *user_move)
{
  g_auto (Chase) chase = begin_chase (user_move, FALSE);

  user_move->forwards = FALSE;
  if (!chase_known (&chase, FALSE))
    go_to_end (user_move, FALSE);
}

static gboolean
continue_run (UsUserMove *user_move, GError **error)
{
  UsSession *session = user_move->session;
  UsRequest *request = user_move->request;
  g_autoptr (GArray) stream =
      us_request_get_option (request, "stream") != NULL ? us_term_array_new () : NULL;

  user_move->brief = us_request_get_option (request, "result") != NULL;
  session->stream = stream;
  us_world_linger_again (session->world);
  go_forward (user_move);
  session->stream = NULL;
  us_session_changed (session);
  us_outcome_add (session, request,
                  g_strcmp0 (user_move->stopped, "limit") == 0
                      || g_strcmp0 (user_move->stopped, "paused") == 0);
  if (stream != NULL)
    us_json_set_outputs (request->reply, stream);
  else if (!us_request_is_paged (request))
    us_json_take (request->reply, "output", us_transcript_get_text (session->world));
  us_outcome_add_totals (session, request);
  if (stream != NULL && (user_move->brief || user_move->stopped == NULL))
    us_json_take (request->reply, "summary", us_outcome_describe (session, request));
  return TRUE;
}

static gboolean
reverse (UsUserMove *user_move, GError **error)
{
  go_back (user_move);
  return TRUE;
}

static gboolean
go_to_line (UsUserMove *user_move, void (*go) (UsUserMove *user_move), GError **error)
{
  UsBreakpoint *line = us_breaks_create_line (user_move->session, user_move->request, error);

  if (line == NULL)
    return FALSE;
  g_ptr_array_add (user_move->session->breakpoints, line);
  go (user_move);
  g_ptr_array_remove (user_move->session->breakpoints, line);
  return TRUE;
}

static gboolean
run_to (UsUserMove *user_move, GError **error)
{
  return go_to_line (user_move, go_forward, error);
}

static gboolean
back_to (UsUserMove *user_move, GError **error)
{
  return go_to_line (user_move, go_back, error);
}

static gboolean
tick (UsUserMove *user_move, GError **error)
{
  guint32 now = us_trace_get_now (user_move->session);
  g_auto (Chase) chase = begin_chase (user_move, TRUE);
  g_auto (UsMove) move = { 0 };

  chase.search.one_event = TRUE;
  if (chase_known (&chase, TRUE))
    return TRUE;
  if (now < us_trace_get_length (user_move->session))
    {
      us_world_plan_replay (user_move->session->world,
                            us_trace_get (user_move->session)->items[now], &move);
      us_user_move_move (user_move, &move);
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
