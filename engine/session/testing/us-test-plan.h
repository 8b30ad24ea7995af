#pragma once
#include "us-explore-options.h"
#include "us-session.h"

/* The work of `test list` and `test run`, as jobs for a pool: find the units, list their tests,
 * run each unit, and then take single tests again, to search them or to save their failures. */

typedef struct
{
  const UsOptions *opening;
  gboolean explores;
  UsExploreOptions search;     /* its shard and its jobs are those of the whole plan */
  gint64 max_time;             /* as for us_session_run_tests() */
  const char *failures_folder; /* (nullable) */
} UsTestRequest;

/* Both return (transfer full) rows. A unit that cannot be listed is a row with a result.
 * @request gets the workers' notices, and `stopped` if the client paused. */
JsonArray *us_session_list_tests (UsSession *session, const UsTestRequest *wanted,
                                  UsRequest *request, GError **error);
JsonArray *us_session_test (UsSession *session, const UsTestRequest *wanted, UsRequest *request,
                            GError **error);

/* Returns: (transfer full): a copy of @row, one of @rows, with `earlier`: the tests of its unit
 * that ran before it. */
JsonObject *us_test_row_with_earlier (JsonArray *rows, JsonObject *row);
