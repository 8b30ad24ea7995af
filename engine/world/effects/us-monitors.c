#include "us-monitors.h"
#include "us-effects.h"
#include "us-legacy.h"
#include "us-list.h"
#include "us-nodes.h"
#include "us-ports.h"
#include "us-refusals.h"

static UsCell *
get_watch (UsAction *action, UsTerm ref)
{
  return us_table_cell (&action->process->watching, ref);
}

static gboolean
is_monitor (UsTerm watch)
{
  return watch != US_NONE && us_tuple_get (watch, US_WATCH_TARGET) != US_ATOM ("none");
}

gboolean
us_action_is_monitoring (UsAction *self, UsProcess *watcher, UsTerm ref)
{
  return is_monitor (us_action_read (self, us_table_cell (&watcher->watching, ref)));
}

static gboolean
is_alias (UsTerm watch)
{
  return watch != US_NONE && us_tuple_get (watch, US_WATCH_ALIAS) != US_FALSE;
}

static gboolean
is_alias_mode (UsTerm mode)
{
  return mode == US_ATOM ("explicit_unalias") || mode == US_ATOM ("demonitor")
         || mode == US_ATOM ("reply_demonitor");
}

gboolean
us_monitor_parse_options (UsTerm list, UsMonitorOptions *options)
{
  US_FOR_EACH (option, list)
    {
      if (us_is_record (option, US_ATOM ("tag"), 2))
        options->tag = us_tuple_get (option, 1);
      else if (us_is_record (option, US_ATOM ("alias"), 2)
               && is_alias_mode (us_tuple_get (option, 1)))
        options->alias = us_tuple_get (option, 1);
      else
        return FALSE;
    }
  return us_list_length (list) >= 0;
}

static UsTerm
add_watch (UsAction *action, UsTerm target, UsTerm type, UsTerm item,
           const UsMonitorOptions *options)
{
  UsTerm ref = us_action_make_ref (action);
  UsTerm tag = type == US_ATOM ("time_offset") ? US_ATOM ("CHANGE") : US_ATOM ("DOWN");

  us_action_write (action, get_watch (action, ref),
                   US_TUPLE (target, type, item,
                             options->tag != US_NONE ? us_term_ref (options->tag) : tag,
                             options->alias != US_NONE ? options->alias : US_FALSE));
  return ref;
}

UsTerm
us_action_monitor (UsAction *self, UsProcess *target, UsTerm item, const UsMonitorOptions *options)
{
  UsTerm ref = add_watch (self, target->pid, US_ATOM ("process"), item, options);

  if (!us_action_watch_late (self, target, ref))
    us_action_write (self, us_table_cell (&target->watchers, ref), self->process->pid);
  return ref;
}

static UsTerm
get_node_of_item (UsTerm item)
{
  return us_is_pid (item) ? us_pid_node (item) : us_tuple_get (item, 1);
}

/* Returns: (transfer full): the pid or {Name, Node} that @item stands for, or US_NONE. */
static UsTerm
complete_item (const UsProcess *caller, UsTerm item)
{
  UsTerm node = caller->node->name;

  if (us_is_pid (item))
    return item;
  if (us_is_atom (item))
    return US_TUPLE (item, node);
  if (!us_is_tuple_of (item, 2) || !us_is_atom (us_tuple_get (item, 0))
      || !us_is_atom (us_tuple_get (item, 1)))
    return US_NONE;
  return us_term_ref (item);
}

