#pragma once
#include "us-order.h"
#include "us-rebuild.h"
#include "us-search.h"
#include "us-transition.h"

/* One run as a search sees it: a stack of points, one to an event, that knows which happened before
 * which, reports races as they appear, and can be popped to try something else.
 *
 * Sending commutes with everything here. A receive chooses among the first matches of each sender,
 * and the choice is allowed if all events can still be put in one order in which every receive
 * takes the earliest arrival. So the order of the stack need not be that order, and runs that
 * differ only in the order of sends that nobody could tell apart are one path. */

#define US_NO_POINT G_MAXUINT32
#define US_NO_CHANNEL G_MAXUINT32

/* A search prefers the lowest, and of those what has waited longest. */
typedef enum
{
  US_PRIORITY_AT_ONCE,
  US_PRIORITY_SIGNAL,
  US_PRIORITY_READY,
  US_PRIORITY_BLOCKING, /* a recv or an accept that has to wait: see us-path-streams.c */
  US_PRIORITY_LATER_MESSAGE,
  US_PRIORITY_SHORT_WAIT,
  US_PRIORITY_STALL,
  US_PRIORITY_FAULT,
  US_PRIORITY_DUE_WAIT,  /* a long one to which the clock jumps, as nothing can run */
  US_PRIORITY_LONG_WAIT, /* not enabled */
} UsPriority;

/* What the user's code reads that tells in which order its processes did so. */
typedef enum
{
  US_READING_NONE,
  US_READING_CLOCK,
  US_READING_COUNTER, /* a monotonic unique integer */
  US_N_READINGS
} UsReading;

/* Of the points on a path, for us-path-variants.c. */
typedef struct
{
  guint32 n_varied;       /* that are variants, or readings in a race */
  guint32 n_values;       /* random numbers and readings of the clock... */
  guint32 n_other_values; /* ...those that are variants... */
  guint32 n_combinations; /* ...and how many ways the numbers could have gone, less one */
  guint32 n_reading_races;
  guint32 n_splits;                     /* reads from a stream that took only a part */
  guint32 after_reading[US_N_READINGS]; /* one more than the latest point of each; or 0 */
} UsPathVariants;

typedef struct
{
  UsTransition transition;
  UsPriority priority;
  gint32 since;    /* the point from which it has waited, or the signal's number */
  gint64 deadline; /* of a timeout or a timer, by the path's clock */
  gint64 ms;       /* the length of that wait, or -1 */
} UsCandidate;

#define US_CLOCK_BITS 4
#define US_CLOCK_WIDTH (1U << US_CLOCK_BITS)

/* What happened before a point: see us-path-clocks.c. */
typedef struct
{
  guint32 since; /* all points below this did */
  guint32 chain;
  guint32 link;  /* its place in that, from 1 */
  guint32 root;  /* a trie in the path's @clocks: by chain, how many links did */
  guint32 shift; /* the bits of a chain that the root does not look at */
} UsPathClock;

typedef struct
{
  UsTransition transition;
  guint64 name;
  UsEventId event;
  guint32 source;       /* the point that posted its message or started its timer, or US_NO_POINT */
  guint32 track;        /* or US_NO_TRACK */
  guint32 turn_length;  /* how many points in a row are of this track */
  guint32 first_cause;  /* its direct causes in the path's @causes go on to the next point's */
  guint32 after_causes; /* one more than the latest of them; 0 if there is none */
  guint32 floor;        /* all points below it are causes too, and are not listed */
  guint32 prior;        /* the point that its process's turn followed */
  gboolean is_barrier;  /* the clock jumped for it, as nothing else could move */
  gint64 ms;            /* the length of its timer, or of its receive's timeout; or -1 */
  gint64 deadline;      /* when that is due, if the point ends it */

  /* In ns. Unlike the world's clock, it does not count the waits that ended before their turn, or
   * starving one process would make others time out. */
  gint64 time;

  UsPathClock clock;
  guint64 trail; /* a hash of the names and variants up to its own, in their order */

  /* If it posts a message. */
  guint32 receiver; /* US_NO_TRACK if it does not */
  guint32 sender;   /* US_NO_TRACK for a timer */
  UsEventId sent;
  guint32 gate;    /* the signal that holds it back until delivered, or US_NO_SIGNAL */
  guint32 arrival; /* its vertex in the order */
  guint64 message_name;

  guint32 channel;
  guint32 previous; /* in its channel, by the order of sending */
  guint32 previous_untaken;
  guint32 next_untaken;

  guint32 signal_ordinal;
  guint32 n_wakes; /* how many hibernations its message has ended */

  /* If it starts a timer. */
  guint32 ended;          /* the point that ended that */
  guint32 previous_timer; /* of the same process */
  gint64 shortest_ms;     /* of those up to its own */
  gint64 longest_ms;

  /* If its process was waiting for a message. */
  gboolean is_wait;
  gboolean may_stall;
  UsSnapshot *waiting; /* NULL if any message would do */
  guint32 first_rival;

  guint32 is_divided; /* its variant in several steps has been reported */
  UsReading reading;

  /* For popping it. */
  guint32 n_events;
  guint32 n_edges;
  guint32 n_changes;
  guint32 n_clocks;
} UsPathPoint;

