/* Listing the races of a run, and taking their other sides. */
#include "us-branches.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-race-json.h"
#include "us-race-text.h"
#include "us-saving.h"
#include "us-search-state.h"
#include "us-variant-text.h"

#include <glib/gi18n-lib.h>

static void
add_race (UsSession *session, UsLocator *locator, JsonObject *item, const UsRace *race)
{
  UsWorld *world = session->world;

  us_race_json_fill (world, item, race);
  us_json_set_event (item, "event", race->event);
  us_json_set_event (item, "other", race->other);
  json_object_set_boolean_member (item, "done",
                                  us_event_is_done (us_event_get (world, race->event)));
  us_event_json_set_place (world, locator, item, race->event);
  us_json_take (item, "command",
                race->kind == US_RACE_VARIANT
                    ? g_strdup_printf ("take race %u --variant=%u", race->event, race->variant)
                : race->other == US_NO_EVENT
                    ? g_strdup_printf ("take race %u", race->event)
                    : g_strdup_printf ("take race %u %u", race->event, race->other));
}

static char *
describe_instead (UsWorld *world, const UsRace *race)
{
  switch (race->kind)
    {
    case US_RACE_MESSAGE:
      return us_race_describe_rival (world, race->other);
    case US_RACE_ORDER:
      return us_race_describe_act (world, race->other);
    case US_RACE_TIMEOUT:
      return g_strdup (_ ("its timeout"));
    case US_RACE_VARIANT:
      return us_variant_describe (world, race->event, race->variant, US_VARIANT_NOUN);
    case US_RACE_FAULT:
      return g_strdup (_ ("no fault"));
    case US_RACE_KILL:
      return g_strdup (_ ("its next event"));
    default:
      return g_strdup (_ ("the timer’s firing"));
    }
}

/* Each side in few words, for a list. */
static void
add_sides (UsWorld *world, JsonObject *item, const UsRace *race)
{
  us_json_take (item, "happened", us_event_describe (world, race->event));
  us_json_take (item, "instead", describe_instead (world, race));
  us_json_take (item, "action", us_race_describe_taking (world, race));
}

static gboolean
list_each (UsSession *session, UsRequest *request, const UsRaces *races, GError **error)
{
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  UsPage page = us_request_add_page (request, "races", us_races_count (races));
  guint64 wanted = US_NO_EVENT;
  guint found;

  if (!us_request_get_number_option (request, "find", &wanted, error))
    return FALSE;
  found = us_races_find_event (races, MIN (wanted, US_NO_EVENT));
  if (found < us_races_count (races) && us_races_get (races, found)->event == wanted)
    json_object_set_int_member (request->reply, "found", found);
  for (guint i = page.first; i < page.end; i++)
    {
      JsonObject *item = us_json_append (page.items);

      add_race (session, locator, item, us_races_get (races, i));
      add_sides (session->world, item, us_races_get (races, i));
    }
  return TRUE;
}

static gboolean
is_of_receive (UsWorld *world, const UsRace *race)
{
  return us_event_get (world, race->event)->kind == US_KIND_RECEIVE
         && (race->kind == US_RACE_MESSAGE || race->kind == US_RACE_TIMEOUT);
}

static void
add_receive (UsWorld *world, UsLocator *locator, JsonObject *item, const UsRaces *races,
             guint first)
{
  UsEventId id = us_races_get (races, first)->event;
  JsonArray *rivals = json_array_new ();
  gboolean may_time_out = FALSE;

  for (guint i = first; i < us_races_count (races) && us_races_get (races, i)->event == id; i++)
    if (us_races_get (races, i)->kind == US_RACE_MESSAGE)
      json_array_add_int_element (rivals,
                                  us_event_get (world, us_races_get (races, i)->other)->number);
    else
      may_time_out |= us_races_get (races, i)->kind == US_RACE_TIMEOUT;
  us_json_set_process (item, "process", us_event_get_process (world, us_event_get (world, id)));
  json_object_set_int_member (item, "message", us_event_get (world, id)->number);
  json_object_set_array_member (item, "rivals", rivals);
  json_object_set_boolean_member (item, "timeout", may_time_out);
  us_json_set_event (item, "event", id);
  us_event_json_set_place (world, locator, item, id);
  us_json_take (item, "text", us_event_describe (world, id));
}

static void
list_by_receive (UsSession *session, UsRequest *request, const UsRaces *races)
{
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  g_auto (UsIds) receives = { 0 };
  g_auto (UsIds) others = { 0 };
  UsEventId latest = US_NO_EVENT;
  UsPage page;

  for (guint i = 0; i < us_races_count (races); i++)
    if (!is_of_receive (session->world, us_races_get (races, i)))
      us_ids_append (&others, i);
    else if (us_races_get (races, i)->event != latest)
      {
        latest = us_races_get (races, i)->event;
        us_ids_append (&receives, i);
      }

  page = us_request_add_page (request, "races", receives.length);
  for (guint i = page.first; i < MIN (page.end, receives.length); i++)
    add_receive (session->world, locator, us_json_append (page.items), races, receives.items[i]);

  page.items = json_array_new ();
  json_object_set_array_member (request->reply, "others", page.items);
  for (guint i = request->from; i < others.length && i - request->from < request->count; i++)
    add_race (session, locator, us_json_append (page.items), us_races_get (races, others.items[i]));
}

