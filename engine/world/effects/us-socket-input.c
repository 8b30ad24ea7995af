/* Reading from a socket: by recv and accept, or as the messages of an active one.
 *
 * A call that finds nothing joins the waiters, and gets {inet_async, Socket, Tag, Result} later.
 * Its
 * @how is `poll`, which does not wait; `wait`, whose tag is 0; or a tag, for an answer that is
 * always a message.
 *
 * A read of raw bytes takes all that there are. Its variant N takes only N. */
#include "us-packet.h"
#include "us-socket-private.h"
#include "us-text.h"

#define MAX_RECV_LENGTH (64 << 20)

static UsTerm
get (const UsSocket *self, UsInboxField field)
{
  return us_action_read_field (self->action, self->inbox, field);
}

static gsize
get_size_option (const UsSocket *self, UsTerm name, gsize otherwise)
{
  UsTerm value = us_socket_get_option (self, name);

  return us_is_small_in (value, 0, G_MAXINT) ? (gsize)us_small_value (value) : otherwise;
}

static gsize
get_buffer_size (const UsSocket *self)
{
  gsize usual = us_otp_release >= 28 ? 9216 : 1460;

  return MAX (1, get_size_option (self, US_ATOM ("buffer"),
                                  MAX (usual, get_size_option (self, US_ATOM ("recbuf"), 0))));
}

static UsTerm
get_packet_type (const UsSocket *self)
{
  UsTerm type = us_socket_get_option (self, US_ATOM ("packet"));

  if (type == US_ATOM ("http") && get (self, US_INBOX_IN_HEADERS) == US_TRUE)
    return US_ATOM ("httph");
  if (type == US_ATOM ("http_bin") && get (self, US_INBOX_IN_HEADERS) == US_TRUE)
    return US_ATOM ("httph_bin");
  return us_packet_is_type (type) ? type : US_SMALL (0);
}

/* Returns: the size of the next packet if all of it is there; else 0, or US_PACKET_INVALID. */
static gssize
measure (const UsSocket *self, gsize length)
{
  UsPacketFormat format = { get_packet_type (self),
                            get_size_option (self, US_ATOM ("packet_size"), 0),
                            get_buffer_size (self),
                            get_size_option (self, US_ATOM ("line_delimiter"), '\n') };
  UsTerm bytes = get (self, US_INBOX_DATA);
  gssize size;

  if (format.type == US_SMALL (0))
    size = (gssize)(length > 0 ? length : MIN (us_binary_size (bytes), format.line_length));
  else
    size = us_packet_measure (&format, bytes);
  return size > (gssize)us_binary_size (bytes) ? 0 : size;
}

static gboolean
is_readable (const UsSocket *self, gsize length)
{
  UsTerm data = get (self, US_INBOX_DATA);

  if (us_is_map (data))
    return us_map_size (data) > 0;
  return us_socket_get (self, US_SOCKET_STATE) == US_ATOM ("connected")
         && (get (self, US_INBOX_END) != US_ATOM ("open") || measure (self, length) != 0);
}

/* Returns: (transfer full): @bytes as the options `mode` and `header` want them. */
static UsTerm
present (const UsSocket *self, UsTerm bytes)
{
  gsize size = us_binary_size (bytes);
  gsize n_listed = get_size_option (self, US_ATOM ("header"), 0);
  UsTerm data;

  if (us_socket_get_option (self, US_ATOM ("mode")) != US_ATOM ("binary") || n_listed > size)
    return us_byte_list_new (us_binary_data (bytes), size);
  data = us_binary_slice (bytes, n_listed, size - n_listed);
  while (n_listed-- > 0)
    data = us_cons (us_small (us_binary_data (bytes)[n_listed]), data);
  return data;
}

static void
follow_http (const UsSocket *self, UsTerm packet)
{
  if (packet == US_ATOM ("http_eoh") || us_tuple_size (packet) == 4)
    us_action_write_field (self->action, self->inbox, US_INBOX_IN_HEADERS,
                           us_boolean (us_is_tuple (packet)));
}

