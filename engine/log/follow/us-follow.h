#pragma once
#include "us-progress.h"
#include "us-transition.h"

/* What logs, schedules and recordings all need in order to lead a world. */
typedef struct
{
  UsWorld *world;
  const UsProgress *progress; /* nullable */
  guint n_calls;
  gboolean is_short_of_memory;
  gboolean reordered; /* a receive passed over a message that matches */
} UsFollower;

/* Reports progress. FALSE, with a US_ERROR_REFUSED, if the user gave up. */
gboolean us_follower_report_progress (UsFollower *self, GError **error);

/* Takes @process to its next event, or for at most @max_steps, which gives US_NEXT_STEP. */
UsNext us_follower_advance (UsFollower *self, UsProcess *process, guint64 max_steps,
                            GError **error);

/* As us_world_pass_message(), but it leaves the event to us_follower_advance() whenever that has to
 * report progress or to stop at the memory budget. Returns: the event, or US_NO_EVENT. */
UsEventId us_follower_pass_message (UsFollower *self, UsProcess *process, UsEventId posting);

/* As us_world_do() of these two transitions, but they note whether the order of arrival needs
 * repair, and give US_NO_EVENT for a message that is not in the mailbox or a receive that never
 * times out. */
UsEventId us_follower_receive (UsFollower *self, UsProcess *process, UsEventId posting);
UsEventId us_follower_time_out (UsFollower *self, UsProcess *process);

/* Repairs the order of arrival if it needs it. Returns as us_world_repair_order(). */
UsEventId us_follower_finish (UsFollower *self);

/* The same, but it forgets the events from the first that no order of arrival allows.
 * Returns: (transfer full): NULL if there is none; else its place, with its process's @number. */
char *us_follower_keep_possible (UsFollower *self, guint32 *number);

/* Returns: (transfer none): why @process stopped, when it stands at an event. */
const UsStop *us_follower_get_stop (UsFollower *self, UsProcess *process);

/* Returns: (transfer full): the label of the process with this number, or "process 3" if it has
 * not been spawned. */
char *us_follower_name (UsFollower *self, guint32 number);

/* Returns: (transfer full): what @process does next, and where: "spawns a process at fifo.erl:6".
 */
char *us_follower_describe (UsFollower *self, UsProcess *process, UsNext next);

/* Returns: (transfer full): "fifo.erl:6", for an event of a process. */
char *us_follower_locate_event (UsFollower *self, UsEventId id);

void us_follower_rewind (UsFollower *self);
