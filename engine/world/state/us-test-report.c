#include "us-test-report.h"
#include "us-bits.h"
#include "us-map.h"
#include "us-world-private.h"

/* The table has `runner`, and {Pid, Position} for each event that fails a test. */
#define TESTS US_ATOM ("tests")
#define RUNNER US_ATOM ("runner")

UsTerm
us_event_get_test_report (const UsEvent *event, const char *tag)
{
  UsTerm report = event->kind == US_KIND_TEST ? us_tuple_get (event->detail, 2) : US_NIL;

  return us_is_tuple (report) && g_str_equal (us_atom_name (us_tuple_get (report, 0)), tag)
             ? report
             : US_NONE;
}

gboolean
us_test_report_is_valid (UsTerm report)
{
  if (!us_is_tuple (report) || us_tuple_size (report) < 2 || !us_is_atom (us_tuple_get (report, 0))
      || !us_is_binary (us_tuple_get (report, 1)))
    return FALSE;
  if (us_is_record (report, US_ATOM ("failed"), 4))
    return us_is_pid (us_tuple_get (report, 2)) && us_is_tuple_of (us_tuple_get (report, 3), 3)
           && us_is_atom (us_tuple_get (us_tuple_get (report, 3), 0));
  return us_is_record (report, RUNNER, 2) || us_is_record (report, US_ATOM ("fixture"), 2)
         || us_is_record (report, US_ATOM ("body"), 2)
         || us_is_record (report, US_ATOM ("finished"), 3)
         || (us_is_record (report, US_ATOM ("started"), 3) && us_is_map (us_tuple_get (report, 2)));
}

gboolean
us_event_begins_search (const UsEvent *event)
{
  return event->kind == US_KIND_TEST && us_event_get_test_report (event, "body") != US_NONE;
}

gboolean
us_event_fails_test (const UsEvent *event)
{
  return event->kind == US_KIND_TEST && us_event_get_test_report (event, "failed") != US_NONE;
}

char *
us_event_get_test_name (const UsEvent *event)
{
  UsTerm name = us_tuple_get (us_tuple_get (event->detail, 2), 1);

  return us_binary_size (name) > 0 ? g_utf8_make_valid ((const char *)us_binary_data (name),
                                                        (gssize)us_binary_size (name))
                                   : g_strdup ("");
}

UsTerm
us_event_get_ending (const UsEvent *event)
{
  return us_event_fails_test (event) ? us_tuple_get (us_event_get_test_report (event, "failed"), 3)
                                     : event->detail;
}

UsProcess *
us_world_get_failed_tester (UsWorld *self, const UsEvent *event)
{
  return us_world_find_pid (self, us_tuple_get (us_event_get_test_report (event, "failed"), 2))
             ?: us_world_track (self, event->track);
}

UsEventId
us_world_find_failed_test (UsWorld *self)
{
  UsTable *tests = us_world_get_table (self, TESTS);
  UsEventId first = US_NO_EVENT;

  US_TABLE_FOREACH (cell, tests)
    if (cell->key != RUNNER)
      {
        const UsProcess *process = us_world_find_pid (self, us_tuple_get (cell->key, 0));

        first =
            MIN (first, process->track.events.items[us_small_value (us_tuple_get (cell->key, 1))]);
      }
  return first;
}

gboolean
us_world_runs_tests (UsWorld *self)
{
  return us_table_peek (us_world_get_table (self, TESTS), RUNNER) != US_NONE;
}

UsCell *
us_world_get_test_cell (UsWorld *self, const UsProcess *process, UsTerm report)
{
  g_auto (UsTerm) key = US_NONE;

  if (us_tuple_get (report, 0) == RUNNER)
    key = RUNNER;
  else if (us_tuple_get (report, 0) == US_ATOM ("failed"))
    key = US_TUPLE (process->pid, us_small (process->track.n_done));
  return key != US_NONE ? us_table_cell (us_world_get_table (self, TESTS), key) : NULL;
}
