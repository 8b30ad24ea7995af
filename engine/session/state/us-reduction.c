#include "us-reduction.h"

#include "us-branches.h"
#include "us-crash.h"
#include "us-events.h"
#include "us-failure.h"
#include "us-labels.h"
#include "us-race-text.h"
#include "us-search-state.h"
#include "us-why.h"

#include <glib/gi18n-lib.h>

/* For finding the race that decides a failure. `why` takes longer, and says more. */
#define DECIDING_TIME (2 * G_TIME_SPAN_SECOND)

/* Explore may have opened a crash that is no failure by itself, or a later one than the first. */
static UsFailure
find_failure (UsSession *session)
{
  const UsSearchState *state = session->search_state;
  UsProcess *found =
      state->found_branch == session->branches->current->id && state->found_process != US_NO_TRACK
          ? us_world_find_process (session->world, state->found_process)
          : NULL;
  UsEventId exit = found != NULL ? us_process_get_exit (session->world, found) : US_NO_EVENT;
  UsFailure failure = { US_VERDICT_CRASH, found, exit };

  if (exit == US_NO_EVENT)
    failure = us_world_find_failure (session->world, FALSE);
  if (failure.process == NULL && state->found_branch == session->branches->current->id)
    failure = us_world_find_failure (session->world, TRUE);
  return failure;
}

/* Returns: (nullable): the first reversal of the best answer, if that is of this run. */
static const UsReversal *
find_deciding (UsSession *session, const UsFailure *failure, UsExplanation *explanation)
{
  UsSearch search = us_session_get_search (session);
  gboolean is_exit = failure->event != US_NO_EVENT
                     && us_event_get (session->world, failure->event)->kind == US_KIND_EXIT;
  const GArray *reversals;

  /* A run that cannot be made again, as a recording, still has its causes. */
  if (!us_explain (explanation, session->world,
                   is_exit && failure->process != us_world_get_entry (session->world)
                       ? failure->event
                       : US_NO_EVENT,
                   &search, DECIDING_TIME, NULL)
      || explanation->reasons->len == 0)
    return NULL;
  reversals = g_array_index (explanation->reasons, UsReason, 0).reversals;
  return reversals->len > 0 && g_array_index (reversals, UsReversal, 0).asked != US_NO_EVENT
             ? &g_array_index (reversals, UsReversal, 0)
             : NULL;
}

static char *
describe_failure (UsWorld *world, const UsFailure *failure, const UsReversal *deciding)
{
  g_autofree char *who = us_process_label (world, failure->process);
  g_autofree char *what = failure->event == US_NO_EVENT
                              ? g_strdup (_ ("Only what led to the deadlock."))
                              : g_strdup_printf (_ ("Only what led to the end of %s."), who);
  g_autofree char *race =
      deciding != NULL ? us_race_explain (deciding->world, &deciding->race) : NULL;

  /* Translators: a sentence, and then a clause such as "desk took {sell} before…". */
  return race != NULL ? g_strdup_printf (_ ("%s The deciding race: %s."), what, race)
                      : g_steal_pointer (&what);
}

gboolean
us_session_reduce_to_failure (UsSession *session)
{
  UsWorld *world = session->world;
  UsFailure failure = find_failure (session);
  g_auto (UsExplanation) explanation = { 0 };
  g_auto (UsIds) targets = { 0 };
  const UsReversal *deciding;

  if (failure.process == NULL)
    return FALSE;
  if (failure.event != US_NO_EVENT)
    us_ids_append (&targets, failure.event);
  else
    us_world_list_waiting_events (world, failure.process, &targets);
  deciding = find_deciding (session, &failure, &explanation);
  us_session_set_only (session,
                       us_causal_past_new (world, &targets,
                                           deciding != NULL ? deciding->asked : US_NO_EVENT,
                                           deciding == NULL           ? US_NO_EVENT
                                           : deciding->world == world ? deciding->race.other
                                                                      : deciding->asked_other),
                       describe_failure (world, &failure, deciding));
  return TRUE;
}

void
us_session_reduce_opened_failure (UsSession *session, UsRequest *request)
{
  gboolean is_saved_run = g_str_equal (request->name, "open") && session->program->saved_as != NULL
                          && session->lesson_state == NULL;

  if (session->reduces_failures
      && (is_saved_run || json_object_has_member (request->reply, "switched"))
      && us_session_reduce_to_failure (session))
    us_json_take (request->reply, "only", g_strdup (session->only_text));
}
