#include "us-dispatch.h"
#include "us-frames.h"
#include "us-stride.h"
#include "us-while-run.h"
#include "us-while-steps.h"

#include <glib/gi18n-lib.h>

static gboolean
is_while (UsSession *session)
{
  return us_world_get_while (session->world) != NULL;
}

static void
note_standstill (UsTrip *trip, UsProcess *process, guint64 step_before)
{
  if (trip->stopped != NULL)
    return;
  trip->process = process;
  if (process->track.step != step_before)
    return;
  if (us_process_has_exited (process))
    us_trip_notify (trip, _ ("Process %u has exited."), process->number);
  else if (us_world_get_status (trip->session->world, process) == US_PROCESS_BLOCKED)
    us_trip_notify (trip,
                    is_while (trip->session) ? _ ("Process %u waits for its branches.")
                                             : _ ("Process %u waits for a message."),
                    process->number);
}

static gboolean
step (UsTrip *trip, GError **error)
{
  UsProcess *process =
      us_session_get_process (trip->session, trip->request, 0, is_while (trip->session), error);
  UsRun run = { .steps = 1 };
  guint64 before;

  if (process == NULL || !us_request_get_number (trip->request, 1, &run.steps, error))
    return FALSE;
  before = process->track.step;
  trip->process = process;
  if (is_while (trip->session))
    us_trip_take_while_steps (trip, process, run.steps);
  else
    us_trip_run (trip, process, &run);
  note_standstill (trip, process, before);
  return TRUE;
}

static gboolean
plan_back (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, FALSE, error);
  guint64 n_steps = 1;
  guint64 goal;

  if (process == NULL || !us_request_get_number (request, 1, &n_steps, error))
    return FALSE;
  goal = process->track.step;
  if (!is_while (session))
    goal -= MIN (n_steps, goal);
  else
    for (; n_steps > 0 && goal > 0; n_steps--)
      goal = us_world_find_step_before (session->world, process, goal);
  us_world_plan_seek (session->world, process, goal, move);
  return TRUE;
}

static gboolean
plan_goto (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);
  guint64 goal = 0;

  if (process == NULL || !us_request_get_number (request, 1, &goal, error))
    return FALSE;
  us_world_plan_seek (session->world, process, goal, move);
  return TRUE;
}

static gboolean
begin_stride (UsSession *session, UsRequest *request, UsStride *stride, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, FALSE, error);
  UsStrideKind kind = g_str_has_suffix (request->name, "into")   ? US_STRIDE_INTO
                      : g_str_has_suffix (request->name, "over") ? US_STRIDE_OVER
                                                                 : US_STRIDE_OUT;

  if (process != NULL)
    us_stride_init (stride, session->world, process, kind, session->library);
  return process != NULL;
}

static gboolean
plan_stride_back (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  UsStride stride;
  guint64 goal;

  if (!begin_stride (session, request, &stride, error))
    return FALSE;
  if ((goal = us_stride_find_back (&stride, session->world, &session->pulse)) == US_NO_STEP)
    return us_refuse_paused (error);
  if (is_while (session))
    goal = us_world_find_step_before (session->world, stride.process, MIN (goal + 1, stride.from));
  us_world_plan_seek (session->world, stride.process, goal, move);
  return TRUE;
}

/* Whether it is blocked inside a call that is being passed over, such as gen_server:call, which
 * cannot end unless the others run. */
static gboolean
waits_in_passed_call (UsWorld *world, const UsStride *stride)
{
  const UsMachine *machine;
  UsFrame frame;

  if (us_world_get_status (world, stride->process) != US_PROCESS_BLOCKED)
    return FALSE;
  machine = us_world_get_machine (world, stride->process);
  if (stride->kind != US_STRIDE_INTO && us_machine_get_depth (machine) > stride->depth)
    return TRUE;
  return !stride->library && us_machine_find_own_frame (machine, &frame) > 0;
}

static gboolean
has_exited (UsWorld *world, UsEventId id, gpointer stride)
{
  return us_process_has_exited (((UsStride *)stride)->process);
}

static void
stride_anew (UsTrip *trip, UsStride *stride)
{
  UsRun run = { .steps = G_MAXUINT64, .step_watch = us_stride_ends_here, .watch_data = stride };

  if (us_trip_run (trip, stride->process, &run) != US_STOP_QUIET
      || !waits_in_passed_call (trip->session->world, stride))
    return;
  run.watch = has_exited;
  us_trip_run (trip, NULL, &run);
}

static gboolean
stride_forward (UsTrip *trip, GError **error)
{
  UsStride stride;
  UsScan scan = { trip->session->world, us_stride_ends_here, NULL, &stride, &trip->session->pulse };
  guint64 goal = US_NO_STEP;

  if (!begin_stride (trip->session, trip->request, &stride, error))
    return FALSE;
  if (!stride.process->failed)
    goal = us_scan_first (&scan, stride.process, stride.from + 1, US_NO_STEP);
  if (scan.paused)
    trip->stopped = "paused";
  else
    us_trip_seek (trip, stride.process, MIN (goal, stride.process->track.last_step));
  if (goal == US_NO_STEP && !scan.paused)
    stride_anew (trip, &stride);
  if (is_while (trip->session))
    us_trip_take_while_steps (trip, stride.process, 0);
  note_standstill (trip, stride.process, stride.from);
  return TRUE;
}

const UsCommand us_step_commands[] = {
  { "step", "P [N]", N_ ("Take up to N steps of one process"), .travel = step },
  { "step into", "P", N_ ("Step, into a call"), .travel = stride_forward },
  { "step over", "P", N_ ("Step, over a call"), .travel = stride_forward },
  { "step out", "P", N_ ("Step out of this function"), .travel = stride_forward },
  { "step anew", "P", N_ ("Take a step of a while-program now, in place of its known future"),
    .travel = us_trip_step_anew },
  { "back", "P [N]", N_ ("Undo up to N steps of one process"), .plan = plan_back },
  { "back into", "P", N_ ("Step back, into a call"), .plan = plan_stride_back },
  { "back over", "P", N_ ("Step back, over a call"), .plan = plan_stride_back },
  { "back out", "P", N_ ("Step back to the call of this function"), .plan = plan_stride_back },
  { "goto", "P STEP", N_ ("Put a process before one of its known steps"), .plan = plan_goto,
    .flags = US_COMMAND_GLIDES },
  { NULL },
};
