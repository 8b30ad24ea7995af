/* Looking at a world, and adding its processes, nodes and tables. */
#include "us-compare.h"
#include "us-error.h"
#include "us-mailbox.h"
#include "us-run-queue.h"
#include "us-signals.h"

#include <glib/gi18n-lib.h>

void
us_world_add_process (UsWorld *self, UsProcess *process)
{
  g_assert (us_world_find_process (self, process->number) == NULL);
  process->index = us_history_add_track (self->history, &process->track);
  us_numbers_add (&self->process_numbers, process->number, process->index);
  us_scheduler_wake (self, process);
}

guint32
us_world_get_next_process_number (UsWorld *self, gboolean system)
{
  return self->outside.depth == 0 ? self->process_numbers.next[system]
                                  : us_world_number_setup_process (self);
}

void
us_world_reserve_numbers (UsWorld *self, guint32 next_process, guint32 next_message)
{
  self->process_numbers.next[FALSE] = MAX (self->process_numbers.next[FALSE], next_process);
  self->message_numbers.next[FALSE] = MAX (self->message_numbers.next[FALSE], next_message);
}

void
us_world_get_next_numbers (UsWorld *self, guint32 *next_process, guint32 *next_message)
{
  *next_process = self->process_numbers.next[FALSE];
  *next_message = self->message_numbers.next[FALSE];
}

UsCode *
us_world_get_code (UsWorld *self)
{
  return self->code;
}

UsHistory *
us_world_get_history (UsWorld *self)
{
  return self->history;
}

UsProcess *
us_world_get_entry (UsWorld *self)
{
  return self->entry;
}

UsTerm
us_world_get_home_node (UsWorld *self)
{
  return self->home->name;
}

UsTerm
us_node_get_key (const UsNode *self)
{
  return us_tuple_get (self->names->name, 1);
}

UsNode *
us_world_get_node (UsWorld *self, UsTerm key)
{
  UsNode *node = g_hash_table_lookup (self->shared.nodes, US_TERM_TO_POINTER (key));

  if (node == NULL)
    {
      g_auto (UsTerm) names = US_TUPLE (US_ATOM ("names"), us_term_ref (key));

      node = g_new0 (UsNode, 1);
      node->name = us_is_tuple (key) ? us_tuple_get (key, 0) : key;
      node->names = us_world_get_table (self, names);
      node->population.key = US_ATOM ("processes");
      node->watchers.name = US_ATOM ("node_monitors");
      us_node_code_init (&node->code);
      g_hash_table_insert (self->shared.nodes, US_TERM_TO_POINTER (us_node_get_key (node)), node);
    }
  return node;
}

UsTable *
us_world_get_table (UsWorld *self, UsTerm name)
{
  UsTable *table = g_hash_table_lookup (self->shared.tables, US_TERM_TO_POINTER (name));

  if (table == NULL)
    {
      table = g_new0 (UsTable, 1);
      table->name = us_term_ref (name);
      g_hash_table_insert (self->shared.tables, US_TERM_TO_POINTER (name), table);
    }
  return table;
}

UsEventId
us_world_get_registrations_end (UsWorld *self)
{
  return MIN (self->registrations_end, self->history->n_events);
}

guint32
us_world_get_n_processes (UsWorld *self)
{
  return self->history->tracks->len;
}

UsProcess *
us_world_get_process (UsWorld *self, guint32 index)
{
  return us_world_track (self, index);
}

UsProcess *
us_world_find_process (UsWorld *self, guint32 number)
{
  guint32 index = us_numbers_find (&self->process_numbers, number);

  return index != US_NO_INDEX ? us_world_track (self, index) : NULL;
}

UsProcess *
us_world_find_pid (UsWorld *self, UsTerm pid)
{
  UsProcess *process = us_world_find_process (self, us_pid_number (pid));

  if (process == NULL || process->pid != pid)
    return NULL;
  /* One that has moved is spawned, and asking its spawn would miss the cache. */
  return process->track.step > 0 || us_world_is_spawned (self, process) ? process : NULL;
}

gboolean
us_world_is_spawned (UsWorld *self, const UsProcess *process)
{
  if (process->track.spawn == US_NO_EVENT)
    return !process->dropped;
  return us_world_is_done (self, process->track.spawn);
}

UsEventId
us_world_find_message (UsWorld *self, guint32 number)
{
  return us_numbers_find (&self->message_numbers, number);
}

/* The signal that carries the message of @send follows the nodeups of a connection that it made. */
static const UsSignal *
find_carrier (UsWorld *self, UsEventId send)
{
  return us_world_get_signal (self, us_ids_count_below (&self->signals.sends, send + 1) - 1);
}

UsEventId
us_world_get_posting (UsWorld *self, UsEventId send)
{
  const UsEvent *event = us_world_event (self, send);
  UsEventId delivery;

  if (event->flags & US_EVENT_POSTS)
    return send;
  if (event->kind != US_KIND_SEND || !(event->flags & US_EVENT_SIGNALS))
    return US_NO_EVENT;
  delivery = find_carrier (self, send)->delivered;
  if (delivery == US_NO_EVENT || !(us_world_event (self, delivery)->flags & US_EVENT_POSTS))
    return US_NO_EVENT;
  return delivery;
}

