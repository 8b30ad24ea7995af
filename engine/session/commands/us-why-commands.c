/* Asking why a run had its outcome, and opening the runs that have another. */
#include "us-bits.h"
#include "us-branches.h"
#include "us-crash.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-events.h"
#include "us-failure.h"
#include "us-findings.h"
#include "us-labels.h"
#include "us-outcome.h"
#include "us-output.h"
#include "us-phrase.h"
#include "us-race-json.h"
#include "us-race-text.h"
#include "us-saved-json.h"
#include "us-saving.h"
#include "us-search-state.h"
#include "us-test-report.h"
#include "us-why.h"

#include <glib/gi18n-lib.h>

#define DEFAULT_TIME (10 * G_TIME_SPAN_SECOND)

typedef struct
{
  UsSession *session;
  UsRequest *request;
  UsEventId event; /* US_NO_EVENT for the entry's outcome */
  char *fact;      /* "The result is true" */
  gboolean is_result;
} Question;

static void
question_clear (Question *self)
{
  g_free (self->fact);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Question, question_clear)

static char *
state_output (const char *process, UsTerm bytes)
{
  g_autofree char *start = g_utf8_make_valid (
      (const char *)us_binary_data (bytes), (gssize)MIN (us_binary_size (bytes), US_MESSAGE_LIMIT));

  return g_strdup_printf (_ ("%s prints “%s”"), process,
                          g_strdelimit (g_strstrip (start), "\r\n", ' '));
}

static char *
state_event (UsWorld *world, const UsEvent *event)
{
  g_autofree char *process = us_process_label (world, us_event_get_process (world, event));
  g_autofree char *reason = NULL;

  if (event->kind == US_KIND_OUTPUT)
    return state_output (process, us_output_get_text (event->detail));
  if (us_event_fails_test (event))
    return us_failed_test_describe (event);
  if (us_tuple_get (event->detail, 0) == US_ATOM ("return"))
    {
      reason = us_phrase_term (us_tuple_get (event->detail, 1), US_MESSAGE_LIMIT);
      return g_strdup_printf (_ ("%s returns %s"), process, reason);
    }
  reason = us_exit_describe_reason (event);
  return g_strdup_printf (us_event_is_crash (event) ? _ ("%s crashes with %s")
                                                    : _ ("%s exits with %s"),
                          process, reason);
}

static gboolean
ask_about_event (Question *self, GError **error)
{
  UsWorld *world = self->session->world;
  const UsEvent *event;

  if ((self->event = us_session_get_event (self->session, self->request, 0, error)) == US_NO_EVENT)
    return FALSE;
  event = us_event_get (world, self->event);
  if (event->kind != US_KIND_OUTPUT && event->kind != US_KIND_EXIT && !us_event_fails_test (event))
    return us_refuse (error, _ ("Event %u is neither output nor an exit."), self->event);
  self->fact = state_event (world, event);
  return TRUE;
}

/* Returns: the exit of the process but the entry that Explore found to crash in this run, if any.
 */
static UsEventId
find_explored_crash (UsSession *session)
{
  const UsSearchState *state = session->search_state;
  const UsProcess *process = NULL;
  UsEventId last;

  if (state->found_branch == session->branches->current->id && state->found_process != US_NO_TRACK)
    process = us_world_find_process (session->world, state->found_process);
  if (process == NULL || process == us_world_get_entry (session->world)
      || process->track.events.length == 0)
    return US_NO_EVENT;
  last = process->track.events.items[process->track.events.length - 1];
  return us_event_is_crash (us_event_get (session->world, last)) ? last : US_NO_EVENT;
}

/* Returns: the crash of another process that fails the run, if the entry does not fail itself. */
static UsEventId
find_other_failure (UsWorld *world, const char *status)
{
  UsFailure failure = us_world_find_failure (world, FALSE);

  return failure.verdict == US_VERDICT_CRASH && !g_str_equal (status, "crashed")
                 && !g_str_equal (status, "blocked") && !g_str_equal (status, "halted")
             ? failure.event
             : US_NO_EVENT;
}

/* @value: of the outcome of @world, or US_NONE */
static char *
describe_value (UsWorld *world, UsTerm value)
{
  if (value == US_NONE)
    return NULL;
  return us_world_describe_entry_error (world) ?: us_phrase_term (value, US_MESSAGE_LIMIT);
}

/* It is in the future once the user has rolled back to it. */
static UsEventId
find_failed_test (UsWorld *world)
{
  for (UsEventId id = 0; id < us_world_get_history (world)->n_events; id++)
    if (!us_event_is_dropped (us_event_get (world, id))
        && us_event_fails_test (us_event_get (world, id)))
      return id;
  return US_NO_EVENT;
}

