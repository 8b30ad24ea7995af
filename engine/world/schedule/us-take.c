/* The user chooses what a receive takes. Until the choice is known to be allowed, nothing is done
 * that could not be taken back: no future is dropped. */
#include "us-arrival.h"
#include "us-commit.h"
#include "us-error.h"
#include "us-future.h"
#include "us-machines.h"
#include "us-mailbox.h"
#include "us-move.h"
#include "us-observed.h"
#include "us-signals.h"
#include "us-turn.h"

#include <glib/gi18n-lib.h>

/* How far to look for the receive: about a second. */
#define MAX_WORK 100000000

static gboolean
may_drop_future (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  g_auto (UsIds) conflicts = { 0 };
  UsAction *action;

  if (us_history_count_future (self->history) == 0)
    return FALSE;
  action = us_world_work_out_call (self, process, stop, NULL);
  us_action_list_conflicts (action, &conflicts);
  us_action_abandon (action);
  for (guint i = 0; i < action->signals->len; i++)
    if (g_array_index (action->signals, UsSignal, i).urgent)
      return TRUE;
  return conflicts.length > 0 || action->waits || action->inspected != NULL
         || action->counted != NULL
         || (action->posts && us_mailbox_is_counted (&action->target->mailbox));
}

static gboolean
replay_to_receive (UsWorld *self, UsProcess *process)
{
  UsEventId next;

  if (!us_world_is_spawned (self, process))
    us_world_replay (self, process->track.spawn);
  while ((next = us_process_get_next_event (process)) != US_NO_EVENT)
    {
      UsEventKind kind = us_world_event (self, next)->kind;

      process->track.step = us_world_event (self, next)->step;
      if (kind == US_KIND_RECEIVE || kind == US_KIND_TIMEOUT
          || ((us_world_event (self, next)->flags & US_EVENT_STEPLESS)
              && us_world_get_stop (self, process)->status == US_MACHINE_RECEIVE))
        return TRUE;
      us_world_replay (self, next);
    }
  return FALSE;
}

static gboolean
reach_receive (UsWorld *self, UsProcess *process, GError **error)
{
  guint64 work_limit = self->work + MAX_WORK;
  gboolean is_there = replay_to_receive (self, process);

  if (us_process_is_suspended (process))
    return us_refuse (error, _ ("This process is suspended."));
  if (is_there)
    return TRUE;
  while (self->work < work_limit)
    {
      const UsStop *stop;
      UsNext next = us_world_advance_to_stop (self, process, G_MAXUINT64, &stop, error);

      if (next == US_NEXT_RECEIVE || next == US_NEXT_ERROR)
        return next == US_NEXT_RECEIVE;
      if (next == US_NEXT_STEP)
        continue;
      if (next != US_NEXT_ACTION)
        break;
      if (may_drop_future (self, process, stop))
        return us_refuse (error,
                          _ ("On its way to a receive, this process would change what others did. "
                             "Step it there first."));
      if (us_world_go_to_event (self, process, G_MAXUINT64, &stop, error) == US_TURN_ERROR)
        return FALSE;
    }
  return us_refuse (error, _ ("This process does not come to a receive."));
}

/* Replays the send, and the delivery of the signals before it. */
static gboolean
bring_message (UsWorld *self, UsProcess *process, UsEventId posting, GError **error)
{
  guint32 number = us_world_event (self, posting)->number;
  guint32 signal = us_world_find_signal_ahead (self, process, posting);
  g_auto (UsIds) needed = { 0 };
  g_auto (UsMove) move = { 0 };

  us_ids_append (&needed, posting);
  if (signal != US_NO_SIGNAL && us_world_signal (self, signal)->delivered == US_NO_EVENT)
    return us_refuse (error, _ ("Message %u is behind a signal that has not arrived yet."), number);
  if (signal != US_NO_SIGNAL)
    us_ids_append (&needed, us_world_signal (self, signal)->delivered);

  us_world_plan_replay_many (self, &needed, &move);
  for (guint32 i = 0; i < move.events.length; i++)
    if (us_world_event (self, move.events.items[i])->track == process->index)
      return us_refuse (
          error, _ ("Message %u is sent only because of what this process does later."), number);
  us_world_move (self, &move);
  return TRUE;
}

static gboolean
check_message (UsWorld *self, UsProcess *process, UsEventId posting, GError **error)
{
  const UsEvent *event = us_world_event (self, posting);
  guint32 number = event->number;

  if (!(event->flags & US_EVENT_POSTS) || event->target != process->index)
    return us_refuse (error, _ ("Message %u is not for this process."), number);
  if (us_world_is_done (self, event->peer))
    return us_refuse (error, _ ("Message %u has been taken already."), number);
  if (!reach_receive (self, process, error) || !bring_message (self, process, posting, error))
    return FALSE;
  if (!us_machine_matches (us_world_get_machine (self, process),
                           us_world_event (self, posting)->value))
    return us_refuse (error, _ ("Message %u matches no clause of this receive."), number);
  if (us_world_check_choice (self, process, posting) == US_ARRIVAL_IMPOSSIBLE)
    return us_refuse (
        error, _ ("Message %u cannot be taken here: another that matches arrives first."), number);
  return TRUE;
}

static gboolean
check_timeout (UsWorld *self, UsProcess *process, GError **error)
{
  if (!reach_receive (self, process, error))
    return FALSE;
  if (!us_is_small (us_world_get_stop (self, process)->timeout))
    return us_refuse (error, _ ("The receive of this process has no timeout."));
  if (us_world_check_choice (self, process, US_NO_EVENT) == US_ARRIVAL_IMPOSSIBLE)
    return us_refuse (error,
                      _ ("This process cannot time out here: a message that matches has arrived."));
  return TRUE;
}

static gboolean
is_next_in_future (UsWorld *self, const UsProcess *process, UsEventId posting)
{
  UsEventId next = us_process_get_next_event (process);

  if (next == US_NO_EVENT)
    return FALSE;
  if (posting == US_NO_EVENT)
    return us_world_event (self, next)->kind == US_KIND_TIMEOUT;
  return us_world_event (self, posting)->peer == next;
}

static void
make_choice (UsWorld *self, UsProcess *process, UsEventId posting)
{
  if (is_next_in_future (self, process, posting))
    {
      us_world_replay (self, us_process_get_next_event (process));
      return;
    }
  us_world_do (self,
               posting != US_NO_EVENT ? us_transition_take (posting)
                                      : us_transition_time_out (process),
               NULL, NULL);
  us_world_refit_order (self);
}

gboolean
us_world_take (UsWorld *self, UsProcess *process, UsEventId posting, UsIds *redone,
               gboolean *delayed, GError **error)
{
  g_autoptr (UsCut) cut = us_world_save_cut (self);
  guint32 n_events = self->history->n_events;
  guint32 n_redone = redone != NULL ? redone->length : 0;
  guint64 last_step = process->track.last_step;
  gboolean allowed;

  self->cut.redone = redone;
  allowed = posting != US_NO_EVENT ? check_message (self, process, posting, error)
                                   : check_timeout (self, process, error);
  if (allowed)
    make_choice (self, process, posting);
  self->cut.redone = NULL;
  if (delayed != NULL)
    *delayed = allowed && self->arrivals.is_delayed;
  if (allowed)
    return TRUE;

  us_world_truncate (self, n_events);
  us_world_restore_cut (self, cut, NULL, NULL);
  us_world_forget_steps (self, process, last_step);
  if (redone != NULL)
    redone->length = n_redone;
  return FALSE;
}
