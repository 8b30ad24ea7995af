/* The end of a process: what it gives up, and whom it tells.
 *
 * As a rule that is one event. In its variant the event only ends the process, and the rest comes
 * in steps, which are signals from it to itself, in the order of erts_continue_exit_process():
 *   @ref is `exiting`    it had only stopped handling signals; from now on a link to it fails
 *   @ref is a table      that goes, or passes to its heir
 *   @ref is a boolean    its name goes, and links and monitors are told. It is true if it had any
 * Meanwhile its flag `exit_phase` is `deaf`, then `exiting`, then `gone`. */
#include "us-effects.h"
#include "us-ets.h"
#include "us-interventions.h"
#include "us-machines.h"
#include "us-nodes.h"
#include "us-ports.h"
#include "us-services.h"
#include "us-signals.h"

static void
signal_links (UsAction *self, UsTerm reason)
{
  UsProcess *process = self->process;

  us_action_read_table (self, &process->links);
  US_TABLE_FOREACH (cell, &process->links)
    {
      UsProcess *other = us_world_find_pid (self->world, cell->key);

      /* The signal that kills it may be taking this link away. */
      if (other != NULL && (cell->touch == 0 || us_action_read (self, cell) != US_NONE)
          && us_action_is_in_touch (self, other))
        us_action_signal (self, process, other,
                          (UsSignal){ US_SIGNAL_LINK_EXIT, .value = cell->value == US_TRUE
                                                                        ? us_term_ref (reason)
                                                                        : cell->value });
    }
}

static void
signal_watchers (UsAction *self, UsTerm reason)
{
  UsProcess *process = self->process;

  us_action_read_table (self, &process->watchers);
  US_TABLE_FOREACH (cell, &process->watchers)
    {
      UsProcess *watcher = us_world_find_pid (self->world, cell->value);

      if (watcher != NULL && watcher != process && us_action_is_in_touch (self, watcher))
        us_action_signal (self, process, watcher,
                          (UsSignal){ US_SIGNAL_DOWN, .ref = us_term_ref (cell->key),
                                      .value = us_term_ref (reason) });
    }
}

static void
free_machine (UsAction *action, UsEventId id)
{
  g_clear_pointer (&action->process->machine, us_machine_free);
}

/* @reason, @detail: (transfer full), as in its event */
static void
end_process (UsAction *self, UsTerm reason, UsTerm detail)
{
  UsProcess *process = self->process;

  self->kind = US_KIND_EXIT;
  self->on_track = TRUE;
  self->value = reason;
  self->detail = detail;
  self->finish = free_machine;

  us_action_write (self, &process->exit, us_term_ref (reason));
  us_action_touch (self, &process->node->population, US_ACCESS_WRITE_PART, US_NONE);
  us_action_read_table (self, &process->owned);
  if (us_action_read (self, &process->name) != US_NONE || process->owned.n_live > 0)
    self->flags |= US_EVENT_DIVISIBLE;
}

static void
release_name (UsAction *self)
{
  UsTerm name = us_action_read (self, &self->process->name);

  if (name != US_NONE)
    us_action_unregister (self, self->process, name);
}

static void
release_all (UsAction *self)
{
  release_name (self);
  US_TABLE_FOREACH (cell, &self->process->owned)
    us_ets_release (self, self->process, cell);
  us_action_signal_ports (self, self->value);
}

/* In the BEAM's order. */
static void
signal_end (UsAction *self, UsTerm reason)
{
  signal_links (self, reason);
  signal_watchers (self, reason);
}

static UsCell *
get_phase (UsProcess *process)
{
  return us_table_cell (&process->flags, US_ATOM ("exit_phase"));
}

static void
add_step (UsAction *self, UsTerm what)
{
  us_action_signal (self, self->process, self->process,
                    (UsSignal){ US_SIGNAL_EXIT_STEP, .ref = us_term_ref (what),
                                .value = us_term_ref (self->value) });
}

static gboolean
has_anyone_to_tell (UsAction *self)
{
  guint n_before = self->signals->len;
  gboolean has_any;

  signal_end (self, US_NIL);
  has_any = self->signals->len > n_before;
  for (guint i = n_before; i < self->signals->len; i++)
    us_term_unref (g_array_index (self->signals, UsSignal, i).ref);
  self->signals->len = n_before;
  return has_any;
}

static void
plan_steps (UsAction *self)
{
  us_action_write (self, get_phase (self->process), US_ATOM ("deaf"));
  if (self->flags & US_EVENT_DIVISIBLE)
    add_step (self, US_ATOM ("exiting"));
  US_TABLE_FOREACH (cell, &self->process->owned)
    add_step (self, cell->key);
  add_step (self, us_boolean (has_anyone_to_tell (self)));
}

