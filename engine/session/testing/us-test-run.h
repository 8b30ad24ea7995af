#pragma once
#include "us-program-tests.h"
#include "us-session.h"

/* Running the tests of one unit in a session, and reading their results off its events.
 *
 * A result is a row, as docs/testing.md describes it. It also has `entry`, the name that selects
 * the test or the fixture, and `sequential` if the test did nothing that could race. */

/* Opens the project of @options as @framework builds it, with no test as the entry yet. */
gboolean us_session_open_for_tests (UsSession *session, const UsOptions *options,
                                    const char *framework, GError **error);

/* Starts the session's program afresh, with these tests as its entry. */
gboolean us_session_start_tests (UsSession *session, const char *unit, const UsTestChoice *choice,
                                 GError **error);

/* Gets {test: Row} for each result, and {at: Name} as each test or fixture begins.
 * @news: (transfer full) */
typedef void (*UsTestNewsFunc) (JsonObject *news, gpointer data);

/* Runs them to their end. It fails if they cannot get there: with US_ERROR_UNSUPPORTED or
 * US_ERROR_MEMORY if that is Unsend's doing.
 * @max_time: the processor time, in µs, that one test or fixture may take; 0 for any */
gboolean us_session_run_tests (UsSession *session, gint64 max_time, UsTestNewsFunc tell,
                               gpointer data, GError **error);

/* Finds a run in which the test of @row has the same result again: by itself, or else after the
 * tests that are listed in its `earlier`. The session is left at the end of that run.
 * @searches: the run is to end with the test's body */
gboolean us_session_repeat_test (UsSession *session, JsonObject *row, gboolean searches,
                                 GError **error);

/* Sets `reason`, `details`, and the place if it is known, from the event that fails a test. */
void us_test_row_set_failure (JsonObject *row, UsWorld *world, UsEventId id);

/* Returns: (transfer full) (nullable): the strings in the member @name. */
GStrv us_json_get_strings (JsonObject *object, const char *name);
