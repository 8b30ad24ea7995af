#pragma once
#include "us-catalog.h"
#include "us-compiler.h"
#include "us-elixir.h"
#include "us-inspect.h"
#include "us-loader.h"
#include "us-project-search.h"

/* What the loader's files share. */

/* The compiled-in folders of Unsend's own modules: for any program, for one in Elixir, and for
 * Elixir's compiler. */
#define US_ERLANG_MODULES "/org/unsend/erlang"
#define US_ELIXIR_MODULES "/org/unsend/elixir"
#define US_COMPILER_MODULES "/org/unsend/elixir-build"

/* A path that the user gave, if it is not a folder. */
typedef struct
{
  UsModuleFile file;
  UsTerm module; /* US_NONE until it is read */
} UsNamedFile;

struct _UsLoader
{
  UsCode *code;
  UsLoaderCall call;
  gpointer call_data;
  UsLoaderGetBuilder get_builder;
  gpointer builder_data;
  UsSandbox *sandbox;
  gboolean is_builder; /* then the sandbox is not its own */
  GString *notice;

  /* With the files and the catalog's packages, these are all that is saved. */
  GStrv named_paths;
  GStrv folders;
  GStrv include_dirs;
  GStrv defines;
  GStrv library_dirs; /* ERL_LIBS */
  char *working_dir;
  UsOtp otp;
  UsFiles *files;

  UsCatalog *catalog;
  GArray *named; /* of UsNamedFile */
  GPtrArray *sources;
  GHashTable *sources_by_path;
  UsTerm config;
  GPtrArray *previews; /* UsSource, of files shown but not loaded */
  GHashTable *loading; /* the modules whose parse transforms are running */

  /* For us-loader-elixir.c and us-loader-inspector.c. */
  UsElixir elixir;
  GStrv elixir_paths; /* (nullable): those of the user's paths that are Elixir's */
  const UsCompilerHost *host;
  UsLoader *compiler;   /* (nullable): the one that lasts */
  gboolean is_compiler; /* and so a builder */
  UsTerm build_key;     /* stands for all that the build read; US_NONE if it was saved */
  UsInspector inspector;
  UsTerm struct_fields; /* #{Module => [Field] | false} */

  /* For us-loader-atoms.c. */
  GHashTable *mentions; /* atom: the UsModules that have it, among the first @n_indexed */
  guint n_indexed;
  GHashTable *boot_atoms; /* a set; NULL until it is needed */
};

/* Lists a text, unless one of that path is listed already. Returns: (transfer none) */
const UsSource *us_loader_add_source (UsLoader *self, const char *path, GBytes *contents,
                                      gboolean library, GError **error);

/* Returns: (transfer none) (nullable): the file that the user named, or that is named after it. */
const UsModuleFile *us_loader_find_file (UsLoader *self, UsTerm module);

/* Returns: (transfer full): the forms of a source, after its parse transforms. */
UsForms *us_loader_read_module (UsLoader *self, const UsModuleFile *file, GError **error);

/* Checks, patches and compiles such forms. */
gboolean us_loader_compile (UsLoader *self, UsForms *forms, const UsModuleOrigin *origin,
                            GError **error);

typedef struct
{
  GBytes *bytes;
  const char *path; /* (nullable): of the .beam file */
  gboolean library;
  UsTerm version;
  const char *source; /* (nullable): the Elixir file in which its forms have their places */
} UsObjectCode;

/* @module: (inout): US_NONE takes whichever it holds
 * Returns: US_LOAD_MISSING if it is no object code, or another module's. */
UsLoadResult us_loader_load_object (UsLoader *self, UsTerm *module, const UsObjectCode *code,
                                    GError **error);

/* Each of these two makes the catalog, and the list of named files. */
gboolean us_loader_find_layout (UsLoader *self, GError **error);
gboolean us_loader_restore_layout (UsLoader *self, GVariant *layout);

/* Makes the catalog of a compiler, from copies of @packages. */
void us_loader_copy_layout (UsLoader *self, const GPtrArray *packages);

/* Adds the packages of the Elixir program at @paths. */
gboolean us_loader_build_elixir (UsLoader *self, const UsProjectSearch *search,
                                 const char *const *paths, GError **error);

/* Takes up the Elixir that the saved @packages were built with, if any. */
void us_loader_restore_elixir (UsLoader *self, const GPtrArray *packages);

gboolean us_loader_is_in_elixir (const UsLoader *self, const char *path);

/* If @path is a .beam file of Elixir's library, has the loader's files hold its forms there. */
gboolean us_loader_convert_library (UsLoader *self, const char *path, GError **error);

/* Returns: (transfer floating): bytes. */
GVariant *us_loader_save_layout (UsLoader *self);

/* Does what the build does before it compiles @file.
 * Returns: (transfer full): the path of its Erlang source, or NULL. */
char *us_loader_prepare_source (UsLoader *self, const UsModuleFile *file, GError **error);
