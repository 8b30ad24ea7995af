#pragma once

/* All that the window reads of the engine's replies, which docs/commands.md describes. Each row is
 * a member of a struct, filled from the JSON member of that name; us-typed-reply.h has the kinds.
 * Every type also has the fields of UsReply. To add a type, list its fields here, and name it in
 * US_REPLY_TYPES. */

/* clang-format off */

/* "show status" */
#define US_STATUS_REPLY_FIELDS(F) \
  F (COUNT, changed_files) F (COUNT, shell_commands) \
  F (COUNT, timers) F (COUNT, nodes) F (COUNT, signals) F (COUNT, tables) F (TEXTS, files) \
  F (TEXTS, paths) F (OBJECT, crash, UsCrashItem) F (OBJECT, input, UsInputItem) F (INT, entry) \
  F (FLAG, system) F (INT, seed) F (TEXT, language) F (COUNT, ready) F (COUNT, blocked) \
  F (COUNT, done) F (COUNT, events) F (TEXT, call) F (TEXT, log) F (FLAG, sealed) \
  F (FLAG, recorded) F (FLAG, library) F (FLAG, can_undo) F (FLAG, can_redo) F (TEXT, saved_as) \
  F (FLAG, unsaved_notes) F (FLAG, unsaved_goals) F (FLAG, in_lesson) F (FLAG, stuck) \
  F (TEXT, verdict) F (TEXT, status) F (TEXT, value) F (COUNT, branch) F (COUNT, other_branches) \
  F (TEXT, returned) F (TEXT, only) F (INT, deciding) F (TEXT, test)

/* A command that changes the run or opens a program. */
#define US_MOVE_REPLY_FIELDS(F) \
  F (TEXTS, paths) F (FLAG, opened) F (FLAG, switched) F (INT, count) F (TEXT, stopped) \
  F (TEXT, ending) F (FLAG, failed) F (FLAG, needs_call) F (TEXT, log) F (FLAG, sealed) \
  F (FLAG, in_lesson) F (FLAG, differs) F (TEXT, summary)

/* The report of a command that is taking a while. */
#define US_PROGRESS_REPLY_FIELDS(F) \
  F (INT, steps) F (COUNT, events) F (INT, submissions) F (INT, runs) F (FLAG, recording) \
  F (COUNT, run) F (COUNT, marked) F (INT, failures) F (INT, seconds) \
  F (OBJECT, test, UsTestItem) F (COUNT, done) F (COUNT, total)

/* "test list" and "test run" */
#define US_TESTS_REPLY_FIELDS(F) \
  F (LIST, tests, UsTestItem)

#define US_TEST_ITEM_FIELDS(F) \
  F (TEXT, unit) F (TEXT, title) F (TEXT, result) F (TEXT, reason) F (TEXT, details) \
  F (COUNT, runs) F (FLAG, complete) F (FLAG, flaky) F (COUNT, rank) F (TEXT, needs_text) \
  F (TEXT, why)

/* "preview" */
#define US_PREVIEW_REPLY_FIELDS(F) \
  F (LIST, ranges, UsRangeItem) F (COUNT, count) F (COUNT, processes) F (COUNT, backtrack) \
  F (TEXT, direction)

/* A page of any list. us_reply_read_page () gives its items. */
#define US_PAGE_REPLY_FIELDS(F) \
  F (INT, found) F (COUNT, total) F (INT, now)

/* "show event" */
#define US_EVENT_REPLY_FIELDS(F) \
  F (OBJECT_AS, shown, "event", UsEventItem)

/* "show code" */
#define US_CODE_REPLY_FIELDS(F) \
  F (TEXT, status) F (FLAG, crashed) F (TEXT, next) F (FLAG, library) F (TEXT, function) \
  F (INT, frame) F (FLAG, idle) F (TEXT, reason)

/* "eval" */
#define US_VALUE_REPLY_FIELDS(F) \
  F (OBJECT, result, UsReply)

