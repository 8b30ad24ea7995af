/* The world's tables:
 *   partitions_begun   {Node, Other}: true, from its fault to that which heals it
 *   write_faults       Node: true, until a write there has failed */
#include "us-faults.h"
#include "us-compare.h"
#include "us-effects.h"
#include "us-error.h"
#include "us-future.h"
#include "us-legacy.h"
#include "us-nodes.h"
#include "us-walk.h"

#include <glib/gi18n-lib.h>

#define INTERNED_KEY "us-faults"

/* A reason lies near the top of a message. */
#define MAX_SUBTERMS 200

#define AS_NAME(kind, name) name,
static const char *const names[] = { US_FAULT_KINDS (AS_NAME) };
#undef AS_NAME

#define REASONS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define SOCKET_REASONS "closed", "tcp_closed", "ssl_closed", "econnreset", "enotconn"

static const char *const *const reasons[] = {
  [US_FAULT_PARTITION] = REASONS ("noconnection", "nodedown", "noconnect", "etimedout",
                                  "ehostunreach", SOCKET_REASONS),
  [US_FAULT_HEAL] = REASONS (NULL),
  [US_FAULT_CRASH] = REASONS ("noconnection", "nodedown", "noconnect", "noproc", "boot_failed",
                              "econnrefused", SOCKET_REASONS),
  [US_FAULT_KILL] = REASONS ("killed", "noproc"),
  [US_FAULT_RESET] = REASONS (SOCKET_REASONS),
  [US_FAULT_WRITE] = REASONS ("enospc"),
};

const char *
us_fault_kind_name (UsFaultKind kind)
{
  return names[kind];
}

UsFaultKind
us_fault_get_kind (UsTerm fault)
{
  UsFaultKind kind = 0;

  while (!g_str_equal (names[kind], us_atom_name (us_tuple_get (fault, 0))))
    kind++;
  return kind;
}

static UsFaultKinds
parse_kind (const char *name)
{
  UsFaultKinds kinds = g_str_equal (name, "all") ? US_ALL_FAULT_KINDS : 0;

  for (UsFaultKind kind = 0; kind < US_N_FAULT_KINDS; kind++)
    kinds |= (UsFaultKinds)g_str_equal (name, names[kind]) << kind;
  return kinds & ~(1U << US_FAULT_HEAL);
}

gboolean
us_fault_kinds_parse (const char *text, UsFaultKinds *kinds, GError **error)
{
  g_auto (GStrv) words = g_strsplit (*text != '\0' ? text : " ", ",", -1);

  *kinds = 0;
  for (char **word = words; *word != NULL; word++)
    {
      if (parse_kind (g_strstrip (*word)) == 0)
        {
          g_set_error (
              error, US_ERROR, US_ERROR_REFUSED,
              _ ("A kind of fault is partition, crash, kill, reset, write or all, not “%s”."),
              *word);
          return FALSE;
        }
      *kinds |= parse_kind (*word);
    }
  return TRUE;
}

char *
us_fault_kinds_format (UsFaultKinds kinds)
{
  GString *out = g_string_new (NULL);

  for (UsFaultKind kind = 0; kind < US_N_FAULT_KINDS; kind++)
    if (kinds >> kind & 1)
      g_string_append_printf (out, "%s%s", out->len > 0 ? "," : "", names[kind]);
  return g_string_free (out, out->len == 0);
}

gboolean
us_fault_shows_in (UsTerm fault, UsTerm term)
{
  const char *const *wanted = reasons[us_fault_get_kind (fault)];
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  for (guint i = 0; term != US_NONE && i < MAX_SUBTERMS; i++, term = us_walk_next (&walk, term))
    if (us_is_atom (term) && g_strv_contains (wanted, us_atom_name (term)))
      return TRUE;
  return FALSE;
}

gboolean
us_world_has_faults (UsWorld *self)
{
  return !us_legacy_applies (self->code, US_LEGACY_MODULES_OF_0_2);
}

UsTerm
us_world_intern_fault (UsWorld *self, UsTerm fault)
{
  GHashTable *interned = g_dataset_get_data (self, INTERNED_KEY);
  gpointer known;

  if (interned == NULL)
    {
      interned = g_hash_table_new_full (us_pointer_hash, us_pointer_equal, us_pointer_unref, NULL);
      g_dataset_set_data_full (self, INTERNED_KEY, interned, (GDestroyNotify)g_hash_table_unref);
    }
  known = g_hash_table_lookup (interned, US_TERM_TO_POINTER (fault));
  if (known == NULL)
    g_hash_table_add (interned, known = US_TERM_TO_POINTER (fault));
  else
    us_term_unref (fault);
  return US_POINTER_TO_TERM (known);
}

/* Listing */

typedef struct
{
  UsWorld *world;
  UsFaultKinds kinds;
  GArray *faults;
} UsListing;

static gboolean
wants (const UsListing *self, UsFaultKind kind)
{
  return (self->kinds >> kind & 1) != 0;
}

