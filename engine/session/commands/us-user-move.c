#include "us-user-move.h"

#include "us-bits.h"
#include "us-crash.h"
#include "us-event-json.h"
#include "us-events.h"
#include "us-trace.h"
#include "us-transcript.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_LISTED_EVENTS 1000

void
us_user_move_clear (UsUserMove *self)
{
  us_ids_clear (&self->events);
  g_clear_pointer (&self->counted, g_array_unref);
  g_free (self->notice);
}

static void
add_events (UsUserMove *self, const UsIds *events)
{
  for (guint32 i = 0; i < events->length; i++)
    us_ids_append (&self->events, events->items[i]);
}

void
us_user_move_move (UsUserMove *self, const UsMove *move)
{
  UsWorld *world = self->session->world;

  us_world_move (world, move);
  add_events (self, &move->events);
  self->forwards = move->forwards;
  if (move->process != NULL)
    self->process = move->process;
}

void
us_user_move_seek (UsUserMove *self, UsProcess *process, guint64 step)
{
  g_auto (UsMove) move = { 0 };

  self->process = process;
  if (step == process->track.step && us_world_is_spawned (self->session->world, process))
    return;
  us_world_plan_seek (self->session->world, process, step, &move);
  us_user_move_move (self, &move);
}

void
us_user_move_take_back_step (UsUserMove *self, UsProcess *process)
{
  UsWorld *world = self->session->world;
  g_auto (UsMove) move = { 0 };
  guint32 n_kept = 0;

  us_world_plan_seek (world, process, process->track.step - 1, &move);
  us_world_move (world, &move);
  us_session_changed (self->session);
  if (move.events.length == 0)
    return;
  self->n_new_seen = self->n_new = 0;
  for (guint32 i = 0; i < self->events.length; i++)
    if (us_event_is_done (us_event_get (world, self->events.items[i])))
      self->events.items[n_kept++] = self->events.items[i];
  self->events.length = n_kept;
  self->n_sifted = MIN (self->n_sifted, n_kept);
}

void
us_user_move_restore (UsUserMove *self, const UsCut *cut)
{
  UsWorld *world = self->session->world;
  guint64 steps_before = us_world_count_steps (world);
  g_auto (UsIds) undone = { 0 };
  g_auto (UsIds) redone = { 0 };

  us_world_restore_cut (world, cut, &undone, &redone);
  self->forwards = undone.length != redone.length ? redone.length > undone.length
                                                  : us_world_count_steps (world) >= steps_before;
  add_events (self, self->forwards ? &redone : &undone);
}

void
us_user_move_notify (UsUserMove *self, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_free (self->notice);
  self->notice = g_strdup_vprintf (format, args);
  va_end (args);
}

static guint64
get_steps_left (UsSession *session)
{
  guint64 most = session->program->max_steps;

  return most == G_MAXUINT64 ? most : most - MIN (most, us_world_count_steps (session->world));
}

static void
note_stop (UsUserMove *self, UsRunStop stop, const UsRun *run, const GError *error)
{
  g_autofree char *size = NULL;

  switch (stop)
    {
    case US_STOP_SLICE:
      self->stopped = "paused";
      break;
    case US_STOP_STEPS:
      self->stopped = get_steps_left (self->session) == 0 ? "limit" : NULL;
      break;
    case US_STOP_INPUT:
      self->stopped = "input";
      self->process = self->session->reader = run->process;
      break;
    case US_STOP_MEMORY:
      self->stopped = "limit";
      size = g_format_size_full (us_world_get_memory_budget (self->session->world),
                                 G_FORMAT_SIZE_IEC_UNITS);
      us_user_move_notify (
          self,
          _ ("Paused: the run needs more than its memory budget of %s. You can still "
             "go back and look; --memory raises the budget."),
          size);
      break;
    case US_STOP_ERROR:
      self->stopped = "unsupported";
      self->process = run->process;
      us_user_move_notify (self, "%s", error->message);
      us_json_set_error_place (self->request->reply, error);
      break;
    default:
      break;
    }
}

static void
stream_event (UsSession *session, UsEventId id)
{
  const UsEvent *event = us_event_get (session->world, id);

  if (us_event_is_done (event) && event->kind == US_KIND_OUTPUT)
    us_term_array_add (session->stream, us_term_ref (event->detail));
}

