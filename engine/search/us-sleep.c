#include "us-sleep.h"
#include "us-compare.h"

/* Something that a transition touches. A cell is not known by its address, since an empty one is
 * freed with the last event that touched it. Two that collide only cost a run made twice. */
typedef struct
{
  guint64 place;
  UsAccessMode mode;
} UsFootprint;

typedef struct
{
  UsTransition transition;
  guint32 added_at;
  guint32 woken_at; /* US_NO_POINT while it sleeps */
  guint32 kept_at;  /* where it was then done, touching all that it did asleep; or US_NO_POINT */
  guint first_footprint;
  guint end_footprint;
} UsSleeper;

#define sleeper_at(self, i) (&g_array_index ((self)->sleepers, UsSleeper, i))
#define footprint_at(self, i) (&g_array_index ((self)->footprints, UsFootprint, i))

void
us_sleep_set_init (UsSleepSet *self)
{
  self->sleepers = g_array_new (FALSE, FALSE, sizeof (UsSleeper));
  self->footprints = g_array_new (FALSE, FALSE, sizeof (UsFootprint));
}

void
us_sleep_set_clear (UsSleepSet *self)
{
  g_array_unref (self->sleepers);
  g_array_unref (self->footprints);
}

typedef struct
{
  GArray *footprints;
  const UsProcess *child; /* nobody else can touch it yet, and its address will be another's */
} UsTracing;

static void
add_place (GArray *footprints, gconstpointer address, guint key, UsAccessMode mode)
{
  UsFootprint footprint = { us_name_mix (GPOINTER_TO_SIZE (address), key), mode };

  g_array_append_val (footprints, footprint);
}

static void
add_cell (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
          gpointer data)
{
  const UsTracing *tracing = data;
  const UsTable *table = cell->table;
  gconstpointer address = table != NULL ? (gconstpointer)table : cell;

  if (GPOINTER_TO_SIZE (address) - GPOINTER_TO_SIZE (tracing->child) < sizeof (UsProcess))
    return;
  if (table == NULL || cell == &table->whole)
    add_place (tracing->footprints, address, 0, mode);
  else
    add_place (tracing->footprints, address, us_hash (cell->key) | 1, mode);
}

static void
trace (GArray *footprints, const UsPath *path, guint32 index)
{
  const UsPathPoint *point = &path->points[index];
  UsWorld *world = path->world;

  for (UsEventId id = point->n_events; id <= point->event; id++)
    {
      const UsEvent *event = us_history_event (path->history, id);
      UsTracing tracing = { footprints };

      if (event->flags & US_EVENT_SPAWNS)
        tracing.child = us_world_get_process (world, event->target);
      us_history_foreach_access (path->history, id, add_cell, &tracing);
      if (event->track != US_NO_TRACK)
        add_place (footprints, us_world_get_process (world, event->track), 0, US_ACCESS_WRITE);

      /* These have their access only once the mailbox has been counted. */
      if (event->flags & (US_EVENT_POSTS | US_EVENT_TAKES))
        add_place (footprints, &us_world_get_process (world, event->target)->mailbox.count, 0,
                   US_ACCESS_WRITE_PART);
    }

  if (point->reading != US_READING_NONE && !path->skips_variants)
    add_place (footprints, path, point->reading, US_ACCESS_WRITE);

  /* A fault commutes with all but a jump of the clock. */
  if (point->is_barrier || point->transition.kind == US_TRANSITION_FAULT)
    add_place (footprints, &path->faults, 0,
               point->is_barrier ? US_ACCESS_READ : US_ACCESS_WRITE_PART);

  /* A halt commutes with nothing. */
  add_place (footprints, world, 0,
             us_path_get_event (path, index)->kind == US_KIND_HALT ? US_ACCESS_WRITE
                                                                   : US_ACCESS_READ);
}

