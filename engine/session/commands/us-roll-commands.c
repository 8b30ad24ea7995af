#include "us-backtrack.h"
#include "us-breakpoint.h"
#include "us-crash.h"
#include "us-dispatch.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-language.h"
#include "us-phrase.h"
#include "us-roll-log-json.h"
#include "us-roll-log.h"
#include "us-scan.h"
#include "us-trace.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Each function here serves both `roll` and `replay`. */
static gboolean
is_replay (const UsRequest *request)
{
  return g_str_has_prefix (request->name, "replay");
}

static gboolean
plan_all (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  us_world_plan_all (session->world, is_replay (request), move);
  if (is_replay (request) && us_history_count_future (us_world_get_history (session->world)) == 0
      && us_world_count_steps (session->world) == 0)
    us_request_add_notice (request,
                           _ ("There is nothing to replay yet. Continue runs the program."));
  return TRUE;
}

/* @id: US_NO_EVENT if looking for it has set @error */
static gboolean
plan_to (UsSession *session, UsRequest *request, UsEventId id, UsMove *move, GError **error)
{
  g_autofree char *action = NULL;

  if (id == US_NO_EVENT)
    return FALSE;
  if (us_event_is_done (us_event_get (session->world, id)) == is_replay (request))
    {
      action = us_event_name_action (session->world, id);
      return us_refuse (error,
                        is_replay (request) ? _ ("“%s” is done already.")
                                            : _ ("“%s” is not done, so it cannot be rolled back."),
                        action);
    }
  (is_replay (request) ? us_world_plan_replay : us_world_plan_roll) (session->world, id, move);
  return TRUE;
}

static gboolean
plan_event (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  return plan_to (session, request, us_session_get_event (session, request, 0, error), move, error);
}

static gboolean
plan_send (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  return plan_to (session, request, us_session_get_send (session, request, 0, error), move, error);
}

static gboolean
plan_receive (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  UsEventId id = us_session_get_send (session, request, 0, error);

  if (id != US_NO_EVENT && (id = us_event_get_partner (session->world, id)) == US_NO_EVENT)
    return us_refuse (error, _ ("No process is known to take message %s."),
                      us_request_get_word (request, 0));
  return plan_to (session, request, id, move, error);
}

static gboolean
plan_spawn (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);

  if (process != NULL && process->track.spawn == US_NO_EVENT)
    return us_session_refuse_about (session, process, error, _ ("is there from the start."));
  return process != NULL && plan_to (session, request, process->track.spawn, move, error);
}

/* For register, unregister and start: the command's last word is the name of the event's kind. */
static gboolean
plan_named (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  const UsHistory *history = us_world_get_history (session->world);
  const char *kind_name = strchr (request->name, ' ') + 1;
  const char *word = us_request_get_word (request, 0);
  UsTerm name = us_phrase_read_name (word);
  gboolean forwards = is_replay (request);
  UsEventKind kind = 0;

  while (!g_str_equal (us_event_kind_name (kind), kind_name))
    kind++;
  for (guint32 i = 0; i < history->n_events && name != US_NONE; i++)
    {
      UsEventId id = forwards ? i : history->n_events - 1 - i;
      const UsEvent *event = us_history_event (history, id);

      if (event->kind == kind && !us_event_is_dropped (event)
          && us_event_is_done (event) != forwards && us_event_get_name (session->world, id) == name)
        return plan_to (session, request, id, move, error);
    }
  return us_refuse (error,
                    forwards ? _ ("There is no “%s %s” in the future.")
                             : _ ("There is no “%s %s” in the past."),
                    kind_name, word);
}

typedef struct
{
  UsTerm name;
  guint depth; /* of the frame in which to look; 0 for any */
} Binding;

static gboolean
follows_binding (UsMachine *machine, const UsSite *site, gpointer data)
{
  const Binding *binding = data;

  return (binding->depth == 0 || us_machine_get_depth (machine) == binding->depth)
         && us_site_follows_binding (site, binding->name);
}

/* Going back, the binding in view is meant, and not one in a call that has returned since. */
static gboolean
aim_at_frame (UsSession *session, UsRequest *request, UsProcess *process, Binding *binding,
              GError **error)
{
  UsFrame frame;
  guint level;

  if (!us_session_get_frame (session, request, process, &frame, &level, error))
    return FALSE;
  if (us_site_find_variable (frame.site, binding->name) != NULL)
    binding->depth = us_machine_get_depth (us_session_get_machine (session, process)) - level;
  return TRUE;
}

