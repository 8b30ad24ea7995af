#pragma once
#include "us-commit.h"

/* Tracing and suspending, under resources/erlang/unsend_runtime.erl.
 *
 * A trace message is a signal that the traced event sends. All go out in the console's name, and
 * each of those events writes one cell, so a tracer gets them in the order in which they happened.
 * Until a run first traces, none of this is called. */

/* us-tracing.c */

void us_tracing_install (UsCode *code);

/* The settings that new processes of the caller's node start with. */
UsCell *us_action_get_new_tracing (UsAction *self);

/* For the lookup of a call, which has found @found (transfer full) for @callee, if it is not NULL.
 * Returns: (transfer full): that, or what has the call traced; see us-linkage.h. */
UsTerm us_action_trace_call (UsAction *self, const UsFunction *callee, gboolean is_local,
                             UsTerm found);

/* A BIF has no frame, so its event sends the traces of both its call and its end. */
void us_action_trace_bif (UsAction *self);

/* us-trace-messages.c */

/* Adds the trace messages for an action that is about to be committed. */
void us_action_add_traces (UsAction *self);

/* @setting: one of us_process_get_tracing(). @what: (transfer full): [Tag | Details] */
void us_action_send_trace (UsAction *self, const UsProcess *traced, UsTerm setting, UsTerm what);

/* Sends @message (transfer full) to the caller, once all trace messages so far have arrived. */
void us_action_follow_traces (UsAction *self, UsTerm message);

gboolean us_trace_setting_has (UsTerm setting, UsTerm flag);
