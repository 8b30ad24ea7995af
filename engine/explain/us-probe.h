#pragma once
#include "us-world.h"

/* Small pieces of code that a user types to look at a run: patterns, conditions, expressions. */

/* Returns: (transfer full): a fun of one argument, or US_NONE. The pattern may use the records of
 *   any one of the user's loaded modules. */
UsTerm us_probe_compile_pattern (UsCode *code, const char *text, GError **error);

/* Returns: (transfer full): a fun of the variables in scope at @site, in the order of
 *   us_site_list_variables(); or US_NONE. */
UsTerm us_probe_compile_at (const UsSite *site, const char *text, GError **error);

/* Whether @fun, given the list @arguments in the process @pid, returns true. Like a guard, it does
 * not if it crashes, needs the world or runs for long. */
gboolean us_probe_holds (UsWorld *world, UsTerm pid, UsTerm fun, UsTerm arguments);

/* Returns: (transfer full): the value of @text in the innermost frame of the user's that @machine
 *   has. Like a condition, it may use only its variables and pure functions. */
UsTerm us_probe_evaluate (UsWorld *world, const UsMachine *machine, const char *text,
                          GError **error);

/* Whether @term, which may be US_NONE, matches a compiled pattern. */
gboolean us_probe_matches (UsWorld *world, UsTerm pattern, UsTerm term);
