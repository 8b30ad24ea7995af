#include "us-crash.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-mismatch.h"
#include "us-monitors.h"
#include "us-phrase.h"
#include "us-process-list.h"
#include "us-roles.h"
#include "us-start-name.h"
#include "us-state-json.h"

#include <glib/gi18n-lib.h>

#define MAX_LISTED_PEERS 1000

/* A list is not worth finding the step at which each process went wrong: its stack trace will do.
 */
static gboolean
add_fault (UsWorld *world, JsonObject *item, const UsProcess *process)
{
  UsEventId exit = us_process_get_exit (world, process);
  const UsFunction *function;
  UsCrashSite fault;

  if (exit == US_NO_EVENT || !us_event_is_crash (us_event_get (world, exit))
      || !us_exit_find_fault (world, us_event_get (world, exit), &fault))
    return FALSE;
  function = us_module_find_function (fault.module, fault.function, fault.arity);
  us_json_take (item, "function",
                function != NULL
                    ? us_function_describe (function)
                    : g_strdup_printf ("%s/%u", us_atom_name (fault.function), fault.arity));
  us_json_set_atom (item, "module", fault.module->name);
  us_json_set_place (item, fault.module->path, fault.line);
  return TRUE;
}

static void
add_position (UsSession *session, UsLocator *locator, JsonObject *item, UsProcess *process)
{
  UsEventId exit = us_process_get_exit (session->world, process);
  const UsSite *idle = us_session_find_idle_site (session, process);
  const UsModule *module;
  UsFrame frame;

  if (idle != NULL)
    {
      if (us_process_get_behaviour (process).module != US_NONE)
        us_json_set_atom (item, "function", idle->function->module->name);
      else
        us_json_take (item, "function", us_function_describe (idle->function));
      us_json_set_atom (item, "module", idle->function->module->name);
      us_json_set_site (item, idle);
      json_object_set_boolean_member (item, "library", FALSE);
      return;
    }
  us_session_get_default_frame (session, us_world_get_machine (session->world, process), &frame);
  if (exit != US_NO_EVENT && us_site_is_library (frame.site) && !process->failed)
    frame.site = us_locator_find (locator, exit);
  module = frame.site->function->module;
  if (process->failed || !us_site_has_source (frame.site)
      || us_session_hides_file (session, frame.site->file))
    us_json_take (item, "function", us_start_describe (process->start));
  else if (!module->library || !add_fault (session->world, item, process))
    {
      us_json_take (item, "function", us_function_describe (frame.site->function));
      us_json_set_atom (item, "module", module->typed ? US_NONE : module->name);
      us_json_set_site (item, frame.site);
      json_object_set_boolean_member (item, "library", module->library);
    }
}

static void
fill_process (UsSession *session, UsLocator *locator, JsonObject *item, UsProcess *process)
{
  UsWorld *world = session->world;
  guint32 n_waiting;

  us_json_set_process (item, "process", process);
  us_json_take (item, "label", us_process_label (world, process));
  us_json_set_status (item, us_world_get_status (world, process));
  us_json_set_atom (item, "name", us_process_get_name (world, process));
  add_position (session, locator, item, process);
  us_json_set_atom (item, "node", us_pid_node (process->pid));
  us_world_list_mailbox (world, process, &n_waiting);
  json_object_set_int_member (item, "mailbox", n_waiting);
  us_json_set_event (item, "spawn", process->track.spawn);
  us_json_set_process (item, "parent", us_process_get_parent (world, process));
  us_json_set_end (item, session, process);
  if (us_process_is_hidden (process))
    json_object_set_boolean_member (item, "system", TRUE);
}

static gboolean
show_processes (UsSession *session, UsRequest *request, GError **error)
{
  UsProcessQuery query = {
    .as_tree = us_request_get_option (request, "tree") != NULL,
    .only_alive = us_request_get_option (request, "alive") != NULL,
    .groups_restarts = us_request_get_option (request, "grouped") != NULL,
    .matching = us_request_get_option (request, "matching"),
    .folded = us_request_get_option (request, "folded"),
  };
  guint n_rows;
  const UsProcessRow *rows = us_session_list_processes (session, &query, &n_rows);
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  guint64 wanted = G_MAXUINT64;
  UsPage page;

  if (!us_request_get_number_option (request, "find", &wanted, error))
    return FALSE;
  page = us_request_add_page (request, "processes", n_rows);
  for (guint i = page.first; i < page.end; i++)
    {
      JsonObject *item = us_json_append (page.items);

      fill_process (session, locator, item, us_world_get_process (session->world, rows[i].index));
      if (query.as_tree)
        json_object_set_int_member (item, "depth", rows[i].depth);
      if (rows[i].has_children)
        json_object_set_boolean_member (item, "supervises", TRUE);
      if (rows[i].restarts > 0)
        json_object_set_int_member (item, "restarts", rows[i].restarts);
    }
  for (guint i = 0; wanted != G_MAXUINT64 && i < n_rows; i++)
    if (us_world_get_process (session->world, rows[i].index)->number == wanted)
      json_object_set_int_member (request->reply, "found", i);
  return TRUE;
}

static void
add_peer (JsonArray *peers, UsTerm pid)
{
  if (us_is_pid (pid) && json_array_get_length (peers) < MAX_LISTED_PEERS)
    json_array_add_int_element (peers, us_pid_number (pid));
}

