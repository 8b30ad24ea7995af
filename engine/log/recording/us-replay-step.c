#include "us-compare.h"
#include "us-list.h"
#include "us-recorded-calls.h"
#include "us-recorded-digest.h"
#include "us-recorded.h"
#include "us-replay.h"

#include <glib/gi18n-lib.h>

/* How many notes of unportable calls may be passed over. Replay does not make the calls that the
 * BEAM makes inside functions that are native here. */
#define MAX_PASSED_NOTES 16

UsReplayState
us_replay_perform (UsReplay *self, UsRecordedProcess *actor, const UsChoice *choice,
                   UsEventId *event)
{
  UsEventId id =
      us_world_do (self->world, us_transition_act (actor->process), choice, &self->error);

  if (id == US_NO_EVENT)
    return US_REPLAY_FAILED;
  if (event != NULL)
    *event = id;
  actor->n_declined = 0;

  /* The BEAM may take its time over any other signal to oneself, such as that of a dead target. */
  if (us_history_event (self->history, id)->kind == US_KIND_SIGNAL)
    us_world_deliver_urgent (self->world, id);
  return US_REPLAY_DONE;
}

static gboolean
is_unportable (UsReplay *self, const UsBif *bif)
{
  g_auto (UsTerm) function =
      US_TUPLE (us_atom (bif->module), us_atom (bif->name), US_SMALL (bif->arity));

  return g_hash_table_contains (self->recording->unportables, US_TERM_TO_POINTER (function));
}

/* Whether the process may have stood in a call that has no note of its own. */
static gboolean
interrupts_call (const UsNote *note)
{
  return note->kind == US_NOTE_PRINTED || note->kind == US_NOTE_UNFINISHED
         || note->kind == US_NOTE_ADOPT
         || (note->kind == US_NOTE_EXIT && us_note_get (note, 1) != US_ATOM ("normal"));
}

/* A library that is not instrumented calls outside functions too, with no note. */
static gboolean
is_noted (UsReplay *self, UsRecordedProcess *actor, const UsStop *stop)
{
  const UsNote *note = us_recording_note (self->recording, actor->head);

  for (guint i = 0; i < MAX_PASSED_NOTES; i++)
    {
      if (us_replay_is_call_of (self, note, stop))
        return TRUE;
      if (note->kind != US_NOTE_UNPORTABLE || note->next == US_NO_NOTE)
        break;
      note = us_recording_note (self->recording, note->next);
    }
  return !is_unportable (self, stop->bif)
         && (interrupts_call (note)
             || !us_code_get_site (us_world_get_code (self->world), stop->site)
                     ->function->module->library);
}

static gboolean
reads_atoms (const UsBif *bif)
{
  return !bif->intercepted
         && (g_str_has_suffix (bif->name, "_to_existing_atom")
             || g_str_equal (bif->name, "binary_to_term"));
}

/* Such a call may be about a port, which Unsend would refuse. */
static gboolean
is_to_be_skipped (UsReplay *self, UsRecordedProcess *actor, const UsNote *note)
{
  return note->kind == US_NOTE_OP && us_note_get (note, US_NOTED_MODE) == US_ATOM ("input")
         && g_str_equal (us_atom_name (us_note_get (note, US_NOTED_NAME)),
                         us_follower_get_stop (&self->follower, actor->process)->bif->name);
}

/* Waking has no note; nor has a call that fails for its arguments alone, or one that only asks
 * which atoms exist. */
static gboolean
goes_without_note (UsReplay *self, UsRecordedProcess *actor, const UsNote *note)
{
  UsEventKind kind = us_world_get_next_kind (self->world, actor->process);
  UsForecast forecast;

  if (kind == US_KIND_INPUT)
    return reads_atoms (us_follower_get_stop (&self->follower, actor->process)->bif);
  if (note->kind == US_NOTE_EXIT && kind == US_KIND_WAKE)
    return us_note_get (note, 1) != US_ATOM ("killed");
  if (kind != US_KIND_SPAWN && kind != US_KIND_MONITOR && kind != US_KIND_DEMONITOR
      && kind != US_KIND_TIMER && kind != US_KIND_CANCEL && kind != US_KIND_SIGNAL)
    return kind == US_KIND_WAKE;
  return !is_to_be_skipped (self, actor, note)
         && us_world_forecast (self->world, actor->process, &forecast, NULL)
         && forecast.kind == US_KIND_FAILED;
}

