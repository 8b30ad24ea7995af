#include "us-hits.h"

#include "us-events.h"
#include "us-scan.h"

/* The search looks this many events away from the cut, and then ever further. */
#define FIRST_REACH 256
#define EVENTS_PER_PULSE 1024

UsBreakpoint *
us_hit_search_test_step (UsHitSearch *self, const UsMachine *machine)
{
  if (!self->system && us_pid_number (us_machine_get_pid (machine)) >= US_SYSTEM_BASE)
    return NULL;
  for (guint i = 0; i < self->breakpoints->len; i++)
    if (us_breakpoint_is_tested_late (self->breakpoints->pdata[i]) == self->late
        && us_breakpoint_hits_step (self->breakpoints->pdata[i], machine))
      return self->breakpoints->pdata[i];
  return NULL;
}

UsBreakpoint *
us_hit_search_test_event (UsHitSearch *self, UsEventId id)
{
  if (!self->system && us_event_is_system (self->world, us_event_get (self->world, id)))
    return NULL;
  for (guint i = 0; i < self->breakpoints->len; i++)
    if (us_breakpoint_hits_event (self->breakpoints->pdata[i], id))
      return self->breakpoints->pdata[i];
  return NULL;
}

gboolean
us_hit_search_watch (UsMachine *machine, const UsSite *site, gpointer data)
{
  const UsHitSearch *self = data;

  for (guint i = 0; i < self->breakpoints->len; i++)
    if (us_breakpoint_is_tested_late (self->breakpoints->pdata[i])
            ? us_machine_get_raised (machine) != US_NONE
            : us_breakpoint_is_at (self->breakpoints->pdata[i], site))
      return TRUE;
  return FALSE;
}

static gboolean
confirm_step (UsMachine *machine, const UsSite *site, gpointer data)
{
  return us_hit_search_test_step (data, machine) != NULL;
}

gboolean
us_hit_search_has_kind (UsHitSearch *self, gboolean on_steps)
{
  for (guint i = 0; i < self->breakpoints->len; i++)
    if (us_breakpoint_is_on_steps (self->breakpoints->pdata[i]) == on_steps)
      return TRUE;
  return FALSE;
}

/* Whether any breakpoint on steps is tested as self->late says. */
static gboolean
has_step_tests (const UsHitSearch *self)
{
  for (guint i = 0; i < self->breakpoints->len; i++)
    if (us_breakpoint_is_on_steps (self->breakpoints->pdata[i])
        && us_breakpoint_is_tested_late (self->breakpoints->pdata[i]) == self->late)
      return TRUE;
  return FALSE;
}

static UsScan
make_scan (UsHitSearch *self)
{
  return (UsScan){ self->world, us_hit_search_watch, confirm_step,
                   self,        self->progress,      self->paused };
}

static gboolean
is_searched (UsHitSearch *self, const UsProcess *process)
{
  return !process->dropped && !process->failed && (self->system || !us_process_is_hidden (process));
}

static UsHit
make_step_hit (UsHitSearch *self, UsProcess *process, guint64 step)
{
  guint32 before = us_world_count_events_before (self->world, process, step);
  UsEventId after = before > 0 ? process->track.events.items[before - 1] : process->track.spawn;

  return (UsHit){ process, step, after == US_NO_EVENT ? 0 : after + 1 };
}

/* @tested: the step at which the hit was noticed */
static UsHit
make_noticed_hit (UsHitSearch *self, UsProcess *process, guint64 tested)
{
  return make_step_hit (self, process, tested - self->late);
}

static gboolean
test_event (UsHitSearch *self, UsEventId id, UsHit *hit)
{
  const UsEvent *event = us_event_get (self->world, id);
  UsBreakpoint *breakpoint =
      us_event_is_dropped (event) ? NULL : us_hit_search_test_event (self, id);

  if (id % EVENTS_PER_PULSE == 0 && !self->progress->func (self->progress->data))
    self->paused = TRUE;
  if (breakpoint != NULL)
    *hit = (UsHit){ us_event_get_process (self->world, us_event_get (self->world, id)), US_NO_STEP,
                    id + 1, breakpoint };
  return breakpoint != NULL;
}

static int
compare_hits (gconstpointer first, gconstpointer second)
{
  const UsHit *a = first;
  const UsHit *b = second;

  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  if ((a->step == US_NO_STEP) != (b->step == US_NO_STEP))
    return a->step == US_NO_STEP ? -1 : 1;
  if (a->process != b->process)
    return a->process->index < b->process->index ? -1 : 1;
  return (a->step > b->step) - (a->step < b->step);
}

/* The first step of @process whose rank is above @rank. */
static guint64
find_step_above (UsHitSearch *self, const UsProcess *process, guint32 rank)
{
  const UsTrack *track = &process->track;
  guint32 position = us_ids_count_below (&track->events, rank);

  if (track->spawn != US_NO_EVENT && track->spawn >= rank)
    return 0;
  if (position == track->events.length)
    return track->last_step + 1;
  return us_event_get (self->world, track->events.items[position])->step + 1;
}

