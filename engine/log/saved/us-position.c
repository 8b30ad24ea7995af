#include "us-position.h"

#include "us-error.h"
#include "us-rebuild.h"
#include "us-recorded.h"
#include "us-saved-json.h"
#include "us-world.h"

#define STEPS_PER_BEAT 200000

/* Visits are counted over at most about so many steps, or saving a process that spins would take as
 * long as it has run. */
#define MAX_COUNTED_STEPS 5000000

typedef struct
{
  UsSpan span;
  guint64 n_visits;
  guint64 wanted; /* the visit at which to stop, from 1 */
  guint64 end;    /* visits from this step on do not count */
} Search;

static gboolean
count_visit (UsMachine *machine, const UsSite *site, gpointer data)
{
  Search *search = data;

  return memcmp (&site->span, &search->span, sizeof (UsSpan)) == 0
         && us_machine_get_steps (machine) < search->end && ++search->n_visits == search->wanted;
}

guint64
us_position_get_base (UsWorld *world, const UsProcess *process, guint32 n_events)
{
  if (n_events == 0)
    return process->track.first_step;
  return us_event_step_after (
      us_history_event (us_world_get_history (world), process->track.events.items[n_events - 1]));
}

static gboolean
is_at_event (const UsStop *stop)
{
  return stop->status < US_MACHINE_LIMIT && !us_stop_can_decline (stop);
}

static void
add_span (JsonObject *position, UsWorld *world, UsProcess *process, const UsSite *site,
          guint64 base, guint64 step)
{
  const UsModule *module = site->function->module;
  Search search = { site->span, .end = step };
  g_auto (UsCursor) cursor = { 0 };
  JsonArray *span = json_array_new ();

  if (step - base > MAX_COUNTED_STEPS)
    {
      guint64 start = MAX (base, us_process_find_checkpoint (process, step));

      json_object_set_int_member (position, "skip", (gint64)(start - base));
      base = start;
    }
  us_cursor_init (&cursor, world, process, base);
  us_machine_set_watch (cursor.machine, count_visit, &search);
  us_cursor_advance (&cursor, step);

  json_array_add_int_element (span, site->span.start_line);
  json_array_add_int_element (span, site->span.start_column);
  json_array_add_int_element (span, site->span.end_line);
  json_array_add_int_element (span, site->span.end_column);
  if (!module->library && !module->typed)
    json_object_set_string_member (position, "module", us_atom_name (module->name));
  json_object_set_array_member (position, "span", span);
  json_object_set_int_member (position, "visit", (gint64)search.n_visits + 1);
}

JsonObject *
us_position_capture (UsWorld *world, UsProcess *process, guint32 n_events, guint64 step)
{
  const UsTrack *track = &process->track;
  guint64 base = us_position_get_base (world, process, n_events);
  g_auto (UsCursor) cursor = { 0 };
  JsonObject *position;
  UsMachine *machine;
  const UsStop *stop;

  if (step <= base)
    return NULL;
  if (step == track->step && n_events == track->n_done)
    machine = us_world_get_machine (world, process);
  else
    {
      us_cursor_init (&cursor, world, process, step);
      machine = cursor.machine;
    }
  stop = us_machine_run (machine, step);

  position = json_object_new ();
  json_object_set_int_member (position, "process", process->number);
  if (!is_at_event (stop))
    add_span (position, world, process, us_machine_get_site (machine), base, step);
  return position;
}

UsProcess *
us_position_get_process (JsonObject *position, UsWorld *world)
{
  gint64 number = us_saved_get_int (position, "process", -1);
  UsProcess *process =
      number >= 0 && number <= G_MAXINT32 ? us_world_find_process (world, number) : NULL;

  if (process == NULL || !us_world_is_spawned (world, process) || us_process_has_exited (process))
    return NULL;
  return process;
}

/* Whether the user's module that @position is in has been edited, so that no step has @span. */
static gboolean
is_gone (JsonObject *position, const UsSpan *span, UsCode *code)
{
  const char *name = us_saved_get_string (position, "module");
  UsTerm atom = name != NULL ? us_atom_find (name, strlen (name)) : US_NONE;
  const UsModule *module = atom != US_NONE ? us_code_find_module (code, atom) : NULL;

  for (guint32 id = 0; module != NULL && id < us_code_count_sites (code); id++)
    {
      const UsSite *site = us_code_get_site (code, id);

      if (site->function->module == module && memcmp (&site->span, span, sizeof (UsSpan)) == 0)
        return FALSE;
    }
  return module != NULL;
}

gboolean
us_position_find (JsonObject *position, UsFollower *follower, UsProcess *process, guint64 *step,
                  GError **error)
{
  JsonArray *span = us_saved_get_array (position, "span");
  Search search = { { us_saved_int_at (span, 0, 0), us_saved_int_at (span, 1, 0),
                      us_saved_int_at (span, 2, 0), us_saved_int_at (span, 3, 0) },
                    .wanted = us_saved_get_int (position, "visit", 1),
                    .end = G_MAXUINT64 };
  g_autoptr (UsSnapshot) snapshot =
      us_machine_snapshot (us_world_get_machine (follower->world, process));
  g_autoptr (UsMachine) machine = us_snapshot_restore (snapshot);
  guint64 start = us_machine_get_steps (machine) + MAX (us_saved_get_int (position, "skip", 0), 0);

  for (*step = us_machine_get_steps (machine);;)
    {
      const UsStop *stop;

      if (span != NULL && *step >= start)
        us_machine_set_watch (machine, count_visit, &search);
      stop = us_machine_run (machine,
                             MIN (*step + STEPS_PER_BEAT, *step < start ? start : G_MAXUINT64));
      *step = us_machine_get_steps (machine);
      if (stop->status == US_MACHINE_EFFECT && !is_at_event (stop))
        us_machine_decline (machine);
      else if (stop->status == US_MACHINE_LOAD)
        {
          if (!us_world_ensure_loaded (follower->world, stop->module, NULL))
            return TRUE;
        }
      else if (stop->status != US_MACHINE_LIMIT)
        return TRUE;
      else if (is_gone (position, &search.span, us_world_get_code (follower->world)))
        {
          *step = process->track.step;
          return TRUE;
        }
      else if (!us_follower_report_progress (follower, error))
        return FALSE;
    }
}

gboolean
us_position_reach (JsonObject *position, UsFollower *follower, UsProcess *process, GError **error)
{
  guint64 step = G_MAXUINT64;
  UsNext next;

  if (us_saved_get_array (position, "span") != NULL
      && !us_position_find (position, follower, process, &step, error))
    return FALSE;
  while ((next = us_follower_advance (follower, process, step - process->track.step, error))
             == US_NEXT_ACTION
         && process->track.step < step
         && us_stop_can_decline (us_follower_get_stop (follower, process)))
    us_world_decline (follower->world, process);

  /* It may well stand before something that Unsend does not do. */
  if (next == US_NEXT_ERROR && !g_error_matches (*error, US_ERROR, US_ERROR_REFUSED))
    g_clear_error (error);
  return *error == NULL;
}
