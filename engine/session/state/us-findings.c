#include "us-findings.h"

#include "us-failure-report.h"
#include "us-print.h"
#include "us-request.h"
#include "us-saved-json.h"

#include <glib/gi18n-lib.h>

static const struct
{
  guint gap;
  const char *name;
  const char *phrase;
} gaps[] = {
  { US_GAP_LONG_RUN, "long_run", N_ ("some runs were too long to follow to their end") },
  { US_GAP_POLLING, "polling", N_ ("a process that keeps timing out was made to wait") },
  { US_GAP_INSPECTION, "inspection",
    N_ ("process_info looked inside a process, which was not tried at every moment") },
  { US_GAP_LINGER, "linger", N_ ("races long after the entry’s end were not tried") },
  { US_GAP_CROWD, "crowd",
    N_ ("the messages of very many senders were tried in only some orders") },
  { US_GAP_RANDOM, "random", N_ ("only some random numbers were tried") },
  { US_GAP_CLOCK, "clock", N_ ("only some readings of the clock were tried") },
  { US_GAP_TRAVERSAL, "traversal",
    N_ ("a large table changed during a traversal, which was not tried at every key") },
  { US_GAP_DISTRIBUTION, "distribution",
    N_ ("monitors and connections between nodes were late in only some ways") },
  { US_GAP_STREAM, "stream", N_ ("what was sent over TCP was split in only some ways") },
  { US_GAP_VARIANTS, "variants",
    N_ ("other random numbers, slow exits and the like were tried in only some schedules") },
  { US_GAP_STOPPED, "stopped", N_ ("the search was stopped early") },
  { US_GAP_SAMPLED, "sampled", N_ ("the runs were chosen at random") },
  { US_GAP_SHARD, "shard", N_ ("this is one shard of the search") },
};

static const struct
{
  UsAssumptions assumption;
  const char *name;
} assumptions[] = {
  { US_ASSUMES_LONG_SLEEPS, "long_sleeps" },
  { US_ASSUMES_FEW_STALLS, "few_stalls" },
  { US_ASSUMES_INSTANT_DELIVERY, "instant_delivery" },
  { US_ASSUMES_FEW_FAULTS, "few_faults" },
};

void
us_findings_init (UsFindings *self)
{
  *self =
      (UsFindings){ .values = g_ptr_array_new_with_free_func (g_free),
                    .reports = g_ptr_array_new_with_free_func ((GDestroyNotify)json_object_unref) };
}

void
us_findings_clear (UsFindings *self)
{
  g_ptr_array_unref (self->values);
  g_ptr_array_unref (self->reports);
  g_free (self->endless);
}

void
us_findings_add_exploration (UsFindings *self, const UsExploration *exploration)
{
  self->gaps |= exploration->gaps;
  self->assumptions |= exploration->assumptions;
  self->n_runs += exploration->n_runs + exploration->n_random_runs;
  self->n_random_runs += exploration->n_random_runs;
  self->n_failures += exploration->n_failures;
  self->has_more_kinds = exploration->has_more_kinds;
  self->has_ended = exploration->has_ended;
  self->endless = g_strdup (exploration->endless);
  for (guint i = 0; i < exploration->values->len; i++)
    g_ptr_array_add (self->values,
                     us_term_to_string (g_array_index (exploration->values, UsTerm, i)));
}

static gboolean
has_verdict (JsonObject *report, UsVerdict verdict)
{
  return g_strcmp0 (us_saved_get_string (report, "verdict"), us_verdict_get_name (verdict)) == 0;
}

/* An absorbed crash has none, and comes last. */
static gint64
get_deviations (JsonObject *report)
{
  return us_saved_get_int (report, "deviations", G_MAXINT64);
}

static guint
count_faults (JsonObject *report)
{
  return us_saved_count (us_saved_get_array (report, "faults"));
}

/* A failure that needs no fault comes before any that does. */
static gboolean
is_as_simple (JsonObject *report, JsonObject *other)
{
  if (has_verdict (report, US_VERDICT_OK) == has_verdict (other, US_VERDICT_OK)
      && count_faults (report) != count_faults (other))
    return count_faults (report) < count_faults (other);
  return get_deviations (report) <= get_deviations (other);
}

void
us_findings_add_report (UsFindings *self, JsonObject *report)
{
  g_autoptr (JsonObject) kept = json_object_ref (report);
  guint place = 0;

  for (guint i = 0; i < self->reports->len; i++)
    {
      JsonObject *other = self->reports->pdata[i];
      gint64 count = us_saved_get_int (report, "count", 0) + us_saved_get_int (other, "count", 0);

      if (g_strcmp0 (us_saved_get_string (other, "key"), us_saved_get_string (report, "key")) != 0)
        continue;
      json_object_set_int_member (other, "count", count);
      json_object_set_int_member (report, "count", count);
      if (is_as_simple (other, report))
        return;
      g_ptr_array_remove_index (self->reports, i);
      break;
    }
  while (place < self->reports->len && is_as_simple (self->reports->pdata[place], report))
    place++;
  g_ptr_array_insert (self->reports, (int)place, g_steal_pointer (&kept));
}

