#pragma once
#include "us-run.h"
#include "us-session.h"

/* One move of the user's, which may be made of several of the world's, and what it did. */
typedef struct
{
  UsSession *session;
  UsRequest *request;
  gboolean forwards;
  UsEventId first_new; /* the move made the events from this one on... */
  UsIds events;        /* ...and has replayed or undone these */
  UsProcess *process;  /* (nullable): the one concerned */
  const char *stopped; /* why it ended early, as the reply says it */
  char *notice;
  gboolean brief; /* the reply does not tell what moved */

  /* private: about the first @n_sifted of @events, which are all shown */
  guint32 n_sifted;
  gboolean unsorted;
  UsEventId hidden_end; /* from this event on, only whole processes are hidden */
  guint32 n_new_seen;
  guint32 n_new; /* of those seen: how many are done and shown */
  guint n_processes;
  GArray *counted; /* by process: whether it is among them */
} UsUserMove;

void us_user_move_clear (UsUserMove *self);

/* Makes a planned move. */
void us_user_move_move (UsUserMove *self, const UsMove *move);

/* Puts @process before its step @step. */
void us_user_move_seek (UsUserMove *self, UsProcess *process, guint64 step);

/* Undoes the step that @process has just taken in this move, as if the move had ended before it. */
void us_user_move_take_back_step (UsUserMove *self, UsProcess *process);

/* Goes to a saved cut. If that both undoes and redoes, the reply tells of the greater part. */
void us_user_move_restore (UsUserMove *self, const UsCut *cut);

/* Runs @process, or with NULL the scheduler, with progress, until it stops for any reason but the
 * end of a slice. A pause, a limit, a wait for input or an error is noted in @stopped. */
UsRunStop us_user_move_run (UsUserMove *self, UsProcess *process, UsRun *run);

void us_user_move_notify (UsUserMove *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Writes the reply. @events is left with those that are shown, sorted; of very many new ones, only
 * with the first and the last. */
void us_user_move_finish (UsUserMove *self, guint64 steps_before);

/* Drops from @events those that are not shown. Returns: to how many processes the rest belong. */
guint us_session_filter_events (UsSession *session, UsIds *events);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsUserMove, us_user_move_clear)
