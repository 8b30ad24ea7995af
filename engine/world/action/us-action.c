/* Working out an action. Nothing here changes the run. */
#include "us-checkpoints.h"
#include "us-commit.h"
#include "us-error.h"
#include "us-legacy.h"
#include "us-machines.h"
#include "us-meter.h"
#include "us-signals.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define touch_at(self, i) (&g_array_index ((self)->touches, UsCellAccess, i))

static void
release_contents (UsAction *self)
{
  for (guint i = 0; i < self->touches->len; i++)
    us_term_unref (touch_at (self, i)->value);
  for (guint i = 0; i < self->signals->len; i++)
    {
      us_term_unref (g_array_index (self->signals, UsSignal, i).ref);
      us_term_unref (g_array_index (self->signals, UsSignal, i).value);
    }
  self->touches->len = self->signals->len = self->causes.length = 0;
  us_term_clear (&self->value);
  us_term_clear (&self->detail);
  g_clear_pointer (&self->child, us_process_free);
  g_clear_pointer (&self->refusal, g_free);
}

void
us_action_free (UsAction *self)
{
  release_contents (self);
  g_array_unref (self->touches);
  g_array_unref (self->signals);
  us_ids_clear (&self->causes);
  g_free (self);
}

UsAction *
us_world_begin_action (UsWorld *self, UsProcess *process, UsEventKind kind, const UsChoice *choice)
{
  static const UsChoice no_choice;
  UsAction *action;

  while (self->actions.by_depth->len <= self->outside.depth)
    {
      action = g_new0 (UsAction, 1);
      action->touches = g_array_new (FALSE, FALSE, sizeof (UsCellAccess));
      action->signals = g_array_new (FALSE, FALSE, sizeof (UsSignal));
      g_ptr_array_add (self->actions.by_depth, action);
    }
  action = g_ptr_array_index (self->actions.by_depth, self->outside.depth);
  release_contents (action);
  memset (action, 0, G_STRUCT_OFFSET (UsAction, touches));
  action->world = self;
  action->process = process;
  action->sender = process;
  action->choice = choice != NULL ? choice : &no_choice;
  action->kind = kind;
  action->on_track = process != NULL;
  action->number = US_NO_INDEX;
  action->removed_tuple = US_NO_INDEX;
  return action;
}

static void
take_chosen_result (UsAction *self)
{
  us_term_replace (&self->value, us_term_ref (self->choice->result));
  if (self->kind == US_KIND_FAILED && ((const UsEffect *)self->bif->effect)->reads_cells)
    self->kind = US_KIND_INPUT;
  self->flags &= ~US_EVENT_RAISED;
  self->flags |= self->choice->raises ? US_EVENT_RAISED : 0;
}

UsAction *
us_world_work_out_call (UsWorld *self, UsProcess *process, const UsStop *stop,
                        const UsChoice *choice)
{
  UsAction *action = us_world_begin_action (self, process, US_KIND_INPUT, choice);
  gboolean is_chosen = action->choice->result != US_NONE;
  const UsEffect *effect = stop->bif->effect;

  action->bif = stop->bif;
  action->args = stop->args;
  action->machine = us_stop_get_machine (stop);
  action->site = stop->site;
  if (!is_chosen || choice->substitutes || choice->variant > 0
      || (effect->reads_cells && !us_legacy_applies (self->code, US_LEGACY_LOADING_BEFORE_RUN)))
    {
      UsTerm result;

      action->kind = effect->kind;
      result = effect->func (action, stop->args);
      if (result != US_NONE)
        action->value = result;
    }
  if (is_chosen && !action->is_message)
    take_chosen_result (action);
  if (action->choice->printed != US_NONE)
    us_action_print (action, choice->printed);
  return action;
}

UsWorld *
us_action_get_world (UsAction *self)
{
  return self->world;
}

UsProcess *
us_action_get_process (UsAction *self)
{
  return self->process;
}

gboolean
us_action_is_outside (UsAction *self)
{
  return self->world->outside.depth > 0;
}

const UsBif *
us_action_get_bif (UsAction *self)
{
  return self->bif;
}

void
us_action_set_kind (UsAction *self, UsEventKind kind)
{
  self->kind = kind;
}

