#pragma once
#include "us-world-state.h"

/* What a test framework tells the engine, through unsend:test/1. Each report is an event of kind
 * TEST, and unsend_test.erl lists their forms. */

/* Returns: (transfer none): the report, if @event is one that starts with @tag; else US_NONE. */
UsTerm us_event_get_test_report (const UsEvent *event, const char *tag);

/* Whether @report has one of those forms. The other functions rely on that. */
gboolean us_test_report_is_valid (UsTerm report);

/* The body of a test begins here. All before it is fixtures, which a search need not vary. */
gboolean us_event_begins_search (const UsEvent *event);

gboolean us_event_fails_test (const UsEvent *event);

/* Returns: (transfer full): the name of the test that @event reports on. */
char *us_event_get_test_name (const UsEvent *event);

/* Returns: (transfer none): the detail of an exit; of a test's failure, {Class, Reason, Stack}. */
UsTerm us_event_get_ending (const UsEvent *event);

/* The process of the test that @event fails. Another may have reported it, as for a timeout. */
UsProcess *us_world_get_failed_tester (UsWorld *self, const UsEvent *event);

/* The first failure of a test inside the cut, or US_NO_EVENT. */
UsEventId us_world_find_failed_test (UsWorld *self);

/* Whether the run is one of tests. Those crash processes on purpose, so only they say what fails.
 */
gboolean us_world_runs_tests (UsWorld *self);

/* For unsend:test/1. Returns: (nullable): the cell that notes @report, which @process is about to
 * make. */
UsCell *us_world_get_test_cell (UsWorld *self, const UsProcess *process, UsTerm report);
