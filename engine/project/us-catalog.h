/* Says where the source of a module or an include file is. OTP's applications are listed one by
 * one, only as far as a search needs. */
#pragma once
#include "us-package.h"

typedef struct _UsCatalog UsCatalog;

typedef struct
{
  char *path;
  const UsPackage *package;
  GPtrArray *twins; /* (nullable): the paths of the module's other files at that rank */
  UsTerm code;      /* borrowed: its object code, if Elixir has compiled it; else US_NONE */
} UsModuleFile;

/* @files: outlives it. @packages: (transfer full), in any order of ranks. */
UsCatalog *us_catalog_new (UsFiles *files, GPtrArray *packages);
void us_catalog_free (UsCatalog *self);

/* Returns: (transfer none) (nullable): the file that is named after @module. */
const UsModuleFile *us_catalog_find_module (UsCatalog *self, const char *module);

/* Fails if @file cannot be compiled: its module is in another file too, with another text, or the
 * settings of its package could not be read. */
gboolean us_catalog_check (UsCatalog *self, const UsModuleFile *file, GError **error);

/* Returns: (transfer none) (nullable): a file of the user's that says it is @module, whatever its
 * name. */
const UsModuleFile *us_catalog_find_renamed (UsCatalog *self, const char *module);

/* Returns: (transfer full) (nullable): a file that would give @module, but not as Erlang source. */
char *us_catalog_find_compiled (UsCatalog *self, const char *module);

/* Returns: (transfer none) (element-type UsModuleFile): the user's modules. One Elixir file may
 * have several. */
GPtrArray *us_catalog_list_user_modules (UsCatalog *self);

/* Returns: (transfer none) (element-type UsPackage): in the order of a search. */
const GPtrArray *us_catalog_get_packages (UsCatalog *self);

/* Lists every package, so that the file system remembers all that there is. */
void us_catalog_complete (UsCatalog *self);

/* Returns: (transfer full): {application, Name, Keys}, or US_NONE; @error is set only if the
 * application is there but broken. */
UsTerm us_catalog_find_application (UsCatalog *self, const char *name, GError **error);

/* Looks for @name, as an -include in one of @package's modules gives it.
 * @first: (element-type filename): folders to try before the package's own
 * @in_application: by -include_lib, so it may start with the name of an application
 * Returns: (transfer full) (nullable): its path. */
char *us_catalog_find_include (UsCatalog *self, const UsPackage *package, const GPtrArray *first,
                               const char *name, gboolean in_application);
