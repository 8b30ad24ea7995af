/* Makes a loader from the user's options or from a saved one, and saves it. */
#include "us-legacy.h"
#include "us-loader-elixir.h"
#include "us-loader-private.h"

#include <glib/gi18n.h>

#define LOADER_KEY "us-loader"
#define BUILD_MODULES "/org/unsend/build"

/* Named files, folders, -I, -D, ERL_LIBS; the working folder, OTP's root and its version. */
#define OPTIONS_FORMAT "(^aay^aay^aay^aay^aay^ay^ay^ay)"

static UsLoader *
loader_new (UsCode *code)
{
  UsLoader *self = g_new0 (UsLoader, 1);

  self->code = code;
  self->config = US_NIL;
  self->named = g_array_new (FALSE, FALSE, sizeof (UsNamedFile));
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify)us_source_free);
  self->sources_by_path = g_hash_table_new (g_str_hash, g_str_equal);
  self->previews = g_ptr_array_new_with_free_func ((GDestroyNotify)us_source_free);
  self->loading = g_hash_table_new (NULL, NULL);
  self->mentions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  self->notice = g_string_new (NULL);
  g_dataset_set_data (code, LOADER_KEY, self);
  return self;
}

UsLoader *
us_loader_for_code (UsCode *code)
{
  return g_dataset_get_data (code, LOADER_KEY);
}

void
us_loader_free (UsLoader *self)
{
  g_dataset_remove_data (self->code, LOADER_KEY);
  if (us_current_inspector == &self->inspector)
    us_current_inspector = NULL;
  if (self->compiler != NULL)
    self->host->close (self->compiler->call_data);
  us_term_unref (self->build_key);
  us_term_unref (self->struct_fields);
  us_elixir_clear (&self->elixir);
  g_strfreev (self->elixir_paths);
  g_hash_table_unref (self->loading);
  g_hash_table_unref (self->mentions);
  g_clear_pointer (&self->boot_atoms, g_hash_table_unref);
  us_term_unref (self->config);
  g_ptr_array_unref (self->previews);
  g_hash_table_unref (self->sources_by_path);
  g_ptr_array_unref (self->sources);
  g_array_unref (self->named);
  g_clear_pointer (&self->catalog, us_catalog_free);
  g_clear_pointer (&self->files, us_files_free);
  if (!self->is_builder)
    g_clear_pointer (&self->sandbox, us_sandbox_free);
  g_string_free (self->notice, TRUE);
  us_otp_clear (&self->otp);
  g_free (self->working_dir);
  g_strfreev (self->library_dirs);
  g_strfreev (self->defines);
  g_strfreev (self->include_dirs);
  g_strfreev (self->folders);
  g_strfreev (self->named_paths);
  g_free (self);
}

/* Programs test for these with function_exported/3, or by catching undef. */
static void
remove_later_bifs (UsCode *code)
{
  static const struct
  {
    const char *module;
    const char *name;
    guint arity;
    guint since;
  } bifs[] = {
    { "ets", "lookup_element", 4, 26 },
    { "ets", "first_lookup", 1, 27 },
    { "ets", "last_lookup", 1, 27 },
    { "ets", "next_lookup", 2, 27 },
    { "ets", "prev_lookup", 2, 27 },
    { "ets", "update_element", 4, 27 },
    { "erlang", "exit", 3, 28 },
    { "erlang", "hibernate", 0, 28 },
    { "erlang", "link", 2, 28 },
    { "persistent_term", "put_new", 2, 28 },
    { "erlang", "is_integer", 3, 29 },
    { "erlang", "is_record", 1, 29 },
    { "re", "import", 1, 28 },
    { "records", "create", 4, 29 },
    { "records", "update", 4, 29 },
    { "records", "get", 2, 29 },
    { "records", "get_module", 1, 29 },
    { "records", "get_name", 1, 29 },
    { "records", "get_field_names", 1, 29 },
    { "records", "is_exported", 1, 29 },

  };

  for (gsize i = 0; i < G_N_ELEMENTS (bifs); i++)
    if (us_otp_release < bifs[i].since)
      us_code_remove_bif (code, us_atom (bifs[i].module), us_atom (bifs[i].name), bifs[i].arity);
}

static void
adopt_release (UsLoader *self)
{
  us_otp_release = us_otp_get_release (&self->otp);
  us_map_order_release = us_legacy_applies (self->code, US_LEGACY_MAP_ORDERS_OF_OTP_28)
                             ? MIN (us_otp_release, 28)
                             : us_otp_release;
  remove_later_bifs (self->code);
  if (us_legacy_applies (self->code, US_LEGACY_MODULES_OF_0_2))
    us_files_add_own_modules (self->files, US_ERLANG_MODULES "-0.2");
}

