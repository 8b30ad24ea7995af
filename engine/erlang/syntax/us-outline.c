#include "us-outline.h"

#include <string.h>

static gboolean
is_name_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '@' || (guchar)c >= 0x80;
}

static const char *
skip_blanks (const char *next)
{
  while (g_ascii_isspace (*next) || *next == '%')
    next = *next == '%' ? strchrnul (next, '\n') : next + 1;
  return next;
}

/* At a string, a quoted atom, a character or a comment. Returns: its end. */
static const char *
skip_literal (const char *next)
{
  gsize n_quotes = strspn (next, "\"");
  char quote = *next;

  if (quote == '%')
    return strchrnul (next, '\n');
  if (quote == '$')
    return next + strnlen (next, next[1] == '\\' ? 3 : 2);
  if (n_quotes >= 3)
    {
      for (next += n_quotes; *next != '\0' && strspn (next, "\"") < n_quotes;)
        next += strcspn (next + 1, "\"") + 1;
      return next + strspn (next, "\"");
    }
  for (next++; *next != '\0' && *next != quote; next++)
    next += *next == '\\' && next[1] != '\0';
  return next + (*next != '\0');
}

/* Returns: just after the full stop, or the end of the text. */
static const char *
skip_form (const char *next)
{
  while (*(next += strcspn (next, ".%$\"'")) != '\0')
    if (*next != '.')
      next = skip_literal (next);
    else if (*++next == '\0' || *next == '%' || g_ascii_isspace (*next))
      break;
  return next;
}

/* Reads the name at *@next, which may be empty, and moves on to what follows it. */
static UsWord
read_word (const char **next)
{
  const char *start = *next;
  const char *end = start;

  if (*start == '\'')
    {
      end = skip_literal (start);
      *next = skip_blanks (end);
      return (UsWord){ start + 1, MAX (end - start, 2) - 2 };
    }
  while (is_name_byte (*end))
    end++;
  *next = skip_blanks (end);
  return (UsWord){ start, end - start };
}

gboolean
us_word_equal (UsWord a, UsWord b)
{
  return a.length == b.length && (a.length == 0 || memcmp (a.start, b.start, a.length) == 0);
}

static gboolean
word_is (UsWord word, const char *text)
{
  return us_word_equal (word, (UsWord){ text, strlen (text) });
}

/* Returns: 1 for a word that an `end` closes, -1 for that, else 0. @after: what follows it */
static int
measure_keyword (UsWord word, const char *after)
{
  static const char *const openers[] = { "begin", "case", "if", "receive", "try", "maybe" };

  for (gsize i = 0; i < G_N_ELEMENTS (openers); i++)
    if (word_is (word, openers[i]))
      return strchr (",)", *after) == NULL;
  if (word_is (word, "fun") && g_ascii_isupper (*after))
    read_word (&after);
  return word_is (word, "fun") ? *after == '(' : -word_is (word, "end");
}

/* At "(". */
static guint
count_arguments (const char *next)
{
  guint count = *skip_blanks (next + 1) != ')';
  int depth = 0;

  do
    if (*next == '\0' || (*next == '.' && g_ascii_isspace (next[1])))
      return US_UNKNOWN_ARITY;
    else if (strchr ("%$\"'", *next) != NULL)
      next = skip_literal (next);
    else if (is_name_byte (*next))
      {
        UsWord word = read_word (&next);

        depth += measure_keyword (word, next);
      }
    else if (g_str_has_prefix (next, "<<") || g_str_has_prefix (next, ">>"))
      {
        depth += *next == '<' ? 1 : -1;
        next += 2;
      }
    else
      {
        depth += (strchr ("([{", *next) != NULL) - (strchr (")]}", *next) != NULL);
        count += *next++ == ',' && depth == 1;
      }
  while (depth > 0);
  return count;
}

/* Returns: FALSE if the form at @next defines nothing. */
static gboolean
read_definition (const char *next, UsDefinition *definition)
{
  *definition = (UsDefinition){ US_DEFINITION_FUNCTION };
  if (*next == '-')
    {
      next = skip_blanks (next + 1);

      UsWord attribute = read_word (&next);

      if (word_is (attribute, "record"))
        definition->kind = US_DEFINITION_RECORD;
      else if (word_is (attribute, "define"))
        definition->kind = US_DEFINITION_MACRO;
      else if (word_is (attribute, "type") || word_is (attribute, "opaque")
               || word_is (attribute, "nominal"))
        definition->kind = US_DEFINITION_TYPE;
      else
        return FALSE;
      while (*next == '(' || *next == '#')
        next = skip_blanks (next + 1);
    }
  definition->name = read_word (&next);
  if (definition->kind == US_DEFINITION_FUNCTION || definition->kind == US_DEFINITION_TYPE)
    definition->arity = *next == '(' ? count_arguments (next) : US_UNKNOWN_ARITY;
  return definition->name.length > 0 && definition->arity != US_UNKNOWN_ARITY;
}

GArray *
us_outline_new (const char *text)
{
  GArray *definitions = g_array_new (FALSE, FALSE, sizeof (UsDefinition));
  const char *next = g_str_has_prefix (text, "#!") ? strchrnul (text, '\n') : text;
  const char *line_end = strchrnul (text, '\n');
  guint32 line = 1;

  for (; *(next = skip_blanks (next)) != '\0'; next = skip_form (next))
    {
      UsDefinition definition;

      if (!read_definition (next, &definition))
        continue;
      for (; line_end < next; line++)
        line_end = strchrnul (line_end + 1, '\n');
      definition.line = line;
      g_array_append_val (definitions, definition);
    }
  return definitions;
}

const char *
us_text_find_position (const char *text, guint32 line, guint32 column)
{
  for (; line > 1 && *text != '\0'; text++)
    line -= *text == '\n';
  for (; column > 1 && *text != '\0' && *text != '\n'; column--)
    text = g_utf8_next_char (text);
  return text;
}

/* Returns: the start of the name that ends at @end. */
static const char *
find_word_start (const char *text, const char *end)
{
  while (end > text && is_name_byte (end[-1]))
    end--;
  return end;
}

gboolean
us_outline_read_reference (const char *text, guint32 line, guint32 column, UsDefinition *wanted,
                           UsWord *module)
{
  const char *start = find_word_start (text, us_text_find_position (text, line, column));
  const char *next = start;
  int before = start > text ? (guchar)start[-1] : ' ';

  *wanted = (UsDefinition){ US_DEFINITION_FUNCTION, read_word (&next), US_UNKNOWN_ARITY };
  *module = (UsWord){ NULL, 0 };
  if (before == ':' && (start < text + 2 || start[-2] != ':'))
    {
      const char *prefix = find_word_start (text, start - 1);

      /* That of a macro or a variable is not known; mostly it is ?MODULE. */
      if (g_ascii_islower (*prefix))
        *module = read_word (&prefix);
    }
  if (before == '?' || before == '#')
    wanted->kind = before == '?' ? US_DEFINITION_MACRO : US_DEFINITION_RECORD;
  else if (*next == '(')
    wanted->arity = count_arguments (next);
  else if (*next == '/' && g_ascii_isdigit (*skip_blanks (next + 1)))
    wanted->arity = g_ascii_strtoull (next + 1, NULL, 10);
  else if (module->length == 0)
    wanted->kind = US_DEFINITION_MODULE;
  return wanted->name.length > 0 && (before == '?' || before == '#' || !g_ascii_isupper (*start));
}