UsNext
us_replay_advance (UsReplay *self, UsRecordedProcess *actor, guint64 max_steps)
{
  const UsNote *note = us_recording_note (self->recording, actor->head);

  for (;;)
    {
      UsNext next = us_follower_advance (&self->follower, actor->process, max_steps, &self->error);
      const UsStop *stop;

      if (next != US_NEXT_ACTION)
        return next;
      stop = us_follower_get_stop (&self->follower, actor->process);
      if (stop->bif->intercepted && !is_noted (self, actor, stop))
        {
          us_world_decline (self->world, actor->process);
          actor->n_declined++;
        }
      else if (!goes_without_note (self, actor, note))
        return next;
      else if (us_replay_perform (self, actor, NULL, NULL) == US_REPLAY_FAILED)
        return US_NEXT_ERROR;
    }
}

static gboolean
is_action (UsReplay *self, UsRecordedProcess *actor, UsNext next, UsEventKind kind)
{
  return next == US_NEXT_ACTION && us_world_get_next_kind (self->world, actor->process) == kind;
}

static char *
describe_other_send (UsReplay *self, const UsNote *note)
{
  g_autofree char *whom = note->peer != US_NO_NOTE ? us_replay_name_peer (self, note) : NULL;

  return whom != NULL ? g_strdup_printf (_ ("sends another message, to %s"), whom)
                      : g_strdup (_ ("sends another message, or to another process"));
}

static UsReplayState
sends_otherwise (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, const UsStop *stop)
{
  g_autofree char *doing = us_follower_describe (&self->follower, actor->process, US_NEXT_ACTION);
  g_autofree char *target = us_replay_show (stop->args[0]);
  g_autofree char *message = us_replay_show (stop->args[1]);

  return us_replay_differs (self, actor, describe_other_send (self, note),
                            g_strdup_printf (_ ("%s: %s ! %s"), doing, target, message));
}

static gboolean
reaches_holder (UsReplay *self, UsRecordedProcess *actor, const UsNote *note)
{
  UsForecast forecast;

  return us_world_forecast (self->world, actor->process, &forecast, NULL)
         && forecast.kind == US_KIND_SEND
         && (forecast.target != NULL ? forecast.target->number : US_TO_NOBODY) == note->other;
}

static UsReplayState
step_send (UsReplay *self, UsRecordedProcess *actor, UsNote *note, UsNext next)
{
  const UsStop *stop;
  guint32 digest = note->digest, signal;

  if (!is_action (self, actor, next, US_KIND_SEND))
    return us_replay_does_otherwise (self, actor, note, next);
  stop = us_follower_get_stop (&self->follower, actor->process);
  if (!(note->flags & US_NOTE_ORDERED))
    {
      note->other = us_is_pid (stop->args[0])         ? us_pid_number (stop->args[0])
                    : us_is_reference (stop->args[0]) ? US_TO_ALIAS
                                                      : US_TO_NOBODY;
      digest = us_digest_remove_target (digest, note->other);
    }
  if (!us_term_mapping_has_digest (self->mapping, stop->args[1], digest))
    return sends_otherwise (self, actor, note, stop);
  if ((note->flags & US_NOTE_ORDERED) && !reaches_holder (self, actor, note))
    return self->insists ? sends_otherwise (self, actor, note, stop) : US_REPLAY_RESULT;
  if (us_replay_perform (self, actor, NULL, &note->event) == US_REPLAY_FAILED)
    return US_REPLAY_FAILED;

  /* A message to an alias that was taken came before the alias went. Any other is left as late as
   * can be, since it may not have. */
  if (note->other == US_TO_ALIAS && note->peer != US_NO_NOTE
      && (signal = us_world_find_sent_signal (self->world, note->event)) != US_NO_SIGNAL
      && us_world_get_signal (self->world, signal)->delivered == US_NO_EVENT)
    us_world_do (self->world, us_transition_deliver (signal), NULL, NULL);
  return US_REPLAY_DONE;
}

/* The digest leaves out the node, which comes before a fun, or a module, function and list. */
static gboolean
spawns_the_same (UsReplay *self, UsRecordedProcess *actor, UsTerm digest)
{
  const UsStop *stop = us_follower_get_stop (&self->follower, actor->process);
  guint arity = stop->bif->arity;
  gboolean has_options = arity == 5 || g_str_equal (stop->bif->name, "spawn_opt");
  guint n_nodes = (arity - has_options) % 2 == 0;

  return us_replay_has_arguments (self, digest, stop->args + n_nodes, arity - n_nodes);
}

