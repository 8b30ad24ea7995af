/* Reads a trace into notes. */
#include "us-bits.h"
#include "us-compare.h"
#include "us-error.h"
#include "us-failure.h"
#include "us-list.h"
#include "us-notes.h"
#include "us-output.h"
#include "us-print.h"
#include "us-text.h"
#include "us-trace-reader.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  UsRecording *recording;
  GArray *links;         /* {Number, Other}: links, some to what is not recorded */
  GHashTable *functions; /* the set of the outside functions */
  char *failure;
  UsIds sends;      /* their notes... */
  UsIds send_slots; /* ...and their slots, which rise */
} Reader;

static const struct
{
  const char *tag;
  UsNoteKind kind;
} shapes[] = {
  { "op", US_NOTE_OP },           { "call", US_NOTE_CALL },
  { "message", US_NOTE_MESSAGE }, { "spawn", US_NOTE_SPAWN },
  { "exit", US_NOTE_EXIT },       { "unportable", US_NOTE_UNPORTABLE },
  { "arrived", US_NOTE_ARRIVED }, { "returned", US_NOTE_RETURNED },
  { "halt", US_NOTE_HALT },       { "unfinished", US_NOTE_UNFINISHED },
  { "adopt", US_NOTE_ADOPT },
};

static void
free_actor (gpointer data)
{
  UsRecordedProcess *actor = data;

  us_ids_clear (&actor->signals);
  us_ids_clear (&actor->early);
  g_clear_pointer (&actor->made, g_array_unref);
  g_clear_pointer (&actor->printed, g_array_unref);
  g_free (actor);
}

void
us_recording_free (UsRecording *self)
{
  for (guint32 i = 0; i < self->notes->len; i++)
    us_term_unref (us_recording_note (self, i)->term);
  g_array_unref (self->notes);
  g_ptr_array_unref (self->actors);
  g_hash_table_unref (self->by_number);
  g_array_unref (self->stamps);
  us_ids_clear (&self->ordered);
  g_hash_table_unref (self->outputs);
  g_hash_table_unref (self->exit_pairs);
  g_hash_table_unref (self->link_pairs);
  g_hash_table_unref (self->unportables);
  us_term_unref (self->outside_functions);
  us_term_unref (self->modules);
  g_bytes_unref (self->trace);
  g_free (self->broken);
  g_free (self);
}

static guint32
find_index (const UsRecording *self, guint32 number)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->by_number, GUINT_TO_POINTER (number))) - 1;
}

UsRecordedProcess *
us_recording_find_actor (const UsRecording *self, guint32 number)
{
  guint32 index = find_index (self, number);
  UsRecordedProcess *actor =
      index < self->actors->len ? g_ptr_array_index (self->actors, index) : NULL;

  return actor != NULL && actor->spawned ? actor : NULL;
}

UsRecordedProcess *
us_recording_find_pid (const UsRecording *self, UsTerm pid)
{
  return us_is_pid (pid) ? us_recording_find_actor (self, us_pid_number (pid)) : NULL;
}

UsTerm
us_noted_value (UsTerm outcome)
{
  return us_tuple_get (outcome, 0) == US_ATOM ("ok") ? us_tuple_get (outcome, 1) : US_NONE;
}

static guint32
ensure_index (UsRecording *self, guint32 number)
{
  guint32 index = find_index (self, number);
  UsRecordedProcess *actor;

  if (index < self->actors->len)
    return index;
  actor = g_new (UsRecordedProcess, 1);
  *actor = (UsRecordedProcess){ number, US_NO_NOTE, US_NO_NOTE, US_NO_NOTE };
  g_ptr_array_add (self->actors, actor);
  g_hash_table_insert (self->by_number, GUINT_TO_POINTER (number),
                       GUINT_TO_POINTER (self->actors->len));
  return self->actors->len - 1;
}

static UsRecordedProcess *
ensure_actor (UsRecording *self, guint32 number)
{
  guint32 index = ensure_index (self, number);

  return g_ptr_array_index (self->actors, index);
}

static void
chain (UsRecording *self, UsRecordedProcess *actor, guint32 index)
{
  if (actor->last == US_NO_NOTE)
    actor->head = index;
  else
    us_recording_note (self, actor->last)->next = index;
  actor->last = index;
}

