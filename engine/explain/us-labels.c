/* The labels of a world are kept with it, and brought up to date as its run grows. */
#include "us-labels.h"

#include "us-events.h"
#include "us-language.h"
#include "us-list.h"
#include "us-locator.h"
#include "us-map.h"
#include "us-phrase.h"
#include "us-start-name.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define LABELS_KEY "us-labels"
#define MAX_NAME 40

/* Steps that one update may run again, to read supervisors' frames and dictionaries. */
#define BUDGET 5000000

/* Each wins over those before it. */
typedef enum
{
  FROM_NOTHING,
  FROM_START,
  FROM_SET_LABEL,
  FROM_REGISTRATION,
} Source;

typedef struct
{
  const char *name; /* in the chunk, so equal names are one pointer */
  Source source;
  guint32 ordinal;
  guint64 steps_seen;
  gboolean is_mentioned;
} Label;

typedef struct
{
  GArray *labels; /* by process */
  GStringChunk *names;
  GHashTable *counts[2]; /* of the user's processes and of the system's: name → how many have it */
  UsIds mentioned;
  UsIds tasks; /* the processes that have yet to receive their order */
  guint32 n_counted;

  /* How far the run was known. */
  guint32 n_events;
  guint32 n_dropped;
  guint n_own_modules;
  guint n_modules;
  UsTerm last_value; /* only compared: a search reuses the ids of events */
} Labels;

static void
labels_free (gpointer data)
{
  Labels *self = data;

  g_array_unref (self->labels);
  g_string_chunk_free (self->names);
  g_hash_table_unref (self->counts[FALSE]);
  g_hash_table_unref (self->counts[TRUE]);
  us_ids_clear (&self->mentioned);
  us_ids_clear (&self->tasks);
  g_free (self);
}

static Label *
get_label (Labels *self, guint32 index)
{
  return &g_array_index (self->labels, Label, index);
}

/* A name such as 'pool-1' is clear without its quotes. Returns: @name */
static char *
unquote (char *name)
{
  gsize end =
      *name == '\'' ? 1 + strspn (name + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.@:") : 0;

  if (end > 1 && g_ascii_isalpha (name[1]) && g_str_equal (name + end, "'"))
    {
      memmove (name, name + 1, end - 1);
      name[end - 1] = '\0';
    }
  return name;
}

/* @name: (transfer full) */
static void
give_name (Labels *self, const UsProcess *process, Source source, char *name)
{
  Label *label = get_label (self, process->index);
  const char *kept = g_string_chunk_insert_const (self->names, unquote (name));

  g_free (name);
  if (source < label->source || label->source == FROM_REGISTRATION)
    return;
  if (kept != label->name && process->index < self->n_counted)
    self->n_counted = 0;
  label->name = kept;
  label->source = source;
}

/* A supervisor has the child's record at hand while it starts it. */
static UsTerm
find_child_id (UsWorld *world, UsLocator *locator, const UsProcess *process)
{
  const UsEvent *spawn =
      process->track.spawn != US_NO_EVENT ? us_event_get (world, process->track.spawn) : NULL;
  UsProcess *parent = spawn != NULL ? us_event_get_process (world, spawn) : NULL;
  const UsMachine *machine = parent != NULL && us_process_get_behaviour (parent).is_supervisor
                                 ? us_locator_reach (locator, parent, spawn->step)
                                 : NULL;
  UsFrame frame;

  if (machine == NULL)
    return US_NONE;
  for (frame = us_machine_get_top_frame (machine); us_machine_get_caller (machine, &frame);)
    if (frame.site->function->name == US_ATOM ("do_start_child"))
      {
        UsTerm child = us_frame_lookup (&frame, US_ATOM ("Child"));

        return us_is_tuple (child) && us_tuple_size (child) > 2 ? us_tuple_get (child, 2) : US_NONE;
      }
  return US_NONE;
}

static void
name_by_start (Labels *self, UsWorld *world, UsLocator *locator, const UsProcess *process)
{
  UsBehaviour behaviour = us_process_get_behaviour (process);
  UsTerm name = behaviour.registered;

  if (us_process_awaits_order (process))
    us_ids_append (&self->tasks, process->index);

  /* What a set-up registers is no event. */
  if (name == US_NONE && us_process_is_system (process))
    name = process->name.value;
  if (name != US_NONE)
    give_name (self, process, FROM_REGISTRATION, us_phrase_name (name, MAX_NAME));
  else if ((name = find_child_id (world, locator, process)) != US_NONE
           || (name = behaviour.module) != US_NONE)
    give_name (self, process, FROM_START, us_phrase_name (name, MAX_NAME));
  else
    give_name (self, process, FROM_START,
               us_process_name_function (us_world_get_code (world), process));
}

/* Returns: whether @process, a task, has received anything. */
static gboolean
name_by_order (Labels *self, UsWorld *world, const UsProcess *process)
{
  for (guint32 i = 0; i < process->track.events.length; i++)
    {
      const UsEvent *event = us_event_get (world, process->track.events.items[i]);

      if (event->kind != US_KIND_RECEIVE)
        continue;
      if (us_task_read_order (event->value) != US_NONE)
        give_name (
            self, process, FROM_START,
            us_start_name_function (us_world_get_code (world), us_task_read_order (event->value)));
      return TRUE;
    }
  return FALSE;
}

static void
name_tasks (Labels *self, UsWorld *world)
{
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->tasks.length; i++)
    if (!name_by_order (self, world, us_world_get_process (world, self->tasks.items[i])))
      self->tasks.items[n_kept++] = self->tasks.items[i];
  self->tasks.length = n_kept;
}

