/* Registered names. Each has two cells: its own, with {Pid, TupleId}, and that of its process. */
#include "us-effects.h"
#include "us-legacy.h"
#include "us-list.h"
#include "us-nodes.h"
#include "us-ports.h"
#include "us-refusals.h"
#include "us-services.h"

/* It holds a value once the console has given up the name `user`. */
static UsCell *
get_user_cell (UsAction *self, const UsTable *names)
{
  return us_table_cell (us_world_get_table (self->world, US_ATOM ("without_user")), names->name);
}

static UsTerm
read_name (UsAction *self, UsCell *cell)
{
  UsTerm entry = us_action_read (self, cell);
  UsTerm name = cell->key;

  /* The console has this name on every node, without an entry. In 0.2 it had a second. */
  if ((name == US_ATOM ("user")
       && us_action_read (self, get_user_cell (self, cell->table)) == US_NONE)
      || (name == US_ATOM ("standard_error")
          && us_legacy_applies (self->world->code, US_LEGACY_MODULES_OF_0_2)))
    return self->world->console->pid;
  return entry != US_NONE ? us_tuple_get (entry, 0) : US_NONE;
}

UsTerm
us_node_find_plain_name (UsNode *self, UsTerm name, UsCell **cell)
{
  *cell = us_table_cell (self->names, name);
  if ((*cell)->value == US_NONE || name == US_ATOM ("user") || name == US_ATOM ("standard_error")
      || !us_is_pid (us_tuple_get ((*cell)->value, 0)))
    return US_NONE;
  return us_tuple_get ((*cell)->value, 0);
}

UsTerm
us_action_read_name (UsAction *self, UsNode *node, UsTerm name)
{
  return read_name (self, us_table_cell (node->names, name));
}

UsTerm
us_action_look_up_name (UsAction *self, UsNode *node, UsTerm name)
{
  UsCell *cell = us_table_cell (node->names, name);

  if (G_LIKELY (cell->value != US_NONE))
    return read_name (self, cell);
  us_action_set_up_process (self, name);
  return us_action_read_name (self, node, name);
}

UsTerm
us_action_look_up_remote_name (UsAction *self, UsTerm node_name, UsTerm name)
{
  UsNode *node;

  if (node_name == self->process->node->name)
    return us_action_look_up_name (self, self->process->node, name);
  us_action_set_up_process (self, name);
  node = us_action_has_one_life (self) ? us_world_get_node (self->world, node_name)
                                       : us_action_find_node (self, node_name);
  return node != NULL ? us_action_read_name (self, node, name) : US_NONE;
}

void
us_action_unregister (UsAction *self, UsProcess *process, UsTerm name)
{
  UsCell *cell = us_table_cell (process->node->names, name);

  self->removed_tuple = us_small_value (us_tuple_get (cell->value, 1));
  us_action_write (self, cell, US_NONE);
  us_action_write (self, &process->name, US_NONE);
}

static void
list_registration (UsAction *action, UsEventId id)
{
  GArray *all = action->world->shared.registrations;
  UsRegistration registration = { action->args[0], action->args[1], all->len, id, US_NO_EVENT };

  g_array_append_val (all, registration);
}

static UsTerm
register_name (UsAction *action, const UsTerm *args)
{
  UsNode *node = action->process->node;
  UsProcess *process;
  gboolean is_taken;
  guint32 tuple = US_SYSTEM_BASE;

  if (us_is_atom (args[0]) && us_action_takes_port (action, args[1]))
    return us_refuse_call (action, "port");
  if (!us_is_atom (args[0]) || args[0] == US_ATOM ("undefined") || !us_is_pid (args[1])
      || us_pid_node (args[1]) != node->name)
    return us_action_badarg (action);
  is_taken = us_action_look_up_name (action, node, args[0]) != US_NONE;
  process = us_action_find_alive (action, args[1]);
  if (process == NULL || us_action_read (action, &process->name) != US_NONE || is_taken)
    return us_action_badarg (action);

  if (!us_process_is_system (process) && !us_action_is_outside (action))
    {
      tuple = action->world->shared.registrations->len;
      action->finish = list_registration;
    }
  us_action_write (action, us_table_cell (node->names, args[0]),
                   US_TUPLE (process->pid, us_small (tuple)));
  us_action_write (action, &process->name, args[0]);
  return US_TRUE;
}

static UsTerm
unregister_name (UsAction *action, const UsTerm *args)
{
  UsTerm pid = us_is_atom (args[0])
                   ? us_action_look_up_name (action, action->process->node, args[0])
                   : US_NONE;

  if (pid == US_NONE
      || (pid == action->world->console->pid
          && us_legacy_applies (action->world->code, US_LEGACY_MODULES_OF_0_2)))
    return us_action_badarg (action);
  if (us_table_peek (action->process->node->names, args[0]) == US_NONE)
    us_action_write (action, get_user_cell (action, action->process->node->names), US_TRUE);
  else
    us_action_unregister (action, us_world_find_pid (action->world, pid), args[0]);
  return US_TRUE;
}

static UsTerm
whereis (UsAction *action, const UsTerm *args)
{
  UsTerm pid;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  pid = us_action_look_up_name (action, action->process->node, args[0]);
  return pid != US_NONE ? pid : US_ATOM ("undefined");
}

static UsTerm
registered (UsAction *action, const UsTerm *args)
{
  UsTable *names = action->process->node->names;
  UsListBuilder list = { 0 };

  us_action_set_up_all (action);
  us_action_read_table (action, names);
  US_TABLE_FOREACH (cell, names)
    us_list_builder_add (&list, cell->key);
  if (!us_legacy_applies (action->world->code, US_LEGACY_SERVICES_ONLY_IF_CALLED)
      && us_action_read (action, get_user_cell (action, names)) == US_NONE)
    us_list_builder_add (&list, US_ATOM ("user"));
  return us_list_builder_end (&list, US_NIL);
}

static const UsBif bifs[] = {
  { "erlang", "register", 2, .effect = US_EFFECT (REGISTER, register_name) },
  { "erlang", "unregister", 1, .effect = US_EFFECT (UNREGISTER, unregister_name) },
  { "erlang", "whereis", 1, .effect = US_EFFECT (WHEREIS, whereis) },
  { "erlang", "registered", 0, .effect = US_EFFECT (REGISTERED, registered) },
};

void
us_registry_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
