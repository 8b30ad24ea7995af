#include "us-loader-elixir.h"

#include "us-bits.h"
#include "us-cache.h"
#include "us-external.h"
#include "us-file-name.h"
#include "us-list.h"
#include "us-loader-private.h"
#include "us-map.h"
#include "us-mix.h"
#include "us-walk.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define ANSWERS "elixir://"

/* A call in a compiler. */
typedef struct
{
  UsLoader *loader;
  const GPtrArray *packages; /* (nullable): for a compiler of its own */
  UsTerm module;
  UsTerm function;
  UsTerm arguments;
  UsTerm refused; /* what it gave, if that was not {ok, Value} */
} Job;

typedef struct
{
  UsLoader *loader;
  const GPtrArray *packages;
  UsTerm inputs; /* of all its jobs so far */
} Build;

static UsTerm
to_binary (const char *text)
{
  return us_binary_new (text, strlen (text));
}

static UsTerm
from_bytes (GBytes *bytes)
{
  return us_binary_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static GBytes *
to_bytes (UsTerm binary)
{
  return g_bytes_new (us_binary_data (binary), us_binary_size (binary));
}

/* Running jobs */

static gboolean
check_installed (UsLoader *self, GError **error)
{
  g_autofree char *app = us_path_join (self->elixir.libraries, "elixir/ebin/elixir.app");
  GStatBuf status;

  if (self->host != NULL && us_files_stat (self->files, app, &status))
    return TRUE;
  g_set_error (
      error, US_ERROR, US_ERROR_NOT_FOUND,
      _ ("This needs Elixir %s, with which the session was saved. Install that release, or "
         "open the sources."),
      self->elixir.version);
  return FALSE;
}

/* Its code would go with the compiler. */
static gboolean
has_closure (UsTerm term)
{
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  while (term != US_NONE && us_function_of_fun (term) == NULL)
    term = us_walk_next (&walk, term);
  return term != US_NONE;
}

static UsTerm
add_tagged (UsTerm list, UsTerm tag, GHashTable *names)
{
  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_keys (names), (GCompareFunc)strcmp);

  for (GList *name = sorted; name != NULL; name = name->next)
    list = us_cons (US_TUPLE (tag, to_binary (name->data)), list);
  return list;
}

/* Returns: (transfer full): a list of {file | variable, Name}. */
static UsTerm
list_inputs (const UsLoader *self, const UsLoader *compiler)
{
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) variables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->host->add_inputs (compiler->call_data, files, variables);
  return add_tagged (add_tagged (US_NIL, US_ATOM ("file"), files), US_ATOM ("variable"), variables);
}

/* A build gets a compiler of its own: it loads modules there, and all that it reads is to be seen.
 * Its {ok, Value} becomes {ok, {Value, Inputs}}, as the code that it made may hold what it read.
 * The other jobs read only what a build has read, and share one. */
static UsTerm
run_job (UsSandbox *sandbox, gpointer data, GError **error)
{
  Job *job = data;
  UsLoader *self = job->loader;
  UsLoader *compiler = job->packages != NULL ? NULL : self->compiler;
  UsTerm result;

  if (self->is_compiler)
    compiler = self;
  else if (compiler == NULL && !check_installed (self, error))
    return US_NONE;
  else if (job->packages != NULL)
    compiler = self->host->open (self, sandbox, job->packages);
  else if (compiler == NULL)
    compiler = self->compiler =
        self->host->open (self, self->sandbox, us_catalog_get_packages (self->catalog));
  result = compiler->call (job->module, job->function, job->arguments, compiler->call_data, error);
  if (job->packages != NULL)
    {
      if (result != US_NONE && has_closure (result))
        us_term_replace (&result, US_ATOM ("closure"));
      if (us_is_record (result, US_ATOM ("ok"), 2))
        us_term_replace (&result,
                         US_TUPLE (US_ATOM ("ok"), US_TUPLE (us_term_ref (us_tuple_get (result, 1)),
                                                             list_inputs (self, compiler))));
      self->host->close (compiler->call_data);
    }
  if (result == US_NONE || us_is_record (result, US_ATOM ("ok"), 2))
    return result;
  job->refused = result;
  return US_NONE;
}

/* Returns: (transfer full): what stands for the code that does a job. Of Unsend's modules, those
 *   count whose names match one of @patterns. */