static GStrv
copy_strings (const char *const *strings)
{
  return strings != NULL ? g_strdupv ((GStrv)strings) : g_new0 (char *, 1);
}

static void
sort_paths (UsLoader *self, const char *const *paths)
{
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) elixir = g_strv_builder_new ();

  for (; paths != NULL && *paths != NULL; paths++)
    if (us_elixir_is_program (*paths))
      g_strv_builder_add (elixir, *paths);
    else
      g_strv_builder_add (g_file_test (*paths, G_FILE_TEST_IS_DIR) ? folders : files, *paths);
  self->elixir_paths = g_strv_builder_end (elixir);
  self->named_paths = g_strv_builder_end (files);
  self->folders = g_strv_builder_end (folders);
}

static void
confine (UsLoader *self, const UsLoaderOptions *options)
{
  g_autofree char *working_dir = g_canonicalize_filename (options->confined_to, NULL);

  us_sandbox_confine (self->sandbox, working_dir);
  us_sandbox_map (self->sandbox, self->otp.root, self->otp.root);
  for (const char *const *path = options->allowed; path != NULL && *path != NULL; path++)
    us_sandbox_allow (self->sandbox, *path);
}

static gboolean
adopt_elixir (UsLoader *self, const UsLoaderOptions *options, GError **error)
{
  g_autofree char *shown = g_filename_display_name (self->elixir_paths[0]);

  if (!us_elixir_find (&self->elixir, &self->otp, options->otp_root != NULL))
    {
      g_set_error (
          error, US_ERROR, US_ERROR_NOT_FOUND,
          _ ("“%s” is an Elixir program, and Unsend cannot find Elixir. Install it (Debian: "
             "elixir), and put its command on the PATH or its lib folder in ERL_LIBS."),
          shown);
      return FALSE;
    }
  if (options->confined_to != NULL)
    us_sandbox_map (self->sandbox, self->elixir.libraries, self->elixir.libraries);
  us_files_add_own_modules (self->files, US_ELIXIR_MODULES);
  return TRUE;
}

UsLoader *
us_loader_new (UsCode *code, const UsLoaderOptions *options, GError **error)
{
  g_autoptr (UsLoader) self = loader_new (code);
  const char *library_path = g_getenv ("ERL_LIBS");

  sort_paths (self, options->paths);
  self->include_dirs = copy_strings (options->include_dirs);
  self->defines = copy_strings (options->defines);
  self->library_dirs =
      g_strsplit (library_path != NULL ? library_path : "", G_SEARCHPATH_SEPARATOR_S, 0);
  self->get_builder = options->get_builder;
  self->builder_data = options->builder_data;
  self->host = options->host;
  self->sandbox = us_sandbox_new (options->variables);
  self->files = us_files_new (self->sandbox);
  if (!us_legacy_applies (code, US_LEGACY_MODULES_OF_0_2))
    us_files_add_own_modules (self->files, US_ERLANG_MODULES);

  if (!us_otp_find (&self->otp, options->otp_root, error))
    return NULL;
  if (options->confined_to != NULL)
    confine (self, options);
  if (self->elixir_paths[0] != NULL && !adopt_elixir (self, options, error))
    return NULL;
  self->working_dir = g_strdup (us_sandbox_get_working_dir (self->sandbox));
  adopt_release (self);
  return us_loader_find_layout (self, error) ? g_steal_pointer (&self) : NULL;
}

static UsLoader *
builder_new (UsCode *code, UsLoader *parent, UsSandbox *sandbox)
{
  UsLoader *self = loader_new (code);

  sort_paths (self, NULL);
  self->include_dirs = copy_strings (NULL);
  self->defines = copy_strings (NULL);
  self->library_dirs = copy_strings (NULL);
  self->working_dir = g_strdup (parent->working_dir);
  self->otp = (UsOtp){ g_strdup (parent->otp.root), g_strdup (parent->otp.version) };
  self->is_builder = TRUE;
  self->sandbox = sandbox;
  self->files = us_files_new (self->sandbox);
  us_files_add_own_modules (self->files, US_ERLANG_MODULES);
  adopt_release (self);
  return self;
}

UsLoader *
us_loader_new_builder (UsCode *code, UsLoader *parent, GError **error)
{
  g_autoptr (UsLoader) self = builder_new (code, parent, parent->sandbox);

  us_files_add_own_modules (self->files, BUILD_MODULES);
  return us_loader_find_layout (self, error) ? g_steal_pointer (&self) : NULL;
}

