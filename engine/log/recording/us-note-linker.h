#pragma once
#include "us-compare.h"
#include "us-notes.h"

/* The state of us_recording_link_notes(). Private to us-note-links.c and us-note-timers.c. */

typedef struct
{
  UsRecording *recording;
  GHashTable *watches;    /* the reference of a monitor or a timer, or a link's pair: its note */
  GHashTable *unanswered; /* a link's pair: a GQueue of the notes of links to the dead */
  GHashTable *cancelled;  /* a timer's reference: the note that cancels it */
  GHashTable *timers;     /* {Destination, Message}: a GQueue of Timer, the earliest first */
} UsNoteLinker;

static inline gboolean
us_note_is_op (const UsNote *note, UsTerm name)
{
  return note->kind == US_NOTE_OP && us_note_get (note, US_NOTED_NAME) == name
         && us_note_get (note, US_NOTED_MODE) != US_ATOM ("input")
         && us_noted_value (us_note_get (note, US_NOTED_OUTCOME)) != US_NONE;
}

static inline UsTerm
us_note_get_result (const UsNote *op)
{
  return us_noted_value (us_note_get (op, US_NOTED_OUTCOME));
}

/* @key: (transfer full) */
static inline void
us_notes_remember (GHashTable *table, UsTerm key, guint32 note)
{
  g_hash_table_insert (table, US_TERM_TO_POINTER (key), GUINT_TO_POINTER (note + 1));
}

static inline UsNote *
us_note_linker_recall (UsNoteLinker *self, GHashTable *table, UsTerm key)
{
  guint32 found = GPOINTER_TO_UINT (g_hash_table_lookup (table, US_TERM_TO_POINTER (key)));

  return found > 0 ? us_recording_note (self->recording, found - 1) : NULL;
}

/* @table: its values are GQueues */
static inline GQueue *
us_notes_get_queue (GHashTable *table, UsTerm key)
{
  GQueue *queue = g_hash_table_lookup (table, US_TERM_TO_POINTER (key));

  if (queue == NULL)
    g_hash_table_insert (table, US_TERM_TO_POINTER (us_term_ref (key)), queue = g_queue_new ());
  return queue;
}

/* us-note-timers.c */

void us_note_linker_list_timers (UsNoteLinker *self);
void us_note_linker_free_timers (gpointer queue);

/* Pairs the note @index with the timer that sent its message to @receiver, if there is one. */
void us_note_linker_claim_timer (UsNoteLinker *self, guint32 index, UsTerm receiver);

/* After all messages are claimed. */
void us_note_linker_link_late_timer_calls (UsNoteLinker *self);
