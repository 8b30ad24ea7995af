/* Stopping a node, in two calls. The first ends its processes, which tell nobody. The second breaks
 * their links and monitors and then sends the nodedown messages. Those all have one sender, and
 * come after the last event of the node, so in no schedule does a nodedown overtake the node's
 * signals.
 *
 * In between, the caller has the flag `stopping` and cannot die: a fatal signal is kept in that
 * flag, as {Kind, Origin, Reason}, and the second call sends it again and leaves `false`. */
#include "us-effects.h"
#include "us-mailbox.h"
#include "us-nodes.h"
#include "us-ports.h"

/* A process of a set-up that the run has left alone may as well not have been made yet. It is let
 * be, and us_action_is_cut_off() hides it. */
static gboolean
takes_part (UsAction *action, UsProcess *process)
{
  UsEventId first;

  if (process->track.spawn != US_NO_EVENT)
    return TRUE;
  if (us_action_has_one_life (action))
    return FALSE;
  first = process->track.n_done > 0 ? process->track.events.items[0]
                                    : us_world_find_first_message (action->world, process);
  if (first != US_NO_EVENT && process != action->process)
    us_ids_append (&action->causes, first);
  return first != US_NO_EVENT;
}

static void
stop_processes (UsAction *action, UsNode *node, const UsProcess *spared)
{
  g_autoptr (GPtrArray) processes = us_world_list_node_processes (action->world, node);

  us_action_read (action, &node->population);
  for (guint i = 0; i < processes->len; i++)
    {
      UsProcess *process = g_ptr_array_index (processes, i);

      if (process != spared && !us_process_has_exited (process) && takes_part (action, process))
        us_action_signal (
            action, action->process, process,
            (UsSignal){ US_SIGNAL_NODE_STOP, .value = US_ATOM ("noconnection"), .urgent = TRUE });
    }
}

static void
send_nodedown (UsAction *action, UsNode *node)
{
  us_action_tell_watchers (action, NULL, node);
  us_action_tell_subscribers (action, NULL, node, US_NODE_CLOSED);
}

static UsCell *
get_stopping (UsProcess *process)
{
  return us_table_cell (&process->flags, US_ATOM ("stopping"));
}

/* Its absence takes no access: a death and the calls of a stop are ordered by the caller's track.
 */
static UsTerm
read_stopping (UsAction *action, UsProcess *process)
{
  return us_table_peek (&process->flags, US_ATOM ("stopping")) != US_NONE
             ? us_action_read (action, get_stopping (process))
             : US_NONE;
}

gboolean
us_action_put_off_death (UsAction *self, const UsSignal *signal)
{
  UsTerm stopping = read_stopping (self, self->process);
  UsSignalKind kind = signal->kind == US_SIGNAL_NODE_STOP ? signal->kind : US_SIGNAL_EXIT;

  if (stopping == US_TRUE)
    us_action_write (self, get_stopping (self->process),
                     US_TUPLE (us_small (kind), signal->origin, us_term_ref (signal->value)));
  return stopping != US_NONE && stopping != US_FALSE;
}

gboolean
us_action_is_doomed (UsAction *self, UsProcess *process)
{
  UsTerm stopping = process != self->process ? read_stopping (self, process) : US_NONE;

  return stopping != US_NONE && stopping != US_TRUE;
}

static void
stop_sparing_caller (UsAction *action)
{
  UsTerm stopping = read_stopping (action, action->process);

  if (us_is_tuple (stopping))
    us_action_signal (action, action->process, action->process,
                      (UsSignal){ us_small_value (us_tuple_get (stopping, 0)),
                                  .origin = us_tuple_get (stopping, 1),
                                  .value = us_term_ref (us_tuple_get (stopping, 2)) });
  us_action_write (action, get_stopping (action->process),
                   us_is_tuple (stopping) ? US_FALSE : US_NONE);
}

static UsTerm
stop_node (UsAction *action, const UsTerm *args)
{
  UsCell *running;
  UsNode *node;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  running = us_table_cell (action->world->shared.running_nodes, args[0]);
  if (us_action_read (action, running) == US_NONE)
    return US_FALSE;
  node = us_world_get_node (action->world, running->value);
  if (node != us_action_find_node (action, args[0]))
    return US_FALSE;

  us_action_write (action, running, US_NONE);
  stop_processes (action, node, us_action_has_one_life (action) ? NULL : action->process);
  if (us_action_has_one_life (action))
    {
      send_nodedown (action, node);
      return US_TRUE;
    }
  us_ports_close_node (action, node);
  us_action_write (action, us_action_get_lives_cell (action, args[0]),
                   US_TUPLE (US_ATOM ("stopping"), us_term_ref (us_node_get_key (node))));
  us_action_write (action, get_stopping (action->process), US_TRUE);
  return US_TRUE;
}

static UsTerm
report_stop (UsAction *action, const UsTerm *args)
{
  UsCell *lives = us_action_get_lives_cell (action, args[0]);
  UsTerm key;
  UsNode *node;

  if (!us_is_record (us_action_read (action, lives), US_ATOM ("stopping"), 2))
    return us_action_badarg (action);
  key = us_tuple_get (lives->value, 1);
  node = us_world_get_node (action->world, key);
  us_action_write (action, lives, us_tuple_get (key, US_LIFE_COUNT));
  us_action_break_links (action, NULL, node);
  send_nodedown (action, node);
  stop_processes (action, node, NULL);
  stop_sparing_caller (action);
  return US_TRUE;
}

/* Only the halt of the first node ends the run. */
static UsTerm
halt (UsAction *action, const UsTerm *args)
{
  const UsNode *own = action->process->node;

  if (us_action_is_outside (action))
    return us_action_badarg (action);
  if (own != action->world->home)
    {
      us_action_set_kind (action, US_KIND_STOP);
      action->detail = US_TUPLE (US_ATOM ("unsend"), US_ATOM ("stop_node"), own->name);
      return stop_node (action, &own->name);
    }
  us_action_write (action, &action->world->shared.halt, us_term_ref (args[0]));
  return US_TRUE;
}

static const UsBif bifs[] = {
  { "unsend", "stop_node", 1, .effect = US_EFFECT (STOP, stop_node) },
  { "unsend", "report_stop", 1, .effect = US_EFFECT (SIGNAL, report_stop) },
  { "unsend", "halt", 1, .effect = US_EFFECT (HALT, halt) },
};

void
us_node_stop_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
