/* The state of one "why": its time, and the chain of runs that its reversed races lead through. */
#pragma once
#include "us-races-private.h"
#include "us-why-question.h"
#include "us-why.h"

/* A run on the way to another outcome, and the race that leads on from it. */
typedef struct
{
  UsWorld *world;
  UsRaces *races;
  guint index;
} UsStage;

typedef struct
{
  UsExplanation *explanation;
  const UsSearch *search;
  UsSearch timed_search;
  gint64 deadline;
  gboolean is_paused; /* by the user, not by the deadline */

  UsWhyQuestion question;
  UsOutcome wanted;   /* how far another outcome has to differ */
  gboolean must_pass; /* and its run have no failure */
  gboolean has_seen_similar;

  UsRaces *asked;
  GArray *stages; /* the first is the run asked about, to its end, and its world is not owned */
  UsPath *path;   /* the run that the last stage leads to */
  UsPlan *other;  /* nullable: some run that has another outcome */
} UsWhyQuery;

#define stage_at(self, i) (&g_array_index ((self)->stages, UsStage, i))
#define last_stage(self) stage_at (self, (self)->stages->len - 1)

typedef enum
{
  US_REVERSAL_FAILED, /* it cannot be had alone, or leads to something unsupported, or out of time
                       */
  US_REVERSAL_KEEPS_OUTCOME,
  US_REVERSAL_CHANGES_OUTCOME,
} UsReversalResult;

void us_why_query_keep_stages (UsWhyQuery *self, guint n_kept);

/* A UsProgress function, for a query. */
gboolean us_why_query_on_progress (gpointer data);

/* Notes the gap if it has not. */
gboolean us_why_query_has_time (UsWhyQuery *self);

gboolean us_why_query_has_failure (const UsWhyQuery *self, UsWorld *world);

/* Whether a run has another outcome. */
gboolean us_why_query_world_differs (UsWhyQuery *self, UsWorld *world, gboolean has_ended);

gboolean us_why_query_path_differs (UsWhyQuery *self, UsPath *path);

/* Returns: (transfer full): the run on @path, as a world of its own. */
UsWorld *us_why_realize (UsPath *path, const UsSearch *search, GError **error);

/* Makes on the path the run in which race @index of the last stage goes the other way. */
UsReversalResult us_why_query_reverse (UsWhyQuery *self, guint index);

/* Makes a stage of the run on the path. */
gboolean us_why_query_add_stage (UsWhyQuery *self);

/* The explanation takes the stages' worlds. */
gboolean us_why_query_add_reason (UsWhyQuery *self, GError **error);

void us_why_query_clear (UsWhyQuery *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsWhyQuery, us_why_query_clear)
