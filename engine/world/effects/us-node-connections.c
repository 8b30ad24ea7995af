/* Which nodes are connected, and which signals get from one to another. Each such signal reads the
 * cell of its connection, so it comes either before a loss of that, and arrives, or after. */
#include "us-faults.h"
#include "us-list.h"
#include "us-map.h"
#include "us-nodes.h"
#include "us-services.h"
#include "us-signals.h"

#include <glib/gi18n-lib.h>

#define HIDDEN US_ATOM ("hidden")
#define OUT_OF_BAND US_ATOM ("unsend_out_of_band")

static UsTerm
get_manner (const UsNode *node)
{
  return us_node_get_field (node, US_LIFE_MANNER, US_ATOM ("meshed"));
}

gboolean
us_node_is_meshed (const UsNode *self)
{
  return get_manner (self) == US_ATOM ("meshed");
}

gboolean
us_node_is_sociable (const UsNode *self)
{
  return us_node_is_meshed (self) || get_manner (self) == US_ATOM ("sociable");
}

void
us_process_put_out_of_band (UsProcess *self)
{
  us_cell_exchange (us_table_cell (&self->flags, OUT_OF_BAND), US_TRUE);
}

gboolean
us_process_is_out_of_band (UsProcess *self)
{
  return us_process_is_system (self) && us_table_peek (&self->flags, OUT_OF_BAND) != US_NONE;
}

gboolean
us_action_is_out_of_band (UsAction *self, UsProcess *process)
{
  return process == self->world->console || us_process_is_out_of_band (process);
}

UsTable *
us_world_get_connections (UsWorld *self)
{
  return us_world_get_table (self, US_ATOM ("node_connections"));
}

static UsCell *
get_connection (UsAction *action, const UsNode *from, const UsNode *to)
{
  g_auto (UsTerm) pair =
      US_TUPLE (us_term_ref (us_node_get_key (from)), us_term_ref (us_node_get_key (to)));

  return us_table_cell (us_world_get_connections (action->world), pair);
}

static UsTerm
read_connection (UsAction *action, const UsNode *a, const UsNode *b)
{
  UsTerm value = a != b ? us_action_read (action, get_connection (action, a, b)) : US_TRUE;

  return value != US_NONE ? value : us_boolean (us_node_is_meshed (a) && us_node_is_meshed (b));
}

gboolean
us_action_are_connected (UsAction *self, const UsNode *a, const UsNode *b)
{
  UsTerm connection = read_connection (self, a, b);

  return connection == US_TRUE || connection == HIDDEN;
}

UsTerm
us_action_get_connection_type (UsAction *self, const UsNode *a, const UsNode *b)
{
  return get_manner (a) == HIDDEN || get_manner (b) == HIDDEN
                 || read_connection (self, a, b) == HIDDEN
                 || get_connection (self, a, b)->value == HIDDEN
             ? HIDDEN
             : US_ATOM ("visible");
}

gboolean
us_action_has_lost_connection (UsAction *self, const UsNode *a, const UsNode *b)
{
  return us_is_small (read_connection (self, a, b));
}

void
us_action_set_connection (UsAction *self, const UsNode *a, const UsNode *b, UsTerm value)
{
  us_action_write (self, get_connection (self, a, b), value);
  us_action_write (self, get_connection (self, b, a), value);
}

/* All have heard of the end of one connection before the next begins. */
static void
await_news_of (UsAction *action, UsEventId loss)
{
  const UsIds *sends = &action->world->signals.sends;

  for (guint32 i = us_world_find_sent_signal (action->world, loss);
       i < sends->length && sends->items[i] == loss; i++)
    us_action_await_signal (action, i);
}

/* @how: true or `hidden` */
static void
connect_as (UsAction *self, const UsNode *a, const UsNode *b, UsTerm how)
{
  UsTerm before = read_connection (self, a, b);

  if (us_action_are_connected (self, a, b) || us_action_is_barred (self, a, b))
    return;
  if (us_is_small (before))
    await_news_of (self, us_small_value (before));
  us_action_set_connection (self, a, b, how);
  us_action_tell_subscribers (self, a, b, US_NODE_UP);
  us_action_tell_subscribers (self, b, a, US_NODE_UP);
}

void
us_action_connect_pair (UsAction *self, const UsNode *a, const UsNode *b)
{
  connect_as (self, a, b, US_TRUE);
}

GPtrArray *
us_action_list_connected (UsAction *self, const UsNode *node)
{
  UsWorld *world = self->world;
  GPtrArray *nodes = g_ptr_array_new ();

  if (node != world->home && us_action_are_connected (self, node, world->home))
    g_ptr_array_add (nodes, world->home);
  us_action_read_table (self, world->shared.running_nodes);
  US_TABLE_FOREACH (cell, world->shared.running_nodes)
    {
      UsNode *other = us_world_get_node (world, cell->value);

      if (other != node && us_action_are_connected (self, node, other))
        g_ptr_array_add (nodes, other);
    }
  return nodes;
}

/* Whether net_kernel:connect_node would succeed. */
static gboolean
can_connect (UsAction *self, const UsNode *node)
{
  const UsNode *own = self->process->node;

  if (node == own || us_action_has_one_life (self))
    return TRUE;
  return (us_action_are_connected (self, own, node)
          || us_action_is_out_of_band (self, self->process)
          || !us_action_is_barred (self, own, node))
         && !us_action_has_stopped (self, own);
}