/* "show variables" */
#define US_VARIABLES_REPLY_FIELDS(F) \
  F (LIST, variables, UsReply)

/* "show breakpoints" */
#define US_BREAKPOINTS_REPLY_FIELDS(F) \
  F (LIST, breakpoints, UsBreakpointItem)

/* "show counts" */
#define US_COUNTS_REPLY_FIELDS(F) \
  F (LIST, counts, UsCountItem)

#define US_COUNT_ITEM_FIELDS(F) \
  F (COUNT, count)

/* "show text", and others whose reply is to be copied. */
#define US_TEXT_REPLY_FIELDS(F) \
  F (TEXT, output)

/* "show diagram", "show mark" and "show lane" */
#define US_DIAGRAM_REPLY_FIELDS(F) \
  F (COUNT, width) F (INT, height) F (INT, x) F (INT, y) F (COUNT, hidden) F (FLAG, sampled) \
  F (COUNT, total)

/* "inspect" */
#define US_INSPECT_REPLY_FIELDS(F) \
  F (LIST, functions, UsFunctionItem) F (LIST, logs, UsLogItem) F (FLAG, more_functions)

/* "why" and "origin" */
#define US_ANSWER_REPLY_FIELDS(F) \
  F (LIST, chain, UsAnswerItem) F (LIST, causes, UsAnswerItem) F (COUNT, branch)

/* "show waits" */
#define US_WAITS_REPLY_FIELDS(F) \
  F (LIST, waits, UsWaitItem) F (INT, timeout)

/* "show branches" */
#define US_BRANCHES_REPLY_FIELDS(F) \
  F (LIST, branches, UsBranchItem)

/* "branch compare" */
#define US_COMPARISON_REPLY_FIELDS(F) \
  F (LIST, partings, UsDivergenceItem) F (OBJECT, left, UsBranchItem) \
  F (OBJECT, right, UsBranchItem) F (COUNT, total)

/* "explore" */
#define US_EXPLORE_REPLY_FIELDS(F) \
  F (TEXTS, values) F (LIST, failure_kinds, UsFailureItem) F (LIST, absorbed, UsFailureItem) \
  F (TEXT, summary) F (FLAG, complete) F (TEXT, verdict)

/* "show lesson" */
#define US_LESSON_REPLY_FIELDS(F) \
  F (TEXT, title) F (LIST, goals, UsGoalItem) F (LIST, paragraphs, UsParagraphItem) \
  F (COUNT, page) F (COUNT, pages) F (TEXT, lesson) F (FLAG, has_start) F (TEXT, progress) \
  F (LIST, unmet, UsGoalItem) F (TEXT, next_lesson) F (TEXT, next_command)

/* "show annotated" */
#define US_BRANCH_PLACES_REPLY_FIELDS(F) \
  F (LIST, statements, UsStatementItem)

/* "lesson class" */
#define US_CLASS_REPLY_FIELDS(F) \
  F (LIST, submissions, UsSubmissionItem)

/* An event of any list; in the Roll Log, also the heading of a rollback; in Files, also a file. */
#define US_EVENT_ITEM_FIELDS(F) \
  F (TEXT, path) F (TEXT, type) F (TEXT, state) F (INT, size) F (FLAG, synced) \
  F (INT, index) F (INT, roll) F (FLAG, heading) F (TEXT, why) F (FLAG, dropped) \
  F (COUNT, folded) F (TEXT, action) F (FLAG, done) F (TEXT, race) F (TEXT, kind) \
  F (INT, partner) F (INT, from) F (FLAG, crashed) F (FLAG, decides)

/* A row of "show processes", and the reply to "show process". */
#define US_PROCESS_ITEM_FIELDS(F) \
  F (FLAG, supervises) F (COUNT, restarts) \
  F (INTS, links) F (INTS, monitored_by) F (INTS, monitors) F (OBJECT, state, UsReply) \
  F (FLAG, trap_exit) F (INT, parent) F (FLAG, crashed) F (TEXT, reason) F (TEXT, status) \
  F (FLAG, library) F (COUNT, mailbox) F (COUNT, depth) F (TEXT, function) F (INT, spawn)

