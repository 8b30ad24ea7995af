/* The trace messages of events. */
#include "us-compare.h"
#include "us-list.h"
#include "us-map.h"
#include "us-observed.h"
#include "us-tracing.h"

#define NS_PER_US 1000
#define MILLION 1000000

gboolean
us_trace_setting_has (UsTerm setting, UsTerm flag)
{
  return us_map_get (us_tuple_get (setting, 2), flag) != US_NONE;
}

/* The table `traces` has `last`: the time of the last message, and each tracer's pid: true. */
static UsTable *
get_traces (UsAction *self)
{
  return us_world_get_table (self->world, US_ATOM ("traces"));
}

/* Returns: later than that of any message before. */
static gint64
take_time (UsAction *self)
{
  UsCell *cell = us_table_cell (get_traces (self), US_ATOM ("last"));
  UsTerm last = us_action_read (self, cell);
  gint64 time = us_clock_next_time (&self->world->clock);

  if (last != US_NONE)
    time = MAX (time, us_small_value (last) + NS_PER_US);
  us_action_write (self, cell, us_small (time));
  return time;
}

/* Returns: (transfer full): US_NONE if @setting asks for none. */
static UsTerm
make_stamp (UsTerm setting, gint64 time)
{
  gint64 us = (time + US_TIME_OFFSET) / NS_PER_US;

  if (us_trace_setting_has (setting, US_ATOM ("timestamp")))
    return US_TUPLE (us_small (us / MILLION / MILLION), us_small (us / MILLION % MILLION),
                     us_small (us % MILLION));
  if (us_trace_setting_has (setting, US_ATOM ("strict_monotonic_timestamp")))
    return US_TUPLE (us_small (time), us_small (time));
  return us_trace_setting_has (setting, US_ATOM ("monotonic_timestamp")) ? us_small (time)
                                                                         : US_NONE;
}

/* It goes ahead of the event's own signals, as the trace of an exit is ahead of its 'DOWN'. */
static void
send_in_order (UsAction *self, const UsProcess *to, UsTerm message)
{
  const UsProcess *console = self->world->console;
  UsSignal signal = { US_SIGNAL_MESSAGE, console->index,
                      to->index,         .origin = console->pid,
                      .value = message,  .urgent = self->on_track && self->kind != US_KIND_EXIT };
  guint position = 0;

  us_action_order_console_signals (self);
  while (position < self->signals->len
         && g_array_index (self->signals, UsSignal, position).from == console->index)
    position++;
  g_array_insert_val (self->signals, position, signal);
}

void
us_action_send_trace (UsAction *self, const UsProcess *traced, UsTerm setting, UsTerm what)
{
  g_auto (UsTerm) details = what;
  const UsProcess *tracer = us_action_find_alive (self, us_tuple_get (setting, 1));
  UsListBuilder items = { 0 };
  g_auto (UsTerm) list = US_NONE;
  UsTerm stamp;

  if (tracer == NULL || tracer == traced)
    return;
  stamp = make_stamp (setting, take_time (self));
  us_action_write (self, us_table_cell (get_traces (self), tracer->pid), US_TRUE);
  us_list_builder_add (&items, stamp != US_NONE ? US_ATOM ("trace_ts") : US_ATOM ("trace"));
  us_list_builder_add (&items, traced->pid);
  US_FOR_EACH (item, details)
    us_list_builder_add (&items, us_term_ref (item));
  if (us_trace_setting_has (setting, US_ATOM ("scheduler_id")))
    us_list_builder_add (&items, us_small (1));
  list = us_list_builder_end (&items, stamp != US_NONE ? US_LIST (stamp) : US_NIL);
  send_in_order (self, tracer, us_list_to_tuple (list));
}