/* @other: US_NONE if the kind has one subject. */
static void
add (UsListing *self, UsFaultKind kind, UsTerm subject, UsTerm other)
{
  UsTerm fault;

  if (!wants (self, kind))
    return;
  fault = us_world_intern_fault (
      self->world, other != US_NONE ? US_TUPLE (us_atom (names[kind]), subject, other)
                                    : US_TUPLE (us_atom (names[kind]), us_term_ref (subject)));
  g_array_append_val (self->faults, fault);
}

static UsTable *
get_begun (UsWorld *world)
{
  return us_world_get_table (world, US_ATOM ("partitions_begun"));
}

/* Neither is listed between a fault and the call that carries it out. */
static void
add_partition (UsListing *self, UsTerm node, UsTerm other)
{
  g_auto (UsTerm) sides = US_TUPLE (node, other);
  gboolean is_cut = us_table_peek (us_world_get_partitions (self->world), sides) != US_NONE;

  if (is_cut == (us_table_peek (get_begun (self->world), sides) != US_NONE))
    add (self, is_cut ? US_FAULT_HEAL : US_FAULT_PARTITION, node, other);
}

/* The first node comes last: as a rule it only runs the test. */
static void
add_node_faults (UsListing *self)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (UsTerm));
  const UsTerm *all;

  US_TABLE_FOREACH (cell, us_world_get_lives (self->world))
    if (cell->value != US_ATOM ("first"))
      g_array_append_val (nodes, cell->key);
  all = (const UsTerm *)g_array_append_val (nodes, self->world->home->name)->data;
  for (guint j = 1; j < nodes->len; j++)
    for (guint i = 0; i < j; i++)
      add_partition (self, all[i], all[j]);
  for (guint i = 0; nodes->len > 2 && i < nodes->len; i++)
    add_partition (self, all[i], US_ATOM ("all"));
  for (guint i = 0; i + 1 < nodes->len; i++)
    add (self, US_FAULT_CRASH, all[i], US_NONE);
  for (guint i = 0; i < nodes->len; i++)
    add (self, US_FAULT_WRITE, all[i], US_NONE);
}

static void
add_kills (UsListing *self)
{
  for (guint32 i = 0; i < us_world_get_n_processes (self->world); i++)
    {
      const UsProcess *process = us_world_track (self->world, i);

      if (!us_process_is_system (process) && !process->failed && !us_process_has_exited (process)
          && us_world_is_spawned (self->world, process))
        add (self, US_FAULT_KILL, process->pid, US_NONE);
    }
}

static UsTable *
get_connections (UsWorld *world)
{
  return us_world_get_table (world, US_ATOM ("socket_connections"));
}

GArray *
us_world_list_faults (UsWorld *self, UsFaultKinds kinds)
{
  UsListing listing = { self, kinds, g_array_new (FALSE, FALSE, sizeof (UsTerm)) };

  if (!us_world_has_faults (self) || us_world_is_halted (self))
    return listing.faults;
  add_node_faults (&listing);
  if (wants (&listing, US_FAULT_KILL))
    add_kills (&listing);
  if (wants (&listing, US_FAULT_RESET))
    US_TABLE_FOREACH (cell, get_connections (self))
      add (&listing, US_FAULT_RESET, cell->key, US_NONE);
  return listing.faults;
}

static gboolean
is_running (UsWorld *world, UsTerm node)
{
  return node == world->home->name || node == US_ATOM ("all")
         || us_table_peek (world->shared.running_nodes, node) != US_NONE;
}

gboolean
us_world_would_feel (UsWorld *self, UsTerm fault)
{
  UsTerm subject = us_tuple_get (fault, 1);

  switch (us_fault_get_kind (fault))
    {
    case US_FAULT_HEAL:
    case US_FAULT_KILL:
      return TRUE;
    case US_FAULT_RESET:
      return us_table_peek (us_world_get_table (self, US_ATOM ("sockets")),
                            us_tuple_get (subject, 0))
             != US_NONE;
    default:
      return is_running (self, subject)
             && is_running (self, us_tuple_get (fault, us_tuple_size (fault) - 1));
    }
}

UsTerm
us_world_find_fault (UsWorld *self, UsTerm term)
{
  g_autoptr (GArray) faults = us_world_list_faults (self, US_ALL_FAULT_KINDS);

  for (guint i = 0; i < faults->len; i++)
    if (us_equal (g_array_index (faults, UsTerm, i), term))
      return g_array_index (faults, UsTerm, i);
  return US_NONE;
}

void
us_world_list_injected (UsWorld *self, UsIds *ids)
{
  for (guint32 i = 0; i < us_world_get_n_processes (self); i++)
    {
      UsEventId spawn = us_world_track (self, i)->track.spawn;

      if (spawn != US_NO_EVENT && us_world_event (self, spawn)->kind == US_KIND_FAULT)
        us_ids_append (ids, spawn);
    }
}

/* Injecting */

typedef struct
{
  UsWorld *world;
  UsEventId first;
  UsEventId last;
} UsWriters;