static gboolean
is_outside_send (const UsNote *note)
{
  return note->kind == US_NOTE_OP && us_note_get (note, US_NOTED_NAME) == US_ATOM ("send")
         && us_note_get (note, US_NOTED_MODE) == US_ATOM ("input");
}

/* Text belongs to the call that ends after it; or else to a request that was sent by hand. */
static void
place_output (UsRecording *self, UsRecordedProcess *actor, guint32 next)
{
  g_autoptr (GArray) outputs = g_steal_pointer (&actor->printed);
  UsNoteKind kind = us_recording_note (self, next)->kind;
  guint32 index = kind == US_NOTE_CALL || kind == US_NOTE_PRINTED ? next : actor->last;

  if (index == next || (index != US_NO_NOTE && is_outside_send (us_recording_note (self, index))))
    g_hash_table_insert (self->outputs, GUINT_TO_POINTER (index),
                         US_TERM_TO_POINTER (us_output_join (outputs)));
}

/* @term: (transfer full) */
static UsNote *
add_note (UsRecording *self, guint32 number, UsNoteKind kind, UsTerm term)
{
  UsNote note = { term, ensure_index (self, number), US_NO_NOTE, US_NO_NOTE, .kind = kind };
  UsRecordedProcess *actor = us_note_get_actor (self, &note);
  guint32 index = self->notes->len;

  g_array_append_val (self->notes, note);
  if (kind == US_NOTE_EXIT)
    actor->exit = index;
  else
    {
      if (actor->printed != NULL && kind != US_NOTE_ADOPT && kind != US_NOTE_UNFINISHED)
        place_output (self, actor, index);
      chain (self, actor, index);
    }
  return us_recording_note (self, index);
}

static void
add_send (Reader *self, guint32 number, guint32 slot, guint32 digest)
{
  UsNote *note;
  UsRecordedProcess *actor;

  us_ids_append (&self->sends, self->recording->notes->len);
  us_ids_append (&self->send_slots, slot);
  note = add_note (self->recording, number, US_NOTE_SEND, US_NONE);
  actor = us_note_get_actor (self->recording, note);
  note->digest = digest;
  note->other = actor->name_holder;
  note->flags = actor->sends_by_name ? US_NOTE_ORDERED : 0;
  actor->sends_by_name = FALSE;
}

static void
expect_named_send (UsRecordedProcess *actor, guint32 holder)
{
  actor->sends_by_name = TRUE;
  actor->name_holder = holder;
}

/* Most messages are taken soon, so it looks back in growing strides. */
static guint32
find_send (const Reader *self, guint32 slot)
{
  const guint32 *slots = self->send_slots.items;
  guint32 end = self->send_slots.length;

  for (guint32 stride = 1; end > 0 && slots[end - 1] > slot;)
    if (stride <= end && slots[end - stride] > slot)
      {
        end -= stride;
        stride *= 2;
      }
    else
      stride /= 2;
  return end > 0 && slots[end - 1] == slot ? self->sends.items[end - 1] : US_NO_NOTE;
}

/* A send is noted before it is made, so it is here by now. */
static gboolean
add_take (Reader *self, guint32 number, guint32 slot)
{
  guint32 send = find_send (self, slot);

  if (send == US_NO_NOTE)
    return FALSE;
  us_recording_note (self->recording, send)->peer = self->recording->notes->len;
  add_note (self->recording, number, US_NOTE_TAKE, US_NONE)->peer = send;
  return TRUE;
}

static void
add_function (GHashTable *set, UsTerm module, UsTerm name, UsTerm arity)
{
  g_hash_table_add (set, US_TERM_TO_POINTER (US_TUPLE (module, name, arity)));
}

/* What the code of a replay must have, however far that gets. */
static void
note_needs (Reader *self, UsTerm entry)
{
  const UsTerm *items = us_tuple_items (entry);

  if (items[0] == US_ATOM ("reached"))
    self->recording->modules = us_cons (items[1], self->recording->modules);
  if (items[0] == US_ATOM ("unfinished"))
    add_function (self->functions, items[1], items[2], items[3]);
  if (items[0] == US_ATOM ("call") || items[0] == US_ATOM ("unportable"))
    add_function (self->functions, items[1], items[2], US_SMALL (us_list_length (items[3])));
}

