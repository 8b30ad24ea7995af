/* Builds an Elixir program: a mix project, or some files. resources/elixir/build plans it, and has
 * Elixir compile each unit of the plan. Here those become packages. */
#pragma once
#include "us-project-search.h"

/* The application whose keys are the facts about the program that unsend_mix.erl lists. */
#define US_MIX_FACTS "unsend_project"

/* Calls @module:@function with @arguments (transfer full), a list, in a compiler that has the
 * packages so far. Returns: (transfer full): its value, or US_NONE with @error. */
typedef UsTerm (*UsMixCall) (UsTerm module, UsTerm function, UsTerm arguments, gpointer data,
                             GError **error);

/* @paths: for each of which us_elixir_is_program() holds */
gboolean us_mix_add_program (const UsProjectSearch *search, const char *const *paths,
                             UsMixCall call, gpointer data, GError **error);

/* Whether @result is {error, File, Line, Column, Message}, a fault that Elixir found. */
gboolean us_mix_is_fault (UsTerm result);
