/* Making connections. A connection is made at once, and waits in the inbox of its
 * listener as {ConnectingSocket, Address, PeerAddress}. */
#include "us-bits.h"
#include "us-socket-private.h"

UsCell *
us_socket_get_connection (UsAction *action, UsTerm key)
{
  return us_table_cell (us_world_get_table (action->world, US_ATOM ("socket_connections")), key);
}

static void
add_connection (const UsSocket *self, const UsSocket *listener, UsTerm address)
{
  UsAction *action = self->action;
  UsTerm source = us_socket_get_source (self, listener);
  g_auto (UsTerm) server = US_TUPLE (self->port.id);
  g_auto (UsTerm) key = US_TUPLE (self->port.id, us_term_ref (us_tuple_get (source, 1)),
                                  us_term_ref (us_tuple_get (address, 1)));

  us_socket_set (self, US_SOCKET_PEER_NODE, us_port_node (listener->port.id));
  us_socket_set (self, US_SOCKET_OUTBOX, us_term_ref (server));
  us_action_write (action, us_socket_get_connection (action, key), US_TRUE);
  us_action_write_field (action, self->inbox, US_INBOX_DATA, us_binary_new ("", 0));
  us_action_write (action, us_inbox_get (action, server),
                   us_inbox_new (US_ATOM ("none"), us_binary_new ("", 0)));
  us_inbox_add_item (action, listener->inbox,
                     US_TUPLE (self->port.id, us_socket_resolve (listener, address), source));
}

static UsTerm
connect_socket (UsAction *action, const UsTerm *args)
{
  UsSocket self;
  UsSocket listener;
  UsTerm error;

  if (!us_socket_find_local (&self, action, args[0]))
    return us_socket_error (US_ATOM ("einval"));
  if (us_socket_is_stream (&self) && us_socket_get (&self, US_SOCKET_STATE) != US_ATOM ("open"))
    return us_socket_error (US_ATOM ("eisconn"));
  error = us_socket_route (&self, args[1], &listener);
  if (error != US_NONE && (us_socket_is_stream (&self) || error != US_ATOM ("econnrefused")))
    return us_socket_error (error);
  us_socket_set (&self, US_SOCKET_STATE, US_ATOM ("connected"));
  us_socket_set (&self, US_SOCKET_PEER, us_socket_resolve (&self, args[1]));
  if (us_socket_get (&self, US_SOCKET_FAMILY) != US_ATOM ("local"))
    us_socket_set (&self, US_SOCKET_ADDRESS, us_socket_get_source (&self, &self));
  if (us_socket_is_stream (&self))
    add_connection (&self, &listener, args[1]);
  return US_ATOM ("ok");
}

UsTerm
us_socket_accept (const UsSocket *self, UsProcess *owner, gboolean inherits_active)
{
  UsAction *action = self->action;
  g_auto (UsTerm) connection = us_inbox_take_item (action, self->inbox);
  const UsTerm *parts = us_tuple_items (connection);
  UsSocket accepted = us_socket_open (
      action, owner,
      US_TUPLE (US_ATOM ("tcp"), us_socket_get (self, US_SOCKET_FAMILY), US_ATOM ("connected"),
                us_term_ref (parts[1]), us_term_ref (parts[2]),
                us_term_ref (us_socket_get (self, US_SOCKET_OPTIONS)), US_TUPLE (parts[0]),
                parts[0], us_port_node (parts[0])));

  us_action_write_field (action, accepted.inbox, US_INBOX_READER, accepted.port.id);
  if (inherits_active)
    us_action_write_field (action, accepted.inbox, US_INBOX_ACTIVE,
                           us_socket_get_inbox (self, US_INBOX_ACTIVE));
  us_socket_wake (&accepted);
  return accepted.port.id;
}

static const UsBif bifs[] = {
  { "unsend_socket", "connect", 2, .effect = US_EFFECT (TRANSMIT, connect_socket) },
};

void
us_socket_connect_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
