#pragma once
#include "us-term.h"

/* Terms as one line of valid UTF-8. */
typedef enum
{
  US_PRINT_EXACT,    /* as ~w */
  US_PRINT_READABLE, /* as ~tp on an endless line: strings as strings */
  US_PRINT_SHOWN,    /* the same, or in an Elixir program as inspect/1; see us-inspect.h */
} UsPrintStyle;

/* A limit for when the whole term is wanted. Sharing lets a small term have an endless text. */
#define US_PRINT_MAX ((gsize)16 << 20)

/* Appends at most @limit characters, and then "…" if there were more. The time taken follows the
 * limit, not the term. Returns: whether the text is whole. */
gboolean us_term_print (GString *out, UsTerm term, UsPrintStyle style, gsize limit);

/* What a debugger knows of a term and the term does not. */
typedef struct
{
  /* Appends a pid or a fun. Returns: FALSE to have it printed as usual. */
  gboolean (*print_identifier) (GString *out, UsTerm term, gpointer data);

  /* Returns: (transfer none): the names of a tuple's fields if it is a record, else US_NONE. */
  UsTerm (*get_fields) (UsTerm tuple, gpointer data);
  gpointer data;
} UsPrintNames;

/* As us_term_print(), with US_PRINT_SHOWN and with @names (nullable). */
gboolean us_term_print_named (GString *out, UsTerm term, const UsPrintNames *names, gsize limit);

/* Returns: (transfer full): the exact text, up to US_PRINT_MAX. */
char *us_term_to_string (UsTerm term);

/* Returns: (transfer full): the text to show, up to @limit characters. */
char *us_term_describe (UsTerm term, gsize limit);

/* Appends a pid, port, reference or fun, as ~w has it. */
void us_identifier_print (GString *out, UsTerm term);
