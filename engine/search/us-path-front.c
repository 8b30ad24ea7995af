/* The best few candidates of a wide run, without listing them all at each point.
 *
 * A *source* is a process, a signal or a timer. Trees keep the sources by their best candidate as
 * it was when they were last listed, which is done again when the world wakes them or they come to
 * the top. */
#include "us-path-private.h"
#include "us-run.h"

/* Filling the trees costs about as much as so many full lists. */
#define MIN_FULL_LISTS 8

typedef enum
{
  MOVES,     /* by rank; they end no wait */
  WAITS,     /* by rank */
  DEADLINES, /* the same waits, the earliest first */
  N_TREES
} UsFrontTree;

typedef struct
{
  gint64 rank;
  gint64 tie;
  guint64 source; /* 0 if it is in no tree */
} UsFrontEntry;

struct _UsFront
{
  UsPreference preference;
  GTree *trees[N_TREES];
  GHashTable *entries; /* source: its UsFrontEntry for each tree */
  GArray *blocked;     /* sources that wait for a delivery, of which the world may not tell them */
  UsIds successors;    /* by signal: the next of its channel, or 0 */
  UsIds woken;

  /* How many it has seen. */
  guint32 n_points;
  guint32 n_tracks;
  guint32 n_signals;
  guint32 n_timers;
};

#define SOURCES_PER_BEAT 1024

#define SOURCE(kind, subject) ((guint64)(kind) << 32 | (subject))
#define KIND_OF(source) ((UsTransitionKind)((source) >> 32))

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const UsFrontEntry *left = a;
  const UsFrontEntry *right = b;

  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  if (left->tie != right->tie)
    return left->tie < right->tie ? -1 : 1;
  return (left->source > right->source) - (left->source < right->source);
}

static UsFront *
create (const UsPreference *preference)
{
  UsFront *self = g_new0 (UsFront, 1);

  self->preference = *preference;
  for (int i = 0; i < N_TREES; i++)
    self->trees[i] = g_tree_new (compare_entries);
  self->entries = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->blocked = g_array_new (FALSE, FALSE, sizeof (guint64));
  return self;
}

void
us_front_free (UsFront *self)
{
  for (int i = 0; i < N_TREES; i++)
    g_tree_unref (self->trees[i]);
  g_hash_table_unref (self->entries);
  g_array_unref (self->blocked);
  us_ids_clear (&self->successors);
  us_ids_clear (&self->woken);
  g_free (self);
}

void
us_path_forget_front (UsPath *self)
{
  if (self->front != NULL)
    us_world_forget_woken (self->world);
  g_clear_pointer (&self->front, us_front_free);
  g_clear_pointer (&self->spare_front, us_front_free);
  self->n_full_lists = 0;
}

gboolean
us_path_has_front (UsPath *self)
{
  guint32 width =
      self->history->tracks->len + self->timers.length + us_world_get_n_signals (self->world);

  return width > self->front_width && self->n_full_lists >= MIN (MIN_FULL_LISTS, self->front_width)
         && us_world_get_halt (self->world) == US_NONE;
}

static void
put_entry (UsFront *self, UsFrontTree tree, guint64 source, const UsFrontEntry *entry)
{
  UsFrontEntry *kept = g_hash_table_lookup (self->entries, GSIZE_TO_POINTER (source));

  if (kept == NULL && entry->source == 0)
    return;
  if (kept == NULL)
    g_hash_table_insert (self->entries, GSIZE_TO_POINTER (source),
                         kept = g_new0 (UsFrontEntry, N_TREES));
  if (compare_entries (&kept[tree], entry) == 0)
    return;
  if (kept[tree].source != 0)
    g_tree_remove (self->trees[tree], &kept[tree]);
  kept[tree] = *entry;
  if (entry->source != 0)
    g_tree_insert (self->trees[tree], &kept[tree], NULL);
}

static void
keep_lower (UsFrontEntry *best, UsFrontEntry entry)
{
  if (best->source == 0 || compare_entries (&entry, best) < 0)
    *best = entry;
}

/* Adds its candidates to the path's, and puts it in its places by the best of them. */
static gboolean
list_source (UsPath *path, guint64 source, GError **error)
{
  UsFront *self = path->front;
  const UsPreference *preference = &self->preference;
  UsFrontEntry best[N_TREES] = { 0 };
  guint first = path->candidates->len;
  gboolean is_blocked = FALSE;

  if (KIND_OF (source) == US_TRANSITION_DELIVER)
    is_blocked = !us_path_add_signal_candidate (path, (guint32)source, preference->with_long_waits);
  else if (KIND_OF (source) == US_TRANSITION_FIRE)
    us_path_add_timer_candidates (path, (guint32)source);
  else if (!us_path_add_process_candidates (path, (guint32)source, &is_blocked, error))
    return FALSE;
  if (is_blocked)
    g_array_append_val (self->blocked, source);

  for (guint i = first; i < path->candidates->len; i++)
    {
      const UsCandidate *candidate = &g_array_index (path->candidates, UsCandidate, i);
      gint64 rank =
          preference->func != NULL ? preference->func (path, candidate, preference->data) : 0;
      gint64 tie = ((gint64)candidate->priority << 32) + candidate->since;

      if (candidate->ms < 0 || preference->func != NULL)
        keep_lower (&best[candidate->ms < 0 ? MOVES : WAITS], (UsFrontEntry){ rank, tie, source });
      if (candidate->ms >= 0)
        keep_lower (&best[DEADLINES],
                    (UsFrontEntry){ candidate->deadline, candidate->since, source });
    }
  for (UsFrontTree tree = 0; tree < N_TREES; tree++)
    put_entry (self, tree, source, &best[tree]);
  return TRUE;
}