/* Library functions are compiled when they are first called. */
static gboolean
has_set_any_label (UsWorld *world)
{
  const UsModule *module = us_code_find_module (us_world_get_code (world), US_ATOM ("proc_lib"));
  const UsFunction *function =
      module != NULL ? us_module_find_function (module, US_ATOM ("set_label"), 1) : NULL;

  return function != NULL && function->instructions != NULL;
}

static void
name_by_dictionary (Labels *self, UsLocator *locator, UsProcess *process)
{
  Label *label = get_label (self, process->index);
  g_auto (UsTerm) dictionary = US_NONE;
  const UsMachine *machine;

  if (label->source == FROM_REGISTRATION || label->steps_seen == process->track.last_step
      || process->failed
      || (machine = us_locator_reach (locator, process, process->track.last_step)) == NULL)
    return;
  label->steps_seen = process->track.last_step;
  dictionary = us_machine_get_dictionary (machine);
  US_FOR_EACH (pair, dictionary)
    if (us_tuple_get (pair, 0) == US_ATOM ("$process_label"))
      give_name (self, process, FROM_SET_LABEL, us_phrase_name (us_tuple_get (pair, 1), MAX_NAME));
}

static void
name_by_registration (Labels *self, UsWorld *world, const UsEvent *event)
{
  UsTerm pid = us_event_get_argument (event, 1);
  const UsProcess *process =
      us_is_pid (pid) ? us_world_find_process (world, us_pid_number (pid)) : NULL;

  if (process != NULL)
    give_name (self, process, FROM_REGISTRATION,
               us_phrase_name (us_event_get_argument (event, 0), MAX_NAME));
}

static void
count_names (Labels *self, UsWorld *world)
{
  if (self->n_counted == 0)
    {
      g_hash_table_remove_all (self->counts[FALSE]);
      g_hash_table_remove_all (self->counts[TRUE]);
    }
  for (; self->n_counted < self->labels->len; self->n_counted++)
    {
      const UsProcess *process = us_world_get_process (world, self->n_counted);
      GHashTable *counts = self->counts[us_process_is_system (process)];
      Label *label = get_label (self, self->n_counted);

      label->ordinal = GPOINTER_TO_UINT (g_hash_table_lookup (counts, label->name)) + 1;
      if (!process->dropped)
        g_hash_table_insert (counts, (gpointer)label->name, GUINT_TO_POINTER (label->ordinal));
    }
}

/* A fun is named after a call into another of the user's modules once that is loaded. */
static gboolean
note_modules (Labels *self, UsWorld *world)
{
  const GPtrArray *modules = us_code_get_modules (us_world_get_code (world));
  guint before = self->n_own_modules;

  for (; self->n_modules < modules->len; self->n_modules++)
    self->n_own_modules += !((UsModule *)modules->pdata[self->n_modules])->library;
  return self->n_own_modules != before;
}

static gboolean
has_lost_events (const Labels *self, const UsHistory *history)
{
  return history->n_dropped != self->n_dropped || history->n_events < self->n_events
         || (self->n_events > 0
             && us_history_event (history, self->n_events - 1)->value != self->last_value);
}

