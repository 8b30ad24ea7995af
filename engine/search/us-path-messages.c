/* Messages on a path: which could be taken where, and what taking one says of the others. */
#include "us-arrival.h"
#include "us-path-private.h"

/* The point that delivered the signal ahead of a message: US_NO_POINT if there is none yet. */
static guint32
find_gate_point (const UsPath *self, guint32 posting)
{
  guint32 gate = self->points[posting].gate;

  if (gate == US_NO_SIGNAL)
    return US_NO_POINT;
  return us_path_find_point (self, us_world_get_signal (self->world, gate)->delivered);
}

gboolean
us_path_is_held (const UsPath *self, guint32 posting)
{
  return self->points[posting].gate != US_NO_SIGNAL
         && find_gate_point (self, posting) == US_NO_POINT;
}

static void
add_rival (UsPath *self, guint32 wait, guint32 posting)
{
  guint32 place = self->rivals.length;

  us_path_append (self, &self->rivals, posting);
  us_ids_append (&self->rivals, self->points[wait].first_rival);
  us_path_change (self, &self->points[wait].first_rival, place);
}

#define FOREACH_RIVAL(place, self, wait)                                                           \
  for (guint32 place = (self)->points[wait].first_rival; (place) != US_NO_POINT;                   \
       (place) = (self)->rivals.items[(place) + 1])

/* What the rivals of a wait arrive after. A timeout can come straight after the point before it. */
static guint32
get_winning_vertex (const UsPath *self, guint32 wait, UsTransition transition)
{
  guint32 prior = self->points[wait].prior;

  if (transition.kind == US_TRANSITION_TAKE)
    return self->points[us_path_find_source (self, transition)].arrival;
  return transition.kind == US_TRANSITION_TIME_OUT && prior != US_NO_POINT ? US_VERTEX (prior)
                                                                           : US_NO_POINT;
}

static gboolean
make_lose (UsPath *self, guint32 wait, guint32 posting)
{
  UsTransition transition = self->points[wait].transition;
  guint32 winner = get_winning_vertex (self, wait, transition);

  return winner == US_NO_POINT
         || us_transition_equal (transition, us_transition_take (self->points[posting].event))
         || us_order_try_edge (self->order, winner, self->points[posting].arrival, wait);
}

gboolean
us_path_add_wait (UsPath *self, UsPathProcess *state, UsMachine *machine)
{
  guint32 wait = self->length - 1;

  /* A run that is read did happen, whatever this makes of it. */
  for (guint32 i = 0; i < self->matches.length; i++)
    if (!make_lose (self, wait, self->matches.items[i]) && !self->is_reading)
      return us_path_refuse (self, self->matches.items[i]);
  for (guint32 i = self->matches.length; i-- > 0;)
    add_rival (self, wait, self->matches.items[i]);
  us_path_append (self, &state->waits, wait);
  self->points[wait].is_wait = TRUE;
  self->points[wait].waiting = machine != NULL ? us_machine_snapshot (machine) : NULL;

  return TRUE;
}

static void
report_take (UsPath *self, guint32 wait, guint32 posting)
{
  UsTransition take = us_transition_take (self->points[posting].event);
  guint32 gate = find_gate_point (self, posting);

  if (!us_transition_equal (take, self->points[wait].transition) && !us_path_is_held (self, posting)
      && (gate == US_NO_POINT || !us_path_precedes (self, wait, gate)))
    us_path_report (self, wait, take, posting, gate);
}

void
us_path_report_alternatives (UsPath *self, UsPathProcess *state)
{
  guint32 wait = self->length - 1;
  gint64 timeout = self->points[wait].ms;

  if (self->on_race == NULL)
    return;
  FOREACH_RIVAL (place, self, wait)
    report_take (self, wait, self->rivals.items[place]);
  if (self->points[wait].transition.kind != US_TRANSITION_TIME_OUT && timeout >= 0
      && (self->points[wait].may_stall
          || us_path_may_end (self, state, self->points[wait].prior, timeout)))
    us_path_report (self, wait, us_transition_time_out (state->process), US_NO_POINT, US_NO_POINT);
}

/* The rival of @wait that comes from the sender of @posting and was sent first, or US_NO_POINT. */
static guint32
find_senders_rival (const UsPath *self, guint32 wait, guint32 posting)
{
  guint32 channel = self->points[posting].channel;
  guint32 first = US_NO_POINT;

  FOREACH_RIVAL (place, self, wait)
    {
      guint32 rival = self->rivals.items[place];

      if (self->points[rival].channel == channel
          && (first == US_NO_POINT || self->points[rival].sent <= self->points[first].sent))
        first = rival;
    }
  return first;
}

