#pragma once

#include "us-debugger.h"
#include "us-row.h"

/* The parts of a row that several panes have in common. */

/* An event: its text, its state, and all that can be done to it. */
void us_describe_event (UsRow *row, UsEventItem *event, UsDebugger *debugger);

/* A term with its name. It unfolds by us_unfold_term (). */
void us_describe_term (UsRow *row, UsReply *term);
char *us_unfold_term (UsReply *term);

/* Adds "Roll back @what" for @event, unless that is US_ABSENT. */
void us_describe_rollback (UsRow *row, gint64 event, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Adds @item's "node", unless that is the nameless one that a program starts on. */
void us_describe_node (UsRow *row, UsReply *item);

/* Adds "Where Did This Come From?" and "Copy Term", if @item has a term for them. */
void us_describe_copy (UsRow *row, UsReply *item);

/* Returns: (transfer full): a process's or a message's number; a system one is "s" and a few
 * digits. */
char *us_format_number (gint64 number);

/* Returns: (transfer full): "airline.erl:17", or "" if @item has no place. */
char *us_format_place (UsReply *item);

/* Adds "Where Did This Come From?" as @action, if there is an answer for @item. */
void us_describe_origin (UsRow *row, UsReply *item, UsRowAction action);

/* Marks a row as part of the race that decides a failure. */
void us_describe_deciding (UsRow *row);
