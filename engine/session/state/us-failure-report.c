#include "us-failure-report.h"

#include "us-crash.h"
#include "us-events.h"
#include "us-fault-text.h"
#include "us-frames.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-race-text.h"
#include "us-reply.h"
#include "us-saving.h"

#include <glib/gi18n-lib.h>

#define MAX_TOLD_DEVIATIONS 5

const char *
us_verdict_get_name (UsVerdict verdict)
{
  static const char *const names[] = {
    [US_VERDICT_OK] = "ok",
    [US_VERDICT_CRASH] = "crash",
    [US_VERDICT_DEADLOCK] = "deadlock",
    [US_VERDICT_UNKNOWN] = "unknown",
  };

  return names[verdict];
}

static char *
describe_reason (const UsExample *example)
{
  const UsFailure *failure = &example->failure;
  g_autofree char *text = NULL;
  UsFrame frame;

  if (failure->event == US_NO_EVENT)
    {
      us_machine_find_own_frame (us_world_get_machine (example->world, failure->process), &frame);
      text = us_function_describe (frame.site->function);
      return g_strdup_printf (_ ("blocked in %s"), text);
    }
  if (us_event_get (example->world, failure->event)->kind != US_KIND_HALT)
    return us_exit_describe_reason (us_event_get (example->world, failure->event));
  text = us_term_describe (us_world_get_halt (example->world), US_MESSAGE_LIMIT);
  return g_strdup_printf ("halt(%s)", text);
}

/* Returns: the heal of the fault at @place among @injected, or US_NO_EVENT. */
static UsEventId
find_heal (UsWorld *world, const UsIds *injected, guint32 place)
{
  UsTerm fault = us_event_get (world, injected->items[place])->value;

  for (guint32 i = place + 1;
       us_fault_get_kind (fault) == US_FAULT_PARTITION && i < injected->length; i++)
    {
      UsTerm later = us_event_get (world, injected->items[i])->value;

      if (us_fault_get_kind (later) == US_FAULT_HEAL
          && us_tuple_get (later, 1) == us_tuple_get (fault, 1)
          && us_tuple_get (later, 2) == us_tuple_get (fault, 2))
        return injected->items[i];
    }
  return US_NO_EVENT;
}

/* @needs: gets a sentence for each */
static JsonArray *
list_faults (UsWorld *world, GString *needs)
{
  JsonArray *list = json_array_new ();
  g_auto (UsIds) injected = { 0 };

  us_world_list_injected (world, &injected);
  for (guint32 i = 0; i < injected.length; i++)
    {
      UsTerm fault = us_event_get (world, injected.items[i])->value;
      UsEventId heal = find_heal (world, &injected, i);
      g_autofree char *text = us_fault_describe (world, fault);
      JsonObject *item;

      if (us_fault_get_kind (fault) == US_FAULT_HEAL)
        continue;
      item = us_json_append (list);
      json_object_set_string_member (item, "kind", us_fault_kind_name (us_fault_get_kind (fault)));
      json_object_set_string_member (item, "text", text);
      json_object_set_int_member (item, "event", injected.items[i]);
      if (heal != US_NO_EVENT)
        json_object_set_int_member (item, "healed", heal);
      g_string_append (needs, needs->len > 0 ? " " : "");
      /* Translators: %s is a fault, such as “a crash of the node a@host”. */
      g_string_append_printf (
          needs, heal != US_NO_EVENT ? _ ("It takes %s, which heals.") : _ ("It takes %s."), text);
    }
  return list;
}

static void
add_deviations (const UsExample *example, GString *out)
{
  for (guint i = 0; i < MIN (example->deviations->len, MAX_TOLD_DEVIATIONS); i++)
    {
      const UsDeviation *deviation = &g_array_index (example->deviations, UsDeviation, i);
      g_autofree char *text = us_deviation_describe (example->world, deviation);

      g_string_append_printf (out, "%s%s", out->len > 0 ? " " : "", text);
    }
  g_string_append (out, example->deviations->len > MAX_TOLD_DEVIATIONS ? " …" : "");
}

static JsonArray *
list_stalls (const UsExample *example)
{
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < example->stalls->len; i++)
    {
      const UsStall *stall = &g_array_index (example->stalls, UsStall, i);
      JsonObject *item = us_json_append (list);

      json_object_set_int_member (item, "process", stall->process->number);
      json_object_set_int_member (item, "milliseconds", stall->ms);
    }
  return list;
}

JsonObject *
us_failure_report_new (UsExploration *exploration, guint index, const UsSearch *search,
                       GError **error)
{
  const UsFailureKind *kind = &g_array_index (exploration->kinds, UsFailureKind, index);
  g_auto (UsExample) example = { 0 };
  g_autoptr (GString) needs = g_string_new (NULL);
  JsonObject *self;
  JsonObject *run;
  const char *file;
  guint32 line;

  if (!us_exploration_make_example (exploration, index, search, &example, error)
      || (run = us_saving_capture_world (example.world, error)) == NULL)
    return NULL;
  self = json_object_new ();
  json_object_set_string_member (self, "verdict", us_verdict_get_name (kind->verdict));
  us_json_take (self, "reason", describe_reason (&example));
  json_object_set_int_member (self, "process", example.failure.process->number);
  line = us_failure_get_place (&example.failure, example.world, &file);
  if (line > 0)
    us_json_set_place (self, file, line);
  json_object_set_int_member (self, "count", (gint64)kind->n_runs);
  json_object_set_array_member (self, "faults", list_faults (example.world, needs));
  if (kind->verdict != US_VERDICT_OK)
    {
      /* A run may also differ from the plain one in how far a process had got when it was seen. */
      json_object_set_int_member (
          self, "deviations",
          example.is_plain ? 0 : MAX (example.deviations->len, needs->len == 0));
      add_deviations (&example, needs);
      json_object_set_string_member (self, "needs", needs->str);
    }
  json_object_set_array_member (self, "stalls", list_stalls (&example));
  us_json_take (self, "key", g_strdup_printf ("%" G_GINT64_MODIFIER "x", kind->key));
  json_object_set_object_member (self, "run", run);
  return self;
}