static void
add_shaped (Reader *self, guint32 number, UsNoteKind kind, UsTerm term)
{
  UsRecording *recording = self->recording;
  const UsTerm *items = us_tuple_items (term);
  UsNote *note = add_note (recording, number, kind, us_term_ref (term));

  if (kind == US_NOTE_OP && items[US_NOTED_ORDERED] == US_TRUE)
    note->flags |= US_NOTE_ORDERED;
  if (kind == US_NOTE_SPAWN || kind == US_NOTE_ADOPT)
    {
      UsRecordedProcess *child = ensure_actor (recording, us_pid_number (items[1]));

      child->spawned = TRUE;
      child->adopted = kind == US_NOTE_ADOPT;
      recording->has_applications |= child->adopted;
    }
  if (kind == US_NOTE_UNPORTABLE)
    add_function (recording->unportables, items[1], items[2], US_SMALL (us_list_length (items[3])));
}

static char *
get_text (UsTerm binary)
{
  return g_utf8_make_valid ((const char *)us_binary_data (binary), (gssize)us_binary_size (binary));
}

static void
read_ending (Reader *self, UsTerm how)
{
  static const char *const names[] = { "quiet", "blocked", "halted", "timeout", "stopped" };

  for (UsEnding ending = 0; ending < G_N_ELEMENTS (names); ending++)
    if (how == us_atom (names[ending]))
      self->recording->ending = ending;
  if (us_is_record (how, US_ATOM ("failed"), 2) && self->failure == NULL)
    self->failure = get_text (us_tuple_get (how, 1));
}

/* The entries that are not notes of their own. */
static void
read_remark (Reader *self, guint32 number, UsTerm term)
{
  UsRecording *recording = self->recording;
  const UsTerm *items = us_tuple_items (term);

  if (items[0] == US_ATOM ("printed"))
    {
      UsRecordedProcess *actor = ensure_actor (recording, number);
      UsTerm output = us_output_new (items[1], items[2], items[3]);

      if (output == US_NONE)
        return;
      actor->printed = actor->printed != NULL ? actor->printed : us_term_array_new ();
      us_term_array_add (actor->printed, output);
    }
  else if (items[0] == US_ATOM ("made"))
    {
      UsRecordedProcess *actor = ensure_actor (recording, number);

      actor->made = actor->made != NULL ? actor->made : us_term_array_new ();
      us_term_array_add (actor->made, us_term_ref (items[1]));
    }
  else if (items[0] == US_ATOM ("linked"))
    {
      UsTerm pair = US_TUPLE (US_SMALL (number), items[1]);

      us_term_array_add (self->links, pair);
      if (items[2] == US_TRUE)
        g_hash_table_add (recording->link_pairs, US_TERM_TO_POINTER (us_term_ref (pair)));
    }
  else if (items[0] == US_ATOM ("exposed"))
    ensure_actor (recording, number)->exposed = TRUE;
  else if (items[0] == US_ATOM ("behaviour"))
    ensure_actor (recording, number)->is_behaviour = TRUE;
  else if (items[0] == US_ATOM ("started"))
    {
      ensure_actor (recording, number)->spawned = TRUE;
      recording->terminal = items[1];
    }
  else if (items[0] == US_ATOM ("broken") && recording->broken == NULL)
    recording->broken = get_text (items[2]);
  else if (items[0] == US_ATOM ("ended"))
    read_ending (self, items[1]);
}

/* For an entry that there is no room to keep. */
static void
skim_entry (Reader *self, guint32 number, UsTerm term)
{
  UsRecording *recording = self->recording;
  const UsTerm *items = us_tuple_items (term);

  if (items[0] == US_ATOM ("ended"))
    read_ending (self, items[1]);
  else if (items[0] == US_ATOM ("halt"))
    recording->fails_later |= us_halt_is_failure (items[1]);
  else if (items[0] == US_ATOM ("exit") && number == us_recording_get_first_process (recording))
    recording->ends_well_later = items[1] == US_ATOM ("normal");
}