static gboolean
update_source (UsPath *path, guint64 source, GError **error)
{
  guint length = path->candidates->len;
  gboolean is_listed = list_source (path, source, error);

  g_array_set_size (path->candidates, length);
  return is_listed;
}

static void
update_signals (UsPath *path)
{
  UsFront *self = path->front;

  for (; self->n_signals < us_world_get_n_signals (path->world); self->n_signals++)
    {
      const UsSignal *signal = us_world_get_signal (path->world, self->n_signals);

      us_ids_append (&self->successors, 0);
      if (signal->previous != US_NO_SIGNAL)
        self->successors.items[signal->previous] = self->n_signals;
      update_source (path, SOURCE (US_TRANSITION_DELIVER, self->n_signals), NULL);
    }
  for (; self->n_points < path->length; self->n_points++)
    {
      UsTransition done = path->points[self->n_points].transition;

      if (done.kind != US_TRANSITION_DELIVER)
        continue;
      us_ids_append (&self->woken, us_world_get_signal (path->world, done.subject)->from);
      if (self->successors.items[done.subject] != 0)
        update_source (path, SOURCE (done.kind, self->successors.items[done.subject]), NULL);
    }
}

static void
take_woken (UsPath *path)
{
  UsIds *woken = &path->front->woken;
  guint32 first = woken->length;

  us_world_take_woken (path->world, woken);
  for (guint32 i = first; path->spare_front != NULL && i < woken->length; i++)
    us_ids_append (&path->spare_front->woken, woken->items[i]);
}

/* Taking a process to its next event may run a module's set-up, which starts processes and timers.
 */
static gboolean
update (UsPath *path, GError **error)
{
  UsFront *self = path->front;
  gboolean has_set_up = self->n_tracks == 0;

  update_signals (path);
  for (; self->n_timers < path->timers.length; self->n_timers++)
    update_source (path, SOURCE (US_TRANSITION_FIRE, path->timers.items[self->n_timers]), NULL);
  for (take_woken (path); self->woken.length > 0; take_woken (path))
    {
      for (guint32 i = 0; i < self->woken.length; i++)
        {
          /* A paused path has no candidates, whatever its front holds. */
          if ((i + 1) % SOURCES_PER_BEAT == 0 && !us_path_beat (path))
            return TRUE;
          if (!update_source (path, SOURCE (US_TRANSITION_ACT, self->woken.items[i]), error))
            return FALSE;
        }
      self->woken.length = 0;
    }
  for (; self->n_tracks < path->history->tracks->len; self->n_tracks++)
    has_set_up |= us_history_track (path->history, self->n_tracks)->spawn == US_NO_EVENT;
  if (has_set_up)
    update_source (path, SOURCE (US_TRANSITION_FIRE, US_NO_POINT), NULL);
  return TRUE;
}

static gboolean
update_blocked (UsPath *path, GError **error)
{
  g_autoptr (GArray) blocked = g_steal_pointer (&path->front->blocked);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  path->front->blocked = g_array_new (FALSE, FALSE, sizeof (guint64));
  for (guint i = 0; i < blocked->len; i++)
    if (g_hash_table_add (seen, GSIZE_TO_POINTER (g_array_index (blocked, guint64, i)))
        && !update_source (path, g_array_index (blocked, guint64, i), error))
      return FALSE;
  return TRUE;
}

static guint64
get_top (const UsFront *self, UsFrontTree tree)
{
  GTreeNode *first = g_tree_node_first (self->trees[tree]);

  return first != NULL ? ((const UsFrontEntry *)g_tree_node_key (first))->source : 0;
}

/* Lists the source that is still at the top once it has been listed.
 * @listed: by tree, the sources that were */
static gboolean
list_top (UsPath *path, UsFrontTree tree, guint64 *listed, GError **error)
{
  guint length = path->candidates->len;

  for (guint64 top; (top = get_top (path->front, tree)) != listed[tree];)
    {
      g_array_set_size (path->candidates, length);
      listed[tree] = top;
      if (top == 0 || (tree > MOVES && top == listed[MOVES])
          || (tree > WAITS && top == listed[WAITS]))
        break;

      /* The earliest timer has none to wait for. */
      if (tree == WAITS && KIND_OF (top) == US_TRANSITION_FIRE
          && us_path_is_timer_behind (path, (guint32)top))
        put_entry (path->front, tree, top, &(UsFrontEntry){ 0 });
      else if (!list_source (path, top, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
serves (const UsFront *self, const UsPreference *preference)
{
  return self != NULL && self->preference.func == preference->func
         && self->preference.data == preference->data;
}

/* Shrinking asks by two preferences in turn. */
static void
choose_front (UsPath *path, const UsPreference *preference)
{
  UsFront *spare = path->spare_front;

  if (serves (path->front, preference))
    return;
  path->spare_front = path->front;
  path->front = spare;
  if (serves (path->front, preference))
    return;
  g_clear_pointer (&path->front, us_front_free);
  path->front = create (preference);
  path->front->n_points = path->length;
  us_world_forget_woken (path->world);
}

GArray *
us_path_list_front (UsPath *self, const UsPreference *preference, GError **error)
{
  guint64 listed[N_TREES] = { 0 };

  choose_front (self, preference);
  g_array_set_size (self->candidates, 0);
  if (!update (self, error) || !list_top (self, MOVES, listed, error))
    return NULL;
  if (listed[MOVES] == 0 && self->front->blocked->len > 0
      && (!update_blocked (self, error) || !list_top (self, MOVES, listed, error)))
    return NULL;
  if (!list_top (self, WAITS, listed, error) || !list_top (self, DEADLINES, listed, error))
    return NULL;
  return us_path_finish_candidates (self, preference->with_long_waits);
}
