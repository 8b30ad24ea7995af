#pragma once
#include "us-catalog.h"
#include "us-compiler.h"
#include "us-loader.h"
#include "us-otp.h"

/* What the loader's files share. */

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
} UsObjectCode;

/* @module: (inout): US_NONE takes whichever it holds
 * Returns: US_LOAD_MISSING if it is no object code, or another module's. */
UsLoadResult us_loader_load_object (UsLoader *self, UsTerm *module, const UsObjectCode *code,
                                    GError **error);

/* Each of these two makes the catalog, and the list of named files. */
gboolean us_loader_find_layout (UsLoader *self, GError **error);
gboolean us_loader_restore_layout (UsLoader *self, GVariant *layout);

/* Returns: (transfer floating): bytes. */
GVariant *us_loader_save_layout (UsLoader *self);

/* Does what the build does before it compiles @file.
 * Returns: (transfer full): the path of its Erlang source, or NULL. */
char *us_loader_prepare_source (UsLoader *self, const UsModuleFile *file, GError **error);
