/* A log leaves out names, links, exits and timeouts. Whether they matter in a run is found out by
 * following its log before that is written. */
#include "us-exporting.h"

#include "us-cauder-export.h"
#include "us-cauder-follow.h"
#include "us-divergence.h"
#include "us-error.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-locator.h"
#include "us-run.h"

#include <glib/gi18n-lib.h>

/* Past its log the scheduler may spend steps on a process that the run itself had left alone. */
#define SPARE_STEPS 10000000
#define LOCATOR_STEPS 10000000

/* Returns: the first event of @world that @trial does not have, or US_NO_EVENT. */
static UsEventId
find_lost_event (UsWorld *world, UsWorld *trial)
{
  g_autoptr (GArray) divergences = us_worlds_find_divergences (world, trial);
  UsEventId first = US_NO_EVENT;

  for (guint i = 0; i < divergences->len; i++)
    {
      const UsDivergence *divergence = &g_array_index (divergences, UsDivergence, i);

      if (!us_process_is_system (divergence->processes[0]))
        first = MIN (first, divergence->events[0]);
    }
  return first;
}

/* As `continue` does after the log. Returns: FALSE if the user gave up. */
static gboolean
run_on (UsSession *session, UsWorld *trial)
{
  UsRun run = { .steps = 2 * us_history_count_steps (us_world_get_history (session->world))
                         + SPARE_STEPS };

  while (us_world_run (trial, &run, NULL) == US_STOP_SLICE)
    if (!session->progress.func (session->progress.data))
      return FALSE;
  return TRUE;
}

static gboolean
refuse_event (UsWorld *world, UsEventId id, GError **error)
{
  g_autoptr (UsLocator) locator = us_locator_new (world, LOCATOR_STEPS);
  const UsSite *site = us_locator_find (locator, id);
  g_autofree char *file = g_filename_display_basename (site->file);
  g_autofree char *text = us_event_describe (world, id);
  g_autofree char *who =
      us_process_label (world, us_event_get_process (world, us_event_get (world, id)));

  return us_refuse (error,
                    _ ("A CauDEr log cannot hold this run: it leaves out the race that leads to "
                       "“%s”, in %s at %s:%u"),
                    text, who, file, site->span.start_line);
}

static gboolean
try_log (UsSession *session, const UsCauderLog *log, UsWorld *trial, GError **error)
{
  g_autoptr (GError) fault = NULL;
  UsEventId lost;

  /* The run itself is still there. */
  us_world_set_memory_budget (trial,
                              us_term_live_bytes () + 2 * us_world_get_memory_budget (trial));
  if (!us_cauder_log_follow (log, trial, &session->progress, &fault))
    return fault->code == US_ERROR_REFUSED
               ? us_refuse_paused (error)
               : us_refuse (error,
                            _ ("A CauDEr log cannot hold this run: it could not be followed. %s"),
                            fault->message);
  if (find_lost_event (session->world, trial) == US_NO_EVENT)
    return TRUE;
  if (!run_on (session, trial))
    return us_refuse_paused (error);
  lost = find_lost_event (session->world, trial);
  return lost == US_NO_EVENT || refuse_event (session->world, lost, error);
}

gboolean
us_session_export_log (UsSession *session, const char *folder, GError **error)
{
  g_autoptr (GHashTable) texts = NULL;
  g_autoptr (UsCauderLog) log = NULL;
  g_autoptr (UsWorld) trial = NULL;

  if (!us_language_require (us_world_get_language (session->world), US_FEATURE_LOG, error))
    return FALSE;
  if ((texts = us_cauder_log_write (session->world, session->program->call, error)) == NULL
      || (log = us_cauder_log_parse (texts, folder, error)) == NULL)
    return FALSE;
  trial = us_program_restart_world (session->program);
  return try_log (session, log, trial, error) && us_cauder_log_store (texts, folder, error);
}
