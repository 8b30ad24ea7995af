/* A schedule is kept as it is saved. This file makes one; us-schedule-follow.c follows it. */
#include "us-bits.h"
#include "us-decisions.h"
#include "us-error.h"
#include "us-fingerprint.h"
#include "us-linkage.h"
#include "us-map.h"
#include "us-position.h"
#include "us-real-disk.h"
#include "us-rebuild.h"
#include "us-recorded.h"
#include "us-saved-json.h"
#include "us-variants.h"
#include "us-walk.h"

#include <glib/gi18n-lib.h>

#define MAX_WRITTEN_SUBTERMS 1000000

typedef struct
{
  UsSchedule *schedule;
  UsWorld *world;
  UsHistory *history;
  GString *decisions;
  JsonArray *terms;
  JsonArray *positions;
  guint32 *indices;    /* by event; NULL while no event is dropped */
  GHashTable *cursors; /* UsProcess: UsCursor, at its latest lookup */
  const UsProcess *process;
  gint64 time;
  guint32 next_process;
  guint32 next_message;
} Capture;

static void
put (Capture *self, UsDecisionLetter letter)
{
  g_string_append_c (self->decisions, (char)letter);
}

static void
put_counted (Capture *self, guint64 number, UsDecisionLetter letter)
{
  char digits[sizeof "18446744073709551615"];
  char *first = digits + sizeof digits;

  do
    *--first = (char)('0' + number % 10);
  while ((number /= 10) > 0);
  g_string_append_len (self->decisions, first, digits + sizeof digits - first);
  put (self, letter);
}

static void
put_term (Capture *self, UsTerm term)
{
  JsonNode *node = us_saved_term_new (term);

  self->schedule->too_large |= node == NULL;
  if (node != NULL)
    json_array_add_element (self->terms, node);
}

static void
put_process (Capture *self, const UsProcess *process)
{
  if (process != self->process)
    put_counted (self, process->number, US_SET_PROCESS);
  self->process = process;
}

/* A number that is one more than the highest so far goes without saying. */
static void
put_number (Capture *self, guint32 number, guint32 *next)
{
  if (number != *next)
    put_counted (self, number, US_SET_NUMBER);
  if (number < US_SYSTEM_BASE)
    *next = MAX (*next, number + 1);
}

static void
put_message_number (Capture *self, UsEventId id)
{
  const UsEvent *event = us_history_event (self->history, id);

  if (!(event->flags & US_EVENT_DETAILED) && event->number < US_SYSTEM_BASE
      && us_world_find_message (self->world, event->number) == id)
    put_number (self, event->number, &self->next_message);
}

/* Names the event @earlier by how far back it is. */
static void
put_reference (Capture *self, UsEventId id, UsEventId earlier, UsDecisionLetter letter)
{
  guint32 distance =
      self->indices != NULL ? self->indices[id] - self->indices[earlier] : id - earlier;

  if (distance == 1)
    put (self, letter);
  else
    put_counted (self, distance, letter);
}

static void
put_position (Capture *self, const UsEvent *event)
{
  UsProcess *process = us_world_get_process (self->world, event->track);
  JsonObject *position = us_position_capture (self->world, process, event->position, event->step);

  if (position == NULL)
    return;
  json_array_add_object_element (self->positions, position);
  put (self, US_SET_POSITION);
}

static void
put_delivery (Capture *self, UsEventId id, guint32 signal)
{
  UsEventId sent = us_world_get_signal (self->world, signal)->sent;
  guint32 rank = signal - us_world_find_sent_signal (self->world, sent);

  put_message_number (self, id);
  if (rank > 0)
    put_counted (self, rank, US_SET_SIGNAL);
  put_reference (self, id, sent, US_DECIDE_DELIVER);
}

static void
put_exit (Capture *self, UsEventId id, const UsEvent *event)
{
  guint32 signal = us_world_find_delivered_signal (self->world, id);

  if (!(event->flags & US_EVENT_STEPLESS))
    put (self, US_DECIDE_EXIT);
  else if (signal != US_NO_SIGNAL)
    put_delivery (self, id, signal);
  else
    {
      put_term (self, event->value);
      put (self, US_DECIDE_KILL);
    }
}

typedef struct
{
  UsTable *timers;
  UsTerm ref;
  UsEventId start;
} TimerSearch;

static void
note_timer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer data)
{
  TimerSearch *search = data;

  if (cell->table == search->timers && cell != &search->timers->whole)
    {
      search->ref = cell->key;
      search->start = after != US_NONE ? id : search->start;
    }
}

