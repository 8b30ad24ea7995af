/* A message to {Name, Node} goes to whoever has the name when it arrives. As a rule the name is
 * looked up at the send, and only the arrival may be late. In the send's variant the message is
 * *under way*: a signal from the sender to itself, whose delivery looks the name up.
 *
 * Nothing of that sender may overtake it, and its receiver is not known. So the sender's flag
 * `sent_late` lists the node: its later messages there take the same way, and its other signals
 * wait for them. The signal's @ref is a pid, or {Name, Key of the node}. */
#include "us-compare.h"
#include "us-effects.h"
#include "us-nodes.h"
#include "us-services.h"
#include "us-signals.h"

/* Only the process's own events write it, so they need no access to read it. */
static UsTerm
list_nodes (UsProcess *process)
{
  UsTerm nodes =
      process->flags.n_live > 0 ? us_table_peek (&process->flags, US_ATOM ("sent_late")) : US_NONE;

  return nodes != US_NONE ? nodes : US_NIL;
}

gboolean
us_process_has_sent_late (UsProcess *process)
{
  return list_nodes (process) != US_NIL;
}

gboolean
us_process_has_sent_late_to (UsProcess *process, const UsNode *node)
{
  return us_list_contains (list_nodes (process), us_node_get_key (node));
}

/* Returns: a pending signal that the message would have to follow if it went to the same process.
 */
static guint32
find_signal_ahead (UsAction *action, const UsNode *node)
{
  UsWorld *world = action->world;
  g_auto (UsIds) pending = { 0 };

  us_world_list_pending_signals (world, &pending);
  for (guint32 i = 0; i < pending.length; i++)
    {
      const UsSignal *signal = us_world_signal (world, pending.items[i]);

      if (us_world_track (world, signal->to)->node == node
          && (signal->from == action->process->index || signal->kind == US_SIGNAL_NODEUP))
        return pending.items[i];
    }
  return US_NO_SIGNAL;
}

/* Returns: (nullable): the other node that @destination is on. */
static UsNode *
find_far_node (UsAction *action, UsTerm destination)
{
  UsProcess *target;

  if (us_is_pid (destination))
    {
      target = us_process_has_sent_late (action->process)
                   ? us_world_find_pid (action->world, destination)
                   : NULL;
      return target != NULL && target->node != action->process->node
                     && us_action_is_in_touch (action, target)
                 ? target->node
                 : NULL;
    }
  if (us_tuple_get (destination, 1) == action->process->node->name
      || us_action_has_one_life (action) || us_action_is_outside (action)
      || us_process_is_system (action->process))
    return NULL;
  us_action_set_up_process (action, us_tuple_get (destination, 0));
  return us_action_is_connected (action, us_tuple_get (destination, 1))
             ? us_action_find_node (action, us_tuple_get (destination, 1))
             : NULL;
}

/* Returns: whether the first message to @node that could be under way is. */
static gboolean
begin (UsAction *action, const UsNode *node)
{
  UsProcess *sender = action->process;

  action->flags |= US_EVENT_DIVISIBLE;
  if (action->choice == NULL || action->choice->variant != 1
      || find_signal_ahead (action, node) != US_NO_SIGNAL)
    return FALSE;
  us_action_choose_variant (action, 1);
  us_action_write (
      action, us_table_cell (&sender->flags, US_ATOM ("sent_late")),
      us_cons (us_term_ref (us_node_get_key (node)), us_term_ref (list_nodes (sender))));
  return TRUE;
}

gboolean
us_action_send_late (UsAction *self, UsTerm destination, UsTerm message)
{
  UsProcess *sender = self->process;
  UsNode *node = find_far_node (self, destination);
  UsSignal signal = { US_SIGNAL_UNDER_WAY, .ref = destination };

  if (node == NULL)
    return FALSE;
  if (us_process_has_sent_late_to (sender, node))
    us_action_await_signal (self, find_signal_ahead (self, node));
  else if (us_is_pid (destination) || !begin (self, node))
    return FALSE;

  if (!us_is_pid (destination))
    signal.ref = US_TUPLE (us_tuple_get (destination, 0), us_term_ref (us_node_get_key (node)));
  signal.value = us_term_ref (message);
  us_action_signal (self, sender, sender, signal);
  g_array_index (self->signals, UsSignal, self->signals->len - 1).urgent = FALSE;
  us_action_post (self,
                  us_is_pid (destination) ? us_world_find_pid (self->world, destination) : NULL);
  self->posts = FALSE;
  return TRUE;
}

UsTerm
us_action_take_late_message (UsAction *self, const UsSignal *signal)
{
  UsWorld *world = self->world;
  UsTerm pid = signal->ref;
  UsProcess *receiver;

  if (!us_is_pid (pid))
    pid = us_action_read_name (self, us_world_get_node (world, us_tuple_get (pid, 1)),
                               us_tuple_get (pid, 0));
  receiver = pid != US_NONE ? us_world_find_pid (world, pid) : NULL;
  if (receiver == NULL || !us_action_is_in_touch (self, receiver))
    return US_NONE;
  self->target = receiver;
  return us_term_ref (signal->value);
}
