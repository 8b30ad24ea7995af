#include "us-plain-run.h"
#include "us-discard.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-linkage.h"
#include "us-run.h"
#include "us-transition.h"

#include <glib/gi18n-lib.h>

/* Long enough for a process that spins to let a gen_server:call time out. */
#define MAX_STEPS G_GUINT64_CONSTANT (6000000000)

#define LONG_MAILBOX 1000
#define IDLE_NS_PER_STEP 1000

typedef struct
{
  UsPlainRun *result;
  const UsSearch *search;
  UsEventId n_judged;
  guint64 steps_at_event; /* of all processes, when there last was a new event */
} UsPlainRunner;

static void
note_shortest_wait (UsTransition transition, gint64 ms, gpointer shortest)
{
  if (ms >= 0)
    *(gint64 *)shortest = MIN (*(gint64 *)shortest, ms);
}

/* Returns: in ms, or G_MAXINT64 if nothing waits for a time. */
static gint64
find_shortest_wait (UsWorld *world)
{
  gint64 shortest = G_MAXINT64;

  us_world_list_transitions (world, note_shortest_wait, &shortest);
  return shortest;
}

static void
judge_new_events (UsPlainRunner *self)
{
  UsPlainRun *result = self->result;
  guint32 n_events = us_world_get_history (result->world)->n_events;

  if (self->n_judged < n_events)
    self->steps_at_event = us_world_count_steps (result->world);
  for (UsEventId id = self->n_judged; id < n_events && result->failure.process == NULL; id++)
    if (us_world_judge_event (result->world, id, self->search->strict) == US_SEVERITY_FAILURE)
      result->failure = us_world_find_failure (result->world, self->search->strict);
  self->n_judged = n_events;
}

static gboolean
is_too_long (const UsPlainRunner *self)
{
  UsWorld *world = self->result->world;
  guint64 steps = us_world_count_steps (world);

  return self->n_judged >= us_search_get_max_events (world) || steps >= MAX_STEPS
         || (steps - self->steps_at_event >= US_SEARCH_MAX_STEPS
             && find_shortest_wait (world) == G_MAXINT64);
}

/* A search goes on after the entry's end while there are short waits, which may wake a process. */
static void
judge_end (const UsPlainRunner *self)
{
  UsPlainRun *result = self->result;

  if (result->failure.process == NULL
      && find_shortest_wait (result->world) > self->search->race_timeouts)
    result->failure = us_world_find_failure (result->world, self->search->strict);
}

gboolean
us_plain_run_make (UsPlainRun *self, const UsSearch *search, gboolean ends_at_failure,
                   GError **error)
{
  const UsProgress *progress = &search->progress;
  UsPlainRunner runner = { self, search };
  UsRun run = { search->max_steps > 0 ? search->max_steps : G_MAXUINT64 };

  *self = (UsPlainRun){ search->start (search->start_data, error), .failure.event = US_NO_EVENT };
  if (self->world == NULL)
    return FALSE;
  self->n_shared = us_code_list_shared (us_world_get_code (self->world))->len;
  while (!self->is_cut && !self->is_paused)
    {
      g_autoptr (GError) unsupported = NULL;
      UsRunStop stop = us_world_run (self->world, &run, &unsupported);

      judge_new_events (&runner);
      if (stop == US_STOP_QUIET)
        judge_end (&runner);
      if (stop == US_STOP_QUIET || (ends_at_failure && self->failure.process != NULL))
        return TRUE;
      if (stop == US_STOP_ERROR)
        {
          g_propagate_error (error, g_steal_pointer (&unsupported));
          return FALSE;
        }

      /* Nobody is there to type. */
      if (stop == US_STOP_INPUT)
        us_world_give_input (self->world, US_ATOM ("eof"));
      self->is_cut = stop == US_STOP_STEPS || stop == US_STOP_MEMORY || is_too_long (&runner);
      self->is_paused = progress->func != NULL && !progress->func (progress->data);
    }
  return TRUE;
}

void
us_plain_run_clear (UsPlainRun *self)
{
  us_discard (g_steal_pointer (&self->world), (GDestroyNotify)us_world_free);
}

/* For a message, through most of a run in which much time has passed and little was computed. */
static gboolean
has_long_waited (UsWorld *world, UsProcess *process)
{
  const UsTrack *track = &process->track;

  return us_world_get_status (world, process) == US_PROCESS_BLOCKED
         && us_world_get_time_left (world, process) < 0
         && (guint64)us_world_get_time (world) > IDLE_NS_PER_STEP * us_world_count_steps (world)
         && (track->n_done == 0
             || track->events.items[track->n_done - 1]
                    < us_world_get_history (world)->n_events / 2);
}

char *
us_plain_run_explain_cut (const UsPlainRun *self)
{
  UsProcess *entry = us_world_get_entry (self->world);
  UsProcess *busiest = entry;
  UsProcess *fullest = NULL;
  guint32 most_messages = LONG_MAILBOX - 1;
  g_autofree char *function = NULL;
  g_autofree char *who = NULL;
  UsFrame frame;

  for (guint32 i = 0; i < us_world_get_n_processes (self->world); i++)
    {
      UsProcess *process = us_world_get_process (self->world, i);
      guint32 n_messages;

      if (process->dropped || us_process_has_exited (process))
        continue;
      us_world_list_mailbox (self->world, process, &n_messages);
      if (n_messages > most_messages)
        {
          fullest = process;
          most_messages = n_messages;
        }
      if (us_process_has_exited (busiest) || process->track.step > busiest->track.step)
        busiest = process;
    }
  if (has_long_waited (self->world, entry))
    busiest = entry;
  who = fullest != NULL ? us_process_label (self->world, fullest)
                        : us_process_label_first (self->world, busiest);
  if (fullest != NULL)
    return g_strdup_printf (ngettext ("The mailbox of %s grows: it holds %'u message.",
                                      "The mailbox of %s grows: it holds %'u messages.",
                                      most_messages),
                            who, most_messages);
  us_machine_find_own_frame (us_world_get_machine (self->world, busiest), &frame);
  function = us_function_describe (frame.site->function);
  if (has_long_waited (self->world, entry))
    return g_strdup_printf (_ ("%s waits in %s, while others keep running."), who, function);
  return g_strdup_printf (_ ("%s keeps running, in %s."), who, function);
}
