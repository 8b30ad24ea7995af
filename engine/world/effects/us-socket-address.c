/* Addresses: which socket has one, and which gets what is sent to one. */
#include "us-bits.h"
#include "us-compare.h"
#include "us-nodes.h"
#include "us-socket-private.h"

/* Linux's range of ports that are given out. */
#define FIRST_EPHEMERAL 32768
#define N_EPHEMERAL 28232

/* An IP address. One of IPv4 in the form of IPv6 counts as IPv4. */
typedef struct
{
  gboolean is_v6;
  gboolean is_foreign; /* neither loopback nor the wildcard */
  guint32 host;        /* 0 for the wildcard; of IPv6, 1 for loopback */
} Ip;

static gboolean
is_path (UsTerm address)
{
  return us_tuple_get (address, 0) == US_ATOM ("local");
}

static Ip
get_ip (UsTerm address)
{
  UsTerm parts = us_tuple_get (address, 0);
  Ip ip = { 0 };

  if (is_path (address))
    return ip;
  ip.is_v6 = us_tuple_size (parts) == 8 && us_tuple_get (parts, 5) != US_SMALL (0xffff);
  for (guint i = 0; i < us_tuple_size (parts); i++)
    {
      guint32 part = us_small_value (us_tuple_get (parts, i));

      if (us_tuple_size (parts) == 4 || i >= 6)
        ip.host = ip.host << (us_tuple_size (parts) == 4 ? 8 : 16) | part;
      else if (part != 0 && (i < 5 || ip.is_v6))
        ip.is_foreign = TRUE;
    }
  ip.is_foreign |= ip.is_v6 ? ip.host > 1 : ip.host != 0 && ip.host >> 24 != 127;
  return ip;
}

/* Returns: (transfer full): @ip and @port, in the family of @viewer. */
static UsTerm
make_address (const UsSocket *viewer, Ip ip, UsTerm port)
{
  UsTerm zero = US_SMALL (0);

  if (us_socket_get (viewer, US_SOCKET_FAMILY) == US_ATOM ("inet"))
    return US_TUPLE (US_TUPLE (us_small (ip.host >> 24), us_small (ip.host >> 16 & 255),
                               us_small (ip.host >> 8 & 255), us_small (ip.host & 255)),
                     port);
  return US_TUPLE (US_TUPLE (zero, zero, zero, zero, zero, us_small (ip.is_v6 ? 0 : 0xffff),
                             us_small (ip.host >> 16), us_small (ip.host & 0xffff)),
                   port);
}

UsTerm
us_socket_resolve (const UsSocket *viewer, UsTerm address)
{
  Ip ip = get_ip (address);

  if (is_path (address))
    return us_term_ref (address);
  ip.is_v6 &= us_socket_get (viewer, US_SOCKET_FAMILY) == US_ATOM ("inet6");
  if (ip.host == 0)
    ip.host = ip.is_v6 ? 1 : 0x7f000001;
  return make_address (viewer, ip, us_tuple_get (address, 1));
}

static UsCell *
get_bound (const UsSocket *self, UsTerm place)
{
  g_auto (UsTerm) key = US_TUPLE (us_socket_get (self, US_SOCKET_PROTOCOL), us_term_ref (place));

  return us_table_cell (us_world_get_table (self->action->world, US_ATOM ("socket_addresses")),
                        key);
}

static UsTerm
list_bound (const UsSocket *self, UsTerm place)
{
  UsTerm sockets = us_action_read (self->action, get_bound (self, place));

  return sockets != US_NONE ? sockets : US_NIL;
}

/* Whether @self, bound to @own, gets what goes to @ip. */
static gboolean
covers (const UsSocket *self, Ip own, Ip ip)
{
  if (own.is_v6 == ip.is_v6)
    return own.host == 0 || own.host == ip.host;
  return own.is_v6 && own.host == 0
         && us_socket_get_option (self, US_ATOM ("ipv6_v6only")) != US_TRUE;
}

