#pragma once
#include "us-user-move.h"

/* The one dispatcher. To add commands, declare a table of them in a file of their own, list it
 * below, and describe them in docs/commands.md. */

/* Each returns FALSE with an error, having changed nothing. */
typedef gboolean (*UsCommandFunc) (UsSession *session, UsRequest *request, GError **error);
typedef gboolean (*UsPlanFunc) (UsSession *session, UsRequest *request, UsMove *move,
                                GError **error);
typedef gboolean (*UsTravelFunc) (UsUserMove *user_move, GError **error);

typedef enum
{
  US_COMMAND_STANDALONE = 1 << 0, /* needs no open program */
  US_COMMAND_GLIDES = 1 << 1,   /* comes in bursts: not in the Roll Log, and one place for `undo` */
  US_COMMAND_REVISITS = 1 << 2, /* `undo` and `redo`: not in the Roll Log, and no new place */
  US_COMMAND_BRANCHES = 1 << 3, /* a choice: if it drops a future, the old run is kept */
  US_COMMAND_OPENS_FAILURE = 1 << 4, /* may open a run that fails: see `set reduce-failures` */
} UsCommandFlags;

/* Exactly one of the three functions is set. For the last two the dispatcher writes the reply, the
 * Roll Log and the place for `undo`. */
typedef struct
{
  const char *name;     /* one word or more; the longest that fits a line is chosen */
  const char *usage;    /* see us_request_parse() */
  const char *summary;  /* untranslated */
  UsCommandFunc answer; /* fills the reply itself */
  UsPlanFunc plan;      /* a move through what is known, which `preview` can show */
  UsTravelFunc travel;  /* any other move */
  UsCommandFlags flags;
} UsCommand;

/* Each table ends with an empty row. `help` keeps this order. */
#define US_COMMAND_TABLES(X)                                                                       \
  X (open)                                                                                         \
  X (file)                                                                                         \
  X (run)                                                                                          \
  X (roll)                                                                                         \
  X (backtrack)                                                                                    \
  X (step)                                                                                         \
  X (choice)                                                                                       \
  X (fault)                                                                                        \
  X (race)                                                                                         \
  X (why)                                                                                          \
  X (explore)                                                                                      \
  X (test)                                                                                         \
  X (branch)                                                                                       \
  X (origin)                                                                                       \
  X (place)                                                                                        \
  X (process)                                                                                      \
  X (wait)                                                                                         \
  X (state)                                                                                        \
  X (frame)                                                                                        \
  X (event)                                                                                        \
  X (shared)                                                                                       \
  X (disk)                                                                                         \
  X (answer)                                                                                       \
  X (while)                                                                                        \
  X (only)                                                                                         \
  X (diagram)                                                                                      \
  X (lesson)                                                                                       \
  X (mark)                                                                                         \
  X (author)                                                                                       \
  X (code)                                                                                         \
  X (break)                                                                                        \
  X (hit)

#define AS_DECLARATION(area) extern const UsCommand us_##area##_commands[];
US_COMMAND_TABLES (AS_DECLARATION)
#undef AS_DECLARATION

/* Returns: (transfer full): the reply to one command line. It shares nothing with the session. */
JsonObject *us_dispatch (UsSession *session, const char *line);

/* Finds the command of @request, and parses its arguments. */
const UsCommand *us_dispatch_parse (UsRequest *request, GError **error);
