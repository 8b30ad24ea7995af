#pragma once
#include "us-outline.h"

/* As us-outline.h, for Elixir. Its modules are definitions too. */

/* Returns: (transfer full) (element-type UsDefinition): in order. They point into @text. */
GArray *us_elixir_outline_new (const char *text);

/* Reads the name at @line and @column, in characters from 1. The module of @wanted is the alias
 * that is written before it. Returns: FALSE if there is no name. */
gboolean us_elixir_outline_read_reference (const char *text, guint32 line, guint32 column,
                                           UsDefinition *wanted);

/* Whether the module that was defined as @defined may be the one that is @written. */
gboolean us_elixir_alias_fits (UsWord defined, UsWord written);
