#pragma once
#include "us-loader.h"
#include "us-machine.h"

/* Runs machines without a world. It has one effect, test:ask/1, which the tests answer. Clearing it
 * checks that no term was leaked. UNSEND_TEST_OTP may name the root of the OTP to use. */
typedef struct
{
  gsize live_bytes;
  char *path; /* of a module that it wrote */
  UsCode *code;
  UsLoader *loader;
} Rig;

/* @path: (nullable): a module to load. */
void rig_init (Rig *self, const char *path);

/* Loads the module m, which has these @functions from line 2 on, and exports them all. */
void rig_init_with_source (Rig *self, const char *functions);
void rig_clear (Rig *self);

/* Returns: (transfer full): a machine that calls @module:main(). */
UsMachine *rig_start (Rig *self, const char *module);

/* Like us_machine_run(), but loads modules, and stops short of the limit for no amount of work. */
const UsStop *rig_run (Rig *self, UsMachine *machine, guint64 step_limit);

/* Runs @machine to its end. Returns: (transfer full): the text of its value. */
char *rig_finish (Rig *self, UsMachine *machine);

/* Returns: (transfer full): the term that @text is. */
UsTerm parse_term (const char *text);

/* Consumes @term. */
void assert_term (UsTerm term, const char *expected);

void add_library_tests (void);
void add_limit_tests (void);
void add_machine_tests (void);
void add_snapshot_tests (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rig, rig_clear)
