#pragma once
#include "us-world-state.h"

/* Variants: other ways in which the BEAM may make one and the same transition. Variant 0 is what
 * the plain scheduler does, and is what a transition gets if it has no such variant as was asked
 * for. Only a search, or a run that is followed, asks for another. */

typedef enum
{
  US_VARIATION_NONE,
  US_VARIATION_RANDOM,       /* a number that the program did not seed: see us_random_get() */
  US_VARIATION_CLOCK,        /* 1: the reading falls into the next millisecond */
  US_VARIATION_EXIT,         /* 1: it takes several steps; see us-exit.c */
  US_VARIATION_TRAVERSAL,    /* 1: the table is gone through in pieces; see us-ets-pieces.c */
  US_VARIATION_LATE_SEND,    /* 1: a name on another node is looked up on arrival; us-late-send.c */
  US_VARIATION_LATE_WATCH,   /* 1: a link or a monitor reaches its node later; us-late-watch.c */
  US_VARIATION_LATE_JOIN,    /* 1: the rest of a cluster is connected later; us-node-joins.c */
  US_VARIATION_STREAM,       /* N: a read from a socket takes only N bytes; us-socket-input.c */
  US_VARIATION_HELD_MONITOR, /* 1: a 'DOWN' says noproc; see us-path-monitors.c */
} UsVariation;

/* What the variants of the event @id are about. */
UsVariation us_world_get_variation (UsWorld *self, UsEventId id);
guint32 us_world_get_variant (UsWorld *self, UsEventId id);

/* The event that set the monitor for which @down was sent. */
UsEventId us_world_find_monitor (UsWorld *self, const UsSignal *down);

/* Whether @event is a part of a call that goes on after it. */
static inline gboolean
us_event_is_piece (const UsEvent *event)
{
  return (event->flags & US_EVENT_STEPLESS)
         && (event->kind == US_KIND_READ || event->kind == US_KIND_WRITE
             || event->kind == US_KIND_INSPECT);
}

/* Returns: (nullable): the latest piece of the call that @process makes after @position events. */
const UsEvent *us_world_find_piece (UsWorld *self, const UsProcess *process, guint32 position);

/* Whether @event is a call of the primitive unsend:@name. */
gboolean us_event_reads_input (const UsEvent *event, UsTerm name);

/* Random numbers. A range is N for 1 to N, `float` or `seed`. */

/* Variants 1 to N of a range up to this give each of its numbers. Those of any other give samples,
 * its two ends first. */
#define US_RANDOM_MAX_LISTED 16
#define US_RANDOM_N_SAMPLES 7

static inline gboolean
us_random_is_listed (UsTerm range)
{
  return us_is_small_in (range, 1, US_RANDOM_MAX_LISTED);
}

static inline guint32
us_random_count_variants (UsTerm range)
{
  return us_random_is_listed (range) ? us_small_value (range) : US_RANDOM_N_SAMPLES;
}

/* Returns: (transfer full): what @process draws at @place, which tells its draws apart. */
UsTerm us_random_get (UsWorld *world, const UsProcess *process, guint64 place, UsTerm range,
                      guint32 variant);
