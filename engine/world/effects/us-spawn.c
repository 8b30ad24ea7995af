/* Every form of spawn: [Node,] Fun or M, F, Args [, Options]. */
#include "us-effects.h"
#include "us-list.h"
#include "us-monitors.h"
#include "us-nodes.h"
#include "us-refusals.h"

/* As system_info(process_limit) says. */
#define MAX_PROCESSES (1U << 20)

/* An option, and the flag that the process then has for life. */
#define SYSTEM_TREE US_ATOM ("unsend_system_tree")

typedef struct
{
  gboolean link;
  gboolean monitor;
  gboolean system;
  gboolean out_of_band;
  gboolean system_tree; /* all that it spawns, and so on, are system processes too */
  UsMonitorOptions monitor_options;
  UsTerm flags; /* the list of options, for those that set a flag of the child */
} UsSpawnOptions;

gboolean
us_process_is_in_system_tree (UsProcess *self)
{
  return us_table_peek (&self->flags, SYSTEM_TREE) != US_NONE;
}

static gboolean
sets_flag (UsTerm option)
{
  return us_is_tuple_of (option, 2)
         && us_flag_accepts (us_tuple_get (option, 0), us_tuple_get (option, 1));
}

static gboolean
parse_options (UsTerm list, UsSpawnOptions *options)
{
  options->flags = list;
  US_FOR_EACH (option, list)
    {
      if (option == US_ATOM ("link")
          || (us_otp_release >= 28 && us_is_record (option, US_ATOM ("link"), 2)
              && us_tuple_get (option, 1) == US_NIL))
        options->link = TRUE;
      else if (option == US_ATOM ("unsend_system"))
        options->system = TRUE;
      else if (option == US_ATOM ("unsend_out_of_band"))
        options->out_of_band = TRUE;
      else if (option == SYSTEM_TREE)
        options->system_tree = TRUE;
      else if (option == US_ATOM ("monitor")
               || (us_is_record (option, US_ATOM ("monitor"), 2)
                   && us_monitor_parse_options (us_tuple_get (option, 1),
                                                &options->monitor_options)))
        options->monitor = TRUE;
      else if (!sets_flag (option))
        return FALSE;
    }
  return us_list_length (list) >= 0;
}

/* Returns: (transfer full): what a process starts with, or US_NONE if the arguments are wrong. */
static UsTerm
parse_start (const UsTerm *args, guint n_args)
{
  UsTerm arguments = n_args == 3 ? args[2] : US_NONE;

  if (n_args == 1)
    return us_is_fun (args[0]) ? us_term_ref (args[0]) : US_NONE;
  if (!us_is_atom (args[0]) || !us_is_atom (args[1]) || us_list_length (arguments) < 0)
    return US_NONE;
  if (args[0] == US_ATOM ("erlang") && args[1] == US_ATOM ("apply")
      && us_list_length (arguments) == 2 && us_is_fun (us_head (arguments))
      && us_head (us_tail (arguments)) == US_NIL)
    return us_term_ref (us_head (arguments));
  return US_TUPLE (args[0], args[1], us_term_ref (arguments));
}

static UsProcess *
make_child (UsAction *action, UsTerm node_name, UsTerm start, const UsSpawnOptions *options)
{
  UsWorld *world = action->world;
  UsNode *node = us_action_find_node (action, node_name);
  gboolean failed = node == NULL || !us_action_can_reach (action, node) || action->choice->fails;
  gboolean in_tree = options->system_tree || us_process_is_in_system_tree (action->process);
  gboolean is_system = options->system || in_tree;
  guint32 number = action->choice->numbered ? action->choice->number
                                            : us_world_get_next_process_number (world, is_system);
  UsTerm group_leader =
      is_system ? world->console->pid : us_action_read (action, &action->process->group_leader);
  UsProcess *child;

  /* As on the BEAM, the caller gets a local process that only exits. */
  if (failed)
    us_term_replace (&start, US_TUPLE (US_ATOM ("erlang"), US_ATOM ("exit"),
                                       US_LIST (US_ATOM ("noconnection"))));

  child = us_process_new (failed ? action->process->node : node, number, start, group_leader);
  child->failed = failed;
  if (options->out_of_band)
    us_process_put_out_of_band (child);
  if (in_tree)
    us_cell_exchange (us_table_cell (&child->flags, SYSTEM_TREE), US_TRUE);
  US_FOR_EACH (option, options->flags)
    if (sets_flag (option))
      us_term_unref (us_cell_exchange (us_table_cell (&child->flags, us_tuple_get (option, 0)),
                                       us_term_ref (us_tuple_get (option, 1))));
  return child;
}