static gboolean
refuse_variable (UsSession *session, UsRequest *request, const UsProcess *process, GError **error)
{
  return us_session_refuse_about (session, process, error,
                                  is_replay (request) ? _ ("is not known to bind %s from here on.")
                                                      : _ ("has not bound %s."),
                                  us_request_get_word (request, 1));
}

/* A shared variable gets its value in an event. */
static gboolean
plan_write (UsSession *session, UsRequest *request, const UsProcess *process, UsTerm name,
            UsMove *move, GError **error)
{
  UsEventId id =
      us_world_get_language (session->world)
          ->shared_variables->find_write (session->world, process, name, is_replay (request));

  return id != US_NO_EVENT ? plan_to (session, request, id, move, error)
                           : refuse_variable (session, request, process, error);
}

static gboolean
plan_variable (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  gboolean forwards = is_replay (request);
  UsProcess *process = us_session_get_process (session, request, 0, forwards, error);
  const char *word = us_request_get_word (request, 1);
  Binding binding = { us_atom_find (word, strlen (word)) };
  UsScan scan = { session->world, follows_binding, NULL, &binding, &session->progress };
  guint64 step;

  if (process != NULL && us_world_get_language (session->world)->shared_variables != NULL)
    return plan_write (session, request, process, binding.name, move, error);
  if (process == NULL || (!forwards && !aim_at_frame (session, request, process, &binding, error)))
    return FALSE;
  step = forwards
             ? us_scan_first (&scan, process,
                              process->track.step + us_world_is_spawned (session->world, process),
                              US_NO_STEP)
             : us_scan_last (&scan, process, 0, process->track.step);
  if (scan.paused)
    return us_refuse_paused (error);
  if (step == US_NO_STEP)
    return refuse_variable (session, request, process, error);
  us_world_plan_seek (session->world, process, forwards || step == 0 ? step : step - 1, move);
  return TRUE;
}

static gboolean
plan_crash (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, FALSE, error);
  UsEventId id = process != NULL ? us_process_get_exit (session->world, process) : US_NO_EVENT;
  const UsEvent *exit = id != US_NO_EVENT ? us_event_get (session->world, id) : NULL;
  guint64 step;

  if (process == NULL)
    return FALSE;
  if (exit == NULL || !us_event_is_crash (exit))
    return us_session_refuse_about (session, process, error, _ ("has not crashed."));
  if ((step = us_process_find_fault_step (session->world, process, &session->progress))
      != US_NO_STEP)
    us_world_plan_seek (session->world, process, step, move);
  else
    us_world_plan_roll (session->world, id, move);
  return TRUE;
}

static gboolean
roll_failure (UsUserMove *user_move, GError **error)
{
  UsSession *session = user_move->session;
  UsFailure failure = us_world_find_failure (session->world, FALSE);
  g_auto (UsMove) move = { 0 };
  UsEventId last;
  guint64 step;

  if (failure.process == NULL)
    return us_refuse (error, _ ("Nothing has failed so far."));
  step = us_failure_find_step (&failure, session->world, &session->progress, &user_move->process);
  last = MIN (us_process_get_exit (session->world, user_move->process), failure.event);
  if (step != US_NO_STEP)
    us_world_plan_seek (session->world, user_move->process, step, &move);
  else if (last != US_NO_EVENT)
    us_world_plan_roll (session->world, last, &move);
  us_user_move_move (user_move, &move);
  return TRUE;
}

static gboolean
plan_roll_again (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  g_auto (UsIds) kept = { 0 };
  const UsIds *undone;
  guint64 number = 0;

  if (!us_request_get_number (request, 0, &number, error))
    return FALSE;
  if ((undone = us_roll_log_find (session->roll_log, number)) == NULL)
    return us_refuse (error, _ ("There is no rollback %s in the Roll Log."),
                      us_request_get_word (request, 0));
  for (guint32 i = 0; i < undone->length; i++)
    if (!us_event_is_dropped (us_event_get (session->world, undone->items[i])))
      us_ids_append (&kept, undone->items[i]);
  us_world_plan_replay_many (session->world, &kept, move);
  return TRUE;
}

static gboolean
plan_seek (UsSession *session, UsRequest *request, UsMove *move, GError **error)
{
  const UsIds *trace = us_trace_get (session);
  guint32 now = us_trace_count_done (session, trace);
  guint64 goal = 0;
  UsIds between;

  if (!us_request_get_number (request, 0, &goal, error))
    return FALSE;
  if (goal == 0 || goal >= trace->length)
    {
      us_world_plan_all (session->world, goal > 0, move);
      return TRUE;
    }
  between = (UsIds){ trace->items + MIN (now, goal), MAX (now, goal) - MIN (now, goal) };
  (goal >= now ? us_world_plan_replay_many : us_world_plan_roll_many) (session->world, &between,
                                                                       move);
  return TRUE;
}