static void
add_ties (JsonObject *reply, UsProcess *process)
{
  JsonArray *links = json_array_new ();
  JsonArray *monitors = json_array_new ();
  JsonArray *watchers = json_array_new ();

  US_TABLE_FOREACH (cell, &process->links)
    {
      add_peer (links, cell->key);
    }
  US_TABLE_FOREACH (cell, &process->watchers)
    {
      add_peer (watchers, cell->value);
    }
  US_TABLE_FOREACH (cell, &process->watching)
    {
      add_peer (monitors, us_tuple_get (cell->value, US_WATCH_TARGET));
    }
  json_object_set_array_member (reply, "links", links);
  json_object_set_array_member (reply, "monitors", monitors);
  json_object_set_array_member (reply, "monitored_by", watchers);
  json_object_set_boolean_member (reply, "trap_exit", process->trap_exit.value == US_TRUE);
}

static gboolean
show_process (UsSession *session, UsRequest *request, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, FALSE, error);
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  g_auto (UsState) state = { 0 };

  if (process == NULL)
    return FALSE;
  fill_process (session, locator, request->reply, process);
  add_ties (request->reply, process);
  if (!process->failed
      && us_state_read (&state, process, us_world_get_machine (session->world, process)))
    {
      JsonObject *object = json_object_new ();

      us_state_json_fill (session, object, process, process->track.step, &state);
      json_object_set_object_member (request->reply, "state", object);
    }
  return TRUE;
}

static void
fill_message (UsSession *session, UsRequest *request, JsonObject *item, UsEventId posting)
{
  UsWorld *world = session->world;
  const UsEvent *event = us_event_get (world, posting);
  UsProcess *receiver = us_event_get_target (world, event);
  UsMachine *machine;
  gboolean matches;

  json_object_set_int_member (item, "message", event->number);
  us_json_set_process (item, "from", us_world_get_sender (world, posting));
  us_json_set_process (item, "to", receiver);
  us_request_set_value (request, item, "value", event->value);
  us_session_add_term (session, item, event->value);
  us_json_take (item, "text", us_event_describe_message (world, posting, US_TEXT_LIMIT));
  us_json_set_event (item, "event", us_world_get_sending (world, posting));
  if (us_process_has_exited (receiver))
    json_object_set_string_member (item, "why", _ ("the receiver has exited"));
  if (!us_process_is_receiving (world, receiver))
    return;
  machine = us_world_get_machine (world, receiver);
  matches = us_machine_matches (machine, event->value);
  json_object_set_boolean_member (item, "matches", matches);
  if (!matches)
    us_json_take (item, "why", us_machine_explain_mismatch (machine, event->value));
}

static gboolean
list_messages (UsSession *session, gpointer only, UsIds *postings)
{
  for (guint32 i = 0; i < us_world_get_n_processes (session->world); i++)
    {
      UsProcess *process = us_world_get_process (session->world, i);
      const UsEventId *mailbox = NULL;
      guint32 length = 0;

      if (only != NULL ? process == only : us_session_shows_process (session, process))
        mailbox = us_world_list_mailbox (session->world, process, &length);
      for (guint32 m = 0; m < length; m++)
        us_ids_append (postings, mailbox[m]);
    }
  return TRUE;
}

/* The messages of the process numbered *@first, then those of the living, then the leftovers. */
static gboolean
rank_messages (UsSession *session, gpointer first, UsIds *postings)
{
  g_auto (UsIds) all = { 0 };

  list_messages (session, NULL, &all);
  for (int rank = 0; rank < 3; rank++)
    for (guint32 i = 0; i < all.length; i++)
      {
        const UsProcess *to =
            us_event_get_target (session->world, us_event_get (session->world, all.items[i]));

        if (rank == (to->number == *(guint64 *)first ? 0 : 1 + us_process_has_exited (to)))
          us_ids_append (postings, all.items[i]);
      }
  return TRUE;
}

static gboolean
show_mailbox (UsSession *session, UsRequest *request, GError **error)
{
  const char *word = us_request_get_word (request, 0);
  g_autofree char *key = g_strconcat ("mailbox ", word, NULL);
  g_autofree char *ranked_key =
      g_strconcat ("ranked ", us_request_get_option (request, "first"), NULL);
  guint64 first = G_MAXUINT64;
  UsProcess *only = NULL;
  const UsIds *postings;
  UsPage page;

  if (word != NULL && (only = us_session_get_process (session, request, 0, TRUE, error)) == NULL)
    return FALSE;
  if (!us_request_get_number_option (request, "first", &first, error))
    return FALSE;
  if (only == NULL && first != G_MAXUINT64)
    postings = us_session_recall (session, ranked_key, US_MEMO_CUT, rank_messages, &first);
  else
    postings = us_session_recall (session, key, US_MEMO_CUT, list_messages, only);
  page = us_request_add_page (request, "messages", postings->length);
  for (guint i = page.first; i < page.end; i++)
    fill_message (session, request, us_json_append (page.items), postings->items[i]);
  return TRUE;
}

const UsCommand us_process_commands[] = {
  { "show processes", "[--alive] [--matching=T] [--tree] [--grouped] [--folded=PS] [--find=P]",
    N_ ("List the processes"), show_processes },
  { "show process", "P", N_ ("Describe one, with its links, monitors and state"), show_process },
  { "show mailbox", "[P] [--first=P]", N_ ("List the messages sent and not taken"), show_mailbox },
  { NULL },
};
