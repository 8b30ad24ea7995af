#pragma once
#include "us-event-kind.h"
#include "us-list.h"
#include "us-process.h"

/* What a world holds at the cut, for those who only look. us-world.h says what a world is. */
typedef struct _UsWorld UsWorld;

/* Loads @module into the code, or marks it missing. FALSE stops the run with @error. It may call
 * us_world_call_outside(). */
typedef gboolean (*UsLoadFunc) (UsWorld *world, UsTerm module, gpointer data, GError **error);

/* Raises the next free numbers, so that they pass those of a log or of dropped events. */
void us_world_reserve_numbers (UsWorld *self, guint32 next_process, guint32 next_message);
void us_world_get_next_numbers (UsWorld *self, guint32 *next_process, guint32 *next_message);

/* Has @module compiled, or marked missing, which the run cannot tell. */
gboolean us_world_compile (UsWorld *self, UsTerm module, GError **error);

/* Looking */

UsCode *us_world_get_code (UsWorld *self);
UsHistory *us_world_get_history (UsWorld *self);
UsProcess *us_world_get_entry (UsWorld *self);
UsTerm us_world_get_home_node (UsWorld *self);

/* Returns: (transfer none): what tells this life of a node from its others: for the first node, its
 * name. */
UsTerm us_node_get_key (const UsNode *self);

/* By index, in the order of their making; future, dropped and system ones included. */
guint32 us_world_get_n_processes (UsWorld *self);
UsProcess *us_world_get_process (UsWorld *self, guint32 index);

/* NULL if there is none, or it was dropped. */
UsProcess *us_world_find_process (UsWorld *self, guint32 number);

/* The event that sent message @number, or US_NO_EVENT. */
UsEventId us_world_find_message (UsWorld *self, guint32 number);

/* A message to an alias, or one that was under way, has a send and then a delivery that posts it;
 * for any other, the two are one event. These go from one to the other; the posting is US_NO_EVENT
 * if there is none. */
UsEventId us_world_get_posting (UsWorld *self, UsEventId send);
UsEventId us_world_get_sending (UsWorld *self, UsEventId posting);

/* Whose message @posting is: NULL for a timer's. */
UsProcess *us_world_get_sender (UsWorld *self, UsEventId posting);

/* Returns: (transfer none): the name that a send went to, or US_NONE. */
UsTerm us_world_get_sent_name (UsWorld *self, UsEventId send);

gboolean us_world_is_spawned (UsWorld *self, const UsProcess *process);

/* How many of its events, done or not, it meets before it has taken @step steps. */
guint32 us_world_count_events_before (UsWorld *self, const UsProcess *process, guint64 step);

/* The posting events of the messages that it was sent and has not taken, in order of arrival.
 * Returns: (transfer none): good until the next call on the world. */
const UsEventId *us_world_list_mailbox (UsWorld *self, UsProcess *process, guint32 *length);

/* Output events, in order: future and dropped ones too. */
const UsIds *us_world_list_outputs (UsWorld *self);

/* What on_load functions and parse transforms printed, before the run. UTF-8. */
const char *us_world_get_prelude (UsWorld *self);
void us_world_append_prelude (UsWorld *self, const char *text);

/* No event from this id on registers a name. It is at most the number of events. */
UsEventId us_world_get_registrations_end (UsWorld *self);

/* Virtual time, in ns from the start of the run. */
gint64 us_world_get_time (UsWorld *self);
gint64 us_world_get_event_time (UsWorld *self, UsEventId id);

/* What erlang:read_timer/1 says of a wait that has @ns to go. */
gint64 us_world_count_ms_left (UsWorld *self, gint64 ns);

/* The sum of the steps inside the cut. It visits every process. */
guint64 us_world_count_steps (UsWorld *self);

/* The status given to halt, once that is inside the cut; else US_NONE. */
UsTerm us_world_get_halt (UsWorld *self);

/* A shared table by name, made empty when first asked for. Returns: (transfer none). These exist:
 *   {names, Node}  Name: {Pid, TupleId}
 *   nodes          Node: true, for each started node but the first
 *   timers         Ref: {DeadlineNs, Destination, Message, CreatorPid} */
UsTable *us_world_get_table (UsWorld *self, UsTerm name);

