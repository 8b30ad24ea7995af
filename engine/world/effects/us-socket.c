/* A socket's life: opening, options and closing. */
#include "us-bits.h"
#include "us-socket-private.h"
#include "us-socket-view.h"
#include "us-text.h"

#define MAX_ACTIVE 32767

static UsCell *
get_cell (UsAction *action, UsTerm id)
{
  return us_table_cell (us_world_get_table (action->world, US_ATOM ("sockets")), id);
}

UsSocket
us_socket_from_port (const UsPort *port)
{
  UsSocket self = { *port, port->action, get_cell (port->action, port->id) };

  self.inbox = us_inbox_get (self.action, us_socket_get (&self, US_SOCKET_INBOX));
  return self;
}

gboolean
us_socket_find (UsSocket *self, UsAction *action, UsTerm id)
{
  UsPort port = { action, id };

  /* The port's own cell is not read, as most calls do not depend on its owner or links. */
  if (!us_is_port (id) || us_action_read (action, get_cell (action, id)) == US_NONE)
    return FALSE;
  port.cell = us_table_cell (us_ports_get_table (action->world, us_port_node (id)), id);
  *self = us_socket_from_port (&port);
  return TRUE;
}

gboolean
us_socket_find_local (UsSocket *self, UsAction *action, UsTerm id)
{
  return us_action_has_port (action, id) && us_socket_find (self, action, id);
}

UsSocket
us_socket_open (UsAction *action, UsProcess *owner, UsTerm fields)
{
  gboolean is_stream = us_tuple_get (fields, US_SOCKET_PROTOCOL) == US_ATOM ("tcp");
  UsPort port =
      us_port_open (action, owner, us_string_new (is_stream ? "tcp_inet" : "udp_inet", -1), TRUE);
  UsCell *cell = get_cell (action, port.id);

  us_action_write (action, cell, fields);
  if (us_tuple_get (fields, US_SOCKET_INBOX) == US_ATOM ("none"))
    us_action_write_field (action, cell, US_SOCKET_INBOX, port.id);
  return us_socket_from_port (&port);
}

static UsTerm
open_socket (UsAction *action, const UsTerm *args)
{
  UsTerm none = US_ATOM ("none");
  UsSocket self;

  if ((args[0] != US_ATOM ("tcp") && args[0] != US_ATOM ("udp")) || !us_is_atom (args[1]))
    return us_action_badarg (action);
  self = us_socket_open (action, action->process,
                         US_TUPLE (args[0], args[1], US_ATOM ("open"), none, none,
                                   us_map_new (0, NULL), none, none, none));
  us_action_write (action, self.inbox, us_inbox_new (self.port.id, us_map_new (0, NULL)));
  return self.port.id;
}

/* Ending */

static gboolean
aborts_on_close (const UsSocket *self)
{
  UsTerm linger = us_socket_get_option (self, US_ATOM ("linger"));

  return us_is_record (linger, US_TRUE, 2) && us_tuple_get (linger, 1) == US_SMALL (0);
}

/* To close with bytes unread is to reset. */
static void
end_connection (const UsSocket *self)
{
  UsAction *action = self->action;
  UsCell *outbox = us_socket_get_outbox (self);

  us_action_write_field (action, self->inbox, US_INBOX_READER, US_ATOM ("none"));
  if (us_binary_size (us_socket_get_inbox (self, US_INBOX_DATA)) > 0 || aborts_on_close (self))
    us_socket_break (action, self->inbox, outbox, US_ATOM ("econnreset"));
  us_inbox_refuse (action, self->inbox, US_ATOM ("next"));
  us_inbox_refuse (action, outbox, US_ATOM ("closed"));
  us_inbox_end (action, outbox, US_ATOM ("closed"));
}

static void
refuse_connections (const UsSocket *self)
{
  UsTerm connection;

  while ((connection = us_action_dequeue (self->action, self->inbox, US_INBOX_DATA)) != US_NONE)
    {
      UsTerm client = us_tuple_get (connection, 0);
      g_auto (UsTerm) key = US_TUPLE (client);

      us_socket_break (self->action, us_inbox_get (self->action, key),
                       us_inbox_get (self->action, client), US_ATOM ("econnreset"));
      us_term_unref (connection);
    }
}

void
us_socket_disconnect (const UsSocket *self, UsTerm state)
{
  UsTerm before = us_socket_get (self, US_SOCKET_STATE);

  us_socket_dismiss_waiters (self, US_ATOM ("closed"));
  us_socket_unbind (self);
  us_socket_set (self, US_SOCKET_STATE, state);
  if (before == US_ATOM ("listening"))
    refuse_connections (self);
  else if (before == US_ATOM ("connected") && us_socket_is_stream (self))
    end_connection (self);
}

void
us_socket_close (const UsPort *port)
{
  UsSocket self = us_socket_from_port (port);

  us_socket_disconnect (&self, US_ATOM ("closed"));
  if (us_socket_get (&self, US_SOCKET_OUTBOX) == US_ATOM ("none"))
    us_action_write (self.action, self.inbox, US_NONE);
  us_action_write (self.action, self.cell, US_NONE);
}

static UsTerm
close_socket (UsAction *action, const UsTerm *args)
{
  UsSocket self;

  if (us_socket_find_local (&self, action, args[0]))
    us_port_close (&self.port, US_ATOM ("normal"), action->process);
  return US_ATOM ("ok");
}

