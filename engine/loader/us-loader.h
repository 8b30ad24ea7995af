#pragma once
#include "us-code.h"
#include "us-files.h"
#include "us-forms.h"
#include "us-source.h"

/* Finds the source of a module, then preprocesses, parses, transforms, checks and compiles it into
 * a UsCode. It looks among the user's files, then Unsend's own modules, then OTP's. Engine thread
 * only. */
typedef struct _UsLoader UsLoader;

/* Returns: (transfer none): a loader from us_loader_new_builder() for @loader, whose call is set;
 * or NULL. */
typedef UsLoader *(*UsLoaderGetBuilder) (UsLoader *loader, gpointer data, GError **error);

/* Makes and ends the programs in which Elixir's compiler runs. */
typedef struct
{
  /* Returns: a loader from us_loader_new_compiler(), whose call is set. */
  UsLoader *(*open) (UsLoader *parent, UsSandbox *sandbox, const GPtrArray *packages);

  /* Takes the data of that loader's call. */
  GDestroyNotify close;

  /* Takes the same, and adds to the sets of strings @files and @variables what it has read. */
  void (*add_inputs) (gpointer data, GHashTable *files, GHashTable *variables);
} UsCompilerHost;

/* Everything is copied; anything may be NULL. */
typedef struct
{
  const char *const *paths;        /* source files, folders and projects */
  const char *const *include_dirs; /* -I */
  const char *const *defines;      /* -D: "NAME" or "NAME=VALUE" */
  const char *otp_root;            /* --otp */
  const char *const *variables;    /* --env: "NAME" or "NAME=VALUE" */

  /* If this is set, it is the program's working folder, and only OTP and @allowed can be read. */
  const char *confined_to;
  const char *const *allowed;

  /* Without it, no configuration script and no grammar can be run. */
  UsLoaderGetBuilder get_builder;
  gpointer builder_data;

  const UsCompilerHost *host; /* static; without it, no Elixir can be compiled */
} UsLoaderOptions;

typedef enum
{
  US_LOAD_DONE,
  US_LOAD_MISSING, /* there is no such module anywhere: a call to it is undef; no error is set */
  US_LOAD_FAILED,  /* a broken file, or US_ERROR_NOT_FOUND for a .beam without debug information */
} UsLoadResult;

/* Calls @module:@function with the list @arguments outside the run, and may load modules to do so.
 * Returns: (transfer full): its value, or US_NONE with @error if it did not return. */
typedef UsTerm (*UsLoaderCall) (UsTerm module, UsTerm function, UsTerm arguments, gpointer data,
                                GError **error);

/* Finds OTP and the projects' layout. Compiles nothing yet.
 * @code: outlives the loader. */
UsLoader *us_loader_new (UsCode *code, const UsLoaderOptions *options, GError **error);

/* A loader of OTP and resources/build, for what us-build-tools.h runs. It has the sandbox of
 * @parent, which outlives it. */
UsLoader *us_loader_new_builder (UsCode *code, UsLoader *parent, GError **error);

/* A loader that has what @saved holds, and touches no path that it names. If the same version of
 * OTP is installed, the rest of the library comes from there.
 * @saved: from us_loader_save(); it is validated, so it may come from an untrusted file.
 * @otp_root: (nullable): where to look for that OTP */
UsLoader *us_loader_new_saved (UsCode *code, GVariant *saved, const char *otp_root, GError **error);

/* A copy of a loader of another process, which was made with @options. It reads from the disk only
 * what that one had not read. */
UsLoader *us_loader_new_copy (UsCode *code, GVariant *saved, const UsLoaderOptions *options,
                              GError **error);

/* Returns: (transfer full): the options, the layout, and every text read so far, OTP's included. */
GVariant *us_loader_save (UsLoader *self);
#define US_LOADER_SAVED_TYPE "a{sv}"

void us_loader_free (UsLoader *self);

/* Returns: (transfer none): the loader that fills @code, or NULL. */
UsLoader *us_loader_for_code (UsCode *code);

/* Returns: (transfer none): what the program may see, and what was read of that as its source. */
UsSandbox *us_loader_get_sandbox (UsLoader *self);
UsFiles *us_loader_get_files (UsLoader *self);

/* How parse transforms are run. Until it is set, a module that needs one fails to load. */
void us_loader_set_call (UsLoader *self, UsLoaderCall call, gpointer data);

/* For a saved loader, which has no options. */
void us_loader_set_host (UsLoader *self, const UsCompilerHost *host);

/* Loads the files that the paths name one by one, so that their faults are reported at once. */
gboolean us_loader_load_named (UsLoader *self, GError **error);

