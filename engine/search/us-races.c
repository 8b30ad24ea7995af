#include "us-error.h"
#include "us-events.h"
#include "us-plan-private.h"
#include "us-races-private.h"
#include "us-variants.h"

#include <glib/gi18n-lib.h>

/* For each event that memory has room for. A receive of a server has a rival for each client. */
#define MAX_RACES_PER_EVENT 4

#define RACES_PER_BEAT 4096

typedef struct
{
  UsRace race;
  guint64 name; /* of the other transition */
  guint32 first_need;
  guint32 n_needs;
  guint32 point;
  guint64 event_name;
  guint32 floor; /* it needs the points below this too: those before the clock last jumped */
} UsRaceEntry;

struct _UsRaces
{
  GArray *entries;
  UsIds needs;
  UsIds events; /* by point */
  UsPlan *plan;
  UsEventId horizon;
  gboolean is_crowded;
  gboolean delayed_delivery;
};

static UsRace
classify (const UsPath *path, const UsPathRace *race)
{
  UsEventId event = path->points[race->point].event;
  UsTransitionKind kind = race->other.kind;
  UsEventId subject = US_NO_EVENT;

  if (race->is_variant)
    return (UsRace){ US_RACE_VARIANT, event, US_NO_EVENT, race->other.variant };
  if (race->other_point != US_NO_POINT)
    return (UsRace){ US_RACE_ORDER, event, path->points[race->other_point].event };
  if (kind == US_TRANSITION_TAKE || kind == US_TRANSITION_FIRE)
    subject = race->other.subject;
  if (path->points[race->point].transition.kind == US_TRANSITION_DELIVER)
    return (UsRace){ US_RACE_KILL, event, subject };
  if (kind == US_TRANSITION_FIRE)
    return (UsRace){ US_RACE_TIMER, event, subject };
  return (UsRace){ kind == US_TRANSITION_TAKE ? US_RACE_MESSAGE : US_RACE_TIMEOUT, event, subject };
}

static gboolean
is_system (UsWorld *world, UsEventId id)
{
  return id == US_NO_EVENT || us_event_is_system (world, us_event_get (world, id));
}

/* The name of a process's move counts its events, and the path has counted those up to the race. */
static void
note_race (UsPath *path, const UsPathRace *race, gpointer data)
{
  UsRaces *self = data;
  UsRaceEntry entry = { classify (path, race), 0,           self->needs.length,
                        race->n_needs,         race->point, path->points[race->point].name };

  if (race->other.kind == US_TRANSITION_NONE || !us_path_allows (path, race)
      || (is_system (path->world, entry.race.event) && is_system (path->world, entry.race.other)))
    return;
  entry.name = race->other_point != US_NO_POINT ? path->points[race->other_point].name
               : race->is_variant ? us_name_mix (entry.event_name, race->other.variant)
                                  : us_path_name (path, race->other);
  entry.floor = path->barrier != US_NO_POINT ? path->barrier : 0;
  for (guint32 i = 0; i < race->n_needs; i++)
    us_ids_append (&self->needs, race->needs[i]);
  g_array_append_val (self->entries, entry);
}

static void
add_faults (UsRaces *self, const UsPath *path)
{
  for (guint32 i = 0; i < path->faults.length; i++)
    {
      guint32 index = path->faults.items[i];
      const UsPathPoint *point = &path->points[index];
      UsRaceEntry entry = { { US_RACE_FAULT, point->event, US_NO_EVENT },
                            ~point->name,
                            .point = index,
                            .event_name = point->name };

      g_array_append_val (self->entries, entry);
    }
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const UsRace *left = a;
  const UsRace *right = b;

  if (left->other != right->other)
    return left->other < right->other ? -1 : 1;
  if (left->kind != right->kind)
    return left->kind < right->kind ? -1 : 1;
  if (left->variant != right->variant)
    return left->variant < right->variant ? -1 : 1;
  return (int)(((const UsRaceEntry *)a)->first_need - ((const UsRaceEntry *)b)->first_need);
}

/* By point first, which takes one pass: a single sort of millions could not be paused. */
static void
sort_entries (UsRaces *self, UsPath *path)
{
  g_autoptr (GArray) found = self->entries;
  g_autofree guint32 *ends = g_new0 (guint32, path->length + 1);
  UsRaceEntry *sorted;

  self->entries = g_array_sized_new (FALSE, FALSE, sizeof (UsRaceEntry), found->len);
  sorted = (UsRaceEntry *)g_array_set_size (self->entries, found->len)->data;
  for (guint i = 0; i < found->len; i++)
    ends[g_array_index (found, UsRaceEntry, i).point + 1]++;
  for (guint32 point = 1; point < path->length; point++)
    ends[point] += ends[point - 1];
  for (guint i = 0; i < found->len && (i % RACES_PER_BEAT != 0 || us_path_beat (path)); i++)
    sorted[ends[g_array_index (found, UsRaceEntry, i).point]++] =
        g_array_index (found, UsRaceEntry, i);
  for (guint32 point = 0, first = 0; point < path->length && !path->is_paused
                                     && (point % RACES_PER_BEAT != 0 || us_path_beat (path));
       first = ends[point++])
    if (ends[point] > first + 1)
      qsort (sorted + first, ends[point] - first, sizeof (UsRaceEntry), compare_entries);
}

