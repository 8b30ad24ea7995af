#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-fold.h"
#include "us-output.h"
#include "us-probe.h"
#include "us-search-state.h"
#include "us-trace.h"
#include "us-transcript.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define EVENTS_PER_PULSE 256

/* @ids: in the order of the trace */
static gboolean
reply_with_events (UsSession *session, UsRequest *request, const UsIds *ids, GError **error)
{
  guint64 wanted = US_NO_EVENT;
  UsPage page;

  if (!us_request_get_number_option (request, "find", &wanted, error))
    return FALSE;
  page = us_request_add_page (request, "events", ids->length);
  if (page.end > page.first)
    us_event_json_append (session, request, page.items, ids->items + page.first,
                          page.end - page.first);
  json_object_set_int_member (request->reply, "now", us_trace_count_done (session, ids));
  for (guint32 i = 0; wanted != US_NO_EVENT && i < ids->length; i++)
    if (ids->items[i] == wanted)
      json_object_set_int_member (request->reply, "found", i);
  return TRUE;
}

/* How many of the first events of @track are listed. */
static guint32
count_listed (UsSession *session, const UsTrack *track)
{
  const UsCausalPast *only = us_session_get_only (session);

  return only != NULL ? us_causal_past_count (only, (const UsProcess *)track)
                      : track->events.length;
}

/* What a system process is asked, and the arrival of a message that has a row when it is taken. */
static gboolean
is_detail (UsSession *session, const UsEvent *event)
{
  const UsProcess *child =
      event->kind == US_KIND_SPAWN ? us_event_get_target (session->world, event) : NULL;

  if (event->kind == US_KIND_DELIVER)
    return !(event->flags & US_EVENT_POSTS) || event->peer != US_NO_EVENT;
  if (child != NULL)
    return !session->system && us_process_is_system (child);
  if (us_event_has_message (event))
    return !session->system && event->number >= US_SYSTEM_BASE;
  return us_event_is_chore (session->world, event);
}

/* Returns: (transfer none): @ids; or in @kept, those that led to what was asked and, with --fold,
 * are more than book-keeping. */
static const UsIds *
reduce (UsSession *session, UsRequest *request, const UsIds *ids, UsIds *kept)
{
  const UsCausalPast *only = us_session_get_only (session);
  gboolean folds = us_request_get_option (request, "fold") != NULL;

  if (only == NULL && !folds)
    return ids;
  for (guint32 i = 0; i < ids->length; i++)
    {
      UsEventId id = ids->items[i];

      if (only != NULL && !us_causal_past_shows (only, id))
        continue;
      if (!folds || !is_detail (session, us_event_get (session->world, id))
          || (only != NULL && us_causal_past_is_target (only, id)))
        us_ids_append (kept, id);
    }
  return kept;
}

static gboolean
reply_with_track (UsSession *session, UsRequest *request, const UsTrack *track, guint32 first,
                  guint32 end, GError **error)
{
  guint32 length = MAX (first, MIN (end, count_listed (session, track))) - first;
  const UsIds part = { length > 0 ? track->events.items + first : NULL, length };
  g_auto (UsIds) kept = { 0 };

  return reply_with_events (session, request, reduce (session, request, &part, &kept), error);
}

static gboolean
show_history (UsSession *session, UsRequest *request, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);

  return process != NULL
         && reply_with_track (session, request, &process->track, 0, process->track.n_done, error);
}

static gboolean
show_future (UsSession *session, UsRequest *request, GError **error)
{
  const UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);

  return process != NULL
         && reply_with_track (session, request, &process->track, process->track.n_done,
                              process->track.events.length, error);
}

static gboolean
list_folded (UsSession *session, gpointer data, UsIds *rows)
{
  const UsTrack *track = data;
  const UsCausalPast *only = us_session_get_only (session);

  for (guint32 position = 0; position < count_listed (session, track);)
    {
      UsFold fold = us_fold_at (session->world, track, position);

      if (only == NULL || us_causal_past_shows (only, fold.main))
        us_ids_append (rows, fold.main);
      position += fold.length;
    }
  return TRUE;
}

static UsFold
get_fold (UsWorld *world, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);

  return us_fold_around (world, &us_event_get_process (world, event)->track, event->position);
}

static void
retell_folded (JsonArray *items, guint position, JsonNode *node, gpointer world)
{
  JsonObject *item = json_node_get_object (node);
  UsFold fold = get_fold (world, json_object_get_int_member (item, "id"));

  us_json_take (item, "text", us_fold_describe (world, &fold));
  if (fold.kind == NULL)
    return;
  json_object_set_string_member (item, "kind", fold.kind);
  json_object_set_int_member (item, "folded", fold.length);
}

