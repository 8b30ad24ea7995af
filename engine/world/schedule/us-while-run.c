#include "us-while-run.h"

#include "us-move.h"
#include "us-transition.h"

static gboolean
is_step (UsWorld *self, UsEventId id)
{
  return us_event_is_while_step (us_history_event (us_world_get_history (self), id));
}

static gboolean
redo_unless_step (UsWorld *self, UsEventId id, UsIds *redone)
{
  g_auto (UsMove) move = { 0 };

  if (is_step (self, id))
    return FALSE;
  us_world_plan_replay (self, id, &move);
  for (guint32 i = 0; i < move.events.length; i++)
    if (is_step (self, move.events.items[i]))
      return FALSE;

  us_world_move (self, &move);
  for (guint32 i = 0; i < move.events.length; i++)
    us_ids_append (redone, move.events.items[i]);
  return TRUE;
}

/* Returns: US_NO_EVENT if its next event is a step, or has to wait. */
static UsEventId
make_unless_step (UsWorld *self, UsProcess *process)
{
  UsNext next = us_world_advance (self, process, process->track.step, NULL);
  UsEventId ending;

  if (next == US_NEXT_RECEIVE)
    {
      ending = us_world_find_match (self, process);
      return ending != US_NO_EVENT ? us_world_do (self, us_transition_take (ending), NULL, NULL)
                                   : US_NO_EVENT;
    }
  if (next == US_NEXT_EXIT
      || (next == US_NEXT_ACTION
          && !us_kind_is_while_step (us_world_get_next_kind (self, process))))
    return us_world_do (self, us_transition_act (process), NULL, NULL);
  return US_NO_EVENT;
}

static gboolean
settle_once (UsWorld *self, UsProcess *process, UsIds *redone)
{
  const UsTrack *track = &process->track;

  if (process->dropped || us_process_is_system (process) || !us_world_is_spawned (self, process))
    return FALSE;
  if (track->n_done < track->events.length)
    return redo_unless_step (self, track->events.items[track->n_done], redone);
  return make_unless_step (self, process) != US_NO_EVENT;
}

void
us_world_settle (UsWorld *self, UsIds *redone)
{
  guint32 n_before;

  do
    {
      g_auto (UsIds) signals = { 0 };

      n_before = us_world_get_history (self)->n_done;
      us_world_list_pending_signals (self, &signals);
      for (guint32 i = 0; i < signals.length; i++)
        us_world_do (self, us_transition_deliver (signals.items[i]), NULL, NULL);
      for (guint32 i = 0; i < us_world_get_n_processes (self); i++)
        while (settle_once (self, us_world_get_process (self, i), redone))
          continue;
    }
  while (us_world_get_history (self)->n_done > n_before);
}

guint64
us_world_find_step_before (UsWorld *self, const UsProcess *process, guint64 step)
{
  const UsIds *events = &process->track.events;

  for (guint32 i = us_world_count_events_before (self, process, step); i-- > 0;)
    if (is_step (self, events->items[i]))
      return us_history_event (us_world_get_history (self), events->items[i])->step;
  return process->track.first_step;
}
