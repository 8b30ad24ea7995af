#include "us-rebuild.h"
#include "us-checkpoints.h"
#include "us-error.h"
#include "us-machines.h"
#include "us-recorded.h"

UsMachine *
us_world_start_machine (UsWorld *self, UsTerm pid, UsTerm start)
{
  if (!us_is_tuple (start))
    return us_machine_new (self->code, pid, start, US_NIL);
  return us_machine_new_mfa (self->code, pid, us_tuple_get (start, 0), us_tuple_get (start, 1),
                             us_tuple_get (start, 2));
}

static void
start_from (UsCursor *self, const UsCheckpoint *checkpoint)
{
  self->machine = checkpoint != NULL ? us_snapshot_restore (checkpoint->snapshot)
                                     : us_world_start_machine (self->world, self->process->pid,
                                                               self->process->start);
  self->n_done = checkpoint != NULL ? checkpoint->n_done : 0;
  if (checkpoint == NULL)
    us_machine_inherit_uses (self->machine, self->process->uses);
}

void
us_event_feed (const UsEvent *event, UsMachine *machine, const UsStop *stop)
{
  gboolean fits = TRUE;

  if (G_UNLIKELY (event->flags & US_EVENT_STEPLESS) && event->kind != US_KIND_EDIT)
    return;
  if (!(event->flags & US_EVENT_STEPLESS))
    us_machine_clear_first_uses (machine);

  /* Whatever comes from outside brings its atoms along. */
  if (event->kind == US_KIND_INPUT && us_is_counted (event->value))
    us_machine_note_atoms (machine, event->value);
  switch (event->kind)
    {
    case US_KIND_LOOKUP:
      us_machine_dispatch (machine, event->value);
      break;
    case US_KIND_RECEIVE:
      fits = us_machine_take (machine, event->value);
      break;
    case US_KIND_TIMEOUT:
      us_machine_time_out (machine);
      break;
    case US_KIND_EDIT:
      fits = us_machine_set_variable (machine, us_small_value (us_tuple_get (event->detail, 0)),
                                      us_tuple_get (event->detail, 1), event->value);
      break;
    case US_KIND_SEND:
      us_machine_answer (machine, us_send_get_answer (stop->bif, event->value));
      break;
    default:
      if ((event->flags & US_EVENT_RAISED) && event->kind != US_KIND_FAILED
          && stop->bif->intercepted)
        us_machine_raise_as (machine, us_tuple_get (event->value, 0),
                             us_term_ref (us_tuple_get (event->value, 1)));
      else if (event->flags & US_EVENT_RAISED)
        us_machine_raise (machine, us_term_ref (event->value));
      else if (event->kind == US_KIND_WAKE && stop->bif->arity == 3)
        us_machine_restart (machine, us_tuple_get (event->detail, 2),
                            us_tuple_get (event->detail, 3), us_tuple_get (event->detail, 4));
      else
        us_machine_answer (machine, us_term_ref (event->value));
    }
  g_assert (fits);
}

/* Runs to @step, where no event lies before it. Returns NULL if a watch stopped it. */
static const UsStop *
run_to (UsCursor *self, guint64 step, guint64 *next_checkpoint)
{
  for (;;)
    {
      guint64 limit = MIN (step, us_machine_get_steps (self->machine) + US_CHECKPOINT_SPACING / 4);
      const UsStop *stop = us_machine_run (self->machine, limit);

      if (stop->status == US_MACHINE_WATCH)
        return NULL;
      if (us_machine_get_work (self->machine) >= *next_checkpoint)
        *next_checkpoint =
            us_world_offer_checkpoint (self->world, self->process, self->machine, self->n_done);
      if (us_machine_get_steps (self->machine) == step)
        return stop;

      /* It went this way before, so what it needs is loaded. */
      self->n_plain_calls += us_stop_is_lookup (stop);
      if (us_stop_can_decline (stop))
        us_machine_decline (self->machine);
      else
        g_assert (stop->status == US_MACHINE_LIMIT);
    }
}

const UsStop *
us_cursor_reach (UsCursor *self, const UsEvent *event)
{
  const UsStop *stop = us_machine_run (self->machine, event->step);

  while (us_stop_is_lookup (stop) && !(event->flags & US_EVENT_STEPLESS)
         && !us_event_is_lookup_at (event, stop))
    {
      self->n_plain_calls++;
      us_machine_decline (self->machine);
      us_machine_run (self->machine, event->step);
    }
  return stop;
}

