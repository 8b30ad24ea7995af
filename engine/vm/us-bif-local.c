/* BIFs that see the calling process and no other, and so need no event. */

#include "us-bifs.h"
#include "us-bits.h"
#include "us-compare.h"
#include "us-list.h"
#include "us-machine-private.h"
#include "us-map.h"
#include "us-meter.h"

#include <glib/gi18n-lib.h>

static UsTerm
erlang_self (UsCall *call, const UsTerm *args)
{
  return call->machine->state.pid;
}

static UsTerm
erlang_node (UsCall *call, const UsTerm *args)
{
  return us_pid_node (call->machine->state.pid);
}

static UsTerm
erlang_node_of (UsCall *call, const UsTerm *args)
{
  if (us_is_reference (args[0]))
    return us_pid_node (us_reference (args[0])->creator);
  if (us_is_port (args[0]))
    return us_port_node (args[0]);
  return us_is_pid (args[0]) ? us_pid_node (args[0]) : us_call_badarg (call);
}

static UsTerm
erlang_make_ref (UsCall *call, const UsTerm *args)
{
  UsMachineState *state = &call->machine->state;

  state->reference_step = call->machine->run_start;
  return us_reference_new (state->pid, state->n_references++);
}

/* The process dictionary */

static UsTerm *
get_dictionary (UsCall *call)
{
  UsTerm *dictionary = &call->machine->state.dictionary;

  if (*dictionary == US_NONE)
    *dictionary = us_map_new (0, NULL);
  return dictionary;
}

static UsTerm
erlang_get (UsCall *call, const UsTerm *args)
{
  UsTerm value = us_map_get (*get_dictionary (call), args[0]);

  return value != US_NONE ? us_term_ref (value) : US_ATOM ("undefined");
}

static UsTerm
erlang_get_all (UsCall *call, const UsTerm *args)
{
  gsize size = us_map_size (*get_dictionary (call));

  if (!us_meter_allows_tuples (size, 2))
    return US_NONE;
  us_meter.work += size;
  return us_machine_get_dictionary (call->machine);
}

static UsTerm
erlang_put (UsCall *call, const UsTerm *args)
{
  UsTerm old = erlang_get (call, args);
  UsTerm *dictionary = get_dictionary (call);

  us_term_replace (dictionary, us_map_put (*dictionary, args[0], args[1]));
  return old;
}

static UsTerm
erlang_erase (UsCall *call, const UsTerm *args)
{
  UsTerm old = erlang_get (call, args);
  UsTerm *dictionary = get_dictionary (call);

  us_term_replace (dictionary, us_map_remove (*dictionary, args[0]));
  return old;
}

static UsTerm
erlang_erase_all (UsCall *call, const UsTerm *args)
{
  UsTerm old = erlang_get_all (call, args);

  if (old != US_NONE)
    us_term_clear (&call->machine->state.dictionary);
  return old;
}

/* @value: US_NONE for any */
static UsTerm
list_keys (UsCall *call, UsTerm value)
{
  UsMapIter iter = { *get_dictionary (call) };
  gsize live_bytes = us_term_live_bytes ();
  g_auto (UsListBuilder) keys = { 0 };

  for (const UsPair *pair; (pair = us_map_iter_next (&iter)) != NULL; us_meter.work++)
    {
      if (!us_meter_allows_growth (live_bytes))
        return US_NONE;
      if (value == US_NONE || us_equal (pair->value, value))
        us_list_builder_add (&keys, us_term_ref (pair->key));
    }
  return us_list_builder_end (&keys, US_NIL);
}

static UsTerm
erlang_get_keys (UsCall *call, const UsTerm *args)
{
  return list_keys (call, args[0]);
}

static UsTerm
erlang_get_all_keys (UsCall *call, const UsTerm *args)
{
  return list_keys (call, US_NONE);
}

/* Exceptions */

