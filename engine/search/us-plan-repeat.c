/* Making the run of a plan again, and checking each event. */
#include "us-arrival.h"
#include "us-error.h"
#include "us-fingerprint.h"
#include "us-linkage.h"
#include "us-plan-private.h"

#include <glib/gi18n-lib.h>

static gboolean
report_difference (UsPath *path, const UsDecision *decision, GError **error)
{
  const UsSite *site = us_code_get_site (us_world_get_code (path->world), decision->site);
  g_autofree char *file = g_path_get_basename (site->file);

  if (decision->process == US_NO_TRACK)
    g_set_error (error, US_ERROR, US_ERROR_MISMATCH,
                 _ ("The run cannot be made again: at event %u a timer differs."),
                 decision->point + 1);
  else
    /* Translators: the first %s is a kind of event, such as send; then come a file and a line. */
    g_set_error (error, US_ERROR, US_ERROR_MISMATCH,
                 _ ("The run cannot be made again: at event %u the “%s” of process %u differs, at "
                    "%s:%u."),
                 decision->point + 1, us_event_kind_name (decision->kind), decision->process, file,
                 site->span.start_line);
  return FALSE;
}

/* Why makes one run again and again, each time up to another race. Returns: how much of it is on
 * the path already. A call of a shared module that was let pass would not be found again. */
static guint32
count_repeated (const UsPath *path, const UsPlan *plan, const gboolean *only)
{
  guint32 length = 0;

  if (path->repeated_plan != plan->serial
      || us_code_list_shared (us_world_get_code (path->world))->len > 0)
    return 0;
  while (length < path->n_repeated && (only == NULL || only[length]))
    length++;
  return length;
}

gboolean
us_path_repeat (UsPath *path, const UsPlan *plan, const gboolean *only, GError **error)
{
  UsGuide guide = { plan, .keeps_numbers = TRUE, .repeats = TRUE, .only = only };
  g_autoptr (UsHasher) hasher = us_hasher_new ();
  g_autofree gboolean *is_done = g_new0 (gboolean, plan->length + 1);
  guint32 next = count_repeated (path, plan, only);
  UsPush result;

  /* A recording's calls to the outside are now made by Unsend, with events and values of its own.
   */
  gboolean is_checked = !plan->is_recorded;

  if (!us_path_unwind (path, next))
    return us_path_check_pause (path, error);
  path->repeated_plan = plan->serial;
  for (guint32 i = 0; i < next; i++)
    is_done[i] = TRUE;
  us_path_allow_for (path, plan->length);
  while ((result = us_path_repeat_next (path, &guide, next, error)) == US_PUSH_DONE)
    {
      const UsPathPoint *point = &path->points[path->length - 1];
      const UsDecision *decision = g_hash_table_lookup (plan->by_name, &point->name);

      is_done[decision - plan->decisions] = TRUE;
      while (next < plan->length && (is_done[next] || (only != NULL && !only[next])))
        next++;
      if (is_checked
          && us_event_fingerprint (path->world, point->event, hasher) != decision->fingerprint)
        return report_difference (path, decision, error);
      if (path->n_repeated == path->length - 1 && decision == &plan->decisions[path->n_repeated])
        path->n_repeated++;
    }
  if (result == US_PUSH_FAILED || !us_path_check_pause (path, error))
    return FALSE;
  for (guint32 i = 0; is_checked && i < plan->length; i++)
    if (!is_done[i] && (only == NULL || only[i]))
      {
        if (!path->is_cut)
          return report_difference (path, &plan->decisions[i], error);
        g_set_error_literal (error, US_ERROR, US_ERROR_LIMIT,
                             _ ("This run is too long to search."));
        return FALSE;
      }
  return TRUE;
}

gboolean
us_path_realize (UsPath *path, const UsPlan *plan, GError **error)
{
  UsEventId misfit;

  us_world_set_checkpoint_spacing (path->world, US_CHECKPOINT_SPACING);
  if (!us_path_repeat (path, plan, NULL, error))
    return FALSE;
  misfit = us_world_repair_order (path->world);
  if (misfit != US_NO_EVENT)
    g_set_error (error, US_ERROR, US_ERROR_MISMATCH,
                 _ ("The run cannot be made again: no order of arrival explains event %u."),
                 misfit + 1);
  return misfit == US_NO_EVENT;
}

UsWorld *
us_plan_realize (const UsPlan *self, const UsSearch *search, GError **error)
{
  g_autoptr (UsPath) path = us_path_new (search, error);

  return path != NULL && us_path_realize (path, self, error) ? us_path_steal_world (path) : NULL;
}