static UsTerm
monitor_item (UsAction *action, UsTerm type, UsTerm item, const UsMonitorOptions *options)
{
  UsTerm node = get_node_of_item (item);
  UsTerm pid = item;
  UsProcess *target = NULL;
  UsTerm phase;
  UsTerm ref;

  if (!us_is_pid (item))
    pid = us_action_look_up_remote_name (action, node, us_tuple_get (item, 0));
  if (pid != US_NONE && type == US_ATOM ("process"))
    target = us_world_find_pid (action->world, pid);
  if (target == action->process
      && !us_legacy_applies (action->world->code, US_LEGACY_SELF_MONITORS))
    {
      /* The BEAM makes no monitor of a process on itself, and so no alias. */
      us_term_unref (item);
      return us_action_make_ref (action);
    }
  if (target != NULL && us_action_await (action, target))
    return item;
  if (!us_action_connect_to (action, target))
    target = NULL;
  phase = target != NULL ? us_action_read_exit_phase (action, target) : US_ATOM ("gone");
  if (target != NULL && phase == US_NONE && !us_action_is_cut_off (action, target))
    return us_action_monitor (action, target, item, options);
  ref = add_watch (action, US_ATOM ("gone"), type, item, options);

  /* The last step of its exit answers a monitor that came too late. */
  if (phase != US_NONE && phase != US_ATOM ("gone"))
    {
      us_action_write (action, us_table_cell (&target->watchers, ref), action->process->pid);
      return ref;
    }

  /* Coming from the dead process, it follows whatever that sent last. */
  us_action_signal (action, target != NULL ? target : action->process, action->process,
                    (UsSignal){ US_SIGNAL_DOWN, .ref = us_term_ref (ref),
                                .value = us_action_explain_absence (action, node) });
  return ref;
}

static UsTerm
monitor_port (UsAction *action, UsTerm id, const UsMonitorOptions *options)
{
  UsPort port;
  gboolean is_open = us_port_find (&port, action, id);
  UsTerm ref = add_watch (action, is_open ? id : US_ATOM ("gone"), US_ATOM ("port"), id, options);

  if (is_open)
    us_port_put (&port, US_PORT_MONITORS, ref, action->process->pid);
  else
    us_action_signal (action, action->process, action->process,
                      (UsSignal){ US_SIGNAL_DOWN, .origin = id, .ref = us_term_ref (ref),
                                  .value = US_ATOM ("noproc") });
  return ref;
}

/* OTP 29's global asks for priority only to keep up under load. */
static gboolean
is_priority_of_otp (UsAction *action, UsTerm options)
{
  return us_process_is_in_system_tree (action->process) && us_list_length (options) == 1
         && us_head (options) == US_ATOM ("priority");
}

static UsTerm
monitor (UsAction *action, const UsTerm *args)
{
  UsMonitorOptions options = { 0 };
  gboolean fits_type =
      args[0] == US_ATOM ("process") || (args[0] == US_ATOM ("port") && !us_is_pid (args[1]));
  UsTerm item;

  if (action->bif->arity == 3 && !us_monitor_parse_options (args[2], &options)
      && !is_priority_of_otp (action, args[2]))
    return us_refuse_options (action, args[2]);

  /* Virtual time has no offset that could change. */
  if (args[0] == US_ATOM ("time_offset") && args[1] == US_ATOM ("clock_service"))
    return add_watch (action, US_ATOM ("gone"), args[0], args[1], &options);

  if (args[0] == US_ATOM ("port") && us_action_takes_port (action, args[1]))
    return monitor_port (action, args[1], &options);
  item = fits_type ? complete_item (action->process, args[1]) : US_NONE;
  if (item == US_NONE)
    return us_action_badarg (action);
  return monitor_item (action, args[0], item, &options);
}

/* The reference may live on as an alias. */
static void
end_watch (UsAction *action, UsCell *cell, UsTerm watch)
{
  gboolean stays = us_tuple_get (watch, US_WATCH_ALIAS) == US_ATOM ("explicit_unalias");

  us_action_write (action, cell,
                   stays ? us_tuple_with (watch, US_WATCH_TARGET, US_ATOM ("none")) : US_NONE);
}

static void
remove_monitor (UsAction *action, UsCell *cell, UsTerm watch)
{
  UsTerm pid = us_tuple_get (watch, US_WATCH_TARGET);
  UsProcess *target = us_is_pid (pid) ? us_world_find_pid (action->world, pid) : NULL;
  UsPort port;

  if (target != NULL)
    us_action_write (action, us_table_cell (&target->watchers, cell->key), US_NONE);
  else if (us_port_find (&port, action, pid))
    us_port_put (&port, US_PORT_MONITORS, cell->key, US_NONE);
  end_watch (action, cell, watch);
}

