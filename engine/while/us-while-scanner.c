#include "us-while-scanner.h"

#include "us-source.h"

#include <glib/gi18n.h>

#define MAX_QUOTED_CHARS 40

static const char *const keywords[] = { "begin", "call", "do",  "else", "end",    "false",
                                        "if",    "is",   "par", "proc", "remove", "skip",
                                        "then",  "true", "var", "while" };

static const char *const long_symbols[] = { "==", "!=", "<=", ">=", "&&", "||" };

static gboolean
spells (const UsScanner *self, const char *word)
{
  return strncmp (self->start, word, self->end - self->start) == 0
         && word[self->end - self->start] == '\0';
}

static void
skip_blanks_and_comments (UsScanner *self, guint32 *line, guint32 *column)
{
  for (self->start = self->end;; self->start = g_utf8_next_char (self->start))
    {
      if (strncmp (self->start, "//", 2) == 0)
        self->start = strchrnul (self->start, '\n');
      if (!g_unichar_isspace (g_utf8_get_char (self->start)))
        return;
      *line += *self->start == '\n';
      *column = *self->start == '\n' ? 1 : *column + 1;
    }
}

static gboolean
continues_name (const char *text)
{
  gunichar c = g_utf8_get_char (text);

  return g_unichar_isalnum (c) || g_unichar_ismark (c) || c == '_';
}

static void
skip_digits (UsScanner *self)
{
  while (g_ascii_isdigit (*self->end))
    self->end++;
}

static UsWordKind
read_name (UsScanner *self)
{
  while (continues_name (self->end))
    self->end = g_utf8_next_char (self->end);
  if (self->end[0] == '.' && g_ascii_isdigit (self->end[1]))
    {
      self->end++;
      skip_digits (self);
      return US_WORD_ID;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (spells (self, keywords[i]))
      return US_WORD_SYMBOL;
  return US_WORD_NAME;
}

/* Any other character is a symbol, which the parser will not expect. */
static UsWordKind
read_word (UsScanner *self)
{
  self->end = self->start;
  if (*self->start == '\0')
    return US_WORD_END_OF_TEXT;
  if (g_ascii_isdigit (*self->start))
    {
      skip_digits (self);
      return US_WORD_NUMBER;
    }
  if (continues_name (self->start))
    return read_name (self);

  self->end = g_utf8_next_char (self->start);
  for (gsize i = 0; i < G_N_ELEMENTS (long_symbols); i++)
    if (strncmp (self->start, long_symbols[i], 2) == 0)
      self->end++;
  return US_WORD_SYMBOL;
}

void
us_scanner_advance (UsScanner *self)
{
  const char *passed_end = self->end;
  guint32 line = self->place.end_line;
  guint32 column = self->place.end_column;

  if (self->error != NULL)
    return;
  if (self->record != NULL)
    g_string_append_len (self->record, self->start, self->end - self->start);
  skip_blanks_and_comments (self, &line, &column);
  if (self->record != NULL && self->start > passed_end)
    g_string_append_c (self->record, ' ');

  self->kind = read_word (self);
  self->passed = self->place;
  self->place = (UsPlace){
    0, line, column, line, column, line, column + g_utf8_pointer_to_offset (self->start, self->end)
  };
}

void
us_scanner_init (UsScanner *self, const UsForms *forms, const char *text)
{
  *self =
      (UsScanner){ forms, .start = text, .end = text, .place = { .end_line = 1, .end_column = 1 } };
  us_scanner_advance (self);
}

gboolean
us_scanner_at (const UsScanner *self, const char *symbol)
{
  return self->kind == US_WORD_SYMBOL && spells (self, symbol);
}

gboolean
us_scanner_accept (UsScanner *self, const char *symbol)
{
  if (!us_scanner_at (self, symbol))
    return FALSE;
  us_scanner_advance (self);
  return TRUE;
}

void
us_scanner_expect (UsScanner *self, const char *symbol)
{
  g_autofree char *expected = NULL;

  if (us_scanner_accept (self, symbol))
    return;
  expected = g_strdup_printf (_ ("“%s”"), symbol);
  us_scanner_unexpected (self, expected);
}

UsTerm
us_scanner_name (UsScanner *self)
{
  UsTerm name =
      self->kind == US_WORD_NAME ? us_atom_try (self->start, self->end - self->start) : US_NONE;

  if (self->kind != US_WORD_NAME)
    us_scanner_unexpected (self, _ ("a name"));
  else if (name == US_NONE)
    us_scanner_fail (self, self->place, _ ("a name may have at most %d characters"),
                     US_MAX_ATOM_CHARS);
  us_scanner_advance (self);
  return name != US_NONE ? name : US_ATOM ("");
}

void
us_scanner_fail (UsScanner *self, UsPlace place, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (self->error == NULL)
    us_forms_report_valist (self->forms, &place, US_ERROR_SYNTAX, &self->error, format, arguments);
  va_end (arguments);
  self->kind = US_WORD_END_OF_TEXT;
}

void
us_scanner_unexpected (UsScanner *self, const char *expected)
{
  g_autofree char *word = g_utf8_substring (
      self->start, 0, MIN (self->place.end_column - self->place.start_column, MAX_QUOTED_CHARS));

  if (self->kind == US_WORD_END_OF_TEXT)
    us_scanner_fail (self, self->place, _ ("expected %s, but the text ends"), expected);
  else
    us_scanner_fail (self, self->place, _ ("expected %s, but found “%s”"), expected, word);
}

void
us_scanner_check_depth (UsScanner *self, guint depth)
{
  if (depth > US_MAX_NESTING)
    us_scanner_fail (self, self->place, _ ("this is nested more than %d deep"), US_MAX_NESTING);
}
