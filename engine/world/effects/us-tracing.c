/* The primitives that trace and suspend. */
#include "us-tracing.h"

#include "us-compare.h"
#include "us-linkage.h"
#include "us-list.h"
#include "us-machines.h"
#include "us-map.h"
#include "us-match-spec.h"
#include "us-observed.h"
#include "us-run-queue.h"
#include "us-shared.h"

#include <glib/gi18n-lib.h>

UsCell *
us_action_get_new_tracing (UsAction *self)
{
  return us_table_cell (us_shared_get_on_node (self, US_ATOM ("tracing")), US_ATOM ("new"));
}

static gboolean
is_setting (UsTerm term)
{
  return us_is_tuple_of (term, 3) && us_is_pid (us_tuple_get (term, 1))
         && us_is_map (us_tuple_get (term, 2));
}

static gboolean
is_mark (UsTerm name, UsTerm value)
{
  if (name != US_ATOM ("$tracing"))
    return name == US_ATOM ("$suspended") || name == US_ATOM ("$suspending");
  US_FOR_EACH (setting, value)
    if (!is_setting (setting))
      return FALSE;
  return TRUE;
}

/* @args: (Pid | new, Name, ...). @process: (out) (nullable)
 * Returns: NULL if it is no living process of this node. */
static UsCell *
find_mark (UsAction *action, const UsTerm *args, UsProcess **process)
{
  *process = us_action_find_alive (action, args[0]);
  if (args[0] == US_ATOM ("new") && args[1] == US_ATOM ("$tracing"))
    return us_action_get_new_tracing (action);
  if (*process == NULL || (*process)->node != action->process->node)
    return NULL;
  us_action_await (action, *process);
  return us_table_cell (&(*process)->flags, args[1]);
}

static UsTerm
get_mark (UsAction *action, const UsTerm *args)
{
  UsProcess *process;
  UsCell *cell = is_mark (args[1], US_NIL) ? find_mark (action, args, &process) : NULL;

  return cell != NULL ? us_term_ref (us_action_read (action, cell) ?: US_NIL) : US_ATOM ("gone");
}

static void
wake_inspected (UsAction *action, UsEventId id)
{
  us_scheduler_wake (action->world, action->inspected);
}

/* Puts the change in order with what it bears on: spawns, or the process's events and messages. */
static void
order_change (UsAction *action, UsProcess *process, UsTerm name)
{
  if (name == US_ATOM ("$tracing"))
    action->world->effects.add_traces = us_action_add_traces;
  if (process == NULL)
    {
      us_action_read (action, &action->process->node->population);
      return;
    }
  if (name == US_ATOM ("$tracing"))
    {
      action->counted = process;
      us_action_read (action, &process->mailbox.count);
    }
  if (process != action->process)
    {
      action->inspected = process;
      action->finish = wake_inspected;
    }
}

/* (Pid | new, Name, Expected, Value) */
static UsTerm
swap_mark (UsAction *action, const UsTerm *args)
{
  UsProcess *process;
  UsCell *cell = is_mark (args[1], args[3]) ? find_mark (action, args, &process) : NULL;

  if (us_action_is_outside (action))
    return us_action_refuse (
        action, _ ("Unsend does not support tracing or suspending before the run has begun."));
  if (cell == NULL || !us_equal (us_action_read (action, cell) ?: US_NIL, args[2]))
    return US_FALSE;
  order_change (action, process, args[1]);

  /* A spawn reads the cell of new processes only while it has a value. */
  us_action_write (action, cell,
                   args[3] != US_NIL || process == NULL ? us_term_ref (args[3]) : US_NONE);
  return US_TRUE;
}

/* (Setting, What) */
static UsTerm
send_trace (UsAction *action, const UsTerm *args)
{
  if (!is_setting (args[0]))
    return us_action_badarg (action);
  us_action_send_trace (action, action->process, args[0], us_term_ref (args[1]));
  return US_ATOM ("ok");
}

static UsTerm
follow_traces (UsAction *action, const UsTerm *args)
{
  us_action_follow_traces (action, us_term_ref (args[0]));
  return US_ATOM ("ok");
}

/* Calls */

/* (Module, IsLocal) */
static UsTerm
watch_calls (UsAction *action, const UsTerm *args)
{
  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  us_code_share (action->world->code, args[0]);
  if (args[1] == US_TRUE)
    us_code_share_local_calls (action->world->code, args[0]);
  return US_ATOM ("ok");
}

static UsTerm
classify (UsCall *call, const UsTerm *args)
{
  const UsBif *bif =
      us_is_atom (args[0]) && us_is_atom (args[1]) && us_is_small_in (args[2], 0, US_MAX_ARITY)
          ? us_code_find_bif (us_machine_get_code (call->machine), args[0], args[1],
                              us_small_value (args[2]))
          : NULL;

  if (bif == NULL)
    return US_ATOM ("erlang");
  return bif->effect != NULL ? US_ATOM ("event") : US_ATOM ("pure");
}

static gboolean
traces_calls (UsTerm settings)
{
  US_FOR_EACH (setting, settings)
    if (us_trace_setting_has (setting, US_ATOM ("call")))
      return TRUE;
  return FALSE;
}