/* The step that shows the nearest hit of @process whose rank is not beyond @rank, or US_NO_STEP. */
static guint64
find_step (UsHitSearch *self, UsScan *scan, UsProcess *process, gboolean forwards, guint32 rank)
{
  guint64 now = process->track.step;
  guint64 skip = g_hash_table_contains (self->shown, process) ? 1 : 0;
  guint64 end;

  if (!forwards)
    {
      if (!us_world_is_spawned (self->world, process) || now < skip)
        return US_NO_STEP;
      return us_scan_last (scan, process,
                           (rank > 0 ? find_step_above (self, process, rank - 1) : 0) + self->late,
                           now - skip + self->late);
    }
  end = find_step_above (self, process, rank);
  if (end == 0 || (now == process->track.last_step && us_world_is_spawned (self->world, process)))
    return US_NO_STEP;
  return us_scan_first (scan, process, now + skip + self->late, end - 1 + self->late);
}

static void
name_breakpoint (UsHitSearch *self, UsHit *hit)
{
  g_auto (UsCursor) cursor;

  us_cursor_init (&cursor, self->world, hit->process, hit->step + self->late);
  hit->breakpoint = us_hit_search_test_step (self, cursor.machine);
}

static gboolean
find_step_hit (UsHitSearch *self, gboolean forwards, guint32 rank, gboolean found, UsHit *best)
{
  UsScan scan = make_scan (self);

  for (guint32 i = 0; i < us_world_get_n_processes (self->world) && !scan.paused; i++)
    {
      UsProcess *process = us_world_get_process (self->world, i);
      guint64 step = is_searched (self, process)
                         ? find_step (self, &scan, process, forwards, found ? best->rank : rank)
                         : US_NO_STEP;
      UsHit hit;

      if (step == US_NO_STEP)
        continue;
      hit = make_noticed_hit (self, process, step);
      if (!found || (compare_hits (&hit, best) < 0) == forwards)
        *best = hit;
      found = TRUE;
    }
  self->paused = scan.paused;
  if (found && best->breakpoint == NULL)
    name_breakpoint (self, best);
  return found;
}

/* The event @distance away from the end at which the search starts. */
static UsEventId
get_id_at (const UsHistory *history, gboolean forwards, guint64 distance)
{
  return forwards ? distance : history->n_events - 1 - distance;
}

gboolean
us_hit_search_find (UsHitSearch *self, gboolean forwards, UsHit *hit)
{
  const UsHistory *history = us_world_get_history (self->world);
  gboolean on_events = us_hit_search_has_kind (self, FALSE);
  gboolean found = FALSE;
  guint64 distance = 0;

  if (self->breakpoints->len == 0)
    return FALSE;
  for (guint64 reach = self->one_event ? 1 : FIRST_REACH; !found && !self->paused; reach *= 8)
    {
      for (guint64 n = 0; n < reach && distance < history->n_events && !found && !self->paused;
           distance++)
        {
          UsEventId id = get_id_at (history, forwards, distance);

          if (us_event_is_done (us_history_event (history, id)) == forwards)
            continue;
          found = on_events && test_event (self, id, hit);
          n++;
        }
      for (self->late = FALSE; self->late <= TRUE; self->late++)
        if (has_step_tests (self))
          found = find_step_hit (self, forwards, forwards ? distance : history->n_events - distance,
                                 found, hit);
      if (distance == history->n_events || self->one_event)
        break;
    }
  return found && !self->paused;
}

/* Returns: the rank above which no hit can be among them. */
static guint32
keep_earliest (GArray *hits, guint most)
{
  g_array_sort (hits, compare_hits);
  if (hits->len < most)
    return G_MAXUINT32;
  g_array_set_size (hits, most);
  return g_array_index (hits, UsHit, most - 1).rank;
}

/* Any process may have the earliest hits, so each is scanned as far as the latest that is kept. */
static void
list_step_hits (UsHitSearch *self, GArray *hits, guint most)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (guint64));
  UsScan scan = make_scan (self);
  guint32 rank = keep_earliest (hits, most);

  for (guint32 i = 0; i < us_world_get_n_processes (self->world) && !scan.paused; i++)
    {
      UsProcess *process = us_world_get_process (self->world, i);
      guint64 end = is_searched (self, process) ? find_step_above (self, process, rank) : 0;

      g_array_set_size (steps, 0);
      if (end > 0)
        us_scan_all (&scan, process, self->late, end - 1 + self->late, steps, most);
      for (guint s = 0; s < steps->len; s++)
        {
          UsHit hit = make_noticed_hit (self, process, g_array_index (steps, guint64, s));

          g_array_append_val (hits, hit);
        }
      if (hits->len >= (rank == G_MAXUINT32 ? most : 2 * most))
        rank = keep_earliest (hits, most);
    }
  self->paused = scan.paused;
}

GArray *
us_hit_search_list (UsHitSearch *self, guint most)
{
  guint32 n_events =
      us_hit_search_has_kind (self, FALSE) ? us_world_get_history (self->world)->n_events : 0;
  GArray *hits = g_array_new (FALSE, FALSE, sizeof (UsHit));
  UsHit hit;

  for (UsEventId id = 0; id < n_events && hits->len < most && !self->paused; id++)
    if (test_event (self, id, &hit))
      g_array_append_val (hits, hit);
  for (self->late = FALSE; self->late <= TRUE; self->late++)
    if (has_step_tests (self))
      list_step_hits (self, hits, most);
  keep_earliest (hits, most);
  return hits;
}
