/* What a node has used so far, for erlang:statistics/1, memory/0 and system_info/1. It is an input,
 * like the clock: it follows from the run, but has no causes. */
#include "us-effects.h"
#include "us-map.h"

/* A process counts as far as its last event, as whoever runs it may have taken it further. */
static guint64
count_steps (UsAction *action, const UsProcess *process)
{
  const UsTrack *track = &process->track;

  if (process == action->process)
    return track->step;
  return track->n_done > 0
             ? us_world_event (action->world, track->events.items[track->n_done - 1])->step
             : 0;
}

static UsTerm
get_usage (UsAction *action, const UsTerm *args)
{
  gint64 n_steps = 0;
  gint64 n_events = 0;
  gint64 n_alive = 0;

  for (guint32 i = 0; i < us_world_get_n_processes (action->world); i++)
    {
      const UsProcess *process = us_world_track (action->world, i);

      if (process->node != action->process->node || us_process_is_system (process)
          || !us_world_is_spawned (action->world, process))
        continue;
      n_steps += (gint64)count_steps (action, process);
      n_events += process->track.n_done;
      n_alive += !us_process_has_exited (process);
    }
  return us_map_new (3,
                     (UsTerm[]){ US_ATOM ("steps"), us_small (n_steps), US_ATOM ("events"),
                                 us_small (n_events), US_ATOM ("processes"), us_small (n_alive) });
}

/* Unlike the rest, it depends on each spawn and exit, as processes/0 does. */
static UsTerm
count_processes (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) usage = get_usage (action, args);

  us_action_read (action, &action->process->node->population);
  return us_map_get (usage, US_ATOM ("processes"));
}

typedef struct
{
  UsHistory *history;
  gint64 count;
} AtomCount;

static void
count_if_made (gpointer key, gpointer cell, gpointer data)
{
  AtomCount *self = data;

  self->count += us_history_has_written_part (self->history, cell);
}

static UsTerm
count_made_atoms (UsAction *action, const UsTerm *args)
{
  AtomCount atoms = { action->world->history };

  us_table_foreach_cell (&action->process->node->code.atoms, count_if_made, &atoms);
  return us_small (atoms.count);
}

static const UsBif bifs[] = {
  { "unsend_runtime", "usage", 0, NULL, US_EFFECT (INPUT, get_usage) },
  { "unsend_runtime", "count_processes", 0, NULL, US_EFFECT (INSPECT, count_processes) },
  { "unsend_runtime", "count_made_atoms", 0, NULL, US_EFFECT (INPUT, count_made_atoms) },
};

void
us_usage_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
