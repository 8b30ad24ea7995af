#include "targets.h"

#include "us-bits.h"
#include "us-cauder-log.h"
#include "us-compare.h"
#include "us-dispatch.h"
#include "us-elixir-outline.h"
#include "us-external.h"
#include "us-lesson.h"
#include "us-packet.h"
#include "us-preprocess.h"
#include "us-print.h"
#include "us-session-file.h"
#include "us-while.h"

#include <glib/gstdio.h>
#include <zlib.h>

/* An input may be an endless program, so each request is paused after asking this often. */
#define PATIENCE 3
#define LIMITS " --max-steps=3000 --memory=200"
#define MAX_PARTS 24

/* Logs and commands are for this program, which has an event of each kind that a log has. */
static const char program[] = "-module(m).\n"
                              "-export([main/0, echo/0]).\n"
                              "-record(r, {a = 1}).\n"
                              "main() ->\n"
                              "    P = spawn(m, echo, []),\n"
                              "    register(echo, P),\n"
                              "    Self = self(),\n"
                              "    spawn(fun() -> P ! {Self, #r{}} end),\n"
                              "    P ! {Self, unsend:nodes()},\n"
                              "    [receive X -> X after 10 -> exit(late) end || _ <- [1, 2]].\n"
                              "echo() -> receive {From, X} -> From ! X, echo() end.\n";

static const char while_program[] = "x = 2; par { while x > 0 do x = x - 1 end } { x = x * 2 }";

static const char *const tour[] = {
  "continue",       "show processes", "show trace --count=20", "back 0 3",
  "show code 0",    "show stack 0",   "show variables 0",      "roll all",
  "show bookmarks", "replay all",     "show branches",         NULL,
};

static int patience;

static gboolean
is_paused (gpointer data)
{
  return --patience < 0;
}

static void
drop_progress (JsonObject *progress, gpointer data)
{
  json_object_unref (progress);
}

static UsSession *
create_session (void)
{
  return us_session_new (&(UsClient){ is_paused, drop_progress });
}

/* Returns: whether it was done. If not, the reply must say why. */
static gboolean
ask (UsSession *session, const char *command)
{
  g_autoptr (JsonNode) reply = json_node_new (JSON_NODE_OBJECT);
  g_autofree char *text = NULL;
  gboolean ok;

  patience = PATIENCE;
  json_node_take_object (reply, us_dispatch (session, command));
  text = json_to_string (reply, FALSE);
  ok = json_object_get_boolean_member (json_node_get_object (reply), "ok");
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_true (ok != json_object_has_member (json_node_get_object (reply), "error"));
  return ok;
}

static void
open_and_tour (const char *command)
{
  g_autoptr (UsSession) session = create_session ();

  if (ask (session, command))
    for (const char *const *stop = tour; *stop != NULL; stop++)
      ask (session, *stop);
}