/* The mark on a cell may be that of an action that is waiting for a call outside the run. */
static UsCellAccess *
find_touch (UsAction *self, const UsCell *cell)
{
  if (cell->touch == 0 || cell->touch > self->touches->len)
    return NULL;
  return touch_at (self, cell->touch - 1)->cell == cell ? touch_at (self, cell->touch - 1) : NULL;
}

/* So that adding one needs no call. */
static void
reserve_touches (UsAction *self)
{
  guint length = self->touches->len;

  self->touch_capacity = MAX (16, 2 * length);
  g_array_set_size (self->touches, self->touch_capacity)->len = length;
}

void
us_action_touch (UsAction *self, UsCell *cell, UsAccessMode mode, UsTerm value)
{
  UsCellAccess *touch = find_touch (self, cell);

  if (touch == NULL)
    {
      if (G_UNLIKELY (self->touches->len == self->touch_capacity))
        reserve_touches (self);
      *touch_at (self, self->touches->len++) = (UsCellAccess){ cell, mode, value };
      cell->touch = self->touches->len;
    }
  else if (mode == US_ACCESS_WRITE)
    {
      touch->mode = US_ACCESS_WRITE;
      us_term_replace (&touch->value, value);
    }
  else if (mode != touch->mode)
    {
      /* Reading a whole and writing a part of it conflicts with everything, as a write does. */
      touch->mode = US_ACCESS_WRITE;
    }
}

UsTerm
us_action_read (UsAction *self, UsCell *cell)
{
  const UsCellAccess *touch = find_touch (self, cell);

  if (touch != NULL && touch->mode == US_ACCESS_WRITE)
    return touch->value;
  us_action_touch (self, cell, US_ACCESS_READ, US_NONE);
  if (G_UNLIKELY (self->world->outside.owner.is_setup))
    return us_history_get_first_value (self->world->history, cell);
  return cell->value;
}

static void
touch_whole (UsAction *self, UsTable *table, UsAccessMode mode)
{
  table->whole.table = table;
  us_action_touch (self, &table->whole, mode, US_NONE);
}

void
us_action_write (UsAction *self, UsCell *cell, UsTerm value)
{
  us_action_touch (self, cell, US_ACCESS_WRITE, value);
  if (cell->table != NULL)
    touch_whole (self, cell->table, US_ACCESS_WRITE_PART);
}

void
us_action_read_table (UsAction *self, UsTable *table)
{
  touch_whole (self, table, US_ACCESS_READ);
}

UsProcess *
us_action_find_alive (UsAction *self, UsTerm pid)
{
  UsProcess *process = us_is_pid (pid) ? us_world_find_pid (self->world, pid) : NULL;

  return process != NULL && us_action_read (self, &process->exit) == US_NONE ? process : NULL;
}

UsTerm
us_action_make_ref (UsAction *self)
{
  guint64 serial = US_FIRST_REF + (guint64)self->process->track.n_done * US_MAX_REFS_PER_ACTION;

  g_assert (self->n_refs < US_MAX_REFS_PER_ACTION);
  if (us_action_is_outside (self))
    {
      if (us_legacy_applies (self->world->code, US_LEGACY_LOADING_BEFORE_RUN))
        return us_reference_new (self->process->pid,
                                 US_FIRST_OUTSIDE_REF + self->world->outside.n_refs++);
      serial = US_FIRST_OUTSIDE_REF + self->process->track.step * US_MAX_REFS_PER_ACTION;
    }
  return us_reference_new (self->process->pid, serial + self->n_refs++);
}

gboolean
us_reference_is_next (UsTerm reference, const UsProcess *process)
{
  return us_reference (reference)->creator == process->pid
         && us_reference (reference)->serial >= US_FIRST_REF
         && us_reference_get_position (reference) == process->track.n_done;
}

void
us_action_signal (UsAction *self, const UsProcess *from, const UsProcess *to, UsSignal signal)
{
  signal.from = from->index;
  signal.to = to->index;
  signal.origin = signal.origin != US_NONE ? signal.origin : from->pid;
  signal.urgent |= to == self->process && from->node == to->node && self->kind != US_KIND_EXIT;
  g_array_append_val (self->signals, signal);
}

void
us_action_send_message (UsAction *self, UsProcess *to, UsTerm message)
{
  us_action_signal (self, self->process, to, (UsSignal){ US_SIGNAL_MESSAGE, .value = message });
}

