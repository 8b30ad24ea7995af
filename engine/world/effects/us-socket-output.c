/* Sending, and what breaks a connection. What is sent is in the receiver's inbox at once. */
#include "us-socket-private.h"
#include "us-text.h"

#define MAX_DATAGRAM 65507

void
us_socket_break (UsAction *action, UsCell *inbox, UsCell *outbox, UsTerm reason)
{
  us_inbox_refuse (action, inbox, reason);
  us_inbox_refuse (action, outbox, reason);
  us_inbox_end (action, inbox, reason);
  us_inbox_end (action, outbox, reason);
}

static UsTerm
fail_send (const UsSocket *self, UsTerm refusal)
{
  UsTerm reason = us_socket_name_error (self, refusal);

  if (us_socket_get_inbox (self, US_INBOX_ACTIVE) != US_FALSE
      && us_socket_get_inbox (self, US_INBOX_END) != US_ATOM ("seen"))
    us_socket_report_end (self, reason);
  us_socket_disconnect (self, US_ATOM ("closed_for_recv"));
  return us_socket_error (reason);
}

/* Returns: (transfer full): @bytes after their length, if the packet mode has one; else an atom. */
static UsTerm
frame (const UsSocket *self, UsTerm bytes)
{
  UsTerm type = us_socket_get_option (self, US_ATOM ("packet"));
  g_auto (UsBitsBuilder) packet = { 0 };
  gsize n_bits = us_is_small_in (type, 1, 4) ? 8 * us_small_value (type) : 0;

  if (n_bits == 0)
    return us_term_ref (bytes);
  us_bits_builder_add_integer (&packet, US_SMALL (us_binary_size (bytes)), n_bits, 0);
  return us_bits_builder_add_all (&packet, bytes, 8) ? us_bits_builder_end (&packet)
                                                     : US_ATOM ("enomem");
}

/* Returns: ok, an error, or `wait` for {inet_reply, Socket, Result}. */
static UsTerm
send_bytes (const UsSocket *self, UsTerm bytes)
{
  UsAction *action = self->action;
  UsTerm state = us_socket_get (self, US_SOCKET_STATE);
  g_auto (UsTerm) packet = frame (self, bytes);
  UsCell *outbox;
  UsTerm refusal;
  gboolean is_full;

  if (state == US_ATOM ("closed_for_send"))
    us_socket_set (self, US_SOCKET_STATE, US_ATOM ("closed"));
  if (state != US_ATOM ("connected"))
    return us_socket_error (state == US_ATOM ("closed_for_send") ? US_ATOM ("closed")
                                                                 : US_ATOM ("enotconn"));
  if (us_is_atom (packet))
    return us_socket_error (packet);
  if (us_binary_size (packet) == 0)
    return US_ATOM ("ok");

  outbox = us_socket_get_outbox (self);
  refusal = us_action_read_field (action, outbox, US_INBOX_REFUSAL);
  if (refusal != US_FALSE && refusal != US_ATOM ("next"))
    return fail_send (self, refusal);
  us_port_count (&self->port, US_ATOM ("output"), us_binary_size (packet));
  if (refusal == US_ATOM ("next"))
    {
      us_inbox_refuse (action, outbox, US_ATOM ("econnreset"));
      return US_ATOM ("ok");
    }
  is_full = us_inbox_is_full (action, outbox);
  if (!us_inbox_add_bytes (action, outbox, packet))
    return us_socket_error (US_ATOM ("enomem"));
  if (!is_full)
    return US_ATOM ("ok");
  us_action_enqueue (action, outbox, US_INBOX_BLOCKED,
                     US_TUPLE (action->process->pid, self->port.id));
  return US_ATOM ("wait");
}

static gboolean
has_pending_error (const UsSocket *self)
{
  UsTerm queue = us_socket_get_inbox (self, US_INBOX_DATA);

  return us_map_size (queue) > 0 && us_is_atom (us_map_nth (queue, 0)->value);
}

/* A connected socket hears later that nobody was there. */
static UsTerm
send_datagram (const UsSocket *self, UsTerm address, UsTerm bytes)
{
  UsTerm peer = us_socket_get (self, US_SOCKET_PEER);
  gboolean is_connected = peer != US_ATOM ("none");
  UsSocket receiver;
  UsTerm error;

  if (!is_connected && address == US_ATOM ("none"))
    return us_socket_error (US_ATOM ("edestaddrreq"));
  if (us_binary_size (bytes) > MAX_DATAGRAM)
    return us_socket_error (US_ATOM ("emsgsize"));
  if (is_connected && has_pending_error (self))
    return us_socket_error (us_inbox_take_item (self->action, self->inbox));
  error = us_socket_route (self, is_connected ? peer : address, &receiver);
  if (error == US_NONE)
    us_inbox_add_item (self->action, receiver.inbox,
                       US_TUPLE (us_socket_get_source (self, &receiver), us_term_ref (bytes)));
  else if (error != US_ATOM ("econnrefused") && error != US_ATOM ("ehostunreach"))
    return us_socket_error (error);
  else if (is_connected && error == US_ATOM ("econnrefused"))
    us_inbox_add_item (self->action, self->inbox, error);
  us_port_count (&self->port, US_ATOM ("output"), us_binary_size (bytes));
  return US_ATOM ("ok");
}

