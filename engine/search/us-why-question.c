#include "us-why-question.h"
#include "us-compare.h"
#include "us-events.h"
#include "us-test-report.h"

/* A crash is the same whichever calls led to it. */
static gboolean
is_alike (UsTerm a, UsTerm b)
{
  if (!us_is_tuple (a) || !us_is_tuple (b))
    return a == b || (a != US_NONE && b != US_NONE && us_equal (a, b));
  return us_tuple_get (a, 0) == us_tuple_get (b, 0)
         && us_equal (us_tuple_get (a, 1), us_tuple_get (b, 1));
}

static UsOutcome
compare_event (const UsWhyQuestion *self, UsWorld *world, const UsEvent *event)
{
  UsCrashSite crash;

  if (us_event_is_dropped (event) || event->kind != self->kind
      || (event->kind == US_KIND_TEST && !us_event_fails_test (event)))
    return US_OUTCOME_OTHER;
  if (is_alike (us_event_get_ending (event), self->detail))
    return US_OUTCOME_SAME;
  return self->crash.module != NULL && us_exit_find_fault (world, event, &crash)
                 && crash.module == self->crash.module && crash.line == self->crash.line
             ? US_OUTCOME_SIMILAR
             : US_OUTCOME_OTHER;
}

/* Counts the events before @end by how they compare. */
static void
count_events (const UsWhyQuestion *self, UsWorld *world, UsEventId end, guint *counts)
{
  for (UsEventId id = 0; id < end; id++)
    counts[compare_event (self, world, us_event_get (world, id))]++;
}

/* Returns: its last event, done or not, if that is of @kind; else NULL. */
static const UsEvent *
get_last (UsWorld *world, const UsProcess *process, UsEventKind kind)
{
  const UsIds *events = &process->track.events;
  const UsEvent *last =
      events->length > 0 ? us_event_get (world, events->items[events->length - 1]) : NULL;

  return last != NULL && last->kind == kind ? last : NULL;
}

void
us_why_question_init (UsWhyQuestion *self, UsWorld *world, UsEventId id)
{
  const UsEvent *event = id != US_NO_EVENT
                             ? us_event_get (world, id)
                             : get_last (world, us_world_get_entry (world), US_KIND_EXIT);
  guint counts[US_OUTCOME_OTHER + 1] = { 0 };

  *self = (UsWhyQuestion){ id == US_NO_EVENT, US_KIND_EXIT, .event = id };
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    if (get_last (world, us_world_get_process (world, i), US_KIND_HALT) != NULL)
      self->halt = us_event_get_argument (
          get_last (world, us_world_get_process (world, i), US_KIND_HALT), 0);
  if (event == NULL)
    return;
  if (self->is_about_entry && self->halt == US_NONE)
    self->event = us_world_get_entry (world)->track.events.items[event->position];
  self->kind = event->kind;
  self->detail = us_event_get_ending (event);
  if (event->kind != US_KIND_OUTPUT && !us_exit_find_fault (world, event, &self->crash))
    self->crash.module = NULL;
  if (self->is_about_entry)
    return;
  count_events (self, world, id + 1, counts);
  self->n_alike = counts[US_OUTCOME_SAME];
}

UsOutcome
us_why_question_compare (const UsWhyQuestion *self, UsWorld *world, gboolean has_ended)
{
  const UsEvent *exit = get_last (world, us_world_get_entry (world), US_KIND_EXIT);
  guint counts[US_OUTCOME_OTHER + 1] = { 0 };

  if (!has_ended && (!self->is_about_entry || exit == NULL || self->halt != US_NONE))
    return US_OUTCOME_SAME;
  if (!self->is_about_entry)
    {
      count_events (self, world, us_world_get_history (world)->n_events, counts);
      if (counts[US_OUTCOME_SAME] >= self->n_alike)
        return US_OUTCOME_SAME;
      return counts[US_OUTCOME_SAME] + counts[US_OUTCOME_SIMILAR] >= self->n_alike
                 ? US_OUTCOME_SIMILAR
                 : US_OUTCOME_OTHER;
    }
  if (!is_alike (self->halt, us_world_get_halt (world)))
    return US_OUTCOME_OTHER;
  if (self->halt != US_NONE || (exit == NULL && self->detail == US_NONE))
    return US_OUTCOME_SAME;
  return exit != NULL ? compare_event (self, world, exit) : US_OUTCOME_OTHER;
}
