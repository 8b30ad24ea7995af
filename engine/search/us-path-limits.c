/* How long a path's runs may be. Memory is the only hard limit. But a search would get nowhere if
 * it followed every endless run that far, so it stops well past the longest that is known to end.
 */
#include "us-path-private.h"

#include <sys/mman.h>

/* With its event, its place in a search and its decision in a plan. */
#define BYTES_PER_POINT 1000
#define MAX_POINTS (1U << 26)

#define MIN_BARRIERS 10000

guint32
us_search_get_max_events (UsWorld *world)
{
  return CLAMP (us_world_get_memory_budget (world) / BYTES_PER_POINT, US_SEARCH_MIN_EVENTS,
                MAX_POINTS);
}

static gsize
get_reserved_size (const UsPath *self)
{
  return (sizeof (UsPathPoint) + sizeof (UsPathChannel) + sizeof (guint32)) * (self->capacity + 1);
}

/* At full size from the start, so that nothing moves. Pages that are not used cost nothing. */
void
us_path_reserve (UsPath *self)
{
  self->capacity = us_search_get_max_events (self->world);
  self->max_length = US_SEARCH_MIN_EVENTS;
  self->max_barriers = MIN_BARRIERS;
  self->points = mmap (NULL, get_reserved_size (self), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (self->points == MAP_FAILED)
    g_error ("Cannot reserve %" G_GSIZE_FORMAT " bytes", get_reserved_size (self));
  self->channels = (UsPathChannel *)(self->points + self->capacity + 1);
  self->chains = (guint32 *)(self->channels + self->capacity + 1);
}

void
us_path_release (UsPath *self)
{
  munmap (self->points, get_reserved_size (self));
}

void
us_path_allow_for (UsPath *self, guint32 length)
{
  self->max_length = CLAMP (10 * (guint64)length, self->max_length, self->capacity);
  self->max_barriers = CLAMP (2 * (guint64)length, self->max_barriers, self->capacity);
}

gboolean
us_path_is_too_long (UsPath *self)
{
  return self->length >= self->max_length || self->n_barriers >= self->max_barriers
         || (self->expects_hang && self->points[self->length - 1].is_barrier
             && self->n_barriers % (US_SHORT_HANG_BARRIERS / 4) == 0 && us_path_hangs (self));
}

static guint32
find_entrys_wait (UsPath *self)
{
  return us_path_get_state (self, us_world_get_entry (self->world)->index)->last + 1;
}

static void
note_oldest_wait (UsTransition transition, gint64 ms, gpointer data)
{
  UsPath *self = data;
  guint32 start = transition.kind == US_TRANSITION_TIME_OUT
                      ? us_path_get_state (self, transition.subject)->last
                      : us_path_find_source (self, transition);

  if (ms >= 0 && start < (find_entrys_wait (self) + self->length) / 2)
    us_ids_append (&self->scratch, start);
}

/* A wait that has not come round in the second half of that time may be the one that ends it. */
gboolean
us_path_hangs (UsPath *self)
{
  UsProcess *entry = us_world_get_entry (self->world);
  guint32 n_barriers = 0;

  if (self->entry_end != US_NO_POINT || us_world_get_time_left (self->world, entry) >= 0
      || us_world_get_status (self->world, entry) != US_PROCESS_BLOCKED)
    return FALSE;
  for (guint32 i = find_entrys_wait (self); i < self->length; i++)
    n_barriers += self->points[i].is_barrier;
  if (n_barriers < (self->expects_hang ? US_SHORT_HANG_BARRIERS
                                       : MAX (US_MIN_HANG_BARRIERS, self->n_barriers / 10 * 9)))
    return FALSE;
  self->scratch.length = 0;
  us_world_list_transitions (self->world, note_oldest_wait, self);
  return self->scratch.length == 0;
}

void
us_path_shorten_hang (UsPath *self)
{
  guint32 end = find_entrys_wait (self);

  for (guint n_barriers = 0; end < self->length; end++)
    if (self->points[end].is_barrier && ++n_barriers > US_SEARCH_MAX_TIMEOUTS)
      break;
  us_path_pop_to (self, end);
}