static void
read_entry (Reader *self, guint32 number, UsTerm term)
{
  const char *tag;

  note_needs (self, term);
  if (self->recording->is_partial)
    {
      skim_entry (self, number, term);
      return;
    }
  tag = us_atom_name (us_tuple_get (term, 0));
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (g_str_equal (tag, shapes[i].tag))
      {
        add_shaped (self, number, shapes[i].kind, term);
        return;
      }
  read_remark (self, number, term);
}

static void
mark_time (UsRecording *self, gint64 time)
{
  UsTimeMark mark = { self->notes->len, time };

  g_array_append_val (self->stamps, mark);
}

static gboolean
read_record (Reader *self, const UsTraceRecord *record)
{
  if (record->kind == US_TRACE_ENTRY)
    read_entry (self, record->number, record->entry);
  else if (self->recording->is_partial)
    return TRUE;
  else if (record->kind == US_TRACE_SEND)
    add_send (self, record->number, record->slot, record->value);
  else if (record->kind == US_TRACE_TAKE)
    return add_take (self, record->number, record->value);
  else if (record->kind == US_TRACE_TIMEOUT)
    add_note (self->recording, record->number, US_NOTE_TIMEOUT, US_NONE);
  else if (record->kind == US_TRACE_BY_NAME)
    expect_named_send (ensure_actor (self->recording, record->number), record->value);
  else
    mark_time (self->recording, record->time);
  return TRUE;
}

static void
read_records (Reader *self, gsize budget)
{
  UsRecording *recording = self->recording;
  gsize ceiling = us_term_live_bytes () + budget;
  g_auto (UsTraceReader) trace = us_trace_reader_start (recording->trace);
  UsTraceRecord record;

  while (us_trace_reader_next (&trace, &record) && read_record (self, &record))
    recording->is_partial |=
        recording->terminal != US_NONE
        && (trace.offset > budget
            || us_term_live_bytes () + recording->notes->len * sizeof (UsNote) > ceiling);
}

/* An exit is noted by the BEAM, which may be ahead of the terminal. */
static void
finish_actors (Reader *self)
{
  UsRecording *recording = self->recording;

  for (guint i = 0; i < recording->actors->len; i++)
    {
      UsRecordedProcess *actor = g_ptr_array_index (recording->actors, i);

      /* An application's master kills what is left when it stops. */
      actor->exposed |= recording->has_applications;
      if (actor->adopted)
        actor->exit = US_NO_NOTE;
      if (actor->printed != NULL && actor->exit == US_NO_NOTE && actor->last != US_NO_NOTE
          && is_outside_send (us_recording_note (recording, actor->last)))
        place_output (recording, actor, actor->last);
      if (actor->printed != NULL && actor->spawned && !actor->adopted)
        add_note (recording, actor->number, US_NOTE_PRINTED, US_NONE);
      if (actor->exit != US_NO_NOTE)
        chain (recording, actor, actor->exit);
    }
  for (guint i = 0; i < self->links->len; i++)
    {
      UsTerm link = g_array_index (self->links, UsTerm, i);
      UsRecordedProcess *actor = ensure_actor (recording, us_small_value (us_tuple_get (link, 0)));

      actor->n_watchers++;
      actor->exposed |= us_recording_find_pid (recording, us_tuple_get (link, 1)) == NULL;
    }
}

static UsTerm
list_functions (GHashTable *set)
{
  UsTerm list = US_NIL;
  GHashTableIter iter;
  gpointer function;

  for (g_hash_table_iter_init (&iter, set); g_hash_table_iter_next (&iter, &function, NULL);)
    list = us_cons (us_term_ref (US_POINTER_TO_TERM (function)), list);
  return list;
}

static GHashTable *
term_set_new (void)
{
  return g_hash_table_new_full (us_pointer_hash, us_pointer_equal, us_pointer_unref, NULL);
}

