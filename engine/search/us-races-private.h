#pragma once
#include "us-plan.h"
#include "us-races.h"

/* Returns: (transfer none): the run that the races are of. */
const UsPlan *us_races_get_plan (const UsRaces *self);

/* The two sides of a race, by the names of us-path.h, which hold in other runs too. */
typedef struct
{
  guint64 event;
  guint64 other;
} UsRaceName;

UsRaceName us_races_get_name (const UsRaces *self, guint index);

/* Returns: the event of that name in the run that the races are of, or US_NO_EVENT. */
UsEventId us_races_find_named (const UsRaces *self, guint64 name);

/* Whether race @index goes the other way in the run of @plan. */
gboolean us_races_is_reversed (const UsRaces *self, guint index, const UsPlan *plan);

/* Returns: the first race that goes the other way in the run of @plan, or G_MAXUINT. */
guint us_races_find_reversed (const UsRaces *self, const UsPlan *plan, guint from);

/* Makes on @path, in place of what it holds, the run that us_races_take() gives the plan of.
 * @is_alone: (out): whether all that led up to the race and does not follow from it stayed as it
 *   was. If not, the other side was to be had only with other races reversed too. */
gboolean us_races_reverse (const UsRaces *self, guint index, UsPath *path, gboolean *is_alone,
                           GError **error);

/* The search that a run is judged by: one that needed a late message may have others. */
UsSearch us_search_adapt (const UsSearch *self, UsWorld *world);

/* Whether the event named @earlier is that named @later, or happens before it. */
gboolean us_races_leads_to (const UsRaces *self, guint64 earlier, guint64 later);
