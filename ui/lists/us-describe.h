#pragma once

#include "us-debugger.h"
#include "us-row.h"

/* The parts of a row that several panes have in common. */

/* An event: its text, its state, and all that can be done to it. */
void us_describe_event (UsRow *row, JsonObject *event, UsDebugger *debugger);

/* A term with its name. It unfolds by us_unfold_term (). */
void us_describe_term (UsRow *row, JsonObject *term);
char *us_unfold_term (JsonObject *term);

/* Adds "Roll back @what" for the event in @item's @field, if there is one. */
void us_describe_rollback (UsRow *row, JsonObject *item, const char *field, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* Adds @item's "node", unless that is the nameless one that a program starts on. */
void us_describe_node (UsRow *row, JsonObject *item);

/* Adds "Where Did This Come From?" and "Copy Term", if @item has a term for them. */
void us_describe_copy (UsRow *row, JsonObject *item);

/* Returns: (transfer full): a process's or a message's number; a system one is "s" and a few
 * digits. */
char *us_format_number (gint64 number);

/* Returns: (transfer full): "airline.erl:17", or "" if @item has no place. */
char *us_format_place (JsonObject *item);