static void
note_writer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
             gpointer data)
{
  UsWriters *writers = data;

  if (mode != US_ACCESS_WRITE || !us_world_is_done (writers->world, id))
    return;
  writers->first = MIN (writers->first, id);
  writers->last = id;
}

static UsWriters
find_writers (UsWorld *world, UsTable *table, UsTerm key)
{
  UsWriters writers = { world, US_NO_EVENT, US_NO_EVENT };

  us_history_foreach_access_to (world->history, us_table_cell (table, key), note_writer, &writers);
  return writers;
}

static void
add_cause (UsIds *causes, UsEventId id)
{
  if (id != US_NO_EVENT)
    us_ids_append (causes, id);
}

static void
add_start (UsWorld *world, UsTerm node, UsIds *causes)
{
  add_cause (causes, find_writers (world, us_world_get_lives (world), node).first);
}

/* Cutting one node off from all is listed once there are two others. */
static void
add_partition_causes (UsWorld *world, UsTerm fault, UsIds *causes)
{
  g_auto (UsTerm) sides = US_TUPLE (us_tuple_get (fault, 1), us_tuple_get (fault, 2));
  g_auto (UsIds) starts = { 0 };

  add_cause (causes, find_writers (world, us_world_get_partitions (world), sides).last);
  add_start (world, us_tuple_get (sides, 0), causes);
  if (us_tuple_get (sides, 1) != US_ATOM ("all"))
    {
      add_start (world, us_tuple_get (sides, 1), causes);
      return;
    }
  US_TABLE_FOREACH (cell, us_world_get_lives (world))
    if (cell->value != US_ATOM ("first"))
      add_start (world, cell->key, &starts);
  us_ids_sort (&starts);
  for (guint32 i = 0; i < MIN (starts.length, 2); i++)
    add_cause (causes, starts.items[i]);
}

void
us_world_list_fault_causes (UsWorld *self, UsTerm fault, UsIds *causes)
{
  UsTerm subject = us_tuple_get (fault, 1);

  switch (us_fault_get_kind (fault))
    {
    case US_FAULT_PARTITION:
    case US_FAULT_HEAL:
      add_partition_causes (self, fault, causes);
      break;
    case US_FAULT_KILL:
      /* Races are read from the future too, where its spawn may be. */
      add_cause (causes, us_world_find_process (self, us_pid_number (subject))->track.spawn);
      break;
    case US_FAULT_RESET:
      add_cause (causes, find_writers (self, get_connections (self), subject).first);
      break;
    default:
      add_start (self, subject, causes);
    }
}

static void
drop_all_future (UsWorld *world)
{
  g_auto (UsIds) future = { 0 };

  for (UsEventId id = us_world_find_first_future (world); id < world->history->n_events; id++)
    if (!us_world_is_done (world, id) && !us_event_is_dropped (us_world_event (world, id)))
      us_ids_append (&future, id);
  if (future.length > 0)
    us_world_drop (world, &future);
}

UsEventId
us_world_inject (UsWorld *self, UsTerm fault, const UsChoice *choice)
{
  UsFaultKind kind = us_fault_get_kind (fault);
  UsAction *action;

  drop_all_future (self);
  action = us_world_begin_action (self, NULL, US_KIND_FAULT, choice);
  action->value = us_term_ref (fault);
  action->child = us_process_new (
      self->home,
      action->choice->numbered ? action->choice->number
                               : us_world_get_next_process_number (self, TRUE),
      US_TUPLE (US_ATOM ("unsend_fault"), US_ATOM ("inject"), US_LIST (us_term_ref (fault))),
      self->console->pid);
  us_process_put_out_of_band (action->child);
  us_world_list_fault_causes (self, fault, &action->causes);
  if (kind == US_FAULT_PARTITION || kind == US_FAULT_HEAL)
    {
      g_auto (UsTerm) sides = US_TUPLE (us_tuple_get (fault, 1), us_tuple_get (fault, 2));

      us_action_write (action, us_table_cell (get_begun (self), sides),
                       kind == US_FAULT_PARTITION ? US_TRUE : US_NONE);
    }
  return us_action_commit (action);
}

/* Writes that fail */

static UsCell *
get_write_fault (UsAction *action, UsTerm node)
{
  return us_table_cell (us_world_get_table (action->world, US_ATOM ("write_faults")), node);
}

gboolean
us_action_take_write_fault (UsAction *self)
{
  UsCell *cell = get_write_fault (self, self->process->node->name);

  if (us_action_is_outside (self) || us_action_read (self, cell) == US_NONE)
    return FALSE;
  us_action_write (self, cell, US_NONE);
  return TRUE;
}

static UsTerm
fail_next_write (UsAction *action, const UsTerm *args)
{
  us_action_write (action, get_write_fault (action, args[0]), US_TRUE);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "unsend", "fail_next_write", 1, .effect = US_EFFECT (WRITE, fail_next_write) },
};

void
us_faults_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
