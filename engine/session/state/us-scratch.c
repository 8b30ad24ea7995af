#include "us-scratch.h"

#include "us-compiler.h"
#include "us-crash.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-future.h"
#include "us-language.h"
#include "us-parse.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-probe.h"
#include "us-run.h"
#include "us-saving.h"
#include "us-schedule.h"
#include "us-world-private.h"

#include <glib/gi18n-lib.h>

#define MAX_STEPS 50000000
#define TURN_STEPS 2000
#define MAX_TURNS 500
#define ANSWER "$unsend_answer"

/* Returns: (transfer full): a world that is at the session's cut, and has no future. */
static UsWorld *
copy_past (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (JsonObject) run = us_saving_capture_world (session->world, error);
  g_autoptr (JsonObject) cut = us_saved_cut_capture (session->world);
  g_autoptr (UsWorld) copy =
      run != NULL ? us_saving_realize_run (session, request, run, &session->progress, error) : NULL;
  g_auto (UsIds) future = { 0 };

  if (copy == NULL || !us_saved_cut_restore (cut, copy, &session->progress, error))
    return NULL;
  for (UsEventId id = 0; id < us_world_get_history (copy)->n_events; id++)
    if (!us_event_is_done (us_event_get (copy, id))
        && !us_event_is_dropped (us_event_get (copy, id)))
      us_ids_append (&future, id);
  us_world_drop (copy, &future);
  for (guint32 i = 0; i < us_world_get_n_processes (copy); i++)
    if (!us_world_get_process (copy, i)->dropped)
      us_world_drop_future (copy, us_world_get_process (copy, i));
  us_world_note_move (copy);
  return g_steal_pointer (&copy);
}

/* Returns: (transfer full): the start of a process whose exit reason holds the value. */
static UsTerm
compile_start (const char *text, const UsFrame *frame, GError **error)
{
  g_auto (UsTerm) names = us_site_list_variables (frame->site);
  g_auto (UsTerm) fun = us_probe_compile_at (frame->site, text, error);
  g_auto (UsTerm) parameters = US_LIST (US_ATOM ("F"), US_ATOM ("Args"));
  g_autoptr (UsForms) forms = us_parse_expressions (
      "erlang:exit({'" ANSWER "', erlang:apply(F, Args)})", "expression", NULL);

  if (fun == US_NONE)
    return US_NONE;
  return US_TUPLE (US_ATOM ("erlang"), US_ATOM ("apply"),
                   US_LIST (us_compile_expressions (frame->site->function->module->code, forms,
                                                    NULL, parameters, NULL),
                            US_LIST (us_term_ref (fun), us_frame_list_values (frame, names))));
}

static gboolean
is_ready (UsWorld *world, UsProcess *process)
{
  return !process->dropped && us_world_get_status (world, process) == US_PROCESS_READY;
}

static gboolean
has_answered (UsWorld *world, UsEventId id, gpointer asker)
{
  return us_process_has_exited (asker);
}

/* Gives one turn to each process whose index is not in @held.
 * Returns: whether any of them moved. A failure is left for the scheduler to meet again. */
static gboolean
take_turns (UsWorld *world, const UsIds *held)
{
  guint32 n_events = us_world_get_history (world)->n_events;
  gboolean has_moved = FALSE;

  for (guint32 i = 0, next_held = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);
      UsRun run = { TURN_STEPS };

      if (next_held < held->length && held->items[next_held] == i)
        next_held++;
      else if (is_ready (world, process)
               || (!process->dropped && us_world_get_status (world, process) == US_PROCESS_BLOCKED))
        has_moved |= us_world_step (world, process, &run, NULL) == US_STOP_SLICE;
      has_moved |= run.steps < TURN_STEPS;
    }
  return has_moved || us_world_get_history (world)->n_events > n_events;
}

/* The answer should tell of the cut, so those that the question does not wake are held at first.
 * Then only the process that the user looks at is, and at last none. */
static void
serve_first (UsWorld *world, const UsProcess *asker, guint32 selected)
{
  g_auto (UsIds) held = { 0 };
  g_auto (UsIds) only_selected = { 0 };

  for (guint32 i = 0; i < asker->index; i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      if (is_ready (world, process))
        us_ids_append (&held, i);
      if (is_ready (world, process) && process->number == selected)
        us_ids_append (&only_selected, i);
    }
  for (guint turn = 0; turn < MAX_TURNS && !us_process_has_exited (asker); turn++)
    if (!take_turns (world, &held) && !take_turns (world, &only_selected))
      break;
}

static gboolean
await_exit (UsSession *session, UsWorld *world, UsProcess *asker, GError **error)
{
  UsRun run = { MAX_STEPS, .watch = has_answered, .watch_data = asker };
  UsRunStop stop;

  while ((stop = us_world_run (world, &run, error)) == US_STOP_SLICE)
    if (!session->progress.func (session->progress.data))
      return us_refuse_paused (error);
  if (stop == US_STOP_ERROR)
    return FALSE;
  if (us_process_has_exited (asker))
    return TRUE;
  return us_refuse (error, stop == US_STOP_QUIET
                               ? _ ("No answer came: the expression waits, and nothing can move.")
                               : _ ("No answer came in time."));
}

UsTerm
us_session_evaluate_live (UsSession *session, UsRequest *request, const char *text,
                          const UsProcess *process, const UsFrame *frame, GError **error)
{
  g_auto (UsTerm) start = US_NONE;
  g_autoptr (UsWorld) world = NULL;
  g_autofree char *described = NULL;
  UsProcess *asker;
  UsTerm reason;

  if (!us_language_require (us_world_get_language (session->world), US_FEATURE_CONDITION, error)
      || (start = compile_start (text, frame, error)) == US_NONE
      || (world = copy_past (session, request, error)) == NULL)
    return US_NONE;
  asker = us_process_new (us_world_get_node (world, process->node->name),
                          us_world_get_next_process_number (world, FALSE), us_term_ref (start),
                          world->console->pid);
  us_world_add_process (world, asker);
  serve_first (world, asker, process->number);
  if (!us_process_has_exited (asker) && !await_exit (session, world, asker, error))
    return US_NONE;
  reason = us_event_get (world, us_process_get_exit (world, asker))->value;
  if (us_is_record (reason, US_ATOM (ANSWER), 2))
    return us_term_ref (us_tuple_get (reason, 1));
  described = us_term_describe (reason, US_TEXT_LIMIT);
  us_refuse (error, _ ("The expression failed with %s"), described);
  return US_NONE;
}
