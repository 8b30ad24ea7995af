/* A stream of module zlib. Once it is open, each operation is {zlib, Caller, Request}. */
#include "us-list.h"
#include "us-native.h"

#define ZLIB_CONST
#include <zlib.h>

#define WINDOW_SIZE (1 << MAX_WBITS)
#define MAX_CHUNK_SIZE (1 << 24)
#define DEFAULT_BUFFER_SIZE 4000

typedef enum
{
  MODE_IDLE = 1 << 0,
  MODE_DEFLATE = 1 << 1,
  MODE_INFLATE = 1 << 2,
  MODE_CLOSED = 1 << 3,
} Mode;

/* What to do with input after the end of a stream, as zlib.erl numbers it. */
typedef enum
{
  AFTER_END_FAIL,
  AFTER_END_RESET,
  AFTER_END_CUT,
} AfterEnd;

typedef struct
{
  z_stream z;
  Mode mode;
  UsTerm owner;
  GByteArray *input;
  guint n_consumed; /* of @input */
  UsTerm stash;
  AfterEnd after_end;
  gboolean has_ended;
  gboolean is_raw;
  uLong crc; /* of the plain data, in a raw stream */
  int buffer_size;
} Stream;

#define REQUIRE_MODE(self, modes)                                                                  \
  if (!((self)->mode & (modes)))                                                                   \
  return us_native_error (US_ATOM ("not_initialized"))

static UsTerm
from_status (int status)
{
  if (status == Z_OK)
    return US_ATOM ("ok");
  if (status == Z_BUF_ERROR)
    return US_ATOM ("buf_error");
  return us_native_error (status == Z_DATA_ERROR ? US_ATOM ("data_error")
                                                 : US_ATOM ("stream_error"));
}

static guint
count_waiting (const Stream *self)
{
  return self->input != NULL ? self->input->len - self->n_consumed : 0;
}

static void
drop_input (Stream *self)
{
  g_clear_pointer (&self->input, g_byte_array_unref);
  self->n_consumed = 0;
}

/* Returns: what zlib thinks of ending here. */
static int
end_stream (Stream *self, Mode next)
{
  int status = self->mode == MODE_DEFLATE   ? deflateEnd (&self->z)
               : self->mode == MODE_INFLATE ? inflateEnd (&self->z)
                                            : Z_OK;

  self->mode = next;
  drop_input (self);
  us_term_clear (&self->stash);
  return status;
}

static void
clear (gpointer context)
{
  end_stream (context, MODE_CLOSED);
}

static UsTerm
close_stream (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  REQUIRE_MODE (self, ~MODE_CLOSED);
  clear (self);
  return US_ATOM ("ok");
}

static UsTerm
set_owner (gpointer context, const UsTerm *args)
{
  if (!us_is_pid (args[0]))
    return us_native_error (US_ATOM ("badarg"));
  ((Stream *)context)->owner = args[0];
  return US_ATOM ("ok");
}

static UsTerm
begin (Stream *self, Mode mode, int window_bits, int status)
{
  if (status == Z_OK)
    {
      self->mode = mode;
      self->has_ended = FALSE;
      self->is_raw = window_bits < 0;
      self->crc = 0;
    }
  return from_status (status);
}

static UsTerm
begin_deflating (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  if (self->mode != MODE_IDLE)
    return us_native_error (US_ATOM ("already_initialized"));
  return begin (self, MODE_DEFLATE, us_native_int (args[2]),
                deflateInit2 (&self->z, us_native_int (args[0]), us_native_int (args[1]),
                              us_native_int (args[2]), us_native_int (args[3]),
                              us_native_int (args[4])));
}

static UsTerm
begin_inflating (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  if (self->mode != MODE_IDLE)
    return us_native_error (US_ATOM ("already_initialized"));
  self->after_end = us_native_int (args[1]);
  return begin (self, MODE_INFLATE, us_native_int (args[0]),
                inflateInit2 (&self->z, us_native_int (args[0])));
}

static Mode
parse_mode (UsTerm name)
{
  return name == US_ATOM ("deflate") ? MODE_DEFLATE : MODE_INFLATE;
}

