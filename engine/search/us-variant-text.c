#include "us-variant-text.h"

#include "us-bits.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-traffic.h"
#include "us-variants.h"

#include <glib/gi18n-lib.h>

#define MAX_TERM_TEXT 80

/* By variation, by variant, and by phrase. A fact takes the process and what it is about. */
static const char *const phrases[][2][4] = {
  [US_VARIATION_CLOCK] = {
    { N_ ("%s read the clock (%s) before it ticked"), N_ ("before the tick"),
      N_ ("the same millisecond"), N_ ("Read before the tick") },
    { N_ ("%s read the clock (%s) just after it ticked"), N_ ("a millisecond later"),
      N_ ("the next millisecond"), N_ ("Read after the tick") },
  },
  [US_VARIATION_EXIT] = {
    { N_ ("%s ended (%s) and was gone at once"), N_ ("if it is gone at once,"),
      N_ ("an exit in one step"), N_ ("Exit in one step") },
    { N_ ("%s ended (%s) and was not yet gone, as an exit takes several steps"),
      N_ ("if its exit takes several steps,"), N_ ("an exit in several steps"),
      N_ ("Exit in several steps") },
  },
  [US_VARIATION_TRAVERSAL] = {
    { N_ ("%s went through the table with ets:%s at one moment"), N_ ("if it sees the table at one moment,"),
      N_ ("a traversal at one moment"), N_ ("Traverse at once") },
    { N_ ("%s went through the table with ets:%s in pieces, between which others could write"),
      N_ ("if it goes in pieces,"), N_ ("a traversal in pieces"), N_ ("Traverse in pieces") },
  },
  [US_VARIATION_LATE_SEND] = {
    { N_ ("a message of %s reached the node of %s at once"), N_ ("if it arrives at once,"),
      N_ ("an arrival at once"), N_ ("Let it arrive at once") },
    { N_ ("a message of %s reached the node of %s late"), N_ ("if it arrives late,"),
      N_ ("a late arrival"), N_ ("Let it arrive late") },
  },
  [US_VARIATION_LATE_WATCH] = {
    { N_ ("the %2$s of %1$s reached the other node at once"), N_ ("if it arrives at once,"),
      N_ ("an arrival at once"), N_ ("Let it arrive at once") },
    { N_ ("the %2$s of %1$s reached the other node late"), N_ ("if it arrives late,"),
      N_ ("a late arrival"), N_ ("Let it arrive late") },
  },
  [US_VARIATION_HELD_MONITOR] = {
    { N_ ("the monitor of %s reached %s before its end"), N_ ("if it arrives at once,"),
      N_ ("an arrival at once"), N_ ("Let it arrive at once") },
    { N_ ("the monitor of %s reached %s only after its end, so the 'DOWN' says noproc"),
      N_ ("if it arrives late,"), N_ ("a late arrival"), N_ ("Let it arrive late") },
  },
  [US_VARIATION_LATE_JOIN] = {
    { N_ ("%s connected to %s, and the whole cluster did so at once"),
      N_ ("if all connect at once,"), N_ ("a cluster that connects at once"),
      N_ ("Connect all at once") },
    { N_ ("%s connected to %s, and the rest of the cluster did so only later"),
      N_ ("if the rest connect later,"), N_ ("a cluster that connects step by step"),
      N_ ("Connect the rest later") },
  },
};

const char *
us_variant_name_kind (UsWorld *world, UsEventId id)
{
  static const char *const names[] = {
    [US_VARIATION_RANDOM] = "random",
    [US_VARIATION_CLOCK] = "clock",
    [US_VARIATION_EXIT] = "exit",
    [US_VARIATION_TRAVERSAL] = "traversal",
    [US_VARIATION_LATE_SEND] = "late_send",
    [US_VARIATION_LATE_WATCH] = "late_watch",
    [US_VARIATION_LATE_JOIN] = "late_join",
    [US_VARIATION_STREAM] = "stream",
    [US_VARIATION_HELD_MONITOR] = "late_watch",
  };

  return names[us_world_get_variation (world, id)];
}

