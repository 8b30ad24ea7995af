#include "us-constraints.h"
#include "us-rebuild.h"

/* One sender's messages to one receiver. They arrive in order, so only the first that matches a
 * receive can be a rival there. */
typedef struct
{
  UsIds postings; /* in the order of sending; US_NO_EVENT once taken */
  guint32 head;
  guint32 sender;
  guint32 start;   /* it is no rival at the receiver's events before this position */
  UsEventId rival; /* at the latest receive; its constraint is not listed yet */
} UsStream;

typedef struct
{
  UsWorld *world;
  GArray *constraints;
  UsProcess *process;
  guint32 n_events; /* of its own, that count */
  guint32 lookahead;
  UsEventId horizon; /* later postings are no rivals at the receive under way */
  GArray *streams;
  GArray *later_streams; /* not started yet; the next to start is last */
  UsConstraint latest;   /* what the latest receive says of its rivals */
} UsReceiver;

static void
clear_stream (gpointer stream)
{
  us_ids_clear (&((UsStream *)stream)->postings);
}

static UsEventId
get_sent (UsWorld *world, UsEventId posting)
{
  guint32 signal = us_world_find_delivered_signal (world, posting);

  return signal != US_NO_SIGNAL ? us_world_get_signal (world, signal)->sent : posting;
}

static guint32
get_sender (UsWorld *world, UsEventId posting)
{
  const UsProcess *sender = us_world_get_sender (world, posting);

  return sender != NULL ? sender->index : US_NO_TRACK;
}