UsTerm
us_socket_name_error (const UsSocket *self, UsTerm reason)
{
  return reason == US_ATOM ("econnreset")
                 && us_socket_get_option (self, US_ATOM ("show_econnreset")) != US_TRUE
             ? US_ATOM ("closed")
             : reason;
}

void
us_socket_report_end (const UsSocket *self, UsTerm reason)
{
  gboolean is_error = reason != US_ATOM ("closed");
  UsTerm exit = is_error ? reason : US_ATOM ("normal");

  if (is_error)
    us_port_emit (&self->port, US_TUPLE (US_ATOM ("tcp_error"), self->port.id, reason), US_FALSE);
  us_port_emit (&self->port, US_TUPLE (US_ATOM ("tcp_closed"), self->port.id),
                us_socket_get_option (self, US_ATOM ("exit_on_close")) != US_FALSE ? exit
                                                                                   : US_FALSE);
}

/* Options */

static gboolean
is_disconnected (const UsSocket *self)
{
  return g_str_has_prefix (us_atom_name (us_socket_get (self, US_SOCKET_STATE)), "closed");
}

/* A count adds to the one that is left. */
static gboolean
set_active (const UsSocket *self, UsTerm active)
{
  UsTerm old = us_socket_get_inbox (self, US_INBOX_ACTIVE);

  if (!us_is_atom (active) && !us_is_small_in (active, -MAX_ACTIVE - 1, MAX_ACTIVE))
    return FALSE;
  if (us_is_small (active) && us_is_small (old))
    active = us_small (us_small_value (active) + us_small_value (old));
  if (us_is_small (active) && us_small_value (active) > MAX_ACTIVE)
    return FALSE;
  if (us_is_small (active) && us_small_value (active) <= 0)
    {
      active = US_FALSE;
      us_port_reply (
          &self->port, us_port_get (&self->port, US_PORT_OWNER),
          US_TUPLE (us_socket_is_stream (self) ? US_ATOM ("tcp_passive") : US_ATOM ("udp_passive"),
                    self->port.id));
    }
  if (active != old)
    us_action_write_field (self->action, self->inbox, US_INBOX_ACTIVE, active);
  if (active != US_FALSE && old == US_FALSE && is_disconnected (self))
    us_socket_report_end (self, US_ATOM ("closed"));
  return TRUE;
}

static void
set_option (const UsSocket *self, UsTerm name, UsTerm value)
{
  if (us_socket_get_option (self, name) != value)
    us_socket_set (self, US_SOCKET_OPTIONS,
                   us_map_put (us_socket_get (self, US_SOCKET_OPTIONS), name, value));
}

static UsTerm
setopts (UsAction *action, const UsTerm *args)
{
  gboolean may_wake = FALSE;
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0]))
    return us_socket_error (US_ATOM ("einval"));
  US_FOR_EACH (option, args[1])
    {
      UsTerm name = us_is_tuple_of (option, 2) ? us_tuple_get (option, 0) : US_NONE;

      if (name == US_NONE
          || (name == US_ATOM ("active") && !set_active (&self, us_tuple_get (option, 1))))
        return us_socket_error (US_ATOM ("einval"));
      if (name != US_ATOM ("active"))
        set_option (&self, name, us_tuple_get (option, 1));
      may_wake |= name == US_ATOM ("active") || name == US_ATOM ("packet");
    }
  if (may_wake)
    us_socket_wake (&self);
  return US_ATOM ("ok");
}

static UsTerm
read_socket (UsAction *action, const UsTerm *args)
{
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0]))
    return US_ATOM ("undefined");
  if (args[1] == US_ATOM ("fields"))
    return us_term_ref (self.cell->value);
  return us_socket_get_inbox (&self,
                              args[1] == US_ATOM ("active") ? US_INBOX_ACTIVE : US_INBOX_END);
}

UsProcess *
us_socket_find_peer (UsWorld *world, UsTerm socket)
{
  UsTerm fields = us_table_peek (us_world_get_table (world, US_ATOM ("sockets")), socket);
  UsTerm outbox = fields != US_NONE
                      ? us_table_peek (us_world_get_table (world, US_ATOM ("socket_inboxes")),
                                       us_tuple_get (fields, US_SOCKET_OUTBOX))
                      : US_NONE;
  UsTerm peer = outbox != US_NONE ? us_tuple_get (outbox, US_INBOX_READER) : US_NONE;
  UsTerm port = us_is_port (peer)
                    ? us_table_peek (us_ports_get_table (world, us_port_node (peer)), peer)
                    : US_NONE;

  return port != US_NONE ? us_world_find_pid (world, us_tuple_get (port, US_PORT_OWNER)) : NULL;
}

static const UsBif bifs[] = {
  { "unsend_socket", "open", 2, .effect = US_EFFECT (WRITE, open_socket) },
  { "unsend_socket", "close", 1, .effect = US_EFFECT (PORT, close_socket) },
  { "unsend_socket", "setopts", 2, .effect = US_EFFECT (PORT, setopts) },
  { "unsend_socket", "read", 2, .effect = US_EFFECT (READ, read_socket) },
};

void
us_sockets_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
  us_socket_address_install (code);
  us_socket_connect_install (code);
  us_socket_input_install (code);
  us_socket_output_install (code);
}
