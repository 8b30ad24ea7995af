/* Links and exit/2. A link is a cell at each end; an exit leaves the far one for its signal. */
#include "us-effects.h"
#include "us-list.h"
#include "us-nodes.h"
#include "us-ports.h"
#include "us-refusals.h"

void
us_action_link (UsAction *self, UsProcess *other)
{
  us_action_write (self, us_table_cell (&self->process->links, other->pid), US_TRUE);
  if (!us_action_watch_late (self, other, US_NONE))
    us_action_write (self, us_table_cell (&other->links, self->process->pid), US_TRUE);
}

UsTerm
us_action_explain_absence (UsAction *self, UsTerm node)
{
  const UsNode *life = us_action_find_node (self, node);

  return life != NULL && us_action_can_reach (self, life) ? US_ATOM ("noproc")
                                                          : US_ATOM ("noconnection");
}

static gboolean
raises_noproc (UsAction *action, UsTerm pid)
{
  return us_pid_node (pid) == action->process->node->name
         && us_action_read (action, &action->process->trap_exit) == US_NONE;
}

static UsTerm
link_to_nobody (UsAction *action, const UsProcess *dead, UsTerm pid)
{
  UsProcess *caller = action->process;

  if (raises_noproc (action, pid))
    return us_action_raise (action, US_ATOM ("noproc"));
  us_action_signal (action, dead != NULL ? dead : caller, caller,
                    (UsSignal){ US_SIGNAL_EXIT, .origin = pid,
                                .value = us_action_explain_absence (action, us_pid_node (pid)) });
  return US_TRUE;
}

static UsTerm
link_port (UsAction *action, UsTerm id)
{
  UsPort port;

  if (us_port_find (&port, action, id))
    us_port_set_link (&port, action->process, TRUE);
  else if (us_action_read (action, &action->process->trap_exit) == US_NONE)
    return us_action_raise (action, US_ATOM ("noproc"));
  else if (us_action_read (action, us_table_cell (&action->process->links, id)) == US_NONE)
    us_action_signal (action, action->process, action->process,
                      (UsSignal){ US_SIGNAL_EXIT, .origin = id, .value = US_ATOM ("noproc") });
  return US_TRUE;
}

static UsTerm
unlink_port (UsAction *action, UsTerm id)
{
  UsPort port;

  if (us_port_find (&port, action, id))
    us_port_set_link (&port, action->process, FALSE);
  else
    us_action_write (action, us_table_cell (&action->process->links, id), US_NONE);
  return US_TRUE;
}

static UsTerm
link_process (UsAction *action, const UsTerm *args)
{
  UsProcess *other = us_is_pid (args[0]) ? us_world_find_pid (action->world, args[0]) : NULL;
  UsTerm phase;

  if (us_action_takes_port (action, args[0]))
    return link_port (action, args[0]);
  if (!us_is_pid (args[0]))
    return us_action_badarg (action);
  if (other == action->process || (other != NULL && us_action_await (action, other))
      || us_action_read (action, us_table_cell (&action->process->links, args[0])) != US_NONE)
    return US_TRUE;
  phase = other != NULL ? us_action_read_exit_phase (action, other) : US_ATOM ("gone");
  if (other == NULL || phase == US_ATOM ("gone") || us_action_is_cut_off (action, other)
      || (phase == US_ATOM ("exiting") && raises_noproc (action, args[0])))
    return link_to_nobody (action, other, args[0]);
  if (!us_action_connect_to (action, other))
    return link_to_nobody (action, NULL, args[0]);
  us_action_link (action, other);

  /* The last step of its exit answers a link that came too late. */
  if (phase != US_NONE && action->variant == 0)
    us_action_write (action, us_table_cell (&other->links, action->process->pid),
                     US_ATOM ("noproc"));
  return US_TRUE;
}

static UsTerm
unlink_process (UsAction *action, const UsTerm *args)
{
  UsProcess *other;
  UsCell *own;

  if (us_action_takes_port (action, args[0]))
    return unlink_port (action, args[0]);
  if (!us_is_pid (args[0]))
    return us_action_badarg (action);
  other = us_world_find_pid (action->world, args[0]);
  own = us_table_cell (&action->process->links, args[0]);
  if (us_action_read (action, own) == US_NONE)
    return US_TRUE;
  us_action_write (action, own, US_NONE);
  if (other != NULL)
    us_action_write (action, us_table_cell (&other->links, action->process->pid), US_NONE);
  return US_TRUE;
}

static UsTerm
send_exit (UsAction *action, const UsTerm *args)
{
  UsProcess *target;
  UsPort port;

  if (us_action_takes_port (action, args[0]))
    {
      if (us_port_find (&port, action, args[0]))
        us_port_take_exit (&port, args[1], NULL);
      return US_TRUE;
    }
  if (us_is_reference (args[0]) && us_otp_release >= 28)
    return us_refuse_call (action, "alias");
  if (!us_is_pid (args[0]))
    return us_action_badarg (action);
  target = us_world_find_pid (action->world, args[0]);
  if (target != NULL && us_action_connect_to (action, target))
    us_action_signal (action, action->process, target,
                      (UsSignal){ US_SIGNAL_EXIT, .value = us_term_ref (args[1]) });
  return US_TRUE;
}

static UsTerm
link_with_options (UsAction *action, const UsTerm *args)
{
  return args[1] == US_NIL ? link_process (action, args) : us_refuse_options (action, args[1]);
}

static UsTerm
exit_with_options (UsAction *action, const UsTerm *args)
{
  return args[2] == US_NIL ? send_exit (action, args) : us_refuse_options (action, args[2]);
}

static const UsBif bifs[] = {
  { "erlang", "link", 1, .effect = US_EFFECT (LINK, link_process) },
  { "erlang", "link", 2, .effect = US_EFFECT (LINK, link_with_options) },
  { "erlang", "unlink", 1, .effect = US_EFFECT (UNLINK, unlink_process) },
  { "erlang", "exit", 2, .effect = US_EFFECT (SIGNAL, send_exit) },
  { "erlang", "exit", 3, .effect = US_EFFECT (SIGNAL, exit_with_options) },
};

void
us_link_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
