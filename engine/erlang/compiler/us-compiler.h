#pragma once
#include "us-code.h"
#include "us-macros.h"

/* Compiles the abstract format to bytecode. It keeps a reference to the forms that it is given. */

/* The file that the sites of a typed entry call name. */
#define US_CALL_ORIGIN "call"

/* What a module's forms do not say of it. It is all borrowed. */
typedef struct
{
  UsTerm version; /* see us-linkage.h */

  /* For module_info/1, if it comes from object code; else US_NONE. */
  UsTerm attributes;
  UsTerm compile_info;
  UsTerm md5;

  UsTerm trace_file; /* see UsModule */
} UsModuleOrigin;

/* Adds a module to @code. A library's functions are compiled when they are first called.
 * @patch: (nullable): its exported functions replace or join those of the module.
 * Returns: (transfer none): the module, or NULL with nothing added. */
UsModule *us_compile_version (UsCode *code, UsForms *forms, UsForms *patch,
                              const UsModuleOrigin *origin, GError **error);

/* Returns: (transfer none) (nullable): those that @module was compiled from, without its patch. */
UsForms *us_module_get_forms (const UsModule *module);

/* @expressions: from us_parse_expressions().
 * @context: (nullable): the module whose records, imports and local functions they may use.
 * @names: the list of variables, as atoms, that are bound beforehand.
 * Returns: (transfer full): a fun that takes their values as its arguments, or US_NONE. Its code
 *   lasts as long as @code, so compile once what is evaluated often. */
UsTerm us_compile_expressions (UsCode *code, UsForms *expressions, UsModule *context, UsTerm names,
                               GError **error);

/* @clause: from us_parse_pattern(). @context: (nullable): as above.
 * Returns: (transfer full): a fun of one argument that gives true or false, or US_NONE. */
UsTerm us_compile_pattern (UsCode *code, UsForms *clause, UsModule *context, GError **error);

/* @self: (nullable). Returns: (transfer none) (nullable): those at the end of a user's module. */
UsMacros *us_module_get_macros (const UsModule *self);
