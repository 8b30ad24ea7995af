#pragma once
#include <glib.h>

/* What a source text defines, and what a word in it refers to. The text is only skimmed, without
 * its macros and includes, so that is quick and works for a file that does not compile. */

typedef enum
{
  US_DEFINITION_MODULE,
  US_DEFINITION_FUNCTION,
  US_DEFINITION_RECORD,
  US_DEFINITION_MACRO,
  US_DEFINITION_TYPE,
} UsDefinitionKind;

#define US_UNKNOWN_ARITY G_MAXUINT

/* A name in a text, without its quotes. */
typedef struct
{
  const char *start;
  gsize length;
} UsWord;

typedef struct
{
  UsDefinitionKind kind;
  UsWord name;
  guint arity; /* of a function or a type */
  guint32 line;
  UsWord module; /* in Elixir, where a file may have several; else empty */
} UsDefinition;

/* Returns: (transfer full) (element-type UsDefinition): in order. They point into @text. */
GArray *us_outline_new (const char *text);

/* Reads the name at @line and @column, in characters from 1, as the definition that it asks for.
 * @module: (out): the module that is written before it; else empty
 * Returns: FALSE if there is no such name. */
gboolean us_outline_read_reference (const char *text, guint32 line, guint32 column,
                                    UsDefinition *wanted, UsWord *module);

/* Returns: where that is in @text, or the end of the line or of the text. */
const char *us_text_find_position (const char *text, guint32 line, guint32 column);

gboolean us_word_equal (UsWord a, UsWord b);
