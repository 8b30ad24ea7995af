#include "us-follow.h"

#include "us-arrival.h"
#include "us-error.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-locator.h"
#include "us-move.h"

#include <glib/gi18n-lib.h>

/* Steps that may be run again to find the user's line. */
#define LOCATOR_STEPS 1000000

#define CALLS_PER_BEAT 1024
#define STEPS_PER_BEAT 200000

gboolean
us_follower_report_progress (UsFollower *self, GError **error)
{
  if (self->progress == NULL || self->progress->func (self->progress->data))
    return TRUE;
  g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED, _ ("Opening was stopped"));
  return FALSE;
}

UsNext
us_follower_advance (UsFollower *self, UsProcess *process, guint64 max_steps, GError **error)
{
  guint64 limit = process->track.step + MIN (max_steps, G_MAXUINT64 / 2);

  if (++self->n_calls % CALLS_PER_BEAT == 0 && !us_follower_report_progress (self, error))
    return US_NEXT_ERROR;
  for (;;)
    {
      guint64 slice = MIN (limit, process->track.step + STEPS_PER_BEAT);
      UsNext next = us_world_advance (self->world, process, slice, error);

      if (next != US_NEXT_STEP || process->track.step >= limit)
        return next;
      if (!us_follower_report_progress (self, error))
        return US_NEXT_ERROR;
    }
}

UsEventId
us_follower_pass_message (UsFollower *self, UsProcess *process, UsEventId posting)
{
  UsEventId id = us_world_get_history (self->world)->n_events;

  if ((self->n_calls + 1) % CALLS_PER_BEAT == 0)
    {
      self->is_short_of_memory = us_world_is_out_of_memory (self->world);
      return US_NO_EVENT;
    }
  if (self->is_short_of_memory || !us_world_pass_message (self->world, process, posting))
    return US_NO_EVENT;
  self->n_calls++;
  return id;
}

const UsStop *
us_follower_get_stop (UsFollower *self, UsProcess *process)
{
  UsMachine *machine = us_world_get_machine (self->world, process);

  return us_machine_run (machine, us_machine_get_steps (machine));
}

UsEventId
us_follower_receive (UsFollower *self, UsProcess *process, UsEventId posting)
{
  const UsEvent *event = us_history_event (us_world_get_history (self->world), posting);

  if (!(event->flags & US_EVENT_POSTS) || event->target != process->index
      || event->peer != US_NO_EVENT)
    return US_NO_EVENT;
  self->reordered = self->reordered || us_world_find_match (self->world, process) != posting;
  return us_world_do (self->world, us_transition_take (posting), NULL, NULL);
}

UsEventId
us_follower_time_out (UsFollower *self, UsProcess *process)
{
  if (!us_is_small (us_follower_get_stop (self, process)->timeout))
    return US_NO_EVENT;
  self->reordered = self->reordered || us_world_find_match (self->world, process) != US_NO_EVENT;
  return us_world_do (self->world, us_transition_time_out (process), NULL, NULL);
}

UsEventId
us_follower_finish (UsFollower *self)
{
  return self->reordered ? us_world_repair_order (self->world) : US_NO_EVENT;
}

char *
us_follower_keep_possible (UsFollower *self, guint32 *number)
{
  char *place = NULL;
  UsEventId id;

  while ((id = us_follower_finish (self)) != US_NO_EVENT)
    {
      guint32 track = us_history_event (us_world_get_history (self->world), id)->track;

      *number = us_world_get_process (self->world, track)->number;
      g_free (place);
      place = us_follower_locate_event (self, id);
      us_world_truncate (self->world, id);
    }
  return place;
}

char *
us_follower_name (UsFollower *self, guint32 number)
{
  const UsProcess *process = us_world_find_process (self->world, number);

  return process != NULL ? us_process_label (self->world, process)
                         : g_strdup_printf (_ ("process %u"), number);
}

static char *
locate (const UsSite *site)
{
  g_autofree char *name = g_path_get_basename (site->file);

  return g_strdup_printf ("%s:%u", name, site->span.start_line);
}

char *
us_follower_locate_event (UsFollower *self, UsEventId id)
{
  g_autoptr (UsLocator) locator = us_locator_new (self->world, LOCATOR_STEPS);

  return locate (us_locator_find (locator, id));
}

/* The innermost place in the user's own code, or else the call with which it left that. */
static char *
locate_process (UsWorld *world, UsProcess *process)
{
  g_autoptr (UsLocator) locator = us_locator_new (world, LOCATOR_STEPS);
  UsFrame frame;

  us_machine_find_own_frame (us_world_get_machine (world, process), &frame);
  return locate (us_site_is_library (frame.site)
                     ? us_locator_find_last_call (locator, process, process->track.step, frame.site)
                     : frame.site);
}

/* Returns: (nullable): the function of OTP's that the user's code called, and is still in. */
static const UsFunction *
find_library_call (const UsMachine *machine)
{
  UsFrame frame;
  guint level = us_machine_find_own_frame (machine, &frame);

  /* After a tail call no frame of the user's is left. */
  if (us_site_is_library (frame.site))
    level = us_machine_get_depth (machine);
  return level > 0 && us_machine_get_frame (machine, level - 1, &frame)
                 && frame.site->function->exported
                 && frame.site->function->module->name != US_ATOM ("proc_lib")
             ? frame.site->function
             : NULL;
}

static char *
describe_action (UsFollower *self, UsProcess *process, const char *place)
{
  const UsBif *bif = us_follower_get_stop (self, process)->bif;
  UsEventKind kind = us_world_get_next_kind (self->world, process);
  const UsFunction *called = find_library_call (us_world_get_machine (self->world, process));

  if (kind == US_KIND_SPAWN)
    /* Translators: these follow the name of a process, or "it". %s is a place, such as a.erl:6. */
    return g_strdup_printf (_ ("spawns a process at %s"), place);
  if (kind == US_KIND_SEND)
    return g_strdup_printf (_ ("sends a message at %s"), place);
  if (kind == US_KIND_START)
    return g_strdup_printf (_ ("starts a node at %s"), place);
  if (kind == US_KIND_OUTPUT)
    return g_strdup_printf (_ ("prints at %s"), place);
  if (called != NULL)
    return g_strdup_printf (_ ("calls %s:%s/%u at %s"), us_atom_name (called->module->name),
                            us_atom_name (called->name), called->arity, place);
  return g_strdup_printf (_ ("calls %s:%s/%u at %s"), bif->module, bif->name, bif->arity, place);
}

char *
us_follower_describe (UsFollower *self, UsProcess *process, UsNext next)
{
  g_autofree char *place = NULL;

  if (next == US_NEXT_NOTHING)
    return g_strdup (_ ("has ended"));

  place = locate_process (self->world, process);
  switch (next)
    {
    case US_NEXT_ACTION:
      return describe_action (self, process, place);
    case US_NEXT_RECEIVE:
      return g_strdup_printf (_ ("waits for a message at %s"), place);
    case US_NEXT_ASLEEP:
      return g_strdup_printf (_ ("sleeps at %s"), place);
    case US_NEXT_EXIT:
      if (us_follower_get_stop (self, process)->status == US_MACHINE_CRASHED)
        return g_strdup_printf (_ ("crashes at %s"), place);
      return g_strdup_printf (_ ("ends at %s"), place);
    default:
      return g_strdup_printf (_ ("goes on running at %s"), place);
    }
}

void
us_follower_rewind (UsFollower *self)
{
  g_auto (UsMove) move = { 0 };

  us_world_plan_all (self->world, FALSE, &move);
  us_world_move (self->world, &move);
}
