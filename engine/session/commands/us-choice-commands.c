#include "us-bits.h"
#include "us-dispatch.h"
#include "us-events.h"
#include "us-frame-evaluation.h"
#include "us-frames.h"
#include "us-recorded.h"
#include "us-shared-lists.h"
#include "us-transition.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* What the user decides in place of the scheduler or the program. */

static gboolean
choose_receive (UsUserMove *user_move, UsProcess *process, UsEventId posting, GError **error)
{
  gboolean delayed = FALSE;

  if (!us_world_take (user_move->session->world, process, posting, &user_move->events, &delayed,
                      error))
    return FALSE;
  user_move->process = process;
  if (delayed)
    us_user_move_notify (user_move,
                         _ ("For this, some message arrives later than it is sent. Erlang allows "
                            "that, though one node seldom does it."));
  return TRUE;
}

static gboolean
take (UsUserMove *user_move, GError **error)
{
  UsSession *session = user_move->session;
  UsProcess *process = us_session_get_process (session, user_move->request, 0, FALSE, error);
  UsEventId id =
      process != NULL ? us_session_get_send (session, user_move->request, 1, error) : US_NO_EVENT;

  if (id == US_NO_EVENT)
    return FALSE;
  id = us_world_get_posting (session->world, id);
  if (id == US_NO_EVENT || us_event_get (session->world, id)->target != process->index)
    return us_session_refuse_about (session, process, error, _ ("is not reached by message %s."),
                                    us_request_get_word (user_move->request, 1));
  return choose_receive (user_move, process, id, error);
}

static gboolean
time_out (UsUserMove *user_move, GError **error)
{
  UsProcess *process =
      us_session_get_process (user_move->session, user_move->request, 0, FALSE, error);

  return process != NULL && choose_receive (user_move, process, US_NO_EVENT, error);
}

static gboolean
fire (UsUserMove *user_move, GError **error)
{
  UsWorld *world = user_move->session->world;
  UsEventId id = us_session_get_event (user_move->session, user_move->request, 0, error);
  g_autoptr (GArray) timers = us_session_list_timers (user_move->session);

  if (id == US_NO_EVENT)
    return FALSE;
  for (guint i = 0; i < timers->len; i++)
    {
      const UsCell *cell = g_array_index (timers, UsTimer, i).cell;
      g_auto (UsTerm) ref = cell != NULL ? us_term_ref (cell->key) : US_NONE;

      if (cell == NULL || us_cell_find_writer (world, cell) != id)
        continue;
      us_world_do (world, us_transition_fire (world, ref), NULL, NULL);
      return TRUE;
    }
  return us_refuse (error, _ ("Event %u started no timer that is running."), id);
}

/* A delivery that is in the future already is replayed, so that what came of it is kept. */
static void
deliver_signal (UsUserMove *user_move, guint32 signal)
{
  UsWorld *world = user_move->session->world;
  UsEventId known = us_world_get_signal (world, signal)->delivered;
  g_auto (UsMove) move = { 0 };

  if (known == US_NO_EVENT)
    us_world_do (world, us_transition_deliver (signal), NULL, NULL);
  else if (!us_event_is_done (us_event_get (world, known)))
    {
      us_world_plan_replay (world, known, &move);
      us_user_move_move (user_move, &move);
    }
}

static gboolean
deliver (UsUserMove *user_move, GError **error)
{
  UsWorld *world = user_move->session->world;
  UsEventId id = us_session_get_event (user_move->session, user_move->request, 0, error);
  UsProcess *target = NULL;
  g_auto (UsIds) pending = { 0 };

  if (id == US_NO_EVENT
      || (us_request_get_word (user_move->request, 1) != NULL
          && (target =
                  us_session_get_process (user_move->session, user_move->request, 1, FALSE, error))
                 == NULL))
    return FALSE;
  us_world_list_pending_signals (world, &pending);
  for (guint32 i = 0; i < pending.length; i++)
    {
      const UsSignal *signal = us_world_get_signal (world, pending.items[i]);

      if (signal->sent == id && (target == NULL || signal->to == target->index))
        {
          user_move->process = us_world_get_process (world, signal->to);
          deliver_signal (user_move, pending.items[i]);
          return TRUE;
        }
    }
  return us_refuse (error, _ ("Event %u has no signal on its way."), id);
}

static gboolean
give_input (UsSession *session, UsRequest *request, GError **error)
{
  gboolean ended = us_request_get_option (request, "unended") == NULL;
  g_autoptr (GString) line = g_string_new (request->text);
  gsize size = line->len;

  if (us_request_get_option (request, "base64") != NULL && size > 0)
    {
      if (!g_regex_match_simple ("^[A-Za-z0-9+/]++={0,2}$", line->str, 0, 0) || size % 4 != 0)
        return us_refuse (error, _ ("The input is not in Base64."));
      g_base64_decode_inplace (line->str, &size);
    }
  g_string_truncate (line, size);
  g_string_append (line, ended ? "\n" : "");
  us_world_give_input (session->world, us_binary_new (line->str, line->len));
  return TRUE;
}

static gboolean
end_input (UsSession *session, UsRequest *request, GError **error)
{
  us_world_give_input (session->world, US_ATOM ("eof"));
  return TRUE;
}

static gboolean
edit (UsUserMove *user_move, GError **error)
{
  UsSession *session = user_move->session;
  UsProcess *process = us_session_get_process (session, user_move->request, 0, FALSE, error);
  const char *word = us_request_get_word (user_move->request, 1);
  UsTerm name = us_atom_find (word, strlen (word));
  UsEventId first = us_world_get_history (session->world)->n_events;
  g_auto (UsTerm) value = US_NONE;
  g_auto (UsTerm) inputs = US_NIL;
  UsFrame frame;
  guint level;

  if (process == NULL
      || !us_session_get_frame (session, user_move->request, process, &frame, &level, error))
    return FALSE;
  if (us_process_has_exited (process))
    return us_session_refuse_about (session, process, error, _ ("has exited."));
  if (us_site_find_variable (frame.site, name) != NULL
      && (value = us_session_evaluate (session, user_move->request->text, process, &frame,
                                       user_move->request->reply, &inputs, error))
             == US_NONE)
    return FALSE;
  if (value == US_NONE
      || us_world_edit (session->world, process, level, name, value) == US_NO_EVENT)
    return us_refuse (error, _ ("%s is not bound here."), word);
  us_world_annotate (
      session->world, first,
      US_TUPLE (us_binary_new (user_move->request->text, strlen (user_move->request->text)),
                us_term_steal (&inputs)));
  user_move->process = process;
  return TRUE;
}

const UsCommand us_choice_commands[] = {
  { "take", "P M", N_ ("Run P to its next receive, and take message M there"), .travel = take,
    .flags = US_COMMAND_BRANCHES },
  { "timeout", "P", N_ ("Run P to its next receive, and time out there"), .travel = time_out,
    .flags = US_COMMAND_BRANCHES },
  { "fire", "ID", N_ ("Fire the timer that an event started"), .travel = fire,
    .flags = US_COMMAND_BRANCHES },
  { "deliver", "ID [P]", N_ ("Deliver a signal that an event sent"), .travel = deliver,
    .flags = US_COMMAND_BRANCHES },
  { "input", "[--unended] [--base64] [INPUT]", N_ ("Give the program a line of input"),
    give_input },
  { "eof", "", N_ ("End the program’s input"), end_input },
  { "edit", "P NAME [--frame=F] EXPR", N_ ("Give a variable a new value, and start a new future"),
    .travel = edit, .flags = US_COMMAND_BRANCHES },
  { NULL },
};