void
us_action_follow_traces (UsAction *self, UsTerm message)
{
  UsTable *traces = get_traces (self);

  us_action_read_table (self, traces);
  US_TABLE_FOREACH (cell, traces)
    if (us_is_pid (cell->key))
      us_action_await_channel (self, self->world->console->index,
                               us_world_find_pid (self->world, cell->key));
  send_in_order (self, self->process, message);
}

/* Events */

static UsCell *
get_tracing_cell (UsProcess *process)
{
  return us_table_cell (&process->flags, US_ATOM ("$tracing"));
}

/* Returns: (transfer none): a list */
static UsTerm
read_settings (UsAction *self, UsProcess *process)
{
  gboolean has_any =
      process != NULL && (process == self->child || us_process_get_tracing (process));

  return has_any ? us_action_read (self, get_tracing_cell (process)) ?: US_NIL : US_NIL;
}

/* @process: (nullable). @what: (transfer full) */
static void
report (UsAction *self, UsProcess *process, UsTerm flag, UsTerm what)
{
  US_FOR_EACH (setting, read_settings (self, process))
    if (us_trace_setting_has (setting, flag))
      us_action_send_trace (self, process, setting, us_term_ref (what));
  us_term_unref (what);
}

/* @detail: (transfer none) */
static void
report_change (UsAction *self, UsProcess *process, UsTerm tag, UsTerm detail)
{
  report (self, process, US_ATOM ("procs"), US_LIST (tag, us_term_ref (detail)));
}

static UsTerm
without_flag (UsTerm setting, UsTerm flag)
{
  return US_TUPLE (us_term_ref (us_tuple_get (setting, 0)), us_tuple_get (setting, 1),
                   us_map_remove (us_tuple_get (setting, 2), flag));
}

static gboolean
has_session (UsTerm settings, UsTerm setting)
{
  US_FOR_EACH (other, settings)
    if (us_equal (us_tuple_get (other, 0), us_tuple_get (setting, 0)))
      return TRUE;
  return FALSE;
}

/* Reading the mailbox's count keeps the child's messages off the fast path. */
static void
pass_on_settings (UsAction *self)
{
  UsTerm once = US_ATOM ("set_on_first_spawn");
  UsCell *usual = us_action_get_new_tracing (self);
  UsListBuilder kept = { 0 };
  UsTerm inherited = US_NIL;
  gboolean is_used_up = FALSE;
  g_auto (UsTerm) parents = US_NONE;

  US_FOR_EACH (setting, read_settings (self, self->process))
    {
      is_used_up |= us_trace_setting_has (setting, once);
      if (us_trace_setting_has (setting, once)
          || us_trace_setting_has (setting, US_ATOM ("set_on_spawn")))
        inherited = us_cons (without_flag (setting, once), inherited);
      us_list_builder_add (&kept, without_flag (setting, once));
    }
  parents = us_list_builder_end (&kept, US_NIL);
  if (is_used_up)
    us_action_write (self, get_tracing_cell (self->process), us_term_ref (parents));
  if (usual->value != US_NONE)
    US_FOR_EACH (setting, us_action_read (self, usual))
      if (!has_session (inherited, setting))
        inherited = us_cons (us_term_ref (setting), inherited);
  if (inherited == US_NIL)
    return;
  us_action_write (self, get_tracing_cell (self->child), inherited);
  us_action_read (self, &self->child->mailbox.count);
}

static void
report_spawn (UsAction *self)
{
  UsProcess *parent = self->process;
  UsProcess *child = self->child;
  gboolean is_traced;
  g_auto (UsTerm) call = us_is_tuple (child->start)
                             ? us_term_ref (child->start)
                             : US_TUPLE (US_ATOM ("erlang"), US_ATOM ("apply"),
                                         US_LIST (us_term_ref (child->start), US_NIL));

  /* OTP's own processes start when they are first needed, which is not the program's doing. Nor is
   * the process of a fault, which has no parent. */
  if (parent == NULL || (us_process_is_system (child) && !us_process_is_system (parent)))
    return;
  is_traced = us_process_get_tracing (parent) || us_action_get_new_tracing (self)->value;
  if (!is_traced)
    return;
  if (child->node == parent->node)
    pass_on_settings (self);
  report (self, parent, US_ATOM ("procs"),
          US_LIST (US_ATOM ("spawn"), child->pid, us_term_ref (call)));
  report (self, child, US_ATOM ("procs"),
          US_LIST (US_ATOM ("spawned"), parent->pid, us_term_ref (call)));
  if (us_action_read (self, us_table_cell (&child->links, parent->pid)) == US_NONE)
    return;
  report_change (self, parent, US_ATOM ("link"), child->pid);
  report_change (self, child, US_ATOM ("getting_linked"), parent->pid);
}