/* Steps also keep the signals of its end behind the messages that it has under way. */
static gboolean
takes_steps (UsAction *self)
{
  return us_process_has_sent_late (self->process) || us_action_choose_variant (self, 1) > 0;
}

/* @crash: (nullable): the reason to log */
static void
wind_up (UsAction *self, UsTerm crash)
{
  gboolean is_at_once = !takes_steps (self);

  if (is_at_once)
    release_all (self);
  if (crash != US_NONE)
    us_action_log_crash (self, crash);
  if (is_at_once)
    signal_end (self, self->value);
  else
    plan_steps (self);
}

void
us_action_take_exit_step (UsAction *self, const UsSignal *step)
{
  UsProcess *process = self->process;

  if (step->ref == US_ATOM ("exiting"))
    us_action_write (self, get_phase (process), step->ref);
  else if (us_is_boolean (step->ref))
    {
      us_action_write (self, get_phase (process), US_ATOM ("gone"));
      release_name (self);
      us_action_signal_ports (self, step->value);
      signal_end (self, step->value);
    }
  else if (us_action_read (self, us_table_cell (&process->owned, step->ref)) != US_NONE)
    us_ets_release (self, process, us_table_cell (&process->owned, step->ref));
}

/* An exit of one event has no phase, which it takes no access to see. */
UsTerm
us_action_read_exit_phase (UsAction *self, UsProcess *process)
{
  if (us_action_read (self, &process->exit) == US_NONE)
    return US_NONE;
  return us_table_peek (&process->flags, US_ATOM ("exit_phase")) != US_NONE
             ? us_action_read (self, get_phase (process))
             : US_ATOM ("gone");
}

gboolean
us_action_await_exit (UsAction *self, UsProcess *process)
{
  return us_table_peek (&process->flags, US_ATOM ("exit_phase")) != US_NONE
         && us_action_await_signal (
             self, us_world_find_signal_before (self->world, process, process->index, US_NO_EVENT));
}

static UsTerm
get_crash_reason (const UsStop *stop)
{
  UsTerm reason = us_term_ref (stop->value);

  if (stop->class == US_ATOM ("exit"))
    return reason;
  if (stop->class == US_ATOM ("throw"))
    reason = US_TUPLE (US_ATOM ("nocatch"), reason);
  return US_TUPLE (reason, us_term_ref (stop->stack));
}

UsAction *
us_world_work_out_exit (UsWorld *self, UsProcess *process, const UsStop *stop,
                        const UsChoice *choice)
{
  UsAction *action = us_world_begin_action (self, process, US_KIND_EXIT, choice);
  gboolean is_logged = stop->status != US_MACHINE_FINISHED && stop->class != US_ATOM ("exit");

  action->site = stop->site;

  /* It has only outlived its neighbours because a node's processes are ended one by one. */
  if (!us_action_has_one_life (action) && us_action_has_stopped (action, process->node))
    {
      end_process (action, US_ATOM ("noconnection"),
                   US_TUPLE (US_ATOM ("signal"), US_ATOM ("noconnection"), process->pid));
      is_logged = FALSE;
    }
  else if (stop->status == US_MACHINE_FINISHED)
    end_process (action, US_ATOM ("normal"),
                 US_TUPLE (US_ATOM ("return"), us_term_ref (stop->value)));
  else
    end_process (action, get_crash_reason (stop),
                 US_TUPLE (stop->class, us_term_ref (stop->value), us_term_ref (stop->stack)));
  wind_up (action, is_logged ? action->value : US_NONE);
  return action;
}

static void
end_by_signal (UsAction *self, UsTerm reason, UsTerm origin)
{
  self->flags |= US_EVENT_STEPLESS;
  self->site = us_world_get_stop (self->world, self->process)->site;
  end_process (self, us_term_ref (reason),
               US_TUPLE (US_ATOM ("signal"), us_term_ref (reason), origin));
}

void
us_action_die (UsAction *self, UsTerm reason, UsTerm origin)
{
  end_by_signal (self, reason, origin);
  wind_up (self, US_NONE);
}

void
us_action_die_with_node (UsAction *self, UsTerm reason, UsTerm origin)
{
  end_by_signal (self, reason, origin);
  self->flags &= ~US_EVENT_DIVISIBLE;
  release_all (self);
}

UsEventId
us_world_kill (UsWorld *self, UsProcess *process, UsTerm reason)
{
  UsAction *action = us_world_begin_action (self, process, US_KIND_EXIT, NULL);

  us_action_die (action, reason, process->pid);
  return us_action_commit (action);
}
