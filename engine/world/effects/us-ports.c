#include "us-ports.h"
#include "us-legacy.h"
#include "us-map.h"
#include "us-shared.h"
#include "us-sockets.h"

#include <glib/gi18n-lib.h>

/* Port 5002 is the second of process 5. */
#define PORTS_PER_PROCESS 1000

enum
{
  OUTBOX_IS_SIGNALLED,
  OUTBOX_QUEUE
};

gboolean
us_action_takes_port (UsAction *self, UsTerm term)
{
  return us_is_port (term) && !us_legacy_applies (self->world->code, US_LEGACY_MODULES_OF_0_2);
}

UsTable *
us_ports_get_table (UsWorld *world, UsTerm node_name)
{
  return us_shared_get (world, US_ATOM ("ports"), node_name);
}

static UsCell *
get_outbox (const UsPort *self)
{
  return us_table_cell (us_world_get_table (self->action->world, US_ATOM ("port_outboxes")),
                        self->id);
}

static UsTable *
get_numbers (UsAction *action)
{
  return us_world_get_table (action->world, US_ATOM ("port_numbers"));
}

/* A shared counter would make the openings of all processes depend on each other. */
static guint32
take_number (UsAction *action, const UsProcess *owner)
{
  UsTable *numbers = get_numbers (action);
  UsCell *own = us_table_cell (numbers, owner->pid);
  UsTerm before = us_action_read (action, own);
  guint32 count = before != US_NONE ? us_small_value (before) + 1 : 1;
  guint32 number = owner->number * PORTS_PER_PROCESS + count
                   + (us_process_is_system (owner) ? PORTS_PER_PROCESS / 2 : 0);

  while (us_action_read (action, us_table_cell (numbers, us_small (number))) != US_NONE)
    number = number * 1664525 + 1013904223;
  us_action_write (action, own, us_small (count));
  us_action_write (action, us_table_cell (numbers, us_small (number)), US_TRUE);
  return number;
}

UsPort
us_port_open (UsAction *action, UsProcess *owner, UsTerm name, gboolean is_socket)
{
  UsTerm id = us_port_new (owner->node->name, take_number (action, owner));
  UsPort self = { action, id,
                  us_table_cell (us_ports_get_table (action->world, owner->node->name), id) };

  us_action_write (action, self.cell,
                   US_TUPLE (name, us_boolean (is_socket), owner->pid, us_map_new (0, NULL),
                             us_map_new (0, NULL), US_ATOM ("undefined")));
  us_action_write (action, get_outbox (&self), US_TUPLE (US_FALSE, us_map_new (0, NULL)));
  us_port_set_link (&self, owner, TRUE);
  return self;
}

gboolean
us_port_find (UsPort *self, UsAction *action, UsTerm id)
{
  if (!us_is_port (id))
    return FALSE;
  *self = (UsPort){ action, id,
                    us_table_cell (us_ports_get_table (action->world, us_port_node (id)), id) };
  return us_action_read (action, self->cell) != US_NONE;
}

gboolean
us_action_has_port (UsAction *self, UsTerm id)
{
  if (!us_is_port (id) || us_port_node (id) != self->process->node->name)
    return FALSE;
  if (us_code_has_interceptions (self->world->code)
      && us_table_peek (get_numbers (self), us_small (us_port_number (id))) == US_NONE)
    us_action_refuse (self,
                      _ ("#Port<0.%u> was open on the real BEAM, and a new future of the recording "
                         "cannot use it."),
                      us_port_number (id));
  return TRUE;
}

gboolean
us_port_find_local (UsPort *self, UsAction *action, UsTerm id)
{
  return us_action_has_port (action, id) && us_port_find (self, action, id);
}

UsProcess *
us_port_get_owner (const UsPort *self)
{
  return us_world_find_pid (self->action->world, us_port_get (self, US_PORT_OWNER));
}

void
us_port_put (const UsPort *self, UsPortField field, UsTerm key, UsTerm value)
{
  UsTerm map = us_port_get (self, field);

  us_action_write_field (self->action, self->cell, field,
                         value != US_NONE ? us_map_put (map, key, value)
                                          : us_map_remove (map, key));
}

void
us_port_set_link (const UsPort *self, UsProcess *process, gboolean is_linked)
{
  UsTerm value = is_linked ? US_TRUE : US_NONE;

  if (us_map_get (us_port_get (self, US_PORT_LINKS), process->pid) == value)
    return;
  us_port_put (self, US_PORT_LINKS, process->pid, value);
  us_action_write (self->action, us_table_cell (&process->links, self->id), value);
}

UsCell *
us_port_get_counts (const UsPort *self, UsTerm direction)
{
  g_auto (UsTerm) key = US_TUPLE (self->id, direction);

  return us_table_cell (us_world_get_table (self->action->world, US_ATOM ("port_counts")), key);
}

void
us_port_count (const UsPort *self, UsTerm direction, gsize n_bytes)
{
  UsCell *cell = us_port_get_counts (self, direction);
  UsTerm old = us_action_read (self->action, cell);
  gsize counts[3] = { 0 };

  for (guint i = 0; old != US_NONE && i < G_N_ELEMENTS (counts); i++)
    counts[i] = us_small_value (us_tuple_get (old, i));
  us_action_write (self->action, cell,
                   US_TUPLE (US_SMALL (counts[0] + n_bytes), US_SMALL (counts[1] + 1),
                             US_SMALL (MAX (counts[2], n_bytes))));
}

/* Messages */

