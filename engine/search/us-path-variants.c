/* Which variants of a path's points are worth trying (us-variants.h), and what is left out.
 *
 * Another value is offered where it is read. Doing something in several steps is offered only once
 * a later point shows that another process could have seen it half done. */
#include "us-compare.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-path-private.h"
#include "us-test-report.h"
#include "us-variants.h"

/* Random numbers are tried in all combinations up to so many; after that, one at a time. */
#define MAX_COMBINATIONS 256

/* No others are tried after a run has read so many values. */
#define MAX_VALUES 200

/* Each race between readings multiplies the runs. */
#define MAX_READING_RACES 4

static void
count (UsPath *self, guint32 *counter)
{
  us_path_change (self, counter, *counter + 1);
}

void
us_path_report_variant (UsPath *self, guint32 point, guint32 variant)
{
  const UsPathPoint *varied = &self->points[point];
  guint32 end = point + 1 < self->length ? varied[1].first_cause : self->causes.length;

  self->has_skipped |= self->skips_variants;
  if (self->on_race != NULL && !self->skips_variants)
    self->on_race (self,
                   &(UsPathRace){ point, us_transition_vary (varied->transition, variant),
                                  US_NO_POINT, self->causes.items + varied->first_cause,
                                  end - varied->first_cause, TRUE },
                   self->race_data);
}

/* Readings */

/* Returns: (nullable): the module that wanted the reading, past those that only hand it on. */
static const UsModule *
find_reader (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  const UsMachine *machine =
      us_path_get_machine (self, us_path_get_state (self, point->track), event->step);
  UsFrame frame;

  if (us_machine_get_depth (machine) == 0)
    return NULL;
  frame = us_machine_get_top_frame (machine);
  for (;;)
    {
      const UsModule *module = frame.site->function->module;

      if (module->name != US_ATOM ("erlang") && module->name != US_ATOM ("os")
          && module->name != US_ATOM ("calendar") && module->name != US_ATOM ("timer"))
        return module;
      if (!us_machine_get_caller (machine, &frame))
        return NULL;
    }
}

/* OTP's own readings stamp logs and measure timeouts. A caller that is gone from the stack made a
 * tail call, and is taken for the user's. */
static UsReading
classify_reading (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  gboolean is_clock = us_event_reads_input (event, US_ATOM ("monotonic_time"));
  const UsModule *reader;

  if (event->kind != US_KIND_INPUT || us_event_is_system (self->world, event))
    return US_READING_NONE;

  /* crypto's random bytes are never varied. */
  if (us_tuple_get (event->detail, 0) == US_ATOM ("unsend_native"))
    self->gaps |= US_GAP_RANDOM;
  reader = find_reader (self, point, event);

  /* In a recording or an old session, rand has its seed from the clock. */
  if (reader != NULL && reader->name == US_ATOM ("rand")
      && !us_event_reads_input (event, US_ATOM ("random")))
    self->gaps |= US_GAP_RANDOM;
  if (reader != NULL && reader->library)
    return US_READING_NONE;
  if (is_clock)
    return US_READING_CLOCK;
  return us_event_reads_input (event, US_ATOM ("unique_integer"))
                 && us_event_get_argument (event, 0) != US_NONE
             ? US_READING_COUNTER
             : US_READING_NONE;
}

static guint32
get_previous_reading (const UsPath *self, const UsPathPoint *point)
{
  return point->reading != US_READING_NONE ? self->variants.after_reading[point->reading] - 1
                                           : US_NO_POINT;
}

/* A search must order the readings, as if they wrote one cell. Elsewhere that would only hide other
 * races behind theirs. */
static gboolean
orders_readings (const UsPath *self)
{
  return self->on_race != NULL && !self->is_reading && !self->skips_variants;
}

void
us_path_note_variant (UsPath *self, UsPathPoint *point)
{
  const UsEvent *event = us_history_event (self->history, point->event);
  guint32 variant = us_world_get_variant (self->world, point->event);

  if (variant != point->transition.variant && event->kind == US_KIND_SEND)
    self->gaps |= US_GAP_DISTRIBUTION;
  point->transition.variant = variant;
  if (variant > 0)
    count (self, &self->variants.n_varied);
  point->reading = classify_reading (self, point, event);
  if (orders_readings (self) && get_previous_reading (self, point) != US_NO_POINT)
    us_ids_append (&self->movable_causes, get_previous_reading (self, point));
}

