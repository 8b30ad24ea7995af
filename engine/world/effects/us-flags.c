/* Process flags and group leaders. Only trap_exit changes what Unsend does; the rest tune the BEAM,
 * and are kept so that a program reads back what it set. */
#include "us-effects.h"
#include "us-legacy.h"
#include "us-linkage.h"
#include "us-map.h"
#include "us-process-size.h"

#include <glib/gi18n-lib.h>

static gboolean
is_size (UsTerm value)
{
  return us_is_small_in (value, 0, US_SMALL_MAX);
}

static UsTerm
get_default_heap_limit (void)
{
  g_auto (UsTerm) limit = us_map_new (0, NULL);

  us_term_replace (&limit, us_map_put (limit, US_ATOM ("error_logger"), US_TRUE));
  us_term_replace (&limit, us_map_put (limit, US_ATOM ("kill"), US_TRUE));
  if (us_otp_release >= 27)
    us_term_replace (&limit, us_map_put (limit, US_ATOM ("include_shared_binaries"), US_FALSE));
  return us_map_put (limit, US_ATOM ("size"), us_small (0));
}

UsTerm
us_flag_get_default (UsTerm flag)
{
  const UsTerm defaults[][2] = {
    { US_ATOM ("priority"), US_ATOM ("normal") },
    { US_ATOM ("error_handler"), US_ATOM ("error_handler") },
    { US_ATOM ("message_queue_data"), US_ATOM ("on_heap") },
    { US_ATOM ("min_heap_size"), us_small (233) },
    { US_ATOM ("min_bin_vheap_size"), us_small (46422) },
    { US_ATOM ("fullsweep_after"), us_small (65535) },
    { US_ATOM ("save_calls"), us_small (0) },
    { US_ATOM ("sensitive"), US_FALSE },
    { US_ATOM ("async_dist"), us_otp_release >= 26 ? US_FALSE : US_NONE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (defaults); i++)
    if (defaults[i][0] == flag)
      return defaults[i][1];
  return flag == US_ATOM ("max_heap_size") ? get_default_heap_limit () : US_NONE;
}

gboolean
us_flag_accepts (UsTerm flag, UsTerm value)
{
  g_auto (UsTerm) usual = us_flag_get_default (flag);

  if (flag == US_ATOM ("priority"))
    return value == US_ATOM ("low") || value == US_ATOM ("normal") || value == US_ATOM ("high")
           || value == US_ATOM ("max");
  if (flag == US_ATOM ("message_queue_data"))
    return value == US_ATOM ("on_heap") || value == US_ATOM ("off_heap");
  if (us_is_boolean (usual))
    return us_is_boolean (value);
  if (us_is_atom (usual))
    return us_is_atom (value);
  return usual != US_NONE && (is_size (value) || (us_is_map (usual) && us_is_map (value)));
}

UsTerm
us_action_read_flag (UsAction *self, UsProcess *process, UsTerm flag)
{
  UsTerm value = us_action_read (self, us_table_cell (&process->flags, flag));

  if (value != US_NONE
      && (flag == US_ATOM ("min_heap_size") || flag == US_ATOM ("min_bin_vheap_size"))
      && !us_legacy_applies (self->world->code, US_LEGACY_FIXED_PROCESS_SIZES))
    return us_small (us_heap_size_for (us_small_value (value)));
  return value != US_NONE ? us_term_ref (value) : us_flag_get_default (flag);
}

static UsTerm
process_flag (UsAction *action, const UsTerm *args)
{
  UsProcess *process = action->process;
  UsTerm old;

  if (args[0] == US_ATOM ("trap_exit") && us_is_boolean (args[1]))
    {
      old = us_boolean (us_action_read (action, &process->trap_exit) != US_NONE);
      if (old != args[1])
        us_action_write (action, &process->trap_exit, args[1] == US_TRUE ? US_TRUE : US_NONE);
      return old;
    }
  if (!us_flag_accepts (args[0], args[1]))
    return us_action_badarg (action);

  /* unsend_code_loader.erl calls the one with which Elixir's compiler waits for a module. */
  if (args[0] == US_ATOM ("error_handler") && args[1] == US_ATOM ("Elixir.Kernel.ErrorHandler"))
    us_code_share_missing (action->world->code);
  else if (args[0] == US_ATOM ("error_handler") && args[1] != args[0])
    return us_action_refuse (action, _ ("Unsend does not support changing the error_handler."));
  old = us_action_read_flag (action, process, args[0]);
  us_action_write (action, us_table_cell (&process->flags, args[0]), us_term_ref (args[1]));
  return old;
}

static UsTerm
get_group_leader (UsAction *action, const UsTerm *args)
{
  return us_action_read (action, &action->process->group_leader);
}

static UsTerm
set_group_leader (UsAction *action, const UsTerm *args)
{
  UsProcess *process = us_is_pid (args[0]) ? us_action_find_alive (action, args[1]) : NULL;

  if (process == NULL)
    return us_action_badarg (action);
  if (!us_action_await (action, process))
    us_action_write (action, &process->group_leader, args[0]);
  return US_TRUE;
}

static const UsBif bifs[] = {
  { "erlang", "process_flag", 2, .effect = US_EFFECT (FLAG, process_flag) },
  { "erlang", "group_leader", 0, .effect = US_EFFECT (INSPECT, get_group_leader) },
  { "erlang", "group_leader", 2, .effect = US_EFFECT (FLAG, set_group_leader) },
};

void
us_flags_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
