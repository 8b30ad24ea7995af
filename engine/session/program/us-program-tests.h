#pragma once
#include "us-frameworks.h"
#include "us-program.h"
#include "us-test-name.h"

/* A program's tests: which framework they have, what it finds, and the calls that run it. */

/* Whether @self runs the tests of the program at @paths. */
gboolean us_framework_suits (const UsFramework *self, char **paths);

/* Sets the framework that the options ask for, if any. Before the program has a loader. */
gboolean us_program_choose_framework (UsProgram *self, GError **error);

/* Reads --config, and the configuration that the project gives its tests. */
gboolean us_program_read_configs (UsProgram *self, GError **error);

/* The rest is for a program that has a framework. */

/* Returns: (transfer full): a list of atoms. */
UsTerm us_program_list_units (UsProgram *self, GError **error);

/* Returns: (transfer full): of objects with `name`, `framework`, `unit`, `file` and `line`. */
JsonArray *us_program_list_tests (UsProgram *self, const char *unit, GError **error);

/* Sets `file` and `line` in @object from a map such as unsend_test:test(), if it tells them. */
void us_program_locate_test (UsProgram *self, UsTerm test, JsonObject *object);

/* Which of a unit's tests to run, as in unsend_test:settings(). Each list may be NULL. */
typedef struct
{
  char **only;
  char **first;
  char **skip;
  gboolean search;
} UsTestChoice;

/* Returns: (transfer full): the entry call. */
char *us_program_make_test_call (UsProgram *self, const char *unit, const UsTestChoice *choice);

/* Such a call is in Erlang, whatever the program's language. The second returns (transfer full) a
 * start for us_world_start(). */
gboolean us_is_test_call (const char *call);
UsTerm us_test_call_read (const char *call, GError **error);

/* The entry call for --test, which is checked. */
char *us_program_make_chosen_call (UsProgram *self, GError **error);

/* Returns: the name of the first node if the entry is a test, and it has one; else US_NONE. */
UsTerm us_test_start_get_node (UsTerm start);