/* Some messages for one process, which arrive before those of its next: us-path-crowds.c. */
typedef struct
{
  guint32 start;      /* the point after the last block's pivot, or 0 */
  guint32 first_wait; /* how many waits its receiver had made by then */
  guint32 last_channel;
  guint32 n_channels;
  guint32 has_late; /* a message that may arrive later than it is sent */
} UsPathBlock;

/* The messages of one block from one sender, which arrive in order. */
typedef struct
{
  guint32 receiver;
  guint32 sender;  /* or who started the timers */
  gint64 ms;       /* of the timers; else -1 */
  guint32 n_plain; /* its messages that are no signal's, those of earlier blocks included */
  guint32 block;   /* the start of that */
  guint32 previous_in_block;

  /* Points. */
  guint32 last;
  guint32 first_untaken;
  guint32 last_untaken;

  /* Among the receiver's channels that have an untaken message, by block. */
  guint32 next;
  guint32 previous;

  /* These of the receiver's waits have one of its messages as a rival, so a later one is none. */
  guint32 first_settled;
  guint32 end_settled;
} UsPathChannel;

/* A process, as far as the path has taken it. */
typedef struct
{
  UsProcess *process;
  guint64 name;
  guint32 last;      /* the point that its next move follows */
  guint32 n_urgent;  /* its signals that must be delivered before that */
  guint32 n_actions; /* not counting inspections by others */
  guint32 n_children;
  guint32 n_timeouts;
  guint32 is_stalled;    /* its last wait ended in a stall */
  guint32 is_told;       /* of a fault, since its last wait began */
  guint32 first_channel; /* of those with an untaken message */
  guint32 last_channel;
  guint32 last_timer; /* the point that started it */
  UsPathBlock block;  /* the one that new messages for it join */
  UsIds waits;        /* points */

  /* Until its next event is added or its last is popped. */
  gboolean is_at_event;
  UsNext next;
  gboolean has_match;  /* its timeout, when last listed, came after a message to take */
  gboolean is_at_recv; /* or at an accept */
  gboolean only_acts;  /* that was its one transition, when they were last listed */

  UsCursor cursor; /* while a finished run is read */
} UsPathProcess;

/* At @point, @other could have been done instead, given the points that it needs. If that is
 * US_TRANSITION_NONE, anything could. */
typedef struct
{
  guint32 point;
  UsTransition other;
  guint32 other_point; /* where it was done on this path, if it was just the same; or US_NO_POINT */
  const guint32 *needs;
  guint32 n_needs;
  gboolean is_variant; /* @other is another variant of what was done there */
} UsPathRace;

typedef struct _UsPath UsPath;
typedef struct _UsFront UsFront;
typedef void (*UsRaceFunc) (UsPath *path, const UsPathRace *race, gpointer data);

typedef struct
{
  guint32 *place;
  guint32 old;
} UsPathUndo;

struct _UsPath
{
  UsWorld *world;
  UsHistory *history;
  const UsSearch *search;
  UsRaceFunc on_race; /* nullable */
  gpointer race_data;

  UsPathPoint *points;
  UsIds absorbed; /* the points that are crashes of which somebody was told */
  guint32 length;
  guint32 base;            /* so many points are the fixtures of a test, which are never varied */
  guint32 failure;         /* the first point that is a crash, or US_NO_POINT */
  guint32 barrier;         /* the last point that is one, or US_NO_POINT */
  guint32 entry_end;       /* the point at which the entry ended, or US_NO_POINT... */
  guint32 n_late_barriers; /* ...how often the clock has jumped since... */
  guint32 too_late;   /* ...and the point from which a search follows no race, or US_NO_POINT */
  guint32 is_cut;     /* this run passed a limit, so its end says nothing */
  UsGaps gaps;        /* of all its runs so far */
  gboolean is_paused; /* the progress callback gave up */
  guint64 n_pushes;
  guint64 n_sources_listed; /* the work of its full lists */

