#include "us-race-text.h"

#include "us-deadline.h"
#include "us-disk-text.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-fault-text.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-locator.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-rebuild.h"
#include "us-transition.h"
#include "us-variant-text.h"
#include "us-variants.h"

#include <glib/gi18n-lib.h>

#define MAX_RIVAL_TEXT 80

static char *
name_actor (UsWorld *world, UsEventId id)
{
  const UsProcess *process = us_event_get_process (world, us_event_get (world, id));

  return process != NULL ? us_process_label (world, process) : g_strdup (_ ("nobody"));
}

char *
us_race_describe_rival (UsWorld *world, UsEventId posting)
{
  const UsProcess *sender = us_world_get_sender (world, posting);
  g_autofree char *text = us_event_describe_message (world, posting, MAX_RIVAL_TEXT);
  g_autofree char *from = sender != NULL ? us_process_label (world, sender) : NULL;

  if (us_event_get (world, posting)->kind == US_KIND_FIRE)
    return g_strdup_printf (_ ("%s from a timer"), text);
  if (from == NULL)
    return g_steal_pointer (&text);
  /* Translators: a message, and the process that sent it. */
  return g_strdup_printf (_ ("%s from %s"), text, from);
}

static const UsSite *
find_own_site (UsWorld *world, UsEventId id)
{
  g_autoptr (UsLocator) locator = us_locator_new (world, G_MAXUINT64);
  const UsSite *site = us_locator_find (locator, id);

  return site != NULL && !us_site_is_library (site) ? site : NULL;
}

/* A delivery has no line, but the receive that takes its message may. */
static const UsSite *
find_takers_site (UsWorld *world, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);

  return event->track == US_NO_TRACK && (event->flags & US_EVENT_POSTS)
                 && event->peer != US_NO_EVENT
             ? find_own_site (world, event->peer)
             : NULL;
}

const UsSite *
us_race_find_site (UsWorld *world, const UsRace *race)
{
  const UsEvent *event = us_event_get (world, race->event);
  const UsSite *site = find_own_site (world, race->event);

  if (race->kind == US_RACE_VARIANT
      && us_world_get_variation (world, race->event) == US_VARIATION_HELD_MONITOR)
    return find_own_site (
        world,
        us_world_find_monitor (world, us_world_get_signal (world, us_world_find_delivered_signal (
                                                                      world, race->event))));
  if (site == NULL && event->kind == US_KIND_RECEIVE)
    site = find_own_site (world, event->peer);
  if (site == NULL && race->other != US_NO_EVENT)
    site = find_own_site (world, race->other);
  return site != NULL ? site : find_takers_site (world, race->event);
}

/* Adds the user's line of the event @id, if it has one. @text: (transfer full) */
static char *
add_place (UsWorld *world, UsEventId id, char *text)
{
  g_autofree char *owned = text;
  const UsSite *site = find_own_site (world, id);
  g_autofree char *file = site != NULL ? g_path_get_basename (site->file) : NULL;

  return site != NULL ? g_strdup_printf ("%s (%s:%u)", text, file, site->span.start_line)
                      : g_steal_pointer (&owned);
}

static char *
explain_rival (UsWorld *world, UsEventId posting)
{
  return add_place (world, posting, us_race_describe_rival (world, posting));
}

typedef char *(*UsDescribeFunc) (UsWorld *world, UsEventId id);

static char *
describe_message_race (UsWorld *world, const UsRace *race, const char *actor,
                       UsDescribeFunc describe)
{
  const UsEvent *event = us_event_get (world, race->event);
  UsEventKind kind = event->kind;
  g_autofree char *rival = describe (world, race->other);
  g_autofree char *taken = kind == US_KIND_RECEIVE ? describe (world, event->peer) : NULL;

  if (kind == US_KIND_RECEIVE)
    return g_strdup_printf (_ ("%s took %s before %s"), actor, taken, rival);
  if (kind == US_KIND_TIMEOUT)
    return g_strdup_printf (_ ("%s timed out before %s came"), actor, rival);
  return g_strdup_printf (_ ("%s woke up before %s came"), actor, rival);
}

char *
us_race_describe_act (UsWorld *world, UsEventId id)
{
  const UsProcess *process = us_event_get_process (world, us_event_get (world, id));
  UsEventId fault = process != NULL ? us_process_get_fault (world, process) : US_NO_EVENT;
  g_autofree char *actor = NULL;
  g_autofree char *text = NULL;

  if (fault != US_NO_EVENT)
    return us_fault_describe (world, us_event_get (world, fault)->value);
  actor = name_actor (world, id);
  text = us_event_describe (world, id);
  return g_strdup_printf (_ ("“%s” in %s"), text, actor);
}

