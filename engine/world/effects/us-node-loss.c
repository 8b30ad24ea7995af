/* Losing the connection between two nodes that both go on, by disconnect_node or a partition.
 *
 * The loss waits for the signals that are on their way, so all that was sent before it arrives. A
 * signal that the BEAM would lose on the wire is here one that is sent just after the loss. */
#include "us-list.h"
#include "us-map.h"
#include "us-monitors.h"
#include "us-nodes.h"

UsTable *
us_world_get_partitions (UsWorld *self)
{
  return us_world_get_table (self, US_ATOM ("node_partitions"));
}

static UsCell *
get_partition (UsAction *action, UsTerm name, UsTerm other)
{
  g_auto (UsTerm) sides = US_TUPLE (name, other);

  return us_table_cell (us_world_get_partitions (action->world), sides);
}

static gboolean
is_cut_from (UsAction *action, const UsNode *node, const UsNode *other)
{
  return us_action_read (action, get_partition (action, node->name, other->name)) != US_NONE
         || us_action_read (action, get_partition (action, node->name, US_ATOM ("all"))) != US_NONE;
}

gboolean
us_action_is_partitioned (UsAction *self, const UsNode *a, const UsNode *b)
{
  return a != b && (is_cut_from (self, a, b) || is_cut_from (self, b, a));
}

static UsCell *
get_cookie (UsAction *action, const UsNode *node, UsTerm other)
{
  g_auto (UsTerm) key = US_TUPLE (us_term_ref (us_node_get_key (node)), other);

  return us_table_cell (us_world_get_table (action->world, US_ATOM ("node_cookies")), key);
}

/* Nodes are taken to share their own cookies. So it takes one that @node has set for @other. */
static gboolean
has_wrong_cookie (UsAction *action, const UsNode *node, const UsNode *other)
{
  UsTerm cookie = us_action_read (action, get_cookie (action, node, other->name));
  UsTerm expected;

  if (cookie == US_NONE)
    return FALSE;
  expected = us_action_read (action, get_cookie (action, other, node->name));
  if (expected == US_NONE)
    expected = us_action_read (action, get_cookie (action, other, other->name));
  return cookie != expected;
}

gboolean
us_action_is_barred (UsAction *self, const UsNode *a, const UsNode *b)
{
  return us_action_is_partitioned (self, a, b)
         || (a != b && (has_wrong_cookie (self, a, b) || has_wrong_cookie (self, b, a)));
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  const UsProcess *left = *(UsProcess *const *)a;
  const UsProcess *right = *(UsProcess *const *)b;

  return (left->number > right->number) - (left->number < right->number);
}

GPtrArray *
us_world_list_node_processes (UsWorld *self, const UsNode *node)
{
  GPtrArray *spawned = g_ptr_array_new ();
  GPtrArray *set_up = g_ptr_array_new ();

  for (guint32 i = 0; i < us_world_get_n_processes (self); i++)
    {
      UsProcess *process = us_world_track (self, i);

      if (process->node == node && us_world_is_spawned (self, process))
        g_ptr_array_add (process->track.spawn != US_NO_EVENT ? spawned : set_up, process);
    }
  g_ptr_array_sort (set_up, compare_numbers);
  g_ptr_array_extend_and_steal (spawned, set_up);
  return spawned;
}

static gboolean
is_told (UsAction *action, const UsNode *audience, UsProcess *lost, UsProcess *other)
{
  if (other == NULL || audience == NULL)
    return other != NULL && other->node != lost->node;
  return other->node == audience && !us_action_is_out_of_band (action, lost)
         && !us_action_is_out_of_band (action, other);
}

static void
break_links (UsAction *action, const UsNode *audience, UsProcess *lost)
{
  us_action_read_table (action, &lost->links);
  US_TABLE_FOREACH (cell, &lost->links)
    {
      UsProcess *other = us_world_find_pid (action->world, cell->key);

      if (is_told (action, audience, lost, other)
          && us_action_read (action, us_table_cell (&other->links, lost->pid)) != US_NONE)
        us_action_signal (action, action->process, other,
                          (UsSignal){ US_SIGNAL_LINK_EXIT, .origin = lost->pid,
                                      .value = US_ATOM ("noconnection") });
    }
}

static void
break_monitors (UsAction *action, const UsNode *audience, UsProcess *lost)
{
  us_action_read_table (action, &lost->watchers);
  US_TABLE_FOREACH (cell, &lost->watchers)
    {
      UsProcess *watcher = us_world_find_pid (action->world, cell->value);

      if (!is_told (action, audience, lost, watcher)
          || !us_action_is_monitoring (action, watcher, cell->key))
        continue;
      us_action_signal (action, action->process, watcher,
                        (UsSignal){ US_SIGNAL_DOWN, .origin = lost->pid,
                                    .ref = us_term_ref (cell->key),
                                    .value = US_ATOM ("noconnection") });
      if (audience != NULL)
        us_action_write (action, cell, US_NONE);
    }
}

/* Also of processes that ended earlier, whose own signals may still be on their way. */
void
us_action_break_links (UsAction *self, const UsNode *audience, const UsNode *node)
{
  g_autoptr (GPtrArray) processes = us_world_list_node_processes (self->world, node);

  for (guint i = 0; i < processes->len; i++)
    {
      break_links (self, audience, g_ptr_array_index (processes, i));
      break_monitors (self, audience, g_ptr_array_index (processes, i));
    }
}