  UsIds faults;   /* points, heals too */
  UsIds given_up; /* the points at which a process failed for being told of one */

  UsIds stalls;              /* points */
  guint32 is_void;           /* a stalled process has given up, which ends the run */
  UsAssumptions assumptions; /* of all its runs so far */

  gboolean
      skips_aftermath; /* a search does not vary what follows both a failure and the entry's end */
  gboolean skips_variants; /* it reports none, nor races between readings... */
  gboolean has_skipped;    /* ...and there were some */
  UsPathVariants variants;

  UsOrder *order; /* point N is vertex 2N; a message that arrives after it, 2N + 1 */
  UsIds causes;

  gboolean is_reading; /* it follows events that are there, and makes none */

  guint repeated_plan; /* the serial of the plan that was last made again on it... */
  guint32 n_repeated;  /* ...of which its first so many points are the first decisions */

  guint32 n_barriers;
  guint32 max_length;    /* a run is cut there... */
  guint32 max_barriers;  /* ...or once its clock has jumped so often */
  gboolean expects_hang; /* ...or once its entry has waited through US_SHORT_HANG_BARRIERS jumps */

  /* Only tests change these: see us-path-crowds.c and us-path-front.c. */
  guint32 first_block_width;
  guint32 block_width;
  guint32 front_width;

  /* private */
  guint32 capacity;
  guint32 has_blocks;
  guint64 n_audits;
  UsFront *spare_front; /* nullable: that of the preference before */
  UsFront *front;       /* nullable */
  guint32 n_full_lists; /* since the last pop */
  GPtrArray *processes;
  UsIds event_points;
  UsIds clocks;
  guint32 *chains; /* the length of each */
  guint32 n_chains;
  UsIds timers; /* the points that started one */
  UsIds rivals; /* in pairs: a posting, and the next rival of the same wait */
  UsPathChannel *channels;
  guint32 n_channels;
  GHashTable *channel_indices;
  UsPathUndo *changes; /* to be undone by popping */
  guint32 n_changes;
  guint32 change_capacity;
  guint32 n_listed; /* processes, when candidates were last listed; 0 after a pop */
  GArray *candidates;
  UsIds matches;
  UsIds movable_causes;
  UsIds scratch;
};

/* Starts a world of its own. */
UsPath *us_path_new (const UsSearch *search, GError **error);

/* Follows the events of @world, which it does not change, as far as the limits allow. */
UsPath *us_path_new_reading (UsWorld *world, const UsSearch *search);

/* Returns: FALSE after the last event, at a limit (@is_cut), or when paused. */
gboolean us_path_read_event (UsPath *self);

void us_path_free (UsPath *self);

/* Raises its limits to suit a program that has a run of @length events. */
void us_path_allow_for (UsPath *self, guint32 length);

/* Returns: (transfer full): its world. After this it can only be freed. */
UsWorld *us_path_steal_world (UsPath *self);

/* Calls the progress callback. Returns: FALSE if the search is to stop. */
gboolean us_path_beat (UsPath *self);

/* Returns: FALSE, with @error, if the progress callback has given up. */
gboolean us_path_check_pause (const UsPath *self, GError **error);

/* Returns: (transfer none) (element-type UsCandidate): what might be done next, in the order that
 * a search prefers; empty at the end of the run. Good until the next call. NULL with
 * @error if the program needs something unsupported.
 * @with_long_waits: also those that are not enabled */
GArray *us_path_list_candidates (UsPath *self, gboolean with_long_waits, GError **error);

/* The order in which a chooser wants candidates. */
typedef struct
{
  /* Nullable. The lowest comes first, and of equals the one that a search prefers. */
  gint64 (*func) (UsPath *path, const UsCandidate *candidate, gconstpointer data);
  gconstpointer data;
  gboolean with_long_waits;
} UsPreference;

/* Whether the run is so wide that us_path_list_front() pays. */
gboolean us_path_has_front (UsPath *self);

/* As us_path_list_candidates(), but only a few, the best by @preference among them. If none will
 * do, list them all. A candidate is not always ranked again when its rank falls. */
GArray *us_path_list_front (UsPath *self, const UsPreference *preference, GError **error);

/* For a preference that has changed. */
void us_path_forget_front (UsPath *self);

