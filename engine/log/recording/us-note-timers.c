/* The trace does not say which timer a message came from. This file matches them by deadline. */
#include "us-list.h"
#include "us-note-linker.h"

#define NS_PER_MS 1000000

typedef struct
{
  guint32 note;
  gint64 deadline;
} Timer;

static int
compare_deadlines (gconstpointer a, gconstpointer b, gpointer data)
{
  gint64 first = ((const Timer *)a)->deadline;
  gint64 second = ((const Timer *)b)->deadline;

  return (first > second) - (first < second);
}

void
us_note_linker_free_timers (gpointer queue)
{
  g_queue_free_full (queue, g_free);
}

/* Whom a name stood for is not noted, so all names are alike here. */
static void
add_timer (UsNoteLinker *self, guint32 index, gint64 now)
{
  const UsNote *note = us_recording_note (self->recording, index);
  g_auto (UsTerm) arguments = us_list_to_tuple (us_note_get (note, US_NOTED_ARGUMENTS));
  const UsTerm *items = us_tuple_items (arguments);
  UsTerm message = us_term_ref (items[2]);
  g_auto (UsTerm) key =
      US_TUPLE (us_is_pid (items[1]) ? items[1] : US_NIL,
                items[3] == US_TRUE ? US_TUPLE (US_ATOM ("timeout"),
                                                us_term_ref (us_note_get_result (note)), message)
                                    : message);
  Timer timer = { index, now / NS_PER_MS + us_small_value (items[0]) };

  g_queue_push_tail (us_notes_get_queue (self->timers, key), g_memdup2 (&timer, sizeof timer));
}

static void
sort_timers (gpointer key, gpointer queue, gpointer data)
{
  g_queue_sort (queue, compare_deadlines, NULL);
}

/* Lists the timers that were not cancelled in time. */
void
us_note_linker_list_timers (UsNoteLinker *self)
{
  const UsRecording *recording = self->recording;
  guint stamp = 0;

  for (guint32 i = 0; i < recording->notes->len; i++)
    {
      const UsNote *note = us_recording_note (recording, i);

      if (us_note_is_op (note, US_ATOM ("cancel_timer")) && us_note_get_result (note) != US_FALSE)
        us_notes_remember (self->cancelled,
                           us_term_ref (us_head (us_note_get (note, US_NOTED_ARGUMENTS))), i);
    }
  for (guint32 i = 0; i < recording->notes->len; i++)
    {
      const UsNote *note = us_recording_note (recording, i);

      while (stamp + 1 < recording->stamps->len
             && g_array_index (recording->stamps, UsTimeMark, stamp + 1).note <= i)
        stamp++;
      if (!us_note_is_op (note, US_ATOM ("start_timer"))
          || us_note_linker_recall (self, self->cancelled, us_note_get_result (note)) != NULL)
        continue;
      add_timer (self, i, g_array_index (recording->stamps, UsTimeMark, stamp).time);
      us_notes_remember (self->watches, us_term_ref (us_note_get_result (note)), i);
    }
  g_hash_table_foreach (self->timers, sort_timers, NULL);
}

/* One of the timers in a queue. */
typedef struct
{
  GQueue *queue;
  GList *link;
  gboolean is_late; /* it is noted after the message */
} Candidate;

/* Another process may note its timer only after that has fired. */
static Candidate
find_candidate (UsNoteLinker *self, guint32 index, UsTerm destination)
{
  const UsNote *note = us_recording_note (self->recording, index);
  g_auto (UsTerm) key = US_TUPLE (destination, us_term_ref (us_note_get (note, 1)));
  GQueue *queue = g_hash_table_lookup (self->timers, US_TERM_TO_POINTER (key));
  Candidate late = { queue, NULL, TRUE };

  for (GList *link = queue != NULL ? queue->head : NULL; link != NULL; link = link->next)
    {
      guint32 start = ((Timer *)link->data)->note;

      if (start < index)
        return (Candidate){ queue, link, FALSE };
      if (late.link == NULL && us_recording_note (self->recording, start)->actor != note->actor)
        late.link = link;
    }
  return late;
}

static gboolean
is_likelier (Candidate one, Candidate other)
{
  if (one.link == NULL || other.link == NULL)
    return one.link != NULL;
  return one.is_late != other.is_late
             ? other.is_late
             : compare_deadlines (one.link->data, other.link->data, NULL) <= 0;
}

void
us_note_linker_claim_timer (UsNoteLinker *self, guint32 index, UsTerm receiver)
{
  Candidate by_pid = find_candidate (self, index, receiver);
  Candidate by_name = find_candidate (self, index, US_NIL);
  Candidate chosen = is_likelier (by_pid, by_name) ? by_pid : by_name;
  g_autofree Timer *timer = chosen.link != NULL ? chosen.link->data : NULL;

  if (timer == NULL)
    return;
  g_queue_delete_link (chosen.queue, chosen.link);
  us_recording_note (self->recording, index)->peer = timer->note;
  us_recording_note (self->recording, timer->note)->peer = index;
}

/* On the BEAM a timer is gone a moment before its message arrives. Here the two are one event,
 * which may come before a call that finds the timer gone only if no receive could have missed it.
 */
static void
link_late_timer_call (UsNoteLinker *self, UsNote *note)
{
  const UsNote *timer =
      us_note_linker_recall (self, self->watches, us_head (us_note_get (note, US_NOTED_ARGUMENTS)));
  guint32 next = note->next;

  while (next != US_NO_NOTE && us_recording_note (self->recording, next)->kind != US_NOTE_TIMEOUT
         && us_recording_note (self->recording, next)->kind != US_NOTE_TAKE
         && us_recording_note (self->recording, next)->kind != US_NOTE_MESSAGE)
    next = us_recording_note (self->recording, next)->next;
  if (timer != NULL && timer->peer != US_NO_NOTE && timer->peer == next)
    note->flags |= US_NOTE_FOUND_FIRED;
}

void
us_note_linker_link_late_timer_calls (UsNoteLinker *self)
{
  for (guint32 i = 0; g_hash_table_size (self->timers) > 0 && i < self->recording->notes->len; i++)
    {
      UsNote *note = us_recording_note (self->recording, i);

      if ((us_note_is_op (note, US_ATOM ("cancel_timer"))
           || us_note_is_op (note, US_ATOM ("read_timer")))
          && us_note_get_result (note) == US_FALSE)
        link_late_timer_call (self, note);
    }
}