/* A row of "show mailbox". */
#define US_MESSAGE_ITEM_FIELDS(F) \
  F (FLAG, matches) F (TEXT, why) F (INT, to) F (INT, from)

/* A row of "show waits". */
#define US_WAIT_ITEM_FIELDS(F) \
  F (INTS_AS, others, "for") F (INTS, strays) F (FLAG, certain) F (FLAG, in_cycle)

/* A row of "show states" or "show variables", or a part of its term. */
#define US_STATE_ITEM_FIELDS(F) \
  F (TEXT, changes) F (TEXT, made_from) F (TEXT, part_origin) F (FLAG, done)

/* A row of "show map". */
#define US_NAME_ITEM_FIELDS(F) \
  F (INT, changed_by) F (INT, index) \
  F (INT, registered) F (INT, unregistered) F (INT, tuple) F (FLAG, alive)

/* A row of "show console". */
#define US_LINE_ITEM_FIELDS(F) \
  F (INT, index) F (FLAG, stderr) F (FLAG, crashed)

/* A row of "show stack". */
#define US_FRAME_ITEM_FIELDS(F) \
  F (FLAG, library) F (INT, frame) F (FLAG, replaced) F (COUNT, count)

/* A breakpoint, or one of its hits. */
#define US_BREAKPOINT_ITEM_FIELDS(F) \
  F (TEXT, condition) F (FLAG, done) F (FLAG, enabled) F (TEXT, kind) F (TEXT, argument) \
  F (TEXT, restore) F (TEXT, printed) F (TEXT, not_printed)

/* A table, or a term in one. */
#define US_TABLE_ITEM_FIELDS(F) \
  F (COUNT, size) F (INT, owner) F (FLAG, alive)

/* A cause of an outcome, or a hop of an origin. */
#define US_ANSWER_ITEM_FIELDS(F) \
  F (COUNT, times) F (FLAG, certain) F (TEXT, how) F (TEXT, code) F (TEXT, values) \
  F (TEXT, other) F (TEXT, label) F (FLAG, library)

/* The events of one process that a preview marks. */
#define US_RANGE_ITEM_FIELDS(F) \
  F (INT, first) F (INT, last)

/* A line of a while-program, or of its inverse. */
#define US_STATEMENT_ITEM_FIELDS(F) \
  F (TEXTS, path) F (TEXTS, next) F (TEXTS, open) F (TEXTS, identifiers) \
  F (COUNT, height) F (COUNT, depth)

/* A while-program's variable. */
#define US_STORE_ITEM_FIELDS(F) \
  F (TEXT, value) F (TEXT, block)

/* A row of "show delta". */
#define US_DELTA_ITEM_FIELDS(F) \
  F (TEXT, kind) F (COUNT, identifier) F (TEXT, value)

/* A statement in a loop's body. */
#define US_LOOP_LINE_ITEM_FIELDS(F) \
  F (COUNT, depth) F (FLAG, next)

/* A row of "show commands". */
#define US_ANSWERED_ITEM_FIELDS(F) \
  F (TEXT, answer) F (COUNT, calls)

#define US_BOOKMARK_ITEM_FIELDS(F) \
  F (COUNT, done) F (TEXT, note)

#define US_BRANCH_ITEM_FIELDS(F) \
  F (COUNT, branch) F (FLAG, current) F (TEXT, outcome)

#define US_CRASH_ITEM_FIELDS(F) \
  F (TEXT, reason)

#define US_DIVERGENCE_ITEM_FIELDS(F) \
  F (TEXT, left) F (TEXT, right) F (FLAG, inherited)

#define US_FAILURE_ITEM_FIELDS(F) \
  F (COUNT, count) F (TEXT, verdict) F (TEXT, reason)

