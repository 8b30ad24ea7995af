#pragma once
#include "us-language.h"

/* The languages that Unsend knows. To add one, fill a UsLanguage and list it in us-languages.c. */

extern const UsLanguage us_elixir_language;
extern const UsLanguage us_erlang_language;
extern const UsLanguage us_while_language;

/* Returns: (nullable): the one called @name. */
const UsLanguage *us_languages_find (const char *name);

/* Returns: that of the program at @paths.
 * @single_file: (out) (transfer none) (nullable): the path that is the program, if it is one file
 */
const UsLanguage *us_languages_choose (char **paths, const char **single_file);
