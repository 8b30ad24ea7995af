#pragma once
#include <glib.h>

/* What to open, and how: the options that `unsend`, `unsend-cli` and the `open` command share.
 * Starts zeroed; owns its strings. */
typedef struct
{
  char **paths;
  char *call;
  char *log;
  char *seed;
  char *max_steps;
  char *linger;
  char *memory;
  char *otp;
  char **include_dirs;
  char **defines;
  char **variables;
  char **answers;
  char **configs;
  char **tests;
  char *node;      /* of tests */
  char *framework; /* builds the project as for its tests; @tests imply one */

  /* Only for work that is being marked: see UsLoaderOptions. */
  char *confined_to;
  char **allowed;

  /* Only for a saved session that is being marked, and no part of a command. If it is set, the
   * session starts afresh at @call, with these files in place of its own. */
  char **given;
  /* Only for a worker: a session file that its parent wrote, to be read in place of the paths. */
  char *copy;

  /* Only for a lesson's proof: the UsLegacySet that it was made with. */
  guint64 legacy;

  /* Only for `record`. */
  char *timeout;
  char *until_failure;
  char *console;
} UsOptions;

void us_options_clear (UsOptions *self);

/* Fills @self, which owns nothing yet, with copies of the strings of @other. */
void us_options_copy (UsOptions *self, const UsOptions *other);

/* Returns: (transfer full): a main group that parses into @self, the paths included. */
GOptionGroup *us_options_create_group (UsOptions *self);

/* Adds to @group the options that only `record` has. */
void us_options_add_recording (UsOptions *self, GOptionGroup *group);

/* As g_option_context_parse_strv(), but -IDIR and -DNAME may be one word, as for erlc. */
gboolean us_options_parse (GOptionContext *context, char ***arguments, GError **error);

/* Reads what follows `open` or `record`. */
gboolean us_options_parse_arguments (UsOptions *self, const char *arguments, GError **error);

/* Returns: (transfer full): the `open` command that stands for @self. */
char *us_options_to_command (const UsOptions *self);

/* Returns: (transfer full): the same for `record`. */
char *us_options_to_record_command (const UsOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsOptions, us_options_clear)