static UsTerm
send_data (UsAction *action, const UsTerm *args)
{
  UsTerm bytes = args[action->bif->arity - 1];
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0]) || !us_is_binary (bytes))
    return us_socket_error (US_ATOM ("einval"));
  return us_socket_is_stream (&self)
             ? send_bytes (&self, bytes)
             : send_datagram (&self, action->bif->arity == 3 ? args[1] : US_ATOM ("none"), bytes);
}

void
us_socket_command (const UsPort *port, UsTerm bytes)
{
  UsSocket self = us_socket_from_port (port);
  UsTerm result = us_socket_is_stream (&self) ? send_bytes (&self, bytes)
                                              : us_socket_error (US_ATOM ("einval"));

  if (result != US_ATOM ("wait"))
    us_port_reply (port, self.action->process->pid,
                   US_TUPLE (US_ATOM ("inet_reply"), port->id, result));
}

static UsTerm
stop_waiting (UsAction *action, const UsTerm *args)
{
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0])
      || us_socket_get (&self, US_SOCKET_OUTBOX) == US_ATOM ("none")
      || !us_inbox_withdraw (action, us_socket_get_outbox (&self), US_INBOX_BLOCKED,
                             action->process->pid))
    return US_FALSE;
  if (us_socket_get_option (&self, US_ATOM ("send_timeout_close")) == US_TRUE)
    us_socket_disconnect (&self, US_ATOM ("closed"));
  return US_TRUE;
}

static UsTerm
shutdown_socket (UsAction *action, const UsTerm *args)
{
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0]) || !us_socket_is_stream (&self))
    return us_socket_error (US_ATOM ("einval"));
  if (us_socket_get (&self, US_SOCKET_STATE) != US_ATOM ("connected"))
    return us_socket_error (US_ATOM ("enotconn"));
  if (args[1] != US_ATOM ("write"))
    us_inbox_end (action, self.inbox, US_ATOM ("closed"));
  if (args[1] != US_ATOM ("read"))
    {
      us_inbox_refuse (action, us_socket_get_outbox (&self), US_ATOM ("closed"));
      us_inbox_end (action, us_socket_get_outbox (&self), US_ATOM ("closed"));
    }
  return US_ATOM ("ok");
}

/* Faults */

static gboolean
find_connected (UsSocket *self, UsAction *action, UsTerm id)
{
  return us_socket_find (self, action, id) && us_socket_is_stream (self)
         && us_socket_get (self, US_SOCKET_STATE) == US_ATOM ("connected");
}

static UsTerm
reset (UsAction *action, const UsTerm *args)
{
  UsTerm client = us_is_tuple_of (args[0], 3) ? us_tuple_get (args[0], 0) : US_NIL;
  g_auto (UsTerm) server = US_TUPLE (us_term_ref (client));

  if (us_action_read (action, us_socket_get_connection (action, args[0])) != US_NONE)
    us_socket_break (action, us_inbox_get (action, client), us_inbox_get (action, server),
                     US_ATOM ("econnreset"));
  return US_ATOM ("ok");
}

static void
cut_from (UsAction *action, UsTerm near, UsTerm far)
{
  UsTable *ports = us_ports_get_table (action->world, near);
  UsSocket self;

  us_action_read_table (action, ports);
  US_TABLE_FOREACH (cell, ports)
    if (find_connected (&self, action, cell->key)
        && us_socket_get (&self, US_SOCKET_PEER_NODE) == far)
      us_socket_break (action, self.inbox, us_socket_get_outbox (&self), US_ATOM ("etimedout"));
}

static UsTerm
cut (UsAction *action, const UsTerm *args)
{
  cut_from (action, args[0], args[1]);
  cut_from (action, args[1], args[0]);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "unsend_socket", "send", 2, .effect = US_EFFECT (TRANSMIT, send_data) },
  { "unsend_socket", "send", 3, .effect = US_EFFECT (TRANSMIT, send_data) },
  { "unsend_socket", "stop_waiting", 1, .effect = US_EFFECT (WRITE, stop_waiting) },
  { "unsend_socket", "shutdown", 2, .effect = US_EFFECT (PORT, shutdown_socket) },
  { "unsend_socket", "reset", 1, .effect = US_EFFECT (PORT, reset) },
  { "unsend_socket", "cut", 2, .effect = US_EFFECT (PORT, cut) },
};

void
us_socket_output_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