static void
put_firing (Capture *self, UsEventId id, const UsEvent *event)
{
  TimerSearch search = { us_world_get_table (self->world, US_ATOM ("timers")), US_NONE,
                         US_NO_EVENT };

  us_history_foreach_access (self->history, id, note_timer, &search);
  if (search.ref != US_NONE)
    us_history_foreach_access_to (self->history, us_table_cell (search.timers, search.ref),
                                  note_timer, &search);
  put_message_number (self, id);
  if (search.start != US_NO_EVENT)
    put_reference (self, id, search.start, US_DECIDE_FIRE);
  else if (search.ref != US_NONE)
    {
      put_term (self, search.ref);
      put_counted (self, 0, US_DECIDE_FIRE);
    }
  else
    {
      put_process (self, us_world_get_process (self->world, event->target));
      put_term (self, event->value);
      put (self, US_DECIDE_POST);
    }
}

/* A closure is compiled code, and a term that shares its parts may be endless when written out. */
static gboolean
is_unwritable (UsTerm term)
{
  g_auto (UsWalk) walk;
  guint n_visits = 0;

  us_walk_init (&walk);
  for (; term != US_NONE; term = us_walk_next (&walk, term))
    if (us_function_of_fun (term) != NULL || ++n_visits > MAX_WRITTEN_SUBTERMS)
      return TRUE;
  return FALSE;
}

/* A value that cannot be written is saved as the expression that made it. The edit's annotation has
 * that, and the inputs that it read. */
static void
put_edit (Capture *self, UsEventId id, const UsEvent *event)
{
  UsTerm note = us_world_get_annotation (self->world, id);
  UsTerm frame = us_tuple_get (event->detail, 0);
  UsTerm name = us_tuple_get (event->detail, 1);
  g_auto (UsTerm) edit = US_NONE;

  if (note == US_NONE || !is_unwritable (event->value))
    edit = US_TUPLE (frame, name, US_ATOM ("value"), us_term_ref (event->value));
  else if (us_tuple_get (note, 1) == US_NIL)
    edit = US_TUPLE (frame, name, US_ATOM ("expression"), us_term_ref (us_tuple_get (note, 0)));
  else
    edit = US_TUPLE (frame, name, US_ATOM ("expression"), us_term_ref (us_tuple_get (note, 0)),
                     us_term_ref (us_tuple_get (note, 1)));
  put_term (self, edit);
  put (self, US_DECIDE_EDIT);
}

static void
put_result (Capture *self, const UsEvent *event)
{
  put_term (self, event->value);
  if (event->flags & US_EVENT_RAISED)
    put (self, US_SET_FAILS);
  if (event->kind == US_KIND_OUTPUT)
    {
      put_term (self, event->detail);
      put (self, US_SET_PRINTS);
    }
}

/* Following a schedule does not make the clock show quite the same. */
static gboolean
depends_on_clock (const UsEvent *event)
{
  return event->kind == US_KIND_CANCEL
         || (event->kind == US_KIND_INSPECT
             && us_tuple_get (event->detail, 1) == US_ATOM ("read_timer"));
}

#define AS_LETTER(kind, name, letter, shape, text) US_DECIDE_##letter,
static const UsDecisionLetter letters[] = { US_EVENT_KINDS (AS_LETTER) };
#undef AS_LETTER

static void
put_call (Capture *self, UsEventId id, const UsEvent *event)
{
  UsTerm annotation = us_world_get_annotation (self->world, id);

  if (us_is_small (annotation))
    {
      put_result (self, event);
      put_counted (self, us_small_value (annotation), US_DECIDE_RECORDED_CALL);
    }
  else if (annotation != US_NONE || event->kind == US_KIND_INPUT || depends_on_clock (event))
    {
      put_result (self, event);
      put (self, annotation == US_SKIPPED       ? US_DECIDE_SKIP
                 : event->kind == US_KIND_INPUT ? US_DECIDE_INPUT
                                                : US_DECIDE_SUBSTITUTE);
    }
  else
    {
      if (event->kind == US_KIND_START && event->value == US_FALSE)
        put (self, US_SET_FAILS);
      put (self, letters[event->kind]);
    }
}

static void
put_spawn (Capture *self, const UsEvent *event)
{
  const UsProcess *child = us_world_get_process (self->world, event->target);

  put_number (self, child->number, &self->next_process);
  if (child->failed)
    put (self, US_SET_FAILS);
  if (event->flags & US_EVENT_STEPLESS)
    put_term (self, child->start);
  put (self, (event->flags & US_EVENT_STEPLESS) ? US_DECIDE_ADOPT : US_DECIDE_SPAWN);
}

