#include "us-fold.h"

#include "us-events.h"
#include "us-frames.h"
#include "us-phrase.h"
#include "us-print.h"

#define LONGEST_FOLD 3

/* Returns: the event at @position, if it is of @kind, in OTP, and on the same side as @first. */
static const UsEvent *
get_part (UsWorld *world, const UsTrack *track, guint32 first, guint32 position, UsEventKind kind)
{
  const UsEvent *event;

  if (position >= track->events.length || (first < track->n_done) != (position < track->n_done))
    return NULL;
  event = us_event_get (world, track->events.items[position]);
  return event->kind == kind && us_site_is_library (us_event_get_site (world, event)) ? event
                                                                                      : NULL;
}

UsFold
us_fold_at (UsWorld *world, const UsTrack *track, guint32 position)
{
  guint32 next = position + (get_part (world, track, position, position, US_KIND_WHEREIS) != NULL);
  const UsEvent *event;

  if (get_part (world, track, position, next, US_KIND_MONITOR) != NULL
      && (event = get_part (world, track, position, next + 1, US_KIND_SEND)) != NULL
      && us_is_record (event->value, US_ATOM ("$gen_call"), 3))
    return (UsFold){ position, next + 2 - position, track->events.items[next + 1] };
  if ((event = get_part (world, track, position, position, US_KIND_RECEIVE)) != NULL
      && us_event_get_site (world, event)->function->module->name == US_ATOM ("gen")
      && us_is_tuple_of (event->value, 2)
      && get_part (world, track, position, position + 1, US_KIND_DEMONITOR) != NULL)
    return (UsFold){ position, 2, track->events.items[position] };
  return (UsFold){ position, 1, track->events.items[position] };
}

UsFold
us_fold_around (UsWorld *world, const UsTrack *track, guint32 position)
{
  for (guint32 first = position - MIN (position, LONGEST_FOLD - 1);; first++)
    {
      UsFold fold = us_fold_at (world, track, first);

      if (first + fold.length > position)
        return fold;
    }
}

const char *
us_fold_get_kind (UsWorld *world, const UsFold *fold)
{
  return us_event_get (world, fold->main)->kind == US_KIND_SEND ? "call" : "reply";
}

char *
us_fold_describe (UsWorld *world, const UsFold *fold)
{
  const UsEvent *event = us_event_get (world, fold->main);
  gboolean is_call = event->kind == US_KIND_SEND;
  const UsProcess *other =
      is_call ? us_event_get_target (world, event) : us_world_get_sender (world, event->peer);
  g_autofree char *term =
      us_term_describe (us_tuple_get (event->value, is_call ? 2 : 1), US_MESSAGE_LIMIT);
  g_autofree char *number = other != NULL ? us_phrase_number (other->number) : g_strdup ("?");

  return g_strdup_printf ("%s %s %s %s", us_fold_get_kind (world, fold), term, is_call ? "→" : "←",
                          number);
}
