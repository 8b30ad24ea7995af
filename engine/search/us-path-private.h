#pragma once
#include "us-deadline.h"
#include "us-path.h"

/* What the files that implement a UsPath share. */

#define US_VERTEX(point) (2 * (point))

/* The jump of the clock just before a barrier. A timer's message is never late, so this is free. */
#define US_JUMP_VERTEX(barrier) (US_VERTEX (barrier) + 1)

#define US_FIRST_BLOCK_WIDTH 128
#define US_BLOCK_WIDTH 16
#define US_FRONT_WIDTH 64

/* us-path.c */

UsPathProcess *us_path_add_state (UsPath *self, guint32 track);

static inline UsPathProcess *
us_path_get_state (UsPath *self, guint32 track)
{
  UsPathProcess *state = track < self->processes->len ? self->processes->pdata[track] : NULL;

  return G_LIKELY (state != NULL && state->process != NULL) ? state
                                                            : us_path_add_state (self, track);
}

/* Sets a number, until the newest point is popped. @place must not move. */
static inline void
us_path_change (UsPath *self, guint32 *place, guint32 value)
{
  if (G_UNLIKELY (self->n_changes == self->change_capacity))
    self->changes = g_renew (UsPathUndo, self->changes, self->change_capacity *= 2);
  self->changes[self->n_changes++] = (UsPathUndo){ place, *place };
  *place = value;
}

static inline void
us_path_append (UsPath *self, UsIds *list, guint32 item)
{
  us_path_change (self, &list->length, list->length);
  us_ids_append (list, item);
}

/* The point of an event, or US_NO_POINT if the path has not come to it. */
static inline guint32
us_path_find_point (const UsPath *self, UsEventId id)
{
  return id < self->event_points.length ? self->event_points.items[id] : US_NO_POINT;
}

/* The point that posted the message of @transition or started its timer, or US_NO_POINT. */
static inline guint32
us_path_find_source (const UsPath *self, UsTransition transition)
{
  return transition.kind == US_TRANSITION_TAKE || transition.kind == US_TRANSITION_FIRE
             ? us_path_find_point (self, transition.subject)
             : US_NO_POINT;
}

static inline gint64
us_path_get_timer_ms (const UsPath *self, guint32 start)
{
  return us_world_get_timer_ms (self->world, self->points[start].event);
}

/* The latest timer before the point @before that has to fire before that of @start, if a later one
 * does not imply it; else US_NO_POINT. */
guint32 us_path_find_preceding_timer (const UsPath *self, guint32 start, guint32 before);

#define US_FOREACH_PRECEDING_TIMER(earlier, self, start)                                           \
  for (guint32 earlier = us_path_find_preceding_timer (self, start, start);                        \
       (earlier) != US_NO_POINT; (earlier) = us_path_find_preceding_timer (self, start, earlier))

/* Whose timeouts a timer counts among. The console stands for whoever started one before the run.
 */
static inline UsPathProcess *
us_path_get_timer_owner (UsPath *self, guint32 start)
{
  return us_path_get_state (self, start != US_NO_POINT ? self->points[start].track : 0);
}

/* Reports a race at @point that needs what its process had done, and up to two other points. */
void us_path_report (UsPath *self, guint32 point, UsTransition other, guint32 need1, guint32 need2);

/* How many signals went by the channel of @signal before it. */
guint32 us_path_count_earlier_signals (UsPath *self, const UsSignal *signal);

/* us-path-point.c: a point is opened, begins its wait if it is one, and is closed by its event. */

UsPathPoint *us_path_open_point (UsPath *self, UsTransition transition, UsEventId first_event);

/* Returns: as us_path_add_wait(). */
gboolean us_path_begin_wait (UsPath *self, UsPathProcess *state, UsMachine *machine);
void us_path_close_point (UsPath *self, UsPathPoint *point, UsEventId id);

/* Just before the newest point's event, which in a run that is read is at @step. */
UsMachine *us_path_get_machine (UsPath *self, UsPathProcess *state, guint64 step);

