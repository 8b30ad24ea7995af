/* Timers and clocks. A timer is a cell of the table `timers`; see us_world_get_table(). */
#include "us-effects.h"
#include "us-interventions.h"
#include "us-nodes.h"
#include "us-run-queue.h"
#include "us-services.h"

#define NS_PER_US 1000

/* About 36 years: a deadline must be a small integer. */
#define MAX_TIMER_MS (US_SMALL_MAX / US_NS_PER_MS / 2)

/* The BEAM looks at its timers only now and then, so a timer of 0 ms lets the calls that are under
 * way go first. */
#define SOONEST_NS ((gint64)20 * NS_PER_US)

enum
{
  DEADLINE,
  DESTINATION,
  MESSAGE,
  CREATOR
};

static void
set_alarm (UsAction *action, UsEventId id)
{
  UsWorld *world = action->world;

  us_scheduler_add_timer (
      world, us_table_cell (world->shared.timers, us_world_event (world, id)->value), id);
}

static UsTerm
start_timer (UsAction *action, const UsTerm *args)
{
  UsWorld *world = action->world;
  gboolean is_local = us_is_pid (args[1]) && us_pid_node (args[1]) == action->process->node->name;
  UsTerm message;
  UsTerm ref;
  gint64 deadline;

  if (!us_is_small_in (args[0], 0, MAX_TIMER_MS) || (!us_is_atom (args[1]) && !is_local))
    return us_action_badarg (action);
  ref = us_action_make_ref (action);

  /* A service that refreshes itself now and then would keep a blocked run going for ever. */
  if (us_action_is_hidden_setup (action))
    return ref;
  deadline = us_clock_get_deadline (&world->clock, us_clock_next_time (&world->clock),
                                    us_small_value (args[0]));
  if (args[0] == us_small (0) && world->clock.pace.has_ticks)
    deadline += SOONEST_NS;
  message = us_term_ref (args[2]);
  if (args[3] == US_TRUE)
    message = US_TUPLE (US_ATOM ("timeout"), us_term_ref (ref), message);
  us_action_write (action, us_table_cell (world->shared.timers, ref),
                   US_TUPLE (us_small (deadline), args[1], message, action->process->pid));
  if (action->choice->result == US_NONE)
    action->finish = set_alarm;
  return ref;
}

static gboolean
is_on_own_node (UsAction *action, UsTerm timer)
{
  const UsProcess *creator = us_world_find_pid (action->world, us_tuple_get (timer, CREATOR));

  return creator == NULL || creator->node == action->process->node;
}

static UsTerm
read_timer (UsAction *action, const UsTerm *args)
{
  UsTerm timer;
  gint64 left;

  if (!us_is_reference (args[0]))
    return us_action_badarg (action);
  timer = us_action_read (action, us_table_cell (action->world->shared.timers, args[0]));

  if (timer != US_NONE && !us_action_has_one_life (action) && !is_on_own_node (action, timer))
    return US_FALSE;

  /* A timer ends with the process that it is for. */
  if (timer == US_NONE
      || (us_is_pid (us_tuple_get (timer, DESTINATION))
          && us_action_find_alive (action, us_tuple_get (timer, DESTINATION)) == NULL))
    return US_FALSE;
  left = us_small_value (us_tuple_get (timer, DEADLINE)) - us_world_get_time (action->world);
  return us_small (us_world_count_ms_left (action->world, left));
}

static UsTerm
cancel_timer (UsAction *action, const UsTerm *args)
{
  UsTerm left = read_timer (action, args);

  if (us_is_small (left))
    us_action_write (action, us_table_cell (action->world->shared.timers, args[0]), US_NONE);
  return left;
}

UsEventId
us_world_fire (UsWorld *self, UsTerm ref, const UsChoice *choice)
{
  UsAction *action = us_world_begin_action (self, NULL, US_KIND_FIRE, choice);
  UsCell *cell = us_table_cell (self->shared.timers, ref);
  const UsTerm *timer = us_tuple_items (cell->value);
  UsProcess *creator = us_world_find_pid (self, timer[CREATOR]);
  UsEventId start = us_world_find_timer_start (self, cell);

  us_clock_pass (&self->clock, us_small_value (timer[DEADLINE]));
  action->sender = creator;
  if (start != US_NO_EVENT)
    action->site = us_world_event (self, start)->site;
  action->value = us_term_ref (timer[MESSAGE]);
  if (!us_action_address (action, creator != NULL ? creator->node : self->home, timer[DESTINATION],
                          timer[MESSAGE]))
    us_action_post (action, NULL);
  us_action_write (action, cell, US_NONE);
  return us_action_commit (action);
}

UsEventId
us_world_post (UsWorld *self, UsProcess *process, UsTerm message, const UsChoice *choice)
{
  UsAction *action = us_world_begin_action (self, NULL, US_KIND_FIRE, choice);

  action->value = us_term_ref (message);
  us_action_post (action, process);
  return us_action_commit (action);
}

void
us_world_pass_time (UsWorld *self, gint64 time)
{
  us_clock_pass (&self->clock, time);
}

/* Programs take two timestamps for different, which on the BEAM they nearly always are. As an event
 * takes time, no two readings fall on the same microsecond. */
static gint64
get_reading_time (UsClock *clock)
{
  gint64 now = us_clock_now (clock);

  return clock->pace.has_ticks ? (now + NS_PER_US - 1) / NS_PER_US * NS_PER_US : now;
}

/* The event keeps the exact time, so that the clock never resumes from before what was read. */
static UsTerm
monotonic_time (UsAction *action, const UsTerm *args)
{
  UsClock *clock = &action->world->clock;

  if (us_action_is_hidden_setup (action))
    return us_small (0);
  us_clock_pass (clock, us_action_choose_variant (action, 1) > 0
                            ? (us_clock_now (clock) / US_NS_PER_MS + 1) * US_NS_PER_MS
                            : get_reading_time (clock));
  return us_small (us_clock_now (clock));
}

static UsTerm
unique_integer (UsAction *action, const UsTerm *args)
{
  UsWorld *world = action->world;

  /* A saved run brings integers of its own, which a new one must pass. */
  for (; world->effects.unique_seen < world->history->n_events; world->effects.unique_seen++)
    {
      const UsEvent *event = us_world_event (world, world->effects.unique_seen);

      if (event->kind == US_KIND_INPUT && us_is_small (event->value)
          && us_tuple_get (event->detail, 1) == US_ATOM ("unique_integer"))
        world->effects.next_unique =
            MAX (world->effects.next_unique, us_small_value (event->value) + 1);
    }
  return us_small (us_action_is_outside (action) ? world->effects.next_unique++
                                                 : world->effects.next_unique);
}

static const UsBif bifs[] = {
  { "unsend", "start_timer", 4, .effect = US_EFFECT (TIMER, start_timer) },
  { "unsend", "read_timer", 1, .effect = US_EFFECT (INSPECT, read_timer) },
  { "unsend", "cancel_timer", 1, .effect = US_EFFECT (CANCEL, cancel_timer) },
  { "unsend", "monotonic_time", 0, .effect = US_EFFECT (INPUT, monotonic_time) },
  { "unsend", "unique_integer", 0, .effect = US_EFFECT (INPUT, unique_integer) },
  { "unsend", "unique_integer", 1, .effect = US_EFFECT (INPUT, unique_integer) },
};

void
us_timers_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
