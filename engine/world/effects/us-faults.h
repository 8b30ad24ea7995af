/* Faults: what the user or a search does to a run from outside its program.
 *
 * A fault is a term. Injecting it is an event of no process, which spawns a system process; that
 * does the damage with ordinary calls, in unsend_fault.erl. So causes, rollback and races need no
 * more code. Nodes go by their names, so a partition outlasts a restart. */
#pragma once
#include "us-action.h"
#include "us-choice.h"

#define US_FAULT_KINDS(X)                                                                          \
  /* {partition, Node, Other}, where Other may be `all`. */                                        \
  X (PARTITION, "partition")                                                                       \
  /* {heal, Node, Other} ends that partition. */                                                   \
  X (HEAL, "heal")                                                                                 \
  /* {crash, Node} */                                                                              \
  X (CRASH, "crash")                                                                               \
  /* {kill, Pid} */                                                                                \
  X (KILL, "kill")                                                                                 \
  /* {reset, {Socket, ClientPort, ServerPort}} */                                                  \
  X (RESET, "reset")                                                                               \
  /* {write, Node}: the next write to a file there fails. */                                       \
  X (WRITE, "write")

#define AS_ENUM(kind, name) US_FAULT_##kind,
typedef enum
{
  US_FAULT_KINDS (AS_ENUM) US_N_FAULT_KINDS
} UsFaultKind;
#undef AS_ENUM

/* A bit for each kind. */
typedef guint UsFaultKinds;
#define US_ALL_FAULT_KINDS ((1U << US_N_FAULT_KINDS) - 1)

void us_faults_install (UsCode *code);

const char *us_fault_kind_name (UsFaultKind kind);
UsFaultKind us_fault_get_kind (UsTerm fault);

/* @text: names of kinds with commas between, or `all`. A heal is not among them. */
gboolean us_fault_kinds_parse (const char *text, UsFaultKinds *kinds, GError **error);

/* Returns: (transfer full) (nullable): such a text; NULL for none. */
char *us_fault_kinds_format (UsFaultKinds kinds);

/* Whether @term has in it one of the reasons by which a process learns of such a fault. */
gboolean us_fault_shows_in (UsTerm fault, UsTerm term);

/* Whether any can be injected: the modules that old sessions keep know of none. */
gboolean us_world_has_faults (UsWorld *self);

/* Returns: (transfer none): the world's one copy of @fault (transfer full). */
UsTerm us_world_intern_fault (UsWorld *self, UsTerm fault);

/* Returns: (transfer container) (element-type UsTerm): those of @kinds that can be injected now,
 * interned. Nodes that have stopped and connections that are closed stay listed, so that a search
 * can find that a fault races with that. */
GArray *us_world_list_faults (UsWorld *self, UsFaultKinds kinds);

/* FALSE for those. */
gboolean us_world_would_feel (UsWorld *self, UsTerm fault);

/* Returns: (transfer none): the listed fault that equals @term, or US_NONE. */
UsTerm us_world_find_fault (UsWorld *self, UsTerm term);

/* Appends the faults of the run, done or future. */
void us_world_list_injected (UsWorld *self, UsIds *ids);

/* Appends the events without which @fault could not be injected. */
void us_world_list_fault_causes (UsWorld *self, UsTerm fault, UsIds *causes);

/* For us_world_do(). It drops the whole future, which would otherwise be replayed, and let time
 * pass, before anybody could react. @fault: a listed one */
UsEventId us_world_inject (UsWorld *self, UsTerm fault, const UsChoice *choice);

/* Whether its signals need no connection, as those of a peer's controller over standard I/O. */
gboolean us_process_is_out_of_band (UsProcess *self);

/* Returns: whether the write to a file that the action makes is to fail. */
gboolean us_action_take_write_fault (UsAction *self);