static UsTerm
set_dictionary (gpointer context, const UsTerm *args)
{
  Stream *self = context;
  const guint8 *data = us_binary_data (args[1]);
  uInt size = us_binary_size (args[1]);
  int status;

  REQUIRE_MODE (self, parse_mode (args[0]));
  if (self->mode == MODE_INFLATE)
    return from_status (inflateSetDictionary (&self->z, data, size));
  status = deflateSetDictionary (&self->z, data, size);
  if (status != Z_OK)
    return from_status (status);
  return US_SMALL (self->is_raw ? adler32 (0, data, size) : self->z.adler);
}

static UsTerm
get_dictionary (gpointer context, const UsTerm *args)
{
  Stream *self = context;
  g_autofree guint8 *window = g_malloc (WINDOW_SIZE);
  uInt size = 0;

  REQUIRE_MODE (self, MODE_INFLATE);
  inflateGetDictionary (&self->z, window, &size);
  return us_binary_new (window, size);
}

static UsTerm
reset (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  REQUIRE_MODE (self, parse_mode (args[0]));
  self->has_ended = FALSE;
  self->crc = 0;
  drop_input (self);
  us_term_clear (&self->stash);
  return from_status (self->mode == MODE_DEFLATE ? deflateReset (&self->z)
                                                 : inflateReset (&self->z));
}

static UsTerm
finish (gpointer context, const UsTerm *args)
{
  Stream *self = context;
  gboolean is_whole = count_waiting (self) == 0 && (self->mode == MODE_DEFLATE || self->has_ended);
  int status;

  REQUIRE_MODE (self, parse_mode (args[0]));
  status = end_stream (self, MODE_IDLE);
  return from_status (is_whole ? status : Z_DATA_ERROR);
}

/* zlib.erl has flushed, so nothing comes out. */
static UsTerm
set_level (gpointer context, const UsTerm *args)
{
  Stream *self = context;
  guint8 spare;
  int status;

  REQUIRE_MODE (self, MODE_DEFLATE);
  self->z.avail_in = 0;
  self->z.next_out = &spare;
  self->z.avail_out = sizeof spare;
  status = deflateParams (&self->z, us_native_int (args[0]), us_native_int (args[1]));
  self->z.next_out = NULL;
  return from_status (status);
}

static UsTerm
enqueue (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  REQUIRE_MODE (self, MODE_DEFLATE | MODE_INFLATE);
  if (us_binary_size (args[0]) > G_MAXINT - (gsize)count_waiting (self))
    return us_native_error (US_ATOM ("system_limit"));
  if (self->input == NULL)
    self->input = g_byte_array_new ();
  if (self->n_consumed > count_waiting (self))
    {
      g_byte_array_remove_range (self->input, 0, self->n_consumed);
      self->n_consumed = 0;
    }
  g_byte_array_append (self->input, us_binary_data (args[0]), us_binary_size (args[0]));
  return US_ATOM ("ok");
}

/* Feeds up to @limit bytes, and flushes once none are left. @consumed: (out) */
static int
pump (Stream *self, guint limit, int flush, guint *consumed)
{
  int (*codec) (z_streamp, int) = self->mode == MODE_DEFLATE ? deflate : inflate;
  guint offered = MIN (count_waiting (self), limit);
  int status = Z_OK;

  *consumed = 0;
  if (offered > 0)
    {
      const guint8 *data = self->input->data + self->n_consumed;

      self->z.next_in = data;
      self->z.avail_in = offered;
      status = codec (&self->z, Z_NO_FLUSH);
      *consumed = offered - self->z.avail_in;
      self->n_consumed += *consumed;
      if (self->is_raw && self->mode == MODE_DEFLATE)
        self->crc = crc32 (self->crc, data, *consumed);
    }
  self->z.next_in = NULL;
  self->z.avail_in = 0;
  if (count_waiting (self) > 0)
    return status;
  drop_input (self);
  return status == Z_OK && self->z.avail_out > 0 ? codec (&self->z, flush) : status;
}

static int
handle_trailing_input (Stream *self)
{
  if (self->mode != MODE_INFLATE || !self->has_ended || count_waiting (self) == 0)
    return Z_OK;
  if (self->after_end == AFTER_END_FAIL)
    return Z_DATA_ERROR;
  if (self->after_end == AFTER_END_CUT)
    {
      drop_input (self);
      return Z_OK;
    }
  self->has_ended = FALSE;
  return inflateReset (&self->z);
}

