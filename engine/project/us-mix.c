#include "us-mix.h"

#include "us-error.h"
#include "us-file-name.h"
#include "us-list.h"
#include "us-map.h"
#include "us-rebar.h"
#include "us-text.h"

#include <glib/gi18n.h>

typedef struct
{
  const UsProjectSearch *search;
  gboolean is_relative; /* as the user's first path is */
  UsMixCall call;
  gpointer data;
} Build;

/* The project's code ran in the compiler, so its results are read with no trust in their shape. */
static UsTerm
get_part (UsTerm tuple, guint index)
{
  return us_is_tuple (tuple) && index < us_tuple_size (tuple) ? us_tuple_get (tuple, index)
                                                              : US_NIL;
}

static UsTerm
get_field (UsTerm map, const char *key)
{
  return us_is_map (map) ? us_map_get (map, us_atom (key)) : US_NONE;
}

static char *
get_text (UsTerm binary)
{
  return us_is_binary (binary)
             ? g_strndup ((const char *)us_binary_data (binary), us_binary_size (binary))
             : g_strdup ("");
}

static char *
get_path (const Build *self, UsTerm binary)
{
  g_autofree char *path = get_text (binary);
  const char *inside = us_path_skip_folder (path, self->search->working_dir);

  if (inside == NULL || !self->is_relative)
    return g_steal_pointer (&path);
  return g_strdup (*inside != '\0' ? inside : ".");
}

gboolean
us_mix_is_fault (UsTerm result)
{
  return us_is_record (result, US_ATOM ("error"), 5)
         && us_is_small_in (us_tuple_get (result, 2), 0, G_MAXINT)
         && us_is_small_in (us_tuple_get (result, 3), 0, G_MAXINT)
         && us_is_binary (us_tuple_get (result, 4));
}

static void
report (const Build *self, UsTerm result, GError **error)
{
  g_autofree char *file = get_path (self, get_part (result, 1));
  g_autofree char *message = get_text (get_part (result, 4));

  if (us_mix_is_fault (result))
    us_set_error_at (error, US_ERROR_SYNTAX, file, us_small_value (us_tuple_get (result, 2)),
                     us_small_value (us_tuple_get (result, 3)), "%s", message);
  else
    g_set_error_literal (error, US_ERROR, US_ERROR_SYNTAX, _ ("Elixir’s compiler gave no result."));
}

/* @arguments: (transfer full). Returns: (transfer full): the Value of {ok, Value}, or US_NONE. */
static UsTerm
run (const Build *self, UsTerm module, UsTerm function, UsTerm arguments, GError **error)
{
  g_auto (UsTerm) result = self->call (module, function, arguments, self->data, error);

  if (us_is_record (result, US_ATOM ("ok"), 2))
    return us_term_ref (us_tuple_get (result, 1));
  if (result != US_NONE)
    report (self, result, error);
  return US_NONE;
}

/* @settings: {Folders, Include, Options} */
static void
add_erlang (const Build *self, UsPackage *package, UsTerm settings)
{
  US_FOR_EACH (folder, get_part (settings, 0))
    {
      g_autofree char *path = get_path (self, folder);

      us_package_scan (package, self->search->files, path, US_SCAN_TREE);
    }
  g_ptr_array_add (package->include_dirs, get_path (self, get_part (settings, 1)));
  if (us_list_length (get_part (settings, 2)) > 0)
    us_package_add_options (package, get_part (settings, 2));
}

/* Each source is read now, so that what is shown is what was compiled. */
static gboolean
add_compiled (const Build *self, UsPackage *package, UsTerm modules, GError **error)
{
  UsMapIter iter = { modules };

  for (const UsPair *module; us_is_map (modules) && (module = us_map_iter_next (&iter)) != NULL;)
    {
      g_autofree char *path = get_path (self, get_part (module->value, 0));
      g_autoptr (GBytes) text =
          *path != '\0' ? us_files_read (self->search->files, path, error) : NULL;

      if (*path != '\0' && text == NULL)
        return FALSE;
      us_package_add_compiled (package, module->key, path, get_part (module->value, 1));
    }
  return TRUE;
}

static UsRank
get_rank (UsTerm unit)
{
  UsTerm rank = get_field (unit, "rank");

  if (rank == US_ATOM ("neighbour"))
    return US_RANK_NEIGHBOUR;
  if (rank == US_ATOM ("test"))
    return US_RANK_TEST;
  return rank == US_ATOM ("project") ? US_RANK_PROJECT : US_RANK_DEPENDENCY;
}

