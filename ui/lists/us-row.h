#pragma once

#include "us-command-line.h"
#include "us-format.h"
#include "us-label-table.h"

#include <gtk/gtk.h>

/* One line of any list. It is described afresh, between us_row_begin () and us_row_end (), whenever
 * what it shows may have changed. All strings are copied, and are plain text, never markup. */
#define US_TYPE_ROW (us_row_get_type ())
G_DECLARE_FINAL_TYPE (UsRow, us_row, US, ROW, GtkWidget)

typedef enum
{
  US_TEXT_PLAIN,
  US_TEXT_STRONG,
  US_TEXT_SENTENCE, /* its first word is strong */
  US_TEXT_TERM,
  US_TEXT_DIM,
  US_TEXT_ASIDE,  /* an explanation */
  US_TEXT_REASON, /* one that ends the text. If room is short, what precedes it is cut first */
} UsTextStyle;

typedef enum
{
  US_ROW_SELECTED = 1 << 0,
  US_ROW_DIMMED = 1 << 1, /* in the future, or no longer there */
  US_ROW_PREVIEWED = 1 << 2,
  US_ROW_FAILED = 1 << 3,
  US_ROW_NOW = 1 << 4, /* the line between past and future */
  US_ROW_FOLDED = 1 << 5,
  US_ROW_UNFOLDED = 1 << 6,
  US_ROW_LEAF = 1 << 7, /* leaves room for the arrow that its neighbours may have */
  US_ROW_HEADING = 1 << 8,
  US_ROW_CONTINUED = 1 << 9, /* more of the row above */
  US_ROW_DECIDES = 1 << 10,  /* in the race that decides a failure */
} UsRowFlags;

/* What can be done to a row. Each is in its context menu and has a key; the first two that
 * have an icon are also buttons. The target is a command that moves, unless said otherwise. */
typedef enum
{
  US_ROW_ROLL,
  US_ROW_ROLL_FURTHER, /* a second rollback, to an earlier point */
  US_ROW_BACKTRACK,
  US_ROW_REPLAY,
  US_ROW_TAKE,
  US_ROW_BRANCH, /* the other side of a race */
  US_ROW_FIRE,
  US_ROW_INJECT, /* a fault */
  US_ROW_KILL,
  US_ROW_RUN_TEST, /* these three: the name of a test */
  US_ROW_EXPLORE_TEST,
  US_ROW_DEBUG_TEST,
  US_ROW_GO,
  US_ROW_REMOVE,
  US_ROW_TOGGLE,
  US_ROW_UNWATCH, /* an expression of the Evaluate pane */
  US_ROW_SHOW,    /* see us-link.h */
  US_ROW_WATCH,
  US_ROW_ONLY,        /* reduces the lists to what led to it */
  US_ROW_WHY,         /* a command for the pane that answers it */
  US_ROW_ORIGIN,      /* the same */
  US_ROW_TERM_ORIGIN, /* the same, with a button */
  US_ROW_PROCESS,     /* the number of a process to select */
  US_ROW_EDIT,        /* see us_row_add_prompt () */
  US_ROW_FOLLOW,      /* the id of an event to select */
  US_ROW_COPY,        /* a command whose reply has the "text" */
  US_ROW_COPY_TEXT    /* the text itself */
} UsRowAction;

void us_row_begin (UsRow *self);
void us_row_end (UsRow *self);

/* Has its process shown by its label, and makes each <label> in its text a link. Until the end. */
void us_row_use_labels (UsRow *self, UsLabelTable *labels);

void us_row_add_flags (UsRow *self, UsRowFlags flags);
void us_row_set_depth (UsRow *self, guint depth);
void us_row_set_icon (UsRow *self, const char *icon_name, const char *meaning);
void us_row_set_process (UsRow *self, gint64 process);

/* Appends to the row's text, after a space. Empty text adds nothing. In a term or
 * plain text, each place in the code is a link. */
void us_row_add_text (UsRow *self, UsTextStyle style, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* A few dim words at the far end. */
void us_row_set_note (UsRow *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* More about the row, for its tooltip and for screen readers: appends a line. */
void us_row_add_detail (UsRow *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* @label says what it does, and is its accessible name: "Roll back send 16". */
void us_row_add_action (UsRow *self, UsRowAction action, const char *label, UsCommandLine command);

/* The same for an action whose target is no command. */
void us_row_add_target (UsRow *self, UsRowAction action, const char *label, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* An action that asks for the rest of @command (see us-prompt.h), offering @text. */
void us_row_add_prompt (UsRow *self, const char *label, UsCommandLine command, const char *text);

/* Returns: (transfer none) (nullable): the command of its rollback or replay. */
const char *us_row_get_move (UsRow *self);

/* Returns: (transfer full): the row's actions as a menu. */
GMenuModel *us_row_build_menu (UsRow *self);

/* Does the action that has this key, if there is one. */
gboolean us_row_press_key (UsRow *self, guint keyval, GdkModifierType modifiers);

/* Selects the process, or shows the place, whose link is at this point of the row, if there is one.
 */
gboolean us_row_follow_link (UsRow *self, double x, double y);

gboolean us_row_is_folded (UsRow *self);

/* Whether @child is the arrow that folds the row. */
gboolean us_row_is_arrow (UsRow *self, GtkWidget *child);
