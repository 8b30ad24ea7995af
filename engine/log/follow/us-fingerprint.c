/* The text is the number of events, a colon, and the marks. A mark is the start of the hash of all
 * the events up to the end of its stretch, in Base64's digits. The last is the whole hash. */
#include "us-fingerprint.h"

#include "us-error.h"
#include "us-follow.h"
#include "us-labels.h"

#include <glib/gi18n-lib.h>

#define MAX_STRETCHES 4096
#define MARK_DIGITS 2
#define LAST_MARK_DIGITS 11

static guint32
get_number (UsWorld *world, guint32 track)
{
  return track != US_NO_TRACK ? us_world_get_process (world, track)->number : US_NO_TRACK;
}

guint64
us_event_fingerprint (UsWorld *world, UsEventId id, UsHasher *hasher)
{
  const UsEvent *event = us_history_event (us_world_get_history (world), id);
  guint64 hash = us_hasher_hash_constant (hasher, us_event_kind_name (event->kind));

  hash = us_hash_mix (hash, get_number (world, event->track));
  hash = us_hash_mix (hash, (event->flags & US_EVENT_RAISED) != 0);
  hash = us_hash_mix (hash, us_hasher_hash_term (hasher, event->value));
  if (event->flags & US_EVENT_DETAILED)
    return us_hash_mix (hash, us_hasher_hash_term (hasher, event->detail));
  if (event->flags & (US_EVENT_POSTS | US_EVENT_SPAWNS))
    return us_hash_mix (hash, get_number (world, event->target));
  return hash;
}

/* Reads a world's events, stretch by stretch. */
typedef struct
{
  UsWorld *world;
  UsHasher *hasher;
  guint32 n_events; /* that the stretches cover */
  guint32 n_read;
  UsEventId next;
  guint64 hash;
  char mark[LAST_MARK_DIGITS + 1];
} Reader;

static guint32
count_events (UsWorld *world)
{
  return us_world_get_history (world)->n_events - us_world_get_history (world)->n_dropped;
}

/* Sets the mark of the next stretch. Returns: FALSE if the world runs out of events in it. */
static gboolean
read_stretch (Reader *self)
{
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const UsHistory *history = us_world_get_history (self->world);
  guint32 length = (self->n_events - 1) / MAX_STRETCHES + 1;
  guint32 end = self->n_read + MIN (length, self->n_events - self->n_read);
  guint n_digits = end < self->n_events ? MARK_DIGITS : LAST_MARK_DIGITS;

  for (; self->n_read < end && self->next < history->n_events; self->next++)
    if (!us_event_is_dropped (us_history_event (history, self->next)))
      {
        self->hash =
            us_hash_mix (self->hash, us_event_fingerprint (self->world, self->next, self->hasher));
        self->n_read++;
      }
  for (guint i = 0; i < n_digits; i++)
    self->mark[i] = digits[self->hash >> 6 * i & 63];
  self->mark[n_digits] = '\0';
  return self->n_read == end;
}

char *
us_fingerprint_take (UsWorld *world)
{
  g_autoptr (UsHasher) hasher = us_hasher_new ();
  Reader reader = { world, hasher, count_events (world) };
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%u:", reader.n_events);
  while (reader.n_read < reader.n_events)
    {
      read_stretch (&reader);
      g_string_append (text, reader.mark);
    }
  return g_string_free (text, FALSE);
}

/* @n_same: how many events came before the stretch that was just read */
static char *
describe_difference (const Reader *self, guint32 n_same)
{
  const UsEvent *event = us_history_event (us_world_get_history (self->world), self->next - 1);
  g_autofree char *place = NULL;
  g_autofree char *who = NULL;

  if (self->n_read > n_same + 1)
    return g_strdup_printf (_ ("One of the events %u to %u differs."), n_same + 1, self->n_read);
  if (event->track == US_NO_TRACK)
    return g_strdup_printf (_ ("At event %u a signal or a timer brings another value."),
                            self->n_read);
  place = us_follower_locate_event (&(UsFollower){ self->world }, self->next - 1);
  who = us_process_label (self->world, us_world_get_process (self->world, event->track));
  /* Translators: a kind of event, such as send; then a process, and a place. */
  return g_strdup_printf (_ ("At event %u the “%s” of %s differs, at %s."), self->n_read,
                          us_event_kind_name (event->kind), who, place);
}

/* Returns: (transfer full) (nullable) */
static char *
find_difference (const char *fingerprint, UsWorld *world, gboolean is_whole)
{
  g_autoptr (UsHasher) hasher = us_hasher_new ();
  char *marks;
  guint64 n_events = g_ascii_strtoull (fingerprint, &marks, 10);
  Reader reader = { world, hasher, n_events };

  if (*marks++ != ':' || n_events >= US_NO_EVENT)
    return g_strdup (_ ("Its fingerprint is damaged."));
  while (reader.n_read < MIN (n_events, count_events (world)))
    {
      guint32 n_same = reader.n_read;

      if (!read_stretch (&reader) && !is_whole)
        break;
      if (!g_str_has_prefix (marks, reader.mark))
        return describe_difference (&reader, n_same);
      marks += strlen (reader.mark);
    }
  if (n_events == count_events (world) || !is_whole)
    return NULL;
  return g_strdup_printf (_ ("The number of its events was %u, and is now %u."), (guint)n_events,
                          count_events (world));
}

gboolean
us_fingerprint_check (const char *fingerprint, UsWorld *world, gboolean is_whole, GError **error)
{
  g_autofree char *difference = find_difference (fingerprint, world, is_whole);

  if (difference != NULL)
    g_set_error_literal (error, US_ERROR, US_ERROR_MISMATCH, difference);
  return difference == NULL;
}
