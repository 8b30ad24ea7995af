#pragma once

#include <glib.h>

/* A program that comes with Unsend, and opens on a run that shows its bug. */
typedef struct
{
  const char *name;    /* of its folder and its module */
  const char *title;   /* untranslated: show it through _() */
  const char *summary; /* likewise */
  gboolean has_log;
  const char *suffix; /* of its source; NULL for "erl", and "" if its folder is a project */
} UsExample;

/* Returns: (transfer none): all the examples, in the order to offer them. */
const UsExample *us_examples_get (guint *n_examples);

/* Returns: (transfer full): the path of its source file. */
char *us_example_get_source (const UsExample *self);

/* Returns: (transfer full) (nullable): its log folder; NULL if any schedule shows the bug. */
char *us_example_get_log (const UsExample *self);
