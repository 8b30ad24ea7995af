/* Who hears that a node has come or gone. */
#include "us-nodes.h"
#include "us-services.h"
#include "us-signals.h"

static UsTable *
get_subscribers (UsAction *action)
{
  return us_world_get_table (action->world, US_ATOM ("node_subscribers"));
}

/* {Subscriber, Key}: {Pid, Id} of the event that last sent it a nodeup for that node. */
static UsTable *
get_nodeups (UsAction *action)
{
  return us_world_get_table (action->world, US_ATOM ("node_greetings"));
}

static void
note_nodeup (UsAction *action, const UsProcess *subscriber, const UsNode *node)
{
  g_auto (UsTerm) key = US_TUPLE (subscriber->pid, us_term_ref (us_node_get_key (node)));

  if (!us_action_has_one_life (action) && !us_action_is_outside (action))
    us_action_write (action, us_table_cell (get_nodeups (action), key),
                     US_TUPLE (action->process->pid, us_small (action->world->history->n_events)));
}

/* It takes no access: the cell is written with the connection, which the action has read. */
void
us_action_await_nodeup (UsAction *self, const UsProcess *to, const UsNode *node)
{
  g_auto (UsTerm) key = US_TUPLE (to->pid, us_term_ref (us_node_get_key (node)));
  UsTerm sent = us_table_peek (get_nodeups (self), key);

  if (sent != US_NONE && !us_action_is_outside (self))
    us_action_await_signal (
        self, us_world_find_signal_before (
                  self->world, to, us_world_find_pid (self->world, us_tuple_get (sent, 0))->index,
                  us_small_value (us_tuple_get (sent, 1)) + 1));
}

/* Returns: (transfer full). @infos: `plain`, or the third element for each UsNodeNews */
static UsTerm
make_news (UsTerm infos, const UsNode *node, UsNodeNews news)
{
  UsTerm tag = news == US_NODE_UP ? US_ATOM ("nodeup") : US_ATOM ("nodedown");

  if (!us_is_tuple (infos) || us_tuple_size (infos) <= news)
    return US_TUPLE (tag, node->name);
  return US_TUPLE (tag, node->name, us_term_ref (us_tuple_get (infos, news)));
}

void
us_action_tell_subscribers (UsAction *self, const UsNode *audience, const UsNode *node,
                            UsNodeNews news)
{
  us_action_read_table (self, get_subscribers (self));
  US_TABLE_FOREACH (cell, get_subscribers (self))
    {
      UsProcess *subscriber = us_world_find_pid (self->world, us_tuple_get (cell->key, 0));

      if (subscriber == NULL
          || (audience != NULL ? subscriber->node != audience
                               : !us_action_are_connected (self, subscriber->node, node))
          || us_tuple_get (cell->key, 2)
                 != us_action_get_connection_type (self, subscriber->node, node))
        continue;
      for (gint64 i = 0; i < us_small_value (cell->value); i++)
        us_action_signal (
            self, self->process, subscriber,
            (UsSignal){ news == US_NODE_UP ? US_SIGNAL_NODEUP : US_SIGNAL_MESSAGE,
                        .value = make_news (us_tuple_get (cell->key, 1), node, news) });
      if (news == US_NODE_UP)
        note_nodeup (self, subscriber, node);
    }
}

void
us_action_tell_watchers (UsAction *self, const UsNode *audience, UsNode *node)
{
  us_action_read_table (self, &node->watchers);
  US_TABLE_FOREACH (cell, &node->watchers)
    {
      UsProcess *watcher = us_world_find_pid (self->world, cell->key);

      if (audience != NULL
          && (watcher == NULL || watcher->node != audience
              || us_action_is_out_of_band (self, watcher)))
        continue;
      for (gint64 i = 0; watcher != NULL && i < us_small_value (cell->value); i++)
        us_action_send_message (self, watcher, US_TUPLE (US_ATOM ("nodedown"), node->name));
      us_action_write (self, cell, US_NONE);
    }
}

/* Counts one subscription more, or one less. */
static void
subscribe (UsAction *action, UsCell *cell, gboolean more)
{
  UsTerm old = us_action_read (action, cell);
  gint64 count = (old != US_NONE ? us_small_value (old) : 0) + (more ? 1 : -1);

  us_action_write (action, cell, count > 0 ? us_small (count) : US_NONE);
}

static UsTerm
monitor_node (UsAction *action, const UsTerm *args)
{
  UsNode *node;

  if (!us_is_atom (args[0]) || !us_is_boolean (args[1]))
    return us_action_badarg (action);
  node = us_action_find_node (action, args[0]);
  if (node != NULL && !us_action_can_reach (action, node))
    node = NULL;
  if (node != NULL && args[1] == US_TRUE)
    us_action_connect_by_signal (action, node);
  if (node != NULL)
    subscribe (action, us_table_cell (&node->watchers, action->process->pid), args[1] == US_TRUE);
  else if (args[1] == US_TRUE)
    us_action_send_message (action, action->process, US_TUPLE (US_ATOM ("nodedown"), args[0]));
  return US_TRUE;
}

/* A set-up's subscription is ignored: the start of a node would show whether it had been made. */
static UsTerm
monitor_nodes (UsAction *action, const UsTerm *args)
{
  UsTerm type = action->bif->arity == 3 ? args[2] : US_ATOM ("visible");
  g_auto (UsTerm) key = US_TUPLE (action->process->pid, us_term_ref (args[1]), us_term_ref (type));
  UsCell *cell = us_table_cell (get_subscribers (action), key);

  if (!us_is_boolean (args[0]))
    return us_action_badarg (action);
  if (us_action_is_hidden_setup (action))
    return US_ATOM ("ok");
  if (args[0] == US_TRUE)
    subscribe (action, cell, TRUE);
  else
    us_action_write (action, cell, US_NONE);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "unsend", "monitor_node", 2, .effect = US_EFFECT (MONITOR, monitor_node) },
  { "unsend", "monitor_nodes", 3, .effect = US_EFFECT (MONITOR, monitor_nodes) },

  /* For the modules of 0.2. */
  { "unsend", "monitor_nodes", 2, .effect = US_EFFECT (MONITOR, monitor_nodes) },
};

void
us_node_subscribers_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