/* A closed port has no owner to ask, so each signal counts as one of its receiver to itself. */
static void
send_signal (const UsPort *self, UsTerm pid, UsSignal signal)
{
  UsAction *action = self->action;
  const UsProcess *to = us_world_find_pid (action->world, pid);

  signal.from = signal.to = to->index;
  signal.origin = self->id;
  signal.urgent = to == action->process && action->bif != NULL && signal.value != US_NONE;
  g_array_append_val (action->signals, signal);
}

void
us_port_reply (const UsPort *self, UsTerm pid, UsTerm message)
{
  send_signal (self, pid, (UsSignal){ US_SIGNAL_PORT, .value = message });
}

void
us_port_wake (const UsPort *self, UsTerm pid)
{
  if (pid == US_NONE
      || us_action_read_field (self->action, get_outbox (self), OUTBOX_IS_SIGNALLED) == US_TRUE)
    return;
  us_action_write_field (self->action, get_outbox (self), OUTBOX_IS_SIGNALLED, US_TRUE);
  send_signal (self, pid, (UsSignal){ US_SIGNAL_PORT });
}

void
us_port_emit (const UsPort *self, UsTerm message, UsTerm exit)
{
  us_action_enqueue (self->action, get_outbox (self), OUTBOX_QUEUE, US_TUPLE (message, exit));
  us_port_wake (self, us_port_get (self, US_PORT_OWNER));
}

static gboolean
is_socket (const UsPort *self)
{
  return us_port_get (self, US_PORT_IS_SOCKET) == US_TRUE;
}

/* A socket that ends by itself first unlinks its owner. */
static UsTerm
take_emitted (const UsPort *self)
{
  g_auto (UsTerm) entry = us_action_dequeue (self->action, get_outbox (self), OUTBOX_QUEUE);

  if (entry == US_NONE)
    return US_NONE;
  self->action->target = us_port_get_owner (self);
  if (us_tuple_get (entry, 1) != US_FALSE)
    us_port_close (self, us_tuple_get (entry, 1), is_socket (self) ? self->action->target : NULL);
  return us_term_ref (us_tuple_get (entry, 0));
}

UsTerm
us_action_take_port_signal (UsAction *self, const UsSignal *signal)
{
  UsTerm message;
  UsPort port;

  if (signal->value != US_NONE || !us_port_find (&port, self, signal->origin))
    return us_term_ref (signal->value);
  message = take_emitted (&port);
  if (message == US_NONE && is_socket (&port))
    message = us_socket_take_message (&port);
  if (message == US_NONE)
    message = take_emitted (&port);
  if (us_action_read (self, port.cell) == US_NONE)
    return message;

  us_action_write_field (self, get_outbox (&port), OUTBOX_IS_SIGNALLED, US_FALSE);
  if (us_map_size (us_action_read_field (self, get_outbox (&port), OUTBOX_QUEUE)) > 0)
    us_port_wake (&port, us_port_get (&port, US_PORT_OWNER));
  else if (is_socket (&port))
    us_port_wake (&port, us_socket_find_addressee (&port));
  return message;
}

/* Ending */

void
us_port_close (const UsPort *self, UsTerm reason, UsProcess *spared)
{
  UsMapIter links;
  UsMapIter monitors;

  if (is_socket (self))
    us_socket_close (self);
  if (spared != NULL)
    us_port_set_link (self, spared, FALSE);
  links = (UsMapIter){ us_port_get (self, US_PORT_LINKS) };
  for (const UsPair *link; (link = us_map_iter_next (&links)) != NULL;)
    send_signal (self, link->key, (UsSignal){ US_SIGNAL_LINK_EXIT, .value = us_term_ref (reason) });
  monitors = (UsMapIter){ us_port_get (self, US_PORT_MONITORS) };
  for (const UsPair *monitor; (monitor = us_map_iter_next (&monitors)) != NULL;)
    send_signal (self, monitor->value,
                 (UsSignal){ US_SIGNAL_DOWN, .ref = us_term_ref (monitor->key),
                             .value = us_term_ref (reason) });
  us_action_write (self->action, get_outbox (self), US_NONE);
  us_action_write (self->action, self->cell, US_NONE);
}

gboolean
us_port_take_exit (const UsPort *self, UsTerm reason, UsProcess *spared)
{
  if (reason == US_ATOM ("normal")
      && us_port_get (self, US_PORT_OWNER) != self->action->process->pid)
    return FALSE;
  us_port_close (self, reason == US_ATOM ("kill") ? US_ATOM ("killed") : reason, spared);
  return TRUE;
}

/* Ports sort before pids. */
void
us_action_signal_ports (UsAction *self, UsTerm reason)
{
  UsProcess *process = self->process;
  UsPort port;

  for (UsCell *link = us_table_next (&process->links, US_NONE);
       link != NULL && us_is_port (link->key); link = us_table_next (&process->links, link->key))
    if (us_action_read (self, link) != US_NONE && us_port_find (&port, self, link->key)
        && !us_port_take_exit (&port, reason, process))
      us_port_set_link (&port, process, FALSE);
}

void
us_ports_close_node (UsAction *action, const UsNode *node)
{
  UsTable *ports = us_ports_get_table (action->world, node->name);
  UsPort port;

  us_action_read_table (action, ports);
  US_TABLE_FOREACH (cell, ports)
    if (us_port_find (&port, action, cell->key))
      {
        us_action_write_field (action, cell, US_PORT_LINKS, us_map_new (0, NULL));
        us_action_write_field (action, cell, US_PORT_MONITORS, us_map_new (0, NULL));
        us_port_close (&port, US_ATOM ("noconnection"), NULL);
      }
}
