#include "us-loader-private.h"

#include "us-bits.h"
#include "us-check.h"
#include "us-compare.h"
#include "us-compiler.h"
#include "us-file-name.h"
#include "us-legacy.h"
#include "us-linkage.h"
#include "us-list.h"
#include "us-preprocess.h"
#include "us-print.h"
#include "us-transform.h"

#include <glib/gi18n.h>

#define PATCH_PREFIX "unsend_patch_"

/* Sources */

const UsSource *
us_loader_add_source (UsLoader *self, const char *path, GBytes *contents, gboolean library,
                      GError **error)
{
  UsSource *source = g_hash_table_lookup (self->sources_by_path, path);

  if (source == NULL && (source = us_source_new (path, contents, library, error)) != NULL)
    {
      g_ptr_array_add (self->sources, source);
      g_hash_table_insert (self->sources_by_path, source->path, source);
    }
  return source;
}

static const UsSource *
read_source (UsLoader *self, const char *path, gboolean library, GError **error)
{
  g_autoptr (GBytes) contents = us_files_read (self->files, path, error);

  return contents != NULL ? us_loader_add_source (self, path, contents, library, error) : NULL;
}

const UsSource *
us_loader_read_source (UsLoader *self, const char *path, GError **error)
{
  return read_source (self, path, FALSE, error);
}

GPtrArray *
us_loader_get_sources (UsLoader *self)
{
  return self->sources;
}

GPtrArray *
us_loader_list_user_files (UsLoader *self)
{
  GPtrArray *modules = us_catalog_list_user_modules (self->catalog);
  GPtrArray *paths = g_ptr_array_new ();
  g_autoptr (GHashTable) named = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (GStrv path = self->named_paths; *path != NULL; path++)
    if (g_hash_table_add (named, g_canonicalize_filename (*path, self->working_dir)))
      g_ptr_array_add (paths, *path);
  for (guint i = 0; i < modules->len; i++)
    {
      const UsModuleFile *file = g_ptr_array_index (modules, i);

      if (g_hash_table_add (named, g_canonicalize_filename (file->path, self->working_dir)))
        g_ptr_array_add (paths, file->path);
    }
  return paths;
}

/* The file may have been edited since it was last shown. What was given out then stays valid.
 * @source: (transfer full) */
static const UsSource *
keep_preview (UsLoader *self, UsSource *source)
{
  for (guint i = 0; i < self->previews->len; i++)
    {
      const UsSource *known = g_ptr_array_index (self->previews, i);

      if (g_str_equal (known->path, source->path) && g_str_equal (known->text, source->text))
        {
          us_source_free (source);
          return known;
        }
    }
  g_ptr_array_add (self->previews, source);
  return source;
}

const UsSource *
us_loader_get_source (UsLoader *self, const char *path)
{
  UsSource *source = g_hash_table_lookup (self->sources_by_path, path);
  g_autoptr (GPtrArray) user_files = NULL;
  g_autoptr (GBytes) contents = NULL;

  if (source != NULL)
    return source;
  user_files = us_loader_list_user_files (self);
  if (g_ptr_array_find_with_equal_func (user_files, path, g_str_equal, NULL))
    contents = us_files_peek (self->files, path, NULL);
  source = contents != NULL ? us_source_new (path, contents, FALSE, NULL) : NULL;
  return source != NULL ? keep_preview (self, source) : NULL;
}

/* From a file to forms */

typedef struct
{
  UsLoader *loader;
  const UsModuleFile *file;
} Reading;

/* An include may start with $VARIABLE. */
static char *
expand_variable (UsLoader *self, const char *name)
{
  const char *slash = strchrnul (name, '/');
  g_autofree char *variable = name[0] == '$' ? g_strndup (name + 1, slash - name - 1) : NULL;
  const char *value = variable != NULL ? us_files_get_variable (self->files, variable) : NULL;

  return value != NULL ? g_strconcat (value, slash, NULL) : g_strdup (name);
}

static gboolean
is_in_library (const UsLoader *self, const char *path)
{
  g_autofree char *libraries = g_strconcat (self->otp.root, "/lib/", NULL);

  return g_str_has_prefix (path, libraries) || us_loader_is_in_elixir (self, path);
}

