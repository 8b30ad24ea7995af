/* The trace does not say when a signal arrived, nor exactly when a process exited. What processes
 * saw later does: this file turns that into conditions on their earlier notes. */
#include "us-compare.h"
#include "us-list.h"
#include "us-note-linker.h"

static UsTerm
get_pid (const UsRecordedProcess *actor)
{
  return us_pid_new (US_ATOM ("nonode@nohost"), actor->number);
}

static void
hold (UsNoteLinker *self, UsNote *note, UsRecordedProcess *seen)
{
  if (seen == NULL || seen == us_note_get_actor (self->recording, note)
      || (note->flags & US_NOTE_HOLDS))
    return;
  note->flags |= US_NOTE_HOLDS;
  note->other = seen->number;
  seen->n_holds++;
}

/* The reason in the message of a link or a monitor says whether its target was there, unless that
 * itself exited with noproc. */
static void
settle_watch (UsNoteLinker *self, UsNote *watch, UsTerm reason, guint32 message)
{
  UsRecordedProcess *target;

  if (watch->kind != US_NOTE_OP)
    return;
  target = us_recording_find_pid (self->recording, us_note_get (watch, US_NOTED_SEEN));
  if (reason == US_ATOM ("noproc"))
    watch->peer = message;
  if (watch->flags & US_NOTE_FOUND_DEAD)
    return;
  if (reason != US_ATOM ("noproc"))
    hold (self, watch, target);
  else if (target == NULL || target->exit == US_NO_NOTE
           || us_note_get (us_recording_note (self->recording, target->exit), 1) != reason)
    watch->flags |= US_NOTE_FOUND_DEAD;
}

static gboolean
heard_of_link (const UsRecording *recording, const UsRecordedProcess *actor,
               const UsRecordedProcess *other)
{
  g_auto (UsTerm) pair = US_TUPLE (US_SMALL (actor->number), get_pid (other));

  return g_hash_table_contains (recording->link_pairs, US_TERM_TO_POINTER (pair));
}

/* On the BEAM a link is a signal. If its target exits first, the answer is an exit with noproc. */
static gboolean
is_lost_link (const UsRecording *recording, const UsRecordedProcess *caller,
              const UsRecordedProcess *target)
{
  return target != NULL && target != caller && target->exit != US_NO_NOTE
         && !heard_of_link (recording, target, caller)
         && !heard_of_link (recording, caller, target);
}

/* Each link to a dead process has an answer of its own, and they come in order. */
static void
add_link (UsNoteLinker *self, guint32 index, const UsRecordedProcess *caller,
          const UsRecordedProcess *target)
{
  UsNote *note = us_recording_note (self->recording, index);
  g_auto (UsTerm) pair = US_TUPLE (get_pid (caller), us_note_get (note, US_NOTED_SEEN));

  us_notes_remember (self->watches, us_term_ref (pair), index);
  if (is_lost_link (self->recording, caller, target))
    note->flags |= US_NOTE_FOUND_DEAD;
  if ((note->flags & US_NOTE_FOUND_DEAD) || (target != NULL && target->exit < index))
    g_queue_push_tail (us_notes_get_queue (self->unanswered, pair), note);
}

/* The answer to such a link is dropped if it comes after an unlink. */
static void
note_unlink (UsNoteLinker *self, const UsRecordedProcess *caller, UsTerm pid)
{
  g_auto (UsTerm) pair = US_TUPLE (get_pid (caller), pid);
  UsNote *link = us_note_linker_recall (self, self->watches, pair);

  if (link != NULL
      && is_lost_link (self->recording, caller, us_recording_find_pid (self->recording, pid)))
    link->flags |= US_NOTE_LOST;
  g_hash_table_remove (self->unanswered, US_TERM_TO_POINTER (pair));
}

static void
note_demonitor (UsNoteLinker *self, UsTerm reference)
{
  const UsNote *watch = us_note_linker_recall (self, self->watches, reference);
  UsRecordedProcess *target;

  if (watch == NULL)
    return;
  target = us_recording_find_pid (
      self->recording, us_note_get (watch, watch->kind == US_NOTE_OP ? US_NOTED_SEEN : 1));
  if (target != NULL && target->n_watchers > 0)
    target->n_watchers--;
}

static void
link_op (UsNoteLinker *self, guint32 index)
{
  UsNote *note = us_recording_note (self->recording, index);
  UsTerm seen = us_note_get (note, US_NOTED_SEEN);
  UsRecordedProcess *caller = us_note_get_actor (self->recording, note);
  UsRecordedProcess *actor = us_recording_find_pid (self->recording, seen);

  if (us_note_is_op (note, US_ATOM ("monitor")))
    {
      us_notes_remember (self->watches, us_term_ref (us_note_get_result (note)), index);
      note->flags |= actor == NULL ? US_NOTE_FOUND_DEAD : 0;
      if (actor != NULL)
        actor->n_watchers++;
    }
  else if (us_note_is_op (note, US_ATOM ("demonitor")) && us_note_get_result (note) == US_TRUE)
    note_demonitor (self, seen);
  else if (us_note_is_op (note, US_ATOM ("trapping_link")))
    add_link (self, index, caller, actor);
  else if (us_note_is_op (note, US_ATOM ("unlink")))
    note_unlink (self, caller, us_head (us_note_get (note, US_NOTED_ARGUMENTS)));
  else if (us_note_is_op (note, US_ATOM ("link")) && is_lost_link (self->recording, caller, actor))
    {
      us_notes_remember (self->watches, US_TUPLE (get_pid (caller), seen), index);
      note->flags |= US_NOTE_LOST;
      caller->lost_link = TRUE;
    }
  else if (us_note_get (note, US_NOTED_NAME) != US_ATOM ("link")
           || us_note_get_result (note) != US_NONE)
    hold (self, note, actor);
}

