/* Starting nodes, and asking about them. */
#include "us-nodes.h"
#include "us-effects.h"
#include "us-faults.h"
#include "us-legacy.h"
#include "us-shared.h"

#include <glib/gi18n-lib.h>

gboolean
us_action_has_one_life (UsAction *self)
{
  return us_legacy_applies (self->world->code, US_LEGACY_NODES_KEEP_STATE);
}

UsTable *
us_world_get_lives (UsWorld *self)
{
  return us_world_get_table (self, US_ATOM ("node_lives"));
}

UsCell *
us_action_get_lives_cell (UsAction *self, UsTerm name)
{
  return us_table_cell (us_world_get_lives (self->world), name);
}

UsNode *
us_action_find_node (UsAction *self, UsTerm name)
{
  UsWorld *world = self->world;
  UsTerm key;

  if (name == self->process->node->name)
    return self->process->node;
  if (name == world->home->name)
    return world->home;
  key = us_action_read (self, us_table_cell (world->shared.running_nodes, name));
  if (key != US_NONE)
    return us_world_get_node (world, key);
  if (us_action_read (self, us_action_get_lives_cell (self, name)) == US_ATOM ("first"))
    us_action_refuse (self,
                      _ ("The node %s cannot be reached by that name, as net_kernel:start does "
                         "not rename it under Unsend. Use node()."),
                      us_atom_name (name));
  return NULL;
}

gboolean
us_action_has_stopped (UsAction *self, const UsNode *node)
{
  UsWorld *world = self->world;
  UsTerm key;

  if (node == world->home || us_action_is_outside (self))
    return FALSE;
  key = us_action_read (self, us_table_cell (world->shared.running_nodes, node->name));
  return key == US_NONE || us_world_get_node (world, key) != node;
}

gboolean
us_action_is_cut_off (UsAction *self, const UsProcess *process)
{
  return process->track.spawn == US_NO_EVENT && !us_action_has_one_life (self)
         && us_action_find_node (self, process->node->name) != process->node;
}

UsTerm
us_node_get_field (const UsNode *self, UsLifeField field, UsTerm of_first)
{
  UsTerm key = us_node_get_key (self);

  return us_is_tuple (key) ? us_tuple_get (key, field) : of_first;
}

static void
boot_node (UsAction *action, UsEventId id)
{
  UsWorld *world = action->world;
  UsTerm name = us_tuple_get (us_world_event (world, id)->detail, 2);

  us_world_boot_node (world,
                      us_world_get_node (world, us_table_peek (world->shared.running_nodes, name)));
}

/* As an operating system's process does, it starts with the environment and the working folder of
 * its parent. @tag: of the table */
static void
hand_down (UsAction *action, UsTerm tag, UsTerm key)
{
  UsTable *own = us_shared_get_on_node (action, tag);
  UsTable *new = us_shared_get (action->world, tag, key);

  us_action_read_table (action, own);
  US_TABLE_FOREACH (cell, own)
    us_action_write (action, us_table_cell (new, cell->key), us_term_ref (cell->value));
}

/* Returns: (transfer full): its key. */
static UsTerm
begin_life (UsAction *action, const UsTerm *args, UsTerm n_lives)
{
  UsTerm count = us_small (n_lives != US_NONE ? us_small_value (n_lives) + 1 : 1);
  gboolean is_meshed = args[1] == US_ATOM ("sociable") && args[2] == US_TRUE
                       && us_node_is_meshed (action->process->node);
  UsTerm key = US_TUPLE (args[0], count, is_meshed ? US_ATOM ("meshed") : us_term_ref (args[1]),
                         us_term_ref (args[3]));

  us_action_write (action, us_action_get_lives_cell (action, args[0]), count);
  hand_down (action, US_ATOM ("environment"), key);
  hand_down (action, US_ATOM ("working_folder"), key);
  return key;
}

static UsTerm
start_node (UsAction *action, const UsTerm *args)
{
  UsTerm n_lives;
  UsTerm key;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  n_lives = us_action_read (action, us_action_get_lives_cell (action, args[0]));
  if ((n_lives != US_NONE && !us_is_small (n_lives))
      || us_action_find_node (action, args[0]) != NULL || action->choice->fails)
    return US_FALSE;
  key = action->bif->arity == 4 ? begin_life (action, args, n_lives) : args[0];
  us_action_write (action, us_table_cell (action->world->shared.running_nodes, args[0]), key);
  if (action->bif->arity == 1 || args[2] == US_TRUE)
    us_action_connect_new_node (action, us_world_get_node (action->world, key));
  action->finish = boot_node;
  return US_TRUE;
}

static UsTerm
name_first_node (UsAction *action, const UsTerm *args)
{
  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  if (us_action_read (action, us_table_cell (action->world->shared.running_nodes, args[0]))
      != US_NONE)
    return US_FALSE;
  us_action_write (action, us_action_get_lives_cell (action, args[0]), US_ATOM ("first"));
  return US_TRUE;
}

static UsTerm
node_options (UsAction *action, const UsTerm *args)
{
  return us_term_ref (us_node_get_field (action->process->node, US_LIFE_OPTIONS, US_ATOM ("none")));
}

static const UsBif bifs[] = {
  { "unsend", "start_node", 4, .effect = US_EFFECT (START, start_node) },
  { "unsend", "name_first_node", 1, .effect = US_EFFECT (WRITE, name_first_node) },
  { "unsend", "node_options", 0, .effect = US_EFFECT (INSPECT, node_options) },

  /* For the modules of 0.2. */
  { "unsend", "start_node", 1, .effect = US_EFFECT (START, start_node) },
};

void
us_nodes_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
  us_node_subscribers_install (code);
  us_node_loss_install (code);
  us_faults_install (code);
}
