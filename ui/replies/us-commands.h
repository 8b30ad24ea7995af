#pragma once

/* All the commands that the window builds, which docs/commands.md describes. A row makes the
 * function us_command_NAME (): it has the name, the command's words, the function's parameters, and
 * what follows those words:
 *
 *   NUMBER (n), WORD (text)   an argument, left out if it is US_ABSENT or NULL
 *   FRAME (frame)             a process, with --frame if one is chosen
 *   FLAG ("name", is_on)      an option with no value
 *   NUMBER_OPTION ("name", n), WORD_OPTION ("name", text)   left out in the same way
 *   REST (text)               the rest of the line, as typed; it comes last */

/* clang-format off */
#define US_COMMANDS(X) \
  /* Opening and saving */ \
  X (help, "help", (void), ) \
  X (reload, "reload", (const char *folder), WORD_OPTION ("folder", folder)) \
  X (save, "save", (const char *path), WORD (path)) \
  X (export_log, "export log", (const char *folder), WORD (folder)) \
  X (record_this, "record this", (int input, int output, guint n_runs, gint64 seconds), \
     NUMBER_OPTION ("input-fd", input) NUMBER_OPTION ("output-fd", output) \
     NUMBER_OPTION ("until-failure", n_runs) NUMBER_OPTION ("timeout", seconds)) \
  X (set, "set", (const char *name, gboolean is_on), WORD (name) WORD (is_on ? "on" : "off")) \
  X (set_seed, "set seed", (gint64 seed), NUMBER (seed) WORD (seed == US_ABSENT ? "off" : NULL)) \
  X (show_status, "show status", (void), ) \
  /* Tests */ \
  X (test_run, "test run", (gboolean explores, gint64 seconds), \
     FLAG ("explore", explores) NUMBER_OPTION ("time", seconds)) \
  X (test_export, "test export", (const char *path), WORD (path)) \
  X (test_open, "test open", (const char *name), WORD (name)) \
  /* Moves */ \
  X (continue, "continue", (void), ) \
  X (tick, "tick", (void), ) \
  X (seek, "seek", (gint64 n_done), NUMBER (n_done)) \
  X (roll_event, "roll event", (gint64 event), NUMBER (event)) \
  X (replay_event, "replay event", (gint64 event), NUMBER (event)) \
  X (replay_roll, "replay roll", (gint64 roll), NUMBER (roll)) \
  X (roll_variable, "roll variable", (UsFrameChoice frame, const char *name), \
     FRAME (frame) WORD (name)) \
  X (backtrack_to, "backtrack to", (gint64 event), NUMBER (event)) \
  X (take, "take", (gint64 process, gint64 message), NUMBER (process) NUMBER (message)) \
  X (edit, "edit", (UsFrameChoice frame, const char *name), FRAME (frame) WORD (name)) \
  X (input, "input", (const char *line), REST (line)) \
  X (answer, "answer", (void), ) \
  X (unanswer, "unanswer", (const char *command), REST (command)) \
  X (eof, "eof", (void), ) \
  X (fault_kill, "fault kill", (gint64 process), NUMBER (process)) \
  /* Events and processes */ \
  X (show_event, "show event", (gint64 event), NUMBER (event)) \
  X (show_events, "show events", (gint64 process, gboolean folds), \
     NUMBER (process) FLAG ("fold", folds)) \
  X (show_folded, "show folded", (gint64 event), NUMBER (event)) \
  X (show_trace, "show trace", (gboolean folds), FLAG ("fold", folds)) \
  X (search_text, "search text", (gboolean folds, const char *text), \
     FLAG ("fold", folds) REST (text)) \
  X (search_pattern, "search pattern", (gboolean folds, const char *pattern), \
     FLAG ("fold", folds) REST (pattern)) \
  X (show_process, "show process", (gint64 process), NUMBER (process)) \
  X (show_processes, "show processes", (gboolean as_tree, gboolean alive, const char *folded), \
     FLAG ("tree", as_tree) FLAG ("grouped", as_tree) FLAG ("alive", alive) \
     WORD_OPTION ("folded", folded)) \
  X (show_mailbox, "show mailbox", (gint64 process), NUMBER (process)) \
  X (show_mailboxes, "show mailbox", (gint64 first), NUMBER_OPTION ("first", first)) \
  X (show_waits, "show waits", (void), ) \
  X (show_states, "show states", (gint64 process), NUMBER (process)) \
  X (show_output, "show output", (void), ) \
  /* Frames and terms */ \
  X (show_code, "show code", (UsFrameChoice frame), FRAME (frame)) \
  X (show_variables, "show variables", (UsFrameChoice frame), FRAME (frame)) \
  X (show_stack, "show stack", (gint64 process, gboolean tail_calls), \
     NUMBER (process) FLAG ("tail-calls", tail_calls)) \
  X (show_file, "show file", (const char *path), WORD (path)) \
  X (show_contents, "show contents", (const char *path), WORD (path)) \
  X (show_term, "show term", (const char *handle), WORD (handle)) \
  X (show_text, "show text", (const char *handle), WORD (handle)) \
  X (eval, "eval", (UsFrameChoice frame, gboolean is_live, const char *expression), \
     FRAME (frame) FLAG ("live", is_live) REST (expression)) \
  X (show_annotated, "show annotated", (void), ) \
  X (show_inverted, "show inverted", (void), ) \
  /* Code */ \
  X (show_source, "show source", (const char *file), WORD (file)) \
  X (show_counts, "show counts", (const char *file), WORD (file)) \
  X (show_definition, "show definition", (const char *file, int line, int column), \
     WORD (file) NUMBER (line) NUMBER (column)) \
  X (show_definitions, "show definitions", (const char *file, const char *text), \
     WORD_OPTION ("file", file) REST (text)) \
  X (search_code, "search code", (const char *text), REST (text)) \
  X (show_visits, "show visits", (const char *file, int line, const char *printed), \
     WORD (file) NUMBER (line) WORD_OPTION ("print", printed)) \
  /* Breakpoints and bookmarks */ \
  X (show_breakpoints, "show breakpoints", (void), ) \
  X (show_hits, "show hits", (gint64 id, const char *printed), \
     NUMBER (id) WORD_OPTION ("print", printed)) \
  X (break_line, "break line", (const char *file, int line), WORD (file) NUMBER (line)) \
  X (break_name, "break name", (const char *name), WORD (name)) \
  X (break_variable, "break variable", (const char *name), WORD (name)) \
  X (enable, "enable", (gint64 id), NUMBER (id)) \
  X (disable, "disable", (gint64 id), NUMBER (id)) \
  X (change, "change", (gint64 id), NUMBER (id)) \
  X (delete, "delete", (gint64 id), NUMBER (id)) \
  X (bookmark_go, "bookmark go", (gint64 id), NUMBER (id)) \
  X (bookmark_note, "bookmark note", (gint64 id), NUMBER (id)) \
  X (bookmark_delete, "bookmark delete", (gint64 id), NUMBER (id)) \
  /* The diagram */ \
  X (show_diagram, "show diagram", (gint64 left, gint64 top, gint64 right, gint64 bottom), \
     NUMBER_OPTION ("left", left) NUMBER_OPTION ("top", top) NUMBER_OPTION ("right", right) \
     NUMBER_OPTION ("bottom", bottom)) \
  X (show_mark, "show mark", (gint64 event, const char *way), NUMBER (event) WORD (way)) \
  X (show_lane, "show lane", (gint64 process), NUMBER (process)) \
  X (lane, "lane", (const char *change, gint64 process), WORD (change) NUMBER (process)) \
  X (filter, "filter", (const char *pattern), REST (pattern)) \
  X (drag, "drag", (gint64 process, gint64 n_done), NUMBER (process) NUMBER (n_done)) \
  X (export, "export", (const char *path), WORD (path)) \
  X (only, "only", (gint64 event), NUMBER (event)) \
  X (lane_drag, "lane drag", (gint64 process, gint64 y), NUMBER (process) NUMBER (y)) \
  X (only_off, "only off", (void), ) \
  /* Races and branches */ \
  X (explore, "explore", (const char *strategy, int seconds, int n_jobs), \
     WORD_OPTION ("strategy", strategy) NUMBER_OPTION ("time", seconds) \
     NUMBER_OPTION ("jobs", n_jobs)) \
  X (show_races, "show races", (void), FLAG ("each", TRUE)) \
  X (why, "why", (gint64 event), NUMBER (event)) \
  X (origin_event, "origin event", (gint64 event), NUMBER (event)) \
  X (show_branches, "show branches", (void), ) \
  X (branch_go, "branch go", (guint branch), NUMBER (branch)) \
  X (branch_delete, "branch delete", (guint branch), NUMBER (branch)) \
  X (branch_compare, "branch compare", (guint branch), NUMBER (branch)) \
  /* Lessons */ \
  X (show_lesson, "show lesson", (void), ) \
  X (lesson_page, "lesson page", (gint64 page), NUMBER (page)) \
  X (lesson_check, "lesson check", (guint goal), NUMBER (goal)) \
  X (lesson_solve, "lesson solve", (guint goal), NUMBER (goal)) \
  X (lesson_unpack, "lesson unpack", (const char *folder), WORD (folder)) \
  X (lesson_open_failure, "lesson mark", (guint page, int seconds), \
     NUMBER (page) FLAG ("open", TRUE) NUMBER_OPTION ("time", seconds)) \
  X (lesson_class, "lesson class", (const char *folder, int seconds), \
     WORD (folder) NUMBER_OPTION ("time", seconds))
/* clang-format on */
