/* Making a path, naming what is on it, and judging it. */
#include "us-compare.h"
#include "us-discard.h"
#include "us-error.h"
#include "us-failure-kind.h"
#include "us-path-private.h"
#include "us-run.h"
#include "us-world.h"

#include <glib/gi18n-lib.h>

static void
free_state (gpointer data)
{
  UsPathProcess *state = data;

  us_ids_clear (&state->waits);
  us_cursor_clear (&state->cursor);
  g_free (state);
}

static UsPath *
create (UsWorld *world, const UsSearch *search)
{
  UsPath *self = g_new0 (UsPath, 1);

  self->world = world;
  self->history = us_world_get_history (world);
  self->search = search;
  self->failure = self->barrier = self->entry_end = self->too_late = US_NO_POINT;
  self->processes = g_ptr_array_new_with_free_func (free_state);
  self->change_capacity = 1024;
  self->changes = g_new (UsPathUndo, self->change_capacity);
  self->channel_indices = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->candidates = g_array_new (FALSE, FALSE, sizeof (UsCandidate));
  self->first_block_width = US_FIRST_BLOCK_WIDTH;
  self->block_width = US_BLOCK_WIDTH;
  self->front_width = US_FRONT_WIDTH;
  us_path_reserve (self);
  us_path_init_clocks (self);
  self->order = us_order_new (us_path_list_vertex_causes, self);
  return self;
}

UsPath *
us_path_new (const UsSearch *search, GError **error)
{
  UsWorld *world = search->start (search->start_data, error);

  if (world == NULL)
    return NULL;
  us_world_set_checkpoint_spacing (world, 0);
  return create (world, search);
}

UsPath *
us_path_new_reading (UsWorld *world, const UsSearch *search)
{
  UsPath *self = create (world, search);

  self->is_reading = TRUE;

  /* Blocks keep messages in the order of their sending. */
  for (UsEventId id = 0; id < self->history->n_events; id++)
    if (us_history_event (self->history, id)->flags & US_EVENT_REORDERED)
      self->first_block_width = G_MAXUINT32;
  return self;
}

static void
free_path (gpointer data)
{
  UsPath *self = data;
  UsIds *lists[] = { &self->causes,   &self->event_points,   &self->clocks,  &self->timers,
                     &self->rivals,   &self->movable_causes, &self->matches, &self->scratch,
                     &self->absorbed, &self->stalls,         &self->faults,  &self->given_up };

  for (guint32 i = 0; i < self->length; i++)
    g_clear_pointer (&self->points[i].waiting, us_snapshot_free);
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    us_ids_clear (lists[i]);
  g_ptr_array_unref (self->processes);
  g_free (self->changes);
  g_clear_pointer (&self->front, us_front_free);
  g_clear_pointer (&self->spare_front, us_front_free);
  g_hash_table_unref (self->channel_indices);
  g_array_unref (self->candidates);
  us_order_free (self->order);
  us_path_release (self);
  if (!self->is_reading)
    g_clear_pointer (&self->world, us_world_free);
  g_free (self);
}

void
us_path_free (UsPath *self)
{
  us_discard (self, free_path);
}

UsWorld *
us_path_steal_world (UsPath *self)
{
  us_world_forget_woken (self->world);
  return g_steal_pointer (&self->world);
}

gboolean
us_path_check_pause (const UsPath *self, GError **error)
{
  if (self->is_paused)
    g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED, _ ("The search was stopped."));
  return !self->is_paused;
}

/* The track may have been another process's before. */
UsPathProcess *
us_path_add_state (UsPath *self, guint32 track)
{
  UsProcess *process = us_world_get_process (self->world, track);
  UsPathProcess *state;

  while (self->processes->len <= track)
    g_ptr_array_add (self->processes, g_new0 (UsPathProcess, 1));
  state = g_ptr_array_index (self->processes, track);
  state->process = process;
  state->last = US_NO_POINT;
  state->first_channel = state->last_channel = state->block.last_channel = US_NO_CHANNEL;
  state->last_timer = US_NO_POINT;
  state->name = us_name_mix (1, us_process_is_system (process) ? process->number : 0);
  state->is_at_event = FALSE;
  return state;
}