/* Returns: (transfer none): as unsend_tracing_patterns.erl keeps them, or US_NONE. */
static UsTerm
read_patterns (UsAction *self, UsTerm module, UsTerm name, guint arity)
{
  g_auto (UsTerm) key = US_TUPLE (US_ATOM ("trace_patterns"), module);
  g_auto (UsTerm) function = US_TUPLE (name, us_small (arity));
  UsTerm all = us_action_read (self, us_table_cell (&self->process->node->code.settings, key));

  return us_is_map (all) ? us_map_get (all, function) : US_NONE;
}

UsTerm
us_action_trace_call (UsAction *self, const UsFunction *callee, gboolean is_local, UsTerm found)
{
  UsTerm settings = us_process_get_tracing (self->process);
  UsTerm patterns;

  if (callee == NULL || found == US_NONE || !traces_calls (settings)
      || self->machine != self->process->machine
      || us_machine_get_site (self->machine)->function->module->name == US_CALL_TRACER
      || (patterns = read_patterns (self, callee->module->name, callee->name, callee->arity))
             == US_NONE)
    return found;
  return US_TUPLE (US_LOOKUP_TRACED, found,
                   US_TUPLE (callee->module->name, callee->name, us_boolean (is_local),
                             us_term_ref (settings), us_term_ref (patterns)));
}

/* Returns: (transfer full): the list of actions that @pattern asks for, or US_NONE. */
static UsTerm
match_bif_call (UsAction *self, UsTerm pattern, UsTerm args)
{
  const UsFunction *caller = us_machine_get_site (self->machine)->function;
  UsTerm matcher = us_tuple_get (pattern, 3);
  g_autoptr (UsMatchSpec) spec =
      us_is_tuple_of (matcher, 3)
          ? us_match_spec_new (self->world->code, us_tuple_get (matcher, 0), self->process->pid)
          : NULL;
  g_auto (UsTerm) object = US_TUPLE (
      us_term_ref (args), US_TUPLE (caller->module->name, caller->name, us_small (caller->arity)));

  return spec != NULL ? us_match_spec_run (spec, object) : US_NONE;
}

static void
report_bif_call (UsAction *self, UsTerm setting, UsTerm args, UsTerm actions)
{
  UsTerm module = us_atom (self->bif->module);
  UsTerm name = us_atom (self->bif->name);
  g_auto (UsTerm) function = US_TUPLE (module, name, us_small (self->bif->arity));
  gboolean reports_failure = us_list_contains (actions, US_ATOM ("exception_trace"));
  UsTerm message = US_TRUE;

  US_FOR_EACH (action, actions)
    if (us_is_record (action, US_ATOM ("message"), 2))
      message = us_tuple_get (action, 1);
  if (message != US_FALSE)
    us_action_send_trace (
        self, self->process, setting,
        us_cons (US_ATOM ("call"),
                 us_cons (us_trace_setting_has (setting, US_ATOM ("arity"))
                              ? us_term_ref (function)
                              : US_TUPLE (module, name, us_term_ref (args)),
                          message != US_TRUE ? US_LIST (us_term_ref (message)) : US_NIL)));
  if (self->kind == US_KIND_FAILED && reports_failure)
    us_action_send_trace (self, self->process, setting,
                          US_LIST (US_ATOM ("exception_from"), us_term_ref (function),
                                   US_TUPLE (US_ATOM ("error"), us_term_ref (self->value))));
  else if (self->kind != US_KIND_FAILED
           && (reports_failure || us_list_contains (actions, US_ATOM ("return_trace"))))
    us_action_send_trace (
        self, self->process, setting,
        US_LIST (US_ATOM ("return_from"), us_term_ref (function), us_term_ref (self->value)));
}

void
us_action_trace_bif (UsAction *self)
{
  UsTerm settings = us_process_get_tracing (self->process);
  g_auto (UsTerm) args = US_NONE;
  UsTerm patterns;

  if (!traces_calls (settings) || self->value == US_NONE
      || g_str_has_prefix (self->bif->module, "unsend"))
    return;
  patterns = read_patterns (self, us_atom (self->bif->module), us_atom (self->bif->name),
                            self->bif->arity);
  args = us_list_from_array (self->bif->arity, self->args);
  US_FOR_EACH (setting, settings)
    US_FOR_EACH (pattern, patterns)
      if (us_is_tuple_of (pattern, 4)
          && us_equal (us_tuple_get (pattern, 0), us_tuple_get (setting, 0))
          && us_trace_setting_has (setting, US_ATOM ("call"))
          && !us_trace_setting_has (setting, US_ATOM ("silent")))
        {
          g_auto (UsTerm) actions = match_bif_call (self, pattern, args);

          if (actions != US_NONE)
            report_bif_call (self, setting, args, actions);
        }
}

static const UsBif bifs[] = {
  { "unsend_runtime", "mark", 2, NULL, US_EFFECT (INSPECT, get_mark) },
  { "unsend_runtime", "swap_mark", 4, NULL, US_EFFECT (FLAG, swap_mark) },
  { "unsend_runtime", "send_trace", 2, NULL, US_EFFECT (WRITE, send_trace) },
  { "unsend_runtime", "follow_traces", 1, NULL, US_EFFECT (WRITE, follow_traces) },
  { "unsend_runtime", "watch_calls", 2, NULL, US_EFFECT (WRITE, watch_calls) },
  { "unsend_runtime", "classify", 3, classify },
};

void
us_tracing_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
