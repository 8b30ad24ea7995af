#include "us-explore-jobs.h"

#include "us-failure-report.h"
#include "us-saved-json.h"
#include "us-saving.h"
#include "us-search-state.h"
#include "us-workers.h"

#include <string.h>

typedef struct
{
  UsSession *session;
  const UsExploreOptions *options;
  gint64 started;
  const UsExploration *here; /* one of these two is at work */
  UsWorkers *workers;
} ExploreJob;

static JsonObject *
create_progress (const ExploreJob *self)
{
  JsonObject *progress = json_object_new ();
  const UsExploration *here = self->here;
  guint64 n_runs =
      here != NULL ? here->n_runs + here->n_random_runs : us_workers_sum (self->workers, "runs");
  guint64 n_failures = here != NULL ? here->n_failures : us_workers_sum (self->workers, "failures");

  json_object_set_int_member (progress, "runs", (gint64)n_runs);
  json_object_set_int_member (progress, "failures", (gint64)n_failures);
  json_object_set_int_member (progress, "seconds",
                              (g_get_monotonic_time () - self->started) / G_TIME_SPAN_SECOND);
  return progress;
}

static gboolean
beat (gpointer data)
{
  const ExploreJob *self = data;
  const UsClient *client = &self->session->client;

  if (us_session_is_report_due (self->session))
    client->report (create_progress (self), client->data);
  return !client->is_paused (client->data);
}

static guint32
fold_seed (guint64 seed)
{
  return seed ^ (seed >> 32);
}

static gboolean
search_here (ExploreJob *self, UsFindings *findings, GError **error)
{
  const UsExploreOptions *options = self->options;
  guint64 max_steps = self->session->program->max_steps;
  UsSearch search = us_session_get_search (self->session);
  g_auto (UsExploration) exploration = {
    options->strategy, options->all,         fold_seed (options->seed), options->max_runs,
    options->max_time, options->shard.index, options->shard.count,
  };

  search.race_timeouts = options->race_timeouts;
  search.delayed_delivery = options->delayed_delivery;
  search.stalls = options->stalls;
  search.fault_kinds = options->faults;
  search.faults = options->faults != 0 ? MAX (options->max_faults, 1) : 0;
  search.strict = options->strict;
  search.max_steps = max_steps == G_MAXUINT64 ? 0 : MAX (max_steps, 1);
  search.progress = (UsProgress){ beat, self };
  if (options->is_worker
      && (exploration.claims = us_worker_map_memory (sizeof (UsClaims), error)) == NULL)
    return FALSE;
  self->here = &exploration;
  if (!us_explore (&exploration, &search, error))
    return FALSE;
  us_findings_add_exploration (findings, &exploration);

  /* A worker is stopped as soon as any has a failure, and nobody is in a hurry for that. */
  if (options->is_worker)
    search.progress.func = NULL;
  for (guint i = 0; i < exploration.kinds->len; i++)
    {
      g_autoptr (JsonObject) report = us_failure_report_new (&exploration, i, &search, error);

      if (report == NULL)
        return FALSE;
      us_findings_add_report (findings, report);
    }
  return TRUE;
}

/* Job J of shard K/N is shard K + J·N of N·jobs, so that machines with different numbers of jobs
 * still cover all between them. */
static char *
format_job (const ExploreJob *self, guint job, guint n_jobs)
{
  UsExploreOptions share = *self->options;
  UsOptions opening = self->session->program->options;
  g_autofree char *seed = g_strdup_printf ("%u", fold_seed (share.seed));
  g_autofree char *arguments = NULL;
  g_autofree char *open = NULL;

  share.shard =
      (UsShard){ share.shard.index + job * share.shard.count, share.shard.count * n_jobs };
  share.max_runs = (share.max_runs + n_jobs - 1 - job) / n_jobs;
  share.n_jobs = 1;
  arguments = us_explore_options_to_arguments (&share);
  opening.seed = seed;
  opening.copy = US_WORKERS_FILE;
  open = us_options_to_command (&opening);
  return g_strconcat (arguments, open + strlen ("open"), NULL);
}

static UsEnvironment *
get_environment (UsSession *session)
{
  return us_sandbox_get_environment (us_loader_get_sandbox (session->program->loader));
}

static gboolean
search_in_workers (ExploreJob *self, guint n_jobs, UsFindings *findings, GError **error)
{
  g_autoptr (GBytes) program = us_saving_copy_program (self->session, error);
  g_autoptr (UsWorkers) workers = us_workers_new ();

  if (program == NULL || !us_workers_give_file (workers, program, error)
      || !us_workers_give_memory (workers, &(UsClaims){ n_jobs }, sizeof (UsClaims), error))
    return FALSE;
  for (guint job = 0; job < n_jobs; job++)
    {
      g_autofree char *arguments = format_job (self, job, n_jobs);

      if (!us_workers_start (workers, "explore", arguments, error))
        return FALSE;
    }
  self->workers = workers;
  while (us_workers_poll (workers))
    if (!beat (self) || us_workers_have_failed (workers)
        || (!self->options->all && us_workers_sum (workers, "failures") > 0))
      us_workers_stop (workers);
  for (guint job = 0; job < n_jobs; job++)
    {
      JsonObject *reply = us_workers_get_reply (workers, job, error);

      if (reply == NULL)
        return FALSE;
      us_findings_add_reply (findings, reply);
      us_environment_note_asked (get_environment (self->session),
                                 us_saved_get_string (reply, "asked"));
      us_sandbox_note_unanswered (us_loader_get_sandbox (self->session->program->loader),
                                  us_saved_get_string (reply, "unanswered"));
    }
  return TRUE;
}

gboolean
us_session_explore (UsSession *session, const UsExploreOptions *options, UsFindings *findings,
                    GError **error)
{
  ExploreJob self = { session, options, g_get_monotonic_time () };
  guint n_jobs = options->max_runs > 0 ? MIN (options->n_jobs, options->max_runs) : options->n_jobs;

  findings->is_bounded = session->program->max_steps != G_MAXUINT64;
  if (options->shard.count > 1)
    findings->gaps = US_GAP_SHARD;
  return n_jobs > 1 ? search_in_workers (&self, n_jobs, findings, error)
                    : search_here (&self, findings, error);
}
