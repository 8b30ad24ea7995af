/* erlang:decode_packet/3, for lines and for packets that start with their length. */
#include "us-list.h"
#include "us-pure.h"

#include <string.h>

/* A limit of 0 is none. */
typedef struct
{
  gsize packet_size;
  gsize line_length;
  gsize line_delimiter;
} Options;

static gboolean
parse_options (Options *self, UsTerm type, UsTerm options)
{
  *self = (Options){ .line_delimiter = '\n' };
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
invalid (void)
{
  return US_TUPLE (US_ATOM ("error"), US_ATOM ("invalid"));
}

static UsTerm
more_of_unknown_size (void)
{
  return US_TUPLE (US_ATOM ("more"), US_ATOM ("undefined"));
}

static UsTerm
cut_packet (UsTerm binary, gsize start, gsize end)
{
  if (end > us_binary_size (binary))
    return US_TUPLE (US_ATOM ("more"), US_SMALL (end));
  return US_TUPLE (US_ATOM ("ok"), us_binary_slice (binary, start, end - start),
                   us_binary_slice (binary, end, us_binary_size (binary) - end));
}

static UsTerm
decode_line (UsTerm binary, const Options *options)
{
  const guint8 *bytes = us_binary_data (binary);
  const guint8 *delimiter = memchr (bytes, (int)options->line_delimiter, us_binary_size (binary));
  gsize size = delimiter != NULL ? (gsize)(delimiter - bytes) + 1 : us_binary_size (binary);

  if (options->packet_size > 0 && size > options->packet_size)
    return invalid ();
  if (options->line_length > 0 && size >= options->line_length)
    return cut_packet (binary, 0, options->line_length);
  return delimiter != NULL ? cut_packet (binary, 0, size) : more_of_unknown_size ();
}

static UsTerm
decode_sized (UsTerm binary, gsize header_size, const Options *options)
{
  gsize position = 0;
  UsTerm header = us_bits_read_integer (binary, &position, 8 * header_size, 0);

  if (header == US_NONE || us_binary_size (binary) == 0)
    return more_of_unknown_size ();
  if (header_size == 0)
    return cut_packet (binary, 0, us_binary_size (binary));

  gsize size = us_small_value (header);

  if ((options->packet_size > 0 && size > options->packet_size) || header_size + size > G_MAXINT)
    return invalid ();
  return cut_packet (binary, header_size, header_size + size);
}

static UsTerm
bif_decode_packet (UsCall *call, const UsTerm *args)
{
  static const char *const protocols[] = { "asn1",     "cdr",   "fcgi",      "http",
                                           "http_bin", "httph", "httph_bin", "ssl_tls",
                                           "sunrm",    "tpkt",  NULL };
  UsTerm type = args[0] == US_ATOM ("raw") ? US_SMALL (0) : args[0];
  Options options;
  gboolean is_sized = us_is_small_in (type, 0, 2) || type == US_SMALL (4);
  gboolean is_protocol = us_is_atom (type) && g_strv_contains (protocols, us_atom_name (type));

  if (!is_sized && !is_protocol && type != US_ATOM ("line"))
    return us_call_badopt (call);
  if (!us_passes_for_binary (args[1]) || !parse_options (&options, type, args[2]))
    return us_call_badarg (call);
  if (type == US_ATOM ("line"))
    return decode_line (args[1], &options);
  if (is_sized)
    return decode_sized (args[1], us_small_value (type), &options);

  g_autofree char *what = g_strdup_printf ("erlang:decode_packet(%s, …)", us_atom_name (type));

  return us_call_unsupported (call, what);
}

static const UsBif bifs[] = {
  { "erlang", "decode_packet", 3, bif_decode_packet },
};

US_DEFINE_BIF_TABLE (packet, bifs);
