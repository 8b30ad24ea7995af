/* Behaviours that a release had and today's Unsend has not. A session that was saved with one keeps
 * it, in its stored runs and in new ones, so that it means what it meant. */
#pragma once
#include "us-code.h"

/* Oldest first, for us-migration.c: add a row at the end. The string names it in a file. */
#define US_LEGACIES(X)                                                                             \
  /* `[X || ...] ++ Tail` evaluates the comprehension first. */                                    \
  X (APPEND_LEFT_TO_RIGHT, "append_left_to_right")                                                 \
  /* A recording answers no map generator, nor a library's calls of its own functions. */          \
  X (ONLY_REMOTE_CALLS_RECORDED, "only_remote_calls_recorded")                                     \
  /* Unsend's own modules are those in resources/erlang-0.2. */                                    \
  X (MODULES_OF_0_2, "modules_of_0_2")                                                             \
  /* Every ETS table is walked in the order of its keys. */                                        \
  X (SORTED_SETS, "sorted_sets")                                                                   \
  /* A step takes 10 ns, an event no time, and a wait ends exactly on its deadline. */             \
  X (EXACT_TIMERS, "exact_timers")                                                                 \
  /* Processes of set-ups are numbered as they start, and every on_load runs before the run. */    \
  X (LOADING_BEFORE_RUN, "loading_before_run")                                                     \
  /* A parse transform gets the options of the -compile attribute that names it. */                \
  X (TRANSFORM_OPTIONS_FROM_ATTRIBUTE, "transform_options_from_attribute")                         \
  /* Under OTP 29, large maps and map comprehensions have the orders of OTP 28. */                 \
  X (MAP_ORDERS_OF_OTP_28, "map_orders_of_otp_28")                                                 \
  /* A regular expression means what it means to the system's PCRE2. */                            \
  X (UNTRANSLATED_REGEXES, "untranslated_regexes")                                                 \
  /* OTP's own processes and tables are there only once their module has been called. */           \
  X (SERVICES_ONLY_IF_CALLED, "services_only_if_called")                                           \
  /* A node that starts again is the same node, and a stop sends its nodedown messages at once. */ \
  X (NODES_KEEP_STATE, "nodes_keep_state")                                                         \
  /* demonitor finds a monitor that a process has on itself. */                                    \
  X (SELF_MONITORS, "self_monitors")                                                               \
  /* Under OTP 26, funs are numbered as under OTP 27. */                                           \
  X (FUN_NAMES_OF_OTP_27, "fun_names_of_otp_27")                                                   \
  /* binary_to_term raises badarg at a closure that a real node encoded. */                        \
  X (FOREIGN_FUNS_ARE_BADARG, "foreign_funs_are_badarg")                                           \
  /* The funs of an edit are numbered by how many typed ones came before them. */                  \
  X (COUNTED_EDIT_FUNS, "counted_edit_funs")                                                       \
  /* Timers do not keep a run going after its entry has ended. */                                  \
  X (NO_LINGER, "no_linger")                                                                       \
  /* process_info gives the heap that a process starts with, and its events as reductions. */      \
  X (FIXED_PROCESS_SIZES, "fixed_process_sizes")                                                   \
  /* ?FUNCTION_ARITY is right under every release. */                                              \
  X (TRUE_FUNCTION_ARITY, "true_function_arity")                                                   \
  /* The end of the table. */

#define AS_ENUM(name, saved_name) US_LEGACY_##name,
typedef enum
{
  US_LEGACIES (AS_ENUM) US_N_LEGACIES
} UsLegacy;
#undef AS_ENUM

G_STATIC_ASSERT (US_N_LEGACIES <= sizeof (UsLegacySet) * 8);

static inline gboolean
us_legacy_applies (UsCode *code, UsLegacy legacy)
{
  return (us_code_get_legacy (code) >> legacy & 1) != 0;
}
