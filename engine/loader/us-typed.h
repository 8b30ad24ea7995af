/* Compiles what the user types, in Erlang or in Elixir as the program is. Each function returns
 * (transfer full) a fun, or US_NONE; its code lasts as long as the program's. */
#pragma once
#include "us-loader.h"

/* The fun takes the values of @names, variables that are in scope at @site.
 * @origin: the file that its own sites name */
UsTerm us_typed_compile_at (const UsSite *site, UsTerm names, const char *text, const char *origin,
                            GError **error);

/* The fun takes a term, and gives true or false. The pattern may use the records and macros of any
 * one of the user's loaded modules. */
UsTerm us_typed_compile_pattern (UsCode *code, const char *text, GError **error);

/* Returns: (transfer full): the forms of an entry call in Elixir, a list of expressions; or NULL.
 * As with mix run, it starts the project's applications, and it may be the name of a script. */
UsForms *us_typed_read_elixir_call (UsLoader *loader, const char *text, GError **error);