void
us_action_order_console_signals (UsAction *self)
{
  us_action_write (self, us_table_cell (&self->world->console->flags, US_ATOM ("signals")),
                   US_TRUE);
}

gboolean
us_action_await (UsAction *self, UsProcess *target)
{
  return us_action_await_channel (self, self->process->index, target);
}

gboolean
us_action_await_channel (UsAction *self, guint32 sender, UsProcess *target)
{
  guint32 last = us_world_find_signal_before (self->world, target, sender, US_NO_EVENT);

  /* Those that it has yet to send come last. */
  while (last != US_NO_SIGNAL
         && !us_world_is_done (self->world, us_world_signal (self->world, last)->sent))
    last = us_world_signal (self->world, last)->previous;
  return us_action_await_signal (self, last);
}

gboolean
us_action_await_signal (UsAction *self, guint32 signal)
{
  if (signal == US_NO_SIGNAL || self->waits)
    return self->waits;
  self->waits = us_world_is_pending (self->world, signal);
  self->awaited = signal;
  if (self->waits)
    self->target = us_world_track (self->world, us_world_signal (self->world, signal)->to);
  else
    us_ids_append (&self->causes, us_world_signal (self->world, signal)->delivered);
  return self->waits;
}

guint32
us_action_choose_variant (UsAction *self, guint32 last)
{
  return self->variant =
             self->choice != NULL && self->choice->variant <= last ? self->choice->variant : 0;
}

void
us_action_post (UsAction *self, UsProcess *target)
{
  self->is_message = TRUE;
  self->posts = target != NULL;
  self->target = target;
}

static void
turn_writes_into_reads (UsAction *self)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->touches->len; i++)
    {
      UsCellAccess touch = *touch_at (self, i);

      us_term_unref (touch.value);
      touch.cell->touch = 0;
      if (touch.mode == US_ACCESS_WRITE_PART)
        continue;
      *touch_at (self, n_kept++) = (UsCellAccess){ touch.cell, US_ACCESS_READ };
      touch.cell->touch = n_kept;
    }
  self->touches->len = n_kept;
}

UsTerm
us_action_raise (UsAction *self, UsTerm reason)
{
  turn_writes_into_reads (self);
  self->kind = US_KIND_FAILED;
  self->flags |= US_EVENT_RAISED;
  us_term_replace (&self->value, reason);
  return US_NONE;
}

UsTerm
us_action_badarg (UsAction *self)
{
  return us_action_raise (self, US_ATOM ("badarg"));
}

gboolean
us_action_allows (UsAction *self, gsize n_bytes)
{
  while (n_bytes >= US_LARGE_REQUEST && us_term_live_bytes () + n_bytes > self->world->budget
         && !self->lacks_memory)
    self->lacks_memory = !us_world_thin_checkpoints (self->world);
  return !self->lacks_memory;
}

UsTerm
us_action_refuse (UsAction *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_free (self->refusal);
  self->refusal = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return US_NONE;
}

void
us_action_abandon (UsAction *self)
{
  for (guint i = 0; i < self->touches->len; i++)
    touch_at (self, i)->cell->touch = 0;
}

gboolean
us_action_check (UsAction *self, GError **error)
{
  if (self->refusal != NULL)
    us_world_set_unsupported (self->world, self->process, self->site, self->refusal, error);
  else if (self->lacks_memory)
    us_set_over_budget (error);
  else if (self->wants_input)
    g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED,
                         _ ("The program is waiting for a line of input."));
  else
    return TRUE;
  us_action_abandon (self);
  return FALSE;
}

gboolean
us_action_set_up (UsAction *self, UsTerm module)
{
  g_autoptr (GError) error = NULL;
  gboolean was_busy = self->process != NULL && self->process->busy;

  if (self->set_up == module)
    return self->refusal == NULL;
  g_assert (self->touches->len == 0);
  self->set_up = module;
  if (self->process != NULL)
    self->process->busy = TRUE;
  if (!us_world_compile (self->world, module, &error)
      || !self->world->setups.run (self->world, &error))
    us_action_refuse (self, "%s", error->message);
  if (self->process != NULL)
    self->process->busy = was_busy;
  return error == NULL;
}
