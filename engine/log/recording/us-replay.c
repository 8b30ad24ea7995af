#include "us-replay.h"

#include "us-error.h"
#include "us-list.h"
#include "us-move.h"
#include "us-print.h"
#include "us-recorded.h"

#include <glib/gi18n-lib.h>

#define SHOWN_CHARS 200

/* How far a process runs after its last note, if the run was cut short. */
#define STEPS_AFTER_END 10000

char *
us_replay_show (UsTerm term)
{
  return us_term_describe (term, SHOWN_CHARS);
}

char *
us_replay_name_peer (UsReplay *self, const UsNote *note)
{
  const UsNote *peer = us_recording_note (self->recording, note->peer);

  return us_follower_name (&self->follower, us_note_get_actor (self->recording, peer)->number);
}

static char *
describe_note (UsReplay *self, const UsNote *note)
{
  g_autofree char *shown = note->term != US_NONE && us_tuple_size (note->term) > 1
                               ? us_replay_show (us_note_get (note, 1))
                               : NULL;

  switch (note->kind)
    {
    case US_NOTE_SEND:
      return g_strdup (_ ("sends a message"));
    case US_NOTE_TAKE:
      shown = us_replay_name_peer (self, note);
      return g_strdup_printf (_ ("receives a message from %s"), shown);
    case US_NOTE_TIMEOUT:
      return g_strdup (_ ("times out"));
    case US_NOTE_SPAWN:
      return g_strdup (_ ("spawns a process"));
    case US_NOTE_ADOPT:
      return g_strdup (_ ("starts an application"));
    case US_NOTE_MESSAGE:
    case US_NOTE_ARRIVED:
      return g_strdup_printf (_ ("receives %s"), shown);
    case US_NOTE_OP:
      return g_strdup_printf (_ ("calls %s"), shown);
    case US_NOTE_RETURNED:
      return g_strdup_printf (_ ("returns %s"), shown);
    case US_NOTE_EXIT:
      return g_strdup_printf (_ ("exits with %s"), shown);
    case US_NOTE_HALT:
      return g_strdup (_ ("halts"));
    default:
      return g_strdup_printf (_ ("calls %s:%s"), shown, us_atom_name (us_note_get (note, 2)));
    }
}

UsReplayState
us_replay_differs (UsReplay *self, UsRecordedProcess *actor, char *recorded, char *replayed)
{
  g_autofree char *who = us_follower_name (&self->follower, actor->number);

  if (self->error == NULL)
    g_set_error (&self->error, US_ERROR, US_ERROR_MISMATCH,
                 /* Translators: "… desk times out, but in Unsend it ends at a.erl:6." */
                 _ ("On the BEAM %s %s, but in Unsend it %s."), who, recorded, replayed);
  g_free (recorded);
  g_free (replayed);
  return US_REPLAY_FAILED;
}

UsReplayState
us_replay_locate_difference (UsReplay *self, UsTerm recorded, UsTerm ours)
{
  g_autofree char *message = NULL;
  g_autofree char *theirs = NULL;
  g_autofree char *mine = NULL;

  if (strstr (self->error->message, "…") == NULL
      || !us_term_mapping_find_difference (self->mapping, &recorded, &ours))
    return US_REPLAY_FAILED;
  message = self->error->message;
  theirs = us_replay_show (recorded);
  mine = us_replay_show (ours);
  self->error->message = g_strdup_printf (
      _ ("%s They first differ where the BEAM has %s, and Unsend %s."), message, theirs, mine);
  return US_REPLAY_FAILED;
}

UsReplayState
us_replay_does_otherwise (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsNext next)
{
  if (next == US_NEXT_ERROR)
    return US_REPLAY_FAILED;
  return us_replay_differs (self, actor, describe_note (self, note),
                            us_follower_describe (&self->follower, actor->process, next));
}

gboolean
us_replay_is_interrupted (const UsReplay *self)
{
  return g_error_matches (self->error, US_ERROR, US_ERROR_REFUSED)
         || g_error_matches (self->error, US_ERROR, US_ERROR_MEMORY);
}

static void
wake (UsReplay *self, UsRecordedProcess *actor)
{
  if (actor == NULL || actor->state == US_REPLAY_QUEUED || actor->process == NULL)
    return;
  actor->state = US_REPLAY_READY;
  if (actor->head >= self->cursor)
    return;
  actor->state = US_REPLAY_QUEUED;
  g_tree_insert (self->queue, GUINT_TO_POINTER (actor->head), actor);
}

static void
wake_alert (UsReplay *self)
{
  for (guint i = 0; i < self->alert->len; i++)
    wake (self, g_ptr_array_index (self->alert, i));
  g_ptr_array_set_size (self->alert, 0);
}

static void
add_new_actors (UsReplay *self)
{
  while (self->actors->len < us_world_get_n_processes (self->world))
    {
      UsProcess *process = us_world_get_process (self->world, self->actors->len);
      UsRecordedProcess *actor = us_recording_find_actor (self->recording, process->number);

      g_ptr_array_add (self->actors, actor);
      if (actor == NULL)
        continue;
      actor->process = process;
      us_replay_rank_made (self, actor);
      wake (self, actor);
    }
}

