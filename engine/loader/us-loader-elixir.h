/* What the loader knows of an Elixir program. Elixir's compiler runs in a program of its own, and
 * what it gives is kept in the cache and with the loader's files. So a saved session needs no
 * Elixir for what its runs have used. */
#pragma once
#include "us-inspect.h"
#include "us-loader.h"

/* Our module that starts Elixir as it is loaded. */
#define US_ELIXIR_RUNTIME US_ATOM ("unsend_elixir")

/* The function that holds a script's own code. Its module is named after the file. */
#define US_ELIXIR_SCRIPT US_ATOM ("__FILE__")

/* A loader of OTP, Elixir, resources/elixir and copies of @packages, for Elixir's compiler.
 * @sandbox: outlives it */
UsLoader *us_loader_new_compiler (UsCode *code, UsLoader *parent, UsSandbox *sandbox,
                                  const GPtrArray *packages, UsLoaderGetBuilder get_builder,
                                  gpointer data);

/* Returns: (transfer none): the value of a key of US_MIX_FACTS, or [] if there is none. */
UsTerm us_loader_get_fact (UsLoader *self, UsTerm key);

/* Adds to the sets of strings @files and @variables those that the build read, beside its sources.
 */
void us_loader_add_build_inputs (UsLoader *self, GHashTable *files, GHashTable *variables);

/* Returns: (transfer full): the list of the modules that Elixir made of the file at @path,
 * which is absolute or relative to the working folder. */
UsTerm us_loader_list_compiled (UsLoader *self, const char *path);

/* Returns: (transfer full): the list of the modules that scripts and named files define. They have
 * no .beam files, so the BEAM has them loaded from the start. */
UsTerm us_loader_list_scripted (UsLoader *self);

/* Returns: (transfer none): the object code of @module if Elixir made it, else US_NONE. */
UsTerm us_loader_find_compiled (UsLoader *self, UsTerm module);

/* Returns: (transfer none) (nullable): the original of @name, which is loaded for this. */
const UsModule *us_loader_get_module (UsLoader *self, UsTerm name);

/* Whether an application has a callback module. @only_own: those of dependencies do not count */
gboolean us_loader_has_active_application (UsLoader *self, gboolean only_own);

/* Returns: (transfer none): NULL unless the program is in Elixir. */
const UsInspector *us_loader_get_inspector (UsLoader *self);

/* Calls unsend_elixir_typed:@function, once for each list of @arguments (transfer full).
 * @is_lasting: whether later openings will ask the same
 * Returns: (transfer full): the Value of its {ok, Value}, or US_NONE. */
UsTerm us_loader_ask_elixir (UsLoader *self, UsTerm function, UsTerm arguments, gboolean is_lasting,
                             GError **error);
