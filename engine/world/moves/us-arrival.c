/* The order of arrival of a whole run, by us-order.h.
 *
 * Event N is vertex 2N. A message that may arrive later than it is sent has a second vertex for its
 * arrival, 2N + 1. The solver starts from the order of ids, and stays near it. */
#include "us-arrival.h"
#include "us-compare.h"
#include "us-constraints.h"
#include "us-future.h"
#include "us-mailbox.h"
#include "us-order.h"
#include "us-signals.h"

/* See us_world_list_constraints(). */
#define FIRST_LOOKAHEAD 64
#define LOOKAHEAD_GROWTH 4

typedef struct
{
  UsWorld *world;
  const UsProposal *proposal;
  gboolean delaying; /* any message may arrive late, not only those that the BEAM delays */
  guint32 lookahead;
  GArray *constraints;
  UsOrder *order;

  /* While the causes of an event are listed. */
  UsEventId effect;
  UsIds *causes;
} UsOrdering;

static void
us_ordering_clear (UsOrdering *self)
{
  g_array_unref (self->constraints);
  g_clear_pointer (&self->order, us_order_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsOrdering, us_ordering_clear)

/* Returns: as us_world_list_constraints(). */
static UsEventId
us_ordering_init (UsOrdering *self, UsWorld *world, const UsProposal *proposal)
{
  *self = (UsOrdering){ world, proposal, .lookahead = FIRST_LOOKAHEAD };
  self->constraints = g_array_new (FALSE, FALSE, sizeof (UsConstraint));
  return us_world_list_constraints (world, proposal, self->lookahead, self->constraints);
}

gboolean
us_world_may_delay (UsWorld *self, const UsEvent *posting, gboolean delaying)
{
  return posting->track != US_NO_TRACK && posting->track != posting->target
         && (delaying
             || us_world_track (self, posting->track)->node
                    != us_world_track (self, posting->target)->node);
}

guint
us_event_list_lost_routes (const UsEvent *event, UsRoute routes[2])
{
  if (event->kind == US_KIND_DISCONNECT)
    {
      routes[0] = (UsRoute){ us_tuple_get (event->detail, 2), us_tuple_get (event->detail, 3) };
      routes[1] = (UsRoute){ routes[0].to, routes[0].from };
      return 2;
    }
  if (event->kind != US_KIND_SIGNAL || us_tuple_get (event->detail, 1) != US_ATOM ("report_stop"))
    return 0;
  routes[0] = (UsRoute){ us_tuple_get (event->detail, 2), US_ATOM ("all") };
  return 1;
}

static gboolean
is_behind_signal (UsWorld *world, UsEventId posting)
{
  UsProcess *receiver = us_world_track (world, us_world_event (world, posting)->target);
  guint32 signal = us_world_find_signal_ahead (world, receiver, posting);

  return signal != US_NO_SIGNAL && us_world_signal (world, signal)->delivered > posting;
}

static gboolean
may_arrive_late (const UsOrdering *self, UsEventId posting)
{
  UsWorld *world = self->world;
  const UsEvent *event = us_world_event (world, posting);

  if (is_behind_signal (world, posting))
    return TRUE;

  /* On the BEAM a timer's message may still be on its way when the timer is found gone. Nobody may
   * choose that for a signal's, or a flush would leave one behind; but a recording only tells that
   * it was delivered by the time that it was taken. */
  if (event->track == US_NO_TRACK)
    return self->delaying
           && (event->kind == US_KIND_FIRE || self->proposal == NULL || world->arrivals.is_delayed);
  return us_world_may_delay (world, event, self->delaying);
}

static guint32
get_arrival_vertex (const UsOrdering *self, UsEventId posting)
{
  return 2 * posting + (may_arrive_late (self, posting) ? 1 : 0);
}

static void
add_cause (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  UsOrdering *self = data;

  /* The two halves of a joint event name each other. */
  if (other < self->effect)
    us_ids_append (self->causes,
                   cause == US_CAUSE_MESSAGE ? get_arrival_vertex (self, other) : 2 * other);
}

static void
list_causes (guint32 vertex, UsIds *causes, gpointer data)
{
  UsOrdering *self = data;

  self->effect = vertex / 2;
  self->causes = causes;
  if (vertex % 2 == 1)
    us_ids_append (causes, vertex - 1);
  else
    us_history_foreach_cause (self->world->history, self->effect, add_cause, self);
}

static gboolean
is_worse (UsWorld *world, UsEventId blame, UsEventId worst)
{
  gboolean is_future = blame != US_PROPOSAL && !us_world_is_done (world, blame);
  gboolean worst_is_future = worst < US_PROPOSAL && !us_world_is_done (world, worst);

  return worst == US_NO_EVENT || is_future > worst_is_future
         || (is_future == worst_is_future && blame > worst);
}

/* Of the receives whose constraints make a cycle, a future one is blamed first, and then the
 * latest. */
static UsEventId
choose_blame (UsWorld *world, const UsIds *blames, UsEventId on_cycle)
{
  UsEventId worst = US_NO_EVENT;

  for (guint32 i = 0; i < blames->length; i++)
    if (blames->items[i] == US_GUESS)
      return US_GUESS;
    else if (blames->items[i] != US_NO_EVENT && is_worse (world, blames->items[i], worst))
      worst = blames->items[i];
  return worst != US_NO_EVENT ? worst : on_cycle;
}

static gpointer
get_route_key (UsTerm from, UsTerm to)
{
  return GSIZE_TO_POINTER ((guint64)from << 32 ^ to);
}

static void
order_before_loss (UsOrdering *self, GHashTable *next_losses, UsEventId posting, UsTerm from,
                   UsTerm to)
{
  gpointer loss;

  if (g_hash_table_lookup_extended (next_losses, get_route_key (from, to), NULL, &loss))
    us_order_add_edge (self->order, get_arrival_vertex (self, posting), 2 * GPOINTER_TO_UINT (loss),
                       US_NO_EVENT);
}

static void
order_last_messages (UsOrdering *self)
{
  UsWorld *world = self->world;
  g_autoptr (GHashTable) next_losses = g_hash_table_new (NULL, NULL); /* route: event */

  for (UsEventId id = world->history->n_events; id-- > 0;)
    {
      const UsEvent *event = us_world_event (world, id);
      UsRoute routes[2];
      UsRoute way;

      if (!us_event_is_considered (event, self->proposal) || event->track == US_NO_TRACK)
        continue;
      for (guint i = us_event_list_lost_routes (event, routes); i-- > 0;)
        g_hash_table_insert (next_losses, get_route_key (routes[i].from, routes[i].to),
                             GUINT_TO_POINTER (id));
      if (!(event->flags & US_EVENT_POSTS) || g_hash_table_size (next_losses) == 0
          || is_behind_signal (world, id))
        continue;
      way = (UsRoute){ us_world_track (world, event->track)->node->name,
                       us_world_track (world, event->target)->node->name };
      if (way.from == way.to)
        continue;
      order_before_loss (self, next_losses, id, way.from, way.to);
      order_before_loss (self, next_losses, id, way.from, US_ATOM ("all"));
      order_before_loss (self, next_losses, id, US_ATOM ("all"), way.to);
    }
}

/* Returns: as find_order(), or US_GUESS. */
static UsEventId
solve (UsOrdering *self, gboolean delaying)
{
  g_auto (UsIds) blames = { 0 };
  guint32 on_cycle;

  self->delaying = delaying;
  g_clear_pointer (&self->order, us_order_free);
  self->order = us_order_new (list_causes, self);
  for (UsEventId id = 0; id < self->world->history->n_events; id++)
    {
      const UsEvent *event = us_world_event (self->world, id);

      if (!us_event_is_considered (event, self->proposal))
        continue;
      us_order_add_vertex (self->order, 2 * id);
      if ((event->flags & US_EVENT_POSTS) && may_arrive_late (self, id))
        us_order_add_vertex (self->order, 2 * id + 1);
    }
  for (guint i = self->constraints->len; i-- > 0;)
    {
      const UsConstraint *constraint = &g_array_index (self->constraints, UsConstraint, i);

      us_order_add_edge (self->order,
                         constraint->follows_arrival
                             ? get_arrival_vertex (self, constraint->earlier)
                             : 2 * constraint->earlier,
                         get_arrival_vertex (self, constraint->posting), constraint->blame);
    }
  order_last_messages (self);
  on_cycle = us_order_solve (self->order, &blames);
  return on_cycle != US_NO_VERTEX ? choose_blame (self->world, &blames, on_cycle / 2) : US_NO_EVENT;
}

/* Returns: US_NO_EVENT, or the event to blame if there is no order. */
static UsEventId
find_order (UsOrdering *self, gboolean delaying)
{
  UsEventId misfit;

  while ((misfit = solve (self, delaying)) == US_GUESS)
    {
      self->lookahead = MIN ((guint64)self->lookahead * LOOKAHEAD_GROWTH, G_MAXUINT32);
      g_array_set_size (self->constraints, 0);
      us_world_list_constraints (self->world, self->proposal, self->lookahead, self->constraints);
    }
  return misfit;
}

/* A mailbox's messages swap ids as keys, so those that stay in place need no key of their own. */
static void
adopt_order (UsOrdering *self)
{
  UsWorld *world = self->world;
  const UsIds *vertices = us_order_list (self->order);
  guint32 n_events = world->history->n_events;
  g_autofree UsEventId *next_key = g_new (UsEventId, us_world_get_n_processes (world));
  g_autofree UsEventId *key_after = g_new (UsEventId, n_events + 1);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    next_key[i] = US_NO_EVENT;
  for (UsEventId id = n_events; id-- > 0;)
    if (us_world_event (world, id)->flags & US_EVENT_POSTS)
      {
        key_after[id] = next_key[us_world_event (world, id)->target];
        next_key[us_world_event (world, id)->target] = id;
      }
  for (guint32 i = 0; i < vertices->length; i++)
    {
      UsEventId id = vertices->items[i] / 2;
      const UsEvent *event = us_world_event (world, id);

      if (!(event->flags & US_EVENT_POSTS) || get_arrival_vertex (self, id) != vertices->items[i])
        continue;
      us_world_set_arrival (world, id, (guint64)next_key[event->target] << 32);
      next_key[event->target] = key_after[next_key[event->target]];
    }
  world->arrivals.is_delayed = self->delaying;
  world->arrivals.is_stale = FALSE;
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
  gboolean may_drop = !self->arrivals.is_delayed;

  for (;;)
    {
      UsEventId misfit = repair (self, may_drop);
      g_auto (UsIds) ids = { 0 };

      if (misfit == US_NO_EVENT || us_world_is_done (self, misfit))
        break;
      us_ids_append (&ids, misfit);
      us_world_drop (self, &ids);
    }
  self->arrivals.is_stale = FALSE;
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