/* An event that is folded away is found at its row. */
static void
find_folded (UsSession *session, UsRequest *request, const UsProcess *process, const UsIds *rows)
{
  guint64 id = US_NO_EVENT;

  us_request_get_number_option (request, "find", &id, NULL);
  if (id < us_world_get_history (session->world)->n_events
      && !us_event_is_dropped (us_event_get (session->world, id))
      && us_event_get (session->world, id)->track == process->index)
    json_object_set_int_member (request->reply, "found",
                                us_ids_count_below (rows, get_fold (session->world, id).main));
}

static gboolean
show_events (UsSession *session, UsRequest *request, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);
  g_autofree char *key = g_strconcat ("folded ", us_request_get_word (request, 0), NULL);
  const UsIds *rows;

  if (process == NULL)
    return FALSE;
  if (us_request_get_option (request, "fold") == NULL)
    return reply_with_track (session, request, &process->track, 0, G_MAXUINT32, error);
  rows = us_session_recall (session, key, US_MEMO_CUT, list_folded, &process->track);
  if (!reply_with_events (session, request, rows, error))
    return FALSE;
  json_array_foreach_element (json_object_get_array_member (request->reply, "events"),
                              retell_folded, session->world);
  find_folded (session, request, process, rows);
  return TRUE;
}

static gboolean
show_folded (UsSession *session, UsRequest *request, GError **error)
{
  UsEventId id = us_session_get_event (session, request, 0, error);
  const UsEvent *event = id != US_NO_EVENT ? us_event_get (session->world, id) : NULL;
  UsFold fold;

  if (event == NULL)
    return FALSE;
  if (event->track == US_NO_TRACK)
    return reply_with_events (session, request, &(UsIds){ &id, 1 }, error);
  fold = get_fold (session->world, id);
  return reply_with_track (session, request, &us_event_get_process (session->world, event)->track,
                           fold.first, fold.first + fold.length, error);
}

static gboolean
list_trace (UsSession *session, gpointer request, UsIds *kept)
{
  g_auto (UsIds) all = { 0 };

  us_trace_list (session, &all);
  reduce (session, request, &all, kept);
  return TRUE;
}

static gboolean
show_trace (UsSession *session, UsRequest *request, GError **error)
{
  gboolean folds = us_request_get_option (request, "fold") != NULL;
  const UsIds *ids = folds || us_session_get_only (session) != NULL
                         ? us_session_recall (session, folds ? "folded trace" : "reduced trace",
                                              US_MEMO_CUT, list_trace, request)
                         : us_trace_get (session);

  return reply_with_events (session, request, ids, error);
}

static gboolean
show_event (UsSession *session, UsRequest *request, GError **error)
{
  UsEventId id = us_session_get_event (session, request, 0, error);
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  JsonObject *event;

  if (id == US_NO_EVENT)
    return FALSE;
  event = json_object_new ();
  us_event_json_fill (session, request, locator, event, id);
  if (us_session_is_racing (session, id))
    us_json_take (event, "race", g_strdup_printf ("take race %u", id));
  json_object_set_object_member (request->reply, "event", event);
  return TRUE;
}

/* One of the two is set. */
typedef struct
{
  char *text; /* in lower case */
  UsTerm pattern;
} Query;

/* @text: (transfer full) */
static gboolean
holds_text (char *text, const char *wanted)
{
  g_autofree char *owned = text;
  g_autofree char *lower = g_str_is_ascii (text) ? NULL : g_utf8_strdown (text, -1);

  return strcasestr (lower != NULL ? lower : owned, wanted) != NULL;
}

static gboolean
is_found (UsWorld *world, const Query *query, UsEventId id)
{
  if (query->text == NULL)
    return us_probe_matches (world, query->pattern, us_event_get_term (us_event_get (world, id)));
  if (g_str_has_prefix (query->text, us_event_kind_name (us_event_get (world, id)->kind))
      && holds_text (us_event_name_action (world, id), query->text))
    return TRUE;
  return holds_text (us_event_describe (world, id), query->text);
}

static gboolean
list_found (UsSession *session, gpointer query, UsIds *ids)
{
  for (UsEventId id = 0; id < us_world_get_history (session->world)->n_events; id++)
    {
      if (id % EVENTS_PER_PULSE == 0 && !session->progress.func (session->progress.data))
        return FALSE;
      if (us_session_shows_event (session, id) && is_found (session->world, query, id))
        us_ids_append (ids, id);
    }
  return TRUE;
}

