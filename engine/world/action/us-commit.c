/* Turning an action into an event. */
#include "us-commit.h"
#include "us-compare.h"
#include "us-future.h"
#include "us-machines.h"
#include "us-mailbox-count.h"
#include "us-mailbox.h"
#include "us-output.h"
#include "us-signals.h"
#include "us-text.h"

void
us_world_number_message (UsWorld *self, UsEventId id, const UsProcess *sender,
                         const UsProcess *target, const UsChoice *choice)
{
  gboolean system = self->outside.depth > 0 || (sender != NULL && us_process_is_system (sender))
                    || (target != NULL && us_process_is_system (target));
  guint32 number =
      choice != NULL && choice->numbered ? choice->number : self->message_numbers.next[system];

  g_assert (us_world_find_message (self, number) == US_NO_EVENT);
  us_world_event (self, id)->number = number;
  us_numbers_add (&self->message_numbers, number, id);
}

void
us_action_list_conflicts (UsAction *self, UsIds *ids)
{
  for (guint i = 0; i < self->touches->len; i++)
    {
      const UsCellAccess *touch = &g_array_index (self->touches, UsCellAccess, i);

      us_history_list_conflicts (self->world->history, touch->cell, touch->mode, ids);
    }
}

static void
make_room (UsAction *self)
{
  g_auto (UsIds) conflicts = { 0 };

  if (self->on_track && us_process_has_future (self->process))
    us_world_drop_future (self->world, self->process);
  if (self->inspected != NULL)
    us_world_drop_future (self->world, self->inspected);
  if (self->counted != NULL)
    us_world_prepare_mailbox_count (self->world, self->counted);
  if (us_history_count_future (self->world->history) == 0 || us_action_is_outside (self))
    return;
  if (self->posts)
    us_world_prepare_mailbox_change (self->world, self->target);
  us_action_list_conflicts (self, &conflicts);
  us_world_drop (self->world, &conflicts);
}

/* The table of atoms is shared between threads, and too slow to ask at each event. */
static UsTerm
get_atom (UsWorld *world, const char *static_name)
{
  UsTerm atom = US_POINTER_TO_TERM (g_hash_table_lookup (world->actions.bif_names, static_name));

  if (G_UNLIKELY (atom == US_NONE))
    {
      atom = us_atom (static_name);
      g_hash_table_insert (world->actions.bif_names, (gpointer)static_name,
                           US_TERM_TO_POINTER (atom));
    }
  return atom;
}

static UsTerm
describe_call (const UsAction *self)
{
  UsTerm call = us_tuple_alloc (2 + self->bif->arity);
  UsTerm *items = us_tuple_items (call);

  items[0] = get_atom (self->world, self->bif->module);
  items[1] = get_atom (self->world, self->bif->name);
  for (guint i = 0; i < self->bif->arity; i++)
    items[2 + i] = us_term_ref (self->args[i]);
  return call;
}

static void
add_child (UsAction *self, UsEventId id)
{
  UsProcess *child = g_steal_pointer (&self->child);
  UsEvent *event = us_world_event (self->world, id);

  child->track.spawn = id;
  if (self->machine != NULL && child->node == self->process->node)
    child->uses = us_term_ref (us_machine_get_uses (self->machine));
  us_world_add_process (self->world, child);
  event->flags |= US_EVENT_SPAWNS;
  event->target = child->index;
}

static void
fill_event (UsAction *self, UsEventId id)
{
  UsEvent *event = us_world_event (self->world, id);

  event->value = us_term_steal (&self->value);
  if (self->child != NULL)
    add_child (self, id);
  else if (self->detail != US_NONE || (self->bif != NULL && !self->is_message))
    {
      event->flags |= US_EVENT_DETAILED;
      event->detail =
          self->detail != US_NONE ? us_term_steal (&self->detail) : describe_call (self);
    }
  else
    {
      event->number = self->number;
      event->target = self->target != NULL ? self->target->index : US_NO_TRACK;
      if (self->is_message && self->number == US_NO_INDEX)
        us_world_number_message (self->world, id, self->sender, self->target, self->choice);
      if (self->posts)
        us_world_post_event (self->world, id, self->target);
    }
}

static void
add_accesses (UsAction *self, UsEventId id)
{
  for (guint i = 0; i < self->touches->len; i++)
    {
      const UsCellAccess *touch = &g_array_index (self->touches, UsCellAccess, i);

      touch->cell->touch = 0;
      if (!us_action_is_outside (self))
        us_history_add_access (self->world->history, id, touch->cell, touch->mode, touch->value);
      else if (touch->mode == US_ACCESS_WRITE)
        us_term_unref (us_cell_exchange (touch->cell, touch->value));
    }
  self->touches->len = 0;
}

UsEventId
us_action_commit (UsAction *self)
{
  UsWorld *world = self->world;
  UsEventId id;

  g_assert (!self->waits && !self->wants_input && !self->lacks_memory && self->refusal == NULL);
  if (G_UNLIKELY (world->effects.add_traces != NULL))
    world->effects.add_traces (self);
  make_room (self);
  if (self->inspected != NULL)
    us_ids_append (&self->causes,
                   us_world_add_event (world, self->inspected, US_KIND_INSPECTED, US_EVENT_STEPLESS,
                                       us_world_get_stop (world, self->inspected)->site));
  id = us_world_add_event (world, self->on_track ? self->process : NULL, self->kind, self->flags,
                           self->site);
  fill_event (self, id);
  add_accesses (self, id);
  if (G_UNLIKELY (self->variant > 0))
    g_hash_table_insert (world->variants, GUINT_TO_POINTER (id), GUINT_TO_POINTER (self->variant));

  for (guint32 i = 0; i < self->causes.length; i++)
    us_history_add_edge (world->history, self->causes.items[i], id);
  if (self->inspected != NULL)
    us_history_add_edge (world->history, id, id - 1);
  for (guint i = 0; i < self->signals->len; i++)
    us_world_add_signal (world, id, g_array_index (self->signals, UsSignal, i));
  self->signals->len = 0;

  if (self->removed_tuple < world->shared.registrations->len)
    g_array_index (world->shared.registrations, UsRegistration, self->removed_tuple).removal = id;
  if (self->finish != NULL)
    self->finish (self, id);
  return id;
}

static void
list_output (UsAction *action, UsEventId id)
{
  UsWorld *world = action->world;

  if (us_action_is_outside (action))
    us_chardata_append (world->outside.prelude,
                        us_output_get_text (us_world_event (world, id)->detail));
  else
    us_ids_append (&world->effects.outputs, id);
}

void
us_action_print (UsAction *self, UsTerm output)
{
  self->kind = US_KIND_OUTPUT;
  self->detail = us_term_ref (output);
  self->finish = list_output;
}