static gboolean
ask_about_entry (Question *self, GError **error)
{
  UsWorld *world = self->session->world;
  g_autofree char *entry = us_process_label (world, us_world_get_entry (world));
  g_auto (UsTerm) value = US_NONE;
  const char *status = us_outcome_get_final (world, &value);
  g_autofree char *text = describe_value (world, value);

  self->event = find_failed_test (world);
  if (self->event == US_NO_EVENT)
    self->event = find_explored_crash (self->session);
  if (self->event == US_NO_EVENT)
    self->event = find_other_failure (world, status);
  if (self->event != US_NO_EVENT)
    {
      self->fact = state_event (world, us_event_get (world, self->event));
      return TRUE;
    }
  self->is_result = g_str_equal (status, "returned");
  if (self->is_result)
    self->fact = g_strdup_printf (_ ("The result is %s"), text);
  else if (g_str_equal (status, "crashed"))
    self->fact = g_strdup_printf (_ ("%s crashes with %s"), entry, text);
  else if (g_str_equal (status, "blocked"))
    self->fact = g_strdup_printf (_ ("%s waits for ever"), entry);
  else if (g_str_equal (status, "halted"))
    self->fact = g_strdup_printf (_ ("The program halts with %s"), text);
  else
    return us_refuse (error, _ ("The run has no outcome yet. Continue to its end first."));
  return TRUE;
}

/* Returns: (transfer full): the end of the sentence: "it is false". */
static char *
state_other_outcome (const Question *self, UsWorld *other)
{
  g_auto (UsTerm) value = US_NONE;
  const char *status = us_outcome_get_final (other, &value);
  g_autofree char *text = describe_value (other, value);

  if (self->event != US_NO_EVENT
      && us_event_fails_test (us_event_get (self->session->world, self->event)))
    return g_strdup (us_world_find_failed_test (other) == US_NO_EVENT ? _ ("it passes")
                                                                      : _ ("that does not happen"));
  if (self->event != US_NO_EVENT)
    return g_str_equal (status, "returned")
               ? g_strdup_printf (_ ("that does not happen, and the result is %s"), text)
               : g_strdup (_ ("that does not happen"));
  if (g_str_equal (status, "returned"))
    return g_strdup_printf (self->is_result ? _ ("it is %s") : _ ("the result is %s"), text);
  if (g_str_equal (status, "crashed") && us_tuple_get (value, 1) == US_ATOM ("normal"))
    return g_strdup (_ ("the call exits normally"));
  if (g_str_equal (status, "crashed"))
    return g_strdup_printf (_ ("the call crashes with %s"), text);
  if (g_str_equal (status, "halted"))
    return g_strdup_printf (_ ("the program halts with %s"), text);
  return g_strdup (_ ("the call never returns"));
}

static char *
state_choices (const GArray *reversals)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < reversals->len; i++)
    {
      const UsReversal *reversal = &g_array_index (reversals, UsReversal, i);
      g_autofree char *text = us_race_explain (reversal->world, &reversal->race);

      /* Translators: between two clauses such as "fork 1 took drop before…". */
      g_string_append (out, i > 0 ? _ (", and even the other way round ") : "");
      g_string_append (out, text);
    }
  return g_string_free (out, FALSE);
}

static char *
state_reason (const Question *self, const UsReason *reason)
{
  const UsReversal *first = (const UsReversal *)reason->reversals->data;
  g_autofree char *choices = state_choices (reason->reversals);
  g_autofree char *outcome = state_other_outcome (self, reason->world);
  g_autofree char *condition = NULL;

  if (reason->reversals->len == 0)
    return g_strdup_printf (_ ("%s because of the schedule, though no few choices were found that "
                               "decide it; in another run %s."),
                            self->fact, outcome);
  if (reason->reversals->len == 1)
    condition = us_race_describe_other (first->world, &first->race);
  else
    condition = g_strdup (_ ("with all of these changed"));
  /* Translators: "The result is true because shop took…; with the other it is false." */
  return g_strdup_printf (_ ("%s because %s; %s %s."), self->fact, choices, condition, outcome);
}

static void
add_choices (const Question *self, JsonObject *cause, const GArray *reversals)
{
  const UsReversal *all = (const UsReversal *)reversals->data;
  g_autoptr (UsLocator) locator = us_event_json_create_locator (self->session, self->request);
  const UsSite *site;
  JsonArray *further;

  if (reversals->len == 0)
    return;
  us_race_json_fill (all[0].world, cause, &all[0].race);
  us_json_set_event (cause, "event", all[0].asked);
  site = us_race_find_site (all[0].world, &all[0].race);
  if (site != NULL)
    us_json_set_site (cause, site);
  else if (all[0].asked != US_NO_EVENT)
    us_event_json_set_place (self->session->world, locator, cause, all[0].asked);
  if (reversals->len == 1)
    return;
  further = json_array_new ();
  for (guint i = 1; i < reversals->len; i++)
    us_race_json_fill (all[i].world, us_json_append (further), &all[i].race);
  json_object_set_array_member (cause, "together_with", further);
}

