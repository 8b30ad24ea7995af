/* Faults on a path (us-faults.h).
 *
 * A fault commutes with all but a jump of the clock; it is the calls of its process that race. So a
 * search injects each one where the clock jumps and where the run ends, and those races then take
 * it back to every earlier point that matters.
 *
 * A process is *told* of a fault by a message or a result that has its reason, or by the end of a
 * process that was told. If it fails before it waits again, it has given up. That is no failure,
 * nor is what follows from it. */
#include "us-compare.h"
#include "us-events.h"
#include "us-path-private.h"
#include "us-roles.h"

static UsTerm
get_fault (const UsPath *self, guint32 index)
{
  return self->points[self->faults.items[index]].transition.fault;
}

guint32
us_path_count_faults (const UsPath *self)
{
  guint32 count = 0;

  for (guint32 i = 0; i < self->faults.length; i++)
    count += us_fault_get_kind (get_fault (self, i)) != US_FAULT_HEAL;
  return count;
}

void
us_path_add_fault_candidates (UsPath *self, UsFaultKinds kinds)
{
  g_autoptr (GArray) faults = NULL;

  if (kinds == 0 || self->is_cut || self->is_paused || self->is_void)
    return;
  faults = us_world_list_faults (self->world, kinds);
  for (guint i = 0; i < faults->len; i++)
    g_array_append_val (self->candidates,
                        ((UsCandidate){ us_transition_inject (g_array_index (faults, UsTerm, i)),
                                        US_PRIORITY_FAULT, .ms = -1 }));
}

/* Once the entry has ended and time has passed, there is nobody left to mislead. */
static UsFaultKinds
get_allowed_kinds (const UsPath *self)
{
  UsFaultKinds kinds = self->faults.length > 0 ? 1 << US_FAULT_HEAL : 0;

  if (self->search->faults == 0 || self->n_late_barriers > 0)
    return 0;
  return us_path_count_faults (self) < self->search->faults ? kinds | self->search->fault_kinds
                                                            : kinds;
}

/* Nothing watches the entry, nor a process by which peer:call looks into a node. */
static gboolean
is_spared (UsPath *self, const UsProcess *process)
{
  UsProcess *parent = us_process_get_parent (self->world, process);

  return process == us_world_get_entry (self->world) || us_process_is_system (process)
         || (parent != NULL && us_process_is_out_of_band (parent));
}

static gboolean
kills_spared (UsPath *self, UsTerm fault)
{
  return us_fault_get_kind (fault) == US_FAULT_KILL
         && is_spared (
             self, us_world_find_process (self->world, us_pid_number (us_tuple_get (fault, 1))));
}

void
us_path_offer_faults (UsPath *self)
{
  guint first = self->candidates->len;

  us_path_add_fault_candidates (self, get_allowed_kinds (self));
  for (guint i = self->candidates->len; i-- > first;)
    if (kills_spared (self, g_array_index (self->candidates, UsCandidate, i).transition.fault))
      g_array_remove_index (self->candidates, i);
}

/* Its subject may have another number in another run. */
static guint64
name_subject (UsPath *self, UsTerm fault)
{
  g_auto (UsIds) causes = { 0 };
  UsFaultKind kind = us_fault_get_kind (fault);

  if (kind != US_FAULT_KILL && kind != US_FAULT_RESET)
    return us_hash (fault);
  us_world_list_fault_causes (self->world, fault, &causes);
  return causes.length > 0 ? self->points[us_path_find_point (self, causes.items[0])].name : 0;
}

guint64
us_path_name_fault (UsPath *self, UsTerm fault)
{
  guint64 name = name_subject (self, fault);

  for (guint32 i = 0; i < self->faults.length; i++)
    name += get_fault (self, i) == fault;
  return name;
}

static void
add_fault (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  UsPathProcess *agent = us_path_get_state (self, event->target);

  agent->name = point->name;
  us_path_change (self, &agent->last, self->length - 1);
  us_path_append (self, &self->faults, self->length - 1);
}

static void
offer_before_jump (UsPath *self)
{
  UsFaultKinds kinds = self->on_race != NULL ? get_allowed_kinds (self) : 0;
  g_autoptr (GArray) faults = kinds != 0 ? us_world_list_faults (self->world, kinds) : NULL;

  for (guint i = 0; faults != NULL && i < faults->len; i++)
    if (!kills_spared (self, g_array_index (faults, UsTerm, i)))
      us_path_report (self, self->length - 1,
                      us_transition_inject (g_array_index (faults, UsTerm, i)), US_NO_POINT,
                      US_NO_POINT);
}

/* A process that has ended is not listed, so no later race would bring its kill here. */
static void
offer_kill (UsPath *self, const UsProcess *process)
{
  if ((get_allowed_kinds (self) >> US_FAULT_KILL & 1) && !is_spared (self, process))
    us_path_report (self, self->length - 1,
                    us_transition_inject (us_world_intern_fault (
                        self->world, US_TUPLE (US_ATOM ("kill"), process->pid))),
                    US_NO_POINT, US_NO_POINT);
}

static gboolean
shows_fault (UsPath *self, UsTerm term)
{
  for (guint32 i = 0; i < self->faults.length; i++)
    if (us_path_precedes (self, self->faults.items[i], self->length - 1)
        && us_fault_shows_in (get_fault (self, i), term))
      return TRUE;
  return FALSE;
}

/* The controller of a peer ends normally when its node is lost. */
static gboolean
passes_news_on (UsPath *self, UsTransition delivery)
{
  const UsSignal *signal = delivery.kind == US_TRANSITION_DELIVER
                               ? us_world_get_signal (self->world, delivery.subject)
                               : NULL;

  return signal != NULL && (signal->kind == US_SIGNAL_DOWN || signal->kind == US_SIGNAL_LINK_EXIT)
         && us_path_get_state (self, signal->from)->is_told
         && (signal->value != US_ATOM ("normal")
             || us_process_is_system (us_world_get_process (self->world, signal->from)));
}

static gboolean
tells (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  switch (event->kind)
    {
    case US_KIND_RECEIVE:
      return shows_fault (self, event->value)
             || passes_news_on (self, self->points[point->source].transition);
    case US_KIND_EXIT:
      return point->track == US_NO_TRACK
             && (shows_fault (self, event->value) || passes_news_on (self, point->transition));
    case US_KIND_SEND:
    case US_KIND_READ:
    case US_KIND_WRITE:
    case US_KIND_INPUT:
      return FALSE;
    default:
      return shows_fault (self, event->value);
    }
}

void
us_path_note_faults (UsPath *self, const UsPathPoint *point, const UsEvent *event)
{
  if (event->kind == US_KIND_FAULT)
    add_fault (self, point, event);
  else if (point->is_barrier)
    offer_before_jump (self);
  else if (event->kind == US_KIND_EXIT)
    offer_kill (self, us_world_get_process (self->world, event->track));
  if (self->faults.length > 0 && event->track != US_NO_TRACK && tells (self, point, event))
    us_path_change (self, &us_path_get_state (self, event->track)->is_told, TRUE);
}

gboolean
us_path_excuses (UsPath *self, const UsEvent *failure)
{
  if (us_path_get_state (self, failure->track)->is_told)
    {
      us_path_append (self, &self->given_up, self->length - 1);
      return TRUE;
    }
  for (guint32 i = 0; i < self->given_up.length; i++)
    if (us_path_precedes (self, self->given_up.items[i], self->length - 1))
      return TRUE;
  return FALSE;
}

gboolean
us_path_is_void (const UsPath *self)
{
  return self->is_void || (self->given_up.length > 0 && self->failure == US_NO_POINT);
}
