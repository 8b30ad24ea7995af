#include "us-failure-report.h"

#include "us-crash.h"
#include "us-events.h"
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

static char *
describe_needs (const UsExample *example)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < MIN (example->deviations->len, MAX_TOLD_DEVIATIONS); i++)
    {
      const UsDeviation *deviation = &g_array_index (example->deviations, UsDeviation, i);
      g_autofree char *text =
          us_deviation_describe (example->world, deviation->event, deviation->overtaken);

      g_string_append_printf (out, "%s%s", i > 0 ? " " : "", text);
    }
  g_string_append (out, example->deviations->len > MAX_TOLD_DEVIATIONS ? " …" : "");
  return g_string_free (out, FALSE);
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
  if (kind->verdict != US_VERDICT_OK)
    {
      /* A run may also differ from the plain one in how far a process had got when it was seen. */
      json_object_set_int_member (self, "deviations",
                                  example.is_plain ? 0 : MAX (example.deviations->len, 1));
      us_json_take (self, "needs", describe_needs (&example));
    }
  json_object_set_array_member (self, "stalls", list_stalls (&example));
  us_json_take (self, "key", g_strdup_printf ("%" G_GINT64_MODIFIER "x", kind->key));
  json_object_set_object_member (self, "run", run);
  return self;
}
