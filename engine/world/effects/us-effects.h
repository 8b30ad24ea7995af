#pragma once
#include "us-commit.h"

/* The world's own BIFs, a file to each subject, and what those files offer each other. */

/* us-send.c */

void us_send_install (UsCode *code);

/* Makes the action's value a message to @destination: a pid, an alias, a name on @node, or
 * {Name, Node}. Returns: FALSE if it is none of these, or is a bare name that nobody has. */
gboolean us_action_address (UsAction *self, UsNode *node, UsTerm destination, UsTerm message);

/* us-spawn.c */

void us_spawn_install (UsCode *code);

/* Whether it was spawned with the option unsend_system_tree, or by one that is in such a tree. */
gboolean us_process_is_in_system_tree (UsProcess *self);

/* us-registry.c */

void us_registry_install (UsCode *code);

/* For a name whose set-up, if it has one, has been made. */
UsTerm us_action_read_name (UsAction *self, UsNode *node, UsTerm name);

/* Returns: (transfer none): the pid that has @name, if reading @cell is all that a send to that
 * name would do; else US_NONE. */
UsTerm us_node_find_plain_name (UsNode *self, UsTerm name, UsCell **cell);

/* Each is the first that an action does.
 * Returns: (transfer none): the pid that has @name on that node, or US_NONE. */
UsTerm us_action_look_up_name (UsAction *self, UsNode *node, UsTerm name);
UsTerm us_action_look_up_remote_name (UsAction *self, UsTerm node_name, UsTerm name);

void us_action_unregister (UsAction *self, UsProcess *process, UsTerm name);

/* us-link.c */

void us_link_install (UsCode *code);
void us_action_link (UsAction *self, UsProcess *other);

/* Why a link or monitor finds no process for @node: noproc, or noconnection. */
UsTerm us_action_explain_absence (UsAction *self, UsTerm node);

/* us-flags.c */

void us_flags_install (UsCode *code);

/* For the flags that a process keeps in its table. Returns: (transfer full): the value that @flag
 * has unless it is set, or US_NONE if there is no such flag. */
UsTerm us_flag_get_default (UsTerm flag);
gboolean us_flag_accepts (UsTerm flag, UsTerm value);

/* Returns: (transfer full) */
UsTerm us_action_read_flag (UsAction *self, UsProcess *process, UsTerm flag);

/* us-process-info.c */

void us_process_info_install (UsCode *code);

/* us-usage.c */

void us_usage_install (UsCode *code);

/* us-timers.c */

void us_timers_install (UsCode *code);

/* us-hot-code.c, us-old-code.c */

void us_hot_code_install (UsCode *code);
void us_old_code_install (UsCode *code);

/* us-console.c */

void us_console_install (UsCode *code);

/* us-random.c */

void us_random_install (UsCode *code);

/* Returns: a large number that follows from the run's seed and the caller's position. */
guint64 us_action_draw_seed (UsAction *self);

/* us-native-calls.c */

void us_native_install (UsCode *code);

/* us-exit.c */

/* Works out the exit that @process stands at. */
UsAction *us_world_work_out_exit (UsWorld *self, UsProcess *process, const UsStop *stop,
                                  const UsChoice *choice);

/* Makes the action the end of its process by a signal from @origin. @reason is borrowed. */
void us_action_die (UsAction *self, UsTerm reason, UsTerm origin);

/* The same, but its links and monitors are left to us-node-stop.c. */
void us_action_die_with_node (UsAction *self, UsTerm reason, UsTerm origin);

void us_action_take_exit_step (UsAction *self, const UsSignal *step);

/* Returns: US_NONE if @process is alive; else `deaf`, `exiting` or `gone`. */
UsTerm us_action_read_exit_phase (UsAction *self, UsProcess *process);

/* As us_action_await(), for the last step of an exit that has begun. */
gboolean us_action_await_exit (UsAction *self, UsProcess *process);

/* us-delivery.c and us-timers.c, for us_world_do() */

/* Delivers a pending signal, after those before it from the same sender. A delivery that is in the
 * future is replayed. Nothing here delivers an urgent signal by itself, as the scheduler does. */
UsEventId us_world_deliver (UsWorld *self, guint32 signal, const UsChoice *choice);

/* Fires the timer @ref, a live key of the table `timers`. The clock jumps to it if it is behind. */
UsEventId us_world_fire (UsWorld *self, UsTerm ref, const UsChoice *choice);

/* us-heap-limit.c */

/* FALSE if @process has outgrown its max_heap_size. */
gboolean us_world_check_heap_limit (UsWorld *self, UsProcess *process, GError **error);
