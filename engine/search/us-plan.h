#pragma once
#include "us-path.h"

/* Making plans, and taking a path along one. us-search.h says what a plan is. */

/* Of the points on @path, in an order in which they can happen with no message out of turn. */
UsPlan *us_plan_new (const UsPath *path);
UsPlan *us_plan_new_prefix (const UsPath *path, guint32 length);

/* Of the run in @world. If that has not ended, only of as much as a search would follow.
 * Returns: NULL if the progress callback gives up. */
UsPlan *us_plan_read (UsWorld *world, gboolean has_ended, const UsSearch *search);

/* Of a path that was read. Returns: NULL if it is paused, also meanwhile. */
UsPlan *us_plan_new_unless_paused (UsPath *path);

guint32 us_plan_get_length (const UsPlan *self);
guint64 us_plan_get_name (const UsPlan *self, guint32 position);

gboolean us_plan_is_fault (const UsPlan *self, guint32 position);

/* Returns: the position of the decision called @name, or G_MAXUINT32. */
guint32 us_plan_find (const UsPlan *self, guint64 name);

/* Returns: (transfer full): for each position, whether it is, or is a cause of, one of @points
 * or of those below @floor. Points are those of the path that it was made from. */
gboolean *us_plan_close (const UsPlan *self, guint32 floor, const guint32 *points,
                         guint32 n_points);

/* How to take a path on. */
typedef struct
{
  const UsPlan *plan; /* what it names is done first, in its order; nullable */
  gboolean ends_at_failure;
  gboolean keeps_numbers; /* give processes and messages those that they have in the plan */
  gboolean is_loose; /* take only the order of turns: pass no message over, end no wait early */

  /* Whatever the plan says, what has @varied_name is done in @variant. */
  gboolean varies;
  guint64 varied_name;
  guint32 variant;

  guint64 left_out;     /* the name of a fault that is not injected, or 0 */
  gboolean only_faults; /* take nothing else from the plan */

  /* private: for us_path_repeat() */
  gboolean repeats;
  const gboolean *only;
} UsGuide;

/* Does what @guide prefers, or else what a search would.
 * Returns: US_PUSH_IMPOSSIBLE at the end. */
UsPush us_path_push_guided (UsPath *path, const UsGuide *guide, GError **error);

/* What that would try first, in its variant 0; the order of arrival may yet refuse it. */
UsTransition us_path_peek_guided (UsPath *path, const UsGuide *guide, GError **error);
gboolean us_path_follow (UsPath *path, const UsGuide *guide, GError **error);

/* Takes a new path along the @plain run of a test, up to its body, and makes that its base. */
gboolean us_path_follow_fixtures (UsPath *path, const UsPlan *plain, GError **error);

/* Makes the run of @plan again on @path, in place of what that holds, and nothing more. Each event
 * is checked against its fingerprint: the first that differs or is missing is a US_ERROR_MISMATCH.
 * @only: (nullable): by position, the part to make */
gboolean us_path_repeat (UsPath *path, const UsPlan *plan, const gboolean *only, GError **error);

/* As us_plan_realize(), but leaves the world on @path, which is new. */
gboolean us_path_realize (UsPath *path, const UsPlan *plan, GError **error);

/* Does the candidate called @name, after any signals that it waits for. */
UsPush us_path_push_named (UsPath *path, const UsGuide *guide, guint64 name, GError **error);