/* @args: the mode, the most to take and to give, and how to flush */
static UsTerm
convert (gpointer context, const UsTerm *args)
{
  Stream *self = context;
  guint room = CLAMP (us_native_int (args[2]), 1, MAX_CHUNK_SIZE);
  g_autofree guint8 *output = g_malloc (room);
  guint consumed = 0;
  guint produced;
  UsTerm chunks;
  int status;

  REQUIRE_MODE (self, parse_mode (args[0]));
  self->z.next_out = output;
  self->z.avail_out = room;
  status = handle_trailing_input (self);
  if (status == Z_OK)
    status = pump (self, us_native_int (args[1]), us_native_int (args[3]), &consumed);
  if (status < 0 && status != Z_BUF_ERROR)
    return from_status (status);

  produced = room - self->z.avail_out;
  self->has_ended |= status == Z_STREAM_END;
  if (self->is_raw && self->mode == MODE_INFLATE)
    self->crc = crc32 (self->crc, output, produced);
  if (consumed == 0 && produced == 0 && count_waiting (self) > 0)
    return from_status (Z_DATA_ERROR);

  chunks = produced > 0 ? US_LIST (us_binary_new (output, produced)) : US_NIL;
  if (count_waiting (self) == 0 && produced < room)
    return US_TUPLE (US_ATOM ("finished"), chunks);
  if (status == Z_NEED_DICT)
    return US_TUPLE (US_ATOM ("need_dictionary"), US_SMALL (self->z.adler), chunks);
  return US_TUPLE (US_ATOM ("continue"), chunks);
}

static UsTerm
get_crc (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  REQUIRE_MODE (self, MODE_DEFLATE | MODE_INFLATE);
  return US_SMALL (self->crc);
}

static UsTerm
get_stash (gpointer context, const UsTerm *args)
{
  UsTerm stash = ((Stream *)context)->stash;

  return stash != US_NONE ? US_TUPLE (US_ATOM ("ok"), us_term_ref (stash)) : US_ATOM ("empty");
}

static UsTerm
set_stash (gpointer context, const UsTerm *args)
{
  us_term_replace (&((Stream *)context)->stash,
                   args[0] != US_ATOM ("empty") ? us_term_ref (args[0]) : US_NONE);
  return US_ATOM ("ok");
}

static UsTerm
get_buffer_size (gpointer context, const UsTerm *args)
{
  return us_small (((Stream *)context)->buffer_size);
}

static UsTerm
set_buffer_size (gpointer context, const UsTerm *args)
{
  ((Stream *)context)->buffer_size = us_native_int (args[0]);
  return US_ATOM ("ok");
}

static const UsOperation requests[] = {
  { "close", "", close_stream },
  { "set_owner", "t", set_owner },
  { "begin_deflating", "iiiii", begin_deflating },
  { "begin_inflating", "ii", begin_inflating },
  { "set_dictionary", "ab", set_dictionary },
  { "get_dictionary", "", get_dictionary },
  { "reset", "a", reset },
  { "finish", "a", finish },
  { "set_level", "ii", set_level },
  { "enqueue", "b", enqueue },
  { "convert", "aiii", convert },
  { "get_crc", "", get_crc },
  { "get_stash", "", get_stash },
  { "set_stash", "t", set_stash },
  { "get_buffer_size", "", get_buffer_size },
  { "set_buffer_size", "i", set_buffer_size },
};

static UsTerm
open_stream (gpointer context, const UsTerm *args)
{
  Stream *self = context;

  end_stream (self, MODE_IDLE);
  self->buffer_size = DEFAULT_BUFFER_SIZE;
  return set_owner (self, args);
}

static UsTerm
request (gpointer context, const UsTerm *args)
{
  if (args[0] != ((Stream *)context)->owner)
    return us_native_error (US_ATOM ("not_on_controlling_process"));
  return us_operations_apply (requests, G_N_ELEMENTS (requests), context, args[1]);
}

static const UsOperation operations[] = {
  { "open", "t", open_stream },
  { "zlib", "tt", request },
};

const UsNative us_zlib_native = { "zlib", sizeof (Stream), operations, G_N_ELEMENTS (operations),
                                  clear };
