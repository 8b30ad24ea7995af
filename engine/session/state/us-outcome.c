#include "us-outcome.h"

#include "us-crash.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-failure.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-list.h"
#include "us-map.h"
#include "us-mismatch.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-roles.h"
#include "us-test-failure.h"
#include "us-test-report.h"
#include "us-trace.h"
#include "us-transcript.h"
#include "us-wait-text.h"
#include "us-while-run.h"

#include <glib/gi18n-lib.h>

#define MAX_TOLD_PROCESSES 10
#define MAX_TOLD_MESSAGES 3
#define MAX_TOLD_VALUE 100000

const char *
us_outcome_get (UsWorld *world, UsTerm *value)
{
  UsProcess *entry = us_world_get_entry (world);
  UsEventId id = us_process_get_exit (world, entry);
  const UsEvent *exit = id != US_NO_EVENT ? us_event_get (world, id) : NULL;

  *value = us_term_ref (us_world_get_halt (world));
  if (*value != US_NONE)
    return "halted";
  if (exit == NULL)
    return us_world_get_status (world, entry) == US_PROCESS_BLOCKED ? "blocked" : "ready";
  if (us_tuple_get (exit->detail, 0) != US_ATOM ("return"))
    {
      *value = us_exit_get_exception (exit);
      return "crashed";
    }
  *value = us_term_ref (us_tuple_get (exit->detail, 1));
  return "returned";
}

const char *
us_outcome_get_final (UsWorld *world, UsTerm *value)
{
  g_autoptr (UsCut) here = NULL;
  g_auto (UsMove) move = { 0 };
  const char *status;

  if (us_history_count_future (us_world_get_history (world)) == 0)
    return us_outcome_get (world, value);
  here = us_world_save_cut (world);
  us_world_plan_all (world, TRUE, &move);
  us_world_move (world, &move);
  status = us_outcome_get (world, value);
  us_world_restore_cut (world, here, NULL, NULL);
  return status;
}

void
us_outcome_add_globals (UsSession *session, UsRequest *request)
{
  g_auto (UsTerm) globals =
      us_world_get_language (session->world)->shared_variables->read_globals (session->world);
  JsonObject *variables = json_object_new ();
  UsMapIter iter = { globals };

  for (const UsPair *global; (global = us_map_iter_next (&iter)) != NULL;)
    us_request_set_value (request, variables, us_atom_name (global->key), global->value);
  json_object_set_object_member (request->reply, "variables", variables);
}

/* @value: of the outcome, or US_NONE */
static char *
describe_value (UsWorld *world, const char *status, UsTerm value, gsize limit)
{
  char *text = g_str_equal (status, "crashed") ? us_world_describe_entry_error (world) : NULL;

  return text != NULL || value == US_NONE ? text : us_term_describe (value, limit);
}

static char *
phrase_status (UsWorld *world, const char *status, UsTerm value)
{
  g_autofree char *text = describe_value (world, status, value, US_MESSAGE_LIMIT);

  if (g_str_equal (status, "returned"))
    return g_strdup_printf (_ ("returned %s"), text);
  if (g_str_equal (status, "crashed"))
    return g_strdup_printf (_ ("crashed with %s"), text);
  if (g_str_equal (status, "halted"))
    return g_strdup_printf (_ ("halted with status %s"), text);
  return g_strdup (g_str_equal (status, "blocked") ? _ ("blocked") : _ ("not finished"));
}

void
us_outcome_add_final (UsWorld *world, JsonObject *object)
{
  g_auto (UsTerm) value = US_NONE;
  const char *status = us_outcome_get_final (world, &value);

  json_object_set_string_member (object, "status", status);
  if (value != US_NONE)
    {
      GString *exact = g_string_new (NULL);

      us_term_print (exact, value, US_PRINT_EXACT, MAX_TOLD_VALUE);
      us_json_take (object, "value", g_string_free (exact, FALSE));
    }
  us_json_take (object, "outcome", phrase_status (world, status, value));
}