/* Goes to @step, through no more than the first @n_events of the track. */
static gboolean
walk (UsCursor *self, guint64 step, guint32 n_events)
{
  const UsIds *events = &self->process->track.events;
  guint64 next_checkpoint = 0;

  for (; self->n_done < n_events; self->n_done++)
    {
      const UsEvent *event = us_world_event (self->world, events->items[self->n_done]);
      const UsStop *stop;

      if (event->kind == US_KIND_EXIT)
        step = MIN (step, event->step);
      if (event->kind == US_KIND_EXIT || us_event_step_after (event) > step)
        break;
      stop = run_to (self, event->step, &next_checkpoint);
      if (stop == NULL)
        return TRUE;
      if (G_UNLIKELY (us_stop_is_lookup (stop)))
        us_cursor_reach (self, event);
      us_event_feed (event, self->machine, stop);
    }
  return us_machine_get_steps (self->machine) <= step
         && run_to (self, step, &next_checkpoint) == NULL;
}

void
us_cursor_init (UsCursor *self, UsWorld *world, UsProcess *process, guint64 step)
{
  step = CLAMP (step, process->track.first_step, process->track.last_step);
  *self = (UsCursor){ world, process };
  start_from (self, us_process_get_checkpoint (process, step, G_MAXUINT32));
  us_cursor_advance (self, step);
}

void
us_cursor_init_unstarted (UsCursor *self, UsWorld *world, UsProcess *process)
{
  *self = (UsCursor){ world, process };
  start_from (self, NULL);
}

void
us_cursor_clear (UsCursor *self)
{
  g_clear_pointer (&self->machine, us_machine_free);
}

gboolean
us_cursor_advance (UsCursor *self, guint64 step)
{
  const UsTrack *track = &self->process->track;

  return walk (self, MIN (step, track->last_step), track->events.length);
}

static gboolean
is_machine_best_start (const UsProcess *process, const UsCheckpoint *checkpoint)
{
  guint64 steps;

  if (process->machine == NULL)
    return FALSE;
  steps = us_machine_get_steps (process->machine);
  return steps <= process->track.step && process->machine_done <= process->track.n_done
         && (checkpoint == NULL || us_snapshot_get_steps (checkpoint->snapshot) <= steps);
}

void
us_world_rebuild (UsWorld *self, UsProcess *process)
{
  const UsTrack *track = &process->track;
  const UsCheckpoint *checkpoint = us_process_get_checkpoint (process, track->step, track->n_done);
  UsCursor cursor = { self, process, process->machine, process->machine_done };

  if (!is_machine_best_start (process, checkpoint))
    {
      g_clear_pointer (&process->machine, us_machine_free);
      start_from (&cursor, checkpoint);
    }
  us_machine_set_watch (cursor.machine, NULL, NULL);
  walk (&cursor, track->step, track->n_done);
  process->machine = cursor.machine;
  process->machine_done = cursor.n_done;
  process->next_checkpoint = 0;
}

UsMachine *
us_world_get_machine (UsWorld *self, UsProcess *process)
{
  UsMachine *machine = us_world_sync (self, process);

  us_machine_run (machine, us_machine_get_steps (machine));
  return machine;
}

static const UsSite *
find_users_site (UsWorld *self, UsProcess *process, guint32 site)
{
  const UsMachine *machine = us_world_get_machine (self, process);
  UsFrame frame;

  if (us_machine_get_depth (machine) == 0)
    return us_code_get_site (self->code, site);
  frame = us_machine_get_top_frame (machine);
  do
    if (!frame.site->function->module->library)
      return frame.site;
  while (us_machine_get_caller (machine, &frame));
  return us_code_get_site (self->code, site);
}

void
us_world_set_unsupported (UsWorld *self, UsProcess *process, guint32 site, const char *message,
                          GError **error)
{
  const UsSite *place = find_users_site (self, process, site);

  us_set_error_at (error, US_ERROR_UNSUPPORTED, place->file, place->span.start_line,
                   place->span.start_column, "%s", message);
}

void
us_world_decline (UsWorld *self, UsProcess *process)
{
  us_machine_decline (us_world_sync (self, process));
}

gboolean
us_world_pass_call (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  gboolean is_lookup = us_stop_is_lookup (stop);

  /* A new call of a shared module is an event. One that is known may be older than the sharing. */
  if (is_lookup ? process->track.step == process->track.last_step
                : (self->recorded.intercepting && self->outside.depth == 0)
                      || us_world_is_stalled (self, process, process->track.step))
    return FALSE;

  /* Its future may have the answer, after events that take no step. */
  for (guint32 i = process->track.n_done; i < process->track.events.length; i++)
    {
      UsEventId next = process->track.events.items[i];

      if (us_world_event (self, next)->step != process->track.step)
        break;
      if (is_lookup ? us_event_is_lookup_at (us_world_event (self, next), stop)
                    : us_is_small (us_world_get_annotation (self, next)))
        return FALSE;
    }
  us_machine_decline (process->machine);
  return TRUE;
}