static gboolean
have_option (const UsSocket *a, const UsSocket *b, UsTerm name)
{
  return us_socket_get_option (a, name) == US_TRUE && us_socket_get_option (b, name) == US_TRUE;
}

static gboolean
is_in_use (const UsSocket *self, UsTerm address)
{
  Ip ip = get_ip (address);
  UsSocket other;

  US_FOR_EACH (id, list_bound (self, us_tuple_get (address, 1)))
    if (id != self->port.id && us_socket_find (&other, self->action, id))
      {
        Ip taken = get_ip (us_socket_get (&other, US_SOCKET_ADDRESS));
        gboolean is_shared =
            have_option (self, &other, US_ATOM ("reuseport"))
            || (have_option (self, &other, US_ATOM ("reuseaddr"))
                && us_socket_get (&other, US_SOCKET_STATE) != US_ATOM ("listening"));

        if ((!is_shared || is_path (address))
            && (covers (&other, taken, ip) || covers (self, ip, taken)))
          return TRUE;
      }
  return FALSE;
}

/* It follows from the socket's number, so that two sockets seldom compete for one. */
static UsTerm
choose_port (const UsSocket *self)
{
  for (guint64 i = 0; i < N_EPHEMERAL; i++)
    {
      UsTerm port =
          US_SMALL (FIRST_EPHEMERAL + (us_port_number (self->port.id) + i * 7919) % N_EPHEMERAL);

      if (list_bound (self, port) == US_NIL)
        return port;
    }
  return US_NONE;
}

/* Returns: an error, or US_NONE. */
static UsTerm
bind_address (const UsSocket *self, UsTerm address)
{
  UsTerm place = us_tuple_get (address, 1);

  if (get_ip (address).is_foreign)
    return US_ATOM ("eaddrnotavail");
  if (place == US_SMALL (0) ? (place = choose_port (self)) == US_NONE : is_in_use (self, address))
    return US_ATOM ("eaddrinuse");
  us_action_write (self->action, get_bound (self, place),
                   us_cons (self->port.id, us_term_ref (list_bound (self, place))));
  us_socket_set (self, US_SOCKET_ADDRESS, us_tuple_with (address, 1, place));
  return US_NONE;
}

static UsTerm
ensure_bound (const UsSocket *self)
{
  g_auto (UsTerm) any = US_NONE;

  if (us_socket_get (self, US_SOCKET_ADDRESS) != US_ATOM ("none")
      || us_socket_get (self, US_SOCKET_FAMILY) == US_ATOM ("local"))
    return US_NONE;
  any = make_address (self, (Ip){ TRUE }, US_SMALL (0));
  return bind_address (self, any);
}

void
us_socket_unbind (const UsSocket *self)
{
  UsTerm address = us_socket_get (self, US_SOCKET_ADDRESS);
  UsListBuilder others = { 0 };
  UsTerm rest;

  /* An accepted socket only has the address of its listener. */
  if (address == US_ATOM ("none") || us_socket_get (self, US_SOCKET_INBOX) != self->port.id
      || !us_list_contains (list_bound (self, us_tuple_get (address, 1)), self->port.id))
    return;
  US_FOR_EACH (id, list_bound (self, us_tuple_get (address, 1)))
    if (id != self->port.id)
      us_list_builder_add (&others, id);
  rest = us_list_builder_end (&others, US_NIL);
  us_action_write (self->action, get_bound (self, us_tuple_get (address, 1)),
                   rest != US_NIL ? rest : US_NONE);
}

static gboolean
is_address (UsTerm term)
{
  UsTerm ip = us_is_tuple_of (term, 2) ? us_tuple_get (term, 0) : US_NONE;

  return (ip == US_ATOM ("local") && us_is_binary (us_tuple_get (term, 1)))
         || ((us_is_tuple_of (ip, 4) || us_is_tuple_of (ip, 8))
             && us_is_small (us_tuple_get (term, 1)));
}