/* The events of a move are one unbroken run in each process. */
static JsonArray *
list_ranges (UsWorld *world, const UsIds *events)
{
  g_autofree guint32 *counts = g_new0 (guint32, us_world_get_n_processes (world));
  g_auto (UsIds) firsts = { 0 };
  JsonArray *ranges = json_array_new ();

  for (guint32 i = 0; i < events->length; i++)
    {
      guint32 track = us_event_get (world, events->items[i])->track;

      if (track != US_NO_TRACK && counts[track]++ == 0)
        us_ids_append (&firsts, events->items[i]);
    }
  for (guint32 i = 0; i < firsts.length; i++)
    {
      const UsEvent *first = us_event_get (world, firsts.items[i]);
      JsonObject *range = us_json_append (ranges);

      json_object_set_int_member (range, "process", us_event_get_process (world, first)->number);
      json_object_set_int_member (range, "first", first->position);
      json_object_set_int_member (range, "last", first->position + counts[first->track] - 1);
    }
  return ranges;
}

static gboolean
preview (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsMove) move = { 0 };
  g_auto (UsRequest) inner;
  const UsCommand *command;

  us_request_init (&inner, request->text);
  if ((command = us_dispatch_parse (&inner, error)) == NULL)
    return FALSE;
  if (command->plan == NULL)
    return us_refuse (error, _ ("Only a move through what is known has a preview."));
  if (!command->plan (session, &inner, &move, error))
    return FALSE;
  if (!move.forwards)
    json_object_set_int_member (request->reply, "backtrack", us_backtrack_count (session, &move));
  json_object_set_int_member (request->reply, "processes",
                              us_session_filter_events (session, &move.events));
  json_object_set_int_member (request->reply, "count", move.events.length);
  json_object_set_string_member (request->reply, "direction", move.forwards ? "forward" : "back");
  json_object_set_array_member (request->reply, "ranges",
                                list_ranges (session->world, &move.events));
  return TRUE;
}

const UsCommand us_roll_commands[] = {
  { "roll all", "", N_ ("Go to the start"), .plan = plan_all },
  { "roll send", "M", N_ ("Undo a send, with its consequences"), .plan = plan_send },
  { "roll receive", "M", N_ ("Undo the taking of a message"), .plan = plan_receive },
  { "roll spawn", "P", N_ ("Undo a spawn"), .plan = plan_spawn },
  { "roll register", "NAME", N_ ("Undo the latest registration of a name"), .plan = plan_named },
  { "roll unregister", "NAME", N_ ("Undo the latest removal of a name"), .plan = plan_named },
  { "roll start", "NODE", N_ ("Undo the start of a node"), .plan = plan_named },
  { "roll variable", "P NAME [--frame=F]", N_ ("Go to just before a variable was bound"),
    .plan = plan_variable },
  { "roll event", "ID", N_ ("Undo any event"), .plan = plan_event },
  { "roll crash", "P", N_ ("Go to just before the step that crashed a process"),
    .plan = plan_crash },
  { "roll failure", "", N_ ("Go to just before the first failure, such as a test’s assertion"),
    .travel = roll_failure },
  { "replay all", "", N_ ("Go to the end of what is known"), .plan = plan_all },
  { "replay send", "M", N_ ("Redo a send, with its causes"), .plan = plan_send },
  { "replay receive", "M", N_ ("Redo the taking of a message"), .plan = plan_receive },
  { "replay spawn", "P", N_ ("Redo a spawn"), .plan = plan_spawn },
  { "replay register", "NAME", N_ ("Redo the next registration of a name"), .plan = plan_named },
  { "replay unregister", "NAME", N_ ("Redo the next removal of a name"), .plan = plan_named },
  { "replay start", "NODE", N_ ("Redo the start of a node"), .plan = plan_named },
  { "replay variable", "P NAME", N_ ("Go to just after a variable is next bound"),
    .plan = plan_variable },
  { "replay event", "ID", N_ ("Redo any event"), .plan = plan_event },
  { "replay roll", "N", N_ ("Redo all that a rollback undid"), .plan = plan_roll_again },
  { "seek", "N", N_ ("Go to just after the first N events of the trace"), .plan = plan_seek,
    .flags = US_COMMAND_GLIDES },
  { "preview", "MOVE", N_ ("Say what a rollback or a replay would move"), preview },
  { "show rolls", "", N_ ("List the rollbacks, and what each undid"), us_roll_log_show },
  { NULL },
};