/* Modules load as they are needed, so what their loading prints can come at any time. */
static void
stream_output (UsUserMove *self, guint32 n_redone_before, UsEventId first_new)
{
  UsSession *session = self->session;
  const UsIds *outputs = us_world_list_outputs (session->world);
  const char *prelude = us_world_get_prelude (session->world) + session->prelude_streamed;
  gsize size = strlen (prelude);

  if (size > 0)
    us_term_array_add (session->stream, us_binary_new (prelude, size));
  session->prelude_streamed += size;
  for (guint32 i = n_redone_before; i < self->events.length; i++)
    stream_event (session, self->events.items[i]);
  for (guint32 i = us_ids_count_below (outputs, first_new); i < outputs->length; i++)
    stream_event (session, outputs->items[i]);
}

/* Returns: whether it is shown; if so, its process is counted. */
static gboolean
count_if_shown (UsUserMove *self, UsEventId id, const UsEvent *event)
{
  const UsProcess *process;

  if (!us_session_shows_event (self->session, id))
    return FALSE;
  process = us_event_get_process (self->session->world, event);
  if (process != NULL && !g_array_index (self->counted, gboolean, process->index))
    {
      g_array_index (self->counted, gboolean, process->index) = TRUE;
      self->n_processes++;
    }
  return TRUE;
}

/* The same, and quick for most events of a long run. */
static inline gboolean
count_event (UsUserMove *self, UsEventId id, const UsEvent *event)
{
  return (id >= self->hidden_end && event->track != US_NO_TRACK
          && g_array_index (self->counted, gboolean, event->track))
         || count_if_shown (self, id, event);
}

/* Drops the events that are not shown from those added since the last time, and counts the
 * processes of the rest. A long run does this as it goes, so that a pause has nothing left to do.
 */
static void
sift (UsUserMove *self)
{
  UsWorld *world = self->session->world;
  const UsEvent *all = us_world_get_history (world)->events;
  const UsIds *hidden = &self->session->hidden_events;
  UsEventId *items = self->events.items;
  guint32 length = self->events.length;
  guint32 n_kept = self->n_sifted;
  UsEventId previous = n_kept > 0 ? items[n_kept - 1] : 0;

  us_trace_catch_up (self->session);
  self->hidden_end = hidden->length > 0 ? hidden->items[hidden->length - 1] + 1 : 0;
  if (self->counted == NULL)
    self->counted = g_array_new (FALSE, TRUE, sizeof (gboolean));
  g_array_set_size (self->counted, us_world_get_n_processes (world));
  for (guint32 i = n_kept; i < length; i++)
    {
      UsEventId id = items[i];

      if (!count_event (self, id, &all[id]))
        continue;
      if (previous > id)
        self->unsorted = TRUE;
      items[n_kept++] = previous = id;
    }
  self->events.length = self->n_sifted = n_kept;
}

/* A run makes too many events to list, so they are only counted. It follows sift(). */
static void
count_new_events (UsUserMove *self)
{
  const UsHistory *history = us_world_get_history (self->session->world);
  guint32 n_made = history->n_events - MIN (history->n_events, self->first_new);
  const UsEvent *events = history->events;
  UsEventId end = self->first_new + n_made;
  guint32 n_shown = 0;

  for (UsEventId id = self->first_new + self->n_new_seen; id < end; id++)
    {
      const UsEvent *event = &events[id];

      n_shown += us_event_is_done (event) && count_event (self, id, event);
    }
  self->n_new += n_shown;
  self->n_new_seen = n_made;
}

static gboolean
list_if_shown (UsUserMove *self, UsEventId id)
{
  const UsEvent *event = us_event_get (self->session->world, id);

  if (!us_event_is_done (event) || !count_event (self, id, event))
    return FALSE;
  us_ids_append (&self->events, id);
  return TRUE;
}

static void
list_new_events (UsUserMove *self)
{
  UsEventId id = self->first_new;

  for (guint32 n_listed = 0; n_listed < MIN (self->n_new, MAX_LISTED_EVENTS); id++)
    n_listed += list_if_shown (self, id);
  id = self->first_new + self->n_new_seen;
  while (self->n_new > MAX_LISTED_EVENTS && !list_if_shown (self, --id))
    continue;
}

