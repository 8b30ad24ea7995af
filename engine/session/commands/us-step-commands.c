#include "us-dispatch.h"
#include "us-event-steps.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-source-step.h"

#include <glib/gi18n-lib.h>

/* Returns: NULL if a step is one of the machine's. */
static const UsEventSteps *
get_event_steps (UsSession *session)
{
  return us_world_get_language (session->world)->event_steps;
}

static void
note_standstill (UsUserMove *user_move, UsProcess *process, guint64 step_before)
{
  g_autofree char *who = NULL;

  if (user_move->stopped != NULL)
    return;
  user_move->process = process;
  if (process->track.step != step_before)
    return;
  who = us_process_label_first (user_move->session->world, process);
  if (us_process_has_exited (process))
    us_user_move_notify (user_move, _ ("%s has exited."), who);
  else if (us_world_get_status (user_move->session->world, process) == US_PROCESS_BLOCKED)
    {
      g_autofree char *sentence =
          us_world_get_language (user_move->session->world)->describe_wait (who);

      us_user_move_notify (user_move, "%s", sentence);
    }
}

static gboolean
step (UsUserMove *user_move, GError **error)
{
  UsProcess *process = us_session_get_process (user_move->session, user_move->request, 0,
                                               get_event_steps (user_move->session) != NULL, error);
  UsRun run = { .steps = 1 };
  guint64 before;

  if (process == NULL || !us_request_get_number (user_move->request, 1, &run.steps, error))
    return FALSE;
  before = process->track.step;
  user_move->process = process;
  if (get_event_steps (user_move->session) != NULL)
    us_user_move_take_event_steps (user_move, process, run.steps);
  else
    us_user_move_run (user_move, process, &run);
  note_standstill (user_move, process, before);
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
  if (get_event_steps (session) == NULL)
    goal -= MIN (n_steps, goal);
  else
    for (; n_steps > 0 && goal > 0; n_steps--)
      goal = get_event_steps (session)->find_step_before (session->world, process, goal);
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
begin_source_step (UsSession *session, UsRequest *request, UsSourceStep *source_step,
                   GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, FALSE, error);
  UsSourceStepKind kind = g_str_has_suffix (request->name, "into")   ? US_SOURCE_STEP_INTO
                          : g_str_has_suffix (request->name, "over") ? US_SOURCE_STEP_OVER
                                                                     : US_SOURCE_STEP_OUT;

  if (process != NULL)
    us_source_step_init (source_step, session->world, process, kind, session->library);
  return process != NULL;
}

static gboolean
plan_source_step_back (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  UsSourceStep source_step;
  guint64 goal;

  if (!begin_source_step (session, request, &source_step, error))
    return FALSE;
  if ((goal = us_source_step_find_back (&source_step, session->world, &session->progress))
      == US_NO_STEP)
    return us_refuse_paused (error);
  if (get_event_steps (session) != NULL)
    goal = get_event_steps (session)->find_step_before (session->world, source_step.process,
                                                        MIN (goal + 1, source_step.from));
  us_world_plan_seek (session->world, source_step.process, goal, move);
  return TRUE;
}

/* Whether it is blocked inside a call that is being passed over, such as gen_server:call, which
 * cannot end unless the others run. */
static gboolean
waits_in_passed_call (UsWorld *world, const UsSourceStep *source_step)
{
  const UsMachine *machine;
  UsFrame frame;

  if (us_world_get_status (world, source_step->process) != US_PROCESS_BLOCKED)
    return FALSE;
  machine = us_world_get_machine (world, source_step->process);
  if (source_step->kind != US_SOURCE_STEP_INTO
      && us_machine_get_depth (machine) > source_step->depth)
    return TRUE;
  return !source_step->library && us_machine_find_own_frame (machine, &frame) > 0;
}

static gboolean
has_exited (UsWorld *world, UsEventId id, gpointer source_step)
{
  return us_process_has_exited (((UsSourceStep *)source_step)->process);
}

static void
source_step_anew (UsUserMove *user_move, UsSourceStep *source_step)
{
  UsRun run = { .steps = G_MAXUINT64,
                .step_watch = us_source_step_ends_here,
                .watch_data = source_step };

  if (us_user_move_run (user_move, source_step->process, &run) != US_STOP_QUIET
      || !waits_in_passed_call (user_move->session->world, source_step))
    return;
  run.watch = has_exited;
  us_user_move_run (user_move, NULL, &run);
}

static gboolean
source_step_forward (UsUserMove *user_move, GError **error)
{
  UsSourceStep source_step;
  UsScan scan = { user_move->session->world, us_source_step_ends_here, NULL, &source_step,
                  &user_move->session->progress };
  guint64 goal = US_NO_STEP;
  UsSourceStepKind kind;

  if (!begin_source_step (user_move->session, user_move->request, &source_step, error))
    return FALSE;
  kind = source_step.kind; /* which the scan changes as it goes */
  if (!source_step.process->failed)
    goal = us_scan_first (&scan, source_step.process, source_step.from + 1, US_NO_STEP);
  if (scan.paused)
    user_move->stopped = "paused";
  else if (get_event_steps (user_move->session) != NULL
           && !us_user_move_redo_alone (user_move, source_step.process, goal))
    {
      source_step.kind = kind;
      goal = US_NO_STEP;
    }
  else
    us_user_move_seek (user_move, source_step.process,
                       MIN (goal, source_step.process->track.last_step));
  if (goal == US_NO_STEP && !scan.paused)
    source_step_anew (user_move, &source_step);
  us_language_settle (user_move->session->world, &user_move->events);
  note_standstill (user_move, source_step.process, source_step.from);
  return TRUE;
}

const UsCommand us_step_commands[] = {
  { "step", "P [N]", N_ ("Take up to N steps of one process"), .travel = step },
  { "step into", "P", N_ ("Step, into a call"), .travel = source_step_forward },
  { "step over", "P", N_ ("Step, over a call"), .travel = source_step_forward },
  { "step out", "P", N_ ("Step out of this function"), .travel = source_step_forward },
  { "step anew", "P", N_ ("Take a step of a while-program now, in place of its known future"),
    .travel = us_user_move_step_anew },
  { "back", "P [N]", N_ ("Undo up to N steps of one process"), .plan = plan_back },
  { "back into", "P", N_ ("Step back, into a call"), .plan = plan_source_step_back },
  { "back over", "P", N_ ("Step back, over a call"), .plan = plan_source_step_back },
  { "back out", "P", N_ ("Step back to the call of this function"), .plan = plan_source_step_back },
  { "goto", "P STEP", N_ ("Put a process before one of its known steps"), .plan = plan_goto,
    .flags = US_COMMAND_GLIDES },
  { NULL },
};