static int
compare_postings (gconstpointer a, gconstpointer b, gpointer world)
{
  UsEventId ids[] = { *(const UsEventId *)a, *(const UsEventId *)b };
  guint64 keys[2];

  for (int i = 0; i < 2; i++)
    keys[i] = (guint64)get_sender (world, ids[i]) << 32 | get_sent (world, ids[i]);
  return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static void
note_previous_event (UsEventId other, UsCause cause, const UsCell *cell, gpointer found)
{
  *(UsEventId *)found = MIN (*(UsEventId *)found, other);
}

/* Without this, a process that starts and awaits one worker or timer after another would try each
 * of their messages at each of its receives. */
static guint32
find_start (UsReceiver *self, UsEventId posting)
{
  const UsProcess *sender = us_world_get_sender (self->world, posting);
  UsEventId origin = sender != NULL ? sender->track.spawn : US_NO_EVENT;
  const UsEvent *event;

  if (sender == NULL)
    us_history_foreach_cause (self->world->history, posting, note_previous_event, &origin);
  event = origin != US_NO_EVENT ? us_world_event (self->world, origin) : NULL;
  return event != NULL && event->track == self->process->index ? event->position + 1 : 0;
}

/* Returns: the position of the receiver's first event that @posting is not guessed to follow. */
static guint32
guess_start (UsReceiver *self, UsEventId posting)
{
  const UsEventId *events = self->process->track.events.items;
  guint32 low = 0, high = self->n_events;
  UsConstraint guess = { posting, .blame = US_GUESS };

  while (low < high)
    if (events[low + (high - low) / 2] < posting)
      low += (high - low) / 2 + 1;
    else
      high = low + (high - low) / 2;
  if (low <= self->lookahead)
    return 0;
  guess.earlier = events[low - self->lookahead - 1];
  g_array_append_val (self->constraints, guess);
  return low - self->lookahead;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  guint32 left = ((const UsStream *)a)->start;
  guint32 right = ((const UsStream *)b)->start;

  return (left < right) - (left > right);
}

/* Each timer is a sender of its own. */
static void
make_streams (UsReceiver *self, UsIds *postings)
{
  GArray *streams = self->later_streams;
  guint32 last_sender = US_NO_TRACK;
  guint32 caused_at = 0;

  g_qsort_with_data (postings->items, (int)postings->length, sizeof (UsEventId), compare_postings,
                     self->world);
  for (guint32 i = 0; i < postings->length; i++)
    {
      UsEventId posting = postings->items[i];
      guint32 sender = get_sender (self->world, posting);
      guint32 start = guess_start (self, posting);
      UsStream *stream;

      if (sender != US_NO_TRACK && sender == last_sender)
        {
          UsConstraint in_order = { posting, postings->items[i - 1], TRUE, US_NO_EVENT };

          g_array_append_val (self->constraints, in_order);
        }
      else
        {
          UsStream added = { .sender = sender, .start = G_MAXUINT32, .rival = US_NO_EVENT };

          g_array_append_val (streams, added);
          caused_at = find_start (self, posting);
        }
      stream = &g_array_index (streams, UsStream, streams->len - 1);
      stream->start = MIN (stream->start, MAX (start, caused_at));
      us_ids_append (&stream->postings, posting);
      last_sender = sender;
    }
  g_array_sort (streams, compare_starts);
}

static void
start_streams (UsReceiver *self, guint32 position)
{
  GArray *later = self->later_streams;

  self->horizon = self->n_events - position > self->lookahead
                      ? self->process->track.events.items[position + self->lookahead]
                      : US_NO_EVENT;
  while (later->len > 0 && g_array_index (later, UsStream, later->len - 1).start <= position)
    {
      UsStream *stream = &g_array_index (later, UsStream, later->len - 1);

      g_array_append_val (self->streams, *stream);
      stream->postings = (UsIds){ 0 };
      g_array_set_size (later, later->len - 1);
    }
}

static void
list_rival (UsReceiver *self, UsEventId rival)
{
  UsConstraint constraint = self->latest;

  constraint.posting = rival;
  if (rival != US_NO_EVENT && constraint.earlier != US_NO_EVENT)
    g_array_append_val (self->constraints, constraint);
}

/* Returns: the place of its first untaken message that matches, or NULL. */
static UsEventId *
find_first_match (UsWorld *world, UsStream *stream, UsMachine *machine, UsEventId taken,
                  UsEventId horizon)
{
  UsEventId *postings = stream->postings.items;

  while (stream->head < stream->postings.length && postings[stream->head] == US_NO_EVENT)
    stream->head++;
  for (guint32 i = stream->head; i < stream->postings.length; i++)
    {
      if (postings[i] == US_NO_EVENT)
        continue;
      if (postings[i] > horizon)
        break;
      if (postings[i] == taken
          || us_machine_matches (machine, us_world_event (world, postings[i])->value))
        return &postings[i];
    }
  return NULL;
}

static gboolean
was_rival (const UsReceiver *self, UsEventId posting)
{
  for (guint i = 0; posting != US_NO_EVENT && i < self->streams->len; i++)
    if (g_array_index (self->streams, UsStream, i).rival == posting)
      return TRUE;
  return FALSE;
}

/* A message that loses to one winner and then to the next, which itself lost to the first, needs
 * only the last constraint. That keeps their number near that of the receives.
 * Returns: FALSE if an earlier message of @taken's sender matches. */
static gboolean
add_receive (UsReceiver *self, UsMachine *machine, UsEventId taken, UsConstraint outcome)
{
  gboolean is_chained = was_rival (self, taken);
  gboolean is_first_match = taken == US_NO_EVENT;
  guint32 sender = taken != US_NO_EVENT ? get_sender (self->world, taken) : US_NO_TRACK;

  for (guint i = self->streams->len; i-- > 0;)
    {
      UsStream *stream = &g_array_index (self->streams, UsStream, i);
      UsEventId *match = find_first_match (self->world, stream, machine, taken,
                                           stream->sender == sender ? US_NO_EVENT : self->horizon);
      UsEventId rival = match != NULL && *match != taken ? *match : US_NO_EVENT;

      if (!is_chained || rival != stream->rival)
        list_rival (self, stream->rival);
      stream->rival = rival;
      if (match != NULL && *match == taken)
        {
          *match = US_NO_EVENT;
          is_first_match = TRUE;
        }
      if (stream->head == stream->postings.length)
        g_array_remove_index_fast (self->streams, i);
    }
  self->latest = outcome;
  return is_first_match;
}

static UsEventId
add_events (UsReceiver *self, UsProcess *process)
{
  g_auto (UsCursor) cursor = { 0 };

  for (guint32 i = 0; i < self->n_events; i++)
    {
      UsEventId id = process->track.events.items[i];
      const UsEvent *event = us_world_event (self->world, id);
      gboolean takes = event->kind == US_KIND_RECEIVE;

      start_streams (self, i);
      if ((!takes && event->kind != US_KIND_TIMEOUT) || self->streams->len == 0)
        continue;
      if (cursor.machine == NULL)
        us_cursor_init (&cursor, self->world, process, event->step);
      us_cursor_advance (&cursor, event->step);
      if (!add_receive (self, cursor.machine, event->peer,
                        (UsConstraint){ 0, takes ? event->peer : id, takes, id }))
        return id;
    }
  return US_NO_EVENT;
}

/* A proposed timeout can come straight after the process's last event. */
static gboolean
add_proposal (UsReceiver *self, const UsProposal *proposal)
{
  UsProcess *process = proposal->process;
  gboolean takes = proposal->posting != US_NO_EVENT;
  UsEventId earlier =
      takes ? proposal->posting : us_process_get_event_before (process, process->track.n_done);

  start_streams (self, process->track.n_done);
  return add_receive (self, us_world_get_machine (self->world, process), proposal->posting,
                      (UsConstraint){ 0, earlier, takes, US_PROPOSAL });
}

static UsEventId
list_for_receiver (UsWorld *world, UsProcess *process, UsIds *postings, const UsProposal *proposal,
                   guint32 lookahead, GArray *constraints)
{
  g_autoptr (GArray) streams = g_array_new (FALSE, TRUE, sizeof (UsStream));
  g_autoptr (GArray) later_streams = g_array_new (FALSE, TRUE, sizeof (UsStream));
  guint32 n_events = proposal != NULL ? process->track.n_done : process->track.events.length;
  UsReceiver self = { world,     constraints,        process,      n_events,
                      lookahead, .streams = streams, later_streams };
  UsEventId misfit;

  g_array_set_clear_func (streams, clear_stream);
  g_array_set_clear_func (later_streams, clear_stream);
  make_streams (&self, postings);
  misfit = add_events (&self, process);
  if (misfit == US_NO_EVENT && proposal != NULL && proposal->process == process
      && !add_proposal (&self, proposal))
    misfit = US_PROPOSAL;
  for (guint i = 0; i < streams->len; i++)
    list_rival (&self, g_array_index (streams, UsStream, i).rival);
  return misfit;
}

UsEventId
us_world_list_constraints (UsWorld *self, const UsProposal *proposal, guint32 lookahead,
                           GArray *constraints)
{
  guint32 n_processes = us_world_get_n_processes (self);
  g_autofree UsIds *postings = g_new0 (UsIds, n_processes);
  UsEventId misfit = US_NO_EVENT;

  for (UsEventId id = 0; id < self->history->n_events; id++)
    {
      const UsEvent *event = us_world_event (self, id);

      if ((event->flags & US_EVENT_POSTS) && us_event_is_considered (event, proposal))
        us_ids_append (&postings[event->target], id);
    }
  for (guint32 i = 0; i < n_processes; i++)
    {
      if (misfit == US_NO_EVENT && postings[i].length > 0)
        misfit = list_for_receiver (self, us_world_track (self, i), &postings[i], proposal,
                                    lookahead, constraints);
      us_ids_clear (&postings[i]);
    }
  return misfit;
}
