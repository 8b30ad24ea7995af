#include "us-order.h"

typedef struct
{
  guint32 from;
  guint32 to;
  guint32 label;
  guint32 next; /* another into the same vertex, counting from 1 */
} UsEdge;

typedef enum
{
  ABSENT,
  IN_PLACE,
  MISPLACED, /* an edge leads to it from a later vertex */
  OPEN,      /* a walk is visiting what comes before it */
  VISITED,
} UsVertexState;

typedef struct
{
  guint32 rank;
  guint32 first_edge; /* into it, counting from 1 */
} UsVertex;

struct _UsOrder
{
  UsCausesFunc list_causes;
  gpointer data;

  UsVertex *vertices;
  guint8 *states; /* UsVertexState */
  guint32 n_vertices;
  guint32 capacity;
  UsEdge *edges;
  guint32 n_edges;
  guint32 edge_capacity;
  UsIds ranked;

  /* The ranks that the edges against the order span; none if @first_unsolved is past the last. */
  guint32 first_unsolved;
  guint32 last_unsolved;

  UsIds stack;
  UsIds visited;
};

/* On the stack of a walk, marks a vertex whose predecessors are above it. */
#define EXPANDED (1U << 31)

#define FOREACH_EDGE_INTO(edge, self, vertex)                                                      \
  for (const UsEdge *(edge) = get_edge (self, (self)->vertices[vertex].first_edge);                \
       (edge) != NULL; (edge) = get_edge (self, (edge)->next))

static const UsEdge *
get_edge (const UsOrder *self, guint32 number)
{
  return number > 0 ? &self->edges[number - 1] : NULL;
}

static gboolean
is_solved (const UsOrder *self)
{
  return self->first_unsolved > self->last_unsolved;
}

static void
mark_solved (UsOrder *self)
{
  self->first_unsolved = G_MAXUINT32;
  self->last_unsolved = 0;
}

UsOrder *
us_order_new (UsCausesFunc list_causes, gpointer data)
{
  UsOrder *self = g_new0 (UsOrder, 1);

  self->list_causes = list_causes;
  self->data = data;
  mark_solved (self);
  return self;
}

void
us_order_free (UsOrder *self)
{
  g_free (self->vertices);
  g_free (self->states);
  g_free (self->edges);
  us_ids_clear (&self->ranked);
  us_ids_clear (&self->stack);
  us_ids_clear (&self->visited);
  g_free (self);
}

void
us_order_add_vertex (UsOrder *self, guint32 vertex)
{
  if (G_UNLIKELY (vertex >= self->capacity))
    {
      self->capacity = MAX (vertex + vertex / 2, 1024);
      self->vertices = g_renew (UsVertex, self->vertices, self->capacity);
      self->states = g_renew (guint8, self->states, self->capacity);
    }
  while (self->n_vertices <= vertex)
    self->states[self->n_vertices++] = ABSENT;
  g_assert (self->states[vertex] == ABSENT);
  self->states[vertex] = IN_PLACE;
  self->vertices[vertex] = (UsVertex){ self->ranked.length };
  us_ids_append (&self->ranked, vertex);
}

void
us_order_add_edge (UsOrder *self, guint32 from, guint32 to, guint32 label)
{
  UsVertex *target = &self->vertices[to];

  if (G_UNLIKELY (self->n_edges == self->edge_capacity))
    {
      self->edge_capacity = MAX (2 * self->edge_capacity, 1024);
      self->edges = g_renew (UsEdge, self->edges, self->edge_capacity);
    }
  self->edges[self->n_edges++] = (UsEdge){ from, to, label, target->first_edge };
  target->first_edge = self->n_edges;
  if (self->vertices[from].rank < target->rank)
    return;
  self->states[to] = MISPLACED;
  self->first_unsolved = MIN (self->first_unsolved, target->rank);
  self->last_unsolved = MAX (self->last_unsolved, self->vertices[from].rank);
}

/* Puts on the stack what comes before @vertex and is not visited yet.
 * Returns: one of them that is open, and so closes a cycle; else US_NO_VERTEX. */
static guint32
expand (UsOrder *self, guint32 vertex)
{
  UsIds *stack = &self->stack;
  guint32 first = stack->length;
  guint32 n_kept = first;

  self->states[vertex] = OPEN;
  self->list_causes (vertex, stack, self->data);
  FOREACH_EDGE_INTO (edge, self, vertex)
  us_ids_append (stack, edge->from);
  for (guint32 i = first; i < stack->length; i++)
    {
      guint32 earlier = stack->items[i];

      if (self->states[earlier] == OPEN)
        return earlier;
      if (self->states[earlier] != VISITED && self->vertices[earlier].rank >= self->first_unsolved)
        stack->items[n_kept++] = earlier;
    }
  stack->length = n_kept;
  return US_NO_VERTEX;
}

static void
visit (UsOrder *self, guint32 vertex)
{
  self->states[vertex] = VISITED;
  us_ids_append (&self->visited, vertex);
}

