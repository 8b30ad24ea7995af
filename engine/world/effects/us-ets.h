#pragma once
#include "us-action.h"

/* ETS. A table is one cell, which every operation reads, and a cell for each of its keys. The
 * world's tables that hold them:
 *   {ets, Node}               Id: what the table is, and who owns it
 *   {ets_names, Node}         Name: Id
 *   {ets, Name, Type, Id}     Key: the object; in a bag, a list of them with the newest first
 *   {ets_fixed, Id}           Pid: how many times it has fixed the table
 * A process's `owned` has Id: true for each table of its own. */

void us_ets_install (UsCode *code);

/* Part of the exit of @owner: gives the table of @cell, a live cell of its `owned`, to the heir,
 * or deletes it. */
void us_ets_release (UsAction *action, UsProcess *owner, UsCell *cell);

/* A table at the cut. All is borrowed, until the world next changes. */
typedef struct
{
  UsTerm id;
  UsTerm name;
  UsTerm type;       /* set, ordered_set, bag or duplicate_bag */
  UsTerm protection; /* public, protected or private */
  UsTerm owner;
  UsCell *cell;  /* its last write made the table, or changed its name, owner or heir */
  UsTable *rows; /* walk it with US_TABLE_FOREACH */
} UsEtsView;

/* The tables of all processes, system ones included, by owner.
 * Returns: (transfer full) (element-type UsEtsView) */
GArray *us_ets_list (UsWorld *world);

/* Returns: the name with which the table @id is made, wherever the cut is, or US_NONE if that
 * reference is no table's. @is_shared: (out): whether another table may have that name too */
UsTerm us_ets_find_name (UsWorld *world, UsTerm id, gboolean *is_shared);

/* Returns: (transfer full): the objects in one cell of a table's rows, oldest first. */
UsTerm us_ets_list_objects (UsTerm row);