static const UsSignal *
find_posted_signal (UsWorld *self, UsEventId posting)
{
  if (us_world_event (self, posting)->kind != US_KIND_DELIVER)
    return NULL;
  return us_world_get_signal (self, us_world_find_delivered_signal (self, posting));
}

UsEventId
us_world_get_sending (UsWorld *self, UsEventId posting)
{
  const UsSignal *signal = find_posted_signal (self, posting);

  return signal != NULL && us_signal_is_send (signal) ? signal->sent : posting;
}

UsProcess *
us_world_get_sender (UsWorld *self, UsEventId posting)
{
  const UsSignal *signal = find_posted_signal (self, posting);
  guint32 track =
      signal != NULL ? us_signal_get_sender (signal) : us_world_event (self, posting)->track;

  return track != US_NO_TRACK ? us_world_track (self, track) : NULL;
}

static void
note_name (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
           gpointer name)
{
  if (cell->table != NULL && us_is_record (cell->table->name, US_ATOM ("names"), 2))
    *(UsTerm *)name = cell->key;
}

UsTerm
us_world_get_sent_name (UsWorld *self, UsEventId send)
{
  const UsSignal *carrier =
      us_world_event (self, send)->flags & US_EVENT_SIGNALS ? find_carrier (self, send) : NULL;
  UsTerm name = US_NONE;

  if (carrier != NULL && carrier->kind == US_SIGNAL_UNDER_WAY && us_is_tuple (carrier->ref))
    return us_tuple_get (carrier->ref, 0);
  us_history_foreach_access (self->history, send, note_name, &name);
  return name;
}

const UsIds *
us_world_list_outputs (UsWorld *self)
{
  return &self->effects.outputs;
}

const char *
us_world_get_prelude (UsWorld *self)
{
  return self->outside.prelude->str;
}

void
us_world_append_prelude (UsWorld *self, const char *text)
{
  g_string_append (self->outside.prelude, text);
}

gint64
us_world_get_time (UsWorld *self)
{
  return us_clock_now (&self->clock);
}

gint64
us_world_count_ms_left (UsWorld *self, gint64 ns)
{
  return us_clock_count_ms_left (&self->clock, ns);
}

gint64
us_world_get_event_time (UsWorld *self, UsEventId id)
{
  return us_clock_find_epoch (&self->clock, id)->time;
}

guint64
us_world_count_steps (UsWorld *self)
{
  guint64 steps = 0;

  for (guint32 i = 0; i < self->history->tracks->len; i++)
    steps += us_world_track (self, i)->track.step - us_world_track (self, i)->track.first_step;
  return steps;
}

UsTerm
us_world_get_halt (UsWorld *self)
{
  return self->shared.halt.value;
}

gboolean
us_world_has_delayed_message (UsWorld *self)
{
  return self->arrivals.is_delayed;
}

void
us_world_set_memory_budget (UsWorld *self, gsize bytes)
{
  self->budget = bytes;
}

gsize
us_world_get_memory_budget (UsWorld *self)
{
  return self->budget;
}

gsize
us_world_get_bytes (UsWorld *self)
{
  /* Each event may also have a number, and a place in a mailbox. */
  return us_term_live_bytes () + us_history_get_bytes (self->history) + self->checkpoints.bytes
         + self->history->n_events * sizeof (UsEventId)
         + self->history->tracks->len * sizeof (UsProcess)
         + self->signals.all->len * sizeof (UsSignal) + self->clock.epochs->len * sizeof (UsEpoch);
}

guint32
us_world_count_events_before (UsWorld *self, const UsProcess *process, guint64 step)
{
  const UsIds *events = &process->track.events;
  guint32 low = 0;
  guint32 high = events->length;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (us_world_event (self, events->items[middle])->step < step)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

GArray *
us_world_list_registrations (UsWorld *self)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (UsRegistration));

  for (guint i = 0; i < self->shared.registrations->len; i++)
    {
      UsRegistration registration = g_array_index (self->shared.registrations, UsRegistration, i);

      if (registration.removal != US_NO_EVENT
          && us_event_is_dropped (us_world_event (self, registration.removal)))
        registration.removal = US_NO_EVENT;
      if (us_world_is_done (self, registration.added))
        g_array_append_val (list, registration);
    }
  return list;
}

gboolean
us_world_compile (UsWorld *self, UsTerm module, GError **error)
{
  return us_code_find_module (self->code, module) != NULL || us_code_is_missing (self->code, module)
         || self->setups.load (self, module, self->setups.load_data, error);
}

void
us_world_boot_node (UsWorld *self, UsNode *node)
{
  if (!g_ptr_array_find (self->setups.booted, node, NULL))
    g_ptr_array_add (self->setups.booted, node);
  self->setups.n_modules_seen = 0;
}

void
us_set_over_budget (GError **error)
{
  g_set_error_literal (error, US_ERROR, US_ERROR_MEMORY,
                       _ ("The run needs more than its memory budget, which --memory raises."));
}