gboolean
us_path_skips_race (UsPath *self, guint32 rival)
{
  if (rival != get_previous_reading (self, &self->points[self->length - 1]))
    return us_path_would_wait_for (self, rival);
  count (self, &self->variants.n_varied);
  count (self, &self->variants.n_reading_races);
  if (self->variants.n_reading_races <= MAX_READING_RACES)
    return FALSE;
  self->gaps |= US_GAP_CLOCK;
  return TRUE;
}

static void
add_reading (UsPath *self, const UsPathPoint *point)
{
  guint32 index = self->length - 1;
  guint32 previous = get_previous_reading (self, point);

  us_path_change (self, &self->variants.after_reading[point->reading], index + 1);
  if (previous == US_NO_POINT || us_path_precedes (self, previous, index))
    return;
  self->has_skipped |= self->skips_variants;
  if (self->is_reading && self->on_race != NULL)
    self->on_race (self, &(UsPathRace){ previous, point->transition, index, &point->prior, 1 },
                   self->race_data);
}

/* Values */

/* Returns: whether others are to be tried. */
static gboolean
add_value (UsPath *self, const UsPathPoint *point, gboolean may_combine)
{
  UsPathVariants *variants = &self->variants;
  gboolean is_tried =
      variants->n_values < MAX_VALUES && (may_combine || variants->n_other_values == 0);

  count (self, &variants->n_values);
  if (point->transition.variant > 0)
    count (self, &variants->n_other_values);
  return is_tried || self->is_reading;
}

static void
add_random (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  UsTerm range = us_event_get_argument (event, 0);
  guint32 n_variants = us_random_count_variants (range);
  gboolean is_listed = us_random_is_listed (range);
  guint32 n_combinations = (self->variants.n_combinations + 1) * (n_variants + !is_listed);
  gboolean is_tried = add_value (self, point, n_combinations <= MAX_COMBINATIONS);

  us_path_change (self, &self->variants.n_combinations, MIN (n_combinations - 1, MAX_COMBINATIONS));
  if (!is_listed || (!is_tried && n_variants > 1))
    self->gaps |= US_GAP_RANDOM;
  if (!is_tried || (point->transition.variant > 0 && !self->is_reading))
    return;
  for (guint32 variant = 1; variant <= n_variants; variant++)
    if (variant != point->transition.variant && !(is_listed && event->value == us_small (variant)))
      us_path_report_variant (self, self->length - 1, variant);
}

/* A single reading has nothing to be compared with. */
static void
add_clock (UsPath *self, const UsPathPoint *point)
{
  if (get_previous_reading (self, point) == US_NO_POINT)
    return;
  self->gaps |= US_GAP_CLOCK;
  if (add_value (self, point, FALSE) && point->transition.variant == 0)
    us_path_report_variant (self, self->length - 1, 1);
}

/* Several steps. @earlier touched a cell that the newest point touches too. */

/* Whether the newest point follows from a signal that @exit sent, and so comes after all its steps.
 */
static gboolean
has_heard_of (UsPath *self, UsEventId exit)
{
  for (guint32 i = us_world_find_sent_signal (self->world, exit);
       i < us_world_get_n_signals (self->world)
       && us_world_get_signal (self->world, i)->sent == exit;
       i++)
    {
      guint32 delivery = us_path_find_point (self, us_world_get_signal (self->world, i)->delivered);

      if (delivery != US_NO_POINT && us_path_precedes (self, delivery, self->length - 1))
        return TRUE;
    }
  return FALSE;
}

/* If there is no name and no table, only a link or a monitor can tell: its answer is late. */
static gboolean
may_see_exit (UsPath *self, UsEventId exit, const UsEvent *event)
{
  switch (event->kind)
    {
    case US_KIND_DELIVER:
    case US_KIND_EXIT:
    case US_KIND_DEMONITOR:
    case US_KIND_UNLINK:
    case US_KIND_STOP:
    case US_KIND_SIGNAL:
      return FALSE;
    default:
      return ((us_history_event (self->history, exit)->flags & US_EVENT_DIVISIBLE)
              || event->kind == US_KIND_LINK || event->kind == US_KIND_MONITOR
              || (event->kind == US_KIND_FAILED
                  && us_tuple_get (event->detail, 1) == US_ATOM ("link")))
             && !has_heard_of (self, exit);
    }
}