/* For an event that is added or popped: those that it touches may now stand elsewhere. */
void us_path_forget_next (UsPath *self, const UsEvent *event);

static inline gboolean
us_transition_is_wait (UsTransition self)
{
  return self.kind == US_TRANSITION_TAKE || self.kind == US_TRANSITION_TIME_OUT;
}

/* us-path-clocks.c: the clock of the newest point is started, joins its causes, and is finished. */

#define US_NO_CHAIN G_MAXUINT32

typedef struct
{
  guint32 base;       /* the first cause that it joined */
  guint32 free_chain; /* one that ends with a cause */
} UsClockBuilder;

void us_path_init_clocks (UsPath *self);
void us_path_start_clock (UsPath *self, UsClockBuilder *builder);

/* Returns: FALSE if @cause happened before it already. */
gboolean us_path_join_clock (UsPath *self, UsClockBuilder *builder, guint32 cause);
void us_path_finish_clock (UsPath *self, const UsClockBuilder *builder);

/* us-path-limits.c */

void us_path_reserve (UsPath *self);
void us_path_release (UsPath *self);
gboolean us_path_is_too_long (UsPath *self);

/* For a run that was cut: whether its entry has long been waiting while timers kept it going. */
gboolean us_path_hangs (UsPath *self);

/* us-path-crowds.c */

/* For a newest point that posts a message, once that is in its channel and in the order. */
void us_path_add_to_block (UsPath *self, UsPathProcess *receiver);

/* Whether it is still worth looking at one more message that the blocks keep from a wait. */
gboolean us_path_may_audit (UsPath *self);

/* The order does not let the message of @posting lose. Notes what that rests on. Returns: FALSE. */
gboolean us_path_refuse (UsPath *self, guint32 posting);

/* us-path-front.c */

void us_front_free (UsFront *self);

/* us-path-causes.c */

/* Gives the newest point its causes, its clock and its vertex, and reports its races on cells. */
void us_path_add_causes (UsPath *self);

/* Before @signal is delivered: if its receiver's call waits for a signal of another process,
 * reports that it could have come before that was sent. Once it is killed, no run would show it. */
void us_path_report_wait (UsPath *self, guint32 signal);

/* The UsCausesFunc of a path's order. */
void us_path_list_vertex_causes (guint32 vertex, UsIds *causes, gpointer path);

/* Sorts the end of @ids, and leaves out what it holds twice. */
void us_path_sort_from (UsIds *ids, guint32 first);

/* us-path-variants.c: for the newest point, before it has its causes and after.
 * @first_race: where those that it races with begin in self->causes */

void us_path_note_variant (UsPath *self, UsPathPoint *point);
void us_path_report_variants (UsPath *self, guint32 first_race);
void us_path_report_variant (UsPath *self, guint32 point, guint32 variant);

/* us-path-streams.c: for a newest point that reads from a stream. */
void us_path_report_splits (UsPath *self);

/* Whether @rival sent what the newest point reads, which would only have waited for that. */
gboolean us_path_would_wait_for (UsPath *self, guint32 rival);

/* Whether the next call of @state is a recv or an accept that has to wait. */
gboolean us_path_would_block (UsPath *self, const UsPathProcess *state);

/* us-path-monitors.c: whether the monitor of this 'DOWN' may have been held back until too late. */
gboolean us_path_may_hold_monitor (UsPath *self, guint32 signal);

/* Whether a search is to pass over the race of the newest point with @rival. */
gboolean us_path_skips_race (UsPath *self, guint32 rival);

/* us-path-exit-order.c: appends the signals of the same exit that arrive before @signal does. */

void us_path_list_signals_ahead (UsPath *self, guint32 signal, UsIds *ahead);
gboolean us_path_is_signal_behind (UsPath *self, guint32 signal);

/* us-path-channels.c */

void us_path_add_to_channel (UsPath *self, guint32 posting);
void us_path_take_from_channel (UsPath *self, guint32 posting);

