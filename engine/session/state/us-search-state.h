#pragma once
#include "us-races.h"
#include "us-session.h"

/* What a session's searches share. It goes with the program. */
typedef struct _UsSearchState
{
  gint64 race_timeouts;
  gboolean delayed_delivery;
  GPtrArray
      *answers; /* of JsonObject: the other runs of the latest `why`, each with its `origin` */
  GPtrArray *reports; /* of the latest `explore`: see us-findings.h */

  /* The latest of those that was opened, which `why` asks about while it is the current branch. */
  guint found_branch;
  guint32 found_process; /* the number of the one that crashed, or US_NO_TRACK */

  /* private */
  UsRaces *races;
  guint64 stamp;
} UsSearchState;

UsSearchState *us_search_state_new (void);
void us_search_state_free (UsSearchState *self);

/* After the world or a setting has changed. */
void us_search_state_forget_races (UsSearchState *self);

/* A search of the open program, by the session's settings. */
UsSearch us_session_get_search (UsSession *session);

/* Fails if its program is one into which no fault can be injected. */
gboolean us_session_check_faults (UsSession *session, GError **error);

/* Returns: (transfer none): those of the whole run, good for this request. */
const UsRaces *us_session_get_races (UsSession *session, GError **error);

/* Whether the event @id is in a race. FALSE too in a big run, until its races are asked for. */
gboolean us_session_is_racing (UsSession *session, UsEventId id);

/* Returns: the index of the first race of the event @id, or of a later one. */
guint us_races_find_event (const UsRaces *races, UsEventId id);

/* Reads a number or "infinity", and leaves @ms as it is for NULL. */
gboolean us_parse_race_timeouts (const char *text, gint64 *ms, GError **error);
