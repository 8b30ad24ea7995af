#pragma once
#include "us-action.h"
#include "us-choice.h"
#include "us-world-private.h"

/* The inside of an action, for the world's own BIFs, and how one becomes an event. */

struct _UsAction
{
  UsWorld *world;
  UsProcess *process; /* whose cells it is about; NULL for a timer's firing */
  const UsBif *bif;   /* NULL unless it is a call */
  const UsTerm *args;
  UsMachine *machine;     /* that makes the call: the process's, or that of an evaluation */
  const UsChoice *choice; /* never NULL */

  /* The event. */
  UsEventKind kind;
  UsEventFlags flags;
  gboolean on_track;
  guint32 site;
  UsTerm value;  /* owned */
  UsTerm detail; /* owned; by default the call */

  gboolean is_message; /* @value is a message, and gets a number... */
  gboolean posts;      /* ...and goes to the mailbox of @target */
  UsProcess *target;
  const UsProcess *sender;
  guint32 number;       /* that the message has already, or US_NO_INDEX */
  UsProcess *child;     /* owned until it is committed */
  UsProcess *inspected; /* it is an event of this process too */
  UsProcess *counted;   /* whose mailbox it reads */
  guint n_refs;
  guint32 variant; /* that of @choice, if the action has it */
  UsTerm set_up;   /* the module whose set-up it last asked for */

  /* Book-keeping that is not in cells, done once the event @id exists. */
  void (*finish) (UsAction *self, UsEventId id);
  guint32 removed_tuple; /* the registration that it ends, or US_NO_INDEX */

  /* Why it cannot be an event yet. */
  gboolean waits; /* for the signal @awaited, which is on its way to @target */
  guint32 awaited;
  gboolean wants_input;
  gboolean lacks_memory;
  char *refusal;

  /* These come last, and keep their room from one action to the next. */
  GArray *touches;
  GArray *signals; /* of UsSignal, to send */
  UsIds causes;    /* besides those that cells and tracks give */
  guint touch_capacity;
};

/* Returns: (transfer none): an empty action, good until the next is begun. */
UsAction *us_world_begin_action (UsWorld *self, UsProcess *process, UsEventKind kind,
                                 const UsChoice *choice);

/* Works out the call that @process stands at. */
UsAction *us_world_work_out_call (UsWorld *self, UsProcess *process, const UsStop *stop,
                                  const UsChoice *choice);
void us_action_free (UsAction *self);

/* @value: (transfer full): for a write */
void us_action_touch (UsAction *self, UsCell *cell, UsAccessMode mode, UsTerm value);

/* The terms of @signal are (transfer full). Its origin is the pid of @from. */
void us_action_signal (UsAction *self, const UsProcess *from, const UsProcess *to, UsSignal signal);

/* For an action that signals in the console's name: puts it in order with all others that do. */
void us_action_order_console_signals (UsAction *self);

/* Returns TRUE if signals from the caller to @target are still on their way. The action is then
 * worked out again after them, and what it returns now is ignored. */
gboolean us_action_await (UsAction *self, UsProcess *target);

/* The same for those of the track @sender. */
gboolean us_action_await_channel (UsAction *self, guint32 sender, UsProcess *target);

/* The same for any @signal, which may be US_NO_SIGNAL. One of another process must be of a kind
 * that UsSignals counts as awaited. */
gboolean us_action_await_signal (UsAction *self, guint32 signal);

/* For an action that has the variants 0 to @last. Returns: the one that it is to make. */
guint32 us_action_choose_variant (UsAction *self, guint32 last);

/* Makes the action's value a message to @target, which may be NULL. */
void us_action_post (UsAction *self, UsProcess *target);

/* Lets go of the cells, when the action is only to be looked at. */
void us_action_abandon (UsAction *self);

/* Returns: FALSE, with @error, if it was refused or wants input. */
gboolean us_action_check (UsAction *self, GError **error);

/* Appends the future events of other processes that it conflicts with. */
void us_action_list_conflicts (UsAction *self, UsIds *ids);

UsEventId us_action_commit (UsAction *self);

/* Gives the new event @id the number of a message from @sender (nullable) to @target (nullable). */
void us_world_number_message (UsWorld *self, UsEventId id, const UsProcess *sender,
                              const UsProcess *target, const UsChoice *choice);

/* Makes the action an output of @text, a UTF-8 binary. */
void us_action_print (UsAction *self, UsTerm text);