static UsTerm
describe_tools (const UsLoader *self, const char *const *patterns)
{
  static const char *const folders[] = { US_ERLANG_MODULES, US_ELIXIR_MODULES,
                                         US_COMPILER_MODULES };
  UsTerm texts = us_map_new (0, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_auto (GStrv) names = g_resources_enumerate_children (folders[i], 0, NULL);

      for (GStrv name = names; *name != NULL; name++)
        for (const char *const *pattern = patterns; *pattern != NULL; pattern++)
          if (g_pattern_match_simple (*pattern, *name))
            {
              g_autofree char *path = g_strconcat (folders[i], "/", *name, NULL);
              g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);
              g_auto (UsTerm) text = from_bytes (bytes);

              us_term_replace (&texts, us_map_put (texts, us_atom (*name), text));
            }
    }
  return US_TUPLE (to_binary (self->otp.version), to_binary (self->elixir.version), texts);
}

/* @key: (inout): as for us_cache_get() */
static UsTerm
run_cached (Job *job, UsTerm *key, GError **error)
{
  UsLoader *self = job->loader;
  const char *const stable[] = { self->otp.root, self->elixir.libraries, NULL };
  UsCache cache = { self->sandbox, stable, us_sandbox_is_confined (self->sandbox) };

  us_term_replace (
      key, US_TUPLE (us_term_ref (*key), job->module, job->function, us_term_ref (job->arguments)));
  return us_cache_get (&cache, key, run_job, job, error) ?: job->refused;
}

/* Building */

/* Each job's key stands for all the jobs before it, as it may use what they made. */
static UsTerm
call_for_build (UsTerm module, UsTerm function, UsTerm arguments, gpointer data, GError **error)
{
  g_auto (UsTerm) owned = arguments;
  Build *build = data;
  Job job = { build->loader, build->packages, module, function, owned };
  UsTerm *key = &build->loader->build_key;
  g_auto (UsTerm) unplanned = us_term_ref (*key);
  g_auto (UsTerm) result = run_cached (&job, key, error);
  UsTerm made = us_is_record (result, US_ATOM ("ok"), 2) ? us_tuple_get (result, 1) : US_NONE;

  /* What a unit needs of the plan is in its arguments. */
  if (function == US_ATOM ("plan"))
    us_term_replace (key, us_term_steal (&unplanned));
  if (!us_is_tuple_of (made, 2))
    return us_term_steal (&result);
  US_FOR_EACH (input, us_tuple_get (made, 1))
    build->inputs = us_cons (us_term_ref (input), build->inputs);
  return US_TUPLE (US_ATOM ("ok"), us_term_ref (us_tuple_get (made, 0)));
}

static UsTerm
list_variables (UsLoader *self)
{
  UsListBuilder variables = { 0 };

  for (const char *const *each = us_environment_list (us_sandbox_get_environment (self->sandbox));
       *each != NULL; each++)
    us_list_builder_add (&variables, to_binary (*each));
  return us_list_builder_end (&variables, US_NIL);
}

gboolean
us_loader_build_elixir (UsLoader *self, const UsProjectSearch *search, const char *const *paths,
                        GError **error)
{
  static const char *const patterns[] = { "*elixir_*", "*.Module.*", "unsend_mix*", "beam_asm.erl",
                                          NULL };
  Build build = { self, search->packages, US_NIL };
  g_auto (UsTerm) inputs = US_NONE;
  gboolean is_built;
  UsPackage *facts;
  UsTerm installed;

  self->build_key = US_TUPLE (US_ATOM ("build"), describe_tools (self, patterns),
                              to_binary (self->elixir.libraries), list_variables (self),
                              to_binary (self->working_dir));
  is_built = us_mix_add_program (search, paths, call_for_build, &build, error);
  inputs = US_TUPLE (US_ATOM ("inputs"), build.inputs);
  if (!is_built)
    return FALSE;
  facts = g_ptr_array_index (search->packages, search->packages->len - 1);
  installed = US_TUPLE (US_ATOM ("elixir"), US_TUPLE (to_binary (self->elixir.libraries),
                                                      to_binary (self->elixir.version)));
  us_term_replace (
      &facts->application,
      US_TUPLE (US_ATOM ("application"), US_ATOM (US_MIX_FACTS),
                us_cons (installed, us_cons (us_term_steal (&inputs),
                                             us_term_ref (us_tuple_get (facts->application, 2))))));
  return TRUE;
}

/* Facts */

static UsTerm
find_key (UsTerm application, UsTerm key)
{
  US_FOR_EACH (pair, us_is_tuple_of (application, 3) ? us_tuple_get (application, 2) : US_NIL)
    if (us_is_record (pair, key, 2))
      return us_tuple_get (pair, 1);
  return US_NIL;
}