#define US_FUNCTION_ITEM_FIELDS(F) \
  F (TEXT, call) F (TEXT, module) F (COUNT, arity)

#define US_GOAL_ITEM_FIELDS(F) \
  F (FLAG, met) F (FLAG, moves) F (TEXT, result) F (INT, runs) F (COUNT, page) F (TEXT, finding) \
  F (FLAG, shown) F (TEXT, why) F (TEXT, hint) F (TEXT, about) F (FLAG, can_show) F (TEXT, fix) \
  F (TEXT, hint_markup)

#define US_INPUT_ITEM_FIELDS(F) \
  F (TEXT, prompt)

#define US_LOG_ITEM_FIELDS(F) \
  F (TEXT, path)

#define US_LOOP_ITEM_FIELDS(F) \
  F (LIST, statements, UsLoopLineItem) F (TEXT, next) F (COUNT, round) \
  F (TEXT_AS, loop_id, "id")

#define US_FAULT_ITEM_FIELDS(F) \
  F (FLAG, done)

#define US_NODE_ITEM_FIELDS(F) \
  F (FLAG, alive)

#define US_PARAGRAPH_ITEM_FIELDS(F) \
  F (FLAG, code) F (TEXT, markup)

#define US_RACE_ITEM_FIELDS(F) \
  F (TEXT, action) F (TEXT, happened) F (TEXT, kind) F (TEXT, instead) F (FLAG, done)

#define US_SIGNAL_ITEM_FIELDS(F) \
  F (INT, from)

#define US_SUBMISSION_ITEM_FIELDS(F) \
  F (LIST, goals, UsGoalItem) F (COUNT, met) F (COUNT, marked) F (COUNT, points) \
  F (COUNT, max_points) F (TEXT, summary) F (TEXT, path)

#define US_TIMER_ITEM_FIELDS(F) \
  F (INT, due)

