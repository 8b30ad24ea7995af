#pragma once
#include "us-bits.h"

/* Finding the first packet in some bytes, for erlang:decode_packet/3 and for sockets. */

/* A limit of 0 is none. */
typedef struct
{
  UsTerm type; /* as decode_packet/3 takes it, but never `raw` */
  gsize packet_size;
  gsize line_length;
  gsize line_delimiter;
} UsPacketFormat;

gboolean us_packet_is_type (UsTerm type);

#define US_PACKET_INVALID (-1)

/* Returns: how many bytes the packet takes up, which may be more than there are; 0 if that is not
 *   known yet; or US_PACKET_INVALID. */
gssize us_packet_measure (const UsPacketFormat *format, UsTerm bytes);

/* Returns: what the first @size bytes hold: a binary, or a term for HTTP and TLS. */
UsTerm us_packet_parse (UsTerm type, UsTerm bytes, gsize size);

/* us-packet-http.c */

gboolean us_packet_is_http (UsTerm type);
gssize us_packet_measure_http (const UsPacketFormat *format, const guint8 *bytes, gsize size);
UsTerm us_packet_parse_http (UsTerm type, const char *line, gsize size);
