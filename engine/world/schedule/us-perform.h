#pragma once
#include "us-interventions.h"
#include "us-rebuild.h"
#include "us-waiting.h"

/* Taking a process to its next event, and seeing what that would be. us-transition.h makes it. */

typedef enum
{
  US_NEXT_STEP,    /* an ordinary step: it reached the step limit, or gave way after much work */
  US_NEXT_MARK,    /* the step watch of us_world_run() stopped it */
  US_NEXT_ACTION,  /* a BIF that needs the world; the machine says which, with what arguments */
  US_NEXT_RECEIVE, /* with or without a message for it */
  US_NEXT_ASLEEP,  /* it hibernates, and its mailbox is empty; waking is an action */
  US_NEXT_EXIT,    /* its end, by return or exception */
  US_NEXT_NOTHING, /* it has exited, or is not spawned */
  US_NEXT_ERROR,   /* a module would not load, or a BIF is missing */
} UsNext;

/* Takes ordinary steps until the next one is an event, or it has taken @step_limit in all.
 * @error is set with US_NEXT_ERROR. */
UsNext us_world_advance (UsWorld *self, UsProcess *process, guint64 step_limit, GError **error);

/* A short way to advance @process and have it take @posting; or, for US_NO_EVENT, send to a pid. It
 * does only the plainest cases, and minds no memory budget.
 * Returns: whether it made the event. If not, @process may still have taken steps towards it. */
gboolean us_world_pass_message (UsWorld *self, UsProcess *process, UsEventId posting);

/* At US_NEXT_ACTION: the kind of event that its BIF usually makes. */
UsEventKind us_world_get_next_kind (UsWorld *self, UsProcess *process);

/* What the next action or exit would do now. Borrowed, until the next call on the world. */
typedef struct
{
  UsEventKind kind;  /* US_KIND_FAILED if it would raise */
  UsTerm value;      /* as in its event; not known for a spawn */
  UsProcess *target; /* of a send, or whose earlier signals it waits for; or NULL */
  gboolean waits;    /* a signal to @target must be delivered first: the rest is unknown */
  guint32 awaited;   /* that signal */
  const UsCellAccess *touches;
  guint n_touches;
} UsForecast;

/* At US_NEXT_ACTION or US_NEXT_EXIT. FALSE where us_world_do() would fail. */
gboolean us_world_forecast (UsWorld *self, UsProcess *process, UsForecast *forecast,
                            GError **error);

/* The user sets the variable @name in a frame (0 is the innermost), which starts a new future.
 * Returns US_NO_EVENT if it is not bound there. */
UsEventId us_world_edit (UsWorld *self, UsProcess *process, guint frame, UsTerm name, UsTerm value);
