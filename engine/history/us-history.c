#include "us-history.h"
#include "us-huge-pages.h"
#include "us-links.h"

UsHistory *
us_history_new (void)
{
  UsHistory *self = g_new0 (UsHistory, 1);

  self->tracks = g_ptr_array_new ();
  self->links = us_links_new ();
  return self;
}

static void
release_terms (UsEvent *event)
{
  us_term_clear (&event->value);
  if (event->flags & US_EVENT_DETAILED)
    us_term_clear (&event->detail);
}

void
us_history_free (UsHistory *self)
{
  for (UsEventId id = 0; id < self->n_events; id++)
    release_terms (&self->events[id]);
  us_huge_pages_free (self->links->of_event, self->capacity * sizeof (guint32));
  us_links_free (self->links);
  g_ptr_array_unref (self->tracks);
  us_huge_pages_free (self->events, self->capacity * sizeof (UsEvent));
  g_free (self);
}

gsize
us_history_get_bytes (const UsHistory *self)
{
  return self->n_events * (sizeof (UsEvent) + sizeof (UsEventId))
         + self->links->n_links * sizeof (UsLink) + self->links->n_versions * sizeof (UsVersion);
}

guint32
us_history_add_track (UsHistory *self, UsTrack *track)
{
  g_ptr_array_add (self->tracks, track);
  return self->tracks->len - 1;
}

guint64
us_history_count_steps (const UsHistory *self)
{
  guint64 n_steps = 0;

  for (guint32 i = 0; i < self->tracks->len; i++)
    n_steps += us_history_track (self, i)->last_step;
  return n_steps;
}

static void
grow (UsHistory *self)
{
  gsize old = self->capacity;
  gsize new = self->capacity = CLAMP (2 * old, 256, G_MAXUINT32);

  self->events =
      us_huge_pages_resize (self->events, old * sizeof (UsEvent), new * sizeof (UsEvent));
  self->links->of_event =
      us_huge_pages_grow0 (self->links->of_event, old * sizeof (guint32), new * sizeof (guint32));
}

UsEventId
us_history_add (UsHistory *self, guint32 track, guint kind, UsEventFlags flags)
{
  UsEventId id = self->n_events++;
  guint32 position = 0;
  guint64 step = 0;
  UsEvent *event;

  if (G_UNLIKELY (id == self->capacity))
    grow (self);
  if (track != US_NO_TRACK)
    {
      UsTrack *owner = us_history_track (self, track);

      g_assert (owner->n_done == owner->events.length);
      position = owner->n_done++;
      step = owner->step;
      us_ids_append (&owner->events, id);
      owner->step = owner->last_step = (flags & US_EVENT_STEPLESS) ? step : step + 1;
    }

  /* Field by field: building it elsewhere and copying it stalls the processor. */
  event = &self->events[id];
  event->value = event->detail = US_NONE;
  event->step = step;
  event->kind = kind;
  event->flags = flags | US_EVENT_DONE;
  event->track = track;
  event->position = position;
  event->peer = US_NO_EVENT;
  event->site = 0;
  self->n_done++;
  return id;
}

void
us_history_undo (UsHistory *self, UsEventId id)
{
  UsEvent *event = &self->events[id];

  event->flags &= ~US_EVENT_DONE;
  self->n_done--;
  if (event->track != US_NO_TRACK)
    {
      UsTrack *track = us_history_track (self, event->track);

      g_assert (track->n_done == event->position + 1);
      track->n_done = event->position;
      track->step = event->step;
    }
  if (event->flags & US_EVENT_SPAWNS)
    us_history_track (self, event->target)->step = 0;
  if (self->links->of_event[id] != 0)
    us_links_undo (self->links, id);
}

void
us_history_redo (UsHistory *self, UsEventId id)
{
  UsEvent *event = &self->events[id];

  event->flags |= US_EVENT_DONE;
  self->n_done++;
  if (event->track != US_NO_TRACK)
    {
      UsTrack *track = us_history_track (self, event->track);

      g_assert (track->n_done == event->position);
      track->n_done = event->position + 1;
      track->step = us_event_step_after (event);
    }
  if (self->links->of_event[id] != 0)
    us_links_redo (self->links, id);
}

void
us_history_drop (UsHistory *self, UsEventId id)
{
  UsEvent *event = &self->events[id];

  g_assert (!(event->flags & (US_EVENT_DONE | US_EVENT_DROPPED)));
  g_assert (!(event->flags & US_EVENT_POSTS) || event->peer == US_NO_EVENT);
  if (event->track != US_NO_TRACK)
    {
      UsTrack *track = us_history_track (self, event->track);

      g_assert (track->events.length == event->position + 1);
      track->events.length = event->position;
      track->last_step = event->step;
    }
  if (event->flags & US_EVENT_TAKES)
    self->events[event->peer].peer = US_NO_EVENT;
  us_links_drop (self, id);
  release_terms (event);
  *event = (UsEvent){
    .kind = event->kind, .flags = US_EVENT_DROPPED, .track = US_NO_TRACK, .peer = US_NO_EVENT
  };
  self->n_dropped++;
}

void
us_history_truncate (UsHistory *self, guint32 n_events)
{
  for (UsEventId id = n_events; id < self->n_events; id++)
    g_assert (us_event_is_dropped (&self->events[id]));
  self->n_dropped -= self->n_events - n_events;
  self->n_events = n_events;
}