static gboolean
would_have_matched (const UsPath *self, guint32 wait, guint32 posting)
{
  const UsSnapshot *waiting = self->points[wait].waiting;
  g_autoptr (UsMachine) machine = waiting != NULL ? us_snapshot_restore (waiting) : NULL;

  return machine == NULL || us_machine_matches (machine, us_path_get_event (self, posting)->value);
}

/* The waits of its receiver that do not happen before the newest point, latest first. */
#define FOREACH_EARLIER_WAIT(wait, self, state)                                                    \
  for (guint32 n_left = (state)->waits.length, wait;                                               \
       n_left-- > 0                                                                                \
       && !us_path_precedes (self, (wait) = (state)->waits.items[n_left], (self)->length - 1);)

/* Returns: whether @wait now has a rival from the channel of @posting. */
static gboolean
offer (UsPath *self, guint32 wait, guint32 posting)
{
  guint32 rival = find_senders_rival (self, wait, posting);
  guint32 taken = self->points[wait].source;

  if (rival != US_NO_POINT && self->points[rival].sent <= self->points[posting].sent)
    return TRUE;
  if (!would_have_matched (self, wait, posting))
    return rival != US_NO_POINT;
  if (taken < self->channels[self->points[posting].channel].block)
    {
      self->gaps |= us_path_precedes (self, taken, posting) ? 0 : US_GAP_CROWD;
      return TRUE;
    }
  add_rival (self, wait, posting);
  make_lose (self, wait, posting);
  report_take (self, wait, posting);
  return TRUE;
}

static void
audit_earlier_blocks (UsPath *self, const UsPathProcess *receiver, guint32 posting)
{
  for (guint32 i = receiver->block.first_wait;
       i-- > 0 && !us_path_precedes (self, receiver->waits.items[i], posting)
       && us_path_may_audit (self);)
    {
      guint32 taken = self->points[receiver->waits.items[i]].source;

      if ((taken == US_NO_POINT || !us_path_precedes (self, taken, posting))
          && would_have_matched (self, receiver->waits.items[i], posting))
        self->gaps |= US_GAP_CROWD;
    }
}

/* A sender that never waits for an answer would otherwise meet all earlier waits each time. */
static void
offer_to_earlier_waits (UsPath *self, const UsPathProcess *receiver, guint32 posting)
{
  UsPathChannel *channel = &self->channels[self->points[posting].channel];
  gboolean is_last = channel->last == posting;
  gboolean is_settled = is_last;
  guint32 n_left = receiver->waits.length;

  while (n_left > receiver->block.first_wait
         && !us_path_precedes (self, receiver->waits.items[n_left - 1], posting))
    if (is_last && n_left == channel->end_settled)
      n_left = channel->first_settled;
    else
      is_settled &= offer (self, receiver->waits.items[--n_left], posting);
  audit_earlier_blocks (self, receiver, posting);
  if (is_settled && n_left < receiver->waits.length)
    {
      us_path_change (self, &channel->first_settled, n_left);
      us_path_change (self, &channel->end_settled, receiver->waits.length);
    }
}

static gboolean
may_arrive_late (UsPath *self, guint32 posting)
{
  const UsPathPoint *point = &self->points[posting];
  guint32 gate = find_gate_point (self, posting);

  if (point->gate != US_NO_SIGNAL
      && (gate == US_NO_POINT || !us_path_precedes (self, gate, posting)))
    return TRUE;
  return us_world_may_delay (self->world, us_path_get_event (self, posting),
                             self->search->delayed_delivery);
}