static const UsSource *
find_include (const char *name, const UsSource *includer, gboolean in_application, gpointer data,
              GError **error)
{
  const Reading *reading = data;
  UsLoader *self = reading->loader;
  const UsPackage *package = reading->file->package;
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *expanded = expand_variable (self, name);
  g_autofree char *path = NULL;

  g_ptr_array_add (folders, g_path_get_dirname (includer->path));
  g_ptr_array_add (folders, g_path_get_dirname (reading->file->path));
  for (GStrv folder = self->include_dirs; package->kind != US_PACKAGE_LIBRARY && *folder != NULL;
       folder++)
    g_ptr_array_add (folders, g_strdup (*folder));

  path = us_catalog_find_include (self->catalog, package, folders, expanded, in_application);
  if (path == NULL)
    return NULL;
  return read_source (self, path, includer->library || is_in_library (self, path), error);
}

/* Returns: (transfer container) */
static GPtrArray *
list_defines (const UsPackage *package)
{
  GPtrArray *defines = g_ptr_array_new ();

  if (package->kind == US_PACKAGE_LIBRARY)
    g_ptr_array_add (defines, "COMPILER_VSN=\"\"");
  g_ptr_array_extend (defines, package->defines, NULL, NULL);
  return defines;
}

/* Returns: the name for an escript that declares none, or US_NONE if @source is no escript. */
static UsTerm
name_script (const UsSource *source)
{
  g_autofree char *name = g_filename_display_basename (source->path);

  if (!g_str_has_prefix (source->text, "#!") && !us_path_has_suffix (name, ".escript"))
    return US_NONE;
  return us_atom_try (name, strcspn (name, "."));
}

static UsTerm
module_of (const UsForms *forms)
{
  return us_forms_get_attribute (forms, US_ATOM ("module"));
}

static gboolean
require_name (const UsForms *forms, GError **error)
{
  return module_of (forms) != US_NONE
         || us_forms_fail (forms, US_SMALL (1), error, _ ("the file has no -module line"));
}

static gboolean
has_options_as_attribute (UsLoader *self)
{
  return us_legacy_applies (self->code, US_LEGACY_TRANSFORM_OPTIONS_FROM_ATTRIBUTE);
}

static UsForms *
read_forms (UsLoader *self, const UsModuleFile *file, GError **error)
{
  g_autofree char *path = us_loader_prepare_source (self, file, error);
  gboolean is_library = file->package->kind == US_PACKAGE_LIBRARY;
  const UsSource *source = path != NULL ? read_source (self, path, is_library, error) : NULL;
  g_autoptr (GPtrArray) defines = list_defines (file->package);
  Reading reading = { self, file };
  UsPreprocessOptions options = { self->code,   defines,  US_NONE,
                                  find_include, &reading, file->package->options };
  g_autoptr (UsForms) forms = NULL;

  if (source == NULL)
    return NULL;
  options.default_module = name_script (source);
  forms = us_preprocess (source, &options, error);
  if (forms == NULL)
    return NULL;

  if (file->package->options != US_NIL && has_options_as_attribute (self))
    us_forms_insert_attribute (forms, US_ATOM ("compile"), us_term_ref (file->package->options));
  if (options.default_module != US_NONE)
    us_forms_insert_attribute (forms, US_ATOM ("export"),
                               US_LIST (US_TUPLE (US_ATOM ("main"), US_SMALL (1))));
  if (options.default_module != US_NONE && module_of (forms) == US_NONE)
    us_forms_insert_attribute (forms, US_ATOM ("module"), options.default_module);
  return require_name (forms, error) ? g_steal_pointer (&forms) : NULL;
}

/* From forms to code */

/* The compiler then finds the package's options in an attribute. */
static gboolean
transform (UsLoader *self, UsForms *forms, const UsPackage *package, GError **error)
{
  UsTerm options = has_options_as_attribute (self) ? US_NONE : package->options;
  gpointer key = US_TERM_TO_POINTER (module_of (forms));
  gboolean transformed;

  if (!g_hash_table_add (self->loading, key))
    return us_forms_fail (forms, US_SMALL (1), error,
                          _ ("this module is needed by its own parse transform"));
  transformed = us_transform_forms (forms, options, self->call, self->call_data, error);
  g_hash_table_remove (self->loading, key);
  if (!transformed || !require_name (forms, error))
    return FALSE;
  if (us_is_cons (options))
    us_forms_insert_attribute (forms, US_ATOM ("compile"), us_term_ref (options));
  return TRUE;
}

static gboolean
read_patch (UsLoader *self, const UsForms *forms, UsForms **patch, GError **error)
{
  g_autofree char *name = g_strconcat (PATCH_PREFIX, us_atom_name (module_of (forms)), NULL);
  g_autofree char *path = g_strconcat (US_OWN_MODULES "/", name, ".erl", NULL);

  if (!us_forms_is_library (forms) || !us_files_exists (self->files, path))
    return TRUE;
  *patch = read_forms (self, us_catalog_find_module (self->catalog, name), error);
  return *patch != NULL;
}

