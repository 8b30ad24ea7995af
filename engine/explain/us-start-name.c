#include "us-start-name.h"

#include "us-builtins.h"
#include "us-inspect.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-node.h"
#include "us-phrase.h"
#include "us-walk.h"

#include <glib/gi18n-lib.h>

#define MAX_NAME 40
#define MAX_SEARCHED_NODES 2000

static UsTerm
get_nth (UsTerm list, gint64 position)
{
  for (; us_is_cons (list) && position > 0; position--)
    list = us_tail (list);
  return us_is_cons (list) && position == 0 ? us_head (list) : US_NONE;
}

/* Both spawn(Fun) and proc_lib wrap what was asked for.
 * @target: (out): a fun; or a module, a function and arguments */
static void
unwrap (UsTerm start, UsTerm target[3])
{
  UsTerm arguments;

  target[0] = start, target[1] = target[2] = US_NONE;
  if (!us_is_tuple_of (start, 3))
    return;
  memcpy (target, us_tuple_items (start), 3 * sizeof (UsTerm));
  arguments = target[2];
  if (target[0] == US_ATOM ("proc_lib") && us_list_length (arguments) >= 3)
    for (guint i = 0; i < 3; i++)
      target[i] = get_nth (arguments, 2 + i);
  else if (target[0] == US_ATOM ("erlang") && target[1] == US_ATOM ("apply")
           && us_list_length (arguments) == 2)
    target[0] = us_head (arguments), target[1] = target[2] = US_NONE;
}

gboolean
us_process_awaits_order (const UsProcess *process)
{
  UsTerm target[3];

  unwrap (process->start, target);
  return target[0] == US_TASK_MODULE && target[1] == US_ATOM ("reply");
}

/* {Owner, Tag, ReplyTo, Callers, Call} */
UsTerm
us_task_read_order (UsTerm message)
{
  if (us_current_inspector == NULL || !us_is_tuple_of (message, 5)
      || !us_is_pid (us_tuple_get (message, 0)) || !us_is_list (us_tuple_get (message, 3))
      || !us_is_tuple_of (us_tuple_get (message, 4), 3)
      || !(us_is_reference (us_tuple_get (message, 2)) || us_is_pid (us_tuple_get (message, 2))))
    return US_NONE;
  return us_tuple_get (message, 4);
}

/* Elixir's library has the callbacks of these. @argument: that of init/1 */
static void
see_through_elixir (UsBehaviour *behaviour, UsTerm argument)
{
  const UsFunction *function = us_function_of_fun (argument);

  if (behaviour->module == US_ATOM ("Elixir.DynamicSupervisor") && us_is_tuple_of (argument, 3))
    {
      behaviour->is_supervisor = TRUE;
      if (us_tuple_get (argument, 0) != US_ATOM ("Elixir.Supervisor.Default")
          && us_is_atom (us_tuple_get (argument, 0)))
        behaviour->module = us_tuple_get (argument, 0);
    }
  else if (behaviour->module == US_ATOM ("Elixir.Supervisor.Default"))
    behaviour->module = US_ATOM ("Elixir.Supervisor");
  else if (behaviour->module == US_ATOM ("Elixir.Agent.Server"))
    behaviour->module =
        function != NULL
                && us_module_find_function (function->module, US_ATOM ("child_spec"), 1) != NULL
            ? function->module->name
            : US_ATOM ("Elixir.Agent");
}

/* gen:init_it(Behaviour, Starter, Parent, [Name,] Module, Args, Options) */
UsBehaviour
us_process_get_behaviour (const UsProcess *process)
{
  UsBehaviour behaviour = { US_NONE, US_NONE };
  UsTerm target[3];
  UsTerm name, arguments;
  gint64 arity;

  unwrap (process->start, target);
  if (target[0] != US_ATOM ("gen") || target[1] != US_ATOM ("init_it")
      || (arity = us_list_length (target[2])) < 6)
    return behaviour;
  name = arity == 7 ? get_nth (target[2], 3) : US_NIL;
  arguments = get_nth (target[2], arity - 2);
  behaviour.module = get_nth (target[2], arity - 3);
  if (us_is_tuple (name) && us_tuple_size (name) > 1)
    behaviour.registered = us_tuple_get (name, us_tuple_size (name) - 1);
  behaviour.is_supervisor = behaviour.module == US_ATOM ("supervisor");
  if (behaviour.is_supervisor && us_is_tuple_of (arguments, 3))
    behaviour.module = us_tuple_get (arguments, 1);
  if (us_head (target[2]) == US_ATOM ("gen_event") || !us_is_atom (behaviour.module))
    behaviour.module = us_head (target[2]);
  see_through_elixir (&behaviour, arguments);
  return behaviour;
}