UsVerdict
us_findings_get_verdict (const UsFindings *self)
{
  JsonObject *first = self->reports->len > 0 ? self->reports->pdata[0] : NULL;

  if (has_verdict (first, US_VERDICT_CRASH))
    return US_VERDICT_CRASH;
  if (has_verdict (first, US_VERDICT_DEADLOCK))
    return US_VERDICT_DEADLOCK;

  /* A shard may have no run of its own. */
  return self->has_ended || self->is_bounded || self->endless == NULL ? US_VERDICT_OK
                                                                      : US_VERDICT_UNKNOWN;
}

static void
merge_values (UsFindings *self, JsonArray *values)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->values->len; i++)
    g_hash_table_add (seen, self->values->pdata[i]);
  for (guint i = 0; i < us_saved_count (values) && self->values->len < US_MAX_VALUES; i++)
    if (!g_hash_table_contains (seen, us_saved_string_at (values, i)))
      g_ptr_array_add (self->values, g_strdup (us_saved_string_at (values, i)));
}

/* The shards that are added up are meant to make a whole. */
static void
merge_gaps (UsFindings *self, JsonArray *names)
{
  for (guint i = 0; i < us_saved_count (names); i++)
    for (gsize k = 0; k < G_N_ELEMENTS (gaps); k++)
      if (g_strcmp0 (us_saved_string_at (names, i), gaps[k].name) == 0)
        self->gaps |= gaps[k].gap & ~US_GAP_SHARD;
}

static void
merge_assumptions (UsFindings *self, JsonArray *names)
{
  for (guint i = 0; i < us_saved_count (names); i++)
    for (gsize k = 0; k < G_N_ELEMENTS (assumptions); k++)
      if (g_strcmp0 (us_saved_string_at (names, i), assumptions[k].name) == 0)
        self->assumptions |= assumptions[k].assumption;
}

void
us_findings_add_reply (UsFindings *self, JsonObject *reply)
{
  JsonArray *reports = us_saved_get_array (reply, "reports");

  self->n_runs += us_saved_get_int (reply, "runs", 0);
  self->n_random_runs += us_saved_get_int (reply, "random_runs", 0);
  self->n_failures += us_saved_get_int (reply, "failures", 0);
  merge_values (self, us_saved_get_array (reply, "values"));
  merge_gaps (self, us_saved_get_array (reply, "gaps"));
  merge_assumptions (self, us_saved_get_array (reply, "assumes"));
  for (guint i = 0; i < us_saved_count (reports); i++)
    us_findings_add_report (self, us_saved_object_at (reports, i));
  self->has_more_kinds |= json_object_has_member (reply, "more_kinds");
  self->has_ended |= json_object_has_member (reply, "ended");
  if (self->endless == NULL)
    self->endless = g_strdup (us_saved_get_string (reply, "endless"));
}

char *
us_gaps_describe (guint mask)
{
  GString *out = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (gaps); i++)
    if (mask & gaps[i].gap)
      g_string_append_printf (out, "%s%s", out->len > 0 ? "; " : "", _ (gaps[i].phrase));
  return g_string_free (out, FALSE);
}

static void
append_failure (const UsFindings *self, GString *out, const char *runs)
{
  JsonObject *report = self->reports->pdata[0];
  guint n_deviations = get_deviations (report);
  const char *needs = us_saved_get_string (report, "needs");

  g_string_append_printf (out,
                          has_verdict (report, US_VERDICT_CRASH) ? _ ("Found a crash in %s.")
                                                                 : _ ("Found a deadlock in %s."),
                          runs);
  if (n_deviations > 0 || count_faults (report) == 0)
    g_string_append_c (out, ' ');
  if (n_deviations == 0 && count_faults (report) == 0)
    g_string_append (out, _ ("The plain schedule leads to it."));
  else if (n_deviations > 0)
    g_string_append_printf (out,
                            ngettext ("It needs %u deviation from the plain schedule.",
                                      "It needs %u deviations from the plain schedule.",
                                      n_deviations),
                            n_deviations);
  if (needs != NULL && *needs != '\0')
    g_string_append_printf (out, " %s", needs);
  if (self->n_failures < 2)
    return;
  g_string_append_c (out, ' ');
  g_string_append_printf (out, ngettext ("%'lu run fails.", "%'lu runs fail.", self->n_failures),
                          (gulong)self->n_failures);
}

