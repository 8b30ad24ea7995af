/* Which points happen before which.
 *
 * Points are dealt to chains, in which each happens before the next, and a point's clock says how
 * much of each chain happened before it. There may be as many chains as processes, so clocks are
 * tries that share their nodes. A jump of the clock follows all that came before it, so chains and
 * clocks start afresh there. */
#include "us-path-private.h"

#include <string.h>

/* A node is the point that made it, and then its children, or in a leaf its links. 0 is empty. */
#define NODE_SIZE (1 + US_CLOCK_WIDTH)
#define maker_of(self, node) ((self)->clocks.items[node])
#define item_of(self, node, i) ((self)->clocks.items[(node) + 1 + (i)])

/* Returns: a node with the items of @node, which the newest point may change. */
static guint32
own_node (UsPath *self, guint32 node)
{
  UsIds *clocks = &self->clocks;
  guint32 copy = clocks->length;

  if (node != 0 && maker_of (self, node) == self->length - 1)
    return node;
  while (clocks->capacity < copy + NODE_SIZE)
    us_ids_grow (clocks);
  clocks->length += NODE_SIZE;
  memcpy (clocks->items + copy, clocks->items + node, NODE_SIZE * sizeof (guint32));
  maker_of (self, copy) = self->length - 1;
  return copy;
}

void
us_path_init_clocks (UsPath *self)
{
  for (guint i = 0; i < NODE_SIZE; i++)
    us_ids_append (&self->clocks, 0);
}

static guint32
set_item (UsPath *self, guint32 node, guint i, guint32 item)
{
  if (item_of (self, node, i) == item)
    return node;
  node = own_node (self, node);
  item_of (self, node, i) = item;
  return node;
}

static void
raise_clock (UsPath *self, UsPathClock *clock)
{
  clock->root = set_item (self, 0, 0, clock->root);
  clock->shift += US_CLOCK_BITS;
}

static guint32
put_link (UsPath *self, guint32 node, guint32 shift, guint32 chain, guint32 link)
{
  guint i = (chain >> shift) % US_CLOCK_WIDTH;
  guint32 item = item_of (self, node, i);

  return set_item (self, node, i,
                   shift == 0 ? MAX (item, link)
                              : put_link (self, item, shift - US_CLOCK_BITS, chain, link));
}

static void
add_link (UsPath *self, UsPathClock *clock, guint32 chain, guint32 link)
{
  while (chain >> clock->shift >= US_CLOCK_WIDTH)
    raise_clock (self, clock);
  clock->root = put_link (self, clock->root, clock->shift, chain, link);
}

typedef struct
{
  UsPath *path;
  guint32 base;  /* the point whose clock the newest began with */
  guint32 other; /* the point whose clock is added */
  guint32 shift; /* of that one's root */
} UsJoin;

/* A node holds nothing new for a point that follows its maker. That keeps a join as cheap as what
 * the two have done since they last heard of each other. */
static guint32
join_nodes (const UsJoin *join, guint32 own, guint32 theirs, guint32 shift)
{
  UsPath *self = join->path;

  if (shift > join->shift)
    return set_item (self, own, 0,
                     join_nodes (join, item_of (self, own, 0), theirs, shift - US_CLOCK_BITS));
  if (theirs == 0 || theirs == own || us_path_precedes (self, maker_of (self, theirs), join->base))
    return own;
  if (own == 0 || us_path_precedes (self, maker_of (self, own), join->other))
    return theirs;
  for (guint i = 0; i < US_CLOCK_WIDTH; i++)
    {
      guint32 mine = item_of (self, own, i);
      guint32 item = item_of (self, theirs, i);

      own = set_item (self, own, i,
                      shift == 0 ? MAX (mine, item)
                                 : join_nodes (join, mine, item, shift - US_CLOCK_BITS));
    }
  return own;
}

void
us_path_start_clock (UsPath *self, UsClockBuilder *builder)
{
  UsPathPoint *point = &self->points[self->length - 1];

  point->clock = (UsPathClock){ .since = self->barrier != US_NO_POINT ? self->barrier : 0 };
  if (point->is_barrier)
    {
      point->clock.since = self->length - 1;
      us_path_change (self, &self->n_chains, 0);
    }
  *builder = (UsClockBuilder){ US_NO_POINT, US_NO_CHAIN };
  if (point->prior != US_NO_POINT)
    us_path_join_clock (self, builder, point->prior);
}

/* Until it is finished, the clock is on the chain of its first cause. */
gboolean
us_path_join_clock (UsPath *self, UsClockBuilder *builder, guint32 cause)
{
  UsPathClock *clock = &self->points[self->length - 1].clock;
  const UsPathClock *theirs = &self->points[cause].clock;

  if (us_path_precedes (self, cause, self->length - 1))
    return FALSE;
  if (builder->free_chain == US_NO_CHAIN && theirs->link == self->chains[theirs->chain])
    builder->free_chain = theirs->chain;
  if (builder->base == US_NO_POINT)
    {
      builder->base = cause;
      *clock = *theirs;
      return TRUE;
    }
  while (clock->shift < theirs->shift)
    raise_clock (self, clock);
  clock->root = join_nodes (&(UsJoin){ self, builder->base, cause, theirs->shift }, clock->root,
                            theirs->root, clock->shift);
  add_link (self, clock, theirs->chain, theirs->link);
  return TRUE;
}

/* It goes on a chain whose whole happens before it, if one is at hand. */
void
us_path_finish_clock (UsPath *self, const UsClockBuilder *builder)
{
  UsPathClock *clock = &self->points[self->length - 1].clock;
  guint32 chain = builder->free_chain;

  for (guint32 i = 0; chain == US_NO_CHAIN && i < MIN (self->n_chains, US_CLOCK_WIDTH); i++)
    if (us_path_clock_covers (self, clock, i, self->chains[i]))
      chain = i;
  if (chain == US_NO_CHAIN)
    {
      chain = self->n_chains;
      us_path_change (self, &self->n_chains, chain + 1);
      us_path_change (self, &self->chains[chain], 0);
    }
  if (chain != clock->chain && clock->link > 0)
    add_link (self, clock, clock->chain, clock->link);
  clock->chain = chain;
  clock->link = self->chains[chain] + 1;
  us_path_change (self, &self->chains[chain], clock->link);
}
