#pragma once
#include "us-failure.h"
#include "us-scan.h"

/* How processes ended. What tells of an exit's reason or stack also takes a test's failure. */

/* The exit of @process if it is inside the cut, else US_NO_EVENT. */
UsEventId us_process_get_exit (UsWorld *world, const UsProcess *process);

/* Whether an exit is the fatal delivery of a signal, and not the process's own doing. */
gboolean us_exit_is_by_signal (const UsEvent *exit);

/* Returns: (transfer full): {Class, Reason} of an exit that is not a return. */
UsTerm us_exit_get_exception (const UsEvent *exit);

/* Returns: (transfer full) (nullable): as us_phrase_error(), if an error is its reason. */
char *us_exit_describe_error (const UsEvent *exit);

/* The same for the entry process, if it has ended. */
char *us_world_describe_entry_error (UsWorld *world);

/* Returns: (transfer full): its reason on one line, without the stack trace. */
char *us_exit_describe_reason (const UsEvent *exit);

/* Returns: (transfer full): "m:a_test fails". */
char *us_failed_test_describe (const UsEvent *event);

/* The same as the first; but without @with_labels as Erlang prints it, which is what scripts read.
 */
char *us_exit_print_reason (const UsEvent *exit, gboolean with_labels);

/* Returns: (transfer none): its stack trace, which may be empty. */
UsTerm us_exit_get_stack (const UsEvent *exit);

/* The crash to show: the first that is a failure, or else the latest inside the cut, or
 * US_NO_EVENT. Processes that it took down do not count, nor do system processes. In a run of
 * tests it is only ever a failure, and may be a test's. */
UsEventId us_world_find_crash (UsWorld *world);

typedef struct
{
  const UsModule *module;
  UsTerm function;
  guint arity;
  guint32 line;
} UsCrashSite;

/* Where the exception was raised: the innermost line of the user's code in its stack trace, even if
 * OTP caught it and exited later. Returns: FALSE if the trace has no such line. */
gboolean us_exit_find_fault (UsWorld *world, const UsEvent *exit, UsCrashSite *fault);

/* For a process that ended inside OTP's code: the step of the user's code that led to that. In a
 * server that crashed it is the last on the faulty line, long before the exit. Else US_NO_STEP. */
guint64 us_process_find_fault_step (UsWorld *world, UsProcess *process, const UsProgress *progress);

/* The step at which a failure is best seen, such as a test's assertion, and its @process. If that
 * is US_NO_STEP, it is where the process ended or waits. */
guint64 us_failure_find_step (const UsFailure *self, UsWorld *world, const UsProgress *progress,
                              UsProcess **process);

/* Returns: (transfer full): an entry of a stack trace, as "in m:f/1 (m.erl:12)". */
char *us_stack_entry_describe (UsTerm entry);