/* A quick way to the first candidate, if that is the next move of the process that moved last.
 * Returns: FALSE if they have to be listed. */
gboolean us_path_find_next_move (UsPath *self, UsCandidate *candidate);

/* Each appends faults to that list: all of @kinds, or those that the search may still inject. */
void us_path_add_fault_candidates (UsPath *self, UsFaultKinds kinds);
void us_path_offer_faults (UsPath *self);

/* Heals aside. */
guint32 us_path_count_faults (const UsPath *self);

/* Whether the run is neither a failure nor a result, as a process has given up. */
gboolean us_path_is_void (const UsPath *self);

typedef enum
{
  US_PUSH_DONE,
  US_PUSH_IMPOSSIBLE, /* no order of arrival allows it */
  US_PUSH_FAILED,
} UsPush;

UsPush us_path_push (UsPath *self, const UsCandidate *candidate, const UsChoice *choice,
                     GError **error);

/* Whether the clock may jump to the end of @wait. */
gboolean us_path_lets_time_pass (UsPath *self, const UsCandidate *wait);

/* A variant to ask of @candidate in a random run. One that it does not have counts as 0. */
guint32 us_path_pick_variant (UsPath *self, const UsCandidate *candidate, GRand *random);

void us_path_pop_to (UsPath *self, guint32 length);

/* The same, for a long way back. Returns: FALSE if it was paused before it got there. */
gboolean us_path_unwind (UsPath *self, guint32 length);

/* Lets the lookup at which the process of @track stands go on as a plain call. */
void us_path_pass_call (UsPath *self, guint32 track);

/* For a path that has no candidate, or has a failure. A run that was cut is a deadlock if it
 * *hangs*: its entry waited with no timeout through nearly all of it, while periodic timers made
 * the clock jump at least US_MIN_HANG_BARRIERS times. */
UsFailure us_path_judge (UsPath *self);

#define US_MIN_HANG_BARRIERS 1000

/* So many will do for the many runs that are made to shorten or explain one that hangs. */
#define US_SHORT_HANG_BARRIERS 100

/* Pops a run that hangs to a few jumps after its entry began to wait. */
void us_path_shorten_hang (UsPath *self);

/* Returns: (transfer none): the detail of the entry's exit, or US_NONE. */
UsTerm us_path_get_ending (UsPath *self);

/* Whether the other side of @race can be had with just the points that it needs. */
gboolean us_path_allows (UsPath *self, const UsPathRace *race);

static inline gboolean
us_path_clock_covers (const UsPath *self, const UsPathClock *clock, guint32 chain, guint32 link)
{
  guint32 item = clock->root;

  if (chain == clock->chain && link <= clock->link)
    return TRUE;
  if (chain >> clock->shift >= US_CLOCK_WIDTH)
    return FALSE;
  for (int shift = (int)clock->shift; shift >= 0; shift -= US_CLOCK_BITS)
    item = self->clocks.items[item + 1 + (chain >> shift) % US_CLOCK_WIDTH];
  return link <= item;
}

/* Whether @earlier is @later, or happens before it. */
static inline gboolean
us_path_precedes (const UsPath *self, guint32 earlier, guint32 later)
{
  const UsPathClock *cause = &self->points[earlier].clock;
  const UsPathClock *effect = &self->points[later].clock;

  return earlier < effect->since
         || (earlier <= later && us_path_clock_covers (self, effect, cause->chain, cause->link));
}

static inline gboolean
us_path_race_needs (const UsPath *self, const UsPathRace *race, guint32 point)
{
  for (guint32 i = 0; i < race->n_needs; i++)
    if (race->needs[i] != US_NO_POINT && us_path_precedes (self, point, race->needs[i]))
      return TRUE;
  return FALSE;
}

static inline const UsEvent *
us_path_get_event (const UsPath *self, guint32 point)
{
  return us_history_event (self->history, self->points[point].event);
}

static inline guint64
us_name_mix (guint64 name, guint64 part)
{
  guint64 mixed = (name ^ (name >> 29)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + part;

  return (mixed ^ (mixed >> 32)) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
}

/* A process's name, the same in other runs. */
guint64 us_path_name_process (UsPath *self, guint32 track);

/* Returns: (nullable): the process that has that name. */
UsProcess *us_path_find_process (UsPath *self, guint64 name);

/* The name that @transition has if it is done next. */
guint64 us_path_name (UsPath *self, UsTransition transition);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsPath, us_path_free)
