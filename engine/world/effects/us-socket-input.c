/* Reading from a socket: by recv and accept, or as the messages of an active one.
 *
 * A call that finds nothing joins the waiters, and gets {inet_async, Socket, Tag, Result} later.
 * Its @how is `poll`, which does not wait; `wait` or {wait, Timeout}, whose tag is the name of the
 * call; or a tag, for an answer that is always a message. */
#include "us-socket-private.h"
#include "us-text.h"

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
    return US_TUPLE (US_ATOM ("ok"), us_socket_accept (self, caller, !us_is_small (tag)));
  if (!us_socket_is_stream (self))
    return us_socket_read_datagram (self);
  result = us_socket_read_stream (self, length);
  if (us_tuple_get (result, 0) == US_ATOM ("error")
      && us_socket_get_option (self, US_ATOM ("exit_on_close")) != US_FALSE)
    us_socket_disconnect (self, US_ATOM ("closed_for_send"));
  return result;
}

/* Messages */

static UsTerm
get_first_waiter (const UsSocket *self)
{
  UsTerm waiters = us_socket_get_inbox (self, US_INBOX_WAITERS);

  return us_map_size (waiters) > 0 ? us_map_nth (waiters, 0)->value : US_NONE;
}

static gboolean
has_message (const UsSocket *self)
{
  UsTerm waiter = get_first_waiter (self);

  if (waiter != US_NONE)
    return us_socket_is_readable (self, us_small_value (us_tuple_get (waiter, 2)));
  return us_socket_get_inbox (self, US_INBOX_ACTIVE) != US_FALSE
         && us_socket_get_inbox (self, US_INBOX_END) != US_ATOM ("seen") && !is_listener (self)
         && us_socket_is_readable (self, 0);
}

static UsTerm
find_addressee (const UsSocket *self)
{
  UsTerm waiter = get_first_waiter (self);

  if (!has_message (self))
    return US_NONE;
  return waiter != US_NONE ? us_tuple_get (waiter, 0) : us_port_get (&self->port, US_PORT_OWNER);
}

UsTerm
us_socket_find_addressee (const UsPort *port)
{
  UsSocket self = us_socket_from_port (port);

  return find_addressee (&self);
}

void
us_socket_wake (const UsSocket *self)
{
  us_inbox_admit_senders (self->action, self->inbox);
  us_port_wake (&self->port, find_addressee (self));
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
  UsTerm active = us_socket_get_inbox (self, US_INBOX_ACTIVE);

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
  result = us_socket_is_stream (&self) ? us_socket_read_stream (&self, 0)
                                       : us_socket_read_datagram (&self);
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

  if (!us_is_small (how) && get_first_waiter (self) == US_NONE
      && us_socket_is_readable (self, us_small_value (length)))
    return answer (self, action->process, how, us_small_value (length));
  if (how == US_ATOM ("poll"))
    return us_socket_error (US_ATOM ("timeout"));
  us_action_set_kind (action, US_KIND_PORT);
  us_action_enqueue (action, self->inbox, US_INBOX_WAITERS,
                     US_TUPLE (action->process->pid,
                               us_is_small (how) ? how : us_atom (action->bif->name), length));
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
  if (us_socket_get_inbox (self, US_INBOX_ACTIVE) != US_FALSE
      || (length != US_SMALL (0) && us_socket_get_packet_type (self) != US_SMALL (0)))
    return US_ATOM ("einval");
  if (!us_is_small_in (length, 0, US_SOCKET_MAX_READ))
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
  iter = (UsMapIter){ us_socket_get_inbox (&self, US_INBOX_WAITERS) };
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

  if (!us_socket_find_local (&self, action, args[0])
      || !us_is_binary (us_socket_get_inbox (&self, US_INBOX_DATA)))
    return us_socket_error (US_ATOM ("einval"));
  parts = US_LIST (us_term_ref (args[1]), us_term_ref (us_socket_get_inbox (&self, US_INBOX_DATA)));
  if (!us_is_binary (args[1]) || !us_is_binary (joined = us_iodata_to_binary (parts)))
    return us_socket_error (US_ATOM ("einval"));
  us_action_write_field (action, self.inbox, US_INBOX_DATA, us_term_steal (&joined));
  us_action_write_field (action, self.inbox, US_INBOX_N_TAKEN,
                         US_SMALL (us_small_value (us_socket_get_inbox (&self, US_INBOX_N_TAKEN))
                                   - us_binary_size (args[1])));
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