UsSearch
us_search_adapt (const UsSearch *self, UsWorld *world)
{
  UsSearch adapted = *self;

  adapted.delayed_delivery |= us_world_has_delayed_message (world);
  return adapted;
}

UsRaces *
us_races_find (UsWorld *world, const UsSearch *search, GError **error)
{
  UsSearch adapted = us_search_adapt (search, world);
  g_autoptr (UsPath) path = us_path_new_reading (world, &adapted);
  g_autoptr (UsRaces) self = g_new0 (UsRaces, 1);

  self->entries = g_array_new (FALSE, FALSE, sizeof (UsRaceEntry));
  self->delayed_delivery = adapted.delayed_delivery;
  path->on_race = note_race;
  path->race_data = self;
  us_path_allow_for (path, path->history->n_events);
  while (us_path_read_event (path))
    path->is_cut |= self->entries->len / MAX_RACES_PER_EVENT >= us_search_get_max_events (world);
  self->plan = us_plan_new_unless_paused (path);
  if (!us_path_check_pause (path, error))
    return NULL;

  self->horizon = US_NO_EVENT;
  if (path->is_cut)
    self->horizon = path->length > 0 ? path->points[path->length - 1].event + 1 : 0;
  self->is_crowded = (path->gaps & US_GAP_CROWD) != 0;
  for (guint32 i = 0; i < path->length; i++)
    us_ids_append (&self->events, path->points[i].event);
  add_faults (self, path);
  sort_entries (self, path);
  return us_path_check_pause (path, error) ? g_steal_pointer (&self) : NULL;
}

void
us_races_free (UsRaces *self)
{
  g_array_unref (self->entries);
  us_ids_clear (&self->needs);
  us_ids_clear (&self->events);
  g_clear_pointer (&self->plan, us_plan_free);
  g_free (self);
}

guint
us_races_count (const UsRaces *self)
{
  return self->entries->len;
}

const UsRace *
us_races_get (const UsRaces *self, guint index)
{
  return &g_array_index (self->entries, UsRaceEntry, index).race;
}

UsEventId
us_races_get_horizon (const UsRaces *self)
{
  return self->horizon;
}

gboolean
us_races_is_crowded (const UsRaces *self)
{
  return self->is_crowded;
}

const UsPlan *
us_races_get_plan (const UsRaces *self)
{
  return self->plan;
}

UsRaceName
us_races_get_name (const UsRaces *self, guint index)
{
  const UsRaceEntry *entry = &g_array_index (self->entries, UsRaceEntry, index);

  return (UsRaceName){ entry->event_name, entry->name };
}

UsEventId
us_races_find_named (const UsRaces *self, guint64 name)
{
  const UsDecision *decision = g_hash_table_lookup (self->plan->by_name, &name);

  return decision != NULL ? self->events.items[decision->point] : US_NO_EVENT;
}

gboolean
us_races_is_reversed (const UsRaces *self, guint index, const UsPlan *plan)
{
  UsRaceName name = us_races_get_name (self, index);

  if (us_races_get (self, index)->kind == US_RACE_FAULT)
    return us_plan_find (plan, name.event) == G_MAXUINT32;
  return us_plan_find (plan, name.other) < us_plan_find (plan, name.event);
}

gboolean
us_races_leads_to (const UsRaces *self, guint64 earlier, guint64 later)
{
  guint32 cause = us_plan_find (self->plan, earlier);
  guint32 effect = us_plan_find (self->plan, later);
  g_autofree gboolean *causes =
      MAX (cause, effect) != G_MAXUINT32
          ? us_plan_close (self->plan, 0, &self->plan->decisions[effect].point, 1)
          : NULL;

  return causes != NULL && causes[cause];
}

/* A listed random number may be that of variant 0 as well. */
static gboolean
takes_other_way (const UsPlan *plan, const UsRaceEntry *entry)
{
  const UsDecision *decision = g_hash_table_lookup (plan->by_name, &entry->event_name);

  if (entry->race.kind == US_RACE_FAULT)
    return decision == NULL;
  return entry->race.kind == US_RACE_VARIANT && decision != NULL
         && (decision->variant == entry->race.variant
             || (decision->call != US_NONE && us_tuple_get (decision->call, 1) == US_ATOM ("random")
                 && us_random_is_listed (us_tuple_get (decision->call, 2))
                 && decision->choice.result == us_small (entry->race.variant)));
}

