#include "us-search-state.h"

#include "us-language.h"

#include <glib/gi18n-lib.h>

/* Finding the races of a run this big takes some milliseconds. */
#define MAX_QUICK_EVENTS 2000
#define MAX_QUICK_STEPS 500000

UsSearchState *
us_search_state_new (void)
{
  UsSearchState *self = g_new0 (UsSearchState, 1);

  self->race_timeouts = US_DEFAULT_RACE_TIMEOUTS;
  self->answers = g_ptr_array_new_with_free_func ((GDestroyNotify)json_object_unref);
  self->reports = g_ptr_array_new ();
  return self;
}

void
us_search_state_free (UsSearchState *self)
{
  us_search_state_forget_races (self);
  g_ptr_array_unref (self->answers);
  g_ptr_array_unref (self->reports);
  g_free (self);
}

void
us_search_state_forget_races (UsSearchState *self)
{
  g_clear_pointer (&self->races, us_races_free);
}

static UsWorld *
start_world (gpointer program, GError **error)
{
  return us_program_restart_world (program);
}

UsSearch
us_session_get_search (UsSession *session)
{
  return (UsSearch){
    .start = start_world,
    .start_data = session->program,
    .race_timeouts = session->search_state->race_timeouts,
    .delayed_delivery = session->search_state->delayed_delivery,
    .progress = session->progress,
  };
}

gboolean
us_session_check_faults (UsSession *session, GError **error)
{
  return (us_world_has_faults (session->world)
          && us_world_get_language (session->world)->has_messages)
         || us_refuse (error,
                       _ ("No fault can be injected into a while-program, nor into a session "
                          "of Unsend 0.2."));
}

static guint64
stamp_events (UsSession *session)
{
  const UsHistory *history = us_world_get_history (session->world);

  return ((guint64)history->n_events << 32) + history->n_dropped;
}

static gboolean
knows_races (UsSession *session)
{
  return session->search_state->races != NULL
         && session->search_state->stamp == stamp_events (session);
}

const UsRaces *
us_session_get_races (UsSession *session, GError **error)
{
  UsSearchState *self = session->search_state;
  UsSearch search = us_session_get_search (session);

  if (knows_races (session))
    return self->races;
  us_search_state_forget_races (self);
  self->stamp = stamp_events (session);
  self->races = us_races_find (session->world, &search, error);
  return self->races;
}

static gboolean
is_small (const UsHistory *history)
{
  return history->n_events <= MAX_QUICK_EVENTS
         && us_history_count_steps (history) <= MAX_QUICK_STEPS;
}

gboolean
us_session_is_racing (UsSession *session, UsEventId id)
{
  const UsRaces *races = knows_races (session) || is_small (us_world_get_history (session->world))
                             ? us_session_get_races (session, NULL)
                             : NULL;

  return races != NULL && us_races_find_event (races, id) != us_races_find_event (races, id + 1);
}

guint
us_races_find_event (const UsRaces *races, UsEventId id)
{
  guint low = 0;

  for (guint high = us_races_count (races); low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (us_races_get (races, middle)->event < id)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
us_parse_race_timeouts (const char *text, gint64 *ms, GError **error)
{
  guint64 number = G_MAXUINT32;

  if (text == NULL)
    return TRUE;
  if (!g_str_equal (text, "infinity") && !us_parse_number (text, &number, NULL))
    return us_refuse (error, _ ("“%s” is not a number of milliseconds, or “infinity”."), text);
  *ms = (gint64)MIN (number, G_MAXUINT32);
  return TRUE;
}