static gboolean
add_cause (const Question *self, JsonObject *cause, const UsReason *reason, GError **error)
{
  GPtrArray *answers = self->session->search_state->answers;
  JsonObject *run = us_saving_capture_world (reason->world, error);
  g_autofree char *choices = state_choices (reason->reversals);

  if (run == NULL)
    return FALSE;
  us_json_take (run, "origin",
                *choices != '\0' ? g_strdup_printf (_ ("The other side of: %s"), choices)
                                 : g_strdup (_ ("Another outcome")));
  g_ptr_array_add (answers, run);
  add_choices (self, cause, reason->reversals);
  us_outcome_add_final (reason->world, cause);
  us_json_take (cause, "text", state_reason (self, reason));
  us_json_take (cause, "command", g_strdup_printf ("why open %u", answers->len));
  return TRUE;
}

static gboolean
is_fault (const UsReason *reason)
{
  return reason->reversals->len == 1
         && g_array_index (reason->reversals, UsReversal, 0).race.kind == US_RACE_FAULT;
}

static char *
conclude (const Question *self, const UsExplanation *explanation)
{
  guint n_reasons = explanation->reasons->len;
  g_autofree char *gaps = us_gaps_describe (explanation->gaps);

  if (n_reasons > 1)
    return g_strdup_printf (
        ngettext ("%s. %u choice decides that.", "%s. Each of %u choices decides that.", n_reasons),
        self->fact, n_reasons);
  if (n_reasons == 1 && is_fault (&g_array_index (explanation->reasons, UsReason, 0)))
    return g_strdup_printf (_ ("%s. That depends on a fault."), self->fact);
  if (n_reasons == 1)
    return g_strdup_printf (_ ("%s. That depends on the schedule."), self->fact);
  if (explanation->gaps == 0)
    return g_strdup_printf (_ ("%s in every schedule. If that is wrong, the fault is in the code, "
                               "not in the order of events."),
                            self->fact);
  return g_strdup_printf (_ ("%s in every schedule that was tried, but not all were: %s."),
                          self->fact, gaps);
}

static gboolean
why (UsSession *session, UsRequest *request, GError **error)
{
  UsSearch search = us_session_get_search (session);
  g_auto (Question) question = { session, request };
  g_auto (UsExplanation) explanation = { 0 };
  gint64 time = DEFAULT_TIME;
  JsonArray *causes;

  if (!us_parse_seconds (us_request_get_option (request, "time"), &time, error)
      || !(us_request_get_word (request, 0) != NULL ? ask_about_event (&question, error)
                                                    : ask_about_entry (&question, error))
      || !us_explain (&explanation, session->world, question.event, &search, time, error))
    return FALSE;

  causes = json_array_new ();
  json_object_set_array_member (request->reply, "causes", causes);
  g_ptr_array_set_size (session->search_state->answers, 0);
  for (guint i = 0; i < explanation.reasons->len; i++)
    if (!add_cause (&question, us_json_append (causes),
                    &g_array_index (explanation.reasons, UsReason, i), error))
      return FALSE;
  json_object_set_boolean_member (request->reply, "complete", explanation.gaps == 0);
  json_object_set_int_member (request->reply, "branch", session->branches->current->id);
  us_json_take (request->reply, "text", conclude (&question, &explanation));
  return TRUE;
}

static gboolean
open_answer (UsSession *session, UsRequest *request, GError **error)
{
  const GPtrArray *answers = session->search_state->answers;
  guint64 number = 0;
  JsonObject *run;
  UsWorld *world;

  if (!us_request_get_number (request, 0, &number, error))
    return FALSE;
  if (number < 1 || number > answers->len)
    return us_refuse (error, _ ("The latest “why” has no answer %s."),
                      us_request_get_word (request, 0));
  run = answers->pdata[number - 1];
  return (world = us_saving_realize_run (session, request, run, &session->progress, error)) != NULL
         && us_branches_open (session, request, world, us_saved_get_string (run, "origin"), error);
}

const UsCommand us_why_commands[] = {
  { "why", "[ID] [--time=SECONDS]",
    N_ ("Name the races that decide the outcome, or an output or an exit"), why },
  { "why open", "N", N_ ("Open the other run of an answer, as a branch"), open_answer },
  { NULL },
};
