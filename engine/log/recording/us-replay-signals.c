#include "us-compare.h"
#include "us-error.h"
#include "us-replay.h"

#include <glib/gi18n-lib.h>

/* The trace does not say whether a process ended by itself or was killed, nor where. It runs on for
 * a little if a signal could have killed it, and for longer, more than once, if none has come. */
#define STEPS_BEFORE_KILL 200
#define STEPS_BEFORE_WAITING 100000
#define STEPS_WHEN_INSISTING 50000000
#define STEPS_BEFORE_OUTSIDE_KILL 200000000

gboolean
us_signal_is_fatal (const UsSignal *signal, UsProcess *target)
{
  gboolean is_direct = signal->kind == US_SIGNAL_EXIT;

  if (us_process_has_exited (target)
      || !(is_direct
           || (signal->kind == US_SIGNAL_LINK_EXIT
               && us_table_peek (&target->links, signal->origin) != US_NONE)))
    return FALSE;
  if (is_direct && signal->value == US_ATOM ("kill"))
    return TRUE;
  return target->trap_exit.value == US_NONE
         && (signal->value != US_ATOM ("normal") || (is_direct && signal->origin == target->pid));
}

/* Drops item @i of the items from @first on. The rest keep their order, which tells equals apart.
 */
static void
forget (UsIds *ids, guint32 *first, guint32 i)
{
  memmove (ids->items + *first + 1, ids->items + *first, (i - *first) * sizeof *ids->items);
  ++*first;
}

/* Looks at the oldest first, and forgets those that are delivered on the way. */
static guint32
find_signal (UsReplay *self, UsRecordedProcess *actor, UsSignalTest wanted, UsTerm subject)
{
  UsIds *signals = &actor->signals;

  for (guint32 i = actor->first_signal; i < signals->length; i++)
    {
      const UsSignal *signal = us_world_get_signal (self->world, signals->items[i]);

      if (signal->delivered != US_NO_EVENT)
        forget (signals, &actor->first_signal, i);
      else if (wanted (self, actor, signal, subject))
        return signals->items[i];
    }
  return US_NO_SIGNAL;
}

gboolean
us_replay_is_pending (UsReplay *self, UsRecordedProcess *actor, UsSignalTest wanted, UsTerm subject)
{
  return find_signal (self, actor, wanted, subject) != US_NO_SIGNAL;
}

gboolean
us_replay_deliver (UsReplay *self, UsRecordedProcess *actor, UsSignalTest wanted, UsTerm subject)
{
  guint32 signal = actor != NULL ? find_signal (self, actor, wanted, subject) : US_NO_SIGNAL;

  if (signal == US_NO_SIGNAL)
    return FALSE;
  us_world_do (self->world, us_transition_deliver (signal), NULL, NULL);
  us_replay_absorb (self);
  return TRUE;
}

static gboolean
is_harmless (UsReplay *self, UsRecordedProcess *actor, const UsSignal *signal, UsTerm subject)
{
  return !us_signal_is_fatal (signal, actor->process);
}

gboolean
us_replay_deliver_harmless (UsReplay *self, UsRecordedProcess *actor)
{
  return us_replay_deliver (self, actor, is_harmless, US_NONE);
}

gboolean
us_replay_fire (UsReplay *self, UsTerm ref)
{
  if (us_table_peek (us_world_get_table (self->world, US_ATOM ("timers")), ref) == US_NONE)
    return FALSE;
  us_world_do (self->world, us_transition_fire (self->world, ref), NULL, NULL);
  us_replay_absorb (self);
  return TRUE;
}

/* Messages */

/* Finds the @nth of those like @message that are in the mailbox. */
static UsEventId
find_early (UsReplay *self, UsRecordedProcess *actor, UsTerm message, gint64 nth)
{
  UsIds *early = &actor->early;

  for (guint32 i = actor->first_early; i < early->length; i++)
    {
      const UsEvent *event = us_history_event (self->history, early->items[i]);

      if (event->peer != US_NO_EVENT)
        forget (early, &actor->first_early, i);
      else if (us_term_mapping_match (self->mapping, message, event->value) && --nth == 0)
        return early->items[i];
    }
  return US_NO_EVENT;
}