/* The text of their events says more than their name. */
static gboolean
is_about_files (UsTerm module)
{
  return module == US_ATOM ("file") || module == US_ATOM ("filelib")
         || module == US_ATOM ("prim_file");
}

/* Returns: (nullable): the function of OTP that the user's code called, in which the event is a
 * step of its own book-keeping. @call gets the site of that call. */
static const UsFunction *
find_library_call (UsWorld *world, const UsEvent *event, const UsSite **call)
{
  g_auto (UsCursor) cursor = { 0 };
  const UsFunction *called = NULL;
  UsFrame frame;

  if (event->track == US_NO_TRACK || event->kind == US_KIND_EXIT || event->kind == US_KIND_PORT
      || event->kind == US_KIND_TRANSMIT || event->kind == US_KIND_RECV
      || !(event->flags & US_EVENT_DETAILED))
    return NULL;
  us_cursor_init (&cursor, world, us_event_get_process (world, event), event->step);
  for (frame = us_machine_get_top_frame (cursor.machine); us_site_is_library (frame.site);)
    {
      called = frame.site->function;
      if (!us_machine_get_caller (cursor.machine, &frame))
        return NULL;
    }
  *call = frame.site;

  /* After a tail call from OTP, all that is left may be a module of Unsend's. */
  if (called != NULL && g_str_has_prefix (us_atom_name (called->module->name), "unsend_"))
    return NULL;
  if (called != NULL && us_event_is_disk_call (event) && is_about_files (called->module->name))
    return NULL;
  return called != NULL && called->module->name != US_ATOM ("erlang")
                 && called->module->name != us_tuple_get (event->detail, 0)
             ? called
             : NULL;
}

/* A call that has timed out tidies up, and it is this that races with the reply. */
static gboolean
follows_timeout (UsWorld *world, const UsEvent *event)
{
  const UsIds *events = &us_event_get_process (world, event)->track.events;

  return event->kind == US_KIND_DEMONITOR && event->position > 0
         && us_event_get (world, events->items[event->position - 1])->kind == US_KIND_TIMEOUT;
}

/* As us_race_describe_act(), but with its line, or by the user's own call if it is inside OTP. */
static char *
explain_act (UsWorld *world, UsEventId id)
{
  const UsSite *call;
  const UsFunction *called = find_library_call (world, us_event_get (world, id), &call);
  g_autofree char *actor = NULL;
  g_autofree char *file = NULL;
  g_autofree char *module = NULL;

  if (called == NULL)
    return add_place (world,
                      find_takers_site (world, id) != NULL ? us_event_get (world, id)->peer : id,
                      us_race_describe_act (world, id));
  actor = name_actor (world, id);
  file = g_path_get_basename (call->file);
  module = us_term_describe (called->module->name, US_MESSAGE_LIMIT);
  return g_strdup_printf (follows_timeout (world, us_event_get (world, id))
                              /* Translators: a module of OTP, a file and a line, and a process. */
                              ? _ ("the timeout of the call into %s at %s:%u in %s")
                              : _ ("the call into %s at %s:%u in %s"),
                          module, file, call->span.start_line, actor);
}

static char *
describe_order_race (UsWorld *world, const UsRace *race, UsDescribeFunc describe)
{
  g_autofree char *first = describe (world, race->event);
  g_autofree char *second = describe (world, race->other);

  return g_strdup_printf (_ ("%s came before %s"), first, second);
}

static char *
describe_race (UsWorld *world, const UsRace *race, UsDescribeFunc describe_message,
               UsDescribeFunc describe_act)
{
  g_autofree char *actor = name_actor (world, race->event);
  g_autofree char *taken = NULL;

  switch (race->kind)
    {
    case US_RACE_MESSAGE:
      return describe_message_race (world, race, actor, describe_message);
    case US_RACE_TIMEOUT:
      taken = describe_message (world, us_event_get (world, race->event)->peer);
      return g_strdup_printf (_ ("%s took %s before its timeout"), actor, taken);
    case US_RACE_ORDER:
      return describe_order_race (world, race, describe_act);
    case US_RACE_VARIANT:
      return us_variant_describe (world, race->event, us_world_get_variant (world, race->event),
                                  US_VARIANT_FACT);
    case US_RACE_FAULT:
      taken = us_fault_describe (world, us_event_get (world, race->event)->value);
      /* Translators: %s is a fault, such as “a crash of the node a@host”. */
      return g_strdup_printf (_ ("there was %s"), taken);
    case US_RACE_KILL:
      return g_strdup_printf (_ ("%s was killed before it could go on"), actor);
    default:
      return g_strdup_printf (_ ("%s cancelled a timer before it fired"), actor);
    }
}

char *
us_race_describe (UsWorld *world, const UsRace *race)
{
  return describe_race (world, race, us_race_describe_rival, us_race_describe_act);
}

