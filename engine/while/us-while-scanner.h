#pragma once
#include "us-forms.h"

/* Reads the while-language a word at a time. The first error sticks: from then on the text seems to
 * have ended, so a parser needs no checks to stop. */

typedef enum
{
  US_WORD_END_OF_TEXT,
  US_WORD_SYMBOL, /* or a keyword */
  US_WORD_NAME,
  US_WORD_NUMBER,
  US_WORD_ID, /* such as i0.0 */
} UsWordKind;

typedef struct
{
  const UsForms *forms;
  UsWordKind kind; /* of the next word, which is from @start up to @end */
  const char *start;
  const char *end;
  UsPlace place;
  UsPlace passed;  /* of the word before */
  GString *record; /* (nullable): gets the words that are passed */
  guint depth;
  GError *error;
} UsScanner;

/* @text: valid UTF-8 */
void us_scanner_init (UsScanner *self, const UsForms *forms, const char *text);
void us_scanner_advance (UsScanner *self);

gboolean us_scanner_at (const UsScanner *self, const char *symbol);
gboolean us_scanner_accept (UsScanner *self, const char *symbol);
void us_scanner_expect (UsScanner *self, const char *symbol);

/* Passes a name. Returns: it as an atom. */
UsTerm us_scanner_name (UsScanner *self);

void us_scanner_fail (UsScanner *self, UsPlace place, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* @expected: translated, such as "a statement" */
void us_scanner_unexpected (UsScanner *self, const char *expected);

/* Fails if @depth is past the limit of nesting. */
void us_scanner_check_depth (UsScanner *self, guint depth);
