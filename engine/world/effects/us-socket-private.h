/* What the files of sockets share. The world's tables:
 *   sockets           Socket: a tuple of the UsSocketFields
 *   socket_inboxes    see us-inbox.h
 *   socket_addresses  {Protocol, PortNumber or Path}: the sockets that are bound there
 *   socket_connections  {ConnectingSocket, ItsPortNumber, ListenersPortNumber}: true, once made
 * Reading and sending write different cells, so the two directions of a connection commute. */
#pragma once
#include "us-inbox.h"
#include "us-map.h"
#include "us-sockets.h"

/* An address is {Ip, PortNumber} or {local, Path}. */
typedef enum
{
  US_SOCKET_PROTOCOL, /* tcp or udp */
  US_SOCKET_FAMILY,
  US_SOCKET_STATE,   /* open, listening or connected; see us_socket_disconnect() for more */
  US_SOCKET_ADDRESS, /* or `none` */
  US_SOCKET_PEER,    /* likewise */
  US_SOCKET_OPTIONS, /* a map of all but `active` */
  US_SOCKET_INBOX,   /* the key of its own */
  US_SOCKET_OUTBOX,  /* the key of its peer's; or `none` */
  US_SOCKET_PEER_NODE,
} UsSocketField;

typedef struct
{
  UsPort port;
  UsAction *action;
  UsCell *cell;
  UsCell *inbox;
} UsSocket;

/* us-socket.c */

UsSocket us_socket_from_port (const UsPort *port);
gboolean us_socket_find (UsSocket *self, UsAction *action, UsTerm id);

/* For a BIF's argument: as us_socket_find(), on the caller's node. */
gboolean us_socket_find_local (UsSocket *self, UsAction *action, UsTerm id);

/* @fields: (transfer full). Its inbox is left to the caller. */
UsSocket us_socket_open (UsAction *action, UsProcess *owner, UsTerm fields);

static inline UsTerm
us_socket_get (const UsSocket *self, UsSocketField field)
{
  return us_action_read_field (self->action, self->cell, field);
}

static inline void
us_socket_set (const UsSocket *self, UsSocketField field, UsTerm value)
{
  us_action_write_field (self->action, self->cell, field, value);
}

static inline UsTerm
us_socket_get_inbox (const UsSocket *self, UsInboxField field)
{
  return us_action_read_field (self->action, self->inbox, field);
}

static inline UsTerm
us_socket_get_option (const UsSocket *self, UsTerm name)
{
  return us_map_get (us_socket_get (self, US_SOCKET_OPTIONS), name);
}

static inline gboolean
us_socket_is_stream (const UsSocket *self)
{
  return us_socket_get (self, US_SOCKET_PROTOCOL) == US_ATOM ("tcp");
}

static inline UsTerm
us_socket_error (UsTerm reason)
{
  return US_TUPLE (US_ATOM ("error"), reason);
}

/* Gives up the connection, and keeps the port.
 * @state: `closed`; or `closed_for_send` or `closed_for_recv`, which has yet to be told so */
void us_socket_disconnect (const UsSocket *self, UsTerm state);

/* Tells the owner of an active socket that the connection is gone, and why if @reason is not
 * `closed`. The port then ends, unless its options keep it. */
void us_socket_report_end (const UsSocket *self, UsTerm reason);

/* Returns: the error that the program is given for @reason. */
UsTerm us_socket_name_error (const UsSocket *self, UsTerm reason);

/* us-socket-inbox.c */

UsCell *us_inbox_get (UsAction *action, UsTerm key);

static inline UsCell *
us_socket_get_outbox (const UsSocket *self)
{
  return us_inbox_get (self->action, us_socket_get (self, US_SOCKET_OUTBOX));
}

/* Returns: (transfer full). @data: (transfer full) */
UsTerm us_inbox_new (UsTerm reader, UsTerm data);

/* Each wakes the reader. @item: (transfer full) */
void us_inbox_add_item (UsAction *action, UsCell *inbox, UsTerm item);
gboolean us_inbox_add_bytes (UsAction *action, UsCell *inbox, UsTerm bytes);
void us_inbox_end (UsAction *action, UsCell *inbox, UsTerm end);

/* Returns: (transfer full) */
UsTerm us_inbox_take_item (UsAction *action, UsCell *inbox);
void us_inbox_drop_bytes (UsAction *action, UsCell *inbox, gsize n_bytes);
void us_inbox_take_end (UsAction *action, UsCell *inbox);

/* A send to a full inbox waits: much is unread there, and its reader wants no more. */
gboolean us_inbox_is_full (UsAction *action, UsCell *inbox);
void us_inbox_admit_senders (UsAction *action, UsCell *inbox);

/* Sends fail from now on, those that wait too. */
void us_inbox_refuse (UsAction *action, UsCell *inbox, UsTerm refusal);

/* Removes the entry of @pid from a queue. Returns: whether it had one. */
gboolean us_inbox_withdraw (UsAction *action, UsCell *inbox, UsInboxField queue, UsTerm pid);

/* us-socket-address.c */

void us_socket_address_install (UsCode *code);
void us_socket_unbind (const UsSocket *self);

/* Finds who gets what @self sends to @address, and binds @self if need be.
 * Returns: an error, `econnrefused` if nobody is there; or US_NONE. */
UsTerm us_socket_route (const UsSocket *self, UsTerm address, UsSocket *receiver);

/* Returns: (transfer full): the address of @self, as @receiver sees it. */
UsTerm us_socket_get_source (const UsSocket *self, const UsSocket *receiver);

/* Returns: (transfer full): @address as @viewer sees it, with loopback in place of the wildcard. */
UsTerm us_socket_resolve (const UsSocket *viewer, UsTerm address);

/* us-socket-connect.c */

void us_socket_connect_install (UsCode *code);
UsCell *us_socket_get_connection (UsAction *action, UsTerm key);

/* Takes the first connection of a listener. Returns: the new socket. */
UsTerm us_socket_accept (const UsSocket *self, UsProcess *owner, gboolean inherits_active);

/* us-socket-packets.c. A @length of 0 is whatever there is. */

/* The most bytes that a recv may ask for, or that become a list. */
#define US_SOCKET_MAX_READ (64 << 20)

UsTerm us_socket_get_packet_type (const UsSocket *self);
gboolean us_socket_is_readable (const UsSocket *self, gsize length);

/* For one that is readable. Returns: (transfer full): {ok, What} or {error, Reason}. */
UsTerm us_socket_read_stream (const UsSocket *self, gsize length);
UsTerm us_socket_read_datagram (const UsSocket *self);

/* us-socket-input.c */

void us_socket_input_install (UsCode *code);
void us_socket_wake (const UsSocket *self);

/* Answers all that wait in recv or accept with @reason. */
void us_socket_dismiss_waiters (const UsSocket *self, UsTerm reason);

/* us-socket-output.c */

void us_socket_output_install (UsCode *code);

/* Ends both directions of the connection whose inboxes these are. */
void us_socket_break (UsAction *action, UsCell *inbox, UsCell *outbox, UsTerm reason);
