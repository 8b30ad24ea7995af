/* Finding one order of all events and arrivals that respects causes and constraints.
 *
 * Event N is vertex N. A message that may arrive later than it is sent has a second vertex for its
 * arrival, N + n_events. The order is that in which a depth-first walk back from each event in turn
 * finishes the vertices, which keeps it near the order of ids. */
#include "us-arrival.h"
#include "us-constraints.h"
#include "us-mailbox.h"
#include "us-signals.h"

typedef enum
{
  UNSEEN,
  OPEN,
  FINISHED
} UsVertexState;

/* On the walk's stack, marks a vertex whose predecessors have been pushed. */
#define EXPANDED (1U << 31)

typedef struct
{
  UsWorld *world;
  const UsProposal *proposal;
  gboolean delaying; /* any message may arrive late, not only those that the BEAM delays */
  guint32 n_events;
  GArray *constraints;
  guint32 *first_constraint; /* of each posting, counting from 1 */
  guint32 *next_constraint;
  guint8 *states;
  UsIds stack;
  UsIds arrivals; /* postings, as they are finished */
  UsEventId expanding;
  guint32 cycle_start; /* an open vertex that was met again, or US_NO_EVENT */
} UsOrdering;

static void
us_ordering_clear (UsOrdering *self)
{
  g_array_unref (self->constraints);
  g_free (self->first_constraint);
  g_free (self->next_constraint);
  g_free (self->states);
  us_ids_clear (&self->stack);
  us_ids_clear (&self->arrivals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsOrdering, us_ordering_clear)

/* Returns: as us_world_list_constraints(). */
static UsEventId
us_ordering_init (UsOrdering *self, UsWorld *world, const UsProposal *proposal)
{
  UsEventId misfit;

  *self = (UsOrdering){ world, proposal, .n_events = world->history->n_events };
  self->constraints = g_array_new (FALSE, FALSE, sizeof (UsConstraint));
  misfit = us_world_list_constraints (world, proposal, self->constraints);
  self->first_constraint = g_new0 (guint32, self->n_events + 1);
  self->next_constraint = g_new (guint32, self->constraints->len + 1);
  for (guint32 i = self->constraints->len; i > 0; i--)
    {
      UsEventId posting = g_array_index (self->constraints, UsConstraint, i - 1).posting;

      self->next_constraint[i] = self->first_constraint[posting];
      self->first_constraint[posting] = i;
    }
  return misfit;
}

static gboolean
may_arrive_late (const UsOrdering *self, UsEventId posting)
{
  UsWorld *world = self->world;
  const UsEvent *event = us_world_event (world, posting);
  const UsProcess *receiver = us_world_track (world, event->target);
  guint32 signal = us_world_find_signal_ahead (world, receiver, posting);

  if (signal != US_NO_SIGNAL && us_world_signal (world, signal)->delivered > posting)
    return TRUE;

  /* On the BEAM a timer's message may still be on its way when the timer is found gone. Nobody may
   * choose that for a signal's, or a flush would leave one behind; but a recording only tells that
   * it was delivered by the time that it was taken. */
  if (event->track == US_NO_TRACK)
    return self->delaying
           && (event->kind == US_KIND_FIRE || self->proposal == NULL || world->delayed);
  return event->track != event->target
         && (self->delaying || us_world_track (world, event->track)->node != receiver->node);
}

static guint32
get_arrival_vertex (const UsOrdering *self, UsEventId posting)
{
  return may_arrive_late (self, posting) ? self->n_events + posting : posting;
}

static gboolean
is_arrival (const UsOrdering *self, guint32 vertex)
{
  return vertex >= self->n_events
         || ((us_world_event (self->world, vertex)->flags & US_EVENT_POSTS)
             && !may_arrive_late (self, vertex));
}

static void
push (UsOrdering *self, guint32 vertex)
{
  if (self->states[vertex] == UNSEEN)
    us_ids_append (&self->stack, vertex);
  else if (self->states[vertex] == OPEN)
    self->cycle_start = vertex;
}

static void
push_cause (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  UsOrdering *self = data;

  /* The two halves of a joint event name each other. */
  if (other < self->expanding)
    push (self, cause == US_CAUSE_MESSAGE ? get_arrival_vertex (self, other) : other);
}

static guint32
get_earlier_vertex (const UsOrdering *self, const UsConstraint *constraint)
{
  return constraint->follows_arrival ? get_arrival_vertex (self, constraint->earlier)
                                     : constraint->earlier;
}

#define FOREACH_CONSTRAINT(i, self, vertex)                                                        \
  for (guint32 i = (self)->first_constraint[(vertex) % (self)->n_events]; (i) != 0;                \
       (i) = (self)->next_constraint[i])

static void
expand (UsOrdering *self, guint32 vertex)
{
  self->states[vertex] = OPEN;
  self->expanding = vertex;
  if (vertex >= self->n_events)
    push (self, vertex - self->n_events);
  else
    us_history_foreach_cause (self->world->history, vertex, push_cause, self);
  if (!is_arrival (self, vertex))
    return;
  FOREACH_CONSTRAINT (i, self, vertex)
    push (self, get_earlier_vertex (self, &g_array_index (self->constraints, UsConstraint, i - 1)));
}

static gboolean
is_worse (UsWorld *world, UsEventId blame, UsEventId worst)
{
  gboolean is_future = blame != US_PROPOSAL && !us_world_is_done (world, blame);
  gboolean worst_is_future = worst < US_PROPOSAL && !us_world_is_done (world, worst);

  return worst == US_NO_EVENT || is_future > worst_is_future
         || (is_future == worst_is_future && blame > worst);
}

/* The open vertices on the stack are a path, and the top one leads back to where the cycle starts.
 * Of the receives whose constraints it uses, a future one is blamed first, and then the latest. */
static UsEventId
blame_cycle (const UsOrdering *self)
{
  guint32 earlier = self->cycle_start;
  UsEventId worst = US_NO_EVENT;

  for (guint32 position = self->stack.length; position-- > 0;)
    {
      guint32 vertex = self->stack.items[position] & ~EXPANDED;

      if (!(self->stack.items[position] & EXPANDED))
        continue;
      FOREACH_CONSTRAINT (i, self, vertex)
        {
          const UsConstraint *constraint = &g_array_index (self->constraints, UsConstraint, i - 1);

          if (constraint->blame != US_NO_EVENT && get_earlier_vertex (self, constraint) == earlier
              && is_worse (self->world, constraint->blame, worst))
            worst = constraint->blame;
        }
      if (vertex == self->cycle_start)
        break;
      earlier = vertex;
    }
  return worst != US_NO_EVENT ? worst : self->cycle_start % self->n_events;
}

static gboolean
walk_from (UsOrdering *self, guint32 root)
{
  UsIds *stack = &self->stack;

  push (self, root);
  while (stack->length > 0 && self->cycle_start == US_NO_EVENT)
    {
      guint32 *top = &stack->items[stack->length - 1];
      guint32 vertex = *top & ~EXPANDED;

      if (self->states[vertex] == UNSEEN)
        {
          *top |= EXPANDED;
          expand (self, vertex);
          continue;
        }
      if ((*top & EXPANDED) && is_arrival (self, vertex))
        us_ids_append (&self->arrivals, vertex % self->n_events);
      self->states[vertex] = FINISHED;
      stack->length--;
    }
  return self->cycle_start == US_NO_EVENT;
}

/* Returns: US_NO_EVENT, or the event to blame if there is no order. */
static UsEventId
find_order (UsOrdering *self, gboolean delaying)
{
  self->delaying = delaying;
  self->cycle_start = US_NO_EVENT;
  self->stack.length = self->arrivals.length = 0;
  g_free (self->states);
  self->states = g_new0 (guint8, 2 * (gsize)self->n_events + 1);

  for (UsEventId id = 0; id < self->n_events; id++)
    {
      const UsEvent *event = us_world_event (self->world, id);

      if (us_event_is_considered (event, self->proposal)
          && !walk_from (self,
                         (event->flags & US_EVENT_POSTS) ? get_arrival_vertex (self, id) : id))
        return blame_cycle (self);
    }
  return US_NO_EVENT;
}

/* A mailbox's messages swap ids as keys, so those that stay in place need no key of their own. */
static void
adopt_order (UsOrdering *self)
{
  UsWorld *world = self->world;
  g_autofree UsEventId *next_key = g_new (UsEventId, us_world_get_n_processes (world));
  g_autofree UsEventId *key_after = g_new (UsEventId, self->n_events + 1);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    next_key[i] = US_NO_EVENT;
  for (UsEventId id = self->n_events; id-- > 0;)
    if (us_world_event (world, id)->flags & US_EVENT_POSTS)
      {
        key_after[id] = next_key[us_world_event (world, id)->target];
        next_key[us_world_event (world, id)->target] = id;
      }
  for (guint32 i = 0; i < self->arrivals.length; i++)
    {
      UsEventId *key = &next_key[us_world_event (world, self->arrivals.items[i])->target];

      us_world_set_arrival (world, self->arrivals.items[i], (guint64)*key << 32);
      *key = key_after[*key];
    }
  world->delayed = self->delaying;
  world->order_stale = FALSE;
}

/* With @may_drop it gives up at a future event that would need a delay. */
static UsEventId
repair (UsWorld *world, gboolean may_drop)
{
  g_auto (UsOrdering) ordering = { 0 };
  UsEventId misfit = us_ordering_init (&ordering, world, NULL);

  if (misfit != US_NO_EVENT)
    return misfit;
  misfit = find_order (&ordering, FALSE);
  if (misfit != US_NO_EVENT && (!may_drop || us_world_is_done (world, misfit)))
    misfit = find_order (&ordering, TRUE);
  if (misfit == US_NO_EVENT)
    adopt_order (&ordering);
  return misfit;
}

UsEventId
us_world_repair_order (UsWorld *self)
{
  return repair (self, FALSE);
}

void
us_world_refit_order (UsWorld *self)
{
  gboolean may_drop = !self->delayed;

  for (;;)
    {
      UsEventId misfit = repair (self, may_drop);
      g_auto (UsIds) ids = { 0 };

      if (misfit == US_NO_EVENT || us_world_is_done (self, misfit))
        break;
      us_ids_append (&ids, misfit);
      us_world_drop (self, &ids);
    }
  self->order_stale = FALSE;
}

UsArrival
us_world_check_choice (UsWorld *self, UsProcess *process, UsEventId posting)
{
  UsProposal proposal = { process, posting };
  g_auto (UsOrdering) ordering = { 0 };

  if (us_ordering_init (&ordering, self, &proposal) != US_NO_EVENT)
    return US_ARRIVAL_IMPOSSIBLE;
  if (find_order (&ordering, FALSE) == US_NO_EVENT)
    return US_ARRIVAL_PROMPT;
  return find_order (&ordering, TRUE) == US_NO_EVENT ? US_ARRIVAL_DELAYED : US_ARRIVAL_IMPOSSIBLE;
}