/* OTP's own processes make no first connection, since it would show that they are there. */
static gboolean
needs_no_connection (UsAction *action, const UsNode *node)
{
  UsProcess *own = action->process;

  return us_action_are_connected (action, own->node, node)
         || (us_process_is_system (own)
             && (us_action_is_out_of_band (action, own)
                 || !us_action_has_lost_connection (action, own->node, node)));
}

/* What dist_auto_connect lets a signal do. */
static gboolean
connects_by_itself (UsAction *action, const UsNode *node)
{
  const UsNode *own = action->process->node;
  UsTerm options = us_node_get_field (own, US_LIFE_OPTIONS, US_NONE);
  UsTerm setting = us_is_map (options) ? us_map_get (options, US_ATOM ("auto_connect")) : US_TRUE;

  return setting == US_ATOM ("once") ? !us_action_has_lost_connection (action, own, node)
                                     : setting != US_FALSE;
}

gboolean
us_action_can_reach (UsAction *self, const UsNode *node)
{
  return can_connect (self, node)
         && (node == self->process->node || us_action_has_one_life (self)
             || connects_by_itself (self, node) || needs_no_connection (self, node));
}

gboolean
us_action_is_in_touch (UsAction *self, UsProcess *other)
{
  const UsNode *own = self->process->node;

  if (other->node == own || us_action_has_one_life (self))
    return TRUE;
  if (us_action_has_lost_connection (self, own, other->node)
      && !us_action_is_out_of_band (self, self->process))
    return us_action_is_out_of_band (self, other);
  return us_action_can_reach (self, other->node) || us_action_is_out_of_band (self, other);
}

void
us_action_connect_by_signal (UsAction *self, const UsNode *node)
{
  const UsNode *own = self->process->node;

  if (needs_no_connection (self, node))
    return;

  /* Only where every node is within reach, as in the sessions of 0.2. */
  if (!connects_by_itself (self, node))
    us_action_refuse (self,
                      _ ("%s has dist_auto_connect set to never, and is not connected to %s. "
                         "Unsend does not support losing a signal in that way."),
                      us_atom_name (own->name), us_atom_name (node->name));
  us_action_join (self, own, node, self->posts);
}

/* The console, the logger and the controller of a peer do not stand for distribution here. */
static gboolean
calls_for_connection (UsAction *action, UsProcess *process)
{
  if (us_action_is_out_of_band (action, process))
    return FALSE;
  return !us_process_is_system (process)
         || us_action_has_lost_connection (action, action->process->node, process->node)
         || (process->track.spawn == US_NO_EVENT && process->name.value != US_ATOM ("logger"));
}

gboolean
us_action_connect_to (UsAction *self, UsProcess *other)
{
  UsProcess *own = self->process;

  if (own == NULL || other == NULL || other->node == own->node)
    return TRUE;
  if (!us_action_can_reach (self, other->node) && !us_action_is_out_of_band (self, other))
    return FALSE;
  if (calls_for_connection (self, other) && !us_action_are_connected (self, own->node, other->node)
      && us_action_find_node (self, other->node->name) == other->node)
    us_action_connect_by_signal (self, other->node);
  us_action_await_nodeup (self, other, own->node);
  us_action_await_nodeup (self, own, other->node);
  if (us_process_has_sent_late_to (own, other->node))
    us_action_await (self, own);
  return TRUE;
}

gboolean
us_action_is_connected (UsAction *self, UsTerm name)
{
  const UsNode *node = us_action_find_node (self, name);

  return node != NULL && needs_no_connection (self, node) && us_action_can_reach (self, node);
}

static UsTerm
connect_node (UsAction *action, const UsTerm *args)
{
  const UsNode *node;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  node = us_action_find_node (action, args[0]);
  if (node == NULL || !can_connect (action, node))
    return US_ATOM ("noconnection");
  if (action->bif->arity == 2)
    connect_as (action, action->process->node, node, HIDDEN);
  else
    us_action_join (action, action->process->node, node, TRUE);
  return US_TRUE;
}

static UsTerm
is_reachable (UsAction *action, const UsTerm *args)
{
  const UsNode *node;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  node = us_action_find_node (action, args[0]);
  return us_boolean (node != NULL && us_action_can_reach (action, node));
}

/* A set-up sees its node as it was before it was connected. */
static UsTerm
list_nodes (UsAction *action, const UsTerm *args)
{
  UsWorld *world = action->world;
  const UsNode *own = action->process->node;
  UsTerm type = action->bif->arity == 1 ? args[0] : US_ATOM ("connected");
  g_autoptr (GPtrArray) nodes = us_action_list_connected (action, own);
  UsListBuilder names = { 0 };

  if ((own != world->home && us_table_peek (world->shared.running_nodes, own->name) == US_NONE)
      || us_action_is_hidden_setup (action))
    return US_NIL;
  for (guint i = 0; i < nodes->len; i++)
    {
      const UsNode *other = g_ptr_array_index (nodes, i);

      if (type == US_ATOM ("connected")
          || type == us_action_get_connection_type (action, own, other))
        us_list_builder_add (&names, other->name);
    }
  return us_list_builder_end (&names, US_NIL);
}

static const UsBif bifs[] = {
  { "unsend", "connect_node", 1, .effect = US_EFFECT (INSPECT, connect_node) },
  { "unsend", "connect_node", 2, .effect = US_EFFECT (INSPECT, connect_node) },
  { "unsend", "is_running", 1, .effect = US_EFFECT (INSPECT, is_reachable) },
  { "unsend", "nodes", 1, .effect = US_EFFECT (NODES, list_nodes) },

  /* For the modules of 0.2. */
  { "unsend", "nodes", 0, .effect = US_EFFECT (NODES, list_nodes) },
};

void
us_node_connections_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
