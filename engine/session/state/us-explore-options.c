#include "us-explore-options.h"

#include "us-search-state.h"

#include <glib/gi18n-lib.h>

#define MAX_JOBS 256
#define MAX_SHARDS 100000
#define MAX_STALLS 100
#define MOST_FAULTS 100

static const char *const strategies[] = {
  [US_STRATEGY_MIXED] = "mixed",
  [US_STRATEGY_EXHAUSTIVE] = "exhaustive",
  [US_STRATEGY_RANDOM] = "random",
};

/* Each type of value has a parse_TYPE() and a format_TYPE(). The second gives NULL for "no limit".
 */

static gboolean
parse_STRATEGY (const char *name, const char *text, UsStrategy *strategy, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (strategies); i++)
    if (g_str_equal (text, strategies[i]))
      {
        *strategy = i;
        return TRUE;
      }
  return us_refuse (error, _ ("The strategy is mixed, exhaustive or random, not “%s”."), text);
}

static char *
format_STRATEGY (UsStrategy strategy)
{
  return g_strdup (strategies[strategy]);
}

static gboolean
parse_SHARD (const char *name, const char *text, UsShard *shard, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, "/", -1);
  guint64 number;
  guint64 count;

  if (g_strv_length (parts) != 2
      || !g_ascii_string_to_unsigned (parts[1], 10, 1, (guint64)MAX_SHARDS * MAX_JOBS, &count, NULL)
      || !g_ascii_string_to_unsigned (parts[0], 10, 1, count, &number, NULL))
    return us_refuse (error, _ ("A shard is K/N, with K from 1 to N, not “%s”."), text);
  *shard = (UsShard){ number - 1, count };
  return TRUE;
}

static char *
format_SHARD (UsShard shard)
{
  return g_strdup_printf ("%u/%u", shard.index + 1, shard.count);
}

static gboolean
parse_bounded (const char *name, const char *text, guint64 least, guint64 most, guint64 *count,
               GError **error)
{
  return g_ascii_string_to_unsigned (text, 10, least, most, count, NULL)
         || us_refuse (error, _ ("--%s takes a number from %lu to %lu, not “%s”."), name,
                       (gulong)least, (gulong)most, text);
}

static char *
format_COUNT (guint64 count)
{
  return count > 0 ? g_strdup_printf ("%" G_GUINT64_FORMAT, count) : NULL;
}

static char *
format_SECONDS (gint64 microseconds)
{
  return microseconds > 0
             ? g_strdup_printf ("%ld.%06ld", (glong)(microseconds / G_TIME_SPAN_SECOND),
                                (glong)(microseconds % G_TIME_SPAN_SECOND))
             : NULL;
}

#define parse_COUNT(name, text, count, error)                                                      \
  parse_bounded (name, text, 1, G_MAXINT64, count, error)
#define parse_JOBS(name, text, count, error) parse_bounded (name, text, 1, MAX_JOBS, count, error)
#define format_JOBS format_COUNT
#define parse_STALLS(name, text, count, error)                                                     \
  parse_bounded (name, text, 0, MAX_STALLS, count, error)
#define format_STALLS(count) g_strdup_printf ("%" G_GUINT64_FORMAT, count)
#define parse_FAULTS(name, text, kinds, error) us_fault_kinds_parse (text, kinds, error)
#define format_FAULTS us_fault_kinds_format
#define parse_MAX_FAULTS(name, text, count, error)                                                 \
  parse_bounded (name, text, 1, MOST_FAULTS, count, error)
#define format_MAX_FAULTS format_COUNT
#define parse_SECONDS(name, text, time, error) us_parse_seconds (text, time, error)
#define parse_MILLISECONDS(name, text, ms, error) us_parse_race_timeouts (text, ms, error)
#define format_MILLISECONDS(ms) g_strdup_printf ("%" G_GINT64_FORMAT, ms)

gboolean
us_explore_options_parse (UsExploreOptions *self, UsRequest *request, GError **error)
{
#define PARSE_FLAG(field, name, help) self->field |= us_request_get_option (request, name) != NULL;
#define PARSE_VALUE(field, name, placeholder, type, help)                                          \
  if (us_request_get_option (request, name) != NULL                                                \
      && !parse_##type (name, us_request_get_option (request, name), &self->field, error))         \
    return FALSE;
  US_EXPLORE_OPTIONS (PARSE_FLAG, PARSE_VALUE)
  return us_request_get_number_option (request, "seed", &self->seed, error);
}

/* @value: (transfer full) (nullable) */
static void
append_value (GString *out, const char *name, char *value)
{
  if (value != NULL)
    g_string_append_printf (out, " --%s=%s", name, value);
  g_free (value);
}

char *
us_explore_options_to_arguments (const UsExploreOptions *self)
{
  GString *out = g_string_new (NULL);

#define FORMAT_FLAG(field, name, help) g_string_append (out, self->field ? " --" name : "");
#define FORMAT_VALUE(field, name, placeholder, type, help)                                         \
  append_value (out, name, format_##type (self->field));
  US_EXPLORE_OPTIONS (FORMAT_FLAG, FORMAT_VALUE)
  return g_string_free (out, FALSE);
}