static UsTerm
find_fact (const GPtrArray *packages, UsTerm key)
{
  for (guint i = 0; i < packages->len; i++)
    if (g_str_equal (((UsPackage *)packages->pdata[i])->name, US_MIX_FACTS))
      return find_key (((UsPackage *)packages->pdata[i])->application, key);
  return US_NIL;
}

UsTerm
us_loader_get_fact (UsLoader *self, UsTerm key)
{
  return find_fact (us_catalog_get_packages (self->catalog), key);
}

/* The files that describe a project, or that are held whole, count among its sources. */
static gboolean
is_source (UsLoader *self, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, self->working_dir);

  return us_files_holds (self->files, path) || us_files_holds (self->files, absolute)
         || us_loader_is_in_elixir (self, absolute) || g_str_has_suffix (absolute, ".ex")
         || g_str_has_suffix (absolute, "/mix.exs");
}

void
us_loader_add_build_inputs (UsLoader *self, GHashTable *files, GHashTable *variables)
{
  US_FOR_EACH (input, us_loader_get_fact (self, US_ATOM ("inputs")))
    if (us_is_tuple_of (input, 2) && us_is_binary (us_tuple_get (input, 1)))
      {
        g_autofree char *name = g_strndup ((const char *)us_binary_data (us_tuple_get (input, 1)),
                                           us_binary_size (us_tuple_get (input, 1)));

        if (us_tuple_get (input, 0) == US_ATOM ("variable"))
          g_hash_table_add (variables, g_steal_pointer (&name));
        else if (!is_source (self, name) || us_sandbox_is_private (self->sandbox, name))
          g_hash_table_add (files, g_steal_pointer (&name));
      }
}

void
us_loader_restore_elixir (UsLoader *self, const GPtrArray *packages)
{
  UsTerm saved = find_fact (packages, US_ATOM ("elixir"));
  g_auto (UsOtp) otp = { us_sandbox_locate (self->sandbox, self->otp.root) };
  g_auto (UsElixir) installed = { 0 };

  if (!us_is_tuple_of (saved, 2) || !us_is_binary (us_tuple_get (saved, 0))
      || !us_is_binary (us_tuple_get (saved, 1)))
    return;
  self->elixir.libraries = g_strndup ((const char *)us_binary_data (us_tuple_get (saved, 0)),
                                      us_binary_size (us_tuple_get (saved, 0)));
  self->elixir.version = g_utf8_make_valid ((const char *)us_binary_data (us_tuple_get (saved, 1)),
                                            (gssize)us_binary_size (us_tuple_get (saved, 1)));
  if (us_sandbox_is_confined (self->sandbox) && otp.root != NULL
      && us_elixir_find (&installed, &otp, TRUE)
      && g_str_equal (installed.version, self->elixir.version))
    us_sandbox_map (self->sandbox, self->elixir.libraries, installed.libraries);
}

gboolean
us_loader_has_active_application (UsLoader *self, gboolean only_own)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);

  for (guint i = 0; i < packages->len; i++)
    if (find_key (((UsPackage *)packages->pdata[i])->application, US_ATOM ("mod")) != US_NIL
        && (!only_own || ((UsPackage *)packages->pdata[i])->kind == US_PACKAGE_USER))
      return TRUE;
  return FALSE;
}

const UsModule *
us_loader_get_module (UsLoader *self, UsTerm name)
{
  return us_loader_load (self, name, NULL) == US_LOAD_DONE ? us_code_find_module (self->code, name)
                                                           : NULL;
}

static gboolean
is_path (UsTerm binary, const char *path)
{
  return path != NULL && us_binary_size (binary) == strlen (path)
         && memcmp (us_binary_data (binary), path, strlen (path)) == 0;
}

UsTerm
us_loader_list_compiled (UsLoader *self, const char *path)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);
  const char *relative = us_path_skip_folder (path, self->working_dir);
  UsListBuilder modules = { 0 };

  for (guint i = 0; i < packages->len; i++)
    {
      UsMapIter iter = { ((UsPackage *)packages->pdata[i])->compiled };

      for (const UsPair *module; (module = us_map_iter_next (&iter)) != NULL;)
        if (is_path (us_tuple_get (module->value, 0), path)
            || is_path (us_tuple_get (module->value, 0), relative))
          us_list_builder_add (&modules, module->key);
    }
  return us_list_builder_end (&modules, US_NIL);
}

