/* ets:info, and the fixing of tables, which it reports. */
#include "us-ets-table.h"
#include "us-list.h"
#include "us-refusals.h"

/* Among more tables, a name is taken to be shared. */
#define MAX_COMPARED_NAMES 200

/* ets:info (Table, memory) is an estimate, in words. */
#define EMPTY_TABLE_WORDS 305
#define OBJECT_WORDS 8

static const struct
{
  const char *item;
  UsEtsField field;
} plain_items[] = {
  { "decentralized_counters", US_ETS_DECENTRALIZED_COUNTERS },
  { "read_concurrency", US_ETS_READ_CONCURRENCY },
  { "write_concurrency", US_ETS_WRITE_CONCURRENCY },
  { "compressed", US_ETS_COMPRESSED },
  { "owner", US_ETS_OWNER },
  { "name", US_ETS_NAME },
  { "named_table", US_ETS_NAMED },
  { "type", US_ETS_TYPE },
  { "keypos", US_ETS_KEYPOS },
  { "protection", US_ETS_PROTECTION },
};

/* What ets:info/1 lists, in its order. */
static const char *const listed_items[] = {
  "id",
  "decentralized_counters",
  "read_concurrency",
  "write_concurrency",
  "compressed",
  "memory",
  "owner",
  "heir",
  "name",
  "size",
  "node",
  "named_table",
  "type",
  "keypos",
  "protection",
};

static UsTable *
get_fixers (const UsEts *self)
{
  return us_shared_get (us_action_get_world (self->action), US_ATOM ("ets_fixed"), self->id);
}

UsTerm
us_ets_list_fixers (const UsEts *self)
{
  g_auto (UsListBuilder) fixers = { 0 };
  UsTable *table = get_fixers (self);

  us_action_read_table (self->action, table);
  US_TABLE_FOREACH (cell, table)
    if (us_action_find_alive (self->action, cell->key) != NULL)
      us_list_builder_add (&fixers, US_TUPLE (cell->key, cell->value));
  return us_list_builder_end (&fixers, US_NIL);
}

static UsTerm
ets_safe_fixtable (UsAction *action, const UsTerm *args)
{
  UsTerm before;
  UsCell *cell;
  gint64 count;
  UsEts table;

  if (!us_ets_open (&table, action, args[0], US_ETS_READ) || !us_is_boolean (args[1]))
    return us_action_badarg (action);

  cell = us_table_cell (get_fixers (&table), us_action_get_process (action)->pid);
  before = us_action_read (action, cell);
  count = (before == US_NONE ? 0 : us_small_value (before)) + (args[1] == US_TRUE ? 1 : -1);
  us_action_write (action, cell, count > 0 ? us_small (count) : US_NONE);
  return US_TRUE;
}

static gint64
count_objects (const UsEts *self)
{
  gint64 count = 0;

  us_action_read_table (self->action, self->rows);
  if (!self->is_bag)
    return self->rows->n_live;
  US_TABLE_FOREACH (cell, self->rows)
    count += us_list_length (cell->value);
  return count;
}

/* No time is kept for a fixing, so the start of the run stands for it. */
static UsTerm
describe_fixing (const UsEts *self, UsTerm item)
{
  g_auto (UsTerm) fixers = us_ets_list_fixers (self);
  UsTerm start = us_small (0);

  if (fixers == US_NIL || item == US_ATOM ("fixed"))
    return us_boolean (fixers != US_NIL);
  return US_TUPLE (item == US_ATOM ("safe_fixed") ? US_TUPLE (start, start, start) : start,
                   us_term_steal (&fixers));
}

