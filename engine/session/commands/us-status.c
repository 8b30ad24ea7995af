#include "us-status.h"

#include "us-branches.h"
#include "us-crash.h"
#include "us-disk-view.h"
#include "us-event-json.h"
#include "us-events.h"
#include "us-failure-kind.h"
#include "us-failure-report.h"
#include "us-language.h"
#include "us-navigation.h"
#include "us-os-commands.h"
#include "us-outcome.h"
#include "us-perform.h"
#include "us-phrase.h"
#include "us-shared-lists.h"
#include "us-test-report.h"
#include "us-trace.h"
#include "us-transcript.h"

static void
add_path (JsonArray *array, const char *path)
{
  g_autofree char *valid = g_utf8_make_valid (path, -1);

  json_array_add_string_element (array, valid);
}

static void
add_program (JsonObject *reply, UsProgram *program)
{
  GPtrArray *sources = us_loader_get_sources (program->loader);
  JsonArray *paths = json_array_new ();
  JsonArray *files = json_array_new ();

  for (char **path = program->options.paths; *path != NULL; path++)
    add_path (paths, *path);
  for (guint i = 0; i < sources->len; i++)
    if (!((UsSource *)sources->pdata[i])->library && !program->is_sealed)
      add_path (files, ((UsSource *)sources->pdata[i])->path);
  json_object_set_string_member (reply, "language", us_world_get_language (program->world)->name);
  json_object_set_string_member (reply, "call", program->call);
  if (program->options.tests != NULL)
    us_json_take (reply, "test", g_strjoinv (", ", program->options.tests));
  json_object_set_array_member (reply, "paths", paths);
  json_object_set_array_member (reply, "files", files);
  us_json_take (reply, "log", g_strdup (program->options.log));
  us_json_take (reply, "saved_as", g_strdup (program->saved_as));
  json_object_set_boolean_member (reply, "sealed", program->is_sealed);
  json_object_set_boolean_member (reply, "recorded", program->outside_functions != US_NONE);
  if (program->seeded)
    json_object_set_int_member (reply, "seed", (gint64)program->seed);
}

/* Returns: how many are ready, hidden ones included. */
static guint
add_processes (UsSession *session, JsonObject *reply)
{
  guint counts[US_PROCESS_EXITED + 1] = { 0 };
  guint n_ready = 0;

  for (guint32 i = 0; i < us_world_get_n_processes (session->world); i++)
    {
      UsProcess *process = us_world_get_process (session->world, i);
      UsProcessStatus status =
          process->dropped ? US_PROCESS_UNBORN : us_world_get_status (session->world, process);

      counts[status] += us_session_shows_process (session, process);
      n_ready += status == US_PROCESS_READY;
    }
  json_object_set_int_member (reply, "ready", counts[US_PROCESS_READY]);
  json_object_set_int_member (reply, "blocked", counts[US_PROCESS_BLOCKED]);
  json_object_set_int_member (reply, "exited", counts[US_PROCESS_EXITED]);
  return n_ready;
}

static guint
add_length (JsonObject *reply, const char *name, GArray *list)
{
  guint length = list->len;

  json_object_set_int_member (reply, name, length);
  g_array_unref (list);
  return length;
}

static void
add_activity (UsSession *session, JsonObject *reply)
{
  UsWorld *world = session->world;
  guint n_ready = add_processes (session, reply);
  guint n_timers = add_length (reply, "timers", us_session_list_timers (session));
  guint n_signals = add_length (reply, "signals", us_session_list_signals (session));

  add_length (reply, "tables", us_session_list_tables (session));
  json_object_set_int_member (reply, "changed_files", us_disk_count_changes (world));
  json_object_set_int_member (reply, "shell_commands",
                              us_os_commands_get (world)->n_live
                                  + (session->program->options.answers != NULL));
  json_object_set_int_member (reply, "nodes", us_session_list_node_starts (session)->length);
  json_object_set_boolean_member (
      reply, "stuck",
      us_world_get_halt (world) != US_NONE
          || (n_ready + n_signals == 0
              && (n_timers == 0 || us_process_has_exited (us_world_get_entry (world)))));
}

static void
add_crash (UsSession *session, UsRequest *request)
{
  UsEventId id = us_world_find_crash (session->world);
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  const UsProcess *process;
  JsonObject *crash;

  if (id == US_NO_EVENT)
    return;
  crash = json_object_new ();
  process = us_failure_from_event (session->world, id, US_VERDICT_CRASH).process;
  us_json_set_process (crash, "process", process);
  us_json_set_event (crash, "event", id);
  us_json_take (crash, "reason",
                us_exit_print_reason (us_event_get (session->world, id), session->labels));
  us_event_json_set_place (session->world, locator, crash, id);
  if (us_event_fails_test (us_event_get (session->world, id)))
    us_json_take (crash, "test", us_event_get_test_name (us_event_get (session->world, id)));
  us_json_take (crash, "command",
                json_object_has_member (crash, "test")
                    ? g_strdup ("roll failure")
                    : g_strdup_printf ("roll crash %u", process->number));
  json_object_set_object_member (request->reply, "crash", crash);
}

static void
add_result (UsSession *session, JsonObject *reply)
{
  g_auto (UsTerm) value = US_NONE;

  if (g_str_equal (us_outcome_get (session->world, &value), "returned") && value != US_NONE)
    us_json_take (reply, "returned", us_phrase_term (value, US_TEXT_LIMIT));
}

static void
add_input (UsSession *session, JsonObject *reply)
{
  JsonObject *input;

  if (!us_world_wants_input (session->world))
    return;
  input = json_object_new ();
  us_json_set_process (input, "process", session->reader);
  us_json_take (input, "prompt", us_transcript_get_prompt (session->world));
  json_object_set_object_member (reply, "input", input);
}

gboolean
us_status_show (UsSession *session, UsRequest *request, GError **error)
{
  JsonObject *reply = request->reply;

  /* The window asks after every move, and wants no value at full length. */
  request->text_budget = 0;
  add_program (reply, session->program);
  json_object_set_int_member (reply, "done", us_trace_get_now (session));
  json_object_set_int_member (reply, "events", us_trace_get_length (session));
  add_activity (session, reply);
  us_json_set_process (reply, "entry", us_world_get_entry (session->world));
  us_outcome_add (session, request, FALSE);
  add_result (session, reply);
  json_object_set_string_member (
      reply, "verdict",
      us_verdict_get_name (us_world_find_failure (session->world, FALSE).verdict));
  add_crash (session, request);
  add_input (session, reply);
  if (us_session_get_only (session) != NULL)
    {
      us_json_take (reply, "only", g_strdup (session->only_text));
      us_json_set_event (reply, "deciding", session->only->deciding);
    }
  json_object_set_int_member (reply, "branch", session->branches->current->id);
  json_object_set_int_member (reply, "other_branches", session->branches->all->len - 1);
  json_object_set_boolean_member (reply, "can_undo", session->navigation->behind.length > 0);
  json_object_set_boolean_member (reply, "can_redo", session->navigation->ahead.length > 0);
  json_object_set_boolean_member (reply, "unsaved_notes",
                                  session->navigation->unsaved
                                      && session->navigation->bookmarks->len > 0);
  json_object_set_boolean_member (reply, "unsaved_goals",
                                  session->has_new_proof && session->proofs != NULL);
  json_object_set_boolean_member (reply, "in_lesson", session->lesson_state != NULL);
  json_object_set_boolean_member (reply, "library", session->library);
  json_object_set_boolean_member (reply, "system", session->system);
  return TRUE;
}
