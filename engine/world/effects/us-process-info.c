/* Asking about processes. An item that comes from a cell is a read; one that comes from the machine
 * of another process makes the call an event of both. */
#include "us-process-info.h"
#include "us-bits.h"
#include "us-compare.h"
#include "us-effects.h"
#include "us-list.h"
#include "us-machines.h"
#include "us-mailbox.h"
#include "us-map.h"
#include "us-monitors.h"
#include "us-nodes.h"
#include "us-observed.h"
#include "us-print.h"
#include "us-waiting.h"

UsMachine *
us_action_inspect (UsAction *action, UsProcess *process)
{
  if (process != action->process)
    action->inspected = process;
  return us_world_get_machine (action->world, process);
}

static UsTerm
get_registered_name (UsAction *action, UsProcess *process)
{
  UsTerm name = us_action_read (action, &process->name);

  return name != US_NONE ? name : US_NIL;
}

static UsTerm
get_trap_exit (UsAction *action, UsProcess *process)
{
  return us_boolean (us_action_read (action, &process->trap_exit) != US_NONE);
}

static UsTerm
get_group_leader (UsAction *action, UsProcess *process)
{
  return us_action_read (action, &process->group_leader);
}

static UsTerm
get_links (UsAction *action, UsProcess *process)
{
  UsListBuilder pids = { 0 };

  us_action_read_table (action, &process->links);
  US_TABLE_FOREACH (cell, &process->links)
    us_list_builder_add (&pids, cell->key);
  return us_list_builder_end (&pids, US_NIL);
}

static UsTerm
get_monitors (UsAction *action, UsProcess *process)
{
  UsListBuilder items = { 0 };

  us_action_read_table (action, &process->watching);
  US_TABLE_FOREACH (cell, &process->watching)
    {
      const UsTerm *watch = us_tuple_items (cell->value);

      if (watch[US_WATCH_TARGET] != US_ATOM ("none") && watch[US_WATCH_TARGET] != process->pid)
        us_list_builder_add (&items,
                             US_TUPLE (watch[US_WATCH_TYPE], us_term_ref (watch[US_WATCH_ITEM])));
    }
  return us_list_builder_end (&items, US_NIL);
}

static UsTerm
get_monitored_by (UsAction *action, UsProcess *process)
{
  UsListBuilder pids = { 0 };

  us_action_read_table (action, &process->watchers);
  US_TABLE_FOREACH (cell, &process->watchers)
    if (cell->value != process->pid && us_action_find_alive (action, cell->value) != NULL)
      us_list_builder_add (&pids, cell->value);
  return us_list_builder_end (&pids, US_NIL);
}

const UsEventId *
us_action_read_mailbox (UsAction *action, UsProcess *process, guint32 *length)
{
  action->counted = process;
  us_action_read (action, &process->mailbox.count);
  return us_world_list_mailbox (action->world, process, length);
}

static UsTerm
get_messages (UsAction *action, UsProcess *process)
{
  UsListBuilder messages = { 0 };
  guint32 length;
  const UsEventId *postings = us_action_read_mailbox (action, process, &length);

  for (guint32 i = 0; i < length; i++)
    us_list_builder_add (&messages,
                         us_term_ref (us_world_event (action->world, postings[i])->value));
  return us_list_builder_end (&messages, US_NIL);
}

static UsTerm
get_message_queue_len (UsAction *action, UsProcess *process)
{
  guint32 length;

  us_action_read_mailbox (action, process, &length);
  return us_small (length);
}

static UsTerm
get_initial_call (UsAction *action, UsProcess *process)
{
  UsTerm start = process->start;

  if (!us_is_tuple (start))
    return US_TUPLE (US_ATOM ("erlang"), US_ATOM ("apply"), us_small (2));
  return US_TUPLE (us_tuple_get (start, 0), us_tuple_get (start, 1),
                   us_small (us_list_length (us_tuple_get (start, 2))));
}

static UsTerm
get_parent (UsAction *action, UsProcess *process)
{
  UsWorld *world = action->world;

  if (process->track.spawn == US_NO_EVENT
      || us_world_event (world, process->track.spawn)->track == US_NO_TRACK)
    return US_ATOM ("undefined");
  return us_world_track (world, us_world_event (world, process->track.spawn)->track)->pid;
}

static UsTerm
get_dictionary (UsAction *action, UsProcess *process)
{
  return us_machine_get_dictionary (us_action_inspect (action, process));
}

static UsTerm
get_dictionary_value (UsAction *action, UsProcess *process, UsTerm key)
{
  g_auto (UsTerm) dictionary = get_dictionary (action, process);

  US_FOR_EACH (entry, dictionary)
    if (us_equal (us_tuple_get (entry, 0), key))
      return us_term_ref (us_tuple_get (entry, 1));
  return US_ATOM ("undefined");
}

static UsTerm
get_label (UsAction *action, UsProcess *process)
{
  return get_dictionary_value (action, process, US_ATOM ("$process_label"));
}