/* Visits @root after all that has to come before it. Returns: as expand(). */
static guint32
walk_back (UsOrder *self, guint32 root)
{
  UsIds *stack = &self->stack;
  guint32 on_cycle = US_NO_VERTEX;

  us_ids_append (stack, root);
  while (stack->length > 0 && on_cycle == US_NO_VERTEX)
    {
      guint32 *top = &stack->items[stack->length - 1];
      guint32 vertex = *top & ~EXPANDED;

      if (*top & EXPANDED)
        visit (self, vertex);
      if (self->states[vertex] == VISITED)
        {
          stack->length--;
          continue;
        }
      *top |= EXPANDED;
      on_cycle = expand (self, vertex);
    }
  return on_cycle;
}

/* The expanded vertices on the stack are a path, and the top one leads back to @start. */
static void
list_cycle_labels (const UsOrder *self, guint32 start, UsIds *labels)
{
  guint32 earlier = start;

  for (guint32 position = self->stack.length; position-- > 0;)
    {
      guint32 vertex = self->stack.items[position] & ~EXPANDED;

      if (!(self->stack.items[position] & EXPANDED))
        continue;
      FOREACH_EDGE_INTO (edge, self, vertex)
      if (edge->from == earlier)
        us_ids_append (labels, edge->label);
      if (vertex == start)
        return;
      earlier = vertex;
    }
}

static void
place (UsOrder *self, guint32 vertex, guint32 rank)
{
  self->ranked.items[rank] = vertex;
  self->vertices[vertex].rank = rank;
}

guint32
us_order_solve (UsOrder *self, UsIds *labels)
{
  guint32 on_cycle = US_NO_VERTEX;

  self->stack.length = self->visited.length = 0;
  for (guint32 rank = self->first_unsolved; rank <= self->last_unsolved && on_cycle == US_NO_VERTEX;
       rank++)
    {
      guint32 vertex = self->ranked.items[rank];

      if (self->states[vertex] == IN_PLACE)
        visit (self, vertex);
      else if (self->states[vertex] == MISPLACED)
        on_cycle = walk_back (self, vertex);
    }
  if (on_cycle != US_NO_VERTEX && labels != NULL)
    list_cycle_labels (self, on_cycle, labels);

  for (guint32 rank = self->first_unsolved; rank <= self->last_unsolved; rank++)
    {
      if (on_cycle == US_NO_VERTEX)
        place (self, self->visited.items[rank - self->first_unsolved], rank);
      self->states[self->ranked.items[rank]] = IN_PLACE;
    }
  mark_solved (self);
  return on_cycle;
}

static void
remove_edges (UsOrder *self, guint32 n_kept)
{
  while (self->n_edges > n_kept)
    {
      const UsEdge *edge = &self->edges[--self->n_edges];

      self->vertices[edge->to].first_edge = edge->next;
    }
}

gboolean
us_order_try_edge (UsOrder *self, guint32 from, guint32 to, guint32 label)
{
  g_assert (is_solved (self));
  us_order_add_edge (self, from, to, label);
  if (is_solved (self) || us_order_solve (self, NULL) == US_NO_VERTEX)
    return TRUE;
  remove_edges (self, self->n_edges - 1);
  return FALSE;
}

guint32
us_order_count_edges (const UsOrder *self)
{
  return self->n_edges;
}

void
us_order_shrink (UsOrder *self, guint32 n_edges, guint32 first_vertex)
{
  guint32 n_kept = self->ranked.length;

  remove_edges (self, n_edges);
  while (self->n_vertices > first_vertex)
    if (self->states[--self->n_vertices] != ABSENT)
      n_kept = MIN (n_kept, self->vertices[self->n_vertices].rank);
  for (guint32 rank = n_kept; rank < self->ranked.length; rank++)
    if (self->ranked.items[rank] < first_vertex)
      place (self, self->ranked.items[rank], n_kept++);
  self->ranked.length = n_kept;
}

const UsIds *
us_order_list (const UsOrder *self)
{
  g_assert (is_solved (self));
  return &self->ranked;
}

gboolean
us_order_reaches (UsOrder *self, const UsIds *sources, guint32 target, UsEdgeFilter filter,
                  gpointer data)
{
  UsIds *earlier = &self->stack;
  guint32 lowest_rank = G_MAXUINT32;
  gboolean reaches = us_ids_contains (sources, target);

  g_assert (is_solved (self));
  for (guint32 i = 0; i < sources->length; i++)
    lowest_rank = MIN (lowest_rank, self->vertices[sources->items[i]].rank);
  self->visited.length = 0;
  visit (self, target);
  for (guint32 i = 0; i < self->visited.length && !reaches; i++)
    {
      guint32 n_causes;

      earlier->length = 0;
      self->list_causes (self->visited.items[i], earlier, self->data);
      n_causes = earlier->length;
      FOREACH_EDGE_INTO (edge, self, self->visited.items[i])
      if (self->vertices[edge->from].rank >= lowest_rank && filter (edge->from, edge->label, data))
        us_ids_append (earlier, edge->from);
      for (guint32 j = 0; j < earlier->length; j++)
        if (self->states[earlier->items[j]] != VISITED
            && self->vertices[earlier->items[j]].rank >= lowest_rank
            && (j >= n_causes || filter (earlier->items[j], US_NO_LABEL, data)))
          {
            reaches |= us_ids_contains (sources, earlier->items[j]);
            visit (self, earlier->items[j]);
          }
    }
  for (guint32 i = 0; i < self->visited.length; i++)
    self->states[self->visited.items[i]] = IN_PLACE;
  return reaches;
}
