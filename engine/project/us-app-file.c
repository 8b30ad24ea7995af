#include "us-app-file.h"

#include "us-error.h"
#include "us-list.h"
#include "us-parse.h"
#include "us-text.h"

#include <glib/gi18n.h>

char *
us_application_find_file (UsFiles *files, const char *folder, const char *suffix)
{
  const char *name = *us_files_list (files, folder, suffix);

  return name != NULL ? us_path_join (folder, name) : NULL;
}

UsTerm
us_consult (UsFiles *files, const char *path, GError **error)
{
  g_autoptr (GBytes) contents = us_files_read (files, path, error);

  return contents != NULL ? us_parse_terms (contents, path, NULL, error) : US_NONE;
}

UsTerm
us_application_check (UsTerm terms, const char *path, GError **error)
{
  if (us_list_length (terms) == 1 && us_is_record (us_head (terms), US_ATOM ("application"), 3)
      && us_list_length (us_tuple_get (us_head (terms), 2)) >= 0)
    return us_head (terms);
  us_set_error_at (error, US_ERROR_SYNTAX, path, 1, 0, "%s",
                   _ ("expected one term, {application, Name, Keys}"));
  return US_NONE;
}

gboolean
us_package_set_application (UsPackage *package, const char *path, UsTerm terms, const GError *fault)
{
  g_autoptr (GError) misfit = NULL;
  UsTerm application = terms != US_NONE ? us_application_check (terms, path, &misfit) : US_NONE;
  g_autofree char *reason = NULL;

  g_free (package->name);
  package->name = g_path_get_basename (path);
  *g_strrstr (package->name, ".app") = '\0';
  if (application != US_NONE)
    {
      us_term_replace (&package->application, us_term_ref (application));
      return TRUE;
    }
  reason = g_utf8_make_valid ((misfit != NULL ? misfit : fault)->message, -1);
  us_term_replace (&package->application, us_string_new (reason, -1));
  return FALSE;
}

gboolean
us_package_read_application (UsPackage *package, UsFiles *files, const char *path)
{
  g_autoptr (GError) fault = NULL;
  g_auto (UsTerm) terms = us_consult (files, path, &fault);

  return us_package_set_application (package, path, terms, fault);
}

UsTerm
us_package_get_key (const UsPackage *package, const char *key)
{
  return us_proplist_get (us_tuple_get (package->application, 2), key, US_NONE);
}

void
us_package_set_key (UsPackage *package, UsTerm key, UsTerm value)
{
  UsListBuilder others = { 0 };
  g_auto (UsTerm) keys = US_NONE;

  US_FOR_EACH (item, us_tuple_get (package->application, 2))
    if (!us_is_record (item, key, 2))
      us_list_builder_add (&others, us_term_ref (item));
  keys = us_list_builder_end (&others, US_LIST (US_TUPLE (key, value)));
  us_term_replace (&package->application, us_tuple_with (package->application, 2, keys));
}

static int
compare_strings (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}

void
us_package_fill_modules (UsPackage *package, UsFiles *files)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *ebin = us_path_join (package->root, "ebin");
  UsListBuilder modules = { 0 };
  UsTerm previous = US_NONE;

  for (guint i = 0; i < package->sources->len; i++)
    g_ptr_array_add (names, us_source_path_get_module (g_ptr_array_index (package->sources, i)));
  for (const char *const *beam = us_files_list (files, ebin, ".beam"); *beam != NULL; beam++)
    g_ptr_array_add (names, us_source_path_get_module (*beam));
  g_ptr_array_sort (names, compare_strings);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = g_ptr_array_index (names, i);
      UsTerm module =
          g_utf8_validate (name, -1, NULL) ? us_atom_try (name, strlen (name)) : US_NONE;

      if (module != US_NONE && module != previous)
        us_list_builder_add (&modules, module);
      previous = module;
    }
  us_package_set_key (package, US_ATOM ("modules"), us_list_builder_end (&modules, US_NIL));
}
