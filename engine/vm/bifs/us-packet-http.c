/* The packets of HTTP: a request or a status line, and then headers. */
#include "us-packet.h"
#include "us-text.h"

#include <string.h>

/* A longer name keeps the case that it was sent in. */
#define MAX_NAME_LENGTH 50

/* Those that become atoms. A header's number is its place here, from 1. */
static const char *const methods[] = { "OPTIONS", "GET",    "HEAD",  "POST",
                                       "PUT",     "DELETE", "TRACE", NULL };
/* clang-format off */
static const char *const fields[] = {
  "Cache-Control", "Connection", "Date", "Pragma", "Transfer-Encoding", "Upgrade", "Via", "Accept",
  "Accept-Charset", "Accept-Encoding", "Accept-Language", "Authorization", "From", "Host",
  "If-Modified-Since", "If-Match", "If-None-Match", "If-Range", "If-Unmodified-Since",
  "Max-Forwards", "Proxy-Authorization", "Range", "Referer", "User-Agent", "Age", "Location",
  "Proxy-Authenticate", "Public", "Retry-After", "Server", "Vary", "Warning", "Www-Authenticate",
  "Allow", "Content-Base", "Content-Encoding", "Content-Language", "Content-Length",
  "Content-Location", "Content-Md5", "Content-Range", "Content-Type", "Etag", "Expires",
  "Last-Modified", "Accept-Ranges", "Set-Cookie", "Set-Cookie2", "X-Forwarded-For", "Cookie",
  "Keep-Alive", "Proxy-Connection", NULL
};
/* clang-format on */

/* What is left of a line. */
typedef struct
{
  const char *at;
  const char *end;
  gboolean is_binary;
} Text;

static gboolean
is_header (UsTerm type)
{
  return type == US_ATOM ("httph") || type == US_ATOM ("httph_bin");
}

gboolean
us_packet_is_http (UsTerm type)
{
  return type == US_ATOM ("http") || type == US_ATOM ("http_bin") || is_header (type);
}

static gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

/* A header goes on in a line that starts with a blank, so its end shows only with the next byte. */
gssize
us_packet_measure_http (const UsPacketFormat *format, const guint8 *bytes, gsize size)
{
  gsize limit = format->packet_size > 0 ? format->packet_size : format->line_length;
  gboolean may_go_on = is_header (format->type);
  gsize length = 0;

  if (size <= 2 && memcmp (bytes, &"\r\n"[2 - size], size) == 0)
    return (gssize)size;
  do
    {
      const guint8 *newline = memchr (bytes + length, '\n', size - length);

      if (newline == NULL)
        return limit > 0 && size >= limit ? US_PACKET_INVALID : 0;
      length = newline - bytes + 1;
    }
  while (may_go_on && length > 2 && length < size && is_blank ((char)bytes[length]));
  if (limit > 0 && length > limit)
    return US_PACKET_INVALID;
  return may_go_on && length == size ? 0 : (gssize)length;
}

static UsTerm
make_string (Text text)
{
  return text.is_binary ? us_binary_new (text.at, text.end - text.at)
                        : us_byte_list_new (text.at, text.end - text.at);
}

static gboolean
is_empty (Text text)
{
  return text.at == text.end;
}

static gboolean
is_token (char c)
{
  return g_ascii_isgraph (c) && strchr ("()<>@,;:\\\"/[]?={}", c) == NULL;
}

static gboolean
is_not_blank (char c)
{
  return !is_blank (c);
}

static Text
take_while (Text *self, gboolean (*belongs) (char))
{
  Text taken = *self;

  while (self->at < self->end && belongs (*self->at))
    self->at++;
  taken.end = self->at;
  return taken;
}

static Text
take_until (Text *self, char stop)
{
  const char *found = memchr (self->at, stop, self->end - self->at);
  Text taken = *self;

  taken.end = self->at = found != NULL ? found : self->end;
  return taken;
}

static gboolean
skip_with (Text *self, const char *word, int (*compare) (const char *, const char *, gsize))
{
  gsize length = strlen (word);

  if ((gsize)(self->end - self->at) < length || compare (self->at, word, length) != 0)
    return FALSE;
  self->at += length;
  return TRUE;
}

static gboolean
skip (Text *self, const char *word)
{
  return skip_with (self, word, strncmp);
}

static gboolean
skip_blanks (Text *self)
{
  return !is_empty (take_while (self, is_blank));
}

/* Returns: -1 if there is no digit. */
static gint64
take_number (Text *self)
{
  const char *start = self->at;
  guint32 number = 0;

  while (self->at < self->end && g_ascii_isdigit (*self->at))
    number = 10 * number + (*self->at++ - '0');
  return self->at > start ? (gint64)number : -1;
}

