#pragma once
#include "us-search.h"

/* The places at which a run, past and future, could have gone another way that Erlang allows. */
typedef struct _UsRaces UsRaces;

typedef enum
{
  US_RACE_MESSAGE, /* the receive, timeout or wake-up @event could have been by the posting @other
                    */
  US_RACE_TIMEOUT, /* the receive @event could have timed out */
  US_RACE_ORDER,   /* @other could have come before @event: they touch the same thing */
  US_RACE_KILL,    /* the process that @event killed could have made its next event first */
  US_RACE_TIMER,   /* the timer that @event cancelled, which @other started, could have fired */
  US_RACE_VARIANT, /* @event could have been made in @variant; see us-variants.h */
  US_RACE_FAULT,   /* the fault @event need not have struck */
} UsRaceKind;

typedef struct
{
  UsRaceKind kind;
  UsEventId event;
  UsEventId other; /* or US_NO_EVENT */
  guint32 variant;
} UsRace;

/* Only looks at @world. Races of system processes alone are left out. Fails if the progress
 * callback gives up.
 */
UsRaces *us_races_find (UsWorld *world, const UsSearch *search, GError **error);
void us_races_free (UsRaces *self);

/* They are sorted by @event, and then by @other. */
guint us_races_count (const UsRaces *self);
const UsRace *us_races_get (const UsRaces *self, guint index);

/* The first event that a limit kept it from looking at, or US_NO_EVENT. */
UsEventId us_races_get_horizon (const UsRaces *self);

/* Whether some receive had so many rivals that only the nearest are listed. */
gboolean us_races_is_crowded (const UsRaces *self);

/* Returns: (transfer full): the run in which race @index goes the other way, and all else stays as
 * near to this run as it can, to its end. Fails with US_ERROR_MISMATCH if this run cannot be made
 * again, as after an edit of a variable. */
UsPlan *us_races_take (const UsRaces *self, guint index, const UsSearch *search, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsRaces, us_races_free)