static gboolean
add_unit (const Build *self, UsTerm unit, GError **error)
{
  g_autofree char *root = get_path (self, get_field (unit, "root"));
  UsRank rank = get_rank (unit);
  g_auto (UsTerm) built = US_NONE;
  UsPackage *package;

  if (get_field (unit, "job") == US_NONE)
    {
      us_rebar_add_dependency (self->search, root, root, rank);
      return TRUE;
    }
  package = us_project_search_add (
      self->search, rank == US_RANK_DEPENDENCY ? US_PACKAGE_DEPENDENCY : US_PACKAGE_USER, rank,
      root);
  g_free (package->name);
  package->name = get_text (get_field (unit, "name"));
  if (get_field (unit, "erlang") != US_NONE)
    add_erlang (self, package, get_field (unit, "erlang"));

  /* Its own code may ask for its folder as it is compiled. */
  package->application = us_term_ref (get_field (get_field (unit, "job"), "application") ?: US_NIL);
  built = run (self, US_ATOM ("unsend_elixir_build"), US_ATOM ("compile"),
               US_LIST (us_term_ref (get_field (unit, "job"))), error);
  if (built == US_NONE)
    return FALSE;
  us_term_replace (&package->application, us_term_ref (get_part (built, 1)));
  return add_compiled (self, package, get_part (built, 0), error);
}

static void
notify (const Build *self, UsTerm notice)
{
  g_autofree char *name = get_text (get_part (notice, 1));
  g_autofree char *detail = get_path (self, get_part (notice, 2));

  if (get_part (notice, 0) == US_ATOM ("missing"))
    us_project_search_notify (self->search,
                              _ ("The dependency %s is not in “%s”. Fetch it with “mix deps.get”."),
                              name, detail);
  else if (get_part (notice, 0) == US_ATOM ("setting"))
    us_project_search_notify (
        self->search, _ ("The setting %s of %s holds an anonymous function, and was left out."),
        detail, name);
  else
    us_project_search_notify (
        self->search, _ ("The Mix compiler “%s”, which %s asks for, was not run."), detail, name);
}

/* What the build lacked may be why it failed. */
static gboolean
add_notices_to_error (const Build *self, GError **error)
{
  g_autoptr (GError) fault = NULL;
  const UsErrorPlace *place = error != NULL ? us_error_get_place (*error) : NULL;

  if (place == NULL || self->search->notice->len == 0)
    return FALSE;
  fault = g_steal_pointer (error);
  return us_set_error_at (error, fault->code, place->file, place->line, place->column, "%s%s %s",
                          place->cause, g_str_has_suffix (place->cause, ".") ? "" : ".",
                          self->search->notice->str);
}

static UsTerm
choose_env (const UsProjectSearch *search)
{
  const char *given = us_files_get_variable (search->files, "MIX_ENV");
  UsTerm env =
      given != NULL && g_str_is_ascii (given) ? us_atom_try (given, strlen (given)) : US_NONE;

  return env ?: us_project_search_is_testing (search) ? US_ATOM ("test") : US_ATOM ("dev");
}

gboolean
us_mix_add_program (const UsProjectSearch *search, const char *const *paths, UsMixCall call,
                    gpointer data, GError **error)
{
  Build self = { search, !g_path_is_absolute (paths[0]), call, data };
  g_auto (UsListBuilder) absolute = { 0 };
  g_auto (UsTerm) plan = US_NONE;
  UsPackage *facts;

  for (; *paths != NULL; paths++)
    {
      g_autofree char *path = g_canonicalize_filename (*paths, search->working_dir);
      g_autoptr (GBytes) text = NULL;

      if (!g_utf8_validate (path, -1, NULL))
        return us_refuse (error, _ ("Elixir cannot read a path that is not valid UTF-8."));
      text = us_path_is_elixir (path) ? us_files_peek (search->files, *paths, error) : NULL;
      if (us_path_is_elixir (path) && text == NULL)
        return FALSE;
      us_list_builder_add (&absolute, us_binary_new (path, strlen (path)));
    }
  plan = run (&self, US_ATOM ("unsend_mix"), US_ATOM ("plan"),
              US_LIST (us_list_builder_end (&absolute, US_NIL), choose_env (search),
                       us_boolean (us_project_search_is_testing (search))),
              error);
  if (plan == US_NONE)
    return FALSE;
  US_FOR_EACH (notice, get_part (plan, 2))
    notify (&self, notice);
  US_FOR_EACH (unit, get_part (plan, 0))
    if (!add_unit (&self, unit, error))
      return add_notices_to_error (&self, error);
  facts = us_project_search_add (search, US_PACKAGE_DEPENDENCY, US_RANK_UNUSED, US_MIX_FACTS);
  facts->application =
      US_TUPLE (US_ATOM ("application"), US_ATOM (US_MIX_FACTS), us_term_ref (get_part (plan, 1)));
  return TRUE;
}
