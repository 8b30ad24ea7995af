#pragma once
#include <glib.h>

/* The test frameworks, and the modules of Unsend's that run their tests. unsend_test.erl says what
 * a framework, a unit and a test's name are. */

typedef struct _UsFramework
{
  const char *name;
  const char *modules[6]; /* the one with the callbacks of unsend_test, its helpers, and NULL */
  const char *define;     /* (nullable): the -D that builds a project for it */
  const char *options;    /* (nullable): the build tool's setting that may have a sys_config */
  const char *units;      /* a regular expression; the first framework that it fits owns a unit */
  gboolean is_for_elixir;
} UsFramework;

/* It ends with an empty row. */
extern const UsFramework us_frameworks[];

/* What the runners of all frameworks share. */
#define US_TEST_MODULE "unsend_test"

/* Whether @module is that, or one of a framework's. */
gboolean us_is_runner_module (const char *module);