static gboolean
show_races (UsSession *session, UsRequest *request, GError **error)
{
  const UsRaces *races = us_session_get_races (session, error);

  if (races == NULL)
    return FALSE;
  us_json_set_event (request->reply, "horizon", us_races_get_horizon (races));
  if (us_races_get_horizon (races) != US_NO_EVENT)
    us_json_take (request->reply, "notice",
                  g_strdup_printf (_ ("Races from event %u on were not looked for."),
                                   us_races_get_horizon (races)));
  else if (us_races_is_crowded (races))
    json_object_set_string_member (
        request->reply, "notice",
        _ ("Where very many senders race, only the nearest messages are listed."));
  if (us_request_get_option (request, "each") != NULL)
    return list_each (session, request, races, error);
  list_by_receive (session, request, races);
  return TRUE;
}

/* Without @other: the race that has none, or else the first. */
static gboolean
find_race (const UsRaces *races, UsEventId id, UsEventId other, guint *index, GError **error)
{
  guint first = us_races_find_event (races, id);
  guint end = us_races_find_event (races, id + 1);

  for (*index = first; *index < end; (*index)++)
    if (us_races_get (races, *index)->other == other)
      return TRUE;
  *index = first;
  if (other != US_NO_EVENT)
    return us_refuse (error, _ ("Event %u is not in a race with event %u."), id, other);
  return first < end || us_refuse (error, _ ("Event %u is not in a race."), id);
}

static gboolean
find_variant (const UsRaces *races, UsEventId id, guint64 variant, guint *index, GError **error)
{
  for (*index = us_races_find_event (races, id); *index < us_races_find_event (races, id + 1);
       (*index)++)
    if (us_races_get (races, *index)->kind == US_RACE_VARIANT
        && us_races_get (races, *index)->variant == variant)
      return TRUE;
  return us_refuse (error, _ ("Event %u has no such variant. “show races --each” lists them."), id);
}

static char *
describe_origin (UsSession *session, const UsRace *race)
{
  g_autofree char *text = us_race_describe (session->world, race);

  return g_strdup_printf (_ ("The other side of: %s"), text);
}

static gboolean
take_race (UsSession *session, UsRequest *request, GError **error)
{
  UsSearch search = us_session_get_search (session);
  UsEventId id = us_session_get_event (session, request, 0, error);
  UsEventId other = US_NO_EVENT;
  guint64 variant = G_MAXUINT64;
  g_autoptr (UsPlan) plan = NULL;
  g_autofree char *origin = NULL;
  const UsRaces *races;
  UsWorld *world;
  guint index;

  if (id == US_NO_EVENT
      || (us_request_get_word (request, 1) != NULL
          && (other = us_session_get_event (session, request, 1, error)) == US_NO_EVENT)
      || (races = us_session_get_races (session, error)) == NULL
      || !us_request_get_number_option (request, "variant", &variant, error)
      || !(variant != G_MAXUINT64 ? find_variant (races, id, variant, &index, error)
                                  : find_race (races, id, other, &index, error))
      || (plan = us_races_take (races, index, &search, error)) == NULL)
    return FALSE;
  search.delayed_delivery |= us_world_has_delayed_message (session->world);
  if ((world = us_plan_realize (plan, &search, error)) == NULL)
    return FALSE;
  origin = describe_origin (session, us_races_get (races, index));
  us_json_set_process (request->reply, "process",
                       us_event_get_process (session->world, us_event_get (session->world, id)));
  return us_branches_open (session, request, world, origin, error);
}

static gboolean
set_race_timeouts (UsSession *session, UsRequest *request, GError **error)
{
  us_search_state_forget_races (session->search_state);
  return us_parse_race_timeouts (us_request_get_word (request, 0),
                                 &session->search_state->race_timeouts, error);
}

static gboolean
set_delayed_delivery (UsSession *session, UsRequest *request, GError **error)
{
  us_search_state_forget_races (session->search_state);
  return us_request_get_switch (request, 0, &session->search_state->delayed_delivery, error);
}

const UsCommand us_race_commands[] = {
  { "show races", "[--each] [--find=ID]", N_ ("List where the run could have gone another way"),
    show_races },
  { "take race", "ID [OTHER] [--variant=N]",
    N_ ("Take the other side of a race, and run on in a new branch"), take_race },
  { "set race-timeouts", "MS|infinity", N_ ("Let a timeout up to this long beat a message"),
    set_race_timeouts },
  { "set delayed-delivery", "on|off", N_ ("Let messages of different senders overtake each other"),
    set_delayed_delivery },
  { NULL },
};
