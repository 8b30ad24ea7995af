/* Simulated nodes. The first always runs, and all that run are connected to each other. */
#include "us-effects.h"
#include "us-list.h"

gboolean
us_action_is_running (UsAction *self, UsTerm node)
{
  return node == self->process->node->name || node == self->world->home->name
         || us_action_read (self, us_table_cell (self->world->running_nodes, node)) != US_NONE;
}

static UsTerm
start_node (UsAction *action, const UsTerm *args)
{
  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  if (us_action_is_running (action, args[0]) || action->choice->fails)
    return US_FALSE;
  us_action_write (action, us_table_cell (action->world->running_nodes, args[0]), US_TRUE);
  return US_TRUE;
}

static void
stop_processes (UsAction *action, UsNode *node)
{
  UsWorld *world = action->world;

  us_action_read (action, &node->population);
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      const UsProcess *process = us_world_track (world, i);

      if (process->node == node && us_world_is_spawned (world, process)
          && !us_process_has_exited (process))
        us_action_signal (
            action, action->process, process,
            (UsSignal){ US_SIGNAL_NODE_STOP, .value = US_ATOM ("noconnection"), .urgent = TRUE });
    }
}

static void
tell_watchers (UsAction *action, UsNode *node)
{
  us_action_read_table (action, &node->watchers);
  US_TABLE_FOREACH (cell, &node->watchers)
    {
      UsProcess *watcher = us_world_find_pid (action->world, cell->key);

      for (gint64 i = 0; watcher != NULL && i < us_small_value (cell->value); i++)
        us_action_send_message (action, watcher, US_TUPLE (US_ATOM ("nodedown"), node->name));
      us_action_write (action, cell, US_NONE);
    }
}

static UsTerm
stop_node (UsAction *action, const UsTerm *args)
{
  UsCell *running;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  running = us_table_cell (action->world->running_nodes, args[0]);
  if (us_action_read (action, running) == US_NONE)
    return US_FALSE;
  us_action_write (action, running, US_NONE);
  stop_processes (action, us_world_get_node (action->world, args[0]));
  tell_watchers (action, us_world_get_node (action->world, args[0]));
  return US_TRUE;
}

static UsTerm
list_nodes (UsAction *action, const UsTerm *args)
{
  UsWorld *world = action->world;
  const UsNode *own = action->process->node;
  UsListBuilder names = { 0 };

  if (own != world->home)
    us_list_builder_add (&names, world->home->name);
  us_action_read_table (action, world->running_nodes);
  US_TABLE_FOREACH (cell, world->running_nodes)
    if (cell->key != own->name)
      us_list_builder_add (&names, cell->key);
  return us_list_builder_end (&names, US_NIL);
}

static UsTerm
monitor_node (UsAction *action, const UsTerm *args)
{
  UsCell *cell;
  UsTerm old;
  gint64 count;

  if (!us_is_atom (args[0]) || !us_is_boolean (args[1]))
    return us_action_badarg (action);
  if (args[1] == US_TRUE && !us_action_is_running (action, args[0]))
    {
      us_action_send_message (action, action->process, US_TUPLE (US_ATOM ("nodedown"), args[0]));
      return US_TRUE;
    }
  cell =
      us_table_cell (&us_world_get_node (action->world, args[0])->watchers, action->process->pid);
  old = us_action_read (action, cell);
  count = (old != US_NONE ? us_small_value (old) : 0) + (args[1] == US_TRUE ? 1 : -1);
  us_action_write (action, cell, count > 0 ? us_small (count) : US_NONE);
  return US_TRUE;
}

static UsTerm
halt (UsAction *action, const UsTerm *args)
{
  if (us_action_is_outside (action))
    return us_action_badarg (action);
  us_action_write (action, &action->world->halt, us_term_ref (args[0]));
  return US_TRUE;
}

static const UsBif bifs[] = {
  { "unsend", "start_node", 1, .effect = US_EFFECT (START, start_node) },
  { "unsend", "stop_node", 1, .effect = US_EFFECT (STOP, stop_node) },
  { "unsend", "nodes", 0, .effect = US_EFFECT (NODES, list_nodes) },
  { "unsend", "monitor_node", 2, .effect = US_EFFECT (MONITOR, monitor_node) },
  { "unsend", "halt", 1, .effect = US_EFFECT (HALT, halt) },
};

void
us_nodes_install (UsCode *code)
{
  US_ADD_BIFS (code, bifs);
}
