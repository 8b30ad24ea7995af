#pragma once

#include "us-list-pane.h"

/* The panes that offer nothing to other files. To add one: a file in this folder, a line here, and
 * its place in resources/ui/us-workspace.ui. */
#define US_LIST_PANES(X)                                                                           \
  X (UsBindingsPane, us_bindings_pane, BINDINGS_PANE)                                              \
  X (UsBookmarksPane, us_bookmarks_pane, BOOKMARKS_PANE)                                           \
  X (UsBreakpointsPane, us_breakpoints_pane, BREAKPOINTS_PANE)                                     \
  X (UsCommandsPane, us_commands_pane, COMMANDS_PANE)                                              \
  X (UsConsolePane, us_console_pane, CONSOLE_PANE)                                                 \
  X (UsDeltaPane, us_delta_pane, DELTA_PANE)                                                       \
  X (UsDetailsPane, us_details_pane, DETAILS_PANE)                                                 \
  X (UsEvaluatePane, us_evaluate_pane, EVALUATE_PANE)                                              \
  X (UsFaultsPane, us_faults_pane, FAULTS_PANE)                                                    \
  X (UsFilesPane, us_files_pane, FILES_PANE)                                                       \
  X (UsHistoryPane, us_history_pane, HISTORY_PANE)                                                 \
  X (UsLoopsPane, us_loops_pane, LOOPS_PANE)                                                       \
  X (UsMailboxPane, us_mailbox_pane, MAILBOX_PANE)                                                 \
  X (UsMapPane, us_map_pane, MAP_PANE)                                                             \
  X (UsNodesPane, us_nodes_pane, NODES_PANE)                                                       \
  X (UsProcessesPane, us_processes_pane, PROCESSES_PANE)                                           \
  X (UsProgramPane, us_program_pane, PROGRAM_PANE)                                                 \
  X (UsRacesPane, us_races_pane, RACES_PANE)                                                       \
  X (UsRollLogPane, us_roll_log_pane, ROLL_LOG_PANE)                                               \
  X (UsSignalsPane, us_signals_pane, SIGNALS_PANE)                                                 \
  X (UsStackPane, us_stack_pane, STACK_PANE)                                                       \
  X (UsStatesPane, us_states_pane, STATES_PANE)                                                    \
  X (UsStorePane, us_store_pane, STORE_PANE)                                                       \
  X (UsTablesPane, us_tables_pane, TABLES_PANE)                                                    \
  X (UsTimersPane, us_timers_pane, TIMERS_PANE)                                                    \
  X (UsTracePane, us_trace_pane, TRACE_PANE)                                                       \
  X (UsWaitsPane, us_waits_pane, WAITS_PANE)

#define US_DECLARE_PANE(Name, name, NAME) G_DECLARE_FINAL_TYPE (Name, name, US, NAME, UsListPane)
US_LIST_PANES (US_DECLARE_PANE)
#undef US_DECLARE_PANE
