#pragma once
#include "us-follow.h"
#include "us-notes.h"
#include "us-recorded-terms.h"

/* The replay of a recording. Private to its files:
 *   us-replay.c             which process goes next
 *   us-replay-step.c        one note of one process
 *   us-replay-calls.c       the notes of calls
 *   us-replay-references.c  the order of references
 *   us-replay-signals.c     signals, timers and exits, which happen when a note needs them
 *   us-replay-links.c       the races of links and exit signals
 *
 * Notes are taken in the order of the trace. One that cannot be replayed yet waits, with the rest
 * of its process, while others go on. */

typedef enum
{
  US_REPLAY_READY,
  US_REPLAY_QUEUED,
  US_REPLAY_DONE, /* not a state, but a note replayed */

  /* What a process waits for. When all wait, the first of these kinds is given up on first. */
  US_REPLAY_COMPUTING, /* it may yet reach its exit by itself */
  US_REPLAY_DELIVERY,  /* a signal of its own that the target has not been seen to get */
  US_REPLAY_DEATH,     /* the exit of one that it was told is dead */
  US_REPLAY_HELD,      /* others' notes that saw it alive */
  US_REPLAY_KILL,      /* a fatal signal, which may have come from outside */
  US_REPLAY_RESULT,    /* a change that gives its call the recorded result */
  US_REPLAY_SIGNAL,
  US_REPLAY_TURN,
  US_REPLAY_OTHERS, /* a spawn or a send: it is never given up on */
  US_REPLAY_HALT,

  US_REPLAY_FAILED, /* with an error */
} UsReplayState;

typedef struct
{
  UsFollower follower;
  UsWorld *world;
  UsHistory *history;
  UsRecording *recording;
  UsTermMapping *mapping;
  guint32 cursor; /* notes before it have had their first chance */
  GTree *queue;   /* of UsRecordedProcess by their heads, which are before @cursor */
  GPtrArray
      *alert; /* of UsRecordedProcess: those that any exit, delivery or firing may let go on */
  GPtrArray *actors; /* by track; NULL for a system process */
  guint32 turn;      /* in the recording's ordered notes */
  guint stuck_stamp; /* the first time mark after the earliest note that waits */
  UsEventId n_events_seen;
  guint32 n_signals_seen;
  gboolean insists; /* nothing else can move: the note under way waits no longer */
  GError *error;
} UsReplay;

/* us-replay.c */

/* Takes in the events that were made since it was last called. */
void us_replay_absorb (UsReplay *self);

/* Whether its error is a pause or the memory budget, which say nothing about the program. */
gboolean us_replay_is_interrupted (const UsReplay *self);

/* Each returns US_REPLAY_FAILED. @recorded, @replayed: (transfer full): what the process does */
UsReplayState us_replay_differs (UsReplay *self, UsRecordedProcess *actor, char *recorded,
                                 char *replayed);
UsReplayState us_replay_does_otherwise (UsReplay *self, UsRecordedProcess *actor,
                                        const UsNote *note, UsNext next);

/* Adds to the error where the terms differ, if they were too long to be shown whole.
 * Returns: US_REPLAY_FAILED. */
UsReplayState us_replay_locate_difference (UsReplay *self, UsTerm recorded, UsTerm ours);

/* Returns: (transfer full): the label of the process at the other end of a send or a take. */
char *us_replay_name_peer (UsReplay *self, const UsNote *note);

/* Returns: (transfer full): a term for a message. */
char *us_replay_show (UsTerm term);

/* us-replay-step.c */

UsReplayState us_replay_step (UsReplay *self, UsRecordedProcess *actor, UsNote *note);

/* Takes the process to the event that its next note should be about. */
UsNext us_replay_advance (UsReplay *self, UsRecordedProcess *actor, guint64 max_steps);

/* Returns: US_REPLAY_DONE with @event, which may be NULL, or US_REPLAY_FAILED. */
UsReplayState us_replay_perform (UsReplay *self, UsRecordedProcess *actor, const UsChoice *choice,
                                 UsEventId *event);

/* us-replay-calls.c */

UsReplayState us_replay_op (UsReplay *self, UsRecordedProcess *actor, UsNote *note, UsNext next);
UsReplayState us_replay_call (UsReplay *self, UsRecordedProcess *actor, UsNote *note, UsNext next);
UsReplayState us_replay_last_output (UsReplay *self, UsRecordedProcess *actor, UsNote *note);

/* @recorded: the first of the BEAM's arguments, or the digest of them all */
gboolean us_replay_has_arguments (UsReplay *self, UsTerm recorded, const UsTerm *args,
                                  guint n_args);

/* Says that the call at which @actor stands has not. Returns: US_REPLAY_FAILED. */
UsReplayState us_replay_has_other_arguments (UsReplay *self, UsRecordedProcess *actor,
                                             UsTerm recorded);

/* Whether @note, a call or an unportable one, is of the call at @stop. */
gboolean us_replay_is_call_of (UsReplay *self, const UsNote *note, const UsStop *stop);

/* us-replay-references.c */

/* Ranks those that @actor will get from make_ref/0, which is no event. */
void us_replay_rank_made (UsReplay *self, const UsRecordedProcess *actor);

/* Ranks the one that its next event makes, if the forecast result @ours is one, or ends in one. */
void us_replay_rank_result (UsReplay *self, UsRecordedProcess *actor, UsTerm recorded, UsTerm ours);

/* us-replay-signals.c */

/* Brings the message of @note into the mailbox. Returns: US_REPLAY_DONE with @posting. */
UsReplayState us_replay_bring_message (UsReplay *self, UsRecordedProcess *actor, const UsNote *note,
                                       UsEventId *posting);

UsReplayState us_replay_exit (UsReplay *self, UsRecordedProcess *actor, const UsNote *note);

/* Delivers the first signal for @actor that @wanted picks. Returns: whether there was one. */
typedef gboolean (*UsSignalTest) (UsReplay *self, UsRecordedProcess *actor, const UsSignal *signal,
                                  UsTerm subject);
gboolean us_replay_deliver (UsReplay *self, UsRecordedProcess *actor, UsSignalTest wanted,
                            UsTerm subject);

/* Whether there is one. */
gboolean us_replay_is_pending (UsReplay *self, UsRecordedProcess *actor, UsSignalTest wanted,
                               UsTerm subject);

/* Delivers any signal that does not kill it. */
gboolean us_replay_deliver_harmless (UsReplay *self, UsRecordedProcess *actor);

gboolean us_signal_is_fatal (const UsSignal *signal, UsProcess *target);

/* Fires a timer if it is running. */
gboolean us_replay_fire (UsReplay *self, UsTerm ref);

/* us-replay-links.c */

gboolean us_signal_comes_from (UsReplay *self, UsRecordedProcess *actor, const UsSignal *signal,
                               UsTerm pid);

/* Whether the link to @pid that @note is of must not be made. */
gboolean us_replay_forgoes_link (UsReplay *self, UsRecordedProcess *actor, const UsNote *note,
                                 UsTerm pid);

/* Each delivers one signal, if there is one: the exit of @pid over a link, unless it is fatal; or
 * an exit from @sender that @target ignores. */
gboolean us_replay_end_link (UsReplay *self, UsRecordedProcess *actor, UsTerm pid);
gboolean us_replay_deliver_ignored (UsReplay *self, UsRecordedProcess *target, UsTerm sender);

/* Delivers the signals that came before trap_exit changed to @flag. */
void us_replay_prepare_trap_exit (UsReplay *self, UsRecordedProcess *actor, UsTerm flag);