/* Counting takes long, so it is done again only when the room that it found may be gone. */
static gboolean
claim_room (UsWorld *world)
{
  guint32 n_tracks = world->history->tracks->len;
  guint32 n_alive = 0;

  if (n_tracks < MAX_PROCESSES)
    return TRUE;
  if (world->effects.spare_processes == 0 || world->effects.spare_counted_at != world->cut.n_moves)
    {
      for (guint32 i = 0; i < n_tracks; i++)
        {
          const UsProcess *process = us_world_track (world, i);

          n_alive += us_world_is_spawned (world, process) && !us_process_has_exited (process);
        }
      world->work += n_tracks;
      world->effects.spare_processes = MAX_PROCESSES - MIN (n_alive, MAX_PROCESSES);
      world->effects.spare_counted_at = world->cut.n_moves;
    }
  if (world->effects.spare_processes == 0)
    return FALSE;
  world->effects.spare_processes--;
  return TRUE;
}

/* @n_args: without the options */
static UsTerm
spawn_with (UsAction *action, const UsTerm *args, guint n_args, const UsSpawnOptions *options)
{
  guint n_node_args = n_args % 2 == 0 ? 1 : 0;
  UsTerm node = n_node_args > 0 ? args[0] : action->process->node->name;
  UsTerm start =
      us_is_atom (node) ? parse_start (args + n_node_args, n_args - n_node_args) : US_NONE;
  UsProcess *child;

  if (start == US_NONE)
    return us_action_badarg (action);
  if (!claim_room (action->world))
    {
      us_term_unref (start);
      us_action_read (action, &action->process->node->population);
      return us_action_raise (action, US_ATOM ("system_limit"));
    }
  child = action->child = make_child (action, node, start, options);
  us_action_touch (action, &child->node->population, US_ACCESS_WRITE_PART, US_NONE);
  us_action_connect_to (action, child);
  if (options->link)
    us_action_link (action, child);
  if (!options->monitor)
    return child->pid;
  return US_TUPLE (child->pid,
                   us_action_monitor (action, child, child->pid, &options->monitor_options));
}

static UsTerm
spawn (UsAction *action, const UsTerm *args)
{
  return spawn_with (action, args, action->bif->arity, &(UsSpawnOptions){ 0 });
}

static UsTerm
spawn_link (UsAction *action, const UsTerm *args)
{
  return spawn_with (action, args, action->bif->arity, &(UsSpawnOptions){ .link = TRUE });
}

static UsTerm
spawn_monitor (UsAction *action, const UsTerm *args)
{
  return spawn_with (action, args, action->bif->arity, &(UsSpawnOptions){ .monitor = TRUE });
}

static UsTerm
spawn_opt (UsAction *action, const UsTerm *args)
{
  UsSpawnOptions options = { 0 };
  guint n_args = action->bif->arity - 1;

  if (!parse_options (args[n_args], &options))
    return us_refuse_options (action, args[n_args]);
  return spawn_with (action, args, n_args, &options);
}

#define SPAWN_FORMS(name, n_options)                                                               \
  { "erlang", #name, 1 + (n_options), .effect = US_EFFECT (SPAWN, name) },                         \
      { "erlang", #name, 2 + (n_options), .effect = US_EFFECT (SPAWN, name) },                     \
      { "erlang", #name, 3 + (n_options), .effect = US_EFFECT (SPAWN, name) },                     \
  {                                                                                                \
    "erlang", #name, 4 + (n_options), .effect = US_EFFECT (SPAWN, name)                            \
  }

static const UsBif bifs[] = {
  SPAWN_FORMS (spawn, 0),
  SPAWN_FORMS (spawn_link, 0),
  SPAWN_FORMS (spawn_monitor, 0),
  SPAWN_FORMS (spawn_opt, 1),
  { "unsend", "spawn", 5, .effect = US_EFFECT (SPAWN, spawn_opt) },
};

void
us_spawn_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