#define US_REPLY_TYPES(X) \
  X (UsStatusReply, us_status_reply, US_STATUS_REPLY_FIELDS) \
  X (UsMoveReply, us_move_reply, US_MOVE_REPLY_FIELDS) \
  X (UsProgressReply, us_progress_reply, US_PROGRESS_REPLY_FIELDS) \
  X (UsTestsReply, us_tests_reply, US_TESTS_REPLY_FIELDS) \
  X (UsTestItem, us_test_item, US_TEST_ITEM_FIELDS) \
  X (UsPreviewReply, us_preview_reply, US_PREVIEW_REPLY_FIELDS) \
  X (UsPageReply, us_page_reply, US_PAGE_REPLY_FIELDS) \
  X (UsEventReply, us_event_reply, US_EVENT_REPLY_FIELDS) \
  X (UsCodeReply, us_code_reply, US_CODE_REPLY_FIELDS) \
  X (UsValueReply, us_value_reply, US_VALUE_REPLY_FIELDS) \
  X (UsVariablesReply, us_variables_reply, US_VARIABLES_REPLY_FIELDS) \
  X (UsBreakpointsReply, us_breakpoints_reply, US_BREAKPOINTS_REPLY_FIELDS) \
  X (UsCountsReply, us_counts_reply, US_COUNTS_REPLY_FIELDS) \
  X (UsCountItem, us_count_item, US_COUNT_ITEM_FIELDS) \
  X (UsTextReply, us_text_reply, US_TEXT_REPLY_FIELDS) \
  X (UsDiagramReply, us_diagram_reply, US_DIAGRAM_REPLY_FIELDS) \
  X (UsInspectReply, us_inspect_reply, US_INSPECT_REPLY_FIELDS) \
  X (UsAnswerReply, us_answer_reply, US_ANSWER_REPLY_FIELDS) \
  X (UsWaitsReply, us_waits_reply, US_WAITS_REPLY_FIELDS) \
  X (UsBranchesReply, us_branches_reply, US_BRANCHES_REPLY_FIELDS) \
  X (UsComparisonReply, us_comparison_reply, US_COMPARISON_REPLY_FIELDS) \
  X (UsExploreReply, us_explore_reply, US_EXPLORE_REPLY_FIELDS) \
  X (UsLessonReply, us_lesson_reply, US_LESSON_REPLY_FIELDS) \
  X (UsBranchPlacesReply, us_branch_places_reply, US_BRANCH_PLACES_REPLY_FIELDS) \
  X (UsClassReply, us_class_reply, US_CLASS_REPLY_FIELDS) \
  X (UsEventItem, us_event_item, US_EVENT_ITEM_FIELDS) \
  X (UsProcessItem, us_process_item, US_PROCESS_ITEM_FIELDS) \
  X (UsMessageItem, us_message_item, US_MESSAGE_ITEM_FIELDS) \
  X (UsWaitItem, us_wait_item, US_WAIT_ITEM_FIELDS) \
  X (UsStateItem, us_state_item, US_STATE_ITEM_FIELDS) \
  X (UsNameItem, us_name_item, US_NAME_ITEM_FIELDS) \
  X (UsLineItem, us_line_item, US_LINE_ITEM_FIELDS) \
  X (UsFrameItem, us_frame_item, US_FRAME_ITEM_FIELDS) \
  X (UsBreakpointItem, us_breakpoint_item, US_BREAKPOINT_ITEM_FIELDS) \
  X (UsTableItem, us_table_item, US_TABLE_ITEM_FIELDS) \
  X (UsAnswerItem, us_answer_item, US_ANSWER_ITEM_FIELDS) \
  X (UsRangeItem, us_range_item, US_RANGE_ITEM_FIELDS) \
  X (UsStatementItem, us_statement_item, US_STATEMENT_ITEM_FIELDS) \
  X (UsStoreItem, us_store_item, US_STORE_ITEM_FIELDS) \
  X (UsDeltaItem, us_delta_item, US_DELTA_ITEM_FIELDS) \
  X (UsLoopLineItem, us_loop_line_item, US_LOOP_LINE_ITEM_FIELDS) \
  X (UsAnsweredItem, us_answered_item, US_ANSWERED_ITEM_FIELDS) \
  X (UsBookmarkItem, us_bookmark_item, US_BOOKMARK_ITEM_FIELDS) \
  X (UsBranchItem, us_branch_item, US_BRANCH_ITEM_FIELDS) \
  X (UsCrashItem, us_crash_item, US_CRASH_ITEM_FIELDS) \
  X (UsDivergenceItem, us_divergence_item, US_DIVERGENCE_ITEM_FIELDS) \
  X (UsFailureItem, us_failure_item, US_FAILURE_ITEM_FIELDS) \
  X (UsFunctionItem, us_function_item, US_FUNCTION_ITEM_FIELDS) \
  X (UsGoalItem, us_goal_item, US_GOAL_ITEM_FIELDS) \
  X (UsInputItem, us_input_item, US_INPUT_ITEM_FIELDS) \
  X (UsLogItem, us_log_item, US_LOG_ITEM_FIELDS) \
  X (UsLoopItem, us_loop_item, US_LOOP_ITEM_FIELDS) \
  X (UsFaultItem, us_fault_item, US_FAULT_ITEM_FIELDS) \
  X (UsNodeItem, us_node_item, US_NODE_ITEM_FIELDS) \
  X (UsParagraphItem, us_paragraph_item, US_PARAGRAPH_ITEM_FIELDS) \
  X (UsRaceItem, us_race_item, US_RACE_ITEM_FIELDS) \
  X (UsSignalItem, us_signal_item, US_SIGNAL_ITEM_FIELDS) \
  X (UsSubmissionItem, us_submission_item, US_SUBMISSION_ITEM_FIELDS) \
  X (UsTimerItem, us_timer_item, US_TIMER_ITEM_FIELDS)

/* clang-format on */