/* Compiles the original of @module, an atom, unless that is done already. */
UsLoadResult us_loader_load (UsLoader *self, UsTerm module, GError **error);

/* The same for any @version of it; see us-linkage.h.
 * @bytes: (nullable): object code; US_LOAD_MISSING if it is not that of @module */
UsLoadResult us_loader_load_version (UsLoader *self, UsTerm module, GBytes *bytes, UsTerm version,
                                     GError **error);

/* Returns: (transfer full) (nullable): the absolute path of the original's source or .beam file. */
char *us_loader_locate (UsLoader *self, UsTerm module, gboolean *is_library);

/* Returns: (transfer container) (element-type UsModule): those compiled so far that have @atom. */
GPtrArray *us_loader_list_modules_with (UsLoader *self, UsTerm atom);

/* Whether a module that the BEAM boots with has @atom. The first call reads them all. */
gboolean us_loader_is_boot_atom (UsLoader *self, UsTerm atom);

/* Where the sources are listed that were printed from the forms of object code. */
#define US_PRINTED_MODULES "printed://"

/* Returns: (transfer full): the default entry call, such as "airline:main()", or NULL if no path
 * names a file. Only after us_loader_load_named(). */
char *us_loader_default_call (UsLoader *self);

/* Returns: (transfer container) (element-type utf8): the paths of the user's modules, loaded or
 * not, the named files first. */
GPtrArray *us_loader_list_user_files (UsLoader *self);

/* Returns: (transfer none) (element-type UsSource): every file read so far, in that order. */
GPtrArray *us_loader_get_sources (UsLoader *self);

/* Reads a file of the user's that is not Erlang, so that it is listed and saved with the others.
 * Returns: (transfer none) */
const UsSource *us_loader_read_source (UsLoader *self, const char *path, GError **error);

/* Reads a sys.config, and the files that it names. Its settings count for more than earlier ones.
 */
gboolean us_loader_add_config (UsLoader *self, const char *path, GError **error);

/* Returns: (transfer none): [{Application, [{Key, Value}]}], in the order of their reading. */
UsTerm us_loader_get_config (UsLoader *self);

/* Returns: (transfer none): a file read so far or one of the user's modules, else NULL. It lasts as
 * long as the loader. */
const UsSource *us_loader_get_source (UsLoader *self, const char *path);

/* Returns: (transfer full): the term {application,Name,Keys} that @name's build gives, or
 * US_NONE; @error is set only if the file is there but broken. */
UsTerm us_loader_find_application (UsLoader *self, UsTerm name, GError **error);

/* Returns: (transfer full) (nullable): the folder of the application @name, as code:lib_dir/1 has
 * it. */
char *us_loader_find_lib_dir (UsLoader *self, const char *name);

/* Returns: (transfer none) (nullable): the first named file, if it is an escript. Build scripts run
 * as if in the escript rebar3. */
const char *us_loader_get_script (UsLoader *self);

/* Returns: (transfer full): as us_otp_get_architecture(). */
char *us_loader_get_architecture (UsLoader *self);

/* Returns: (transfer full) (nullable): sentences on the parts of a project's build that could not
 * be followed. Nothing is told twice. */
char *us_loader_take_notice (UsLoader *self);

/* For erl: the user's code and its dependencies, with what is found first in front. Only after
 * us_loader_load_named().
 * Returns: (transfer full): {Packages, Made}. A package is a map as from us_package_to_term(),
 * which also has first_include_dirs, and modules: [{Module, File}]. Made is [{File, Contents}], for
 * the files that the build wrote in memory. */
UsTerm us_loader_describe_packages (UsLoader *self, gboolean with_test_runner);

/* Returns: (transfer full): what a test framework needs to know of the project, as a map:
 *   modules   [{Module, File}] that may hold tests: the named files, or else all that are built
 *   root      the project's folder
 * and the build tool's own settings for tests, such as ct_opts. */
UsTerm us_loader_describe_tests (UsLoader *self);

/* rebar3 starts some applications for itself, and tests rely on that.
 * Returns: (transfer full): those of them that the project or the module @unit seems to use. */
UsTerm us_loader_list_prestarted (UsLoader *self, UsTerm unit);

/* Returns: (transfer full): the helpers of @unit whose on_load eunit has run before it. */
UsTerm us_loader_list_preloaded (UsLoader *self, UsTerm unit);

/* Returns: (transfer full) (nullable): the name that the module @unit, or a helper of it, seems to
 * give the node with net_kernel:start. */
char *us_loader_guess_test_node (UsLoader *self, UsTerm unit);

/* The folder that holds OTP's bin and lib. */
const char *us_loader_get_otp_root (UsLoader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsLoader, us_loader_free)