static UsTerm
take_packet (const UsSocket *self, gsize size, gboolean may_split)
{
  UsTerm type = get_packet_type (self);
  g_auto (UsTerm) packet = US_NONE;

  if (may_split && type == US_SMALL (0) && size > 1)
    {
      self->action->flags |= US_EVENT_DIVISIBLE;
      if (us_action_choose_variant (self->action, size - 1) > 0)
        size = self->action->variant;
    }
  packet = us_packet_parse (type, get (self, US_INBOX_DATA), size);
  us_inbox_drop_bytes (self->action, self->inbox, size);
  us_port_count (&self->port, US_ATOM ("input"), size);
  if (us_is_binary (packet))
    return present (self, packet);
  if (type == US_ATOM ("ssl_tls"))
    return us_tuple_with (packet, 1, self->port.id);
  follow_http (self, packet);
  return us_term_steal (&packet);
}

/* Each returns {ok, What} or {error, Reason}, for a socket that is readable. */

static UsTerm
read_stream (const UsSocket *self, gsize length)
{
  gssize size = measure (self, length);
  UsTerm end = size < 0 ? US_ATOM ("emsgsize") : get (self, US_INBOX_END);

  if (size > 0)
    return US_TUPLE (US_ATOM ("ok"), take_packet (self, size, length == 0));
  us_inbox_take_end (self->action, self->inbox);
  return us_socket_error (end == US_ATOM ("seen") ? US_ATOM ("closed")
                                                  : us_socket_name_error (self, end));
}

static UsTerm
read_datagram (const UsSocket *self)
{
  g_auto (UsTerm) datagram = us_inbox_take_item (self->action, self->inbox);
  g_auto (UsTerm) bytes = US_NONE;
  UsTerm source;

  if (us_is_atom (datagram))
    return us_socket_error (datagram);
  source = us_tuple_get (datagram, 0);
  bytes =
      us_binary_slice (us_tuple_get (datagram, 1), 0,
                       MIN (us_binary_size (us_tuple_get (datagram, 1)), get_buffer_size (self)));
  us_port_count (&self->port, US_ATOM ("input"), us_binary_size (bytes));
  return US_TUPLE (US_ATOM ("ok"),
                   us_tuple_get (source, 0) == US_ATOM ("local")
                       ? US_TUPLE (us_term_ref (source), US_SMALL (0), present (self, bytes))
                       : US_TUPLE (us_term_ref (us_tuple_get (source, 0)), us_tuple_get (source, 1),
                                   present (self, bytes)));
}

static gboolean
is_listener (const UsSocket *self)
{
  return us_socket_get (self, US_SOCKET_STATE) == US_ATOM ("listening");
}

static UsTerm
answer (const UsSocket *self, UsProcess *caller, UsTerm tag, gsize length)
{
  UsTerm result;

  if (is_listener (self))
    return US_TUPLE (US_ATOM ("ok"), us_socket_accept (self, caller, tag == US_SMALL (0)));
  if (!us_socket_is_stream (self))
    return read_datagram (self);
  result = read_stream (self, length);
  if (us_tuple_get (result, 0) == US_ATOM ("error")
      && us_socket_get_option (self, US_ATOM ("exit_on_close")) != US_FALSE)
    us_socket_disconnect (self, US_ATOM ("closed_for_send"));
  return result;
}

/* Messages */

static UsTerm
get_first_waiter (const UsSocket *self)
{
  UsTerm waiters = get (self, US_INBOX_WAITERS);

  return us_map_size (waiters) > 0 ? us_map_nth (waiters, 0)->value : US_NONE;
}

static gboolean
has_message (const UsSocket *self)
{
  UsTerm waiter = get_first_waiter (self);

  if (waiter != US_NONE)
    return is_readable (self, us_small_value (us_tuple_get (waiter, 2)));
  return get (self, US_INBOX_ACTIVE) != US_FALSE && get (self, US_INBOX_END) != US_ATOM ("seen")
         && !is_listener (self) && is_readable (self, 0);
}

gboolean
us_socket_has_message (const UsPort *port)
{
  UsSocket self = us_socket_from_port (port);

  return has_message (&self);
}

void
us_socket_wake (const UsSocket *self)
{
  us_inbox_admit_senders (self->action, self->inbox);
  if (has_message (self))
    us_port_wake (&self->port);
}

