/* Reducing the diagram and the lists to what led to an event, or to a failure. */
#include "us-dispatch.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-reduction.h"

#include <glib/gi18n-lib.h>

static gboolean
reply_with_text (UsSession *session, UsRequest *request)
{
  us_json_take (request->reply, "text", g_strdup (session->only_text));
  return TRUE;
}

static gboolean
only_event (UsSession *session, UsRequest *request, GError **error)
{
  UsEventId id = us_session_get_event (session, request, 0, error);
  const UsProcess *process;
  g_autofree char *who = NULL;
  g_autofree char *what = NULL;

  if (id == US_NO_EVENT)
    return FALSE;
  process = us_event_get_process (session->world, us_event_get (session->world, id));
  who = process != NULL ? us_process_label (session->world, process) : NULL;
  what = us_event_describe (session->world, id);
  us_session_set_only (
      session, us_causal_past_new (session->world, &(UsIds){ &id, 1 }, US_NO_EVENT, US_NO_EVENT),
      who != NULL ? g_strdup_printf (_ ("Only what led to “%s” in %s."), what, who)
                  : g_strdup_printf (_ ("Only what led to “%s”."), what));
  return reply_with_text (session, request);
}

static gboolean
only_failure (UsSession *session, UsRequest *request, GError **error)
{
  return us_session_reduce_to_failure (session)
             ? reply_with_text (session, request)
             : us_refuse (error, _ ("The run has no failure up to now."));
}

static gboolean
set_reducing (UsSession *session, UsRequest *request, GError **error)
{
  return us_request_get_switch (request, 0, &session->reduces_failures, error);
}

static gboolean
only_off (UsSession *session, UsRequest *request, GError **error)
{
  us_session_set_only (session, NULL, NULL);
  json_object_set_string_member (request->reply, "text", _ ("Showing all events"));
  return TRUE;
}

const UsCommand us_only_commands[] = {
  { "only", "ID", N_ ("Reduce the diagram and the lists to what led to an event"), only_event },
  { "only failure", "", N_ ("The same for the crash or deadlock, with the race that decides it"),
    only_failure },
  { "only off", "", N_ ("Show all events again"), only_off },
  { "set reduce-failures", "on|off", N_ ("Open a failure with only what led to it"), set_reducing,
    .flags = US_COMMAND_STANDALONE },
  { NULL },
};