void
us_replay_absorb (UsReplay *self)
{
  for (; self->n_events_seen < self->history->n_events; self->n_events_seen++)
    {
      const UsEvent *event = us_history_event (self->history, self->n_events_seen);
      UsRecordedProcess *target;

      if (event->kind == US_KIND_SPAWN)
        add_new_actors (self);
      if (event->kind != US_KIND_EXIT && event->track != US_NO_TRACK)
        continue;
      wake_alert (self);
      if ((event->flags & US_EVENT_POSTS)
          && (target = g_ptr_array_index (self->actors, event->target)) != NULL
          && us_world_get_sending (self->world, self->n_events_seen) == self->n_events_seen)
        us_ids_append (&target->early, self->n_events_seen);
    }
  for (; self->n_signals_seen < us_world_get_n_signals (self->world); self->n_signals_seen++)
    {
      const UsSignal *signal = us_world_get_signal (self->world, self->n_signals_seen);
      UsRecordedProcess *target = g_ptr_array_index (self->actors, signal->to);

      if (target == NULL || signal->delivered != US_NO_EVENT)
        continue;
      us_ids_append (&target->signals, self->n_signals_seen);
      wake (self, target);
    }
}

static void
wake_owner (UsReplay *self, guint32 note)
{
  wake (self, us_note_get_actor (self->recording, us_recording_note (self->recording, note)));
}

static void
pass_turn (UsReplay *self)
{
  const UsIds *ordered = &self->recording->ordered;

  while (self->turn < ordered->length
         && (us_recording_note (self->recording, ordered->items[self->turn])->flags & US_NOTE_DONE))
    self->turn++;
  if (self->turn < ordered->length)
    wake_owner (self, ordered->items[self->turn]);
}

static void
complete (UsReplay *self, UsRecordedProcess *actor, UsNote *note)
{
  note->flags |= US_NOTE_DONE;
  actor->head = note->next;
  wake (self, actor);
  if (note->peer != US_NO_NOTE && note->peer < self->cursor)
    wake_owner (self, note->peer);
  if (note->flags & US_NOTE_ORDERED)
    pass_turn (self);
  if (note->flags & US_NOTE_HOLDS)
    {
      UsRecordedProcess *held = us_recording_find_actor (self->recording, note->other);

      if (--held->n_holds == 0)
        wake (self, held);
    }
}

/* A process that is woken while it is being moved is looked at again afterwards anyway. */
static void
move (UsReplay *self, UsRecordedProcess *actor)
{
  UsNote *note = us_recording_note (self->recording, actor->head);
  UsReplayState state = US_REPLAY_TURN;

  actor->state = US_REPLAY_QUEUED;
  if (!(note->flags & US_NOTE_ORDERED) || self->insists
      || self->recording->ordered.items[self->turn] == actor->head)
    state = us_replay_step (self, actor, note);
  us_replay_absorb (self);

  actor->state = state;
  if (state == US_REPLAY_DONE)
    complete (self, actor, note);
  else if (state == US_REPLAY_DELIVERY || state == US_REPLAY_DEATH || state == US_REPLAY_RESULT)
    g_ptr_array_add (self->alert, actor);
}

static UsRecordedProcess *
pop_queued (UsReplay *self)
{
  GTreeNode *first = g_tree_node_first (self->queue);
  UsRecordedProcess *actor = g_tree_node_value (first);

  g_tree_remove (self->queue, g_tree_node_key (first));
  return actor;
}

/* Goes on until every process has finished its notes, or waits. */
static void
follow_trace (UsReplay *self, guint *stamp)
{
  const UsRecording *recording = self->recording;

  while (self->error == NULL)
    {
      UsRecordedProcess *actor;

      if (g_tree_nnodes (self->queue) > 0)
        {
          move (self, pop_queued (self));
          continue;
        }
      if (self->cursor == recording->notes->len)
        return;
      while (*stamp < recording->stamps->len
             && g_array_index (recording->stamps, UsTimeMark, *stamp).note <= self->cursor)
        us_world_pass_time (self->world,
                            g_array_index (recording->stamps, UsTimeMark, (*stamp)++).time);

      actor = us_note_get_actor (recording, us_recording_note (recording, self->cursor++));
      if (actor->head == self->cursor - 1 && actor->state == US_REPLAY_READY
          && actor->process != NULL)
        move (self, actor);
    }
}

/* Returns: (nullable): of the processes that wait at a note before @end, the one with the weakest
 * reason. @earliest: the first note at which any waits */
static UsRecordedProcess *
find_weakest (UsReplay *self, guint32 end, guint32 *earliest)
{
  UsRecordedProcess *chosen = NULL;

  *earliest = US_NO_NOTE;
  for (guint i = 0; i < self->actors->len; i++)
    {
      UsRecordedProcess *actor = g_ptr_array_index (self->actors, i);

      if (actor == NULL || actor->head >= end)
        continue;
      *earliest = MIN (*earliest, actor->head);
      if (chosen == NULL || actor->state < chosen->state
          || (actor->state == chosen->state && actor->head < chosen->head))
        chosen = actor;
    }
  return chosen;
}