void
us_path_add_posting (UsPath *self)
{
  guint32 posting = self->length - 1;
  UsPathPoint *point = &self->points[posting];
  UsPathProcess *receiver = us_path_get_state (self, us_path_get_event (self, posting)->target);

  point->receiver = receiver->process->index;
  point->sender = point->track;
  point->sent = point->event;
  point->gate = us_world_find_signal_ahead (self->world, receiver->process, point->event);
  if (point->transition.kind == US_TRANSITION_DELIVER)
    {
      point->sender =
          us_signal_get_sender (us_world_get_signal (self->world, point->transition.subject));
      point->sent = us_world_get_signal (self->world, point->transition.subject)->sent;
    }
  us_path_add_to_channel (self, posting);
  point->message_name = point->name;
  if (point->track != US_NO_TRACK)
    {
      guint32 *count = &self->channels[point->channel].n_plain;

      point->message_name = us_name_mix (
          us_name_mix (us_path_name_process (self, point->sender), receiver->name), *count);
      us_path_change (self, count, *count + 1);
    }

  point->arrival = US_VERTEX (posting);
  if (may_arrive_late (self, posting))
    {
      us_order_add_vertex (self->order, ++point->arrival);
      if (find_gate_point (self, posting) != US_NO_POINT)
        us_order_try_edge (self->order, US_VERTEX (find_gate_point (self, posting)), point->arrival,
                           posting);
    }
  if (point->previous != US_NO_POINT)
    us_order_try_edge (self->order, self->points[point->previous].arrival, point->arrival, posting);
  offer_to_earlier_waits (self, receiver, posting);
  us_path_add_to_block (self, receiver);
}

static gboolean
is_on_node (UsPath *self, guint32 track, UsTerm node)
{
  return node == US_ATOM ("all") || us_path_get_state (self, track)->process->node->name == node;
}

void
us_path_end_messages (UsPath *self, const UsEvent *event)
{
  guint32 loss = self->length - 1;
  UsRoute routes[2];

  for (guint n_left = us_event_list_lost_routes (event, routes); n_left-- > 0;)
    for (guint32 i = 0; i < loss; i++)
      {
        const UsPathPoint *point = &self->points[i];

        if (point->receiver != US_NO_TRACK && point->track != US_NO_TRACK
            && point->arrival != US_VERTEX (i)
            && us_world_may_delay (self->world, us_path_get_event (self, i), FALSE)
            && is_on_node (self, point->sender, routes[n_left].from)
            && is_on_node (self, point->receiver, routes[n_left].to) && !us_path_is_held (self, i))
          us_order_try_edge (self->order, point->arrival, US_VERTEX (loss), loss);
      }
}

void
us_path_release_held (UsPath *self, guint32 signal)
{
  const UsSignal *delivered = us_world_get_signal (self->world, signal);
  UsPathProcess *receiver = us_path_get_state (self, delivered->to);
  guint32 delivery = self->length - 1;

  for (guint32 posting = us_path_find_last_sent (self, delivered->from, delivered->to);
       posting != US_NO_POINT && self->points[posting].sent > delivered->sent;
       posting = self->points[posting].previous)
    {
      if (self->points[posting].gate != signal)
        continue;
      us_order_try_edge (self->order, US_VERTEX (delivery), self->points[posting].arrival,
                         delivery);
      FOREACH_EARLIER_WAIT (wait, self, receiver)
        if (find_senders_rival (self, wait, posting) == posting
            && !us_path_precedes (self, wait, posting))
          report_take (self, wait, posting);
    }
}

typedef struct
{
  const UsPath *path;
  const UsPathRace *race;
} UsNeeded;

static gboolean
is_needed_edge (guint32 from, guint32 label, gpointer data)
{
  const UsNeeded *needed = data;
  gboolean is_jump = needed->path->points[from / 2].is_barrier && from == US_JUMP_VERTEX (from / 2);

  return (is_jump || us_path_race_needs (needed->path, needed->race, from / 2))
         && (label == US_NO_LABEL || us_path_race_needs (needed->path, needed->race, label));
}

gboolean
us_path_allows (UsPath *self, const UsPathRace *race)
{
  guint32 winner = get_winning_vertex (self, race->point, race->other);
  g_auto (UsIds) losers = { 0 };

  if (race->other_point != US_NO_POINT || winner == US_NO_POINT)
    return TRUE;
  FOREACH_RIVAL (place, self, race->point)
    {
      guint32 rival = self->rivals.items[place];

      if (us_transition_equal (race->other, us_transition_take (self->points[rival].event))
          || !us_path_race_needs (self, race, rival))
        continue;
      if (self->points[rival].arrival == US_VERTEX (rival)
          && us_path_precedes (self, rival, winner / 2))
        return us_path_refuse (self, rival);
      us_ids_append (&losers, self->points[rival].arrival);
    }
  us_ids_sort (&losers);
  if (losers.length == 0
      || !us_order_reaches (self->order, &losers, winner, is_needed_edge,
                            &(UsNeeded){ self, race }))
    return TRUE;
  return us_path_refuse (self, losers.items[losers.length - 1] / 2);
}