guint64
us_path_name_process (UsPath *self, guint32 track)
{
  return us_path_get_state (self, track)->name;
}

UsProcess *
us_path_find_process (UsPath *self, guint64 name)
{
  for (guint32 i = 0; i < us_world_get_n_processes (self->world); i++)
    if (!us_world_get_process (self->world, i)->dropped && us_path_name_process (self, i) == name)
      return us_world_get_process (self->world, i);
  return NULL;
}

guint32
us_path_count_earlier_signals (UsPath *self, const UsSignal *signal)
{
  if (signal->previous == US_NO_SIGNAL)
    return 0;
  signal = us_world_get_signal (self->world, signal->previous);
  return self->points[us_path_find_point (self, signal->delivered)].signal_ordinal + 1;
}

guint64
us_path_name (UsPath *self, UsTransition transition)
{
  const UsPathProcess *state;
  const UsSignal *signal;
  guint32 source = us_path_find_source (self, transition);
  guint64 name;

  switch (transition.kind)
    {
    case US_TRANSITION_TAKE:
      name = self->points[source].message_name + self->points[source].n_wakes;
      break;
    case US_TRANSITION_FIRE:
      name = source != US_NO_POINT ? self->points[source].name : us_hash (transition.timer);
      break;
    case US_TRANSITION_FAULT:
      name = us_path_name_fault (self, transition.fault);
      break;
    case US_TRANSITION_DELIVER:
      signal = us_world_get_signal (self->world, transition.subject);
      if (us_signal_is_from_port (signal))
        name = us_name_mix (self->points[us_path_find_point (self, signal->sent)].name,
                            transition.subject
                                - us_world_find_sent_signal (self->world, signal->sent));
      else
        name = us_name_mix (us_name_mix (us_path_name_process (self, signal->from),
                                         us_path_name_process (self, signal->to)),
                            us_path_count_earlier_signals (self, signal));
      break;
    default:
      state = us_path_get_state (self, transition.subject);
      name = us_name_mix (state->name, state->n_actions);
    }
  return us_name_mix (name, transition.kind);
}

gboolean
us_path_beat (UsPath *self)
{
  const UsProgress *progress = &self->search->progress;

  if (!self->is_paused && progress->func != NULL)
    self->is_paused = !progress->func (progress->data);
  return !self->is_paused;
}

void
us_path_report (UsPath *self, guint32 point, UsTransition other, guint32 need1, guint32 need2)
{
  const guint32 needs[] = { self->points[point].prior, need1, need2 };

  if (self->on_race != NULL)
    self->on_race (self, &(UsPathRace){ point, other, US_NO_POINT, needs, G_N_ELEMENTS (needs) },
                   self->race_data);
}

UsTerm
us_path_get_ending (UsPath *self)
{
  const UsProcess *entry = us_world_get_entry (self->world);

  if (!us_process_has_exited (entry))
    return US_NONE;
  return us_history_event (self->history, entry->track.events.items[entry->track.n_done - 1])
      ->detail;
}

UsFailure
us_path_judge (UsPath *self)
{
  UsProcess *waiting = NULL;

  if (us_path_is_void (self))
    return (UsFailure){ US_VERDICT_OK, NULL, US_NO_EVENT };
  if (self->failure != US_NO_POINT)
    return us_failure_from_event (self->world, self->points[self->failure].event, US_VERDICT_CRASH);
  if (!self->is_cut && !self->is_paused)
    waiting = us_world_find_deadlocked (self->world, self->search->strict);
  else if (!self->is_paused && us_path_hangs (self))
    waiting = us_world_get_entry (self->world);
  return (UsFailure){ waiting != NULL ? US_VERDICT_DEADLOCK : US_VERDICT_OK, waiting, US_NO_EVENT };
}
