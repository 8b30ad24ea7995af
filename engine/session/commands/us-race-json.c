#include "us-race-json.h"

#include "us-event-json.h"
#include "us-events.h"
#include "us-race-text.h"
#include "us-variant-text.h"

void
us_race_json_fill (UsWorld *world, JsonObject *object, const UsRace *race)
{
  static const char *const kinds[] = {
    [US_RACE_MESSAGE] = "message", [US_RACE_TIMEOUT] = "timeout", [US_RACE_ORDER] = "order",
    [US_RACE_KILL] = "kill",       [US_RACE_TIMER] = "timer",     [US_RACE_FAULT] = "fault",
  };
  const UsEvent *event = us_event_get (world, race->event);

  json_object_set_string_member (object, "kind",
                                 race->kind == US_RACE_VARIANT
                                     ? us_variant_name_kind (world, race->event)
                                     : kinds[race->kind]);
  if (race->kind == US_RACE_VARIANT)
    json_object_set_int_member (object, "variant", race->variant);
  us_json_set_process (object, "process", us_event_get_process (world, event));
  if (event->kind == US_KIND_RECEIVE)
    json_object_set_int_member (object, "message", event->number);
  if (race->kind == US_RACE_MESSAGE)
    {
      json_object_set_int_member (object, "rival", us_event_get (world, race->other)->number);
      us_json_set_process (object, "rival_process", us_world_get_sender (world, race->other));
    }
  else if (race->kind == US_RACE_ORDER)
    us_json_set_process (object, "rival_process",
                         us_event_get_process (world, us_event_get (world, race->other)));
  us_json_take (object, "text", us_race_describe (world, race));
}
