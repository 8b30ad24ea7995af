/* Raising and catching exceptions, and their stack traces. */

#include "us-list.h"
#include "us-machine-private.h"
#include "us-map.h"
#include "us-meter.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

static UsTerm
make_trace_entry (const UsSite *site)
{
  const UsFunction *function = site->function;
  g_autofree char *file = g_filename_display_basename (site->file);

  while (function->inlined_into != NULL)
    function = function->inlined_into;

  /* On the BEAM a fun takes what it captured as more arguments. */
  return US_TUPLE (function->module->name, function->name,
                   us_small (function->arity + function->n_captured),
                   US_LIST (US_TUPLE (US_ATOM ("file"), us_term_ref (function->module->trace_file)
                                                            ?: us_string_new (file, -1)),
                            US_TUPLE (US_ATOM ("line"), us_small (site->line))));
}

static UsTerm
get_trace_entry (UsCode *code, const UsSite *site)
{
  if (site->trace_entry == US_NONE)
    ((UsSite *)site)->trace_entry = us_code_keep (code, make_trace_entry (site));
  return us_term_ref (site->trace_entry);
}

/* Returns: at most @count entries, from the top frame or from its caller. As on the BEAM, a run of
 * frames that wait at the same call gives one entry. */
static UsTerm
trace_frames (const UsMachine *self, gboolean with_top, guint count)
{
  UsCode *code = self->state.code;
  const UsSite *top = self->state.next->site;
  UsCaller frame = { .slots = self->stack.slots };
  const UsInstruction *previous = NULL;
  UsListBuilder entries = { 0 };

  if (with_top && top->function != us_code_get_starter (code))
    {
      us_list_builder_add (&entries, get_trace_entry (code, top));
      count--;
    }
  for (; count > 0 && us_stack_walk (&self->stack, &frame); previous = frame.call)
    {
      const UsFunction *callee = previous != NULL ? previous->site->function : top->function;

      if (frame.call != previous && callee->inlined_into != frame.call->site->function)
        {
          us_list_builder_add (&entries, get_trace_entry (code, frame.call->site));
          count--;
        }
    }
  return us_list_builder_end (&entries, US_NIL);
}

UsTerm
us_machine_get_stack_trace (const UsMachine *self)
{
  return trace_frames (self, TRUE, US_TRACE_DEPTH);
}

UsTerm
us_machine_trace_with_args (const UsMachine *self, UsTerm args, UsTerm more)
{
  g_auto (UsTerm) top = get_trace_entry (self->state.code, self->state.next->site);
  const UsTerm *items = us_tuple_items (top);

  return us_cons (US_TUPLE (items[0], items[1], us_term_ref (us_is_list (args) ? args : items[2]),
                            us_list_append (items[3], more)),
                  trace_frames (self, FALSE, US_TRACE_DEPTH - 1));
}

/* Returns: how many frames are above the first that catches exceptions, or -1. */
static gssize
find_handler (const UsMachine *self)
{
  UsCaller frame = { self->state.next, self->stack.slots };
  gssize level = 0;

  for (; frame.call->site->handler == NULL; level++)
    if (!us_stack_walk (&self->stack, &frame))
      return -1;
  return level;
}

/* Returns: the handler, at which the machine now is. */
static const UsHandler *
unwind (UsMachine *self, gsize n_frames)
{
  const UsSite *site = self->state.next->site;
  const UsOwned *owned = site->owned;

  for (gsize i = 0; i < n_frames; i++)
    {
      us_slots_release (self->stack.slots, owned, NULL);
      site = us_stack_pop (&self->stack)->site;
      owned = site->kept;
    }
  us_slots_release (self->stack.slots, owned, site->handler->owned);
  self->state.next = site->handler->target;
  return site->handler;
}

/* Whether one of the frames up to the handler at @level, or of all if that is -1, is the user's. */
static gboolean
meets_users_code (const UsMachine *self, gssize level)
{
  UsCaller frame = { .slots = self->stack.slots };
  const UsSite *site = self->state.next->site;

  for (; site->function->module->library; site = frame.call->site)
    if (level-- == 0 || !us_stack_walk (&self->stack, &frame))
      return FALSE;
  return TRUE;
}

