#include "us-test-run.h"

#include "us-bits.h"
#include "us-crash.h"
#include "us-events.h"
#include "us-interventions.h"
#include "us-map.h"
#include "us-output.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-run.h"
#include "us-saved-json.h"
#include "us-test-failure.h"
#include "us-test-report.h"

#include <glib/gi18n-lib.h>
#include <time.h>

#define NS_PER_US 1000
#define NS_PER_MS 1000000
#define MAX_OUTPUT 8000
#define MAX_TOLD_REASON 800

/* A fixture has no timeout, and any periodic timer would keep it waiting for ever. */
#define MAX_SILENT_HOURS 2
#define MAX_SILENCE (G_GINT64_CONSTANT (3600000) * NS_PER_MS * MAX_SILENT_HOURS)

/* A test that has no result yet. */
typedef struct
{
  JsonObject *row;
  UsEventId start;
  UsEventId body;
} OpenTest;

typedef struct
{
  UsSession *session;
  UsTestNewsFunc tell;
  gpointer data;
  GHashTable *open; /* by name */
  char *fixture;    /* the latest */
  UsEventId n_read;
  UsEventId n_quiet; /* from this event on, none could race */
  gint64 reported_at;
  UsEventId unanswered; /* the latest command of the system that nobody had answered */
  UsEventId set_up_at;  /* where the latest fixture began */
  gint64 max_time;
  gint64 busy_since; /* the processor time when the latest reports were read */
} Reader;

static void
open_test_free (gpointer data)
{
  json_object_unref (((OpenTest *)data)->row);
  g_free (data);
}

static void
reader_clear (Reader *self)
{
  g_hash_table_unref (self->open);
  g_free (self->fixture);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

GStrv
us_json_get_strings (JsonObject *object, const char *name)
{
  JsonArray *array = us_saved_get_array (object, name);
  GStrv strings = array != NULL ? g_new0 (char *, us_saved_count (array) + 1) : NULL;

  for (guint i = 0; strings != NULL && i < us_saved_count (array); i++)
    strings[i] = g_strdup (us_saved_string_at (array, i));
  return strings;
}

/* Reading */

static char *
to_text (UsTerm binary)
{
  return us_binary_size (binary) > 0 ? g_utf8_make_valid ((const char *)us_binary_data (binary),
                                                          (gssize)us_binary_size (binary))
                                     : g_strdup ("");
}

void
us_test_row_set_failure (JsonObject *row, UsWorld *world, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);
  UsCrashSite fault;

  us_json_take (row, "reason", us_test_failure_summarize (event));
  us_json_take (row, "details", us_test_failure_detail (event, ""));
  if (us_exit_find_fault (world, event, &fault))
    us_json_set_place (row, fault.module->path, fault.line);
}

/* Its end, if it is long. */
static char *
collect_output (UsWorld *world, UsEventId first, UsEventId end)
{
  const UsIds *outputs = us_world_list_outputs (world);
  GString *out = g_string_new (NULL);

  for (guint32 i = us_ids_count_below (outputs, end);
       i-- > 0 && outputs->items[i] >= first && out->len < MAX_OUTPUT;)
    {
      g_autofree char *text =
          to_text (us_output_get_text (us_event_get (world, outputs->items[i])->detail));

      g_string_prepend (out, text);
    }
  if (out->len > MAX_OUTPUT)
    g_string_prepend (
        g_string_erase (out, 0,
                        g_utf8_find_next_char (out->str + out->len - MAX_OUTPUT, NULL) - out->str),
        "…");
  return g_string_free (out, out->len == 0);
}

static void
tell_place (Reader *self, const char *name)
{
  JsonObject *news = json_object_new ();

  json_object_set_string_member (news, "at", name);
  self->tell (news, self->data);
}

/* What fails without having started belongs to the test that is running, or to a fixture. */
static const char *
find_entry (Reader *self, const char *name)
{
  const char *slash = strrchr (name, '/');
  g_autofree char *parent = g_strndup (name, slash != NULL ? slash - name : 0);
  const OpenTest *test = g_hash_table_lookup (self->open, parent);

  if (test != NULL)
    return us_saved_get_string (test->row, "name");
  return self->fixture != NULL && us_test_name_is_below (name, self->fixture) ? self->fixture
                                                                              : name;
}

static OpenTest *
open_test (Reader *self, const char *name, const char *entry, UsEventId start)
{
  OpenTest *test = g_new (OpenTest, 1);

  *test = (OpenTest){ json_object_new (), start, US_NO_EVENT };
  json_object_set_string_member (test->row, "name", name);
  json_object_set_string_member (test->row, "framework", self->session->program->framework->name);
  us_json_take (test->row, "unit", us_test_name_get_unit (name));
  json_object_set_string_member (test->row, "entry", entry);
  g_hash_table_insert (self->open, g_strdup (name), test);
  return test;
}

