#pragma once
#include "us-rebuild.h"
#include "us-world-private.h"

/* Each process's own machine, which is brought to the cut when it is needed. */

/* @start: as for us_world_start(), but borrowed */
UsMachine *us_world_start_machine (UsWorld *self, UsTerm pid, UsTerm start);

void us_world_rebuild (UsWorld *self, UsProcess *process);

/* Returns: (transfer none): the machine of a process that has not exited, at the cut. */
static inline UsMachine *
us_world_sync (UsWorld *self, UsProcess *process)
{
  if (G_UNLIKELY (process->machine == NULL || process->machine_done != process->track.n_done
                  || us_machine_get_steps (process->machine) != process->track.step))
    us_world_rebuild (self, process);
  return process->machine;
}

/* Puts before @message the innermost place in the user's code that @process stands in, or @site. */
void us_world_set_unsupported (UsWorld *self, UsProcess *process, guint32 site, const char *message,
                               GError **error);

/* Returns: (transfer full): what a send of @message by @bif gives its caller. */
static inline UsTerm
us_send_get_answer (const UsBif *bif, UsTerm message)
{
  return bif->arity == 3 ? US_ATOM ("ok") : us_term_ref (message);
}

/* Completes the step at which @machine stopped, the way that @event did. */
void us_event_feed (const UsEvent *event, UsMachine *machine, const UsStop *stop);

/* Declines the call at @stop, unless it is to be an event.
 * Returns: whether it did. */
gboolean us_world_pass_call (UsWorld *self, UsProcess *process, const UsStop *stop);

/* What it stands before, at the cut. */
static inline const UsStop *
us_world_get_stop (UsWorld *self, UsProcess *process)
{
  const UsStop *stop = us_machine_run (us_world_sync (self, process), process->track.step);

  while (G_UNLIKELY (us_stop_can_decline (stop)) && us_world_pass_call (self, process, stop))
    us_machine_run (process->machine, process->track.step);
  return stop;
}