/* The point of the latest message between two tracks, or US_NO_POINT. */
guint32 us_path_find_last_sent (const UsPath *self, guint32 sender, guint32 receiver);

/* Leaves in self->matches the first untaken message of each channel that @machine would take, held
 * ones included, in the order of their points. With no @machine, any message matches.
 * Returns: the first channel of the later blocks, which it did not look at, or US_NO_CHANNEL. */
guint32 us_path_list_matches (UsPath *self, const UsPathProcess *state, UsMachine *machine);

/* Notes the gap if a message in those blocks could have come before the first match. */
void us_path_audit_matches (UsPath *self, guint32 channel, UsMachine *machine);

/* us-path-messages.c */

gboolean us_path_is_held (const UsPath *self, guint32 posting);

/* Makes the newest point one at which @state waits, with self->matches as its rivals.
 * Returns: FALSE if no order lets it do what it does. */
gboolean us_path_add_wait (UsPath *self, UsPathProcess *state, UsMachine *machine);

/* Reports what else the newest point, a wait, could have done at once. */
void us_path_report_alternatives (UsPath *self, UsPathProcess *state);

/* For a newest point that posts a message, and one that delivers a signal. */
void us_path_add_posting (UsPath *self);
void us_path_release_held (UsPath *self, guint32 signal);

/* If the newest point's @event loses a node or a connection, what was sent has arrived by then. */
void us_path_end_messages (UsPath *self, const UsEvent *event);

/* us-path-faults.c */

guint64 us_path_name_fault (UsPath *self, UsTerm fault);

/* For the newest point, once it has its causes. */
void us_path_note_faults (UsPath *self, const UsPathPoint *point, const UsEvent *event);

/* Whether the newest point's @failure only is, or follows from, a process giving up. */
gboolean us_path_excuses (UsPath *self, const UsEvent *failure);

/* us-path-stalls.c */

/* Whether the timeout of @ms at which @state stands may be one. */
gboolean us_path_may_stall (UsPath *self, const UsPathProcess *state, gint64 ms);

/* For a newest point that is a receive, before its event. */
void us_path_note_stalling (UsPath *self, UsPathProcess *state, const UsMachine *machine);
void us_path_add_stall (UsPath *self, UsPathProcess *state);

/* @end: the exit or the halt of @point */
gboolean us_path_gives_up (UsPath *self, const UsPathPoint *point, const UsEvent *end);

/* Whether the newest point's @failure follows from a stall, and has that for its reason. */
gboolean us_path_passes_stall_on (UsPath *self, const UsEvent *failure);

/* us-path-enabling.c */

/* Sorts self->candidates, and enables what may be done now. Returns: as us_path_list_candidates().
 */
GArray *us_path_finish_candidates (UsPath *self, gboolean with_long_waits);

/* us-path-candidates.c */

/* These add to self->candidates what one source has.
 * @is_blocked: (out): it can move once some signal has been delivered */
gboolean us_path_add_process_candidates (UsPath *self, guint32 track, gboolean *is_blocked,
                                         GError **error);

/* Returns: FALSE if it is blocked by the signal of another channel. */
gboolean us_path_add_signal_candidate (UsPath *self, guint32 signal, gboolean with_long_waits);

/* @start: US_NO_POINT for all that were started before the run. It adds one that is behind too. */
void us_path_add_timer_candidates (UsPath *self, guint32 start);
gboolean us_path_is_timer_behind (UsPath *self, guint32 start);

/* Of a wait that began at the point @start, or at US_NO_POINT with its process. */
gint64 us_path_get_deadline (const UsPath *self, guint32 start, gint64 ms);

/* When the clock jumps, all the long waits with that deadline end. The first is
 * a barrier. The others follow the jump and not the barrier, so they race with it. */
gboolean us_path_ends_with_barrier (const UsPath *self, guint32 start, gint64 ms);

/* Whether a wait of @state that began at @start may end now, though something else could move. */
gboolean us_path_may_end (UsPath *self, const UsPathProcess *state, guint32 start, gint64 ms);