static void
free_cursor (gpointer cursor)
{
  us_cursor_clear (cursor);
  g_free (cursor);
}

/* Calls that are older than their module's sharing are no events, and a reader has to pass them. */
static void
put_lookup (Capture *self, const UsEvent *event)
{
  UsProcess *process = us_world_get_process (self->world, event->track);
  guint64 base = us_position_get_base (self->world, process, event->position);
  UsCursor *cursor = g_hash_table_lookup (self->cursors, process);

  if (cursor == NULL)
    {
      g_hash_table_insert (self->cursors, process, cursor = g_new (UsCursor, 1));
      us_cursor_init (cursor, self->world, process, base);
    }
  us_cursor_advance (cursor, base);
  cursor->n_plain_calls = 0;
  us_cursor_advance (cursor, event->step);
  us_cursor_reach (cursor, event);
  if (cursor->n_plain_calls > 0)
    put_counted (self, cursor->n_plain_calls, US_DECIDE_LOOKUP);
  else
    put (self, US_DECIDE_LOOKUP);
}

static void
put_event (Capture *self, UsEventId id, const UsEvent *event)
{
  gint64 time = us_world_get_event_time (self->world, id);

  if (time > self->time)
    put_counted (self, time - self->time, US_SET_TIME);
  self->time = MAX (self->time, time);
  if (event->track != US_NO_TRACK)
    put_process (self, us_world_get_process (self->world, event->track));
  if (event->flags & US_EVENT_STEPLESS)
    put_position (self, event);
  if (us_world_get_variant (self->world, id) > 0)
    put_counted (self, us_world_get_variant (self->world, id), US_SET_VARIANT);

  switch (event->kind)
    {
    case US_KIND_SPAWN:
      put_spawn (self, event);
      break;
    case US_KIND_SEND:
      put_message_number (self, id);
      put (self, US_DECIDE_SEND);
      break;
    case US_KIND_RECEIVE:
      put_reference (self, id, event->peer, US_DECIDE_RECEIVE);
      break;
    case US_KIND_TIMEOUT:
      put (self, US_DECIDE_TIME_OUT);
      break;
    case US_KIND_EXIT:
      put_exit (self, id, event);
      break;
    case US_KIND_DELIVER:
      put_delivery (self, id, us_world_find_delivered_signal (self->world, id));
      break;
    case US_KIND_FIRE:
      put_firing (self, id, event);
      break;
    case US_KIND_FAULT:
      put_number (self, us_world_get_process (self->world, event->target)->number,
                  &self->next_process);
      put_term (self, event->value);
      put (self, US_DECIDE_FAULT);
      break;
    case US_KIND_INSPECTED:
      put (self, US_DECIDE_BE_INSPECTED);
      break;
    case US_KIND_LOOKUP:
      put_lookup (self, event);
      break;
    case US_KIND_EDIT:
      put_edit (self, id, event);
      break;
    default:
      put_call (self, id, event);
    }
}

/* How far each process is known to go after its last event. */
static JsonArray *
capture_ends (UsWorld *world)
{
  JsonArray *ends = json_array_new ();

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);
      JsonObject *end = process->dropped
                            ? NULL
                            : us_position_capture (world, process, process->track.events.length,
                                                   process->track.last_step);

      if (end != NULL)
        json_array_add_object_element (ends, end);
    }
  return ends;
}

static JsonArray *
capture_stalled (UsWorld *world)
{
  JsonArray *stalled = json_array_new ();

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      const UsProcess *process = us_world_get_process (world, i);

      if (!process->dropped && us_world_is_stalled (world, process, process->track.last_step))
        json_array_add_int_element (stalled, process->number);
    }
  return stalled;
}

/* Their set-ups start processes, whose numbers follow this order. */
static JsonArray *
capture_libraries (UsWorld *world)
{
  const GPtrArray *modules = us_code_get_modules (us_world_get_code (world));
  JsonArray *names = json_array_new ();

  for (guint i = 0; i < modules->len; i++)
    if (((UsModule *)modules->pdata[i])->library)
      json_array_add_string_element (names, us_atom_name (((UsModule *)modules->pdata[i])->name));
  return names;
}

static JsonArray *
capture_shared (UsWorld *world)
{
  const GPtrArray *shared = us_code_list_shared (us_world_get_code (world));
  JsonArray *names = json_array_new ();

  for (guint i = 0; i < shared->len; i++)
    json_array_add_string_element (names, us_atom_name (((UsLinkage *)shared->pdata[i])->name));
  return names;
}

