#include "us-checkpoints.h"
#include "us-rebuild.h"

/* The estimate lags by a checkpoint, and the allocator has some waste. */
#define MOST_HELD_BYTES (US_CHECKPOINT_CAP / 8 * 7)
#define LEAST_HELD_BYTES ((gsize)32 << 20)
#define WORK_PER_HELD_BYTE 4

#define checkpoint_at(process, i) (&g_array_index ((process)->checkpoints, UsCheckpoint, i))

void
us_checkpoints_init (UsCheckpoints *self)
{
  *self = (UsCheckpoints){ .spacing = US_CHECKPOINT_SPACING };
}

void
us_world_set_checkpoint_spacing (UsWorld *self, guint64 work)
{
  self->checkpoints.spacing = MAX (work, 1);
}

static void
clear_checkpoint (gpointer data)
{
  g_clear_pointer (&((UsCheckpoint *)data)->snapshot, us_snapshot_free);
}

static void
release (UsCheckpoints *self, UsCheckpoint *checkpoint)
{
  self->n_kept--;
  self->bytes -= us_snapshot_get_size (checkpoint->snapshot);
  clear_checkpoint (checkpoint);
}

static guint
count_not_past (const UsProcess *process, guint64 step, guint32 n_done)
{
  guint low = 0;
  guint high = process->checkpoints != NULL ? process->checkpoints->len : 0;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const UsCheckpoint *checkpoint = checkpoint_at (process, middle);

      if (checkpoint->n_done <= n_done && us_snapshot_get_steps (checkpoint->snapshot) <= step)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const UsCheckpoint *
us_process_get_checkpoint (const UsProcess *self, guint64 step, guint32 n_done)
{
  guint count = count_not_past (self, step, n_done);

  return count > 0 ? checkpoint_at (self, count - 1) : NULL;
}

guint64
us_process_find_checkpoint (const UsProcess *process, guint64 step)
{
  const UsCheckpoint *found =
      step > 0 ? us_process_get_checkpoint (process, step - 1, G_MAXUINT32) : NULL;

  return found != NULL ? us_snapshot_get_steps (found->snapshot) : process->track.first_step;
}

static void
insert (UsCheckpoints *self, UsProcess *process, guint position, UsCheckpoint checkpoint)
{
  if (process->checkpoints == NULL)
    {
      process->checkpoints = g_array_new (FALSE, FALSE, sizeof (UsCheckpoint));
      g_array_set_clear_func (process->checkpoints, clear_checkpoint);
    }
  g_array_insert_val (process->checkpoints, position, checkpoint);
  self->n_kept++;
  self->bytes += us_snapshot_get_size (checkpoint.snapshot);
}

/* What they may hold grows with the run, so that a short one is small and a long one has no wide
 * gaps. */
static gsize
get_allowance (const UsWorld *self)
{
  return CLAMP (self->work / WORK_PER_HELD_BYTE, LEAST_HELD_BYTES, MOST_HELD_BYTES);
}

guint64
us_world_offer_checkpoint (UsWorld *self, UsProcess *process, UsMachine *machine, guint32 n_done)
{
  UsCheckpoints *all = &self->checkpoints;
  guint position = count_not_past (process, us_machine_get_steps (machine), n_done);
  guint64 work = us_machine_get_work (machine);
  guint64 due = all->spacing;
  gsize live_bytes = us_term_live_bytes ();
  UsSnapshot *snapshot;

  if (position > 0)
    due += us_snapshot_get_work (checkpoint_at (process, position - 1)->snapshot);
  if (work < due)
    return due;

  snapshot = us_machine_snapshot (machine);
  insert (all, process, position, (UsCheckpoint){ snapshot, n_done });

  /* Whatever the heap has grown by since the last one may be the checkpoints' doing. */
  all->held_bytes += us_snapshot_get_size (snapshot);
  all->held_bytes += live_bytes - MIN (live_bytes, all->last_live_bytes);
  all->last_live_bytes = live_bytes;
  if (all->held_bytes > get_allowance (self))
    us_world_thin_checkpoints (self);
  return work + all->spacing;
}

static void
keep_first (UsCheckpoints *self, UsProcess *process, guint count)
{
  if (process->checkpoints == NULL || process->checkpoints->len == count)
    return;
  for (guint i = count; i < process->checkpoints->len; i++)
    {
      gsize size = us_snapshot_get_size (checkpoint_at (process, i)->snapshot);

      self->held_bytes -= MIN (self->held_bytes, size);
      release (self, checkpoint_at (process, i));
    }
  g_array_set_size (process->checkpoints, count);
  process->next_checkpoint = 0;
}

void
us_world_set_first_state (UsWorld *self, UsProcess *process, UsSnapshot *snapshot)
{
  keep_first (&self->checkpoints, process, 0);
  g_clear_pointer (&process->machine, us_machine_free);
  insert (&self->checkpoints, process, 0, (UsCheckpoint){ snapshot, 0 });
  process->track.first_step = us_snapshot_get_steps (snapshot);
  process->track.step = process->track.last_step = process->track.first_step;
}

void
us_checkpoints_trim (UsCheckpoints *self, UsProcess *process)
{
  const UsTrack *track = &process->track;

  keep_first (self, process,
              process->dropped ? 0
                               : count_not_past (process, track->last_step, track->events.length));
}

/* Leaves them at least @gap apart, but for the one that the cut is rebuilt from and a first state.
 * Returns: whether a wider gap would free more. */
static gboolean
thin_process (UsCheckpoints *self, UsProcess *process, guint64 gap)
{
  guint needed = count_not_past (process, process->track.step, process->track.n_done) - 1;
  gboolean has_spare = FALSE;
  guint64 kept_work = 0;
  guint n_kept = 0;

  for (guint i = 0; i < process->checkpoints->len; i++)
    {
      UsCheckpoint checkpoint = *checkpoint_at (process, i);
      guint64 work = us_snapshot_get_work (checkpoint.snapshot);
      gboolean pinned = i == needed || (i == 0 && process->track.first_step > 0);

      checkpoint_at (process, i)->snapshot = NULL;
      if (!pinned && work < kept_work + gap)
        {
          release (self, &checkpoint);
          continue;
        }
      *checkpoint_at (process, n_kept++) = checkpoint;
      kept_work = work;
      has_spare |= !pinned;
    }
  g_array_set_size (process->checkpoints, n_kept);
  return has_spare;
}

gboolean
us_world_thin_checkpoints (UsWorld *self)
{
  UsCheckpoints *all = &self->checkpoints;
  guint n_before = all->n_kept;
  gsize bytes_before = us_term_live_bytes () + all->bytes;
  g_auto (UsIds) with_spare = { 0 };
  gsize freed;

  for (guint32 i = 0; i < self->history->tracks->len; i++)
    if (us_world_track (self, i)->checkpoints != NULL)
      us_ids_append (&with_spare, i);
  for (guint64 gap = 2 * all->spacing; with_spare.length > 0 && all->n_kept > n_before / 3 * 2;
       gap *= 2)
    {
      guint32 n_left = 0;

      for (guint32 i = 0; i < with_spare.length; i++)
        if (thin_process (all, us_world_track (self, with_spare.items[i]), gap))
          with_spare.items[n_left++] = with_spare.items[i];
      with_spare.length = n_left;
    }

  /* Those that stay hold about as much, each, as those that went. */
  all->last_live_bytes = us_term_live_bytes ();
  freed = bytes_before - all->last_live_bytes - all->bytes;
  all->held_bytes =
      MIN (freed / MAX (1, n_before - all->n_kept) * all->n_kept, get_allowance (self) / 4 * 3);
  return all->n_kept < n_before;
}

gboolean
us_world_is_out_of_memory (UsWorld *self)
{
  while (us_world_get_bytes (self) > self->budget)
    if (!us_world_thin_checkpoints (self))
      return TRUE;
  return FALSE;
}