static gboolean
may_overtake_send (UsPath *self, const UsEvent *send, const UsEvent *event)
{
  guint32 receive =
      send->flags & US_EVENT_POSTS ? us_path_find_point (self, send->peer) : US_NO_POINT;

  return (event->kind == US_KIND_REGISTER || event->kind == US_KIND_UNREGISTER
          || event->kind == US_KIND_EXIT || event->kind == US_KIND_DELIVER)
         && (receive == US_NO_POINT || !us_path_precedes (self, receive, self->length - 1));
}

static gboolean
may_split_traversal (UsPath *self, const UsEvent *traversal)
{
  if (!us_event_is_piece (traversal)
      && us_world_find_piece (self->world, us_event_get_process (self->world, traversal),
                              traversal->position)
             == NULL)
    return TRUE;
  if (traversal->flags & US_EVENT_DIVISIBLE)
    self->gaps |= US_GAP_TRAVERSAL;
  return FALSE;
}

static gboolean
is_on_other_node (UsPath *self, const UsEvent *cause, const UsEvent *event)
{
  return cause->track != US_NO_TRACK && event->track != US_NO_TRACK
         && us_event_get_process (self->world, cause)->node
                != us_event_get_process (self->world, event)->node;
}

/* Not once its process has taken a message that was sent after it. */
static gboolean
may_overtake_watch (UsPath *self, guint32 watch, const UsEvent *event)
{
  const UsEvent *cause = us_path_get_event (self, watch);

  if (event->kind != US_KIND_EXIT || !is_on_other_node (self, cause, event)
      || event->value == US_ATOM ("noconnection"))
    return FALSE;
  for (guint32 message = us_path_find_last_sent (self, cause->track, event->track);
       message != US_NO_POINT && self->points[message].sent > self->points[watch].event;
       message = self->points[message].previous)
    if (us_path_find_point (self, us_path_get_event (self, message)->peer) != US_NO_POINT)
      return FALSE;
  return TRUE;
}

static gboolean
may_see_join (UsPath *self, const UsEvent *event)
{
  return !us_event_is_system (self->world, event)
         && (event->kind == US_KIND_NODES
             || (event->kind == US_KIND_MONITOR
                 && us_tuple_get (event->detail, 1) == US_ATOM ("monitor_nodes")));
}

static gboolean
may_see_steps (UsPath *self, guint32 earlier, const UsEvent *event, gboolean is_race)
{
  UsEventId id = self->points[earlier].event;

  switch (us_world_get_variation (self->world, id))
    {
    case US_VARIATION_EXIT:
      return may_see_exit (self, id, event);
    case US_VARIATION_TRAVERSAL:
      return is_race && event->kind != US_KIND_INSPECT
             && may_split_traversal (self, us_path_get_event (self, earlier));
    case US_VARIATION_LATE_SEND:
      return may_overtake_send (self, us_path_get_event (self, earlier), event);
    case US_VARIATION_LATE_WATCH:
      return may_overtake_watch (self, earlier, event);
    case US_VARIATION_LATE_JOIN:
      return may_see_join (self, event);
    default:
      return FALSE;
    }
}

/* Two things between nodes have no late variant: a monitor looks up its name at once, and clusters
 * join at once unless a ping, a start or a plain send connects them. */
static gboolean
relies_on_distribution (UsPath *self, guint32 earlier, const UsEvent *event)
{
  const UsEvent *cause = us_path_get_event (self, earlier);

  if (event->kind != US_KIND_NODES && event->kind != US_KIND_REGISTER
      && event->kind != US_KIND_UNREGISTER)
    return FALSE;
  if (us_event_is_system (self->world, event) || !is_on_other_node (self, cause, event))
    return FALSE;
  if (event->kind != US_KIND_NODES)
    return cause->kind == US_KIND_MONITOR;
  return us_list_length (event->value) > 1
         && (cause->kind == US_KIND_SPAWN || cause->kind == US_KIND_LINK
             || cause->kind == US_KIND_MONITOR || cause->kind == US_KIND_SEND);
}

