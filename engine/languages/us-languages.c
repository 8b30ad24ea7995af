#include "us-languages.h"

#include "us-elixir.h"
#include "us-file-name.h"

static const UsLanguage *const languages[] = { &us_erlang_language, &us_elixir_language,
                                               &us_while_language };

const UsLanguage *
us_languages_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
    if (g_str_equal (languages[i]->name, name))
      return languages[i];
  return NULL;
}

const UsLanguage *
us_languages_choose (char **paths, const char **single_file)
{
  *single_file = NULL;
  for (char **path = paths; *path != NULL; path++)
    if (us_elixir_is_program (*path))
      return &us_elixir_language;
  for (; *paths != NULL; paths++)
    for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
      if (languages[i]->single_file_suffix != NULL
          && us_path_has_suffix (*paths, languages[i]->single_file_suffix))
        {
          *single_file = *paths;
          return languages[i];
        }
  return &us_erlang_language;
}