static void
append_absorbed (const UsFindings *self, GString *out)
{
  guint count = 0;

  for (guint i = 0; i < self->reports->len; i++)
    count += has_verdict (self->reports->pdata[i], US_VERDICT_OK);
  if (count == 0)
    return;
  g_string_append_c (out, ' ');
  g_string_append_printf (out,
                          ngettext ("A link or a monitor absorbed %u kind of crash.",
                                    "Links or monitors absorbed %u kinds of crash.", count),
                          count);
}

static char *
describe (const UsFindings *self)
{
  g_autofree char *runs =
      g_strdup_printf (ngettext ("%'lu run", "%'lu runs", self->n_runs), (gulong)self->n_runs);
  g_autofree char *why_not = us_gaps_describe (self->gaps);
  GString *out = g_string_new (NULL);

  if (us_findings_get_verdict (self) == US_VERDICT_UNKNOWN)
    g_string_printf (out, _ ("No verdict, as no run came to its end. %s"), self->endless);
  else if (us_findings_get_verdict (self) != US_VERDICT_OK)
    append_failure (self, out, runs);
  else if (self->gaps == 0)
    g_string_printf (out, _ ("No failure in %s. The search was complete."), runs);
  else
    g_string_printf (out, _ ("No failure in %s, but the search was not complete: %s."), runs,
                     why_not);
  append_absorbed (self, out);
  return g_string_free (out, FALSE);
}

static void
copy_member (JsonObject *report, const char *name, JsonNode *value, gpointer item)
{
  if (!g_str_equal (name, "key") && !g_str_equal (name, "run"))
    json_object_set_member (item, name, json_node_copy (value));
}

static void
write_kinds (const UsFindings *self, JsonObject *reply)
{
  static const char *const causes[] = { "stalls", "faults" };
  JsonArray *failures = json_array_new ();
  JsonArray *absorbed = json_array_new ();

  for (guint i = 0; i < self->reports->len; i++)
    {
      JsonObject *report = self->reports->pdata[i];
      JsonObject *item = us_json_append (has_verdict (report, US_VERDICT_OK) ? absorbed : failures);

      json_object_foreach_member (report, copy_member, item);
      us_json_take (item, "command", g_strdup_printf ("explore open %u", i + 1));
    }
  if (json_array_get_length (failures) > 0)
    {
      json_object_set_int_member (reply, "deviations", get_deviations (self->reports->pdata[0]));
      for (gsize i = 0; i < G_N_ELEMENTS (causes); i++)
        if (us_saved_get_array (self->reports->pdata[0], causes[i]) != NULL)
          json_object_set_member (reply, causes[i],
                                  json_object_dup_member (self->reports->pdata[0], causes[i]));
    }
  json_object_set_array_member (reply, "failure_kinds", failures);
  json_object_set_array_member (reply, "absorbed", absorbed);
}

static void
write_for_parent (const UsFindings *self, JsonObject *reply)
{
  JsonArray *reports = json_array_new ();

  for (guint i = 0; i < self->reports->len; i++)
    json_array_add_object_element (reports, json_object_ref (self->reports->pdata[i]));
  json_object_set_array_member (reply, "reports", reports);
  if (self->has_ended)
    json_object_set_boolean_member (reply, "ended", TRUE);
  us_json_take (reply, "endless", g_strdup (self->endless));
}

static JsonArray *
list_assumptions (const UsFindings *self)
{
  JsonArray *names = json_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (assumptions); i++)
    if (self->assumptions & assumptions[i].assumption)
      json_array_add_string_element (names, assumptions[i].name);
  return names;
}

void
us_findings_write (const UsFindings *self, gboolean is_worker, JsonObject *reply)
{
  JsonArray *values = json_array_new ();
  JsonArray *names = json_array_new ();

  for (guint i = 0; i < self->values->len; i++)
    json_array_add_string_element (values, self->values->pdata[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (gaps); i++)
    if (self->gaps & gaps[i].gap)
      json_array_add_string_element (names, gaps[i].name);

  json_object_set_string_member (reply, "verdict",
                                 us_verdict_get_name (us_findings_get_verdict (self)));
  json_object_set_boolean_member (reply, "complete", self->gaps == 0);
  json_object_set_array_member (reply, "gaps", names);
  json_object_set_array_member (reply, "assumes", list_assumptions (self));
  json_object_set_int_member (reply, "runs", (gint64)self->n_runs);
  json_object_set_int_member (reply, "random_runs", (gint64)self->n_random_runs);
  json_object_set_int_member (reply, "failures", (gint64)self->n_failures);
  if (is_worker)
    write_for_parent (self, reply);
  else
    write_kinds (self, reply);
  if (self->has_more_kinds)
    json_object_set_boolean_member (reply, "more_kinds", TRUE);
  json_object_set_array_member (reply, "values", values);
  if (self->values->len == US_MAX_VALUES)
    json_object_set_boolean_member (reply, "more_values", TRUE);
  us_json_take (reply, "text", describe (self));
}