static UsReplayState
step_spawn (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsNext next)
{
  UsChoice choice = { TRUE, us_pid_number (us_note_get (note, 1)) };
  UsForecast forecast;
  UsEventId id;

  if (!is_action (self, actor, next, US_KIND_SPAWN) || choice.number >= US_SYSTEM_BASE
      || us_world_find_process (self->world, choice.number) != NULL)
    return us_replay_does_otherwise (self, actor, note, next);
  if (!spawns_the_same (self, actor, us_note_get (note, 3)))
    return us_replay_has_other_arguments (self, actor, us_note_get (note, 3));
  if (us_is_tuple (us_note_get (note, 2))
      && us_world_forecast (self->world, actor->process, &forecast, NULL))
    us_replay_rank_result (self, actor, us_note_get (note, 2), forecast.value);
  if (us_replay_perform (self, actor, &choice, &id) == US_REPLAY_FAILED)
    return US_REPLAY_FAILED;
  us_term_mapping_match (self->mapping, us_note_get (note, 2),
                         us_history_event (self->history, id)->value);
  return US_REPLAY_DONE;
}

static UsReplayState
step_adopt (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsNext next)
{
  guint32 number = us_pid_number (us_note_get (note, 1));

  if (next != US_NEXT_ACTION || number >= US_SYSTEM_BASE
      || us_world_find_process (self->world, number) != NULL)
    return us_replay_does_otherwise (self, actor, note, next);
  actor->n_declined = 0;
  us_world_adopt (self->world, actor->process, number,
                  us_term_mapping_import (self->mapping, us_note_get (note, 2), US_NONE));
  return US_REPLAY_DONE;
}

/* Returns: US_REPLAY_DONE with the event that posts the message that @note takes. */
static UsReplayState
find_posting (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsEventId *posting)
{
  const UsNote *send;

  if (note->kind != US_NOTE_TAKE)
    return us_replay_bring_message (self, actor, note, posting);
  send = us_recording_note (self->recording, note->peer);
  if (!(send->flags & US_NOTE_DONE) && !self->insists)
    return US_REPLAY_OTHERS;
  *posting = US_NO_EVENT;
  if ((send->flags & US_NOTE_DONE) && us_note_get_actor (self->recording, send)->spawned)
    *posting =
        send->other == US_TO_ALIAS ? us_world_get_posting (self->world, send->event) : send->event;
  return US_REPLAY_DONE;
}

static UsReplayState
cannot_take (UsReplay *self, UsRecordedProcess *actor, UsEventId posting)
{
  g_autofree char *doing = us_follower_describe (&self->follower, actor->process, US_NEXT_RECEIVE);
  g_autofree char *message = us_replay_show (us_history_event (self->history, posting)->value);

  return us_replay_differs (self, actor, g_strdup (_ ("receives a message")),
                            g_strdup_printf (_ ("%s, and cannot take %s there"), doing, message));
}

static UsReplayState
step_receive (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsNext next)
{
  UsEventId posting = US_NO_EVENT;
  UsReplayState state = US_REPLAY_DONE;

  if (next != US_NEXT_RECEIVE)
    return us_replay_does_otherwise (self, actor, note, next);
  if (note->kind != US_NOTE_TIMEOUT
      && (state = find_posting (self, actor, note, &posting)) != US_REPLAY_DONE)
    return state;

  actor->n_declined = 0;
  if (posting != US_NO_EVENT)
    return us_follower_receive (&self->follower, actor->process, posting) != US_NO_EVENT
               ? US_REPLAY_DONE
               : cannot_take (self, actor, posting);
  if (note->kind == US_NOTE_TIMEOUT
      && us_follower_time_out (&self->follower, actor->process) != US_NO_EVENT)
    return US_REPLAY_DONE;
  return us_replay_does_otherwise (self, actor, note, next);
}