static gboolean
search (UsSession *session, UsRequest *request, Query *query, GError **error)
{
  g_autofree char *key = g_strjoin (" ", request->name, request->text, NULL);
  const UsIds *found = us_session_recall (session, key, US_MEMO_RUN, list_found, query);
  g_auto (UsIds) arranged = { 0 };
  g_auto (UsIds) kept = { 0 };

  if (found == NULL)
    return us_refuse_paused (error);
  us_trace_arrange (session, reduce (session, request, found, &kept), &arranged);
  return reply_with_events (session, request, &arranged, error);
}

static gboolean
search_text (UsSession *session, UsRequest *request, GError **error)
{
  g_autofree char *text = g_utf8_strdown (request->text, -1);

  return search (session, request, &(Query){ text }, error);
}

static gboolean
search_pattern (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsTerm) pattern = us_probe_compile_pattern (session->program->code, request->text, error);

  return pattern != US_NONE && search (session, request, &(Query){ NULL, pattern }, error);
}

static gboolean
show_output (UsSession *session, UsRequest *request, GError **error)
{
  us_json_take (request->reply, "output", us_transcript_get_text (session->world));
  return TRUE;
}

static gboolean
index_console (UsSession *session, gpointer data, UsIds *index)
{
  const UsCausalPast *only = us_session_get_only (session);

  us_transcript_index (session->world, index);
  if (only != NULL)
    us_transcript_reduce_index (index, only);
  return TRUE;
}

/* The same index, of only the lines that have the text @wanted. */
static gboolean
search_console (UsSession *session, gpointer wanted, UsIds *index)
{
  g_auto (UsIds) all = { 0 };

  us_transcript_index (session->world, &all);
  for (guint i = 0; i < us_transcript_count_lines (&all); i++)
    {
      gsize width = all.length / us_transcript_count_lines (&all);
      UsEventId id;
      g_autofree char *text = us_transcript_get_line (session->world, &all, i, &id);

      for (gsize k = 0; k < width && strcasestr (text, wanted) != NULL; k++)
        us_ids_append (index, all.items[i * width + k]);
    }
  return TRUE;
}

static gboolean
show_console (UsSession *session, UsRequest *request, GError **error)
{
  const char *wanted = us_request_get_option (request, "matching");
  g_autofree char *key = g_strconcat ("console ", wanted, NULL);
  const UsIds *index = us_session_recall (
      session, key, US_MEMO_CUT, wanted != NULL ? search_console : index_console, (gpointer)wanted);
  UsPage page = us_request_add_page (request, "lines", us_transcript_count_lines (index));

  for (guint i = page.first; i < page.end; i++)
    {
      JsonObject *item = us_json_append (page.items);
      UsEventId id;
      char *text = us_transcript_get_line (session->world, index, i, &id);
      const UsEvent *event = id != US_NO_EVENT ? us_event_get (session->world, id) : NULL;

      us_json_set_process (item, "process",
                           event != NULL ? us_event_get_process (session->world, event) : NULL);
      us_json_set_event (item, "event", id);
      us_json_take (item, "text", text);
      if (event != NULL && event->track != US_NO_TRACK)
        json_object_set_int_member (item, "index", event->position);
      if (event != NULL && event->kind == US_KIND_EXIT)
        json_object_set_boolean_member (item, "crashed", TRUE);
      else if (event != NULL && us_output_starts_on_stderr (event->detail))
        json_object_set_boolean_member (item, "stderr", TRUE);
    }
  return TRUE;
}

const UsCommand us_event_commands[] = {
  { "show history", "P [--find=ID]", N_ ("List a process’s past events"), show_history },
  { "show future", "P [--find=ID]", N_ ("List its future events"), show_future },
  { "show events", "P [--fold] [--find=ID]", N_ ("List both; fold gen_server calls"), show_events },
  { "show folded", "ID", N_ ("List the events of a folded call or reply"), show_folded },
  { "show trace", "[--fold] [--find=ID]", N_ ("List the events of all processes"), show_trace },
  { "show event", "ID", N_ ("Describe one event"), show_event },
  { "search text", "[--fold] [--find=ID] TEXT", N_ ("List the events whose text holds TEXT"),
    search_text },
  { "search pattern", "[--fold] [--find=ID] PATTERN", N_ ("List the events whose term matches"),
    search_pattern },
  { "show output", "", N_ ("Print the output so far"), show_output },
  { "show console", "[--matching=T]", N_ ("List its lines, with the reports of crashes"),
    show_console },
  { NULL },
};
