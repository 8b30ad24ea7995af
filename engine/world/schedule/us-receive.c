#include "us-receive.h"
#include "us-commit.h"
#include "us-effects.h"
#include "us-future.h"
#include "us-machines.h"
#include "us-mailbox-count.h"
#include "us-mailbox.h"
#include "us-scheduler.h"
#include "us-signals.h"
#include "us-waiting.h"

/* A future message that matches, and would arrive before @key, must now arrive later. */
static void
note_passed_future (UsWorld *self, UsProcess *process, guint64 key)
{
  const UsIds *upcoming = us_mailbox_list_upcoming (self, &process->mailbox);

  for (guint32 i = 0; i < upcoming->length && !self->arrivals.is_stale; i++)
    self->arrivals.is_stale =
        us_world_get_arrival (self, upcoming->items[i]) < key
        && us_machine_matches (process->machine, us_world_event (self, upcoming->items[i])->value);
}

/* A message is taken only after the signals that its sender sent before it. */
static void
follow_earlier_signal (UsWorld *self, UsProcess *process, UsEventId id, UsEventId posting)
{
  guint32 signal = us_world_find_signal_ahead (self, process, posting);
  UsEventId delivery;
  const UsEvent *event;

  if (signal == US_NO_SIGNAL)
    return;
  delivery = us_world_signal (self, signal)->delivered;
  event = us_world_event (self, delivery);
  if (!(event->flags & US_EVENT_POSTS) || !us_world_is_done (self, event->peer))
    us_history_add_edge (self->history, delivery, id);
}

/* For a machine that has just taken the message at @offset. */
static inline UsEventId
add_receive (UsWorld *self, UsProcess *process, guint32 offset, guint32 site)
{
  UsMailbox *mailbox = &process->mailbox;
  UsEventId posting = mailbox->queue.items[mailbox->head + offset];
  UsEventId id = us_world_add_event (self, process, US_KIND_RECEIVE, US_EVENT_TAKES, site);
  UsEvent *event = us_world_event (self, id);
  UsEvent *posted = us_world_event (self, posting);

  event->value = us_term_ref (posted->value);
  event->number = posted->number;
  event->target = process->index;
  event->peer = posting;
  posted->peer = id;
  process->machine_done++;
  us_mailbox_remove (self, mailbox, offset);
  if (G_UNLIKELY (us_mailbox_is_counted (mailbox)))
    us_world_note_mailbox_change (self, process, id);
  if (process->channels != NULL)
    follow_earlier_signal (self, process, id, posting);
  return id;
}

/* Returns: FALSE if the message does not match, or a signal ahead of it kills the process. */
static gboolean
clear_way (UsWorld *self, UsProcess *process, UsEventId posting)
{
  if (!us_machine_matches (process->machine, us_world_event (self, posting)->value))
    return FALSE;
  if (us_process_has_future (process))
    us_world_drop_future (self, process);
  if (us_world_is_held (self, process, posting))
    us_world_deliver (self, us_world_find_signal_ahead (self, process, posting), NULL);
  if (us_process_has_exited (process))
    return FALSE;
  us_world_prepare_mailbox_change (self, process);
  note_passed_future (self, process, us_world_get_arrival (self, posting));
  return TRUE;
}

/* From both ends: a receive mostly takes one of the oldest messages, or the reply that just came.
 */
static guint32
find_offset (UsWorld *self, UsProcess *process, UsEventId posting)
{
  guint32 length;
  const UsEventId *waiting = us_world_list_mailbox (self, process, &length);

  for (guint32 i = 0; i < length; i++)
    {
      if (waiting[i] == posting)
        return i;
      if (waiting[length - 1 - i] == posting)
        return length - 1 - i;
    }
  g_assert_not_reached ();
}

UsEventId
us_world_receive (UsWorld *self, UsProcess *process, UsEventId posting)
{
  guint32 site = us_world_get_stop (self, process)->site;
  gboolean is_clear = us_history_count_future (self->history) == 0
                      && !us_process_has_future (process)
                      && !us_world_is_held (self, process, posting);
  guint32 offset;

  if ((!is_clear && !clear_way (self, process, posting))
      || !us_machine_take (process->machine, us_world_event (self, posting)->value))
    return US_NO_EVENT;
  offset = find_offset (self, process, posting);
  us_scheduler_wake (self, process);
  return add_receive (self, process, offset, site);
}

UsEventId
us_world_time_out (UsWorld *self, UsProcess *process)
{
  const UsStop *stop = us_world_get_stop (self, process);
  UsTerm timeout = stop->timeout;
  UsEventId id;

  g_assert (stop->status == US_MACHINE_RECEIVE && us_is_small (timeout));
  if (us_process_has_future (process))
    us_world_drop_future (self, process);
  note_passed_future (self, process, G_MAXUINT64);
  us_clock_pass (&self->clock, us_world_get_deadline (self, process, timeout).time);
  id = us_world_add_event (self, process, US_KIND_TIMEOUT, 0, stop->site);
  us_world_event (self, id)->value = timeout;
  us_machine_time_out (process->machine);
  process->machine_done++;
  us_scheduler_wake (self, process);
  return id;
}

gboolean
us_world_take_earliest (UsWorld *self, UsProcess *process, guint32 site)
{
  guint32 offset = us_world_take_match (self, process);

  if (offset != US_NO_INDEX)
    add_receive (self, process, offset, site);
  return offset != US_NO_INDEX;
}
