#pragma once
#include "us-term.h"

/* The way from a term to one of its parts: a GArray of turns, the first turn last. */
typedef GArray UsRoute;

typedef enum
{
  US_TURN_TO_ELEMENT, /* of a tuple, from 0 */
  US_TURN_TO_HEAD,
  US_TURN_TO_TAIL,
  US_TURN_TO_KEY,      /* the value of a map's key */
  US_TURN_TO_CAPTURED, /* by a closure */
} UsRouteTurnKind;

typedef struct
{
  UsRouteTurnKind kind;
  UsTerm which; /* owned: the key, or the position as a small integer */
} UsRouteTurn;

UsRoute *us_route_new (void);

/* Each puts turns in front: the route then starts from a term that holds its old start. */
void us_route_push (UsRoute *self, UsRouteTurnKind kind, UsTerm which);
void us_route_push_nth (UsRoute *self, gsize position);

/* Returns: (nullable): the first turn. */
const UsRouteTurn *us_route_peek (const UsRoute *self);
void us_route_pop (UsRoute *self);

/* Pops the first turn if it is of @kind and, unless @which is US_NONE, to @which. */
gboolean us_route_take (UsRoute *self, UsRouteTurnKind kind, UsTerm which);

/* Pops the turns to an element of a list, if it is one of the first @length. */
gboolean us_route_take_nth (UsRoute *self, gsize length, gsize *position);

/* Returns: (transfer none): US_NONE if @term has no such part. */
UsTerm us_route_turn_apply (const UsRouteTurn *turn, UsTerm term);
UsTerm us_route_follow (const UsRoute *self, UsTerm term);

typedef enum
{
  US_FOUND_NOWHERE,
  US_FOUND_ONCE,
  US_FOUND_OFTEN, /* or perhaps so: the haystack was too big to see it all */
} UsFound;

/* Looks in @haystack for the very terms, not equal ones, that the route leads through from @start.
 * If it finds one, the route then leads from @haystack to its old end.
 * @by_value: look instead for the end, which is an atom or a small integer; only US_FOUND_ONCE then
 *   changes the route */
UsFound us_route_transplant (UsRoute *self, UsTerm start, UsTerm haystack, gboolean by_value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsRoute, g_array_unref)
