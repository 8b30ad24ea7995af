#include "us-variants.h"
#include "us-number.h"
#include "us-signals.h"

/* A sample lies anywhere in a slice of its range, one of so many. If the ends were exact, two
 * random identifiers would be found to collide. */
#define N_SLICES 10000

gboolean
us_event_reads_input (const UsEvent *event, UsTerm name)
{
  return event->kind == US_KIND_INPUT && us_tuple_get (event->detail, 1) == name
         && us_tuple_get (event->detail, 0) == US_ATOM ("unsend");
}

UsVariation
us_world_get_variation (UsWorld *self, UsEventId id)
{
  const UsEvent *event = us_world_event (self, id);

  if (event->kind == US_KIND_EXIT)
    return US_VARIATION_EXIT;
  if (us_event_reads_input (event, US_ATOM ("random")))
    return US_VARIATION_RANDOM;
  if (us_event_reads_input (event, US_ATOM ("monotonic_time")))
    return US_VARIATION_CLOCK;
  if (!(event->flags & US_EVENT_DIVISIBLE) && us_world_get_variant (self, id) == 0)
    return US_VARIATION_NONE;
  switch (event->kind)
    {
    case US_KIND_DELIVER:
      return us_world_signal (self, us_world_find_delivered_signal (self, id))->kind
                     == US_SIGNAL_DOWN
                 ? US_VARIATION_HELD_MONITOR
                 : US_VARIATION_STREAM;
    case US_KIND_RECV:
      return US_VARIATION_STREAM;
    case US_KIND_SEND:
      return US_VARIATION_LATE_SEND;
    case US_KIND_LINK:
    case US_KIND_MONITOR:
      return US_VARIATION_LATE_WATCH;
    case US_KIND_START:
    case US_KIND_INSPECT:
      return US_VARIATION_LATE_JOIN;
    default:
      return US_VARIATION_TRAVERSAL;
    }
}

guint32
us_world_get_variant (UsWorld *self, UsEventId id)
{
  return g_hash_table_size (self->variants) > 0
             ? GPOINTER_TO_UINT (g_hash_table_lookup (self->variants, GUINT_TO_POINTER (id)))
             : 0;
}

static void
note_first (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer first)
{
  *(UsEventId *)first = MIN (*(UsEventId *)first, id);
}

UsEventId
us_world_find_monitor (UsWorld *self, const UsSignal *down)
{
  UsProcess *watched = us_world_track (self, down->from);
  UsEventId first = US_NO_EVENT;

  us_history_foreach_access_to (self->history, us_table_cell (&watched->watchers, down->ref),
                                note_first, &first);
  return first;
}

const UsEvent *
us_world_find_piece (UsWorld *self, const UsProcess *process, guint32 position)
{
  while (position-- > 0)
    {
      const UsEvent *event = us_world_event (self, process->track.events.items[position]);

      if (us_event_is_piece (event))
        return event;
      if (!(event->flags & US_EVENT_STEPLESS))
        break;
    }
  return NULL;
}

/* Returns: from 0 up to, and without, 1. */
static double
get_fraction (UsWorld *world, const UsProcess *process, guint64 place, guint32 variant)
{
  const guint32 key[] = { variant == 0 ? world->scheduler.seed : 0, process->number, place >> 32,
                          place, variant };
  g_autoptr (GRand) random = g_rand_new_with_seed_array (key, G_N_ELEMENTS (key));

  return g_rand_double (random);
}

UsTerm
us_random_get (UsWorld *world, const UsProcess *process, guint64 place, UsTerm range,
               guint32 variant)
{
  static const guint sixths[US_RANDOM_N_SAMPLES] = { 0, 6, 3, 1, 5, 2, 4 };
  gint64 size = us_is_small (range) ? us_small_value (range) : US_SMALL_MAX;
  double fraction;

  if (variant > 0 && us_random_is_listed (range))
    return us_small (variant);
  fraction = get_fraction (world, process, place, variant);
  if (variant > 0 && range != US_ATOM ("seed"))
    fraction = (sixths[variant - 1] * (N_SLICES - 1) / 6.0 + fraction) / N_SLICES;
  if (range == US_ATOM ("float"))
    return us_float_new (fraction);
  return us_small (MIN ((gint64)(fraction * (double)size) + 1, size));
}
