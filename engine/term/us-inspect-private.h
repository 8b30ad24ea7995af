#pragma once
#include "us-inspect.h"

/* The terms that us-inspect.c prints without opening them. */

/* Each of these three appends at most about @limit characters.
 * Returns: FALSE, with nothing appended, if the term is not of its kind. */
gboolean us_inspect_string (GString *out, UsTerm bits, gsize limit);
gboolean us_inspect_charlist (GString *out, UsTerm list, gsize limit);

/* A range, a regular expression, a date or a time. */
gboolean us_inspect_sigil (GString *out, UsTerm map, gsize limit);

void us_inspect_float (GString *out, double value);

/* Whether @term can be the key of a keyword. */
gboolean us_inspect_is_key (UsTerm term);

/* Appends "name: ". */
void us_inspect_key (GString *out, UsTerm atom);
