/* Making a plan from a path. */
#include "us-action.h"
#include "us-discard.h"
#include "us-events.h"
#include "us-fingerprint.h"
#include "us-plan-private.h"

#define DECISIONS_PER_BEAT 4096

/* These see how far other processes or the clock happen to have got, which no event says. */
static gboolean
sees_timing (const UsEvent *event)
{
  UsTerm name;

  if (event->kind != US_KIND_INSPECT && event->kind != US_KIND_CANCEL)
    return FALSE;
  name = us_tuple_get (event->detail, 1);
  return name == US_ATOM ("process_info")
         || (us_is_small (event->value)
             && (name == US_ATOM ("read_timer") || name == US_ATOM ("cancel_timer")));
}

/* What such an input finds has to follow a run that goes another way. */
static gboolean
reads_cells (UsWorld *world, const UsEvent *input)
{
  const UsBif *bif =
      us_code_find_bif (us_world_get_code (world), us_tuple_get (input->detail, 0),
                        us_tuple_get (input->detail, 1), us_tuple_size (input->detail) - 2);

  return bif != NULL && bif->effect != NULL && ((const UsEffect *)bif->effect)->reads_cells
         && !us_code_has_interceptions (us_world_get_code (world));
}

static UsDecision
decide (const UsPath *path, guint32 point, UsHasher *hasher)
{
  const UsEvent *event = us_path_get_event (path, point);
  const UsProcess *process = us_event_get_process (path->world, event);
  UsDecision decision = {
    path->points[point].name,
    .point = point,
    .variant = path->points[point].transition.variant,
    .time = path->points[point].time,
    .reading = path->points[point].reading,
    .kind = event->kind,
    .fingerprint = us_event_fingerprint (path->world, path->points[point].event, hasher),
    .process = process != NULL ? process->number : US_NO_TRACK,
    .site = event->site,
    .step = event->step,
  };
  UsChoice *choice = &decision.choice;

  if (event->flags & US_EVENT_SPAWNS)
    {
      const UsProcess *child = us_world_get_process (path->world, event->target);

      *choice = (UsChoice){ TRUE, child->number, .fails = child->failed };
    }
  /* A delivery to an alias has the number of its send, which another signal must not take. */
  else if (us_event_has_message (event)
           && (event->kind != US_KIND_DELIVER
               || us_world_find_message (path->world, event->number) == path->points[point].event))
    *choice = (UsChoice){ TRUE, event->number };
  else if (event->kind == US_KIND_INPUT || sees_timing (event))
    {
      choice->substitutes = event->kind != US_KIND_INPUT || reads_cells (path->world, event);
      choice->result = us_term_ref (event->value);
      choice->raises = (event->flags & US_EVENT_RAISED) != 0;
      decision.call = us_term_ref (event->detail);
    }
  return decision;
}

/* @pausable: (nullable): the same path, if its progress callback may stop this */
static UsPlan *
create (const UsPath *path, guint32 length, UsPath *pausable)
{
  const UsIds *vertices = us_order_list (path->order);
  g_autoptr (UsHasher) hasher = us_hasher_new ();
  UsPlan *self = g_new0 (UsPlan, 1);
  static int n_plans;

  self->serial = g_atomic_int_add (&n_plans, 1) + 1;
  self->is_recorded =
      path->is_reading && us_code_has_interceptions (us_world_get_code (path->world));
  self->decisions = g_new (UsDecision, length);
  self->by_name = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (guint32 i = 0; i < vertices->length; i++)
    if (vertices->items[i] % 2 == 0 && vertices->items[i] / 2 < length)
      {
        UsDecision *decision = &self->decisions[self->length++];

        *decision = decide (path, vertices->items[i] / 2, hasher);
        decision->trail = us_name_mix (self->length > 1 ? decision[-1].trail : 0,
                                       decision->name + decision->variant);
        g_hash_table_insert (self->by_name, &decision->name, decision);
        if (pausable != NULL && self->length % DECISIONS_PER_BEAT == 0 && !us_path_beat (pausable))
          {
            us_plan_free (self);
            return NULL;
          }
      }
  g_assert (self->length == length);
  for (; self->n_faults < us_ids_count_below (&path->faults, length); self->n_faults++)
    self->fault_kinds |=
        1 << us_fault_get_kind (path->points[path->faults.items[self->n_faults]].transition.fault);

  self->causes = g_memdup2 (path->causes.items, path->causes.length * sizeof (guint32));
  self->first_causes = g_new (guint32, path->length + 1);
  self->floors = g_new (guint32, path->length);
  for (guint32 i = 0; i < path->length; i++)
    {
      self->first_causes[i] = path->points[i].first_cause;
      self->floors[i] = path->points[i].floor;
    }
  self->first_causes[path->length] = path->causes.length;
  us_world_get_next_numbers (path->world, &self->next_process, &self->next_message);
  return self;
}

UsPlan *
us_plan_new_prefix (const UsPath *path, guint32 length)
{
  return create (path, length, NULL);
}

UsPlan *
us_plan_new_unless_paused (UsPath *path)
{
  return path->is_paused ? NULL : create (path, path->length, path);
}

UsPlan *
us_plan_new (const UsPath *path)
{
  return us_plan_new_prefix (path, path->length);
}

UsPlan *
us_plan_read (UsWorld *world, gboolean has_ended, const UsSearch *search)
{
  g_autoptr (UsPath) path = us_path_new_reading (world, search);

  if (has_ended)
    us_path_allow_for (path, path->history->n_events);
  while (us_path_read_event (path))
    continue;
  return us_plan_new_unless_paused (path);
}

gboolean
us_plan_is_fault (const UsPlan *self, guint32 position)
{
  return self->decisions[position].kind == US_KIND_FAULT;
}

guint32
us_plan_find (const UsPlan *self, guint64 name)
{
  const UsDecision *decision = g_hash_table_lookup (self->by_name, &name);

  return decision != NULL ? decision - self->decisions : G_MAXUINT32;
}

guint32
us_plan_get_length (const UsPlan *self)
{
  return self->length;
}

guint64
us_plan_get_name (const UsPlan *self, guint32 position)
{
  return self->decisions[position].name;
}

static void
free_plan (gpointer data)
{
  UsPlan *self = data;

  for (guint32 i = 0; i < self->length; i++)
    {
      us_term_unref (self->decisions[i].choice.result);
      us_term_unref (self->decisions[i].call);
    }
  g_hash_table_unref (self->by_name);
  g_free (self->decisions);
  g_free (self->floors);
  g_free (self->first_causes);
  g_free (self->causes);
  g_free (self);
}

void
us_plan_free (UsPlan *self)
{
  us_discard (self, free_plan);
}

gboolean *
us_plan_close (const UsPlan *self, guint32 floor, const guint32 *points, guint32 n_points)
{
  g_autofree gboolean *by_point = g_new0 (gboolean, self->length + 1);
  gboolean *by_position = g_new (gboolean, self->length + 1);

  for (guint32 i = 0; i < n_points; i++)
    if (points[i] != US_NO_POINT)
      by_point[points[i]] = TRUE;
  for (guint32 point = self->length; point-- > floor;)
    if (by_point[point])
      {
        floor = MAX (floor, self->floors[point]);
        for (guint32 i = self->first_causes[point]; i < self->first_causes[point + 1]; i++)
          by_point[self->causes[i]] = TRUE;
      }
  for (guint32 i = 0; i < self->length; i++)
    by_position[i] = self->decisions[i].point < floor || by_point[self->decisions[i].point];
  return by_position;
}