UsForms *
us_loader_read_module (UsLoader *self, const UsModuleFile *file, GError **error)
{
  g_autoptr (UsForms) forms = read_forms (self, file, error);

  return forms != NULL && transform (self, forms, file->package, error) ? g_steal_pointer (&forms)
                                                                        : NULL;
}

gboolean
us_loader_compile (UsLoader *self, UsForms *forms, const UsModuleOrigin *origin, GError **error)
{
  g_autoptr (UsForms) patch = NULL;

  return (us_forms_is_library (forms) || us_forms_is_from_elixir (forms)
          || us_check_module (forms, error))
         && read_patch (self, forms, &patch, error)
         && us_compile_version (self->code, forms, patch, origin, error) != NULL;
}

static gboolean
compile (UsLoader *self, UsForms *forms, const UsPackage *package, UsTerm version, GError **error)
{
  return transform (self, forms, package, error)
         && us_loader_compile (self, forms, &(UsModuleOrigin){ version }, error);
}

/* @module: (inout): US_NONE takes whichever it holds */
static UsLoadResult
load_beam_file (UsLoader *self, const char *path, UsTerm *module, UsTerm version, GError **error)
{
  g_autoptr (GBytes) bytes = us_loader_convert_library (self, path, error)
                                 ? us_files_read (self->files, path, error)
                                 : NULL;
  UsObjectCode code = { bytes, path, is_in_library (self, path), version };
  UsLoadResult result =
      bytes != NULL ? us_loader_load_object (self, module, &code, error) : US_LOAD_FAILED;

  if (result == US_LOAD_MISSING)
    us_set_error_at (error, US_ERROR_SYNTAX, path, 1, 0,
                     _ ("this is not the object code of the module that it is named after"));
  return result == US_LOAD_DONE ? US_LOAD_DONE : US_LOAD_FAILED;
}

static gboolean
is_beam_file (const UsModuleFile *file)
{
  return us_path_has_suffix (file->path, ".beam");
}

static UsNamedFile *
named_at (const UsLoader *self, guint index)
{
  return &g_array_index (self->named, UsNamedFile, index);
}

/* Returns: (nullable): the first of the named files that is known to hold @module. */
static const UsModuleFile *
find_named (const UsLoader *self, UsTerm module)
{
  for (guint i = 0; i < self->named->len; i++)
    if (named_at (self, i)->module == module)
      return &named_at (self, i)->file;
  return NULL;
}

static gboolean
refuse_twin (const UsLoader *self, const UsForms *forms, GError **error)
{
  const char *first = find_named (self, module_of (forms))->path;
  g_autofree char *first_place = g_canonicalize_filename (first, self->working_dir);
  g_autofree char *place =
      g_canonicalize_filename (us_forms_get_file (forms, 0), self->working_dir);

  return g_str_equal (first_place, place)
         || us_forms_fail (forms, US_SMALL (1), error, _ ("the module %s is also in “%s”"),
                           us_atom_name (module_of (forms)), first);
}

/* All are read before any is compiled, as one may be the parse transform of another. */
gboolean
us_loader_load_named (UsLoader *self, GError **error)
{
  g_autoptr (GHashTable) all =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)us_forms_unref);

  for (guint i = 0; i < self->named->len; i++)
    {
      UsNamedFile *named = named_at (self, i);
      UsForms *forms;

      if (is_beam_file (&named->file))
        continue;
      if ((forms = read_forms (self, &named->file, error)) == NULL)
        return FALSE;
      g_hash_table_insert (all, named, forms);
      named->module = module_of (forms);
      if (!refuse_twin (self, forms, error))
        return FALSE;
    }
  for (guint i = 0; i < self->named->len; i++)
    {
      UsNamedFile *named = named_at (self, i);
      UsForms *forms = g_hash_table_lookup (all, named);

      if (forms == NULL
              ? load_beam_file (self, named->file.path, &named->module, US_ORIGINAL, error)
                    != US_LOAD_DONE
              : us_code_find_module (self->code, named->module) == NULL
                    && !compile (self, forms, named->file.package, US_ORIGINAL, error))
        return FALSE;
      us_code_get_linkage (self->code, named->module)->is_resident = TRUE;
    }
  return TRUE;
}

static UsLoadResult
load_compiled (UsLoader *self, const UsModuleFile *file, UsTerm module, UsTerm version,
               GError **error)
{
  g_autoptr (GBytes) bytes =
      g_bytes_new_static (us_binary_data (file->code), us_binary_size (file->code));
  UsObjectCode code = { bytes, .version = version, *file->path != '\0' ? file->path : NULL };

  /* A compiler shows no source, and in a saved session may not read it. */
  if (code.source != NULL && !self->is_compiler
      && us_loader_read_source (self, code.source, error) == NULL)
    return US_LOAD_FAILED;
  return us_loader_load_object (self, &module, &code, error);
}

