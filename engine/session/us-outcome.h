#pragma once
#include "us-session.h"

/* How the entry call stands. */

/* Sets `status` and `value` in the reply.
 * @cut_short: a limit or a pause stopped the run, which makes the status `limit` if it is not over
 */
void us_outcome_add (UsSession *session, UsRequest *request, gboolean cut_short);

/* Sets `totals` in the reply. */
void us_outcome_add_totals (UsSession *session, UsRequest *request);

/* Returns: (transfer full): the same in whole lines for people, with who waits where if the run is
 *   blocked. Call it after us_outcome_add(). */
char *us_outcome_describe (UsSession *session, UsRequest *request);