/* A test that fails after such a command says nothing of the program. */
static void
blame_command (Reader *self, OpenTest *test)
{
  UsEventId since = g_strcmp0 (us_saved_get_string (test->row, "entry"), self->fixture) == 0
                        ? MIN (self->set_up_at, test->start)
                        : test->start;
  g_autofree char *command = NULL;

  if (self->unanswered == US_NO_EVENT || self->unanswered < since)
    return;
  command =
      to_text (us_event_get_argument (us_event_get (self->session->world, self->unanswered), 0));
  json_object_set_string_member (test->row, "result", "unsupported");
  us_json_take (test->row, "reason",
                g_strdup_printf (_ ("It fails after the command “%s”, which Unsend does not run. "
                                    "Say what that prints with --answer."),
                                 command));
}

static void
finish_test (Reader *self, OpenTest *test, UsTerm result, UsEventId id)
{
  UsWorld *world = self->session->world;
  JsonObject *row = test->row;
  JsonObject *news = json_object_new ();

  us_json_set_atom (row, "result", us_is_atom (result) ? result : US_ATOM ("skipped"));
  json_object_set_int_member (
      row, "milliseconds",
      (us_world_get_event_time (world, id) - us_world_get_event_time (world, test->start))
          / NS_PER_MS);
  if (result == US_ATOM ("failed"))
    blame_command (self, test);
  if (result == US_ATOM ("failed"))
    us_json_take (row, "output", collect_output (world, test->start, id));
  else
    {
      /* A hook may have overruled a failure. */
      json_object_remove_member (row, "reason");
      json_object_remove_member (row, "details");
    }
  if (us_is_tuple_of (result, 2) && us_is_binary (us_tuple_get (result, 1)))
    us_json_take (row, "reason", to_text (us_tuple_get (result, 1)));
  if (us_is_record (result, US_ATOM ("auto_skipped"), 2))
    json_object_set_boolean_member (row, "automatic", TRUE);
  if (test->body != US_NO_EVENT && self->n_quiet <= test->body)
    json_object_set_boolean_member (row, "sequential", TRUE);
  json_object_set_object_member (news, "test", json_object_ref (row));
  self->tell (news, self->data);
}

static void
read_report (Reader *self, const UsEvent *event, UsEventId id)
{
  g_autofree char *name = us_event_get_test_name (event);
  UsTerm report = us_event_get_argument (event, 0);
  UsTerm tag = us_tuple_get (report, 0);
  OpenTest *test = g_hash_table_lookup (self->open, name);

  self->reported_at = us_world_get_event_time (self->session->world, id);
  if (tag == US_ATOM ("runner") || tag == US_ATOM ("fixture"))
    {
      tell_place (self, name);
      self->set_up_at = id;
      g_free (self->fixture);
      self->fixture = g_steal_pointer (&name);
      return;
    }
  if (tag == US_ATOM ("started"))
    {
      UsTerm title = us_map_get (us_tuple_get (report, 2), US_ATOM ("title"));

      test = open_test (self, name, name, id);
      us_program_locate_test (self->session->program, us_tuple_get (report, 2), test->row);
      if (title != US_NONE && us_is_binary (title))
        us_json_take (test->row, "title", to_text (title));
      tell_place (self, name);
      return;
    }
  if (test == NULL)
    test = open_test (self, name, find_entry (self, name), id);
  if (tag == US_ATOM ("body"))
    test->body = id;
  else if (tag == US_ATOM ("failed") && !json_object_has_member (test->row, "reason"))
    us_test_row_set_failure (test->row, self->session->world, id);
  else if (tag == US_ATOM ("finished"))
    {
      finish_test (self, test, us_tuple_get (report, 2), id);
      g_hash_table_remove (self->open, name);
    }
}

/* The framework's own events cannot: those of its processes, and the test's messages to them. */
static gboolean
may_race (UsWorld *world, const UsEvent *event)
{
  const UsProcess *target = us_event_get_target (world, event);

  switch (event->kind)
    {
    case US_KIND_OUTPUT:
    case US_KIND_TEST:
    case US_KIND_EXIT:
      return FALSE;
    case US_KIND_SEND:
      return target != NULL && !us_process_is_system (target);
    default:
      return !us_event_is_system (world, event);
    }
}

static gboolean
is_unanswered_command (const UsEvent *event)
{
  return event->kind == US_KIND_INPUT && event->value == US_ATOM ("none")
         && us_is_record (event->detail, US_ATOM ("unsend"), 3)
         && us_tuple_get (event->detail, 1) == US_ATOM ("command");
}