/* @result: (transfer full) */
static UsTerm
make_answer (const UsSocket *self, UsTerm waiter, UsTerm result)
{
  return US_TUPLE (US_ATOM ("inet_async"), self->port.id, us_tuple_get (waiter, 1), result);
}

void
us_socket_dismiss_waiters (const UsSocket *self, UsTerm reason)
{
  UsTerm waiter;

  while ((waiter = us_action_dequeue (self->action, self->inbox, US_INBOX_WAITERS)) != US_NONE)
    {
      us_port_reply (&self->port, us_tuple_get (waiter, 0),
                     make_answer (self, waiter, us_socket_error (reason)));
      us_term_unref (waiter);
    }
}

static UsTerm
answer_waiter (const UsSocket *self)
{
  g_auto (UsTerm) waiter = us_action_dequeue (self->action, self->inbox, US_INBOX_WAITERS);
  UsProcess *caller = us_action_find_alive (self->action, us_tuple_get (waiter, 0));

  if (caller == NULL)
    return US_NONE;
  self->action->target = caller;
  return make_answer (
      self, waiter,
      answer (self, caller, us_tuple_get (waiter, 1), us_small_value (us_tuple_get (waiter, 2))));
}

static void
count_message (const UsSocket *self)
{
  UsTerm active = get (self, US_INBOX_ACTIVE);

  if (active == US_SMALL (1))
    us_port_emit (
        &self->port,
        US_TUPLE (us_socket_is_stream (self) ? US_ATOM ("tcp_passive") : US_ATOM ("udp_passive"),
                  self->port.id),
        US_FALSE);
  if (active != US_TRUE)
    us_action_write_field (
        self->action, self->inbox, US_INBOX_ACTIVE,
        us_is_small_in (active, 2, G_MAXINT) ? us_small (us_small_value (active) - 1) : US_FALSE);
}

/* Returns: (transfer full) */
static UsTerm
make_message (const UsSocket *self, UsTerm data)
{
  UsTerm id = self->port.id;

  if (!us_socket_is_stream (self))
    return US_TUPLE (US_ATOM ("udp"), id, us_term_ref (us_tuple_get (data, 0)),
                     us_tuple_get (data, 1), us_term_ref (us_tuple_get (data, 2)));
  if (us_is_record (data, US_ATOM ("ssl_tls"), 5))
    return us_term_ref (data);
  if (us_is_tuple (data) || us_is_atom (data))
    return US_TUPLE (US_ATOM ("http"), id, us_term_ref (data));
  if (us_socket_get_option (self, US_ATOM ("deliver")) == US_ATOM ("port"))
    return US_TUPLE (id, US_TUPLE (US_ATOM ("data"), us_term_ref (data)));
  return US_TUPLE (US_ATOM ("tcp"), id, us_term_ref (data));
}

UsTerm
us_socket_take_message (const UsPort *port)
{
  UsSocket self = us_socket_from_port (port);
  g_auto (UsTerm) result = US_NONE;
  UsTerm what;

  if (!has_message (&self))
    return US_NONE;
  if (get_first_waiter (&self) != US_NONE)
    return answer_waiter (&self);
  result = us_socket_is_stream (&self) ? read_stream (&self, 0) : read_datagram (&self);
  what = us_tuple_get (result, 1);
  self.action->target = us_port_get_owner (port);
  if (us_tuple_get (result, 0) == US_ATOM ("error") && us_socket_is_stream (&self))
    {
      us_socket_report_end (&self, what);
      return US_NONE;
    }
  count_message (&self);
  return us_tuple_get (result, 0) == US_ATOM ("ok")
             ? make_message (&self, what)
             : US_TUPLE (US_ATOM ("udp_error"), port->id, what);
}

/* Calls */

static UsTerm
read_or_wait (const UsSocket *self, UsTerm length, UsTerm how)
{
  UsAction *action = self->action;

  if (us_is_atom (how) && get_first_waiter (self) == US_NONE
      && is_readable (self, us_small_value (length)))
    return answer (self, action->process, US_SMALL (0), us_small_value (length));
  if (how == US_ATOM ("poll"))
    return us_socket_error (US_ATOM ("timeout"));
  us_action_set_kind (action, US_KIND_PORT);
  us_action_enqueue (
      action, self->inbox, US_INBOX_WAITERS,
      US_TUPLE (action->process->pid, us_is_small (how) ? how : US_SMALL (0), length));
  us_socket_wake (self);
  return US_ATOM ("wait");
}