static UsTerm
demonitor (UsAction *action, const UsTerm *args)
{
  UsCell *cell;

  if (!us_is_reference (args[0]))
    return us_action_badarg (action);
  cell = get_watch (action, args[0]);
  if (!is_monitor (us_action_read (action, cell)))
    return US_FALSE;
  remove_monitor (action, cell, cell->value);
  return US_TRUE;
}

static UsTerm
alias (UsAction *action, const UsTerm *args)
{
  UsMonitorOptions options = { .alias = US_ATOM ("explicit_unalias") };
  UsTerm list = action->bif->arity == 1 ? args[0] : US_NIL;

  US_FOR_EACH (option, list)
    {
      if (option != US_ATOM ("explicit_unalias") && option != US_ATOM ("reply"))
        return us_refuse_options (action, list);
      options.alias = option;
    }
  if (us_list_length (list) < 0)
    return us_action_badarg (action);
  return add_watch (action, US_ATOM ("none"), US_ATOM ("process"), US_NIL, &options);
}

static UsTerm
unalias (UsAction *action, const UsTerm *args)
{
  UsCell *cell;
  UsTerm watch;

  if (!us_is_reference (args[0]))
    return us_action_badarg (action);
  cell = get_watch (action, args[0]);
  watch = us_action_read (action, cell);
  if (!is_alias (watch))
    return US_FALSE;
  us_action_write (action, cell,
                   is_monitor (watch) ? us_tuple_with (watch, US_WATCH_ALIAS, US_FALSE) : US_NONE);
  return US_TRUE;
}

/* Whether @down tells of the end of a process that its monitor found on the watcher's node. */
static gboolean
is_from_own_node (const UsAction *action, const UsSignal *down)
{
  const UsProcess *watched = us_world_track (action->world, down->from);

  return down->origin == watched->pid && watched->node == action->process->node
         && down->value != US_ATOM ("noproc");
}

UsTerm
us_action_take_down (UsAction *self, const UsSignal *signal)
{
  UsCell *cell = get_watch (self, signal->ref);
  UsTerm watch = us_action_read (self, cell);
  UsTerm reason = signal->value;

  if (!is_monitor (watch))
    return US_NONE;
  if (us_tuple_get (watch, US_WATCH_TARGET) == US_ATOM ("gone")
      && reason != US_ATOM ("noconnection"))
    reason = US_ATOM ("noproc");
  else if (is_from_own_node (self, signal))
    {
      self->flags |= US_EVENT_DIVISIBLE;
      reason = us_action_choose_variant (self, 1) > 0 ? US_ATOM ("noproc") : reason;
    }
  end_watch (self, cell, watch);
  return US_TUPLE (us_term_ref (us_tuple_get (watch, US_WATCH_TAG)), us_term_ref (signal->ref),
                   us_tuple_get (watch, US_WATCH_TYPE),
                   us_term_ref (us_tuple_get (watch, US_WATCH_ITEM)), us_term_ref (reason));
}

UsTerm
us_action_take_alias_message (UsAction *self, const UsSignal *signal)
{
  UsCell *cell = get_watch (self, signal->ref);
  UsTerm watch = us_action_read (self, cell);

  if (!is_alias (watch))
    return US_NONE;
  if (us_tuple_get (watch, US_WATCH_ALIAS) == US_ATOM ("reply")
      || us_tuple_get (watch, US_WATCH_ALIAS) == US_ATOM ("reply_demonitor"))
    remove_monitor (self, cell, watch);
  return us_term_ref (signal->value);
}

static const UsBif bifs[] = {
  { "erlang", "monitor", 2, .effect = US_EFFECT (MONITOR, monitor) },
  { "erlang", "monitor", 3, .effect = US_EFFECT (MONITOR, monitor) },
  { "unsend", "demonitor", 1, .effect = US_EFFECT (DEMONITOR, demonitor) },
  { "erlang", "alias", 0, .effect = US_EFFECT (ALIAS, alias) },
  { "erlang", "alias", 1, .effect = US_EFFECT (ALIAS, alias) },
  { "erlang", "unalias", 1, .effect = US_EFFECT (UNALIAS, unalias) },
};

void
us_monitors_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