static UsProcess *
find_process (UsAction *self, UsTerm pid)
{
  return us_is_pid (pid) ? us_world_find_pid (self->world, pid) : NULL;
}

static void
report_send (UsAction *self)
{
  UsTerm to = self->args[0];
  gboolean is_lost = us_is_pid (to) && us_action_find_alive (self, to) == NULL;

  report (self, self->process, US_ATOM ("send"),
          US_LIST (is_lost ? US_ATOM ("send_to_non_existing_process") : US_ATOM ("send"),
                   us_term_ref (self->args[1]), us_term_ref (to)));
}

static void
report_link (UsAction *self, UsTerm tag, UsTerm passive_tag)
{
  report_change (self, self->process, tag, self->args[0]);
  report_change (self, find_process (self, self->args[0]), passive_tag, self->process->pid);
}

static void
report_call (UsAction *self)
{
  const UsTerm *args = self->args;

  if (self->kind == US_KIND_SEND && self->bif->arity >= 2 && us_process_get_tracing (self->process))
    report_send (self);
  else if (self->kind == US_KIND_LINK)
    report_link (self, US_ATOM ("link"), US_ATOM ("getting_linked"));
  else if (self->kind == US_KIND_UNLINK)
    report_link (self, US_ATOM ("unlink"), US_ATOM ("getting_unlinked"));
  else if (self->kind == US_KIND_REGISTER && self->bif->arity == 2)
    report_change (self, find_process (self, args[1]), US_ATOM ("register"), args[0]);
  else if (self->kind == US_KIND_UNREGISTER && self->removed_tuple != US_NO_INDEX)
    report_change (self,
                   find_process (self, g_array_index (self->world->shared.registrations,
                                                      UsRegistration, self->removed_tuple)
                                           .pid),
                   US_ATOM ("unregister"), args[0]);
}

static gboolean
is_trace_message (UsTerm message)
{
  UsTerm tag =
      us_is_tuple (message) && us_tuple_size (message) > 0 ? us_tuple_get (message, 0) : US_NONE;

  return tag == US_ATOM ("trace") || tag == US_ATOM ("trace_ts");
}

void
us_action_add_traces (UsAction *self)
{
  gboolean is_trace = self->kind == US_KIND_DELIVER && self->sender == self->world->console
                      && is_trace_message (self->value);

  if (us_action_is_outside (self) || is_trace)
    return;
  if (self->bif != NULL)
    us_action_trace_bif (self);
  if (self->child != NULL)
    report_spawn (self);
  else if (self->kind == US_KIND_EXIT)
    {
      report_change (self, self->process, US_ATOM ("exit"), self->value);
      if (self->process->name.value != US_NONE)
        report_change (self, self->process, US_ATOM ("unregister"), self->process->name.value);
    }
  else if (self->bif != NULL && g_str_equal (self->bif->module, "erlang"))
    report_call (self);

  /* The BEAM traces a message as it arrives, whether or not it is ever taken. */
  if (self->posts && us_process_get_tracing (self->target)
      && us_action_find_alive (self, self->target->pid) != NULL)
    report (self, self->target, US_ATOM ("receive"),
            US_LIST (US_ATOM ("receive"), us_term_ref (self->value)));
}
