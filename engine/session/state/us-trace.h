#pragma once
#include "us-session.h"

/* Lists of events in the order of the trace: the past, and then the future, each by id. */

/* Returns: (transfer none): all that are shown, good for this request. */
const UsIds *us_trace_get (UsSession *session);

/* Appends the same to @trace. */
void us_trace_list (UsSession *session, UsIds *trace);

/* Appends the rising @ids to @trace in that order. */
void us_trace_arrange (UsSession *session, const UsIds *ids, UsIds *trace);

/* How many of a list in that order are done. */
guint32 us_trace_count_done (UsSession *session, const UsIds *trace);

/* How many of all the events that are shown are done, and how many there are. These visit the
 * processes, and not the events. */
guint32 us_trace_get_now (UsSession *session);
guint32 us_trace_get_length (UsSession *session);

/* Does ahead of time the part of that counting which grows with the run. */
void us_trace_catch_up (UsSession *session);
