#pragma once
#include "us-language.h"

/* What Erlang and Elixir have in common, for their UsLanguages. */

/* Returns: what us_world_start() takes for the entry @expressions.
 * @call: {Module, Function, Args} if they are one call with literal arguments, else US_NONE. That
 *   of a user's function starts inside it, so that the first step is in their file.
 * @context: (nullable): as for us_compile_expressions() */
UsTerm us_beam_language_start (UsWorld *world, UsForms *expressions, UsTerm call, UsModule *context,
                               GError **error);

char *us_beam_language_describe_wait (const char *who);
UsTerm us_beam_language_list_bindings (UsWorld *world, const UsFrame *frame);
UsTerm us_beam_language_evaluate (UsWorld *world, UsProcess *process, const UsFrame *frame,
                                  const char *text, UsEvaluation *evaluation, GError **error);
