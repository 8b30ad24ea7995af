/* The scheduler's inner loop for what most programs do most: sending within a node, and receiving.
 * It makes the very events and turns that us-run.c would by us_world_do(), and leaves all else to
 * that. Going through actions and the general checks for each message would take half as long
 * again. A run that is being followed takes the same way, one message at a time. */
#include "us-effects.h"
#include "us-machine-inline.h"
#include "us-machines.h"
#include "us-mailbox.h"
#include "us-observed.h"
#include "us-perform.h"
#include "us-receive.h"
#include "us-scheduler.h"
#include "us-turn.h"

#define MAX_STEPS_TO_MESSAGE 1000

/* The caller fills in the rest. Building an event elsewhere and copying it stalls the processor. */
G_ALWAYS_INLINE static inline UsEvent *
add_message_event (UsWorld *self, UsProcess *process, UsEventKind kind, UsEventFlags flags)
{
  UsHistory *history = self->history;
  UsTrack *track = &process->track;
  UsEventId id = history->n_events++;
  UsEvent *event = &history->events[id];
  guint64 step = track->step;

  event->step = step;
  event->kind = kind;
  event->flags = flags | US_EVENT_DONE;
  event->track = process->index;
  event->position = track->n_done++;
  us_clock_stamp (&self->clock, id);
  history->n_done++;
  us_ids_append (&track->events, id);
  track->last_step = ++track->step;
  process->machine_done++;
  return event;
}

/* Among very many processes its turn would otherwise miss the cache once for each of these. */
static inline void
prefetch_turn (const UsProcess *process)
{
  const UsMachine *machine = process->machine;

  __builtin_prefetch (&process->flags.n_live);
  __builtin_prefetch (process->track.events.items + process->track.events.length, 1);
  if (machine == NULL)
    return;
  __builtin_prefetch (&machine->state);
  __builtin_prefetch (&machine->state.first_uses);
  __builtin_prefetch (&machine->stop.timeout);
  __builtin_prefetch (&machine->watch);
  __builtin_prefetch (machine->stack.slots);
}

G_ALWAYS_INLINE static inline gboolean
send_plainly (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  UsCell *name = NULL;
  UsTerm pid = us_is_pid (stop->args[0])
                   ? stop->args[0]
                   : us_node_find_plain_name (process->node, stop->args[0], &name);
  UsProcess *target = pid != US_NONE ? us_world_find_pid (self, pid) : NULL;
  UsTerm message = stop->args[1];
  UsEventId id = self->history->n_events;
  guint32 number;
  UsEvent *event;

  if (target == NULL || target->node != process->node || us_mailbox_is_counted (&target->mailbox))
    return FALSE;
  prefetch_turn (target);
  number =
      self->message_numbers.next[us_process_is_system (process) || us_process_is_system (target)];
  event = add_message_event (self, process, US_KIND_SEND, US_EVENT_POSTS | US_EVENT_QUEUED);
  event->value = us_term_ref (message);
  event->peer = US_NO_EVENT;
  event->site = stop->site;
  event->number = number;
  event->target = target->index;
  if (name != NULL)
    us_history_add_access (self->history, id, name, US_ACCESS_READ, US_NONE);
  us_numbers_add (&self->message_numbers, number, id);
  us_ids_append (&target->mailbox.queue, id);
  us_scheduler_wake (self, target);
  us_machine_answer_inline (process->machine, us_send_get_answer (stop->bif, message));
  return TRUE;
}

/* After its machine has run. */
static inline void
count_steps (UsWorld *self, UsProcess *process)
{
  UsTrack *track = &process->track;
  guint64 steps = process->machine->state.steps;

  us_clock_count_steps (&self->clock, steps - track->step);
  track->step = track->last_step = steps;
}

/* Only if the oldest message matches, and no signal or count has a bearing on it. The process may
 * then run on, for @n_steps in all. */
G_ALWAYS_INLINE static inline gboolean
take_first (UsWorld *self, UsProcess *process, guint32 site, guint64 n_steps)
{
  UsMailbox *mailbox = &process->mailbox;
  UsEventId posting = mailbox->queue.items[mailbox->head];
  UsEvent *posted = us_world_event (self, posting);
  UsEvent *event;

  if (mailbox->untidy || process->channels != NULL || us_mailbox_is_counted (mailbox)
      || (mailbox->n_seen > 0 && mailbox->seen_step == process->track.step)
      || !us_machine_take_inline (process->machine, posted->value, n_steps))
    return FALSE;
  posted->flags &= ~US_EVENT_QUEUED;
  posted->peer = self->history->n_events;
  event = add_message_event (self, process, US_KIND_RECEIVE, US_EVENT_TAKES);
  event->value = us_term_ref (posted->value);
  event->peer = posting;
  event->site = site;
  event->number = posted->number;
  event->target = process->index;
  if (++mailbox->head == mailbox->queue.length)
    mailbox->head = mailbox->queue.length = 0;
  count_steps (self, process);
  return TRUE;
}

/* A guard that is refused memory would pass for one that fails. */
static gboolean
take_earliest (UsWorld *self, UsProcess *process, const UsStop *stop)
{
  gsize ceiling = us_meter.ceiling;
  gboolean has_taken;

  us_meter.ceiling = 0;
  has_taken =
      stop->status == US_MACHINE_RECEIVE && us_world_take_earliest (self, process, stop->site);
  us_meter.ceiling = ceiling;
  return has_taken;
}

/* A call of a server has this option, which means nothing within a node. */
static inline gboolean
is_noconnect (UsTerm options)
{
  return us_is_cons (options) && us_head (options) == US_ATOM ("noconnect")
         && us_tail (options) == US_NIL;
}