char *
us_race_explain (UsWorld *world, const UsRace *race)
{
  return describe_race (world, race, explain_rival, explain_act);
}

static char *
describe_early_wait (UsWorld *world, UsEventId id, UsTransition transition, const char *slow)
{
  g_autofree char *actor = name_actor (world, id);
  gboolean is_timer = transition.kind == US_TRANSITION_FIRE;
  glong ms = is_timer ? us_world_get_timer_ms (world, transition.subject)
                      : us_small_value (us_event_get (world, id)->value);

  if (slow == NULL)
    return g_strdup_printf (is_timer ? _ ("A timer for %s fires early, after %ld ms.")
                                     : _ ("%s times out early, after %ld ms."),
                            actor, ms);
  return g_strdup_printf (is_timer ? _ ("A timer for %s fires first, so %s must be %ld ms late.")
                                   : _ ("%s times out first, so %s must be %ld ms late."),
                          actor, slow, ms);
}

static char *
describe_due_wait (UsWorld *world, UsEventId id, UsTransition transition, const char *slow)
{
  g_autofree char *actor = name_actor (world, id);
  gboolean is_timer = transition.kind == US_TRANSITION_FIRE;

  if (slow == NULL)
    return g_strdup_printf (is_timer
                                ? _ ("Of the waits that end together, a timer for %s is first.")
                                : _ ("Of the waits that end together, that of %s is first."),
                            actor);
  return g_strdup_printf (is_timer
                              ? _ ("A timer for %s fires when it is due, just before %s goes on.")
                              : _ ("The wait of %s ends when it is due, just before %s goes on."),
                          actor, slow);
}

char *
us_deviation_describe (UsWorld *world, const UsDeviation *deviation)
{
  UsEventId id = deviation->event;
  const UsProcess *overtaken = deviation->overtaken;
  UsTransition transition = us_world_get_transition (world, id);
  g_autofree char *actor = name_actor (world, id);
  g_autofree char *slow = overtaken != NULL ? us_process_label (world, overtaken) : NULL;
  g_autofree char *text = NULL;

  if (transition.variant > 0)
    {
      text = us_variant_describe (world, id, transition.variant, US_VARIANT_FACT);
      return g_strdup_printf (_ ("In it, %s."), text);
    }
  if (transition.kind == US_TRANSITION_TIME_OUT
      || (transition.kind == US_TRANSITION_FIRE && transition.subject != US_NO_EVENT))
    return (deviation->is_due ? describe_due_wait : describe_early_wait) (world, id, transition,
                                                                          slow);
  if (transition.kind == US_TRANSITION_DELIVER && us_event_get (world, id)->kind == US_KIND_EXIT
      && overtaken == us_event_get_process (world, us_event_get (world, id)))
    return g_strdup_printf (_ ("%s is killed before it can go on."), actor);
  text = transition.kind == US_TRANSITION_TAKE ? us_race_describe_rival (world, transition.subject)
                                               : explain_act (world, id);
  if (transition.kind == US_TRANSITION_TAKE)
    return slow != NULL ? g_strdup_printf (_ ("%s takes %s ahead of %s."), actor, text, slow)
                        : g_strdup_printf (_ ("%s takes %s first."), actor, text);
  return slow != NULL ? g_strdup_printf (_ ("%s is held back until after %s."), slow, text)
                      : g_strdup_printf (_ ("The first to come is %s."), text);
}

char *
us_race_describe_other (UsWorld *world, const UsRace *race)
{
  static const char *const phrases[] = {
    [US_RACE_MESSAGE] = N_ ("with the other message"),
    [US_RACE_TIMEOUT] = N_ ("with the timeout"),
    [US_RACE_ORDER] = N_ ("in the other order"),
    [US_RACE_KILL] = N_ ("if it goes on first,"),
    [US_RACE_TIMER] = N_ ("if the timer fires first,"),
    [US_RACE_FAULT] = N_ ("without it"),
  };

  if (race->kind == US_RACE_VARIANT)
    return us_variant_describe (world, race->event, race->variant, US_VARIANT_CONDITION);
  return g_strdup (_ (phrases[race->kind]));
}

char *
us_race_describe_taking (UsWorld *world, const UsRace *race)
{
  static const char *const phrases[] = {
    [US_RACE_MESSAGE] = N_ ("Take the other message"), [US_RACE_TIMEOUT] = N_ ("Time out"),
    [US_RACE_ORDER] = N_ ("Swap the order"),           [US_RACE_KILL] = N_ ("Let it go on first"),
    [US_RACE_TIMER] = N_ ("Fire the timer first"),     [US_RACE_FAULT] = N_ ("Leave the fault out"),
  };

  if (race->kind == US_RACE_VARIANT)
    return us_variant_describe (world, race->event, race->variant, US_VARIANT_ACTION);
  return g_strdup (_ (phrases[race->kind]));
}
