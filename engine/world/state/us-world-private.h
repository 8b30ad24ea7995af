#pragma once
#include "us-clock.h"
#include "us-numbers.h"
#include "us-world-state.h"

/* What the files of the world share. Nothing outside engine/world includes this. */

/* First in, first out. All zeroes is empty. */
typedef struct
{
  UsIds ids;
  guint32 head;
} UsIdQueue;

typedef struct
{
  GArray *all;       /* of UsSignal */
  UsIds sends;       /* each one's sending event, which stays here when it is dropped */
  UsIds deliveries;  /* the events that delivered a signal, in order... */
  UsIds delivered;   /* ...and which */
  UsIdQueue pending; /* sent and not delivered; and stale entries */
  guint32 n_awaited; /* pending ones that a call of any process may wait for */
} UsSignals;

typedef struct
{
  gboolean stale;     /* the cut has moved: the queue and the alarms are empty, and to be rebuilt */
  UsIdQueue queue;    /* tracks that may be able to move */
  UsProcess *current; /* whose turn it is */
  guint64 turn_end;   /* the step at which that ends */
  GTree *alarms;      /* of UsAlarm */
  gint64 next_alarm;  /* the time of the first of them */
  guint64 n_polls;    /* since a process last used up its turn on anything else */
  GRand *random;      /* NULL for round robin */
  guint32 seed;
  gint64 linger;       /* see us-deadline.h; in ms */
  gint64 lingered;     /* the ns since the entry's end that no longer count towards that */
  gboolean is_at_rest; /* it has run until nothing could move */
} UsScheduler;

typedef struct
{
  guint64 spacing; /* in work */
  guint n_kept;
  gsize bytes;      /* of the snapshots themselves */
  gsize held_bytes; /* an upper estimate of all that they keep alive */
  gsize last_live_bytes;
} UsCheckpoints;

/* On whose behalf a call outside the run is made. Its processes are named after this. */
typedef struct
{
  UsNode *node;
  UsTerm module; /* or for any other call, a small integer */
  gboolean is_setup;
  guint32 n_processes;
} UsOutsideOwner;

/* Where the cut is, beyond what the tracks say: moves/us-future.c. */
typedef struct
{
  UsIds trackless;        /* the events of no track, by position */
  UsIds trackless_done;   /* a bit for each */
  UsEventId first_future; /* no event before it is future */
  guint32 n_moves;
  UsIds *redone; /* nullable: gets each event that is replayed */
} UsCutState;

/* The order of arrival, where it is not that of the ids: us-arrival.h. */
typedef struct
{
  GHashTable *keys;    /* event: its place in the order, if it is US_EVENT_REORDERED */
  gboolean is_stale;   /* a new receive passed over a future message */
  gboolean is_delayed; /* some message arrives later than it is sent */
} UsArrivals;

/* The cells that belong to no process. */
typedef struct
{
  GHashTable *nodes;  /* key: UsNode */
  GHashTable *tables; /* name: UsTable */
  UsTable *running_nodes;
  UsTable *timers;
  UsCell halt;
  GArray *registrations; /* of UsRegistration, by tuple id */
} UsSharedCells;

struct _UsAction;

/* What BIFs keep that is in no cell. */
typedef struct
{
  UsIds outputs;
  GArray *input; /* lines given and not yet read */
  gboolean wants_input;
  gint64 next_unique;
  UsEventId unique_seen;    /* @next_unique is past the results of the events before this one */
  guint32 spare_processes;  /* so many spawns are known to be within the limit... */
  guint32 spare_counted_at; /* ...until the number of moves is past this */
  void (*add_traces) (struct _UsAction *action); /* NULL until something is traced */
} UsEffectState;

/* See us-recorded.h. */
typedef struct
{
  GHashTable *annotations; /* event: term */
  gboolean intercepting;
  UsTerm setup_inputs;
  gboolean keeps_inputs;
  gboolean repeats_evaluation;
} UsRecordedState;

/* See us-setups.h. */
typedef struct
{
  UsLoadFunc load;
  gpointer load_data;

  /* A BIF may need a set-up, which is a run of its own that calls BIFs. */
  gboolean (*run) (UsWorld *world, GError **error);

  const GPtrArray *modules;
  guint n_modules_seen;
  GHashTable *prepared; /* the modules whose set-up has begun here */
  GPtrArray *finished;  /* those whose set-up has ended on the first node, in that order */
  GPtrArray *booted;    /* of UsNode: those that were ever started, but the first */
} UsSetups;

/* Calls outside the run: schedule/us-outside.c. */
typedef struct
{
  guint depth;          /* how many are under way */
  UsOutsideOwner owner; /* of the innermost */
  guint32 n_calls;
  guint64 n_refs;
  GString *prelude;
} UsOutsideCalls;

/* See us-commit.h. */
typedef struct
{
  GPtrArray *by_depth;   /* one to each depth of outside calls */
  GHashTable *bif_names; /* the address of a name: its atom */
} UsActions;

struct _UsWorld
{
  UsHistory *history;
  UsCode *code;
  UsProcess *entry;
  UsProcess *console;
  UsNode *home;
  guint64 work; /* of all machines, in making new steps */
  gsize budget;
  UsEventId registrations_end;

  UsClock clock;
  UsNumbers process_numbers;
  UsNumbers message_numbers;
  UsScheduler scheduler;
  UsSignals signals;
  UsCheckpoints checkpoints;
  UsCutState cut;
  UsArrivals arrivals;
  UsSharedCells shared;
  UsEffectState effects;
  GHashTable *variants; /* event: its variant, if that is not 0 */
  UsRecordedState recorded;
  UsSetups setups;
  UsOutsideCalls outside;
  UsActions actions;
};

static inline UsEvent *
us_world_event (const UsWorld *self, UsEventId id)
{
  return us_history_event (self->history, id);
}

static inline UsProcess *
us_world_track (const UsWorld *self, guint32 track)
{
  return (UsProcess *)us_history_track (self->history, track);
}

static inline gboolean
us_world_is_done (const UsWorld *self, UsEventId id)
{
  return id != US_NO_EVENT && us_event_is_done (us_world_event (self, id));
}

static inline gboolean
us_world_is_halted (const UsWorld *self)
{
  return self->shared.halt.value != US_NONE;
}

/* The first event of its future, or US_NO_EVENT. */
static inline UsEventId
us_process_get_next_event (const UsProcess *self)
{
  const UsTrack *track = &self->track;

  return track->n_done < track->events.length ? track->events.items[track->n_done] : US_NO_EVENT;
}

/* The last event of its history; before that its spawn, if it has one. */
static inline UsEventId
us_process_get_event_before (const UsProcess *self, guint32 position)
{
  return position > 0 ? self->track.events.items[position - 1] : self->track.spawn;
}

/* @key: as us_node_get_key() gives it */
UsNode *us_world_get_node (UsWorld *self, UsTerm key);

/* The process that @pid names, if its spawn is inside the cut. */
UsProcess *us_world_find_pid (UsWorld *self, UsTerm pid);

guint32 us_world_get_next_process_number (UsWorld *self, gboolean system);

/* @process: (transfer full) */
void us_world_add_process (UsWorld *self, UsProcess *process);

/* Processes made outside the run have the first so many system numbers. */
guint32 us_world_count_setup_numbers (UsWorld *self);
guint32 us_world_number_setup_process (UsWorld *self);

/* From the next step on, each module's set-up is run on @node too. */
void us_world_boot_node (UsWorld *self, UsNode *node);

void us_set_over_budget (GError **error);