static char *
describe_random (UsWorld *world, UsEventId id, guint32 variant, UsVariantPhrase phrase,
                 const char *actor)
{
  const UsEvent *event = us_event_get (world, id);
  UsTerm range = us_event_get_argument (event, 0);
  g_auto (UsTerm) number = variant == us_world_get_variant (world, id)
                               ? us_term_ref (event->value)
                               : us_random_get (world, us_event_get_process (world, event),
                                                event->position, range, variant);
  g_autofree char *text = us_term_describe (number, MAX_TERM_TEXT);
  g_autofree char *size =
      us_is_small (range) ? us_term_describe (range, MAX_TERM_TEXT) : g_strdup ("");

  if (phrase == US_VARIANT_FACT && range == US_ATOM ("seed"))
    return g_strdup_printf (_ ("%s drew the random seed %s"), actor, text);
  if (phrase == US_VARIANT_FACT)
    return g_strdup_printf (_ ("%s drew %s from rand:uniform(%s)"), actor, text, size);
  if (phrase == US_VARIANT_NOUN)
    return g_steal_pointer (&text);
  /* Translators: %s is a random number. */
  return g_strdup_printf (phrase == US_VARIANT_ACTION ? _ ("Draw %s") : _ ("with %s"), text);
}

static char *
describe_read (UsWorld *world, UsEventId id, guint32 variant, UsVariantPhrase phrase,
               const char *actor)
{
  UsStreamRead read = us_traffic_get_read (world, id);
  gsize size = variant > 0                             ? variant
               : us_world_get_variant (world, id) == 0 ? read.n_taken
                                                       : us_binary_size (read.unread);
  g_auto (UsTerm) taken = us_binary_slice (read.unread, 0, size);
  g_autofree char *part = us_phrase_term (taken, MAX_TERM_TEXT);
  g_autofree char *all = us_phrase_term (read.unread, MAX_TERM_TEXT);

  if (phrase == US_VARIANT_NOUN)
    return g_strdup_printf (_ ("a read of %s"), part);
  if (phrase != US_VARIANT_FACT)
    return g_strdup_printf (phrase == US_VARIANT_ACTION ? _ ("Read %s") : _ ("if it reads %s,"),
                            part);
  if (variant > 0)
    return g_strdup_printf (_ ("%s read only %s of %s, as TCP may split what was sent"), actor,
                            part, all);
  return g_strdup_printf (read.n_sent_first > 0 && read.n_sent_first < size
                              ? _ ("%s read several sends as one, %s, as TCP may join them")
                              : _ ("%s read %s in one piece"),
                          actor, part);
}

static UsTerm
get_subject (UsWorld *world, UsEventId id, UsVariation variation)
{
  const UsEvent *event = us_event_get (world, id);

  if (variation == US_VARIATION_LATE_SEND)
    return us_event_get_name (world, id);
  if (variation == US_VARIATION_LATE_JOIN)
    return us_event_get_argument (event, 0);
  return variation == US_VARIATION_TRAVERSAL || variation == US_VARIATION_LATE_WATCH
             ? us_tuple_get (event->detail, 1)
             : event->value;
}

char *
us_variant_describe (UsWorld *world, UsEventId id, guint32 variant, UsVariantPhrase phrase)
{
  UsVariation variation = us_world_get_variation (world, id);
  g_autofree char *actor =
      us_process_label (world, us_event_get_process (world, us_event_get (world, id)));
  g_autofree char *subject = NULL;

  if (variation == US_VARIATION_RANDOM)
    return describe_random (world, id, variant, phrase, actor);
  if (variation == US_VARIATION_STREAM)
    return describe_read (world, id, variant, phrase, actor);
  if (phrase != US_VARIANT_FACT)
    return g_strdup (_ (phrases[variation][variant][phrase]));
  if (variation == US_VARIATION_HELD_MONITOR)
    subject = us_process_label (world, us_world_get_sender (world, id));
  else
    subject = us_term_describe (get_subject (world, id, variation), MAX_TERM_TEXT);
  return g_strdup_printf (_ (phrases[variation][variant][phrase]), actor, subject);
}