/* Returns: why it cannot be read, or US_NONE. */
static UsTerm
check_recv (const UsSocket *self, UsTerm length)
{
  UsTerm state = us_socket_get (self, US_SOCKET_STATE);
  UsTerm waiter = get_first_waiter (self);

  if (state == US_ATOM ("closed_for_recv"))
    {
      us_socket_set (self, US_SOCKET_STATE, US_ATOM ("closed"));
      return us_socket_name_error (
          self, us_action_read_field (self->action, us_socket_get_outbox (self), US_INBOX_REFUSAL));
    }
  if (us_socket_is_stream (self) && state != US_ATOM ("connected"))
    return US_ATOM ("enotconn");
  if (get (self, US_INBOX_ACTIVE) != US_FALSE
      || (length != US_SMALL (0) && get_packet_type (self) != US_SMALL (0)))
    return US_ATOM ("einval");
  if (!us_is_small_in (length, 0, MAX_RECV_LENGTH))
    return US_ATOM ("enomem");
  if (waiter != US_NONE && us_action_find_alive (self->action, us_tuple_get (waiter, 0)) != NULL)
    return US_ATOM ("ealready");
  us_term_unref (us_action_dequeue (self->action, self->inbox, US_INBOX_WAITERS));
  return US_NONE;
}

static UsTerm
recv_data (UsAction *action, const UsTerm *args)
{
  UsSocket self;
  UsTerm error = us_socket_find_local (&self, action, args[0]) ? check_recv (&self, args[1])
                                                               : US_ATOM ("einval");

  return error != US_NONE ? us_socket_error (error) : read_or_wait (&self, args[1], args[2]);
}

static UsTerm
accept_connection (UsAction *action, const UsTerm *args)
{
  UsSocket self;

  return us_socket_find_local (&self, action, args[0]) && is_listener (&self)
             ? read_or_wait (&self, US_SMALL (0), args[1])
             : us_socket_error (US_ATOM ("einval"));
}

static UsTerm
give_up (UsAction *action, const UsTerm *args)
{
  UsSocket self;
  UsMapIter iter;

  if (!us_socket_find_local (&self, action, args[0]))
    return US_FALSE;
  iter = (UsMapIter){ get (&self, US_INBOX_WAITERS) };
  for (const UsPair *entry; (entry = us_map_iter_next (&iter)) != NULL;)
    if (us_tuple_get (entry->value, 0) == args[1] && us_tuple_get (entry->value, 1) == args[2])
      return us_boolean (us_inbox_withdraw (action, self.inbox, US_INBOX_WAITERS, args[1]));
  return US_FALSE;
}

static UsTerm
unrecv (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) parts = US_NONE;
  g_auto (UsTerm) joined = US_NONE;
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0]) || !us_is_binary (get (&self, US_INBOX_DATA)))
    return us_socket_error (US_ATOM ("einval"));
  parts = US_LIST (us_term_ref (args[1]), us_term_ref (get (&self, US_INBOX_DATA)));
  if (!us_is_binary (args[1]) || !us_is_binary (joined = us_iodata_to_binary (parts)))
    return us_socket_error (US_ATOM ("einval"));
  us_action_write_field (action, self.inbox, US_INBOX_DATA, us_term_steal (&joined));
  us_action_write_field (
      action, self.inbox, US_INBOX_N_TAKEN,
      US_SMALL (us_small_value (get (&self, US_INBOX_N_TAKEN)) - us_binary_size (args[1])));
  us_socket_wake (&self);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "unsend_socket", "recv", 3, .effect = US_EFFECT (RECV, recv_data) },
  { "unsend_socket", "accept", 2, .effect = US_EFFECT (RECV, accept_connection) },
  { "unsend_socket", "give_up", 3, .effect = US_EFFECT (WRITE, give_up) },
  { "unsend_socket", "unrecv", 2, .effect = US_EFFECT (PORT, unrecv) },
};

void
us_socket_input_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
