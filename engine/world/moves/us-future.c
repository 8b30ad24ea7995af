#include "us-future.h"
#include "us-checkpoints.h"
#include "us-first-uses.h"
#include "us-mailbox.h"
#include "us-move.h"
#include "us-run-queue.h"
#include "us-signals.h"

static void
set_trackless_done (UsWorld *self, guint32 position, gboolean done)
{
  guint32 *word = &self->cut.trackless_done.items[position / 32];

  *word = done ? *word | 1U << position % 32 : *word & ~(1U << position % 32);
}

static void
add_trackless (UsWorld *self, UsEventId id)
{
  guint32 position = self->cut.trackless.length;

  us_world_event (self, id)->position = position;
  us_ids_append (&self->cut.trackless, id);
  if (position / 32 == self->cut.trackless_done.length)
    us_ids_append (&self->cut.trackless_done, 0);
  set_trackless_done (self, position, TRUE);
}

UsEventId
us_world_add_event (UsWorld *self, UsProcess *process, UsEventKind kind, UsEventFlags flags,
                    guint32 site)
{
  gboolean has_uses;
  UsEventId id;
  UsEvent *event;

  if (process != NULL && G_UNLIKELY (us_process_has_future (process)))
    us_world_drop_future (self, process);
  has_uses = process != NULL && !(flags & US_EVENT_STEPLESS) && us_process_has_first_uses (process);
  if (G_UNLIKELY (has_uses))
    us_world_prepare_first_uses (self, process);
  id = us_history_add (self->history, process != NULL ? process->index : US_NO_TRACK, kind, flags);
  if (G_UNLIKELY (has_uses))
    us_world_note_first_uses (self, process, id);
  event = us_world_event (self, id);
  event->site = site;
  us_clock_stamp (&self->clock, id);
  if (kind == US_KIND_REGISTER)
    self->registrations_end = id + 1;
  if (process == NULL)
    add_trackless (self, id);
  return id;
}

void
us_world_undo (UsWorld *self, UsEventId id)
{
  const UsEvent *event = us_world_event (self, id);

  us_history_undo (self->history, id);
  us_clock_find_epoch (&self->clock, id)->n_done--;
  self->cut.first_future = MIN (self->cut.first_future, id);
  if (event->track == US_NO_TRACK)
    set_trackless_done (self, event->position, FALSE);
  if (event->flags & US_EVENT_POSTS)
    us_mailbox_add_upcoming (self, &us_world_track (self, event->target)->mailbox, id);
  if (event->flags & US_EVENT_TAKES)
    us_mailbox_add_waiting (self, &us_world_track (self, event->track)->mailbox, event->peer);
  if (event->flags & US_EVENT_SIGNALS)
    us_world_move_signals (self, id, FALSE);
}

void
us_world_redo (UsWorld *self, UsEventId id)
{
  const UsEvent *event = us_world_event (self, id);

  us_history_redo (self->history, id);
  us_clock_find_epoch (&self->clock, id)->n_done++;
  if (event->track == US_NO_TRACK)
    set_trackless_done (self, event->position, TRUE);
  if (event->flags & US_EVENT_POSTS)
    us_mailbox_add_waiting (self, &us_world_track (self, event->target)->mailbox, id);
  if (event->flags & US_EVENT_TAKES)
    us_world_track (self, event->track)->mailbox.untidy = TRUE;
  if (event->flags & US_EVENT_SIGNALS)
    us_world_move_signals (self, id, TRUE);
  if (self->cut.redone != NULL)
    us_ids_append (self->cut.redone, id);
}

void
us_world_note_move (UsWorld *self)
{
  self->cut.n_moves++;
  self->clock.stale = TRUE;
  self->effects.wants_input = FALSE;
  us_scheduler_invalidate (self);
}

UsEventId
us_world_find_first_future (UsWorld *self)
{
  if (us_history_count_future (self->history) == 0)
    return US_NO_EVENT;
  while (us_world_event (self, self->cut.first_future)->flags & (US_EVENT_DONE | US_EVENT_DROPPED))
    self->cut.first_future++;
  return self->cut.first_future;
}

/* Lets go of the states that lie beyond what its track still knows. */
static void
forget_lost_states (UsWorld *self, UsProcess *process)
{
  if (process->machine != NULL
      && (process->dropped || process->machine_done > process->track.events.length
          || us_machine_get_steps (process->machine) > process->track.last_step))
    g_clear_pointer (&process->machine, us_machine_free);
  us_checkpoints_trim (&self->checkpoints, process);
}

static void
drop_process (UsWorld *self, UsProcess *process, gboolean reuse)
{
  process->dropped = TRUE;
  process->track.spawn = US_NO_EVENT;
  process->track.last_step = 0;
  us_numbers_remove (&self->process_numbers, process->number, reuse);
  forget_lost_states (self, process);
}

static gboolean
has_numbered_message (UsWorld *self, UsEventId id)
{
  const UsEvent *event = us_world_event (self, id);

  return !(event->flags & (US_EVENT_DETAILED | US_EVENT_SPAWNS | US_EVENT_TAKES))
         && us_world_find_message (self, event->number) == id;
}

