#pragma once
#include "us-ids.h"

/* The solver for the order of arrival: it keeps events and arrivals in one order that respects
 * their causes and what receives say of them. A whole run is solved at once (us-arrival.h); a
 * search grows and shrinks it like a stack, and solves after each edge.
 *
 * The causes of a vertex are asked for when needed, and take no room. An edge that agrees with the
 * order so far costs nothing, and one that does not costs the distance between its ends. */
typedef struct _UsOrder UsOrder;

#define US_NO_VERTEX G_MAXUINT32
#define US_NO_LABEL G_MAXUINT32

/* Appends the causes of @vertex, which were all added before it. */
typedef void (*UsCausesFunc) (guint32 vertex, UsIds *causes, gpointer data);

UsOrder *us_order_new (UsCausesFunc list_causes, gpointer data);
void us_order_free (UsOrder *self);

/* It comes last. Vertices are small numbers, with few gaps. */
void us_order_add_vertex (UsOrder *self, guint32 vertex);

/* @from is to come before @to, once the order is solved. */
void us_order_add_edge (UsOrder *self, guint32 from, guint32 to, guint32 label);

/* Moves each vertex that has to come earlier to just before the first that needs it.
 * Returns: US_NO_VERTEX; or, with nothing moved, a vertex on a cycle.
 * @labels: (nullable): gets those of the edges of that cycle */
guint32 us_order_solve (UsOrder *self, UsIds *labels);

/* Adds an edge to a solved order, and solves it. FALSE, with nothing added, if it closes a cycle.
 */
gboolean us_order_try_edge (UsOrder *self, guint32 from, guint32 to, guint32 label);

guint32 us_order_count_edges (const UsOrder *self);

/* Keeps the first @n_edges, and the vertices below @first_vertex. */
void us_order_shrink (UsOrder *self, guint32 n_edges, guint32 first_vertex);

/* Returns: (transfer none): the vertices of a solved order. */
const UsIds *us_order_list (const UsOrder *self);

/* @label: US_NO_LABEL if @from is a cause */
typedef gboolean (*UsEdgeFilter) (guint32 from, guint32 label, gpointer data);

/* Whether one of the sorted @sources is @target, or leads to it by causes and edges that @filter
 * accepts. */
gboolean us_order_reaches (UsOrder *self, const UsIds *sources, guint32 target, UsEdgeFilter filter,
                           gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsOrder, us_order_free)