static gint64
get_processor_time (void)
{
  struct timespec now;

  (void)clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * G_TIME_SPAN_SECOND + now.tv_nsec / NS_PER_US;
}

static void
read_events (Reader *self)
{
  UsWorld *world = self->session->world;
  gboolean has_report = FALSE;

  for (; self->n_read < us_world_get_history (world)->n_events; self->n_read++)
    {
      const UsEvent *event = us_event_get (world, self->n_read);

      if (is_unanswered_command (event))
        self->unanswered = self->n_read;
      has_report |= event->kind == US_KIND_TEST;
      if (event->kind == US_KIND_TEST)
        read_report (self, event, self->n_read);
      else if (may_race (world, event))
        self->n_quiet = self->n_read + 1;
    }
  if (has_report)
    self->busy_since = get_processor_time ();
}

/* Running */

/* Of tests that run side by side, it is the one from which @process descends. */
static void
tell_culprit (Reader *self, const UsProcess *process)
{
  UsWorld *world = self->session->world;
  GHashTableIter iter;
  gpointer name, test;

  for (; process != NULL && process->track.spawn != US_NO_EVENT;
       process = us_event_get_process (world, us_event_get (world, process->track.spawn)))
    for (g_hash_table_iter_init (&iter, self->open); g_hash_table_iter_next (&iter, &name, &test);)
      if (us_event_get (world, ((OpenTest *)test)->start)->track == process->index)
        {
          tell_place (self, name);
          return;
        }
}

static gboolean
check_ending (UsWorld *world, UsEventId exit, GError **error)
{
  const UsEvent *event = us_event_get (world, exit);
  g_autofree char *reason = NULL;

  if (event->value == US_ATOM ("normal")
      || us_is_record (event->value, US_ATOM ("tests_failed"), 2))
    return TRUE;
  reason = us_term_describe (event->value, MAX_TOLD_REASON);
  return us_refuse (error, _ ("The tests could not be run: %s"), reason);
}

/* Returns: whether the run can go on. */
static gboolean
check_stop (Reader *self, UsRunStop stop, GError **error)
{
  UsWorld *world = self->session->world;
  g_autofree char *status = NULL;

  if (us_world_get_halt (world) != US_NONE)
    {
      status = us_term_describe (us_world_get_halt (world), US_MESSAGE_LIMIT);
      return us_refuse (error, _ ("It halted the node, with status %s."), status);
    }
  if (stop == US_STOP_QUIET || us_world_get_time (world) - self->reported_at > MAX_SILENCE)
    return us_refuse (error, _ ("It waits for ever, and has no timeout."));
  if (stop == US_STOP_MEMORY)
    g_set_error_literal (error, US_ERROR, US_ERROR_MEMORY,
                         _ ("It needs more memory than --memory allows."));
  else if (stop == US_STOP_STEPS)
    g_set_error_literal (error, US_ERROR, US_ERROR_MEMORY,
                         _ ("It needs more steps than --max-steps allows."));
  else if (self->max_time > 0 && get_processor_time () - self->busy_since > self->max_time)
    g_set_error (error, US_ERROR, US_ERROR_UNSUPPORTED,
                 _ ("It is still computing after %g s, which is all that --max-time allows."),
                 (double)self->max_time / G_TIME_SPAN_SECOND);
  else if (self->session->client.is_paused (self->session->client.data))
    us_refuse_paused (error);
  else
    return TRUE;
  return FALSE;
}

gboolean
us_session_run_tests (UsSession *session, gint64 max_time, UsTestNewsFunc tell, gpointer data,
                      GError **error)
{
  g_auto (Reader)
      reader = { session,
                 tell,
                 data,
                 g_hash_table_new_full (g_str_hash, g_str_equal, g_free, open_test_free),
                 .unanswered = US_NO_EVENT,
                 .max_time = max_time,
                 .busy_since = get_processor_time () };
  UsWorld *world = session->world;
  UsRun run = { session->program->max_steps };

  for (;;)
    {
      g_autoptr (GError) refusal = NULL;
      UsRunStop stop = us_world_run (world, &run, &refusal);
      UsEventId exit = us_process_get_exit (world, us_world_get_entry (world));

      read_events (&reader);
      us_session_changed (session);
      if (exit != US_NO_EVENT)
        return check_ending (world, exit, error);
      if (stop == US_STOP_ERROR)
        {
          tell_culprit (&reader, run.process);
          g_propagate_error (error, g_steal_pointer (&refusal));
          return FALSE;
        }

      /* Nobody is there to type. */
      if (stop == US_STOP_INPUT)
        us_world_give_input (world, US_ATOM ("eof"));
      if (!check_stop (&reader, stop, error))
        return FALSE;
    }
}