static void
await_signals (UsAction *action, const UsNode *from, const UsNode *to)
{
  g_autoptr (GPtrArray) receivers = us_world_list_node_processes (action->world, to);

  for (guint i = 0; i < receivers->len; i++)
    {
      UsProcess *receiver = g_ptr_array_index (receivers, i);
      GHashTableIter iter;
      gpointer sender, channel;

      if (receiver->channels == NULL)
        continue;
      g_hash_table_iter_init (&iter, receiver->channels);

      /* An empty channel may be left of a sender that a search has taken back, and freed. */
      while (g_hash_table_iter_next (&iter, &sender, &channel))
        if (((const UsIds *)channel)->length > 0
            && us_world_track (action->world, GPOINTER_TO_UINT (sender))->node == from)
          us_action_await_channel (action, GPOINTER_TO_UINT (sender), receiver);
    }
}

typedef struct
{
  UsAction *action;
  UsListBuilder orphans; /* the names of the slaves that have lost their master */
  UsListBuilder parted;  /* of those that a partition's first node is cut from */
} UsLoss;

static void
lose_sight (UsLoss *self, const UsNode *node, UsNode *lost, gboolean was_connected, UsNodeNews news)
{
  UsTerm options = us_node_get_field (node, US_LIFE_OPTIONS, US_NONE);

  await_signals (self->action, lost, node);
  us_action_break_links (self->action, node, lost);
  us_action_tell_watchers (self->action, node, lost);
  if (was_connected)
    us_action_tell_subscribers (self->action, node, lost, news);
  if (us_is_map (options) && us_map_get (options, US_ATOM ("master")) == lost->name)
    us_list_builder_add (&self->orphans, node->name);
}

static void
separate (UsLoss *self, UsNode *node, UsNode *other, gboolean is_partition)
{
  UsAction *action = self->action;
  gboolean was_connected = us_action_are_connected (action, node, other);

  if (us_action_has_lost_connection (action, node, other))
    return;
  us_action_set_connection (action, node, other, us_small (action->world->history->n_events));
  lose_sight (self, node, other, was_connected,
              is_partition ? US_NODE_SILENT : US_NODE_DISCONNECTED);
  lose_sight (self, other, node, was_connected, is_partition ? US_NODE_SILENT : US_NODE_CLOSED);
}

/* The first argument is the caller's node, so that the event names both. */
static UsTerm
disconnect (UsAction *action, const UsTerm *args)
{
  UsNode *own = action->process->node;
  UsNode *other = us_is_atom (args[1]) ? us_action_find_node (action, args[1]) : NULL;
  UsLoss loss = { action };

  if (other == NULL || other == own || !us_action_are_connected (action, own, other))
    {
      us_action_set_kind (action, US_KIND_INSPECT);
      return US_FALSE;
    }
  separate (&loss, own, other, FALSE);
  return us_list_builder_end (&loss.orphans, US_NIL);
}

static void
cut_from (UsLoss *self, UsNode *node, UsNode *other)
{
  if (node == NULL || other == NULL || node == other)
    return;
  separate (self, node, other, TRUE);
  us_list_builder_add (&self->parted, other->name);
}

static UsTerm
partition (UsAction *action, const UsTerm *args)
{
  UsWorld *world = action->world;
  UsLoss loss = { action };
  UsNode *node;

  if (!us_is_atom (args[0]) || !us_is_atom (args[1]))
    return us_action_badarg (action);
  node = us_action_find_node (action, args[0]);
  us_action_write (action, get_partition (action, args[0], args[1]), US_TRUE);
  if (args[1] != US_ATOM ("all"))
    cut_from (&loss, node, us_action_find_node (action, args[1]));
  else
    {
      cut_from (&loss, node, world->home);
      us_action_read_table (action, world->shared.running_nodes);
      US_TABLE_FOREACH (cell, world->shared.running_nodes)
        cut_from (&loss, node, us_world_get_node (world, cell->value));
    }
  return US_TUPLE (us_list_builder_end (&loss.parted, US_NIL),
                   us_list_builder_end (&loss.orphans, US_NIL));
}

/* As on the BEAM, it is the next signal that connects them again. */
static UsTerm
heal (UsAction *action, const UsTerm *args)
{
  if (!us_is_atom (args[0]) || !us_is_atom (args[1]))
    return us_action_badarg (action);
  us_action_write (action, get_partition (action, args[0], args[1]), US_NONE);
  return US_ATOM ("ok");
}

static UsTerm
set_cookie (UsAction *action, const UsTerm *args)
{
  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  us_action_write (action, get_cookie (action, action->process->node, args[0]),
                   us_is_atom (args[1]) ? args[1] : US_NONE);
  return US_TRUE;
}

static const UsBif bifs[] = {
  { "unsend", "set_cookie", 2, .effect = US_EFFECT (WRITE, set_cookie) },
  { "unsend", "disconnect", 2, .effect = US_EFFECT (DISCONNECT, disconnect) },
  { "unsend", "partition", 2, .effect = US_EFFECT (DISCONNECT, partition) },
  { "unsend", "heal", 2, .effect = US_EFFECT (WRITE, heal) },
};

void
us_node_loss_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
