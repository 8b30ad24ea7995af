#pragma once
#include "us-world.h"

/* Pieces of the one-line texts that people read. */

/* The length of such a text, in characters. */
#define US_TEXT_LIMIT 200

/* The length of a term that has words after it. */
#define US_MESSAGE_LIMIT 150

/* Terms are told in the words of one run: a pid as <fork 1>, a fun by its place, a record with its
 * fields. Makes that @world for this thread, or with NULL leaves them as Erlang prints them.
 * Returns: the one before. */
UsWorld *us_phrase_use_world (UsWorld *world);

/* Returns: (transfer none): the names of the fields of @term, if it is a record of the user's; else
 *   US_NONE. */
UsTerm us_record_find_fields (UsCode *code, UsTerm term);

/* Returns: (transfer full): @term in those words, up to @limit characters. */
char *us_phrase_term (UsTerm term, gsize limit);

/* Appends it, cut at US_TEXT_LIMIT. */
void us_phrase_add_term (GString *out, UsTerm term);

/* Appends "(A, B)". */
void us_phrase_add_arguments (GString *out, const UsTerm *arguments, gsize n_arguments);

/* Frees @out. Returns: (transfer full): its text, cut at US_TEXT_LIMIT. */
char *us_phrase_finish (GString *out);

/* Returns: (transfer full): "3", or for a system process "s3". */
char *us_phrase_number (guint32 number);

/* Returns: (transfer full): an error as Elixir tells it; NULL in a program of another language. */
char *us_phrase_error (UsTerm reason, UsTerm stack);

/* Returns: (transfer full): a name, up to @limit characters. In Elixir an atom has no colon. */
char *us_phrase_name (UsTerm name, gsize limit);

/* Returns: the atom that the user means by a name, such as lists, :lists or Enum; or US_NONE. */
UsTerm us_phrase_read_name (const char *text);

/* "lists:sort" or "Enum.sort"; a function of the module erlang has only its name. */
void us_phrase_add_function (GString *out, UsTerm module, UsTerm name);

/* As us_phrase_add_arguments(), from a list. */
void us_phrase_add_argument_list (GString *out, UsTerm list);