void
us_outcome_add (UsSession *session, UsRequest *request, gboolean cut_short)
{
  g_auto (UsTerm) value = US_NONE;
  const char *status = us_outcome_get (session->world, &value);

  json_object_set_string_member (request->reply, "status",
                                 value == US_NONE && cut_short ? "limit" : status);
  if (value != US_NONE)
    us_request_set_value (request, request->reply, "value", value);
  if (us_world_get_language (session->world)->shared_variables != NULL)
    us_outcome_add_globals (session, request);
}

void
us_outcome_add_totals (UsSession *session, UsRequest *request)
{
  JsonObject *totals = json_object_new ();
  guint n_processes = 0;
  gint64 n_steps = 0;

  for (guint32 i = 0; i < us_world_get_n_processes (session->world); i++)
    {
      const UsProcess *process = us_world_get_process (session->world, i);

      if (us_session_shows_process (session, process))
        {
          n_processes++;
          n_steps += (gint64)(process->track.step - process->track.first_step);
        }
    }
  json_object_set_int_member (totals, "processes", n_processes);
  json_object_set_int_member (totals, "events", us_trace_get_now (session));
  json_object_set_int_member (totals, "steps", n_steps);
  json_object_set_object_member (request->reply, "totals", totals);
}

static void
describe_wait (UsWorld *world, UsProcess *process, GString *out)
{
  guint32 n_waiting;
  UsFrame frame;
  g_autofree char *label = us_process_label (world, process);
  g_autofree char *function = NULL;
  g_autofree char *file = NULL;

  us_machine_find_own_frame (us_world_get_machine (world, process), &frame);
  function = us_function_describe (frame.site->function);
  file = g_filename_display_basename (frame.site->file);
  g_string_append (out, "  ");
  g_string_append_printf (out, _ ("%s waits in %s (%s:%u)\n"), label, function, file,
                          frame.site->span.start_line);
  us_world_list_mailbox (world, process, &n_waiting);
  for (guint32 i = 0; i < MIN (n_waiting, MAX_TOLD_MESSAGES); i++)
    {
      UsTerm message =
          us_event_get (world, us_world_list_mailbox (world, process, &n_waiting)[i])->value;
      g_autofree char *text = us_event_describe_message (
          world, us_world_list_mailbox (world, process, &n_waiting)[i], US_MESSAGE_LIMIT);
      g_autofree char *why =
          us_machine_explain_mismatch (us_world_get_machine (world, process), message);

      g_string_append (out, "    ");
      g_string_append_printf (out, _ ("it leaves %s: %s\n"), text, why);
    }
}

static void
describe_waits (UsSession *session, GString *out)
{
  guint n_blocked = 0;

  for (guint32 i = 0; i < us_world_get_n_processes (session->world); i++)
    {
      UsProcess *process = us_world_get_process (session->world, i);

      if (us_session_shows_process (session, process)
          && us_world_get_status (session->world, process) == US_PROCESS_BLOCKED
          && ++n_blocked <= MAX_TOLD_PROCESSES)
        describe_wait (session->world, process, out);
    }
  if (n_blocked > MAX_TOLD_PROCESSES)
    g_string_append_printf (out,
                            ngettext ("  and %u more process\n", "  and %u more processes\n",
                                      n_blocked - MAX_TOLD_PROCESSES),
                            n_blocked - MAX_TOLD_PROCESSES);
}

/* Only if there is more to say than where each waits. */
static void
describe_cause (UsWorld *world, GString *out)
{
  const UsWait *entry;
  g_auto (UsWaits) waits;

  us_waits_find (&waits, world);
  entry = us_waits_get (&waits, us_world_get_entry (world)->index);
  if (waits.cycles->len > 0 || waits.timeout != US_NO_EVENT
      || (entry != NULL && entry->others.length + entry->strays.length > 0))
    {
      g_autofree char *text = us_waits_describe (world, &waits);

      g_string_append_printf (out, "%s\n", text);
    }
}

/* The output lacks these reports, which the Console has. */
static void
describe_crashes (UsWorld *world, GString *out)
{
  guint n_told = 0;

  for (guint32 i = 0; i < us_world_get_n_processes (world) && n_told < MAX_TOLD_PROCESSES; i++)
    {
      UsProcess *process = us_world_get_process (world, i);
      UsEventId exit = us_process_get_exit (world, process);
      g_autofree char *report = exit != US_NO_EVENT && process != us_world_get_entry (world)
                                    ? us_transcript_report (world, exit)
                                    : NULL;

      n_told += report != NULL;
      g_string_append (out, report != NULL ? report : "");
    }
}

