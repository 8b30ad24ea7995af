#include "us-world.h"
#include "us-budget.h"
#include "us-checkpoints.h"
#include "us-commit.h"
#include "us-compare.h"
#include "us-legacy.h"
#include "us-map.h"
#include "us-run-queue.h"
#include "us-signals.h"

static void
free_table (gpointer table)
{
  us_table_clear (table);
  g_free (table);
}

static void
free_node (gpointer data)
{
  UsNode *node = data;

  us_table_clear (&node->watchers);
  us_node_code_clear (&node->code);
  g_free (node);
}

UsWorld *
us_world_new (UsCode *code, UsLoadFunc load, gpointer load_data)
{
  UsWorld *self = g_new0 (UsWorld, 1);

  self->code = code;
  self->setups.load = load;
  self->setups.run = us_world_prepare_modules;
  self->setups.load_data = load_data;
  self->setups.modules = us_code_get_modules (code);
  self->setups.prepared = g_hash_table_new (NULL, NULL);
  self->setups.booted = g_ptr_array_new ();
  self->setups.finished = g_ptr_array_new ();
  self->actions.bif_names = g_hash_table_new (NULL, NULL);
  self->outside.prelude = g_string_new (NULL);
  self->actions.by_depth = g_ptr_array_new_with_free_func ((GDestroyNotify)us_action_free);
  self->budget = us_get_default_budget ();

  self->history = us_history_new ();
  us_clock_init (&self->clock, us_legacy_applies (code, US_LEGACY_EXACT_TIMERS)
                                   ? US_PACE_OF_EXACT_TIMERS
                                   : US_PACE);
  us_numbers_init (&self->process_numbers);
  us_numbers_init (&self->message_numbers);
  self->process_numbers.next[TRUE] += us_world_count_setup_numbers (self);
  us_scheduler_init (&self->scheduler);
  us_signals_init (&self->signals);
  us_checkpoints_init (&self->checkpoints);
  self->arrivals.keys = g_hash_table_new (NULL, NULL);
  self->variants = g_hash_table_new (NULL, NULL);
  self->recorded.annotations = g_hash_table_new_full (NULL, NULL, NULL, us_pointer_unref);
  self->recorded.setup_inputs = us_map_new (0, NULL);

  self->shared.nodes = g_hash_table_new_full (us_pointer_hash, us_pointer_equal, NULL, free_node);
  self->shared.tables = g_hash_table_new_full (us_pointer_hash, us_pointer_equal, NULL, free_table);
  self->shared.running_nodes = us_world_get_table (self, US_ATOM ("nodes"));
  self->shared.timers = us_world_get_table (self, US_ATOM ("timers"));
  self->shared.halt.key = US_ATOM ("halt");
  self->shared.registrations = g_array_new (FALSE, FALSE, sizeof (UsRegistration));
  self->effects.input = us_term_array_new ();
  self->effects.next_unique = 1;

  self->home = us_world_get_node (self, US_ATOM ("nonode@nohost"));
  self->console =
      us_process_new (self->home, US_SYSTEM_BASE,
                      US_TUPLE (US_ATOM ("unsend_console"), US_ATOM ("serve"), US_NIL), US_NONE);
  self->console->group_leader.value = self->console->pid;
  us_world_add_process (self, self->console);
  return self;
}

void
us_world_free (UsWorld *self)
{
  g_dataset_destroy (self);
  g_ptr_array_unref (self->actions.by_depth);
  us_scheduler_clear (self);
  for (guint32 i = 0; i < self->history->tracks->len; i++)
    us_process_free (us_world_track (self, i));
  us_history_free (self->history);
  us_clock_clear (&self->clock);
  us_numbers_clear (&self->process_numbers);
  us_numbers_clear (&self->message_numbers);
  us_signals_clear (&self->signals);
  us_ids_clear (&self->cut.trackless);
  us_ids_clear (&self->cut.trackless_done);
  us_ids_clear (&self->effects.outputs);
  us_cell_clear (&self->shared.halt);
  g_hash_table_unref (self->arrivals.keys);
  g_hash_table_unref (self->variants);
  g_hash_table_unref (self->recorded.annotations);
  us_term_unref (self->recorded.setup_inputs);
  g_hash_table_unref (self->shared.nodes);
  g_hash_table_unref (self->shared.tables);
  g_hash_table_unref (self->setups.prepared);
  g_ptr_array_unref (self->setups.booted);
  g_ptr_array_unref (self->setups.finished);
  g_hash_table_unref (self->actions.bif_names);
  g_array_unref (self->shared.registrations);
  g_array_unref (self->effects.input);
  g_string_free (self->outside.prelude, TRUE);
  g_free (self);
}

UsProcess *
us_world_start (UsWorld *self, UsTerm node, guint32 number, UsTerm start)
{
  /* The console is on the first node already, which so keeps its tables under its new name. */
  if (node != US_NONE && node != self->home->name)
    {
      g_hash_table_steal (self->shared.nodes, US_TERM_TO_POINTER (self->home->name));
      g_hash_table_steal (self->shared.tables, US_TERM_TO_POINTER (self->home->names->name));
      self->home->name = node;
      us_term_replace (&self->home->names->name, US_TUPLE (US_ATOM ("names"), node));
      g_hash_table_insert (self->shared.nodes, US_TERM_TO_POINTER (node), self->home);
      g_hash_table_insert (self->shared.tables, US_TERM_TO_POINTER (self->home->names->name),
                           self->home->names);

      /* Tests ask for the node of their group leader, and the logger does. */
      if (us_is_record (start, US_ATOM ("unsend_test"), 3))
        self->console->group_leader.value = self->console->pid =
            us_pid_new (node, self->console->number);
    }
  self->entry = us_process_new (self->home, number, start, self->console->pid);
  us_world_add_process (self, self->entry);
  return self->entry;
}