static gboolean
is_hibernating (UsAction *action, UsProcess *process)
{
  const UsStop *stop = us_world_get_stop (action->world, process);

  return stop->status == US_MACHINE_EFFECT && us_stop_is_hibernation (stop)
         && stop->bif->arity == 3;
}

static UsTerm
get_current_stacktrace (UsAction *action, UsProcess *process)
{
  UsMachine *machine = us_action_inspect (action, process);

  return is_hibernating (action, process) ? US_NIL : us_machine_get_stack_trace (machine);
}

static UsTerm
get_current_location (UsAction *action, UsProcess *process)
{
  g_auto (UsTerm) trace = get_current_stacktrace (action, process);
  g_auto (UsTerm) call = US_NONE;

  if (us_is_cons (trace))
    return us_term_ref (us_head (trace));
  call = is_hibernating (action, process)
             ? US_TUPLE (US_ATOM ("erlang"), US_ATOM ("hibernate"), us_small (3))
             : get_initial_call (action, process);
  return US_TUPLE (us_tuple_get (call, 0), us_tuple_get (call, 1), us_tuple_get (call, 2), US_NIL);
}

static UsTerm
get_current_function (UsAction *action, UsProcess *process)
{
  g_auto (UsTerm) location = get_current_location (action, process);

  return US_TUPLE (us_tuple_get (location, 0), us_tuple_get (location, 1),
                   us_term_ref (us_tuple_get (location, 2)));
}

static UsTerm
get_status (UsAction *action, UsProcess *process)
{
  guint32 length;

  if (process == action->process)
    return US_ATOM ("running");
  us_action_inspect (action, process);
  us_action_read_mailbox (action, process, &length);
  if (us_process_is_suspended (process))
    return US_ATOM ("suspended");
  return us_world_get_status (action->world, process) == US_PROCESS_BLOCKED ? US_ATOM ("waiting")
                                                                            : US_ATOM ("runnable");
}

static UsTerm
get_suspending (UsAction *action, UsProcess *process)
{
  UsCell *mark = us_table_cell (&process->flags, US_ATOM ("$suspending"));
  UsMapIter iter = { us_action_read (action, mark) };
  UsListBuilder items = { 0 };

  for (const UsPair *entry; us_is_map (iter.map) && (entry = us_map_iter_next (&iter)) != NULL;)
    if (us_is_tuple_of (entry->value, 2) && us_action_find_alive (action, entry->key) != NULL)
      us_list_builder_add (
          &items,
          US_TUPLE (entry->key, us_term_ref (us_tuple_get (entry->value, 0)), us_small (0)));
  return us_list_builder_end (&items, US_NIL);
}

/* The BEAM's bits are its own affair, so this only says whether there are any. */
static UsTerm
get_trace (UsAction *action, UsProcess *process)
{
  return us_small (us_action_read (action, us_table_cell (&process->flags, US_ATOM ("$tracing")))
                   != US_NONE);
}

static UsTerm
get_backtrace (UsAction *action, UsProcess *process)
{
  g_auto (UsTerm) trace = get_current_stacktrace (action, process);
  g_autoptr (GString) text = g_string_new (NULL);

  US_FOR_EACH (frame, trace)
    {
      g_autofree char *module = us_term_to_string (us_tuple_get (frame, 0));
      g_autofree char *function = us_term_to_string (us_tuple_get (frame, 1));

      g_string_append_printf (text, "%s (%s:%s/%d)\n",
                              text->len == 0 ? "Program counter:" : "Return addr", module, function,
                              (int)us_small_value (us_tuple_get (frame, 2)));
    }
  return us_binary_new (text->str, text->len);
}

/* An item without a function always has its @value. */
static const struct
{
  const char *name;
  UsItemFunc get;
  UsTerm value;
  guint since;
} items[] = {
  { "registered_name", get_registered_name },
  { "trap_exit", get_trap_exit },
  { "group_leader", get_group_leader },
  { "links", get_links },
  { "monitors", get_monitors },
  { "monitored_by", get_monitored_by },
  { "messages", get_messages },
  { "message_queue_len", get_message_queue_len },
  { "initial_call", get_initial_call },
  { "parent", get_parent },
  { "dictionary", get_dictionary },
  { "label", get_label, .since = 27 },
  { "current_stacktrace", get_current_stacktrace },
  { "current_location", get_current_location },
  { "current_function", get_current_function },
  { "status", get_status },
  { "suspending", get_suspending },
  { "sequential_trace_token", .value = US_NIL },
  { "trace", get_trace },
  { "last_calls", .value = US_FALSE },
  { "priority_messages", .value = US_FALSE, .since = 28 },
  { "backtrace", get_backtrace },
};

