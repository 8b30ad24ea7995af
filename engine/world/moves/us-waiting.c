#include "us-waiting.h"
#include "us-machines.h"
#include "us-mailbox.h"
#include "us-signals.h"

/* Fewer messages than this are quicker to try than to rule out. */
#define MANY_MESSAGES 16

typedef gboolean (*UsMatchFunc) (UsMachine *machine, UsTerm message);

UsEventId
us_world_find_oldest_match (UsWorld *self, const UsProcess *process, UsMachine *machine)
{
  const UsIds *events = &process->track.events;
  guint64 step;
  UsTerm reference = us_machine_find_awaited_reference (machine, &step);
  guint32 position;

  if (reference == US_NONE || self->outside.depth > 0)
    return 0;
  position = step > 0 ? us_world_count_events_before (self, process, step)
                      : us_reference_get_position (reference);
  if (position == 0 || position > events->length)
    return 0;
  return position < events->length ? events->items[position] : US_NO_EVENT;
}

/* Returns: how many of the first messages cannot match. */
static guint32
count_too_old (UsWorld *self, UsProcess *process)
{
  const UsMailbox *mailbox = &process->mailbox;
  UsIds waiting = { mailbox->queue.items + mailbox->head, mailbox->queue.length - mailbox->head };

  if (g_hash_table_size (self->arrivals.keys) > 0)
    return 0;
  return us_ids_count_below (&waiting,
                             us_world_find_oldest_match (self, process, process->machine));
}

/* Messages that a receive rejects are not tried again while the process stays at it. */
static inline void
skip_seen (UsWorld *self, UsProcess *process)
{
  UsMailbox *mailbox = &process->mailbox;

  if (G_UNLIKELY (mailbox->untidy))
    us_mailbox_tidy (self, mailbox);
  if (mailbox->seen_step != process->track.step)
    mailbox->n_seen =
        mailbox->queue.length - mailbox->head >= MANY_MESSAGES ? count_too_old (self, process) : 0;
  mailbox->seen_step = process->track.step;
}

/* Returns: the offset from the head of the first message that has arrived and that @match accepts.
 */
static inline guint32
scan (UsWorld *self, UsProcess *process, UsMatchFunc match)
{
  UsMailbox *mailbox = &process->mailbox;

  skip_seen (self, process);
  for (guint32 offset = mailbox->n_seen; mailbox->head + offset < mailbox->queue.length; offset++)
    {
      UsEventId posting = mailbox->queue.items[mailbox->head + offset];

      if (us_world_is_held (self, process, posting))
        continue;
      if (match (process->machine, us_world_event (self, posting)->value))
        return offset;
      mailbox->n_seen += offset == mailbox->n_seen;
    }
  return US_NO_INDEX;
}

UsEventId
us_world_find_match (UsWorld *self, UsProcess *process)
{
  guint32 offset;

  us_world_get_stop (self, process);
  offset = scan (self, process, us_machine_matches);
  return offset != US_NO_INDEX ? process->mailbox.queue.items[process->mailbox.head + offset]
                               : US_NO_EVENT;
}

/* Returns: (nullable): NULL for a timer. @sent gets the event by which that process sent it. */
static inline UsProcess *
get_sender (UsWorld *self, UsEventId posting, UsEventId *sent)
{
  guint32 track = us_world_event (self, posting)->track;
  guint32 signal =
      track == US_NO_TRACK ? us_world_find_delivered_signal (self, posting) : US_NO_SIGNAL;

  *sent = posting;
  if (signal != US_NO_SIGNAL)
    {
      *sent = us_world_signal (self, signal)->sent;
      track = us_signal_get_sender (us_world_signal (self, signal));
    }
  return track != US_NO_TRACK ? us_world_track (self, track) : NULL;
}

/* Returns: how many of the first @postings do not match. */
static guint32
select_matches (UsWorld *self, UsMachine *machine, const UsEventId *postings, guint32 length,
                UsIds *found)
{
  guint32 n_unmatched = length;
  UsEventId sent;

  found->length = 0;
  for (guint32 i = 0; i < length; i++)
    {
      UsProcess *sender = get_sender (self, postings[i], &sent);
      UsEventId *rival =
          sender != NULL && sender->mark > 0 ? &found->items[sender->mark - 1] : NULL;
      UsEventId rival_sent = US_NO_EVENT;

      /* A signal's message is posted after the plain ones that it held back. */
      if (rival != NULL)
        get_sender (self, *rival, &rival_sent);
      if (rival_sent <= sent
          || (machine != NULL
              && !us_machine_matches (machine, us_world_event (self, postings[i])->value)))
        continue;
      n_unmatched = MIN (n_unmatched, i);
      if (rival != NULL)
        *rival = postings[i];
      else
        us_ids_append (found, postings[i]);
      if (rival == NULL && sender != NULL)
        sender->mark = found->length;
    }
  for (guint32 i = 0; i < found->length; i++)
    {
      UsProcess *sender = get_sender (self, found->items[i], &sent);

      if (sender != NULL)
        sender->mark = 0;
    }
  return n_unmatched;
}

const UsIds *
us_world_list_matches (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  UsMailbox *mailbox = &process->mailbox;
  const UsEventId *waiting;
  guint32 length;

  if (stop->status != US_MACHINE_RECEIVE)
    {
      waiting = us_world_list_mailbox (self, process, &length);
      select_matches (self, NULL, waiting, length, &mailbox->matches);
      return &mailbox->matches;
    }
  skip_seen (self, process);
  length = mailbox->queue.length - mailbox->head - mailbox->n_seen;
  mailbox->matches.length = 0;
  if (length > 0)
    mailbox->n_seen += select_matches (self, process->machine,
                                       &mailbox->queue.items[mailbox->queue.length - length],
                                       length, &mailbox->matches);
  return &mailbox->matches;
}

guint32
us_world_take_match (UsWorld *self, UsProcess *process)
{
  return scan (self, process, us_machine_take);
}