/* Map Info: a registration, by tuple id. It is a ghost once @removal is done. */
typedef struct
{
  UsTerm name;
  UsTerm pid;
  guint32 tuple;
  UsEventId added;
  UsEventId removal; /* an unregister or an exit, perhaps future; or US_NO_EVENT */
} UsRegistration;

/* Those whose register is inside the cut, of every node, without system processes'.
 * Returns: (transfer full) (element-type UsRegistration) */
GArray *us_world_list_registrations (UsWorld *self);

typedef enum
{
  US_SIGNAL_EXIT,      /* exit/2; @value is the reason */
  US_SIGNAL_LINK_EXIT, /* a linked process exited; @value is the reason */
  US_SIGNAL_DOWN,      /* the monitor @ref fired; @value is the reason */
  US_SIGNAL_ALIAS,     /* @value is a message to the alias @ref */
  US_SIGNAL_MESSAGE,   /* @value is a message from the runtime, such as nodedown */
  US_SIGNAL_NODE_STOP, /* its node stopped */
  US_SIGNAL_NODEUP,    /* @value is such a message, which nothing from that node overtakes */
  US_SIGNAL_EXIT_STEP, /* to itself: the next step of its exit; see us-exit.c */
  US_SIGNAL_UNDER_WAY, /* to itself: @value is a message to another node; see us-late-send.c */
  US_SIGNAL_WATCH,     /* a link or a monitor reaches another node; see us-late-watch.c */
  US_SIGNAL_JOIN,      /* to the console: two more nodes connect; see us-node-joins.c */
  US_SIGNAL_PORT,      /* the port @origin posts @value, or else whatever it has; see us-ports.h */
} UsSignalKind;

typedef struct
{
  UsSignalKind kind;
  guint32 from; /* the track that sent it */
  guint32 to;
  UsEventId sent;      /* US_NO_EVENT if that was dropped: skip the signal */
  UsEventId delivered; /* a delivery or an exit, perhaps future; or US_NO_EVENT */
  guint32 previous;    /* the signal before it from @from to @to, or US_NO_SIGNAL */
  UsTerm origin;       /* the pid that it names as its sender */
  UsTerm ref;
  UsTerm value;
  gboolean urgent; /* its effect is seen before the sender's next step, as of one to itself */
  gboolean listed; /* private */
} UsSignal;

#define US_NO_SIGNAL G_MAXUINT32

/* Whether it carries the message of a send, under that send's number. */
static inline gboolean
us_signal_is_send (const UsSignal *self)
{
  return self->kind == US_SIGNAL_ALIAS || self->kind == US_SIGNAL_UNDER_WAY;
}

/* Such a signal is in no channel: it follows no other, and holds none back. */
static inline gboolean
us_signal_is_from_port (const UsSignal *self)
{
  return us_is_port (self->origin);
}

/* Returns: the track whose messages it keeps its order with, or US_NO_TRACK. */
static inline guint32
us_signal_get_sender (const UsSignal *self)
{
  return us_signal_is_from_port (self) ? US_NO_TRACK : self->from;
}

/* Signals are numbered from 0 in the order of their @sent events. */
guint32 us_world_get_n_signals (UsWorld *self);
const UsSignal *us_world_get_signal (UsWorld *self, guint32 signal);

/* The first signal that @id sent (others follow it), and the one that it delivered; or
 * US_NO_SIGNAL. */
guint32 us_world_find_sent_signal (UsWorld *self, UsEventId id);
guint32 us_world_find_delivered_signal (UsWorld *self, UsEventId id);

/* The last signal that the sender of the plain message @posting sent to @receiver before it, or
 * US_NO_SIGNAL. The message is held until that is delivered. */
guint32 us_world_find_signal_ahead (UsWorld *self, const UsProcess *receiver, UsEventId posting);

/* Appends the signals that are sent and not delivered, oldest first. */
void us_world_list_pending_signals (UsWorld *self, UsIds *signals);

/* Whether some message arrives later than it was sent, as a log or a choice needed. */
gboolean us_world_has_delayed_message (UsWorld *self);

/* Terms, events and checkpoints together, in bytes. */
void us_world_set_memory_budget (UsWorld *self, gsize bytes);
gsize us_world_get_memory_budget (UsWorld *self);
gsize us_world_get_bytes (UsWorld *self);
