#pragma once
#include "us-machine.h"

/* Reading a stopped machine as its user would. Level 0 is the innermost frame. */

static inline gboolean
us_site_is_library (const UsSite *site)
{
  return site->function->module->library;
}

/* Whether it is inside a try or a catch of its function. */
static inline gboolean
us_site_is_protected (const UsSite *site)
{
  return site->handler != NULL;
}

/* A process stands at a site with no source until the function that it starts with is loaded. */
static inline gboolean
us_site_has_source (const UsSite *site)
{
  return site->file[0] != '\0';
}

/* Returns: FALSE if the stack is not that deep. */
gboolean us_machine_get_frame (const UsMachine *machine, guint64 level, UsFrame *frame);

/* Finds the innermost frame of the user's own code.
 * Returns: its level; with none, 0 and the innermost frame of all. */
guint us_machine_find_own_frame (const UsMachine *machine, UsFrame *frame);

/* Returns: (transfer full): the names, as atoms, of the variables in scope at @site, each once. */
UsTerm us_site_list_variables (const UsSite *site);

/* Returns: (transfer full): the list of the values that those variables have in @frame. */
UsTerm us_frame_list_values (const UsFrame *frame, UsTerm names);

/* Each of these returns (transfer full) one line. */

/* "desk/1", or "fun in main/0" */
char *us_function_describe (const UsFunction *function);

/* "desk(3)" */
char *us_frame_describe (const UsFrame *frame);

/* What a process was started with, or called: a fun or {Module, Function, Args, ...}. */
char *us_start_describe (UsTerm start);

/* The next step with its values, such as "<0.68.0> ! {seats,1}"; NULL if there is nothing to say.
 */
char *us_machine_describe_next (const UsMachine *machine);