static gboolean
has_family (const UsSocket *self, UsTerm address)
{
  UsTerm family = us_socket_get (self, US_SOCKET_FAMILY);

  return is_address (address)
         && (family == US_ATOM ("local")
                 ? is_path (address)
                 : us_is_tuple_of (us_tuple_get (address, 0), family == US_ATOM ("inet") ? 4 : 8));
}

static UsTerm
bind_socket (UsAction *action, const UsTerm *args)
{
  UsSocket self;
  UsTerm error;

  if (!us_socket_find_local (&self, action, args[0]) || !has_family (&self, args[1])
      || us_socket_get (&self, US_SOCKET_ADDRESS) != US_ATOM ("none"))
    return us_socket_error (US_ATOM ("einval"));
  if ((error = bind_address (&self, args[1])) != US_NONE)
    return us_socket_error (error);
  return US_TUPLE (US_ATOM ("ok"),
                   is_path (args[1]) ? US_SMALL (0)
                                     : us_tuple_get (us_socket_get (&self, US_SOCKET_ADDRESS), 1));
}

static UsTerm
listen_socket (UsAction *action, const UsTerm *args)
{
  UsSocket self;

  if (!us_socket_find_local (&self, action, args[0]) || !us_socket_is_stream (&self)
      || us_socket_get (&self, US_SOCKET_STATE) != US_ATOM ("open")
      || ensure_bound (&self) != US_NONE
      || us_socket_get (&self, US_SOCKET_ADDRESS) == US_ATOM ("none"))
    return us_socket_error (US_ATOM ("einval"));
  if (is_in_use (&self, us_socket_get (&self, US_SOCKET_ADDRESS)))
    return us_socket_error (US_ATOM ("eaddrinuse"));
  us_socket_set (&self, US_SOCKET_STATE, US_ATOM ("listening"));
  return US_ATOM ("ok");
}

UsTerm
us_socket_get_source (const UsSocket *self, const UsSocket *receiver)
{
  UsTerm address = us_socket_get (self, US_SOCKET_ADDRESS);

  return address != US_ATOM ("none") ? us_socket_resolve (receiver, address)
                                     : US_TUPLE (US_ATOM ("local"), us_binary_new ("", 0));
}

static gboolean
takes_from (const UsSocket *self, const UsSocket *sender)
{
  g_auto (UsTerm) source = us_socket_get_source (sender, self);
  UsTerm peer = us_socket_get (self, US_SOCKET_PEER);

  return us_socket_is_stream (self) ? us_socket_get (self, US_SOCKET_STATE) == US_ATOM ("listening")
                                    : peer == US_ATOM ("none") || us_equal (peer, source);
}

static gboolean
is_cut_off (const UsSocket *self, const UsSocket *other)
{
  return us_port_node (self->port.id) != us_port_node (other->port.id)
         && us_action_is_partitioned (self->action, self->action->process->node,
                                      us_port_get_owner (&other->port)->node);
}

UsTerm
us_socket_route (const UsSocket *self, UsTerm address, UsSocket *receiver)
{
  g_auto (UsTerm) target = US_NONE;
  UsTerm error;

  if (!has_family (self, address))
    return US_ATOM ("eafnosupport");
  if (get_ip (address).is_foreign)
    return US_ATOM ("enetunreach");
  if ((error = ensure_bound (self)) != US_NONE)
    return error;
  target = us_socket_resolve (self, address);
  US_FOR_EACH (id, list_bound (self, us_tuple_get (target, 1)))
    if (us_socket_find (receiver, self->action, id)
        && covers (receiver, get_ip (us_socket_get (receiver, US_SOCKET_ADDRESS)), get_ip (target))
        && takes_from (receiver, self))
      return is_cut_off (self, receiver) ? US_ATOM ("ehostunreach") : US_NONE;
  return is_path (address) ? US_ATOM ("enoent") : US_ATOM ("econnrefused");
}

static const UsBif bifs[] = {
  { "unsend_socket", "bind", 2, .effect = US_EFFECT (PORT, bind_socket) },
  { "unsend_socket", "listen", 1, .effect = US_EFFECT (PORT, listen_socket) },
};

void
us_socket_address_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