/* A process that hibernates was woken by the message that it takes next, or by an earlier one. */
static UsReplayState
rouse (UsReplay *self, UsRecordedProcess *actor, const UsNote *note)
{
  const UsNote *first = note;
  UsEventId posting;
  UsReplayState state;

  while (note->kind != US_NOTE_TAKE && note->kind != US_NOTE_MESSAGE && note->next != US_NO_NOTE)
    note = us_recording_note (self->recording, note->next);
  if (note->kind == US_NOTE_TAKE || note->kind == US_NOTE_MESSAGE)
    state = find_posting (self, actor, note, &posting);
  else
    state = us_replay_deliver_harmless (self, actor) ? US_REPLAY_DONE : US_REPLAY_SIGNAL;

  if (state != US_REPLAY_FAILED && self->insists
      && us_world_advance (self->world, actor->process, actor->process->track.step, NULL)
             == US_NEXT_ASLEEP)
    return us_replay_does_otherwise (self, actor, first, US_NEXT_ASLEEP);
  return state;
}

static UsReplayState
step_return (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsNext next)
{
  const UsStop *stop =
      next == US_NEXT_EXIT ? us_follower_get_stop (&self->follower, actor->process) : NULL;
  g_autofree char *recorded = NULL;
  g_autofree char *replayed = NULL;

  if (stop == NULL || stop->status != US_MACHINE_FINISHED)
    return us_replay_does_otherwise (self, actor, note, next);
  if (us_term_mapping_match (self->mapping, us_note_get (note, 1), stop->value))
    return US_REPLAY_DONE;
  recorded = us_replay_show (us_note_get (note, 1));
  replayed = us_replay_show (stop->value);
  us_replay_differs (self, actor, g_strdup_printf (_ ("returns %s"), recorded),
                     g_strdup_printf (_ ("returns %s"), replayed));
  return us_replay_locate_difference (self, us_note_get (note, 1), stop->value);
}

/* Nothing moves after a halt, so it comes last. */
static UsReplayState
step_halt (UsReplay *self, UsRecordedProcess *actor, const UsNote *note, UsNext next)
{
  g_auto (UsTerm) arguments = US_LIST (us_term_ref (us_note_get (note, 1)));

  if (!is_action (self, actor, next, US_KIND_HALT))
    return us_replay_does_otherwise (self, actor, note, next);
  if (!us_replay_has_arguments (self, arguments,
                                us_follower_get_stop (&self->follower, actor->process)->args, 1))
    return us_replay_has_other_arguments (self, actor, arguments);
  return self->insists ? us_replay_perform (self, actor, NULL, NULL) : US_REPLAY_HALT;
}

/* The call may have ended just after the recorder looked, and then has a note of its own. */
static UsReplayState
step_unfinished (UsReplay *self, UsRecordedProcess *actor, const UsNote *note)
{
  if (note->next == US_NO_NOTE && us_replay_advance (self, actor, G_MAXUINT64) == US_NEXT_ACTION
      && us_follower_get_stop (&self->follower, actor->process)->bif->intercepted)
    us_world_stall (self->world, actor->process);
  return self->error == NULL ? US_REPLAY_DONE : US_REPLAY_FAILED;
}

UsReplayState
us_replay_step (UsReplay *self, UsRecordedProcess *actor, UsNote *note)
{
  UsEventId posting;
  UsReplayState state;
  UsNext next;

  if (note->kind == US_NOTE_EXIT)
    return us_replay_exit (self, actor, note);
  if (note->kind == US_NOTE_ARRIVED)
    return us_replay_bring_message (self, actor, note, &posting);
  if (note->kind == US_NOTE_PRINTED)
    return us_replay_last_output (self, actor, note);
  if (note->kind == US_NOTE_UNFINISHED)
    return step_unfinished (self, actor, note);

  if ((next = us_replay_advance (self, actor, G_MAXUINT64)) == US_NEXT_ASLEEP)
    {
      if ((state = rouse (self, actor, note)) != US_REPLAY_DONE)
        return state;
      next = us_replay_advance (self, actor, G_MAXUINT64);
    }

  switch (note->kind)
    {
    case US_NOTE_SEND:
      return step_send (self, actor, note, next);
    case US_NOTE_SPAWN:
      return step_spawn (self, actor, note, next);
    case US_NOTE_ADOPT:
      return step_adopt (self, actor, note, next);
    case US_NOTE_OP:
      return us_replay_op (self, actor, note, next);
    case US_NOTE_CALL:
    case US_NOTE_UNPORTABLE:
      return us_replay_call (self, actor, note, next);
    case US_NOTE_RETURNED:
      return step_return (self, actor, note, next);
    case US_NOTE_HALT:
      return step_halt (self, actor, note, next);
    default:
      return step_receive (self, actor, note, next);
    }
}