/* Returns: (transfer full): US_NONE if there is no such item. */
static UsTerm
get_item (const UsEts *self, UsTerm item)
{
  UsTerm heir = us_ets_get (self, US_ETS_HEIR);

  for (gsize i = 0; i < G_N_ELEMENTS (plain_items); i++)
    if (g_str_equal (us_atom_name (item), plain_items[i].item))
      return us_ets_get (self, plain_items[i].field);

  if (item == US_ATOM ("id"))
    return us_term_ref (self->id);
  if (item == US_ATOM ("size"))
    return us_small (count_objects (self));
  if (item == US_ATOM ("memory"))
    return us_small (EMPTY_TABLE_WORDS + OBJECT_WORDS * count_objects (self));
  if (item == US_ATOM ("heir"))
    return us_is_tuple (heir) ? us_tuple_get (heir, 0) : heir;
  if (item == US_ATOM ("node"))
    return us_pid_node (us_ets_get (self, US_ETS_OWNER));
  if (item == US_ATOM ("fixed") || item == US_ATOM ("safe_fixed")
      || item == US_ATOM ("safe_fixed_monotonic_time"))
    return describe_fixing (self, item);
  return US_NONE;
}

static UsTerm
describe_missing (UsAction *action, UsTerm name_or_id)
{
  if (!us_is_atom (name_or_id) && !us_is_reference (name_or_id))
    return us_action_badarg (action);
  return US_ATOM ("undefined");
}

static UsTerm
ets_info_1 (UsAction *action, const UsTerm *args)
{
  g_auto (UsListBuilder) items = { 0 };
  UsEts table;

  if (!us_ets_open (&table, action, args[0], US_ETS_LOOK))
    return describe_missing (action, args[0]);
  for (gsize i = 0; i < G_N_ELEMENTS (listed_items); i++)
    {
      UsTerm item = us_atom (listed_items[i]);

      us_list_builder_add (&items, US_TUPLE (item, get_item (&table, item)));
    }
  return us_list_builder_end (&items, US_NIL);
}

static UsTerm
ets_info_2 (UsAction *action, const UsTerm *args)
{
  UsTerm value;
  UsEts table;

  if (!us_ets_open (&table, action, args[0], US_ETS_LOOK))
    return describe_missing (action, args[0]);
  if (args[1] == US_ATOM ("stats") || args[1] == US_ATOM ("binary"))
    return us_refuse_call (action, us_atom_name (args[1]));

  value = us_is_atom (args[1]) ? get_item (&table, args[1]) : US_NONE;
  return value != US_NONE ? value : us_action_badarg (action);
}

static gboolean
has_namesake (UsTable *tables, const UsCell *own, UsTerm name)
{
  if (tables->n_live > MAX_COMPARED_NAMES)
    return TRUE;
  US_TABLE_FOREACH (cell, tables)
    if (cell != own && us_tuple_get (cell->value, US_ETS_NAME) == name)
      return TRUE;
  return FALSE;
}

UsTerm
us_ets_find_name (UsWorld *world, UsTerm id, gboolean *is_shared)
{
  const UsProcess *maker =
      us_world_find_process (world, us_pid_number (us_reference (id)->creator));
  UsTable *tables;
  UsCell *cell;
  UsTerm fields;

  if (maker == NULL)
    return US_NONE;
  tables = us_shared_get (world, US_ATOM ("ets"), us_node_get_key (maker->node));
  cell = us_table_cell (tables, id);
  fields = us_history_get_first_written (us_world_get_history (world), cell);
  if (fields == US_NONE)
    {
      us_cell_release_if_unused (cell);
      return US_NONE;
    }
  *is_shared = has_namesake (tables, cell, us_tuple_get (fields, US_ETS_NAME));
  return us_tuple_get (fields, US_ETS_NAME);
}

static const UsBif bifs[] = {
  { "ets", "info", 1, NULL, US_EFFECT (READ, ets_info_1) },
  { "ets", "info", 2, NULL, US_EFFECT (READ, ets_info_2) },
  { "ets", "safe_fixtable", 2, NULL, US_EFFECT (WRITE, ets_safe_fixtable) },
};

void
us_ets_install_info (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
