#include "us-elixir-outline.h"

#include <string.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_?!"

/* A module that is open, as far as the indentation tells. */
typedef struct
{
  gsize indent;
  UsWord name;
} Scope;

static gboolean
is_among (UsWord word, const char *const *names)
{
  for (; *names != NULL; names++)
    if (us_word_equal (word, (UsWord){ *names, strlen (*names) }))
      return TRUE;
  return FALSE;
}

/* @next: at the bracket that opens them, if there is one */
static guint
count_arguments (const char *next)
{
  guint count = *next == '(' && next[1 + strspn (next + 1, " \n")] != ')';
  gboolean is_quoted = FALSE;

  for (int depth = *next == '('; depth > 0 && *++next != '\0';)
    if (is_quoted && *next == '\\' && next[1] != '\0')
      next++;
    else if (*next == '"')
      is_quoted = !is_quoted;
    else if (!is_quoted)
      {
        depth += strchr ("([{", *next) != NULL || g_str_has_prefix (next, "<<");
        depth -= strchr (")]}", *next) != NULL || g_str_has_prefix (next, ">>");
        count += *next == ',' && depth == 1;
      }
  return count;
}

static gboolean
read_definition (const char *next, UsDefinition *definition)
{
  static const char *const modules[] = { "defmodule", "defprotocol", "defimpl", NULL };
  static const char *const functions[] = { "def",      "defp",      "defmacro",    "defmacrop",
                                           "defguard", "defguardp", "defdelegate", NULL };
  UsWord keyword = { next, strspn (next, NAME_BYTES) };
  const char *name = next + keyword.length + strspn (next + keyword.length, " ");

  if (is_among (keyword, modules))
    *definition = (UsDefinition){ US_DEFINITION_MODULE, { name, strspn (name, NAME_BYTES ".") } };
  else if (is_among (keyword, functions))
    *definition = (UsDefinition){ US_DEFINITION_FUNCTION,
                                  { name, strspn (name, NAME_BYTES) },
                                  count_arguments (name + strspn (name, NAME_BYTES)) };
  else
    return FALSE;
  return definition->name.length > 0;
}

static gboolean
is_next_clause (const GArray *definitions, const UsDefinition *definition)
{
  const UsDefinition *last = definitions->len > 0
                                 ? &g_array_index (definitions, UsDefinition, definitions->len - 1)
                                 : NULL;

  return last != NULL && last->kind == US_DEFINITION_FUNCTION && last->arity == definition->arity
         && us_word_equal (last->name, definition->name);
}

GArray *
us_elixir_outline_new (const char *text)
{
  GArray *definitions = g_array_new (FALSE, FALSE, sizeof (UsDefinition));
  g_autoptr (GArray) scopes = g_array_new (FALSE, FALSE, sizeof (Scope));
  gboolean in_heredoc = FALSE;
  guint32 line = 1;

  for (const char *end; *text != '\0'; text = end + (*end != '\0'), line++)
    {
      gsize indent = strspn (text, " \t");
      UsDefinition definition;

      end = strchrnul (text, '\n');
      in_heredoc ^= memmem (text, end - text, "\"\"\"", 3) != NULL;
      if (in_heredoc || !read_definition (text + indent, &definition)
          || is_next_clause (definitions, &definition))
        continue;
      while (scopes->len > 0 && g_array_index (scopes, Scope, scopes->len - 1).indent >= indent)
        g_array_set_size (scopes, scopes->len - 1);
      if (definition.kind == US_DEFINITION_MODULE)
        g_array_append_vals (scopes, &(Scope){ indent, definition.name }, 1);
      if (scopes->len > 0)
        definition.module = g_array_index (scopes, Scope, scopes->len - 1).name;
      definition.line = line;
      g_array_append_val (definitions, definition);
    }
  return definitions;
}

static const char *
find_start (const char *text, const char *end, const char *bytes)
{
  while (end > text && strchr (bytes, end[-1]) != NULL)
    end--;
  return end;
}

gboolean
us_elixir_outline_read_reference (const char *text, guint32 line, guint32 column,
                                  UsDefinition *wanted)
{
  const char *start = find_start (text, us_text_find_position (text, line, column), NAME_BYTES);
  const char *path = find_start (text, start, NAME_BYTES ".");
  const char *end = start + strspn (start, NAME_BYTES);

  *wanted = (UsDefinition){ US_DEFINITION_FUNCTION, { start, end - start }, count_arguments (end) };
  if (g_ascii_isupper (*start))
    *wanted = (UsDefinition){ US_DEFINITION_MODULE, { path, end - path } };
  else if (path < start && g_ascii_isupper (*path))
    wanted->module = (UsWord){ path, start - 1 - path };
  return end > start;
}

/* Either may lack the start of the full name: one by its nesting, the other by an alias. */
gboolean
us_elixir_alias_fits (UsWord defined, UsWord written)
{
  UsWord shorter = defined.length < written.length ? defined : written;
  UsWord longer = defined.length < written.length ? written : defined;
  const char *tail = longer.start + (longer.length - shorter.length);

  return shorter.length > 0 && us_word_equal ((UsWord){ tail, shorter.length }, shorter)
         && (tail == longer.start || tail[-1] == '.');
}
