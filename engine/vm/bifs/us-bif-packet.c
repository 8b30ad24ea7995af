/* erlang:decode_packet/3. */
#include "us-packet.h"
#include "us-pure.h"

static gboolean
parse_options (UsPacketFormat *self, UsTerm type, UsTerm options)
{
  *self = (UsPacketFormat){ type, .line_delimiter = '\n' };
  for (; us_is_cons (options); options = us_tail (options))
    {
      UsTerm option = us_head (options);

      if (!us_is_tuple_of (option, 2) || !us_is_small_in (us_tuple_get (option, 1), 0, G_MAXUINT32))
        return FALSE;

      UsTerm name = us_tuple_get (option, 0);
      gsize value = us_small_value (us_tuple_get (option, 1));

      if (name == US_ATOM ("packet_size"))
        self->packet_size = value;
      else if (name == US_ATOM ("line_length"))
        self->line_length = value;
      else if (name == US_ATOM ("line_delimiter") && type == US_ATOM ("line") && value <= 255)
        self->line_delimiter = value;
      else
        return FALSE;
    }
  return options == US_NIL;
}

static UsTerm
bif_decode_packet (UsCall *call, const UsTerm *args)
{
  UsTerm type = args[0] == US_ATOM ("raw") ? US_SMALL (0) : args[0];
  UsTerm bytes = args[1];
  UsPacketFormat format;
  gssize size;

  if (!us_packet_is_type (type))
    return us_call_badopt (call);
  if (!us_passes_for_binary (bytes) || !parse_options (&format, type, args[2]))
    return us_call_badarg (call);
  size = us_packet_measure (&format, bytes);
  if (size == US_PACKET_INVALID)
    return US_TUPLE (US_ATOM ("error"), US_ATOM ("invalid"));
  if (size == 0 || (gsize)size > us_binary_size (bytes))
    return US_TUPLE (US_ATOM ("more"), size > 0 ? us_small (size) : US_ATOM ("undefined"));
  return US_TUPLE (US_ATOM ("ok"), us_packet_parse (type, bytes, size),
                   us_binary_slice (bytes, size, us_binary_size (bytes) - size));
}

static const UsBif bifs[] = {
  { "erlang", "decode_packet", 3, bif_decode_packet },
};

US_DEFINE_BIF_TABLE (packet, bifs);