UsLoader *
us_loader_new_compiler (UsCode *code, UsLoader *parent, UsSandbox *sandbox,
                        const GPtrArray *packages, UsLoaderGetBuilder get_builder, gpointer data)
{
  UsLoader *self = builder_new (code, parent, sandbox);

  self->is_compiler = TRUE;
  self->get_builder = get_builder;
  self->builder_data = data;
  self->elixir =
      (UsElixir){ g_strdup (parent->elixir.libraries), g_strdup (parent->elixir.version) };
  us_files_add_own_modules (self->files, US_ELIXIR_MODULES);
  us_files_add_own_modules (self->files, US_COMPILER_MODULES);
  us_loader_copy_layout (self, packages);
  return self;
}

static UsLoader *
refuse_damaged (GError **error)
{
  g_set_error (error, US_ERROR, US_ERROR_SYNTAX, _ ("The saved sources are damaged."));
  return NULL;
}

static gboolean
try_stand_in (UsLoader *self, const char *otp_root)
{
  g_auto (UsOtp) installed = { 0 };

  if (!us_otp_find (&installed, otp_root, NULL)
      || !g_str_equal (installed.version, self->otp.version))
    return FALSE;
  us_sandbox_map (self->sandbox, self->otp.root, installed.root);
  return TRUE;
}

static gboolean
restore_options (UsLoader *self, GVariant *saved)
{
  return g_variant_is_of_type (saved, G_VARIANT_TYPE (US_LOADER_SAVED_TYPE))
         && g_variant_lookup (saved, "options", OPTIONS_FORMAT, &self->named_paths, &self->folders,
                              &self->include_dirs, &self->defines, &self->library_dirs,
                              &self->working_dir, &self->otp.root, &self->otp.version)
         && g_path_is_absolute (self->working_dir) && g_str_is_ascii (self->otp.version);
}

/* Once it has its sandbox. */
static gboolean
restore_sources (UsLoader *self, GVariant *saved)
{
  g_autoptr (GVariant) files = NULL;
  g_autoptr (GVariant) layout = NULL;

  if (!g_variant_lookup (saved, "files", "@" US_FILES_SAVED_TYPE, &files)
      || !g_variant_lookup (saved, "layout", "@ay", &layout))
    return FALSE;
  self->files = us_files_new_saved (self->sandbox, files);
  adopt_release (self);
  return us_loader_restore_layout (self, layout);
}

UsLoader *
us_loader_new_saved (UsCode *code, GVariant *saved, const char *otp_root, GError **error)
{
  g_autoptr (UsLoader) self = loader_new (code);

  if (!restore_options (self, saved))
    return refuse_damaged (error);
  self->sandbox = us_sandbox_new (NULL);
  us_sandbox_seal (self->sandbox, self->working_dir);
  if (!try_stand_in (self, otp_root) && otp_root != NULL)
    try_stand_in (self, NULL);
  return restore_sources (self, saved) ? g_steal_pointer (&self) : refuse_damaged (error);
}

UsLoader *
us_loader_new_copy (UsCode *code, GVariant *saved, const UsLoaderOptions *options, GError **error)
{
  g_autoptr (UsLoader) self = loader_new (code);

  if (!restore_options (self, saved))
    return refuse_damaged (error);
  self->get_builder = options->get_builder;
  self->builder_data = options->builder_data;
  self->sandbox = us_sandbox_new (options->variables);
  if (options->confined_to != NULL)
    confine (self, options);
  return restore_sources (self, saved) ? g_steal_pointer (&self) : refuse_damaged (error);
}

GVariant *
us_loader_save (UsLoader *self)
{
  g_auto (GVariantDict) saved = G_VARIANT_DICT_INIT (NULL);

  us_catalog_complete (self->catalog);
  g_variant_dict_insert (&saved, "options", OPTIONS_FORMAT, self->named_paths, self->folders,
                         self->include_dirs, self->defines, self->library_dirs, self->working_dir,
                         self->otp.root, self->otp.version);
  g_variant_dict_insert_value (&saved, "layout", us_loader_save_layout (self));
  g_variant_dict_insert_value (&saved, "files", us_files_save (self->files));
  return g_variant_ref_sink (g_variant_dict_end (&saved));
}

UsSandbox *
us_loader_get_sandbox (UsLoader *self)
{
  return self->sandbox;
}

UsFiles *
us_loader_get_files (UsLoader *self)
{
  return self->files;
}

void
us_loader_set_call (UsLoader *self, UsLoaderCall call, gpointer data)
{
  self->call = call;
  self->call_data = data;
}

void
us_loader_set_host (UsLoader *self, const UsCompilerHost *host)
{
  self->host = host;
}

const char *
us_loader_get_otp_root (UsLoader *self)
{
  return self->otp.root;
}
