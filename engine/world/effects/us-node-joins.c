/* Joining a cluster. On the BEAM two nodes connect, and global goes on to connect each node of one
 * cluster to each of the other. As a rule all that is one event. In its variant each further pair
 * is a signal to the console, whose @ref and @value are the keys of the two nodes. */
#include "us-compare.h"
#include "us-nodes.h"

static gboolean
is_late (UsAction *action)
{
  if (us_action_has_one_life (action) || us_action_is_outside (action))
    return FALSE;
  action->flags |= US_EVENT_DIVISIBLE;
  return us_action_choose_variant (action, 1) > 0;
}

static void
connect_further (UsAction *action, const UsNode *a, const UsNode *b, gboolean may_be_late)
{
  if (us_action_are_connected (action, a, b))
    return;
  if (may_be_late && is_late (action))
    us_action_signal (action, action->process, action->world->console,
                      (UsSignal){ US_SIGNAL_JOIN, .ref = us_term_ref (us_node_get_key (a)),
                                  .value = us_term_ref (us_node_get_key (b)) });
  else
    us_action_connect_pair (action, a, b);
}

/* All the nodeups that this sends are the console's. */
void
us_action_take_join (UsAction *self, const UsSignal *signal)
{
  const UsNode *a = us_world_get_node (self->world, signal->ref);
  const UsNode *b = us_world_get_node (self->world, signal->value);

  us_action_order_console_signals (self);
  if (!us_action_has_stopped (self, a) && !us_action_has_stopped (self, b)
      && !us_action_has_lost_connection (self, a, b))
    us_action_connect_pair (self, a, b);
}

/* Returns: (transfer container): @node, and the sociable ones that it is connected to. */
static GPtrArray *
list_cluster (UsAction *action, const UsNode *node)
{
  GPtrArray *nodes = us_action_list_connected (action, node);

  for (guint i = nodes->len; i-- > 0;)
    if (!us_node_is_sociable (g_ptr_array_index (nodes, i))
        || us_action_get_connection_type (action, node, g_ptr_array_index (nodes, i))
               != US_ATOM ("visible"))
      g_ptr_array_remove_index (nodes, i);
  g_ptr_array_insert (nodes, 0, (gpointer)node);
  return nodes;
}

void
us_action_join (UsAction *self, const UsNode *a, const UsNode *b, gboolean may_be_late)
{
  g_autoptr (GPtrArray) left = NULL;
  g_autoptr (GPtrArray) right = NULL;

  if (us_node_is_sociable (a) && us_node_is_sociable (b) && !us_action_are_connected (self, a, b)
      && !us_action_is_barred (self, a, b))
    {
      left = list_cluster (self, a);
      right = list_cluster (self, b);
    }
  us_action_connect_pair (self, a, b);
  for (guint i = 0; left != NULL && i < left->len; i++)
    for (guint j = 0; j < right->len; j++)
      connect_further (self, g_ptr_array_index (left, i), g_ptr_array_index (right, j),
                       may_be_late);
}

static gboolean
has_third_node (UsAction *action)
{
  return action->world->shared.running_nodes->n_live > 0;
}

static void
hold_apart (UsAction *action, const UsNode *node, const UsNode *other, gboolean is_joining_late)
{
  if (other == node || !us_node_is_meshed (other))
    return;
  if (us_action_is_partitioned (action, node, other))
    us_action_set_connection (action, node, other, US_FALSE);
  else if (is_joining_late && other != action->process->node)
    {
      us_action_set_connection (action, node, other, US_FALSE);
      connect_further (action, node, other, TRUE);
    }
}

/* As a rule it reads no list of the nodes, so that two starts stay independent. */
static void
mesh (UsAction *action, const UsNode *node)
{
  UsWorld *world = action->world;
  gboolean is_joining_late = has_third_node (action) && is_late (action);

  if (!us_action_has_one_life (action))
    us_action_read_table (action, us_world_get_partitions (world));
  if (!is_joining_late && us_world_get_partitions (world)->n_live == 0)
    return;
  hold_apart (action, node, world->home, is_joining_late);
  us_action_read_table (action, world->shared.running_nodes);
  US_TABLE_FOREACH (cell, world->shared.running_nodes)
    hold_apart (action, node, us_world_get_node (world, cell->value), is_joining_late);
}

void
us_action_connect_new_node (UsAction *self, const UsNode *node)
{
  const UsNode *own = self->process->node;
  UsTable *connections = us_world_get_connections (self->world);

  if (!us_node_is_meshed (node))
    {
      us_action_join (self, own, node, TRUE);
      return;
    }
  mesh (self, node);
  us_action_tell_subscribers (self, NULL, node, US_NODE_UP);
  us_action_read_table (self, connections);
  US_TABLE_FOREACH (cell, connections)
    {
      const UsNode *other = us_world_get_node (self->world, us_tuple_get (cell->key, 1));

      if (cell->value == US_TRUE && us_equal (us_tuple_get (cell->key, 0), us_node_get_key (own))
          && us_node_is_sociable (other) && !us_node_is_meshed (other)
          && us_action_find_node (self, other->name) == other)
        connect_further (self, node, other, TRUE);
    }
}
