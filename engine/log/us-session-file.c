#include "us-session-file.h"

#include "us-config.h"
#include "us-error.h"
#include "us-file-text.h"
#include "us-saved-json.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define FORMAT "unsend"

/* Raised only by a change that an older program would misread; it ignores new members. */
#define VERSION 1

#define COMPRESSION_LEVEL 3
#define MAX_JSON_BYTES (1U << 30)
#define MAX_JSON_DEPTH 64
#define CHUNK_BYTES (1U << 16)
#define GZIP_MAGIC "\x1f\x8b"

JsonObject *
us_session_file_new (void)
{
  JsonObject *content = json_object_new ();

  json_object_set_string_member (content, "format", FORMAT);
  json_object_set_int_member (content, "version", VERSION);
  json_object_set_string_member (content, "written_by", US_VERSION);
  return content;
}

gboolean
us_session_file_check_name (const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  if (g_str_has_suffix (path, US_SESSION_FILE_SUFFIX))
    return TRUE;
  g_set_error (error, US_ERROR, US_ERROR_REFUSED,
               _ ("Cannot save “%s”: the name of a saved session ends in %s"), shown,
               US_SESSION_FILE_SUFFIX);
  return FALSE;
}

static GBytes *
compress (const char *text, GError **error)
{
  g_autoptr (GZlibCompressor) compressor =
      g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, COMPRESSION_LEVEL);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream =
      g_converter_output_stream_new (memory, G_CONVERTER (compressor));

  if (!g_output_stream_write_all (stream, text, strlen (text), NULL, NULL, error)
      || !g_output_stream_close (stream, NULL, error))
    return NULL;
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

/* A link is followed, and the file keeps its permissions. */
static gboolean
replace_file (const char *path, GBytes *bytes, GError **error)
{
  g_autofree char *resolved = realpath (path, NULL);
  GStatBuf status = { .st_mode = S_IFREG | 0666 };

  if (resolved != NULL)
    g_stat (resolved, &status);
  if (!S_ISREG (status.st_mode))
    {
      g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED, _ ("it is not an ordinary file"));
      return FALSE;
    }
  return g_file_set_contents_full (resolved != NULL ? resolved : path,
                                   g_bytes_get_data (bytes, NULL), (gssize)g_bytes_get_size (bytes),
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   (int)(status.st_mode & 0777), error);
}

gboolean
us_session_file_write (const char *path, JsonObject *content, GError **error)
{
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), content);
  g_autofree char *text = json_to_string (root, FALSE);
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GBytes) bytes = NULL;

  if (strlen (text) > MAX_JSON_BYTES)
    g_set_error_literal (error, US_ERROR, US_ERROR_LIMIT, _ ("the session is larger than 1 GiB"));
  else if ((bytes = compress (text, error)) != NULL && replace_file (path, bytes, error))
    return TRUE;
  g_prefix_error (error, _ ("Cannot save “%s”: "), shown);
  return FALSE;
}

static gboolean
fail (GError **error, const char *cause)
{
  g_set_error_literal (error, US_ERROR, US_ERROR_SYNTAX, cause);
  return FALSE;
}

static gboolean
expand (GBytes *bytes, GByteArray *text, GError **error)
{
  g_autoptr (GZlibDecompressor) decompressor =
      g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  gsize n_left;
  const char *rest = g_bytes_get_data (bytes, &n_left);
  GConverterResult result = G_CONVERTER_CONVERTED;

  if (n_left < strlen (GZIP_MAGIC) || memcmp (rest, GZIP_MAGIC, strlen (GZIP_MAGIC)) != 0)
    return fail (error, n_left == 0 ? _ ("it is empty") : _ ("it is not a saved session"));
  while (result != G_CONVERTER_FINISHED)
    {
      g_autoptr (GError) fault = NULL;
      guint8 chunk[CHUNK_BYTES];
      gsize n_read, n_written;

      result = g_converter_convert (G_CONVERTER (decompressor), rest, n_left, chunk, sizeof chunk,
                                    G_CONVERTER_INPUT_AT_END, &n_read, &n_written, &fault);
      if (result == G_CONVERTER_ERROR)
        return fail (error, fault->code == G_IO_ERROR_PARTIAL_INPUT ? _ ("it is cut off")
                                                                    : _ ("it is damaged"));
      if (text->len + n_written > MAX_JSON_BYTES)
        return fail (error, _ ("the session is larger than 1 GiB"));
      g_byte_array_append (text, chunk, n_written);
      rest += n_read;
      n_left -= n_read;
    }
  return TRUE;
}

/* The parser recurses, and has no limit of its own. */
static gboolean
nests_too_deep (const GByteArray *text)
{
  gboolean quoted = FALSE;
  int depth = 0;

  for (guint i = 0; i < text->len && depth <= MAX_JSON_DEPTH; i++)
    {
      char c = (char)text->data[i];

      if (c == '"')
        quoted = !quoted;
      else if (quoted)
        i += c == '\\';
      else if (c == '\'' || c == '/' || c == '#')
        return TRUE;
      else
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
  return depth > MAX_JSON_DEPTH;
}

static gboolean
check_version (JsonObject *content, GError **error)
{
  gint64 version = us_saved_get_int (content, "version", 0);
  const char *writer = us_saved_get_string (content, "written_by");

  if (g_strcmp0 (us_saved_get_string (content, "format"), FORMAT) != 0 || version < 1)
    return fail (error, _ ("it is not a saved session"));
  if (version <= VERSION)
    return TRUE;
  g_set_error (error, US_ERROR, US_ERROR_UNSUPPORTED,
               _ ("it needs a newer Unsend: it was saved by %.40s, and this is %s"),
               writer != NULL ? writer : "?", US_VERSION);
  return FALSE;
}

static JsonObject *
parse (GBytes *bytes, GError **error)
{
  g_autoptr (GByteArray) text = g_byte_array_new ();
  g_autoptr (JsonParser) parser = json_parser_new ();
  JsonNode *root = NULL;

  if (!expand (bytes, text, error))
    return NULL;
  if (text->len > 0 && !nests_too_deep (text)
      && json_parser_load_from_data (parser, (const char *)text->data, text->len, NULL))
    root = json_parser_get_root (parser);
  if (!check_version (root != NULL && JSON_NODE_HOLDS_OBJECT (root) ? json_node_get_object (root)
                                                                    : NULL,
                      error))
    return NULL;
  return json_node_dup_object (root);
}

JsonObject *
us_session_file_read (const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GBytes) bytes = us_file_read (path, MAX_JSON_BYTES, error);
  JsonObject *content;

  if (bytes == NULL)
    return NULL;
  if ((content = parse (bytes, error)) == NULL)
    g_prefix_error (error, _ ("Cannot open “%s”: "), shown);
  return content;
}