/* Of the other sides of one event, it is the one that comes first there. */
guint
us_races_find_reversed (const UsRaces *self, const UsPlan *plan, guint from)
{
  guint found = G_MAXUINT;
  guint32 earliest = G_MAXUINT32;

  for (guint i = from; i < self->entries->len; i++)
    {
      UsRaceName name = us_races_get_name (self, i);
      guint32 position = us_plan_find (plan, name.other);

      if (found != G_MAXUINT && name.event != us_races_get_name (self, found).event)
        break;
      if (found == G_MAXUINT
          && takes_other_way (plan, &g_array_index (self->entries, UsRaceEntry, i)))
        return i;
      if (position < MIN (earliest, us_plan_find (plan, name.event)))
        {
          found = i;
          earliest = position;
        }
    }
  return found;
}

/* Marks, by position, the points up to @last that do not follow from @point. */
static void
add_independent (const UsPlan *plan, guint32 point, guint32 last, gboolean *kept)
{
  g_autofree gboolean *follows = g_new0 (gboolean, last + 1);

  follows[point] = TRUE;
  for (guint32 later = point + 1; later <= last; later++)
    {
      follows[later] = plan->floors[later] > point;
      for (guint32 i = plan->first_causes[later]; i < plan->first_causes[later + 1]; i++)
        follows[later] |= follows[plan->causes[i]];
    }
  for (guint32 i = 0; i < plan->length; i++)
    kept[i] |= plan->decisions[i].point <= last && !follows[plan->decisions[i].point];
}

static UsPush
push_other_side (const UsRaces *self, const UsRaceEntry *entry, UsPath *path, gboolean is_alone,
                 GError **error)
{
  const guint32 *needs = self->needs.items + entry->first_need;
  g_autofree gboolean *kept = us_plan_close (self->plan, entry->floor, needs, entry->n_needs);
  const UsDecision *other = g_hash_table_lookup (self->plan->by_name, &entry->name);
  guint32 last =
      entry->race.kind == US_RACE_ORDER && other != NULL ? other->point - 1 : entry->point;
  UsGuide guide = { self->plan, .keeps_numbers = TRUE,
                    .varies = entry->race.kind == US_RACE_VARIANT, .varied_name = entry->event_name,
                    .variant = entry->race.variant };

  for (guint32 i = 0; i < entry->n_needs; i++)
    last = needs[i] != US_NO_POINT ? MAX (last, needs[i]) : last;
  if (is_alone)
    add_independent (self->plan, entry->point, last, kept);
  if (!us_path_repeat (path, self->plan, kept, error))
    return US_PUSH_FAILED;
  if (entry->race.kind == US_RACE_FAULT)
    return US_PUSH_DONE;
  return us_path_push_named (path, &guide, guide.varies ? entry->event_name : entry->name, error);
}

gboolean
us_races_reverse (const UsRaces *self, guint index, UsPath *path, gboolean *is_alone,
                  GError **error)
{
  const UsRaceEntry *entry = &g_array_index (self->entries, UsRaceEntry, index);
  UsGuide guide = { self->plan, .keeps_numbers = TRUE,
                    .left_out = entry->race.kind == US_RACE_FAULT ? entry->event_name : 0 };
  UsPush result = push_other_side (self, entry, path, TRUE, error);

  *is_alone = result == US_PUSH_DONE;
  if (result == US_PUSH_IMPOSSIBLE)
    result = push_other_side (self, entry, path, FALSE, error);
  if (result == US_PUSH_FAILED || !us_path_check_pause (path, error))
    return FALSE;
  if (result == US_PUSH_DONE)
    return us_path_follow (path, &guide, error) && us_path_check_pause (path, error);
  g_set_error_literal (error, US_ERROR, US_ERROR_MISMATCH,
                       _ ("This run cannot be made again up to the race: it depends on an edit, or "
                          "on something from outside the program."));
  return FALSE;
}

UsPlan *
us_races_take (const UsRaces *self, guint index, const UsSearch *search, GError **error)
{
  UsSearch adapted = *search;
  g_autoptr (UsPath) path = NULL;
  gboolean is_alone;

  adapted.delayed_delivery = self->delayed_delivery;
  path = us_path_new (&adapted, error);
  return path != NULL && us_races_reverse (self, index, path, &is_alone, error) ? us_plan_new (path)
                                                                                : NULL;
}
