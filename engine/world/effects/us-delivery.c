/* What happens when a signal reaches its process. */
#include "us-effects.h"
#include "us-future.h"
#include "us-interventions.h"
#include "us-mailbox.h"
#include "us-monitors.h"
#include "us-nodes.h"
#include "us-ports.h"
#include "us-run-queue.h"
#include "us-signals.h"

/* Returns: (transfer full): the message that an exit signal becomes, or US_NONE. */
static UsTerm
take_exit (UsAction *action, const UsSignal *signal)
{
  UsProcess *process = action->process;
  gboolean is_direct = signal->kind == US_SIGNAL_EXIT;
  gboolean is_kill = is_direct && signal->value == US_ATOM ("kill");

  if (us_action_read (action, &process->exit) != US_NONE)
    return US_NONE;
  if (signal->kind == US_SIGNAL_LINK_EXIT)
    {
      UsCell *link = us_table_cell (&process->links, signal->origin);

      if (us_action_read (action, link) == US_NONE)
        return US_NONE;
      us_action_write (action, link, US_NONE);
    }

  if (!is_kill && signal->kind != US_SIGNAL_NODE_STOP
      && us_action_read (action, &process->trap_exit) != US_NONE)
    return US_TUPLE (US_ATOM ("EXIT"), signal->origin, us_term_ref (signal->value));
  if ((signal->value == US_ATOM ("normal") && !(is_direct && signal->origin == process->pid))
      || us_action_put_off_death (action, signal))
    return US_NONE;
  if (signal->kind == US_SIGNAL_NODE_STOP && !us_action_has_one_life (action))
    us_action_die_with_node (action, signal->value, signal->origin);
  else
    us_action_die (action, is_kill ? US_ATOM ("killed") : signal->value, signal->origin);
  return US_NONE;
}

static UsTerm
take_signal (UsAction *action, const UsSignal *signal)
{
  switch (signal->kind)
    {
    case US_SIGNAL_DOWN:
      return us_action_take_down (action, signal);
    case US_SIGNAL_ALIAS:
      return us_action_take_alias_message (action, signal);
    case US_SIGNAL_MESSAGE:
    case US_SIGNAL_NODEUP:
      return us_term_ref (signal->value);
    case US_SIGNAL_EXIT_STEP:
      us_action_take_exit_step (action, signal);
      return US_NONE;
    case US_SIGNAL_UNDER_WAY:
      return us_action_take_late_message (action, signal);
    case US_SIGNAL_WATCH:
      us_action_take_late_watch (action, signal);
      return US_NONE;
    case US_SIGNAL_JOIN:
      us_action_take_join (action, signal);
      return US_NONE;
    case US_SIGNAL_PORT:
      return us_action_take_port_signal (action, signal);
    default:
      return take_exit (action, signal);
    }
}

static void
place_if_held (UsWorld *self, const UsSignal *signal, UsEventId posting)
{
  if (posting > signal->sent && us_world_event (self, posting)->track == signal->from)
    us_world_set_arrival (self, posting, ((guint64)signal->delivered << 32) + posting + 1);
}

/* The plain messages that were waiting behind @signal arrive just after its message. */
static void
place_held_messages (UsWorld *self, const UsSignal *signal)
{
  UsProcess *receiver = us_world_track (self, signal->to);
  const UsIds *of_sender = &us_world_track (self, signal->from)->track.events;
  gboolean in_order_of_ids = g_hash_table_size (self->arrivals.keys) == 0;
  const UsIds *upcoming;
  const UsEventId *waiting;
  guint32 length;

  /* An exit may have sent thousands of signals, and no message follows it. */
  if (of_sender->length == 0 || of_sender->items[of_sender->length - 1] <= signal->sent)
    return;
  upcoming = us_mailbox_list_upcoming (self, &receiver->mailbox);
  waiting = us_world_list_mailbox (self, receiver, &length);
  for (guint32 i = length; i-- > 0 && (waiting[i] > signal->sent || !in_order_of_ids);)
    place_if_held (self, signal, waiting[i]);
  for (guint32 i = 0; i < upcoming->length; i++)
    place_if_held (self, signal, upcoming->items[i]);
}

static UsEventId
deliver_first (UsWorld *self, guint32 index, const UsChoice *choice)
{
  const UsSignal *signal = us_world_signal (self, index);
  UsProcess *receiver = us_world_track (self, signal->to);
  UsAction *action;
  UsTerm message;
  UsEventId id = signal->delivered;

  if (id != US_NO_EVENT)
    {
      us_world_replay (self, id);
      return id;
    }

  action = us_world_begin_action (self, receiver, US_KIND_DELIVER, choice);
  action->on_track = FALSE;
  action->site = us_world_event (self, signal->sent)->site;
  action->sender = us_world_track (self, signal->from);
  action->target = receiver;
  us_ids_append (&action->causes, signal->sent);
  if (signal->previous != US_NO_SIGNAL)
    us_ids_append (&action->causes, us_world_signal (self, signal->previous)->delivered);
  if (us_signal_is_send (signal))
    action->number = us_world_event (self, signal->sent)->number;
  message = take_signal (action, signal);
  if (message != US_NONE)
    {
      action->value = message;
      us_action_post (action, action->target);
    }

  id = us_action_commit (action);
  us_world_note_delivery (self, index, id);
  if (message != US_NONE && !us_signal_is_from_port (us_world_signal (self, index)))
    place_held_messages (self, us_world_signal (self, index));
  us_scheduler_wake (self, receiver);
  return id;
}

UsEventId
us_world_deliver (UsWorld *self, guint32 signal, const UsChoice *choice)
{
  g_auto (UsIds) earlier = { 0 };

  for (guint32 i = us_world_signal (self, signal)->previous; us_world_is_pending (self, i);
       i = us_world_signal (self, i)->previous)
    us_ids_append (&earlier, i);
  for (guint32 i = earlier.length; i-- > 0;)
    deliver_first (self, earlier.items[i], NULL);
  return deliver_first (self, signal, choice);
}

void
us_world_deliver_urgent (UsWorld *self, UsEventId id)
{
  const UsIds *sends = &self->signals.sends;

  for (guint32 i = us_world_find_sent_signal (self, id); i < sends->length && sends->items[i] == id;
       i++)
    if (us_world_signal (self, i)->urgent && us_world_is_pending (self, i))
      us_world_deliver (self, i, NULL);
}
