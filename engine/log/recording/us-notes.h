#pragma once
#include "us-recording.h"

/* The inside of a recording. Private to it and its replay. */

#define US_NO_NOTE G_MAXUINT32

/* With the term that each has, as resources/recorder writes it. */
typedef enum
{
  US_NOTE_SEND,       /* none */
  US_NOTE_TAKE,       /* none: a message that a recorded process sent */
  US_NOTE_TIMEOUT,    /* none */
  US_NOTE_SPAWN,      /* {spawn, Pid, Result, Digest} */
  US_NOTE_MESSAGE,    /* {message, Message}: one from a signal, a timer or the outside is taken */
  US_NOTE_ARRIVED,    /* {arrived, Message, N}: N such messages are in the mailbox by now */
  US_NOTE_OP,         /* see UsOpField */
  US_NOTE_CALL,       /* see UsCallField */
  US_NOTE_UNPORTABLE, /* the same */
  US_NOTE_PRINTED,    /* none: in a call that the process did not live to finish */
  US_NOTE_UNFINISHED, /* {unfinished, Module, Function, Arity}: it was in this call at the end */
  US_NOTE_ADOPT,      /* {adopt, Pid, {M, F, Args}}: its next call starts this process */
  US_NOTE_RETURNED,   /* {returned, Value} */
  US_NOTE_HALT,       /* {halt, Status} */
  US_NOTE_EXIT,       /* {exit, Reason} */
} UsNoteKind;

typedef enum
{
  US_NOTED_NAME = 1,
  US_NOTED_MODE,
  US_NOTED_ORDERED,
  US_NOTED_SEEN,
  US_NOTED_ARGUMENTS, /* the first ones, or the digest of them all */
  US_NOTED_OUTCOME,
} UsOpField;

typedef enum
{
  US_CALLED_MODULE = 1,
  US_CALLED_FUNCTION,
  US_CALLED_ARGUMENTS,
  US_CALLED_OUTCOME,
} UsCallField;

typedef enum
{
  US_NOTE_ORDERED = 1 << 0,     /* it has its turn among the calls on names, links and tables */
  US_NOTE_HOLDS = 1 << 1,       /* the process @other was alive, so it must not exit before */
  US_NOTE_FOUND_DEAD = 1 << 2,  /* a link or monitor whose target had exited */
  US_NOTE_SIGNALLED = 1 << 3,   /* its message comes from a signal of a recorded process */
  US_NOTE_FOUND_FIRED = 1 << 4, /* a call on a timer whose message had arrived */
  US_NOTE_LOST = 1 << 5, /* a link that returned, but whose target exited before it arrived */
  US_NOTE_DONE = 1 << 6,
} UsNoteFlags;

/* The target of a send that is not a process. */
#define US_TO_ALIAS G_MAXUINT32
#define US_TO_NOBODY (G_MAXUINT32 - 1)

typedef struct
{
  UsTerm term; /* owned */
  guint32 actor;
  guint32 next; /* of the same process */
  /* A send and its take name each other, as do a timer and its message. A link or a monitor names
   * its noproc message. */
  guint32 peer;
  /* The number of the process that it holds, or sends to. For a send that is not to a name that is
   * part of the digest, and known only once the send is made. */
  guint32 other;
  union
  {
    guint32 digest;  /* of a send, until it is made... */
    UsEventId event; /* ...and then its event */
  };
  guint8 kind;
  guint8 flags;
} UsNote;

/* A recorded process. */
typedef struct
{
  guint32 number;
  guint32 head; /* its first note that is not done */
  guint32 last;
  guint32 exit;
  gboolean sends_by_name; /* its next send is to a name... */
  guint32 name_holder;    /* ...that this process has */
  GArray *made;           /* (nullable): the results of its calls of make_ref/0 */
  guint32 n_holds;
  gboolean spawned;
  gboolean exposed;      /* something that is not recorded could have killed it */
  gboolean lost_link;    /* see US_NOTE_LOST: it may be killed with noproc */
  guint32 n_watchers;    /* its links, and the monitors on it that were not removed */
  gboolean is_behaviour; /* proc_lib started it */
  gboolean adopted;      /* only the start of an application in it is recorded */
  GArray *printed;       /* (nullable): its outputs since its last note */

  /* For replay. */
  UsProcess *process;
  UsIds signals; /* sent to it; before @first_signal, all are delivered */
  UsIds early;   /* postings of other than plain messages; before @first_early, all are taken */
  guint32 first_signal;
  guint32 first_early;
  gboolean ran_on; /* it has run since its last note, to see whether it exits */
  guint64 n_declined;
  guint8 state;
} UsRecordedProcess;

typedef struct
{
  guint32 note; /* the first at this time */
  gint64 time;
} UsTimeMark;

struct _UsRecording
{
  GArray *notes;     /* in the order of the trace, which is close to that of the run */
  GPtrArray *actors; /* the entry process first */
  GHashTable *by_number;
  GArray *stamps;
  UsIds ordered;
  GHashTable *outputs;     /* note: what it printed */
  GHashTable *exit_pairs;  /* {Receiver, Sender} for each normal 'EXIT' that is taken */
  GHashTable *link_pairs;  /* {Number, Pid} for each link that a process heard of */
  GHashTable *unportables; /* {Module, Name, Arity} */
  UsTerm outside_functions;
  UsTerm modules;
  UsTerm terminal; /* the pid that stood for the console */
  gboolean has_applications;
  UsEnding ending;
  GBytes *trace;
  gboolean is_partial;      /* the budget had no room for the notes from some point on... */
  gboolean ends_well_later; /* ...where the entry process exits normally */
  gboolean fails_later;     /* ...or a process halts with a failure */
  char *broken;             /* why a module did not compile, or NULL */
};

static inline UsNote *
us_recording_note (const UsRecording *self, guint32 index)
{
  return &g_array_index (self->notes, UsNote, index);
}

static inline UsRecordedProcess *
us_note_get_actor (const UsRecording *recording, const UsNote *note)
{
  return g_ptr_array_index (recording->actors, note->actor);
}

static inline UsTerm
us_note_get (const UsNote *note, guint field)
{
  return us_tuple_get (note->term, field);
}

/* Returns: (nullable): the recorded process with this number, or this pid. */
UsRecordedProcess *us_recording_find_actor (const UsRecording *self, guint32 number);
UsRecordedProcess *us_recording_find_pid (const UsRecording *self, UsTerm pid);

/* Returns: (transfer none): what an op or a call returned; US_NONE if it raised. */
UsTerm us_noted_value (UsTerm outcome);

/* us-note-links.c: works out from later notes what earlier ones must wait for. */
void us_recording_link_notes (UsRecording *self);