static void
link_spawn (UsNoteLinker *self, guint32 index)
{
  const UsNote *note = us_recording_note (self->recording, index);
  UsTerm result = us_note_get (note, 2);

  if (!us_is_tuple (result))
    return;
  us_notes_remember (self->watches, us_term_ref (us_tuple_get (result, 1)), index);
  us_recording_find_pid (self->recording, us_note_get (note, 1))->n_watchers++;
}

/* Returns: whether replay will have a signal for it. */
static gboolean
link_exit_message (UsNoteLinker *self, guint32 index, UsTerm receiver)
{
  UsTerm message = us_note_get (us_recording_note (self->recording, index), 1);
  UsTerm reason = us_tuple_get (message, 2);
  g_auto (UsTerm) pair = US_TUPLE (receiver, us_tuple_get (message, 1));
  UsNote *latest = us_note_linker_recall (self, self->watches, pair);
  UsNote *oldest = reason == US_ATOM ("noproc")
                       ? g_queue_pop_head (us_notes_get_queue (self->unanswered, pair))
                       : NULL;
  UsNote *link = oldest != NULL ? oldest : latest;

  if (reason == US_ATOM ("normal"))
    g_hash_table_add (self->recording->exit_pairs, US_TERM_TO_POINTER (us_term_ref (pair)));
  if (link == NULL)
    return TRUE;

  /* The message before this one came from an older link, which Unsend would take this one for. */
  if (reason == US_ATOM ("noproc") && (link->flags & US_NOTE_HOLDS))
    {
      us_recording_find_actor (self->recording, link->other)->n_holds--;
      link->flags = (link->flags & ~US_NOTE_HOLDS) | US_NOTE_LOST;
    }
  if (link->flags & US_NOTE_LOST)
    return reason != US_ATOM ("noproc");
  settle_watch (self, link, reason, index);
  if (reason == US_ATOM ("noproc") && link == latest)
    g_hash_table_remove (self->watches, US_TERM_TO_POINTER (pair));
  return TRUE;
}

/* Says where a message that no recorded process sent comes from, unless that is the outside. */
static void
link_message (UsNoteLinker *self, guint32 index)
{
  UsRecording *recording = self->recording;
  UsNote *note = us_recording_note (recording, index);
  UsTerm message = us_note_get (note, 1);
  UsTerm receiver = get_pid (us_note_get_actor (recording, note));
  UsNote *watch = NULL;

  if (us_is_tuple_of (message, 5)
      && (watch = us_note_linker_recall (self, self->watches, us_tuple_get (message, 1))) != NULL
      && !us_note_is_op (watch, US_ATOM ("start_timer")))
    settle_watch (self, watch, us_tuple_get (message, 4), index);
  else if (us_is_record (message, US_ATOM ("EXIT"), 3)
           && us_recording_find_pid (recording, us_tuple_get (message, 1)) != NULL)
    {
      if (!link_exit_message (self, index, receiver))
        return;
    }
  else if (!us_is_record (message, US_ATOM ("ETS-TRANSFER"), 4)
           || us_recording_find_pid (recording, us_tuple_get (message, 2)) == NULL)
    {
      us_note_linker_claim_timer (self, index, receiver);
      return;
    }
  note->flags |= US_NOTE_SIGNALLED;
}

static void
link_note (UsNoteLinker *self, guint32 index)
{
  UsRecording *recording = self->recording;
  UsNote *note = us_recording_note (recording, index);

  if (note->flags & US_NOTE_ORDERED)
    us_ids_append (&recording->ordered, index);
  if (note->kind == US_NOTE_SEND && (note->flags & US_NOTE_ORDERED))
    hold (self, note, us_recording_find_actor (recording, note->other));
  else if (note->kind == US_NOTE_OP)
    link_op (self, index);
  else if (note->kind == US_NOTE_SPAWN)
    link_spawn (self, index);
  else if (note->kind == US_NOTE_MESSAGE || note->kind == US_NOTE_ARRIVED)
    link_message (self, index);
}

void
us_recording_link_notes (UsRecording *self)
{
  g_autoptr (GHashTable) watches =
      g_hash_table_new_full (us_pointer_hash, us_pointer_equal, us_pointer_unref, NULL);
  g_autoptr (GHashTable) cancelled =
      g_hash_table_new_full (us_pointer_hash, us_pointer_equal, us_pointer_unref, NULL);
  g_autoptr (GHashTable) timers = g_hash_table_new_full (
      us_pointer_hash, us_pointer_equal, us_pointer_unref, us_note_linker_free_timers);
  g_autoptr (GHashTable) unanswered = g_hash_table_new_full (
      us_pointer_hash, us_pointer_equal, us_pointer_unref, (GDestroyNotify)g_queue_free);
  UsNoteLinker linker = { self, watches, unanswered, cancelled, timers };

  us_note_linker_list_timers (&linker);
  for (guint32 i = 0; i < self->notes->len; i++)
    {
      UsNote *note = us_recording_note (self, i);

      /* Library code that is called from a recorded process may start others. */
      if (us_note_get_actor (self, note)->spawned)
        link_note (&linker, i);
      else
        note->flags |= US_NOTE_DONE;
    }
  us_note_linker_link_late_timer_calls (&linker);
}
