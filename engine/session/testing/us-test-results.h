#pragma once
#include "us-request.h"

/* The rows of `test run`, as they are shown. */

gboolean us_test_row_is (JsonObject *row, const char *result);

/* Returns: (transfer full): a copy that shares nothing with @row, without what only the engine
 * needs. */
JsonObject *us_test_row_publish (JsonObject *row);

/* What a flaky test needs in order to fail, the least first. */
#define US_TEST_NEEDS(X)                                                                           \
  X (ORDER, "order")     /* only another order of events */                                        \
  X (SLEEP, "sleep")     /* a sleep of the test's ends before what it waits for */                 \
  X (TIMEOUT, "timeout") /* a short timeout or timer does */                                       \
  X (STALL, "stall")     /* a long timeout does */                                                 \
  X (FAULT, "fault")     /* a fault is injected */

#define AS_ENUM(need, name) US_NEEDS_##need,
typedef enum
{
  US_TEST_NEEDS (AS_ENUM)
} UsTestNeeds;
#undef AS_ENUM

const char *us_test_needs_get_name (UsTestNeeds needs);

/* Sets `tests`, the count of each result, and `text`. Flaky tests come last, by their rank. */
void us_test_results_write (JsonArray *rows, UsRequest *request);

/* Writes @rows as a JUnit XML report. */
gboolean us_junit_write (JsonArray *rows, const char *path, GError **error);