/* The cause of a signal is noted before its effect, or at the latest in the next batch. So if the
 * first to wait needs a signal, those much later cannot give it, and may only be waiting for it.
 * Returns: (nullable): the process to give up waiting. */
static UsRecordedProcess *
choose_waiting (UsReplay *self)
{
  const GArray *stamps = self->recording->stamps;
  guint32 earliest;
  UsRecordedProcess *weakest = find_weakest (self, US_NO_NOTE, &earliest);
  UsRecordedProcess *near;

  while (self->stuck_stamp < stamps->len
         && g_array_index (stamps, UsTimeMark, self->stuck_stamp).note <= earliest)
    self->stuck_stamp++;
  if (self->stuck_stamp + 1 >= stamps->len)
    return weakest;
  near = find_weakest (self, g_array_index (stamps, UsTimeMark, self->stuck_stamp + 1).note,
                       &earliest);
  return near->state == US_REPLAY_KILL || near->state == US_REPLAY_SIGNAL ? near : weakest;
}

/* Takes each process to where it was waiting when the run ended. */
static void
come_to_rest (UsReplay *self)
{
  UsEnding ending = self->recording->ending;
  gboolean rested = ending == US_ENDING_QUIET || ending == US_ENDING_BLOCKED;

  for (guint i = 0; i < self->actors->len && self->error == NULL; i++)
    {
      UsRecordedProcess *actor = g_ptr_array_index (self->actors, i);

      if (actor == NULL || actor->head != US_NO_NOTE)
        continue;
      us_follower_advance (&self->follower, actor->process, rested ? G_MAXUINT64 : STEPS_AFTER_END,
                           &self->error);
      if (!us_replay_is_interrupted (self))
        g_clear_error (&self->error);
      while (rested && us_replay_deliver_harmless (self, actor))
        continue;
    }
}

static void
follow_notes (UsReplay *self)
{
  guint stamp = 0;
  UsRecordedProcess *waiting;

  add_new_actors (self);
  follow_trace (self, &stamp);

  /* What the waiting processes need may be in the notes that were not kept. */
  if (self->recording->is_partial && self->error == NULL)
    g_set_error_literal (&self->error, US_ERROR, US_ERROR_MEMORY, "");
  while (self->error == NULL && (waiting = choose_waiting (self)) != NULL
         && waiting->state != US_REPLAY_HALT)
    {
      self->insists = TRUE;
      move (self, waiting);
      self->insists = FALSE;
      follow_trace (self, &stamp);
    }
  if (self->error == NULL)
    come_to_rest (self);

  self->insists = TRUE;
  if (self->error == NULL && (waiting = choose_waiting (self)) != NULL)
    move (self, waiting);
}

static void
check_order (UsReplay *self)
{
  guint32 number;
  g_autofree char *place = us_follower_keep_possible (&self->follower, &number);
  g_autofree char *who = place != NULL ? us_follower_name (&self->follower, number) : NULL;

  if (place != NULL && self->error == NULL)
    g_set_error (&self->error, US_ERROR, US_ERROR_MISMATCH,
                 _ ("On the BEAM %s passes over a message at %s, but in Unsend it "
                    "would have to take it."),
                 who, place);
}

static int
compare_indices (gconstpointer a, gconstpointer b)
{
  return (a > b) - (a < b);
}

static void
explain_failure (UsReplay *self)
{
  const char *broken = self->recording->broken;

  if (us_replay_is_interrupted (self))
    return;
  self->error->code = US_ERROR_MISMATCH;
  g_prefix_error_literal (&self->error, _ ("The replay stops short of the recording. "));
  if (broken != NULL)
    {
      g_autofree char *message = g_steal_pointer (&self->error->message);

      self->error->message =
          g_strdup_printf (_ ("%s A module did not compile for erl: %s"), message, broken);
    }
}

gboolean
us_recording_replay (UsRecording *self, UsWorld *world, UsRanks *ranks, const UsProgress *progress,
                     GError **error)
{
  g_autoptr (GTree) queue = g_tree_new (compare_indices);
  g_autoptr (GPtrArray) alert = g_ptr_array_new ();
  g_autoptr (GPtrArray) actors = g_ptr_array_new ();
  UsReplay replay = { { world, progress },
                      world,
                      us_world_get_history (world),
                      self,
                      us_term_mapping_new (ranks),
                      .queue = queue,
                      alert,
                      actors };

  g_assert (us_world_get_entry (world) != NULL);
  us_term_mapping_bind (replay.mapping, self->terminal,
                        us_world_get_entry (world)->group_leader.value);
  us_world_set_intercepting (world, TRUE);
  follow_notes (&replay);
  us_world_set_intercepting (world, FALSE);
  check_order (&replay);
  us_term_mapping_free (replay.mapping);

  if (replay.error == NULL)
    return TRUE;
  explain_failure (&replay);
  g_propagate_error (error, replay.error);
  return FALSE;
}
