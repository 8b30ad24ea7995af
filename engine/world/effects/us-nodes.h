/* Simulated nodes. The first always runs.
 *
 * Each start of a node begins a new *life*: a UsNode with its own processes, tables and set-ups.
 * Its key is a tuple of the UsLifeFields. Its *manner* says whom it gets connected to:
 * - meshed: every other meshed node, from its start. So is the first node.
 * - sociable: those that it signals, and their clusters.
 * - aloof: only those that it signals, as with -connect_all false.
 * - hidden: the same, and its connections are hidden.
 *
 * The world's tables:
 * - nodes. Name: the key of the life that runs.
 * - node_lives. Name: how many it has had; {stopping, Key} until the others have been told; or
 *   `first` for the name that net_kernel:start gave the first node.
 * - node_connections. {Key, Key}, both ways round: true or `hidden`; false if two meshed nodes are
 * not yet connected; or the id of the event that broke the connection. Absent, it goes by their
 * manners.
 * - node_partitions. {Name, Name} or {Name, all}: true.
 * - node_cookies. {Key, Name}: the cookie that it has set for that node, or for itself.
 * - node_subscribers. {Pid, Info, Type}: how many times it called unsend:monitor_nodes. */
#pragma once
#include "us-commit.h"

typedef enum
{
  US_LIFE_NAME,
  US_LIFE_COUNT,
  US_LIFE_MANNER,
  US_LIFE_OPTIONS,
} UsLifeField;

/* us-nodes.c */

void us_nodes_install (UsCode *code);

/* Returns: (transfer none): @of_first for the first node, whose key has no fields. */
UsTerm us_node_get_field (const UsNode *self, UsLifeField field, UsTerm of_first);

/* Whether a node has one life for ever, as in the files of older versions. */
gboolean us_action_has_one_life (UsAction *self);

/* Returns: the life that has @name now, or NULL. */
UsNode *us_action_find_node (UsAction *self, UsTerm name);

/* Its processes may still move for a moment, but nobody outside it can tell. */
gboolean us_action_has_stopped (UsAction *self, const UsNode *node);

/* Whether @process is one that a set-up left on a node that has since stopped. */
gboolean us_action_is_cut_off (UsAction *self, const UsProcess *process);

UsTable *us_world_get_lives (UsWorld *self);
UsCell *us_action_get_lives_cell (UsAction *self, UsTerm name);

/* us-node-connections.c */

void us_node_connections_install (UsCode *code);

gboolean us_node_is_meshed (const UsNode *self);
gboolean us_node_is_sociable (const UsNode *self);

/* The signals of such a process need no connection, as with a peer's over standard I/O. */
void us_process_put_out_of_band (UsProcess *self);
gboolean us_action_is_out_of_band (UsAction *self, UsProcess *process);

UsTable *us_world_get_connections (UsWorld *self);
gboolean us_action_are_connected (UsAction *self, const UsNode *a, const UsNode *b);

/* Returns: visible or hidden; also for a connection that the action breaks. */
UsTerm us_action_get_connection_type (UsAction *self, const UsNode *a, const UsNode *b);
gboolean us_action_has_lost_connection (UsAction *self, const UsNode *a, const UsNode *b);
void us_action_set_connection (UsAction *self, const UsNode *a, const UsNode *b, UsTerm value);

/* Does nothing if they are connected, or barred from it. */
void us_action_connect_pair (UsAction *self, const UsNode *a, const UsNode *b);

/* Returns: (transfer container): the running nodes that @node is connected to, the first one first.
 */
GPtrArray *us_action_list_connected (UsAction *self, const UsNode *node);

/* Whether the caller could signal @node, connecting to it if need be. */
gboolean us_action_can_reach (UsAction *self, const UsNode *node);

/* Whether the caller can signal the node @name without connecting to it. */
gboolean us_action_is_connected (UsAction *self, UsTerm name);