void
us_sleep_set_retire (UsSleepSet *self, const UsPath *path, guint32 point)
{
  UsSleeper sleeper = { path->points[point].transition, point, US_NO_POINT, US_NO_POINT };
  guint n_kept = self->sleepers->len;

  while (n_kept > 0 && sleeper_at (self, n_kept - 1)->added_at > point)
    n_kept--;
  g_array_set_size (self->sleepers, n_kept);
  for (guint i = 0; i < n_kept; i++)
    {
      if (sleeper_at (self, i)->woken_at >= point)
        sleeper_at (self, i)->woken_at = US_NO_POINT;
      if (sleeper_at (self, i)->kept_at >= point)
        sleeper_at (self, i)->kept_at = US_NO_POINT;
    }

  sleeper.first_footprint = n_kept > 0 ? sleeper_at (self, n_kept - 1)->end_footprint : 0;
  g_array_set_size (self->footprints, sleeper.first_footprint);
  trace (self->footprints, path, point);
  sleeper.end_footprint = self->footprints->len;
  g_array_append_val (self->sleepers, sleeper);
}

static gboolean
conflicts (const UsSleepSet *self, const UsSleeper *sleeper, guint first_new)
{
  for (guint i = sleeper->first_footprint; i < sleeper->end_footprint; i++)
    for (guint j = first_new; j < self->footprints->len; j++)
      if (footprint_at (self, i)->place == footprint_at (self, j)->place
          && us_access_conflicts (footprint_at (self, i)->mode, footprint_at (self, j)->mode))
        return TRUE;
  return FALSE;
}

static gboolean
is_covered (const UsSleepSet *self, const UsSleeper *sleeper, guint first_new)
{
  for (guint i = sleeper->first_footprint; i < sleeper->end_footprint; i++)
    {
      guint j = first_new;

      while (j < self->footprints->len
             && (footprint_at (self, i)->place != footprint_at (self, j)->place
                 || footprint_at (self, i)->mode != footprint_at (self, j)->mode))
        j++;
      if (j == self->footprints->len)
        return FALSE;
    }
  return TRUE;
}

/* A wait touches only its own process. */
static gboolean
may_have_changed (const UsSleeper *sleeper)
{
  return sleeper->woken_at != US_NO_POINT && sleeper->kept_at == US_NO_POINT
         && sleeper->transition.kind != US_TRANSITION_TAKE
         && sleeper->transition.kind != US_TRANSITION_TIME_OUT;
}

void
us_sleep_set_advance (UsSleepSet *self, const UsPath *path)
{
  guint32 newest = path->length - 1;
  guint first_new = self->footprints->len;

  for (guint i = 0; i < self->sleepers->len; i++)
    {
      UsSleeper *sleeper = sleeper_at (self, i);
      gboolean is_done =
          may_have_changed (sleeper)
          && us_transition_equal (sleeper->transition, path->points[newest].transition);

      if (sleeper->woken_at != US_NO_POINT && !is_done)
        continue;
      if (self->footprints->len == first_new)
        trace (self->footprints, path, newest);
      if (is_done && is_covered (self, sleeper, first_new))
        sleeper->kept_at = newest;
      else if (!is_done && conflicts (self, sleeper, first_new))
        sleeper->woken_at = newest;
    }
  g_array_set_size (self->footprints, first_new);
}

void
us_sleep_set_wake_siblings (UsSleepSet *self, guint32 point)
{
  for (guint i = self->sleepers->len; i-- > 0 && sleeper_at (self, i)->added_at == point;)
    sleeper_at (self, i)->woken_at = point;
}

void
us_sleep_set_report_wakers (UsSleepSet *self, UsPath *path)
{
  guint first_new = self->footprints->len;

  for (guint i = 0; i < self->sleepers->len; i++)
    {
      const UsSleeper *sleeper = sleeper_at (self, i);

      for (guint32 point = sleeper->woken_at + 1;
           may_have_changed (sleeper) && point < path->length; point++)
        {
          if (us_path_precedes (path, sleeper->woken_at, point))
            continue;
          trace (self->footprints, path, point);
          if (conflicts (self, sleeper, first_new))
            path->on_race (path,
                           &(UsPathRace){ sleeper->woken_at, path->points[point].transition, point,
                                          &point, 1 },
                           path->race_data);
          g_array_set_size (self->footprints, first_new);
        }
    }
}

gboolean
us_sleep_set_contains (const UsSleepSet *self, UsTransition transition)
{
  for (guint i = 0; i < self->sleepers->len; i++)
    if (sleeper_at (self, i)->woken_at == US_NO_POINT
        && us_transition_equal (sleeper_at (self, i)->transition, transition))
      return TRUE;
  return FALSE;
}