/* Returns: (transfer full): {Item, Value}; or US_NONE, having raised. */
static UsTerm
get_item (UsAction *action, UsProcess *process, UsTerm item)
{
  g_auto (UsTerm) usual = us_flag_get_default (item);
  UsItemFunc measure = us_find_figure (item);

  if (us_is_record (item, US_ATOM ("dictionary"), 2) && us_otp_release >= 26)
    return US_TUPLE (us_term_ref (item),
                     get_dictionary_value (action, process, us_tuple_get (item, 1)));
  if (usual != US_NONE && item != US_ATOM ("sensitive") && item != US_ATOM ("save_calls"))
    return US_TUPLE (item, us_action_read_flag (action, process, item));
  if (measure != NULL)
    return US_TUPLE (item, measure (action, process));

  for (gsize i = 0; us_is_atom (item) && i < G_N_ELEMENTS (items); i++)
    {
      if (!g_str_equal (items[i].name, us_atom_name (item)) || us_otp_release < items[i].since)
        continue;
      return US_TUPLE (item,
                       items[i].get != NULL ? items[i].get (action, process) : items[i].value);
    }
  return us_action_badarg (action);
}

static UsTerm
get_items (UsAction *action, UsProcess *process, UsTerm list)
{
  g_auto (UsListBuilder) found = { 0 };

  if (us_list_length (list) < 0)
    return us_action_badarg (action);
  US_FOR_EACH (item, list)
    {
      UsTerm pair = get_item (action, process, item);

      if (pair == US_NONE)
        return US_NONE;
      us_list_builder_add (&found, pair);
    }
  return us_list_builder_end (&found, US_NIL);
}

static UsTerm
get_usual_items (UsAction *action, UsProcess *process)
{
  g_auto (UsTerm) usual =
      US_LIST (US_ATOM ("registered_name"), US_ATOM ("current_function"), US_ATOM ("initial_call"),
               US_ATOM ("status"), US_ATOM ("message_queue_len"), US_ATOM ("links"),
               US_ATOM ("dictionary"), US_ATOM ("trap_exit"), US_ATOM ("error_handler"),
               US_ATOM ("priority"), US_ATOM ("group_leader"), US_ATOM ("total_heap_size"),
               US_ATOM ("heap_size"), US_ATOM ("stack_size"), US_ATOM ("reductions"),
               US_ATOM ("garbage_collection"), US_ATOM ("suspending"));
  gboolean is_named = get_registered_name (action, process) != US_NIL;

  return get_items (action, process, is_named ? usual : us_tail (usual));
}

/* Returns: FALSE if @pid is wrong, having raised. @process is NULL if it is not alive. */
static gboolean
find_local (UsAction *action, UsTerm pid, UsProcess **process)
{
  UsProcess *known = us_is_pid (pid) ? us_world_find_pid (action->world, pid) : NULL;

  /* The console was made before the first node had its name. */
  if (!us_is_pid (pid)
      || (known != NULL ? known->node != action->process->node
                        : us_pid_node (pid) != action->process->node->name))
    {
      us_action_badarg (action);
      return FALSE;
    }
  *process = NULL;
  if (known != NULL && !us_action_await (action, known) && !us_action_await_exit (action, known)
      && !us_action_is_doomed (action, known))
    *process = us_action_find_alive (action, pid);
  return TRUE;
}

static UsTerm
process_info (UsAction *action, const UsTerm *args)
{
  UsProcess *process;

  if (!find_local (action, args[0], &process))
    return US_NONE;
  if (process == NULL)
    return US_ATOM ("undefined");
  if (action->bif->arity == 1)
    return get_usual_items (action, process);
  if (us_is_list (args[1]))
    return get_items (action, process, args[1]);
  if (args[1] == US_ATOM ("registered_name") && get_registered_name (action, process) == US_NIL)
    return US_NIL;
  return get_item (action, process, args[1]);
}

static UsTerm
is_process_alive (UsAction *action, const UsTerm *args)
{
  UsProcess *process;

  return find_local (action, args[0], &process) ? us_boolean (process != NULL) : US_NONE;
}

static UsTerm
processes (UsAction *action, const UsTerm *args)
{
  UsWorld *world = action->world;
  UsNode *node = action->process->node;
  UsListBuilder pids = { 0 };

  us_action_read (action, &node->population);
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      const UsProcess *process = us_world_track (world, i);

      if (process->node == node && !us_process_is_system (process)
          && us_world_is_spawned (world, process) && !us_process_has_exited (process))
        us_list_builder_add (&pids, process->pid);
    }
  return us_list_builder_end (&pids, US_NIL);
}

static const UsBif bifs[] = {
  { "erlang", "process_info", 1, .effect = US_EFFECT (INSPECT, process_info) },
  { "erlang", "process_info", 2, .effect = US_EFFECT (INSPECT, process_info) },
  { "erlang", "is_process_alive", 1, .effect = US_EFFECT (INSPECT, is_process_alive) },
  { "erlang", "processes", 0, .effect = US_EFFECT (INSPECT, processes) },
};

void
us_process_info_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