static inline gboolean
is_plain_send (const UsStop *stop)
{
  return stop->status == US_MACHINE_EFFECT && !stop->bif->intercepted
         && ((const UsEffect *)stop->bif->effect)->kind == US_KIND_SEND
         && (us_is_pid (stop->args[0]) || us_is_atom (stop->args[0]))
         && (stop->bif->arity == 2 || is_noconnect (stop->args[2]));
}

G_ALWAYS_INLINE static inline void
run_until (UsWorld *self, UsProcess *process, guint64 step_limit)
{
  us_machine_run_plainly (process->machine, step_limit - process->track.step);
  count_steps (self, process);
}

/* With no future, a machine that has been through all events is where the cut is. */
static inline gboolean
is_plain (UsProcess *process)
{
  return process->machine != NULL && process->machine_done == process->track.n_done
         && process->machine->state.steps == process->track.step && process->machine->watch == NULL
         && !us_process_has_exited (process) && !us_process_is_observed (process);
}

typedef enum
{
  HALT_BLOCKED,  /* for good, until a message comes */
  HALT_AT_EVENT, /* its machine has stopped, within the turn, for something else */
  HALT_OTHER,
} Halt;

static inline Halt
take_turn (UsWorld *self, UsProcess *process)
{
  UsMachine *machine = process->machine;
  const UsStop *stop = &machine->stop;
  UsTrack *track = &process->track;
  guint64 turn_end = self->scheduler.turn_end;
  guint64 first_work = us_machine_get_work_inline (machine);
  UsHistory *history = self->history;
  Halt halt = HALT_OTHER;

  /* What it stopped for in an earlier turn may have changed since, unless that is a receive. */
  for (gboolean must_run = stop->status != US_MACHINE_RECEIVE;
       halt == HALT_OTHER && track->step < turn_end && history->n_events < history->capacity
       && us_machine_get_work_inline (machine) < process->next_checkpoint;
       must_run = stop->status == US_MACHINE_LIMIT)
    {
      if (must_run)
        run_until (self, process, turn_end);
      if (track->step == turn_end || machine->state.first_uses != US_NIL)
        break;
      if (stop->status == US_MACHINE_RECEIVE && process->mailbox.queue.length == 0)
        halt = us_is_small (stop->timeout) ? HALT_AT_EVENT : HALT_BLOCKED;
      else if (stop->status == US_MACHINE_RECEIVE
                   ? take_first (self, process, stop->site, turn_end - track->step)
                         || take_earliest (self, process, stop)
                   : is_plain_send (stop) && send_plainly (self, process, stop))
        self->work += US_EVENT_WORK;
      else
        halt = HALT_AT_EVENT;
    }
  self->work += us_machine_get_work_inline (machine) - first_work;
  return halt;
}

/* Whether us_world_advance_to_stop() would have nothing to do. */
static gboolean
is_ready (const UsProcess *process, const UsStop *stop)
{
  return process->flags.n_live == 0
         && us_machine_get_work_inline (process->machine) < process->next_checkpoint
         && (stop->status == US_MACHINE_RECEIVE
             || (stop->status == US_MACHINE_EFFECT && !us_stop_can_decline (stop)
                 && !us_stop_is_hibernation (stop)));
}

static const UsStop *
take_turns (UsWorld *self, guint64 work_limit)
{
  UsScheduler *scheduler = &self->scheduler;
  UsProcess *process = scheduler->current;

  while (is_plain (process))
    {
      const UsStop *stop = &process->machine->stop;
      Halt halt = take_turn (self, process);

      if (halt != HALT_BLOCKED)
        return halt == HALT_AT_EVENT && is_ready (process, stop) ? stop : NULL;
      process->queued = FALSE;
      scheduler->current = NULL;
      if (self->work >= work_limit || us_id_queue_length (&scheduler->queue) == 0
          || us_id_queue_length (&self->signals.pending) > 0
          || scheduler->next_alarm <= us_clock_now (&self->clock))
        break;
      process = us_scheduler_start_turn (self);
    }
  return NULL;
}

const UsStop *
us_world_run_fast_path (UsWorld *self, guint64 work_limit)
{
  const UsStop *stop;

  us_meter.ceiling = MAX (self->budget, 1);
  stop = take_turns (self, work_limit);
  us_meter.ceiling = 0;
  us_meter.refused = FALSE;
  return stop;
}

gboolean
us_world_pass_message (UsWorld *self, UsProcess *process, UsEventId posting)
{
  const UsMailbox *mailbox = &process->mailbox;
  guint64 step_limit = process->track.step + MAX_STEPS_TO_MESSAGE;
  UsMachine *machine = process->machine;
  const UsStop *stop;

  if (!is_plain (process) || us_history_count_future (self->history) > 0
      || self->history->n_events == self->history->capacity
      || self->setups.n_modules_seen < self->setups.modules->len || us_world_is_halted (self)
      || us_machine_get_work_inline (machine) >= process->next_checkpoint)
    return FALSE;
  stop = us_machine_run_within (machine, step_limit, self->budget);
  count_steps (self, process);
  if (machine->state.first_uses != US_NIL)
    return FALSE;
  if (posting == US_NO_EVENT ? !is_plain_send (stop) || !send_plainly (self, process, stop)
                             : stop->status != US_MACHINE_RECEIVE || mailbox->queue.length == 0
                                   || mailbox->queue.items[mailbox->head] != posting
                                   || !take_first (self, process, stop->site, 0))
    return FALSE;
  us_scheduler_wake (self, process);
  return TRUE;
}
