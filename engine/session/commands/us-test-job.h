#pragma once
#include "us-session.h"

/* What a worker of `test run` does for one job of us-test-plan.c. It keeps the project open from
 * one job to the next, so that each module is compiled once. */
gboolean us_test_job_do (UsSession *session, UsRequest *request, GError **error);

/* `unsend-cli test --worker` sets this before it starts its engine. */
extern gboolean us_session_is_test_worker;

/* Searches the schedules of the test in @job, by itself, and fills @found with what is to change in
 * its row. If it can fail, the session is left at the end of such a run. */
gboolean us_test_search (UsSession *session, JsonObject *job, JsonObject *found, GError **error);