UsOutcome
us_machine_throw (UsMachine *self, UsTerm class, UsTerm reason, UsTerm stack)
{
  gssize level = find_handler (self);

  /* Making its stack trace may have walked every frame. */
  self->state.bif_work += self->stack.depth / 16;
  if (self->state.next->op != US_OP_RETHROW && meets_users_code (self, level))
    {
      us_term_replace (&self->state.raised, us_term_ref (reason));
      self->state.raised_at = US_JUST_RAISED;
    }
  if (level < 0)
    {
      self->state.crash = US_TUPLE (class, reason, stack);
      return US_OUTCOME_CRASH;
    }

  const UsHandler *handler = unwind (self, level);
  UsTerm *slots = self->stack.slots + handler->slot;

  slots[0] = class;
  slots[1] = reason;
  slots[2] = stack;
  if (self->tracer != NULL)
    self->tracer->catch (self->tracer, self->stack.depth, handler->slot);
  return US_OUTCOME_GO_ON;
}

UsOutcome
us_machine_fail (UsMachine *self, UsTerm reason)
{
  return us_machine_fail_call (self, &(UsCall){ self, .reason = reason }, NULL, NULL);
}

/* The module of OTP's that explains the errors of @module's BIFs. */
static UsTerm
get_explainer (UsTerm module)
{
  if (module == US_ATOM ("erlang") || module == US_ATOM ("erts_internal")
      || module == US_ATOM ("atomics") || module == US_ATOM ("persistent_term"))
    return US_ATOM ("erl_erts_errors");
  return module == US_ATOM ("os") ? US_ATOM ("erl_kernel_errors") : US_ATOM ("erl_stdlib_errors");
}

static UsTerm
make_bif_entry (UsTerm module, UsTerm name, guint arity, const UsTerm *args, UsTerm cause)
{
  UsTerm entries[] = { US_ATOM ("module"), get_explainer (module), US_ATOM ("cause"), cause };
  UsTerm info = us_map_new (cause != US_NONE ? 2 : 1, entries);

  return US_TUPLE (module, name, us_list_from_array (arity, args),
                   US_LIST (US_TUPLE (US_ATOM ("error_info"), info)));
}

static UsTerm
trace_bif (const UsMachine *self, const UsBif *bif, const UsTerm *args, UsTerm cause)
{
  const UsFunction *caller = self->state.next->site->function;

  if (!g_str_equal (bif->module, "unsend"))
    return us_cons (
        make_bif_entry (us_atom (bif->module), us_atom (bif->name), bif->arity, args, cause),
        trace_frames (self, TRUE, US_TRACE_DEPTH - 1));

  /* A primitive fails in the name of the BIF that is built on it, whose arguments come first. */
  if (caller->module->name != US_ATOM ("erlang") || caller->arity > bif->arity)
    return us_machine_get_stack_trace (self);
  return us_cons (make_bif_entry (US_ATOM ("erlang"), caller->name, caller->arity, args, cause),
                  trace_frames (self, FALSE, US_TRACE_DEPTH - 1));
}

UsOutcome
us_machine_fail_call (UsMachine *self, UsCall *call, const UsBif *bif, const UsTerm *args)
{
  const UsHandler *handler = self->state.next->site->handler;

  if (us_meter.refused)
    {
      us_term_unref (call->reason);
      return us_machine_stop (self, US_MACHINE_MEMORY);
    }
  if (call->unsupported != NULL)
    {
      g_autofree char *message =
          g_strdup_printf (_ ("Unsend does not support %s."), call->unsupported);

      self->stop.message = g_intern_string (message);
      return us_machine_stop (self, US_MACHINE_UNSUPPORTED);
    }

  if (handler != NULL && handler->is_guard)
    {
      us_term_unref (call->reason);
      unwind (self, 0);
      return US_OUTCOME_GO_ON;
    }

  /* The BEAM divides floats in place, so its traces have no entry for that operator. */
  if (bif != NULL && self->state.next->op == US_OP_BIF && g_str_equal (bif->name, "/"))
    bif = NULL;
  if (call->stack == US_NONE)
    call->stack =
        bif != NULL ? trace_bif (self, bif, args, call->cause) : us_machine_get_stack_trace (self);
  return us_machine_throw (self, call->class != US_NONE ? call->class : US_ATOM ("error"),
                           call->reason, call->stack);
}

UsOutcome
us_machine_fail_undefined (UsMachine *self, const UsEntry *entry, const UsTerm *args)
{
  UsTerm top =
      US_TUPLE (entry->module, entry->name, us_list_from_array (entry->arity, args), US_NIL);
  UsTerm callers = trace_frames (self, !self->state.next->is_tail, US_TRACE_DEPTH - 1);

  return us_machine_throw (self, US_ATOM ("error"), US_ATOM ("undef"), us_cons (top, callers));
}