/* Those who are told of new nodes can see in which order they come. The further pairs of one join
 * are connected in one order only. */
static void
add_join (UsPath *self, UsPathPoint *point)
{
  guint n_signals = 0;
  guint n_joins = 0;

  for (guint32 i = us_world_find_sent_signal (self->world, point->event);
       i < us_world_get_n_signals (self->world)
       && us_world_get_signal (self->world, i)->sent == point->event;
       i++, n_signals++)
    n_joins += us_world_get_signal (self->world, i)->kind == US_SIGNAL_JOIN;
  if (n_joins > 1)
    self->gaps |= US_GAP_DISTRIBUTION;
  if (n_signals == 0 || point->transition.variant > 0)
    return;
  point->is_divided = TRUE;
  us_path_report_variant (self, self->length - 1, 1);
}

static void
add_conflict (UsPath *self, guint32 earlier, const UsEvent *event, gboolean is_race)
{
  UsPathPoint *point = &self->points[earlier];

  /* All steps are taken before the clock jumps. */
  if (self->barrier != US_NO_POINT && earlier < self->barrier)
    return;
  if (!is_race && relies_on_distribution (self, earlier, event))
    self->gaps |= US_GAP_DISTRIBUTION;
  if (point->is_divided || !may_see_steps (self, earlier, event, is_race)
      || point->transition.variant > 0)
    return;
  us_path_change (self, &point->is_divided, TRUE);
  us_path_report_variant (self, earlier, 1);
}

void
us_path_report_variants (UsPath *self, guint32 first_race)
{
  const UsPathPoint *point = &self->points[self->length - 1];
  const UsEvent *event = us_history_event (self->history, point->event);
  guint32 next_race = first_race;
  UsVariation variation = us_world_get_variation (self->world, point->event);

  /* Both lists have the latest first, if one is read backwards. */
  for (guint32 i = self->movable_causes.length; i-- > 0;)
    {
      guint32 earlier = self->movable_causes.items[i];
      gboolean is_race =
          next_race < self->causes.length && self->causes.items[next_race] == earlier;

      next_race += is_race;
      add_conflict (self, earlier, event, is_race);
    }
  if (us_event_reads_input (event, US_ATOM ("random")))
    add_random (self, point, event);
  else if (point->transition.variant > 0 && self->is_reading)
    us_path_report_variant (self, self->length - 1, 0);
  if (variation == US_VARIATION_STREAM)
    us_path_report_splits (self);
  if (variation == US_VARIATION_HELD_MONITOR && point->transition.variant == 0
      && us_path_may_hold_monitor (self, point->transition.subject))
    us_path_report_variant (self, self->length - 1, 1);
  if ((event->flags & US_EVENT_DIVISIBLE) && variation == US_VARIATION_LATE_JOIN)
    add_join (self, &self->points[self->length - 1]);
  if (point->reading == US_READING_CLOCK)
    add_clock (self, point);
  if (point->reading != US_READING_NONE)
    add_reading (self, point);
}

guint32
us_path_pick_variant (UsPath *self, const UsCandidate *candidate, GRand *random)
{
  UsTransition transition = candidate->transition;
  UsPathProcess *state =
      transition.kind == US_TRANSITION_ACT ? us_path_get_state (self, transition.subject) : NULL;
  const UsStop *stop;

  if (state == NULL && transition.kind != US_TRANSITION_DELIVER)
    return 0;

  /* See MAX_WHOLE_IN_TESTS. */
  if ((state != NULL
           ? state->is_at_recv
           : us_world_get_signal (self->world, transition.subject)->kind == US_SIGNAL_PORT)
      && us_world_runs_tests (self->world))
    return 0;
  if (state == NULL || state->next != US_NEXT_ACTION
      || us_world_get_next_kind (self->world, state->process) != US_KIND_INPUT)
    return g_rand_int_range (random, 0, 4) == 0;
  stop = us_machine_run (us_path_get_machine (self, state, 0), state->process->track.step);
  if (!g_str_equal (stop->bif->name, "random") || stop->bif->arity != 1)
    return 0;
  return g_rand_int_range (random, 0, (gint32)us_random_count_variants (stop->args[0]) + 1);
}
