/* Between nodes, a link or a monitor is a signal, and its process may be dead when that arrives. As
 * a rule both its ends are written at once. In the variant, only the caller's is, and the delivery
 * of a US_SIGNAL_WATCH writes the other. Its @ref is the monitor, or US_NONE for a link. */
#include "us-effects.h"
#include "us-monitors.h"
#include "us-nodes.h"

gboolean
us_action_watch_late (UsAction *self, UsProcess *target, UsTerm ref)
{
  if (target->node == self->process->node || self->child != NULL || us_action_has_one_life (self)
      || us_action_is_outside (self) || us_process_is_system (self->process))
    return FALSE;
  self->flags |= US_EVENT_DIVISIBLE;
  if (us_action_choose_variant (self, 1) == 0)
    return FALSE;
  us_action_signal (self, self->process, target,
                    (UsSignal){ US_SIGNAL_WATCH, .ref = us_term_ref (ref) });
  return TRUE;
}

/* @is_too_late: the last step of the exit is to answer it with noproc */
static void
add_monitor (UsAction *action, UsProcess *watcher, UsTerm ref, gboolean is_too_late)
{
  UsCell *watch = us_table_cell (&watcher->watching, ref);

  us_action_write (action, us_table_cell (&action->process->watchers, ref), watcher->pid);
  if (is_too_late)
    us_action_write (action, watch,
                     us_tuple_with (watch->value, US_WATCH_TARGET, US_ATOM ("gone")));
}

void
us_action_take_late_watch (UsAction *self, const UsSignal *signal)
{
  UsProcess *target = self->process;
  UsProcess *watcher = us_world_track (self->world, signal->from);
  gboolean is_link = signal->ref == US_NONE;
  UsTerm reason = US_NONE;
  UsTerm phase;

  if (is_link ? us_action_read (self, us_table_cell (&watcher->links, target->pid)) == US_NONE
              : !us_action_is_monitoring (self, watcher, signal->ref))
    return;
  phase = us_action_read_exit_phase (self, target);
  if (us_action_has_stopped (self, target->node))
    reason = US_ATOM ("noconnection");
  else if (phase == US_ATOM ("gone"))
    reason = US_ATOM ("noproc");

  if (reason != US_NONE)
    us_action_signal (self, target, watcher,
                      (UsSignal){ is_link ? US_SIGNAL_LINK_EXIT : US_SIGNAL_DOWN,
                                  .ref = us_term_ref (signal->ref), .value = reason });
  else if (!is_link)
    add_monitor (self, watcher, signal->ref, phase != US_NONE);
  else if (us_action_read (self, us_table_cell (&target->links, watcher->pid)) == US_NONE)
    us_action_write (self, us_table_cell (&target->links, watcher->pid),
                     phase == US_NONE ? US_TRUE : US_ATOM ("noproc"));
}
