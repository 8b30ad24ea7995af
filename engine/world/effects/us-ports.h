/* Ports: their owners, links and monitors, and how their messages get out. Sockets are ports.
 *
 * What a port does by itself happens when a US_SIGNAL_PORT without a value is delivered: the port
 * then posts one message, to whoever it is for at that moment. Only one such signal of a port is on
 * its way at a time, which keeps its messages in order; so a port's signals are in no channel.
 *
 * The world's tables:
 *   {ports, NodeName}  Port: a tuple of the UsPortFields, while it is open
 *   port_numbers       Number: true, once used; and Pid: how many ports it has had
 *   port_outboxes      Port: {IsSignalled, Queue of {Message, Exit}}
 *   port_counts        {Port, input | output}: {Bytes, Packets, Largest} */
#pragma once
#include "us-commit.h"
#include "us-fields.h"

typedef enum
{
  US_PORT_NAME,
  US_PORT_IS_SOCKET,
  US_PORT_OWNER,
  US_PORT_LINKS,    /* a map whose keys are pids */
  US_PORT_MONITORS, /* Ref: the watcher's pid */
  US_PORT_DATA,     /* of port_set_data/2 */
} UsPortField;

/* An open port, as an action sees it. */
typedef struct
{
  UsAction *action;
  UsTerm id;
  UsCell *cell;
} UsPort;

/* Whether @term is a port. In the files of older versions none could be opened, or signalled. */
gboolean us_action_takes_port (UsAction *self, UsTerm term);

/* It is linked to @owner. @name: (transfer full) */
UsPort us_port_open (UsAction *action, UsProcess *owner, UsTerm name, gboolean is_socket);

/* Whether the argument @id is a port of the caller's node. One of a recording refuses the action.
 */
gboolean us_action_has_port (UsAction *self, UsTerm id);

/* Returns: whether @id is an open port: of any node, or of the caller's. */
gboolean us_port_find (UsPort *self, UsAction *action, UsTerm id);
gboolean us_port_find_local (UsPort *self, UsAction *action, UsTerm id);

static inline UsTerm
us_port_get (const UsPort *self, UsPortField field)
{
  return us_action_read_field (self->action, self->cell, field);
}

UsProcess *us_port_get_owner (const UsPort *self);
UsTable *us_ports_get_table (UsWorld *world, UsTerm node_name);

/* @value: borrowed; US_NONE removes @key from the map in @field. */
void us_port_put (const UsPort *self, UsPortField field, UsTerm key, UsTerm value);
void us_port_set_link (const UsPort *self, UsProcess *process, gboolean is_linked);

/* @direction: input or output */
UsCell *us_port_get_counts (const UsPort *self, UsTerm direction);
void us_port_count (const UsPort *self, UsTerm direction, gsize n_bytes);

/* Messages. Each is (transfer full). */

/* To any process, apart from the port's other messages. If that is the caller, it arrives before
 * the call returns. */
void us_port_reply (const UsPort *self, UsTerm pid, UsTerm message);

/* To the owner, in order. @exit: an atom to exit with as it arrives, or `false`. */
void us_port_emit (const UsPort *self, UsTerm message, UsTerm exit);

/* Has the port look for something to post, soon. @pid: who is likely to get it; US_NONE does
 * nothing */
void us_port_wake (const UsPort *self, UsTerm pid);

/* A US_SIGNAL_PORT arrives. Returns: the message, having set the action's target; or US_NONE. */
UsTerm us_action_take_port_signal (UsAction *self, const UsSignal *signal);

/* Ending. @reason is borrowed. */

/* @spared: (nullable): is unlinked, and not told */
void us_port_close (const UsPort *self, UsTerm reason, UsProcess *spared);

/* An exit signal from the action's process. Returns: whether that closed it. */
gboolean us_port_take_exit (const UsPort *self, UsTerm reason, UsProcess *spared);

/* Part of the exit of the action's process. */
void us_action_signal_ports (UsAction *self, UsTerm reason);

void us_ports_close_node (UsAction *action, const UsNode *node);

/* us-port-bifs.c */

void us_ports_install (UsCode *code);

/* Port ! Message */
void us_action_send_to_port (UsAction *self, UsTerm id, UsTerm message);