/* @stack: (transfer full) */
static UsTerm
raise_exception (UsCall *call, UsTerm class, UsTerm reason, UsTerm stack)
{
  call->class = class;
  call->stack = stack;
  return us_call_raise (call, us_term_ref (reason));
}

static UsTerm
raise_here (UsCall *call, UsTerm class, UsTerm reason)
{
  return raise_exception (call, class, reason, us_machine_get_stack_trace (call->machine));
}

static UsTerm
erlang_throw (UsCall *call, const UsTerm *args)
{
  return raise_here (call, US_ATOM ("throw"), args[0]);
}

static UsTerm
erlang_exit (UsCall *call, const UsTerm *args)
{
  return raise_here (call, US_ATOM ("exit"), args[0]);
}

static UsTerm
erlang_error (UsCall *call, const UsTerm *args)
{
  return raise_here (call, US_ATOM ("error"), args[0]);
}

static UsTerm
erlang_error_with_args (UsCall *call, const UsTerm *args)
{
  return raise_exception (call, US_ATOM ("error"), args[0],
                          us_machine_trace_with_args (call->machine, args[1], US_NIL));
}

static UsTerm
erlang_error_with_options (UsCall *call, const UsTerm *args)
{
  UsTerm option = us_list_length (args[2]) == 1 ? us_head (args[2]) : US_NIL;
  gboolean has_info =
      us_is_record (option, US_ATOM ("error_info"), 2) && us_is_map (us_tuple_get (option, 1));

  return raise_exception (
      call, US_ATOM ("error"), args[0],
      us_machine_trace_with_args (call->machine, args[1], has_info ? args[2] : US_NIL));
}

/* Returns: @entry with its location, or US_NONE if it cannot be in a stack trace. */
static UsTerm
complete_trace_entry (UsTerm entry)
{
  guint size = us_is_tuple (entry) ? us_tuple_size (entry) : 0;

  if (size < 2)
    return US_NONE;

  const UsTerm *items = us_tuple_items (entry);
  guint full_size = us_is_fun (items[0]) ? 3 : 4;

  if (full_size == 4 && (!us_is_atom (items[0]) || !us_is_atom (items[1])))
    return US_NONE;
  if (size == full_size)
    return us_is_list (items[size - 1]) ? us_term_ref (entry) : US_NONE;
  if (size != full_size - 1)
    return US_NONE;
  if (size == 2)
    return US_TUPLE (us_term_ref (items[0]), us_term_ref (items[1]), US_NIL);
  return US_TUPLE (items[0], items[1], us_term_ref (items[2]), US_NIL);
}

/* Returns badarg, and does not raise it, if the arguments are wrong. */
static UsTerm
erlang_raise (UsCall *call, const UsTerm *args)
{
  g_auto (UsListBuilder) stack = { 0 };
  guint depth = 0;

  if ((args[0] != US_ATOM ("error") && args[0] != US_ATOM ("exit") && args[0] != US_ATOM ("throw"))
      || us_list_length (args[2]) < 0)
    return US_ATOM ("badarg");
  US_FOR_EACH (given, args[2])
    {
      g_auto (UsTerm) entry = complete_trace_entry (given);

      if (entry == US_NONE)
        return US_ATOM ("badarg");
      if (depth++ < US_TRACE_DEPTH)
        us_list_builder_add (&stack, us_term_steal (&entry));
    }
  return raise_exception (call, args[0], args[1], us_list_builder_end (&stack, US_NIL));
}

/* OTP's sources call this in the body of each function that the runtime implements. */
static UsTerm
erlang_nif_error (UsCall *call, const UsTerm *args)
{
  const UsFunction *stub = call->machine->state.next->site->function;

  if (!stub->module->library)
    return erlang_error (call, args);

  /* Translators: it ends "Unsend does not support…" */
  g_autofree char *what =
      g_strdup_printf (_ ("the native function %s:%s/%u"), us_atom_name (stub->module->name),
                       us_atom_name (stub->name), stub->arity);

  return us_call_unsupported (call, what);
}

