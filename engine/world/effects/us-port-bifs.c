/* What a program does with any port. The checks of arguments are in unsend_port.erl. */
#include "us-map.h"
#include "us-ports.h"
#include "us-sockets.h"
#include "us-text.h"

static UsTerm
open_port (UsAction *action, const UsTerm *args)
{
  return us_port_open (action, action->process, us_term_ref (args[0]), FALSE).id;
}

static UsTerm
emit (UsAction *action, const UsTerm *args)
{
  UsTerm exit = args[2] == US_TRUE ? US_ATOM ("normal") : US_FALSE;
  UsPort port;

  if (!us_port_find_local (&port, action, args[0]))
    return US_FALSE;
  for (UsTerm rest = args[1]; us_is_cons (rest); rest = us_tail (rest))
    us_port_emit (&port, us_term_ref (us_head (rest)), us_tail (rest) == US_NIL ? exit : US_FALSE);
  if (args[1] == US_NIL && exit != US_FALSE)
    us_port_close (&port, exit, NULL);
  return US_TRUE;
}

static UsTerm
close_port (UsAction *action, const UsTerm *args)
{
  UsPort port;

  if (!us_port_find_local (&port, action, args[0]))
    return US_ATOM ("badarg");
  us_port_close (&port, US_ATOM ("normal"), NULL);
  return US_TRUE;
}

static gboolean
write_data (const UsPort *port, UsTerm data)
{
  g_auto (UsTerm) bytes = us_iodata_to_binary (data);

  if (!us_is_binary (bytes))
    return FALSE;
  if (us_port_get (port, US_PORT_IS_SOCKET) == US_TRUE)
    us_socket_command (port, bytes);
  else
    us_port_count (port, US_ATOM ("output"), us_binary_size (bytes));
  return TRUE;
}

static UsTerm
command (UsAction *action, const UsTerm *args)
{
  UsPort port;

  return us_port_find_local (&port, action, args[0]) && write_data (&port, args[1])
             ? US_TRUE
             : US_ATOM ("badarg");
}

static UsProcess *
find_new_owner (const UsPort *port, UsTerm pid)
{
  return us_is_pid (pid) && us_pid_node (pid) == us_port_node (port->id)
             ? us_action_find_alive (port->action, pid)
             : NULL;
}

static UsTerm
connect_port (UsAction *action, const UsTerm *args)
{
  UsProcess *owner;
  UsPort port;

  if (!us_port_find_local (&port, action, args[0])
      || (owner = find_new_owner (&port, args[1])) == NULL)
    return US_ATOM ("badarg");
  us_action_write_field (action, port.cell, US_PORT_OWNER, owner->pid);
  us_port_set_link (&port, owner, TRUE);
  return US_TRUE;
}

static gboolean
obey (const UsPort *port, UsTerm request)
{
  UsProcess *owner = us_port_get_owner (port);

  if (request == US_ATOM ("close"))
    {
      us_port_close (port, US_ATOM ("normal"), NULL);
      us_port_reply (port, owner->pid, US_TUPLE (port->id, US_ATOM ("closed")));
      return TRUE;
    }
  if (us_is_record (request, US_ATOM ("command"), 2))
    return write_data (port, us_tuple_get (request, 1));
  if (!us_is_record (request, US_ATOM ("connect"), 2)
      || find_new_owner (port, us_tuple_get (request, 1)) == NULL)
    return FALSE;
  us_action_write_field (port->action, port->cell, US_PORT_OWNER, us_tuple_get (request, 1));
  us_port_reply (port, owner->pid, US_TUPLE (port->id, US_ATOM ("connected")));
  return TRUE;
}

void
us_action_send_to_port (UsAction *self, UsTerm id, UsTerm message)
{
  UsPort port;

  if (us_port_find (&port, self, id)
      && (!us_is_tuple_of (message, 2)
          || us_tuple_get (message, 0) != us_port_get (&port, US_PORT_OWNER)
          || !obey (&port, us_tuple_get (message, 1))))
    us_action_signal (self, self->process, us_port_get_owner (&port),
                      (UsSignal){ US_SIGNAL_EXIT, .origin = id, .value = US_ATOM ("badsig") });
}

static UsTerm
read_port (UsAction *action, const UsTerm *args)
{
  UsTerm counts;
  UsPort port;

  if (!us_port_find_local (&port, action, args[0]))
    return US_ATOM ("undefined");
  if (args[1] != US_ATOM ("input") && args[1] != US_ATOM ("output"))
    return us_term_ref (port.cell->value);
  counts = us_action_read (action, us_port_get_counts (&port, args[1]));
  return counts != US_NONE ? us_term_ref (counts)
                           : US_TUPLE (US_SMALL (0), US_SMALL (0), US_SMALL (0));
}

static UsTerm
set_data (UsAction *action, const UsTerm *args)
{
  UsPort port;

  if (!us_port_find_local (&port, action, args[0]))
    return us_action_badarg (action);
  us_action_write_field (action, port.cell, US_PORT_DATA, us_term_ref (args[1]));
  return US_TRUE;
}

static UsTerm
get_data (UsAction *action, const UsTerm *args)
{
  UsPort port;

  return us_port_find_local (&port, action, args[0])
             ? us_term_ref (us_port_get (&port, US_PORT_DATA))
             : us_action_badarg (action);
}

static UsTerm
list_ports (UsAction *action, const UsTerm *args)
{
  UsTable *ports = us_ports_get_table (action->world, action->process->node->name);
  UsListBuilder list = { 0 };

  us_action_read_table (action, ports);
  US_TABLE_FOREACH (cell, ports)
    us_list_builder_add (&list, cell->key);
  return us_list_builder_end (&list, US_NIL);
}

static const UsBif bifs[] = {
  { "unsend_port", "open", 1, .effect = US_EFFECT (PORT, open_port) },
  { "unsend_port", "emit", 3, .effect = US_EFFECT (WRITE, emit) },
  { "unsend_port", "close", 1, .effect = US_EFFECT (PORT, close_port) },
  { "unsend_port", "command", 2, .effect = US_EFFECT (TRANSMIT, command) },
  { "unsend_port", "connect", 2, .effect = US_EFFECT (PORT, connect_port) },
  { "unsend_port", "read", 2, .effect = US_EFFECT (READ, read_port) },
  { "unsend_port", "list", 0, .effect = US_EFFECT (READ, list_ports) },
  { "erlang", "port_set_data", 2, .effect = US_EFFECT (WRITE, set_data) },
  { "erlang", "port_get_data", 1, .effect = US_EFFECT (READ, get_data) },
};

void
us_ports_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
  us_sockets_install (code);
}