static void
describe_stack (UsWorld *world, GString *out)
{
  UsEventId exit = us_process_get_exit (world, us_world_get_entry (world));

  US_FOR_EACH (entry, us_exit_get_stack (us_event_get (world, exit)))
    {
      g_autofree char *text = us_stack_entry_describe (entry);

      g_string_append_printf (out, "    %s\n", text);
    }
}

/* Returns: whether there are any. */
static gboolean
describe_failed_tests (UsWorld *world, GString *out)
{
  UsEventId first = us_world_find_failed_test (world);

  for (UsEventId id = first; id < us_world_get_history (world)->n_events; id++)
    if (us_event_is_done (us_event_get (world, id))
        && us_event_fails_test (us_event_get (world, id)))
      {
        g_autofree char *name = us_event_get_test_name (us_event_get (world, id));
        g_autofree char *reason = us_test_failure_summarize (us_event_get (world, id));
        g_autofree char *details = us_test_failure_detail (us_event_get (world, id), "    ");

        g_string_append_printf (out, _ ("%s failed: %s\n"), name, reason);
        g_string_append (out, details);
      }
  return first != US_NO_EVENT;
}

static char *
describe_status (UsSession *session, const char *status)
{
  g_auto (UsTerm) value = US_NONE;
  GString *out = g_string_new (NULL);
  g_autofree char *text = NULL;

  us_outcome_get (session->world, &value);
  text = describe_value (session->world, status, value, MAX_TOLD_VALUE);
  if (us_world_runs_tests (session->world) && describe_failed_tests (session->world, out))
    return g_string_free (out, FALSE);
  describe_crashes (session->world, out);
  if (g_str_equal (status, "returned"))
    g_string_append_printf (out, _ ("Returned %s\n"), text);
  else if (g_str_equal (status, "halted"))
    g_string_append_printf (out, _ ("Halted with status %s\n"), text);
  else if (g_str_equal (status, "crashed"))
    {
      g_string_append_printf (out, _ ("Crashed with %s\n"), text);
      describe_stack (session->world, out);
    }
  else if (g_str_equal (status, "blocked"))
    {
      gboolean goes_on = value == US_NONE
                         && us_world_find_failure (session->world, FALSE).verdict == US_VERDICT_OK;

      g_string_append (out, goes_on ? _ ("Blocked, while others keep running.\n")
                                    : _ ("Blocked: no process can move.\n"));
      describe_waits (session, out);
      if (us_world_get_language (session->world)->has_messages)
        describe_cause (session->world, out);
    }
  else
    g_string_append (out, _ ("Stopped before the end.\n"));
  return g_string_free (out, FALSE);
}

char *
us_outcome_describe (UsSession *session, UsRequest *request)
{
  return describe_status (session, json_object_get_string_member (request->reply, "status"));
}

char *
us_outcome_describe_failure (UsSession *session, const UsProcess *process, gboolean has_waits)
{
  g_auto (UsTerm) value = US_NONE;
  UsEventId crash = us_process_get_exit (session->world, process);
  const UsEvent *exit = crash != US_NO_EVENT ? us_event_get (session->world, crash) : NULL;
  g_autofree char *reason = NULL;
  g_autofree char *label = NULL;

  if (!has_waits && us_world_find_failed_test (session->world) != US_NO_EVENT)
    {
      GString *out = g_string_new (NULL);

      describe_failed_tests (session->world, out);
      return g_string_free (out, FALSE);
    }
  if (has_waits || exit == NULL || exit->track == us_world_get_entry (session->world)->index)
    return describe_status (session,
                            has_waits ? "blocked" : us_outcome_get (session->world, &value));
  reason = us_exit_describe_reason (exit);
  label = us_process_label (session->world, process);
  return g_strdup_printf (_ ("%s crashed with %s\n"), label, reason);
}
