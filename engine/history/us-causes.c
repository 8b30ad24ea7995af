/* Walks of the graph of causes. */
#include "us-links.h"

#define MAX_LOOK_BACK 8

/* Reports the neighbours of an event on one side. With @walk, it leaves out the versions that this
 * walk has reported before, and those with no event whose done state is @done. */
typedef struct
{
  UsHistory *history;
  gboolean forwards;
  UsCauseFunc func;
  gpointer data;
  guint32 walk;
  gboolean done;
  gboolean only_new; /* see us_history_foreach_new_cause() */
} UsCauseVisit;

static gboolean
enter_version (const UsCauseVisit *visit, UsVersion *version)
{
  if (visit->walk == 0)
    return TRUE;
  if (version->walk == visit->walk || version->n_done == (visit->done ? 0 : version->n_links))
    return FALSE;
  version->walk = visit->walk;
  return TRUE;
}

/* Whether the same track made one of the accesses just before that of @link, in the same version.
 */
static gboolean
repeats_access (const UsHistory *history, const UsLink *link)
{
  const UsLink *links = history->links->links;
  const UsEvent *event = &history->events[link->event];
  guint32 i = link->next_of_version;

  for (guint n = 0; i != 0 && n < MAX_LOOK_BACK && event->track != US_NO_TRACK; n++)
    {
      if (history->events[links[i].event].track == event->track && links[i].event < link->event)
        return TRUE;
      i = links[i].next_of_version;
    }
  return FALSE;
}

static void
visit_links (const UsCauseVisit *visit, const UsEvent *event)
{
  UsLinks *all = visit->history->links;

  for (guint32 i = all->of_event[event - visit->history->events]; i != 0;
       i = all->links[i].next_of_event)
    {
      const UsLink *link = &all->links[i];
      guint32 index;

      if (us_link_is_edge (link))
        {
          if (visit->forwards == (link->version == US_LINK_CONSEQUENCE))
            visit->func (link->event, US_CAUSE_EDGE, NULL, visit->data);
          continue;
        }
      index = visit->forwards ? all->versions[link->version].next
                              : all->versions[link->version].previous;
      if (index == 0 || !enter_version (visit, &all->versions[index])
          || (visit->only_new && all->versions[index].n_links > MAX_LOOK_BACK
              && repeats_access (visit->history, link)))
        continue;
      for (guint32 j = all->versions[index].first_link; j != 0; j = all->links[j].next_of_version)
        visit->func (all->links[j].event, US_CAUSE_CELL, all->versions[index].cell, visit->data);
    }
}

static void
visit_causes (const UsCauseVisit *visit, const UsEvent *event)
{
  if (event->track != US_NO_TRACK)
    {
      const UsTrack *track = us_history_track (visit->history, event->track);

      if (event->position > 0)
        visit->func (track->events.items[event->position - 1], US_CAUSE_ORDER, NULL, visit->data);
      else if (track->spawn != US_NO_EVENT)
        visit->func (track->spawn, US_CAUSE_SPAWN, NULL, visit->data);
    }
  if (event->flags & US_EVENT_TAKES)
    visit->func (event->peer, US_CAUSE_MESSAGE, NULL, visit->data);
}

static void
visit_consequences (const UsCauseVisit *visit, const UsEvent *event)
{
  if (event->track != US_NO_TRACK)
    {
      const UsIds *events = &us_history_track (visit->history, event->track)->events;

      if (event->position + 1 < events->length)
        visit->func (events->items[event->position + 1], US_CAUSE_ORDER, NULL, visit->data);
    }
  if (event->flags & US_EVENT_SPAWNS)
    {
      const UsIds *events = &us_history_track (visit->history, event->target)->events;

      if (events->length > 0)
        visit->func (events->items[0], US_CAUSE_SPAWN, NULL, visit->data);
    }
  if ((event->flags & US_EVENT_POSTS) && event->peer != US_NO_EVENT)
    visit->func (event->peer, US_CAUSE_MESSAGE, NULL, visit->data);
}

static void
visit_neighbours (const UsCauseVisit *visit, UsEventId id)
{
  const UsEvent *event = us_history_event (visit->history, id);

  if (visit->forwards)
    visit_consequences (visit, event);
  else
    visit_causes (visit, event);
  visit_links (visit, event);
}

void
us_history_foreach_cause (UsHistory *self, UsEventId id, UsCauseFunc func, gpointer data)
{
  visit_neighbours (&(UsCauseVisit){ self, FALSE, func, data }, id);
}

void
us_history_foreach_new_cause (UsHistory *self, UsEventId id, UsCauseFunc func, gpointer data)
{
  visit_neighbours (&(UsCauseVisit){ self, FALSE, func, data, .only_new = TRUE }, id);
}

typedef struct
{
  UsEvent *events;
  UsIds *found;
  guint wanted; /* US_EVENT_DONE or 0 */
  UsEventId lowest;
  UsEventId highest;
} UsClosure;

static void
take_in (UsEventId id, UsCause cause, const UsCell *cell, gpointer data)
{
  UsClosure *closure = data;
  UsEvent *event = &closure->events[id];

  if ((event->flags & (US_EVENT_DONE | US_EVENT_MARKED | US_EVENT_DROPPED)) != closure->wanted)
    return;
  event->flags |= US_EVENT_MARKED;
  us_ids_append (closure->found, id);
  closure->lowest = MIN (closure->lowest, id);
  closure->highest = MAX (closure->highest, id);
}

/* A set that fills much of its range is sorted faster by reading the marks off in order. */
static void
sort_and_unmark (const UsClosure *closure)
{
  UsIds *found = closure->found;

  if (found->length > (closure->highest - closure->lowest) / 16)
    {
      found->length = 0;
      for (UsEventId id = closure->lowest; id <= closure->highest; id++)
        if (closure->events[id].flags & US_EVENT_MARKED)
          {
            closure->events[id].flags &= ~US_EVENT_MARKED;
            found->items[found->length++] = id;
          }
      return;
    }
  us_ids_sort (found);
  for (guint32 i = 0; i < found->length; i++)
    closure->events[found->items[i]].flags &= ~US_EVENT_MARKED;
}

static void
close_over (UsHistory *self, UsIds *ids, gboolean forwards, gboolean done)
{
  UsClosure closure = { self->events, ids, done ? US_EVENT_DONE : 0, US_NO_EVENT, 0 };
  UsCauseVisit visit = { self, forwards, take_in, &closure, 0, done };
  guint32 n_seeds = ids->length;

  /* Never 0, and within the bits that a version has for it. */
  visit.walk = self->links->walk++ % ((1U << 30) - 1) + 1;

  ids->length = 0;
  for (guint32 i = 0; i < n_seeds; i++)
    take_in (ids->items[i], US_CAUSE_EDGE, NULL, &closure);
  for (guint32 i = 0; i < ids->length; i++)
    visit_neighbours (&visit, ids->items[i]);
  if (ids->length > 0)
    sort_and_unmark (&closure);
}

void
us_history_close_to_undo (UsHistory *self, UsIds *ids)
{
  close_over (self, ids, TRUE, TRUE);
}

void
us_history_close_to_do (UsHistory *self, UsIds *ids)
{
  close_over (self, ids, FALSE, FALSE);
}

void
us_history_close_to_drop (UsHistory *self, UsIds *ids)
{
  close_over (self, ids, TRUE, FALSE);
}