/* OTP does not install every header, such as those that public_key generates. */
static gboolean
needs_object_code (UsLoader *self, const UsModuleFile *file, UsTerm module, const GError *error)
{
  g_autofree char *compiled = file->package->kind == US_PACKAGE_LIBRARY
                                      && g_error_matches (error, US_ERROR, US_ERROR_NOT_FOUND)
                                  ? us_catalog_find_compiled (self->catalog, us_atom_name (module))
                                  : NULL;

  return compiled != NULL;
}

/* @file: (nullable). It is as good as missing if it holds another module. */
static UsLoadResult
load_file (UsLoader *self, const UsModuleFile *file, UsTerm module, UsTerm version, GError **error)
{
  g_autoptr (UsForms) forms = NULL;
  g_autoptr (GError) failure = NULL;

  if (file != NULL && file->code != US_NONE)
    return load_compiled (self, file, module, version, error);
  if (file != NULL && is_beam_file (file))
    return load_beam_file (self, file->path, &module, version, error);
  forms = file != NULL ? read_forms (self, file, &failure) : NULL;
  if (file == NULL || (forms != NULL && module_of (forms) != module)
      || needs_object_code (self, file, module, failure))
    return US_LOAD_MISSING;
  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return forms != NULL && compile (self, forms, file->package, version, error) ? US_LOAD_DONE
                                                                               : US_LOAD_FAILED;
}

const UsModuleFile *
us_loader_find_file (UsLoader *self, UsTerm module)
{
  return find_named (self, module) ?: us_catalog_find_module (self->catalog, us_atom_name (module));
}

static UsLoadResult
load_original (UsLoader *self, UsTerm module, UsTerm version, GError **error)
{
  const char *name = us_atom_name (module);
  g_autofree char *compiled = NULL;
  UsLoadResult result =
      load_file (self, us_loader_find_file (self, module), module, version, error);

  if (result == US_LOAD_MISSING)
    result =
        load_file (self, us_catalog_find_renamed (self->catalog, name), module, version, error);
  if (result == US_LOAD_MISSING)
    compiled = us_catalog_find_compiled (self->catalog, name);
  return compiled != NULL ? load_beam_file (self, compiled, &module, version, error) : result;
}

UsLoadResult
us_loader_load_version (UsLoader *self, UsTerm module, GBytes *bytes, UsTerm version,
                        GError **error)
{
  if (us_code_find_version (self->code, module, version) != NULL)
    return US_LOAD_DONE;
  if (bytes == NULL)
    return load_original (self, module, version, error);
  return us_loader_load_object (self, &module, &(UsObjectCode){ bytes, .version = version }, error);
}

UsLoadResult
us_loader_load (UsLoader *self, UsTerm module, GError **error)
{
  return us_loader_load_version (self, module, NULL, US_ORIGINAL, error);
}

char *
us_loader_locate (UsLoader *self, UsTerm module, gboolean *is_library)
{
  const char *name = us_atom_name (module);
  const UsModuleFile *file =
      us_loader_find_file (self, module) ?: us_catalog_find_renamed (self->catalog, name);
  g_autofree char *path =
      file != NULL ? g_strdup (file->path) : us_catalog_find_compiled (self->catalog, name);

  if (path == NULL)
    return NULL;
  *is_library =
      file != NULL ? file->package->kind == US_PACKAGE_LIBRARY : is_in_library (self, path);
  return g_str_has_prefix (path, US_OWN_MODULES)
             ? g_steal_pointer (&path)
             : g_canonicalize_filename (path, self->working_dir);
}

const char *
us_loader_get_script (UsLoader *self)
{
  const char *path = self->named_paths[0];
  const UsSource *source = path != NULL ? us_loader_get_source (self, path) : NULL;

  if (self->is_builder && !self->is_compiler)
    return "rebar3";
  return source != NULL && name_script (source) != US_NONE ? path : NULL;
}

char *
us_loader_default_call (UsLoader *self)
{
  const UsNamedFile *first = self->named->len > 0 ? named_at (self, 0) : NULL;
  g_autofree char *module = NULL;

  if (first == NULL || first->module == US_NONE)
    return NULL;
  module = us_term_to_string (first->module);
  return g_strdup_printf ("%s:main(%s)", module, us_loader_get_script (self) != NULL ? "[]" : "");
}
