#include "us-packet.h"

#include <string.h>

#define TLS_HANDSHAKE 22

typedef struct
{
  gsize header; /* may be more than there is, and then @body is not known */
  gint64 body;  /* negative if the header is wrong */
} Frame;

gboolean
us_packet_is_type (UsTerm type)
{
  static const char *const names[] = { "asn1",    "cdr",   "fcgi", "line",
                                       "ssl_tls", "sunrm", "tpkt", NULL };

  return us_is_small_in (type, 0, 2) || type == US_SMALL (4) || us_packet_is_http (type)
         || (us_is_atom (type) && g_strv_contains (names, us_atom_name (type)));
}

static gint64
read_number (const guint8 *bytes, gsize size)
{
  gint64 number = 0;

  for (gsize i = 0; i < size; i++)
    number = number << 8 | bytes[i];
  return number;
}

static Frame
read_asn1_frame (const guint8 *bytes, gsize size)
{
  gsize at = 1;
  gsize n_digits;

  if ((bytes[0] & 0x1f) == 0x1f)
    while (at < size && (bytes[at++] & 0x80))
      ;
  if (at >= size)
    return (Frame){ size + 1 };
  if (!(bytes[at] & 0x80))
    return (Frame){ at + 1, bytes[at] };
  n_digits = bytes[at++] & 0x7f;
  if (at + n_digits > size)
    return (Frame){ size + 1 };
  return (Frame){ at + n_digits, n_digits <= 4 ? read_number (bytes + at, n_digits) : -1 };
}

static gboolean
is_ssl2_hello (const guint8 *bytes)
{
  return (bytes[0] & 0x80) && bytes[2] == 1;
}

static gsize
get_header_size (UsTerm type)
{
  if (us_is_small (type))
    return us_small_value (type);
  if (type == US_ATOM ("cdr"))
    return 12;
  if (type == US_ATOM ("fcgi"))
    return 8;
  return type == US_ATOM ("ssl_tls") ? 5 : 4;
}

static gint64
read_body_size (UsTerm type, const guint8 *header)
{
  if (us_is_small (type))
    return read_number (header, us_small_value (type));
  if (type == US_ATOM ("sunrm"))
    return read_number (header, 4) & 0x7fffffff;
  if (type == US_ATOM ("tpkt"))
    return header[0] == 3 ? read_number (header + 2, 2) - 4 : -1;
  if (type == US_ATOM ("fcgi"))
    return header[0] == 1 ? read_number (header + 4, 2) + header[6] : -1;
  if (type == US_ATOM ("ssl_tls"))
    return is_ssl2_hello (header) ? (read_number (header, 2) & 0x7fff) - 3
                                  : read_number (header + 3, 2);
  if (memcmp (header, "GIOP", 4) != 0)
    return -1;
  return header[6] & 1 ? GUINT32_SWAP_LE_BE ((guint32)read_number (header + 8, 4))
                       : read_number (header + 8, 4);
}

static gssize
measure_line (const UsPacketFormat *format, const guint8 *bytes, gsize size)
{
  const guint8 *delimiter = memchr (bytes, (int)format->line_delimiter, size);
  gsize length = delimiter != NULL ? (gsize)(delimiter - bytes) + 1 : size;

  if (format->packet_size > 0 && length > format->packet_size)
    return US_PACKET_INVALID;
  if (format->line_length > 0 && length >= format->line_length)
    return (gssize)format->line_length;
  return delimiter != NULL ? (gssize)length : 0;
}

gssize
us_packet_measure (const UsPacketFormat *format, UsTerm bytes)
{
  const guint8 *data = us_binary_data (bytes);
  gsize size = us_binary_size (bytes);
  Frame frame = { get_header_size (format->type) };

  if (size == 0 || format->type == US_SMALL (0))
    return (gssize)size;
  if (format->type == US_ATOM ("line"))
    return measure_line (format, data, size);
  if (us_packet_is_http (format->type))
    return us_packet_measure_http (format, data, size);

  if (format->type == US_ATOM ("asn1"))
    frame = read_asn1_frame (data, size);
  else if (frame.header <= size)
    frame.body = read_body_size (format->type, data);
  if (frame.header > size)
    return 0;
  if (frame.body < 0 || (format->packet_size > 0 && (gsize)frame.body > format->packet_size)
      || frame.header + frame.body > G_MAXINT)
    return US_PACKET_INVALID;
  return (gssize)frame.header + frame.body;
}

/* The hello of SSL 2 is given the header of a later handshake message. */
static UsTerm
parse_tls (UsTerm bytes, gsize size)
{
  const guint8 *data = us_binary_data (bytes);
  g_auto (UsBitsBuilder) hello = { 0 };

  if (!is_ssl2_hello (data))
    return US_TUPLE (US_ATOM ("ssl_tls"), US_NIL, us_small (data[0]),
                     US_TUPLE (us_small (data[1]), us_small (data[2])),
                     us_binary_slice (bytes, 5, size - 5));
  us_bits_builder_add_integer (&hello, US_SMALL (1 << 24 | (size - 3)), 32, 0);
  us_bits_builder_add_bytes (&hello, data + 3, size - 3);
  return US_TUPLE (US_ATOM ("ssl_tls"), US_NIL, US_SMALL (TLS_HANDSHAKE),
                   US_TUPLE (us_small (data[3]), us_small (data[4])), us_bits_builder_end (&hello));
}

UsTerm
us_packet_parse (UsTerm type, UsTerm bytes, gsize size)
{
  if (us_is_small (type))
    return us_binary_slice (bytes, us_small_value (type), size - us_small_value (type));
  if (us_packet_is_http (type))
    return us_packet_parse_http (type, (const char *)us_binary_data (bytes), size);
  if (type == US_ATOM ("ssl_tls"))
    return parse_tls (bytes, size);
  return us_binary_slice (bytes, 0,
                          size - (type == US_ATOM ("fcgi") ? us_binary_data (bytes)[6] : 0));
}