static gboolean
would_become (UsReplay *self, UsRecordedProcess *actor, const UsSignal *signal, UsTerm message)
{
  switch (signal->kind)
    {
    case US_SIGNAL_DOWN:
      return us_is_tuple_of (message, 5)
             && us_term_mapping_match (self->mapping, us_tuple_get (message, 1), signal->ref)
             && us_term_mapping_match (self->mapping, us_tuple_get (message, 4), signal->value);
    case US_SIGNAL_EXIT:
    case US_SIGNAL_LINK_EXIT:
      return us_is_tuple_of (message, 3) && us_tuple_get (message, 1) == signal->origin
             && !us_signal_is_fatal (signal, actor->process)
             && us_term_mapping_match (self->mapping, us_tuple_get (message, 2), signal->value);
    case US_SIGNAL_MESSAGE:
      return us_term_mapping_match (self->mapping, message, signal->value);
    default:
      return FALSE;
    }
}

static gboolean
fire_for (UsReplay *self, const UsNote *timer)
{
  g_auto (UsTerm) ref = us_term_mapping_import (
      self->mapping, us_noted_value (us_note_get (timer, US_NOTED_OUTCOME)), US_NONE);

  return us_replay_fire (self, ref);
}

/* Only the callbacks of such a process are recorded: not its exit, nor how it stops its tree. */
static gboolean
is_about_adopted (UsReplay *self, UsTerm message)
{
  const UsRecordedProcess *subject = us_recording_find_pid (
      self->recording, us_tuple_get (message, us_tuple_size (message) == 5 ? 3 : 1));

  return subject != NULL && subject->adopted;
}

/* What no signal or timer of the replay can give, when nothing else can move, is posted like a
 * message from the outside. All that its sender did has then been found the same; it comes of an
 * exit, which on the BEAM is not one step, or of a link that a library made. */
UsReplayState
us_replay_bring_message (UsReplay *self, UsRecordedProcess *actor, const UsNote *note,
                         UsEventId *posting)
{
  UsTerm message = us_note_get (note, 1);
  const UsNote *timer =
      note->peer != US_NO_NOTE ? us_recording_note (self->recording, note->peer) : NULL;
  gint64 nth = note->kind == US_NOTE_ARRIVED ? us_small_value (us_note_get (note, 2)) : 1;
  gboolean signalled = (note->flags & US_NOTE_SIGNALLED) != 0;
  gboolean awaited = signalled ? !is_about_adopted (self, message)
                               : timer != NULL && !(timer->flags & US_NOTE_DONE);
  g_auto (UsTerm) imported = US_NONE;

  do
    if ((*posting = find_early (self, actor, message, nth)) != US_NO_EVENT)
      return US_REPLAY_DONE;
  while (signalled ? us_replay_deliver (self, actor, would_become, message)
                   : timer != NULL && fire_for (self, timer));
  if (awaited && !self->insists)
    return US_REPLAY_SIGNAL;

  imported = us_term_mapping_import (self->mapping, message, US_NONE);
  *posting = us_world_post (self->world, actor->process, imported, NULL);
  us_replay_absorb (self);
  return US_REPLAY_DONE;
}

/* Exits */

static gboolean
would_kill (UsReplay *self, UsRecordedProcess *actor, const UsSignal *signal, UsTerm reason)
{
  gboolean is_kill = signal->kind == US_SIGNAL_EXIT && signal->value == US_ATOM ("kill");

  return us_signal_is_fatal (signal, actor->process)
         && us_term_mapping_match (self->mapping, reason,
                                   is_kill ? US_ATOM ("killed") : signal->value);
}