/* After "HTTP/". Returns: US_NONE if it is wrong, as do those below. */
static UsTerm
take_version (Text *self)
{
  gint64 major = take_number (self);
  gint64 minor = major >= 0 && skip (self, ".") ? take_number (self) : -1;

  return minor >= 0 ? US_TUPLE (us_small (major), us_small (minor)) : US_NONE;
}

/* Returns: its place among @names, from 1; or 0. */
static guint
find_name (const char *const *names, Text name)
{
  for (guint i = 0; names[i] != NULL; i++)
    {
      Text rest = name;

      if (skip (&rest, names[i]) && is_empty (rest))
        return i + 1;
    }
  return 0;
}

static UsTerm
make_name (const char *const *names, Text name)
{
  guint place = find_name (names, name);

  return place > 0 ? us_atom (names[place - 1]) : make_string (name);
}

static UsTerm
parse_absolute_uri (UsTerm scheme, Text path)
{
  static const char root[] = "/";
  Text rest = take_until (&path, '/');
  Text host = rest;
  gint64 port;

  if (us_otp_release >= 26 && skip (&rest, "["))
    take_until (&rest, ']');
  host.end = take_until (&rest, ':').end;
  port = skip (&rest, ":") ? take_number (&rest) : -1;
  return US_TUPLE (US_ATOM ("absoluteURI"), scheme, make_string (host),
                   port > 0 && is_empty (rest) ? us_small (port) : US_ATOM ("undefined"),
                   make_string (is_empty (path) ? (Text){ root, root + 1, path.is_binary } : path));
}

static UsTerm
parse_uri (Text uri)
{
  Text scheme;

  if (uri.end - uri.at == 1 && *uri.at == '*')
    return US_ATOM ("*");
  if (uri.end - uri.at == 1 || *uri.at == '/')
    return US_TUPLE (US_ATOM ("abs_path"), make_string (uri));
  if (skip_with (&uri, "http://", g_ascii_strncasecmp))
    return parse_absolute_uri (US_ATOM ("http"), uri);
  if (skip_with (&uri, "https://", g_ascii_strncasecmp))
    return parse_absolute_uri (US_ATOM ("https"), uri);
  scheme = take_until (&uri, ':');
  return skip (&uri, ":") ? US_TUPLE (US_ATOM ("scheme"), make_string (scheme), make_string (uri))
                          : make_string (scheme);
}

static UsTerm
parse_request (Text line)
{
  Text method = take_while (&line, is_token);
  Text uri;
  UsTerm version;

  if (is_empty (method) || !skip_blanks (&line)
      || is_empty (uri = take_while (&line, is_not_blank)))
    return US_NONE;
  skip_blanks (&line);
  if (is_empty (line))
    version = US_TUPLE (US_SMALL (0), US_SMALL (9));
  else if (!skip (&line, "HTTP/") || (version = take_version (&line)) == US_NONE)
    return US_NONE;
  return US_TUPLE (US_ATOM ("http_request"), make_name (methods, method), parse_uri (uri), version);
}

static UsTerm
parse_status (Text line)
{
  g_auto (UsTerm) version = take_version (&line);
  gint64 status;

  if (version == US_NONE || !skip_blanks (&line))
    return US_NONE;
  status = take_number (&line);
  if (!skip_blanks (&line) && !is_empty (line))
    return US_NONE;
  return US_TUPLE (US_ATOM ("http_response"), us_term_steal (&version), us_small (MAX (status, 0)),
                   make_string (line));
}

static UsTerm
parse_header (Text line)
{
  Text sent = take_while (&line, is_token);
  gsize length = sent.end - sent.at;
  Text name = sent;
  char capitalized[MAX_NAME_LENGTH];

  if (!skip (&line, ":"))
    return US_NONE;
  skip_blanks (&line);
  if (length <= MAX_NAME_LENGTH)
    {
      gboolean starts_word = TRUE;

      for (gsize i = 0; i < length; i++)
        {
          capitalized[i] = (starts_word ? g_ascii_toupper : g_ascii_tolower) (sent.at[i]);
          starts_word = !starts_word && sent.at[i] == '-';
        }
      name = (Text){ capitalized, capitalized + length, sent.is_binary };
    }
  return US_TUPLE (US_ATOM ("http_header"), us_small (find_name (fields, name)),
                   make_name (fields, name), make_string (sent), make_string (line));
}

UsTerm
us_packet_parse_http (UsTerm type, const char *line, gsize size)
{
  Text whole = { line, line + size, type == US_ATOM ("http_bin") || type == US_ATOM ("httph_bin") };
  Text text = whole;
  UsTerm packet;

  text.end -= size >= 2 && line[size - 2] == '\r' ? 2 : 1;
  if (is_header (type))
    packet = is_empty (text) ? US_ATOM ("http_eoh") : parse_header (text);
  else
    packet = skip (&text, "HTTP/") ? parse_status (text) : parse_request (text);
  return packet != US_NONE ? packet : US_TUPLE (US_ATOM ("http_error"), make_string (whole));
}