/* Funs */

static UsTerm
erlang_make_fun (UsCall *call, const UsTerm *args)
{
  if (!us_is_atom (args[0]) || !us_is_atom (args[1]) || !us_is_small_in (args[2], 0, US_MAX_ARITY))
    return us_call_badarg (call);
  return us_external_fun_new (args[0], args[1], us_small_value (args[2]));
}

/* The items that only a closure has. */
static UsTerm
get_closure_info (UsCall *call, const UsFun *fun, UsTerm item)
{
  static const guint8 no_checksum[16];
  UsTerm value = US_NONE;

  if (item == US_ATOM ("index") || item == US_ATOM ("new_index"))
    value = us_small (fun->index);
  else if (item == US_ATOM ("uniq"))
    value = us_small (0);
  else if (item == US_ATOM ("pid"))
    value = us_pid_new (erlang_node (call, NULL), 0);
  else if (item == US_ATOM ("new_uniq"))
    value = us_binary_new (no_checksum, sizeof no_checksum);

  if (value != US_NONE && fun->code == NULL)
    us_term_replace (&value, US_ATOM ("undefined"));
  return value;
}

static UsTerm
get_fun_info (UsCall *call, UsTerm term, UsTerm item)
{
  const UsFun *fun = us_fun (term);

  if (item == US_ATOM ("module"))
    return fun->module;
  if (item == US_ATOM ("name"))
    return fun->name;
  if (item == US_ATOM ("arity"))
    return us_small (fun->arity);
  if (item == US_ATOM ("type"))
    return fun->code != NULL ? US_ATOM ("local") : US_ATOM ("external");
  if (item == US_ATOM ("env"))
    return us_list_from_array (us_fun_n_captured (term), fun->captured);
  return get_closure_info (call, fun, item);
}

static UsTerm
erlang_fun_info (UsCall *call, const UsTerm *args)
{
  UsTerm value = us_is_fun (args[0]) ? get_fun_info (call, args[0], args[1]) : US_NONE;

  return value != US_NONE ? US_TUPLE (args[1], value) : us_call_badarg (call);
}

static UsTerm
erlang_fun_info_mfa (UsCall *call, const UsTerm *args)
{
  if (!us_is_fun (args[0]))
    return us_call_badarg (call);

  const UsFun *fun = us_fun (args[0]);

  return US_TUPLE (fun->module, fun->name, us_small (fun->arity));
}

static const UsBif bifs[] = {
  { "erlang", "self", 0, erlang_self },
  { "erlang", "node", 0, erlang_node },
  { "erlang", "node", 1, erlang_node_of },
  { "erlang", "make_ref", 0, erlang_make_ref },
  { "erlang", "get", 0, erlang_get_all },
  { "erlang", "get", 1, erlang_get },
  { "erlang", "put", 2, erlang_put },
  { "erlang", "erase", 0, erlang_erase_all },
  { "erlang", "erase", 1, erlang_erase },
  { "erlang", "get_keys", 0, erlang_get_all_keys },
  { "erlang", "get_keys", 1, erlang_get_keys },
  { "erlang", "throw", 1, erlang_throw },
  { "erlang", "exit", 1, erlang_exit },
  { "erlang", "error", 1, erlang_error },
  { "erlang", "error", 2, erlang_error_with_args },
  { "erlang", "error", 3, erlang_error_with_options },
  { "erlang", "raise", 3, erlang_raise },
  { "erlang", "nif_error", 1, erlang_nif_error },
  { "erlang", "nif_error", 2, erlang_nif_error },
  { "erlang", "make_fun", 3, erlang_make_fun },
  { "erlang", "fun_info", 2, erlang_fun_info },
  { "erlang", "fun_info_mfa", 1, erlang_fun_info_mfa },
};

void
us_bifs_add_local (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