static void
drop_event (UsWorld *self, UsEventId id, gboolean reuse)
{
  const UsEvent *event = us_world_event (self, id);
  guint32 track = event->track;

  if (event->flags & US_EVENT_SIGNALS)
    us_world_drop_signals (self, id);
  if (event->flags & US_EVENT_SPAWNS)
    drop_process (self, us_world_track (self, event->target), reuse);
  if (event->flags & US_EVENT_REORDERED)
    g_hash_table_remove (self->arrivals.keys, GUINT_TO_POINTER (id));
  if (g_hash_table_size (self->variants) > 0)
    g_hash_table_remove (self->variants, GUINT_TO_POINTER (id));
  if (g_hash_table_size (self->recorded.annotations) > 0)
    g_hash_table_remove (self->recorded.annotations, GUINT_TO_POINTER (id));
  if (has_numbered_message (self, id))
    us_numbers_remove (&self->message_numbers, event->number, reuse);
  us_history_drop (self->history, id);
  if (track != US_NO_TRACK)
    forget_lost_states (self, us_world_track (self, track));
}

void
us_world_drop (UsWorld *self, UsIds *ids)
{
  if (ids->length == 0)
    return;
  us_history_close_to_drop (self->history, ids);
  for (guint32 i = ids->length; i-- > 0;)
    drop_event (self, ids->items[i], FALSE);
}

void
us_world_drop_future (UsWorld *self, UsProcess *process)
{
  g_auto (UsIds) ids = { 0 };

  if (us_process_get_next_event (process) != US_NO_EVENT)
    us_ids_append (&ids, us_process_get_next_event (process));
  us_world_drop (self, &ids);
  us_world_forget_steps (self, process, process->track.step);
}

void
us_world_forget_steps (UsWorld *self, UsProcess *process, guint64 last_step)
{
  process->track.last_step = last_step;
  forget_lost_states (self, process);
}

static void
truncate_registrations (UsWorld *self, guint32 n_events)
{
  GArray *all = self->shared.registrations;

  while (all->len > 0 && g_array_index (all, UsRegistration, all->len - 1).added >= n_events)
    g_array_set_size (all, all->len - 1);
  for (guint i = 0; i < all->len; i++)
    if (g_array_index (all, UsRegistration, i).removal >= n_events)
      g_array_index (all, UsRegistration, i).removal = US_NO_EVENT;
}

/* Their ids are about to mean other events, so no mailbox may go on listing them. */
static void
purge_mailboxes (UsWorld *self, const UsIds *owners)
{
  for (guint32 i = 0; i < owners->length; i++)
    {
      UsMailbox *mailbox = &us_world_track (self, owners->items[i])->mailbox;

      if (mailbox->untidy)
        us_mailbox_list_upcoming (self, mailbox);
      us_mailbox_tidy (self, mailbox);
    }
}

void
us_world_forget_events (UsWorld *self, guint32 n_events)
{
  UsHistory *history = self->history;
  g_auto (UsIds) owners = { 0 };
  gboolean some_dropped = FALSE;

  for (UsEventId id = history->n_events; id-- > n_events;)
    {
      const UsEvent *event = us_world_event (self, id);

      if (us_event_is_dropped (event))
        some_dropped = TRUE;
      else if (us_event_is_done (event))
        us_world_undo (self, id);
      if (event->flags & US_EVENT_POSTS)
        {
          us_world_track (self, event->target)->mailbox.untidy = TRUE;
          us_ids_append (&owners, event->target);
        }
    }
  for (UsEventId id = history->n_events; id-- > n_events;)
    if (!us_event_is_dropped (us_world_event (self, id)))
      drop_event (self, id, TRUE);

  /* An event that was dropped before no longer says whose mailbox it was for. */
  for (guint32 i = 0; some_dropped && i < history->tracks->len; i++)
    {
      us_world_track (self, i)->mailbox.untidy = TRUE;
      us_ids_append (&owners, i);
    }
  purge_mailboxes (self, &owners);

  us_world_truncate_signals (self, n_events);
  truncate_registrations (self, n_events);
  self->cut.trackless.length = us_ids_count_below (&self->cut.trackless, n_events);
  self->effects.outputs.length = us_ids_count_below (&self->effects.outputs, n_events);
  self->cut.first_future = MIN (self->cut.first_future, n_events);
  self->effects.unique_seen = MIN (self->effects.unique_seen, n_events);
  us_clock_truncate (&self->clock, n_events);
  us_history_truncate (history, n_events);
}

void
us_world_truncate (UsWorld *self, guint32 n_events)
{
  GPtrArray *tracks = self->history->tracks;

  us_world_note_move (self);
  us_world_forget_events (self, n_events);
  while (us_world_track (self, tracks->len - 1)->dropped)
    us_process_free (g_ptr_array_steal_index (tracks, tracks->len - 1));
}
