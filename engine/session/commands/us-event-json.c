#include "us-event-json.h"

#include "us-crash.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-saved-json.h"
#include "us-state-json.h"
#include "us-test-report.h"

/* Steps that may be run again to find the user's lines: for a screen, and otherwise. */
#define PAGE_BUDGET 600000
#define FULL_BUDGET 50000000

void
us_json_set_process (JsonObject *object, const char *name, const UsProcess *process)
{
  if (process != NULL)
    json_object_set_int_member (object, name, process->number);
}

void
us_json_set_event (JsonObject *object, const char *name, UsEventId id)
{
  if (id != US_NO_EVENT)
    json_object_set_int_member (object, name, id);
}

void
us_json_set_site (JsonObject *object, const UsSite *site)
{
  if (site != NULL && us_site_has_source (site))
    us_json_set_place (object, site->file, site->span.start_line);
}

void
us_json_set_status (JsonObject *object, UsProcessStatus status)
{
  static const char *const names[] = {
    [US_PROCESS_UNBORN] = "unborn",
    [US_PROCESS_READY] = "ready",
    [US_PROCESS_BLOCKED] = "blocked",
    [US_PROCESS_EXITED] = "exited",
  };

  json_object_set_string_member (object, "status", names[status]);
}

void
us_json_set_end (JsonObject *object, UsSession *session, const UsProcess *process)
{
  UsWorld *world = session->world;
  UsEventId exit = us_process_get_exit (world, process);

  if (exit == US_NO_EVENT)
    return;
  json_object_set_boolean_member (object, "crashed",
                                  us_event_is_crash (us_event_get (world, exit)));
  us_json_take (object, "reason",
                us_exit_print_reason (us_event_get (world, exit), session->labels));
}

UsLocator *
us_event_json_create_locator (UsSession *session, UsRequest *request)
{
  guint64 budget = us_request_is_paged (request) ? PAGE_BUDGET : FULL_BUDGET;

  return us_locator_new (session->world, budget);
}

static void
add_parties (UsWorld *world, JsonObject *object, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);

  if (us_event_has_message (event))
    json_object_set_int_member (object, "message", event->number);
  us_json_set_process (object, event->kind == US_KIND_SPAWN ? "child" : "to",
                       us_event_get_target (world, event));
  if (event->flags & US_EVENT_TAKES)
    us_json_set_process (object, "from", us_world_get_sender (world, event->peer));
  us_json_set_atom (object, "name", us_event_get_name (world, id));
  if (event->kind == US_KIND_EXIT)
    json_object_set_boolean_member (object, "crashed", us_event_is_crash (event));
}

void
us_event_json_set_place (UsWorld *world, UsLocator *locator, JsonObject *object, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);
  UsCrashSite fault;

  if ((event->kind == US_KIND_EXIT || us_event_fails_test (event))
      && us_exit_find_fault (world, event, &fault))
    us_json_set_place (object, fault.module->path, fault.line);
  else
    us_json_set_site (object, us_locator_find (locator, id));
}

void
us_event_json_fill (UsSession *session, UsRequest *request, UsLocator *locator, JsonObject *object,
                    UsEventId id)
{
  UsWorld *world = session->world;
  const UsEvent *event = us_event_get (world, id);
  const UsCausalPast *only = us_session_get_only (session);

  g_assert (!us_event_is_dropped (event));
  json_object_set_int_member (object, "id", id);
  us_json_set_process (object, "process", us_event_get_process (world, event));
  if (event->track != US_NO_TRACK)
    json_object_set_int_member (object, "index", event->position);
  json_object_set_string_member (object, "kind", us_event_kind_name (event->kind));
  add_parties (world, object, id);
  if (event->value != US_NONE)
    us_request_set_value (request, object, "value", event->value);
  us_json_take (object, "text", us_event_describe (world, id));
  us_json_take (object, "action", us_event_name_action (world, id));
  json_object_set_boolean_member (object, "done", us_event_is_done (event));
  if (only != NULL && (id == only->deciding || id == only->rival))
    json_object_set_boolean_member (object, "decides", TRUE);
  us_json_set_event (object, "partner", us_event_get_partner (world, id));
  if (us_event_get_term (event) != US_NONE)
    us_json_take (object, "term", g_strdup_printf ("event:%u", id));
  us_event_json_set_place (world, locator, object, id);
  if (us_session_hides_file (session, us_saved_get_string (object, "file")))
    {
      json_object_remove_member (object, "file");
      json_object_remove_member (object, "line");
    }
}

void
us_event_json_append (UsSession *session, UsRequest *request, JsonArray *items,
                      const UsEventId *ids, guint n_ids)
{
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);

  for (guint i = 0; i < n_ids; i++)
    us_event_json_fill (session, request, locator, us_json_append (items), ids[i]);
}