static UsRecording *
recording_new (GBytes *trace, gsize budget)
{
  gsize n_notes = MIN (g_bytes_get_size (trace) / US_TRACE_WORD_BYTES, budget / sizeof (UsNote));
  UsRecording *self = g_new0 (UsRecording, 1);

  self->trace = g_bytes_ref (trace);
  self->notes = g_array_sized_new (FALSE, FALSE, sizeof (UsNote), MIN (n_notes, 1U << 24));
  self->actors = g_ptr_array_new_with_free_func (free_actor);
  self->by_number = g_hash_table_new (NULL, NULL);
  self->stamps = g_array_new (FALSE, FALSE, sizeof (UsTimeMark));
  self->outputs = g_hash_table_new_full (NULL, NULL, NULL, us_pointer_unref);
  self->exit_pairs = term_set_new ();
  self->link_pairs = term_set_new ();
  self->unportables = term_set_new ();
  self->modules = US_NIL;
  self->ending = US_ENDING_LOST;
  return self;
}

UsRecording *
us_recording_new (GBytes *trace, gsize budget, GError **error)
{
  g_autoptr (UsRecording) self = recording_new (trace, budget);
  g_autoptr (GArray) links = us_term_array_new ();
  g_autoptr (GHashTable) functions = term_set_new ();
  Reader reader = { self, links, functions };
  g_autofree char *failure = NULL;

  read_records (&reader, budget);
  failure = reader.failure;
  us_ids_clear (&reader.sends);
  us_ids_clear (&reader.send_slots);

  if (self->terminal == US_NONE || self->stamps->len == 0)
    {
      if (self->ending == US_ENDING_STOPPED)
        g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED,
                             _ ("Recording was stopped before the program had started."));
      else
        g_set_error (error, US_ERROR, US_ERROR_SYNTAX, _ ("erl could not start the program: %s"),
                     failure != NULL ? failure : _ ("it ended without saying why"));
      return NULL;
    }
  finish_actors (&reader);
  self->outside_functions = list_functions (functions);
  us_recording_link_notes (self);
  return g_steal_pointer (&self);
}

GBytes *
us_recording_get_trace (const UsRecording *self)
{
  return self->trace;
}

UsEnding
us_recording_get_ending (const UsRecording *self)
{
  return self->ending;
}

guint32
us_recording_get_first_process (const UsRecording *self)
{
  return ((UsRecordedProcess *)g_ptr_array_index (self->actors, 0))->number;
}

UsTerm
us_recording_get_outside_functions (const UsRecording *self)
{
  return self->outside_functions;
}

UsTerm
us_recording_get_modules (const UsRecording *self)
{
  return self->modules;
}

/* The reason of an uncaught error or throw has a stack trace. */
static gboolean
is_crash (UsTerm reason)
{
  UsTerm stack = us_is_tuple_of (reason, 2) ? us_tuple_get (reason, 1) : US_NIL;

  return us_is_cons (stack) && us_is_tuple_of (us_head (stack), 4);
}

static gboolean
has_failed_halt (const UsRecording *self, const UsRecordedProcess *actor)
{
  const UsNote *last = actor->last != US_NO_NOTE ? us_recording_note (self, actor->last) : NULL;

  return last != NULL && last->kind == US_NOTE_HALT && us_halt_is_failure (us_note_get (last, 1));
}

gboolean
us_recording_shows_failure (const UsRecording *self)
{
  for (guint i = 0; i < self->actors->len; i++)
    {
      const UsRecordedProcess *actor = g_ptr_array_index (self->actors, i);
      UsProcessEnd end = { .is_entry = i == 0, .is_told = actor->n_watchers > 0 };

      if (has_failed_halt (self, actor)
          || (end.is_entry && actor->exit == US_NO_NOTE && !self->ends_well_later
              && self->ending != US_ENDING_HALTED))
        return TRUE;
      if (actor->exit == US_NO_NOTE || (!end.is_entry && !actor->spawned))
        continue;
      end.reason = us_note_get (us_recording_note (self, actor->exit), 1);
      end.is_crash = actor->is_behaviour || is_crash (end.reason);
      end.is_killed = end.is_told || actor->exposed; /* The trace does not say. */
      if (us_process_end_judge (&end, FALSE) == US_SEVERITY_FAILURE)
        return TRUE;
    }
  return self->fails_later;
}