static UsReplayState
exits_otherwise (UsReplay *self, UsRecordedProcess *actor, UsTerm recorded, UsTerm replayed,
                 UsNext next)
{
  g_autofree char *doing = us_follower_describe (&self->follower, actor->process, next);
  g_autofree char *first = us_replay_show (recorded);
  g_autofree char *second = us_replay_show (replayed);

  us_replay_differs (self, actor, g_strdup_printf (_ ("exits with %s"), first),
                     g_strdup_printf (_ ("%s with %s"), doing, second));
  return us_replay_locate_difference (self, recorded, replayed);
}

static UsReplayState
check_exited (UsReplay *self, UsRecordedProcess *actor, UsTerm reason)
{
  UsTerm ours = actor->process->exit.value;

  return us_term_mapping_match (self->mapping, reason, ours)
             ? US_REPLAY_DONE
             : exits_otherwise (self, actor, reason, ours, US_NEXT_NOTHING);
}

/* A process that is to be killed may stand before something that Unsend does not do. */
static UsNext
run_on (UsReplay *self, UsRecordedProcess *actor, UsTerm reason, gboolean can_be_killed)
{
  guint64 max_steps = can_be_killed   ? STEPS_BEFORE_KILL
                      : self->insists ? STEPS_WHEN_INSISTING
                                      : STEPS_BEFORE_WAITING;
  UsNext next;

  if (reason == US_ATOM ("normal"))
    return us_replay_advance (self, actor, G_MAXUINT64);
  if (can_be_killed && actor->ran_on)
    max_steps = 0;
  actor->ran_on = TRUE;
  next = us_replay_advance (self, actor, max_steps);
  if (next != US_NEXT_ERROR || us_replay_is_interrupted (self)
      || (self->insists && !can_be_killed && !actor->exposed))
    return next;
  g_clear_error (&self->error);
  return US_NEXT_ACTION;
}

static guint64
count_steps_since_event (UsReplay *self, const UsProcess *process)
{
  const UsIds *events = &process->track.events;

  return process->track.step
         - (events->length > 0
                ? us_history_event (self->history, events->items[events->length - 1])->step
                : 0);
}

UsReplayState
us_replay_exit (UsReplay *self, UsRecordedProcess *actor, const UsNote *note)
{
  UsTerm reason = us_note_get (note, 1);
  UsProcess *process = actor->process;
  gboolean exposed = actor->exposed || reason == US_ATOM ("noproc");
  gboolean is_doomed = actor->lost_link && reason == US_ATOM ("noproc");
  g_auto (UsTerm) ours = US_NONE;
  UsForecast forecast;
  UsNext next;

  if (us_process_has_exited (process))
    return check_exited (self, actor, reason);
  if (actor->n_holds > 0 && !self->insists)
    return US_REPLAY_HELD;

  next = run_on (self, actor, reason,
                 is_doomed || us_replay_is_pending (self, actor, would_kill, reason));
  if (next == US_NEXT_ERROR)
    return US_REPLAY_FAILED;
  if (next == US_NEXT_EXIT && us_world_forecast (self->world, process, &forecast, NULL))
    ours = us_term_ref (forecast.value);
  if (ours != US_NONE && us_term_mapping_match (self->mapping, reason, ours))
    return us_replay_perform (self, actor, NULL, NULL);
  if (us_replay_deliver (self, actor, would_kill, reason))
    return check_exited (self, actor, reason);

  if (next == US_NEXT_STEP && !is_doomed
      && (!exposed || count_steps_since_event (self, process) < STEPS_BEFORE_OUTSIDE_KILL))
    return US_REPLAY_COMPUTING;
  if (!self->insists && !is_doomed && reason != US_ATOM ("normal"))
    return exposed ? US_REPLAY_KILL : US_REPLAY_SIGNAL;
  if (exposed && reason != US_ATOM ("normal"))
    {
      g_auto (UsTerm) imported = us_term_mapping_import (self->mapping, reason, US_NONE);

      us_world_kill (self->world, process, imported);
      return US_REPLAY_DONE;
    }
  return ours != US_NONE ? exits_otherwise (self, actor, reason, ours, next)
                         : us_replay_does_otherwise (self, actor, note, next);
}