static void
write_file (const char *path, const char *data, gssize size)
{
  g_assert_true (g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static GStrv
split (const char *data, gsize size, const char *separator)
{
  g_autofree char *text = g_strndup (data, size);

  return g_strsplit (text, separator, MAX_PARTS);
}

static UsSource *
create_source (const char *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);

  return us_source_new ("input", bytes, FALSE, NULL);
}

/* An input includes only itself. */
static const UsSource *
find_include (const char *name, const UsSource *includer, gboolean in_application, gpointer data,
              GError **error)
{
  return g_str_equal (name, "m.erl") ? includer : NULL;
}

/* Opening takes much longer than parsing, so each target opens only what its parser accepts. */
static void
feed_erlang (const char *data, gsize size)
{
  g_autoptr (UsCode) code = us_code_new ();
  g_autoptr (GPtrArray) defines = g_ptr_array_new ();
  g_autoptr (UsSource) source = create_source (data, size);
  g_autoptr (GError) error = NULL;
  const UsPreprocessOptions options = { code, defines, US_NONE, find_include };
  g_autoptr (UsForms) forms = source != NULL ? us_preprocess (source, &options, &error) : NULL;

  if (forms == NULL)
    return;
  write_file ("m.erl", data, (gssize)size);
  open_and_tour ("open m.erl" LIMITS);
}

static void
feed_while (const char *data, gsize size)
{
  g_autoptr (UsSource) source = create_source (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (UsWhile) parsed = source != NULL ? us_while_parse (source, &error) : NULL;

  if (parsed == NULL)
    return;
  write_file ("m.while", data, (gssize)size);
  open_and_tour ("open m.while" LIMITS);
}

/* Form feeds part the files: the result, and then each process from 0. */
static void
feed_log (const char *data, gsize size)
{
  g_auto (GStrv) files = split (data, size, "\f");
  g_autoptr (UsCauderLog) log = NULL;
  g_autoptr (GError) error = NULL;

  g_mkdir ("log", 0700);
  for (guint i = 0; files[i] != NULL; i++)
    {
      g_autofree char *path =
          i == 0 ? g_strdup ("log/trace_result.log") : g_strdup_printf ("log/trace_%u.log", i - 1);

      write_file (path, files[i], -1);
    }
  log = us_cauder_log_read ("log", &error);
  if (log == NULL)
    return;
  write_file ("m.erl", program, -1);
  open_and_tour ("open m.erl --log=log" LIMITS);
}

/* The input is the JSON inside a saved session or a recording. */
static void
feed_session (const char *data, gsize size)
{
  gzFile file = gzopen ("m.unsend", "w0");
  g_autoptr (JsonObject) content = NULL;
  g_autoptr (GError) error = NULL;

  gzwrite (file, data, size);
  g_assert_cmpint (gzclose (file), ==, Z_OK);
  content = us_session_file_read ("m.unsend", &error);
  if (content != NULL)
    open_and_tour ("open m.unsend" LIMITS);
}

static void
feed_lesson (const char *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (UsLesson) lesson = us_lesson_parse ("m.lesson", bytes, &error);

  g_assert_true (lesson != NULL || g_str_has_prefix (error->message, "m.lesson:"));
}

static gboolean
starts_programs (const char *line)
{
  g_auto (UsRequest) request;
  const UsCommand *command;

  us_request_init (&request, line);
  command = us_dispatch_parse (&request, NULL);
  return command != NULL
         && (g_str_has_prefix (command->name, "record") || g_str_has_prefix (command->name, "test")
             || us_request_get_option (&request, "jobs") != NULL
             || us_request_get_option (&request, "worker") != NULL);
}

static void
feed_commands (const char *data, gsize size)
{
  g_autoptr (UsSession) session = create_session ();
  g_auto (GStrv) lines = split (data, size, "\n");

  write_file ("m.erl", program, -1);
  write_file ("m.while", while_program, -1);
  g_assert_true (ask (session, "open m.erl" LIMITS));
  for (char **line = lines; *line != NULL; line++)
    if (!starts_programs (*line))
      ask (session, *line);
}

/* What was decoded must also survive being encoded. */
static void
feed_term (const char *data, gsize size)
{
  g_auto (UsTerm) term = us_term_from_binary (data, size, NULL);
  g_auto (UsTerm) binary = US_NONE;
  g_auto (UsTerm) again = US_NONE;

  if (term == US_NONE)
    return;
  g_free (us_term_describe (term, 1000));
  binary = us_term_to_binary (term, US_EXTERNAL_UTF8_ATOMS, 0);
  again = us_term_from_binary (us_binary_data (binary), us_binary_size (binary), NULL);
  g_assert_true (again != US_NONE && us_equal (term, again));
}

/* What a socket has received, read as each type of packet. */
static void
feed_packet (const char *data, gsize size)
{
  static const char *const types[] = { "asn1", "cdr",      "sunrm", "fcgi",      "tpkt",   "line",
                                       "http", "http_bin", "httph", "httph_bin", "ssl_tls" };
  g_auto (UsTerm) bytes = us_binary_new (data, size);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (types); i++)
    {
      UsPacketFormat format = { us_atom (types[i / 2]), 0, i % 2 * 12, '\n' };
      gssize length = us_packet_measure (&format, bytes);

      if (length > 0 && (gsize)length <= size)
        us_term_unref (us_packet_parse (format.type, bytes, length));
    }
}

/* The outlines read a source that may be half typed, in either language. */
static void
feed_outline (const char *data, gsize size)
{
  g_autofree char *text = g_utf8_make_valid (data, (gssize)size);
  UsDefinition wanted;
  UsWord module;

  g_array_unref (us_outline_new (text));
  g_array_unref (us_elixir_outline_new (text));
  for (guint32 column = 1; column < 40; column += 3)
    {
      us_outline_read_reference (text, 2, column, &wanted, &module);
      us_elixir_outline_read_reference (text, 2, column, &wanted);
    }
}

const FuzzTarget fuzz_targets[] = {
  { "erlang", feed_erlang },   { "while", feed_while },
  { "lesson", feed_lesson },   { "log", feed_log },
  { "session", feed_session }, { "commands", feed_commands },
  { "term", feed_term },       { "packet", feed_packet },
  { "outline", feed_outline }, { NULL },
};

void
fuzz_empty_folder (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_unlink (path) == 0)
        continue;
      fuzz_empty_folder (path);
      g_rmdir (path);
    }
}
