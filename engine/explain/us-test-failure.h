#pragma once
#include "us-history.h"

/* The failure of a test, in words. @event is one that fails a test. */

/* Returns: (transfer full): one line, such as "assertEqual: expected 1, got 2". */
char *us_test_failure_summarize (const UsEvent *event);

/* Returns: (transfer full): lines that start with @indent: the reason in full if the summary cuts
 * it, and the stack. */
char *us_test_failure_detail (const UsEvent *event, const char *indent);