static void
capture_disk (UsSchedule *self, UsWorld *world)
{
  g_auto (UsTerm) answers = us_real_disk_list_answers (world);
  JsonNode *node;

  if (us_map_size (answers) == 0)
    return;
  node = us_saved_term_new (answers);
  self->too_large |= node == NULL;
  if (node != NULL)
    json_object_set_member (self->json, "disk", node);
}

static void
capture_events (Capture *self)
{
  g_autoptr (GHashTable) cursors = g_hash_table_new_full (NULL, NULL, NULL, free_cursor);
  g_autofree guint32 *indices =
      self->history->n_dropped > 0 ? g_new (guint32, self->history->n_events) : NULL;

  self->cursors = cursors;
  self->indices = indices;
  for (UsEventId id = 0; id < self->history->n_events; id++)
    {
      /* Rebuilding a position adds no event, so the pointer stays good. */
      const UsEvent *event = us_history_event (self->history, id);

      if (us_event_is_dropped (event))
        continue;
      if (indices != NULL)
        indices[id] = self->schedule->length;
      put_event (self, id, event);
      self->schedule->length++;
    }
  self->cursors = NULL;
  self->indices = NULL;
}

UsSchedule *
us_schedule_capture (UsWorld *world)
{
  UsSchedule *self = g_new0 (UsSchedule, 1);
  g_autoptr (GString) decisions = g_string_new (NULL);
  Capture capture = {
    self, world, us_world_get_history (world), decisions, json_array_new (), json_array_new ()
  };
  JsonObject *json = self->json = json_object_new ();
  g_autofree char *fingerprint = us_fingerprint_take (world);
  guint32 next_process, next_message;

  self->node = us_world_get_home_node (world);
  self->first_process = us_world_get_entry (world)->number;
  capture.next_process = self->first_process + 1;
  capture_events (&capture);
  us_world_get_next_numbers (world, &next_process, &next_message);

  json_object_set_string_member (json, "node", us_atom_name (self->node));
  json_object_set_int_member (json, "first_process", self->first_process);
  json_object_set_int_member (json, "next_process", next_process);
  json_object_set_int_member (json, "next_message", next_message);
  json_object_set_array_member (json, "libraries", capture_libraries (world));
  json_object_set_array_member (json, "shared", capture_shared (world));
  json_object_set_int_member (json, "length", self->length);
  json_object_set_string_member (json, "decisions", decisions->str);
  json_object_set_array_member (json, "terms", capture.terms);
  json_object_set_array_member (json, "positions", capture.positions);
  json_object_set_array_member (json, "ends", capture_ends (world));
  json_object_set_array_member (json, "stalled", capture_stalled (world));
  capture_disk (self, world);
  json_object_set_string_member (json, "fingerprint", fingerprint);
  return self;
}

void
us_schedule_free (UsSchedule *self)
{
  json_object_unref (self->json);
  g_free (self);
}

UsTerm
us_schedule_get_node (const UsSchedule *self)
{
  return self->node;
}

guint32
us_schedule_get_first_process (const UsSchedule *self)
{
  return self->first_process;
}

const char *
us_schedule_get_fingerprint (const UsSchedule *self)
{
  return us_saved_get_string (self->json, "fingerprint");
}

JsonObject *
us_schedule_to_json (const UsSchedule *self, GError **error)
{
  if (!self->too_large)
    return json_object_ref (self->json);
  g_set_error_literal (error, US_ERROR, US_ERROR_LIMIT,
                       _ ("An input or an edit of this run is too large to be saved."));
  return NULL;
}

UsSchedule *
us_schedule_from_json (JsonObject *object, GError **error)
{
  const char *name = us_saved_get_string (object, "node");
  UsTerm node = name != NULL ? us_atom_try (name, strlen (name)) : US_NONE;
  gint64 first_process = us_saved_get_int (object, "first_process", -1);
  gint64 length = us_saved_get_int (object, "length", -1);
  UsSchedule *self;

  if (node == US_NONE || first_process < 0 || first_process >= US_SYSTEM_BASE || length < 0
      || length >= US_NO_EVENT || us_saved_get_string (object, "decisions") == NULL)
    {
      us_saved_damaged (error, "schedule");
      return NULL;
    }
  self = g_new (UsSchedule, 1);
  *self = (UsSchedule){ json_object_ref (object), node, first_process, length };
  return self;
}