UsRunStop
us_user_move_run (UsUserMove *self, UsProcess *process, UsRun *run)
{
  UsSession *session = self->session;
  g_autoptr (GError) error = NULL;
  UsRunStop stop;

  run->redone = &self->events;
  run->steps = MIN (run->steps, get_steps_left (session));
  do
    {
      guint32 n_redone = self->events.length;
      UsEventId first_new = us_world_get_history (session->world)->n_events;

      stop = process != NULL ? us_world_step (session->world, process, run, &error)
                             : us_world_run (session->world, run, &error);
      if (session->stream != NULL)
        stream_output (self, n_redone, first_new);
      sift (self);
      count_new_events (self);
    }
  while (stop == US_STOP_SLICE && session->progress.func (session->progress.data));
  note_stop (self, stop, run, error);
  return stop;
}

guint
us_session_filter_events (UsSession *session, UsIds *events)
{
  g_auto (UsUserMove) user_move = { session, .events = *events };

  sift (&user_move);
  *events = user_move.events;
  user_move.events = (UsIds){ 0 };
  return user_move.n_processes;
}

static char *
describe (UsUserMove *self, guint n, guint64 steps_before)
{
  guint64 steps_after = us_world_count_steps (self->session->world);
  gulong n_steps = MAX (steps_after, steps_before) - MIN (steps_after, steps_before);
  g_autofree char *where = NULL;

  if (n == 0 && n_steps == 0)
    return g_strdup (_ ("Nothing moved"));
  if (n == 0)
    return g_strdup_printf (self->forwards
                                ? ngettext ("Took %lu step", "Took %lu steps", n_steps)
                                : ngettext ("Went back %lu step", "Went back %lu steps", n_steps),
                            n_steps);
  /* Translators: the end of "Did 9 events in 3 processes". */
  where = g_strdup_printf (ngettext ("in %u process", "in %u processes", self->n_processes),
                           self->n_processes);
  return g_strdup_printf (self->forwards ? ngettext ("Did %u event %s", "Did %u events %s", n)
                                         : ngettext ("Undid %u event %s", "Undid %u events %s", n),
                          n, where);
}

/* One that crashed on the way; else that of the event nearest to where the move ended. */
static UsProcess *
choose_process (UsUserMove *self)
{
  UsWorld *world = self->session->world;
  const UsIds *events = &self->events;
  UsProcess *process = self->process;
  UsEventId crash = process == NULL ? us_world_find_crash (world) : US_NO_EVENT;

  if (crash != US_NO_EVENT
      && (crash >= self->first_new ? us_session_shows_event (self->session, crash)
                                   : us_ids_contains (events, crash)))
    process = us_event_get_process (world, us_event_get (world, crash));
  else if (process == NULL && events->length > 0)
    process = us_event_get_process (
        world, us_event_get (world, events->items[self->forwards ? events->length - 1 : 0]));
  return process != NULL && us_world_is_spawned (world, process) ? process : NULL;
}

static gboolean
has_moved_on (gpointer process, gpointer step, gpointer data)
{
  return ((UsProcess *)process)->track.step != *(guint64 *)step;
}

/* Breakpoints do not stop again where the user has just been shown a process. */
static void
note_shown (UsUserMove *self)
{
  UsSession *session = self->session;

  g_hash_table_foreach_remove (session->shown, has_moved_on, NULL);
  session->last_shown = self->process;
  if (self->process != NULL)
    g_hash_table_insert (session->shown, self->process,
                         g_memdup2 (&self->process->track.step, sizeof (guint64)));
}

void
us_user_move_finish (UsUserMove *self, guint64 steps_before)
{
  JsonObject *reply = self->request->reply;
  const UsProcess *process;
  guint count;

  us_session_changed (self->session);
  sift (self);
  count_new_events (self);
  count = self->events.length + self->n_new;
  if (self->unsorted)
    us_ids_sort (&self->events);
  list_new_events (self);
  note_shown (self);
  if (!self->brief)
    {
      JsonArray *items = json_array_new ();

      json_object_set_int_member (reply, "count", count);
      json_object_set_array_member (reply, "events", items);
      us_event_json_append (
          self->session, self->request, items, self->events.items,
          MIN (self->events.length, MIN (self->request->count, MAX_LISTED_EVENTS)));
      json_object_set_string_member (reply, "direction", self->forwards ? "forward" : "back");
      json_object_set_int_member (reply, "processes", self->n_processes);
      if ((process = choose_process (self)) != NULL)
        json_object_set_int_member (reply, "process", process->number);
      us_json_take (reply, "text", describe (self, count, steps_before));
    }
  us_json_take (reply, "stopped", g_strdup (self->stopped));
  us_json_take (reply, "notice", g_strdup (self->notice));
}
