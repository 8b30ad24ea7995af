/* Taking one packet or datagram out of a socket's inbox, as its options say.
 *
 * A read of raw bytes takes all that there are. Its variant N takes only N. */
#include "us-packet.h"
#include "us-socket-private.h"
#include "us-text.h"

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

UsTerm
us_socket_get_packet_type (const UsSocket *self)
{
  UsTerm type = us_socket_get_option (self, US_ATOM ("packet"));

  if (type == US_ATOM ("http") && us_socket_get_inbox (self, US_INBOX_IN_HEADERS) == US_TRUE)
    return US_ATOM ("httph");
  if (type == US_ATOM ("http_bin") && us_socket_get_inbox (self, US_INBOX_IN_HEADERS) == US_TRUE)
    return US_ATOM ("httph_bin");
  return us_packet_is_type (type) ? type : US_SMALL (0);
}

/* Returns: the size of the next packet if all of it is there; else 0, or US_PACKET_INVALID. */
static gssize
measure (const UsSocket *self, gsize length)
{
  UsPacketFormat format = { us_socket_get_packet_type (self),
                            get_size_option (self, US_ATOM ("packet_size"), 0),
                            get_buffer_size (self),
                            get_size_option (self, US_ATOM ("line_delimiter"), '\n') };
  UsTerm bytes = us_socket_get_inbox (self, US_INBOX_DATA);
  gssize size;

  if (format.type == US_SMALL (0))
    size = (gssize)(length > 0 ? length : MIN (us_binary_size (bytes), format.line_length));
  else
    size = us_packet_measure (&format, bytes);
  if (size > US_SOCKET_MAX_READ
      && us_socket_get_option (self, US_ATOM ("mode")) != US_ATOM ("binary"))
    return US_PACKET_INVALID;
  return size > (gssize)us_binary_size (bytes) ? 0 : size;
}

gboolean
us_socket_is_readable (const UsSocket *self, gsize length)
{
  UsTerm data = us_socket_get_inbox (self, US_INBOX_DATA);

  if (us_is_map (data))
    return us_map_size (data) > 0;
  return us_socket_get (self, US_SOCKET_STATE) == US_ATOM ("connected")
         && (us_socket_get_inbox (self, US_INBOX_END) != US_ATOM ("open")
             || measure (self, length) != 0);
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
  UsTerm type = us_socket_get_packet_type (self);
  g_auto (UsTerm) packet = US_NONE;

  if (may_split && type == US_SMALL (0) && size > 1)
    {
      self->action->flags |= US_EVENT_DIVISIBLE;
      if (us_action_choose_variant (self->action, size - 1) > 0)
        size = self->action->variant;
    }
  packet = us_packet_parse (type, us_socket_get_inbox (self, US_INBOX_DATA), size);
  us_inbox_drop_bytes (self->action, self->inbox, size);
  us_port_count (&self->port, US_ATOM ("input"), size);
  if (us_is_binary (packet))
    return present (self, packet);
  if (type == US_ATOM ("ssl_tls"))
    return us_tuple_with (packet, 1, self->port.id);
  follow_http (self, packet);
  return us_term_steal (&packet);
}

UsTerm
us_socket_read_stream (const UsSocket *self, gsize length)
{
  gssize size = measure (self, length);
  UsTerm end = size < 0 ? US_ATOM ("emsgsize") : us_socket_get_inbox (self, US_INBOX_END);

  if (size > 0)
    return US_TUPLE (US_ATOM ("ok"), take_packet (self, size, length == 0));
  us_inbox_take_end (self->action, self->inbox);
  return us_socket_error (end == US_ATOM ("seen") ? US_ATOM ("closed")
                                                  : us_socket_name_error (self, end));
}

UsTerm
us_socket_read_datagram (const UsSocket *self)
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