static void
update (Labels *self, UsWorld *world)
{
  const UsHistory *history = us_world_get_history (world);
  guint32 n_processes = us_world_get_n_processes (world);
  g_autoptr (UsLocator) locator = NULL;
  guint32 n_named;

  if (note_modules (self, world) || has_lost_events (self, history)
      || n_processes < self->labels->len)
    self->labels->len = self->n_events = self->n_counted = self->mentioned.length =
        self->tasks.length = 0;
  if (self->n_events == history->n_events && self->labels->len == n_processes)
    return;
  locator = us_locator_new (world, BUDGET);
  n_named = self->labels->len;
  g_array_set_size (self->labels, n_processes);
  for (guint32 i = n_named; i < n_processes; i++)
    name_by_start (self, world, locator, us_world_get_process (world, i));
  name_tasks (self, world);
  for (UsEventId id = self->n_events; id < us_world_get_registrations_end (world); id++)
    {
      const UsEvent *event = us_history_event (history, id);

      if (event->kind == US_KIND_REGISTER && !us_event_is_dropped (event))
        name_by_registration (self, world, event);
    }
  self->n_events = history->n_events;
  if (self->n_events > 0)
    self->last_value = us_history_event (history, self->n_events - 1)->value;
  for (guint32 i = 0; has_set_any_label (world) && i < n_processes; i++)
    if (!us_world_get_process (world, i)->dropped)
      name_by_dictionary (self, locator, us_world_get_process (world, i));
  self->n_dropped = history->n_dropped;
  count_names (self, world);
}

static Labels *
get_labels (UsWorld *world)
{
  Labels *self = g_dataset_get_data (world, LABELS_KEY);

  if (self == NULL)
    {
      self = g_new (Labels, 1);
      *self = (Labels){ g_array_new (FALSE, TRUE, sizeof (Label)),
                        g_string_chunk_new (1024),
                        { g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL) } };
      g_dataset_set_data_full (world, LABELS_KEY, self, labels_free);
    }
  update (self, world);
  return self;
}

static char *
format_label (Labels *self, const UsProcess *process)
{
  const Label *label = get_label (self, process->index);
  gpointer count = g_hash_table_lookup (self->counts[us_process_is_system (process)], label->name);
  gboolean ends_in_digit = g_ascii_isdigit (label->name[MAX (strlen (label->name), 1) - 1]);

  if (GPOINTER_TO_UINT (count) <= 1)
    return g_strdup (label->name);
  return g_strdup_printf ("%s %s%u", label->name, ends_in_digit ? "#" : "", label->ordinal);
}

const char *
us_process_get_label_stem (UsWorld *world, const UsProcess *process)
{
  return get_label (get_labels (world), process->index)->name;
}

char *
us_process_label (UsWorld *world, const UsProcess *process)
{
  Labels *self;

  /* The branches of a while-program have only their numbers. */
  if (!us_world_get_language (world)->has_messages)
    return g_strdup_printf (_ ("process %u"), process->number);
  self = get_labels (world);
  if (!get_label (self, process->index)->is_mentioned)
    us_ids_append (&self->mentioned, process->index);
  get_label (self, process->index)->is_mentioned = TRUE;
  return format_label (self, process);
}

char *
us_process_label_first (UsWorld *world, const UsProcess *process)
{
  return us_world_get_language (world)->has_messages
             ? us_process_label (world, process)
             : g_strdup_printf (_ ("Process %u"), process->number);
}

UsProcess *
us_world_find_labelled (UsWorld *world, const char *label)
{
  Labels *self = get_labels (world);
  UsProcess *found = NULL;

  for (guint32 i = 0; i < self->labels->len && (found == NULL || us_process_is_system (found)); i++)
    {
      UsProcess *process = us_world_get_process (world, i);
      g_autofree char *own =
          !process->dropped && g_str_has_prefix (label, get_label (self, i)->name)
              ? format_label (self, process)
              : NULL;

      if (g_strcmp0 (own, label) == 0)
        found = process;
    }
  return found;
}

void
us_world_take_mentioned (UsWorld *world, UsIds *indices)
{
  Labels *self = g_dataset_get_data (world, LABELS_KEY);

  while (self != NULL && self->mentioned.length > 0)
    {
      guint32 index = self->mentioned.items[--self->mentioned.length];

      get_label (self, index)->is_mentioned = FALSE;
      if (index < us_world_get_n_processes (world))
        us_ids_append (indices, index);
    }
}