UsTerm
us_loader_list_scripted (UsLoader *self)
{
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);
  UsListBuilder modules = { 0 };

  for (guint i = 0; i < packages->len; i++)
    {
      const UsPackage *package = packages->pdata[i];
      UsMapIter iter = { package->compiled };

      if (package->rank == US_RANK_TEST || package->rank == US_RANK_NEIGHBOUR)
        for (const UsPair *module; (module = us_map_iter_next (&iter)) != NULL;)
          us_list_builder_add (&modules, module->key);
    }
  return us_list_builder_end (&modules, US_NIL);
}

UsTerm
us_loader_find_compiled (UsLoader *self, UsTerm module)
{
  const UsModuleFile *file = us_loader_find_file (self, module);

  return file != NULL ? file->code : US_NONE;
}

/* Elixir's library */

gboolean
us_loader_is_in_elixir (const UsLoader *self, const char *path)
{
  return self->elixir.libraries != NULL
         && us_path_skip_folder (path, self->elixir.libraries) != NULL;
}

gboolean
us_loader_convert_library (UsLoader *self, const char *path, GError **error)
{
  static const char *const patterns[] = { "unsend_elixir_library.erl", "unsend_elixir_object.erl",
                                          "unsend_patch_elixir_erl*", NULL };
  g_autoptr (GBytes) beam = NULL;
  g_auto (UsTerm) arguments = US_NONE;
  g_auto (UsTerm) key = US_NONE;
  g_auto (UsTerm) result = US_NONE;
  Job job = { self, NULL, US_ATOM ("unsend_elixir_library"), US_ATOM ("convert") };

  if (!us_loader_is_in_elixir (self, path) || us_files_holds (self->files, path)
      || !g_str_has_prefix (strrchr (path, '/'), "/Elixir."))
    return TRUE;
  if ((beam = us_files_peek (self->files, path, error)) == NULL)
    return FALSE;
  arguments = US_LIST (from_bytes (beam));
  job.arguments = arguments;
  key = describe_tools (self, patterns);
  result = run_cached (&job, &key, error);
  if (us_is_record (result, US_ATOM ("ok"), 2) && us_is_binary (us_tuple_get (result, 1)))
    us_files_keep (self->files, path, to_bytes (us_tuple_get (result, 1)));
  return result != US_NONE;
}

/* Questions */

static UsTerm
ask (UsLoader *self, UsTerm function, UsTerm arguments, gboolean is_lasting, GError **error)
{
  Job job = { self, NULL, US_ATOM ("unsend_elixir_typed"), function, arguments };
  g_auto (UsTerm) key = us_term_ref (self->build_key);

  if (is_lasting && key != US_NONE)
    return run_cached (&job, &key, error);
  return run_job (NULL, &job, error) ?: job.refused;
}

UsTerm
us_loader_ask_elixir (UsLoader *self, UsTerm function, UsTerm arguments, gboolean is_lasting,
                      GError **error)
{
  g_auto (UsTerm) owned = arguments;
  g_autofree char *digest = us_cache_digest (owned);
  g_autofree char *path = g_strconcat (ANSWERS, us_atom_name (function), "/", digest, NULL);
  g_autoptr (GBytes) known =
      us_files_holds (self->files, path) ? us_files_read (self->files, path, NULL) : NULL;
  g_auto (UsTerm) result = US_NONE;
  g_auto (UsTerm) encoded = US_NONE;

  if (known != NULL)
    result = us_term_from_binary (g_bytes_get_data (known, NULL), g_bytes_get_size (known), NULL);
  else if ((result = ask (self, function, owned, is_lasting, error)) == US_NONE)
    return US_NONE;

  if (us_mix_is_fault (result))
    {
      g_set_error (error, US_ERROR, US_ERROR_SYNTAX, "%.*s",
                   (int)us_binary_size (us_tuple_get (result, 4)),
                   us_binary_data (us_tuple_get (result, 4)));
      return US_NONE;
    }
  if (!us_is_record (result, US_ATOM ("ok"), 2))
    {
      g_set_error_literal (error, US_ERROR, US_ERROR_SYNTAX,
                           _ ("Elixir’s compiler gave no result."));
      return US_NONE;
    }
  encoded = us_term_to_binary (result, US_EXTERNAL_UTF8_ATOMS, 0);
  us_files_keep (self->files, path, to_bytes (encoded));
  return us_term_ref (us_tuple_get (result, 1));
}
