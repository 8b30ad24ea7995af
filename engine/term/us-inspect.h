#pragma once
#include "us-print.h"

/* Terms as Elixir's inspect/1 shows them, on one line. A struct's own Inspect protocol is not
 * asked: it is the program's code, and may hide what the user is looking for. */

/* What is known of an Elixir program. */
typedef struct
{
  /* Returns: (transfer none): the fields of the struct of @module in their order, or US_NONE. */
  UsTerm (*list_fields) (UsTerm module, gpointer data);

  /* Returns: (transfer full) (nullable): an error as Elixir tells it, "(KeyError) key…". */
  char *(*describe_error) (UsTerm reason, UsTerm stack, gpointer data);
  gpointer data;

  gboolean quotes_charlists; /* as 'abc', which is how Elixir 1.14 has ~c"abc" */
} UsInspector;

/* That of this thread's program, or NULL unless it is in Elixir. us_term_describe() follows it. */
extern _Thread_local const UsInspector *us_current_inspector;

/* Appends a little more than @limit characters of @term, if it has that many.
 * @names: (nullable) */
void us_term_inspect (GString *out, UsTerm term, const UsPrintNames *names, gsize limit);

/* Appends :ok, nil or Mix.Task. */
void us_atom_inspect (GString *out, UsTerm atom);

/* Appends the name of a function, quoted unless it can be called as it is. */
void us_function_name_inspect (GString *out, UsTerm name);
