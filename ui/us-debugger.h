#pragma once

#include "us-command-line.h"
#include "us-format.h"
#include "us-label-table.h"
#include "us-replies.h"

/* One window's side of one engine: it sends the commands of docs/commands.md, never waits, and
 * holds what the panes share. Main thread only. Its signals:
 *
 *   "changed" (UsChange)
 *   "moved" (UsMoveReply *)   the reply to a move that succeeded
 *   "refused" (UsReply *)     the reply to a us_debugger_move () that failed
 *   "paused"                  the user wants everything to stop */
#define US_TYPE_DEBUGGER (us_debugger_get_type ())
G_DECLARE_FINAL_TYPE (UsDebugger, us_debugger, US, DEBUGGER, GObject)

typedef enum
{
  US_CHANGE_PROGRAM = 1 << 0, /* another one was opened */
  US_CHANGE_RUN = 1 << 1,     /* the cut, the future, breakpoints or bookmarks */
  US_CHANGE_PROCESS = 1 << 2, /* which one is selected */
  US_CHANGE_FRAME = 1 << 3,
  US_CHANGE_EVENT = 1 << 4,
  US_CHANGE_PREVIEW = 1 << 5,
  US_CHANGE_PROGRESS = 1 << 6, /* a long command reported, or a move ended */
  US_CHANGE_POSITION = 1 << 7, /* the run changed because "now" moved */
  US_CHANGE_ALL = (1 << 8) - 1,
} UsChange;

/* Sends a command that leaves the run as it is. @func takes @owner and the reply, which it borrows;
 * the reply is read as the type that @func declares. It is not called once @owner, a GObject, has
 * been disposed of. Replies come in the order of their commands. */
#define us_debugger_ask(self, owner, func, command)                                                \
  us_debugger_send_question (self, owner, US_ANSWER (func), command)
void us_debugger_send_question (UsDebugger *self, gpointer owner, UsAnswer answer,
                                UsCommandLine command);

/* Sends a command that may change the run. The status bar tells the outcome, the process concerned
 * is selected, and every pane is refreshed. */
void us_debugger_move (UsDebugger *self, UsCommandLine command);

/* The same, but the reply goes to @func, which is the one to tell the user of a failure. */
#define us_debugger_try(self, owner, func, command)                                                \
  us_debugger_send_move (self, owner, US_ANSWER (func), command)
void us_debugger_send_move (UsDebugger *self, gpointer owner, UsAnswer answer,
                            UsCommandLine command);

/* The same for a move that follows the pointer: one that is overtaken is never sent. */
void us_debugger_drag (UsDebugger *self, UsCommandLine command);

/* Goes on with the move that stopped to wait for input. */
void us_debugger_resume (UsDebugger *self);

void us_debugger_pause (UsDebugger *self);
gboolean us_debugger_is_open (UsDebugger *self);
gboolean us_debugger_is_moving (UsDebugger *self);

/* From when a "record" is sent until the status tells of its outcome. */
gboolean us_debugger_is_recording (UsDebugger *self);

/* Returns: (transfer none): the latest reply to "show status"; empty until a program is open. */
UsStatusReply *us_debugger_get_status (UsDebugger *self);

/* Returns: (transfer none): of every process that a reply has mentioned. */
UsLabelTable *us_debugger_get_labels (UsDebugger *self);

/* Returns: (transfer none) (nullable): the latest report of a command that is taking a while. */
UsProgressReply *us_debugger_get_progress (UsDebugger *self);

/* The selection. A process or an event is US_ABSENT when there is none. So is the frame until the
 * user picks one: the engine then takes the innermost that is not in OTP's code.
 */
gint64 us_debugger_get_process (UsDebugger *self);
gint64 us_debugger_get_event (UsDebugger *self);
void us_debugger_select_process (UsDebugger *self, gint64 process);
void us_debugger_select_event (UsDebugger *self, gint64 event);
void us_debugger_select_frame (UsDebugger *self, guint frame);

/* The selected process and frame. */
UsFrameChoice us_debugger_get_frame (UsDebugger *self);

/* Returns: (transfer none) (nullable): the selected event, as the engine describes it. */
UsEventItem *us_debugger_get_event_fields (UsDebugger *self);

/* Marks, everywhere, what @command would undo or do. NULL takes the marks away. */
void us_debugger_preview (UsDebugger *self, const char *command);

/* Returns: (transfer none) (nullable): the engine's answer to that question. */
UsPreviewReply *us_debugger_get_preview (UsDebugger *self);

/* Whether an event is among those marked. A position is a process and an index among its events. */
gboolean us_debugger_is_previewed (UsDebugger *self, UsEventItem *event);
gboolean us_debugger_is_position_previewed (UsDebugger *self, gint64 process, gint64 index);
gboolean us_debugger_is_process_previewed (UsDebugger *self, gint64 process);