/* Returns: the function that @node calls, if that is the user's; else US_NONE. */
static UsTerm
get_own_callee (const UsFunction *caller, UsTerm node)
{
  UsTerm callee = US_IS_NODE (node, "call", 2) ? us_node_part (node, 0) : US_NIL;
  UsTerm name = us_node_as_atom (callee);
  const UsModule *module;
  guint arity;

  if (name != US_NONE)
    {
      arity = us_list_length (us_node_part (node, 1));
      return (caller->module->typed ? !us_builtin_is_auto_imported (name, arity)
                                    : us_module_find_function (caller->module, name, arity) != NULL)
                 ? name
                 : US_NONE;
    }
  if (!US_IS_NODE (callee, "remote", 2) || us_node_as_atom (us_node_part (callee, 0)) == US_NONE)
    return US_NONE;
  module = us_code_find_module (caller->module->code, us_node_as_atom (us_node_part (callee, 0)));
  return module != NULL && !module->library ? us_node_as_atom (us_node_part (callee, 1)) : US_NONE;
}

/* It is read from the source, so that a process has its label before it has run. */
static char *
name_fun (const UsFunction *function)
{
  const UsFunction *named = function;
  UsTerm node = function->definition;
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  if (function->parent == NULL && !function->module->typed)
    return us_phrase_name (function->name, MAX_NAME);
  for (guint i = 0; !function->module->library && node != US_NONE && i < MAX_SEARCHED_NODES;
       i++, node = us_walk_next (&walk, node))
    if (get_own_callee (function, node) != US_NONE)
      return us_phrase_name (get_own_callee (function, node), MAX_NAME);
  if (function->module->typed)
    return g_strdup (function->parent == NULL ? "main" : "fun");
  while (named->parent != NULL)
    named = named->parent;
  if (function->module->library)
    return us_phrase_name (function->module->name, MAX_NAME);
  if (us_current_inspector == NULL)
    return g_strdup_printf (_ ("fun in %.40s"), us_atom_name (named->name));
  return g_strdup_printf (_ ("fn in %.40s"),
                          named->name == US_ELIXIR_SCRIPT ? "main" : us_atom_name (named->name));
}

char *
us_process_name_function (UsCode *code, const UsProcess *process)
{
  return us_start_name_function (code, process->start);
}

char *
us_start_name_function (UsCode *code, UsTerm start)
{
  UsTerm target[3];
  const UsModule *module;

  unwrap (start, target);
  if (target[0] == US_TASK_MODULE && target[1] == US_ATOM ("noreply"))
    unwrap (get_nth (target[2], us_list_length (target[2]) - 1), target);
  if (target[0] == US_TASK_MODULE)
    return g_strdup ("Task");
  if (target[1] == US_ELIXIR_SCRIPT)
    return g_strdup ("main");
  if (us_function_of_fun (target[0]) != NULL)
    return name_fun (us_function_of_fun (target[0]));
  if (us_is_fun (target[0]))
    target[1] = us_fun (target[0])->name, target[0] = us_fun (target[0])->module;
  if (!us_is_atom (target[0]) || !us_is_atom (target[1]))
    return g_strdup ("fun");

  /* OTP's helpers, such as erpc, are known by their module. */
  module = us_code_find_module (code, target[0]);
  if (target[0] == US_ATOM ("unsend_test"))
    return g_strdup ("runner");
  if (target[1] == US_ATOM ("test") || target[1] == US_ATOM ("fixture"))
    return g_strdup (us_atom_name (target[1]));
  if (target[0] == US_ATOM ("unsend_fault"))
    return g_strdup ("fault");
  return us_phrase_name (module != NULL && module->library ? target[0] : target[1], MAX_NAME);
}