/* Whether the links and monitors between the action's process and @other still hold. */
gboolean us_action_is_in_touch (UsAction *self, UsProcess *other);

/* Each connects the caller's node if need be. The second also has the action wait for what its
 * signal to @other (nullable) must not overtake. Returns: FALSE if that signal is lost. */
void us_action_connect_by_signal (UsAction *self, const UsNode *node);
gboolean us_action_connect_to (UsAction *self, UsProcess *other);

/* us-node-joins.c */

/* Connects two nodes, and then their clusters. @may_be_late: it is the action's variant 1 to leave
 * the clusters for later */
void us_action_join (UsAction *self, const UsNode *a, const UsNode *b, gboolean may_be_late);

/* For a node that the caller starts. */
void us_action_connect_new_node (UsAction *self, const UsNode *node);
void us_action_take_join (UsAction *self, const UsSignal *signal);

/* us-node-subscribers.c */

void us_node_subscribers_install (UsCode *code);

/* Which of a subscription's messages is sent. */
typedef enum
{
  US_NODE_UP,
  US_NODE_CLOSED,
  US_NODE_DISCONNECTED, /* at the wish of the subscriber's own node */
  US_NODE_SILENT,
} UsNodeNews;

/* Each tells about @node: those who called net_kernel:monitor_nodes, and of its loss those who
 * called monitor_node. @audience: the node that they are on; or NULL for any */
void us_action_tell_subscribers (UsAction *self, const UsNode *audience, const UsNode *node,
                                 UsNodeNews news);
void us_action_tell_watchers (UsAction *self, const UsNode *audience, UsNode *node);

/* Has the action wait until @to has its nodeup for @node, if it was sent one. */
void us_action_await_nodeup (UsAction *self, const UsProcess *to, const UsNode *node);

/* us-node-loss.c */

void us_node_loss_install (UsCode *code);

UsTable *us_world_get_partitions (UsWorld *self);
gboolean us_action_is_partitioned (UsAction *self, const UsNode *a, const UsNode *b);

/* Whether they cannot connect: for a partition, or as their cookies differ. */
gboolean us_action_is_barred (UsAction *self, const UsNode *a, const UsNode *b);

/* Returns: (transfer container): the living and the dead. Those of set-ups come last, in an order
 * that does not tell when they were made. */
GPtrArray *us_world_list_node_processes (UsWorld *self, const UsNode *node);

/* Gives noconnection to the links and monitors that processes of @audience, or with NULL of any
 * other node, have on those of @node. */
void us_action_break_links (UsAction *self, const UsNode *audience, const UsNode *node);

/* us-node-stop.c: between the two calls of a stop, a fatal @signal only dooms the process. */

void us_node_stop_install (UsCode *code);

/* Returns: whether that is so. */
gboolean us_action_put_off_death (UsAction *self, const UsSignal *signal);
gboolean us_action_is_doomed (UsAction *self, UsProcess *process);

/* us-late-send.c */

/* Whether a message of @process to any node, or to @node, has ever been under way. */
gboolean us_process_has_sent_late (UsProcess *process);
gboolean us_process_has_sent_late_to (UsProcess *process, const UsNode *node);

/* For a send to a pid or {Name, Node}; the first that the action does.
 * Returns: whether @message now is under way. If not, it is to be sent as usual. */
gboolean us_action_send_late (UsAction *self, UsTerm destination, UsTerm message);

/* Returns: (transfer full): the message, having set the action's target; or US_NONE if it is lost.
 */
UsTerm us_action_take_late_message (UsAction *self, const UsSignal *signal);

/* us-late-watch.c */

/* For a link (@ref is US_NONE) or a monitor on @target, which is alive. Returns: whether a signal
 * now takes it there. If not, the caller writes its far end. */
gboolean us_action_watch_late (UsAction *self, UsProcess *target, UsTerm ref);
void us_action_take_late_watch (UsAction *self, const UsSignal *signal);
