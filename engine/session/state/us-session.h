#pragma once
#include "us-breakpoint.h"
#include "us-causal-past.h"
#include "us-move.h"
#include "us-program.h"
#include "us-rebuild.h"
#include "us-request.h"

/* A debugging session: the open program, its run, and all that the user has set up around them. */

/* Whoever sends the requests. Both functions are called on the session's thread. */
typedef struct
{
  gboolean (*is_paused) (gpointer data);
  void (*report) (JsonObject *progress, gpointer data); /* @progress: (transfer full) */
  gpointer data;
} UsClient;

/* All that commands work on. One thread only. */
typedef struct
{
  UsClient client;
  UsProgress progress; /* reports progress, and gives up when the client pauses */
  gboolean library;
  gboolean system;
  gboolean inspects;         /* see UsRequest */
  gboolean labels;           /* each reply has those of the processes that it mentions */
  gboolean reduces_failures; /* a failure opens with only what led to it */

  /* A lesson may open several programs in turn. See us-lesson-state.h. */
  struct _UsLessonState *lesson_state; /* (nullable) */
  JsonObject *proofs;                  /* (nullable): of the goals that were met, by their words */
  JsonObject *saved_lesson;            /* (nullable): which lesson the open saved session was of */
  gboolean keeps_lessons;              /* see us-lesson-store.h */
  gboolean has_new_proof;              /* since the last save */

  JsonObject *tests; /* (nullable): the project and the results of us-test-commands.c */

  /* These go with the program, and are NULL or empty while none is open. */
  UsProgram *program;
  UsWorld *world;
  GPtrArray *breakpoints;
  guint last_breakpoint;
  struct _UsBranches *branches;
  struct _UsSearchState *search_state;
  struct _UsNavigation *navigation;
  struct _UsRollLog *roll_log;
  struct _UsDiagramState *diagram;
  UsCausalPast *only; /* read it with us_session_get_only() */
  char *only_text;
  GHashTable *shown; /* process to the step at which a move last showed it, boxed */
  UsProcess *last_shown;
  guint32 here;            /* the number of the process that the last move concerned */
  gboolean shown_forwards; /* the direction of the latest search for a breakpoint */
  UsProcess *reader;       /* the process that last stopped for input */
  gsize prelude_streamed;
  UsIds hidden_events;   /* that no hidden process has, and yet count as the system's... */
  guint32 n_events_seen; /* ...among this many */

  /* These last for one request. */
  UsWorld *opening;  /* the world that progress is about, in place of @world */
  GArray *stream;    /* the outputs that progress has yet to pass on, if it is to */
  guint64 recording; /* which run is under way on the BEAM, from 1; else 0 */
  gint64 next_report;

  /* private */
  guint moves;
  GQueue memos;
  UsCursor fault;
  GArray *held;
  guint64 first_held;
  UsIds results;       /* the positions in @held of what evaluations have made... */
  gsize result_bytes;  /* ...and how much memory only they keep alive */
  GHashTable *origins; /* the handle of a variable, to the command that asks where it came from */
} UsSession;

UsSession *us_session_new (const UsClient *client);
void us_session_free (UsSession *self);

/* Forgets the lesson, if one is open, but not its proofs. */
void us_session_leave_lesson (UsSession *self);

void us_session_close (UsSession *self);

/* Puts @program (transfer full), which is started, in place of the one that is open. */
void us_session_set_program (UsSession *self, UsProgram *program);

/* Puts @world (transfer full), another run of the open program, in place of its own. */
void us_session_set_world (UsSession *self, UsWorld *world);

/* For long work with a progress report of its own: whether it is time for one. */
gboolean us_session_is_report_due (UsSession *self);

/* Call after changing the cut, the events or what is shown of them: views are then made anew. */
void us_session_changed (UsSession *self);

/* Long lists are worked out once, and kept for the pages that follow. */
typedef enum
{
  US_MEMO_CUT, /* until the next change */
  US_MEMO_RUN, /* until a step or an event is added or dropped, or more is shown */
} UsMemoLife;

/* Returns: FALSE if it gave up. */
typedef gboolean (*UsMemoFunc) (UsSession *session, gpointer data, UsIds *ids);

/* Returns: (transfer none): the list called @key, good for this request; NULL if @fill gave up. */
const UsIds *us_session_recall (UsSession *self, const char *key, UsMemoLife life, UsMemoFunc fill,
                                gpointer data);

/* Sets `text`, `children` and `term` in @object, with a handle that lasts until the next change. */
void us_session_add_term (UsSession *self, JsonObject *object, UsTerm term);

/* The same for the value of an evaluation, which has made @n_bytes of it. */
void us_session_add_result (UsSession *self, JsonObject *object, UsTerm term, gsize n_bytes);

/* Call before work that may need memory. Ends the handles of those values if they have come to take
 * much of the budget, and all handles if there are very many. */
void us_session_limit_held (UsSession *self);

/* Sets `origin` in @object, which has a `term`, if that is a variable, a message or a part of one.
 * @command: (transfer full) (nullable): that of a variable, which has just been added */
void us_session_add_origin (UsSession *self, JsonObject *object, char *command);

/* Returns: (transfer none): the term of a handle, or US_NONE. */
UsTerm us_session_find_term (UsSession *self, const char *handle, GError **error);

/* Reduces the diagram and the lists to @only, or with NULL shows all again.
 * @only, @text: (transfer full) (nullable): the text says so, for people */
void us_session_set_only (UsSession *self, UsCausalPast *only, char *text);

/* Returns: (nullable): what they are reduced to. That ends when the run gains or loses an event. */
const UsCausalPast *us_session_get_only (UsSession *self);

/* Whether lists show it: it is not dropped, nor a system one while those are hidden. */
gboolean us_session_shows_event (UsSession *self, UsEventId id);

/* The same, and it is spawned by now. */
gboolean us_session_shows_process (UsSession *self, const UsProcess *process);

/* Read the word at @position of @request. An unborn process is refused unless it is @unborn_too. */
UsProcess *us_session_get_process (UsSession *self, UsRequest *request, guint position,
                                   gboolean unborn_too, GError **error);
UsEventId us_session_get_event (UsSession *self, UsRequest *request, guint position,
                                GError **error);
UsEventId us_session_get_send (UsSession *self, UsRequest *request, guint position, GError **error);

/* Returns: (transfer none): the machine to show for @process, good until the next call: as it is
 *   at the cut, or if it ended inside OTP at the user's step that led there. */
const UsMachine *us_session_get_machine (UsSession *self, UsProcess *process);

/* The frame to show unless another is asked for: the innermost, or while OTP's code is hidden the
 * innermost of the user's. Returns: its level. */
guint us_session_get_default_frame (UsSession *self, const UsMachine *machine, UsFrame *frame);

/* The same, of the process @number. Returns: FALSE if there is none, or it has not run. */
gboolean us_session_find_frame (UsSession *self, guint32 number, UsProcess **process,
                                UsFrame *frame);

/* The default frame, or the one that --frame names. */
gboolean us_session_get_frame (UsSession *self, UsRequest *request, UsProcess *process,
                               UsFrame *frame, guint *level, GError **error);

/* Refuses with a sentence about @process: its label, and then @predicate. Returns: FALSE */
gboolean us_session_refuse_about (UsSession *self, const UsProcess *process, GError **error,
                                  const char *predicate, ...) G_GNUC_PRINTF (4, 5);

/* Refuses a request that was paused before it had an answer. Returns: FALSE */
gboolean us_refuse_paused (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsSession, us_session_free)
